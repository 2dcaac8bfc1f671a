"""The pages that are sent to students. Like an exported scene, each one plays with no server."""

from copy import replace

import msgspec

from core.text.formatting import format_message
from ui.rendering.page_widgets import build_player_controls
from ui.rendering.scene_builder import RenderedPage, ResolvedPage, render_scene
from ui.scene.chrome import LectureProgress, PageChrome
from ui.scene.scene import Layout, Scene
from ui.scene.serialization import build_payload


def render_student_page(source: ResolvedPage) -> RenderedPage:
    """Return the lecturer's scene without its links, its server controls or the other slides' titles."""
    context = source.context and replace(source.context, is_export=True, focus_tick=source.context.settings.step or 0)
    page = render_scene(replace(source, context=context))
    page.scene.extra_controls += build_player_controls(page.scene)
    page.scene.article, page.chrome.is_presenting = [], False
    if progress := page.chrome.lecture_progress:
        page.chrome.lecture_progress = LectureProgress("", progress.number, [""] * len(progress.titles))
    return page


def encode_message_page(title: str, message: str) -> bytes:
    """Return a page with no scene. `title` and `message` are templates."""
    chrome = PageChrome(format_message(title), "message", title, format_message(message))
    chrome.lecture_progress = LectureProgress("", 0, [])
    return msgspec.json.encode(build_payload(Scene([], Layout("", "")), chrome))
