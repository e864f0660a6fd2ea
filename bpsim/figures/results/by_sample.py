"""True and predicted values against the sample number or the time, with the error beneath."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsSimpleTextItem, QHBoxLayout

from bpsim.data.timeline import round_dates, time_texts
from bpsim.figures.base.axes import Range, padded, round_up, stable_range
from bpsim.figures.base.figure import Figure, stack
from bpsim.figures.base.legend import Legend, LegendEntry, Symbol
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import Overlay, polygon
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.results.answer_range import holding
from bpsim.i18n import _
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.asked_rows import steps_ahead
from bpsim.lab.runs.new_scores import is_step_by_step
from bpsim.lab.runs.new_times import times_of
from bpsim.lab.runs.scores import PART_LABELS
from bpsim.lab.snapshot import Snapshot

MOST_TARGETS = 3
_MOST_POINTS, _MOST_DOTS = 1200, 70


def is_one_line(problem: Problem) -> bool:
    """Whether the rows can be drawn against their time."""
    dataset = problem.dataset
    return dataset.times is not None and dataset.subjects is None and not np.isnan(dataset.times).all()


def _arranged(problem: Problem, test_only: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows and their places: by time, or else part after part."""
    dataset, split = problem.dataset, problem.split
    rows = [each for each in split if len(each)][-1] if test_only else np.concatenate(split)
    if not is_one_line(problem):
        return rows, np.arange(len(rows)) + 1.0
    assert dataset.times is not None
    rows = (
        rows[~np.isnan(dataset.times[rows])] if not np.isnan(dataset.times[rows]).all() else dataset.chronological[-1:]
    )
    rows = rows[dataset.times[rows].argsort(kind="stable")]
    return rows, dataset.times[rows]


