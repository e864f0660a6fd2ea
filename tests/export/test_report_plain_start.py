"""A report on a GA or PSO run sets it beside plain backpropagation."""

import numpy as np
import pytest

from bpsim.engine.trainer import END, Position
from bpsim.export.pictures import draw, run_steps
from bpsim.export.report import plain_start
from bpsim.export.report.blocks import Illustration
from bpsim.figures.results.rival_answers import RivalAnswers
from bpsim.lab.snapshot import Snapshot
from tests.export.reports import described, grid, trained
from tests.export.test_report_contents import headings, prose

SETTINGS = {"dataset": "sine", "test": 10, "epochs": 30, "population": 6, "generations": 3}


@pytest.mark.parametrize(("init", "until", "epochs"), [("ga", END, "30"), ("pso", Position(12), "12")])
def test_both_runs_are_on_one_plot(qapp, init, until, epochs):
    searched, alone = (trained(until, **SETTINGS, init=each) for each in (init, "uniform"))
    blocks, name = described(searched), f"{init.upper()}-BP"
    assert [row[:2] for row in grid(blocks, "two runs")[1:]] == [["BP", epochs], [name, epochs]]
    (figure,) = (block for block in blocks if isinstance(block, Illustration) and name in block.caption)

    def curves(paper):
        panel = paper.findChild(RivalAnswers)
        return [curve.getData()[1] for curve in (panel.predicted, panel.rival)]

    for heights, session in zip(run_steps(draw(figure.drawings[0], curves)), (searched, alone), strict=True):
        assert np.allclose(heights, Snapshot.of(session.run).outputs[session.experiment.problem.split.test, 0])
    assert not any("plain BP" in each for each in headings(described(alone)))


def test_a_long_run_is_not_trained_again(monkeypatch):
    monkeypatch.setattr(plain_start, "_MOST_WORK", 1000)
    assert "would take too long" in prose(described(trained(**SETTINGS, init="ga")))
