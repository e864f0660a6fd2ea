"""Keeps whatever opens the window away from the settings and autosaves of the person who runs it."""

import os
import tempfile
from pathlib import Path

from bpsim.engine.runtime.kernel_cache import CACHE_VARIABLE, kernel_cache

# platformdirs reads the first three on Linux and macOS, and the others on Windows.
_VARIABLES = (
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_CONFIG_HOME",
    "WIN_PD_OVERRIDE_APPDATA",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA",
)


def use_private_folders(within=None):
    os.environ[CACHE_VARIABLE] = str(kernel_cache())  # or the engine would be compiled again
    within = Path(within or tempfile.mkdtemp())
    for name in _VARIABLES:
        (folder := within / name.lower()).mkdir()
        os.environ[name] = str(folder)
