"""Dispatch of an action, and the handlers that every page has. These receive the `ResolvedPage` as their context."""

from core import InputError
from core.rules import Update
from core.text.formatting import format_message
from ui.exports import downloads
from ui.exports.html import export_html
from ui.framework.actions import Action, ActionResult, Download, Handlers, bind_handler
from ui.framework.context import LessonContext
from ui.framework.lesson import HOME_PAGE
from ui.framework.presets import PRESET_HANDLERS
from ui.framework.resolution import resolve_context
from ui.host.exports import run_action
from ui.importing.data_context import DATA_PAGE, DataContext
from ui.importing.handlers import IMPORT_HANDLERS
from ui.lectures import capture, navigation
from ui.lectures.built_in import create_built_in_lecture
from ui.rendering.page_widgets import ADD_DATA_OPTION, LECTURE_DATA_OPTION, LINKED_POINTS_OPTION
from ui.rendering.scene_builder import ResolvedPage, render_scene
from ui.session.settings import ResetTrigger
from ui.session.url_state import StateUpdate


def dispatch_action(page: ResolvedPage, action: Action, request_id: str) -> ActionResult:
    return run_action(page.app.session, action, request_id, lambda: _call_handler(page, action))


def _call_handler(page: ResolvedPage, action: Action) -> ActionResult:
    """Call the lesson's handler, or else a shared one, or else set the setting that `action` names."""
    lesson = page.lesson
    if (page.context or lesson.build_scene_without_data) and (handler := bind_handler(lesson.handlers, action)):
        return handler(page.context or page.app)
    if handler := bind_handler(IMPORT_HANDLERS, action):
        app = page.context if page.context and not page.is_data_missing else page.app
        return handler(DataContext(app, page.url_state.page))
    if handler := bind_handler(_SHARED_HANDLERS, action):
        return handler(page)
    if action.name in page.app.registry.schema.specs:
        value = action.value if str(action.value).strip() else None
        return StateUpdate({action.name: value}, typed_keys=frozenset({action.name}))
    return None


def _open_slide(page: ResolvedPage, value: int) -> StateUpdate:
    lecture = page.lecture or create_built_in_lecture()
    number = min(max(value, 1), len(lecture.slides))
    changes = {**lecture.url_params, "lecture": number, "problem": None}
    if _names_slide_example(page):
        changes["data"] = None
    return StateUpdate(changes, ResetTrigger.NEW_RUN, lecture.slides[number - 1].page)


def _names_slide_example(page: ResolvedPage) -> bool:
    """Whether the URL only repeats its slide's example, as a copied link does. The next slide must not inherit it."""
    params = page.url_state.params
    if not page.slide or "points" in params:
        return False
    default_context = resolve_context(page.lesson, {}, page.app, page.slide)
    return default_context is not None and params.get("data") == default_context.settings.data


def _leave_lecture(page: ResolvedPage) -> StateUpdate:
    return navigation.leave_lecture(page.url_state, page.app.session)


def _reset_run(_page: ResolvedPage) -> StateUpdate:
    return StateUpdate({"scale": None}, ResetTrigger.NEW_RUN)


def _select_dataset(_page: ResolvedPage, value: str) -> StateUpdate:
    if value == ADD_DATA_OPTION:
        return StateUpdate(page=DATA_PAGE)
    if value == LECTURE_DATA_OPTION:
        return StateUpdate({"data": None})
    return StateUpdate({} if value == LINKED_POINTS_OPTION else {"data": value})


def _save_scene(page: ResolvedPage, tick: int) -> Download:
    return Download("descent-lab.html", "text/html", export_html(render_scene(page), tick).encode())


def _add_scene(page: ResolvedPage, value: int | None, tick: int) -> StateUpdate:
    """`value` is the tick at which the slide opens. The default is the playhead's."""
    rendered, context, tick = render_scene(page), _require_context(page), tick if value is None else value
    return capture.add_scene(page.url_state.page, context, rendered.chrome, rendered.scene.timeline, tick)


def _save_data(page: ResolvedPage, value: str | None) -> Download:
    return downloads.export_data_part(_require_context(page).unscaled_data, value or "")


def _save_run(page: ResolvedPage) -> Download:
    return downloads.export_run(_require_context(page), _get_exported_update(page))


def _save_script(page: ResolvedPage) -> Download:
    return downloads.export_script(_require_context(page), _get_exported_update(page))


def _get_exported_update(page: ResolvedPage) -> Update:
    """Only the front page follows the `update` setting."""
    return _require_context(page).settings.update if page.url_state.page == HOME_PAGE else "simultaneous"


def _require_context(page: ResolvedPage) -> LessonContext:
    if page.context is None:
        raise InputError(format_message("This page has no data yet. Upload a file, or choose an example."))
    return page.context


_SHARED_HANDLERS: Handlers = {
    **PRESET_HANDLERS,
    "turn": _open_slide,
    "leave": _leave_lecture,
    "reset": _reset_run,
    "data-set": _select_dataset,
    "save-scene": _save_scene,
    "add-scene": _add_scene,
    "save-data": _save_data,
    "save-more": _save_data,
    "save-run": _save_run,
    "save-script": _save_script,
}
