"""Importing a file on any page, and changing the choices in it."""

import gc
from collections.abc import Callable
from dataclasses import replace

from core import Ambiguous, InputError
from core.table import MAX_ROWS, Table
from core.text.formatting import format_message
from ui.importing.data_context import DATA_PAGE, DataContext
from ui.importing.descriptions import describe_row_count
from ui.importing.notices import create_import_report
from ui.importing.replacement import submit_change
from ui.scene.widgets import FileInput
from ui.session.dataset_store import DataChange
from ui.session.dataset_version import DatasetVersion
from ui.session.settings import USER_DATA, ResetTrigger
from ui.session.source_file import SourceFile, parse_file
from ui.session.uploads import UploadedFile
from ui.session.url_state import StateUpdate

_WORKING_BYTES_PER_FILE_BYTE = 4


def build_file_input() -> FileInput:
    return FileInput("upload", format_message("Upload your own data"))


def import_file(context: DataContext, value: UploadedFile, is_pasted: bool = False) -> StateUpdate:
    """Raises `InputError` if the file has no table to show, or the server has no capacity for it."""
    session, store, content = context.session, context.store, value.content
    previous = store.unresolved_file or store.version
    try:
        with session.lock_for_large_job(_WORKING_BYTES_PER_FILE_BYTE * len(content)):
            store.check_capacity(min(content.count(b"\n"), MAX_ROWS))
            if value.slot and value.slot.inline_byte_count > session.budget.large_bytes:
                gc.collect()  # The messages that carried the chunks are cyclic garbage.
            source, table = parse_file(value.name, content, is_pasted, previous.source, previous.choices)
            is_same_data = source.digest == store.version.source_digest and not store.version.is_edited
            return _use_table(context, source, table, is_same_data, is_new_file=True)
    except InputError as error:
        raise InputError(format_message("{name} was not used. {cause}", name=value.name, cause=error)) from None


def change_choices(context: DataContext, change: Callable[[Table], Table]) -> StateUpdate:
    """Apply `change` to the table of the unresolved file, or else to that of the displayed data."""
    version = context.store.unresolved_file or context.version
    with context.session.lock_for_large_job():
        table = context.store.get_table(version)
        if table is None or version.source is None:
            raise InputError(format_message("The server no longer has that file. Upload it again."))
        version.source.table = table = change(table)
        is_new_file = version.source_digest != context.store.version.source_digest
        return _use_table(context, version.source, table, is_same_data=False, is_new_file=is_new_file)


def answer_question(context: DataContext, value: str) -> StateUpdate:
    def apply_answer(table: Table) -> Table:
        return table.answer(table.problem.key, value) if isinstance(table.problem, Ambiguous) else table

    return change_choices(context, apply_answer)


def _use_table(
    context: DataContext, source: SourceFile, table: Table, is_same_data: bool, is_new_file: bool
) -> StateUpdate:
    """Submit the table's rows as the user's data. If it gives none yet, keep it as the unresolved file."""
    store, version = context.store, DatasetVersion(None, source, table.choices)
    if table.problem:
        store.unresolved_file, store.pending_change = version, None
        # A question is asked on any page. An error needs the preview and the choices.
        needs_data_page = not isinstance(table.problem, Ambiguous) and context.page != DATA_PAGE
        return StateUpdate(page=DATA_PAGE if needs_data_page else "")
    version = replace(version, data=table.dataset())
    # The settings in a link that was waiting for the user's data are meant for that data.
    keeps_run = is_same_data or (context.data is None and not store.version.source)
    is_other_choice = version.differs_only_in_choices(store.version) and not is_new_file
    update = StateUpdate(
        {"data": USER_DATA},
        ResetTrigger.NEVER if keeps_run else ResetTrigger.NEW_DATA,
        forces_history_entry=is_other_choice,
        status_message="" if is_other_choice else describe_row_count(version),
    )
    report = create_import_report(context.page, source.name, table)
    return submit_change(context, DataChange(version, update, context.displayed_settings, report=report))
