"""A lesson's present step, above the panels. The session goes to the step, and then the views are arranged."""

import os
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFrame, QSizePolicy, QStackedLayout, QWidget
from shiboken6 import isValid

from bpsim.figures.base.lesson_selection import select_step
from bpsim.figures.base.rich_text import as_html
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import N_, _
from bpsim.lab.blackboard.quantity import Stage, stages
from bpsim.lab.experiments.lesson import LessonStep
from bpsim.lab.experiments.lesson_registry import SUFFIX, find_lesson, neighbour
from bpsim.lab.lessons.opening import open_lesson
from bpsim.lab.lessons.player import LessonPlayer
from bpsim.lab.session.session import Session
from bpsim.ui.lessons.answer_box import AnswerBox
from bpsim.ui.lessons.highlight import Highlight
from bpsim.ui.lessons.lent_style import LentStyle
from bpsim.ui.lessons.scene_view import SceneView
from bpsim.ui.panels.panel_grid import Panels
from bpsim.ui.tabs.step import StepView
from bpsim.ui.threads.worker import Status, Worker
from bpsim.ui.widgets.basic import Readout, button, column, label, row, tip
from bpsim.ui.widgets.style import icon

_BADGES = {"ask": N_("Predict"), "trap": N_("The trap")}
_MOST_PLACES = 8
_BRIEF = 260  # letters, which fill three lines of a projector's larger type


class LessonPlace(NamedTuple):
    player: LessonPlayer
    step: int = 0
    closed: bool = False


