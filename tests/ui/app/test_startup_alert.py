"""A window that cannot open says why in a dialog, but only when its message would otherwise be lost."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import bpsim

# Notes the text of any dialog in the file that the first argument names, and closes it.
PROGRAM = """
import os, pathlib, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from bpsim.cli import main

def look():
    if box := QApplication.activeModalWidget():
        pathlib.Path(sys.argv[1]).write_text(box.text(), encoding="utf-8")
        box.accept()

if sys.platform == "win32" and sys.stdout.isatty():  # as NUL claims to be; a double click gives no streams at all
    sys.stdout = sys.stderr = None
application = QApplication([])
os.environ["QT_QPA_PLATFORM"] = "minimal"
timer = QTimer(interval=20, timeout=look)
timer.start()
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.parametrize(
    ("command", "output", "shown"),
    [([], subprocess.DEVNULL, True), ([], subprocess.PIPE, False), (["train"], subprocess.DEVNULL, False)],
)
def test_a_bad_project(tmp_path, command, output, shown):
    project, seen = tmp_path / "broken.bpsim", tmp_path / "seen"
    project.write_text("not a project")
    arguments = [sys.executable, "-c", PROGRAM, seen, *command, project]
    done = subprocess.run(arguments, cwd=Path(bpsim.__file__).parents[1], stdout=output, stderr=output, timeout=120)
    assert (done.returncode, seen.exists()) == (2, shown)
    assert not shown or "broken.bpsim" in seen.read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack Qt's libraries")
def test_another_program_speaks_when_qt_cannot(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    (tmp_path / "zenity").write_text(f'#!/bin/sh\necho "$@" >"{tmp_path}/seen"\n')
    (tmp_path / "zenity").chmod(0o755)
    libraries = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', tmp_path)}"
    variables = os.environ | {"PATH": str(tmp_path), "LD_LIBRARY_PATH": libraries, "QT_QPA_PLATFORM": "minimal"}
    root, nowhere = Path(bpsim.__file__).parents[1], subprocess.DEVNULL
    done = subprocess.run([sys.executable, "-m", "bpsim"], cwd=root, env=variables, stdout=nowhere, stderr=nowhere)
    assert done.returncode == 2 and "libEGL.so.1" in (tmp_path / "seen").read_text()
