"""A link in the Start menu, and a file type in the user's own part of the registry."""

import contextlib
import ctypes
import os
import sys
import winreg
from pathlib import Path

from bpsim.i18n import _
from bpsim.lab.project import SUFFIX
from bpsim.paths import app_program, resource
from bpsim.ui.desktop import windows_link

assert sys.platform == "win32"  # for the type checker

# resources/packaging/installer.nsi writes the same link and keys.
_CLASSES = "Software\\Classes\\"
_TYPE = "bpsim.project"
_ASSOCIATIONS_CHANGED = 0x08000000


def install(command: list[str]) -> str:
    icon = command[0] if app_program() else str(resource("packaging", "bpsim.ico"))
    _link().parent.mkdir(parents=True, exist_ok=True)
    windows_link.write_link(_link(), command, icon, Path.home())
    values = {
        _TYPE: _("bpsim project"),
        rf"{_TYPE}\DefaultIcon": f"{icon},0",
        rf"{_TYPE}\shell\open\command": " ".join(f'"{word}"' for word in [*command, "%1"]),
        SUFFIX: _TYPE,
    }
    for key, value in values.items():
        winreg.SetValue(winreg.HKEY_CURRENT_USER, _CLASSES + key, winreg.REG_SZ, value)
    _tell_explorer()
    return _("bpsim is now in the Start menu, and its project files open with a double click.")


def remove() -> bool:
    found = _link().exists()
    _link().unlink(missing_ok=True)
    with contextlib.suppress(FileNotFoundError):
        if winreg.QueryValue(winreg.HKEY_CURRENT_USER, _CLASSES + SUFFIX) == _TYPE:
            _delete_key(_CLASSES + SUFFIX)
    with contextlib.suppress(FileNotFoundError):
        _delete_key(_CLASSES + _TYPE)
        found = True
    _tell_explorer()
    return found


def _link() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "bpsim.lnk")


def _delete_key(key: str) -> None:
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        children = [winreg.EnumKey(opened, index) for index in range(winreg.QueryInfoKey(opened)[0])]
    for child in children:
        _delete_key(rf"{key}\{child}")
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def _tell_explorer() -> None:
    ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)
