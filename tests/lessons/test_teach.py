"""A lecturer's own lecture: capturing scenes, editing them, and presenting them."""

import gc
import json

import numpy as np
import pytest

from core import Dataset
from tests.lessons.teaching import (
    add_scene,
    download_file,
    download_lecture,
    get_titles,
    open_file,
    parse_exported_scenes,
)
from tests.support import VIEWS, HeadlessClient, collect_strings, find_widgets
from ui.lectures.built_in import create_built_in_lecture
from ui.lectures.history import MAX_HISTORY_LENGTH, STORAGE_KEY, DraftHistory

DATA = Dataset([1, 2, 4, 5, 7], [2, 3, 3.5, 6, 7.25], "hours", "mark")


def get_remove_token(client):
    return find_widgets(client.scene, action="remove-scene")[0]["value"]


def get_displayed_parts(client):
    """Return what the scene displays, without the panels' controls, since a lecture omits links to other views."""
    panels = [panel | {"controls": None} for panel in client.scene["panels"]]
    return {
        "panels": panels,
        **{part: client.scene[part] for part in ("timeline", "runs", "verdicts", "quiz", "nodes")},
    }


@pytest.mark.parametrize(
    ("page", "view"), [each for each in VIEWS if each[0] not in ("learn", "teach", "data", "join")]
)
def test_captured_scene_is_reproduced_from_the_file_alone(page, view):
    client = HeadlessClient(f"{page}?view={view}&data=upload&scale=standard&alpha=0.03&theta0=1&steps=9", DATA)
    expected = get_displayed_parts(client)
    content = download_file(add_scene(client).navigate("teach", "lecture"), "save-lecture")
    assert get_displayed_parts(open_file(HeadlessClient("teach?data=tips"), content).send("show-scene")) == expected


def test_copy_of_the_built_in_lecture_has_the_same_scenes():
    copy = HeadlessClient("teach").send("start-built-in").send("give")
    built_in = HeadlessClient("?lecture=1&present=1")
    for number in range(1, len(create_built_in_lecture().slides) + 1):
        copy.send("turn", number)
        built_in.send("turn", number)
        assert get_displayed_parts(copy) == get_displayed_parts(built_in)
        assert all(copy.scene[part] == built_in.scene[part] for part in ("title", "idea", "formula", "is_presenting"))
        assert copy.scene["lecture_progress"] | {"id": "built-in"} == built_in.scene["lecture_progress"]


def test_paused_run_opens_at_its_step_and_finished_run_replays():
    client = add_scene(add_scene(HeadlessClient("descent?steps=30"), 12), 30).navigate("teach")
    assert [client.send("give").scene["initial_tick"], client.send("turn", 2).scene["initial_tick"]] == [12, None]
    assert client.navigate("teach").send("edit", 2).send("paused-2", "1").send("show-scene").scene["initial_tick"] == 30
    assert "ends at step 30" in client.navigate("teach").send("step-1", "31").error
    assert client.send("step-1", "5").send("give").scene["initial_tick"] == 5


def test_each_slide_has_its_own_data():
    client = add_scene(HeadlessClient("descent?data=upload&scale=standard", DATA))
    add_scene(client.send("scale", "").send("data-set", "iris"))
    add_scene(client.send("set", {"points": "1,2;3,5"}))
    client.send("set", {"data": "upload", "scale": "standard"}).navigate("teach").send("give")
    actual = [(client.send("turn", number).context.unscaled_data.m, client.context.is_scaled) for number in (1, 2, 3)]
    assert actual == [(5, True), (150, False), (2, False)]


def test_built_in_question_is_captured_only_while_it_applies():
    client = add_scene(HeadlessClient("descent?question=larger"))
    add_scene(client.send("alpha", "0.001")).navigate("teach").send("give")
    assert client.scene["quiz"]
    assert client.send("turn", 2).scene["quiz"] is None


