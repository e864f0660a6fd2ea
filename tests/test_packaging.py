"""The parts of the app's recipe that need no build. resources/packaging/check.py tests a built app."""

import ast
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import numpy
import PySide6
import pytest
from packaging.requirements import Requirement

import bpsim
from resources.packaging import build, notices, trimming


def imports_of(source):
    for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_bpsim_imports_nothing_that_the_app_leaves_out():
    sources = [file for file in Path(bpsim.__file__).parent.rglob("*.py") if file.parent.name != "toolbox"]
    imported = {name for source in sources for name in imports_of(source)}
    assert "scipy.io.loadmat" in imported
    assert not [name for name in imported if f"{name}.".startswith(tuple(f"{n}." for n in trimming.UNUSED_MODULES))]


@pytest.mark.parametrize(
    ("place", "wanted"),
    [
        ("PySide6/Qt/plugins/platforms/libqoffscreen.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/translations/qtbase_zh_CN.qm", True),
        ("bpsim/resources/translations/zh/LC_MESSAGES/bpsim.mo", True),
        ("PySide6/Qt/plugins/platformthemes/libqgtk3.so", False),
        ("PySide6/Qt/translations/qtbase_de.qm", False),
        ("libstdc++.so.6", False),
        ("VCRUNTIME140.dll", True),
        ("ucrtbase.dll", False),
        ("api-ms-win-crt-math-l1-1-0.dll", False),
    ],
)
def test_which_files_stay(place, wanted):
    assert trimming.is_wanted(place) == wanted


def test_a_library_stays_only_if_something_that_stays_needs_it():
    needs = {"QtGui.so": ["libQt6Gui.so.6"], "libQt6Gui.so.6": ["libz.so.1"], "libQt6Pdf.so.6": ["libtiff.so.6"]}
    names = ["libz.so.1", "libtiff.so.6", "libQt6Gui.so.6", "libQt6Pdf.so.6", "QtGui.so", "libpython3.11.so"]
    kept = trimming.without_orphans([(name, name, "BINARY") for name in names], lambda name: needs.get(name, []))
    assert {entry[0] for entry in kept} == {"QtGui.so", "libQt6Gui.so.6", "libz.so.1", "libpython3.11.so"}


def test_the_notices_cover_what_was_collected_and_no_more():
    text = notices.text([("", numpy.__file__, "PYMODULE"), ("", PySide6.__file__, "PYMODULE")])
    assert "NumPy Developers" in text and "PYTHON SOFTWARE FOUNDATION LICENSE" in text
    assert f"version {PySide6.__version__}" in text and "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert f"numba {metadata.version('numba')}" not in text


@pytest.mark.skipif(sys.platform != "linux", reason="Only there are the system's libraries collected")
def test_a_library_with_no_known_licence_stops_the_build(tmp_path):
    (library := tmp_path / "libstranger.so.1").touch()
    with pytest.raises(SystemExit, match="libstranger"):
        notices.text([(library.name, str(library), "BINARY")])


def test_the_libraries_of_windows_python_get_their_notices(tmp_path):
    libraries = [tmp_path / name for name in ("libbz2.dll", "VCRUNTIME140_1.dll", "stranger.dll")]
    for library in libraries:
        library.touch()
    entries = [(library.name, str(library), "BINARY") for library in libraries]
    text = notices.text(entries[:2])
    assert "VCRUNTIME140_1.dll, libbz2.dll" in text and "Julian R Seward" in text and "Microsoft Visual C++" in text
    with pytest.raises(SystemExit, match=r"stranger\.dll"):
        notices.text(entries)


@pytest.mark.parametrize(
    ("system", "machine", "free"),
    [
        ("win32", "AMD64", set()),
        ("linux", "x86_64", set()),
        ("darwin", "arm64", set()),
        ("darwin", "x86_64", {"numba", "numpy"}),
    ],
)
def test_the_app_is_built_with_versions_that_bpsim_allows(system, machine, free):
    pinned = dict(line.split("==") for line in build.tested_versions((3, 12), system, machine) if "==" in line)
    project = tomllib.loads((build.PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = {
        each.name.lower(): each.specifier
        for each in map(Requirement, project["dependencies"])
        if not each.marker or each.marker.evaluate({"sys_platform": system, "platform_machine": machine})
    }
    assert needed.keys() - pinned.keys() == free
    assert [name for name in needed.keys() - free if pinned[name] not in needed[name]] == []
