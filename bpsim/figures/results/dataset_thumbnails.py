"""A small picture of each dataset."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from bpsim.data.choice import DataChoice
from bpsim.data.dataset import Dataset
from bpsim.figures.base.axes import padded
from bpsim.figures.base.figure import as_image, blank_image
from bpsim.figures.base.theme import Theme, centred
from bpsim.figures.images.tiles import ink_image
from bpsim.lab.experiments.presets import dataset_settings
from bpsim.paths import resource
from bpsim.settings import declared


def builtin_thumbnail(name: str, theme: Theme, side: int, ratio: float) -> QPixmap:
    """A dataset that is too large to load for this has one of its pictures among the icons."""
    if (stored := resource("icons", f"{name}.txt")).exists():
        image = blank_image(side, ratio)
        with QPainter(image) as painter:
            paint_picture(painter, QRectF(0, 0, side, side), np.loadtxt(stored, np.float32) / 255, theme)
        return QPixmap.fromImage(image)
    options = {key: value for key, value in dataset_settings(name).items() if key in declared(DataChoice)}
    return thumbnail(DataChoice(name, **options).load(), theme, side, ratio)


def thumbnail(dataset: Dataset, theme: Theme, side: int, ratio: float) -> QPixmap:
    image = blank_image(side, ratio)
    box, inputs = QRectF(0, 0, side, side), dataset.inputs
    with QPainter(image) as painter:
        if dataset.image_shape:
            paint_picture(painter, box, inputs[min(3, len(inputs) - 1)].reshape(dataset.image_shape), theme)
        elif inputs.shape[1] > 2 and np.isin(inputs, (0, 1)).all():
            _paint_bits(painter, box, dataset, theme)
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _paint_points(painter, box, dataset, theme)
    return QPixmap.fromImage(image)


def paint_picture(painter: QPainter, box: QRectF, pixels: np.ndarray, theme: Theme) -> None:
    """In the text's colour, since the colours of weights are too pale for a shape to show at this size."""
    ink = np.nan_to_num(pixels.astype(float))
    fitted = QRectF(QPointF(), QSizeF(*pixels.shape[::-1]).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    fitted.moveCenter(box.center())
    painter.drawImage(fitted, ink_image((ink - ink.min()) / (np.ptp(ink) or 1), theme))


def _paint_bits(painter: QPainter, box: QRectF, dataset: Dataset, theme: Theme) -> None:
    table = dataset.inputs * 0.9 - 0.02
    if dataset.targets.shape[1] == 1:
        table = np.column_stack([table * 0.45, np.zeros(len(table)), 2 * dataset.targets - 1])
    painter.drawImage(box.adjusted(2, 2, -2, -2), as_image(theme.shades(table)))


def _paint_points(painter: QPainter, box: QRectF, dataset: Dataset, theme: Theme) -> None:
    inputs, targets, labels = dataset.inputs, dataset.targets, dataset.labels
    if labels is None and inputs.shape[1] != 2:
        # Each target against the input that it follows most closely.
        drivers = [np.abs((inputs - inputs.mean(axis=0)).T @ target).argmax() for target in targets.T]
        x = np.concatenate([inputs[:, driver] * (-1) ** n + n * inputs.max() for n, driver in enumerate(drivers)])
        y = targets.T.ravel()
        colours = [QColor(theme.class_colour(1 - n)) for n in range(targets.shape[1]) for _row in targets]
    else:
        x, y = inputs[:, -2:].T if inputs.shape[1] > 1 else (inputs[:, 0], targets[:, 0])
        shades = centred(targets[:, 0], padded(targets[:, 0], -0.15))
        colours = (
            [theme.shade(s) for s in shades] if labels is None else [QColor(theme.class_colour(n)) for n in labels]
        )
    few = len(x) <= 8
    bold = len(x) < 30 or (labels is None and inputs.shape[1] == 2)
    radius = min(box.width(), 70) * (0.125 if few else 0.05 if bold else 0.034)
    x, y = (centred(values, padded(values, 0.42 if few else 0.08)) * box.width() / 2 for values in (x, y))
    painter.setPen(Qt.PenStyle.NoPen)
    for across, up, colour, label in zip(x, y, colours, np.zeros(len(x)) if labels is None else labels, strict=True):
        painter.setBrush(colour)
        centre = box.center() + QPointF(across, -up)
        corner = radius * (0.25 if few and label else 1)
        painter.drawRoundedRect(
            QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius), corner, corner
        )
