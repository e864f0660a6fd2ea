"""Sets a class homework, and marks it."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QHeaderView, QLineEdit, QTabWidget, QWidget

from bpsim.data.reading import FILE_PATTERNS
from bpsim.errors import InputError
from bpsim.export.homework.marks_file import marks_table, save_marks
from bpsim.export.saving import AlreadyThere
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _, joined
from bpsim.jobs import JobRunner, Outcome
from bpsim.lab.blackboard.assignment import Assignment
from bpsim.lab.blackboard.marking import Marks, mark_class
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.experiments.experiment import SETTINGS
from bpsim.progress import Progress
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Part, button, column, label, px, row, scrolling
from bpsim.ui.widgets.dialog import Dialog
from bpsim.ui.widgets.job_bar import JobBar
from bpsim.ui.widgets.text_grid import Index, Role, SheetView, TextModel


class _MarksModel(TextModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.show(Marks())

    def show(self, marks: Marks) -> None:
        self._marks, (self._header, self._rows) = marks, marks_table(marks)
        self.reshape(len(self._rows), len(self._header))

    def text(self, row: int, column: int) -> str:
        return str(self._rows[row][column])

    def title(self, column: int) -> str:
        return self._header[column]

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole and index.column() == len(self._header) - 1:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return super().data(index, role)

    def look(self, row: int, column: int) -> str:
        return "" if self._marks.students[row].handed_in else "muted"


class HomeworkDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker, notation_in_use: Callable[[], str]) -> None:
        super().__init__(parent, _("Homework for a class"))
        self._worker, self.jobs = worker, JobRunner(self)
        self._notation_in_use, self._followed = notation_in_use, ""
        self.jobs.idle.connect(self._enable)
        self.jobs.interrupted.connect(lambda: self.say(""))
        self.class_list, self.folder, self.marked_folder, self.answers = (QLineEdit() for _each in range(4))
        self.tabs = QTabWidget()
        self.tabs.addTab(self._setting_page(), _("Set homework"))
        self.tabs.addTab(self._marking_page(theme), _("Mark homework"))
        self.folder.textChanged.connect(self.marked_folder.setText)
        for field in (self.class_list, self.folder, self.marked_folder, self.answers):
            field.textChanged.connect(self._enable)
        self._enable()
        self.arrange(self.tabs, JobBar(self.jobs), buttons=(button(_("Close"), clicked=self.close),), size=(900, 650))

    def showEvent(self, event: QShowEvent) -> None:
        """A notation chosen here holds until the window's changes."""
        super().showEvent(event)
        if self._followed != self._notation_in_use():
            self._followed = self._notation_in_use()
            self.notation.setCurrentIndex(self.notation.findData(self._followed))

    def _setting_page(self) -> QWidget:
        self.network, self.notation = QComboBox(), QComboBox()
        self.network.addItems(["2-2-1 logsig", _("The network on show, with new numbers")])
        for name, notation in NOTATIONS.items():
            self.notation.addItem(_(notation.label), name)
        self.title = QLineEdit(placeholderText=_("One step of backpropagation"))
        self.seed = QLineEdit(placeholderText=_("Drawn for you, and kept in the key"))
        self.write_button = button(_("Write the sheets"), clicked=self.write)
        self.replace_button = button(_("Replace"), clicked=lambda: self.write(force=True))
        self.open_button = button(_("Open the folder"), clicked=self._open_folder)
        self.replace_button.hide()
        self.folder.textChanged.connect(self.replace_button.hide)
        self.outcome = label(wrap=True)
        form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Class list"), self._with_chooser(self.class_list, _("Class list"), is_folder=False))
        form.addRow(_("Network"), self.network)
        form.addRow(_("Notation"), self.notation)
        form.addRow(_("Heading"), self.title)
        form.addRow(_("Seed"), self.seed)
        form.addRow(_("Folder"), self._with_chooser(self.folder, _("Folder"), is_folder=True))
        about = _("Each student gets one step to work by hand, with numbers of their own, in the window's language.")
        buttons = row(self.write_button, self.replace_button, self.open_button, None)
        return _page(label(about, wrap=True), fields, buttons, scrolling(_page(self.outcome, None, margin=0)))

    def _marking_page(self, theme: Theme) -> QWidget:
        self.mark_button = button(_("Mark the answers"), clicked=self.mark)
        self.marks, self.findings, self.comment = _MarksModel(theme), label(wrap=True), label(wrap=True)
        self.table = SheetView(self.marks, _("Marks"))
        # Merely stretching the last section would not outlast the view's fitting of its columns.
        self.table.horizontalHeader().setSectionResizeMode(self.marks.columnCount() - 1, QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().currentRowChanged.connect(
            lambda at: self.comment.setText(self.marks.text(at.row(), -1) if at.isValid() else "")
        )
        form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Folder"), self._with_chooser(self.marked_folder, _("Folder"), is_folder=True))
        form.addRow(_("Answer table"), self._with_chooser(self.answers, _("Answer table"), is_folder=False))
        below = scrolling(_page(self.comment, self.findings, None, margin=0))
        below.setFixedHeight(px(112))
        return _page(fields, row(self.mark_button, None), self.table, below)

    def _with_chooser(self, field: QLineEdit, title: str, is_folder: bool) -> QWidget:
        def choose() -> None:
            near = Path(field.text() or self.class_list.text() or self.marked_folder.text() or Path.home() / "_")
            dialog = QFileDialog(self, title, str(near.parent))
            dialog.setFileMode(QFileDialog.FileMode.Directory if is_folder else QFileDialog.FileMode.ExistingFile)
            if not is_folder:
                dialog.setNameFilters([_("Tables") + f" ({' '.join(FILE_PATTERNS)})", _("All files") + " (*)"])
            dialog.fileSelected.connect(field.setText)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        field.setAccessibleName(title)
        row(field, button(_("Choose…"), clicked=choose), parent=(holder := QWidget()))
        return holder

    def _enable(self) -> None:
        idle = not self.jobs.busy
        self.write_button.setEnabled(idle and bool(self.class_list.text() and self.folder.text()))
        self.open_button.setEnabled(bool(self.folder.text()) and os.path.isdir(_path(self.folder)))
        self.mark_button.setEnabled(idle and bool(self.marked_folder.text() and self.answers.text()))

    def _start(self, work: Callable[[Progress], Outcome], done: Callable[[Outcome], None]) -> None:
        self.say("")
        self.jobs.run(work, done, self._refuse)
        self._enable()

    def _refuse(self, error: InputError) -> None:
        is_taken = isinstance(error, AlreadyThere)
        self.replace_button.setVisible(is_taken)
        self.complain(_("That folder holds homework already. Choose another, or replace it.") if is_taken else error)

    def write(self, force: bool = False) -> None:
        snapshot, notation = self._worker.status.snapshot, self.notation.currentData()
        self.replace_button.hide()
        self.outcome.clear()
        try:
            if not snapshot.ready:
                raise InputError(_("Wait for the engine to load."))
            seed = SETTINGS["seed"].parse(self.seed.text()) if self.seed.text().strip() else None
            on_show = self.network.currentIndex()
            assignment = Assignment.like(snapshot.experiment, notation) if on_show else Assignment(notation=notation)
        except InputError as error:
            return self.complain(error)
        paths = _path(self.class_list), _path(self.folder)
        title = self.title.text()

        def work(progress: Progress) -> str:
            from bpsim.export.homework.folder import set_homework  # it takes a moment, which the window has not

            written = set_homework(assignment, *paths, seed=seed, title=title, force=force, progress=progress)
            return "\n".join([*written.summary, *written.notes])

        self._start(work, self.outcome.setText)

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(_path(self.folder).absolute()))

    def mark(self) -> None:
        folder, answers = _path(self.marked_folder), _path(self.answers)

        def show(marks: Marks) -> None:
            self.marks.show(marks)
            self.comment.setText(_("Click a row to read all its comments."))
            self.findings.setText("\n".join([joined(*marks.summary), *marks.notes]))
            self._start(lambda _progress: save_marks(marks, folder, answers), saved)

        def saved(path: Path) -> None:
            self.say(_("Saved {name}.").format(name=path.name))

        self.marks.show(Marks())
        self.findings.clear()
        self.comment.clear()
        self._start(functools.partial(mark_class, folder, answers), show)


def _path(field: QLineEdit) -> Path:
    return Path(os.path.expanduser(field.text()))


def _page(*parts: Part, margin: int = 12) -> QWidget:
    column(*parts, parent=(page := QWidget()), spacing=px(10), margins=(px(margin),) * 4)
    return page
