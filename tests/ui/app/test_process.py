"""The window as a program of its own: its options, its faults and its exit status."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import bpsim
from bpsim.engine.runtime.kernel_cache import CACHE_VARIABLE
from bpsim.paths import log_file

# Runs the real command, and closes its window once the condition in the first argument holds.
PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from bpsim.cli import main

application, condition, ticks = QApplication([]), sys.argv[1], []

def look():
    window = next(each for each in application.topLevelWidgets() if hasattr(each, "worker"))
    ticks.append(None)
    status, snapshot = window.status, window.status.snapshot
    if eval(condition):
        print(status.playing, status.speed, snapshot.experiment.training.eta, window.status_line.message.text())
        timer.stop()
        window.close()

timer = QTimer(interval=20, timeout=look)
timer.start()
sys.exit(main(sys.argv[2:]))
"""


def _run(condition, options, **environment):
    command = [sys.executable, "-c", PROGRAM, condition, *options.split(), "--lang", "en"]
    environment = os.environ | {"PYTHONUTF8": "1"} | environment
    root = Path(bpsim.__file__).parents[1]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, encoding="utf-8", timeout=600)


def test_closing_while_training_flat_out_with_a_surface_under_way():
    condition = "window.panels.tabs.show('surface') or snapshot.position.epoch > 500"
    done = _run(condition, "--dataset spirals --goal 0 --epochs 1e12 --eta 0.002 --play --speed max")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert done.stdout.startswith("True inf 0.002 Training")


def test_closing_during_the_first_compilation(tmp_path):
    done = _run("len(ticks) > 10", "--lesson xor --play --speed 30", **{CACHE_VARIABLE: str(tmp_path)})
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert done.stdout.startswith("True 30.0 0.8 Compiling")
    assert not list(tmp_path.rglob("*.double"))


def test_an_error_in_a_slot_is_shown_and_training_goes_on():
    condition = "1 / 0 if len(ticks) < 3 else snapshot.stop_reason and window.faults.message.isVisible()"
    done = _run(condition, "--play --speed max")
    assert done.returncode == 0 and "Reached the goal" in done.stdout
    assert log_file().read_text(encoding="utf-8").count("ZeroDivisionError") == 1


@pytest.mark.parametrize("speed", ["0", "fast"])
def test_a_bad_speed_is_refused(speed):
    done = _run("True", f"--speed {speed}")
    assert done.returncode == 2 and done.stderr.startswith("bpsim: speed must be")
