"""The state of the Data page's forms. It is in browser storage and not in the URL, because it belongs in no link."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import msgspec

from ui.session.dataset_version import Recipe
from ui.session.session import Session

_STORAGE_KEY = "data-forms"

type InputMethod = Literal["file", "paste", "table", "generate"]
type RowOffset = Annotated[int, msgspec.Meta(ge=0, le=10**7)]


@dataclass(frozen=True)
class FormState:
    input_method: InputMethod = "file"
    source_digest: str = ""
    """The digest of the file that `input_method` and the offsets were set for."""
    table_offset: RowOffset = 0
    preview_offset: RowOffset | None = None
    """None starts the preview just above the header."""
    excluded_offset: RowOffset = 0
    unlocked_digest: str = ""
    """The lock on the chart that the user has released. See `drawing.get_chart_lock`."""
    new_x: str = ""
    new_y: str = ""
    rejected_rows: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By id, the text of each new row that was submitted and not added."""
    recipe: Recipe = field(default_factory=Recipe)


def load_form_state(session: Session) -> FormState:
    """Return the stored state, reset to show the file if another one has been imported since, on any page."""
    try:
        state = msgspec.json.decode(session.storage.get_text(_STORAGE_KEY), type=FormState)
    except msgspec.DecodeError:
        state = FormState()
    digest = (session.datasets.unresolved_file or session.datasets.version).source_digest
    if digest in ("", state.source_digest):
        return state
    return replace(
        state, input_method="file", source_digest=digest, table_offset=0, preview_offset=None, excluded_offset=0
    )


def update_form_state(session: Session, **changes: Any) -> None:
    state = replace(load_form_state(session), **changes)
    session.storage.set_text(_STORAGE_KEY, msgspec.json.encode(state).decode())
