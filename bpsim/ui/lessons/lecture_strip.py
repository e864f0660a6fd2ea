"""A line above the panels, which is there while a lecture is being made."""

from PySide6.QtWidgets import QWidget

from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.work.wording import count_steps
from bpsim.ui.lessons.lecture_maker import ADD_KEY, LectureMaker
from bpsim.ui.widgets.basic import Readout, button, row
from bpsim.ui.widgets.style import icon


class LectureStrip(QWidget):
    def __init__(self, theme: Theme, maker: LectureMaker, projector: bool) -> None:
        """A class has no need to see it."""
        super().__init__()
        self._maker, self._projector = maker, projector
        self.summary = Readout("note")
        help = _("Record what is on screen as the lecture's next step.") + f" ({ADD_KEY})"
        self.add = button(" " + _("Add this scene as a step"), help, "", icon("plus", theme.text), maker.add)
        self.edit = button(_("Edit the steps…"), "", "chip", icon("pencil", theme.text), maker.edit)
        help = _("Leave the lecture, for what was on screen before.")
        self.back = button(_("Back to my work"), help, "chip", icon("left", theme.text), maker.end_preview)
        row(self.add, self.edit, self.summary, self.back, parent=self, spacing=theme.px(7))
        maker.draft.changed.connect(self.follow)
        maker.state_changed.connect(self.follow)
        self.hide()

    def follow(self) -> None:
        """Once it has its place in the window."""
        lecture, previewing = self._maker.draft.lecture, self._maker.previewing
        self.summary.setText(f"{lecture.lesson.title} · {count_steps(len(lecture.lesson.steps))}" if lecture else "")
        self.back.setVisible(previewing)
        self.edit.setVisible(not self._maker.editing)
        self.setVisible(bool(lecture or previewing or self._maker.editing) and not self._projector)
