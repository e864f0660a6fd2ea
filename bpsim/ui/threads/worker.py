"""The thread that owns the session. The window sends it commands, and polls for its newest status."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from bpsim.engine.trainer import Position
from bpsim.errors import InputError
from bpsim.lab.runs.answers import AnswerFinder, Answers
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.moment import Standing, Surroundings
from bpsim.lab.work.shelf import Shelf
from bpsim.progress import Progress
from bpsim.ui.threads.engine_loader import EngineLoader
from bpsim.ui.threads.heap import HeapTrimmer

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Command = Callable[Concatenate[Session, Arguments], object]

_IDLE_SECONDS, _LONGEST_SILENCE = 0.004, 0.25


@dataclass(frozen=True)
class Status:
    snapshot: Snapshot
    playing: bool = False
    chosen_speed: float | None = None
    speed: float | None = None
    can_undo: bool = False
    can_redo: bool = False
    commands_done: int = 0
    around: Surroundings = field(default_factory=Surroundings)
    shelf: Shelf = field(default_factory=Shelf)
    standing: Standing | None = None
    contents: frozenset[object] = frozenset()
    """As a `Project` has them."""
    racing: bool = False

    @property
    def origin(self) -> object:
        return self.around.origin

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


class _Message(NamedTuple):
    run: Callable[[Session], object]
    from_window: bool = True
    is_seek: bool = False


class Worker:
    def __init__(self, session: Session, loader: EngineLoader) -> None:
        self._session, self.loader = session, loader
        self._commands: queue.SimpleQueue[_Message] = queue.SimpleQueue()
        self.problems: queue.SimpleQueue[Exception] = queue.SimpleQueue()
        """InputErrors for the status line, and anything else as a fault."""
        self.notices: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._sent = self._done = 0
        self._finder = AnswerFinder()
        self.status = self._status_of(session.snapshot())
        self._next_publication, self._closing = 0.0, False
        self._threads = [
            threading.Thread(target=job, name=f"bpsim{job.__name__}", daemon=True) for job in (self._work, self._load)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def send(self, command: Command[Arguments], /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        """Asks for `command(session, ...)`. For the window's thread only."""
        self._sent += 1
        is_seek = command is Session.seek
        self._commands.put(_Message(lambda session: command(session, *arguments, **keywords), is_seek=is_seek))

    def sender(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Callable[[], None]:
        """A slot that sends this command."""
        return lambda: self.send(command, *arguments, **keywords)

    def ask(self, question: Callable[[Session], Answer]) -> Callable[[Progress], Answer]:
        """Sends `question` behind the commands already sent. Returns work for a `JobRunner`: to wait for the answer."""
        future: futures.Future[Answer] = futures.Future()

        def answer(session: Session) -> None:
            try:
                future.set_result(question(session))
            except Exception as error:
                future.set_exception(error)

        def wait(progress: Progress) -> Answer:
            while not futures.wait([future], 0.05).done:
                progress(0)
            return future.result()

        self.send(answer)
        return wait

    def is_current(self, status: Status) -> bool:
        """Whether it reflects every command. Controls that followed an older one would jump back under the hand."""
        return status.commands_done == self._sent

    def close(self) -> None:
        self._closing = True
        self.loader.cancel()
        self._commands.put(_Message(Session.pause, from_window=False))
        for thread in self._threads:
            if thread.is_alive():
                thread.join()
        self._finder.close()

    def _load(self) -> None:
        try:
            if self.loader.load():
                self._commands.put(_Message(Session.engine_loaded, from_window=False))
        except Exception as error:
            self.problems.put(error)

    def _work(self) -> None:
        session, behind, last = self._session, False, time.perf_counter()
        trimmer = HeapTrimmer()
        while not self._closing:
            was_busy = session.busy
            ran_commands = self._run_commands(0 if behind else _IDLE_SECONDS if was_busy or self._finder.busy else None)
            now = time.perf_counter()
            try:
                behind = session.advance(now - last if was_busy else 0)
                always = ran_commands or (was_busy and not session.busy)
                if always or (session.busy and now >= self._next_publication):
                    self._publish(always)
                self._publish_answers()
            except Exception as error:
                session.pause()
                behind, self.status = False, replace(self.status, playing=False, commands_done=self._done)
                self.problems.put(error)
            if ran_commands:
                trimmer.trim()
            last = now

    def _run_commands(self, seconds: float | None) -> bool:
        """Carries out the commands that are waiting, or that come within `seconds`."""
        try:
            waiting = [self._commands.get(timeout=seconds)]
        except queue.Empty:
            return False
        while not self._commands.empty():
            waiting.append(self._commands.get())
        for index, message in enumerate(waiting):
            overtaken = message.is_seek and index + 1 < len(waiting) and waiting[index + 1].is_seek
            try:
                if not overtaken and not self._closing:
                    message.run(self._session)
            except InputError as refusal:
                self.problems.put(refusal)
            except Exception as error:
                self._session.pause()
                self.problems.put(error)
            self._done += message.from_window
        for notice in self._session.take_notices():
            self.notices.put(notice)
        return True

    def _publish(self, always: bool) -> None:
        session = self._session
        if run := session.run:
            run.advance_slice(Position(run.position.epoch))  # a short measurement is worth waiting for
            shown = self.status.snapshot
            still = run.position == shown.position and run.search is shown.search and not session.racing
            if not always and (still or not run.trainer.settled):
                return
        started = time.thread_time()
        snapshot = session.snapshot()
        if snapshot.ready and (found := self._finder.ask(Answers(snapshot.problem, snapshot.network, session.busy))):
            snapshot = replace(snapshot, found=found)
        self.status = self._status_of(snapshot)
        self._next_publication = time.perf_counter() + min(_LONGEST_SILENCE, 5 * (time.thread_time() - started))

    def _publish_answers(self) -> None:
        shown, found = self.status.snapshot, self._finder.newest()
        if found and found is not shown.found and found.problem is shown.problem:
            self.status = replace(self.status, snapshot=replace(shown, found=found))

    def _status_of(self, snapshot: Snapshot) -> Status:
        session = self._session
        return Status(
            snapshot,
            session.playing,
            chosen_speed=session.chosen_speed,
            speed=session.speed,
            can_undo=session.can_undo,
            can_redo=session.can_redo,
            commands_done=self._done,
            around=session.around,
            shelf=session.shelf,
            standing=session.standing,
            contents=session.contents,
            racing=session.racing,
        )
