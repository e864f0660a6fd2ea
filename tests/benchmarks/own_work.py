"""Users' own files from the import to the report, in the window, on the command line and in Python.

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.own_work [part of a file's name]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

import bpsim
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from bpsim.ui.tabs.tab_panel import TABS
from tests.benchmarks.timing import print_row
from tests.benchmarks.window import started_window, wait, wait_until

COMMANDS = (
    "train --data measured-1000x20.csv --method scg",
    "train --data measured-1000x20.csv --method br --hidden 8",
    "train --data measured-1000x20.csv --init ga",
    "train --data measured-1000x20.csv --init pso",
    "sweep --data measured-1000x20.csv --vary hidden=4:8 --seeds 2 --folds 5",
    "predict series-20000.csv.bpsim --ahead 1000",
    "predict pictures-3000.bpsim pictures-3000",
    "worksheet --students class-120.csv -o week --force",
    "mark week handed-in.csv",
)


def measured(rows, width, classes):
    """With a header, a column of words, and a gap in every twentieth row."""
    random = np.random.default_rng(rows)
    inputs = random.normal(size=(rows, width - 2)) * random.uniform(0.1, 50, width - 2)
    sites, (a, b, c) = random.integers(3, size=rows), (inputs / inputs.std(axis=0)).T[:3]
    target = np.sin(a) + b * c + sites + random.normal(0, 0.2, rows)
    target = np.array(["low", "fair", "high"])[np.digitize(target, (0.3, 1.7))] if classes else target.round(3)
    cells = [
        [*row, "ABC"[site], y] for row, site, y in zip(inputs.round(3).tolist(), sites, target.tolist(), strict=True)
    ]
    for row in cells[::20]:
        row[1] = ""
    return [[*(f"sensor {number}" for number in range(width - 2)), "site", "result"], *cells]


def series(rows):
    steps, noise = np.arange(rows), np.random.default_rng(rows).normal(size=rows)
    values = 100 + 30 * steps / rows + 10 * np.sin(steps * np.pi / 12) + noise
    return [["time", "load"], *zip(np.datetime64("2020-01-01T00:00") + 60 * steps, values.round(2), strict=True)]


def write_csv(name, rows):
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def write_files():
    tables = {
        "measured-150x6.csv": measured(150, 6, True),
        "measured-1000x20.csv": measured(1000, 20, False),
        "measured-50000x30.csv": measured(50_000, 30, True),
        "series-150.csv": series(150),
        "series-20000.csv": series(20_000),
        "class-120.csv": [["id"], *([20270001 + number] for number in range(120))],
    }
    for name, rows in tables.items():
        write_csv(name, rows)
    book = openpyxl.Workbook()
    for row in measured(5000, 15, False):
        book.active.append(row)
    book.save("measured-5000x15.xlsx")
    digits = bpsim.load_dataset("mnist")
    for count in (100, 3000):
        for row in np.random.default_rng(0).choice(len(digits), count, replace=False):
            (folder := Path(f"pictures-{count}", str(digits.labels[row]))).mkdir(parents=True, exist_ok=True)
            picture = Image.fromarray((255 - 255 * digits.inputs[row]).astype(np.uint8).reshape(28, 28))
            picture.resize((96, 96)).save(folder / f"{row}.png")
    return [*list(tables)[:-1], "measured-5000x15.xlsx", "pictures-100", "pictures-3000"]


def hand_in():
    """The class's answers, of which one in five has the wrong sign."""
    students, random = (
        json.loads(next(Path("week").rglob("key.json")).read_text())["students"],
        np.random.default_rng(0),
    )
    rows = [["id", *students[0]["answers"]]]
    for each in students:
        rows.append(
            [each["id"], *(round(x, 4) * random.choice([1, -1], p=[0.8, 0.2]) for x in each["answers"].values())]
        )
    write_csv("handed-in.csv", rows)


def seconds(work):
    started = time.perf_counter()
    work()
    return f"{time.perf_counter() - started:.2f}"


def command(words):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    whole = [sys.executable, "-m", "bpsim", *words.split()]
    return seconds(lambda: subprocess.run(whole, env=environment, capture_output=True, check=True))


class Pulse:
    """Notes the longest time for which the window's thread could not have answered a click."""

    def __init__(self):
        self._last, self.longest = time.perf_counter(), 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self._beat)
        self._timer.start()

    def _beat(self):
        last, self._last = self._last, time.perf_counter()
        self.longest = max(self.longest, self._last - last)

    def during(self, work):
        self._last, self.longest = time.perf_counter(), 0.0
        taken = seconds(work)
        wait(0.15)
        return f"{taken} ({1000 * self.longest:.0f})"


def in_the_window(window, pulse, name):
    def is_current():
        return window.worker.is_current(window.status)

    def load():
        before = window.status.snapshot.problem
        window.open_file(name)
        wait_until(lambda: window.status.snapshot.problem is not before and not window.data_strip.jobs.busy)

    def train():
        window.worker.send(Session.set_speed, FLAT_OUT)
        window.worker.send(Session.play)
        wait_until(lambda: is_current() and not window.status.playing)

    def visit_tabs():
        for tab in TABS:
            window.panels.tabs.show(tab)
            wait(0.3)
        window.panels.tabs.show("weights")

    def report():
        window.commands.export_menu.actions()[0].trigger()
        wait_until(QApplication.activeModalWidget)
        dialog, path = QApplication.activeModalWidget(), Path(f"{name}.docx").absolute()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        wait_until(path.exists)

    loaded, trained, visited, reported = map(pulse.during, (load, train, visit_tabs, report))
    return loaded, trained, visited.split()[1], reported


def main():
    os.chdir(tempfile.mkdtemp(prefix="bpsim-own-work-"))
    names = [name for name in write_files() if all(word in name for word in sys.argv[1:])]
    bpsim.run_experiment(lesson="xor")
    outside = {
        name: (
            seconds(lambda name=name: bpsim.run_experiment(data=name, progress=False)),
            command(f"train --data {name} --save {name}.bpsim"),
            command(f"report {name}.bpsim -o {name}.pdf"),
        )
        for name in names
    }
    window, pulse = started_window(), Pulse()
    print_row("File", "Python", "`train`", "`report`", "Window: import", "train", "tabs", "report", header=True)
    for name in names:
        print_row(name, *outside[name], *in_the_window(window, pulse, name))
    window.projects.close()
    window.close()
    if not sys.argv[1:]:
        print_row("Command", "Seconds", header=True)
        for words in COMMANDS:
            if words.startswith("mark"):
                hand_in()
            print_row(f"`bpsim {words}`", command(words))


if __name__ == "__main__":
    main()
