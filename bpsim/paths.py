"""Where bpsim finds its own files, and where it may write."""

import atexit
import contextlib
import functools
import os
import shutil
import sys
import tempfile
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
COMPILE_ARGUMENT = "--compile-engine"
"""With it, the program only compiles the kernels, for a window that is waiting."""


def app_program() -> Path | None:
    """The program that is running, if this is the self-contained app and not a Python with bpsim in it."""
    return Path(sys.executable) if getattr(sys, "frozen", False) else None


def resource(*parts: str) -> Path:
    """A path under `resources/`, which is inside an installed package and beside it in a clone."""
    installed = PACKAGE / "resources"
    return (installed if installed.is_dir() else PACKAGE.parent / "resources").joinpath(*parts)


def cache_folder() -> Path:
    return _writable(platformdirs.user_cache_path("bpsim", appauthor=False))


def log_file() -> Path:
    return _writable(platformdirs.user_log_path("bpsim", appauthor=False)) / "bpsim.log"


def draft_in(folder: Path) -> Path:
    """A name for a file that is not finished."""
    return folder / f".bpsim-{os.urandom(6).hex()}.tmp"


def check_writable(folder: Path) -> None:
    """On Windows `os.access` passes every folder, and `tempfile` tries 2³¹ names in a locked one (cpython#66305)."""
    probe = draft_in(folder)
    probe.touch(exist_ok=False)
    with contextlib.suppress(OSError):
        probe.unlink()


def _writable(folder: Path) -> Path:
    """`folder`, or a private temporary one on a locked-down lab machine."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        check_writable(folder)
    except OSError:
        return _scratch_folder()
    return folder


@functools.cache
def _scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="bpsim-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
