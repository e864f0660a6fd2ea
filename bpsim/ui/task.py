"""One long job at a time off the window's thread, with progress and cancel."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.ui.widgets import button, row

Progress = Callable[[float], None]

_POLL_MILLISECONDS = 20
_POLLS_BEFORE_SHOWING = 8


class _Cancelled(Exception):
    pass


class _Job(threading.Thread):
    def __init__(self, work: Callable[[Progress], Any]) -> None:
        super().__init__(name="bpsim_task", daemon=True)
        self._work, self.share, self.cancelled = work, 0.0, False
        self.outcome: Any = None

    def run(self) -> None:
        try:
            self.outcome = self._work(self._progress)
        except Exception as error:
            self.outcome = error

    def _progress(self, share: float) -> None:
        self.share = share
        if self.cancelled:
            raise _Cancelled


class Task(QWidget):
    """A progress bar with a Cancel button, which shows itself only if the job takes a while."""

    def __init__(self) -> None:
        super().__init__()
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.cancel_button = button(_("Cancel"), role="chip", clicked=self.cancel)
        self.when_cancelled: Callable[[], None] = lambda: None
        row(self.bar, self.cancel_button, parent=self)
        self.hide()
        self._jobs: list[_Job] = []
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def start(
        self, work: Callable[[Progress], Any], done: Callable[[Any], None], refused: Callable[[InputError], None]
    ) -> None:
        """Replaces any job under way. `done` and `refused` are called on the window's thread."""
        self._stop()
        self._done, self._refused, self._polls = done, refused, 0
        self._jobs = [job for job in self._jobs if job.is_alive()] + [_Job(work)]
        self._jobs[-1].start()
        self._timer.start()

    def cancel(self) -> None:
        self._stop()
        self.when_cancelled()

    def finish(self) -> None:
        """For when the program closes."""
        self._stop()
        for job in self._jobs:
            job.join(5)

    def _stop(self) -> None:
        self._timer.stop()
        self.hide()
        for job in self._jobs:
            job.cancelled = True

    def _poll(self) -> None:
        job = self._jobs[-1]
        if job.is_alive():
            self._polls += 1
            self.setVisible(self._polls >= _POLLS_BEFORE_SHOWING)
            self.bar.setValue(round(1000 * job.share))
            return
        self._stop()
        outcome, job.outcome = job.outcome, None
        if isinstance(outcome, InputError):
            self._refused(outcome)
        elif isinstance(outcome, Exception):
            self.when_cancelled()
            raise outcome
        else:
            self._done(outcome)
