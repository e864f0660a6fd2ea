"""What reports say about the user's own data and about lessons."""

import numpy as np
import pytest

from bpsim.data.column import Column
from bpsim.data.table import Table
from bpsim.engine.trainer import Position
from bpsim.errors import InputError
from bpsim.export.pictures import without_hover
from bpsim.export.report.blocks import Equation, Heading, Illustration, Paragraph
from bpsim.figures.base.selection import Selection
from bpsim.figures.training.sample_errors import SampleErrors
from bpsim.lab.experiments.lesson_file import FIGURES, read_lesson
from tests.engine.cases import GRADIENT_METHODS
from tests.export.reports import described, grid, measured, monthly, numbers, trained, write_both
from tests.lab.lessons.playing import Tour


def prose(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph))


def headings(blocks):
    return [block.text.split("\u2002")[1] for block in blocks if isinstance(block, Heading) and block.level == 1]


def settings(blocks):
    cells = [cell for row in grid(blocks, "settings at the start") for cell in row]
    return dict(zip(cells[::2], cells[1::2], strict=True))


def finished(lesson):
    tour = Tour(lesson)
    tour.go(len(tour.player.lesson.steps), perform=False)
    return tour.session


def test_own_data_leads_with_the_result_and_says_how_it_was_prepared():
    session = measured()
    blocks = described(session)
    assert headings(blocks)[:2] == ["Aim", "Result"]
    assert not {"Weights", "Decision lines", "One step of backpropagation"} & set(headings(blocks))
    assert "given with the data" in prose(blocks) and "mean over the training rows" in prose(blocks)
    assert grid(blocks, "rows of the data")[1][::3] == ["2", "–"]
    rows, table = numbers(grid(blocks, "all 10 rows")[1:]), session.experiment.data.table
    assert rows[:, 0].tolist() == list(range(71, 81))
    assert rows[:, 1].tolist() == table.columns[3].values[70:].tolist()
    header, *scores = grid(blocks, "Scores")
    mape = next(row for row in scores if row[:2] == ["test", "load"])[header.index("MAPE")]
    assert float(mape[:-1]) == pytest.approx(100 * np.mean(np.abs(rows[:, 2] / rows[:, 1] - 1)), abs=0.02)


def test_cross_validation_is_reported_only_if_its_choice_was_kept():
    session = measured()
    (chosen,) = (row for row in grid(described(session), "were tried") if row[-1] == "chosen")
    assert str(session.experiment.design.hidden[0]) in chosen
    session.change(hidden=[7])
    assert "cross-validation" not in prose(described(session))


def test_classes_are_named_and_scored_one_by_one():
    blocks = described(measured(classes=True))
    assert [row[0] for row in grid(blocks, "each class")[2:]] == ["low", "middle", "high"]
    assert {cell for row in grid(blocks, "all 10 rows")[1:] for cell in row[1:]} <= {"low", "middle", "high"}


def test_a_forecast_is_listed_by_date():
    blocks = described(*monthly())
    rows = grid(blocks, "new rows")[1:]
    assert [row[0] for row in rows] == [f"2021-{month:02}" for month in range(1, 13)]
    months = np.arange(72, 84)
    assert numbers([[row[1] for row in rows]])[0] == pytest.approx(
        200 + 3 * months + 30 * np.sin(months * np.pi / 6), rel=0.1
    )
    assert "outside its training range" not in prose(blocks) and "The last rows are held out." in prose(blocks)


def test_every_figure_on_screen_is_drawn_once(qapp, tmp_path):
    session, chosen = trained(Position(30), dataset="xor"), {"result_view": "samples", "test_only": True}
    blocks = write_both(session, tmp_path / "all", tabs=FIGURES, choices=chosen)
    captions = [block.caption.split(". ", 1)[1] for block in blocks if isinstance(block, Illustration)]
    assert len(set(captions)) == len(captions) == 3 + len(FIGURES)
    selection = Selection()
    selection.set(**chosen)
    assert {name: getattr(without_hover(selection), name) for name in chosen} == chosen


