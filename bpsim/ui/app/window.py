"""Puts the panels together, and hands them the worker's newest status on every frame."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMenuBar, QWidget

from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.jobs import close_jobs
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_registry import SUFFIX as LESSON_SUFFIX
from bpsim.lab.project import SUFFIX as PROJECT_SUFFIX
from bpsim.lab.runs.kept import Kept
from bpsim.lab.session import compare_commands
from bpsim.lab.session.session import Session
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.draft import TableDraft
from bpsim.lab.work.lecture import Lecture
from bpsim.lab.work.moment import Moment
from bpsim.lab.work.shelf import Work
from bpsim.ui.app.crash_report import FaultReporter
from bpsim.ui.app.lazy_dialogs import lazy_homework_dialog, lazy_sweep_dialog
from bpsim.ui.app.lesson_targets import lesson_targets
from bpsim.ui.app.view_menu import fill_view_menu
from bpsim.ui.app.window_geometry import WindowGeometry
from bpsim.ui.app.window_input import WindowInput
from bpsim.ui.app.worker_messages import show_messages
from bpsim.ui.commands.actions import Actions
from bpsim.ui.data.data_strip import DataStrip
from bpsim.ui.data.dialogs import DataDialogs
from bpsim.ui.files.export_menu import ExportMenu
from bpsim.ui.files.projects import Projects
from bpsim.ui.lessons.banner import LessonBanner
from bpsim.ui.lessons.editor_place import EditorPlace
from bpsim.ui.lessons.lecture_maker import LectureMaker, WindowParts
from bpsim.ui.lessons.lecture_strip import LectureStrip
from bpsim.ui.lessons.scene_view import SceneView
from bpsim.ui.panels.advice_strip import AdviceStrip
from bpsim.ui.panels.panel_grid import Panels
from bpsim.ui.panels.projector_bar import ProjectorBar
from bpsim.ui.panels.shelf_list import ShelfButton
from bpsim.ui.panels.sidebar import Sidebar
from bpsim.ui.panels.status_line import StatusLine
from bpsim.ui.panels.training_bar import TrainingBar
from bpsim.ui.panels.weight_editor import WeightEditor
from bpsim.ui.tabs.step import StepView
from bpsim.ui.tabs.step_options import own_style
from bpsim.ui.threads.worker import Status, Worker
from bpsim.ui.widgets.appearance import Appearance, stored
from bpsim.ui.widgets.basic import column, row
from bpsim.ui.widgets.draw_scheduler import FRAME_MILLISECONDS
from bpsim.ui.widgets.style import style_application


class Window(WindowInput):
    """For another theme or language, everything in it is made again. The work itself is in the session."""

    def __init__(self, worker: Worker, appearance: Appearance) -> None:
        super().__init__()
        self.worker, self.appearance, self.faults = worker, appearance, FaultReporter(self)
        self.projects = Projects(self, worker, self.announce, self._end_typing)
        self.dialogs = DataDialogs(self, worker, lambda state: self.data_strip.use(state), self._show_example)
        self.sweep_dialog = lazy_sweep_dialog(self, worker, lambda *figure: self.exports.fill_figure_menu(*figure))
        self.homework_dialog = lazy_homework_dialog(self, worker, lambda: self.selection.notation)
        self._all_dialogs = (*self.dialogs.all, self.sweep_dialog, self.homework_dialog)
        self.lectures = LectureMaker(
            self, worker, lambda: WindowParts(self.panels, self.selection, self.banner, self.scene), self.projects.jobs
        )
        self.lectures.news.connect(self.announce)
        self.lectures.projector_wanted.connect(lambda: self.choose(projector=True))
        self.window_geometry = WindowGeometry(self, self._rebuild)
        self.files_dropped.connect(self._open_dropped)
        self.text_dropped.connect(lambda text: self.data_strip.import_text(text))
        self.status: Status | None = None
        self._subject: tuple[str | None, str] | None = None
        self._build()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def _looks(self) -> tuple[Appearance, Theme]:
        return self.appearance, self.appearance.theme(self.screen())

    def _build(self) -> None:
        self._built_for = self._looks()
        self.theme = self.appearance.theme(self.screen())
        style_application(self.theme, self.appearance.effective_language)
        for dialog in self._all_dialogs:
            dialog.set_theme(self.theme)
        self.setMenuBar(QMenuBar())
        self._make_parts(self.theme, self.worker, self.appearance.projector)
        self._finish_menus(self.commands)
        self._lay_out(self.appearance.projector)
        self._controls_show: tuple[object, ...] | None = None

    def _make_parts(self, theme: Theme, worker: Worker, projector: bool) -> None:
        """Some add their own entries to the menus, in this order."""
        selection = self.selection = Selection()
        selection.set(**own_style())
        commands = self.commands = Actions(
            self,
            worker,
            lambda: self.sweep_dialog.get().show_in_front(),
            lambda: self.sweep_dialog.get().compare_starts(),
        )
        self.projects.add_actions(commands)
        self.exports = ExportMenu(
            self, commands.export_menu, worker, selection, self.announce, lambda: self.panels.tabs.name
        )
        panels = self.panels = Panels(theme, selection, worker, commands, None if projector else self.exports)
        self.shelf = ShelfButton(theme, worker, self._bring_back)
        self.training_bar = TrainingBar(theme, commands, worker, fill_view_menu(self, commands, panels), self.shelf)
        self.sidebar = (
            ProjectorBar(theme, worker, self.training_bar.pace)
            if projector
            else Sidebar(theme, worker, commands.own_data_menu)
        )
        self.status_line, self.advice = StatusLine(worker.loader, self.projects.jobs), AdviceStrip(theme, worker)
        scene = self.scene = SceneView(theme, selection, worker, commands)
        scene.switched.connect(self._make_room_for_scene)
        panels.wanted.connect(scene.step_aside)
        if projector:
            commands.add(commands.view_menu, _("The step's scene, or all controls"), scene.toggle, ["0"])
        self.banner = LessonBanner(theme, worker, panels, selection, self.part, scene if projector else None)
        self.data_strip = DataStrip(self, theme, worker, commands, panels.brushes, self.dialogs)
        self.weight_editor = WeightEditor(
            self, selection, worker, commands, self.status_line, self.data_strip.paste, self._step_back
        )
        self.lecture_strip = LectureStrip(theme, self.lectures, projector)
        self.editor_place = EditorPlace(theme, self.lectures, None if projector else self.sidebar)

    def _finish_menus(self, commands: Actions) -> None:
        add, file_menu = commands.add, commands.file_menu
        example = add(file_menu, _("New &worked example…"), self._type_example, ["Ctrl+Shift+N"])
        file_menu.insertAction(file_menu.actions()[1], example)
        add(file_menu, _("Homework for a class…"), lambda: self.homework_dialog.get().show_in_front())
        commands.close_file_menu()
        add(commands.lessons_menu, _("Open a lesson file…"), self.banner.ask_for_file)
        self.lectures.add_actions(commands)
        add(commands.help_menu, _("Add bpsim to the applications menu"), self._add_shortcut)

    def _lay_out(self, projector: bool) -> None:
        workspace = self._workspace = QWidget()
        workspace.setObjectName("workspace")
        workspace.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere ends the typing in a field
        stacked = self.lecture_strip, self.banner, self.data_strip, self.panels, self.scene, self.advice
        middle = column(*stacked, spacing=8, margins=(8, 8, 8, 8))
        middle.setStretchFactor(self.panels, 1)
        middle.setStretchFactor(self.scene, 1)
        body = (column if projector else row)(self.sidebar, middle, self.editor_place, spacing=0)
        column(self.training_bar, body, self.status_line, parent=workspace, spacing=0).setStretch(1, 1)
        self.setCentralWidget(workspace)
        self.lecture_strip.follow()
        self.editor_place.follow()
        self.menuBar().setVisible(not projector)
        workspace.addActions(self.menuBar().actions() if projector else [])  # a hidden bar's shortcuts are off
        workspace.setFocus()

    def _make_room_for_scene(self) -> None:
        self._workspace.setFocus()  # hiding a field would pass the keys on to some other
        self.scene.hide()
        for part in (self.training_bar, self.sidebar, self.panels, self.status_line):
            part.setVisible(not self.scene.active)
        self.scene.setVisible(self.scene.active)

    def _type_example(self) -> None:
        self.dialogs.example.get().begin(thresholds=self.selection.notation == "zhou")

    def _show_example(self, thresholds: bool) -> None:
        if thresholds:
            self.selection.set(notation="zhou")
        self.panels.show_tab("step")

    def choose(self, **looks: Any) -> None:
        """Changes the `Appearance`, and remembers it."""
        self.appearance = replace(self.appearance, **looks)
        for name in looks.keys() - {"projector"}:
            stored().setValue(name, looks[name])
        QTimer.singleShot(0, self, self._rebuild)  # the menu that asked for this is about to go

    def _rebuild(self) -> None:
        if self._looks() == self._built_for or not self._timer.isActive():
            return
        selection, panels, data_strip = self.selection, self.panels, self.data_strip
        banner, advice = self.banner, self.advice
        self.exports.finish()
        self._stop_views()
        for old in filter(None, (self.menuBar(), self.centralWidget())):
            old.setEnabled(False)  # until they are deleted, their shortcuts would clash with the new ones
        self._build()
        self.selection.set(
            **selection.choices(), moving=selection.moving, practice=selection.practice, code=selection.code
        )
        self.panels.copy_state(panels)
        self.data_strip.copy_state(data_strip)
        self.advice.copy_state(advice)
        self.banner.copy_state(banner)
        selection.deleteLater()  # its connections would keep the old controls alive
        self.window_geometry.fill_screen(self.appearance.projector)
        self.status = None
        self.refresh()

    def announce(self, text: str, bad: bool = True) -> None:
        self.status_line.announce(text, bad)

    def part(self, name: str) -> QWidget | None:
        """A control or panel that a lesson may point at, brought into sight."""
        if self.scene.active:
            return self.scene.part(name)
        return lesson_targets(self.training_bar, self.panels).get(name) or self.sidebar.reveal(name)

    def turn(self, direction: int) -> None:
        """What a presentation clicker does."""
        if self.banner.turn(direction):
            return
        view = self.panels.tabs.figures.get("step")
        if isinstance(view, StepView) and view.isVisible():
            view.page(direction)
        else:
            self.panels.show_tab("step")
            if self.appearance.projector and not self.panels.enlarged:
                self.panels.enlarge("tabs")

    def _step_back(self) -> None:
        """Escape leaves a step's scene or an enlarged panel, and then projector mode."""
        self.panels.enlarge(None) if self.panels.enlarged or self.scene.active else self.choose(projector=False)

    def _add_shortcut(self) -> None:
        from bpsim.ui import desktop

        self.projects.jobs.run(
            lambda _progress: desktop.install(), lambda news: self.announce(news, bad=False), self.worker.problems.put
        )

    def _end_typing(self) -> None:
        if table := self.dialogs.table.made:
            table.end_typing()

    def _bring_back(self, work: Work) -> None:
        match work:
            case Moment():
                self.worker.send(Session.show, work)
            case Kept():
                self.worker.send(compare_commands.reopen, work.record)
            case Sweep():
                self.sweep_dialog.get().bring_back(work)
            case Lecture():
                self.lectures.show_editor(work)
            case TableDraft():
                self.dialogs.table.get().go_on_with(work)

    def refresh(self) -> None:
        show_messages(self, self.worker, self.announce, self.faults, lambda: self.shelf.open())
        status, before = self.worker.status, self.status
        self.status, snapshot = status, status.snapshot
        if status is not before:
            self.selection.forget_missing(snapshot)
            self.selection.set(moving=status.playing)
            self.shelf.follow(status.shelf)
        self.training_bar.count(status, self.selection)
        self.status_line.follow(status)
        self.projects.follow(status)
        self.advice.follow(status, hidden=self.banner.hides_advice)
        settled = self.worker.is_current(status) and not self.selection.dragging  # a drag needs the whole frame
        if settled and (status.situation != self._controls_show or self._subject is None):
            self._controls_show = status.situation
            self.commands.follow(status)
            self.training_bar.follow(status)
            self.sidebar.follow(snapshot.experiment, status.around.choices)
            self.panels.brushes.follow(snapshot.experiment)
            self.panels.network_editor.follow(snapshot.experiment)
            self.scene.follow(snapshot.experiment)
            self.data_strip.follow(snapshot.experiment, snapshot.ready)
            self._reset_views_for(snapshot.experiment)
        self.banner.follow(status)
        self.lectures.follow(status)
        self.panels.draw(snapshot)
        if self.scene.active:
            self.scene.controls.follow(status, self.training_bar, self.status_line.notice)
            self.scene.draw(snapshot)

    def _reset_views_for(self, experiment: Experiment) -> None:
        if (subject := (experiment.lesson, experiment.data.dataset or experiment.data.title)) == self._subject:
            return
        table = experiment.data.table
        if not (table and table.view):  # the first dab of the brush must not move the panels, or end the painting
            self.panels.brushes.switch.setChecked(False)
        self.selection.set(pinned=None, weight=None, probe=None, surface_axes=())
        if not self.panels.tabs.figures:
            self.panels.tabs.show("layers" if experiment.sizes[0] <= 2 else "weights")
        self._subject = subject

    def open_file(self, path: str) -> None:
        """A project, a lesson or data, by its name."""
        if path.lower().endswith(PROJECT_SUFFIX):
            self.projects.open_path(Path(path))
        elif path.lower().endswith(LESSON_SUFFIX):
            self.banner.open_file(path)
        else:
            self.data_strip.import_file(path)

    def _open_dropped(self, files: list[str]) -> None:
        if not any(path.lower().endswith((PROJECT_SUFFIX, LESSON_SUFFIX)) for path in files):
            self.data_strip.import_file(*files)
            return
        self.open_file(files[0])
        if len(files) > 1:
            self.announce(_("Only the first of those files was opened."), bad=False)

    def _stop_views(self) -> None:
        self.advice.finish()
        close_jobs(self._workspace)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.projects.may_close():
            event.ignore()
            return
        self.exports.finish()
        self._timer.stop()
        self.window_geometry.remember()
        for dialog in self._all_dialogs:
            dialog.finish()
        self.projects.close()
        self.worker.close()
        self._stop_views()
        super().closeEvent(event)
