"""The network itself: neurons with their pictures, and edges and biases by sign and size."""

import html
from bisect import bisect
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QResizeEvent

from bpsim.figures.base.notation import signal_names, significant
from bpsim.figures.base.probe import neuron_title
from bpsim.figures.base.selection import Flow, Gap, Neuron, Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.network.diagram_layout import DiagramLayout
from bpsim.figures.network.diagram_text import CENTRE, DiagramText, paint_pill
from bpsim.figures.network.end_values import scaled_ends
from bpsim.figures.network.image_diagram import ImageDiagram
from bpsim.figures.network.neuron_pictures import INPUTS, frame, paint_crosses, paint_pictures
from bpsim.figures.network.shown_pass import PassFollower
from bpsim.figures.network.weight_figure import WeightFigure
from bpsim.figures.network.weight_style import edge_levels, edge_pen, is_hand_sized
from bpsim.i18n import _
from bpsim.lab.analysis.stuck_neurons import STUCK_REASONS, stuck_neurons
from bpsim.lab.experiments.weight_edits import Weight, is_silent
from bpsim.lab.snapshot import Snapshot

Stroke = QLineF | QPainterPath


def _draw_strokes(painter: QPainter, strokes: list[Stroke]) -> None:
    painter.drawLines([stroke for stroke in strokes if isinstance(stroke, QLineF)])
    for stroke in strokes:
        if isinstance(stroke, QPainterPath):
            painter.strokePath(stroke, painter.pen())


