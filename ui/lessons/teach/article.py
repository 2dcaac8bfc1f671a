"""The prose below the lecture editor."""

from core.text.formatting import format_message
from ui.lectures.history import STORAGE_KEY
from ui.lectures.validation import MAX_ROW_COUNT
from ui.lessons.teach.settings import TeachContext
from ui.scene.widgets import Heading, Paragraph, Widget

_SAVED = "This browser tab keeps your lecture through a reload, and the server saves nothing to disk."
_UNSAVED = "The storage of this browser tab is full, so a reload would lose your latest changes."
_FILE = "Save the file before you close the tab. The file carries your data, up to {limit} examples in each data set."
_OFFLINE = (
    "Export as HTML gives one file that needs no Python and no network. Its scenes play, and a clicker turns them."
)
_IMAGES = (
    "On any page, Share has Save PNG for one picture, and Save as a clip for a whole run. The clip is an animated "
    "GIF. In PowerPoint or Google Slides, insert it as a picture."
)


def build_article(context: TeachContext) -> list[Widget]:
    if context.settings.view != "lecture":
        return []
    storage_status = format_message(_SAVED if context.session.storage.is_saved(STORAGE_KEY) else _UNSAVED)
    return [
        Heading(format_message("Where is my lecture kept?")),
        Paragraph(" ".join([storage_status, format_message(_FILE, limit=MAX_ROW_COUNT)])),
        Heading(format_message("In a room with no network")),
        Paragraph(format_message(_OFFLINE)),
        Heading(format_message("In your own slides")),
        Paragraph(format_message(_IMAGES)),
    ]
