"""The PyInstaller recipe, which build.py runs in an environment where bpsim is installed."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from bpsim.ui.desktop.macos import BUNDLE_KEYS

HERE = Path(SPECPATH)
sys.path.append(SPECPATH)

import notices
import trimming
from build import OLDEST_MACOS

found = Analysis(
    [str(HERE / "start.py")],
    # SciPy's compiled modules import this by name.
    hiddenimports=["scipy._cyutility"],
    excludes=trimming.UNUSED_MODULES,
    datas=[*(file for name in ("bpsim", "docx", "pptx") for file in collect_data_files(name)), *copy_metadata("numba")],
    module_collection_mode={
        # kernel_cache.py names the cache after these sources. A package's mode holds for all that is in it.
        "bpsim.engine.kernels": "py",
        "bpsim.engine.job_record": "py",
        "bpsim.engine.layout": "py",
        # It finds its templates by way of docx/parts/.., so that folder must exist.
        "docx.parts": "pyz+py",
        # Likewise by way of pptx/oxml/.., for the speaker's notes.
        "pptx.oxml": "pyz+py",
    },
)
files = [entry for entry in found.binaries + found.datas if trimming.is_wanted(entry[0])]
binaries = [entry for entry in files if entry[2] in ("BINARY", "EXTENSION")]
others = [entry for entry in files if entry not in binaries]
binaries = trimming.without_orphans(binaries, lambda file: [Path(name).name for name, _path in get_imports(file)])
files = trimming.without_dead_links(binaries + others)

notice = Path(workpath) / notices.FILE_NAME
notice.write_text(notices.text([*files, *found.pure, *found.scripts]), encoding="utf-8")

archive = PYZ(found.pure)
icon = {"win32": str(HERE / "bpsim.ico"), "darwin": str(HERE / "bpsim.icns")}.get(sys.platform)


def version_resource(name):
    """What Windows shows in a file's properties, the Task Manager and Open with."""
    from PyInstaller.utils.win32 import versioninfo as info

    release = version("bpsim")
    numbers = (*map(int, release.split(".")), 0)
    texts = {"ProductName": "bpsim", "FileDescription": name, "OriginalFilename": f"{name}.exe"}
    texts |= {"ProductVersion": release, "FileVersion": release}
    english, utf_16 = 0x0409, 1200
    table = info.StringTable(f"{english:04X}{utf_16:04X}", [info.StringStruct(*each) for each in texts.items()])
    parts = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [english, utf_16])])]
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), parts)


def program(name, console):
    # The manifest says nothing of DPI: Qt makes the process aware of each monitor's, which a manifest would forbid.
    details = version_resource(name) if sys.platform == "win32" else None
    return EXE(
        archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, version=details, upx=False
    )


programs = [program("bpsim", console=False)]
if sys.platform == "win32":  # where a program has either a console or none
    programs.append(program("bpsim-cli", console=True))

folder = COLLECT(*programs, files, name="bpsim", upx=False)
trimming.strip_symbols(Path(folder.name))
Path(folder.name, notice.name).write_bytes(notice.read_bytes())
if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(notice.name, str(notice), "DATA")],
        name="bpsim.app",
        icon=icon,
        version=version("bpsim"),
        bundle_identifier=BUNDLE_KEYS["CFBundleIdentifier"],
        info_plist=BUNDLE_KEYS | {"LSMinimumSystemVersion": OLDEST_MACOS},
    )
