"""Applies the network, as it is now, to rows that are typed, pasted or in a file."""

import functools
import io
from collections import deque
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from bpsim.data.reading import Grid, ReadOptions
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.export.saving import save_table
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.jobs import JobRunner
from bpsim.lab.api.predict import Predictions, doubt_about, predict_rows, predict_table, read_new_rows
from bpsim.lab.api.typed_rows import asked_for, names_asked_for, read_typed_rows
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.asked_rows import fitted, with_targets
from bpsim.lab.runs.new_times import joined_rows
from bpsim.lab.session.data_commands import give_rows, table_of
from bpsim.lab.snapshot import Snapshot
from bpsim.progress import Progress
from bpsim.ui.data.import_state import Source
from bpsim.ui.data.predicted_rows import PICTURE_SIDE, PredictedRows
from bpsim.ui.data.sources import ask_for_file, ask_for_folder, clipboard_source, files_source, source_of
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, px, row, tip
from bpsim.ui.widgets.dialog import Dialog
from bpsim.ui.widgets.job_bar import JobBar
from bpsim.ui.widgets.setting_fields import Choice
from bpsim.ui.widgets.text_grid import SheetView

_MOST_IN_RESULT, _MOST_UNDONE = 10_000, 20
_ONLY_THERE = Qt.ShortcutContext.WidgetShortcut


class PredictDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker) -> None:
        super().__init__(parent, _("Predict new rows"))
        self._worker, self.model, self.jobs = worker, PredictedRows(theme), JobRunner(self)
        self.view = SheetView(self.model, _("Predictions"))
        self.view.clicked.connect(lambda index: self._explain(index.row()))
        self.copy_button = button(_("Copy"), _("For pasting into a spreadsheet."), clicked=self.copy)
        self.save_button = button(_("Save as CSV…"), role="train", clicked=self._ask_where)
        self.remove_button = button(_("Remove"), _("Take the chosen rows away."), clicked=self._remove_chosen)
        self.undo_button = button(_("Undo"), _("Take back the last change to the rows."), clicked=self._undo)
        self.view.selectionModel().selectionChanged.connect(self._enable)
        QShortcut(QKeySequence.StandardKey.Delete, self.view, self._remove_chosen, context=_ONLY_THERE)
        self.entry = QLineEdit()
        self.entry.setAccessibleName(_("A new row"))
        self.entry.returnPressed.connect(self._add_typed_row)
        self.part = Choice()
        self.part.setAccessibleName(_("Sheet or variable"))
        self.part.setToolTip(tip(_("Sheet or variable")))
        self.part.activated.connect(lambda: self._choose_part())
        self.part.hide()
        self.folder_button = button(_("Open a folder…"), clicked=lambda: ask_for_folder(self, self.open_files))
        self.predict_button = button(_("Predict"), clicked=self._add_typed_row)
        tools = row(
            self.entry, self.predict_button, 12,
            button(_("Open a file…"), clicked=lambda: ask_for_file(self, self.open_files, several=True)),
            self.folder_button,
            button(_("Paste rows"), clicked=self.paste), self.part,
        )  # fmt: skip
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste)
        self.entry.installEventFilter(self)
        self.setAcceptDrops(True)
        buttons = JobBar(self.jobs), self.undo_button, self.remove_button, self.copy_button, self.save_button
        self.arrange(tools, self.view, self.verdict, buttons=buttons, size=(780, 500))
        self._inputs: list[str] = []
        self._rows: Table | None = None
        """Those on show that have answers, or will have once the job is done."""
        self._earlier: deque[Table | None] = deque(maxlen=_MOST_UNDONE)
        """Those before each change."""

    def begin(self) -> None:
        opens, snapshot = not self.isVisible(), self._worker.status.snapshot
        self.show_in_front()
        self.follow(snapshot.experiment, afresh=opens)  # answers from before would be out of date
        self.entry.setFocus()
        rows = snapshot.findings.asked
        if opens and (rows := with_targets(rows) if rows and rows.is_series else rows):
            self._predict_rows(rows, is_news=False)

    def follow(self, experiment: Experiment, afresh: bool = False) -> None:
        """Also starts afresh if the window has gone on to data with other inputs."""
        if not self.isVisible():
            return
        table = table_of(experiment)
        names, rows = [each.name for each in asked_for(table)], self._rows and fitted(table, self._rows)
        if names != self._inputs or (self._rows and not rows):
            afresh = True
            self._earlier.clear()
        self._inputs, self._rows = names, None if afresh else rows
        if afresh:
            images = bool(experiment.problem.dataset.image_shape)
            self.entry.clear()
            self.entry.setPlaceholderText(names_asked_for(table))
            self._clear(_("Type, open or paste rows with these columns: {names}.").format(names=names_asked_for(table)))
            self.folder_button.setVisible(images)
            self.entry.setVisible(not images)
            self.predict_button.setVisible(not images)
            if images:
                self.say(_("Open or drop pictures, a folder of them, an IDX file or a table of pixels."))
            if table.is_series:
                self.say(_("Give the true values that came next. To forecast, use Ahead under the result."))

    def eventFilter(self, _entry: QObject, event: QEvent) -> bool:
        """Several rows are pasted as rows, even from within the entry."""
        pasting = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
        return (
            pasting and event.type() == QEvent.Type.ShortcutOverride and "\n" in QApplication.clipboard().text().strip()
        )

    def _clear(self, text: object, bad: bool = False) -> None:
        self.model.reshape(0, 0)
        self._enable()
        self.say(text, bad)

    def _enable(self) -> None:
        self.undo_button.setVisible(bool(self._earlier))
        self.remove_button.setEnabled(self.view.selectionModel().hasSelection())
        for each in (self.copy_button, self.save_button):
            each.setEnabled(self.model.rowCount() > 0)

    def _explain(self, row: int) -> None:
        if why := self.model.found.problems.get(row) or self.model.found.cautions.get(row):
            self.complain(why)

    def open_files(self, *paths: str) -> None:
        self.predict(files_source(paths))

    def paste(self) -> None:
        self.predict(clipboard_source())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.predict(source_of(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _add_typed_row(self) -> None:
        experiment = self._worker.status.snapshot.experiment
        try:
            typed = read_typed_rows(table_of(experiment), self.entry.text(), experiment.data.missing == "fill")
        except InputError as error:
            self.complain(error)
            return
        self._earlier.append(self._rows)
        self._join(typed)
        self.entry.selectAll()

    def _join(self, new: Table) -> None:
        held = self._rows
        rows = joined_rows(self._worker.status.snapshot.problem, held, new) if held else new
        self._predict_rows(rows, corrected=held.rows + new.rows - rows.rows if held else 0)

    def _remove_chosen(self) -> None:
        chosen = [index.row() for index in self.view.selectionModel().selectedIndexes()]
        if not chosen or self.jobs.busy or not self._rows:
            return
        self._earlier.append(self._rows)
        places = self.model.found.places  # None if a file has no usable row, and the earlier rows are still held
        kept = np.arange(self._rows.rows) if places is None else np.flatnonzero(~np.isin(places, chosen))
        self._predict_rows(self._rows.take(kept) if len(kept) else None)

    def _undo(self) -> None:
        rows = self._earlier.pop() if self._earlier else self._rows
        self._predict_rows(rows and fitted(table_of(self._worker.status.snapshot.experiment), rows))

    def _predict_rows(self, rows: Table | None, is_news: bool = True, corrected: int = 0) -> None:
        """Unless it `is_news`, the project has these rows already."""
        snapshot, self._rows = self._worker.status.snapshot, rows
        self.part.hide()
        if rows is None:
            self.jobs.cancel()
            self._clear("")
            self._worker.send(give_rows, None)
            return
        places = self.model.found.places if self.model.rowCount() else None
        dropped = 0 if places is None else self.model.rowCount() - len(places)
        counts = {
            _("Rows that could have no answer are no longer listed: {count:,}"): dropped,
            _("Earlier rows for the same time were replaced: {count:,}. Undo brings them back."): corrected,
        }
        notes = tuple(text.format(count=count) for text, count in counts.items() if count)

        def show(found: Predictions) -> None:
            self._show(snapshot, replace(found, notes=found.notes + notes), is_news)
            if is_news:
                QTimer.singleShot(0, self, self.view.scrollToBottom)  # once the verdict has taken its room

        self.jobs.run_instead(
            functools.partial(predict_table, snapshot.experiment, snapshot.network, rows), show, self.complain
        )

    def _choose_part(self) -> None:
        self.predict(self._source, self.part.currentData())

    def _offer_parts(self, grid: Grid) -> None:
        """Offered as soon as the file is read, since the part that was guessed may not fit."""
        parts = {name: ReadOptions(sheet=name) for name in grid.sheets}
        for names in (grid.options.variables or (), *grid.test_choices, *zip(grid.variables)):
            parts |= {", ".join(names): ReadOptions(variables=names)} if names else {}
        self.part.clear()
        for name, options in parts.items():
            self.part.addItem(name, options)
        self.part.setCurrentText(grid.options.sheet or ", ".join(grid.options.variables or ()))
        self.part.setVisible(len(parts) > 1)

    def predict(self, source: Source, chosen: ReadOptions | None = None) -> None:
        snapshot, self._source = self._worker.status.snapshot, source

        def read(progress: Progress) -> Grid:
            return read_new_rows(
                lambda options: source(options, progress), chosen or ReadOptions(), snapshot.experiment
            )

        def answer(grid: Grid) -> None:
            if chosen is None:
                self._offer_parts(grid)
            work = functools.partial(predict_rows, snapshot.experiment, snapshot.network, grid, confidence=True)
            self.jobs.run_instead(work, show, fail)

        def show(found: Predictions) -> None:
            new = found.outlook.rows if found.outlook and chosen is None else None
            if new:
                self._earlier.append(self._rows)
            is_next_batch = new and new.timing and new.usable.all() and snapshot.problem.choice.lags
            if new and is_next_batch and self._rows and not found.problems:
                self._join(new)
            else:
                self._show(snapshot, found)

        def fail(error: object) -> None:
            self._clear(error, bad=True)

        self.jobs.run_instead(read, answer, fail)

    def _show(self, snapshot: Snapshot, found: Predictions, is_news: bool = True) -> None:
        self._rows = found.outlook.rows if found.outlook else self._rows
        self.model.show_predictions(found, snapshot.problem)
        if found.pictures is not None:
            self.view.verticalHeader().setDefaultSectionSize(px(PICTURE_SIDE + 4))
            self.view.setColumnWidth(0, self.view.columnWidth(0) + px(PICTURE_SIDE))
        self._enable()
        text = _("{count:,} of {rows:,} rows predicted, with the weights of epoch {epoch:,}.")
        text = text.format(count=found.rows - len(found.problems), rows=found.rows, epoch=snapshot.weights_epoch)
        # Of the last such row, which is the one that has just been typed
        reasons = [f"⚠ {why}" for each in (found.problems, found.cautions) for why in list(each.values())[-1:]]
        lines = [text, doubt_about(snapshot), found.verdict, *reasons, *found.notes]
        self.say("\n".join(filter(None, lines)), bad=len(found.problems) == found.rows or bool(doubt_about(snapshot)))
        if is_news and found.outlook and found.rows <= _MOST_IN_RESULT and snapshot.experiment.data.table:
            self._worker.send(give_rows, found.outlook.rows)

    def _text(self) -> str:
        self.model.found.write_csv(text := io.StringIO(), "\t")
        return text.getvalue()

    def copy(self) -> None:
        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.say(_("Copied."))

        self.jobs.run_instead(lambda _progress: self._text(), done, self.complain)

    def _ask_where(self) -> None:
        self.ask_for_csv(_("Save the predictions"), _("predictions") + ".csv", self.save)

    def save(self, path: str) -> None:
        def write(_progress: Progress) -> str:
            save_table(path, self.model.found.write_csv)
            return _("Saved {path}.").format(path=path)

        self.jobs.run_instead(write, self.say, self.complain)
