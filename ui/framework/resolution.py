"""From URL parameters to a `LessonContext`.

Settings come in layers, each overriding the previous one: the view's defaults, the lecture slide, a practice problem,
a question or a case, and the URL. Only the last is stored, so no other layer can outlive its page or count as typed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from core import Dataset
from core.practice import problem
from core.text.formatting import format_message
from ui.framework.context import AppContext, InvalidSettingError, LessonContext
from ui.framework.defaults import suggest_settings
from ui.framework.examples import EXAMPLES
from ui.framework.lesson import Lesson
from ui.scene.chrome import Quiz
from ui.session.settings import USER_DATA, ResetTrigger, Settings, SettingValues

_KEYS_IN_EVERY_LINK = (
    "data", "points", "scale", "update", "alpha", "theta0", "theta1", "steps", "notation", "present", "view",
    "question", "case",
)  # fmt: skip


@dataclass(frozen=True)
class LectureSlide:
    """One scene of a lecture. `title` and `caption` are plain text, not templates."""

    page: str
    title: str
    caption: str
    settings: SettingValues
    quiz: Quiz | None = None
    """The lecturer's own question. One of the page's questions is named in `settings` instead."""
    data: Dataset | None = None
    """The lecturer's own data, if `settings` name it."""


def resolve_context[S: Settings](
    lesson: Lesson[S], params: SettingValues, app: AppContext, slide: LectureSlide | None = None
) -> LessonContext[S] | None:
    """Return None if the settings name the user's data and the session has none."""
    preset_values = dict(slide.settings) if slide else {}
    if "data" in params:
        preset_values.pop("points", None)
    if number := params.get("problem", preset_values.get("problem")):
        preset_values |= get_problem_settings(number)
    slide_data = slide.data if slide and params.get("data", USER_DATA) == USER_DATA else None
    user_data = slide_data or app.session.datasets.data
    question = _get_option(lesson.questions, {**preset_values, **params}, "question")
    case = _get_option(lesson.cases, {**preset_values, **params}, "case")
    if question:
        preset_values["view"] = question.view
    if case and case.data:
        preset_values.setdefault("data", case.data)
    if case:
        preset_values.setdefault("scale", case.scale)
    if preset := question or case:
        # A preset is derived from the data alone, and not from the user's later changes to the run.
        run_keys = app.registry.schema.get_keys_reset_by(ResetTrigger.NEW_RUN)
        data_params = {key: value for key, value in params.items() if key not in run_keys}
        if base := _apply_defaults(lesson, preset_values | data_params, app, user_data):
            preset_values = {**preset.get_settings(base), **preset_values}
    return _apply_defaults(lesson, {**preset_values, **params}, app, user_data)


def build_quiz[S: Settings](
    lesson: Lesson[S], context: LessonContext[S], params: SettingValues, slide: LectureSlide | None
) -> Quiz | None:
    """Return the current question, or None if the user has changed the run that it is about."""
    question = lesson.questions.get(context.settings.question)
    if not question:
        return slide.quiz if slide else None
    if not is_run_unchanged(lesson, context, params, slide, question.free_keys):
        return None
    prompt = question.format_prompt(context) if question.format_prompt else format_message(question.prompt)
    choices = [format_message(choice) for choice in question.choices]
    return Quiz(prompt, choices, *question.compute_answer(context))


def get_run_keys(lesson: Lesson[Any], app: AppContext) -> set[str]:
    """Return the lesson's keys that determine a run, which excludes the data and the display options."""
    schema = app.registry.schema
    reset_keys = schema.get_keys_reset_by(ResetTrigger.NEW_RUN)
    return {key for key in reset_keys & _get_keys(lesson) if not schema.specs[key].is_display_only}


def is_run_unchanged[S: Settings](
    lesson: Lesson[S],
    context: LessonContext[S],
    params: SettingValues,
    slide: LectureSlide | None,
    free_keys: Sequence[str] = (),
) -> bool:
    """Whether the run is still the one that its question or case sets up, apart from `free_keys`."""
    fixed_keys = get_run_keys(lesson, context) - {"question", "case", *free_keys}
    if context.settings.question:
        fixed_keys.add("view")
    original = resolve_context(lesson, {key: params[key] for key in params.keys() - fixed_keys}, context, slide)
    return original is not None and all(
        getattr(context.settings, key) == getattr(original.settings, key) for key in fixed_keys
    )


def get_explicit_settings[S: Settings](lesson: Lesson[S], context: LessonContext[S]) -> dict[str, Any]:
    """Return every value that determines the scene, so that a stored link survives a change of defaults."""
    settings = context.settings
    label_keys = ("x_name", "y_name") if (settings.x_name, settings.y_name) != ("x", "y") else ()
    keys = (*_KEYS_IN_EVERY_LINK, *label_keys, *lesson.link_keys, *lesson.views[settings.view].link_keys)
    return {key: getattr(settings, key) for key in keys}


def get_problem_settings(number: int) -> dict[str, Any]:
    """Return the data and the settings that a practice problem's number stands for."""
    task = problem(number)
    points = tuple((float(x), float(y)) for x, y in zip(task.x, task.y, strict=True))
    start = {"theta0": float(task.start[0]), "theta1": float(task.start[1])}
    return {"points": points, "scale": "none", "alpha": task.alpha, "steps": task.steps, **start}


def _apply_defaults[S: Settings](
    lesson: Lesson[S], values: SettingValues, app: AppContext, user_data: Dataset | None
) -> LessonContext[S] | None:
    values = {"view": next(iter(lesson.views)), **{key: values[key] for key in values.keys() & _get_keys(lesson)}}
    view = _get_option(lesson.views, values, "view") or next(iter(lesson.views.values()))
    settings = lesson.settings_type(**{"data": view.data, **values})
    if settings.points:
        x, y = zip(*settings.points, strict=True)
        unscaled_data: Dataset | None = Dataset(x, y, settings.x_name, settings.y_name)
    else:
        unscaled_data = user_data if settings.data == USER_DATA else EXAMPLES[settings.data].data
    if unscaled_data is None:
        return None

    def fill_defaults(context: LessonContext[S], defaults: SettingValues) -> LessonContext[S]:
        filled = replace(context.settings, **{key: defaults[key] for key in defaults.keys() - values.keys()})
        return replace(context, settings=filled, settings_before_drag=filled)

    context = LessonContext(app.session, app.registry, settings, unscaled_data, settings)
    data = context.data
    data_defaults = app.session.get_or_compute(
        ("defaults", lesson.title, settings.view, data.m, data.bowl),
        lambda: {**suggest_settings(data.bowl), **view.get_data_defaults(data)},
    )
    context = fill_defaults(context, data_defaults)
    return fill_defaults(context, view.get_context_defaults(context))


def _get_keys(lesson: Lesson[Any]) -> set[str]:
    return {declared.name for declared in fields(lesson.settings_type)}


def _get_option[T](options: Mapping[str, T], values: SettingValues, key: str) -> T | None:
    """Return the option that `values[key]` names, or None if it is empty."""
    name = values.get(key)
    if name and name not in options:
        template = "This page has these: {names}." if options else "This page has none."
        raise InvalidSettingError(key, format_message(template, names=", ".join(options)))
    return options[name] if name else None
