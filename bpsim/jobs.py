"""Runs slow work on other threads, and hands each outcome back to the window's."""

import functools
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer, Signal

from bpsim.errors import InputError
from bpsim.progress import Progress

Outcome = TypeVar("Outcome")

_SLOWEST_POLL_MILLISECONDS = 20
_SLOW_SECONDS = 0.16
_CLOSING_SECONDS = 5.0
_WITHOUT_INPUT = QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents | QEventLoop.ProcessEventsFlag.WaitForMoreEvents


class _Cancelled(Exception):
    pass


class _Job(threading.Thread):
    def __init__(
        self,
        work: Callable[[Progress], Callable[[], object]],
        refused: Callable[[InputError], object] | None,
        after: "_Job | None",
    ) -> None:
        """`work` returns what is left to do on the window's thread."""
        super().__init__(name="bpsim_job", daemon=True)
        self._work, self.refused, self._after = work, refused, after
        self.outcome: Callable[[], object] | Exception = _Cancelled()
        self.share, self.cancelled, self.given_at = 0.0, False, time.monotonic()

    def run(self) -> None:
        if self._after:
            self._after.join()
            self._after = None
        try:
            self.outcome = self._work(self._progress)
        except Exception as error:
            self.outcome = error

    def _progress(self, share: float) -> None:
        self.share = share
        if self.cancelled:
            raise _Cancelled


class JobRunner(QObject):
    """Jobs run one after another, in the order given. Its methods and signals are for the window's thread."""

    progressed = Signal(float)
    """The share that is done, once a job has turned out to be slow."""
    idle = Signal()
    interrupted = Signal()
    """A job was cancelled by `cancel`, or ended in a fault."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pending: list[_Job] = []
        self._dropped: list[_Job] = []
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(
        self,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object] = lambda _outcome: None,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """An InputError goes to `refused`. Any other error is raised on the window's thread."""
        after = self._pending[-1] if self._pending else None
        self._pending.append(_Job(lambda progress: functools.partial(done, work(progress)), refused, after))
        self._pending[-1].start()
        self._timer.start(1)

    def run_instead(
        self,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object],
        refused: Callable[[InputError], object],
    ) -> None:
        """Drops the jobs under way, and does not wait for them to notice."""
        self._drop()
        self.run(work, done, refused)

    def cancel(self) -> None:
        self._drop()
        self.interrupted.emit()

    def collect(self, seconds: float = 0) -> None:
        """Hands over the outcomes that are ready, or that will be within `seconds`. A timer does this too."""
        if seconds and self._pending:
            self._pending[-1].join(seconds)
        while self._pending and not self._pending[0].is_alive():
            job = self._pending.pop(0)
            if not self._pending:
                self._rest()
            if not isinstance(job.outcome, Exception):
                job.outcome()
            elif isinstance(job.outcome, InputError) and job.refused:
                job.refused(job.outcome)
            else:
                self.interrupted.emit()
                raise job.outcome

    def wait(self) -> None:
        """Until all are done, with any that they lead to. The window goes on painting."""
        while self._pending:
            self._timer.start(1)  # a timer does not fire again from within its own slot
            QCoreApplication.processEvents(_WITHOUT_INPUT)
            self.collect(0.002)

    def close(self) -> None:
        """Stops all jobs, and waits for their threads."""
        self._drop()
        for job in self._dropped:
            job.join(_CLOSING_SECONDS)

    def _drop(self) -> None:
        for job in self._pending:
            job.cancelled = True
        self._dropped = [job for job in self._dropped + self._pending if job.is_alive()]
        self._pending = []
        self._rest()

    def _rest(self) -> None:
        self._timer.stop()
        self.idle.emit()

    def _poll(self) -> None:
        self.collect()
        if self._pending:
            age = time.monotonic() - self._pending[0].given_at
            self._timer.setInterval(min(_SLOWEST_POLL_MILLISECONDS, 1 + round(200 * age)))
            if age > _SLOW_SECONDS:
                self.progressed.emit(self._pending[0].share)


def close_jobs(owner: QObject) -> None:
    """Closes every runner that belongs to `owner` or to anything in it."""
    for runner in owner.findChildren(JobRunner):
        runner.close()
