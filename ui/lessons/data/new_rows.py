"""The table's form for new rows.

The player empties the form on Enter, before the response, so that the user can type ahead. A row that cannot be added
therefore moves to fields of its own, where no later row can overwrite it.
"""

from dataclasses import replace
from typing import Literal

from core import InputError
from core.text.formatting import format_message, format_plural
from ui.framework.actions import Handlers
from ui.importing.replacement import submit_change
from ui.lessons.data.controller import DataPageController
from ui.lessons.data.form_state import FormState
from ui.scene.widgets import Button, Group, Paragraph, TextField, Widget
from ui.session.parsers import create_float_parser, create_text_parser
from ui.session.persistence import MAX_PERSISTED_ROW_COUNT, can_persist
from ui.session.url_state import StateUpdate

ROW_LIMIT_MESSAGE = "Data of up to {limit} rows can be edited here."
_MAX_TEXT_LENGTH = 200
_MAX_REJECTED_ROW_COUNT = 100

type _Axis = Literal["x", "y"]


def build_new_row_form(form_state: FormState) -> list[Widget]:
    """Return each rejected row with its error, and then the fields for the next row."""
    rejected_rows: list[Widget] = []
    for index, (row_id, texts) in enumerate(form_state.rejected_rows.items()):
        discard_button = Button("discard-row", format_message("Discard"), row_id)
        rejected_rows.append(Group([*_build_fields(texts, index, row_id), discard_button]))
        if error := _get_error(texts):
            rejected_rows.append(Paragraph(error, "bad"))
    fields = _build_fields((form_state.new_x, form_state.new_y), len(form_state.rejected_rows))
    return [Group(rejected_rows, "stack"), Group([*fields, Button("add-row", format_message("Add row"))])]


def _build_fields(texts: tuple[str, str], index: int, row_id: int | None = None) -> list[Widget]:
    """`index` is the row's position in the form, and `row_id` is None for the next row."""
    template = "New {axis} ({number})" if index else "New {axis}"
    return [
        TextField(
            f"new-{axis}" if row_id is None else f"rejected-{row_id}-{axis}",
            format_message(template, axis=axis, number=index + 1),
            text,
            character_width=5,
            submit_action="add-row",
            is_cleared_on_submit=row_id is None,
        )
        for axis, text in zip("xy", texts, strict=True)
    ]


def _format_label(axis: str) -> str:
    return format_message("The new {axis}", axis=axis)


def _parse_row(texts: tuple[str, str]) -> list[float]:
    return [create_float_parser()(text, _format_label(axis)) for axis, text in zip("xy", texts, strict=True)]


def _get_error(texts: tuple[str, str]) -> str:
    try:
        _parse_row(texts)
    except InputError as error:
        return str(error)
    return ""


def _set_new_text(controller: DataPageController, axis: _Axis, value: str) -> None:
    controller.update_form_state(**{f"new_{axis}": create_text_parser(_MAX_TEXT_LENGTH)(value, _format_label(axis))})


def _set_rejected_text(controller: DataPageController, axis: _Axis, row_id: int, value: str) -> None:
    rows = controller.form_state.rejected_rows
    if row_id not in rows:
        raise InputError(format_message("That row has already been added or discarded."))
    text, (x_text, y_text) = create_text_parser(_MAX_TEXT_LENGTH)(value, _format_label(axis)), rows[row_id]
    controller.update_form_state(rejected_rows=rows | {row_id: (text, y_text) if axis == "x" else (x_text, text)})


def _discard_row(controller: DataPageController, value: int) -> None:
    rows = controller.form_state.rejected_rows
    controller.update_form_state(rejected_rows={row_id: texts for row_id, texts in rows.items() if row_id != value})


def _take_rows(controller: DataPageController) -> dict[int, tuple[str, str]]:
    """Move a complete new row to the rejected ones, where it stays if the request fails, and return all of them."""
    form_state = controller.form_state
    rows = form_state.rejected_rows
    if form_state.new_x and form_state.new_y:
        if len(rows) >= _MAX_REJECTED_ROW_COUNT:
            raise InputError(format_message("First correct or discard the rows that were not added."))
        rows = rows | {max(rows, default=0) + 1: (form_state.new_x, form_state.new_y)}
        controller.update_form_state(new_x="", new_y="", rejected_rows=rows)
    if not rows:
        raise InputError(format_message("A new row needs a number for x and a number for y."))
    return rows


def _add_rows(controller: DataPageController) -> StateUpdate:
    """Add every valid row of the form as one change."""
    data, rows = controller.data, _take_rows(controller)
    invalid_rows = {row_id: texts for row_id, texts in rows.items() if _get_error(texts)}
    points = [_parse_row(texts) for row_id, texts in rows.items() if row_id not in invalid_rows]
    if not points:
        cause = _get_error(rows[max(rows)])
        return StateUpdate(status_message=format_message("The row is not added. {cause}", cause=cause))
    x, y = (data.x.tolist(), data.y.tolist()) if data else ([], [])
    for new_x, new_y in points:
        x.append(new_x)
        y.append(new_y)
    if not can_persist(len(x)):
        raise InputError(format_message(ROW_LIMIT_MESSAGE, limit=MAX_PERSISTED_ROW_COUNT))
    update = submit_change(controller, controller.create_point_edit(x, y))
    controller.update_form_state(rejected_rows=invalid_rows, table_offset=len(x))
    message = format_plural(len(points), "Row {row} is added.", "{n} rows are added.", row=len(x))
    return replace(update, status_message=update.status_message or message)


HANDLERS: Handlers = {
    "add-row": _add_rows,
    "discard-row": _discard_row,
    "new-{axis}": _set_new_text,
    "rejected-{row_id}-{axis}": _set_rejected_text,
}
