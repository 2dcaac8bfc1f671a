"""Every screen uses the chapter's terms, and explains them."""

import re

import pytest

from scripts.harness import ROOT
from tests.lessons.views import on_every_view, open_page
from tests.support import QUESTIONS, HeadlessClient, collect_strings, find_widgets
from ui.lectures.built_in import SLIDE_TEMPLATES
from ui.lessons.learn.outline import SCREENS
from ui.lessons.registry import REGISTRY
from ui.rendering.glossary import DEFINITIONS

REPLACED_WORDS = re.compile(r"\bmaps?\b|\b(our|the) guess\b|\barriv(e|es|ed|ing)\b", re.IGNORECASE)
SLOPE_OF_SOMETHING_ELSE = re.compile(
    r"\b(both|two|first|second|either|neither) slopes?\b|\bslopes? (of|for) (J|the cost|θ)|\bslopes? ∂", re.IGNORECASE
)
CODE_OR_ID = re.compile(r"\n|^[a-z]+(-[a-z]+)+$")
LINE_CONTEXT = re.compile(r"θ₁|tangent|\bline\b|intercept|^slopes?$", re.IGNORECASE)


def list_misused_terms(scene):
    """A slope must share its text with θ₁, a line, an intercept or a tangent, unless the scene draws a tangent."""
    draws_tangent = bool(find_widgets(scene, label="tangent"))
    texts = [text for text in collect_strings(scene | {"view_id": "", "run_id": ""}) if not CODE_OR_ID.search(text)]
    return [
        text
        for text in texts
        if REPLACED_WORDS.search(text)
        or SLOPE_OF_SOMETHING_ELSE.search(text)
        or (re.search(r"\bslopes?\b", text, re.IGNORECASE) and not (draws_tangent or LINE_CONTEXT.search(text)))
    ]


@pytest.mark.parametrize(
    "text",
    ["Map of J", "our guess", "It arrives at step 3.", "the slope of J", "Both slopes move the line.", "a small slope"],
)
def test_misused_term_is_detected(text):
    assert list_misused_terms({"notes": [text, "θ₁, the slope", "the slope of the tangent"]}) == [text]


@on_every_view
def test_view_uses_the_chapters_terms(page, view):
    for params in {}, {"alpha": 50.0, "log": True}, {"alpha": 1e-6, "reveal": True}, {"points": "2,1;2,3"}:
        assert not list_misused_terms(open_page(page, view=view, **params).scene)


@pytest.mark.parametrize(("page", "question"), QUESTIONS)
def test_question_uses_the_chapters_terms(page, question):
    for data in None, "lecture", "houses-sqft":
        assert not list_misused_terms(open_page(page, data, question=question).scene)


def test_course_uses_the_chapters_terms():
    assert not [text for screen in SCREENS for text in list_misused_terms(open_page("learn", screen=screen).scene)]


def test_lecture_uses_the_chapters_terms_and_a_caption_introduces_each():
    client, unused_terms = HeadlessClient(), set(DEFINITIONS) - {"diverge"}
    for number in range(1, len(SLIDE_TEMPLATES) + 1):
        scene = client.send("turn", number).scene
        assert not list_misused_terms(scene)
        titles = collect_strings([panel["title"] for panel in scene["panels"]])
        prominent_text = " ".join([scene["title"], scene["idea"], scene["quiz"]["prompt"], *titles]).lower()
        new_terms = {term for term in unused_terms if term in prominent_text}
        assert all(term in scene["idea"] for term in new_terms), number
        unused_terms -= new_terms
    assert not unused_terms


@pytest.mark.parametrize("page", [page for page, lesson in REGISTRY.lessons.items() if lesson.shows_data])
def test_lesson_defines_every_term(page):
    [glossary] = find_widgets(open_page(page).scene["article"], kind="table", accessible_name="What the terms mean")
    assert [row["cells"][0] for row in glossary["rows"]] == list(DEFINITIONS)


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda path: path.name
)
def test_docs_use_the_chapters_terms(path):
    text = " ".join(path.read_text("utf-8").split())
    assert not re.findall(r"\b(?:the|a|contour|opening) map\b", text, re.IGNORECASE)
    assert not SLOPE_OF_SOMETHING_ELSE.findall(text)
