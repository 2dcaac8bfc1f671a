"""The choices that turn a file into data: its sheet, its rows and its columns."""

from collections.abc import Callable
from functools import partial

from core import Ambiguous
from core.table import MAX_BYTES, MAX_ROWS, Table
from core.text.formatting import format_message, format_plural
from ui.framework.actions import Handlers
from ui.importing.file_import import change_choices
from ui.importing.notices import build_answer_buttons
from ui.lessons.data import drawing
from ui.lessons.data.column_names import build_name_fields
from ui.lessons.data.controller import DataPageController
from ui.lessons.data.file_preview import build_cell_preview, build_excluded_rows, truncate_text
from ui.scene.widgets import Button, Group, Paragraph, Select, TextField, Widget
from ui.session.dataset_version import DatasetVersion
from ui.session.parsers import create_integer_parser
from ui.session.settings import USER_DATA
from ui.session.url_state import StateUpdate

_ROW_FIELD_LABELS = {"header": "Header row", "first": "First row", "last": "Last row"}


def build_file_cards(controller: DataPageController) -> tuple[list[Widget], list[Widget]]:
    """Return the widgets of the form, and those of the card with the preview."""
    version, is_unresolved = _get_displayed_file(controller), controller.store.unresolved_file is not None
    source, table = version.source, controller.store.get_table(version)
    if source is None or (table is None and version.data is None and not is_unresolved):
        return _build_instructions(controller), []
    name_fields = [Group(build_name_fields(version.data))] if version.data else []
    if table is None:
        message = "To see the cells of {name} or to choose other columns, upload it again. Your choices are kept."
        if source.is_pasted:
            message = "To see the pasted cells or to choose other columns, paste them again. Your choices are kept."
        return [Paragraph(format_message(message, name=source.name), "plain"), *name_fields], []

    row_fields = [
        TextField(
            f"{key}-row", format_message(label), str(getattr(table, key) or ""), 3, placeholder=format_message("none")
        )
        for key, label in _ROW_FIELD_LABELS.items()
    ]
    form = [*_build_status(controller, version, source.name, table), Group(_build_column_selects(table))]
    return form, [
        *build_cell_preview(controller.form_state, table),
        Group(row_fields),
        *name_fields,
        *build_excluded_rows(controller.form_state, table),
        *([Paragraph(" ".join(table.notes), "quiet")] if table.notes else []),
    ]


def _get_displayed_file(controller: DataPageController) -> DatasetVersion:
    return controller.store.unresolved_file or controller.version


def _build_instructions(controller: DataPageController) -> list[Widget]:
    message = (
        "Upload a CSV, text or Excel file with one column for x, the input, and one for y, the value to predict. "
        "It can have up to {rows} rows and {size} MB."
    )
    widgets: list[Widget] = [Paragraph(format_message(message, rows=MAX_ROWS, size=MAX_BYTES >> 20))]
    if drawing.is_chart_editable(controller) and drawing.get_tool(controller) == "edit":
        message = "Or draw: click the chart to add a point, and drag a point to move it."
        widgets.append(Paragraph(format_message(message)))
    if controller.store.data and not controller.shows_user_data:
        widgets.append(Button("show-user-data", format_message("Go back to your data")))
    return widgets


def _build_status(controller: DataPageController, version: DatasetVersion, name: str, table: Table) -> list[Widget]:
    """Return the file's row count, or the error or question that prevents its use."""
    problem = table.problem
    if problem is None:
        row_count = table.dataset().m
        if version.is_edited:
            message = "You have edited the points from {name}. A new choice here reads them from the file again."
            return [Paragraph(format_message(message, name=name), "quiet")]
        if table.several_pairs:
            singular = "{name}: one example. Check that x and y are the columns that you want."
            plural = "{name}: {n} examples. Check that x and y are the columns that you want."
            return [Paragraph(format_plural(row_count, singular, plural, name=name), "ask")]
        return [Paragraph(format_plural(row_count, "{name}: one example.", "{name}: {n} examples.", name=name), "good")]

    text = format_message("{name}: {problem}", name=name, problem=problem)
    widgets: list[Widget] = [Paragraph(text, "ask" if isinstance(problem, Ambiguous) else "bad")]
    if isinstance(problem, Ambiguous):
        widgets.append(Group(build_answer_buttons(problem)))
    if controller.data:
        message = "Until this file can be used, the chart shows your earlier data."
        widgets.append(Paragraph(format_message(message), "quiet"))
    return widgets


def _build_column_selects(table: Table) -> list[Widget]:
    indices = range(len(table.columns)) if table.problem else sorted({*table.usable, table.x or 0, table.y or 0})
    options = [(str(j), truncate_text(table.columns[j], 40)) for j in indices if j < len(table.columns)]
    selects: list[Widget] = []
    if len(table.sheets) > 1:
        sheets = [(str(index), truncate_text(sheet, 40)) for index, sheet in enumerate(table.sheets)]
        sheet_index = table.sheets.index(table.sheet or "")
        selects.append(Select("sheet-number", format_message("Sheet"), str(sheet_index), sheets))
    for axis, label, column in ("x", "x column", table.x), ("y", "y column", table.y):
        column = getattr(table.choices, axis) if column is None else column
        placeholder = [("", format_message("Choose…"))] if column is None else []
        value = "" if column is None else str(column)
        selects.append(Select(f"{axis}-column", format_message(label), value, placeholder + options))
    return selects


def _change_choices(controller: DataPageController, change: Callable[[Table], Table]) -> StateUpdate:
    update = change_choices(controller, change)
    controller.update_form_state(excluded_offset=0)
    return update


def _parse_index(text: str, option_count: int) -> int:
    return int(create_integer_parser(0, option_count - 1)(text, format_message("The choice")))


def _select_sheet(controller: DataPageController, value: str) -> StateUpdate:
    def apply_choice(table: Table) -> Table:
        return table.choose(sheet=table.sheets[_parse_index(value, len(table.sheets))])

    update = _change_choices(controller, apply_choice)
    controller.update_form_state(preview_offset=None)
    return update


def _select_column(axis: str, controller: DataPageController, value: str) -> StateUpdate | None:
    """Selecting the other axis's column swaps the two."""

    def apply_choice(table: Table) -> Table:
        column, pair = _parse_index(value, len(table.columns)), {"x": table.x, "y": table.y}
        swapped = {key: pair[axis] if j == column else j for key, j in pair.items() if j is not None}
        return table.choose(**swapped | {axis: column})

    return _change_choices(controller, apply_choice) if value else None


def _set_row_number(key: str, controller: DataPageController, value: str) -> StateUpdate:
    """An empty header row means that there is none. An empty first or last row is inferred."""
    is_header = key == "header"
    parse = create_integer_parser(0 if is_header else 1, 10**8)
    number = parse(value, format_message(_ROW_FIELD_LABELS[key])) if value.strip() else 0 if is_header else None
    update = _change_choices(controller, lambda table: table.choose(**{key: number}))
    source = _get_displayed_file(controller).source
    table = source.table if source else None
    controller.update_form_state(preview_offset=max(table.position(number) - 2, 0) if table and number else None)
    return update


def _show_user_data(_controller: DataPageController) -> StateUpdate:
    return StateUpdate({"data": USER_DATA})


HANDLERS: Handlers = {
    "show-user-data": _show_user_data,
    "sheet-number": _select_sheet,
    **{f"{axis}-column": partial(_select_column, axis) for axis in "xy"},
    **{f"{key}-row": partial(_set_row_number, key) for key in _ROW_FIELD_LABELS},
}
