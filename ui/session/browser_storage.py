"""The server's copy of a tab's session storage: the user's data, draft lecture and exercise.

The browser has the original. Each request lists its entries by digest, and the server asks for any text that it lacks.
So the work survives a reload, a restart and the eviction of this copy.
"""

import hashlib
from collections.abc import Container, Mapping
from dataclasses import dataclass

from core import InputError
from core.text.formatting import format_message

MAX_ENTRY_LENGTH = 2_000_000
"""In characters. Browsers allow a tab at least 2.5 million."""
_MAX_ENTRY_COUNT = 16


@dataclass(slots=True)
class _Entry:
    digest: str = ""
    content: bytes = b""
    """The text in UTF-8. A str would grow after it is measured, as encoding a response caches its UTF-8 form."""
    browser_digest: str = ""
    """The digest that the browser reported last. It differs from `digest` until a response has delivered `content`."""
    is_saved: bool = True


class BrowserStorage:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def get_text(self, key: str) -> str:
        """Return the text, or "". It may have come from the browser, so validate it as input."""
        return self._get_entry(key).content.decode()

    def get_digest(self, key: str) -> str:
        return self._get_entry(key).digest

    def is_saved(self, key: str) -> bool:
        """False if the browser has reported that it could not write the current text, which a reload would lose."""
        return self._get_entry(key).is_saved

    def set_text(self, key: str, text: str) -> None:
        content, entry = text.encode(), self._get_entry(key)
        digest = hashlib.sha256(content).hexdigest()[:16]
        if digest != entry.digest:
            self._entries[key] = _Entry(digest, content, entry.browser_digest)

    def get_missing_keys(self, digests: Mapping[str, str]) -> list[str]:
        """Return the keys whose text in the browser is neither the server's nor one that the server has replaced."""
        entries = {key: self._get_entry(key) for key in digests}
        return [key for key, entry in entries.items() if digests[key] not in (entry.digest, entry.browser_digest)]

    def restore_entry(self, key: str, digest: str, text: str) -> None:
        if len(text) > MAX_ENTRY_LENGTH or (key not in self._entries and len(self._entries) >= _MAX_ENTRY_COUNT):
            raise InputError(format_message("This tab has stored more than the app allows. Open the app in a new tab."))
        self._entries[key] = _Entry(digest, text.encode(errors="replace"), digest)

    def acknowledge(self, digests: Mapping[str, str], unsaved_keys: Container[str]) -> None:
        """Record which of the current texts the browser has received, and whether it could write them."""
        for key, entry in self._entries.items():
            if digests.get(key) == entry.digest:
                entry.browser_digest, entry.is_saved = entry.digest, key not in unsaved_keys

    def get_unsynced_entries(self, digests: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """Return the digest and the text of each entry that the browser lacks."""
        return {
            key: (entry.digest, entry.content.decode())
            for key, entry in self._entries.items()
            if digests.get(key) != entry.digest
        }

    def clear(self) -> None:
        self._entries.clear()

    def _get_entry(self, key: str) -> _Entry:
        return self._entries.get(key) or _Entry()