class Diagram(WeightFigure):
    laid_out = Signal()
    header = footer = 0
    """Pixels kept free above and below, for the network editor's controls."""
    shows_dropout = True

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.image: ImageDiagram | None = None
        """It takes over from `places` where the inputs are pixels."""
        self._follower = PassFollower(self.shows_dropout)

    @property
    def column_xs(self) -> list[float]:
        if self.image:
            return [box.center().x() for box in self.image.places.boxes]
        return [column.x for column in self.places.columns]

    @property
    def gap_xs(self) -> list[float]:
        """The middle of each layer's connections."""
        if self.image:
            return [(before.right() + after.left()) / 2 for before, after in pairwise(self.image.places.boxes)]
        return [(before + after) / 2 for before, after in pairwise(self.column_xs)]

    def rebuild(self, snapshot: Snapshot) -> None:
        super().rebuild(snapshot)
        height = max(self.height() - self.header - self.footer, 3 * self.theme.font_size)
        area, shape = QRectF(0, self.header, self.width(), height), snapshot.problem.dataset.image_shape
        self._digits = self._wanted_digits(snapshot)
        self.image = ImageDiagram(self.theme, snapshot, shape, area) if shape else None
        if not shape:
            self._lay_out(snapshot, area)
        self.stuck: dict[Neuron, str] = {}
        self._stuck_in: Snapshot | None = None
        self.laid_out.emit()

    def _lay_out(self, snapshot: Snapshot, area: QRectF) -> None:
        network, em = snapshot.network, self.theme.font_size
        metrics = QFontMetricsF(self.theme.font(-1))
        names = (signal_names(snapshot, column)[:20] for column in (0, len(network.weights)))
        left, right = (
            min(8 * em, max((6.4 if scaled else 3.2) * em, *map(metrics.horizontalAdvance, some))) + 0.7 * em
            for some, scaled in zip(names, scaled_ends(snapshot), strict=True)
        )
        self.places = DiagramLayout(network.sizes, network.bias, area, em, (left, right), network.direct, self._digits)
        self._text = DiagramText(self.theme, self.selection, self.places, (left, right))
        self._boxes = {Neuron(INPUTS, number): box for number, box in self.places.columns[0].boxes.items()}
        self._boxes |= self.places.neurons
        self._lines: dict[Weight, Stroke] = {**self.places.edges, **self.places.biases, **self.places.links}
        self._indices = np.array(list(self._lines)).T

    def _wanted_digits(self, snapshot: Snapshot) -> int:
        """Given weights, and those of a step, are checked against a book. Random ones are only watched."""
        given = snapshot.start.weights is not None and not snapshot.start.inherited
        # One dragged weight makes the start the user's own, but the rest are as random as before.
        given = given and is_hand_sized(snapshot) and all((m == m.round(9)).all() for m in snapshot.untrained.weights)
        return min(self.selection.digits, 4) if is_hand_sized(snapshot) and (given or self.selection.flow) else 2

    def draw(self, snapshot: Snapshot) -> None:
        if self._digits != self._wanted_digits(snapshot):
            self.rebuild(snapshot)
        self._follower.follow(snapshot, self.selection)
        super().draw(snapshot)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self.snapshot:
            self.rebuild(self.snapshot)

    def item_at(self, point: QPointF) -> Weight | Neuron | None:
        return (self.image or self).places.item_at(point) if self.snapshot else None

    def gap_at(self, point: QPointF) -> Gap | None:
        if not self.snapshot:
            return None
        return Gap(bisect(self.column_xs[1:-1], point.x()), bisect(self.gap_xs, point.x()) - 1)

    def describe_neuron(self, snapshot: Snapshot, neuron: Neuron) -> str:
        lines = [f"<b>{neuron_title(neuron).capitalize()}</b>"]
        shown = self._follower.follow(snapshot, self.selection)
        if shown.signals:
            name = html.escape(signal_names(snapshot, neuron.layer + 1)[neuron.number])
            lines.append(f"{name} = {significant(shown.signals[neuron.layer + 1][0, neuron.number], 4)}")
        if neuron in shown.dropped:
            lines.append(_("Dropout leaves it out for this sample."))
        return "<br>".join(lines + ([_(STUCK_REASONS[self.stuck[neuron]])] if neuron in self.stuck else []))

    def _find_stuck(self, snapshot: Snapshot) -> None:
        if self.image and self.selection.moving:  # hundreds of pictures would take up the frame
            self.stuck, self._stuck_in = {}, None
        elif snapshot.ready and snapshot is not self._stuck_in:
            found = stuck_neurons(snapshot.network, snapshot.problem.samples)
            self.stuck, self._stuck_in = {Neuron(*place): kind for place, kind in found.items()}, snapshot

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        shown = self._follower.follow(snapshot, self.selection)
        self._find_stuck(snapshot)
        if self.image:
            self.image.paint(painter, snapshot, shown, self.selection, self.stuck)
            self.paint_tip(painter)
            return
        values, signals, idle = self._values(snapshot), shown.signals, self._weights_of(shown.dropped)
        self._paint_edges(painter, snapshot, values, idle)
        if self.selection.flow:
            self._paint_flow(painter, self.selection.flow, idle)
        self._paint_neurons(painter, snapshot, signals)
        paint_crosses(painter, self.theme, [self._boxes[neuron] for neuron in shown.dropped & self._boxes.keys()])
        self._text.paint(painter, snapshot, signals, dict(zip(self._lines, values.tolist(), strict=True)), idle)
        self.paint_tip(painter)

    def _weights_of(self, neurons: frozenset[Neuron]) -> set[Weight]:
        """Those on show that lead into or out of these neurons."""
        lines = self._lines if neurons else ()
        return {each for each in lines if each[:2] in neurons or (each.layer - 1, each.source - 1) in neurons}

    def _values(self, snapshot: Snapshot) -> np.ndarray:
        layers, neurons, sources = self._indices
        values = np.empty(len(layers))
        for layer, matrix in enumerate(snapshot.network.weights):
            here = layers == layer
            values[here] = matrix[neurons[here], sources[here] - (not snapshot.network.bias)]
        return values

    def _paint_edges(self, painter: QPainter, snapshot: Snapshot, values: np.ndarray, idle: set[Weight]) -> None:
        """Strong edges lie on top. Those of the neuron or layer in focus stand out."""
        theme, chosen, flow = self.theme, self.selection.neuron, self.selection.flow
        widest = min(9, 1.7 * self.places.pitch / theme.font_size)
        layers, neurons, sources = self._indices
        faded = np.zeros(len(values), bool)
        if flow:
            faded = layers != flow.edge_layer
            if flow.kind == "backward":  # no error goes back along the direct links, which come last
                faded[len(faded) - len(self.places.links) :] = True
        elif chosen:
            faded = ~(
                (layers == chosen.layer) & (neurons == chosen.number)
                | (layers == chosen.layer + 1) & (sources == chosen.number + 1)
            )
        groups: dict[tuple[bool, int, int, bool], list[Stroke]] = {}
        levels = edge_levels(values)
        for (weight, line), level, dim in zip(self._lines.items(), levels, faded.tolist(), strict=True):
            is_idle = weight in idle
            style = not (dim or is_idle), abs(level), level, is_idle or weight in snapshot.frozen
            groups.setdefault(style, []).append(line)
        painter.setPen(theme.pen(theme.border, widest + 6))
        highlighted = (self.selection.weight, self.under_pointer)
        _draw_strokes(
            painter, [self._lines[each] for each in highlighted if isinstance(each, Weight) and each in self._lines]
        )
        for (bright, _size, level, frozen), lines in sorted(groups.items(), key=lambda group: group[0]):
            painter.setPen(edge_pen(theme, level, widest, not bright, frozen))
            _draw_strokes(painter, lines)

    def _paint_flow(self, painter: QPainter, flow: Flow, idle: set[Weight]) -> None:
        """Dots run along the edges that carry the signal or the error."""
        if flow.progress >= 1 or flow.kind == "error":
            return
        backward = flow.kind == "backward"
        painter.setPen(self.theme.pen(self.theme.card, 1.2))
        painter.setBrush(QColor(self.theme.warning if backward else self.theme.accent))
        radius = 4.5 * (np.sin(np.pi * flow.progress) * 1.4 if flow.kind == "update" else 1)
        along = 0.5 if flow.kind == "update" else 1 - flow.progress if backward else flow.progress
        for weight, line in self.places.edges.items():
            if weight.layer == flow.edge_layer and weight not in idle:
                painter.drawEllipse(line.pointAt(along), radius, radius)
        for weight, path in self.places.links.items():
            if weight.layer == flow.edge_layer and not backward:
                painter.drawEllipse(path.pointAtPercent(along), radius, radius)

    def _paint_neurons(self, painter: QPainter, snapshot: Snapshot, signals: list[np.ndarray]) -> None:
        theme, flow = self.theme, self.selection.flow
        if signals:
            paint_pictures(painter, theme, snapshot, self._boxes, signals)
        ratio = max(self.devicePixelRatioF(), theme.image_scale)
        frames = [frame(theme, self.places.side, ratio, chosen) for chosen in (False, True)]
        for neuron, box in self._boxes.items():
            chosen = neuron in (self.selection.hovered, self.selection.pinned) or (
                flow is not None and neuron.layer == flow.layer
            )
            painter.drawImage(box.topLeft() - QPointF(2, 2), frames[chosen])
        painter.setFont(theme.font(-2))
        for neuron, box in self._boxes.items():
            if is_silent(snapshot.network, snapshot.frozen, *neuron):
                painter.fillRect(box.adjusted(-2, -2, 2, 2), translucent(theme.card, 0.75))
                paint_pill(painter, theme, box.center(), _("cut"), theme.text)
        painter.setFont(theme.font(-3, bold=True))
        for neuron in self.stuck.keys() & self._boxes.keys():
            corner, radius = self._boxes[neuron].topRight() + QPointF(-1, 1), 0.48 * theme.font_size
            painter.setPen(theme.pen(theme.card, 1.2))
            painter.setBrush(QColor(theme.warning))
            painter.drawEllipse(corner, radius, radius)
            painter.drawText(QRectF(corner, corner), CENTRE, "×" if self.stuck[neuron] == "dead" else "!")
        painter.setFont(theme.font(-2))
        for column in self.places.columns:
            if column.gap is not None:
                paint_pill(painter, theme, column.gap.center(), f"+{column.size - len(column.boxes):,}", theme.muted)


class WholeDiagram(Diagram):
    """With every neuron at work, wherever the run was paused."""

    shows_dropout = False
