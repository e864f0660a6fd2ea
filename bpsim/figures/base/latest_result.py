"""Computes numbers for a figure in the background, and keeps the latest result."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from bpsim.figures.base.figure import Figure
from bpsim.jobs import JobRunner

Value = TypeVar("Value")

_BRIEF_WAIT = 0.004
_COOLDOWN = 3.0  # times the last job's length, so that a view that follows the training leaves it most of the processor


class LatestResult(Generic[Value]):
    """A figure asks on every frame. One job runs at a time, and what is asked for meanwhile is skipped."""

    def __init__(self, figure: Figure) -> None:
        self.result: Value | None = None
        self._jobs = JobRunner(figure)
        self._jobs.interrupted.connect(self._drop_result)
        figure.forgotten.connect(self.clear)
        self._key: object = None
        self._cooldown_ends = 0.0

    def ask(self, key: object, work: Callable[[Callable[[], None]], Value], throttled: bool = False) -> bool:
        """Whether `result` is the one for `key`. If not, ask again.

        `work` is given a function to call now and then, which raises if it should stop.
        """
        self._jobs.collect()
        if key != self._key and not self._jobs.busy and not (throttled and time.monotonic() < self._cooldown_ends):
            self._key, started = key, time.monotonic()
            self._jobs.run(
                lambda progress: (work(lambda: progress(0)), time.monotonic()),
                lambda outcome: self._keep(*outcome, started),
            )
            self._jobs.collect(0 if throttled else _BRIEF_WAIT)  # small jobs show in this very frame
        return key == self._key and not self._jobs.busy

    def _keep(self, result: Value, ended: float, started: float) -> None:
        self.result, self._cooldown_ends = result, ended + _COOLDOWN * (ended - started)

    def clear(self) -> None:
        self._key = self.result = None

    def _drop_result(self) -> None:
        """The key stays, or a job that failed would be started again on every frame."""
        self.result = None
