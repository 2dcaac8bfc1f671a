"""The Data page: each input method, the choices in a file, and Undo."""

import io

import numpy as np
import openpyxl
import pytest

from core import Dataset
from tests.lessons.uploading import ADS_CSV, get_control, get_page_text, get_points, replace_with_file, upload_file
from tests.support import HeadlessClient, collect_strings, find_widgets
from ui.lessons.registry import REGISTRY
from ui.session.persistence import MAX_PERSISTED_ROW_COUNT
from ui.session.undo_history import MAX_UNDO_STEP_COUNT

DAYS_CSV = b"day,y\n01/02/2024,1\n01/03/2024,2\n01/04/2024,4\n"


def get_preview_rows(client):
    return [row["cells"] for row in find_widgets(client.scene, accessible_name="The file's cells")[0]["rows"]]


def test_an_upload_is_fitted_and_shown_as_a_marked_grid():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV).send("x-column", "2")
    best = client.evaluate_scene()["runs"][0]
    slope, intercept = np.polyfit([37, 39, 41, 10, 48], [22, 10, 18, 12, 7], 1)
    assert (best["name"], best["theta0"], best["theta1"]) == ("best", pytest.approx(intercept), pytest.approx(slope))
    assert [row[:2] for row in get_preview_rows(client)[:4]] == [
        ["1", "header"],
        ["2", "used"],
        ["3", "used"],
        ["4", "left out"],
    ]
    assert find_widgets(client.scene, accessible_name="The file's cells")[0]["highlighted_columns"] == [4, 5]
    assert find_widgets(client.scene, accessible_name="Rows left out")[0]["rows"][0]["cells"][0] == "4"
    assert len(find_widgets(client.scene, kind="file_input")) == 1
    assert (client.send("descend").route["page"], client.route["query"]) == ("descent", "data=upload")


def test_rows_columns_and_names_can_be_chosen():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV).send("first-row", "3").send("last-row", "5")
    assert get_points(client) == [(44, 10), (17, 9), (151, 18)]
    assert get_points(client.send("x-column", "3")) == [(10, 44), (9, 17), (18, 151)]
    assert client.send("name-x", "<b>sold</b>").context.unscaled_data.x_label == "<b>sold</b>"
    assert client.send("name-x", "").context.unscaled_data.x_label == "Sales"
    assert len(get_points(client.send("first-row", "").send("last-row", ""))) == 6
    assert "Header row must be" in client.send("header-row", "top").error


def test_another_sheet_can_be_chosen():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for sheet, factor in (workbook.active, 2), (workbook.create_sheet("Other"), 5):
        for cells in ("a", "b"), (1, factor), (2, 2 * factor), (4, 4 * factor):
            sheet.append(cells)
    workbook.save(stream)
    client = upload_file(HeadlessClient("data"), "book.xlsx", stream.getvalue()).send("sheet-number", "1")
    assert get_points(client) == [(1, 5), (2, 10), (4, 20)]
    assert get_control(client.restart_server(), "sheet-number")["value"] == "1"


def test_the_earlier_data_stays_until_a_choice_gives_some():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV)
    before = get_points(client)
    client.send("first-row", "900")
    assert get_points(client) == before
    assert "earlier data" in get_page_text(client)
    assert get_points(client.send("first-row", "6")) == before[-2:]


@pytest.mark.parametrize("page", ["data", "compare"])
def test_the_readers_question_is_answered_where_the_file_was_uploaded(page):
    client = upload_file(HeadlessClient(f"{page}?data=lecture"), "days.csv", DAYS_CSV)
    assert (client.route["page"], client.context.unscaled_data.m) == (page, 3)
    buttons = find_widgets(client.scene, action="answer-reader")
    (day_first,) = (button for button in buttons if "February" in button["label"])
    assert get_points(client.send("answer-reader", day_first["value"])) == [(0, 1), (29, 2), (60, 4)]
    assert client.route["page"] == page


def test_a_file_with_a_question_can_be_discarded():
    client = upload_file(HeadlessClient("compare"), "days.csv", DAYS_CSV).send("cancel-import")
    assert not client.scene["notices"]
    assert "no longer has that file" in client.send("answer-reader", "day").error


