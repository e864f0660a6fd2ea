"""What a student does in the window, on Linux and under Wine alike. Each step is judged by the files it leaves."""

import array
import ast
import contextlib
import csv
import json
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sample_files import GBK_COLUMNS, GBK_FILE, ROWS, WORKBOOK_COLUMNS
from sandbox import Sandbox, expect, report_text, wait_for
from screen import Screen

MAIN = ". bpsim$"
XOR_PROJECT = "异或 作业.bpsim"

# Places in the window, on a screen of 1366×768.
_SEVEN = [(0.66, 0.23), (0.70, 0.23), (0.75, 0.23), (0.73, 0.30), (0.71, 0.38), (0.69, 0.46)]
_LABEL_FIELD = (0.925, 0.54)


@contextlib.contextmanager
def running(box: Sandbox, screen: Screen, process: subprocess.Popen[str], status: int = 0) -> Iterator[None]:
    """Whatever happens inside must bring the process to an end."""
    with process:
        try:
            yield
            wait_for("the program to end", lambda: process.poll() is not None)
            expect(process.returncode == status, f"the program ended with status {process.returncode}")
        except AssertionError:
            screen.photograph("failure")
            raise
        finally:
            if process.poll() is None:
                box.kill(process)
            faults = "".join(log.read_text(encoding="utf-8") for log in box.home.rglob("bpsim.log"))
            expect(not faults, f"the window met a fault:\n{faults}")


@contextlib.contextmanager
def opened(box: Sandbox, screen: Screen, process: subprocess.Popen[str]) -> Iterator[None]:
    with running(box, screen, process):
        screen.find(MAIN)
        wait_for("the engine to be compiled", box.compiled, 300)
        yield
        screen.press(MAIN, "ctrl+q")


def choose_file(box: Sandbox, screen: Screen, key: str, title: str, file: Path) -> None:
    dialog = f"^{box.says(title)}"
    screen.copy(box.typed(file))
    screen.press(MAIN, key)
    screen.press(dialog, "ctrl+a", "ctrl+v", "Return")
    wait_for(f"the dialog to take {file.name}", lambda: not screen.windows(dialog))


def save_as(box: Sandbox, screen: Screen, project: Path) -> None:
    choose_file(box, screen, "ctrl+shift+s", "Save the project", project)
    screen.find(f"^{project.stem}.* bpsim$")


def save_until(screen: Screen, project: Path, what: str, holds: Callable[[dict[str, Any]], object]) -> dict[str, Any]:
    def look() -> dict[str, Any] | None:
        before = project.stat().st_mtime_ns
        screen.press(MAIN, "ctrl+s")
        wait_for("the project to be saved", lambda: project.stat().st_mtime_ns != before)
        document = json.loads(_member(project, "project.json"))
        return document if holds(document) else None

    return wait_for(what, look, 180)


def _member(project: Path, name: str) -> bytes:
    with zipfile.ZipFile(project) as archive:
        return archive.read(name)


def _numbers(project: Path, name: str) -> list[float]:
    header, values = _member(project, name)[10:].split(b"\n", 1)
    kind = {"<f8": "d", "<f4": "f", "|u1": "B"}[ast.literal_eval(header.decode())["descr"]]
    return array.array(kind, values).tolist()


def _progress(document: dict[str, Any]) -> dict[str, Any]:
    run = document["session"]["run"]
    return {"stop": "none", "epoch": 0} if run is None else document["runs"][run]["states"]["progress"][-1]


def _has_stopped(document: dict[str, Any]) -> bool:
    return _progress(document)["stop"] != "none"


def train_and_save(box: Sandbox, screen: Screen, project: Path) -> dict[str, Any]:
    screen.press(MAIN, "f", "space")
    save_as(box, screen, project)
    return save_until(screen, project, "training to end", _has_stopped)


