"""Colours and fonts. One orange-grey-blue scale shows every signed number; all else is neutral."""

import functools
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPen

CLASS_SYMBOLS = ("o", "s", "t1", "d", "star", "t", "p", "+", "h", "x")
USUAL_FONT_SIZE = 13

# Without a desktop to name its font, Linux falls back on DejaVu Sans, which is a tenth wider than these.
_LINUX_FONTS = ("Inter", "Noto Sans", "Cantarell", "Ubuntu", "Liberation Sans")
# Left to itself, a system that is not Chinese may pick the Japanese forms of the characters.
_CHINESE_FONTS = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei")


@dataclass(frozen=True, eq=False)
class Theme:
    window: str = "#f1f3f6"
    card: str = "#ffffff"
    text: str = "#1c2430"
    muted: str = "#5f6b7a"
    faint: str = "#9aa4b1"
    border: str = "#d9dee5"
    grid: str = "#edf0f3"
    accent: str = "#0b7f63"
    warning: str = "#b3261e"
    negative: str = "#e67e0d"
    middle: str = "#f0f1f2"
    positive: str = "#1873c5"
    more_classes: tuple[str, ...] = (
        "#009e73",
        "#cc79a7",
        "#6b5b4b",
        "#56b4e9",
        "#d4b800",
        "#7b52ab",
        "#c23b22",
        "#333c48",
    )
    font_size: int = USUAL_FONT_SIZE
    line_scale: float = 1.0
    """Device pixels for a line of width 1. Qt does not scale cosmetic pens, on a dense screen or in print."""
    image_scale: float = 1.0
    """The least pixels to a point in small cached images, which print needs more of than a screen."""
    for_export: bool = False
    """The figure goes into a file, where nothing can be clicked and lines should stay vectors."""

    def pen(self, colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        return pen(colour, width * self.line_scale, style)

    def thin_pen(self, colour: str | QColor) -> QPen:
        """For long or many lines, which a projector's thick pen would both blur and slow."""
        return pen(colour, max(1, int(self.line_scale / 1.5)))

    def px(self, usual: float) -> int:
        """A length that grows with the font size."""
        return round(usual * self.font_size / USUAL_FONT_SIZE)

    def font(self, change: int = 0, bold: bool = False) -> QFont:
        """Digits are all one width, so that changing numbers do not jitter."""
        return _font(self.font_size + change, bold)

    def class_colour(self, index: int) -> str:
        colours = (self.negative, self.positive, *self.more_classes)
        return colours[index % len(colours)]

    def shades(self, values: np.ndarray, strength: float = 1.0) -> np.ndarray:
        """Pixels (0xAARRGGBB) for values from −1 to 1."""
        levels = np.clip(values * 127.5 + 128, 0, 255).astype(np.uint8)
        return _scale(self, strength).take(levels)

    def shade(self, value: float, strength: float = 1.0) -> QColor:
        return QColor.fromRgba(int(_scale(self, strength)[int(min(max(value * 127.5 + 128, 0), 255))]))


LIGHT = Theme()
DARK = Theme(
    window="#13171c", card="#1c2229", text="#e8ecf1", muted="#a6b0bd", faint="#6f7a88", border="#353e4a",
    grid="#272e37", accent="#35c4a0", warning="#ff8f85", negative="#f59a36", middle="#2c333d", positive="#4da3f0",
    more_classes=("#2cc79b", "#e596c1", "#b59f88", "#a5dcf7", "#e8d23c", "#ab86e0", "#f06a50", "#d5dbe3"),
)  # fmt: skip


def with_high_contrast(theme: Theme) -> Theme:
    """For a projector, which washes greys out."""
    if QColor(theme.card).lightness() < 128:
        return replace(theme, text="#ffffff", muted="#d5dbe3", faint="#96a1ae", border="#566170", grid="#353e4a")
    return replace(
        theme, window="#e6e9ee", text="#000000", muted="#2e3640", faint="#6b7582", border="#aab2bd", grid="#dde1e6",
        accent="#006b50", negative="#d96a00", positive="#0a5cb0",
    )  # fmt: skip


@functools.cache
def _families() -> list[str]:
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    unchosen = system.family().startswith(("DejaVu", "Sans"))
    latin = [*filter(QFontDatabase.hasFamily, _LINUX_FONTS if unchosen else ()), system.family()]
    return [latin[0], *filter(QFontDatabase.hasFamily, _CHINESE_FONTS)]


@functools.cache
def _font(pixel_size: int, bold: bool) -> QFont:
    font = QFont(_families())
    font.setPixelSize(pixel_size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setFeature(QFont.Tag("tnum"), 1)
    return font


def translucent(colour: str | QColor, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


def rgb(colour: str) -> np.ndarray:
    value = QColor(colour)
    return np.array([value.red(), value.green(), value.blue()], float)


def pixels(colours: np.ndarray) -> np.ndarray:
    """Packs red, green and blue on the last axis into opaque pixels."""
    channels = colours.astype(np.uint32)
    return 0xFF000000 | channels[..., 0] << 16 | channels[..., 1] << 8 | channels[..., 2]


@functools.lru_cache(maxsize=64)
def _scale(theme: Theme, strength: float) -> np.ndarray:
    values = np.linspace(-1, 1, 256)[:, None]
    ends = np.where(values < 0, rgb(theme.negative), rgb(theme.positive))
    # The power keeps the sign readable close to the middle.
    return pixels(rgb(theme.middle) + strength * np.abs(values) ** 0.7 * (ends - rgb(theme.middle)))


def pen(colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    result = QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap)
    result.setCosmetic(True)
    return result


def centred(values: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    """`values` on the colour scale, whose ends are those of `span`."""
    low, high = span
    return (values - (low + high) / 2) * (2 / (high - low) if high > low else 1)
