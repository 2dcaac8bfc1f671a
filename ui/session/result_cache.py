"""A session's cache of computed values, with the measured size of each key and value."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import cast

from ui.session.deep_size import measure_deep_size

_MAX_ENTRY_COUNT = 32
_MAX_UNUSED_BYTES = 2_000_000
"""The limit on the entries that the latest request did not use."""


@dataclass(slots=True)
class _Entry:
    value: object
    byte_count: int | None = None
    """None from each use to the next measurement, because a value may grow, as a `cached_property` makes it."""


class ResultCache:
    __slots__ = ("_entries",)

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        """Least recently used first."""

    def __len__(self) -> int:
        return len(self._entries)

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        entry = self._entries.pop(key, None)
        value = cast("T", entry.value) if entry else compute()
        self._entries[key] = _Entry(value)
        if len(self._entries) > _MAX_ENTRY_COUNT:
            del self._entries[next(iter(self._entries))]
        return value

    def trim(self) -> None:
        """Drop the oldest of the entries that were not used since the last measurement, beyond their limit."""
        unused_bytes = 0
        for key, entry in reversed([*self._entries.items()]):
            unused_bytes += entry.byte_count or 0
            if unused_bytes > _MAX_UNUSED_BYTES:
                del self._entries[key]

    def measure_size(self, excluded: Sequence[object]) -> int:
        """Return the bytes of all entries. An object that several entries share counts once for each."""
        for key, entry in self._entries.items():
            if entry.byte_count is None:
                entry.byte_count = measure_deep_size((key, entry), excluded)
        container_bytes = measure_deep_size(self, excluded=[*self._entries, *self._entries.values()])
        return container_bytes + sum(entry.byte_count or 0 for entry in self._entries.values())

    def clear(self) -> None:
        self._entries.clear()
