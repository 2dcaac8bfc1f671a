"""The Data page: upload, paste, type, generate or draw a training set."""

from functools import wraps

from core.text.formatting import format_message
from ui.framework.actions import ActionResult, Handler, Handlers
from ui.framework.context import AppContext
from ui.framework.lesson import HOME_PAGE, Lesson, View
from ui.importing.file_import import import_file
from ui.lessons.data import column_names, drawing, file_options, file_preview, generator, new_rows, paste, table_editor
from ui.lessons.data.controller import DataPageController
from ui.lessons.data.form_state import InputMethod
from ui.lessons.data.scene import build_article, build_scene, build_scene_without_data
from ui.session.settings import USER_DATA, ResetTrigger, Settings
from ui.session.uploads import UploadedFile
from ui.session.url_state import StateUpdate


def create_lesson() -> Lesson:
    return Lesson(
        navigation_label="Data",
        settings_type=Settings,
        title="Your data",
        idea="This is the training set that every page uses. It can be your own.",
        formula="",
        views={
            "edit": View("Add and move", build_scene, listing="nowhere"),
            "remove": View("Remove", build_scene, listing="nowhere"),
        },
        handlers={pattern: _adapt_handler(handler) for pattern, handler in _HANDLERS.items()},
        build_article=build_article,
        omitted_controls=("upload",),
        build_scene_without_data=build_scene_without_data,
    )


def _adapt_handler(handler: Handler) -> Handler:
    """Convert a handler of a `DataPageController` to a handler of a context."""

    @wraps(handler)
    def handle_action(context: AppContext, **arguments: object) -> ActionResult:
        return handler(DataPageController(context), **arguments)

    return handle_action


def _select_input_method(controller: DataPageController, value: InputMethod) -> None:
    if value != "file":
        controller.store.unresolved_file = None
    controller.update_form_state(input_method=value)


def _import_file(controller: DataPageController, value: UploadedFile) -> StateUpdate:
    update = import_file(controller, value)
    controller.update_form_state(input_method="file")
    return update


def _undo_change(controller: DataPageController) -> StateUpdate | None:
    """A file or a change that has not been applied is discarded first."""
    if controller.store.discard_unapplied():
        return None
    step = controller.store.undo()
    is_hidden = step.displayed_settings and step.version.data
    message = "Your earlier data is back in the list of data sets, as “Your data”." if is_hidden else ""
    changes = step.displayed_settings or {"data": USER_DATA}
    return StateUpdate(changes, ResetTrigger.NEW_DATA, status_message=format_message(message))


def _run_descent(_controller: DataPageController) -> StateUpdate:
    return StateUpdate(page=HOME_PAGE)


_HANDLERS: Handlers = {
    "way": _select_input_method,
    "upload": _import_file,
    "descend": _run_descent,
    "undo": _undo_change,
    **file_options.HANDLERS,  # Its "x-column" must precede the table's pattern "x-{number}".
    **file_preview.HANDLERS,
    **column_names.HANDLERS,
    **drawing.HANDLERS,
    **generator.HANDLERS,
    **new_rows.HANDLERS,
    **paste.HANDLERS,
    **table_editor.HANDLERS,
}
