"""The training examples as a table, in which each edit applies at once."""

from functools import partial

from core import Dataset, InputError
from core.text.formatting import format_count, format_exact, format_message
from ui.framework.actions import Handlers
from ui.importing.replacement import submit_change
from ui.lessons.data.column_names import build_name_fields
from ui.lessons.data.controller import DataPageController
from ui.lessons.data.drawing import create_row_removal
from ui.lessons.data.new_rows import ROW_LIMIT_MESSAGE, build_new_row_form
from ui.lessons.data.pagination import build_pager, clamp_offset, create_pager_handler
from ui.scene.widgets import Button, Paragraph, Row, Table, TextField, Widget
from ui.session.parsers import create_float_parser
from ui.session.persistence import MAX_PERSISTED_ROW_COUNT, can_persist
from ui.session.url_state import StateUpdate

_PAGE_SIZE = 7


def build_table_editor(controller: DataPageController) -> list[Widget]:
    data, form_state = controller.data, controller.form_state
    if data is None:
        return build_new_row_form(form_state)
    offset = clamp_offset(form_state.table_offset, _PAGE_SIZE, data.m)
    rows = [_build_row(data, index) for index in range(offset, min(offset + _PAGE_SIZE, data.m))]
    header: list[str | Widget] = [format_message("Row"), *build_name_fields(data, is_label_hidden=True), ""]
    limit_note = Paragraph(format_message(ROW_LIMIT_MESSAGE, limit=MAX_PERSISTED_ROW_COUNT), "quiet")
    return [
        Table(header, rows, format_message("The training examples")),
        *build_pager("table-offset", offset, _PAGE_SIZE, data.m),
        *(build_new_row_form(form_state) if can_persist(data.m) else [limit_note]),
    ]


def _build_row(data: Dataset, index: int) -> Row:
    number, point = index + 1, (float(data.x[index]), float(data.y[index]))
    if not can_persist(data.m):
        return Row([format_count(number), *map(format_exact, point), ""], point=point)
    fields = [
        TextField(f"{axis}-{number}", _format_cell_label(axis, number), format_exact(value), 12, is_label_hidden=True)
        for axis, value in zip("xy", point, strict=True)
    ]
    delete_button = Button("delete", format_message("Delete"), _get_row_id(data, index))
    return Row([format_count(number), *fields, delete_button], point=point)


def _get_row_id(data: Dataset, index: int) -> str:
    """It includes the row count, so that a second Delete from the same scene cannot remove the row that moved up."""
    return f"{index}/{data.m}"


def _format_cell_label(axis: str, number: int) -> str:
    return format_message("{axis} in row {row}", axis=axis, row=number)


def _set_cell(axis: str, controller: DataPageController, number: int, value: str) -> StateUpdate:
    data = controller.data
    if data is None or not 1 <= number <= data.m or not can_persist(data.m):
        raise InputError(format_message("Row {row} can no longer be edited, because the data has changed.", row=number))
    if not value.strip():
        message = "{axis} in row {row} is empty. Type a number, or delete the row."
        raise InputError(format_message(message, axis=axis, row=number))
    columns = {"x": data.x.copy(), "y": data.y.copy()}
    columns[axis][number - 1] = create_float_parser()(value, _format_cell_label(axis, number))
    return submit_change(controller, controller.create_point_edit(columns["x"], columns["y"]))


def _delete_row(controller: DataPageController, value: str) -> StateUpdate | None:
    data = controller.data
    if data is None or not can_persist(data.m):
        return None
    index = next((index for index in range(data.m) if _get_row_id(data, index) == value), None)
    return None if index is None else submit_change(controller, create_row_removal(controller, data, index))


HANDLERS: Handlers = {
    "table-offset": create_pager_handler("table_offset"),
    "delete": _delete_row,
    **{f"{axis}-{{number}}": partial(_set_cell, axis) for axis in "xy"},
}
