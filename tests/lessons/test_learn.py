"""The course's links, its order of explanation, its length and its offline file."""

import base64
import gzip
import json
import re

import pytest

from scripts.harness import ROOT
from tests.edge_cases import DATA
from tests.lessons.course import SCREEN_IDS, open_screen
from tests.support import HeadlessClient, collect_strings, find_widgets
from ui.lessons.learn.export import export_course
from ui.lessons.learn.glossary import DEFINITIONS, find_entries
from ui.lessons.learn.outline import SCREENS

STORED_IDS = [
    "predict", "training-set", "examples", "hypothesis", "parameters", "error", "squared-error", "cost", "sum",
    "cost-curve", "tangent", "derivative", "direction", "update", "assignment", "convergence", "small-alpha",
    "large-alpha", "shrinking-steps", "two-parameters", "contour", "contour-plot", "derivative-intercept",
    "derivative-slope", "simultaneous", "sequential", "local-minimum", "batch", "code", "recap",
]  # fmt: skip
TECHNICAL_WORDS = [
    "training", "hypothesis", "parameter", "intercept", "slope", "error", "cost", "regression", "minim", "tangent",
    "derivative", "gradient", "descent", "update", "rate", "assign", "converge", "diverge", "overshoot", "contour",
    "partial", "simultaneous", "sequential", "local", "global", "batch", "numpy", "iteration", "residual", "loss",
    "model", "feature",
]  # fmt: skip
_TEXT_KEYS = {"title", "text", "label", "prompt", "hint", "response", "working", "feedback", "conclusion", "options"}


def list_texts(part, key=""):
    """Return the texts that `part` can show. A formula gives its symbols."""
    if isinstance(part, str):
        return [part] if key in _TEXT_KEYS or key == "cells" else []
    if isinstance(part, list):
        return [text for item in part for text in list_texts(item, key)]
    if not isinstance(part, dict):
        return []
    if symbol := part.get("attributes", {}).get("data-symbol"):
        return [symbol]
    return [text for name, item in part.items() for text in list_texts(item, name)]


def list_screen_texts(scene):
    course = scene["course"]
    prose = [widget for widget in course["body"] if widget["kind"] != "link"]
    texts = list_texts([{"title": course["title"]}, prose, course["task"], scene["panels"], scene["controls"]])
    code = {widget["text"] for widget in find_widgets(prose, kind="code")}
    return [text for text in texts if text not in code] + [panel["description"] for panel in scene["panels"]]


def list_later_entries(texts, screen_id):
    position = SCREEN_IDS.index(screen_id)
    return [entry.id for entry in find_entries(texts) if SCREEN_IDS.index(entry.screen_id) > position]


def test_next_screen_visits_every_screen_and_previous_screen_returns():
    client, visited = HeadlessClient("learn"), []
    while True:
        course = client.scene["course"]
        assert course["previous_id"] == (visited[-1] if visited else "")
        visited.append(course["id"])
        if not course["next_id"]:
            break
        assert client.send("screen", course["next_id"]).route["query"] == f"screen={course['next_id']}"
    assert visited == [*STORED_IDS, *(f"quiz-1-{number}" for number in range(1, 11)), "quiz-1-results"]


def test_every_screen_id_is_documented_with_its_title():
    rows = re.findall(r"^\| (\d+) \| `([\w-]+)` \| (.+?) \|", (ROOT / "docs/learn.md").read_text("utf-8"), re.M)
    assert rows == [(str(number), key, spec.title) for number, (key, spec) in enumerate(SCREENS.items(), 1)]


@pytest.mark.parametrize("screen_id", ["nothing", "quiz-0-1", "quiz-01-1", "quiz-101-1", "quiz-1-11", "quiz-1-"])
def test_an_unknown_screen_opens_the_first_with_a_notice(screen_id):
    scene = HeadlessClient(f"learn?screen={screen_id}").scene
    assert scene["course"]["id"] == "predict"
    assert f"screen={screen_id}. The course has no such screen." in scene["notices"][0]["text"]


@pytest.mark.parametrize("data", [None, DATA["timestamps"]])
def test_the_course_does_not_depend_on_the_users_data(data):
    scene = HeadlessClient("learn?data=upload&screen=large-alpha&alpha=5&scale=standard", data).scene
    assert scene["can_preview"]
    assert scene["nodes"] == open_screen("large-alpha")["nodes"]


@pytest.mark.parametrize("screen_id", SCREEN_IDS)
def test_a_symbol_or_term_is_explained_before_it_is_used(screen_id):
    texts = list_screen_texts(open_screen(screen_id))
    assert not list_later_entries(texts, screen_id)
    # Whatever the glossary does not cover must be plain English.
    remainder = "\n".join(texts).replace("The small θ in", "")
    for definition in reversed(DEFINITIONS.values()):
        remainder = re.sub(definition.pattern, " ", remainder)
    assert not re.findall(r"[α-ωΑ-Ω∂∇₀-₉⁽⁾]|:=|\b(?![aA]\b|U-)[A-Za-z]\b", remainder.replace("⁽³⁾", ""))
    assert not [word for word in TECHNICAL_WORDS if re.search(rf"\b{word}", remainder.lower())]


