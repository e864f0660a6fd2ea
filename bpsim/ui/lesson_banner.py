"""A lesson's explanation, above the panels."""

from PySide6.QtWidgets import QFrame

from bpsim.figures.theme import Theme
from bpsim.i18n import _
from bpsim.lab.lessons import Lesson
from bpsim.ui.style import icon
from bpsim.ui.widgets import button, column, label, row


class LessonBanner(QFrame):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("card")
        self.title, self.text, self.trap = (
            label(role="strong"),
            label(role="note", wrap=True),
            label(role="note", wrap=True),
        )
        close = button("", _("Hide the explanation."), "quiet", icon("close", theme.muted), self.hide)
        layout = row(
            column(self.title, self.text, None, spacing=1),
            column(label(_("The trap"), "strong"), self.trap, None, spacing=1),
            column(close, None), parent=self, spacing=18, margins=(12, 7, 6, 7),
        )  # fmt: skip
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.hide()

    def show_lesson(self, lesson: Lesson | None) -> None:
        self.setVisible(lesson is not None)
        if lesson:
            self.title.setText(_(lesson.title))
            self.text.setText(_(lesson.text))
            self.trap.setText(_(lesson.trap))
