"""The result for two inputs: the network's answer over the plane, with the first layer's decision lines."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QResizeEvent, QTransform

from bpsim.engine.activations import ACTIVATIONS
from bpsim.figures.base.figure import Figure, as_image
from bpsim.figures.base.legend import Legend, LegendEntry, Scale, Symbol
from bpsim.figures.base.notation import equation, fixed, signal_names
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import Backdrop, Overlay, SampleDots, shown_rows
from bpsim.figures.base.probe import paint_probe, probe_at
from bpsim.figures.base.response_maps import (
    REGION_STRENGTH,
    answer_pixels,
    encoded_grid,
    grid,
    grid_resolution,
    input_view,
    neuron_shades,
)
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.neuron_pictures import has_hard_edges
from bpsim.figures.results.brush_strokes import BrushStrokes
from bpsim.figures.results.decision_lines import MOST_LINES, DecisionLines
from bpsim.figures.results.weight_arrows import WeightArrows, has_arrows, true_view
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import first_layer_in_user_units, row_from_user_units
from bpsim.lab.snapshot import Snapshot
from bpsim.row_blocks import row_blocks

_CELLS_AT_ONCE = 1 << 18
_FLAT_STRENGTH = 0.3  # a hard limit has no pale middle, so all of it must be pale


class Regions(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.plot, self.key = Plot(theme, grid=False), Legend(theme, self.selection)
        self.plot.setParent(self)
        self.key.setParent(self)
        self.backdrop = self.plot.add(Backdrop(), -10)
        self.lines = DecisionLines(self.plot, self.selection, self._probe)
        self.arrows = self.plot.add(WeightArrows(self.plot), 5)
        self._strokes = BrushStrokes(self.plot, self.selection)
        self.dots = self.plot.add(SampleDots(theme), 6)
        self.dots.setCacheMode(CACHED)
        self._probe_overlay = self.plot.add(Overlay(self._paint_probe), 10)
        self._key_lines = 0
        self._backdrop_of: object = None
        self._drawing = False
        self.plot.box.sigResized.connect(self._keep_proportions)

    def rebuild(self, snapshot: Snapshot) -> None:
        problem, rows = snapshot.problem, shown_rows(snapshot.problem)
        self.plot.name_axes(*problem.dataset.input_names)
        self.dots.style_for(problem, rows, by_target=True)
        self.dots.move_to(*problem.dataset.inputs[rows].T)
        self.lines.on_drag = self._move_line if snapshot.network.bias else None
        self._key_lines = 2 + (1 if problem.choice.features else min(snapshot.network.sizes[1], MOST_LINES))
        self._key_lines += has_arrows(snapshot)
        self._arrange()

    def present(self, snapshot: Snapshot) -> None:
        self._drawing = True  # new ranges may resize the plot, which must not draw it again meanwhile
        try:
            super().present(snapshot)
        finally:
            self._drawing = False

    def _keep_proportions(self) -> None:
        if self.snapshot and not self._drawing and has_arrows(self.snapshot):
            self.present(self.snapshot)

    def _show_view(self, snapshot: Snapshot) -> None:
        self._view = input_view(snapshot.problem)
        if not has_arrows(snapshot):
            self.plot.show_range(*self._view)
            return
        for _attempt in range(2):  # the first may change the width of the y axis
            self._view = true_view(snapshot, self.plot.box.width() / max(self.plot.box.height(), 1))
            self.plot.show_range(*self._view)
            self.plot.plotItem.layout.activate()

    def draw(self, snapshot: Snapshot) -> None:
        self._show_view(snapshot)
        problem, network, chosen = snapshot.problem, snapshot.network, self.selection.neuron
        entries = list(self.dots.entries)
        if chosen and not (chosen.layer == len(network.weights) - 1 and network.sizes[-1] == 1):
            name = signal_names(snapshot, chosen.layer + 1)[chosen.number][:12]
            entries.append(LegendEntry(Scale(f"{name}:  " + _("low")), _("high"), own_line=True))
        else:
            chosen = None
            low, high = (fixed(end, 0 if problem.dataset.classes else 2) for end in problem.output_span)
            if _is_two_valued(snapshot):
                entries += self._flat_entries(snapshot)
            elif network.sizes[-1] == 1:
                entries.append(LegendEntry(Scale(f"{problem.dataset.target_names[0]}:  {low}"), high, own_line=True))
        if snapshot.ready:
            self._draw_backdrop(snapshot, chosen)

        if problem.choice.features:
            self.lines.show_rows(0, np.empty((0, 3)))
            entries.append(LegendEntry(None, _("Derived inputs bend the decision lines."), own_line=True))
        else:
            rows = first_layer_in_user_units(network, problem)
            self.lines.show_rows(0, rows)
            names = problem.dataset.input_names
            entries += [
                LegendEntry(Neuron(0, n), equation(row, names), True)
                for n, row in enumerate(rows[:MOST_LINES].tolist())
            ]
            entries += [LegendEntry(None, f"… +{len(rows) - MOST_LINES}", True)] if len(rows) > MOST_LINES else []
        self.key.show_entries(entries + self.arrows.follow(snapshot, self.lines.lines, self.selection.moving))
        self._probe_overlay.update()

    def _flat_entries(self, snapshot: Snapshot) -> list[LegendEntry]:
        ends = ACTIVATIONS[snapshot.network.activations[-1]].span
        name = snapshot.problem.dataset.target_names[0]
        return [
            LegendEntry(Symbol("s", self.theme.shade(side, _FLAT_STRENGTH).name()), f"{name} = {fixed(end, 0)}")
            for side, end in zip((-1, 1), ends, strict=True)
        ]

    def _draw_backdrop(self, snapshot: Snapshot, chosen: Neuron | None) -> None:
        problem, network = snapshot.problem, snapshot.network
        is_moving = self.selection.moving or self.selection.dragging
        side = grid_resolution(network, (128 if is_moving else 320) * (1 + has_hard_edges(network)))
        if (network, chosen, side, self._view) == self._backdrop_of:
            return
        self._backdrop_of, usual = (network, chosen, side, self._view), self._view == input_view(problem)
        parts = row_blocks(side * side, max(network.sizes), _CELLS_AT_ONCE)
        if usual and is_moving:
            encoded = encoded_grid(problem, side)
            blocks = (encoded[part] for part in parts)
        else:  # a fine grid is too large to keep, and is needed only once
            points = grid(self._view, side)
            blocks = (problem.encode(points[part]) for part in parts)
        colours = np.concatenate([self._colours(snapshot, chosen, block) for block in blocks])
        self.backdrop.show_image(as_image(colours.reshape(side, side)))

    def _colours(self, snapshot: Snapshot, chosen: Neuron | None, points: np.ndarray) -> np.ndarray:
        problem, network = snapshot.problem, snapshot.network
        if chosen:
            outputs = network.layer_outputs(points, [chosen.layer])[0][:, chosen.number]
            return self.theme.shades(neuron_shades(network, chosen.layer, outputs), REGION_STRENGTH)
        if _is_two_valued(snapshot):
            return self.theme.shades(neuron_shades(network, -1, network.predict(points)[:, 0]), _FLAT_STRENGTH)
        return answer_pixels(self.theme, problem, problem.target_scaling.undo(network.predict(points)))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The plane stays square. The legend goes beside it or below it, whichever leaves it larger."""
        size, line = self.theme.font_size, self.key.line_height
        extra, key_width = round(1.5 * size), round(14.6 * size)  # the y axis takes more room than the x axis
        below_height = min(self._key_lines, 5) * line
        beside, below = (
            min(self.height(), self.width() - key_width - extra),
            min(self.height() - below_height, self.width() - extra),
        )
        if beside >= below:
            left = (self.width() - beside - extra - key_width) // 2
            self.plot.setGeometry(left, (self.height() - beside) // 2, beside + extra, beside)
            self.key.setGeometry(left + beside + extra, self.plot.y() + 4, key_width, beside - 4)
        else:
            left = (self.width() - below - extra) // 2
            self.plot.setGeometry(left, 0, below + extra, below)
            indent = min(left + 4 * size, max(0, self.width() - key_width))
            self.key.setGeometry(indent, below, self.width() - indent, self.height() - below)

    def _paint_probe(self, painter: QPainter, to_pixels: QTransform) -> None:
        snapshot = self.snapshot
        if not (snapshot and snapshot.ready):
            return
        awaits_sample = snapshot.experiment.training.traits.corrects_mistakes and not snapshot.stop_reason
        if self.selection.probe or self.selection.flow or snapshot.position.sample or awaits_sample:
            at = to_pixels.map(QPointF(*self.selection.shown_inputs(snapshot)[0]))
            paint_probe(
                painter, self.theme, snapshot, self.selection, at, to_pixels.mapRect(self.backdrop.boundingRect())
            )

    def _probe(self, point: QPointF) -> None:
        if self.snapshot and not self._strokes.dab(point):
            self.selection.set(probe=probe_at(self.snapshot.problem, (point.x(), point.y()), self._view))

    def _move_line(self, neuron: Neuron, row: np.ndarray) -> None:
        if self.snapshot:
            self.selection.weights_asked.emit(row_from_user_units(neuron.number, row, self.snapshot.problem))


def _is_two_valued(snapshot: Snapshot) -> bool:
    network, unscaled = snapshot.network, snapshot.experiment.data.scale_targets == "none"
    return network.sizes[-1] == 1 and ACTIVATIONS[network.activations[-1]].is_step and unscaled
