"""Changing the user's data from any page, and the question that precedes a change that would lose it."""

from dataclasses import replace

from core import InputError
from core.text.formatting import format_message, format_plural
from ui.importing.data_context import DataContext
from ui.scene.widgets import Button, Group, Paragraph, Widget
from ui.session.dataset_store import DataChange, DatasetStore
from ui.session.url_state import StateUpdate


def submit_change(
    context: DataContext, change: DataChange, is_confirmed: bool = False, drag: str = "", is_final: bool = True
) -> StateUpdate:
    """Apply `change`, or ask first if it would lose the user's data. See `DatasetStore.request_change`."""
    store, previous = context.store, context.store.version
    if change.is_edit and change.displayed_settings and not is_confirmed:
        _check_no_pending_edit(store)
    if not store.request_change(change, is_confirmed, drag, is_final):
        return StateUpdate(status_message=format_message("Your data has not changed yet. Answer the question first."))
    is_announced = change.update.status_message and not change.version.differs_only_in_choices(previous)
    if previous.data and is_announced and store.is_undo_durable:
        undo_hint = format_message("Undo brings back what you had.")
        return replace(change.update, status_message=f"{change.update.status_message} {undo_hint}")
    return change.update


def confirm_replacement(context: DataContext) -> StateUpdate:
    change = context.store.pending_change
    if change is None:
        message = "The server no longer has that change, so your data is as it was. Make the change again."
        raise InputError(format_message(message))
    if change.report:
        change = replace(change, report=replace(change.report, page=context.page))
    with context.session.lock_for_large_job():
        return submit_change(context, change, is_confirmed=True)


def build_replacement_question(store: DatasetStore) -> list[Widget]:
    if store.pending_change is None:
        return []
    singular, plural = "You have your own data, with one example.", "You have your own data, with {n} examples."
    text = f"{format_plural(store.version.row_count, singular, plural)} {_format_question(store, store.pending_change)}"
    confirm_button = Button("confirm-replacement", format_message("Replace my data"), is_primary=True)
    return [Group([Paragraph(text, "ask"), confirm_button, Button("cancel-import", format_message("Keep my data"))])]


def _check_no_pending_edit(store: DatasetStore) -> None:
    """A second edit would overwrite the first. Rejecting it keeps its text in its field."""
    if store.pending_change and store.pending_change.is_edit:
        raise InputError(format_message("First press “Replace my data” or “Keep my data”."))


def _format_question(store: DatasetStore, change: DataChange) -> str:
    version = change.version
    if version.data is None:
        return format_message("Replace it with an empty chart?")
    if change.is_edit:
        return format_message("Replace it with an edited copy of the data on the chart?")
    if version.source is None:
        return format_message("Replace it with synthetic data?")
    if version.source_digest == store.version.source_digest:
        return format_message("Read {name} again, and discard your edits?", name=version.source.name)
    if version.source.is_pasted:
        return format_message("Replace it with the pasted rows?")
    return format_message("Replace it with {name}?", name=version.source.name)
