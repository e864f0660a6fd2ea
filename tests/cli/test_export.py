"""`bpsim export`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import bpsim
from bpsim.cli import main
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.project import save_project
from bpsim.lab.session.compare_commands import keep
from bpsim.lab.work.moment import Moment
from bpsim.lab.work.project import Project
from tests.lab.project.work import lesson_with_history, own_table, started, train


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = train(started(lesson="xor"), 5)
    keep(session, "first")
    save_project("xor.bpsim", session.project())
    return session


def test_a_script_runs_by_itself(project, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    assert main(["export", "xor.bpsim", "--to", "numpy", "-o", "run.py"]) == 0
    printed = subprocess.run([sys.executable, "run.py"], capture_output=True, text=True, check=True).stdout
    assert f"Epochs: 5\nRunning error: {project.snapshot().errors[0]:.10g}\n" in printed


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("--to matlab", "% A backpropagation network, 2-2-2-1"),
        ("--to pytorch", "# A backpropagation network, 2-2-2-1"),
        ("--to csv", "x₁,x₂,y,output y,predicted class,part\n0.0,0.0,0,"),
        ("--to csv --table errors", "epoch,training ½ SSE\n0,"),
        ("--to csv --table runs", "Run,Epochs,Ended by,½ SSE,Accuracy\nfirst,5,"),
    ],
)
def test_a_file_holds_what_standard_output_gets(project, capsys, options, start):
    assert main(["export", "xor.bpsim", *options.split()]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith(start)
    assert main(["export", "xor.bpsim", *options.split(), "-o", "out"]) == 0
    assert Path("out").read_text(encoding="utf-8") == "\ufeff" * ("csv" in options) + printed


@pytest.mark.parametrize(
    ("moment", "words"),
    [
        (lambda: Project(Moment(Experiment.create(lesson="sine"))), "After epoch 0,"),
        (lambda: lesson_with_history().project(), "changed on the way"),
    ],
)
def test_untrained_and_wound_back_projects(tmp_path, capsys, moment, words):
    save_project(path := tmp_path / "work.bpsim", moment())
    assert main(["export", str(path), "--to", "numpy"]) == 0
    printed = capsys.readouterr()
    assert words in printed.out
    assert ("does not train" in printed.err) == ("changed" in words)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("xor.bpsim", "--to"),
        ("xor.bpsim --to excel", "invalid choice"),
        ("xor.bpsim --to numpy --table weights", "--to csv only"),
        ("none.bpsim --to csv", "no such file"),
        ("xor.bpsim --to csv -o xor.bpsim", "the project itself"),
        ("xor.bpsim --to csv -o link.csv", "the project itself"),
        ("xor.bpsim --to csv -o other.bpsim", "name is for a project"),
        ("xor.bpsim --to csv -o nowhere/out.csv", "Cannot save nowhere/out.csv"),
        ("xor.bpsim --to csv -o .", "not an ordinary file"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(project, capsys, arguments, words):
    os.link("xor.bpsim", "link.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["export", *arguments.split()]) == 2
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_it_prints_utf8_and_loads_no_qt(tmp_path):
    save_project(path := tmp_path / "fruit.bpsim", own_table().project())
    code = "import sys; from bpsim.cli import main; sys.exit(main() or 'PySide6' in sys.modules)"
    command = [sys.executable, "-c", code, "export", path, "--to", "csv"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=Path(bpsim.__file__).parents[1], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert "绿" in done.stdout.decode()


@pytest.mark.parametrize(
    ("name", "runs"), [("xor.m", False), ("my run.m", False), ("实验.m", False), ("xor_2.m", True)]
)
def test_a_name_that_matlab_cannot_call_is_pointed_out(project, capsys, name, runs):
    assert main(["export", "xor.bpsim", "--to", "matlab", "-o", name]) == 0
    assert ("MATLAB cannot run" not in capsys.readouterr().err) == runs
