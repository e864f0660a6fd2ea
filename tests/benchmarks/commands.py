"""Whole commands from start to exit, and the launch of the window. Medians of three.

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.commands
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from bpsim.engine.runtime.kernel_cache import CACHE_VARIABLE
from tests.benchmarks.timing import print_row
from tests.user_folders import use_private_folders

# The real command, which reports its first paint and the moment that it can train.
LAUNCH = """
import sys, time
from bpsim.cli import main
from bpsim.ui.app import window

def paintEvent(self, _event, seen=[]):
    seen or seen.append(print(time.time()))

def refresh(self, refresh=window.Window.refresh):
    refresh(self)
    if self.status.snapshot.ready and self.isVisible():
        print(time.time())
        self.close()

window.Window.paintEvent, window.Window.refresh = paintEvent, refresh
sys.exit(main([]))
"""
COMMANDS = (
    "train --lesson xor --save xor.bpsim",
    "train --dataset digits --save digits.bpsim",
    "train --lesson xor --seed 3 --advise",
    "sweep --lesson xor --seeds 1000",
    "inspect large.csv",
    "train --data large.csv --epochs 10 --save large.bpsim",
    "predict large.bpsim large.csv",
    "export xor.bpsim --to numpy",
    "export large.bpsim --to csv -o out.csv --force",
    "report xor.bpsim -o out.docx --force",
    "report large.bpsim -o out.pdf --force",
    "slides --lesson xor -o out.pptx --force",
    "slides --lesson digits -o out.pdf --force",
    "animate xor.bpsim -o out.gif --force",
    "animate digits.bpsim -o out.gif --force",
)


def launch(environment):
    started = time.time()
    done = subprocess.run([sys.executable, "-c", LAUNCH], env=environment, capture_output=True, check=True)
    return [float(word) - started for word in done.stdout.split()[:2]]


def main():
    with tempfile.TemporaryDirectory() as folder:
        use_private_folders(folder)
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        print_row("Launch", "Window painted, s", "Ready to train, s", header=True)
        print_row("The very first", *(f"{each:.2f}" for each in launch(environment | {CACHE_VARIABLE: folder})))
        print_row("Later", *(f"{each:.2f}" for each in np.median([launch(environment) for _ in range(3)], axis=0)))

        inputs = np.random.default_rng(0).normal(size=(100_000, 19))
        names = ",".join(f"c{number}" for number in range(20))
        table = np.column_stack([inputs, np.sin(inputs[:, :3]).sum(axis=1)])
        np.savetxt(Path(folder, "large.csv"), table, "%.5f", ",", header=names, comments="")
        print_row("Command", "Seconds", header=True)
        for command in COMMANDS:
            times = []
            for _ in range(3):
                started, whole = time.perf_counter(), [sys.executable, "-m", "bpsim", *command.split()]
                subprocess.run(whole, cwd=folder, env=environment, capture_output=True, check=True)
                times.append(time.perf_counter() - started)
            print_row(f"`bpsim {command}`", f"{statistics.median(times):.2f}")


if __name__ == "__main__":
    main()
