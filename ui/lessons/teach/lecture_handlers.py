"""The handlers that act on the whole draft: replacing it, undo and redo, presenting it and exporting it."""

import re
from copy import replace
from functools import partial
from urllib.parse import urlencode

from core import InputError
from core.text.formatting import format_message
from ui.exports.html import export_scene
from ui.exports.html_document import build_html_document
from ui.framework.actions import Download, Handlers, SharedLink
from ui.lectures.capture import copy_built_in_lecture
from ui.lectures.draft import Draft
from ui.lectures.files import decode_file, encode_deck, encode_file
from ui.lectures.history import (
    STORAGE_KEY,
    commit_draft,
    create_empty_draft,
    load_draft,
    load_history,
    move_in_history,
)
from ui.lectures.navigation import open_draft_slide
from ui.lectures.slide_scenes import validate_slide_scene
from ui.lectures.validation import parse_draft, prefix_slide_errors
from ui.lessons.teach.settings import TeachContext
from ui.session.settings import DRAFT_DECK, MAX_DECK_LENGTH
from ui.session.uploads import UploadedFile
from ui.session.url_state import StateUpdate, UrlState


def load_nonempty_draft(context: TeachContext) -> Draft:
    draft = load_draft(context)
    if not draft.slides:
        raise InputError(format_message("Your lecture has no scenes yet."))
    return draft


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def _replace_draft(context: TeachContext, draft: Draft, **changes: object) -> StateUpdate:
    previous = load_draft(context)
    commit_draft(context, draft)
    message = format_message("“{name}” was replaced. Undo brings it back.", name=previous.name)
    is_replaced = previous.slides and draft != previous
    return StateUpdate({"edit": None, **changes}, status_message=message if is_replaced else "")


def _start_from_built_in(context: TeachContext) -> StateUpdate:
    return _replace_draft(context, copy_built_in_lecture())


def _start_empty(context: TeachContext) -> StateUpdate:
    return _replace_draft(context, create_empty_draft())


def _open_file(context: TeachContext, value: UploadedFile) -> StateUpdate:
    try:
        draft = decode_file(value.content, context.registry)
        for number, slide in enumerate(parse_draft(draft, context.registry), 1):
            validate_slide_scene(number, slide, context)
    except InputError as error:
        template = "{name} was not opened. {cause} Your lecture has not changed."
        raise InputError(format_message(template, name=value.name, cause=error)) from None
    return _replace_draft(context, draft, notation=None if draft.notation == "theta" else draft.notation)


def _rename_lecture(context: TeachContext, value: str) -> None:
    commit_draft(context, replace(load_draft(context), name=collapse_whitespace(value) or create_empty_draft().name))


def _present_lecture(context: TeachContext) -> StateUpdate:
    return open_draft_slide(context.registry.schema, 1, load_nonempty_draft(context).slides[0].page, present=True)


def _load_exported_draft(context: TeachContext) -> Draft:
    return replace(load_nonempty_draft(context), notation=context.settings.notation)


def _get_file_stem(draft: Draft) -> str:
    return "-".join(re.findall(r"\w+", draft.name.lower()))[:60] or "lecture"


def _save_file(context: TeachContext) -> Download:
    draft = _load_exported_draft(context)
    return Download(f"{_get_file_stem(draft)}.json", "application/json", encode_file(draft))


def _export_html(context: TeachContext) -> Download:
    draft, schema = _load_exported_draft(context), context.registry.schema
    params = {"deck": DRAFT_DECK, "notation": draft.notation, "present": True}
    export_context, scenes = replace(context, is_export=True), []
    for number, slide in enumerate(draft.slides, 1):
        with prefix_slide_errors(number):
            url_state = UrlState(schema, slide.page, {**params, "lecture": number})
            scenes.append(export_scene(url_state, export_context, in_lecture=True))
    return Download(f"{_get_file_stem(draft)}.html", "text/html", build_html_document(draft.name, scenes).encode())


def _create_class_link(context: TeachContext) -> SharedLink:
    draft = _load_exported_draft(context)
    deck = encode_deck(draft)
    if len(deck) > MAX_DECK_LENGTH:
        template = (
            "This lecture needs {length} characters, and a link can carry {limit}. "
            "Choose Export as HTML, and give the class that file."
        )
        raise InputError(format_message(template, length=len(deck), limit=MAX_DECK_LENGTH))
    # `lecture` is first, so a truncated link reports an error. `deck` is not last, since it can end in punctuation,
    # which chat programs exclude from a link.
    query = urlencode({"lecture": 1, "deck": deck, "notation": draft.notation})
    note = format_message("The link holds the whole lecture as it is now, with its data and its answers.")
    return SharedLink(draft.slides[0].page, query, note)


def _save_stored_text(context: TeachContext) -> Download:
    return Download("kept-lecture.txt", "text/plain", context.session.storage.get_text(STORAGE_KEY).encode())


def _delete_invalid_text(context: TeachContext) -> None:
    """This cannot be undone, so it never deletes a valid history."""
    try:
        load_history(context)
    except InputError:
        context.session.storage.set_text(STORAGE_KEY, "")


HANDLERS: Handlers = {
    "start-built-in": _start_from_built_in,
    "start-empty": _start_empty,
    "open-lecture": _open_file,
    "undo-edit": partial(move_in_history, offset=-1),
    "redo-edit": partial(move_in_history, offset=1),
    "lecture-name": _rename_lecture,
    "give": _present_lecture,
    "save-lecture": _save_file,
    "export-lecture": _export_html,
    "class-link": _create_class_link,
    "save-kept": _save_stored_text,
    "forget-kept": _delete_invalid_text,
}
