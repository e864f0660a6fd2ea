"""The result for one input: the targets, the fit, the untrained curve, and what each hidden neuron adds."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QTransform

from bpsim.figures.base.axes import padded
from bpsim.figures.base.figure import Figure, stack
from bpsim.figures.base.legend import Legend, LegendEntry, Symbol
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import Overlay, SampleDots, shown_rows
from bpsim.figures.base.probe import neuron_title, paint_probe, probe_at
from bpsim.figures.base.response_maps import encoded_grid, grid, input_view
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.results.answer_range import holding
from bpsim.figures.results.brush_strokes import BrushStrokes
from bpsim.i18n import _
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.snapshot import Snapshot

_POINTS = 161
_MOST_SHARES = 12


class CurveFit(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.plot, self.key = Plot(theme), Legend(theme, self.selection)
        stack(self, self.key, self.plot)
        pale = translucent(theme.negative, 0.45)
        self._pens = {
            "fit": theme.pen(theme.positive, 2.8),
            "untrained": theme.pen(theme.faint, 1.5, Qt.PenStyle.DashLine),
            "share": theme.thin_pen(pale),
            "chosen": theme.pen(theme.negative, 2.6),
        }
        self.fit, self.untrained, self.chosen = (
            self.plot.add_curve(self._pens[n], 2) for n in ("fit", "untrained", "chosen")
        )
        self.untrained.setCacheMode(CACHED)
        self.shares = [self.plot.add_curve(self._pens["share"]) for _number in range(_MOST_SHARES)]
        self._strokes = BrushStrokes(self.plot, self.selection)
        self.dots = self.plot.add(SampleDots(theme), 3)
        self._overlay = self.plot.add(Overlay(self._paint_probe), 10)
        self._untrained_drawn: object = None
        self.plot.pressed.connect(self._probe)
        self.plot.dragged.connect(self._probe)
        self.plot.setCursor(Qt.CursorShape.CrossCursor)

    def rebuild(self, snapshot: Snapshot) -> None:
        problem, dataset, rows = snapshot.problem, snapshot.problem.dataset, shown_rows(snapshot.problem)
        self.plot.name_axes(dataset.input_names[0], dataset.target_names[0])
        self.dots.style_for(problem, rows)
        self.dots.move_to(dataset.inputs[rows, 0], dataset.targets[rows, 0])
        self._x = grid(input_view(problem), _POINTS)
        self._untrained_drawn = None
        self._fit_axes(problem, np.empty(0))

    def _fit_axes(self, problem: Problem, untrained: np.ndarray) -> None:
        """Includes the untrained curve, as far as that does not squash the targets."""
        dataset = problem.dataset
        least, most = padded(dataset.targets[:, 0], 0.2), padded(dataset.targets[:, 0], 0.8)
        heights = padded(np.clip(np.append(untrained, least), *most), 0.02)
        self._heights = dataset.view[1] if dataset.view else heights
        self.plot.show_range(input_view(problem)[0], self._heights)

    def draw(self, snapshot: Snapshot) -> None:
        if not snapshot.ready:
            return
        problem, network, chosen = snapshot.problem, snapshot.network, self.selection.neuron
        if snapshot.untrained is not self._untrained_drawn:
            self._untrained_drawn = snapshot.untrained
            self._untrained = problem.predict(snapshot.untrained, self._x)[:, 0]
            self._fit_axes(problem, self._untrained)
            self._plot_curve(self.untrained, self._untrained)
        # Under the brush, the plot must stay put.
        heights = self._heights if problem.dataset.view else holding(self._heights, snapshot.outputs[:, 0])
        if self.plot.show_range(input_view(problem)[0], heights):
            self._plot_curve(self.untrained, self._untrained)
        signals = network.layer_outputs(encoded_grid(problem, _POINTS))
        self._plot_curve(self.fit, problem.target_scaling.undo(signals[-1])[:, 0])
        given = _("targets") if problem.choice.table is None else _("true value")
        entries = [LegendEntry(Symbol("o", self.theme.text), given), *self.dots.entries]
        entries += [LegendEntry(self._pens["fit"], _("network")), LegendEntry(self._pens["untrained"], _("untrained"))]

        last_hidden = len(signals) - 2
        outgoing = network.with_links(False).weights[-1][0, int(network.bias) :]
        shares = signals[-2] * outgoing if last_hidden >= 0 else np.empty((0, 0))
        shares = shares / problem.target_scaling.gain[0]
        additive = not problem.target_scaling.logarithmic
        for number, curve in enumerate(self.shares):
            self._plot_curve(curve, shares[:, number] if number < shares.shape[1] and additive else None)
        if chosen and chosen.layer <= last_hidden - (not additive):
            self._plot_curve(
                self.chosen, (shares if chosen.layer == last_hidden else signals[chosen.layer])[:, chosen.number]
            )
            entries[-1] = LegendEntry(self._pens["chosen"], self._chosen_label(chosen, last_hidden))
        else:
            self._plot_curve(self.chosen, None)
            entries += (
                [LegendEntry(self._pens["share"], _("each neuron's w·o"))] if last_hidden >= 0 and additive else []
            )
        self.key.show_entries(entries)
        if not chosen:  # or the plot would jump as the mouse passes over the neurons
            self.key.setFixedHeight(self.key.lines_needed(self.width()) * self.key.line_height)
        self._overlay.update()

    @staticmethod
    def _chosen_label(chosen: Neuron, last_hidden: int) -> str:
        label = _("w·o of {neuron}") if chosen.layer == last_hidden else _("output of {neuron}")
        return label.format(neuron=neuron_title(chosen))

    def _plot_curve(self, curve: pg.PlotCurveItem, values: np.ndarray | None) -> None:
        curve.setVisible(values is not None)
        if values is not None:
            curve.setData(self._x[:, 0], self.plot.clip_heights(values))

    def _paint_probe(self, painter: QPainter, to_pixels: QTransform) -> None:
        snapshot = self.snapshot
        if snapshot and snapshot.ready and (self.selection.probe or self.selection.flow or snapshot.position.sample):
            inputs = self.selection.shown_inputs(snapshot)
            answer = self.plot.clip_heights(snapshot.problem.predict(snapshot.network, inputs))[0, 0]
            at = to_pixels.map(QPointF(inputs[0, 0], answer))
            paint_probe(
                painter, self.theme, snapshot, self.selection, at, to_pixels.mapRect(self._overlay.boundingRect())
            )

    def _probe(self, point: QPointF) -> None:
        if self.snapshot and not self._strokes.dab(point):
            self.selection.set(probe=probe_at(self.snapshot.problem, (point.x(),)))
