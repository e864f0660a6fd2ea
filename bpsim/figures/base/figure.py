"""What all figures have in common."""

import time

import numpy as np
from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.lab.snapshot import Snapshot


class Figure(QWidget):
    """`rebuild` makes what lasts as long as the data and the network's shape. `draw` restyles it for each frame."""

    forgotten = Signal()

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__()
        self.theme, self.selection = theme, selection or Selection()
        self.snapshot: Snapshot | None = None
        self.paint_seconds = 0.0
        """Time spent painting this figure and those inside it, for the draw scheduler."""
        self.unfinished = False
        """It waits for work on another thread, and wants to be drawn again. Each `present` clears it."""
        self._built_for: object = None

    def present(self, snapshot: Snapshot) -> None:
        self.snapshot, self.unfinished = snapshot, False
        network = snapshot.network
        structure = (snapshot.problem, network.sizes, network.activations, network.bias, network.direct)
        if structure != self._built_for:
            self.rebuild(snapshot)
            self._built_for = structure
        self.draw(snapshot)

    def forget(self) -> None:
        """Lets go of the snapshot, which holds a whole run and its data."""
        self.snapshot = self._built_for = None
        self.forgotten.emit()

    def visible_rect(self) -> QRect:
        """The part that is not scrolled away."""
        parent = self.parentWidget()
        return self.rect() & parent.rect().translated(-self.pos()) if parent else self.rect()

    def rebuild(self, snapshot: Snapshot) -> None:
        pass

    def draw(self, snapshot: Snapshot) -> None:
        self.update()

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        """For a figure that paints itself."""

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.snapshot is not None and type(self).paint is not Figure.paint:
            started = time.perf_counter()
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(self.theme.card))
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.paint(painter, self.snapshot)
            add_paint_time(self, started)


def stack(parent: QWidget, *parts: QWidget) -> QVBoxLayout:
    """One above the other, with no gaps."""
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for part in parts:
        layout.addWidget(part)
    return layout


def add_paint_time(widget: QWidget | None, started: float) -> None:
    """Adds the time since `started` to each figure that holds `widget`."""
    seconds = time.perf_counter() - started
    while widget is not None:
        if isinstance(widget, Figure):
            widget.paint_seconds += seconds
        widget = widget.parentWidget()


def blank_image(side: int, ratio: float) -> QImage:
    """A transparent square of `side` points, with `ratio` pixels to a point."""
    image = QImage(round(side * ratio), round(side * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def as_image(pixels: np.ndarray) -> QImage:
    """An image of premultiplied 0xAARRGGBB pixels, top row first."""
    pixels = np.ascontiguousarray(pixels, np.uint32)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()
