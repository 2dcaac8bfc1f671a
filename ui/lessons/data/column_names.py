"""The fields that rename x and y."""

from dataclasses import replace
from typing import Literal

from core import Dataset, InputError
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.importing.replacement import submit_change
from ui.lessons.data.controller import DataPageController
from ui.scene.widgets import TextField, Widget
from ui.session.parsers import create_text_parser
from ui.session.settings import MAX_LABEL_LENGTH, ResetTrigger
from ui.session.url_state import StateUpdate


def build_name_fields(data: Dataset, is_label_hidden: bool = False) -> list[Widget]:
    return [
        TextField(f"name-{axis}", _format_label(axis), name[:MAX_LABEL_LENGTH], 12, is_label_hidden=is_label_hidden)
        for axis, name in (("x", data.x_label), ("y", data.y_label))
    ]


def _format_label(axis: str) -> str:
    return format_message("Name of {axis}", axis=axis)


def _rename_column(controller: DataPageController, axis: Literal["x", "y"], value: str) -> StateUpdate:
    """The points stay as they are, with any edits. An empty name restores the column's heading."""
    data, version = controller.data, controller.version
    if data is None:
        raise InputError(format_message("There are no training examples yet."))
    name, choices = create_text_parser(MAX_LABEL_LENGTH)(value, _format_label(axis)), version.choices
    with controller.session.lock_for_large_job():
        table = controller.store.get_table(version)
        column = "xy".index(axis) if version.recipe else getattr(table or choices, axis)
        if table and version.source:
            version.source.table = table = table.rename(column, name)
            choices, name = table.choices, name or getattr(table.dataset(), f"{axis}_label")
        elif not name and version.source:
            raise InputError(format_message("The name is empty. Type a name."))
        elif column is not None:
            choices = replace(choices, names=tuple(sorted((dict(choices.names) | {column: name or axis}).items())))
        labels = {"x": data.x_label, "y": data.y_label, axis: name or axis}
        renamed = Dataset(data.x, data.y, labels["x"], labels["y"])
    change = controller.create_edit(replace(version, data=renamed, choices=choices), ResetTrigger.NEVER)
    return submit_change(controller, change)


HANDLERS: Handlers = {"name-{axis}": _rename_column}
