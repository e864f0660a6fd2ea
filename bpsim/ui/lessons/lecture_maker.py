"""Records what the window shows as a lecture's steps, and previews, gives and saves the lecture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bpsim.figures.base.lesson_selection import step_of_selection
from bpsim.figures.base.selection import Selection
from bpsim.figures.training.surface_figure import SurfaceFigure
from bpsim.i18n import _
from bpsim.jobs import JobRunner
from bpsim.lab.blackboard.quantity import stages
from bpsim.lab.experiments.lesson import Lesson, LessonStep, place_of
from bpsim.lab.experiments.lesson_registry import find_lesson, lessons
from bpsim.lab.experiments.weight_edits import has_weight
from bpsim.lab.lessons.editing import check_fits, completed, lecture_from, with_steps
from bpsim.lab.lessons.opening import registered_name
from bpsim.lab.lessons.preview import Preview
from bpsim.lab.lessons.recording import with_scene
from bpsim.lab.work.lecture import Lecture
from bpsim.progress import Progress
from bpsim.ui.commands.actions import Actions
from bpsim.ui.lessons.banner import LessonBanner
from bpsim.ui.lessons.lecture_draft import LectureDraft
from bpsim.ui.lessons.scene_view import SceneView
from bpsim.ui.panels.panel_grid import Panels
from bpsim.ui.tabs.step import StepView
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.threads.worker import Status, Worker

ADD_KEY = "Ctrl+Shift+A"


class WindowParts(NamedTuple):
    """The window makes these again for another theme or language."""

    panels: Panels
    selection: Selection
    banner: LessonBanner
    scene: SceneView


class LectureMaker(QObject):
    news = Signal(str, bool)
    """A sentence, and whether it is bad."""
    projector_wanted = Signal()
    step_added = Signal()
    state_changed = Signal()
    """Of `editing` or `previewing`."""

    def __init__(self, window: QWidget, worker: Worker, parts: Callable[[], WindowParts], jobs: JobRunner) -> None:
        super().__init__(window)
        self._window, self._worker, self._parts, self._jobs = window, worker, parts, jobs
        self.draft = LectureDraft(self, worker)
        self.editing = self.previewing = False
        self._preview = Preview()
        self._own_views: tuple[LessonStep, dict[str, object]] | None = None
        self._returning = False
        self._adopted: set[object] = set()
        """The origins of lessons on show that have their lecture already."""

    def add_actions(self, actions: Actions) -> None:
        menu = actions.lessons_menu
        menu.addSeparator()
        actions.add(menu, _("Add this scene as a step"), self.add, [ADD_KEY])
        actions.add(menu, _("Edit my lecture…"), self.edit)
        self._edit_shown = actions.add(menu, _("Edit a copy of this lesson…"), self._edit_lesson_on_show)

    def follow(self, status: Status) -> None:
        if not self._worker.is_current(status):
            return
        before = self.draft.lecture
        self.draft.follow(status.shelf)
        if status.origin is self._preview.origin or self.draft.lecture not in (before, None):  # a project brought it
            self._adopted.add(status.origin)
        if (previewing := status.origin is self._preview.origin) != self.previewing:
            self.previewing = previewing
            self.state_changed.emit()
        self._edit_shown.setEnabled(bool(status.snapshot.experiment.lesson) and not previewing)
        if self._returning:
            self._returning = False
            self._restore_views()

    def edit(self) -> None:
        self._adopt_open_lesson(self.show_editor)

    def _adopt_open_lesson(self, then: Callable[[], object]) -> None:
        """A lesson file of the user's that is on show becomes the lecture that is being edited."""
        status = self._worker.status
        name = status.snapshot.experiment.lesson

        def opened(lecture: Lecture) -> None:
            if status.origin not in self._adopted:
                self._adopted.add(status.origin)
                shelved = self._worker.status.shelf.all(Lecture)
                self.draft.turn_to(next((old for old in shelved if old.lesson.steps == lecture.lesson.steps), lecture))
            then()

        if name and name not in lessons() and status.origin not in self._adopted:
            self._record_lesson(lambda: find_lesson(name), opened)
        else:
            then()

    def show_editor(self, lecture: Lecture | None = None) -> None:
        if lecture:
            self._adopted.add(self._worker.status.origin)
        if lecture and lecture is not self.draft.lecture:
            self.draft.turn_to(lecture)
        self._set_editing(True)

    def close_editor(self) -> None:
        self._set_editing(False)

    def _set_editing(self, editing: bool) -> None:
        self.editing = editing
        self.state_changed.emit()

    def _complain(self, error: Exception) -> None:
        self.news.emit(str(error), True)

    # Recording

    def add(self) -> None:
        self._adopt_open_lesson(partial(self._record, None))

    def retake(self) -> None:
        if self.draft.step:
            self._record(self.draft.step)

    def _views(self) -> LessonStep:
        """A step that arranges the views as they are now."""
        panels, selection, banner, scene = self._parts()
        snapshot = self._worker.status.snapshot
        step = replace(step_of_selection(selection, snapshot), tab=panels.tabs.name, enlarge=panels.enlarged or "")
        if scene.active:  # the panels are hidden behind it
            tab = next((name for name in scene.cards if name in TABS), step.tab)
            step = replace(step, show=tuple(scene.cards), tab=tab, enlarge="")
        figure = scene.cards[step.tab].figure if scene.active and step.tab in scene.cards else None
        figure = figure or panels.tabs.figures.get(step.tab)
        axes = figure.axes if isinstance(figure, SurfaceFigure) and figure.snapshot else selection.surface_axes
        if len(places := [place_of(each) for each in axes if has_weight(snapshot.network, each)]) == 2:
            step = replace(step, axes=places)
        view, order = banner.step_view(), stages(snapshot.network)
        if step.tab == "step" and isinstance(view, StepView) and view.index < len(order):
            step = replace(step, stage=order[view.index].kind, layer=order[view.index].layer + 1)
        return step

    def _record(self, old: LessonStep | None) -> None:
        views, last = self._views(), self.draft.steps[-1] if self.draft.steps else None
        ask = self._worker.ask(lambda session: (session.moment(), session.findings.kept))
        self._jobs.run(
            lambda progress: completed(with_scene(views, *ask(progress)), old, last),
            lambda step: self._take(step, old),
            self._complain,
        )

    def _placed(self, step: LessonStep, old: LessonStep | None) -> tuple[list[LessonStep], int]:
        steps = list(self.draft.steps)
        index = next((index for index, each in enumerate(steps) if old and each.run is old.run), len(steps))
        steps[index : index + 1] = [step]
        return steps, index

    def _take(self, step: LessonStep, old: LessonStep | None) -> None:
        """Only if the lecture can still be saved with it."""
        count, lecture = len(self.draft.steps), with_steps(self.draft.lecture, self._placed(step, old)[0])

        def fits(_lecture: Lecture) -> None:
            if len(self.draft.steps) != count:  # another was added meanwhile
                return self._take(step, old)
            self.draft.set_steps(*self._placed(step, old))
            message = _("Step {number} now shows this scene.") if old else _("This scene is now step {number}.")
            self.news.emit(message.format(number=self.draft.index + 1), False)
            if not old:
                self.show_editor()
                self.step_added.emit()

        self._jobs.run(lambda _progress: check_fits(lecture), fits, self._complain)

    # Other lessons

    def _edit_lesson_on_show(self) -> None:
        if name := self._worker.status.snapshot.experiment.lesson:
            self.edit_copy(lambda: find_lesson(name))

    def edit_copy(self, find: Callable[[], Lesson]) -> None:
        def opened(lecture: Lecture) -> None:
            self.show_editor(lecture)
            self.news.emit(_("This is your own copy of “{name}”.").format(name=lecture.lesson.title), False)

        self._record_lesson(find, opened)

    def _record_lesson(self, find: Callable[[], Lesson], opened: Callable[[Lecture], None]) -> None:
        if not self._worker.status.snapshot.ready:
            self.news.emit(_("The engine is still loading. Try again in a moment."), True)
            return
        self.news.emit(_("Playing the lesson through, to record its scenes…"), False)
        self._jobs.run(lambda progress: lecture_from(find(), progress), opened, self._complain)

    def save(self, path: Path) -> None:
        def write(_progress: Progress) -> None:
            from bpsim.lab.experiments.lesson_writing import save_lesson

            save_lesson(path, lesson)

        if self.draft.lecture:
            lesson, message = self.draft.lecture.lesson, _("Saved {name}.").format(name=path.name)
            self._jobs.run(write, lambda _nothing: self.news.emit(message, False), self._complain)

    # Showing

    def preview(self) -> None:
        self._show(self.draft.index, projector=False)

    def give(self) -> None:
        self._show(0, projector=True)

    def _show(self, index: int, projector: bool) -> None:
        def begin(name: str) -> None:
            _panels, selection, banner, _scene = self._parts()
            if not self.previewing:
                self._own_views = (
                    self._views(),
                    selection.choices() | {"practice": selection.practice, "code": selection.code},
                )
            self._worker.send(self._preview.begin, name, banner.player)
            banner.expect(name, index)
            if projector:
                self.projector_wanted.emit()
            self._window.activateWindow()

        if lecture := self.draft.lecture:
            self._jobs.run(lambda _progress: registered_name(lecture.lesson), begin, self._complain)

    def end_preview(self) -> None:
        self._worker.send(self._preview.end, self._parts().banner.player)
        self._returning = True

    def _restore_views(self) -> None:
        if self._own_views and not self.previewing:
            (panels, selection, *_rest), (step, choices) = self._parts(), self._own_views
            panels.tabs.show(step.tab)
            if panels.enlarged != (step.enlarge or None):
                panels.enlarge(step.enlarge or None)
            selection.set(**choices)
