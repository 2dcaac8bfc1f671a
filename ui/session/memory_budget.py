"""The bound on the memory that all sessions hold together.

The server's memory has three bounds: this one; `UploadQueue`, for files in transit; and `large_job_lock`, for working
memory. benchmarks/memory.py and benchmarks/uploads.py measure their sum.
"""

import threading
from dataclasses import dataclass, field
from typing import Protocol
from weakref import WeakSet

_NEGLIGIBLE_BYTES = 200_000
"""A consumer with no more evictable bytes than this is evicted last, because that gains little."""


class MemoryConsumer(Protocol):
    @property
    def byte_count(self) -> int:
        """All that it held when it was last measured."""

    @property
    def required_bytes(self) -> int:
        """The part that eviction must not release."""

    @property
    def eviction_rank(self) -> tuple[bool, float]:
        """Lower ranks are evicted first."""

    def evict_next(self) -> bool:
        """Release the least valuable item and update `byte_count`. Return False if nothing can be released now."""


@dataclass(eq=False)
class MemoryBudget:
    limit_bytes: float = 170e6
    evictable_limit_bytes: float = field(default=100e6, kw_only=True)
    """The evictable part of `limit_bytes`. It fills only with many sessions, whose connections take memory too."""
    reserve_bytes: float = 25e6
    """An addition to both limits for small consumers, so that large data cannot exclude them."""
    large_bytes: float = 3e6
    """The size above which a consumer, a data set or a file counts as large."""
    large_job_lock: threading.RLock = field(default_factory=threading.RLock, init=False)
    """Held while parsing a file or working on large data, so that one such job runs at a time."""
    export_lock: threading.RLock = field(default_factory=threading.RLock, init=False)
    """Held while building a file to download. Acquire it after `large_job_lock`, never before."""
    _accounting_lock: threading.RLock = field(default_factory=threading.RLock, init=False)
    _consumers: WeakSet[MemoryConsumer] = field(default_factory=WeakSet, init=False)

    def register_consumer(self, consumer: MemoryConsumer) -> None:
        with self._accounting_lock:
            self._consumers.add(consumer)

    @property
    def byte_count(self) -> int:
        with self._accounting_lock:
            return sum(consumer.byte_count for consumer in self._consumers)

    @property
    def required_bytes(self) -> int:
        with self._accounting_lock:
            return sum(consumer.required_bytes for consumer in self._consumers)

    def can_allocate(self, additional_bytes: int) -> bool:
        """Whether the consumers' `required_bytes` may grow by `additional_bytes`."""
        return additional_bytes <= 0 or self.required_bytes + additional_bytes <= self.limit_bytes

    def evict_to_limit(self, headroom_bytes: int = 0) -> None:
        """Evict from large consumers until `headroom_bytes` more would fit, and from small ones beyond the reserve."""
        with self._accounting_lock:
            target_bytes = min(self.limit_bytes, self.required_bytes + self.evictable_limit_bytes)
            self._evict_bytes(min(target_bytes, self.limit_bytes - headroom_bytes), self.large_bytes)
            self._evict_bytes(target_bytes + self.reserve_bytes, _NEGLIGIBLE_BYTES)
            self._evict_bytes(target_bytes + self.reserve_bytes, 0)

    def _evict_bytes(self, target_bytes: float, floor_bytes: float) -> None:
        """Reduce the total to `target_bytes`, but evict from no consumer with at most `floor_bytes` evictable."""
        excess_bytes = self.byte_count - target_bytes
        if excess_bytes <= 0:
            return
        for consumer in sorted(self._consumers, key=lambda consumer: consumer.eviction_rank):
            while excess_bytes > 0 and (before := consumer.byte_count) - consumer.required_bytes > floor_bytes:
                if not consumer.evict_next():
                    break
                excess_bytes -= before - consumer.byte_count