@pytest.mark.parametrize(
    ("content", "expected_page"), [(b"%PDF-1.4", "descent"), (b"", "data"), (b"only words\nand more words\n", "data")]
)
def test_an_unreadable_file_is_named_and_loses_nothing(content, expected_page):
    client = upload_file(HeadlessClient("?alpha=0.00001"), "ads.csv", ADS_CSV)
    before, query = get_points(client), client.route["query"]
    upload_file(client, "bad.csv", content)
    assert (client.route["page"], client.route["query"], get_points(client)) == (expected_page, query, before)
    assert "bad.csv" in (client.error or find_widgets(client.scene, tone="bad")[0]["text"])


def test_another_page_reports_the_chosen_columns_until_hidden():
    client = upload_file(HeadlessClient("batch"), "ads.csv", ADS_CSV)
    assert "x is “TV” and y is “Sales”" in get_page_text(client)
    assert find_widgets(client.scene["notices"], kind="link")[0]["page"] == "data"
    assert not client.navigate("cost").scene["notices"]
    assert get_control(client.navigate("data"), "x-column")["value"] == "1"
    assert not client.navigate("batch").send("hide-import-report").scene["notices"]


@pytest.mark.parametrize("page", [page for page in REGISTRY.lessons if page != "data"])
@pytest.mark.parametrize("excluded_count", [1, 12])
def test_every_page_reports_excluded_rows_with_reasons_and_the_readers_notes(page, excluded_count):
    rows = [f"{i},5;{3 * i + i % 2}" for i in range(40)]
    rows[20:20] = ["7,5;6o"] * excluded_count
    content = "\n".join(["size;price", *rows]).encode()
    notices = " ".join(collect_strings(upload_file(HeadlessClient(page), "flats.csv", content).scene["notices"]))
    assert "22" in notices
    assert "“price” is “6o”, which is not a number." in notices
    assert "The comma is the decimal mark." in notices
    assert ("Left out: 12 rows" in notices) == (excluded_count == 12)


def test_columns_that_are_read_in_reverse_order_are_reported():
    client = upload_file(HeadlessClient(), "flats.csv", b"price,area,district\n300,1,a\n500,2,b\n650,3,c\n")
    assert "x is “area” and y is “price”" in get_page_text(client)


def test_a_plain_file_needs_no_report():
    assert not upload_file(HeadlessClient(), "plain.csv", b"a,b\n1,2\n3,5\n4,9\n").scene["notices"]


def test_the_column_choices_survive_an_edit_and_undo_restores_them():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV).send("x-column", "2")
    assert not client.scene["panels"][1]["click_action"]
    assert not find_widgets(client.scene, action="point0")
    client.send("unlock").send("add", [20, 20])
    assert (get_control(client, "x-column")["value"], client.context.unscaled_data.m) == ("2", 6)
    assert "Left out: 1 row" in get_page_text(client)
    assert client.send("name-y", "sold").context.unscaled_data.m == 6
    replace_with_file(client, "other.csv", b"1,2\n3,5\n4,9\n")
    for _ in range(4):
        client.send("undo")
    data = client.context.unscaled_data
    assert (get_control(client, "x-column")["value"], data.x_label, data.m) == ("1", "TV", 6)
    assert not find_widgets(client.send("undo").scene, action="x-column")
    assert not get_control(client, "undo")["is_enabled"]


def test_a_corrected_file_keeps_its_columns_and_another_file_does_not():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV).send("x-column", "2")
    replace_with_file(client, "ads.csv", ADS_CSV.replace(b"NA", b"45"))
    assert client.context.unscaled_data.x.tolist() == [37, 39, 45, 41, 10, 48]
    replace_with_file(client, "ads.csv", ADS_CSV.replace(b"Radio", b"Press"))
    assert client.context.unscaled_data.x_label == "TV"


@pytest.mark.parametrize("link", ["data=lecture", "points=1,1;2,2;3,3&x_name=size", "problem=5"])
def test_editing_other_data_makes_a_copy_says_so_and_can_be_undone(link):
    user_data = Dataset([7, 8], [1, 5])
    client = HeadlessClient(f"data?{link}", user_data)
    before, name = get_points(client), client.context.unscaled_data.x_label
    assert "takes the place of “Your data”" in get_page_text(client)
    assert "copy" in client.send("unlock").send("add", [2, 1]).result["status_message"]
    assert (get_points(client), client.context.unscaled_data.x_label) == ([*before, (2, 1)], name)
    assert (get_points(client.send("undo")), client.context.unscaled_data.x_label) == (before, name)
    assert get_points(client.send("data-set", "upload")) == [(7, 1), (8, 5)]