def test_edits_can_be_undone_after_a_restart():
    client = HeadlessClient("teach").send("start-built-in")
    a, b, c, *rest = get_titles(client)
    assert get_titles(client.send("move-down").send("move-down")) == [b, c, a, *rest]
    assert get_titles(client.send("title-3", " New\n name ").send("move-up")) == [b, "New name", c, *rest]
    assert get_titles(client.send("remove-scene", get_remove_token(client))) == [b, c, *rest]
    assert "Undo brings it back" in client.send("start-empty").result["status_message"]
    assert get_titles(client.restart_server().send("undo-edit").send("undo-edit")) == [b, "New name", c, *rest]
    assert get_titles(client.send("redo-edit")) == [b, c, *rest]
    assert "needs a title" in client.send("title-1", " ").error


def test_leaving_the_draft_returns_to_its_editor():
    client = HeadlessClient("teach").send("start-built-in").send("give").send("turn", 4).send("leave")
    assert (client.route["page"], client.route["query"]) == ("teach", "edit=4")


def test_correct_choice_is_tracked_through_edits():
    client = add_scene(HeadlessClient()).navigate("teach")
    client.send("prompt-1", "Which?").send("choices-1", "up\ndwon").send("right-1", "2")
    edits = ["up\ndown", "down\n\nlevel\nup", "level\nup"]
    questions = [download_lecture(client.send("choices-1", edit))["scenes"][0]["question"] for edit in edits]
    assert [question.get("right") for question in questions] == [2, 1, None]
    quiz = client.send("explanation-1", "Because.").send("give").scene["quiz"]
    assert quiz == {"prompt": "Which?", "choices": ["level", "up"], "correct_index": None, "explanation": "Because."}


def test_replacing_a_built_in_question_keeps_the_scene():
    client = HeadlessClient("teach").send("start-built-in").send("edit", 6)
    before = get_displayed_parts(client.send("show-scene"))
    client.navigate("teach").send("edit", 6).send("drop-question").send("prompt-6", "Mine?").send("show-scene")
    assert (client.scene["quiz"]["prompt"], client.scene["runs"]) == ("Mine?", before["runs"])


def test_changing_the_data_of_all_slides_resets_alpha():
    client = HeadlessClient("teach", DATA).send("start-built-in").navigate("descent").send("alpha", "0.5")
    add_scene(client).navigate("teach")
    client.send("dataset-1", "upload").send("data-for-all").send("x-name-1", "hours of study")
    add_scene(client.navigate("cost").send("data-set", "upload")).navigate("teach")
    assert len(download_lecture(client)["data"]) == 1
    client.send("give")
    assert {client.send("turn", number).context.unscaled_data.x_label for number in range(1, 15)} == {"hours of study"}
    assert client.send("turn", 13).context.compute_run().fate == "converges"
    assert client.send("turn", 7).context.settings.steps == 1


def test_scene_added_inside_the_draft_follows_its_source():
    client = add_scene(add_scene(HeadlessClient())).navigate("teach")
    client.send("title-1", "First").send("prompt-1", "Why?").send("show-scene")
    first, copy, _ = download_lecture(add_scene(client.send("alpha", "0.011")).navigate("teach"))["scenes"]
    assert (copy["title"], copy["question"], copy["settings"]["alpha"]) == ("First", first["question"], "0.011")


def test_export_has_every_slide_and_escapes_captions():
    caption = "</script><!-- {x} θ₀ <img src=x>"
    client = (
        add_scene(add_scene(HeadlessClient("?notation=wb"), 3).navigate("compare"))
        .navigate("teach")
        .send("caption-1", caption)
    )
    document = download_file(client, "export-lecture").decode()
    first, second = parse_exported_scenes(document)
    assert (first["idea"], first["initial_tick"], second["lecture_progress"]["number"]) == (caption, 3, 2)
    assert "θ" not in " ".join(collect_strings(second))


def test_only_the_two_selected_columns_are_exported():
    content = b"student,hours,mark\nprivate,1,2\nsecond,2,5\nthird,4,6\n"
    client = open_file(HeadlessClient("data"), content, "upload", "marks.csv")
    assert "private" in json.dumps(client.scene)
    add_scene(client).navigate("teach")
    assert not any(b"private" in download_file(client, action) for action in ("save-lecture", "export-lecture"))


