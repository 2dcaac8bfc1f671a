"""The user's data survives a restart of the server, through browser storage."""

import json
import random

import numpy as np
import pytest

from core import Dataset
from tests.lessons.uploading import (
    ADS_CSV,
    encode_csv,
    get_control,
    get_page_text,
    get_points,
    replace_with_file,
    upload_file,
)
from tests.support import HeadlessClient, find_widgets
from ui.host.protocol import Route
from ui.session.persistence import DATA_KEY, FILE_KEY, HISTORY_KEY, MAX_PERSISTED_ROW_COUNT


def generate_columns(row_count):
    return np.random.default_rng(row_count).normal(size=(3, row_count))


def get_state(client):
    data = client.context and client.context.unscaled_data
    selected_columns = [
        widget["value"] for axis in "xy" for widget in find_widgets(client.scene, action=f"{axis}-column")
    ]
    return data and (get_points(client), data.x_label, data.y_label), selected_columns


@pytest.mark.parametrize("seed", range(6))
def test_a_restart_at_any_moment_changes_nothing(seed):
    rng, client = random.Random(seed), HeadlessClient("data")
    operations = [
        lambda: upload_file(client, "ads.csv", ADS_CSV),
        lambda: client.send("way", "file").send("x-column", rng.choice("0123")),
        lambda: client.send("way", "table").send("name-y", rng.choice(["θ₀ <i>", "größe"])),
        lambda: client.send("way", "table").send("y-1", repr(rng.random())),
        lambda: client.send("way", "paste").send("use-pasted", f"u;v\n1;2\n2;{rng.randrange(9)}"),
        lambda: client.send("way", "generate").send("generate"),
        lambda: client.send("unlock").send("add", [rng.random(), rng.random()]),
        lambda: client.send("clear"),
        *[lambda: client.send("confirm-replacement")] * 3,
        lambda: client.send("undo"),
    ]
    for _ in range(30):
        rng.choice(operations)()
        if rng.random() < 0.5:
            before = get_state(client)
            assert get_state(client.restart_server()) == before


def test_the_maximum_row_count_is_restored_exactly_within_the_storage_limit():
    columns = generate_columns(MAX_PERSISTED_ROW_COUNT)
    client = upload_file(HeadlessClient("data"), "big.csv", encode_csv(columns)).send("x-column", "1").restart_server()
    assert np.array_equal([client.context.unscaled_data.x, client.context.unscaled_data.y], columns[1:])
    assert len(json.dumps(client.storage_entries)) < 1_500_000
    assert "upload it again" in get_page_text(client)
    assert client.send("name-x", "width").context.unscaled_data.x_label == "width"
    assert get_control(upload_file(client, "big.csv", encode_csv(columns)), "x-column")["value"] == "1"
    assert client.context.unscaled_data.x_label == "width"


def test_a_file_of_20000_rows_is_restored_with_its_table():
    columns = generate_columns(20_000)
    client = upload_file(HeadlessClient("data"), "big.csv", encode_csv(columns)).restart_server()
    assert np.array_equal(client.send("x-column", "1").context.unscaled_data.x, columns[1])


def test_larger_data_asks_for_its_file_by_name_and_keeps_its_settings():
    columns = generate_columns(MAX_PERSISTED_ROW_COUNT + 1)
    client = (
        upload_file(HeadlessClient("data"), "huge.csv", encode_csv(columns)).send("x-column", "1").navigate("descent")
    )
    client.send("set", {"alpha": 0.037, "theta0": 2})
    route = client.route
    assert client.restart_server().context is None
    assert "huge.csv has more" in get_page_text(client)
    upload_file(client, "huge.csv", encode_csv(columns))
    assert np.array_equal(client.context.unscaled_data.x, columns[1])
    assert client.route == route
    upload_file(client.restart_server(), "ads.csv", ADS_CSV)
    assert client.route["query"] == "data=upload"


def test_large_synthetic_data_is_regenerated():
    client = (
        HeadlessClient("data")
        .send("way", "generate")
        .send("generate-m", str(2 * MAX_PERSISTED_ROW_COUNT))
        .send("generate")
    )
    before = client.context.unscaled_data
    assert np.array_equal(client.restart_server().context.unscaled_data.y, before.y)


