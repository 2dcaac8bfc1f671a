"""A scene that plays without a server."""

from dataclasses import replace

import msgspec

from core.text.formatting import use_notation
from ui.exports.html_document import build_html_document
from ui.exports.menu import build_image_buttons
from ui.framework.context import AppContext
from ui.rendering.page_widgets import build_player_controls
from ui.rendering.scene_builder import RenderedPage, is_preview_accurate, render_scene, resolve_page
from ui.scene.timeline import MAX_DENSE_STEP_COUNT
from ui.session.url_state import UrlState

MAX_EXPORTED_STEP_COUNT = 5000
MAX_SCENE_BYTES = 299_000 - len(build_html_document("", []).encode())
"""What a file of 300 kB has left beside the player's bundle and a title."""


def export_scene(url_state: UrlState, app: AppContext, in_lecture: bool = False) -> bytes:
    """Return a `PagePayload` as JSON, with as many of Python's values as fit in `MAX_SCENE_BYTES`."""
    page = _render_export(url_state, app, in_lecture, MAX_DENSE_STEP_COUNT)
    payload, context, timeline = page.to_payload(), page.source.context, page.scene.timeline
    content = msgspec.json.encode(payload)
    if len(content) > MAX_SCENE_BYTES and context and is_preview_accurate(context.bowl):
        return msgspec.json.encode(page.to_payload(includes_precomputed=False))
    # A player that can preview the scene evaluates any step itself.
    if timeline and timeline.is_sampled and not payload.can_preview:
        denser = msgspec.json.encode(_render_export(url_state, app, in_lecture, MAX_EXPORTED_STEP_COUNT).to_payload())
        return denser if len(denser) <= MAX_SCENE_BYTES else content
    return content


def export_html(page: RenderedPage, tick: int) -> str:
    """Return one HTML document that opens `page` paused at `tick`."""
    url_state, timeline = page.source.url_state, page.scene.timeline
    step, line = divmod(tick, timeline.ticks_per_step if timeline else 1)
    paused = replace(url_state, params={**url_state.params, "step": step, "line": line})
    return build_html_document(page.chrome.title, [export_scene(paused, page.source.app)])


def _render_export(url_state: UrlState, app: AppContext, in_lecture: bool, dense_step_count: int) -> RenderedPage:
    with use_notation(url_state.notation):
        source = resolve_page(url_state, app)
        context = source.context and replace(source.context, dense_step_count=dense_step_count, is_export=True)
        page = render_scene(replace(source, context=context))
        page.scene.extra_controls += [*build_player_controls(page.scene), *build_image_buttons(page.scene)]
    page.scene.article = []
    if not in_lecture:
        page.chrome.lecture_progress = None
    return page
