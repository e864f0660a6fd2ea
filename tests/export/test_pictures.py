"""Pictures for paper, as bitmaps and as vectors."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bpsim.data.column import Column
from bpsim.data.table import Table
from bpsim.export.pictures import Drawing, as_image, as_svg, draw, png, run_steps, without_hover
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.network.diagram import Diagram
from bpsim.figures.results.by_sample import BySample
from bpsim.figures.results.result import ResultPlot
from bpsim.figures.training.error_curve import ErrorCurve
from bpsim.ui.tabs.tab_panel import TABS
from tests.export.reports import awkward, trained
from tests.lab.session.sessions import started

FIGURES = {"network": Diagram, "result": ResultPlot, "error": ErrorCurve} | {
    name: tab.make for name, tab in TABS.items()
}


@pytest.fixture(scope="module")
def snapshot(qapp):
    return trained(lesson="xor").snapshot()


def blurred(image):
    small = image.smoothScaled(63, 40).convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(small.constBits(), float).reshape(40, -1)[:, :63]


def test_a_png_knows_its_size_on_paper(snapshot):
    image = QImage.fromData(png(run_steps(draw(Drawing(ErrorCurve, snapshot), as_image))))
    assert image.dotsPerMeterX() * 0.0254 == pytest.approx(300, abs=0.1)
    assert image.width() / image.dotsPerMeterX() == pytest.approx(0.16, abs=0.001)


@pytest.mark.parametrize("name", FIGURES)
def test_the_svg_shows_what_the_bitmap_shows(snapshot, name):
    image, svg = run_steps(draw(Drawing(FIGURES[name], snapshot), lambda paper: (as_image(paper), as_svg(paper))))
    again = image.copy()
    again.fill(0)
    with QPainter(again) as painter:
        QSvgRenderer(svg).render(painter)
    assert b"non-scaling-stroke" not in svg and blurred(image).std() > 1
    assert np.abs(blurred(image) - blurred(again)).mean() < 3


@pytest.mark.parametrize("name", ["error", "history", "weights", "sample-error"])
def test_plots_hold_no_bitmap(snapshot, name):
    svg = run_steps(draw(Drawing(FIGURES[name], snapshot), as_svg))
    assert b"<image" not in svg and b"<text" in svg


def test_names_stay_text_in_an_svg(qapp):
    svg = fromstring(run_steps(draw(Drawing(Diagram, awkward().snapshot()), as_svg)))
    assert {"=1+1", "<b>x</b>"} <= set(svg.itertext())


def test_a_pinned_neuron_shows_but_a_hovered_one_does_not(snapshot):
    def picture(**state):
        selection = Selection()
        selection.set(**state)
        return run_steps(draw(Drawing(Diagram, snapshot), as_image, without_hover(selection)))

    assert picture() == picture(hovered=Neuron(0, 0)) != picture(pinned=Neuron(0, 0))


def test_direct_links_are_curves_in_an_svg(qapp):
    def curves(direct):
        picture = Drawing(Diagram, started(dataset="iris", hidden=[5], direct=direct).snapshot())
        paths = fromstring(run_steps(draw(picture, as_svg))).findall(".//{*}path")
        return sum(path.get("d").count("C") == 2 for path in paths)

    assert curves(True) - curves(False) == 4 * 3


def test_hours_stay_apart_in_an_svg(qapp):
    hours = np.arange(48)
    columns = (Column("time", "date", "ignore", 20000 + hours / 24), Column("load", "number", "target", np.sin(hours)))
    snapshot = trained(table=Table("load", columns, time=0), lags=2, epochs=1).snapshot()
    svg = fromstring(run_steps(draw(Drawing(BySample, snapshot), as_svg)))
    lines, dots = svg.findall(".//{*}polyline"), svg.findall(".//{*}circle")
    across = [[float(point.split(",")[0]) for point in line.get("points").split()] for line in lines]
    curves = [np.diff(each) for each in across if len(each) == 46]
    assert len(curves) == 3 and all(steps.min() > 5 and np.ptp(steps) < 0.1 for steps in curves)
    assert [float(dot.get("cx")) for dot in dots[:46]] == pytest.approx(max(across, key=len), abs=0.1)