def test_size_limits_are_enforced():
    rng = np.random.default_rng(2)
    too_large = Dataset(*rng.normal(size=(2, 10_001)))
    assert "up to 10,000 examples" in add_scene(HeadlessClient("?data=upload", too_large)).error
    client = HeadlessClient("teach")
    for _ in range(3):
        author = add_scene(HeadlessClient("?data=upload", Dataset(*rng.normal(size=(2, 10_000))))).navigate("teach")
        assert not open_file(client, download_file(author, "save-lecture")).error
        assert len(client.storage_entries[STORAGE_KEY][1]) <= MAX_HISTORY_LENGTH
    assert download_lecture(client.send("undo-edit")) != download_lecture(author)
    assert "Export as HTML" in client.send("class-link").error


@pytest.mark.parametrize("text", ["{", '{"drafts": [], "at": 0, "data": {}}'])
def test_invalid_stored_text_is_reported_and_kept_until_deleted(text):
    client = HeadlessClient()
    client.storage_entries[STORAGE_KEY] = "stamp", text
    assert "cannot be read" in add_scene(client).error
    assert download_file(client.navigate("teach"), "save-kept").decode() == text
    assert len(get_titles(client.send("forget-kept").send("start-built-in"))) == len(create_built_in_lecture().slides)


def test_deleting_invalid_text_again_keeps_the_new_draft():
    client = HeadlessClient("teach").send("start-built-in")
    assert get_titles(client) == get_titles(client.send("forget-kept"))


def test_repeated_remove_from_a_stale_scene_removes_one_slide():
    client = HeadlessClient("teach").send("start-built-in").send("edit", 2)
    titles, token = get_titles(client), get_remove_token(client)
    client.send("caption-2", "An edit that is sent when the click moves the focus.")
    client.send("remove-scene", token).send("remove-scene", token)
    assert get_titles(client) == [titles[0], *titles[2:]]
    assert get_titles(client.send("undo-edit")) == titles


@pytest.mark.parametrize("action", ["title-1", "caption-1", "prompt-1", "choices-1", "explanation-1", "lecture-name"])
def test_overlong_text_is_rejected_with_its_action_and_changes_nothing(action):
    client = add_scene(HeadlessClient()).navigate("teach")
    stored = dict(client.storage_entries)
    assert client.send(action, "x" * 450).error.endswith("characters. This one has 450.")
    assert (client.result["rejected_action"], client.storage_entries) == (action, stored)


def test_text_that_arrives_after_the_selection_changes_reaches_its_own_slide():
    client = HeadlessClient("teach").send("start-built-in").send("edit", 5).send("title-2", "Late")
    assert get_titles(client).index("Late") == 1
    assert client.send("title-13", "Late").error == "Your lecture has no scene 13."


def test_undo_is_enabled_exactly_when_it_changes_the_draft():
    rng, client = np.random.default_rng(3), HeadlessClient("teach")
    for _ in range(3):
        author = add_scene(HeadlessClient("?data=upload", Dataset(*rng.normal(size=(2, 10_000))))).navigate("teach")
        open_file(client, download_file(author, "save-lecture"))
    assert "Undo brings it back" in client.result["status_message"]
    before = download_lecture(client.restart_server())
    assert find_widgets(client.scene, action="undo-edit", is_enabled=True)
    assert download_lecture(client.send("undo-edit")) != before
    assert find_widgets(client.scene, action="undo-edit", is_enabled=False)
    assert client.send("undo-edit").error == "There is nothing to undo."


def list_parsed_drafts():
    gc.collect()
    return [each for each in gc.get_objects() if isinstance(each, DraftHistory)]


def test_edits_do_not_accumulate_parsed_drafts():
    earlier_drafts = list_parsed_drafts()  # The traceback of another test's failure can hold some.
    data = Dataset(*np.random.default_rng(4).normal(size=(2, 2000)))
    client = add_scene(HeadlessClient("?data=upload", data)).navigate("teach")
    for index in range(5):
        client.send("title-1", f"Title {index}")
    assert len(list_parsed_drafts()) == len(earlier_drafts)


