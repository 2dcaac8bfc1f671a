"""Files that arrive in chunks, and the bound on all files in transit."""

import base64
import io
import secrets
import threading
import time
from dataclasses import dataclass, field
from weakref import WeakSet

from core import InputError
from core.table import MAX_BYTES
from core.text.formatting import format_message

SMALL_FILE_BYTES = 2**18
"""A file up to this size comes in one chunk and needs no slot. frontend/src/host has the same number."""


class UploadQueueFullError(Exception):
    """The file has no slot. The client waits, tells the user, and starts the file again."""


@dataclass(frozen=True)
class UploadChunk:
    action: str
    """The action that receives the complete file."""
    name: str
    size: int
    offset: int
    content: str = field(repr=False)
    """In base64. A large file's first chunk is empty, so that the file can be rejected before it is sent."""


@dataclass(eq=False)
class UploadSlot:
    """Capacity for one file. It is in use while an `UploadReceiver` or an `UploadedFile` refers to it."""

    name: str
    size: int
    buffer: io.BytesIO = field(default_factory=io.BytesIO)
    """Unlike a bytearray, it returns its bytes without a copy."""
    last_chunk_at: float | None = field(default_factory=time.monotonic)
    """None once the file is complete."""
    inline_byte_count: int = 0
    """The bytes that came inside requests, and not by HTTP."""
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    """Identifies the slot in an HTTP request. Only the session that acquired the slot receives it."""


@dataclass(frozen=True)
class UploadedFile:
    name: str
    content: bytes = field(repr=False)
    slot: UploadSlot | None = field(default=None, repr=False, compare=False)
    """Keeps the file's slot in use until the file has been parsed."""


@dataclass(eq=False)
class UploadQueue:
    """The slots that all sessions share."""

    capacity_bytes: int = 2 * MAX_BYTES
    """By default, one file of the maximum size can arrive while another is parsed."""
    chunk_timeout_seconds: float = 30.0
    """A file that has had no chunk for this long loses its slot to the next file."""
    has_http_route: bool = False
    """Whether the server also accepts chunks by HTTP, which is several times faster than a script run for each."""
    _slots: WeakSet[UploadSlot] = field(default_factory=WeakSet, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def acquire_slot(self, name: str, size: int) -> UploadSlot:
        with self._lock:
            for slot in list(self._slots):
                if (
                    slot.last_chunk_at is not None
                    and time.monotonic() - slot.last_chunk_at > self.chunk_timeout_seconds
                ):
                    slot.buffer.close()
                    self._slots.discard(slot)
            if sum(slot.size for slot in self._slots) + size > self.capacity_bytes:
                raise UploadQueueFullError
            self._slots.add(slot := UploadSlot(name, size))
            return slot

    def find_slot(self, token: str) -> UploadSlot | None:
        with self._lock:
            return next((slot for slot in self._slots if slot.token == token and slot.last_chunk_at is not None), None)

    def write_chunk(self, slot: UploadSlot, offset: int, content: bytes) -> bool:
        """Return whether the file is complete. Raises `UploadQueueFullError` if earlier chunks are lost."""
        with self._lock:
            if slot not in self._slots or slot.last_chunk_at is None or slot.buffer.seek(0, io.SEEK_END) < offset:
                raise UploadQueueFullError
            slot.buffer.seek(offset)
            slot.buffer.write(content)
            is_complete = slot.buffer.tell() >= slot.size
            slot.last_chunk_at = None if is_complete else time.monotonic()
            return is_complete


class UploadReceiver:
    """One session's file in transit. A new file replaces an incomplete one."""

    __slots__ = ("_queue", "_slot")

    def __init__(self, queue: UploadQueue) -> None:
        self._queue = queue
        self._slot: UploadSlot | None = None

    @property
    def http_token(self) -> str:
        """The token of the file in transit, or "" if its chunks cannot be sent by HTTP."""
        return self._slot.token if self._slot and self._queue.has_http_route else ""

    def receive_chunk(self, chunk: UploadChunk) -> UploadedFile | None:
        """Return the file if `chunk` completes it. A chunk may be repeated."""
        slot, self._slot = self._slot if chunk.offset else None, None
        content = _decode_chunk(chunk)
        if len(content) == chunk.size <= SMALL_FILE_BYTES:
            return UploadedFile(chunk.name, content)
        if not chunk.offset:
            slot = self._queue.acquire_slot(chunk.name, chunk.size)
        if slot is None or (slot.name, slot.size) != (chunk.name, chunk.size):
            raise UploadQueueFullError
        slot.inline_byte_count += len(content)
        if self._queue.write_chunk(slot, chunk.offset, content):
            return UploadedFile(chunk.name, slot.buffer.getvalue(), slot)
        self._slot = slot
        return None

    def cancel(self) -> None:
        self._slot = None


def _decode_chunk(chunk: UploadChunk) -> bytes:
    if chunk.size > MAX_BYTES:
        message = "{name} is larger than {limit} MB, which is the limit. Keep fewer rows or columns."
        raise InputError(format_message(message, name=chunk.name, limit=MAX_BYTES >> 20))
    try:
        content = base64.b64decode(chunk.content, validate=True)
        if 0 <= chunk.offset <= chunk.size - len(content):
            return content
    except ValueError:
        pass
    raise InputError(format_message("{name} was damaged on its way. Choose the file again.", name=chunk.name))
