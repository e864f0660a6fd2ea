"""Makes data from a formula over a range."""

import functools
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from bpsim.data.formula import MOST_VARIABLES, Formula
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.figures.base.theme import Theme
from bpsim.figures.results.dataset_thumbnails import thumbnail
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import SETTINGS
from bpsim.lab.session.session import Session
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, column, label, px, row
from bpsim.ui.widgets.dialog import Dialog

_PREVIEW_SIDE, _PREVIEW_SAMPLES = 170, 400


class FormulaDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker) -> None:
        super().__init__(parent, _("Data from a formula"))
        self._theme, self._worker = theme, worker
        self.formula = self._entry("sin(2*pi*x)", _("Formula"), 0)
        self.samples, self.noise = self._entry("100", _("Samples")), self._entry("0", _("Noise"))
        self.ranges: list[tuple[QWidget, QLabel, QLineEdit, QLineEdit]] = []
        for _variable in range(MOST_VARIABLES):
            holder, name, low, high = QWidget(), label(), self._entry("-1", _("From")), self._entry("1", _("To"))
            row(name, None, low, label(_("to")), high, parent=holder)
            self.ranges.append((holder, name, low, high))
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(px(_PREVIEW_SIDE), px(_PREVIEW_SIDE))
        self.apply = button(_("Use this data"), role="train", clicked=self._apply)
        self.apply.setDefault(True)
        form = column(
            *(holder for holder, *_parts in self.ranges), row(label(_("Samples")), None, self.samples),
            row(label(_("Noise (SD)")), None, self.noise), None,
        )  # fmt: skip
        examples = label(_("For example x1^2 + x2, exp(-x)*sin(5*x), or x1*x2 > 0 for two classes."), "note", True)
        self.arrange(
            row(label("y ="), self.formula), examples, row(form, self.preview, spacing=px(24)), None,
            buttons=(button(_("Close"), clicked=self.close), self.apply), size=(560, 300),
        )  # fmt: skip
        self.formula.setFocus()
        self.formula.selectAll()
        self._refresh()

    def _entry(self, text: str, name: str, width: int = 84) -> QLineEdit:
        entry = QLineEdit(text)
        entry.setAccessibleName(name)
        if width:
            entry.setFixedWidth(px(width))
        entry.textChanged.connect(self._refresh)
        return entry

    def table(self, most_samples: int = 10**9) -> Table:
        return self._recipe(most_samples)()

    def _recipe(self, most_samples: int = 10**9) -> Callable[[], Table]:
        """What the fields say now. It may be called on another thread, since a million rows take a while."""
        formula, ranges = Formula(self.formula.text()), {}
        for index, (holder, caption, _low, _high) in enumerate(self.ranges):
            holder.setVisible(index < len(formula.variables))
            if index < len(formula.variables):
                caption.setText(_("{name} from").format(name=formula.variables[index]))
        for name, (_holder, _caption, low, high) in zip(formula.variables, self.ranges, strict=False):
            try:
                ranges[name] = Formula.constant(low.text()), Formula.constant(high.text())
            except InputError:
                raise InputError(
                    _("The range of {name} needs two numbers, such as -1 and 2*pi.").format(name=name)
                ) from None
        samples, noise = (
            SETTINGS["samples"].parse(self.samples.text()),
            replace(SETTINGS["noise"], high=1e50).parse(self.noise.text()),
        )
        return functools.partial(formula.table, ranges, min(samples, most_samples), noise)

    def _refresh(self) -> None:
        try:
            table = self.table(_PREVIEW_SAMPLES)
        except InputError as error:
            self.complain(error)
            self.preview.clear()
            self.apply.setEnabled(False)
            return
        self.preview.setPixmap(thumbnail(table.dataset, self._theme, self.preview.width(), self.devicePixelRatioF()))
        self.say(_("Rows where the formula has no value are left out.") if table.incomplete else "")
        self.apply.setEnabled(True)

    def _apply(self) -> None:
        self._worker.send(_load, self._recipe())
        self.close()


def _load(session: Session, make: Callable[[], Table]) -> None:
    session.load(table=make())
