"""How a weight looks: its colour, the width of its edge, and its number."""

import functools

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QPen,
)

from bpsim.figures.base.notation import fixed
from bpsim.figures.base.theme import Theme, rgb
from bpsim.lab.snapshot import Snapshot

FULL_WEIGHT = 10.0
"""The fixed scale of colour and width ends here."""

_MOST_HAND_WEIGHTS = 40
_LEVELS = 40


def weight_strength(weights: np.ndarray) -> np.ndarray:
    """From −1 to 1. The root lets both small starting weights and large trained ones be told apart."""
    return np.sign(weights) * np.sqrt(np.minimum(np.abs(weights) / FULL_WEIGHT, 1))


def edge_levels(weights: np.ndarray) -> list[int]:
    """Edges of one level share a pen."""
    return list(np.round(weight_strength(weights) * _LEVELS).astype(int).tolist())


@functools.lru_cache(maxsize=1024)
def edge_pen(theme: Theme, level: int, widest: float, faded: bool, dashed: bool = False) -> QPen:
    """An edge near zero is thin and grey, but never so pale that a projector loses it."""
    strength = abs(level) / _LEVELS
    hue = rgb(theme.faint) + min(1, 4.5 * strength) * (
        rgb(theme.negative if level < 0 else theme.positive) - rgb(theme.faint)
    )
    colour = hue + (0.8 if faded else 0.3 * (1 - strength)) * (rgb(theme.card) - hue)
    style = Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine
    return theme.pen(QColor(*colour.astype(int).tolist()), 1 + (widest - 1) * strength**1.5, style)


def is_hand_sized(snapshot: Snapshot) -> bool:
    return snapshot.network.weight_count <= _MOST_HAND_WEIGHTS


def weight_text(value: float, places: int) -> str:
    """A large weight gives up decimals, to keep its width."""
    return fixed(value, places if abs(value) < 100 else max(0, places - 3))
