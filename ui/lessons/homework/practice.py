"""Switching between a practice problem and the student's own exercise."""

from dataclasses import replace

from core.practice import Problem, problem
from ui.framework.resolution import get_problem_settings
from ui.lessons.homework.settings import ANSWER_KEYS, HomeworkContext
from ui.session.settings import ResetTrigger
from ui.session.url_state import StateUpdate, UrlState

_EXERCISE_KEYS = (
    "data",
    "points",
    "x_name",
    "y_name",
    "scale",
    "alpha",
    "theta0",
    "theta1",
    "steps",
    "problem",
    "reveal",
)
_CLEARED_SETTINGS = dict.fromkeys((*_EXERCISE_KEYS, *ANSWER_KEYS))
_STORAGE_KEY = "exercise"


def get_active_problem(context: HomeworkContext) -> Problem | None:
    """Return the practice problem, unless the URL overrides one of its values."""
    number = context.settings.problem
    if number and context.settings == replace(context.settings, **get_problem_settings(number)):
        return problem(number)
    return None


def open_next_problem(context: HomeworkContext) -> StateUpdate:
    """Save the student's own exercise to browser storage first: its URL parameters, and which of them were typed."""
    if context.url_state and not get_active_problem(context):
        context.session.storage.set_text(
            _STORAGE_KEY, " ".join([context.url_state.query, *sorted(context.url_state.typed_keys)])
        )
    return StateUpdate(_CLEARED_SETTINGS | {"problem": context.settings.problem % 10**6 + 1}, ResetTrigger.NEW_RUN)


def restore_own_exercise(context: HomeworkContext) -> StateUpdate:
    query, *typed_keys = context.session.storage.get_text(_STORAGE_KEY).split(" ")
    stored_state = UrlState.from_query(context.registry.schema, "homework", query, typed_keys)
    return StateUpdate(
        {key: stored_state.params.get(key) for key in _CLEARED_SETTINGS},
        ResetTrigger.NEW_RUN,
        typed_keys=stored_state.typed_keys,
    )
