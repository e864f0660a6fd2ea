"""Things that are drawn in more than one plot."""

import html
import sys
from collections.abc import Callable, Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTextDocument, QTransform

from bpsim.figures.base.legend import LegendEntry, Symbol
from bpsim.figures.base.theme import CLASS_SYMBOLS, Theme, centred
from bpsim.i18n import _
from bpsim.lab.experiments.problem import Problem

MOST_POINTS = 2000


def shown_rows(problem: Problem, most: int = MOST_POINTS) -> np.ndarray:
    """All the dataset's rows, or a fixed sample of them where there are too many to tell apart."""
    count = len(problem.dataset)
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def polygon(points: np.ndarray) -> QPolygonF:
    """From a row for each point."""
    return pg.functions.arrayToQPolygonF(points[:, 0], points[:, 1]) if len(points) else QPolygonF()


class Overlay(pg.GraphicsObject):
    """Covers the view and lets `painting(painter, to_pixels)` draw on it in pixels."""

    def __init__(self, painting: Callable[[QPainter, QTransform], None]) -> None:
        super().__init__()
        self._painting = painting

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_details: object) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        try:
            self._painting(painter, to_pixels)
        except Exception as error:  # PySide6 crashes if it leaves an item's `paint`, which would lose unsaved work
            sys.excepthook(type(error), error, error.__traceback__)


class Backdrop(Overlay):
    """An opaque image, top row first, stretched smoothly over the view."""

    def __init__(self) -> None:
        super().__init__(self._stretch)
        self._image = QImage()

    def show_image(self, image: QImage) -> None:
        self._image = image.convertToFormat(QImage.Format.Format_RGB32)  # which Qt copies instead of blending
        self.update()

    def _stretch(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(to_pixels.mapRect(self.boundingRect()), self._image)


class Polylines(Overlay):
    """Many curves as one item. pyqtgraph spends longer on the bounds of each of its curves than on drawing it."""

    def __init__(self) -> None:
        super().__init__(self._paint_lines)
        self.lines: list[tuple[QPolygonF, QPen]] = []

    def show_lines(self, lines: Iterable[tuple[np.ndarray, np.ndarray, QPen]]) -> None:
        """Each is its x, its y and its pen."""
        self.lines = [(pg.functions.arrayToQPolygonF(x, y), pen) for x, y, pen in lines]
        self.update()

    def _paint_lines(self, painter: QPainter, to_pixels: QTransform) -> None:
        for line, pen in self.lines:
            painter.setPen(pen)
            painter.drawPolyline(to_pixels.map(line))


class SampleDots(pg.ScatterPlotItem):
    """The samples: a colour and a shape for each class, and hollow where they are held out of training."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(antialias=True)
        self.theme = theme
        self.entries: list[LegendEntry] = []

    def style_for(
        self, problem: Problem, rows: np.ndarray, by_target: bool = False, small: bool = False, colour: str = ""
    ) -> None:
        """`by_target` colours quantities by their size. Otherwise they all have `colour`."""
        theme, dataset = self.theme, problem.dataset
        self.entries = []
        symbols = ["o"] * len(rows)
        if problem.labels is not None:
            looks = [
                (CLASS_SYMBOLS[n % len(CLASS_SYMBOLS)], theme.class_colour(n)) for n in range(len(dataset.classes))
            ]
            symbols, colours = ([looks[label][part] for label in problem.labels[rows]] for part in (0, 1))
            self.entries = [LegendEntry(Symbol(*look), name) for look, name in zip(looks, dataset.classes, strict=True)]
        elif by_target:
            values = centred(dataset.targets[rows, 0], problem.output_span).round(1)
            colours = [theme.shade(value).name() for value in values]
        else:
            colours = [colour or theme.text] * len(rows)
        held = ~np.isin(rows, problem.split.train)
        if held.any():
            self.entries.append(LegendEntry(Symbol("o", theme.muted, hollow=True), _("held out")))
        rim = theme.muted if by_target and problem.labels is None else theme.card
        edge = theme.pen(rim, 0.8 if theme.line_scale > 1 else 1)
        styles = {
            (fill, out): (theme.pen(fill, 1.4), pg.mkBrush(theme.card)) if out else (edge, pg.mkBrush(fill))
            for fill, out in set(zip(colours, held, strict=True))
        }
        pens, brushes = ([styles[look][part] for look in zip(colours, held, strict=True)] for part in (0, 1))
        size = theme.font_size * (1.25 if len(rows) <= 8 else 0.72)
        if len(rows) > 120:  # many dots grow more slowly than the font
            size = theme.font_size**0.5 * (2.2 if len(rows) <= 400 else 1.8)
        size *= 0.8 if small else 1
        zeros = np.zeros(len(rows))
        self.setData(zeros, zeros, symbol=symbols, pen=pens, brush=brushes, size=np.where(held, 0.8 * size, size))

    def move_to(self, x: np.ndarray, y: np.ndarray) -> None:
        """`setData` would work out every symbol again."""
        self.data["x"], self.data["y"] = np.clip(x, -1e15, 1e15), np.clip(y, -1e15, 1e15)
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()


def paint_tag(painter: QPainter, theme: Theme, text: str, at: QPointF, within: QRectF, rich: bool = False) -> None:
    """A readout beside a point, kept inside the view."""
    painter.setFont(theme.font(-1))
    document = QTextDocument(defaultFont=painter.font(), documentMargin=0)
    markup = text if rich else html.escape(text).replace("\n", "<br>")
    document.setHtml(f'<span style="color: {theme.card}; white-space: pre">{markup}</span>')
    box = QRectF(QPointF(), document.size()).adjusted(-7, -4, 7, 4)
    box.moveBottomLeft(at + QPointF(10, -8))
    if box.right() > within.right():
        box.moveRight(at.x() - 10)
    box.moveLeft(max(box.left(), within.left()))
    box.moveTop(min(max(box.top(), within.top()), within.bottom() - box.height()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.text))
    painter.drawRoundedRect(box, 5, 5)
    painter.save()
    painter.translate(box.topLeft() + QPointF(7, 4))
    document.drawContents(painter)
    painter.restore()


def paint_ring(painter: QPainter, theme: Theme, at: QPointF) -> None:
    """Marks the point whose forward pass is shown."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((theme.card, 4.0), (theme.text, 1.6)):
        painter.setPen(theme.pen(colour, width))
        painter.drawEllipse(at, theme.font_size * 0.95, theme.font_size * 0.95)