class LessonBanner(QFrame):
    def __init__(
        self,
        theme: Theme,
        worker: Worker,
        panels: Panels,
        selection: Selection,
        find_part: Callable[[str], QWidget | None],
        scene: SceneView | None,
    ) -> None:
        """`find_part` brings the control or panel that a step points at into sight. A projector has a `scene`."""
        super().__init__()
        self.setObjectName("card")
        self._theme, self._worker, self._panels, self._selection = theme, worker, panels, selection
        self._find_part, self._scene = find_part, scene
        help = _("Show only what this step is about.")
        self.to_scene = button(_("Back to the scene (key 0)"), help, "chip", clicked=scene.toggle if scene else None)
        self.title, self.badge, self.count = Readout("strong"), label(), label(role="note")
        # The badge comes and goes, so it takes the header's height and has no say in it.
        self.badge.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.back = button("", _("Back a step (Page Up)."), "quiet", icon("left", theme.text), lambda: self.turn(-1))
        self.next = button(_("Next"), _("On a step (Page Down)."), "chip", clicked=lambda: self.turn(1))
        self.next.setIcon(icon("right", theme.text))
        self.next.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.leave = button("", _("Leave the lesson."), "quiet", icon("close", theme.muted), self._close)
        # Every step's text is in the stack, so the banner is as high as the longest and the panels never jump.
        self.texts = QStackedLayout()
        self.credit, self.answer = Readout("note", right=True), AnswerBox(theme, large=bool(scene))
        parts = (
            self.badge,
            self.title,
            self.credit,
            self.answer,
            theme.px(6),
            self.to_scene,
            self.count,
            self.back,
            self.next,
            self.leave,
        )
        header = row(*parts, spacing=theme.px(7))
        header.setStretchFactor(self.title, 1)
        header.setStretchFactor(self.credit, 2)
        column(header, parent=self, spacing=1, margins=(12, 5, 6, 7)).addLayout(self.texts)
        self.hide()
        self.to_scene.hide()
        if scene:
            scene.switched.connect(self._follow_scene)

        self.highlight: Highlight | None = None
        self._target: QWidget | None = None
        self._places: dict[object, LessonPlace] = {}
        """By the origin of the work, so that an undo back into a lesson finds its step."""
        self._origin: object = None
        self._views_pending = self._stage_pending = False
        self._stage_unseen = False
        """The step view is out of sight, and is to be turned once it shows."""
        self._style = LentStyle(selection)
        self._coming: tuple[str, int] | None = None
        """The lesson that the clicker has gone on to, and the step to arrive at."""

    def copy_state(self, other: "LessonBanner") -> None:
        self._origin, self._places, self._views_pending = other._origin, other._places, other._views_pending
        self._style.copy_state(other._style)
        self._show_lesson()
        self._stage_pending = True
        if self.step and bool(self._scene) != bool(other._scene):
            self._place_figures()
        elif self.step and other._scene and self._scene:
            enlarged = self._panels.enlarged
            self._place_figures()
            if not other._scene.active:
                self._panels.enlarge(enlarged)

    @property
    def step(self) -> LessonStep | None:
        """The one on show."""
        place = self._places.get(self._origin)
        return place.player.lesson.steps[place.step] if place and not place.closed else None

    @property
    def player(self) -> LessonPlayer | None:
        place = self._places.get(self._origin)
        return place.player if place else None

    def expect(self, lesson: str, index: int) -> None:
        """The session has been sent to that lesson, which is to open at that step."""
        self._coming = lesson, index

    @property
    def busy(self) -> bool:
        """The step's scene is not yet on show."""
        return self.step is not None and (self._views_pending or self._stage_pending or bool(self._coming))

    @property
    def hides_advice(self) -> bool:
        """The lesson is under way, asks a question or is before a class, so advice would give its answers away."""
        step = self.step
        return step is not None and (bool(self._scene) or step.kind == "ask" or self._places[self._origin].step > 0)

    def ask_for_file(self) -> None:
        ask_for_lesson_file(self.window(), self.open_file)

    def open_file(self, path: str | os.PathLike[str]) -> None:
        """It is read on the worker's thread, since its data may be large. A refusal goes to the status line."""
        self._worker.send(_load, path)

    def turn(self, direction: int) -> bool:
        """False if no lesson is on show."""
        if self.step is None:
            return False
        player, index, _closed = self._places[self._origin]
        if self._coming:
            return True
        if 0 <= index + direction < len(player.lesson.steps):
            self.go_to(index + direction, perform=direction > 0)
        elif other := neighbour(player.lesson, direction):
            self._coming = other.name, 0 if direction > 0 else len(other.steps) - 1
            self._worker.send(Session.load, lesson=other.name)
        return True

    def go_to(self, index: int, perform: bool = False) -> None:
        """Without `perform`, the step's run is shown finished."""
        player = self._places[self._origin].player
        self._places[self._origin] = LessonPlace(player, index)
        self._worker.send(player.go, index, perform=perform)
        self._views_pending, self._target = True, None
        self._show_step()

    def follow(self, status: Status) -> None:
        worker = self._worker
        if status.origin is not self._origin:
            self._switch_to(status)
        if self._coming and worker.is_current(status):
            (name, index), self._coming = self._coming, None
            if index and self.step and status.snapshot.experiment.lesson == name:  # a full shelf may have refused it
                self.go_to(index)
        if (step := self.step) and worker.is_current(status):
            player, index, _closed = self._places[self._origin]
            self.answer.expect(player.answer(index))
            if player.due(status.snapshot):
                worker.send(player.proceed)
                if not player.arrived:
                    self.count.setText(_("Catching up…"))
            elif player.arrived:
                if self._views_pending:
                    self._arrange(step)
                self._stage_pending |= self._stage_unseen and self._is_shown(self.step_view())
                if self._stage_pending:
                    self._show_stage(step, status)
        self._move_highlight()

    def _switch_to(self, status: Status) -> None:
        self._restore_views()
        origin, name = status.origin, status.snapshot.experiment.lesson
        if name and origin not in self._places:
            self._places = dict(list(self._places.items())[1 - _MOST_PLACES :])
            lesson = find_lesson(name)
            step = min(status.around.lesson_step, len(lesson.steps) - 1)
            self._places[origin] = LessonPlace(LessonPlayer(lesson, origin, step), step)
        self._origin, self._views_pending = origin, True
        self._show_lesson()

    def _restore_views(self) -> None:
        self._style.follow({})
        if self.step and self.step.enlarge == self._panels.enlarged:
            self._panels.enlarge(None)

    def _close(self) -> None:
        self._restore_views()
        place = self._places[self._origin]
        self._places[self._origin] = LessonPlace(LessonPlayer(place.player.lesson, self._origin), closed=True)
        self._show_lesson()

    def _show_lesson(self) -> None:
        self._target = None
        while old := self.texts.currentWidget():
            self.texts.removeWidget(old)
            old.deleteLater()
        self.answer.ask(None)
        self.setVisible(self.step is not None)
        if self._scene and not self.step:
            self._scene.clear()
        if self.step:
            lesson = self._places[self._origin].player.lesson
            self.title.setText(_(lesson.title))
            whole = self.title.fontMetrics().horizontalAdvance(self.title.text()) + 2
            self.title.setMinimumWidth(min(whole, self._theme.px(230)) if self._scene and lesson.credit else 0)
            self.setAccessibleName(_(lesson.title))
            self.credit.setText(lesson.credit and _(lesson.credit))
            self.credit.setToolTip(tip(self.credit.text()))
            is_brief = max(len(_(step.text)) for step in lesson.steps) <= _BRIEF
            size = self._theme.px(16 if self._scene and is_brief else 14)
            for step in lesson.steps:
                text = label(as_html(_(step.text)), wrap=True)
                text.setTextFormat(Qt.TextFormat.RichText)
                text.setAccessibleName(_(step.text))
                text.setAlignment(Qt.AlignmentFlag.AlignTop)
                text.setStyleSheet(f"font-size: {size}px;")
                self.texts.addWidget(text)
            self._show_step()

    def _show_step(self) -> None:
        (player, index, _closed), theme = self._places[self._origin], self._theme
        steps = player.lesson.steps
        self.texts.setCurrentIndex(index)
        self.count.setText(f"{index + 1} / {len(steps)}")
        self.back.setEnabled(index > 0 or bool(neighbour(player.lesson, -1)))
        following = neighbour(player.lesson, 1) if index + 1 == len(steps) else None
        self.next.setEnabled(index + 1 < len(steps) or bool(following))
        self.next.setText(_("Next lesson") if following else _("Next"))
        self.next.setToolTip(tip(_(following.title) if following else _("On a step (Page Down).")))
        self.answer.ask(steps[index])
        self.credit.setVisible(bool(self.credit.text()) and self.answer.isHidden())
        kind = steps[index].kind
        self.badge.setVisible(kind in _BADGES)
        self.badge.setText(_(_BADGES.get(kind, "")))
        self.badge.setStyleSheet(
            f"background: {theme.accent if kind == 'ask' else theme.warning}; color: {theme.card}; font-weight: 600;"
            f"border-radius: {theme.px(5)}px; padding: 0 {theme.px(5)}px; margin: {theme.px(2)}px 0;"
        )

    def _arrange(self, step: LessonStep) -> None:
        panels, (player, index, _closed) = self._panels, self._places[self._origin]
        self._views_pending, self._stage_pending = False, True
        self._show_step()
        if tab := player.lesson.tab_at(index):
            panels.tabs.show(tab)
        self._place_figures()
        select_step(self._selection, player.lesson, index, self._worker.status.snapshot, self._style.follow)

    def _place_figures(self) -> None:
        player, index, _closed = self._places[self._origin]
        # Behind a scene all four panels wait, for the lecturer who wants more than the step shows.
        enlarged = None if self._scene else player.lesson.steps[index].enlarge or None
        if self._panels.enlarged != enlarged:
            self._panels.enlarge(enlarged)
        if self._scene:
            self._scene.compose(player.lesson, index)

    def _follow_scene(self) -> None:
        """The step view and the control to outline are now other widgets."""
        self._stage_pending, self._target = True, None
        self.to_scene.setVisible(self._scene is not None and not self._scene.active)

    def step_view(self) -> QWidget | None:
        if self._scene and self._scene.active:
            return card.figure if (card := self._scene.cards.get("step")) else None
        return self._panels.tabs.figures.get("step")

    def _is_shown(self, view: QWidget | None) -> bool:
        return view is not None and view.isVisibleTo(self.parentWidget() or self)

    def _show_stage(self, step: LessonStep, status: Status) -> None:
        """The view must first have worked out its numbers for this scene."""
        view = self.step_view()
        self._stage_unseen = bool(step.stage) and not self._is_shown(view)
        if step.stage and isinstance(view, StepView) and not self._stage_unseen:
            if view.snapshot is not status.snapshot or view.step is None:
                return
            order = stages(status.snapshot.network)
            view.jump(step.stage)
            if (wanted := Stage(step.stage, step.layer - 1)) in order:
                view.turn(order.index(wanted) - view.index)
        self._stage_pending = False
        self._target = self._find_part(step.point) if step.point else None

    def _move_highlight(self) -> None:
        if self._target is not None and self.step and not isValid(self._target):  # a layer's controls are made anew
            self._target = self._find_part(self.step.point)
        if self._target is not None and self.highlight is None:
            self.highlight = Highlight(self._theme, self.parentWidget() or self)
        if self.highlight:
            self.highlight.surround(self._target)


def ask_for_lesson_file(parent: QWidget, chosen: Callable[[str], None]) -> None:
    dialog = QFileDialog(parent, _("Open a lesson file"), "", _("Lessons") + f" (*{SUFFIX})")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _load(session: Session, path: str | os.PathLike[str]) -> None:
    session.load(lesson=open_lesson(path).name)
