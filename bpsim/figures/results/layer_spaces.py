"""Each layer in its own input space: its decision lines, their equations, and the samples as it sees them."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout

from bpsim.data.dataset import numbered
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.figures.base.axes import Range, padded, stable_range
from bpsim.figures.base.figure import Figure, stack
from bpsim.figures.base.legend import Legend, LegendEntry
from bpsim.figures.base.notation import equation, signal_names, source_names
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.plot_items import SampleDots, shown_rows
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.results.decision_lines import MOST_LINES, DecisionLines
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import Weight, with_bias_column
from bpsim.lab.snapshot import Snapshot

_MOST_SAMPLES = 400


class LayerSpace(Figure):
    """Two inputs make a plane. With more, the axes are the first two weighted sums v, whose zeros are the lines.

    One input, or one v, goes along the x axis, and the layer's output goes up.
    """

    def __init__(self, theme: Theme, selection: Selection, layer: int) -> None:
        super().__init__(theme, selection)
        self.layer = layer
        self.title, self.plot, self.key = Legend(theme, selection), Plot(theme), Legend(theme, selection)
        self.lines = DecisionLines(self.plot, selection)
        self.dots = self.plot.add(SampleDots(theme), 6)
        self.curves: list[pg.PlotCurveItem] = []
        self.signals: list[np.ndarray] = []
        """The inputs and outputs of this layer for the samples on show."""
        stack(self, self.title, self.plot, self.key)
        self.setMinimumWidth(round(12.2 * theme.font_size))

    def rebuild(self, snapshot: Snapshot) -> None:
        fan_in, size = snapshot.network.fan_in(self.layer), snapshot.network.sizes[self.layer + 1]
        self._names, outputs = source_names(snapshot, self.layer), signal_names(snapshot, self.layer + 1)
        across = self._names if fan_in <= 2 else numbered("v", size)[:2]
        self._plane = len(across) == 2
        self.plot.name_axes(across[0], across[1] if self._plane else outputs[0] if size == 1 else _("outputs"))
        self.plot.x_range = self.plot.y_range = None
        self.dots.style_for(snapshot.problem, shown_rows(snapshot.problem, _MOST_SAMPLES), by_target=True, small=True)
        self.dots.setVisible(self._plane or size == 1)
        while len(self.curves) < (0 if self._plane else min(size, MOST_LINES)):
            self.curves.append(self.plot.add_curve(self.theme.pen(self.theme.positive, 1.4)))
        for number, curve in enumerate(self.curves):
            curve.setVisible(not self._plane and number < size)
        self.lines.on_drag = self._move_line if fan_in == 2 and snapshot.network.bias else None
        title = _("Layer {number}") if fan_in <= 2 else _("Layer {number}: weighted sums v of {count} inputs")
        if fan_in <= 2 and not self.layer and snapshot.experiment.data.scale_inputs != "none":
            title = _("Layer {number}, on scaled inputs")  # the axes have the columns' names, but not their units
        self.title.show_entries([LegendEntry(None, title.format(number=self.layer + 1, count=fan_in), own_line=True)])

    def draw(self, snapshot: Snapshot) -> None:
        network, (inputs, outputs) = snapshot.network, self.signals
        rows = with_bias_column(network, self.layer)
        terms = 2 if len(self._names) <= 2 else max(1, min(4, int((self.width() / self.theme.font_size - 8) / 4.2)))
        entries = [
            LegendEntry(Neuron(self.layer, n), equation(row, self._names, terms), True)
            for n, row in enumerate(rows[:99, :6].tolist())
        ]
        self.key.show_entries(entries)
        spans: list[Range | None]
        if inputs.shape[1] > 2:
            points = Network([rows[:2]], ("purelin",)).predict(np.clip(inputs, -1e50, 1e50))
            rows, spans = np.eye(points.shape[1], points.shape[1] + 1, 1), [None, None]
            reach = np.vstack([points, -np.ones(points.shape[1]), np.ones(points.shape[1])])
        else:
            points, reach, spans = (
                inputs,
                inputs,
                [
                    self._fixed_span(snapshot, network.origin(self.layer, source)[0] - 1, values)
                    for source, values in enumerate(inputs.T, 1)
                ],
            )
        x_range = spans[0] or stable_range(self.plot.x_range, reach[:, 0])
        if self._plane:
            self.plot.show_range(x_range, spans[1] or stable_range(self.plot.y_range, reach[:, 1]))
            self.dots.move_to(*points.T)
        else:
            self.plot.show_range(
                x_range, self._fixed_span(snapshot, self.layer, outputs) or stable_range(self.plot.y_range, outputs)
            )
            self.dots.move_to(points[:, 0], outputs[:, 0])
            x = np.linspace(*x_range, 61)
            responses = Network([rows], network.activations[self.layer : self.layer + 1], slope=network.slope).predict(
                x
            )
            for curve, response in zip(self.curves, responses.T, strict=False):
                curve.setData(x, self.plot.clip_heights(response))
            rows = np.column_stack([rows, np.zeros(len(rows))])
        self.lines.show_rows(self.layer, rows)

    @staticmethod
    def _fixed_span(snapshot: Snapshot, layer: int, values: np.ndarray) -> Range | None:
        """The range of what `layer` puts out, if that never changes. Layer −1 is the data."""
        if layer < 0:
            return padded(values, 0.2 if len(values) <= 8 else 0.06)
        activation = ACTIVATIONS[snapshot.network.activations[layer]]
        return padded(np.array(activation.span), 0.12) if activation.bounded else None

    def _move_line(self, neuron: Neuron, row: np.ndarray) -> None:
        self.selection.weights_asked.emit({Weight(*neuron, source): float(value) for source, value in enumerate(row)})


class LayerSpaces(Figure):
    """Layers that are scrolled out of sight are not drawn."""

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.spaces: list[LayerSpace] = []
        self.first = 0
        """1 while the result shows the first layer's plane already."""
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(5)

    def rebuild(self, snapshot: Snapshot) -> None:
        depth = len(snapshot.network.weights)
        for layer in range(len(self.spaces), depth):
            self.spaces.append(LayerSpace(self.theme, self.selection, layer))
            self._row.addWidget(self.spaces[-1], 1)
        for space in self.spaces:
            space.setVisible(min(self.first, depth - 1) <= space.layer < depth)
        self._row.activate()
        self._inputs = snapshot.problem.encode(
            snapshot.problem.dataset.inputs[shown_rows(snapshot.problem, _MOST_SAMPLES)]
        )
        self._resize_legends()

    def begin_at(self, layer: int) -> None:
        if layer != self.first:
            self.first, self._built_for, self.unfinished = layer, None, True

    def draw(self, snapshot: Snapshot) -> None:
        if not snapshot.ready:
            return
        signals = [self._inputs, *snapshot.network.layer_outputs(self._inputs)]
        visible_rect = self.visible_rect()
        for space in self.spaces[min(self.first, len(signals) - 2) : len(signals) - 1]:
            if space.snapshot is None or visible_rect.isEmpty() or space.geometry().intersects(visible_rect):
                space.signals = [snapshot.network.layer_inputs(space.layer, signals), signals[space.layer + 1]]
                space.present(snapshot)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._resize_legends()

    def _resize_legends(self) -> None:
        if self.snapshot is None:
            return
        sizes = self.snapshot.network.sizes
        for space in self.spaces:
            room = self.height() // space.key.line_height
            lines = min(max(sizes[min(self.first + 1, len(sizes) - 1) :]), max(room // 4, min(3, room - 9)))
            space.key.setFixedHeight(lines * space.key.line_height)
