"""No row that is typed into the table's form is lost, whatever follows it."""

import random

import pytest

from core import Dataset
from tests.lessons.uploading import confirm_replacement, get_control, get_page_text, get_points
from tests.support import HeadlessClient, find_widgets


def open_table(link="data?data=upload", data=None):
    return HeadlessClient(link, data).send("way", "table")


def submit_row(client, x_text, y_text):
    return client.send("new-x", x_text).send("new-y", y_text).send(get_control(client, "new-y")["submit_action"])


def get_form_texts(client):
    return [field["value"] for field in find_widgets(client.scene, submit_action="add-row")]


def test_a_rejected_row_stays_with_its_error_until_it_is_corrected():
    client = submit_row(submit_row(open_table(), "1", "3o"), "2", "40").restart_server()
    assert (get_points(client), get_form_texts(client)) == ([(2, 40)], ["1", "3o", "", ""])
    assert "The new y must be a finite number" in get_page_text(client)
    (field,) = find_widgets(client.scene, label="New y")
    client.send(field["action"], "30").send(field["submit_action"])
    assert (get_points(client), get_form_texts(client)) == ([(2, 40), (1, 30)], ["", ""])


def test_discard_removes_only_its_own_row_even_if_it_is_sent_twice():
    client = submit_row(submit_row(open_table(), "1e99", "1"), "a", "2")
    row_id = get_control(client, "discard-row")["value"]
    assert get_form_texts(client.send("discard-row", row_id).send("discard-row", row_id)) == ["a", "2", "", ""]


def test_rows_typed_while_a_question_is_open_are_kept():
    client = open_table("data?data=lecture", Dataset([7, 8], [1, 5]))
    for x_text in "456":
        submit_row(client, x_text, "9")
    assert get_points(confirm_replacement(client).send("add-row"))[3:] == [(4, 9), (5, 9), (6, 9)]


@pytest.mark.parametrize("seed", range(3))
def test_every_row_is_either_added_or_still_in_the_form(seed):
    rng, client, invalid_texts = random.Random(seed), open_table(), ["1e99", "3o", "1,234", "nan"]
    rows = [("1", "2"), *(rng.choices([*invalid_texts, *"0123456789"], k=2) for _ in range(12))]
    for row in rows:
        submit_row(client, *row)
    assert get_points(client) == [(int(x), int(y)) for x, y in rows if not {x, y} & set(invalid_texts)]
    assert get_form_texts(client) == [*(text for row in rows if set(row) & set(invalid_texts) for text in row), "", ""]
