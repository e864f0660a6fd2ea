"""Puts the panels together, and hands them the worker's newest status on every frame."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QMenuBar, QWidget

from bpsim.errors import InputError
from bpsim.figures.focus import Focus
from bpsim.i18n import _
from bpsim.lab.background import Background
from bpsim.lab.experiment import Experiment
from bpsim.lab.lessons import SUFFIX as LESSON_SUFFIX
from bpsim.ui.actions import Actions
from bpsim.ui.advice import Advice
from bpsim.ui.appearance import Appearance, stored
from bpsim.ui.dialogs import Dialogs
from bpsim.ui.documents import Documents
from bpsim.ui.exporting import Exporting
from bpsim.ui.faults import FaultReporter
from bpsim.ui.frames import FRAME_MILLISECONDS
from bpsim.ui.lectern import Lectern
from bpsim.ui.lesson_banner import LessonBanner
from bpsim.ui.own_data import OwnData
from bpsim.ui.panels import Panels
from bpsim.ui.placement import Placement
from bpsim.ui.sidebar import Sidebar
from bpsim.ui.status_line import StatusLine
from bpsim.ui.step_view import StepView
from bpsim.ui.style import dress_application
from bpsim.ui.touching import Touching
from bpsim.ui.transport import Transport
from bpsim.ui.view_menu import fill_view_menu
from bpsim.ui.widgets import column, row
from bpsim.ui.worker import Status, Worker


class Window(QMainWindow):
    """For another theme or language, everything in it is made again. The work itself is in the session."""

    def __init__(self, worker: Worker, appearance: Appearance) -> None:
        super().__init__()
        self.worker, self.appearance, self.faults = worker, appearance, FaultReporter(self)
        self.documents = Documents(self, worker, self.announce)
        self.dialogs = Dialogs(self, worker, lambda state: self.own_data.use(state))
        self.placement = Placement(self, self._redress)
        self.setAcceptDrops(True)
        self.status: Status | None = None
        self._subject: Any = None
        self._build()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def _looks(self) -> tuple[Any, ...]:
        return self.appearance, self.appearance.theme(self.screen())

    def _build(self) -> None:
        self._built_for = self._looks()
        worker, projector = self.worker, self.appearance.projector
        theme = self.theme = self.appearance.theme(self.screen())
        dress_application(theme, self.appearance.spoken)
        self.dialogs.redress(theme)
        self.setMenuBar(QMenuBar())
        self.focus, self.commands = Focus(), Actions(self, worker, self.dialogs)
        self.documents.add_actions(self.commands)
        self.transport = Transport(theme, self.commands, worker, fill_view_menu(self))
        self.sidebar = (
            Lectern(worker, self.transport.pace) if projector else Sidebar(theme, worker, self.commands.own_data_menu)
        )
        self.panels, self.status_line = Panels(theme, self.focus, worker, self.commands), StatusLine(worker.loader)
        self.banner, self.advice = LessonBanner(theme, self), Advice(theme, worker)
        self.touching = Touching(self, self.focus, worker, self.commands, self.status_line)
        self.own_data = OwnData(self, theme, worker, self.commands, self.panels.brushes, self.dialogs)
        self.touching.not_a_matrix = self.own_data.paste
        self.touching.nothing_selected = self._step_back
        self.exporting = Exporting(self, self.commands.export_menu, worker, self.focus, self.announce)
        if not projector:
            self.panels.offer_exports(self.exporting)
        self.commands.close_file_menu()
        self.commands.add(self.commands.lessons_menu, _("Open a lesson file…"), self.banner.ask_for_file)
        self.commands.add(self.commands.help_menu, _("Add bpsim to the applications menu"), self._add_shortcut)

        workspace = QWidget()
        workspace.setObjectName("workspace")
        workspace.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere ends the typing in a field
        middle = column(self.banner, self.own_data, self.panels, self.advice, spacing=8, margins=(8, 8, 8, 8))
        middle.setStretch(2, 1)
        body = (column if projector else row)(self.sidebar, middle, spacing=0)
        column(self.transport, body, self.status_line, parent=workspace, spacing=0).setStretch(1, 1)
        self.setCentralWidget(workspace)
        self.menuBar().setVisible(not projector)
        workspace.addActions(self.menuBar().actions() if projector else [])  # a hidden bar's shortcuts are off
        workspace.setFocus()
        self._controls_show: Any = None

    def choose(self, **looks: Any) -> None:
        """Changes the `Appearance`, and remembers it."""
        self.appearance = replace(self.appearance, **looks)
        for name in looks.keys() - {"projector"}:
            stored().setValue(name, looks[name])
        QTimer.singleShot(0, self, self._redress)  # the menu that asked for this is about to go

    def _redress(self) -> None:
        if self._looks() == self._built_for or not self._timer.isActive():
            return
        focus, panels, own_data, banner, advice = self.focus, self.panels, self.own_data, self.banner, self.advice
        self.exporting.finish()
        self._stop_views()
        for old in filter(None, (self.menuBar(), self.centralWidget())):
            old.setEnabled(False)  # until they are deleted, their shortcuts would clash with the new ones
        self._build()
        self.focus.set(pinned=focus.pinned, weight=focus.weight, probe=focus.probe, moving=focus.moving)
        self.panels.take_after(panels)
        self.own_data.take_after(own_data)
        self.advice.take_after(advice)
        self.banner.place = banner.place
        focus.deleteLater()  # its connections would keep the old controls alive
        self.placement.fill_screen(self.appearance.projector)
        self.status = None
        self.refresh()

    def announce(self, text: str, bad: bool = True) -> None:
        self.status_line.announce(text, bad)

    def part(self, name: str) -> QWidget | None:
        """A control or panel that a lesson may point at, brought into sight."""
        header, transport = self.panels.builder.headers[1:2], self.transport
        parts: dict[str, QWidget] = {
            "train": transport.train, "restart": transport.restart, "new-weights": transport.new_weights,
            "epoch": transport.epoch_step, "sample": transport.sample_step, "speed": transport.pace,
            **self.panels.chips, **self.panels.cards,
            **{name: each for name in ("hidden", "activations") for each in header},
        }  # fmt: skip
        return parts.get(name) or self.sidebar.reveal(name)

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
        """Escape leaves an enlarged panel, and then projector mode."""
        self.panels.enlarge(None) if self.panels.enlarged else self.choose(projector=False)

    def _add_shortcut(self) -> None:
        from bpsim.ui import desktop

        self.documents.errands.run(
            desktop.install, lambda news: self.announce(news, bad=False), self.worker.problems.put
        )

    def refresh(self) -> None:
        while not self.worker.problems.empty():
            problem = self.worker.problems.get()
            self.announce(str(problem)) if isinstance(problem, InputError) else self.faults.report(problem)
        status, before = self.worker.status, self.status
        self.status, snapshot = status, status.snapshot
        if status is not before:
            self.focus.forget_missing(snapshot)
            self.focus.set(moving=status.playing)
            self.transport.count(status)
        self.status_line.follow(status)
        self.documents.follow(status)
        self.advice.follow(status, hushed=self.banner.has_the_floor)
        if self.worker.is_current(status) and (status.situation != self._controls_show or self._subject is None):
            self._controls_show = status.situation
            self.commands.follow(status)
            self.transport.follow(status)
            self.sidebar.follow(snapshot.experiment)
            self.panels.brushes.follow(snapshot.experiment)
            self.panels.builder.follow(snapshot.experiment)
            self.own_data.follow(snapshot.experiment, snapshot.ready)
            self._introduce(snapshot.experiment)
        self.banner.follow(status)
        self.panels.draw(snapshot)

    def _introduce(self, experiment: Experiment) -> None:
        if (subject := (experiment.lesson, experiment.data.dataset or experiment.data.title)) == self._subject:
            return
        table = experiment.data.table
        if not (table and table.view):  # the first dab of the brush must not move the panels, or end the painting
            self.panels.brushes.switch.setChecked(False)
        self.focus.set(pinned=None, weight=None, probe=None)
        if not self.panels.tabs.figures:
            self.panels.tabs.show("layers" if experiment.sizes[0] <= 2 else "weights")
        self._subject = subject

    def open_file(self, path: str) -> None:
        """A project, a lesson or data, by its name."""
        if path.lower().endswith(".bpsim"):
            self.documents.open_path(Path(path))
        elif path.lower().endswith(LESSON_SUFFIX):
            self.banner.open_file(path)
        else:
            self.own_data.import_file(path)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space always trains, so Enter presses the button that Tab has reached."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(
            reached := self.focusWidget(), QAbstractButton
        ):
            reached.click()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.open_file(files[0]) if files else self.own_data.import_text(event.mimeData().text())
        if len(files) > 1:
            self.announce(_("Only the first of those files was opened."), bad=False)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _stop_views(self) -> None:
        Background.stop_all()
        self.own_data.task.finish()
        self.advice.finish()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        self.exporting.finish()
        self._timer.stop()
        self.placement.remember()
        self.dialogs.finish()
        self.documents.close()
        self.worker.close()
        self._stop_views()
        super().closeEvent(event)
