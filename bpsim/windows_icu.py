"""Lets PySide6 6.10 and later start under Anaconda.

Their Qt needs Windows' own icuuc.dll. Anaconda has a library of that name whose functions are named differently, and
its folder is searched first. Windows does not search for a name that is loaded already.
"""

import contextlib
import os
import sys

_SEARCH_SYSTEM32 = 0x800


def load_system_icu() -> None:
    """It must come before any import of PySide6."""
    if sys.platform == "win32" and os.path.isdir(os.path.join(sys.base_prefix, "conda-meta")):
        with contextlib.suppress(OSError):  # Wine has none, and an earlier PySide6 needs none
            load_from_system("icuuc.dll")


def load_from_system(name: str) -> None:
    import ctypes

    ctypes.CDLL(name, winmode=_SEARCH_SYSTEM32)
