"""Applies a theme and a language to the application."""

import functools
from pathlib import Path
from string import Template

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from bpsim.figures.base.theme import Theme, rgb
from bpsim.i18n import use_language
from bpsim.paths import cache_folder, resource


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


@functools.cache
def _qt_translator() -> QTranslator:
    return QTranslator(QApplication.instance())


def _set_language(language: str) -> None:
    """Qt's own catalogue has the words of the standard buttons and the file dialogs."""
    use_language(language)
    translator, folder = _qt_translator(), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    QApplication.removeTranslator(translator)
    if language == "zh" and translator.load("qtbase_zh_CN", folder):
        QApplication.installTranslator(translator)


def style_application(theme: Theme, language: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setWindowIcon(QIcon(str(resource("icons", "bpsim.svg"))))
    _set_language(language)
    if (sheet := style_sheet(theme)) != application.styleSheet():
        application.setFont(theme.font())
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    palette, roles = QPalette(QColor(theme.window), QColor(theme.card)), QPalette.ColorRole
    colours = {roles.Highlight: theme.positive, roles.PlaceholderText: theme.faint, roles.Base: theme.card}
    for role, colour in (colours | {roles.HighlightedText: theme.card}).items():
        palette.setColor(role, QColor(colour))
    return palette


def style_sheet(theme: Theme) -> str:
    sizes = {
        name: theme.font_size + change
        for name, change in {
            "tiny": -3,
            "small": -2,
            "compact": -1 - (theme.font_size > 14),
            "medium": 1,
            "large": 5,
        }.items()
    }
    colours = {
        "accent_hover": QColor(theme.accent).darker(115).name(),
        "stripe": QColor(*((rgb(theme.window) + rgb(theme.card)) // 2).astype(int).tolist()).name(),
    }
    icons = {
        f"{name}_{colour}": _icon_file(name, getattr(theme, colour)).as_posix()
        for name, colour in (("down", "muted"), ("up", "muted"), ("check", "card"), ("check", "text"))
    }
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    sizes |= {
        "tab_gap": 7 if theme.font_size < 18 else theme.px(7),
        "mark": theme.px(15),
        "menu_room": theme.px(20),
        "round": theme.px(21) // 2,
        "pill": (theme.font_size + 4) // 2,
        "arrow_room": theme.px(15) + 4,
    }
    return sheet.substitute(vars(theme) | sizes | colours | icons)
