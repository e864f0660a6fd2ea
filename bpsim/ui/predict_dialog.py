"""Applies the network, as it is now, to rows from a file or the clipboard."""

import io

from PySide6.QtCore import QSaveFile
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from bpsim.data.reading import ReadOptions
from bpsim.errors import InputError
from bpsim.figures.theme import Theme
from bpsim.i18n import _
from bpsim.lab.painting import table_of
from bpsim.lab.predicting import Predictions, predict_rows, read_new_rows
from bpsim.ui.importing import Progress, Source
from bpsim.ui.sheet_view import Dialog, TextModel, fit_titles, sheet_view
from bpsim.ui.sources import ask_for_file, clipboard_source, file_source
from bpsim.ui.task import Task
from bpsim.ui.widgets import button, column, row
from bpsim.ui.worker import Worker


class PredictedRows(TextModel):
    """The answers come first here, where they cannot scroll out of sight."""

    found: Predictions

    def show_predictions(self, found: Predictions) -> None:
        self.found, self._answers = found, len(found.names) - found.first_answer
        self.reshape(found.rows, len(found.names))

    def title(self, column: int) -> str:
        return self.found.names[column - self._answers]

    def text(self, row: int, column: int) -> str:
        return self.found.columns[column - self._answers][row][:200] or ("—" if column < self._answers else "")

    def look(self, row: int, column: int) -> str:
        return "bad" if row in self.found.problems else "marked" if column < self._answers else ""


class PredictDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker) -> None:
        super().__init__(parent, _("Predict new rows"))
        self._worker, self.model, self.task = worker, PredictedRows(theme), Task()
        self.view = sheet_view(self.model)
        self.view.clicked.connect(lambda index: self._explain(index.row()))
        self.copy_button = button(_("Copy"), _("For pasting into a spreadsheet."), clicked=self.copy)
        self.save_button = button(_("Save as CSV…"), role="train", clicked=self._ask_where)
        tools = row(
            button(_("Open a file…"), clicked=lambda: ask_for_file(self, lambda path: self.predict(file_source(path)))),
            button(_("Paste rows"), clicked=self.paste), self.task, None,
        )  # fmt: skip
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste)
        footer = row(self.verdict, self.copy_button, self.save_button)
        footer.setStretch(0, 1)
        column(tools, self.view, footer, parent=self, spacing=10, margins=(14, 14, 14, 12))
        self.resize(780, 500)

    def begin(self) -> None:
        names = [each.name for each in table_of(self._worker.status.snapshot.experiment).with_role("input")]
        self._clear(_("Open or paste rows with these columns: {names}.").format(names=", ".join(names)[:300]))
        self.bring_up()

    def _clear(self, text: object, bad: bool = False) -> None:
        self.model.reshape(0, 0)
        self.copy_button.setEnabled(False)
        self.save_button.setEnabled(False)
        self.say(text, bad)

    def _explain(self, row: int) -> None:
        if why := self.model.found.problems.get(row):
            self.complain(why)

    def paste(self) -> None:
        self.predict(clipboard_source())

    def predict(self, source: Source) -> None:
        snapshot = self._worker.status.snapshot

        def work(progress: Progress) -> Predictions:
            grid = read_new_rows(
                lambda options: source(options, lambda share: progress(share / 2)), ReadOptions(), snapshot.experiment
            )
            return predict_rows(snapshot.experiment, snapshot.network, grid, lambda share: progress(0.5 + share / 2))

        def show(found: Predictions) -> None:
            self.model.show_predictions(found)
            fit_titles(self.view, self.model.title)
            self.copy_button.setEnabled(True)
            self.save_button.setEnabled(True)
            text = _("{count:,} of {rows:,} rows predicted, with the weights of epoch {epoch:,}.")
            text = text.format(count=found.rows - len(found.problems), rows=found.rows, epoch=snapshot.position.epoch)
            self.say(" ".join([text, *list(found.problems.values())[:1]]), bad=bool(found.problems))

        self.task.start(work, show, lambda error: self._clear(error, bad=True))

    def _text(self, separator: str) -> str:
        self.model.found.write_csv(text := io.StringIO(), separator)
        return text.getvalue()

    def copy(self) -> None:
        self.task.start(lambda _progress: self._text("\t"), QApplication.clipboard().setText, self.complain)

    def _ask_where(self) -> None:
        dialog = QFileDialog(self, _("Save the predictions"), "predictions.csv", "CSV (*.csv)", defaultSuffix="csv")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.fileSelected.connect(self.save)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def save(self, path: str) -> None:
        def write(_progress: Progress) -> str:
            file = QSaveFile(path)
            # Without the byte-order mark, Excel misreads Chinese.
            if not (
                file.open(QSaveFile.OpenModeFlag.WriteOnly)
                and file.write(self._text(",").encode("utf-8-sig"))
                and file.commit()
            ):
                raise InputError(_("{path} could not be saved: {reason}").format(path=path, reason=file.errorString()))
            return _("Saved {path}.").format(path=path)

        self.task.start(write, self.say, self.complain)
