"""The error curves of a sweep: for each cell its median, and a band that holds the middle half of its runs."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QPolygonF, QTransform

from bpsim.figures.base.axes import round_up
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import Overlay, paint_tag, polygon
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.training.error_curve import DASHES, kept_pen, log_range, logarithm
from bpsim.i18n import _
from bpsim.lab.runs.kept import MOST_KEPT
from bpsim.lab.runs.trial import MARKS, Trial
from bpsim.lab.sweeps.cell import Cell
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.sweeps.wording import describe_trial

_MOST_BANDS = 3  # more would merge into one grey, so then only the chosen cell has its band
_MOST_DOTS = 1000
_MOST_DECADES = 9
_LOG_AXIS_RATIO = 6


def cell_pen(theme: Theme, place: int) -> QPen:
    style = kept_pen(theme, place % MOST_KEPT)
    style.setStyle(DASHES[place // MOST_KEPT % len(DASHES)])
    return style


def goal_pen(theme: Theme) -> QPen:
    return theme.pen(theme.accent, 1.4, Qt.PenStyle.DashLine)


class Bands(Plot):
    """A dot marks where each run ended."""

    trial_picked = Signal(object, object)
    """The cell and the trial."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, log_y=True, whole_x=True)
        self._cells: dict[int, Cell] = {}
        self._chosen: int | None = None
        self.goal = 0.0
        self._dots: list[tuple[int, Trial]] = []
        self._ends = np.empty((0, 2))
        self._hovered_dot: tuple[int, Trial] | None = None
        self._picture = self.add(Overlay(self._paint))
        self._picture.setCacheMode(CACHED)
        self._pointer = self.add(Overlay(self._paint_hovered), 1)
        self.hovered.connect(self._hover)
        self.pressed.connect(self._pick)

    def show_sweep(self, sweep: Sweep, chosen: int | None) -> None:
        cells = self._cells = {place: cell for place, cell in enumerate(sweep.cells) if cell.trials}
        goals = {experiment.training.goal for experiment in sweep.experiments}
        self._chosen, self.goal = chosen, goals.pop() if len(goals) == 1 else 0.0
        width = self._fit_epochs()
        share = _MOST_DOTS // len(sweep.cells)
        self._dots = [(place, trial) for place, cell in cells.items() for trial in cell.trials[:share]]
        errors = [trial.error for _place, trial in self._dots]
        epochs = [trial.epochs for _place, trial in self._dots]
        self._ends = np.column_stack(self._to_plot_units(epochs, errors))
        self._hovered_dot = self._hovered_dot if self._hovered_dot in self._dots else None

        # Neither a run that diverges nor one that fits exactly may squash the others flat.
        start = max((cell.band[1][-1, 0] for cell in cells.values()), default=1.0)
        heights = np.concatenate([errors, [self.goal or start], *(cell.band[1].ravel() for cell in cells.values())])
        least = min(start / 10**_MOST_DECADES, self.goal or start)
        self.name_axes(_("Epoch"), sweep.error_label or _("Error"))
        self.show_range((0, width), log_range(heights.clip(least, 100 * start)))
        self._picture.update()
        self._pointer.update()

    def dot_at(self, number: int) -> QPointF:
        """Where the dot is drawn, in the plot's units. One beyond the plot is kept at its edge."""
        return QPointF(self._ends[number, 0], float(np.clip(self._ends[number, 1], *self.y_range or (0, 1))))

    def _fit_epochs(self) -> float:
        """Runs of very different lengths get a logarithmic axis. Returns where the axis ends."""
        lengths = [[trial.epochs for trial in cell.trials] for cell in self._cells.values()] or [[0]]
        longest = max(map(max, lengths))
        use_log = bool(longest > _LOG_AXIS_RATIO * min(map(np.median, lengths)))
        if use_log != self.x_axis.log_counts:
            self.x_axis.log_counts, self.x_axis.picture, self.x_range = use_log, None, None
        end = round_up(max(longest, 10), (1, 1.5, 2, 3, 4, 5, 6, 8, 10))
        return 1.04 * float(self._to_plot_units(end, 1)[0])

    def _to_plot_units(self, epochs: ArrayLike, errors: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        across = np.asarray(epochs, float)
        return np.log10(1 + across) if self.x_axis.log_counts else across, logarithm(np.asarray(errors, float))

    def _line(self, to_pixels: QTransform, epochs: ArrayLike, errors: ArrayLike) -> QPolygonF:
        x, y = self._to_plot_units(epochs, errors)
        return to_pixels.map(pg.functions.arrayToQPolygonF(x, self.clip_heights(y)))

    def _paint(self, painter: QPainter, to_pixels: QTransform) -> None:
        theme, cells = self.theme, self._cells
        painter.setPen(Qt.PenStyle.NoPen)
        for place, cell in cells.items():
            if len(cells) <= _MOST_BANDS or place == self._chosen or self._chosen is None:
                epochs, (low, _median, high) = cell.band
                painter.setBrush(
                    translucent(
                        cell_pen(theme, place).color(), 0.17 if place == self._chosen else 0.4 / (1 + len(cells))
                    )
                )
                painter.drawPolygon(self._line(to_pixels, np.r_[epochs, epochs[::-1]], np.r_[low, high[::-1]]))
        if self.goal:
            painter.setPen(goal_pen(theme))
            level = float(logarithm(self.goal))
            painter.drawLine(to_pixels.map(QLineF(0, level, (self.x_range or (0, 1))[1], level)))
        for place, cell in cells.items():
            style = cell_pen(theme, place)
            style.setWidthF(style.widthF() * (1.5 if place == self._chosen else 1))
            painter.setPen(style)
            painter.drawPolyline(self._line(to_pixels, cell.band[0], cell.band[1][1]))
        self._paint_dots(painter, to_pixels)

    def _paint_dots(self, painter: QPainter, to_pixels: QTransform) -> None:
        """Of those that fall within two pixels, one is enough."""
        places = np.array([place for place, _trial in self._dots])
        x = self._ends[:, 0] * to_pixels.m11() + to_pixels.dx()
        y = np.clip(self._ends[:, 1], *self.y_range or (0, 1)) * to_pixels.m22() + to_pixels.dy()
        for place in self._cells:
            spots = np.unique(((x + 1j * y)[places == place] / 2).round()) * 2
            style = QPen(translucent(cell_pen(self.theme, place).color(), 0.55), self.theme.px(5))
            style.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(style)
            painter.drawPoints(polygon(np.column_stack([spots.real, spots.imag])))

    def _paint_hovered(self, painter: QPainter, to_pixels: QTransform) -> None:
        if self._hovered_dot is None:
            return
        theme, (place, trial) = self.theme, self._hovered_dot
        epochs, errors = np.r_[MARKS[: len(trial.curve)], trial.epochs], np.r_[trial.curve, trial.error]
        painter.setPen(theme.pen(theme.text, 1.3))
        painter.drawPolyline(self._line(to_pixels, epochs, errors))
        end = to_pixels.map(self.dot_at(self._dots.index(self._hovered_dot)))
        painter.setBrush(cell_pen(theme, place).color())
        painter.drawEllipse(end, theme.px(4), theme.px(4))
        view: QRectF = to_pixels.mapRect(self._pointer.boundingRect())
        paint_tag(painter, theme, describe_trial(self._cells[place], trial), end, view)

    def _hover(self, point: QPointF | None) -> None:
        pointed = None
        if point is not None and self._dots and self.y_range:
            across, up = self.box.viewPixelSize()
            heights = np.clip(self._ends[:, 1], *self.y_range)
            distances = np.hypot((self._ends[:, 0] - point.x()) / across, (heights - point.y()) / up)
            pointed = self._dots[distances.argmin()] if distances.min() < self.theme.font_size else None
        if pointed != self._hovered_dot:
            self._hovered_dot = pointed
            self.setCursor(Qt.CursorShape.PointingHandCursor if pointed else Qt.CursorShape.ArrowCursor)
            self._pointer.update()

    def _pick(self, point: QPointF) -> None:
        self._hover(point)
        if self._hovered_dot:
            self.trial_picked.emit(self._cells[self._hovered_dot[0]], self._hovered_dot[1])
