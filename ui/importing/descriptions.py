"""Sentences about the user's data: its size, its persistence, and why it is missing."""

from core.text.formatting import format_message, format_plural
from ui.framework.context import LessonContext
from ui.session import persistence
from ui.session.dataset_version import DatasetVersion
from ui.session.session import Session


def describe_row_count(version: DatasetVersion) -> str:
    row_count = version.row_count
    if version.source and not version.is_edited:
        return format_plural(row_count, "{name}: one example.", "{name}: {n} examples.", name=version.source.name)
    if version.recipe:
        return format_plural(row_count, "Your synthetic data has one example.", "Your synthetic data has {n} examples.")
    return format_plural(row_count, "Your data has one example.", "Your data has {n} examples.")


def describe_data_source(context: LessonContext) -> str:
    """Return the origin of displayed data that is not an example, and what a reload does to it."""
    version = context.session.datasets.version
    if context.unscaled_data is not version.data:
        return format_plural(context.unscaled_data.m, "The link has one example.", "The link has {n} examples.")
    return f"{describe_row_count(version)} {describe_persistence(context.session)}"


def describe_persistence(session: Session) -> str:
    version = session.datasets.version
    if not session.storage.is_saved(persistence.DATA_KEY):
        return format_message("This browser could not store your data, so a reload will lose it.")
    if persistence.can_persist(version.row_count) or version.recipe:
        return format_message("This browser tab keeps it until you close the tab.")
    message = "A browser tab keeps up to {limit} rows, so after a reload you will be asked for it again."
    return format_message(message, limit=persistence.MAX_PERSISTED_ROW_COUNT)


def describe_missing_data(session: Session) -> str:
    """Return why the URL has no data to show, and how to supply it."""
    version = session.datasets.version
    if version.source and version.source.is_pasted:
        message = "A browser tab keeps up to {limit} rows, and you pasted more. Paste them again to carry on."
    elif version.source:
        message = (
            "A browser tab keeps up to {limit} rows, and {name} has more. "
            "Upload it again to carry on with the same columns and settings."
        )
    elif version.recipe:
        message = "The server had no room to make your synthetic data again. Generate it again to carry on."
    elif version.axes:
        message = "Your data has no points yet. Add some to carry on."
    else:
        message = "This link is for a visitor's own data, which is not in the link. Upload the file to carry on."
    name = version.source.name if version.source else ""
    return format_message(message, limit=persistence.MAX_PERSISTED_ROW_COUNT, name=name)
