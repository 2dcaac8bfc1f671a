"""The handlers that import a file on any page. They receive a `DataContext`."""

from ui.framework.actions import Handlers
from ui.importing.data_context import DataContext
from ui.importing.file_import import answer_question, import_file
from ui.importing.replacement import confirm_replacement


def _cancel_import(context: DataContext) -> None:
    context.store.discard_unapplied()


def _hide_report(context: DataContext) -> None:
    context.store.import_report = None


IMPORT_HANDLERS: Handlers = {
    "upload": import_file,
    "answer-reader": answer_question,
    "confirm-replacement": confirm_replacement,
    "cancel-import": _cancel_import,
    "hide-import-report": _hide_report,
}
