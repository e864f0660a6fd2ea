"""The words of a lecture's chosen step, and how it is presented."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from bpsim.errors import InputError
from bpsim.figures.base.rich_text import as_html, runs
from bpsim.i18n import N_, _
from bpsim.lab.experiments.lesson import LessonStep
from bpsim.lab.experiments.lesson_forms import LONGEST_TEXT
from bpsim.lab.lessons.editing import answer_line, answered, own_words, worded
from bpsim.lab.lessons.replay import trains_live
from bpsim.ui.lessons.lecture_draft import LectureDraft
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.widgets.basic import button, column, keep_room_when_hidden, label, px, row, set_style_property, tip

KINDS = {"say": N_("Say"), "ask": N_("Predict"), "trap": N_("The trap")}
_KIND_HELP = {
    "say": N_("Tell the class what it sees."),
    "ask": N_("Ask the class a question, which the next step answers."),
    "trap": N_("Warn of a common mistake."),
}
_PANELS = {"network": N_("Network"), "result": N_("Result"), "error": N_("Error")}
_EXAMPLE = r"$\Delta w_{ji} = \eta \delta_j x_i$"


class StepForm(QWidget):
    def __init__(self, draft: LectureDraft) -> None:
        super().__init__()
        self._draft, self._typing = draft, False
        self.kinds = {
            kind: button(_(name), _(_KIND_HELP[kind]), "chip", clicked=partial(self._set_kind, kind))
            for kind, name in KINDS.items()
        }
        for chip in self.kinds.values():
            chip.setCheckable(True)
        self.heading, self.room = label(role="strong"), label(role="caption")
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText=_("What will you say here?"))
        self.text.setAccessibleName(self.text.placeholderText())
        self.text.setFixedHeight(px(76))
        self.text.textChanged.connect(self._set_text)
        self.answer = QLineEdit()
        self.answer.setAccessibleName(_("The answer"))
        self.answer.textEdited.connect(self._set_answer)
        self.giveaway = label(
            _("To hide the number in the working, turn on Practise and retake the step."), "caption", wrap=True
        )
        self.refusal = label(wrap=True)
        self.refusal.setProperty("tone", "bad")
        self.as_shown = label(wrap=True)
        self.as_shown.setTextFormat(Qt.TextFormat.RichText)
        self.as_shown.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.as_shown.setMinimumHeight(px(54))

        self.figures = QComboBox(), QComboBox()
        self.figures[1].addItem(_("nothing else"), "")
        for box, name in zip(self.figures, (_("Main figure"), _("Second figure")), strict=True):
            box.setAccessibleName(name)
            for figure, title in (_PANELS | {key: tab.label for key, tab in TABS.items()}).items():
                box.addItem(_(title), figure)
            box.activated.connect(self._set_figures)
        self.live = QCheckBox(_("Let the class watch it train"))
        self.live.setToolTip(tip(_("Otherwise the step shows the outcome at once.")))
        keep_room_when_hidden(self.live)  # or the arrows above would move under the mouse as a step is moved
        self.live.clicked.connect(self._set_live)
        column(
            row(self.heading, px(4), *self.kinds.values(), None),
            self.text,
            self.room,
            self.answer,
            self.giveaway,
            self.refusal,
            self.as_shown,
            label(_("The projector shows"), "caption"),
            row(self.figures[0], label("+"), self.figures[1], None),
            self.live,
            parent=self,
            spacing=px(6),
        )

    def show_step(self) -> None:
        draft = self._draft
        if not (draft.lecture and (step := draft.step)):
            return
        self.heading.setText(_("Step {number}").format(number=draft.index + 1))
        for kind, chip in self.kinds.items():
            chip.setChecked(kind == step.kind)
        if not self._typing:
            with QSignalBlocker(self.text):
                self.text.setPlainText(own_words(step))
            self.answer.setText(answer_line(step))
            self.refusal.hide()
        self.answer.setVisible(step.kind == "ask")
        self.giveaway.setVisible(step.kind == "ask" and "step" in step.show and not step.quantity)
        hint = _("The answer is worked out from the network") if step.quantity else _("Answer: 0.125, or Yes | *No")
        self.answer.setPlaceholderText(hint)
        self._show_words(step)
        for box, figure in zip(self.figures, (*step.show, "", ""), strict=False):
            box.setCurrentIndex(box.findData(figure))
        can_train = trains_live(draft.lecture.lesson, draft.index)
        self.live.setVisible(can_train)
        self.live.setChecked(step.seconds > 0)

    def _show_words(self, step: LessonStep) -> None:
        has_formula = [each.text for each in runs(step.text)] != [step.text]
        hint = _("Formulas go between dollar signs: {typed} gives {shown}")
        hint = hint.format(typed=f"<br>{_EXAMPLE}", shown=as_html(_EXAMPLE))
        self.as_shown.setText(as_html(step.text) if has_formula else hint)
        self.as_shown.setObjectName("" if has_formula else "caption")
        set_style_property(self.as_shown, "formula", has_formula)
        length = len(self.text.toPlainText().strip())
        message = _("Only the first {most} characters are kept.") if length > LONGEST_TEXT else "{count} / {most}"
        self.room.setText(message.format(count=length, most=LONGEST_TEXT) if length > LONGEST_TEXT // 2 else "")
        self.room.setVisible(bool(self.room.text()))
        set_style_property(self.room, "tone", "bad" if length > LONGEST_TEXT else "")

    def _set_text(self) -> None:
        self._typing = True
        self._draft.change_step(lambda step: worded(step, step.kind, self.text.toPlainText()), "text")
        self.show_step()
        self._typing = False

    def _set_answer(self, line: str) -> None:
        """A line that is not yet an answer leaves the step as it was."""
        self._typing = True
        try:
            self._draft.change_step(lambda step: answered(step, line), "answer")
            self.refusal.hide()
        except InputError as error:
            self.refusal.setText(str(error))
            self.refusal.show()
        self._typing = False

    def _set_kind(self, kind: str) -> None:
        self._draft.change_step(lambda step: worded(step, kind, own_words(step)))
        self.show_step()

    def _set_figures(self) -> None:
        show = tuple(dict.fromkeys(filter(None, (box.currentData() for box in self.figures))))
        self._draft.change_step(lambda step: replace(step, show=show))
        self.show_step()

    def _set_live(self, live: bool) -> None:
        self._draft.change_step(lambda step: replace(step, seconds=LessonStep.seconds if live else 0))
