"""Axes whose ranges change rarely, in round steps."""

import html
import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QGraphicsSceneResizeEvent

from bpsim.figures.base.notation import superscript
from bpsim.figures.base.theme import Theme

Range = tuple[float, float]


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The next round number: one of `steps` times a power of ten."""
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in steps if step * unit >= value * (1 - 1e-9))


def padded(values: np.ndarray, share: float = 0.08) -> Range:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) if high - low > 1e-9 * abs(high) else max(0.5, abs(high) / 2)
    return low - margin, high + margin


def stable_range(current: Range | None, values: np.ndarray) -> Range:
    """`current` for as long as it fits the values, and otherwise a range with room to spare."""
    low, high = padded(np.clip(values, -1e12, 1e12), 0.04)
    if current and current[0] <= low and high <= current[1] and high - low > (current[1] - current[0]) / 6:
        return current
    step = round_up((high - low) / 4)
    return (math.floor(low / step - 0.3)) * step, (math.ceil(high / step + 0.3)) * step


class Axis(pg.AxisItem):
    """With `powers`, the plotted values are logarithms and the labels are powers of ten."""

    def __init__(self, side: str, theme: Theme, powers: bool = False, whole: bool = False) -> None:
        self.theme, self._name = theme, ""
        super().__init__(side, pen=theme.pen(theme.border), textPen=theme.pen(theme.muted), maxTickLength=0)
        self.powers, self.whole = powers, whole
        self.log_counts = False
        """The plotted values are log₁₀(1 + count), and the labels are the counts."""
        self.setStyle(
            tickFont=theme.font(-2), tickTextOffset=4, maxTickLevel=0, tickAlpha=255, hideOverlappingLabels=False
        )
        self.setStyle(textFillLimits=[(0, 2.0)])
        self.setTickPen(theme.pen(theme.grid))
        self.enableAutoSIPrefix(False)
        self.label.setFont(theme.font(-1))
        self.label.document().setDocumentMargin(0)
        if side == "bottom":
            self.setHeight(2.55 * theme.font_size)

    def resizeEvent(self, event: QGraphicsSceneResizeEvent | None = None) -> None:
        """pyqtgraph nudges the label outwards, to make up for a margin that ours does not have."""
        if self.label is not None and self._name and self.labelText != self._fitted_name():
            self.name(self._name)
        super().resizeEvent(event)
        if self.label is not None:
            self.label.moveBy(*((5, 0) if self.orientation == "left" else (0, -5)))

    def boundingRect(self) -> QRectF:
        """With room for the labels at both ends."""
        return super().boundingRect().adjusted(*map(self.theme.px, (-18, -8, 18, 8)))

    def fit_width(self, span: Range) -> None:
        """Room for the name and the widest label of any size of plot."""
        spacing = 1 if self.powers else round_up((span[1] - span[0]) / 12)
        ticks = spacing * np.arange(math.ceil(span[0] / spacing), math.floor(span[1] / spacing) + 1)
        metrics, em = QFontMetricsF(self.theme.font(-2)), self.theme.font_size
        widest = max(map(metrics.horizontalAdvance, self.tickStrings(ticks.tolist(), 1, spacing)), default=0)
        self.setWidth(math.ceil(1.85 * em + (2.1 * em if self.powers else widest)))

    def name(self, text: str) -> None:
        self._name = text
        self.setLabel(self._fitted_name(), color=self.theme.muted)

    def _fitted_name(self) -> str:
        """It may be the user's, so it can be long, and is never read as markup."""
        length = self.size().width() if self.orientation == "bottom" else self.size().height()
        room = max(length + 1.5 * self.theme.font_size, 8 * self.theme.font_size)
        return html.escape(QFontMetricsF(self.label.font()).elidedText(self._name, Qt.TextElideMode.ElideRight, room))

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        room = self.theme.font_size * (4.6 if self.orientation == "bottom" else 2.3)
        spacing = round_up(max(abs(high - low), 1e-300) / max(pixels / room, 2))
        if math.floor(high / spacing) <= math.ceil(low / spacing):  # one tick gives no scale
            spacing = round_up(spacing / 2.5)
        return [(max(spacing, 1) if self.powers or self.whole else spacing, 0)]

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        if self.log_counts:
            every = math.ceil(3.2 * self.theme.font_size * high / max(pixels, 1))
            return [(1, [0.0, *(math.log10(1 + 10**power) for power in range(every, math.floor(high) + 1, every))])]
        return super().tickValues(low, high, pixels)

    def tickStrings(self, values: Sequence[float], _scale: float, spacing: float) -> list[str]:
        if self.log_counts:
            return _tick_texts([round(10**value - 1) for value in values], math.inf)
        if self.powers:
            return [f"{10 ** round(v):g}" if -2 < round(v) < 3 else "10" + superscript(round(v)) for v in values]
        return _tick_texts([0 if abs(value) < spacing * 1e-6 else value for value in values], spacing)


def _tick_texts(values: list[float], spacing: float) -> list[str]:
    """Thousands are shortened in all of an axis's labels or in none. Close ticks need all their digits."""
    largest = max(map(abs, values), default=0)
    is_short = largest >= 1e4 and spacing >= largest / 1000

    def text(value: float) -> str:
        if abs(value) >= 1e12:
            return f"{value:.4g}"
        for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if is_short else ():
            if abs(value) >= size:
                return f"{value / size:.4g}{letter}"
        return f"{value:,.12g}" if largest >= 1e4 else f"{value:,.6g}"

    return [text(value).replace("-", "−") for value in values]
