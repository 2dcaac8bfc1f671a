"""Everything that the server holds for one browser tab between requests."""

import math
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Self

from core import Dataset
from ui.session.browser_storage import BrowserStorage
from ui.session.dataset_store import BYTES_PER_ROW, DatasetStore
from ui.session.deep_size import measure_deep_size
from ui.session.memory_budget import MemoryBudget
from ui.session.result_cache import ResultCache
from ui.session.uploads import UploadQueue, UploadReceiver

_EXPORT_WORKING_BYTES = 40_000_000
_EXPORT_SWITCH_INTERVAL_SECONDS = 0.0002
"""Each socket call or thread handoff of another reply waits this long for the GIL. The default is 5 ms."""


class Session:
    """A `MemoryConsumer` whose `byte_count` is measured, not declared.

    After each request it measures all that is reachable from itself, so nothing that it holds can go uncounted.
    """

    __slots__ = (
        "__weakref__", "_cache", "_disconnected_at", "_is_in_request", "_last_used_at", "_lock", "budget", "byte_count",
        "datasets", "exported_files", "storage", "uploads",
    )  # fmt: skip

    def __init__(self, budget: MemoryBudget, upload_queue: UploadQueue, data: Dataset | None = None) -> None:
        self.budget = budget
        self.storage = BrowserStorage()
        self.datasets = DatasetStore(self.storage, budget, data)
        self.uploads = UploadReceiver(upload_queue)
        self.exported_files: dict[str, object] = {}
        """The latest file that was built, by its request's id."""
        self._cache = ResultCache()
        self._lock = threading.RLock()
        self._is_in_request = False
        self._last_used_at = time.monotonic()
        self._disconnected_at: float | None = None
        self.byte_count = 0
        budget.register_consumer(self)

    @classmethod
    def create_standalone(cls, data: Dataset | None = None) -> Self:
        """Return a session with no memory limit that shares nothing with a server, as in a notebook."""
        return cls(MemoryBudget(math.inf, evictable_limit_bytes=math.inf), UploadQueue(), data)

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the cached result of `compute`. It can be evicted at any time, so it must not hold state."""
        return self._cache.get_or_compute(key, compute)

    @contextmanager
    def lock_for_request(self) -> Iterator[None]:
        """Guard a request against eviction by other threads. Afterwards, measure the session and enforce the budget."""
        is_large = BYTES_PER_ROW * self.datasets.version.row_count > self.budget.large_bytes
        with self.budget.large_job_lock if is_large else nullcontext(), self._lock:
            self._is_in_request, self._last_used_at = True, time.monotonic()
            try:
                yield
            finally:
                self._cache.trim()
                self._measure_size()
                self.budget.evict_to_limit()
                self._is_in_request = False

    @contextmanager
    def lock_for_large_job(self, working_bytes: int = 0) -> Iterator[None]:
        """Evict until `working_bytes` fit, and count the job's results before the next job starts."""
        with self.budget.large_job_lock:
            self.budget.evict_to_limit(working_bytes)
            try:
                yield
            finally:
                self._measure_size()

    @contextmanager
    def lock_for_export(self) -> Iterator[None]:
        """Build one file at a time, evict until its working memory fits, and let other threads preempt it."""
        with self.budget.export_lock:
            self.budget.evict_to_limit(_EXPORT_WORKING_BYTES)
            switch_interval = sys.getswitchinterval()
            sys.setswitchinterval(_EXPORT_SWITCH_INTERVAL_SECONDS)
            try:
                yield
            finally:
                sys.setswitchinterval(switch_interval)
                self._measure_size()

    def mark_connected(self) -> None:
        self._disconnected_at = None

    def mark_disconnected(self) -> float:
        """Make everything evictable, and return the timestamp to pass to `expire`. It never blocks."""
        self._disconnected_at = timestamp = time.monotonic()
        return timestamp

    def expire(self, disconnected_at: float) -> None:
        """Release everything, unless the tab has reconnected since `disconnected_at`."""
        with self._lock:
            if self._disconnected_at == disconnected_at:
                self._cache.clear()
                self.exported_files.clear()
                self.storage.clear()
                self.datasets.unload()
                self.uploads.cancel()
                self._measure_size()

    @property
    def required_bytes(self) -> int:
        return self.datasets.required_bytes if self._disconnected_at is None else 0

    @property
    def eviction_rank(self) -> tuple[bool, float]:
        return self._disconnected_at is None, self._last_used_at

    def evict_next(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return False
        try:
            is_evicted = self._release_next()
            if is_evicted:
                self._measure_size()
            return is_evicted
        finally:
            self._lock.release()

    def _release_next(self) -> bool:
        if self._cache:
            self._cache.clear()
            return True
        if self.datasets.evict_next():
            return True
        if self._is_in_request:
            return False
        if self.exported_files:
            self.exported_files.clear()
            return True
        if self.datasets.discard_unapplied():
            return True
        if self.storage:  # The browser resends it with the next request.
            self.storage.clear()
            return True
        return not self.required_bytes and self.datasets.unload()

    def _measure_size(self) -> None:
        shared = self.budget, self.uploads  # `UploadQueue` bounds the files in transit.
        cached_bytes = self._cache.measure_size(excluded=[self, *shared])
        self.byte_count = cached_bytes + measure_deep_size(self, excluded=[self._cache, *shared])
