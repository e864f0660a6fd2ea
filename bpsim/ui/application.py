"""Starts Qt, opens the window and runs until it closes."""

import functools
import gc
import itertools
import signal
import sys
from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from bpsim.figures.theme import Theme
from bpsim.ui.style import apply_theme
from bpsim.ui.window import Window
from bpsim.ui.worker import Worker

THEME = Theme()


def themed_application() -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        application = QApplication(sys.argv[:1])
        application.setApplicationName("bpsim")
    if not application.styleSheet():
        apply_theme(application, THEME)
    return application


def share_the_interpreter(window: Window) -> None:
    """Settings of the whole process that keep the window and the worker out of each other's way."""
    # The worker needs the GIL for a moment between slices, and by default would wait 5 ms for it.
    sys.setswitchinterval(0.0003)
    # The collector would otherwise run on any thread, and Qt objects must die on this one.
    gc.disable()
    timer = QTimer(window, interval=500)
    timer.timeout.connect(functools.partial(next, _collections(window)))
    timer.start()


def _collections(window: Window) -> Iterator[None]:
    while not (window.status and window.status.snapshot.ready):
        yield
    gc.freeze()  # all the modules are loaded now, and scanning them would cost several frames
    for count in itertools.count(1):
        gc.collect(1 if count % 20 else 2)
        yield


def open_window(worker: Worker) -> Window:
    themed_application()
    window = Window(THEME, worker)
    screen = window.screen().availableGeometry()
    window.resize(min(1500, screen.width()), min(920, screen.height()))
    if screen.width() < 1500 or screen.height() < 920:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    # Loading the engine holds the GIL, so it waits until the window has been painted.
    QTimer.singleShot(40, window, worker.start)
    return window


def run(worker: Worker) -> int:
    window = open_window(worker)
    window.faults.catch_everything()
    share_the_interpreter(window)
    signal.signal(signal.SIGINT, lambda *_details: QTimer.singleShot(0, window.close))
    return QApplication.exec()
