"""Starts Qt, opens the window and runs until it closes."""

import functools
import gc
import itertools
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bpsim.engine.runtime.threads import reserve_cores
from bpsim.ui.app.window import Window
from bpsim.ui.threads.heap import HeapTrimmer
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.appearance import Appearance


def qt_application() -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        application = QApplication(sys.argv[:1])
        application.setApplicationName("bpsim")
        application.setDesktopFileName("bpsim")
    return application


def share_the_interpreter(window: Window) -> None:
    """Settings of the whole process that keep the window and the worker out of each other's way."""
    # The worker needs the GIL for a moment between slices, and by default would wait 5 ms for it.
    sys.setswitchinterval(0.0003)
    reserve_cores(1)
    # The collector would otherwise run on any thread, and Qt objects must die on this one.
    gc.disable()
    timer = QTimer(window, interval=500)
    timer.timeout.connect(functools.partial(next, _collections(window)))
    timer.start()


def _collections(window: Window) -> Iterator[None]:
    while not (window.status and window.status.snapshot.ready):
        yield
    gc.freeze()  # all the modules are loaded now, and scanning them would cost several frames
    trimmer = HeapTrimmer()
    for count in itertools.count(1):
        gc.collect(1 if count % 20 else 2)
        if not window.status.playing:
            trimmer.trim()
        yield


def open_window(worker: Worker, appearance: Appearance, project: str | None = None) -> Window:
    """`project` is the file that the session was started from."""
    qt_application()
    window = Window(worker, appearance)
    if project:
        window.projects.started_from(project)
    window.window_geometry.open()
    window.window_geometry.fill_screen(appearance.projector)
    # Loading the engine holds the GIL, so it waits until the window has been painted.
    QTimer.singleShot(40, window, worker.start)
    return window


class _FileOpener(QObject):
    """macOS sends a double-clicked file as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_file(event.file())
        return False


def run(worker: Worker, project: str | None, **looks: Any) -> int:
    """`looks` outrank the remembered `Appearance`, this time only."""
    window = open_window(worker, replace(Appearance.remembered(), **looks), project)
    window.projects.recover()
    if sys.platform == "darwin":
        qt_application().installEventFilter(_FileOpener(window))
    window.faults.catch_everything()
    share_the_interpreter(window)
    signal.signal(signal.SIGINT, lambda *_details: QTimer.singleShot(0, window.close))
    return QApplication.exec()
