"""A file's cells with the used ones marked, and its excluded rows."""

from core import table as reader
from core.text.formatting import format_count, format_message
from ui.framework.actions import Handlers
from ui.importing.notices import (
    EXCLUDED_PAGE_SIZE,
    MAX_INLINE_EXCLUDED_COUNT,
    build_excluded_table,
    format_excluded_title,
)
from ui.lessons.data.form_state import FormState
from ui.lessons.data.pagination import build_pager, clamp_offset, create_pager_handler
from ui.scene.widgets import Disclosure, Paragraph, Row, Table, Widget

_PREVIEW_PAGE_SIZE = 6
_ROLE_STYLES = {
    "header": ("header", "total"),
    "used": ("used", ""),
    "left out": ("left out", "alert"),
    "outside": ("not used", "quiet"),
}
"""The label and the tone of each `Row.role`."""


def truncate_text(text: str, max_length: int = 24) -> str:
    return format_message("{text}" if len(text) <= max_length else "{text}…", text=text[:max_length])


def build_cell_preview(form_state: FormState, table: reader.Table) -> list[Widget]:
    offset = form_state.preview_offset
    if offset is None:
        offset = table.position(table.header or table.first) - 2
    offset = clamp_offset(offset, _PREVIEW_PAGE_SIZE, table.height)
    rows = []
    for row in table.window(offset, _PREVIEW_PAGE_SIZE):
        label, tone = _ROLE_STYLES[row.role]
        label = "in range" if table.problem and row.role == "used" else label
        rows.append(Row([format_count(row.number), format_message(label), *map(truncate_text, row.cells)], tone))
    templates = {table.x: "x: {name}", table.y: "y: {name}"}
    names = [
        format_message(templates.get(j, "{name}"), name=truncate_text(name)) for j, name in enumerate(table.columns)
    ]
    preview = Table(
        [format_message("Row"), format_message("Use"), *names],
        rows,
        format_message("The file's cells"),
        highlighted_columns=[j + 2 for j in templates if j is not None],
    )
    return [preview, *build_pager("preview-offset", offset, _PREVIEW_PAGE_SIZE, table.height)]


def build_excluded_rows(form_state: FormState, table: reader.Table) -> list[Widget]:
    row_count = table.left_out().count
    if not row_count:
        return []
    offset = clamp_offset(form_state.excluded_offset, EXCLUDED_PAGE_SIZE, row_count)
    widgets = [
        build_excluded_table(table.left_out(skip=offset).rows[:EXCLUDED_PAGE_SIZE]),
        *build_pager("excluded-offset", offset, EXCLUDED_PAGE_SIZE, row_count),
    ]
    title = format_excluded_title(row_count)
    return (
        [Paragraph(title, "strong"), *widgets]
        if row_count <= MAX_INLINE_EXCLUDED_COUNT
        else [Disclosure(title, widgets)]
    )


HANDLERS: Handlers = {
    "preview-offset": create_pager_handler("preview_offset"),
    "excluded-offset": create_pager_handler("excluded_offset"),
}
