"""For a network without hidden layers: each weight vector as an arrow on its decision line, and where that last lay."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from bpsim.engine.trainer import Position
from bpsim.figures.base.axes import Range, padded
from bpsim.figures.base.legend import LegendEntry
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.plot_items import Overlay
from bpsim.figures.base.response_maps import input_view
from bpsim.figures.base.selection import Neuron
from bpsim.figures.base.theme import translucent
from bpsim.figures.results.decision_lines import MOST_LINES, clip_line
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import first_layer_in_user_units
from bpsim.lab.snapshot import Snapshot

_MOST_UNLIKE = 12  # one input's range over the other's. Past it, true proportions would flatten the samples.
_LENGTH = 0.22  # of the plot's side


def _least_view(snapshot: Snapshot) -> list[Range]:
    """Without a bias, every line passes through the origin."""
    view = input_view(snapshot.problem)
    if snapshot.network.bias:
        return view
    around = (padded(np.array([low, high, 0]), 0.2) for low, high in view)
    return [
        (min(low, max(wide[0], (wide[0] - wide[1]) / 6)), max(high, min(wide[1], (wide[1] - wide[0]) / 6)))
        for (low, high), wide in zip(view, around, strict=True)
    ]


def has_arrows(snapshot: Snapshot) -> bool:
    if len(snapshot.network.weights) > 1 or snapshot.problem.choice.features:
        return False
    spans = np.ptp(_least_view(snapshot), axis=1)
    return bool(spans.max() <= _MOST_UNLIKE * spans.min())


def true_view(snapshot: Snapshot, aspect: float) -> list[Range]:
    """Ranges with one scale, in a plot that is `aspect` times as wide as high. Only so is a right angle seen as one."""
    view, sides = np.array(_least_view(snapshot)), np.array([max(aspect, 0.1), 1])
    halves = sides * (np.ptp(view, axis=1) / sides).max() / 2
    return [(float(mid - half), float(mid + half)) for mid, half in zip(view.mean(axis=1), halves, strict=True)]


class WeightArrows(Overlay):
    def __init__(self, plot: Plot) -> None:
        super().__init__(self._paint_all)
        self._plot = plot
        self._ghost_pen = plot.theme.pen(plot.theme.muted, 1.3, Qt.PenStyle.DashLine)
        self.arrows: list[QLineF] = []
        self.ghosts: list[QLineF] = []
        """Both in the plot's units."""
        self._rows = self._earlier = np.empty((0, 3))
        self._run: object = None
        self._position = Position(0)
        self._has_origin = False

    def follow(self, snapshot: Snapshot, lines: Mapping[Neuron, QLineF], moving: bool) -> list[LegendEntry]:
        """`lines` are the decision lines in view. Returns what the legend needs."""
        self.arrows, self.ghosts, self._has_origin = [], [], False
        self.update()
        x, y = self._plot.x_range, self._plot.y_range
        if not (x and y and has_arrows(snapshot)):
            self._run = None
            return []
        rows = first_layer_in_user_units(snapshot.network, snapshot.problem)
        self._note(snapshot, rows)
        self._has_origin = not snapshot.network.bias
        for neuron, line in lines.items():
            bias, *weights = rows[neuron.number]
            foot = QPointF() if self._has_origin and not bias else line.center()
            along = np.array(weights) / np.hypot(*weights) * _LENGTH * (y[1] - y[0])
            # It stops short of the frame.
            ends = zip((foot.x(), foot.y()), along, (x, y), strict=True)
            room = min(0.8 * (view[int(step > 0)] - at) / step for at, step, view in ends if step)
            self.arrows.append(QLineF(foot, foot + QPointF(*along) * min(1, max(room, 0.3))))
        if not moving or snapshot.experiment.training.traits.corrects_mistakes:
            self.ghosts = [old for row in self._earlier[:MOST_LINES] if (old := clip_line(row, x, y)) is not None]
        return [LegendEntry(self._ghost_pen, _("the line before"), own_line=True)] if self.ghosts else []

    def _note(self, snapshot: Snapshot, rows: np.ndarray) -> None:
        """Only training leaves a ghost. An edit, another run or a step back clears it."""
        moved = not np.array_equal(rows, self._rows)
        if snapshot.start != self._run or snapshot.position < self._position:
            self._earlier = rows[:0]
        elif moved:
            self._earlier = self._rows if snapshot.position > self._position else rows[:0]
        self._rows, self._run, self._position = rows, snapshot.start, snapshot.position

    def _paint_all(self, painter: QPainter, to_pixels: QTransform) -> None:
        theme = self._plot.theme
        if self._has_origin:
            view, origin = to_pixels.mapRect(self.boundingRect()), to_pixels.map(QPointF())
            axis = translucent(theme.muted, 0.3)
            painter.setPen(theme.pen(axis))
            painter.drawLine(QLineF(view.left(), origin.y(), view.right(), origin.y()))
            painter.drawLine(QLineF(origin.x(), view.top(), origin.x(), view.bottom()))
        painter.setPen(self._ghost_pen)
        painter.drawLines([to_pixels.map(line) for line in self.ghosts])
        for arrow in self.arrows:
            self._paint_arrow(painter, to_pixels.map(arrow))

    def _paint_arrow(self, painter: QPainter, arrow: QLineF) -> None:
        theme, foot, tip = self._plot.theme, arrow.p1(), arrow.p2()
        along = (tip - foot) * (theme.font_size / max(arrow.length(), 1e-9))
        across, neck = QPointF(-along.y(), along.x()), tip - along * 0.8
        painter.setPen(theme.pen(theme.text))
        painter.drawPolyline(QPolygonF([foot + corner * 0.55 for corner in (along, along + across, across)]))
        painter.setPen(theme.pen(theme.text, 2.2))
        painter.drawLine(foot, neck)
        painter.setFont(theme.font(bold=True))
        beside = neck - across * 0.95
        painter.drawText(QRectF(beside, beside), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, "w")
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.text))
        painter.drawPolygon(QPolygonF([tip, neck + across * 0.36, neck - across * 0.36]))
