"""The thread that owns the session. The window sends it commands, and polls for its newest status."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from bpsim.engine.trainer import Position
from bpsim.errors import InputError
from bpsim.lab.history import Moment
from bpsim.lab.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.engine_loader import EngineLoader

_NAP = 0.004
_COSTLY_SCORES = 3e6  # rows × weights


@dataclass(frozen=True)
class Status:
    snapshot: Snapshot
    playing: bool = False
    chosen_speed: float | None = None
    speed: float | None = None
    can_undo: bool = False
    can_redo: bool = False
    commands_done: int = 0
    origin: object = None
    moment: Moment | None = None
    """The work as it would be saved, while the run is at rest."""
    racing: bool = False

    @property
    def situation(self) -> tuple[object, ...]:
        """The controls need attention only when this changes."""
        snapshot = self.snapshot
        return (
            self.commands_done,
            self.playing,
            self.speed,
            snapshot.ready,
            snapshot.stop_reason,
            any(snapshot.position),
        )


class Worker:
    def __init__(self, session: Session, loader: EngineLoader) -> None:
        self._session, self.loader = session, loader
        self._commands: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.problems: queue.SimpleQueue[Exception] = queue.SimpleQueue()
        """InputErrors for the status line, and anything else as a fault."""
        self._sent = self._done = 0
        self.status = self._status_of(session.snapshot())
        self._next_publication, self._closing = 0.0, False
        self._threads = [
            threading.Thread(target=job, name=f"bpsim{job.__name__}", daemon=True) for job in (self._work, self._load)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def send(self, command: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
        """Asks for `command(session, ...)`. For the window's thread only."""
        self._sent += 1
        self._commands.put((command, arguments, keywords, 1))

    def is_current(self, status: Status) -> bool:
        """Whether it reflects every command. Controls that followed an older one would jump back under the hand."""
        return status.commands_done == self._sent

    def close(self) -> None:
        self._closing = True
        self.loader.cancel()
        self._commands.put((Session.pause, (), {}, 0))
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    def _load(self) -> None:
        try:
            if self.loader.load():
                self._commands.put((Session.engine_loaded, (), {}, 0))
        except Exception as error:
            self.problems.put(error)

    def _work(self) -> None:
        session, behind, last = self._session, False, time.perf_counter()
        while not self._closing:
            was_busy = session.busy
            obeyed = self._obey(0 if behind else _NAP if was_busy else None)
            now = time.perf_counter()
            try:
                behind = session.advance(now - last if was_busy else 0)
                if obeyed or not session.busy or now >= self._next_publication:
                    self._publish(obeyed or not session.busy)
            except Exception as error:
                session.pause()
                behind, self.status = False, replace(self.status, playing=False, commands_done=self._done)
                self.problems.put(error)
            last = now

    def _obey(self, patience: float | None) -> bool:
        """Carries out the commands that are waiting, or that come within `patience` seconds."""
        try:
            waiting = [self._commands.get(timeout=patience)]
        except queue.Empty:
            return False
        while not self._commands.empty():
            waiting.append(self._commands.get())
        for index, (command, arguments, keywords, count) in enumerate(waiting):
            overtaken = command is Session.seek and index + 1 < len(waiting) and waiting[index + 1][0] is Session.seek
            try:
                if not overtaken and not self._closing:
                    command(self._session, *arguments, **keywords)
            except InputError as refusal:
                self.problems.put(refusal)
            except Exception as error:
                self._session.pause()
                self.problems.put(error)
            self._done += count
        return True

    def _publish(self, always: bool) -> None:
        session = self._session
        if run := session.run:
            run.advance_slice(Position(run.position.epoch))  # a short measurement is worth waiting for
            still = run.position == self.status.snapshot.position and not session.race
            if not always and (still or not run.trainer.settled):
                return
        started = time.thread_time()
        snapshot = session.snapshot()
        if snapshot.ready and len(snapshot.problem.dataset) * snapshot.network.weight_count > _COSTLY_SCORES:
            snapshot.scores  # noqa: B018  # worked out here, so that the window need not wait for them
        self.status = self._status_of(snapshot)
        self._next_publication = time.perf_counter() + 5 * (time.thread_time() - started)

    def _status_of(self, snapshot: Snapshot) -> Status:
        session = self._session
        history, pace = session.history, session.pace
        return Status(
            snapshot,
            session.playing,
            chosen_speed=pace.chosen,
            speed=pace.rate,
            can_undo=bool(history.past),
            can_redo=bool(history.undone),
            commands_done=self._done,
            origin=session.origin,
            moment=None if session.busy else session.moment(snapshot.record),
            racing=session.race is not None,
        )
