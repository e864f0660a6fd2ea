"""Any figure as a picture for paper: drawn offscreen in the light theme, as a bitmap or as vectors.

Widgets belong to the window's thread, so drawing runs there. It is written as generators (`Steps`), which yield
to keep the window responsive.
"""

import contextlib
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from pyqtgraph import PlotCurveItem
from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMargins, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QGraphicsItem, QGraphicsView, QScrollArea, QWidget

from bpsim.export.svg import Svg
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import LIGHT, Theme
from bpsim.jobs import close_jobs
from bpsim.lab.snapshot import Snapshot
from bpsim.progress import Progress, no_progress

Result = TypeVar("Result")
Steps = Generator[None, None, Result]

DOTS_PER_INCH = 300
PAGE_WIDTH = 160.0
"""Millimetres between the margins of an A4 page."""
PAUSE_SECONDS = 0.002

_SCALE = 3  # dots for each pixel of a figure, which makes its text about 9 points
PIXELS_PER_MM = DOTS_PER_INCH / _SCALE / 25.4
_MARGINS = QMargins(3, 3, 3, 3)
_PRINT = replace(LIGHT, line_scale=_SCALE, image_scale=_SCALE, for_export=True)


class Drawing(NamedTuple):
    """A picture that is yet to be drawn."""

    make: Callable[[Theme, Selection], QWidget]
    snapshot: Snapshot
    width: float = PAGE_WIDTH
    height: float = 100.0
    """In millimetres. A figure that needs more room gets it, and one that flows like text takes only what it needs."""
    choices: Mapping[str, object] | None = None
    """Values for the figure's `Selection`."""
    theme: Theme = _PRINT


class LongExport(NamedTuple):
    """An export in three phases. Each takes what the one before gave, and reports its own progress."""

    prepare: Callable[[Progress], Any]
    """For any thread."""
    draw: Callable[[Any, Progress], Steps[Any]]
    """For the window's thread."""
    encode: Callable[[Any, Progress], bytes]
    """For any thread."""

    def content(self) -> bytes:
        """Runs all the phases at once, for use without a window."""
        return self.encode(run_steps(self.draw(self.prepare(no_progress), no_progress)), no_progress)


def without_hover(selection: Selection) -> Selection:
    copy = Selection()
    copy.set(**selection.choices(), flow=selection.flow and selection.flow._replace(progress=1.0))
    return copy


def draw(drawing: Drawing, capture: Callable[[QWidget], Result], selection: Selection | None = None) -> Steps[Result]:
    """`capture` is `as_image` or `as_svg`."""
    selection = selection or Selection()
    selection.set(**drawing.choices or {})
    selection.forget_missing(drawing.snapshot)
    with offscreen() as paper:
        figure = drawing.make(drawing.theme, selection)
        figure.setParent(paper)
        _lay_out(paper, figure, QSize(*(round(side * PIXELS_PER_MM) for side in (drawing.width, drawing.height))))
        paper.show()
        yield from draw_until_finished(figure, drawing.snapshot)
        _lay_out(paper, figure, _full_size(figure).grownBy(_MARGINS))
        yield from draw_until_finished(figure, drawing.snapshot)
        drop_caches(figure)
        return capture(paper)


def run_steps(steps: Steps[Result]) -> Result:
    """Runs all the steps at once, for use without a window."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value
        time.sleep(PAUSE_SECONDS)


def as_image(paper: QWidget, scale: float = _SCALE) -> QImage:
    """The image records its print resolution."""
    image = QImage(paper.size() * scale, QImage.Format.Format_RGB32)
    image.fill(QColor(_PRINT.card))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paper.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    # Set any sooner, the density would enlarge the axes, which pyqtgraph replays from a recording.
    image.setDotsPerMeterX(round(DOTS_PER_INCH / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def as_svg(paper: QWidget) -> bytes:
    """Qt misplaces the clipping of a widget inside another, so each is drawn alone."""
    svg = Svg(paper.width(), paper.height(), *millimetres(paper.size() * _SCALE), _PRINT.card)
    _centre_curves(paper)
    for widget in filter(QWidget.isVisible, paper.findChildren(QWidget)):
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
        generator.setOutputDevice(buffer)
        generator.setResolution(widget.logicalDpiX())
        generator.setSize(widget.size())
        with QPainter(generator) as painter:
            QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
        corner = widget.mapTo(paper, QPoint())
        svg.add(bytes(buffer.data().data()), corner.x(), corner.y(), _PRINT.line_scale)
    return svg.encoded()


def _centre_curves(paper: QWidget) -> None:
    """Qt writes a curve in its plot's units, to six digits. That is too few for hours counted from 1970."""
    for plot in paper.findChildren(Plot):
        centre = plot.box.viewRect().center()
        for curve in (item for item in plot.scene().items() if isinstance(item, PlotCurveItem)):
            x, y = curve.getData()
            if x is not None:
                # A twin is drawn in its place, since its figure may still read its data.
                curve.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
                twin = PlotCurveItem(x - centre.x(), y - centre.y(), parent=curve)
                twin.opts = curve.opts
                twin.setPos(centre)


def png(image: QImage) -> bytes:
    """For any thread."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def millimetres(dots: QSize) -> tuple[float, float]:
    return dots.width() / DOTS_PER_INCH * 25.4, dots.height() / DOTS_PER_INCH * 25.4


@contextlib.contextmanager
def offscreen() -> Iterator[QWidget]:
    paper = QWidget()
    paper.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    paper.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    try:
        yield paper
    finally:
        close_jobs(paper)
        paper.hide()
        paper.deleteLater()
        QCoreApplication.sendPostedEvents(paper, QEvent.Type.DeferredDelete)


def _lay_out(paper: QWidget, figure: QWidget, size: QSize) -> None:
    paper.resize(size)
    figure.setGeometry(paper.rect().marginsRemoved(_MARGINS))


def draw_until_finished(figure: QWidget, snapshot: Snapshot) -> Steps[None]:
    while True:
        if isinstance(figure, Figure):
            figure.present(snapshot)
        for button in figure.findChildren(QAbstractButton):
            button.hide()
        for _level in range(3):  # each layout that changes asks the one around it
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        yield
        if not getattr(figure, "unfinished", False):
            return


def _full_size(figure: QWidget) -> QSize:
    """The size that shows everything without scrolling."""
    hidden = sum(area.verticalScrollBar().maximum() for area in figure.findChildren(QScrollArea))
    flows = figure.layout() is None and figure.minimumHeight() > 0
    height = figure.minimumHeight() if flows else figure.height() + hidden
    return QSize(figure.width(), height).expandedTo(figure.minimumSizeHint())


def drop_caches(figure: QWidget) -> None:
    """They are bitmaps at the resolution of the screen."""
    for view in figure.findChildren(QGraphicsView):
        view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        for item in view.scene().items():
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True, "resolutionScale": 1.0})