def training_xor(box: Sandbox, screen: Screen, name: str = XOR_PROJECT) -> None:
    with opened(box, screen, box.start_window()):
        document = train_and_save(box, screen, box.work / name)
        screen.move_to_corner(MAIN)
        screen.photograph("xor")
    expect(document["data"][0]["settings"]["dataset"] == "xor", "the window did not start with XOR")
    expect(_progress(document)["stop"] == "goal", f"XOR was not learnt: {_progress(document)}")


def _import_and_report(box: Sandbox, screen: Screen, name: str, columns: list[str]) -> None:
    data = box.work / name
    project, report = box.work / f"{data.stem} 项目.bpsim", box.work / f"{data.stem} 报告.docx"
    with opened(box, screen, box.start_window()):
        choose_file(box, screen, "ctrl+i", "Choose a data file", data)
        screen.find(f"^{data.stem}.* bpsim$")
        [table] = train_and_save(box, screen, project)["tables"]
        screen.press(MAIN, *(f"ctrl+{tab}" for tab in range(9, 0, -1)))
        choose_file(box, screen, "ctrl+r", "Export", report)
        wait_for("the report", report.exists, 180)
        screen.photograph(data.suffix[1:])
    read = {column["name"]: tuple(_numbers(project, column["values"])) for column in table["columns"]}
    expect(read == dict(zip(columns, zip(*ROWS, strict=True), strict=True)), f"{name} was misread: {read}")
    text = report_text(report)
    for word in (*columns, box.says("Lab report")):
        expect(word in text, f"the report lacks “{word}”")


def a_gbk_file_and_its_report(box: Sandbox, screen: Screen) -> None:
    _import_and_report(box, screen, GBK_FILE, GBK_COLUMNS)


def a_spreadsheet_and_its_report(box: Sandbox, screen: Screen) -> None:
    _import_and_report(box, screen, "plane.xlsx", WORKBOOK_COLUMNS)


def drawing_a_digit(box: Sandbox, screen: Screen) -> None:
    project = box.work / "手写.bpsim"
    with opened(box, screen, box.start_window("--dataset", "mnist")):
        train_and_save(box, screen, project)
        shutil.copyfile(project, box.work / "digits.bpsim")
        screen.drag(MAIN, _SEVEN)
        screen.photograph("digit")
        screen.drag(MAIN, [_LABEL_FIELD])
        screen.press(MAIN, "7", "Return")
        document = save_until(screen, project, "the drawing", lambda each: each["tables"] and _has_stopped(each))
    [table] = document["tables"]
    expect(table["rows"] == 5001, "the drawing did not join the 5,000 digits")
    # The network from before the drawing, which has not been told what it is.
    pixels = _numbers(project, table["pixels"]["values"])[-784:]
    (box.work / "drawn.csv").write_text(",".join(str(each / table["pixels"]["divisor"]) for each in pixels))
    [answer] = csv.DictReader(box.run("predict digits.bpsim drawn.csv --lang en").splitlines())
    expect("7" in (value for name, value in answer.items() if "predicted" in name), f"the 7 was read as {answer}")


def reopening_by_double_click(box: Sandbox, screen: Screen) -> None:
    project, copy, compiled = box.work / XOR_PROJECT, box.work / "副本.bpsim", box.compiled()
    with opened(box, screen, box.double_click(project)):
        screen.find(f"^{project.stem} – bpsim$")
        save_as(box, screen, copy)
        screen.photograph("reopened")
    before, after = (_progress(json.loads(_member(each, "project.json"))) for each in (project, copy))
    expect(before["epoch"] == after["epoch"] > 0, f"the run came back as {after}, not {before}")
    expect(box.compiled() == compiled, "the window compiled the engine again")


def a_bad_file_without_a_terminal(box: Sandbox, screen: Screen) -> None:
    title = box.says("bpsim cannot start")
    with running(box, screen, box.start_window("absent.bpsim"), status=2):
        screen.find(title)
        screen.photograph("bad-file")
        screen.press(title, "Return")


WINDOW_STEPS = (
    training_xor,
    a_gbk_file_and_its_report,
    a_spreadsheet_and_its_report,
    drawing_a_digit,
    reopening_by_double_click,
    a_bad_file_without_a_terminal,
)
