"""From a data file to a saved project to predictions, on the command line and in Python."""

import csv
import io
import json
import os
import re
from dataclasses import replace
from pathlib import Path

import docx
import numpy as np
import pytest

import bpsim
from bpsim.cli import main
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.project import open_project, save_project
from bpsim.lab.session.session import Session
from tests.lab.project.work import pack, unpack

PUBLIC = (folder := os.environ.get("BPSIM_SHARED_FILES")) and os.path.join(folder, "public")
FRUIT = "kind,size,colour\n" + "".join(
    f"{('cherry', 'melon', '苹果')[n % 3]},{(2, 20, 8)[n % 3] + n / 50},{('red', 'green')[n % 2]}\n" for n in range(60)
)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs in a folder that has squares.csv and fruit.csv."""
    monkeypatch.chdir(tmp_path)
    Path("squares.csv").write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(1, 101)))
    Path("fruit.csv").write_text(FRUIT, encoding="gbk")

    def run(line, *more, status=0):
        found = main([*line.split(), *more])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


def predict(command, text, status=0):
    Path("new.csv").write_text(text, encoding="utf-8")
    printed = command("predict model.bpsim new.csv", status=status)
    return list(csv.reader(io.StringIO(printed.out.removeprefix("\ufeff")))), printed.err


def test_squares_with_defaults(command):
    command("train --data squares.csv --save model.bpsim")
    (header, row), _notes = predict(command, "x\n50.5\n")
    assert (header, row[0]) == (["x", "predicted y"], "50.5")
    assert float(row[1]) == pytest.approx(50.5**2, rel=0.05)
    assert bpsim.run_experiment(data="squares.csv").predict([[50.5]]).item() == pytest.approx(float(row[1]))


@pytest.mark.skipif(not PUBLIC, reason="BPSIM_SHARED_FILES is not set")
@pytest.mark.parametrize("name", ["iris.data", "wine.data"])
def test_public_classes_with_defaults(command, name):
    result = json.loads(command("train --json --data", str(Path(PUBLIC, name))).out)
    assert result["sizes"][-1] == 3 and result["test"]["accuracy"] >= 0.9


def test_labels_columns_by_name_and_rows_that_cannot_be_predicted(command):
    assert "target: kind (category)" in command("train --data fruit.csv --target kind --save model.bpsim").err
    rows, notes = predict(command, "Colour,note,size\nred,=1+1,8.5\nblue,b,2\ngreen,c,\nred,d,big\ngreen,e,20.5\n")
    assert rows[0] == ["Colour", "note", "size", "predicted kind"]
    assert [row[3] for row in rows[1:]] == ["苹果", "", "苹果", "", "melon"]
    assert rows[1][1] == "'=1+1"
    assert re.search(r"(?s)2 of 5 rows.*line 3.*'blue'.*line 5.*'big'.*need care.*line 4.*filled in", notes)

    assert predict(command, "2.5,red\n20.5,green\n")[0][1:] == [["2.5", "red", "cherry"], ["20.5", "green", "melon"]]
    assert "no column 'colour'" in predict(command, "size,hue\n2,red\n3,red\n", status=2)[1]


@pytest.mark.parametrize("target", ["kind", 1, ["kind"]])
def test_python_takes_a_target(command, target):
    run = bpsim.run_experiment(data=Path("fruit.csv"), target=target)
    assert set(run.dataset.classes) == {"cherry", "melon", "苹果"} and run.scores["test"].accuracy == 1


def test_a_project_goes_on_as_if_never_stopped(command):
    start = "train --data squares.csv --goal 0 --json --weights --epochs"
    whole = json.loads(command(f"{start} 30").out)
    command(f"{start} 12 --save model.bpsim")
    os.remove("squares.csv")
    resumed = json.loads(command("train model.bpsim --epochs 30 --json --weights --save model.bpsim").out)
    assert (resumed["epochs"], resumed["weights"]) == (30, whole["weights"])


def test_the_documented_way_to_read_a_project(command):
    printed = json.loads(command("train --dataset xor --epochs 5 --json --weights --save work.bpsim").out)
    manual = (Path(__file__).parents[2] / "docs" / "project-format.md").read_text(encoding="utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], names := {})
    names["project"].close()
    assert all(map(np.array_equal, names["weights"], printed["weights"])) and len(names["weights"]) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --data fruit.csv --target weight", "no column 'weight'"),
        ("train --data fruit.csv --save fruit.csv", "not a .bpsim project"),
        ("train --data fruit.csv --save nowhere/a.bpsim", "folder does not exist"),
        ("train --data nothing.csv", "nothing.csv"),
        ("predict fruit.csv fruit.csv", "not a bpsim project"),
    ],
)
def test_refusals(command, line, cause):
    assert cause in command(line, status=2).err
    assert Path("fruit.csv").read_text(encoding="gbk") == FRUIT


def test_a_forecast_of_a_trend_needs_care_only_without_direct_links(command):
    Path("trend.csv").write_text("year,sales\n" + "".join(f"{1950 + n},{5 * n + n * n % 7}\n" for n in range(60)))
    for options, flagged in (("", False), ("--no-direct --hidden 3", True)):
        command(f"train --data trend.csv {options} --save model.bpsim")
        assert ("need care" in command("predict model.bpsim --ahead 5").err) == flagged


def test_a_value_far_off_a_trend_needs_care(command):
    Path("trend.csv").write_text("year,sales\n" + "".join(f"{1950 + n},{5 * n + n * n % 7}\n" for n in range(60)))
    Path("next.csv").write_text("year,sales\n2010,30000\n2011,305\n")
    command("train --data trend.csv --save model.bpsim")
    assert "Row 2: sales[t−1] is 30000, outside" in command("predict model.bpsim next.csv").err


@pytest.mark.parametrize(("years", "tested"), [(19, 0), (24, 3)])
def test_a_yearbook_is_tested_on_its_last_years(command, years, tested):
    Path("gdp.csv").write_text("year,gdp\n" + "".join(f"{2000 + n},{1.1**n:.3f}\n" for n in range(years)))
    assert (json.loads(command("train --data gdp.csv --json").out)["test"] or {"rows": 0})["rows"] == tested


def test_a_row_with_no_input_is_left_out_but_a_saved_one_stays(command):
    Path("curve.csv").write_text("x,y\n" + "".join(f"{n * 7 % 30 / 4},{n}\n" for n in range(30)) + ",500\n")
    printed = command("train --data curve.csv --epochs 1 --json --save new.bpsim")
    assert json.loads(printed.out)["train"]["rows"] == 30 and "30 rows. 1 incomplete row is left out." in printed.err
    table = replace(open_project("new.bpsim").experiment.data.table, fills_blank_rows=True)
    save_project("old.bpsim", Session(Experiment.create(table=table, epochs=1)).project())
    document, members = unpack("old.bpsim")
    del document["tables"][0]["fills_blank_rows"]
    assert len(open_project(pack("old.bpsim", document, members)).experiment.problem.dataset) == 31


def test_a_sweep_says_that_it_holds_out_rows_to_choose_by(command):
    Path("line.csv").write_text("a,b,y\n" + "".join(f"{n * 7 % 100},{n * n % 13},{n / 3}\n" for n in range(100)))
    printed = command("sweep --data line.csv --vary hidden=2:3 --seeds 1 --epochs 2").out
    assert "trains on 70 rows, and 15 others are held out for validation" in printed


def test_a_plateau_that_the_error_has_risen_to_is_named_by_its_present_error(command):
    assert "has been near 0.25 since" in "".join(command("train --dataset xor --method br")[:2])


def test_a_report_says_why_an_exact_line_needed_no_training(command):
    Path("line.csv").write_text("a,b,y\n" + "".join(f"{n % 8},{n // 8},{2 * (n % 8) - n // 8}\n" for n in range(64)))
    command("train --data line.csv --goal 1e-6 --save line.bpsim")
    command("report line.bpsim -o line.docx")
    text = " ".join(each.text for each in docx.Document("line.docx").paragraphs)
    assert "no training was needed" in text and "not been trained yet" not in text
