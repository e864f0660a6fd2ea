"""Work that a view needs but must not wait for."""

import threading
import time
import weakref
from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

Result = TypeVar("Result")

_BRIEF_WAIT = 0.004
_REST = 3.0  # times the last job's length, so that a view that follows the training leaves it most of the processor


class Abandoned(Exception):
    """The program is closing."""


class Background(Generic[Result]):
    """Runs one job at a time on a thread of its own. Its methods are for a single other thread."""

    _all: ClassVar["weakref.WeakSet[Background[Any]]"] = weakref.WeakSet()

    def __init__(self) -> None:
        self.result: Result | None = None
        self.result_key: Any = None
        self._thread: threading.Thread | None = None
        self._outcome: tuple[Any, Any] | None = None
        self._stopping, self._rested_at = False, 0.0
        self._all.add(self)

    def ask(self, key: Any, job: Callable[[Callable[[], None]], Result], resting: bool = False) -> bool:
        """Whether `result` is the one for `key`. If not, `job` starts when the thread is free, so ask again.

        The job is given a function to call now and then, which raises if it should stop.
        """
        self._collect()
        if key != self.result_key and self._thread is None and not (resting and time.monotonic() < self._rested_at):
            self._stopping = False
            self._thread = threading.Thread(target=self._work, args=(key, job), name="bpsim_background", daemon=True)
            self._thread.start()
            if not resting:
                self._thread.join(_BRIEF_WAIT)  # small jobs show in this very frame
                self._collect()
        return bool(key == self.result_key)

    @classmethod
    def stop_all(cls) -> None:
        for each in cls._all:
            each._stopping = True
            if each._thread:
                each._thread.join()

    def _collect(self) -> None:
        if self._thread and not self._thread.is_alive():
            self._thread, outcome, self._outcome = None, self._outcome, None
            if outcome:
                self.result_key, self.result = outcome[0], None
                if isinstance(outcome[1], Exception):
                    raise outcome[1]
                self.result = outcome[1]

    def _check(self) -> None:
        if self._stopping:
            raise Abandoned

    def _work(self, key: Any, job: Callable[[Callable[[], None]], Result]) -> None:
        started = time.monotonic()
        try:
            self._outcome = key, job(self._check)
        except Abandoned:
            pass
        except Exception as error:
            self._outcome = key, error
        self._rested_at = time.monotonic() + _REST * (time.monotonic() - started)
