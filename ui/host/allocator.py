"""Allocator settings that make the process return freed memory to the operating system."""

import ctypes
import os
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def configure_allocators() -> None:
    """Each script run is a new thread, and by default Arrow and glibc retain the memory that a thread has freed.

    Call this before Arrow's first allocation.
    """
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**18)
        libc.mallopt(_M_ARENA_MAX, 1)
