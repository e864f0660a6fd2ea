#!/usr/bin/env python3
"""Uses a built app as a lecturer would. On Linux that includes its window, which needs Xvfb, xdotool and xclip."""

import argparse
import json
import sys
import tempfile
import zipfile
from pathlib import Path

from notices import FILE_NAME
from sandbox import Sandbox, expect, report_text, run_steps
from screen import virtual_screen
from window_checks import WINDOW_STEPS


def training(box: Sandbox) -> None:
    result = json.loads(box.run("train --lesson xor --json --save xor.bpsim"))
    expect(result["stop_reason"] == "goal", f"XOR was not learnt: {result}")
    compiled = box.compiled()
    result = json.loads(box.run("train --dataset sine --method lm --epochs 50 --json", folder=box.home))
    expect(result["train"]["r2"] > 0.99, f"Levenberg-Marquardt did not fit the sine: {result}")
    expect(compiled and box.compiled() == compiled, "a start from another folder compiled the engine again")
    expect("absent.bpsim" in box.run("train absent.bpsim", status=2), "a missing file was not named")


def data_files(box: Sandbox) -> None:
    for name in ("plane.mat", "plane.xlsx"):
        found = json.loads(box.run(f"inspect {name} --json"))
        expect([column["sum"] for column in found["columns"]] == [56, 56, 168], f"{name} was misread: {found}")
    result = json.loads(box.run("train --data plane.xlsx --save plane.bpsim --json"))
    expect(result["train"]["r2"] > 0.9, f"the spreadsheet was not learnt: {result}")
    expect(len(box.run("predict plane.bpsim plane.xlsx").splitlines()) == 65, "not every row was predicted")


def sweeps_and_scripts(box: Sandbox) -> None:
    cells = json.loads(box.run("sweep --lesson xor --vary eta=0.5,0.9 --seeds 3 --json"))["cells"]
    expect([cell["runs"] for cell in cells] == [3, 3], f"the sweep is incomplete: {cells}")
    expect("import numpy" in box.run("export xor.bpsim --to numpy"), "no script was exported")


def reports(box: Sandbox) -> None:
    box.run("report plane.bpsim -o report.pdf")
    expect((box.work / "report.pdf").read_bytes().startswith(b"%PDF"), "report.pdf is not a PDF")
    box.run("report plane.bpsim -o report.docx --lang zh")
    expect("学习率" in report_text(box.work / "report.docx"), "the report is not in Chinese")
    box.run("slides --lesson by-hand -o slides.pptx")
    with zipfile.ZipFile(box.work / "slides.pptx") as slides:
        expect(any("notesSlide" in name for name in slides.namelist()), "the slides have no notes")
    box.run("animate xor.bpsim -o xor.gif --seconds 1")
    expect((box.work / "xor.gif").read_bytes().startswith(b"GIF89a"), "xor.gif is not a GIF")


def contents(box: Sandbox) -> None:
    notices = next(box.app.rglob(FILE_NAME)).read_text(encoding="utf-8").lower()
    libraries = ("python-docx", "python-pptx", "lxml")
    for name in ("python 3", "numpy", "llvmlite", "pyside6", *libraries, "gnu lesser general public"):
        expect(name in notices, f"the notices lack {name}")
    for pattern in ("qtbase_zh_CN.qm", "*qsvgicon*"):
        expect(any(box.app.rglob(pattern)), f"the app lacks {pattern}")


COMMAND_STEPS = (training, data_files, sweeps_and_scripts, reports, contents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="The app's folder: dist/bpsim, or dist/bpsim.app on macOS.")
    parser.add_argument("--screenshots", type=Path, help="A folder for pictures of the window. Needs ImageMagick.")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        box = Sandbox(options.app.resolve(), Path(scratch))
        if sys.platform == "linux":  # the window goes first, so that it is the one to compile
            with virtual_screen(box, options.screenshots) as screen:
                failures += run_steps(WINDOW_STEPS, box, screen)
        failures += run_steps(COMMAND_STEPS, box)
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
