"""A grid of plain text, for the dialogs that show the user's rows."""

import re

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from bpsim.figures.base.theme import Theme
from bpsim.ui.widgets.basic import px, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_MOST_FITTED_COLUMNS, _MOST_FITTED_ROWS = 60, 20
_FITS_A_CELL = 12  # characters


def shortened(cell: str) -> str:
    """For show. Sixteen digits in every column would push the last columns out of sight."""
    return f"{float(cell):.7g}" if re.fullmatch(r"-?\d{1,6}\.\d{7,}", cell) else cell[:200]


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
        """Empty for plain, or one of strong, muted, faint, bad and marked."""
        return ""

    def reshape(self, rows: int, columns: int) -> None:
        self.beginResetModel()
        self.shape = rows, columns
        self.endResetModel()

    def rowCount(self, _parent: Index | None = None) -> int:
        return self.shape[0]

    def columnCount(self, _parent: Index | None = None) -> int:
        return self.shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role != Role.DisplayRole:
            return None
        return self.title(section) if orientation == Qt.Orientation.Horizontal else self.row_title(section)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        theme, place = self.theme, (index.row(), index.column())
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(*place)
        if role == Role.ToolTipRole:
            return tip(text) if len(text := self.text(*place)) > _FITS_A_CELL else None
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole:
            return QColor(
                {"faint": theme.faint, "muted": theme.muted, "bad": theme.warning}.get(self.look(*place), theme.text)
            )
        if role == Role.BackgroundRole and self.look(*place) in ("marked", "strong"):
            return theme.shade(1, 0.1) if self.look(*place) == "marked" else QColor(theme.window)
        return theme.font(bold=True) if role == Role.FontRole and self.look(*place) == "strong" else None


def sheet_view(model: TextModel) -> QTableView:
    return _set_up(QTableView(), model)


def _set_up(view: QTableView, model: TextModel) -> QTableView:
    view.setWordWrap(False)
    view.setObjectName("sheet")
    view.setModel(model)
    view.verticalHeader().setDefaultSectionSize(round(1.9 * model.theme.font_size))
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header = view.horizontalHeader()
    header.setDefaultSectionSize(round(7.6 * model.theme.font_size))
    header.setHighlightSections(False)
    header.setTextElideMode(Qt.TextElideMode.ElideRight)
    return view


class SheetView(QTableView):
    """Its columns fit what is in them."""

    def __init__(self, model: TextModel, name: str) -> None:
        super().__init__()
        self.setTabKeyNavigation(False)
        _set_up(self, model)
        self.setAccessibleName(name)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setHighlightSections(False)
        self._model = model
        model.modelReset.connect(self.fit)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self.fit()

    def fit(self) -> None:
        """Sizes the cells for the present type, and for the first rows. Qt's own fitting would read them all."""
        model, header, measure = self._model, self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        self.verticalHeader().setDefaultSectionSize(px(25))
        self.verticalHeader().setMinimumWidth(px(40))
        header.setDefaultSectionSize(px(90))
        for place in range(min(model.shape[1], _MOST_FITTED_COLUMNS)):
            texts = model.title(place), *(model.text(at, place) for at in range(min(model.shape[0], _MOST_FITTED_ROWS)))
            header.resizeSection(place, min(max(px(72), max(map(measure, texts)) + px(20)), px(220)))

    def below(self, index: QModelIndex) -> QPoint:
        """Where on the screen a cell's menu belongs."""
        return self.viewport().mapToGlobal(self.visualRect(index).bottomLeft())