def test_replaced_data_stays_reachable_by_undo_after_many_edits():
    client = HeadlessClient("data?data=lecture", Dataset([7, 8], [1, 5])).send("unlock")
    for edit in range(MAX_UNDO_STEP_COUNT + 5):
        client.send("point0", [1, 1 + edit / 100])
    while get_control(client, "undo")["is_enabled"]:
        client.send("undo")
    assert get_points(client.send("data-set", "upload")) == [(7, 1), (8, 5)]


@pytest.mark.parametrize("link", ["data=lecture", "data=upload"])
def test_one_drag_is_one_undo(link):
    client = HeadlessClient(f"data?{link}", Dataset([1, 2, 3], [1, 2, 3])).send("unlock")
    for end in 2.5, 3:
        for y in 1.2, 1.7:
            client.send("point0", [1, y], is_final=False)
        assert get_points(client.send("point0", [1, end])) == [(1, end), (2, 2), (3, 3)]
    assert get_points(client.send("undo"))[0] == (1, 2.5)
    assert get_points(client.send("undo"))[0] == (1, 1)


def test_drawing_from_scratch_on_fixed_axes():
    client = HeadlessClient("data?view=remove").send("clear")
    assert client.context is None
    axes = [client.scene["panels"][1][axis] for axis in "xy"]
    client.send("add", [1.00004, 2]).send("add", [3, 4.5])
    assert get_points(client) == [(1, 2), (3, 4.5)]
    assert [client.scene["panels"][1][axis] for axis in "xy"] == axes
    assert get_points(client.send("view", "remove").send("remove", [2.9, 4])) == [(1, 2)]
    assert client.send("remove", [1, 2]).context is None
    assert get_points(client.send("undo")) == [(1, 2)]


def test_a_table_edit_applies_at_once_and_shows_as_typed():
    client = HeadlessClient("data?data=two-points").send("way", "table").send("y-2", "61.5")
    assert get_control(client, "y-2")["value"] == "61.5"
    assert get_points(client.send("way", "paste").send("add", [1.5, 100]))[:2] == [(1, 300), (2, 61.5)]
    client.send("way", "table").send("new-x", "4").send("new-y", "0,5").send("add-row").send("delete", "0/4")
    assert get_points(client) == [(2, 61.5), (1.5, 100), (4, 0.5)]


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), ("6o", "must be a finite"), ("1e99", "must be between")])
def test_a_bad_cell_is_named_by_its_row(text, cause):
    client = HeadlessClient("data").send("way", "table")
    before = get_points(client)
    assert f"x in row 7 {cause}" in client.send("x-7", text).error
    assert client.result["rejected_action"] == "x-7"
    assert "needs a number" in client.send("new-x", "1").send("add-row").error
    assert get_points(client) == before


def test_a_second_delete_from_the_same_scene_is_ignored():
    client = HeadlessClient("data?data=lecture").send("way", "table")
    row_id = get_control(client, "delete")["value"]
    assert get_points(client.send("delete", row_id).send("delete", row_id)) == [(2, 2), (3, 3)]


@pytest.mark.parametrize(
    ("action", "value"), [("x-9", "1"), ("y-0", "1"), ("point7", [1, 1]), ("delete", "7/3"), ("x-column", "1")]
)
def test_an_action_from_an_outdated_scene_changes_nothing(action, value):
    assert HeadlessClient("data?data=lecture").send(action, value).handler.session.datasets.data is None


def test_the_table_is_paged():
    client = HeadlessClient("data?data=iris").send("way", "table").send("table-offset", 10**6).send("y-150", "9")
    assert get_points(client.restart_server().send("x-149", "8"))[-2:] == [(8, 2.3), (5.1, 9)]


def test_a_mistyped_last_row_is_listed_as_a_mistake():
    client = HeadlessClient("data").send("way", "paste").send("use-pasted", "x,y\n10,20\n20,30\n30,30\n6o,80")
    (row,) = find_widgets(client.scene, accessible_name="Rows left out")[0]["rows"]
    assert row["cells"][0] == "5"
    assert "“6o”" in row["cells"][1]
    assert "total" not in row["cells"][1]


