"""Questions and cases: selecting one, asking it, and offering other data when the current data cannot show it."""

from typing import Any

from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.framework.context import LessonContext
from ui.framework.examples import EXAMPLES
from ui.framework.lesson import Case, Lesson, Question
from ui.framework.resolution import LectureSlide, get_run_keys, is_run_unchanged, resolve_context
from ui.scene.widgets import Button, Group, Paragraph, Widget
from ui.session.settings import ResetTrigger, SettingValues
from ui.session.url_state import StateUpdate


def build_limitation_notice(
    lesson: Lesson[Any], context: LessonContext, params: SettingValues, slide: LectureSlide | None
) -> list[Widget]:
    """Return why the current question or case cannot be shown, with a button that fixes that; or an empty list."""
    question = lesson.questions.get(context.settings.question)
    preset = question or lesson.cases.get(context.settings.case)
    if not preset or not is_run_unchanged(lesson, context, params, slide, question.free_keys if question else ()):
        return []
    limitation = preset.describe_limitation(context)
    if not limitation:
        return []
    buttons = [] if context.is_export else _build_remedy_buttons(lesson, context, params, slide, preset)
    return [Group([Paragraph(limitation, "ask"), *buttons])]


def _build_remedy_buttons(
    lesson: Lesson[Any],
    context: LessonContext,
    params: SettingValues,
    slide: LectureSlide | None,
    preset: Question | Case,
) -> list[Widget]:
    """Return a button for the first alternative that has no limitation: the same data rescaled, or an example."""
    dropped_keys = (get_run_keys(lesson, context) - {"question", "case"}) | {"scale"}
    same_data = {key: value for key, value in params.items() if key not in dropped_keys}
    scale_label = format_message("Turn off Scale x" if context.is_scaled else "Turn on Scale x")
    alternatives = [("", scale_label, same_data)] if "scale" in params else []
    preferred = preset.data if isinstance(preset, Case) else ""
    for example_id in sorted(EXAMPLES, key=lambda example_id: example_id != preferred):
        label = format_message("Use this data: {name}", name=format_message(EXAMPLES[example_id].name))
        alternatives.append((example_id, label, {**same_data, "data": example_id, "points": (), "problem": 0}))
    for example_id, label, alternative_params in alternatives:
        alternative = resolve_context(lesson, alternative_params, context, slide)
        if alternative and not preset.describe_limitation(alternative):
            return [Button("show-preset", label, example_id)]
    return []


def _ask_question(_context: object, value: str) -> StateUpdate:
    return StateUpdate({"question": value, "problem": None}, ResetTrigger.NEW_RUN | ResetTrigger.NEW_VIEW)


def _select_case(_context: object, value: str) -> StateUpdate:
    """A case sets its own scaling, so the URL's `scale` is cleared."""
    return StateUpdate({"case": value or None, "problem": None, "scale": None}, ResetTrigger.NEW_RUN)


def _apply_remedy(_context: object, value: str | None) -> StateUpdate:
    """`value` is the id of an example, or empty for the current data. A copied link's run settings are cleared too."""
    changes = dict.fromkeys(("scale", "alpha", "theta0", "theta1", "steps"))
    return StateUpdate(changes | ({"data": value} if value else {}), ResetTrigger.NEW_DATA)


PRESET_HANDLERS: Handlers = {"ask": _ask_question, "try-case": _select_case, "show-preset": _apply_remedy}
