"""The buttons that page through a list of rows."""

from core.text.formatting import format_message
from ui.framework.actions import Handler
from ui.lessons.data.controller import DataPageController
from ui.lessons.data.form_state import RowOffset
from ui.scene.widgets import Button, Group, Paragraph, Widget


def clamp_offset(offset: int, page_size: int, row_count: int) -> int:
    return max(min(offset, row_count - page_size), 0)


def build_pager(action: str, offset: int, page_size: int, row_count: int) -> list[Widget]:
    if row_count <= page_size:
        return []
    buttons = []
    for label, unclamped in {
        "First": 0,
        "Previous": offset - page_size,
        "Next": offset + page_size,
        "Last": row_count,
    }.items():
        target = clamp_offset(unclamped, page_size, row_count)
        buttons.append(Button(action, format_message(label), target, is_enabled=target != offset, is_repeatable=True))
    return [Group([*buttons, Paragraph(format_message("{total} rows", total=row_count), "quiet")])]


def create_pager_handler(field_name: str) -> Handler:
    """Return the handler that stores a pager's offset in `field_name` of the `FormState`."""

    def set_offset(controller: DataPageController, value: RowOffset) -> None:
        controller.update_form_state(**{field_name: value})

    return set_offset
