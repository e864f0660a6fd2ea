"""A small spreadsheet for typing data, such as a truth table."""

import csv
import functools
import io
import itertools
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QCursor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bpsim.data.reading import ReadOptions, build_table, guess_columns, read_text
from bpsim.data.table import ROLES, Column, Table
from bpsim.errors import InputError
from bpsim.figures.theme import Theme
from bpsim.i18n import _
from bpsim.lab.painting import use_edited_table
from bpsim.ui.sheet_view import Dialog, Index, Role, TextModel, sheet_view
from bpsim.ui.widgets import button, column, label, row
from bpsim.ui.worker import Worker

MOST_CELLS = 150_000
_MOST_BITS = 10


def _cells(source: Column) -> list[str]:
    def show(value: float) -> str:
        return source.categories[int(value)] if source.kind == "category" else repr(value).removesuffix(".0")

    return ["" if np.isnan(value) else show(value) for value in source.values.tolist()]


class TypedRows(TextModel):
    """Row 1 holds the names, as in a spreadsheet. There is always an empty row at the end to type into."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.cells: list[list[str]] = []
        self.roles: list[str] = []
        self.kinds: list[str | None] = []

    def refresh(self) -> None:
        self.reshape(len(self.cells) + 1, len(self.roles))

    def text(self, row: int, column: int) -> str:
        return self.cells[row][column] if row < len(self.cells) else ""

    def title(self, column: int) -> str:
        return f"{_(ROLES[self.roles[column]])} ▾"

    def look(self, row: int, column: int) -> str:
        return "strong" if row == 0 else {"target": "marked", "ignore": "faint"}.get(self.roles[column], "")

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: str, role: int = Role.EditRole) -> bool:
        if index.row() == len(self.cells):
            if not value:
                return False
            self.beginInsertRows(QModelIndex(), self.shape[0], self.shape[0])
            self.cells.append([""] * len(self.roles))
            self.shape = len(self.cells) + 1, len(self.roles)
            self.endInsertRows()
        self.cells[index.row()][index.column()] = value.strip()
        self.dataChanged.emit(index, index)
        return True


class TableEditor(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker) -> None:
        super().__init__(parent, _("Edit the data"))
        self._worker, self._name = worker, ""
        self.model = TypedRows(theme)
        self.view = sheet_view(self.model)
        self.view.horizontalHeader().sectionClicked.connect(lambda index: self.column_menu(index).popup(QCursor.pos()))
        QShortcut(QKeySequence.StandardKey.Paste, self.view, self.paste)
        QShortcut(QKeySequence.StandardKey.Delete, self.view, self.clear_selection)
        self.apply = button(_("Use this data"), role="train", clicked=self._apply)
        tools = row(
            button(_("Add an input"), clicked=lambda: self.add_column("input")),
            button(_("Add a target"), clicked=lambda: self.add_column("target")),
            button(
                _("Fill a truth table"),
                _("Every combination of 0 and 1 for the inputs."),
                clicked=self.fill_truth_table,
            ),
            None,
        )
        hint = label(_("Type or paste. Click a column's heading for its role. Empty rows are left out."), "note", True)
        footer = row(self.verdict, button(_("Close"), clicked=self.close), self.apply)
        footer.setStretch(0, 1)
        column(tools, hint, self.view, footer, parent=self, spacing=10, margins=(14, 14, 14, 12))
        self.resize(640, 500)

    def edit(self, table: Table) -> None:
        if table.rows * len(table.columns) > MOST_CELLS:
            message = _("The editor takes up to {limit:,} cells. Edit larger data in a spreadsheet, and import it.")
            raise InputError(message.format(limit=MOST_CELLS))
        model, self._name = self.model, table.name
        model.cells = [
            list(cells) for cells in zip(*([each.name, *_cells(each)] for each in table.columns), strict=True)
        ]
        # A kind that the cells themselves would not give is kept. Others follow what is typed.
        model.roles = [each.role for each in table.columns]
        model.kinds = ["category" if len(each.categories) > 2 else None for each in table.columns]
        model.refresh()
        self.say("")
        self.bring_up()

    def column_menu(self, index: int) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, text in ROLES.items():
            action = menu.addAction(_(text), functools.partial(self._set_role, index, name))
            action.setCheckable(True)
            action.setChecked(name == self.model.roles[index])
        menu.addSeparator()
        menu.addAction(_("Remove the column"), lambda: self._remove_column(index)).setEnabled(len(self.model.roles) > 2)
        return menu

    def _set_role(self, index: int, role: str) -> None:
        self.model.roles[index] = role
        self.model.refresh()

    def _remove_column(self, index: int) -> None:
        for cells in self.model.cells:
            del cells[index]
        del self.model.roles[index], self.model.kinds[index]
        self.model.refresh()

    def add_column(self, role: str) -> None:
        model = self.model
        place = model.roles.index("target") if role == "input" and "target" in model.roles else len(model.roles)
        names = (
            f"{'x' if role == 'input' else 'y'}{number}" for number in itertools.count(model.roles.count(role) + 1)
        )
        for number, cells in enumerate(model.cells):
            cells.insert(place, "" if number else next(name for name in names if name not in cells))
        model.roles.insert(place, role)
        model.kinds.insert(place, None)
        model.refresh()

    def fill_truth_table(self) -> None:
        model = self.model
        inputs = [index for index, role in enumerate(model.roles) if role == "input"]
        if not 1 <= len(inputs) <= _MOST_BITS:
            self.complain(_("A truth table can have from 1 to {limit} inputs.").format(limit=_MOST_BITS))
            return
        typed = {tuple(cells[index] for index in inputs): cells for cells in model.cells[1:]}
        rows = [
            typed.get(bits)
            or [bits[inputs.index(index)] if index in inputs else "0" for index in range(len(model.roles))]
            for bits in itertools.product("01", repeat=len(inputs))
        ]
        model.cells[1:], model.kinds = rows, [None] * len(model.roles)
        model.refresh()

    def paste(self) -> None:
        corner, model = self.view.currentIndex(), self.model
        lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
        top, left, width = max(corner.row(), 0), max(corner.column(), 0), max(map(len, lines), default=0)
        if max(len(model.cells), top + len(lines)) * max(len(model.roles), left + width) > MOST_CELLS:
            self.complain(_("That is too much for the editor. Paste it into the main window instead."))
            return
        while len(model.roles) < left + width:
            self.add_column("target")
        model.cells += [[""] * len(model.roles) for _row in range(top + len(lines) - len(model.cells))]
        for cells, line in zip(model.cells[top:], lines, strict=False):
            cells[left : left + len(line)] = map(str.strip, line)
        model.refresh()

    def clear_selection(self) -> None:
        for index in self.view.selectedIndexes():
            self.model.setData(index, "")

    def table(self) -> Table:
        """Typed cells are read by the same rules as a file's."""
        model, text = self.model, io.StringIO()
        names = [name or _("column {number}").format(number=number) for number, name in enumerate(model.cells[0], 1)]
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows([names, *model.cells[1:]])
        grid = read_text(text.getvalue(), self._name, ReadOptions(header=True, separator="tab"))
        if len(grid.names) != len(names):
            raise InputError(_("A column is empty. Fill it in, or remove it."))
        guesses = guess_columns(grid, [index for index, role in enumerate(model.roles) if role == "target"])
        chosen = zip(guesses, model.roles, model.kinds, strict=True)
        table = build_table(grid, [replace(guess, role=role, kind=kind or guess.kind) for guess, role, kind in chosen])
        table.check()
        return table

    def _apply(self) -> None:
        self.view.setCurrentIndex(QModelIndex())  # ends the typing in a cell
        try:
            self._worker.send(use_edited_table, self.table())
        except InputError as error:
            self.complain(error)
        else:
            self.close()
