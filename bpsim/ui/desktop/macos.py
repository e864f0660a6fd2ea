"""On macOS a shortcut is a small bundle in ~/Applications, and its Info.plist claims the project files."""

import plistlib
import shlex
import shutil
from pathlib import Path

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.project import SUFFIX
from bpsim.paths import app_program, resource

_TYPE = "app.bpsim.project"
_SCRIPT = "start-bpsim"

BUNDLE_KEYS = {
    "CFBundleIdentifier": "app.bpsim",
    "CFBundleName": "bpsim",
    "CFBundleLocalizations": ["en", "zh-Hans"],
    "CFBundleDocumentTypes": [
        {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [_TYPE]},
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _TYPE,
            "UTTypeDescription": "bpsim project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeIconFile": "bpsim.icns",
            "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.removeprefix(".")]},
        }
    ],
    "LSBackgroundOnly": False,
    "NSHighResolutionCapable": True,
}
"""The self-contained app has these too."""


def _bundle() -> Path:
    return Path.home() / "Applications" / "bpsim.app"


def _is_shortcut() -> bool:
    """The self-contained app has the same name, and must never be taken for one."""
    return (_bundle() / "Contents" / "MacOS" / _SCRIPT).exists()


def install(command: list[str]) -> str:
    if app_program():
        return _("Drag bpsim to the Applications folder. Its project files then open with a double click.")
    if _bundle().exists() and not _is_shortcut():
        raise InputError(_("{path} exists already, and is not a shortcut.").format(path=_bundle()))
    contents = _bundle() / "Contents"
    for name in ("MacOS", "Resources"):
        (contents / name).mkdir(parents=True, exist_ok=True)
    script = contents / "MacOS" / _SCRIPT
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    shutil.copyfile(resource("packaging", "bpsim.icns"), contents / "Resources" / "bpsim.icns")
    own = {"CFBundleExecutable": _SCRIPT, "CFBundleIconFile": "bpsim.icns", "CFBundlePackageType": "APPL"}
    (contents / "Info.plist").write_bytes(plistlib.dumps(BUNDLE_KEYS | own))
    return _("bpsim is now in {folder}, and its project files open with a double click.").format(
        folder=_bundle().parent
    )


def remove() -> bool:
    if found := _is_shortcut():
        shutil.rmtree(_bundle())
    return found
