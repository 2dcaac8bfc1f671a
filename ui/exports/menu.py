"""The widgets of the Share menu."""

from core.export import MAX_DENSE_CSV_STEP_COUNT, MAX_INLINE_ROW_COUNT
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.scene.scene import Scene
from ui.scene.widgets import Button, Disclosure, Heading, Paragraph, Widget


def build_image_buttons(scene: Scene) -> list[Widget]:
    """Return the exports that the player makes without a server."""
    picture, clip = Button("picture", format_message("Save PNG")), Button("clip", format_message("Save as a clip"))
    return [picture, clip] if scene.timeline else [picture]


def build_share_menu(context: LessonContext, scene: Scene, exports_run: bool, uses_data: bool) -> Disclosure:
    sections: dict[str, list[Widget]] = {
        "Pictures": build_image_buttons(scene),
        "For a class": [
            Button("save-scene", format_message("Scene as HTML")),
            Button("add-scene", format_message("Add this scene to my lecture")),
        ],
        "Data and code": _build_data_exports(context, exports_run, uses_data),
    }
    children: list[Widget] = [Button("link", format_message("Copy link"))]
    for title, widgets in sections.items():
        children += [Heading(format_message(title)), *widgets] if widgets else []
    return Disclosure(format_message("Share"), children, is_menu=True)


def _build_data_exports(context: LessonContext, exports_run: bool, uses_data: bool) -> list[Widget]:
    widgets: list[Widget] = [Button("save-data", format_message("Data as CSV"))] if uses_data else []
    if exports_run:
        widgets.append(Button("save-run", format_message("Run as CSV")))
        widgets.append(Button("save-script", format_message("NumPy script")))
        if context.settings.steps > MAX_DENSE_CSV_STEP_COUNT:
            note = "The CSV has every step up to {limit}, then a sample."
            widgets.append(Paragraph(format_message(note, limit=MAX_DENSE_CSV_STEP_COUNT), "quiet"))
        if context.unscaled_data.m > MAX_INLINE_ROW_COUNT:
            widgets.append(Paragraph(format_message("The script needs Data as CSV beside it."), "quiet"))
    return widgets
