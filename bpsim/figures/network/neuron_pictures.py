"""The picture inside each neuron of the diagram: its response to the inputs, its weights as an image, or a cross."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.figures.base.figure import as_image, blank_image
from bpsim.figures.base.response_maps import encoded_grid, grid_resolution, neuron_shades
from bpsim.figures.base.selection import Neuron
from bpsim.figures.base.theme import Theme, centred, translucent
from bpsim.lab.snapshot import Snapshot

INPUTS = -1
"""The layer number that stands for the input column."""

_CURVE_POINTS = 25


def paint_pictures(
    painter: QPainter, theme: Theme, snapshot: Snapshot, boxes: Mapping[Neuron, QRectF], signals: list[np.ndarray]
) -> None:
    """`signals` are one sample's inputs and outputs, which colour the neurons that have no picture."""
    dataset = snapshot.problem.dataset
    if dataset.inputs.shape[1] <= 2:
        (_paint_planes if dataset.inputs.shape[1] == 2 else _paint_curves)(painter, theme, snapshot, boxes)
        return
    shades = [_shades(snapshot, layer, values)[0] for layer, values in enumerate(signals, INPUTS)]
    for (layer, number), box in boxes.items():
        painter.fillRect(box, theme.shade(shades[layer + 1][number], 0.85))


def paint_crosses(painter: QPainter, theme: Theme, boxes: Sequence[QRectF]) -> None:
    """Fades and crosses out neurons."""
    veil, lines = translucent(theme.card, 0.75), []
    for box in boxes:
        painter.fillRect(box.adjusted(-1, -1, 1, 1), veil)
        inner = box.adjusted(*(share * box.width() for share in (0.24, 0.24, -0.24, -0.24)))
        lines += [QLineF(inner.topLeft(), inner.bottomRight()), QLineF(inner.topRight(), inner.bottomLeft())]
    if boxes:
        painter.setPen(theme.pen(theme.muted, min(2.5, 1 + boxes[0].width() / 40)))
        painter.drawLines(lines)


def has_hard_edges(network: Network) -> bool:
    """A coarse grid would blur them."""
    return any(ACTIVATIONS[name].is_step for name in network.activations)


def paint_weight_images(painter: QPainter, theme: Theme, snapshot: Snapshot, boxes: Mapping[int, QRectF]) -> None:
    """These first-layer neurons' weights, each on its pixel and scaled to the neuron's largest."""
    if not boxes or not (shape := snapshot.problem.dataset.image_shape):
        return
    strip, (down, across) = _weight_strip(theme, snapshot, list(boxes), shape), shape
    for place, box in enumerate(boxes.values()):
        painter.drawImage(box, strip.copy(0, place * down, across, down))


def _weight_strip(theme: Theme, snapshot: Snapshot, neurons: list[int], shape: tuple[int, int]) -> QImage:
    first = int(snapshot.network.bias)
    weights = snapshot.network.weights[0][neurons, first : first + shape[0] * shape[1]]
    largest = np.abs(weights).max(axis=1, keepdims=True)
    scaled = (weights / np.where(largest > 0, largest, 1)).astype(np.float32)
    scaled *= np.sqrt(np.abs(scaled))  # or the small random starting weights would drown the learnt strokes
    return as_image(theme.shades(scaled.reshape(-1, shape[1])))


def _shades(snapshot: Snapshot, layer: int, values: np.ndarray) -> np.ndarray:
    if layer != INPUTS:
        return neuron_shades(snapshot.network, layer, values)
    low, high = snapshot.problem.input_ranges.T
    return (values - (low + high) / 2) * 2 / np.where(high > low, high - low, 1)


def _responses(snapshot: Snapshot, side: int) -> list[np.ndarray]:
    points = encoded_grid(snapshot.problem, side)
    return [points, *snapshot.network.layer_outputs(points)]


def _paint_planes(painter: QPainter, theme: Theme, snapshot: Snapshot, boxes: Mapping[Neuron, QRectF]) -> None:
    width = round(next(iter(boxes.values())).width())
    side = grid_resolution(snapshot.network, 2 * width if has_hard_edges(snapshot.network) else min(40, width))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for layer, values in enumerate(_responses(snapshot, side), INPUTS):
        shown = [neuron for neuron in boxes if neuron.layer == layer]
        numbers = [neuron.number for neuron in shown]
        shades = (
            _shades(snapshot, layer, values)[:, numbers]
            if layer == INPUTS
            else _shades(snapshot, layer, values[:, numbers])
        )
        for neuron, pixels in zip(shown, theme.shades(shades.T, 0.9), strict=True):
            painter.drawImage(boxes[neuron], as_image(pixels.reshape(side, side)))


def _paint_curves(painter: QPainter, theme: Theme, snapshot: Snapshot, boxes: Mapping[Neuron, QRectF]) -> None:
    responses, along = _responses(snapshot, _CURVE_POINTS), np.linspace(0.06, 0.94, _CURVE_POINTS)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(theme.pen(theme.text, 1.4))
    for (layer, number), box in boxes.items():
        values = responses[layer + 1][:, number]
        painter.drawImage(box, as_image(theme.shades(_shades(snapshot, layer, values[:, None]).T, 0.5)))
        activation = ACTIVATIONS[snapshot.network.activations[layer]]
        reach = max(1.0, np.abs(values).max())
        heights = centred(values, activation.span if layer != INPUTS and activation.bounded else (-reach, reach))
        painter.drawPath(
            arrayToQPath(box.left() + along * box.width(), box.center().y() - 0.36 * box.height() * heights)
        )


@functools.lru_cache(maxsize=16)
def frame(theme: Theme, side: int, ratio: float, chosen: bool) -> QImage:
    """Rounds the corners of a picture and outlines it. It reaches two pixels past the picture on each side."""
    image = blank_image(side + 4, ratio)
    box, radius = QRectF(2, 2, side, side), 0.16 * side
    with QPainter(image) as painter:
        painter.fillRect(box.adjusted(-0.7, -0.7, 0.7, 0.7), QColor(theme.card))  # fractional scaling spills over
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawRoundedRect(box, radius, radius)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(theme.text if chosen else theme.muted), 3.2 if chosen else 0.1 * theme.font_size))
        painter.drawRoundedRect(box, radius, radius)
    return image
