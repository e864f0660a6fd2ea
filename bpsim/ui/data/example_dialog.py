"""One form for a book's worked example, which can be filled in by keyboard alone."""

import functools
from collections.abc import Callable, Mapping
from itertools import pairwise

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QCheckBox, QComboBox, QLineEdit, QWidget

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network_settings import shape_text
from bpsim.errors import InputError
from bpsim.i18n import _, joined
from bpsim.lab.blackboard.example_draft import (
    BIASES,
    ETA,
    MOST_LAYERS,
    RULES,
    Cell,
    ExampleDraft,
    ExampleDrafts,
    parse_samples,
    parse_sizes,
)
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.session.example_commands import open_example
from bpsim.ui.data.example_cells import CellEntry, CellSheet
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Part, button, column, label, px, row, scrolling, set_style_property, tip
from bpsim.ui.widgets.dialog import Dialog

_USUAL_SIZE = (700, 440)


def _captioned(caption: str, control: QWidget, *more: Part) -> QBoxLayout:
    control.setAccessibleName(caption)
    return column(label(caption, "note"), row(control, *more), spacing=px(3))


def _offer(box: QComboBox, choices: Mapping[str, str], chosen: str) -> None:
    if [box.itemData(index) for index in range(box.count())] != list(choices):
        box.clear()
        for name, text in choices.items():
            box.addItem(_(text), name)
    box.setCurrentIndex(box.findData(chosen))


