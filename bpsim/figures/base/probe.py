"""Turns a click in a plot into inputs, and says what the network answers there."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from bpsim.data.dataset import class_numbers
from bpsim.figures.base.axes import Range
from bpsim.figures.base.notation import significant
from bpsim.figures.base.plot_items import paint_ring, paint_tag
from bpsim.figures.base.response_maps import input_view
from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.snapshot import Snapshot

_SNAP = 0.025  # of the view's size


def probe_at(problem: Problem, point: Sequence[float], view: Sequence[Range] = ()) -> tuple[float, ...]:
    """The sample under the mouse, or else the point itself in round numbers that can be checked by hand."""
    low, high = np.array(view or input_view(problem)).T
    inside, inputs = np.clip(point, low, high), problem.dataset.inputs
    distances = np.abs((inputs - inside) / (high - low)).max(axis=1)
    if distances.min() < _SNAP / (1 if len(inputs) <= 8 else 4):
        return tuple(inputs[distances.argmin()].tolist())
    return tuple(round(float(x), 2 - int(np.floor(np.log10(span)))) for x, span in zip(inside, high - low, strict=True))


def describe_probe(snapshot: Snapshot, selection: Selection) -> str:
    dataset, (probe,) = snapshot.problem.dataset, selection.shown_inputs(snapshot)
    outputs = snapshot.problem.predict(snapshot.network, np.array([probe]))
    place = ", ".join(f"{value:.4g}".replace("-", "−") for value in probe)
    best = int(class_numbers(outputs)[0]) if outputs.shape[1] > 1 and dataset.classes else 0
    return f"({place})\n{dataset.target_names[best]} = {significant(outputs[0, best], 4)}"


def paint_probe(
    painter: QPainter, theme: Theme, snapshot: Snapshot, selection: Selection, at: QPointF, view: QRectF
) -> None:
    paint_ring(painter, theme, at)
    if selection.probe and not selection.flow:
        paint_tag(painter, theme, describe_probe(snapshot, selection), at, view)


def neuron_title(neuron: Neuron) -> str:
    return _("layer {layer}, neuron {number}").format(layer=neuron.layer + 1, number=neuron.number + 1)