@pytest.mark.parametrize("method", GRADIENT_METHODS)
def test_the_principle_ends_with_the_rule_of_the_method(method):
    blocks = described(trained(Position(1), dataset="xor", method=method), sections={"step": False})
    rule = [block.markup for block in blocks if isinstance(block, Equation)][-1]
    assert "$" not in rule and rule.startswith(GRADIENT_METHODS[method].rule.split(" = ")[0])


def test_the_principle_of_a_perceptron_has_no_backward_pass():
    blocks = described(trained(dataset="and", method="perceptron"), sections={"step": False})
    equations = [block.markup for block in blocks if isinstance(block, Equation)]
    assert equations[1:] == ["e_{j} = d_{j} − y_{j}", "Δw_{ji} = η · e_{j} · x_{i};  w ← w + Δw"]
    assert "backpropagation" not in str(blocks).lower() and "the last one had no mistake" in str(blocks)


def test_the_principle_without_the_half():
    blocks = described(trained(Position(1), dataset="xor", loss="sum_squares"), sections={"step": False})
    _forward, loss, delta, *_others = (block.markup for block in blocks if isinstance(block, Equation))
    assert loss.endswith("E = Σ_{j} e_{j}^{2}") and delta == "δ_{j} = 2 · φ′(v_{j}) · e_{j}"


@pytest.mark.parametrize("lesson", ["three-to-two", "three-to-two-printed"])
def test_the_handouts_figure_has_both_rates(lesson):
    drawings = [each for block in described(finished(lesson)) for each in getattr(block, "drawings", ())]
    (drawing,) = (each for each in drawings if each.make is SampleErrors)
    assert [each.record.experiment.training.eta for each in drawing.snapshot.findings.kept] == [0.5, 0.9]


def test_a_broken_last_step_is_not_reported_until_the_user_changes_it():
    session = finished("sine")
    blocks = described(session)
    assert grid(blocks, "The layers")[-1][4] == "v" and "step 4 of the lesson" in prose(blocks)
    session.change(eta=0.02)
    assert grid(described(session), "The layers")[-1][4] != "v"


@pytest.mark.parametrize(("step", "outcome"), [(3, "Paused after 300 epochs"), (4, "1,612"), (7, "1,612")])
def test_a_steps_own_limit_is_not_a_setting(step, outcome):
    tour = Tour("xor")
    tour.go(step, perform=False)
    blocks = described(tour.session)
    assert settings(blocks)["Epoch limit"].replace(",", "") == "2000" and outcome in prose(blocks)
    assert not any("Changes during" in getattr(block, "caption", "") for block in blocks)


def test_settings_typed_without_the_lessons_steps_are_reported_as_they_are():
    blocks = described(trained(Position(5), lesson="three-to-two", scale_inputs="none"))
    assert settings(blocks)["Scale inputs"] == "No"


@pytest.mark.parametrize(
    ("top", "step", "cause"), [('figures = ["step"]', "", "list of"), ("", "report = true", "train")]
)
def test_a_lessons_mistake_about_its_report_is_named(tmp_path, top, step, cause):
    (tmp_path / "own.toml").write_text(f'{top}\n[[step]]\nsay = "Look."\n{step}')
    with pytest.raises(InputError, match=cause):
        read_lesson(tmp_path / "own.toml")


def test_the_rows_of_a_sorted_table_show_every_class_and_the_mistakes():
    labels = np.repeat([0.0, 1, 2], 100)
    sizes = labels + np.random.default_rng(0).normal(0, 0.3, 300)
    columns = Column("size", "number", "input", sizes), Column("kind", "category", "target", labels, tuple("abc"))
    session = trained(table=Table("sorted", columns))
    rows, wrong = grid(described(session), "mistakes first")[1:], 1 - session.snapshot().scores["test"].accuracy
    assert len(rows) == 20 and {row[1] for row in rows} == set("abc")
    assert sum(row[1] != row[2] for row in rows) == round(45 * wrong) > 0