class ExampleDialog(Dialog):
    def __init__(self, parent: QWidget, worker: Worker, drafts: ExampleDrafts, opened: Callable[[bool], None]) -> None:
        """`opened` is told whether the example's book subtracts thresholds."""
        super().__init__(parent, _("Worked example"))
        self._worker, self._drafts, self._opened = worker, drafts, opened
        self._thresholds = False
        self.rule, self.biases = self._box(self._choose_rule), self._box(self._choose_biases)
        self.activations = [self._box(functools.partial(self._choose_activation, n)) for n in range(MOST_LAYERS)]
        self.sizes, self.samples = QLineEdit(), QLineEdit()
        for entry, width in ((self.sizes, 110), (self.samples, 60)):
            entry.setFixedWidth(px(width))
            entry.textEdited.connect(self._resize)
        self.biases_learn = QCheckBox(_("They learn"))
        self.biases_learn.setToolTip(tip(_("If not, they are frozen.")))
        self.biases_learn.clicked.connect(self._choose_learning)
        self.eta, self.area = CellEntry(), scrolling(QWidget())
        self._connect(ETA, self.eta)
        self.entries: dict[Cell, CellEntry] = {}
        self.apply = button(_("Work it through"), "Ctrl+Enter", "train", clicked=self._apply)
        self.clear = button(_("Clear"), _("Empty every cell."), clicked=self._clear)
        help = _("Replace what is typed here with the example in the window.")
        self.take_shown = button(_("Use the one on show"), help, clicked=self._take)
        self._close = button(_("Close"), _("What you have typed stays here."), clicked=self.close)
        self.arrange(
            row(
                _captioned(_("Rule"), self.rule), _captioned(_("Layer sizes"), self.sizes),
                _captioned(_("Activations"), *self.activations), None, spacing=px(16),
            ),
            row(
                _captioned(_("Bias or threshold"), self.biases, self.biases_learn),
                _captioned(_("Samples"), self.samples), None, spacing=px(16),
            ),
            px(6), self.area, row(label(_("Learning rate η")), self.eta, None, self.take_shown, self.clear),
            buttons=(self._close, self.apply), size=_USUAL_SIZE,
        )  # fmt: skip
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._show_draft()

    @property
    def draft(self) -> ExampleDraft:
        return self._drafts.present

    def begin(self, thresholds: bool) -> None:
        """`thresholds` says how to write the biases of an example that was not typed here."""
        self._thresholds = thresholds
        self._drafts.offer(self._shown, thresholds)
        self._show_draft()
        other = self._drafts.is_unused and ExampleDraft.of(self._shown) is not None
        self.take_shown.setVisible(other)
        self.show_in_front()
        self._grow()
        self._go_to(self.rule)
        self.say(_("Tab moves on, and a matrix can be pasted. Nothing is scaled or added."))

    @property
    def _shown(self) -> Experiment:
        return self._worker.status.snapshot.start

    def _take(self) -> None:
        self._drafts.is_unused, self._drafts.opened = False, None
        self.begin(self._thresholds)

    def _clear(self) -> None:
        self.draft.texts.clear()
        self._drafts.is_unused, self._drafts.opened = False, None
        self._show_draft()
        self._go_to(self.rule)

    # The shape

    def _box(self, choose: Callable[[str], None]) -> QComboBox:
        def chosen() -> None:
            choose(box.currentData())
            self._drafts.is_unused = True

        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maxVisibleItems=20)
        box.activated.connect(chosen)
        return box

    def _choose_rule(self, name: str) -> None:
        self.draft.rule = name
        self._show_draft()

    def _choose_biases(self, name: str) -> None:
        self.draft.biases = name
        self._show_cells()

    def _choose_activation(self, layer: int, name: str) -> None:
        self.draft.set_activation(layer, name)

    def _choose_learning(self, learn: bool) -> None:
        self.draft.biases_learn, self._drafts.is_unused = learn, True

    def _read_shape(self) -> tuple[QLineEdit, InputError] | None:
        """Returns the first field that cannot be read. The draft keeps its last good value."""
        faults: dict[QLineEdit, InputError] = {}
        try:
            self.draft.set_sizes(parse_sizes(self.sizes.text()))
        except InputError as error:
            faults[self.sizes] = error
        try:
            self.draft.samples = parse_samples(self.samples.text())
        except InputError as error:
            faults[self.samples] = error
        return next(iter(faults.items()), None)

    def _resize(self) -> None:
        before, self._drafts.is_unused = self.draft.grids, True
        fault = self._read_shape()
        self.say(fault[1] if fault else "")  # a half-typed size is no mistake yet
        if self.draft.grids != before:
            self._show_cells()

    def _show_draft(self) -> None:
        self.sizes.setText(shape_text(self.draft.sizes))
        self.samples.setText(str(self.draft.samples))
        self._show_cells()

    def _show_cells(self) -> None:
        draft = self.draft
        _offer(self.rule, RULES, draft.rule)
        _offer(self.biases, BIASES, draft.biases)
        self.biases_learn.setChecked(draft.biases_learn)
        self.biases_learn.setVisible(draft.biases != "none")
        self._show_activations()
        sheet = CellSheet(draft)
        if old := self.area.takeWidget():
            old.setParent(self)  # one of its cells may be in the middle of a paste
            old.hide()
            old.deleteLater()
        self.area.setWidget(sheet)
        for cell, entry in sheet.entries.items():
            self._connect(cell, entry)
        self.entries = sheet.entries | {ETA: self.eta}
        for cell, entry in self.entries.items():
            entry.show_text(draft.texts.get(cell, ""))
            entry.setPlaceholderText(draft.label(cell))
            entry.setAccessibleName(draft.describe(cell))
            entry.setToolTip(tip(draft.describe(cell)))
            self._mark(cell)
        order = [self.rule, self.sizes, *self.activations, self.biases, self.biases_learn, self.samples]
        order += [*(self.entries[cell] for cell in draft.cells), self.apply, self._close, self.take_shown, self.clear]
        for first, second in pairwise(order):
            self.setTabOrder(first, second)
        self._grow()

    def _show_activations(self) -> None:
        chosen = self.draft.activations
        for layer, box in enumerate(self.activations):
            box.setVisible(layer < len(chosen))
            if layer < len(chosen):
                is_last = layer == len(chosen) - 1
                fitting = {
                    name: each.label
                    for name, each in ACTIVATIONS.items()
                    if each.is_step == self.draft.is_perceptron and (is_last or not each.whole_layer)
                }
                _offer(box, fitting, chosen[layer])
                box.setAccessibleName(_("Activation of layer {number}").format(number=layer + 1))
                box.setToolTip(tip(box.accessibleName()))

    def _grow(self) -> None:
        """As far as the screen allows, so that a form of a book's size needs no scrolling."""
        if not (self.isVisible() and (sheet := self.area.widget())):
            return
        self.layout().activate()  # type: ignore[union-attr]
        wanted = self.size() - self.area.size() + sheet.sizeHint().grownBy(QMargins(0, 0, px(16), px(8)))
        self.resize(wanted.expandedTo(self.size()).boundedTo(self.screen().availableSize() * 0.9))
        if (beyond := self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()) > 0:
            self.move(self.x(), self.y() - beyond)

    # The cells

    def _connect(self, cell: Cell, entry: CellEntry) -> None:
        entry.textEdited.connect(functools.partial(self._typed, cell))
        entry.entered.connect(functools.partial(self._entered, cell))
        entry.left.connect(functools.partial(self._mark, cell))
        entry.pasted.connect(functools.partial(self._paste, cell))
        entry.stepped.connect(lambda rows: self._go_to(self.entries.get(cell._replace(row=cell.row + rows), entry)))

    def _typed(self, cell: Cell, text: str) -> None:
        self.draft.texts[cell], self._drafts.is_unused = text, True
        set_style_property(self.entries[cell], "invalid", False)
        self.say(self.draft.describe(cell))

    def _entered(self, cell: Cell) -> None:
        if entry := self.entries.get(cell):
            problem = self.draft.problem(cell) if entry.property("invalid") else ""
            self.say(problem or self.draft.describe(cell), bad=bool(problem))
            if cell != ETA:
                self.area.ensureWidgetVisible(entry)

    def _mark(self, cell: Cell) -> None:
        """A blank is no mistake until the form is sent."""
        if entry := self.entries.get(cell):
            set_style_property(entry, "invalid", bool(entry.text() and self.draft.problem(cell)))

    def _paste(self, cell: Cell, text: str) -> None:
        if len(text.split()) == 1 and not set(text) & set(",;[，；"):
            self.entries[cell].insert(text.strip())
            return
        try:
            filled = self.draft.paste(cell, text)
        except InputError as error:
            self.complain(_("Nothing was pasted. {reason}").format(reason=error))
            return
        self._drafts.is_unused = True
        self._show_draft()
        cells = self.draft.cells
        following = (each for each in cells[cells.index(cell) :] if each not in filled or self.draft.problem(each))
        self._go_to(self.entries[next(following, ETA)])

    def _go_to(self, control: QWidget) -> None:
        control.setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter moves on as Tab does, until the last field."""
        reached = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif reached is self.eta or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._apply()
        elif isinstance(reached, QAbstractButton) and reached is not self.biases_learn:
            reached.click()
        else:
            self.focusNextChild()

    def _apply(self) -> None:
        draft = self.draft
        if fault := self._read_shape():
            self._go_to(fault[0])
            self.complain(fault[1])
            return
        if bad := [cell for cell in draft.cells if draft.problem(cell)]:
            self._go_to(self.entries[bad[0]])
            for cell in bad:
                set_style_property(self.entries[cell], "invalid", True)
            others = [_("Other cells to put right: {count}.").format(count=len(bad) - 1)] * (len(bad) > 1)
            self.complain(joined(draft.problem(bad[0]), *others))
            return
        try:
            example = draft.experiment()
        except InputError as error:
            self.complain(error)
            return
        self._worker.send(open_example, example)
        self._drafts.is_unused, self._drafts.opened = False, example
        self.close()
        self._opened(draft.biases == "subtracted")