@pytest.mark.parametrize("entry_id", DEFINITIONS)
def test_an_entry_is_introduced_in_prose_and_defined_by_earlier_ones(entry_id):
    definition = DEFINITIONS[entry_id]
    course = open_screen(definition.screen_id)["course"]
    prose = [widget["text"] for widget in course["body"] if widget["kind"] == "paragraph"]
    assert entry_id in [entry.id for entry in find_entries([*prose, (course["task"] or {}).get("prompt", "")])]
    (entry,) = find_widgets(course["glossary"], id=entry_id)
    assert not list_later_entries([entry["definition"]], definition.screen_id)


@pytest.mark.parametrize("screen_id", [key for key in SCREENS if key not in ("code", "recap")])
def test_each_symbol_in_the_text_has_a_highlight_on_the_chart(screen_id):
    scene = open_screen(screen_id)
    symbols = {entry.id for entry in find_entries(list_texts(scene["course"]["body"])) if DEFINITIONS[entry.id].symbol}
    assert {f"highlight_{entry_id}" for entry_id in symbols} <= {node.get("name") for node in scene["nodes"]}


@pytest.mark.parametrize("screen_id", SCREEN_IDS)
def test_a_screen_has_at_most_about_sixty_words(screen_id):
    course = open_screen(screen_id)["course"]
    texts = [widget["text"] for widget in course["body"] if widget["kind"] == "paragraph"]
    words = " ".join([*texts, (course["task"] or {}).get("prompt", "")]).split()
    assert len([word for word in words if re.search(r"\w", word)]) <= 62


def test_at_least_half_of_the_screens_ask_for_a_number_or_a_move():
    scenes = [open_screen(screen_id) for screen_id in SCREENS]
    kinds = [scene["course"]["task"]["kind"] for scene in scenes if scene["course"]["task"] and scene["panels"]]
    assert 20 <= len(scenes) <= 30
    assert (kinds.count("number"), kinds.count("move")) == (15, 13)


def test_each_screen_before_the_recap_has_a_task():
    assert [screen_id for screen_id in SCREENS if not open_screen(screen_id)["course"]["task"]] == ["recap"]


@pytest.mark.parametrize("screen_id", SCREEN_IDS)
def test_the_glossary_has_the_entries_of_the_title_and_the_axes(screen_id):
    scene = open_screen(screen_id)
    texts = [scene["course"]["title"], *(panel[axis]["label"] for panel in scene["panels"] for axis in "xy")]
    assert {entry.id for entry in find_entries(texts)} <= {entry["id"] for entry in scene["course"]["glossary"]}


def test_each_chart_has_a_description():
    for screen_id in SCREEN_IDS:
        for panel in open_screen(screen_id)["panels"]:
            assert len(panel["description"].split()) >= 8, screen_id


@pytest.mark.parametrize("screen_id", SCREEN_IDS)
def test_wb_notation_leaves_no_theta_and_keeps_the_glossary(screen_id):
    scene = open_screen(screen_id, "wb")
    course = scene["course"]
    texts = [*list_screen_texts(scene), *collect_strings([course["glossary"], course["outline"]])]
    assert not re.search(r"θ|\bh\b", course["formula_symbols"])
    texts += [widget["text"] for widget in find_widgets(course["body"], kind="code")]
    assert not [text for text in texts if text != "h" and re.search(r"θ|theta(?![01]$)|temp\d|\bd\d|\bh\b", text)]
    theta_ids = {entry["id"] for entry in open_screen(screen_id)["course"]["glossary"]}
    assert {entry["id"] for entry in course["glossary"]} == theta_ids


def read_exported_screens(document):
    first, deferred = re.findall(r'id="(?:deferred-)?scenes">(.*?)</script>', document)
    payloads = json.loads(first) + json.loads(gzip.decompress(base64.b64decode(deferred)))
    return {payload["scene"]["course"]["id"]: payload["scene"]["course"] for payload in payloads}


def test_a_file_that_opens_in_a_later_quiz_has_that_whole_quiz():
    screens = read_exported_screens(export_course(HeadlessClient("learn").context, "theta", "quiz-20-1"))
    assert {course["next_id"] for course in screens.values()} - {""} <= screens.keys()


def test_the_offline_file_has_the_apps_screens_in_the_chosen_notation():
    file = HeadlessClient("learn?notation=wb&screen=sum").send("save-course").result["file"]
    document = base64.b64decode(file["content"]).decode()
    screens = read_exported_screens(document)
    for screen_id in SCREEN_IDS:
        assert (
            screens[screen_id] | {key: screens["predict"][key] for key in ("outline", "tools")}
            == open_screen(screen_id, "wb")["course"]
        )
    for course in screens.values():
        linked_ids = {course["previous_id"], course["next_id"], *(course["quiz"] or {}).get("next_quiz_ids", ())}
        assert linked_ids - {""} <= screens.keys()
    assert len(gzip.compress(document[: document.index('id="deferred-scenes"')].encode())) < 116_000
