"""What the app leaves out. check.py shows whether it can do without."""

import fnmatch
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its place in the app, its source and its kind."""

_UNUSED = {
    "": "_curses _sqlite3 _ssl _hashlib curses doctest lib2to3 pdb pip pkg_resources pydoc_data readline setuptools"
    " sqlite3 ssl tkinter xmlrpc",
    "bpsim.": "toolbox",
    "lxml.": "html isoschematron objectify",
    "numba.": "pycc testing tests np.ufunc.omppool np.ufunc.tbbpool",
    "numpy.": "distutils",
    "PySide6.": "QtDBus QtNetwork QtPrintSupport QtQml QtTest QtUiTools",
    "pyqtgraph.": "canvas console dockarea examples flowchart jupyter opengl",
    # SciPy is here for one LAPACK routine, for .mat files, and for finding the marks on a page.
    "scipy.": "cluster constants datasets differentiate fft fftpack integrate interpolate odr optimize signal"
    " spatial stats sparse.csgraph sparse.linalg io._fast_matrix_market._fmm_core",
}
UNUSED_MODULES = [package + name for package, names in _UNUSED.items() for name in names.split()]

# Input methods and the portal's file dialogs stay. The GTK theme would bring all of GTK with it.
_QT_PLUGINS = (
    "iconengines/*",
    "imageformats/*qsvg*",
    "imageformats/*qjpeg*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    *(f"platforms/*q{name}*" for name in ("cocoa", "offscreen", "wayland", "windows", "xcb")),
    "platformthemes/*portal*",
    "styles/*",
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
)
_UNUSED_FILES = (
    "bpsim/resources/packaging/*",
    "bpsim/resources/translations/*.po",
    "bpsim/resources/translations/*.pot",
    "pyqtgraph/colors/maps/*",
    "pyqtgraph/icons/peegee/*",
    "*/opengl32sw.dll",
    # The C runtime is a part of Windows 10, which ignores an app's own copy.
    "ucrtbase.dll",
    "api-ms-win-*",
)
# The system's graphics drivers and font settings are made for its own copies, which may be newer than ours.
_FROM_THE_SYSTEM = tuple(
    f"lib{name}.so*"
    for name in "stdc++ gcc_s fontconfig freetype png16 brotli* expat X11 X11-xcb Xau Xdmcp bsd md".split()  # noqa: SIM905
)


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def is_wanted(place: str) -> bool:
    place = Path(place).as_posix()
    if place.startswith("PySide6/") and "/plugins/" in place:
        return _matches(place.partition("/plugins/")[2], _QT_PLUGINS)
    if place.startswith("PySide6/") and "/translations/" in place:
        return place.endswith("/qtbase_zh_CN.qm")
    return not _matches(place, _UNUSED_FILES + _FROM_THE_SYSTEM)


def _is_only_ever_linked(place: str) -> bool:
    """Qt's libraries and the system's. Others, such as LLVM and Python's own, are loaded by name."""
    name = Path(place).name
    is_top_level = name == place and name.startswith("lib") and ".so" in name and not name.startswith("libpython")
    return is_top_level or _matches(name, ["libQt6*", "Qt6*.dll", "libicu*"])


def without_orphans(binaries: list[Entry], linked_by: Callable[[str], Iterable[str]]) -> list[Entry]:
    """Drops the libraries that came only for something that has been left out."""
    spare = {Path(entry[0]).name.lower(): entry for entry in binaries if _is_only_ever_linked(entry[0])}
    kept = [entry for entry in binaries if not _is_only_ever_linked(entry[0])]
    for _place, source, _kind in kept:  # which grows on the way
        kept += [spare.pop(name) for name in map(str.lower, linked_by(source)) if name in spare]
    return kept


def without_dead_links(entries: list[Entry]) -> list[Entry]:
    places = {Path(place) for place, _source, kind in entries if kind != "SYMLINK"}

    def is_dead(place: str, target: str, kind: str) -> bool:
        # Links within a macOS framework lead to folders and to other links.
        if kind != "SYMLINK" or ".framework" in target + place:
            return False
        return Path(os.path.normpath(Path(place).parent / target)) not in places

    return [entry for entry in entries if not is_dead(*entry)]


def strip_symbols(folder: Path) -> None:
    """From Python and LLVM only: `strip` damages the libraries that were patched on their way into a wheel."""
    if sys.platform == "linux":
        patterns = ("libpython*", "libllvmlite.so", "lib-dynload/*.so")
        files = [file for pattern in patterns for file in folder.rglob(pattern) if not file.is_symlink()]
        subprocess.run(["strip", "--strip-unneeded", *files], check=True)
