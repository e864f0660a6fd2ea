"""Where the lecture's editor stands: beside the panels, so that it hides nothing of the scene."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QWidget

from bpsim.figures.base.theme import Theme
from bpsim.ui.lessons.lecture_maker import LectureMaker
from bpsim.ui.widgets.basic import column, px

if TYPE_CHECKING:
    from bpsim.ui.lessons.lecture_editor import LectureEditor

_WIDTH, _FLOATING_HEIGHT = 340, 560
_LEAST_BESIDE = 1000
"""The width that the sidebar and the panels need."""


class EditorPlace(QWidget):
    def __init__(self, theme: Theme, maker: LectureMaker, sidebar: QWidget | None) -> None:
        """A projector has no `sidebar`."""
        super().__init__()
        self._theme, self._maker, self._sidebar = theme, maker, sidebar
        self.editor: LectureEditor | None = None
        self._layout = column(parent=self, margins=(0, 8, 8, 8))
        self.setFixedWidth(px(_WIDTH))
        maker.state_changed.connect(self.follow)
        maker.step_added.connect(self._ask_for_words)
        maker.projector_wanted.connect(self._withdraw)
        self._is_asking = False
        self.hide()

    def _ask_for_words(self) -> None:
        """Even on a projector, or the sentence that is typed next would fire the window's shortcuts."""
        self._is_asking = True
        self.follow()
        if self.editor:
            self.editor.activateWindow()
            self.editor.form.text.setFocus()

    def _withdraw(self) -> None:
        self._is_asking = False
        self.follow()

    def follow(self) -> None:
        """Once it has its place in the window. A class has no need to see it."""
        wanted = self._maker.editing and (self._is_asking or self._sidebar is not None)
        if wanted and not self.editor:
            self.editor = self._make_editor()
        if self.editor:
            self.setVisible(wanted and not self.editor.isWindow())
            self.editor.setVisible(wanted)

    def _make_editor(self) -> "LectureEditor":
        """In a narrow window, or on a projector, it floats."""
        from bpsim.ui.lessons.lecture_editor import LectureEditor

        editor = LectureEditor(self, self._theme, self._maker)
        if self._sidebar and self.window().width() >= px(_LEAST_BESIDE + _WIDTH):
            self._layout.addWidget(editor)
        else:
            editor.setWindowFlag(Qt.WindowType.Tool)
            editor.resize(self._sidebar.width() if self._sidebar else px(_WIDTH), px(_FLOATING_HEIGHT))
            QTimer.singleShot(0, self, self._place_floating)  # once the window is laid out
        return editor

    def _place_floating(self) -> None:
        """Over the sidebar, since the panels are what a step's words are about."""
        if editor := self.editor:
            under, frame = self._sidebar or self.window(), editor.frameGeometry()
            corner = QPoint(0 if self._sidebar else under.width() - frame.width(), under.height() - frame.height())
            editor.move(under.mapToGlobal(QPoint(corner.x(), max(0, corner.y() - px(0 if self._sidebar else 36)))))
