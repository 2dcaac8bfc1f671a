"""From a URL state to its lesson and context, and then to its scene with the title, question and lecture position."""

from dataclasses import dataclass, replace
from typing import Any

from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message, format_plural
from ui.framework.context import AppContext, InvalidSettingError, LessonContext
from ui.framework.lesson import Lesson, View
from ui.framework.presets import build_limitation_notice
from ui.framework.resolution import LectureSlide, build_quiz, resolve_context
from ui.importing.missing_data import build_missing_data_scene
from ui.lectures.built_in import Lecture
from ui.lectures.navigation import load_lecture
from ui.scene.chrome import LectureProgress, PageChrome
from ui.scene.mathml import format_math
from ui.scene.scene import Scene
from ui.scene.serialization import PagePayload, build_payload
from ui.session.settings import USER_DATA, SettingValues
from ui.session.url_state import UrlState


@dataclass(frozen=True)
class ResolvedPage:
    """What a URL refers to."""

    app: AppContext
    url_state: UrlState
    lesson: Lesson[Any]
    view_name: str
    params: SettingValues
    """The parameters from which `context` is resolved: the URL's, except missing data that the view does not use."""
    context: LessonContext | None
    """None if `is_data_missing` and the view uses data."""
    is_data_missing: bool
    """Whether the URL names the user's data and the session has none."""
    lecture: Lecture | None
    slide: LectureSlide | None
    """Its `data` is None if the user has selected their own data instead."""

    @property
    def view(self) -> View[Any]:
        return self.lesson.views[self.view_name]

    @property
    def shows_lecture_data(self) -> bool:
        return bool(self.context and self.slide and self.context.unscaled_data is self.slide.data)


@dataclass(frozen=True)
class RenderedPage:
    source: ResolvedPage
    scene: Scene
    chrome: PageChrome

    def to_payload(self, includes_precomputed: bool = True) -> PagePayload:
        return build_payload(self.scene, self.chrome, includes_precomputed)


def resolve_page(
    url_state: UrlState, app: AppContext, focus_tick: int = 0, state_before_drag: UrlState | None = None
) -> ResolvedPage:
    """Raises `InvalidSettingError` if a parameter names a slide, view, question or case that does not exist."""
    number = url_state.params.get("lecture", 0)
    lecture = load_lecture(url_state, app) if number else None
    slide = _get_slide(lecture, number) if lecture else None
    if slide:
        url_state = replace(url_state, page=slide.page)
        if url_state.params.get("data") == USER_DATA and app.session.datasets.data:
            slide = replace(slide, data=None)
    lesson, params = app.registry.lessons[url_state.page], url_state.params
    context = resolve_context(lesson, params, app, slide)
    is_data_missing = context is None
    view_name = context.settings.view if context else _get_view_name(lesson, params, slide)
    if is_data_missing and not lesson.views[view_name].uses_data:
        params = _omit_data(params)
        context = resolve_context(lesson, params, app, slide)
    if context is None:
        return ResolvedPage(app, url_state, lesson, view_name, params, None, True, lecture, slide)

    context_before_drag = None
    if state_before_drag:
        params_before_drag = _omit_data(state_before_drag.params) if is_data_missing else state_before_drag.params
        context_before_drag = resolve_context(lesson, params_before_drag, app, slide)
    context = replace(
        context,
        settings_before_drag=(context_before_drag or context).settings,
        focus_tick=focus_tick or context.settings.step or 0,
        url_state=url_state,
    )
    return ResolvedPage(app, url_state, lesson, view_name, params, context, is_data_missing, lecture, slide)


def render_scene(page: ResolvedPage) -> RenderedPage:
    """Build the part of a page that works without a server."""
    lesson, context = page.lesson, page.context
    if context is None:
        build_scene = lesson.build_scene_without_data
        scene = build_scene(page.app) if build_scene else build_missing_data_scene(page.app.session)
        idea = format_message(lesson.idea) if build_scene and isinstance(lesson.idea, str) else ""
        return RenderedPage(page, scene, PageChrome(format_message(lesson.title), page.url_state.page, "no data", idea))

    scene = page.view.build_scene(context)
    scene.allows_preview &= page.view.previews_any_data or not page.view.uses_data or is_preview_accurate(context.bowl)
    if scene.timeline and scene.timeline.is_sampled:
        note = "This run is long, so after its early steps only a sample is drawn and played."
        scene.notes.append(format_message(note))
    return RenderedPage(page, scene, _build_chrome(page, context, scene))


def is_preview_accurate(bowl: QuadraticCost) -> bool:
    """Whether 64-bit arithmetic can evaluate a run on `bowl`. It cannot if var(x) is tiny relative to x̄²."""
    return bowl.mean_x**2 < 1e7 * bowl.var_x


def _get_view_name(lesson: Lesson[Any], params: SettingValues, slide: LectureSlide | None) -> str:
    """Return the view that `params` name, directly or through a question, without needing their data."""
    values = {**(slide.settings if slide else {}), **params}
    question = lesson.questions.get(values.get("question", ""))
    return str(params.get("view") or (question.view if question else values.get("view")) or next(iter(lesson.views)))


def _omit_data(params: SettingValues) -> SettingValues:
    return {key: value for key, value in params.items() if key != "data"}


def _get_slide(lecture: Lecture, number: int) -> LectureSlide:
    if number > len(lecture.slides):
        message = format_plural(len(lecture.slides), "The lecture has one scene.", "The lecture has {n} scenes.")
        raise InvalidSettingError("lecture", message)
    return lecture.slides[number - 1]


def _build_chrome(page: ResolvedPage, context: LessonContext, scene: Scene) -> PageChrome:
    lesson, slide, settings = page.lesson, page.slide, context.settings
    view, view_id = page.view, f"{page.url_state.page} {settings.view}"
    if scene.course:
        view_id = f"{view_id} {scene.course.id}"
    run_key = view_id, settings.lecture, settings.question, settings.case, context.unscaled_data.m, hash(context.bowl)
    title = format_message(view.label if view.listing == "why" else lesson.title)
    quiz = build_quiz(lesson, context, page.params, slide)
    chrome = PageChrome(title, view_id, repr(run_key), is_presenting=settings.present, quiz=quiz)
    chrome.notices = build_limitation_notice(lesson, context, page.params, slide)
    if scene.course:
        chrome.title = scene.course.title
    elif slide:
        chrome.title, chrome.idea = slide.title, slide.caption
        formula = view.formula or lesson.formula
        chrome.formula = format_math(formula) if formula else None
    elif not quiz:  # The page's idea could reveal the answer.
        idea = view.idea or lesson.idea
        chrome.idea = format_message(idea) if isinstance(idea, str) else idea(context)
    if settings.step is not None:
        chrome.initial_tick = settings.step * (scene.timeline.ticks_per_step if scene.timeline else 1) + settings.line
    if page.lecture:
        titles = [each.title for each in page.lecture.slides]
        chrome.lecture_progress = LectureProgress(page.lecture.id, settings.lecture, titles)
    return chrome
