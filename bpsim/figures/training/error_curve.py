"""The error against the epoch, on a log scale. It is also the timeline."""

import math
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from bpsim.figures.base.axes import Range, round_up
from bpsim.figures.base.figure import Figure, stack
from bpsim.figures.base.legend import Legend, LegendEntry
from bpsim.figures.base.notation import significant
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import Overlay, paint_tag
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.i18n import _
from bpsim.lab.runs.curve import Curve
from bpsim.lab.runs.kept import MOST_KEPT, Kept
from bpsim.lab.runs.labels import MOST_EARLIER_RUNS, comparable, label_changes, label_earlier
from bpsim.lab.runs.scores import PART_LABELS
from bpsim.lab.snapshot import Snapshot

Epochs = TypeVar("Epochs", float, np.ndarray)
RATE = 3
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_LOG_AXIS_RATIO = 20
_MOST_DECADES_UP = 6  # a diverging run must not squash the rest of its curve flat


def logarithm(values: ArrayLike) -> np.ndarray:
    return np.log10(np.clip(np.asarray(values), 1e-40, 1e300))


def _heights(plot: Plot, values: ArrayLike) -> np.ndarray:
    return plot.clip_heights(logarithm(values) if plot.y_axis.powers else np.asarray(values))


def earlier_pen(theme: Theme, age: int) -> QPen:
    """For the run `age` runs before this one, counted from 0."""
    colour = translucent(theme.faint, 0.9 - 0.15 * age)
    return theme.pen(colour, 1.5, DASHES[age])


def kept_pen(theme: Theme, number: int) -> QPen:
    """For a kept run, by its place in the list."""
    return theme.pen(theme.class_colour(1 - number if number < 2 else number), 1.8)


def log_range(values: ArrayLike) -> Range:
    """A range of logarithms around the values, which moves only by half a power of ten or more."""
    low, high = math.floor(2 * logarithm(np.min(values)) - 0.2) / 2, math.ceil(logarithm(np.max(values)))
    return low, max(high, math.ceil(low + 1))