class TargetPanel(Figure):
    def __init__(self, theme: Theme, selection: Selection, output: int) -> None:
        super().__init__(theme, selection)
        self.output, self.key = output, Legend(theme, selection)
        self.plot, self.errors = Plot(theme, whole_x=True), Plot(theme, whole_x=True)
        self._pens = {
            "true": theme.pen(theme.text, 1.1),
            "predicted": theme.pen(theme.positive, 2.2),
            "forecast": theme.pen(theme.negative, 2.0),
        }
        self.true, self.predicted, self.forecast = (self.plot.add_curve(pen, 1) for pen in self._pens.values())
        self.true.setCacheMode(CACHED)
        self.true.setZValue(1.5)
        self.misses = self.errors.add_curve(theme.pen(theme.positive, 1.2), 1)
        self.plot.add(Overlay(lambda painter, to_pixels: self._paint_parts(painter, to_pixels, self.plot)), -10)
        self.errors.add(Overlay(lambda painter, to_pixels: self._paint_parts(painter, to_pixels, self.errors)), -10)
        self._dots = self.plot.add(Overlay(self._paint_dots), 2)
        self.plot.x_axis.setStyle(showValues=False)
        self.plot.x_axis.setHeight(theme.px(3))
        layout = stack(self, self.key, self.plot, self.errors)
        self.errors.setMinimumHeight(int(6.2 * theme.font_size))
        layout.setStretch(1, 8)
        layout.setStretch(2, 5)
        self._laid_out_for: object = None
        self._is_forecast, self._forecast_name, self._told = True, "", np.empty((0, 2))
        self._bands: list[tuple[str, float]] = []
        self.band_names = [QGraphicsSimpleTextItem(self.plot.plotItem) for _part in PART_LABELS]
        """They stand above the plot, where no curve can run through them."""
        for name in self.band_names:
            name.setFont(theme.font(-2))
            name.setBrush(QColor(theme.muted))
        self.plot.box.sigTransformChanged.connect(self._name_bands)

    def _lay_out(self, snapshot: Snapshot) -> None:
        problem, asked, test_only = snapshot.problem, snapshot.findings.asked, self.selection.test_only
        rows, places = _arranged(problem, test_only)
        parts = np.empty(len(problem.dataset), int)
        for number, members in enumerate(problem.split):
            parts[members] = number
        starts = np.flatnonzero(np.diff(parts[rows], prepend=-1))
        edges = (places[starts] + places[np.maximum(starts - 1, 0)]) / 2
        names = [_(list(PART_LABELS.values())[part]) for part in parts[rows[starts[:4]]]]
        self._bands = list(zip(names, edges, strict=True)) if len(starts) <= 3 and parts.any() else []
        shown = np.unique(np.linspace(0, len(rows) - 1, _MOST_POINTS).round().astype(int))
        self._rows, self._x, self._coming = rows[shown], places[shown], np.empty(0)
        if asked:
            times = times_of(problem, asked) if is_one_line(problem) else None
            self._coming = places[-1] + 1 + np.arange(asked.rows) if times is None else times
            if times is not None and snapshot.ready and snapshot.outlook:  # a mistyped year must not stretch the axis
                self._coming = np.where(np.isnan(snapshot.outlook.inputs).any(axis=1), np.nan, times)
            if places[-1] < (first := np.nanmin(self._coming, initial=np.inf)) < np.inf:
                self._bands.append(("", (places[-1] + first) / 2))
        self._is_forecast = is_one_line(problem)
        self.forecast.setVisible(self._is_forecast)  # a line would make unrelated rows look like a trend
        told = asked.with_role("target")[self.output].values if asked else np.empty(0)
        self._told = np.column_stack([self._coming, told])[~np.isnan(told + self._coming)]
        self._forecast_name = _("forecast")
        if asked and is_step_by_step(problem, asked):
            self._forecast_name = _("one step ahead, then forecast") if steps_ahead(asked) else _("one step ahead")
        self._held = np.flatnonzero(parts[self._rows]) if len(starts) > 3 else self._rows[:0]
        self._span = padded(np.append(self._x, self._coming[~np.isnan(self._coming)]), 0.02)
        self._targets = problem.dataset.targets[self._rows, self.output]
        self.true.setData(self._x, self._targets)
        self.plot.y_range = self.errors.y_range = None
        self.plot.leave_above(QFontMetricsF(self.theme.font(-2)).height() * any(name for name, _edge in self._bands))
        self._name_axes(snapshot)
        self._name_bands()
        self.update()

    def _band_boxes(self, view: QRectF, to_pixels: QTransform) -> list[QRectF]:
        lefts = [view.left(), *(to_pixels.map(QPointF(edge, 0)).x() for _name, edge in self._bands[1:])]
        sides = pairwise([*lefts, view.right()]) if self._bands else ()
        return [QRectF(left, view.top(), right - left, view.height()) for left, right in sides]

    def _name_bands(self) -> None:
        box, metrics = self.plot.box, QFontMetricsF(self.theme.font(-2))
        bands = self._band_boxes(box.sceneBoundingRect(), box.childGroup.sceneTransform())
        for item in self.band_names:
            item.setText("")
        for item, (name, _edge), band in zip(self.band_names, self._bands, bands, strict=False):
            item.setText(metrics.elidedText(name, Qt.TextElideMode.ElideRight, band.width() + self.theme.font_size))
            item.setPos(band.center().x() - item.boundingRect().width() / 2, band.top() - metrics.height())

    def _name_axes(self, snapshot: Snapshot) -> None:
        table, dataset = snapshot.problem.choice.table, snapshot.problem.dataset
        time = table.time_column if table and is_one_line(snapshot.problem) else None
        self.plot.name_axes("", dataset.target_names[self.output])
        self.plot.x_axis.showLabel(False)
        self.errors.name_axes(time.name if time else _("Sample"), _("Error, %") if self._relative else _("Error"))
        ticks, dates = None, bool(table and table.has_dates)
        if time:  # a year takes no thousands separator
            ticks = [self._time_ticks(dates)]
        for plot in (self.plot, self.errors):
            plot.x_axis.setTicks(ticks)
            plot.viewport().update()  # the axis is cached, and its old labels would stay

    def _time_ticks(self, dates: bool) -> list[tuple[float, str]]:
        """As many as have room. A year needs less than a whole date."""
        (first, last), em = self._span, self.theme.font_size
        for room in (4.6, 6.5):
            most = max(2, int(self.width() / (room * em)))
            spacing = round_up((last - first) / most)
            marks = (
                round_dates(first, last, most)
                if dates
                else np.arange(np.ceil(first / spacing), last / spacing) * spacing
            )
            texts = time_texts(marks, dates)
            if max(map(len, texts), default=0) <= len("2020"):
                break
        return list(zip(marks.tolist(), texts, strict=True))

    @property
    def _relative(self) -> bool:
        return self.selection.relative_errors and bool(self._targets.all())

    def _misses(self, outputs: np.ndarray) -> np.ndarray:
        misses = np.clip(outputs - self._targets, -1e12, 1e12)
        return 100 * misses / np.abs(self._targets) if self._relative else misses

    def resizeEvent(self, _event: object) -> None:
        if self.snapshot and self._laid_out_for:
            self._name_axes(self.snapshot)

    def draw(self, snapshot: Snapshot) -> None:
        options = self.selection.test_only, self.selection.relative_errors
        wanted = snapshot.problem, snapshot.findings.asked, snapshot.ready, options
        if wanted != self._laid_out_for:
            self._laid_out_for = wanted
            self._lay_out(snapshot)
        outputs = snapshot.outputs[self._rows, self.output] if snapshot.ready else self._targets
        outlook = snapshot.outlook if snapshot.ready else None
        coming = outlook.outputs[:, self.output] if outlook else np.empty(0)
        order = self._coming[: len(coming)].argsort(kind="stable")
        order = order[np.isfinite(coming[order] + self._coming[order])]
        misses = self._misses(outputs)
        self._show_ranges(np.concatenate([outputs, coming[order], self._told[:, 1]]), misses)
        self.predicted.setData(self._x, self.plot.clip_heights(outputs))
        self.forecast.setData(self._coming[order], self.plot.clip_heights(coming[order]))
        self.misses.setData(self._x, self.errors.clip_heights(misses))
        for curve in (self.predicted, self.misses):
            curve.setVisible(snapshot.ready)
        entries = [
            LegendEntry(self._pens["true"], _("true value")),
            LegendEntry(self._pens["predicted"], _("predicted")),
        ]
        if outlook and self._is_forecast:
            entries.append(LegendEntry(self._pens["forecast"], self._forecast_name))
        elif outlook:
            entries.append(LegendEntry(Symbol("o", self.theme.negative), _("new rows")))
        held = LegendEntry(Symbol("o", self.theme.negative, hollow=True), _("held out"))
        self.key.show_entries(entries + [held] * bool(len(self._held)))
        self._dots.update()

    def _show_ranges(self, outputs: np.ndarray, misses: np.ndarray) -> None:
        """Wild answers do not squash the true values."""
        heights: Range = padded(np.append(self._targets, np.clip(outputs, *padded(self._targets, 1.0))), 0.1)
        low, high = self.plot.y_range or heights
        if not (self.selection.moving and low <= self._targets.min() and self._targets.max() <= high):
            low, high = heights
        changed = self.plot.show_range(self._span, holding((low, high), outputs))
        if self.errors.show_range(self._span, stable_range(self.errors.y_range, np.append(misses, 0))) or changed:
            width = max(self.plot.y_axis.fixedWidth, self.errors.y_axis.fixedWidth)
            for plot in (self.plot, self.errors):
                plot.y_axis.setWidth(width)

    def _paint_parts(self, painter: QPainter, to_pixels: QTransform, plot: Plot) -> None:
        view, theme = to_pixels.mapRect(plot.box.viewRect()), self.theme
        for number, ((name, _edge), band) in enumerate(
            zip(self._bands, self._band_boxes(view, to_pixels), strict=True)
        ):
            painter.fillRect(band, translucent(theme.muted, 0.07 * number if name else 0))
        if plot is self.errors:
            level = to_pixels.map(QPointF(0, 0)).y()
            painter.setPen(theme.pen(theme.faint))
            painter.drawLine(QPointF(view.left(), level), QPointF(view.right(), level))

    def _paint_dots(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setPen(self.theme.pen(self.theme.negative, 1.2))
        for at in self._held[:: 1 + len(self._held) // _MOST_DOTS]:
            painter.drawEllipse(to_pixels.map(QPointF(self._x[at], self._targets[at])), 3, 3)
        for curve, pen in zip((self.true, self.predicted, self.forecast), self._pens.values(), strict=True):
            x, y = curve.getData()
            if x is None:
                continue
            is_few = len(x) <= _MOST_DOTS and (len(self._x) <= _MOST_DOTS or len(x) < 4)
            if (curve.isVisible() and is_few) or (curve is self.forecast and not self._is_forecast):
                self._paint_points(painter, to_pixels, np.column_stack([x, y]), pen.color())
        self._paint_points(painter, to_pixels, self._told, self._pens["true"].color())

    def _paint_points(self, painter: QPainter, to_pixels: QTransform, points: np.ndarray, colour: QColor) -> None:
        dot = self.theme.pen(colour, 5)
        dot.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(dot)
        painter.drawPoints(to_pixels.map(polygon(points[:: 1 + len(points) // _MOST_POINTS])))


class BySample(Figure):
    def __init__(
        self, theme: Theme, selection: Selection | None = None, first: int = 0, most: int = MOST_TARGETS
    ) -> None:
        super().__init__(theme, selection)
        self.panels: list[TargetPanel] = []
        self._outputs, self._row = range(first, first + most), QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)

    def rebuild(self, snapshot: Snapshot) -> None:
        count = snapshot.network.sizes[-1]
        for output in self._outputs[len(self.panels) : count - self._outputs.start]:
            self.panels.append(TargetPanel(self.theme, self.selection, output))
            self._row.addWidget(self.panels[-1])
        for panel in self.panels:
            panel.setVisible(panel.output < count)

    def draw(self, snapshot: Snapshot) -> None:
        for panel in self.panels:
            if panel.output < snapshot.network.sizes[-1]:
                panel.present(snapshot)
