"""A small spreadsheet for typing data, such as a truth table."""

import functools
import itertools
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QCursor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bpsim.data.column import ROLES
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.session.data_commands import table_of, use_edited_table
from bpsim.lab.session.session import Session
from bpsim.lab.work.draft import TableDraft
from bpsim.ui.data.table_model import TypedRows, TypingView
from bpsim.ui.data.typed_table import typed_table
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, label, row
from bpsim.ui.widgets.dialog import Dialog

Key = QKeySequence.StandardKey

Contents = tuple[tuple[tuple[str, ...], ...], tuple[str, ...], tuple[str | None, ...]]
MOST_CELLS = 150_000
_MOST_BITS = 10
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class TableDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker) -> None:
        super().__init__(parent, _("Edit the data"))
        self._worker, self._name = worker, ""
        self.model = TypedRows(theme)
        self.view = TypingView(self.model, _("The data"))
        self.view.setTabKeyNavigation(True)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._offer_column_menu)
        self._source: Experiment | None = None
        self._draft: TableDraft | None = None
        self._untouched: Contents | None = None
        self._noted: Contents | None = None
        soon = QTimer(self, singleShot=True, interval=0)
        soon.timeout.connect(self._note_draft)
        self.model.about_to_change.connect(soon.start)
        self.view.horizontalHeader().sectionClicked.connect(lambda index: self.column_menu(index).popup(QCursor.pos()))
        keys: dict[QKeySequence.StandardKey | str, Callable[[], None]] = {
            Key.Paste: self.paste, Key.Copy: self.copy, Key.Undo: self.model.undo,
            Key.Delete: self.clear_selection, "Backspace": self.clear_selection, "Ctrl+Return": self._apply,
        }  # fmt: skip
        for key, act in keys.items():
            QShortcut(key, self.view, act)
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
            button(_("Clear"), _("Empty every row. Undo brings them back."), clicked=self.clear_rows),
            button(_("Revert"), _("Go back to the data that is in use."), clicked=self.revert),
        )
        hint = label(_("Type or paste. Click a column's heading for its role. Empty rows are left out."), "note", True)
        self.arrange(
            tools, hint, self.view, buttons=(button(_("Close"), clicked=self.close), self.apply), size=(640, 500)
        )
        self._place = 1, 0
        self.model.modelAboutToBeReset.connect(self._note_place)
        self.model.modelReset.connect(self._return_to_place)

    def _note_place(self) -> None:
        if (at := self.view.currentIndex()).isValid():
            self._place = at.row(), at.column()

    def _return_to_place(self) -> None:
        (down, across), (rows, columns) = self._place, self.model.shape
        self.view.setCurrentIndex(self.model.index(min(down, rows - 1), min(across, columns - 1)))
        self.view.setFocus()
        self.say("")

    def edit(self, experiment: Experiment) -> None:
        """What was typed over this data before is still there, so a stray Escape loses nothing."""
        self.end_typing()
        drafts = [
            *self._worker.status.shelf.all(TableDraft),
            *filter(None, [self._draft if self.isVisible() else None]),
        ]
        if draft := next(
            (each for each in drafts[::-1] if each.experiment.data.recipe == experiment.data.recipe), None
        ):
            self.go_on_with(draft)
        else:
            self._start_from(experiment)
            self.model.past = []
            self.show_in_front()

    def go_on_with(self, draft: TableDraft) -> None:
        self.end_typing()
        if draft is not self._draft:
            model, self._source, self._name, self._draft = self.model, draft.experiment, draft.name, draft
            model.cells, model.roles, model.kinds = list(map(list, draft.cells)), [*draft.roles], [*draft.kinds]
            model.past, self._untouched, self._noted = [], None, self._contents()
            model.refresh()
        self.show_in_front()

    def revert(self) -> None:
        self.model.remember()
        draft = self._draft
        try:
            self._start_from(self._worker.status.snapshot.experiment)
        except InputError as error:
            self.complain(error)
            return
        if draft:
            self._worker.send(Session.remove, draft)

    def end_typing(self) -> None:
        """Takes in the cell that is being typed."""
        if editor := self.view.indexWidget(self.view.currentIndex()):
            self.view.commitData(editor)
        self._note_draft()

    def hideEvent(self, _event: object) -> None:
        self.end_typing()

    def _start_from(self, experiment: Experiment) -> None:
        self._show_table(table_of(experiment))
        self._source, self._draft = experiment, None
        self._untouched = self._noted = self._contents()

    def _contents(self) -> Contents:
        return tuple(map(tuple, self.model.cells)), tuple(self.model.roles), tuple(self.model.kinds)

    def _note_draft(self) -> None:
        """The shelf holds whatever differs from the data that the typing began from."""
        if self._source is None or (contents := self._contents()) == self._noted:
            return
        self._noted, before = contents, self._draft
        self._draft = None if contents == self._untouched else TableDraft(self._source, self._name, *contents)
        if self._draft:
            self._worker.send(Session.shelve, self._draft, instead_of=before, always=True)
        elif before:
            self._worker.send(Session.remove, before, undoable=False)

    def _show_table(self, table: Table) -> None:
        if table.rows * len(table.columns) > MOST_CELLS:
            message = _("The editor takes up to {limit:,} cells. Edit larger data in a spreadsheet, and import it.")
            raise InputError(message.format(limit=MOST_CELLS))
        model, self._name = self.model, table.name
        model.cells = [
            list(cells) for cells in zip(*([each.name, *each.texts()] for each in table.columns), strict=True)
        ]
        # A kind that the cells themselves would not give is kept. Others follow what is typed.
        model.roles = [each.role for each in table.columns]
        model.kinds = ["category" if len(each.categories) > 2 else None for each in table.columns]
        model.refresh()

    def _offer_column_menu(self) -> None:
        if (at := self.view.currentIndex()).isValid():
            self.column_menu(at.column()).popup(self.view.below(at))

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
        self.model.remember()
        self.model.roles[index] = role
        self.model.refresh()

    def _remove_column(self, index: int) -> None:
        self.model.remember()
        for cells in self.model.cells:
            del cells[index]
        del self.model.roles[index], self.model.kinds[index]
        self.model.refresh()

    def add_column(self, role: str) -> None:
        self.model.remember()
        self._insert_column(role)
        self.model.refresh()

    def _insert_column(self, role: str) -> None:
        model = self.model
        place = model.roles.index("target") if role == "input" and "target" in model.roles else len(model.roles)
        names = (
            f"{'x' if role == 'input' else 'y'}{number}" for number in itertools.count(model.roles.count(role) + 1)
        )
        if "x₁" in model.cells[0]:
            names = (name.translate(_SUBSCRIPTS) for name in names)
        for number, cells in enumerate(model.cells):
            cells.insert(place, "" if number else next(name for name in names if name not in cells))
        model.roles.insert(place, role)
        model.kinds.insert(place, None)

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
        model.remember()
        model.cells[1:], model.kinds = rows, [None] * len(model.roles)
        model.refresh()

    def paste(self) -> None:
        corner, model = self.view.currentIndex(), self.model
        lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
        top, left, width = max(corner.row(), 0), max(corner.column(), 0), max(map(len, lines), default=0)
        if max(len(model.cells), top + len(lines)) * max(len(model.roles), left + width) > MOST_CELLS:
            self.complain(_("That is too much for the editor. Paste it into the main window instead."))
            return
        model.remember()
        while len(model.roles) < left + width:  # as in a file, the last column is the target
            if left == 0 and model.roles.count("target") == 1 and model.roles[-1] == "target":
                self._insert_column("input")
            else:
                self._insert_column("target")
        model.cells += [[""] * len(model.roles) for _row in range(top + len(lines) - len(model.cells))]
        for cells, line in zip(model.cells[top:], lines, strict=False):
            cells[left : left + len(line)] = map(str.strip, line)
        model.refresh()

    def clear_selection(self) -> None:
        self.model.remember()
        for index in self.view.selectedIndexes():
            if index.row() < len(self.model.cells):
                self.model.cells[index.row()][index.column()] = ""
        self.view.viewport().update()

    def clear_rows(self) -> None:
        model = self.model
        model.remember()
        model.cells[1:], model.kinds = [], [None] * len(model.roles)
        model.refresh()
        self.view.setCurrentIndex(model.index(1, 0))

    def copy(self) -> None:
        places = sorted((index.row(), index.column()) for index in self.view.selectedIndexes())
        lines = itertools.groupby(places, key=lambda place: place[0])
        QApplication.clipboard().setText(
            "\n".join("\t".join(self.model.text(*at) for at in line) for _row, line in lines)
        )

    def table(self) -> Table:
        return typed_table(self.model, self._name, table_of(self._source) if self._source else Table("", ()))

    def _apply(self) -> None:
        self.view.setCurrentIndex(QModelIndex())  # ends the typing in a cell
        self._note_draft()
        try:
            self._worker.send(use_edited_table, self.table(), self._source, self._draft)
        except InputError as error:
            self.complain(error)
        else:
            self._source = self._draft = None
            self.close()