class ErrorCurve(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.key = Legend(theme, self.selection)
        self.plot = Plot(theme, log_y=True, whole_x=True)
        self.rate_plot = Plot(theme, log_y=True, whole_x=True)
        self.rate_plot.plotItem.hideAxis("bottom")
        self.rate_plot.hide()
        layout = stack(self, self.key, self.rate_plot, self.plot)
        layout.setStretchFactor(self.rate_plot, 1)
        layout.setStretchFactor(self.plot, 3)

        self._pens = [theme.pen(theme.text, 2), theme.pen(theme.positive, 1.6), theme.pen(theme.negative, 1.6)]
        self._goal_pen = theme.pen(theme.accent, 1.4, Qt.PenStyle.DashLine)
        self.curves = [self.plot.add_curve(style, 3 - part) for part, style in enumerate(self._pens)]
        self.rate_curve = self.rate_plot.add_curve(theme.pen(theme.muted, 1.4))
        self.earlier = [self.plot.add_curve(earlier_pen(theme, age), -1) for age in range(MOST_EARLIER_RUNS)]
        self.future = self.plot.add_curve(theme.pen(theme.faint, 2), -1)
        self.kept = [self.plot.add_curve(kept_pen(theme, number), 0) for number in range(MOST_KEPT)]
        for curve in (*self.earlier, self.future):
            curve.setCacheMode(CACHED)
        self.within_epoch = self.plot.add_curve(self._pens[0], 3)
        self._marks = self.plot.add(Overlay(self._paint_marks), 10)
        self._background_state: object = None
        self._change_labels: tuple[object, list[tuple[int, str]]] = (None, [])
        self._pointer: float | None = None
        self.plot.hovered.connect(self._hover)
        self.plot.pressed.connect(self._seek)
        self.plot.dragged.connect(self._seek)
        self.plot.setCursor(Qt.CursorShape.SizeHorCursor)

    def draw(self, snapshot: Snapshot) -> None:
        training, curve = snapshot.experiment.training, snapshot.curve
        self.plot.name_axes(_("Epoch"), training.error_label)
        if self.plot.y_axis.powers == snapshot.experiment.is_perceptron:  # whose error ends at exactly 0
            self.plot.y_axis.powers, self.plot.y_axis.picture = not snapshot.experiment.is_perceptron, None
            self.plot.y_range = None
        if curve is None:
            self.plot.show_range((0, 10), (-3, 0) if self.plot.y_axis.powers else (0, 1))
            return
        kept = {
            number: each
            for number, each in enumerate(snapshot.findings.kept)
            if comparable(each.record.as_trained, snapshot.experiment)
        }
        # Beside kept runs, the curves of held-out rows would be one set of colours too many.
        parts = [part for part, rows in enumerate(snapshot.problem.split) if len(rows) and not (part and kept)]
        behind = [record.curve for record in snapshot.faded] + ([snapshot.future.curve] if snapshot.future else [])
        kept_curves = [each.record.curve for each in kept.values()]
        raced = any(each.raced for each in kept.values())
        self._choose_epoch_scale(kept_curves, raced)
        self._fit_axes(curve, parts, behind + kept_curves, training.goal)
        is_kept = any(snapshot.is_run(each.record) for each in kept.values())

        for part, item in enumerate(self.curves):
            self._plot_curve(self.plot, item, curve if part in parts and not is_kept else None, part)
        self.within_epoch.setVisible(bool(self.selection.errors_in_epoch))
        if measured := self.selection.errors_in_epoch:
            epochs, errors = np.transpose([(snapshot.position.epoch, snapshot.errors[0]), *measured])
            self.within_epoch.setData(self._epoch_to_x(epochs), _heights(self.plot, errors))
        state = (snapshot.faded, snapshot.future, kept, self.plot.x_range, self.plot.y_range, self.width())
        if state != self._background_state:
            self._background_state = state
            for age, item in enumerate(self.earlier):
                self._plot_curve(self.plot, item, snapshot.faded[age].curve if age < len(snapshot.faded) else None, 0)
            for number, item in enumerate(self.kept):
                self._plot_curve(self.plot, item, kept[number].record.curve if number in kept else None, 0)
            self._plot_curve(self.plot, self.future, snapshot.future.curve if snapshot.future else None, 0)
        self._draw_rate(curve, "" if raced else training.traits.adapts)
        self._marks.update()
        self._show_legend(snapshot, [] if is_kept else parts, kept)

    def _show_legend(self, snapshot: Snapshot, parts: list[int], kept: dict[int, Kept]) -> None:
        labels, own = label_earlier(snapshot.faded, snapshot.experiment)
        names = [own or (_("this run") if kept else _(PART_LABELS["train"])), *map(_, list(PART_LABELS.values())[1:])]
        entries = [LegendEntry(self._pens[part], names[part]) for part in parts]
        entries += [LegendEntry(kept_pen(self.theme, number), each.name) for number, each in kept.items()]
        entries += [
            LegendEntry(None, _why_not_drawn(each, snapshot))
            for number, each in enumerate(snapshot.findings.kept)
            if number not in kept
        ]
        entries += [LegendEntry(earlier_pen(self.theme, age), label) for age, label in enumerate(labels)]
        self.key.show_entries(
            entries + ([LegendEntry(self._goal_pen, _("goal"))] if snapshot.experiment.training.goal else [])
        )
        self.key.setFixedHeight(min(3, self.key.lines_needed(self.width())) * self.key.line_height)

    def _choose_epoch_scale(self, kept_curves: list[Curve], raced: bool) -> None:
        """Runs of very different lengths get a logarithmic axis of epochs, or the short ones would look vertical."""
        lengths = [curve.epochs for curve in kept_curves] or [0]
        use_log = raced or max(lengths) > _LOG_AXIS_RATIO * min(lengths)
        if use_log != self.plot.x_axis.log_counts:
            self.plot.x_axis.log_counts, self.plot.x_axis.picture, self.plot.x_range = use_log, None, None

    def _epoch_to_x(self, epochs: Epochs) -> Epochs:
        return np.log10(1 + epochs) if self.plot.x_axis.log_counts else epochs

    def _epoch_at(self, point: QPointF) -> float:
        return 10 ** min(point.x(), 13) - 1 if self.plot.x_axis.log_counts else point.x()

    def _fit_axes(self, curve: Curve, parts: list[int], others: list[Curve], goal: float) -> None:
        longest = max(other.epochs for other in (curve, *others))
        extremes = [extreme for part in parts for extreme in (curve.low[:, part].min(), curve.high[:, part].max())]
        extremes += [extreme for other in others for extreme in (other.low[:, 0].min(), other.high[:, 0].max())]
        extremes += [error for _epoch, error in self.selection.errors_in_epoch if math.isfinite(error)]
        low, high = log_range([value for value in (*extremes, goal) if value > 0] or [1.0])
        high = max(low + 1, min(high, math.ceil(logarithm(curve.first[0, 0])) + _MOST_DECADES_UP))
        if not self.plot.y_axis.powers:
            high = round_up(1.05 * max(*extremes, 0.1))
            low = -0.04 * high
        steps = (1, 3, 10) if self.plot.x_axis.log_counts else (1, 1.5, 2, 3, 5, 7, 10)
        width = round_up(max(longest * 1.02, 10 if longest != 1 else 1), steps)
        self.plot.show_range((0, float(self._epoch_to_x(width))), (low, high))

    def _plot_curve(self, plot: Plot, item: pg.PlotCurveItem, curve: Curve | None, column: int) -> None:
        item.setVisible(curve is not None)
        if curve is None or plot.x_range is None or plot.y_range is None:
            return
        points = max(plot.width(), 100) // 3
        if self.plot.x_axis.log_counts:
            x, y = curve.stretched_outline(column, points)
        else:
            x, y = curve.outline(column, plot.x_range[1] / points)
        y = _heights(plot, y)
        if item in self.curves or item in self.kept:
            # A jagged curve has so much length that a thick pen would both blur it and slow the window.
            style = self._pens[column] if item in self.curves else kept_pen(self.theme, self.kept.index(item))
            jagged = np.abs(np.diff(y)).sum() > 12 * (plot.y_range[1] - plot.y_range[0])
            item.opts["pen"] = self.theme.thin_pen(style.color()) if jagged else style
        item.setData(self._epoch_to_x(x), y)

    def _draw_rate(self, curve: Curve, symbol: str) -> None:
        self.rate_plot.setVisible(bool(symbol))
        if symbol and self.plot.x_range:
            self.rate_plot.name_axes("", symbol)
            self.rate_plot.show_range(
                self.plot.x_range, log_range([curve.low[:, RATE].min(), curve.high[:, RATE].max()])
            )
            self._plot_curve(self.rate_plot, self.rate_curve, curve, RATE)

    def _paint_marks(self, painter: QPainter, to_pixels: QTransform) -> None:
        snapshot, theme = self.snapshot, self.theme
        if snapshot is None or snapshot.curve is None:
            return
        view = to_pixels.mapRect(self._marks.boundingRect())

        def place(epoch: float, error: float) -> QPointF:
            return to_pixels.map(QPointF(self._epoch_to_x(epoch), float(_heights(self.plot, error))))

        if goal := snapshot.experiment.training.goal:
            painter.setPen(self._goal_pen)
            painter.drawLine(QPointF(view.left(), place(0, goal).y()), QPointF(view.right(), place(0, goal).y()))
        self._paint_changes(painter, to_pixels, view, snapshot)
        now = place(*((snapshot.weights_epoch, snapshot.errors[0]), *self.selection.errors_in_epoch)[-1])
        if snapshot.stop_reason == "validation":
            best = place(snapshot.weights_epoch, snapshot.errors[1])
            painter.setPen(theme.pen(theme.muted, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(best.x(), view.top()), QPointF(best.x(), view.bottom()))
            painter.setPen(self._pens[1])
            painter.setBrush(QColor(theme.card))
            painter.drawEllipse(best, theme.px(4), theme.px(4))
            label = _("best: epoch {epoch:,}").format(epoch=snapshot.weights_epoch)
            paint_tag(painter, theme, label, QPointF(best.x(), view.top()), view)
        if snapshot.future:
            painter.setPen(theme.pen(theme.text, 1.5))
            painter.drawLine(QPointF(now.x(), view.top()), QPointF(now.x(), view.bottom()))
        painter.setPen(theme.pen(theme.card, 1.5))
        painter.setBrush(QColor(theme.text))
        painter.drawEllipse(now, theme.px(4.5), theme.px(4.5))
        if self._pointer is not None:
            epoch, values = (snapshot.future.curve if snapshot.future else snapshot.curve).nearest(self._pointer)
            at = place(epoch, values[0])
            painter.setPen(theme.pen(theme.faint))
            painter.drawLine(QPointF(at.x(), view.top()), QPointF(at.x(), view.bottom()))
            painter.drawEllipse(at, 3, 3)
            paint_tag(painter, theme, self.readout(snapshot, epoch, values), at, view)

    def readout(self, snapshot: Snapshot, epoch: int, values: np.ndarray) -> str:
        lines = [_("Epoch {epoch:,}").format(epoch=epoch)]
        for label, value, rows in zip(PART_LABELS.values(), values, snapshot.problem.split, strict=False):
            lines += [f"{_(label)}  {significant(value, 4)}"] if len(rows) else []
        symbol = snapshot.experiment.training.traits.adapts
        return "\n".join(lines + ([f"{symbol}  {significant(values[RATE])}"] if symbol else []))

    def _paint_changes(self, painter: QPainter, to_pixels: QTransform, view: QRectF, snapshot: Snapshot) -> None:
        changes = (snapshot.future or snapshot).changes
        if self._change_labels[0] != changes:
            self._change_labels = changes, label_changes(snapshot.start, changes)
        painter.setFont(self.theme.font(-2))
        free_until, last_line = view.right(), math.inf
        for epoch, label in reversed(self._change_labels[1]):
            x = to_pixels.map(QPointF(self._epoch_to_x(epoch), 0)).x()
            if last_line - x < 4:
                continue
            last_line = x
            painter.setPen(self.theme.pen(self.theme.faint, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, view.top()), QPointF(x, view.bottom()))
            width = painter.fontMetrics().horizontalAdvance(label) + 4
            left = x + 4 if x + width <= free_until else x - width
            if left + width <= free_until + 4 and left >= view.left():
                painter.setPen(QColor(self.theme.muted))
                painter.drawText(QPointF(left, view.top() + self.theme.font_size), label)
                free_until = min(x, left) - 4

    def _hover(self, point: QPointF | None) -> None:
        self._pointer = None if point is None else self._epoch_at(point)
        self._marks.update()

    def _seek(self, point: QPointF) -> None:
        self._pointer = None
        self.selection.seek_asked.emit(max(0, round(self._epoch_at(point))))


def _why_not_drawn(kept: Kept, snapshot: Snapshot) -> str:
    is_edited = kept.record.start.data.table is not snapshot.experiment.data.table
    return (_("{name}: on other rows") if is_edited else _("{name}: another error measure")).format(name=kept.name)
