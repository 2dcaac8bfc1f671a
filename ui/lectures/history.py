"""The current draft and its undo history, as one entry of the browser's storage.

The entry is decoded on each use and never cached, so a session holds only its text.
"""

from copy import replace

import msgspec
from msgspec import Struct, field

from core import InputError
from core.text.formatting import format_message
from ui.framework.context import AppContext
from ui.lectures.draft import Draft, DraftData
from ui.lectures.files import validate_draft
from ui.lectures.validation import parse_draft

STORAGE_KEY = "lecture"
MAX_UNDO_COUNT = 30
MAX_HISTORY_LENGTH = 900_000
"""In characters. The oldest drafts are dropped to stay within it."""


class DraftHistory(Struct, frozen=True):
    drafts: list[Draft]
    """Oldest first. They have no data sets of their own, and share `datasets`."""
    index: int = field(name="at")
    datasets: dict[str, DraftData] = field(name="data")

    @property
    def current_draft(self) -> Draft:
        draft = self.drafts[self.index]
        return draft.replace_slides(draft.slides, self.datasets)

    def can_move(self, offset: int) -> bool:
        return 0 <= self.index + offset < len(self.drafts)


def create_empty_draft() -> Draft:
    return Draft(format_message("My lecture"))


def load_history(app: AppContext) -> DraftHistory:
    """Raises `InputError` if the stored text is invalid."""
    text = app.session.storage.get_text(STORAGE_KEY)
    if not text:
        return DraftHistory([create_empty_draft()], 0, {})
    try:
        history = msgspec.json.decode(text[:MAX_HISTORY_LENGTH], type=DraftHistory)
        if not history.can_move(0):
            raise InputError(format_message("It names a draft that it does not hold."))
        parse_draft(history.current_draft, app.registry)
    except (msgspec.DecodeError, InputError) as error:
        template = "The lecture that this tab kept cannot be read. {cause}"
        raise InputError(format_message(template, cause=str(error)[:200])) from None
    return history


def load_draft(app: AppContext) -> Draft:
    return load_history(app).current_draft


def commit_draft(app: AppContext, draft: Draft) -> None:
    """Make `draft` the current one. If it is invalid, raise `InputError` and change nothing."""
    validate_draft(draft, app.registry)
    history = load_history(app)
    if draft == history.current_draft:
        return
    drafts = [*history.drafts[: history.index + 1][-MAX_UNDO_COUNT:], replace(draft, datasets={})]
    while len(text := _encode_history(drafts, len(drafts) - 1, history.datasets | draft.datasets)) > MAX_HISTORY_LENGTH:
        del drafts[0]
    app.session.storage.set_text(STORAGE_KEY, text)


def move_in_history(app: AppContext, offset: int) -> None:
    """Undo if `offset` is −1, and redo if it is 1."""
    history = load_history(app)
    if not history.can_move(offset):
        raise InputError(format_message("There is nothing to undo." if offset < 0 else "There is nothing to redo."))
    app.session.storage.set_text(STORAGE_KEY, _encode_history(history.drafts, history.index + offset, history.datasets))


def _encode_history(drafts: list[Draft], index: int, datasets: dict[str, DraftData]) -> str:
    used_keys = {slide.data_key for draft in drafts for slide in draft.slides}
    used_datasets = {key: data for key, data in datasets.items() if key in used_keys}
    return msgspec.json.encode(DraftHistory(drafts, index, used_datasets)).decode()