def test_a_link_to_user_data_keeps_its_settings():
    client = upload_file(HeadlessClient("?data=upload&alpha=0.00002&steps=7"), "ads.csv", ADS_CSV)
    assert (client.context.settings.alpha, client.context.settings.steps) == (0.00002, 7)


def test_a_practice_problem_does_not_replace_the_file():
    client = upload_file(HeadlessClient("homework?problem=5"), "ads.csv", ADS_CSV).navigate("data").restart_server()
    assert "problem" not in client.route["query"]
    assert client.context.unscaled_data.x.tolist() == [230, 44, 17, 151, 180, 8]


CORRUPTIONS = [
    {"points": "AAAA"},
    {"points": "not base64"},
    {"points": "AAAAAAAA+H8AAAAAAAD4fw=="},
    {"labels": ["x" * 10_000, "y"]},
    {"choices": {"x": 900, "y": -4, "header": 10**30, "names": [[77, "a"]], "sheet": "none"}},
    {"choices": {"first": -5, "last": -1}},
    {"axes": [[1, 1], [5, -1e308]]},
    {"axes": [[0, 5e-324], [0, 5e-324]]},
    {"points": "", "source": None, "recipe": {"m": 10**12}},
    {"points": "", "source": None, "recipe": {"seed": -1}},
    {"points": "", "source": None, "recipe": {"noise": 1e308}},
]


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupt_storage_gives_a_working_page(corruption):
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV)
    client.storage_entries[DATA_KEY] = "other", json.dumps(json.loads(client.storage_entries[DATA_KEY][1]) | corruption)
    assert not client.restart_server().error
    assert upload_file(client, "new.csv", b"1,2\n3,5\n4,9\n").send("confirm-replacement").context.unscaled_data.m == 3


@pytest.mark.parametrize("key", [FILE_KEY, HISTORY_KEY, "data-forms"])
@pytest.mark.parametrize("text", ["", "eJw=", "[", "é"])
def test_the_points_survive_corruption_of_other_entries(key, text):
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV)
    client.storage_entries[key] = "other", text
    assert client.restart_server().context.unscaled_data.m == 6


def test_sessions_do_not_share_data():
    user_data = HeadlessClient("data?data=upload", Dataset([1, 2], [3, 4]))
    assert (user_data.context.unscaled_data.m, HeadlessClient("data?data=upload").context) == (2, None)


@pytest.mark.parametrize("page", ["data", "descent"])
def test_no_page_claims_that_the_tab_keeps_data_after_a_failed_write(page):
    client = upload_file(HeadlessClient(page), "ads.csv", ADS_CSV)
    assert "tab keeps" in get_page_text(client)
    client.unsaved_keys = [DATA_KEY]
    client.send("open").handler.build_notice(Route(page, "data=upload"), includes_page=True)
    assert not client.handler.session.storage.is_saved(DATA_KEY)
    assert "tab keeps" not in get_page_text(client)
    assert "a reload will lose it" in get_page_text(client)
    client.unsaved_keys = []
    assert "tab keeps" in get_page_text(client.send("open"))


def test_a_change_whose_response_was_lost_is_applied_exactly_once():
    client = HeadlessClient("data?data=lecture").send("add", [1.5, 1])
    request = client.build_request("add", [2.5, 1])
    client.handler.handle_request(request)
    assert client.send_request(request).context.unscaled_data.m == 5
    assert client.restart_server().context.unscaled_data.m == 5


def test_undo_survives_a_restart():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV)
    original = get_points(client)
    client.send("data-set", "lecture").send("unlock").send("add", [1.5, 1])
    assert "Undo brings back what you had" in client.result["status_message"]
    client.send("add", [2.5, 1]).restart_server().send("undo").restart_server().send("undo")
    assert client.route["query"] == "data=lecture"
    assert get_points(client.send("data-set", "upload")) == original


def test_undo_is_not_promised_for_data_that_a_restart_would_lose():
    client = HeadlessClient("data?data=upload", Dataset(*generate_columns(MAX_PERSISTED_ROW_COUNT + 1)[:2]))
    assert "Undo" not in replace_with_file(client, "ads.csv", ADS_CSV).result["status_message"]
    assert get_control(client, "undo")["is_enabled"]
    assert not get_control(client.restart_server(), "undo")["is_enabled"]
    assert "no longer possible" in client.send("undo").error
    assert client.context.unscaled_data.m == 6
