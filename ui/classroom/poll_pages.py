"""A slide in each phase of its poll, for the projector or for a phone."""

from copy import replace

import numpy as np

from core.text.formatting import format_message
from ui.classroom import typed_problem
from ui.classroom.activities.activity import ClassValues
from ui.classroom.polls import Poll
from ui.classroom.withholding import withhold_answer
from ui.lectures.class_record import PollRecord
from ui.rendering.page_widgets import build_player_controls
from ui.rendering.scene_builder import RenderedPage
from ui.scene.scene import Scene
from ui.scene.widgets import Paragraph, Table


def apply_poll(page: RenderedPage, poll: Poll, record: PollRecord, is_student: bool) -> RenderedPage:
    """Return `page` as the phase of `record` shows it. Before the reveal, it has no part of the answer."""
    focus_tick = page.source.context.focus_tick if page.source.context else 0
    values = ClassValues(np.array(list(record.values.values())), is_student, focus_tick)
    chrome, activity = replace(page.chrome), poll.activity
    scene, variant = page.scene, ""
    if poll.has_problem:
        scene, variant = typed_problem.build_scene(poll.context, record.is_revealed), "problem"
    elif activity and record.phase == "class_runs":
        scene, variant = activity.build_runs_scene(poll.context, values), "runs"
    elif activity and is_student and not record.is_revealed:
        scene, variant = activity.build_student_scene(poll.context), "student"
    elif activity and record.phase == "results" and record.values:
        scene, variant = activity.build_results_scene(poll.context, values), "results"
    if variant:
        chrome.view_id, chrome.initial_tick = f"{chrome.view_id} {variant}", None
        # A table of the steps would have three columns for each student.
        scene.extra_controls = [widget for widget in build_player_controls(scene) if not isinstance(widget, Table)]
    if variant in ("runs", "results"):
        chrome.idea = ""  # The caption describes the slide's own runs.
    elif variant == "student" and page.scene.timeline:
        template = "The question is about the runs on the projector. The chart below is for a run of your own."
        chrome.idea = format_message(template) if poll.quiz and record.phase == "asking" else ""
    elif variant == "problem" and chrome.idea == page.source.lesson.idea:
        chrome.idea = ""  # It is about the Homework page's form.

    if not record.is_revealed:
        scene, chrome.quiz, chrome.initial_tick = withhold_answer(scene, chrome.initial_tick or 0), poll.open_quiz, None
    elif poll.has_problem:
        quiz = poll.quiz or poll.open_quiz
        chrome.quiz = replace(
            quiz, explanation=_join_texts(quiz.explanation, typed_problem.describe_answer(poll.context))
        )
    elif variant and poll.quiz and not page.scene.timeline:
        chrome.quiz = replace(poll.quiz, explanation=_join_texts(poll.quiz.explanation, *_list_verdicts(scene)))
    elif variant:
        chrome.quiz = None
    chrome.run_id = f"{chrome.run_id} {poll.id} {record.is_revealed} {variant}"
    return RenderedPage(page.source, scene, chrome)


def _list_verdicts(scene: Scene) -> list[str]:
    return [str(verdict.text) for verdict in scene.verdicts if isinstance(verdict, Paragraph)]


def _join_texts(*texts: str) -> str:
    return " ".join(filter(None, texts))
