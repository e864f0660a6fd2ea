"""Figures drawn on their own, checked by their pixels."""

import numpy as np
import pytest

from bpsim.data.builtin import DATASETS
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.plot_items import Overlay
from bpsim.figures.base.selection import Neuron
from bpsim.figures.base.theme import LIGHT, Theme
from bpsim.figures.network.diagram import Diagram
from bpsim.figures.network.weight_matrices import WeightMatrices
from bpsim.figures.results.layer_spaces import LayerSpaces
from bpsim.figures.results.result import ResultPlot
from bpsim.figures.training.error_curve import ErrorCurve
from bpsim.figures.training.sample_errors import SampleErrors
from bpsim.lab.experiments.weight_edits import Weight
from tests.lab.session.sessions import started, train_to
from tests.ui.driving import pixel


@pytest.fixture
def draw(qtbot):
    def drawn(kind, session):
        figure = kind(Theme())
        qtbot.addWidget(figure)
        figure.resize(640, 420)
        figure.show()
        figure.present(session.snapshot())
        figure.grab()  # lays the plots out
        return figure

    return drawn


def _blueness(widget, point):
    image = widget.grab().toImage()
    colour = image.pixelColor((point * image.devicePixelRatio()).toPoint())
    return colour.blue() - colour.red()


def _one_neuron(w1, w2):
    session = started(dataset="xor", hidden=[])
    session.edit({Weight(0, 0, source): value for source, value in enumerate([-(w1 + w2) / 2, w1, w2])})
    return session


@pytest.mark.parametrize(("w1", "w2"), [(0, 20), (20, 0)])
def test_up_is_up_and_right_is_right(draw, w1, w2):
    session = _one_neuron(w1, w2)
    figure = draw(ResultPlot, session)
    plot = figure.current.plot
    assert pixel(plot, 0, 1).y() < pixel(plot, 0, 0).y() and pixel(plot, 1, 0).x() > pixel(plot, 0, 0).x()
    diagram = draw(Diagram, session)
    box = diagram.places.neurons[Neuron(0, 0)].adjusted(8, 8, -8, -8)
    for (x1, x2), corner in {(0.2, 0.8): box.topLeft(), (0.8, 0.2): box.bottomRight()}.items():
        sign = np.sign(w1 * (x1 - 0.5) + w2 * (x2 - 0.5))
        assert sign * _blueness(plot.viewport(), pixel(plot, x1, x2)) > 20
        assert sign * _blueness(diagram, corner) > 20


def test_edges_and_cells_show_their_signs(draw):
    session = _one_neuron(8, -8)
    diagram, matrices = draw(Diagram, session), draw(WeightMatrices, session)
    for source, sign in [(1, 1), (2, -1)]:
        assert sign * _blueness(diagram, diagram.places.edges[Weight(0, 0, source)].pointAt(0.1)) > 40
        assert sign * _blueness(matrices, matrices.blocks[0].cell(0, source).adjusted(4, 4, 0, 0).topLeft()) > 40


def test_the_fit_is_the_networks_curve(draw):
    session = started(dataset="sine", hidden=[1])
    session.edit({Weight(0, 0, 0): 0, Weight(0, 0, 1): 2, Weight(1, 0, 0): 0.1, Weight(1, 0, 1): 0.5})
    figure = draw(ResultPlot, session)
    x, y = figure.current.fit.getData()
    np.testing.assert_allclose(y, 0.1 + 0.5 * np.tanh(2 * x), atol=1e-9)


@pytest.mark.parametrize("name", DATASETS)
def test_every_dataset_draws_and_training_shows(draw, name):
    session = started(dataset=name)
    figures = [
        draw(kind, session) for kind in (Diagram, ResultPlot, ErrorCurve, WeightMatrices, SampleErrors, LayerSpaces)
    ]
    before = [figure.grab().toImage() for figure in figures]
    train_to(session, 8)
    for figure, old in zip(figures, before, strict=True):
        figure.present(session.snapshot())
        changed = figure.grab().toImage() != old
        assert changed or isinstance(figure, LayerSpaces), type(figure).__name__  # it has no plane for a wide layer


def test_a_fault_in_painting_a_plot_is_reported_and_no_crash(qtbot):
    qtbot.addWidget(plot := Plot(LIGHT))
    plot.show_range((0, 1), (0, 1))
    plot.add(Overlay(lambda _painter, _to_pixels: 1 / 0))
    with qtbot.captureExceptions() as faults:
        plot.grab()
    assert [kind for kind, _error, _trace in faults] == [ZeroDivisionError]
