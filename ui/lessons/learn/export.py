"""The whole course as one HTML file."""

from dataclasses import replace

import msgspec

from core.text.formatting import format_message, use_notation
from ui.exports.html_document import build_html_document
from ui.framework.actions import Download
from ui.framework.context import AppContext, LessonContext
from ui.lessons.learn.outline import SCREENS
from ui.lessons.learn.scene import EXPORTED_SEED_COUNT, find_quiz_seed, list_quiz_ids
from ui.rendering.scene_builder import render_scene, resolve_page
from ui.session.url_state import UrlState


def export_course(app: AppContext, notation: str, first_id: str = "") -> str:
    """Return a document that opens at the screen `first_id`. Raises `InvalidSettingError` if there is none."""
    quizzes = map(list_quiz_ids, sorted({*range(1, EXPORTED_SEED_COUNT + 1), find_quiz_seed(first_id) or 1}))
    # Ordered by question, so that similar screens compress together.
    screen_ids = [*SCREENS, *(screen_id for group in zip(*quizzes, strict=True) for screen_id in group)]
    first_id = first_id or screen_ids[0]
    with use_notation(notation):
        first = _export_screen(app, first_id, notation, has_shared_parts=True)
        deferred = [
            _export_screen(app, each, notation, has_shared_parts=False) for each in screen_ids if each != first_id
        ]
        return build_html_document(format_message("Learn gradient descent"), [first], deferred)


def save_course(context: LessonContext) -> Download:
    return Download("learn.html", "text/html", export_course(context, context.settings.notation).encode())


def _export_screen(app: AppContext, screen_id: str, notation: str, has_shared_parts: bool) -> bytes:
    """The player takes the outline and the tools of every screen from the first."""
    page = resolve_page(UrlState(app.registry.schema, "learn", {"screen": screen_id, "notation": notation}), app)
    context = page.context and replace(page.context, is_export=True)
    rendered = render_scene(replace(page, context=context))
    if (course := rendered.scene.course) and not has_shared_parts:
        course.outline, course.tools = (), ()
    return msgspec.json.encode(rendered.to_payload())
