"""Jobs that must finish, in order, off the window's thread. Their outcomes come back on it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, Signal

from bpsim.errors import InputError
from bpsim.lab.session import Session
from bpsim.ui.worker import Worker

Done = Callable[[Any], None]
Refused = Callable[[InputError], None]

_WITHOUT_INPUT = QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents | QEventLoop.ProcessEventsFlag.WaitForMoreEvents


class Errands(QObject):
    """Its methods are for the window's thread."""

    _finished = Signal(int)

    def __init__(self, parent: QObject, worker: Worker) -> None:
        super().__init__(parent)
        self._worker, self._thread = worker, ThreadPoolExecutor(1, "bpsim_files")
        self._pending: dict[int, tuple[Future[Any], Done, Refused | None]] = {}
        self._count = 0
        self._finished.connect(self._report, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(self, job: Callable[[], Any], done: Done, refused: Refused | None = None) -> None:
        self._watch(self._thread.submit(job), done, refused)

    def ask(self, question: Callable[[Session], Any], done: Done) -> None:
        """`question` runs on the worker's thread, after the commands that were sent before it."""
        future: Future[Any] = Future()

        def answer(session: Session) -> None:
            try:
                future.set_result(question(session))
            except Exception as error:
                future.set_exception(error)

        self._watch(future, done, None)
        self._worker.send(answer)

    def wait(self) -> None:
        """Until all are done, with any that they lead to. The window goes on painting."""
        while self._pending:
            QCoreApplication.processEvents(_WITHOUT_INPUT)

    def close(self) -> None:
        """Lets the jobs under way finish, and drops their outcomes."""
        self._pending.clear()
        self._thread.shutdown()

    def _watch(self, future: Future[Any], done: Done, refused: Refused | None) -> None:
        number = self._count = self._count + 1
        self._pending[number] = future, done, refused
        future.add_done_callback(lambda _future: self._finished.emit(number))

    def _report(self, number: int) -> None:
        if number in self._pending:
            future, done, refused = self._pending.pop(number)
            if refused and isinstance(error := future.exception(), InputError):
                refused(error)
            else:
                done(future.result())
