"""Output that is redirected, piped or missing, as it is on Windows."""

import os
import subprocess
import sys

import pytest

from bpsim.cli import main
from bpsim.paths import PACKAGE

# Python's own choice on a Chinese Windows, made here so that every system tests it.
_START = "import sys; sys.stdout.reconfigure(encoding='{}'); from bpsim.cli.streams import *; prepare_streams(); "
TEXT = "R² ½ x₁ −η 温度"


def run(code, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    return subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, env=environment, check=True, **options)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "rows.csv").write_text("宽,类\n" + "1,甲\n2,乙\n" * 5, encoding="utf-8")
    path = str(tmp_path / "rows.bpsim")
    assert main(["train", "--data", str(tmp_path / "rows.csv"), "--epochs", "2", "--save", path]) == 0
    return path


def test_a_file_gets_every_character(tmp_path):
    with (tmp_path / "out.txt").open("wb") as file:
        run(_START.format("cp936") + f"print({TEXT!a})", stdout=file)
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == TEXT + "\n"


@pytest.mark.parametrize(("page", "expected"), [("cp936", "R^2 1/2 x1 -η 温度"), ("cp1252", "R² ½ x1 -eta ??")])
def test_a_pipe_has_spelled_out_what_its_code_page_lacks(page, expected):
    assert run(_START.format(page) + f"print({TEXT!a})", capture_output=True).stdout.decode(page).strip() == expected


@pytest.mark.parametrize("command", ["export {project} --to csv", "predict {project} {rows}"])
def test_csv_has_one_byte_order_mark_on_windows_and_none_elsewhere(project, tmp_path, command):
    arguments = [word.format(project=project, rows=tmp_path / "rows.csv") for word in command.split()]
    for _twice in range(2):
        with (tmp_path / "out.csv").open("ab") as file:
            run(f"from bpsim.cli import main; main({arguments!a})", stdout=file)
    text = (tmp_path / "out.csv").read_bytes().decode()
    assert text.count("\ufeff") == text.startswith("\ufeff") == (sys.platform == "win32")
    assert "甲" in text and "\r\r" not in text


def test_a_command_works_with_no_streams_at_all(project, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["export", project, "--to", "csv"]) == 0
    assert main(["export", project + ".absent", "--to", "csv"]) == 2
    sys.stdout.close()
    sys.stderr.close()


def test_a_reader_that_has_gone_is_no_error(project):
    reading, writing = os.pipe()
    os.close(reading)
    code = f"import sys; from bpsim.cli import main; sys.exit(main(['export', {project!a}, '--to', 'numpy']))"
    with open(writing, "wb") as pipe:
        assert b"Error" not in run(code, stdout=pipe, stderr=subprocess.PIPE).stderr
