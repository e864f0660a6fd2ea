"""Puts the panels together, and hands them the worker's newest status on every frame."""

import functools
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from bpsim.errors import InputError
from bpsim.figures.focus import Focus
from bpsim.figures.theme import Theme
from bpsim.i18n import _
from bpsim.lab.background import Background
from bpsim.lab.experiment import Experiment
from bpsim.lab.lessons import find_lesson
from bpsim.ui.actions import Actions
from bpsim.ui.documents import Documents
from bpsim.ui.faults import FaultReporter
from bpsim.ui.frames import FRAME_MILLISECONDS
from bpsim.ui.lesson_banner import LessonBanner
from bpsim.ui.own_data import OwnData
from bpsim.ui.panels import Panels
from bpsim.ui.sidebar import Sidebar
from bpsim.ui.status_line import StatusLine
from bpsim.ui.step_view import StepView
from bpsim.ui.tabs import TABS
from bpsim.ui.touching import Touching
from bpsim.ui.transport import Transport
from bpsim.ui.widgets import column, row
from bpsim.ui.worker import Status, Worker


class Window(QMainWindow):
    def __init__(self, theme: Theme, worker: Worker) -> None:
        super().__init__()
        self.worker, self.focus, self.faults = worker, Focus(), FaultReporter(self)
        self.commands = Actions(self, worker)
        self.transport, self.sidebar = (
            Transport(theme, self.commands, worker),
            Sidebar(theme, worker, self.commands.own_data_menu),
        )
        self.banner, self.panels = LessonBanner(theme), Panels(theme, self.focus, worker)
        self.status_line = StatusLine(worker.loader.compiling)
        self.touching = Touching(self, self.focus, worker, self.commands, self.status_line)
        self.documents = Documents(self, worker, self.commands, self.status_line)
        self.own_data = OwnData(self, theme, worker, self.commands, self.panels.brushes)
        self.touching.not_a_matrix = self.own_data.paste
        self._add_view_actions()
        self.setAcceptDrops(True)

        workspace = QWidget()
        workspace.setObjectName("workspace")
        workspace.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere ends the typing in a field
        middle = column(self.banner, self.own_data, self.panels, spacing=8, margins=(8, 8, 8, 8))
        middle.setStretch(2, 1)
        column(
            self.transport, row(self.sidebar, middle, spacing=0), self.status_line, parent=workspace, spacing=0
        ).setStretch(1, 1)
        self.setCentralWidget(workspace)
        workspace.setFocus()

        self.status: Status | None = None
        self._controls_show: Any = None
        self._subject: Any = None
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def _add_view_actions(self) -> None:
        menu, add, panels = self.commands.view_menu, self.commands.add, self.panels
        for number, (name, tab) in enumerate(TABS.items(), 1):
            add(menu, _(tab.label), functools.partial(panels.tabs.show, name), [f"Ctrl+{number}"])
        menu.addSeparator()
        titles = _("Enlarge the network"), _("Enlarge the result"), _("Enlarge the error curve"), _("Enlarge the tabs")
        for number, (name, title) in enumerate(zip(panels.cards, titles, strict=True), 5):
            add(menu, title, functools.partial(panels.enlarge, name), [f"F{number}"])
        menu.addSeparator()
        add(menu, _("Step view: next"), functools.partial(self._turn_step, 1), ["PgDown"])
        add(menu, _("Step view: back"), functools.partial(self._turn_step, -1), ["PgUp"])
        for action in self.commands.lessons_menu.actions():
            action.triggered.connect(self._forget_subject)

    def _turn_step(self, direction: int) -> None:
        view = self.panels.tabs.figures.get("step")
        if isinstance(view, StepView) and view.isVisible():
            view.turn(direction)
        else:
            self.panels.tabs.show("step")

    def _forget_subject(self) -> None:
        """Opening the open lesson again brings its explanation back."""
        self._subject = None

    def refresh(self) -> None:
        while not self.worker.problems.empty():
            problem = self.worker.problems.get()
            self.status_line.announce(str(problem)) if isinstance(problem, InputError) else self.faults.report(problem)
        status, before = self.worker.status, self.status
        self.status, snapshot = status, status.snapshot
        if status is not before:
            self.focus.forget_missing(snapshot)
            self.focus.set(moving=status.playing)
            self.transport.count(status)
        self.status_line.follow(status)
        self.documents.follow(status)
        situation = (
            status.commands_done,
            status.playing,
            status.speed,
            snapshot.ready,
            snapshot.stop_reason,
            any(snapshot.position),
        )
        if self.worker.is_current(status) and (situation != self._controls_show or self._subject is None):
            self._controls_show = situation
            self.commands.follow(status)
            self.transport.follow(status)
            self.sidebar.follow(snapshot.experiment)
            self.panels.brushes.follow(snapshot.experiment)
            self.own_data.follow(snapshot.experiment, snapshot.ready)
            self._introduce(snapshot.experiment)
        self.panels.draw(snapshot)

    def _introduce(self, experiment: Experiment) -> None:
        if (subject := (experiment.lesson, experiment.data.title)) == self._subject:
            return
        lesson = find_lesson(experiment.lesson) if experiment.lesson else None
        table = experiment.data.table
        if not (table and table.view):  # the first dab of the brush must not move the panels, or end the painting
            self.banner.show_lesson(lesson)
            self.panels.brushes.switch.setChecked(False)
        self.focus.set(pinned=None, weight=None, probe=None)
        if lesson and lesson.view:
            self.panels.tabs.show(lesson.view)
        elif not self.panels.tabs.figures:
            self.panels.tabs.show("layers" if experiment.sizes[0] <= 2 else "weights")
        self._subject = subject

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if not files:
            self.own_data.import_text(event.mimeData().text())
        elif files[0].lower().endswith(".bpsim"):
            self.documents.open_path(Path(files[0]))
        else:
            self.own_data.import_file(files[0])
        if len(files) > 1:
            self.status_line.announce(_("Only the first of those files was opened."), bad=False)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        self._timer.stop()
        self.documents.close()
        self.worker.close()
        Background.stop_all()
        self.own_data.finish()
        super().closeEvent(event)
