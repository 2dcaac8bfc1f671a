"""The lecture that a URL names, and the URL updates that enter and leave a lecture."""

import hashlib

from core import InputError
from core.text.formatting import format_message
from ui.framework.context import AppContext, InvalidSettingError, LessonContext
from ui.lectures.built_in import Lecture, create_built_in_lecture
from ui.lectures.files import decode_deck
from ui.lectures.history import STORAGE_KEY, load_draft
from ui.lectures.notation import apply_notation
from ui.lectures.slide_scenes import validate_slide_scene
from ui.lectures.validation import TEACH_PAGE, parse_draft
from ui.session.session import Session
from ui.session.settings import DRAFT_DECK, USER_DATA, ResetTrigger, SettingsSchema, SettingValues
from ui.session.url_state import StateUpdate, UrlState


def load_lecture(url_state: UrlState, app: AppContext) -> Lecture:
    """Raises `InvalidSettingError` if the lecture, or the slide that the URL names, is invalid."""
    session, deck, number = app.session, url_state.params.get("deck"), url_state.params.get("lecture", 0)
    if not deck:
        return create_built_in_lecture()
    digest = session.storage.get_digest(STORAGE_KEY) if deck == DRAFT_DECK else hashlib.sha256(deck.encode()).digest()
    key = "lecture", digest, url_state.notation
    try:
        lecture = session.get_or_compute(key, lambda: _parse_deck(deck, app))
        # An export builds each scene at once and reports its errors itself, so validation would double its time.
        if 1 <= number <= len(lecture.slides) and not (isinstance(app, LessonContext) and app.is_export):
            slide = lecture.slides[number - 1]
            session.get_or_compute((key, number), lambda: validate_slide_scene(number, slide, app))
    except InputError as error:
        message = format_message("This lecture cannot be opened. {cause}", cause=error)
        raise InvalidSettingError("lecture", message) from None
    return lecture


def open_draft_slide(schema: SettingsSchema, number: int, page: str, **changes: object) -> StateUpdate:
    changes = {**_get_deck_params(schema, DRAFT_DECK), "lecture": number, "problem": None, **changes}
    return StateUpdate(changes, ResetTrigger.NEW_RUN, page)


def leave_lecture(url_state: UrlState, session: Session) -> StateUpdate:
    """From the draft, return to its editor and to the user's data. From any other lecture, stay on the slide's page."""
    triggers = ResetTrigger.NEW_RUN | ResetTrigger.NEW_VIEW
    if url_state.params.get("deck") != DRAFT_DECK:
        return StateUpdate({"present": None}, triggers)
    data = USER_DATA if session.datasets.data else None
    return StateUpdate({"present": None, "edit": url_state.params.get("lecture"), "data": data}, triggers, TEACH_PAGE)


def _parse_deck(deck: str, app: AppContext) -> Lecture:
    draft = load_draft(app) if deck == DRAFT_DECK else decode_deck(deck, app.registry)
    if not draft.slides:
        template = "It is a draft that another tab holds. Open its file on the Teach page."
        raise InputError(format_message(template if deck == DRAFT_DECK else "It has no scenes."))
    slides = parse_draft(apply_notation(draft, app.registry), app.registry)
    return Lecture(draft.digest, slides, _get_deck_params(app.registry.schema, deck))


def _get_deck_params(schema: SettingsSchema, deck: str) -> SettingValues:
    """Name `deck`, and clear the settings that persist across pages, since each of its slides has its own."""
    persistent_keys = (key for key, spec in schema.specs.items() if spec.reset_on is ResetTrigger.NEVER)
    return {**dict.fromkeys(key for key in persistent_keys if key not in ("notation", "present")), "deck": deck}
