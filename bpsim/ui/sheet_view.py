"""A grid of plain text, for the dialogs that show the user's rows."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QHeaderView, QTableView, QWidget

from bpsim.figures.theme import Theme
from bpsim.ui.widgets import label, set_style_property

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class TextModel(QAbstractTableModel):
    """Subclasses say what is in each cell, and how it looks."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.shape = theme, (0, 0)

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def title(self, column: int) -> str:
        raise NotImplementedError

    def row_title(self, row: int) -> str:
        return str(row + 1)

    def look(self, row: int, column: int) -> str:
        """Empty for plain, or one of strong, faint, bad and marked."""
        return ""

    def reshape(self, rows: int, columns: int) -> None:
        self.beginResetModel()
        self.shape = rows, columns
        self.endResetModel()

    def rowCount(self, _parent: Index | None = None) -> int:
        return self.shape[0]

    def columnCount(self, _parent: Index | None = None) -> int:
        return self.shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return self.title(section) if orientation == Qt.Orientation.Horizontal else self.row_title(section)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        theme, place = self.theme, (index.row(), index.column())
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(*place)
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole:
            return QColor({"faint": theme.faint, "bad": theme.warning}.get(self.look(*place), theme.text))
        if role == Role.BackgroundRole and self.look(*place) in ("marked", "strong"):
            return theme.shade(0.08) if self.look(*place) == "marked" else QColor(theme.window)
        return theme.font(bold=True) if role == Role.FontRole and self.look(*place) == "strong" else None


def sheet_view(model: TextModel) -> QTableView:
    view = QTableView(wordWrap=False)
    view.setObjectName("sheet")
    view.setModel(model)
    view.verticalHeader().setDefaultSectionSize(round(1.9 * model.theme.font_size))
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header = view.horizontalHeader()
    header.setDefaultSectionSize(round(7.6 * model.theme.font_size))
    header.setHighlightSections(False)
    header.setTextElideMode(Qt.TextElideMode.ElideRight)
    return view


def fit_titles(view: QTableView, title: Callable[[int], str]) -> None:
    header = view.horizontalHeader()
    for column in range(min(header.count(), 200)):
        wanted = view.fontMetrics().horizontalAdvance(title(column)) + 22
        header.resizeSection(column, min(max(header.defaultSectionSize(), wanted), 260))


class Dialog(QDialog):
    """Not modal, so training goes on behind it. `verdict` is its line for news, good or bad."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.verdict = label(role="note", wrap=True)

    def say(self, text: object, bad: bool = False) -> None:
        self.verdict.setText(str(text))
        set_style_property(self.verdict, "tone", "bad" if bad else "")

    def complain(self, error: object) -> None:
        self.say(error, bad=True)

    def bring_up(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
