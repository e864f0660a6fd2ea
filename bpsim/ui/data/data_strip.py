"""The ways in for the user's own data, and the strip that says what was made of it.

The readers are imported when they are first wanted, to keep them out of the launch.
"""

import functools
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from bpsim.data.summary import describe_table
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.jobs import JobRunner
from bpsim.lab.analysis.images import is_symbols
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.labels import describe_tuning
from bpsim.lab.session import data_commands
from bpsim.lab.session.drawing_commands import begin_symbols
from bpsim.lab.session.session import Session
from bpsim.ui.commands.actions import Actions
from bpsim.ui.data.brush_picker import BrushPicker
from bpsim.ui.data.dialogs import DataDialogs
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Readout, button, column, label, px, row, tip
from bpsim.ui.widgets.job_bar import JobBar
from bpsim.ui.widgets.style import icon

if TYPE_CHECKING:
    from bpsim.ui.data.import_state import ImportState, Source


class DataStrip(QFrame):
    def __init__(
        self,
        window: QWidget,
        theme: Theme,
        worker: Worker,
        actions: Actions,
        brushes: BrushPicker,
        dialogs: DataDialogs,
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self._window, self._worker, self._brushes, self._dialogs = window, worker, brushes, dialogs
        self.jobs = JobRunner(self)
        self.title, self.summary, self.job_bar = label(role="strong"), Readout(), JobBar(self.jobs)
        self.details = Readout("note")
        self.job_bar.setFixedWidth(theme.px(240))
        self.jobs.interrupted.connect(self._stopped_reading)
        self.review = button(
            _("Check the columns…"), _("See how the data was read, and change it."), "chip", clicked=self.show_preview
        )
        close = button("", _("Hide this line."), "quiet", icon("close", theme.muted), self.hide)
        lines = column(self.summary, self.details, spacing=2)
        row(self.title, lines, self.job_bar, self.review, close, parent=self, spacing=12, margins=(12, 4, 6, 4))
        self.hide()
        self._import: ImportState | None = None
        self._table: Table | None = None
        self._in_lesson, self._missing, self._tuning = False, "fill", ""
        self._source: Source | None = None
        """What is being read."""

        menu, add = actions.own_data_menu, actions.add
        chosen = add(menu, _("Import a file…"), self.ask_for_file, ["Ctrl+I"])
        add(menu, _("Import a folder of pictures…"), self.ask_for_folder)
        add(menu, _("Paste from a spreadsheet"), self.paste, ["Ctrl+Shift+V"])
        menu.addSeparator()
        add(menu, _("Type or edit a table…"), self.edit_table, ["Ctrl+T"])
        add(menu, _("From a formula…"), lambda: self._dialogs.formula.get().show_in_front())
        add(menu, _("Paint on an empty plane"), self.paint_afresh)
        add(menu, _("Draw your own symbols"), worker.sender(begin_symbols))
        actions.file_menu.addAction(chosen)
        self.predict_action = add(
            actions.file_menu, _("Predict new rows…"), lambda: dialogs.predict.get().begin(), ["Ctrl+P"]
        )

    def copy_state(self, other: "DataStrip") -> None:
        """Goes on where `other` was, when the window is made again."""
        self._import, self._table, self._in_lesson = other._import, other._table, other._in_lesson
        self._describe()
        self.setVisible(not other.isHidden())
        self._brushes.copy_state(other._brushes)
        if other._source:
            self._read(other._source)

    def ask_for_file(self) -> None:
        from bpsim.ui.data.sources import ask_for_file

        ask_for_file(self._window, self.import_file, several=True)

    def ask_for_folder(self) -> None:
        from bpsim.ui.data.sources import ask_for_folder

        ask_for_folder(self._window, self.import_file)

    def import_file(self, *paths: str) -> None:
        from bpsim.ui.data.sources import files_source

        self._read(files_source(paths))

    def import_text(self, text: str) -> None:
        from bpsim.ui.data.sources import text_source

        self._read(text_source(text))

    def paste(self) -> None:
        from bpsim.ui.data.sources import clipboard_source

        self._read(clipboard_source())

    def _read(self, source: "Source") -> None:
        from bpsim.data.reading import ReadOptions
        from bpsim.ui.data.import_state import ImportState

        self._source = source
        self.title.setText(_("Reading…"))
        self.summary.setText("")
        self.details.setText("")
        self.review.hide()
        self.show()
        self.jobs.run_instead(
            functools.partial(ImportState.read, source, ReadOptions()), self._arrived, self._worker.problems.put
        )

    def _arrived(self, state: "ImportState") -> None:
        """Good data is used at once. The preview opens by itself only when something needs settling."""
        self._source = None
        if state.table and not state.questions:
            self.use(state)
            if (preview := self._dialogs.preview.made) and preview.isVisible():
                self._preview(state)
        else:
            self._describe()
            self._preview(state)

    def _stopped_reading(self) -> None:
        self._source = None
        self._describe()

    def _preview(self, state: "ImportState") -> None:
        preview = self._dialogs.preview.get()
        preview.jobs.close()
        preview.show_import(state)
        preview.show_in_front()

    def use(self, state: "ImportState") -> None:
        """Confirming the data that is already in use keeps the training done on it."""
        self._import = state
        if state.table is not self._table:
            self._worker.send(Session.load, table=state.table)

    def show_preview(self) -> None:
        if self._import and self._import.table is self._table:
            self._preview(self._import)
        else:
            self.edit_table()

    def edit_table(self) -> None:
        try:
            self._dialogs.table.get().edit(self._worker.status.snapshot.experiment)
        except InputError as error:
            self._worker.problems.put(error)

    def paint_afresh(self) -> None:
        self._worker.send(data_commands.blank_canvas)
        self._brushes.switch.setChecked(True)

    def follow(self, experiment: Experiment, ready: bool) -> None:
        self.predict_action.setEnabled(ready)
        if predict := self._dialogs.predict.made:
            predict.follow(experiment)
        tuning = describe_tuning(experiment)
        if (experiment.data.table, experiment.data.missing, tuning) != (self._table, self._missing, self._tuning):
            self._missing, self._tuning = experiment.data.missing, tuning
            self._table, self._in_lesson = experiment.data.table, experiment.lesson is not None
            if not self.jobs.busy:
                self._describe()

    def _describe(self) -> None:
        table = self._table
        # Coming or going in the middle of a brush stroke would move the plot from under the mouse.
        if table is None or not self._brushes.switch.isChecked() or table.view is None:
            self.setVisible(table is not None and not self._in_lesson and not is_symbols(table))
        if table is not None:
            imported = self._import if self._import and self._import.table is table else None
            text = describe_table(table, [*(imported.notes if imported else ()), self._tuning], self._missing)
            for line, part in zip((self.summary, self.details), text.split("\n", 1), strict=True):
                line.setText(part)
                line.setToolTip(tip(part))
            self.title.setText(self.fontMetrics().elidedText(table.name, Qt.TextElideMode.ElideMiddle, px(180)))
            self.review.setText(_("Check the columns…") if imported else _("Edit the table…"))
            self.review.setAccessibleName(self.review.text())
            self.review.show()
