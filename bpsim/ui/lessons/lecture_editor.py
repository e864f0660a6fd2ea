"""Lists a lecture's steps beside the window, in which the work goes on."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QMenu, QWidget

from bpsim.figures.base.rich_text import runs
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.experiments.lesson import GROUPS, LessonStep
from bpsim.lab.experiments.lesson_forms import LONGEST_NAME
from bpsim.lab.experiments.lesson_registry import SUFFIX, find_lesson, lessons
from bpsim.lab.lessons.editing import own_file, own_words
from bpsim.lab.lessons.opening import open_lesson
from bpsim.lab.lessons.recording import describe_scene
from bpsim.ui.files import prompts
from bpsim.ui.lessons.banner import ask_for_lesson_file
from bpsim.ui.lessons.lecture_maker import LectureMaker
from bpsim.ui.lessons.step_form import KINDS, StepForm
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.widgets.basic import button, column, label, px, row
from bpsim.ui.widgets.style import icon

Standard = QKeySequence.StandardKey


def _list_entry(number: int, step: LessonStep) -> str:
    words = " ".join("".join(each.text for each in runs(own_words(step))).split()) or _("(no words yet)")
    badge = "" if step.kind == "say" else f"[{_(KINDS[step.kind])}] "
    return f"{number}.  {badge}{words}\n      {describe_scene(step)} · {_(TABS[step.tab].label)}"


class LectureEditor(QFrame):
    def __init__(self, parent: QWidget, theme: Theme, maker: LectureMaker) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.setWindowTitle(_("My lecture"))
        self._maker, draft = maker, maker.draft
        self._draft, self._listed = draft, list[LessonStep]()

        self.title = QLineEdit(maxLength=LONGEST_NAME, placeholderText=_("Title"))
        self.title.setAccessibleName(_("Title"))
        self.title.textEdited.connect(draft.rename)
        self.others = button(
            _("Other lectures"), _("Begin another, or edit a copy of a lesson. This one stays on the shelf.")
        )
        self.others.setMenu(self._menu_of_others())

        self.list = QListWidget()
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setAccessibleName(_("Steps"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(draft.choose)
        self.list.itemDoubleClicked.connect(maker.preview)
        self.list.model().rowsMoved.connect(self._dragged)
        self.hint = label(
            _(
                "Set up in the window what the class should see: the data, the network, how far it is trained, the "
                "tab. Then add that scene as a step, and go on to the next."
            ),
            "note",
            wrap=True,
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.preview = button(
            _("Preview"), _("Show this step in the window. Your work there is kept."), "chip", clicked=maker.preview
        )
        help = _("Give this step the scene that is now in the window. Its words stay.")
        self.retake = button(_("Retake"), help, "chip", clicked=maker.retake)
        self.up = button("", _("Move the step up."), "quiet", icon("up", theme.text), partial(self._move, -1))
        self.down = button("", _("Move the step down."), "quiet", icon("down", theme.text), partial(self._move, 1))
        self.delete = button(_("Delete"), _("Remove it. Undo brings it back."), "quiet", clicked=self._delete)
        self.undo = button(_("Undo"), _("Take back the last change to the lecture."), "quiet", clicked=draft.undo)
        self.form = StepForm(draft)
        self.save = button(
            _("Save as a file…"),
            _("A file to pass on. Saving the project keeps the lecture too."),
            clicked=self._ask_where,
        )
        help = _("From the start, on the projector. Page Down goes on, and Esc leaves.")
        self.give = button(" " + _("Give the lecture"), help, icon=icon("projector", theme.text), clicked=maker.give)

        self.leave = button(
            "", _("Close the list. The lecture stays."), "quiet", icon("close", theme.muted), maker.close_editor
        )
        self.verdict = label(wrap=True)
        self.verdict.setProperty("tone", "bad")
        tools = row(self.preview, self.retake, None, self.up, self.down, self.delete, self.undo, spacing=px(2))
        header = row(self.title, self.others, self.leave, spacing=px(2))
        parts = header, self.hint, self.list, tools, self.form, self.verdict, row(self.save, self.give)
        layout = column(*parts, parent=self, spacing=px(6), margins=(px(8),) * 4)
        for part in (self.hint, self.list):
            layout.setStretchFactor(part, 1)

        draft.changed.connect(self._show_lecture)
        maker.news.connect(self._say)
        self._show_lecture()

    def event(self, event: QEvent) -> bool:
        """Undo and Delete mean the steps here, and the network elsewhere in the window."""
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            for key, act in ((Standard.Undo, self._draft.undo), (Standard.Delete, self._delete)):
                if event.matches(key):
                    event.accept()
                    if event.type() == QEvent.Type.KeyPress:
                        act()
                    return True
        return super().event(event)

    def closeEvent(self, _event: QCloseEvent) -> None:
        self._maker.close_editor()

    def _say(self, text: str, bad: bool = False) -> None:
        """The status line has all the news, but no room for a long refusal."""
        self.verdict.setText(text)
        self.verdict.setVisible(bad)

    def _menu_of_others(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction(_("Begin another lecture"), lambda: self._draft.turn_to(None))
        menu.addAction(_("Edit a lesson file…"), self._ask_which)
        menu.addSeparator()
        for group, title in GROUPS.items():
            submenu = menu.addMenu(_(title))
            for lesson in (each for each in lessons().values() if each.group == group):
                submenu.addAction(_(lesson.title), partial(self._edit_built_in, lesson.name))
        return menu

    def _edit_built_in(self, name: str) -> None:
        self._maker.edit_copy(partial(find_lesson, name))

    def _show_lecture(self) -> None:
        draft = self._draft
        steps, title = draft.steps, draft.lecture.lesson.title if draft.lecture else ""
        if title != self.title.text().strip():
            self.title.setText(title)
        with QSignalBlocker(self.list):
            while self.list.count() > len(steps):
                self.list.takeItem(len(steps))
            self.list.addItems([""] * (len(steps) - self.list.count()))
            for index, step in enumerate(steps):
                if index >= len(self._listed) or step is not self._listed[index]:
                    self.list.item(index).setText(_list_entry(index + 1, step))
            self.list.setCurrentRow(draft.index)
        self._listed = list(steps)
        self.hint.setVisible(not steps)
        for part in (self.list, self.form):
            part.setVisible(bool(steps))
        for control in (self.title, self.preview, self.retake, self.delete, self.save, self.give):
            control.setEnabled(bool(steps))
        self.up.setEnabled(draft.index > 0)
        self.down.setEnabled(draft.index + 1 < len(steps))
        self.undo.setEnabled(draft.can_undo)
        self.form.show_step()
        self._say("")

    def _move(self, by: int) -> None:
        self._draft.move(self._draft.index, self._draft.index + by)
        self.list.setFocus()

    def _dragged(self, _parent: QModelIndex, source: int, _last: int, _target: QModelIndex, before: int) -> None:
        self._draft.move(source, before - (before > source))

    def _delete(self) -> None:
        if not self._draft.steps:
            return
        number = self._draft.index + 1
        self._draft.delete()
        self.list.setFocus() if self._draft.steps else self.setFocus()
        self._maker.news.emit(_("Step {number} is deleted. Undo brings it back.").format(number=number), False)

    def _ask_where(self) -> None:
        known = own_file(self._draft.lecture) if self._draft.lecture else None
        suggestion = known or Path(prompts.file_name_for(self.title.text(), SUFFIX))
        if path := prompts.choose_to_save(self, suggestion, _("Save as a lesson file"), _("Lessons"), SUFFIX):
            self._maker.save(path)

    def _ask_which(self) -> None:
        ask_for_lesson_file(self, lambda path: self._maker.edit_copy(partial(open_lesson, path)))
