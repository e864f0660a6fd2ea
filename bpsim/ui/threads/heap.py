"""Keeps a long session's memory low on Linux, where glibc holds on to what has been freed."""

import ctypes
import platform
import time

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BYTES = 2 * 2**20
_LEAST_REST, _COOLDOWN = 0.05, 20  # seconds, and times the length of the last trim

_glibc = ctypes.CDLL(None) if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc" else None


def use_one_heap() -> None:
    """Otherwise each thread gets its own, and none can use what the others have freed. Call it before any starts."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)
        # A large array gets pages of its own, which cost nothing until they are written. glibc would raise this
        # bound to 32 MB, and clear the matrices of every lm trainer that is made only to be looked at.
        _glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 8 * _LARGE_BYTES)
        # Where a large array has once been, the heap would go on growing in pages of 2 MB.
        from numpy._core import multiarray

        multiarray._set_madvise_hugepage(False)  # type: ignore[attr-defined]


class HeapTrimmer:
    def __init__(self) -> None:
        self._due = 0.0

    def trim(self) -> None:
        """Gives free pages back to the system, unless that has just been done."""
        if _glibc and time.monotonic() > self._due:
            started = time.thread_time()
            _glibc.malloc_trim(0)
            self._due = time.monotonic() + max(_LEAST_REST, _COOLDOWN * (time.thread_time() - started))
