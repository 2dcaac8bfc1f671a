"""The link that reproduces a scene."""

from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.framework.resolution import get_explicit_settings
from ui.rendering.scene_builder import ResolvedPage
from ui.scene.chrome import ShareLink
from ui.session.settings import DRAFT_DECK, MAX_LABEL_LENGTH, MAX_LINK_POINT_COUNT, USER_DATA


def build_share_link(page: ResolvedPage, context: LessonContext) -> ShareLink:
    values = get_explicit_settings(page.lesson, context)
    # No other tab has this tab's draft, so a link from the draft opens the scene alone.
    if page.lecture and context.settings.deck != DRAFT_DECK:
        values |= {key: value for key, value in page.lecture.url_params.items() if value is not None}
        values["lecture"] = context.settings.lecture
        if page.shows_lecture_data:
            values["data"] = None  # It is in `deck`, and `USER_DATA` would select the reader's own data.
    if not page.view.uses_data:
        values |= dict.fromkeys(("data", "points", "x_name", "y_name"))
    encode_query, data = context.registry.schema.encode_query, context.unscaled_data
    if values["data"] != USER_DATA or values["points"]:
        return ShareLink(encode_query(values))
    if data.m > MAX_LINK_POINT_COUNT:
        note = "A link can carry up to {limit} points. Yours are not in it, so whoever opens it needs the file."
        return ShareLink(encode_query(values), note=format_message(note, limit=MAX_LINK_POINT_COUNT))
    inline_data = {
        "data": None,
        "points": tuple(zip(data.x.tolist(), data.y.tolist(), strict=True)),
        "x_name": data.x_label[:MAX_LABEL_LENGTH],
        "y_name": data.y_label[:MAX_LABEL_LENGTH],
    }
    note = "Your data is not in the link, so whoever opens it needs the file."
    return ShareLink(encode_query(values), encode_query(values | inline_data), format_message(note))
