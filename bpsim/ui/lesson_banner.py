"""A lesson's present step, above the panels. It has the guide set the scene, and then arranges the views."""

import functools
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFrame, QStackedLayout, QWidget
from shiboken6 import isValid

from bpsim.figures.focus import Neuron
from bpsim.figures.step_text import Stage, stages
from bpsim.figures.theme import Theme
from bpsim.i18n import N_, _
from bpsim.lab.guiding import Guide
from bpsim.lab.lessons import SUFFIX, Step, find_lesson, open_lesson
from bpsim.lab.lessons.checking import chosen_weight
from bpsim.lab.session import Session
from bpsim.ui.pointer import Pointer
from bpsim.ui.step_view import StepView
from bpsim.ui.style import icon
from bpsim.ui.widgets import Readout, button, column, label, row
from bpsim.ui.worker import Status

if TYPE_CHECKING:
    from bpsim.ui.window import Window

_BADGES = {"ask": N_("Predict"), "trap": N_("The trap")}
_MOST_PLACES = 8


class Place(NamedTuple):
    guide: Guide
    step: int = 0
    closed: bool = False


class LessonBanner(QFrame):
    def __init__(self, theme: Theme, stage: "Window") -> None:
        super().__init__()
        self.setObjectName("card")
        self._theme, self._stage = theme, stage
        self.title, self.badge, self.count = Readout("strong"), label(), label(role="note")
        self.back = button("", _("Back a step (Page Up)."), "quiet", icon("left", theme.text), lambda: self.turn(-1))
        self.next = button(_("Next"), _("On a step (Page Down)."), "chip", clicked=lambda: self.turn(1))
        self.next.setIcon(icon("right", theme.text))
        self.next.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.leave = button("", _("Leave the lesson."), "quiet", icon("close", theme.muted), self._close)
        # Every step's text is in the stack, so the banner is as high as the longest and the panels never jump.
        self.texts = QStackedLayout()
        header = row(self.badge, self.title, self.count, self.back, self.next, self.leave, spacing=theme.px(7))
        column(header, parent=self, spacing=1, margins=(12, 5, 6, 7)).addLayout(self.texts)
        self.hide()

        self.pointer: Pointer | None = None
        self._target: QWidget | None = None
        self._places: dict[object, Place] = {}
        """By the origin of the work, so that an undo back into a lesson finds its step."""
        self._origin: object = None
        self._unarranged = self._unturned = False

    @property
    def place(self) -> Any:
        """What a new banner needs to go on from here."""
        return self._origin, dict(self._places), self._unarranged

    @place.setter
    def place(self, place: Any) -> None:
        self._origin, self._places, self._unarranged = place
        self._introduce()
        self._unturned = True

    @property
    def step(self) -> Step | None:
        """The one on show."""
        place = self._places.get(self._origin)
        return place.guide.lesson.steps[place.step] if place and not place.closed else None

    @property
    def busy(self) -> bool:
        """The step's scene is not yet on show."""
        return self.step is not None and (self._unarranged or self._unturned)

    @property
    def has_the_floor(self) -> bool:
        """The lesson is under way, asks a question or is before a class, so advice would give its answers away."""
        step, before_a_class = self.step, self._stage.appearance.projector
        return step is not None and (before_a_class or step.kind == "ask" or self._places[self._origin].step > 0)

    def ask_for_file(self) -> None:
        dialog = QFileDialog(self._stage, _("Open a lesson file"), "", _("Lessons") + f" (*{SUFFIX})")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(functools.partial(self._stage.worker.send, _load))
        dialog.open()

    def open_file(self, path: str | os.PathLike[str]) -> None:
        """It is read on the worker's thread, since its data may be large. A refusal goes to the status line."""
        self._stage.worker.send(_load, path)

    def turn(self, direction: int) -> bool:
        """False if no lesson is on show."""
        if self.step is None:
            return False
        guide, index, _closed = self._places[self._origin]
        if 0 <= (index := index + direction) < len(guide.lesson.steps):
            self._places[self._origin] = Place(guide, index)
            self._stage.worker.send(guide.go, index, perform=direction > 0)
            self._unarranged, self._target = True, None
            self._show_step()
        return True

    def follow(self, status: Status) -> None:
        worker = self._stage.worker
        if status.origin is not self._origin:
            self._take_up(status)
        if (step := self.step) and worker.is_current(status):
            guide = self._places[self._origin].guide
            if guide.due(status.snapshot):
                worker.send(guide.proceed)
                if not guide.arrived:
                    self.count.setText(_("Catching up…"))
            elif guide.arrived:
                if self._unarranged:
                    self._arrange(step)
                if self._unturned:
                    self._turn_step_view(step, status)
        self._point()

    def _take_up(self, status: Status) -> None:
        self._give_back_the_panels()
        origin, name = status.origin, status.snapshot.experiment.lesson
        if name and origin not in self._places:
            self._places = dict(list(self._places.items())[1 - _MOST_PLACES :])
            self._places[origin] = Place(Guide(find_lesson(name), origin))
        self._origin, self._unarranged = origin, True
        self._introduce()

    def _give_back_the_panels(self) -> None:
        if self.step and self.step.enlarge == self._stage.panels.enlarged:
            self._stage.panels.enlarge(None)

    def _close(self) -> None:
        self._give_back_the_panels()
        place = self._places[self._origin]
        self._places[self._origin] = Place(Guide(place.guide.lesson, self._origin), closed=True)
        self._introduce()

    def _introduce(self) -> None:
        self._target = None
        while old := self.texts.currentWidget():
            self.texts.removeWidget(old)
            old.deleteLater()
        self.setVisible(self.step is not None)
        if self.step:
            lesson = self._places[self._origin].guide.lesson
            self.title.setText(_(lesson.title))
            self.setAccessibleName(_(lesson.title))
            for step in lesson.steps:
                text = label(_(step.text), wrap=True)
                text.setAlignment(Qt.AlignmentFlag.AlignTop)
                text.setStyleSheet(f"font-size: {self._theme.px(14)}px;")
                self.texts.addWidget(text)
            self._show_step()

    def _show_step(self) -> None:
        (guide, index, _closed), theme = self._places[self._origin], self._theme
        steps = guide.lesson.steps
        self.texts.setCurrentIndex(index)
        self.count.setText(f"{index + 1} / {len(steps)}")
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index + 1 < len(steps))
        kind = steps[index].kind
        self.badge.setVisible(kind in _BADGES)
        self.badge.setText(_(_BADGES.get(kind, "")))
        self.badge.setStyleSheet(
            f"background: {theme.accent if kind == 'ask' else theme.warning}; color: {theme.card}; font-weight: 600;"
            f"border-radius: {theme.px(5)}px; padding: 0 {theme.px(5)}px; margin: {theme.px(2)}px 0;"
        )

    def _arrange(self, step: Step) -> None:
        panels, (guide, index, _closed) = self._stage.panels, self._places[self._origin]
        self._unarranged, self._unturned = False, True
        self._show_step()
        if tab := guide.lesson.tab_at(index):
            panels.tabs.show(tab)
        if panels.enlarged != (step.enlarge or None):
            panels.enlarge(step.enlarge or None)
        neuron = Neuron(step.neuron[0] - 1, step.neuron[1] - 1) if step.neuron else None
        rows = self._stage.worker.status.snapshot.problem.dataset.inputs[max(0, step.sample - 1) : step.sample]
        probe = tuple(rows[0].tolist()) if len(rows) else None
        self._stage.focus.set(pinned=neuron, weight=chosen_weight(step), probe=probe)

    def _turn_step_view(self, step: Step, status: Status) -> None:
        """The view must first have worked out its numbers for this scene."""
        view = self._stage.panels.tabs.figures.get("step")
        if step.stage and isinstance(view, StepView):
            if view.snapshot is not status.snapshot or view.step is None:
                return
            order = stages(len(status.snapshot.network.weights))
            view.jump(step.stage)
            if (wanted := Stage(step.stage, step.layer - 1)) in order:
                view.turn(order.index(wanted) - view.index)
        self._unturned = False
        self._target = self._stage.part(step.point) if step.point else None

    def _point(self) -> None:
        if self._target is not None and self.step and not isValid(self._target):  # a layer's controls are made anew
            self._target = self._stage.part(self.step.point)
        if self._target is not None and self.pointer is None:
            self.pointer = Pointer(self._theme, self.parentWidget() or self)
        if self.pointer:
            self.pointer.surround(self._target)


def _load(session: Session, path: str | os.PathLike[str]) -> None:
    session.load(lesson=open_lesson(path).name)
