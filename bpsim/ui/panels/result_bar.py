"""The chips under the result that choose how it is shown. Each appears with the data that it suits."""

import functools

from PySide6.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from bpsim.errors import InputError
from bpsim.figures.base.selection import Selection
from bpsim.figures.results.result import VIEW_LABELS, views_of
from bpsim.i18n import _
from bpsim.lab.analysis.images import is_symbols
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.asked_rows import steps_ahead
from bpsim.lab.runs.forecast import AHEAD, can_forecast
from bpsim.lab.session.data_commands import look_ahead
from bpsim.lab.session.drawing_commands import LONGEST_LABEL, add_drawing, can_add_drawing
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, label, px, row, tip


class ResultBar(QWidget):
    def __init__(self, selection: Selection, worker: Worker, leads: bool = True) -> None:
        """One that `leads` sees every snapshot, and resets the choices for other data."""
        super().__init__()
        self._selection, self._worker, self._leads = selection, worker, leads
        helps = {
            "inputs": _("How much each input matters. MIV is the change of the output from 10% less to 10% more of it.")
        }
        self.views = {
            name: self._chip(_(text), helps.get(name, ""), "result_view", name) for name, text in VIEW_LABELS.items()
        }
        self.test_only = self._chip(_("Held out"), _("Show only the rows that judge the result."), "test_only")
        self.relative = self._chip("%", _("Show each error relative to the true value."), "relative_errors")
        self._ahead_label, self.ahead = label(_("Ahead"), "note"), QLineEdit(placeholderText="0", maxLength=6)
        self.ahead.setAccessibleName(_("Ahead"))
        self.ahead.setToolTip(tip(_("Forecast this many steps past the end.")))
        self.ahead.setFixedWidth(px(60))
        self.ahead.editingFinished.connect(self._forecast)
        self.label = QLineEdit(placeholderText=_("Label"), maxLength=LONGEST_LABEL)
        self.label.setAccessibleName(_("Label"))
        self.label.setToolTip(tip(_("What the drawing shows. A new label makes a new class.")))
        self.label.setFixedSize(px(68), self.relative.sizeHint().height())
        self.label.setStyleSheet("padding-top: 0; padding-bottom: 0; min-height: 0")  # or it would move the pad
        self.label.returnPressed.connect(self._add_drawing)
        self.add = button(_("Add"), _("Add the drawing to the training data."), "chip", clicked=self._add_drawing)
        self.clear = button(
            _("Clear"), _("A right click on the pad clears it too."), "chip", clicked=selection.clear_picture
        )
        row(
            *self.views.values(),
            None,
            self.test_only,
            self.relative,
            4,
            self._ahead_label,
            self.ahead,
            self.clear,
            self.label,
            self.add,
            parent=self,
            spacing=3,
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # it must not squeeze the diagram
        self._problem: Problem | None = None
        self._pinned = selection.pinned
        self.hide()

    def _chip(self, text: str, help: str, name: str, value: str = "") -> QPushButton:
        chip = button(text, help, "chip", clicked=functools.partial(self._choose, name, value))
        chip.setCheckable(True)
        return chip

    def _choose(self, name: str, value: str) -> None:
        self._selection.set(**{name: value or not getattr(self._selection, name)})

    def _forecast(self) -> None:
        if self.ahead.isModified():
            self.ahead.setModified(False)
            try:
                self._worker.send(look_ahead, AHEAD.parse(self.ahead.text() or "0"))
            except InputError as error:
                self._worker.problems.put(error)
        self.ahead.clearFocus()

    def _add_drawing(self) -> None:
        """The label stays, for the next drawing of the same symbol."""
        strokes, text = self._selection.strokes, self.label.text()
        self._worker.send(add_drawing, strokes, text)
        if text.strip():
            self._selection.clear_picture()
            self.label.clearFocus()
        else:
            self.label.setFocus()

    def _follow_images(self, problem: Problem, view: str) -> None:
        selection, images = self._selection, bool(problem.dataset.image_shape)
        if (
            self._leads and images and selection.pinned not in (None, self._pinned)
        ):  # a neuron's pictures are in the gallery
            selection.set(result_view="pad", cell=None)
        self._pinned = selection.pinned
        self.views["fit"].setText(_("Mistakes") if images and problem.dataset.classes else _(VIEW_LABELS["fit"]))
        adds = view == "pad" and can_add_drawing(problem)
        for control in (self.label, self.add):
            control.setVisible(adds and bool(selection.strokes or is_symbols(problem.choice.table)))
        self.clear.setVisible(view == "pad" and selection.probe is not None)
        self.add.setEnabled(bool(selection.strokes))

    def follow(self, snapshot: Snapshot) -> None:
        problem, selection, asked = snapshot.problem, self._selection, snapshot.findings.asked
        if problem is not self._problem:
            if self._leads and self._problem and self._problem.choice.title != problem.choice.title:
                selection.set(result_view="", test_only=problem.dataset.times is None and len(problem.dataset) > 100)
                selection.set(cell=None, strokes=())
            self._problem, self._offered, self._forecasts = problem, list(views_of(problem)), can_forecast(problem)
        view = selection.result_view if selection.result_view in self._offered else self._offered[0]
        has_choice = len(self._offered) > 1
        self.setVisible("pad" in self._offered or (has_choice and (not snapshot.experiment.lesson or self._forecasts)))
        self._follow_images(problem, view)
        for name, chip in self.views.items():
            chip.setVisible(has_choice and name in self._offered)
            chip.setChecked(name == view)
        roomy = self.width() > px(440) or not self._forecasts
        self.test_only.setVisible(
            view == "samples" and (roomy or selection.test_only) and len(problem.split.train) < len(problem.dataset)
        )
        self.test_only.setChecked(selection.test_only)
        self.relative.setVisible(view == "samples")
        self.relative.setChecked(selection.relative_errors)
        self.ahead.setVisible(view == "samples" and self._forecasts)
        self._ahead_label.setVisible(view == "samples" and self._forecasts and roomy)
        self.ahead.setPlaceholderText("0" if roomy else _("Ahead"))
        if not self.ahead.hasFocus():
            self.ahead.setText(str(steps_ahead(asked) or ""))
