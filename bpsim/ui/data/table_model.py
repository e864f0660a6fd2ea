"""The cells of the table editor, and the view that they are typed into."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from bpsim.data.column import ROLES
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.ui.widgets.text_grid import Index, Role, SheetView, TextModel

_MOST_UNDONE = 30


class TypedRows(TextModel):
    """Row 1 holds the names, as in a spreadsheet. There is always an empty row at the end to type into."""

    about_to_change = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.cells: list[list[str]] = []
        self.roles: list[str] = []
        self.kinds: list[str | None] = []
        self.past: list[tuple[list[list[str]], list[str], list[str | None]]] = []

    def remember(self) -> None:
        """Call it before each change."""
        self.about_to_change.emit()
        self.past = [*self.past[1 - _MOST_UNDONE :], (list(map(list, self.cells)), [*self.roles], [*self.kinds])]

    def undo(self) -> None:
        if self.past:
            self.about_to_change.emit()
            self.cells, self.roles, self.kinds = self.past.pop()
            self.refresh()

    def refresh(self) -> None:
        self.reshape(len(self.cells) + 1, len(self.roles))

    def text(self, row: int, column: int) -> str:
        return self.cells[row][column] if row < len(self.cells) else ""

    def title(self, column: int) -> str:
        return f"{_(ROLES[self.roles[column]])} ▼"

    def look(self, row: int, column: int) -> str:
        return "strong" if row == 0 else {"target": "marked", "ignore": "faint"}.get(self.roles[column], "")

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: str, role: int = Role.EditRole) -> bool:
        if value.strip() == self.text(index.row(), index.column()):
            return False
        self.remember()
        if index.row() == len(self.cells):
            self.beginInsertRows(QModelIndex(), self.shape[0], self.shape[0])
            self.cells.append([""] * len(self.roles))
            self.shape = len(self.cells) + 1, len(self.roles)
            self.endInsertRows()
        self.cells[index.row()][index.column()] = value.strip()
        self.dataChanged.emit(index, index)
        return True


class TypingView(SheetView):
    """Tab goes across, and Enter down."""

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        entered, at = hint == hint.SubmitModelCache, self.currentIndex()
        super().closeEditor(editor, hint)
        if entered and (below := at.siblingAtRow(at.row() + 1)).isValid():
            self.setCurrentIndex(below)