@pytest.mark.parametrize(("first", "second", "symbol"), [("theta", "wb", "b"), ("wb", "theta", "θ₀")])
def test_unedited_built_in_captions_follow_the_notation(first, second, symbol):
    client = HeadlessClient(f"teach?notation={first}").send("start-built-in").send("caption-1", "My θ₀ and b.")
    client.send("give").navigate("teach").send("notation", second)
    expected = f"Hold the intercept {symbol} "
    assert find_widgets(client.send("edit", 2).scene, action="caption-2")[0]["value"].startswith(expected)
    reader = open_file(HeadlessClient("teach"), download_file(client, "save-lecture"))
    assert reader.send("give").send("turn", 2).scene["idea"].startswith(expected)
    assert client.send("give").scene["idea"] == "My θ₀ and b."
    assert client.send("turn", 2).scene["idea"].startswith(expected)


def test_lecture_id_depends_on_the_content_and_not_on_the_name_or_notation():
    def get_id(client):
        return client.navigate("teach").send("give").scene["lecture_progress"]["id"]

    first, second = add_scene(HeadlessClient("cost")), add_scene(HeadlessClient("batch"))
    assert get_id(first) != get_id(second)
    assert get_id(first) == get_id(first.send("notation", "wb")) == get_id(add_scene(HeadlessClient("cost")))


def open_class_link(user_data=None):
    lecturer = add_scene(HeadlessClient("descent?data=upload", DATA)).navigate("teach")
    link = lecturer.send("class-link").result["link"]
    return HeadlessClient(f"{link['page']}?{link['query']}", user_data)


def get_data_select(client):
    [select] = find_widgets(client.scene, action="data-set")
    return dict(select["options"])[select["value"]], [label for _, label in select["options"]]


def test_student_can_switch_between_the_lectures_data_and_their_own():
    assert "Your data" not in get_data_select(open_class_link())[1]
    client = open_class_link(Dataset([1, 2], [5, 3]))
    assert (get_data_select(client)[0], client.context.data.m) == ("The lecture's data", 5)
    assert (get_data_select(client.send("data-set", "upload"))[0], client.context.data.m) == ("Your data", 2)
    assert client.send("data-set", "lecture-data").context.data.m == 5


def test_link_copied_from_a_class_link_has_the_lectures_data():
    link = open_class_link().scene["share_link"]
    assert not link["note"]
    assert HeadlessClient(f"descent?{link['query']}", Dataset([1, 2], [5, 3])).context.data.m == 5
    # Links that earlier releases copied also state data=upload.
    assert HeadlessClient(f"descent?{link['query']}&data=upload").context.data.m == 5


@pytest.mark.parametrize(("page", "view"), [each for each in VIEWS if each[0] != "data"])
def test_view_works_without_the_users_data_unless_it_depends_on_data(page, view):
    first, second = (HeadlessClient(f"{page}?view={view}&data={name}") for name in ("houses", "iris"))
    is_independent = get_displayed_parts(first) == get_displayed_parts(second)
    client = HeadlessClient(f"{page}?view={view}&data=upload")
    assert (get_displayed_parts(client) == get_displayed_parts(first)) == is_independent
    assert bool(find_widgets(first.scene, action="data-set")) != is_independent


def test_lecture_is_edited_and_saved_while_the_users_data_is_missing():
    client = HeadlessClient("teach?data=upload").send("start-built-in").send("title-1", "First")
    assert get_titles(client.restart_server())[0] == "First"
    assert "data=upload" in client.route["query"]
    assert client.send("give").scene["title"] == "First"


def test_view_without_data_is_reachable_and_asks_its_question_while_the_data_is_missing():
    client = HeadlessClient("beyond?data=upload")
    assert find_widgets(client.scene["view_links"], view="saddle")
    assert client.navigate("beyond", "saddle").send("ask", "flat").scene["quiz"]


def test_view_without_data_shares_none_of_the_users():
    client = add_scene(HeadlessClient("beyond?view=saddle&data=upload", DATA))
    assert not client.scene["share_link"]["note"]
    assert "data" not in download_lecture(client.navigate("teach"))


def test_editor_warns_and_promises_nothing_if_the_browser_cannot_store_the_draft():
    client = HeadlessClient("teach").send("start-built-in").send("open")
    assert "keeps your lecture" in " ".join(collect_strings(client.scene))
    client.unsaved_keys = [STORAGE_KEY]
    text = " ".join(collect_strings(client.send("open").scene))
    assert "could not store" in text
    assert "keeps your lecture" not in text
