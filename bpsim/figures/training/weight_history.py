"""The weights over time, and the size of each layer's gradient."""

import functools

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPen, QTransform
from PySide6.QtWidgets import QGridLayout

from bpsim.figures.base.axes import round_up, stable_range
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.legend import Legend, LegendEntry
from bpsim.figures.base.notation import weight_name
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.plot_items import Overlay, Polylines, paint_tag
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.training.error_curve import log_range, logarithm
from bpsim.i18n import _
from bpsim.lab.analysis.weight_paths import WeightPaths
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.snapshot import Snapshot

_MOST_WEIGHTS = 36
_POINTS_WHILE_MOVING = 64


def _sampled_weights(snapshot: Snapshot, layers: range, neuron: int | None = None) -> list[Weight]:
    """All the weights of these layers, or of one neuron, or an even sample where they are too many."""
    network, chosen = snapshot.network, []
    room = _MOST_WEIGHTS if network.weight_count <= _MOST_WEIGHTS else max(2, _MOST_WEIGHTS // len(layers))
    for layer in layers:
        rows, columns = network.weights[layer].shape
        first, count = (0, rows * columns) if neuron is None else (neuron * columns, columns)
        places = first + np.linspace(0, count - 1, min(count, room)).round().astype(int)
        chosen += [Weight(layer, place // columns, place % columns + (not network.bias)) for place in places.tolist()]
    return chosen


@functools.lru_cache(maxsize=32)
def _pen(theme: Theme, negative: bool, highlighted: bool, faded: bool) -> QPen:
    colour = theme.negative if negative else theme.positive
    return theme.pen(colour, 2.2) if highlighted else theme.thin_pen(translucent(colour, 0.25 if faded else 0.8))


class WeightHistory(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.plot, self.gradient_plot = Plot(theme, whole_x=True), Plot(theme, log_y=True, whole_x=True)
        self.key, self.gradient_key = Legend(theme, self.selection), Legend(theme, self.selection)
        self.plot.name_axes(_("Epoch"), _("Weight"))
        self.gradient_plot.name_axes(_("Epoch"), _("Gradient size"))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        for place, (key, plot) in enumerate([(self.key, self.plot), (self.gradient_key, self.gradient_plot)]):
            grid.addWidget(key, 0, place)
            grid.addWidget(plot, 1, place)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.curves, self.gradient_curves = self.plot.add(Polylines()), self.gradient_plot.add(Polylines())
        self._marks = self.plot.add(Overlay(self._paint_marks), 10)
        self._paths: tuple[list[Weight], np.ndarray, np.ndarray] | None = None
        self._hovered_weight: tuple[Weight, QPointF] | None = None
        self.plot.hovered.connect(self._hover)
        self.plot.pressed.connect(
            lambda _point: self.selection.set(weight=self._hovered_weight[0] if self._hovered_weight else None)
        )

    def rebuild(self, snapshot: Snapshot) -> None:
        self._weight_paths, depth = WeightPaths(snapshot.network), len(snapshot.network.weights)
        self.work: LatestResult[tuple[np.ndarray, np.ndarray]] = LatestResult(self)
        self.plot.y_range = self._hovered_weight = None
        colours = [self.theme.text, *(self.theme.class_colour(layer + 1) for layer in range(9))]
        pens = [self.theme.pen(colours[layer % len(colours)], 1.6) for layer in range(depth)]
        self.gradient_curves.show_lines([])
        self._gradients_shown: object = None
        self._gradient_pens = pens
        names = [_("layer {number}").format(number=1), *map(str, range(2, depth + 1))]
        self.gradient_key.show_entries(list(map(LegendEntry, pens, names)))

    def draw(self, snapshot: Snapshot) -> None:
        if not snapshot.ready:
            return
        theme, network, neuron, chosen = self.theme, snapshot.network, self.selection.neuron, self.selection.weight
        weights = _sampled_weights(snapshot, range(len(network.weights)))
        if neuron:
            weights += _sampled_weights(snapshot, range(neuron.layer, neuron.layer + 1), neuron.number)[:12]
        weights = list(dict.fromkeys(weights + ([chosen] if chosen else [])))
        epochs, values = self._weight_paths.paths(snapshot, weights, whole=True)
        self._paths = weights, epochs, values
        if self.selection.moving:  # fewer points while it moves; the last one stays
            some = np.append(np.arange(0, len(epochs) - 1, -(-len(epochs) // _POINTS_WHILE_MOVING)), len(epochs) - 1)
            epochs, values = epochs[some], values[some]
        across = (0, round_up(max(epochs[-1] * 1.02, 10), (1, 1.5, 2, 3, 5, 7, 10)))
        self.plot.show_range(across, stable_range(self.plot.y_range, values))
        traces = []
        for weight, path in zip(weights, self.plot.clip_heights(values).T, strict=True):
            highlighted = weight == chosen or (not chosen and neuron == weight[:2])
            traces.append((epochs, path, _pen(theme, bool(path[-1] < 0), highlighted, bool(chosen or neuron))))
        self.curves.show_lines(traces)
        entries = [
            LegendEntry(theme.pen(theme.positive, 1.6), _("ends above 0")),
            LegendEntry(theme.pen(theme.negative, 1.6), _("below")),
        ]
        sample = _("{count} of {total:,}").format(count=len(weights), total=network.weight_count)
        self.key.show_entries(entries + ([LegendEntry(None, sample)] if len(weights) < network.weight_count else []))
        self._marks.update()

        job = functools.partial(self._weight_paths.gradient_sizes, snapshot)
        self.unfinished = not self.work.ask(snapshot, job, throttled=self.selection.moving)
        if (found := self.work.result) and (found is not self._gradients_shown or across != self.gradient_plot.x_range):
            epochs, sizes = self._gradients_shown = found
            self.gradient_plot.show_range(
                across, log_range(np.clip(sizes[sizes > 0], 1e-20, 1e20) if sizes.any() else [1.0])
            )
            heights = self.gradient_plot.clip_heights(logarithm(sizes))
            traces = [(epochs, line, style) for line, style in zip(heights.T, self._gradient_pens, strict=True)]
            self.gradient_curves.show_lines(traces)

    def _hover(self, point: QPointF | None) -> None:
        self._hovered_weight = None
        if point is not None and self._paths and self.plot.y_range:
            weights, epochs, values = self._paths
            distances = np.abs(values[np.abs(epochs - point.x()).argmin()] - point.y())
            if distances.min() < 0.05 * (self.plot.y_range[1] - self.plot.y_range[0]):
                self._hovered_weight = weights[distances.argmin()], point
        self._marks.update()

    def _paint_marks(self, painter: QPainter, to_pixels: QTransform) -> None:
        view = to_pixels.mapRect(self._marks.boundingRect())
        if self.snapshot and self.snapshot.future:
            x = to_pixels.map(QPointF(self.snapshot.position.epoch, 0)).x()
            painter.setPen(self.theme.pen(self.theme.text, 1.5))
            painter.drawLine(QPointF(x, view.top()), QPointF(x, view.bottom()))
        if self._hovered_weight:
            paint_tag(
                painter,
                self.theme,
                weight_name(*self._hovered_weight[0]),
                to_pixels.map(self._hovered_weight[1]),
                view,
                rich=True,
            )
