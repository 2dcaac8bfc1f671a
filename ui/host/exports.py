"""Actions that build a file. They run one at a time, once for each request, and a large file is sent in parts."""

from collections.abc import Callable
from copy import replace

from core import InputError
from core.text.formatting import format_message
from ui.framework.actions import Action, ActionResult, Download
from ui.session.session import Session

MAX_PART_BYTES = 3_000_000
"""Far below `server.maxMessageSize`, because the server copies each response several times."""
_EXPORT_PREFIXES = "save-", "export-"
_PART_PREFIX = "part "


def run_action(session: Session, action: Action, request_id: str, dispatch: Callable[[], ActionResult]) -> ActionResult:
    """Return the result of `dispatch`, or the part of the session's latest file that the request asks for.

    An action is an export if its name starts with one of `_EXPORT_PREFIXES`. The client retransmits a slow request,
    so the file stays in the session, where it is counted and can be evicted.
    """
    if action.name == "save-more" and str(action.value).startswith(_PART_PREFIX):
        offset, _, export_id = str(action.value).removeprefix(_PART_PREFIX).partition(" ")
        return _get_part(session, export_id, int(offset) if offset.isdecimal() else 0)
    if not action.name.startswith(_EXPORT_PREFIXES):
        return dispatch()
    if request_id not in session.exported_files:
        with session.lock_for_export():
            session.exported_files.clear()
            if not isinstance(result := dispatch(), Download):
                return result
            session.exported_files[request_id] = result
    return _get_part(session, request_id, 0)


def _get_part(session: Session, export_id: str, offset: int) -> Download:
    file = session.exported_files.get(export_id)
    if not isinstance(file, Download):
        raise InputError(format_message("The server no longer has the rest of the file. Save it again."))
    stop = offset + MAX_PART_BYTES
    continuation = f"{_PART_PREFIX}{stop} {export_id}" if stop < len(file.content) else file.continuation
    return replace(file, content=file.content[offset:stop], continuation=continuation)
