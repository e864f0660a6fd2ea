"""A layer's φ and φ′, with each neuron marked at its weighted sum v."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform
from PySide6.QtWidgets import QWidget

from bpsim.engine.inspection import activation_curve
from bpsim.figures.base.axes import padded, round_up
from bpsim.figures.base.figure import stack
from bpsim.figures.base.legend import Legend, LegendEntry, paint_badge
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.plot_items import Overlay
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.step.writer import Writer


class OperatingPoint(QWidget):
    def __init__(self, theme: Theme, selection: Selection) -> None:
        super().__init__()
        self.theme, self.selection = theme, selection
        self.plot, self._key = Plot(theme), Legend(theme, selection)
        self._pens = theme.pen(theme.text, 1.8), theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine)
        self.curves = [self.plot.add_curve(style) for style in self._pens]
        self._marks = self.plot.add(Overlay(self._paint_points), 5)
        self._points: dict[Neuron, tuple[float, float, float]] = {}
        stack(self, self._key, self.plot)

    def show_layer(self, w: Writer, neurons: list[Neuron], marked: bool) -> None:
        step, layer, phi, v = w.step, w.layer, w.notation.phi, w.notation.sum_letter
        names = [phi] if w.activation.is_step else [phi, f"{phi}′"]
        self.plot.name_axes(v, ", ".join(names))
        self._key.show_entries([LegendEntry(pen, f"{name}({v})") for pen, name in zip(self._pens, names, strict=False)])
        self.curves[1].setVisible(not w.activation.is_step)
        slopes = step.outputs if w.activation.is_step else step.slopes
        table = np.clip(np.nan_to_num([step.sums[layer], step.outputs[layer], slopes[layer]]), -1e12, 1e12)
        self._points = {neuron: tuple(table[:, neuron.number]) for neuron in neurons}
        reach = round_up(max(4.0, 1.15 * max(abs(point[0]) for point in self._points.values())), (1, 2, 4, 6, 10))
        sums = np.linspace(-reach, reach, 1001 if w.activation.is_step else 127)
        values = activation_curve(step.network.activations[layer], step.network.slope, sums)
        self.plot.show_range((-reach, reach), padded(np.array(values), 0.12))
        for curve, heights in zip(self.curves, values, strict=True):
            curve.setData(sums, heights)
        self._points = self._points if marked else {}
        self._marks.update()

    def _paint_points(self, painter: QPainter, to_pixels: QTransform) -> None:
        """A neuron whose number would cover another's is a dot. The selected one always has its number."""
        theme, chosen = self.theme, self.selection.neuron
        badges: dict[Neuron, QPointF] = {}
        for neuron in sorted(self._points, key=lambda neuron: neuron != chosen):
            v, output, slope = self._points[neuron]
            on_phi, on_prime = (to_pixels.map(QPointF(v, height)) for height in (output, slope))
            painter.setPen(theme.pen(theme.faint))
            painter.drawLine(on_phi, on_prime)
            painter.setBrush(QColor(theme.muted))
            for point in (on_phi, on_prime):
                painter.drawEllipse(point, 3, 3)
            if all(QLineF(on_phi, other).length() > 0.9 * theme.font_size for other in badges.values()):
                badges[neuron] = on_phi
        for neuron, point in reversed(badges.items()):
            paint_badge(painter, theme, point, neuron.number, neuron == chosen)
