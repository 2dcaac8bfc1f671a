"""No action loses the user's data without a question, and no action asks when nothing would be lost."""

import random

import pytest

from core import Dataset
from tests.lessons.uploading import ADS_CSV, build_chunk, confirm_replacement, get_points, upload_file
from tests.support import HeadlessClient, find_widgets
from ui.lessons.registry import REGISTRY

USER_DATA = Dataset([7, 8, 9.5, 11], [1, 5, 2, 4], "mine", "too")
UPLOAD = [("chunk", build_chunk("ads.csv", ADS_CSV))]
PASTE = [("use-pasted", "1,2\n2,3\n4,9")]
NEW_DATA = [UPLOAD, PASTE, [("generate",)]]
EDITS = [
    [("delete", "0/{m}")],
    [("y-2", "61.5")],
    [("name-x", "size")],
    [("new-x", "4"), ("new-y", "5"), ("add-row",)],
    [("view", "remove"), ("remove", [1, 1])],
    [("view", "remove"), ("add", [1.5, 1])],
    [("clear",)],
]


def send_all(client, actions):
    row_count = client.context.unscaled_data.m
    for action, *values in actions:
        client.send(action, *(value.format(m=row_count) if action == "delete" else value for value in values))
    return client


def get_user_data(client):
    return client.handler.session.datasets.data


def is_asking(client):
    return bool(find_widgets(client.scene["notices"], action="confirm-replacement"))


@pytest.mark.parametrize(
    ("link", "actions"),
    [("data=lecture", actions) for actions in NEW_DATA + EDITS] + [("data=upload", actions) for actions in NEW_DATA],
)
def test_a_replacement_waits_for_the_answer(link, actions):
    expected = get_user_data(send_all(HeadlessClient("data?data=lecture"), actions))
    client = send_all(HeadlessClient(f"data?{link}", USER_DATA), actions)
    assert is_asking(client)
    assert not is_asking(client.send("cancel-import"))
    assert get_user_data(client) is USER_DATA

    actual = get_user_data(confirm_replacement(send_all(client, actions)))
    assert (actual and (actual.bowl, actual.x_label)) == (expected and (expected.bowl, expected.x_label))
    assert "data=upload" in client.route["query"]
    assert get_user_data(client.send("undo")) is USER_DATA


@pytest.mark.parametrize(
    ("link", "data", "actions"),
    [("data=lecture", None, actions) for actions in NEW_DATA + EDITS]
    + [("data=upload", USER_DATA, actions) for actions in EDITS],
)
def test_first_data_and_edits_of_the_users_own_take_one_step(link, data, actions):
    client = send_all(HeadlessClient(f"data?{link}", data), actions)
    assert not is_asking(client)
    assert len(client.handler.session.datasets.history) == 1


@pytest.mark.parametrize("page", REGISTRY.lessons)
def test_an_upload_asks_on_every_page(page):
    client = upload_file(HeadlessClient(page, USER_DATA), "ads.csv", ADS_CSV)
    assert get_user_data(client) is USER_DATA
    assert (get_user_data(confirm_replacement(client)).m, client.route["page"]) == (6, page)


def test_a_file_is_read_again_without_a_question_unless_its_points_were_edited():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV).send("x-column", "2")
    assert not is_asking(upload_file(client, "ads.csv", ADS_CSV))
    edited = get_points(client.send("y-1", "99"))
    assert get_points(client.send("x-column", "1")) == edited
    assert get_points(confirm_replacement(client))[0] == (230, 22)


def test_a_second_edit_is_rejected_while_the_first_awaits_its_answer():
    client = HeadlessClient("data?data=lecture", USER_DATA).send("y-1", "5").send("y-2", "6")
    assert client.result["rejected_action"] == "y-2"
    assert get_points(confirm_replacement(client).send("y-2", "6")) == [(1, 5), (2, 6), (3, 3)]


def test_a_confirmation_after_a_restart_says_that_nothing_changed():
    client = upload_file(HeadlessClient("data?data=upload", USER_DATA), "ads.csv", ADS_CSV).restart_server()
    assert "your data is as it was" in client.send("confirm-replacement").error
    assert get_user_data(client).bowl == USER_DATA.bowl


def test_an_abandoned_drag_confirms_nothing():
    client = HeadlessClient("data?data=upload", USER_DATA).send("point0", [7, 2], is_final=False)
    dragged = get_user_data(client)
    assert get_user_data(client.send("data-set", "lecture").send("point0", [1, 2])) is dragged


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_unconfirmed_actions_on_an_example_changes_the_users_data(seed):
    rng, client = random.Random(seed), HeadlessClient("data?data=lecture", USER_DATA)
    others = [[("point0", [1, 2])], [("view", "edit")], [("cancel-import",)], [("data-set", "two-points")], [("undo",)]]
    for _ in range(25):
        send_all(client, rng.choice(NEW_DATA + EDITS + others))
        assert get_user_data(client) is USER_DATA
