"""Writes a .lnk file through the shell's IShellLinkW. Qt's links take no arguments, and PowerShell may be forbidden."""

import contextlib
import ctypes
import subprocess
import sys
import uuid
from pathlib import Path

assert sys.platform == "win32"  # for the type checker

_SHELL_LINK, _I_SHELL_LINK, _I_PERSIST_FILE = (
    uuid.UUID(f"{number:08x}-0000-0000-c000-000000000046").bytes_le for number in (0x21401, 0x214F9, 0x10B)
)
_IN_PROCESS = 1
# The methods' places in their interfaces.
_QUERY_INTERFACE, _RELEASE, _SAVE = 0, 2, 6
_SET_WORKING_DIRECTORY, _SET_ARGUMENTS, _SET_ICON_LOCATION, _SET_PATH = 9, 11, 17, 20


def write_link(file: Path, command: list[str], icon: str, folder: Path) -> None:
    """Raises OSError if it fails."""
    link, storage = ctypes.c_void_p(), ctypes.c_void_p()
    with contextlib.ExitStack() as cleanup:
        if ctypes.windll.ole32.CoInitialize(None) >= 0:  # otherwise this thread has COM already, in another mode
            cleanup.callback(ctypes.windll.ole32.CoUninitialize)
        ctypes.oledll.ole32.CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, ctypes.byref(link))
        cleanup.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, command[0])
        _call(link, _SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
        _call(link, _SET_ICON_LOCATION, icon, 0)
        _call(link, _SET_WORKING_DIRECTORY, str(folder))
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(storage))
        cleanup.callback(_call, storage, _RELEASE)
        _call(storage, _SAVE, str(file), True)


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    kinds = [ctypes.c_wchar_p if isinstance(each, str) else ctypes.c_void_p for each in arguments]
    ctypes.WINFUNCTYPE(ctypes.HRESULT, *kinds)(place, "method")(interface, *arguments)
