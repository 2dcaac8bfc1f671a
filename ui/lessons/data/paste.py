"""The form for pasted rows."""

from core import InputError
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.importing.file_import import import_file
from ui.lessons.data.controller import DataPageController
from ui.scene.widgets import Button, TextField, Widget
from ui.session.uploads import UploadedFile
from ui.session.url_state import StateUpdate

MAX_PASTE_LENGTH = 2_000_000
_MAX_DRAFT_LENGTH = 50_000
_DRAFT_KEY = "data-paste"


def build_paste_form(controller: DataPageController) -> list[Widget]:
    label = format_message("Cells copied from a spreadsheet, or typed rows")
    field = TextField("pasted", label, _get_draft(controller), line_count=7, placeholder="size, price\n1, 300\n2, 500")
    return [field, Button("use-pasted", format_message("Use these rows"), value_field=field.action)]


def _get_draft(controller: DataPageController) -> str:
    return controller.session.storage.get_text(_DRAFT_KEY)[:_MAX_DRAFT_LENGTH]


def _set_draft(controller: DataPageController, value: str) -> StateUpdate | None:
    """Text that is too long for a draft was not typed by hand, so it is imported at once."""
    is_draft = len(value) <= _MAX_DRAFT_LENGTH
    update = None if is_draft else _import_text(controller, value)
    controller.session.storage.set_text(_DRAFT_KEY, value if is_draft else "")
    return update


def _use_text(controller: DataPageController, value: str) -> StateUpdate | None:
    """`value` is the text on screen. The click also commits that text, so `_set_draft` may have imported it."""
    change = controller.store.pending_change
    awaits_answer = change and change.version.source and change.version.source.is_pasted
    is_imported = awaits_answer or controller.form_state.input_method != "paste"
    if is_imported and not 0 < len(value) <= _MAX_DRAFT_LENGTH:
        return None
    return _import_text(controller, value)


def _import_text(controller: DataPageController, text: str) -> StateUpdate:
    if len(text) > MAX_PASTE_LENGTH:
        message = "You can paste up to {limit} characters. Save the rows as a file, and upload that."
        raise InputError(format_message(message, limit=MAX_PASTE_LENGTH))
    if not text.strip():
        raise InputError(format_message("The box is empty. Paste or type rows first, with an x and a y in each."))
    file = UploadedFile(format_message("Pasted text"), text.encode())
    update = import_file(controller, file, is_pasted=True)
    if not controller.store.pending_change:
        controller.update_form_state(input_method="file")
    return update


HANDLERS: Handlers = {"pasted": _set_draft, "use-pasted": _use_text}
