"""What figures write beside their data."""

import pytest

from bpsim.figures.base.axes import Axis
from bpsim.figures.base.notation import true_minus
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import LIGHT
from bpsim.figures.results.by_sample import BySample
from tests.lab.session.sessions import started


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0, 2500, 5000], ["0", "2,500", "5,000"]),
        ([-5000, 0, 5000, 10_000], ["−5k", "0", "5k", "10k"]),
        ([500_000, 1_000_000, 1_500_000], ["500k", "1M", "1.5M"]),
        ([1_000_001, 1_000_002], ["1,000,001", "1,000,002"]),
    ],
)
def test_an_axis_writes_all_its_thousands_alike(qapp, values, texts):
    assert Axis("bottom", LIGHT).tickStrings(values, 1, values[1] - values[0]) == texts


def test_only_numbers_get_a_true_minus():
    assert true_minus("-1.5, -2e-05") == "−1.5, −2e−05" and true_minus("type-2, 2024-01") == "type-2, 2024-01"


def test_the_parts_are_named_above_their_curves(qtbot):
    figure = BySample(LIGHT, Selection())
    qtbot.addWidget(figure)
    figure.show()
    figure.present(started(dataset="sine", samples=100, test=0.3).snapshot())
    for width in (640, 400):
        figure.resize(width, 300)
        figure.grab()  # lays the plots out
        (panel,) = figure.panels
        box = panel.plot.box.sceneBoundingRect()
        names = {item.text(): item.sceneBoundingRect() for item in panel.band_names if item.text()}
        assert all(each.top() >= -1 and each.bottom() <= box.top() + 1 for each in names.values())
        shares = {name: (each.center().x() - box.left()) / box.width() for name, each in names.items()}
        assert shares == pytest.approx({"train": 0.35, "test": 0.85}, abs=0.02)
