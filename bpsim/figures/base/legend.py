"""A legend that sits beside its plot, so that it never hides data."""

import functools
import math
import time
from dataclasses import dataclass
from typing import NamedTuple

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFontMetricsF,
    QImage,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from bpsim.figures.base.figure import add_paint_time, blank_image
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.base.theme import Theme


class Symbol(NamedTuple):
    shape: str
    colour: str
    hollow: bool = False


class Scale(NamedTuple):
    """The colour scale, with the label of its low end. The entry's text labels the high end."""

    low: str
    strength: float = 1.0
    """Below 0, it runs from blue to orange."""


@dataclass(frozen=True)
class LegendEntry:
    mark: QPen | Symbol | Scale | Neuron | None
    text: str
    own_line: bool = False
    strong: bool = False
    short: str = ""
    """Shown where the text has no room."""


def paint_badge(painter: QPainter, theme: Theme, centre: QPointF, number: int, chosen: bool) -> None:
    """The number that ties a neuron to its line and its equation."""
    image = _badge(theme, number, chosen, max(painter.device().devicePixelRatioF(), theme.image_scale))
    half = image.deviceIndependentSize().width() / 2
    painter.drawImage(QPointF(round(centre.x() - half), round(centre.y() - half)), image)


@functools.lru_cache(maxsize=256)
def _badge(theme: Theme, number: int, chosen: bool, ratio: float) -> QImage:
    side = round(theme.font_size * 1.12) + 2
    image, box = blank_image(side, ratio), QRectF(1, 1, side - 2, side - 2)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.text if chosen else theme.muted), 1))
        painter.setBrush(QColor(theme.text if chosen else theme.card))
        painter.drawEllipse(box)
        painter.setPen(QColor(theme.card if chosen else theme.text))
        painter.setFont(theme.font(-4, bold=True))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, str(number + 1))
    return image


class Legend(QWidget):
    """Entries flow from left to right. Hovering or clicking a neuron's entry selects it."""

    def __init__(self, theme: Theme, selection: Selection, lines: int = 1) -> None:
        super().__init__()
        self.theme, self.selection = theme, selection
        self.entries: list[LegendEntry] = []
        self.line_height = round(theme.font_size * 1.4)
        self._font, self._lines = theme.font(-2), lines
        self._metrics = QFontMetricsF(self._font)
        self._chosen: Neuron | None = None
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, self._lines * self.line_height)

    def show_entries(self, entries: list[LegendEntry]) -> None:
        if (entries, self.selection.neuron) != (self.entries, self._chosen):
            self.entries, self._chosen = entries, self.selection.neuron
            self.update()

    def natural_width(self) -> int:
        return round(max(box.right() for _entry, box in self._placed(10**6))) + 1

    def lines_needed(self, width: float) -> int:
        return round(max((box.bottom() for _entry, box in self._placed(width)), default=0) / self.line_height)

    def _mark_width(self, entry: LegendEntry) -> float:
        size = self.theme.font_size
        if isinstance(entry.mark, Scale):
            return self._metrics.horizontalAdvance(entry.mark.low) + 4.6 * size
        if entry.mark is None:
            return 0
        return size * (1.9 if isinstance(entry.mark, QPen) else 1.6 if isinstance(entry.mark, Neuron) else 1.45)

    def _placed(self, width: float) -> list[tuple[LegendEntry, QRectF]]:
        placed, x, y = [], 0.0, 0
        for entry in self.entries:
            needed = (
                width if entry.own_line else self._mark_width(entry) + self._metrics.horizontalAdvance(entry.text) + 1
            )
            if x and x + needed > width:
                x, y = 0, y + self.line_height
            placed.append((entry, QRectF(x, y, min(needed, width), self.line_height)))
            x += needed + self.theme.font_size
        return placed

    def paintEvent(self, _event: QPaintEvent) -> None:
        started = time.perf_counter()
        placed = self._placed(self.width())
        fitting = [(entry, box) for entry, box in placed if box.bottom() <= self.height()]
        if 1 < len(fitting) < len(placed) and fitting[-1][0].own_line:
            fitting[-1] = (LegendEntry(None, f"… +{len(placed) - len(fitting) + 1}"), fitting[-1][1])
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for entry, box in fitting:
                self._paint_mark(painter, entry, box)
                box = box.adjusted(self._mark_width(entry), 0, 0, 0)
                font, metrics, text = self._font, self._metrics, entry.text
                if entry.short and metrics.horizontalAdvance(text) > box.width() + 0.5:
                    text = entry.short
                if metrics.horizontalAdvance(text) > box.width() + 0.5:  # smaller is better than cut short
                    metrics = QFontMetricsF(font := self.theme.font(-self.theme.px(3)))
                painter.setFont(font)
                painter.setPen(
                    QColor(self.theme.text if entry.strong or isinstance(entry.mark, Neuron) else self.theme.muted)
                )
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 0.5)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        add_paint_time(self, started)

    def _paint_mark(self, painter: QPainter, entry: LegendEntry, box: QRectF) -> None:
        theme, mark, size = self.theme, entry.mark, self.theme.font_size
        centre = QPointF(box.left() + size * 0.62, box.center().y())
        if isinstance(mark, QPen):
            painter.setPen(mark)
            painter.drawLine(QPointF(box.left(), centre.y()), QPointF(box.left() + 1.5 * size, centre.y()))
        elif isinstance(mark, Neuron):
            paint_badge(painter, theme, centre, mark.number, mark == self._chosen)
        elif isinstance(mark, Symbol):
            painter.save()
            painter.translate(centre)
            fill = QBrush(QColor(theme.card if mark.hollow else mark.colour))
            drawSymbol(painter, mark.shape, size * 0.66, theme.pen(mark.colour, 1.4), fill)
            painter.restore()
        elif isinstance(mark, Scale):
            painter.setFont(self._font)
            painter.setPen(QColor(theme.muted))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, mark.low)
            bar = QRectF(box.left() + self._mark_width(entry) - 4.3 * size, centre.y() - 3.5, 4 * size, 7)
            gradient = QLinearGradient(bar.topLeft(), bar.topRight())
            for step in range(9):
                gradient.setColorAt(
                    step / 8, theme.shade(math.copysign(1, mark.strength) * (step / 4 - 1), abs(mark.strength))
                )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(gradient)
            painter.drawRoundedRect(bar, 3, 3)

    def _neuron_at(self, point: QPointF) -> Neuron | None:
        marks = (entry.mark for entry, box in self._placed(self.width()) if box.contains(point))
        return next((mark for mark in marks if isinstance(mark, Neuron)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.selection.set(hovered=self._neuron_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.selection.pin(self._neuron_at(event.position()))

    def leaveEvent(self, _event: QEvent) -> None:
        self.selection.set(hovered=None)
