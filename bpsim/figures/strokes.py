"""Turns presses and drags in a plot into evenly spaced dabs of the brush."""

import math

from PySide6.QtCore import QPointF

from bpsim.figures.focus import Focus
from bpsim.figures.plot import Plot

_SPACING = 0.035  # of the view's size


class Strokes:
    def __init__(self, plot: Plot, focus: Focus) -> None:
        self._plot, self._focus = plot, focus
        self._last: list[float] | None = None
        plot.released.connect(self._lift)

    def dab(self, point: QPointF) -> bool:
        """Returns whether the mouse is a brush at all."""
        view = self._plot.x_range, self._plot.y_range
        if self._focus.brush is None or view[0] is None or view[1] is None:
            return False
        shares = [
            (at - low) / (high - low)
            for at, (low, high) in zip((point.x(), point.y()), (view[0], view[1]), strict=True)
        ]
        if all(0 <= share <= 1 for share in shares) and (
            self._last is None or math.dist(shares, self._last) > _SPACING
        ):
            self._last = shares
            places = [3 - math.floor(math.log10(high - low)) for low, high in (view[0], view[1])]
            self._focus.paint_asked.emit((round(point.x(), places[0]), round(point.y(), places[1])), view)
        return True

    def _lift(self) -> None:
        self._last = None
