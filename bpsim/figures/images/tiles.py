"""Pixels as small pictures, and the words that go under them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QPushButton, QWidget

from bpsim.data.dataset import class_numbers
from bpsim.figures.base.figure import as_image
from bpsim.figures.base.notation import significant
from bpsim.figures.base.theme import Theme, pixels, rgb
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.snapshot import Snapshot

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def ink_image(ink: np.ndarray, theme: Theme) -> QImage:
    paper = rgb(theme.grid)
    return as_image(pixels(paper + ink[..., None] * (rgb(theme.text) - paper)))


def signed_image(values: np.ndarray, shape: tuple[int, int], theme: Theme) -> QImage:
    """Blue is positive and orange negative. A few extreme pixels do not make the others pale."""
    sizes = np.abs(values)
    full = np.sort(sizes)[int(0.99 * len(sizes))] or sizes.max() or 1
    return as_image(theme.shades(np.nan_to_num(values / full).reshape(shape)))


def paint_image(painter: QPainter, box: QRect, image: QImage) -> None:
    """In its own proportions. Pixels stay square blocks, unless they are too small to be of one size."""
    place = QRect(box.topLeft(), image.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    dots = place.width() * painter.deviceTransform().m11()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, dots < 2.5 * image.width())
    painter.drawImage(place, image)


def paint_text(painter: QPainter, box: QRect, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE) -> None:
    painter.setPen(QColor(colour))
    # A mistake keeps its answer, since the picture shows what is true.
    mode = Qt.TextElideMode.ElideLeft if "→" in text else Qt.TextElideMode.ElideRight
    painter.drawText(box, align, painter.fontMetrics().elidedText(text, mode, box.width()))


def paint_frame(painter: QPainter, box: QRect, colour: str) -> None:
    painter.setPen(QColor(colour))
    painter.drawRects([box.adjusted(-1, -1, 0, 0), box.adjusted(0, 0, -1, -1)])


def chip(parent: QWidget, text: str, help: str, clicked: Callable[[], None]) -> QPushButton:
    """It starts hidden. A click does not give it the focus, so Space goes on meaning Train."""
    made = QPushButton(text, parent)
    made.setObjectName("chip")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.ArrowCursor)
    made.setToolTip(help)
    made.clicked.connect(lambda: clicked())
    made.hide()
    return made


def is_untrained(snapshot: Snapshot) -> bool:
    return not any(snapshot.position) and snapshot.experiment.weights is None


def captions(problem: Problem, rows: np.ndarray, outputs: np.ndarray | None) -> list[tuple[str, bool]]:
    """Each row's answer and whether it is wrong, as in 4→9 for a 4 read as 9. Without `outputs`, its target."""
    names, labels = problem.dataset.classes, problem.labels
    if labels is None:
        return [
            (significant(row[0], 3), False) for row in (problem.dataset.targets[rows] if outputs is None else outputs)
        ]
    pairs = zip(labels[rows], labels[rows] if outputs is None else class_numbers(outputs), strict=True)
    return [(names[true], False) if true == given else (f"{names[true]}→{names[given]}", True) for true, given in pairs]
