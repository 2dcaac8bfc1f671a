"""From a screen's id to its scene, with its position in the course, its glossary and its highlights."""

import re
from collections.abc import Sequence
from copy import replace

from core.text.formatting import format_message
from ui.framework.context import InvalidSettingError, LessonContext
from ui.framework.lesson import HOME_PAGE
from ui.lessons.learn import quiz
from ui.lessons.learn.content import Figure, ScreenContent
from ui.lessons.learn.glossary import describe_formula_symbols, find_entries, iterate_texts
from ui.lessons.learn.outline import PARTS, SCREENS
from ui.lessons.learn.settings import LearnSettings
from ui.rendering.page_widgets import build_player_controls, build_shared_controls
from ui.scene.course import (
    CoursePart,
    CourseQuiz,
    CourseScreen,
    GlossaryEntry,
    QuizItem,
    ScreenLink,
    create_highlight_variable,
)
from ui.scene.scene import Chart, Layout, Scene
from ui.scene.widgets import Button, Control, Link, Widget

EXPORTED_SEED_COUNT = 8
"""An offline file has the quizzes with seeds from 1 to this."""
_QUIZ_ID = re.compile(r"quiz-([1-9][0-9]*)-.+")


def list_quiz_ids(seed: int) -> list[str]:
    """Return the ids of the quiz's questions, and then of its results."""
    return [f"quiz-{seed}-{suffix}" for suffix in (*range(1, len(quiz.QUESTIONS) + 1), "results")]


def find_quiz_seed(screen_id: str) -> int | None:
    match = _QUIZ_ID.fullmatch(screen_id)
    return min(int(match[1]), quiz.SEED_COUNT) if match else None


def build_scene(context: LessonContext[LearnSettings]) -> Scene:
    screen_id = context.settings.screen or next(iter(SCREENS))
    seed = find_quiz_seed(screen_id) or 1
    quiz_ids = list_quiz_ids(seed)
    screen_ids = [*SCREENS, *quiz_ids]
    if screen_id not in screen_ids:
        raise InvalidSettingError("screen", format_message("The course has no such screen."))

    is_quiz = screen_id in quiz_ids
    title, content = _build_content(screen_id, seed)
    chart_texts = [(each.chart.title, each.chart.x.label, each.chart.y.label) for each in content.figures]
    glossary = find_entries(iterate_texts([title, content.body, content.task, chart_texts]))
    charts = [_add_highlights(figure, glossary) for figure in content.figures]
    rows = ("", "a", "a a b b b")[len(charts)]
    scene = Scene(
        charts, Layout(rows, rows), content.timeline, content.runs, content.controls, gestures=content.gestures
    )
    previous_id, _, next_id = ["", *screen_ids, ""][screen_ids.index(screen_id) :][:3]
    scene.course = CourseScreen(
        screen_id,
        title,
        content.body,
        content.task,
        glossary,
        describe_formula_symbols(content.body),
        _build_outline(),
        quiz_ids[0],
        previous_id,
        next_id,
        _build_tools(context, scene),
        _build_quiz(seed, EXPORTED_SEED_COUNT if context.is_export else quiz.SEED_COUNT) if is_quiz else None,
    )
    return scene


def _build_content(screen_id: str, seed: int) -> tuple[str, ScreenContent]:
    if spec := SCREENS.get(screen_id):
        return format_message(spec.title), spec.build_content()
    number, count = list_quiz_ids(seed).index(screen_id) + 1, len(quiz.QUESTIONS)
    if number > count:
        link = Link(format_message("Try gradient descent on larger data"), HOME_PAGE)
        return format_message("Your quiz result"), ScreenContent([link])
    return format_message("Question {number} of {count}", number=number, count=count), quiz.build_question(seed, number)


def _add_highlights(figure: Figure, glossary: Sequence[GlossaryEntry]) -> Chart:
    highlights = [
        replace(mark, visibility=create_highlight_variable(entry.id))
        for entry in glossary
        for mark in figure.highlights.get(entry.id, ())
    ]
    return replace(figure.chart, marks=[*figure.chart.marks, *highlights])


def _build_outline() -> list[CoursePart]:
    return [
        CoursePart(
            format_message(title), [ScreenLink(key, format_message(spec.title)) for key, spec in screens.items()]
        )
        for title, screens in PARTS.items()
    ]


def _build_quiz(seed: int, seed_count: int) -> CourseQuiz:
    items = list(map(QuizItem, list_quiz_ids(seed)[:-1], quiz.QUESTIONS, strict=True))
    return CourseQuiz(items, quiz.PASS_COUNT, list_quiz_ids(seed % seed_count + 1)[:-1])


def _build_tools(context: LessonContext[LearnSettings], scene: Scene) -> list[Widget]:
    """The player omits those that cannot work: the theme in the app, and the others in an offline file."""
    controls = [*build_shared_controls(context, uses_data=False), *build_player_controls(scene)]
    settings = [each for each in controls if isinstance(each, Control) and each.action in ("notation", "theme")]
    return [*settings, Button("save-course", format_message("Course as HTML"))]
