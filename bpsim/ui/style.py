"""Dresses the application in a theme."""

import functools
import sys
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from bpsim.figures.theme import Theme
from bpsim.paths import cache_folder, resource

# Without a desktop to name its font, Linux falls back on DejaVu Sans, which is a tenth wider than these.
_LINUX_FONTS = ("Inter", "Noto Sans", "Cantarell", "Ubuntu", "Liberation Sans")


@functools.cache
def _icon_file(name: str, colour: str) -> Path:
    """Style sheets take images from files only."""
    path = cache_folder() / "icons" / f"{name}-{colour.lstrip('#')}.svg"
    drawing = resource("icons", f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", colour)
    if not path.exists() or path.read_text(encoding="utf-8") != drawing:
        path.parent.mkdir(exist_ok=True)
        path.write_text(drawing, encoding="utf-8")
    return path


@functools.cache
def icon(name: str, colour: str) -> QIcon:
    return QIcon(str(_icon_file(name, colour)))


def apply_theme(application: QApplication, theme: Theme) -> None:
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resource("icons", "bpsim.svg"))))
    font = QFont(theme.font())
    if sys.platform == "linux" and font.defaultFamily().startswith(("DejaVu", "Sans")):
        font.setFamilies([family for family in _LINUX_FONTS if QFontDatabase.hasFamily(family)] or font.families())
    application.setFont(font)
    palette = QPalette(QColor(theme.window), QColor(theme.card))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(theme.positive))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(theme.faint))
    application.setPalette(palette)

    sizes = {
        name: theme.font_size + change for name, change in {"tiny": -3, "small": -2, "medium": 1, "large": 5}.items()
    }
    colours = {
        "accent_hover": QColor(theme.accent).darker(115).name(),
        "stripe": QColor(theme.window).lighter(102).name(),
    }
    icons = {
        f"{name}_{colour}": _icon_file(name, getattr(theme, colour)).as_posix()
        for name, colour in (("down", "muted"), ("check", "card"), ("check", "text"))
    }
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(vars(theme) | sizes | colours | icons))