def test_generated_data_is_called_synthetic_and_follows_its_recipe():
    client = HeadlessClient("data").send("way", "generate").send("generate-noise", "0")
    assert client.context.unscaled_data.m == 28
    client.send("generate").send("generate-slope", "-3")
    assert np.polyfit(client.context.unscaled_data.x, client.context.unscaled_data.y, 1) == pytest.approx([-3, 1])
    assert "synthetic" in client.context.unscaled_data.x_label
    assert "outliers" in client.send("generate-outliers", "41").error


def test_the_generators_form_shows_the_recipe_that_undo_restores():
    client = HeadlessClient("data").send("way", "generate").send("generate").send("generate-slope", "5").send("undo")
    assert get_control(client, "generate-slope")["value"] == "2"
    data = client.send("generate-noise", "0").context.unscaled_data
    assert np.polyfit(data.x, data.y, 1) == pytest.approx([2, 1])


@pytest.mark.parametrize("row_count", [40, MAX_PERSISTED_ROW_COUNT + 1])
def test_generated_data_keeps_a_typed_name_through_an_adjustment_and_a_restart(row_count):
    client = HeadlessClient("data").send("way", "generate").send("generate-m", str(row_count)).send("generate")
    data = client.send("name-x", "size").send("generate-slope", "5").restart_server().context.unscaled_data
    assert (data.m, data.x_label, data.y_label) == (row_count, "size", "y (synthetic)")


@pytest.mark.parametrize(
    "actions",
    [
        [("add", [1, 2])],
        [("way", "table"), ("new-x", "1"), ("new-y", "2"), ("add-row",)],
        [("way", "paste"), ("use-pasted", "1,2\n2,3\n4,9")],
        [("way", "generate"), ("generate",)],
    ],
)
def test_every_input_method_works_while_the_data_is_missing(actions):
    client = HeadlessClient("data?data=upload")
    assert client.context is None
    assert len(find_widgets(client.scene, kind="file_input")) == 1
    for action in actions:
        client.send(*action)
    assert client.context.unscaled_data is client.handler.session.datasets.data


def test_a_long_paste_is_read_at_once_and_a_longer_one_is_rejected():
    rows = "".join(f"{i},{3 * i + i % 2}\n" for i in range(20_000))
    client = HeadlessClient("data").send("way", "paste")
    assert "upload that" in client.send("pasted", rows * 10).error
    assert client.send("pasted", rows).restart_server().context.unscaled_data.m == 20_000


def test_use_these_rows_acts_on_the_text_on_screen():
    """A click on the button first commits the box, so each text is sent twice."""
    rows = "".join(f"{i},{3 * i + i % 2}\n" for i in range(20_000))
    client = HeadlessClient("data").send("way", "paste").send("pasted", "1,2\n2,3")
    assert get_control(client, "use-pasted")["value_field"] == "pasted"
    assert "upload that" in client.send("pasted", rows * 10).send("use-pasted", rows * 10).error
    assert client.handler.session.datasets.data is None
    assert not client.send("pasted", rows).send("use-pasted", rows).error
    assert (client.context.unscaled_data.m, len(client.handler.session.datasets.history)) == (20_000, 1)
    assert "The box is empty" in client.send("way", "paste").send("use-pasted", "").error


@pytest.mark.parametrize(("text", "value"), [("1,3oo; 2,500", "3oo"), ("(1, 300), (1e99, 500)", "1e99")])
def test_a_bad_value_among_typed_points_is_named(text, value):
    assert f"“{value}” must be" in HeadlessClient("homework").send("points", text).error


def test_a_tap_on_an_example_cannot_replace_the_users_data():
    client = HeadlessClient("data?data=two-points").send("add", [1.5, 400])
    user_data = client.context.unscaled_data
    assert client.send("data-set", "iris").send("add", [3.0, 1.0]).handler.session.datasets.data is user_data
    assert client.send("unlock").send("add", [3.0, 1.0]).context.unscaled_data.m == 151


def test_back_and_forward_go_through_the_choices_but_never_undo_an_edit():
    client = upload_file(HeadlessClient("data"), "ads.csv", ADS_CSV)
    first, second = client.route, client.send("x-column", "2").route
    assert client.result["history"] == "force_push"
    for route, name in (first, "TV"), (second, "Radio"):
        client.route = route
        assert client.send("open").context.unscaled_data.x_label == name
    edited = client.send("unlock").send("add", [20, 20]).context.unscaled_data
    client.route = first
    assert client.send("open").context.unscaled_data is edited
