"""Keeps a copy of each window's work, and finds the copies that a crash left behind."""

import contextlib
import json
import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import platformdirs
from PySide6.QtCore import QLockFile, QObject

from bpsim.atomic_write import replacing
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.jobs import JobRunner
from bpsim.lab.project import FileStamp, save_project
from bpsim.lab.session.session import Session
from bpsim.lab.work.project import Project
from bpsim.progress import Progress
from bpsim.ui.threads.worker import Status, Worker

_FIRST_SECONDS = 1.0
_LEAST_REST_SECONDS = 5.0
_REST = 30  # times the length of the last autosave, so that a large project costs no greater share of the time


def _folder() -> Path:
    return platformdirs.user_state_path("bpsim", appauthor=False) / "autosave"


class About(NamedTuple):
    name: str
    path: Path | None = None
    """The project that the work belongs to."""
    stamp: FileStamp | None = None
    """That file, as it was last opened or saved."""


class Copy:
    """A folder with one window's work. Whoever holds its lock owns it, and a dead process holds none."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project, self._about_file = folder, folder / "work.bpsim", folder / "about.json"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # or a window that has been open for half a minute would count as dead
        self.about, self.written = About(""), 0.0

    @classmethod
    def orphans(cls) -> "list[Copy]":
        """Those that no living window owns, now locked, with the latest first."""
        found = []
        for copy in (cls(lock.with_suffix("")) for lock in {each.with_suffix(".lock") for each in _folder().glob("*")}):
            if copy._lock.tryLock(0):
                found.append(copy) if copy._read_about() else copy.discard()
        return sorted(found, key=lambda copy: -copy.written)

    def write(self, project: Project, about: About, progress: Progress) -> None:
        try:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._lock.isLocked() and not self._lock.tryLock(0):
                raise InputError(_("Cannot write in {folder}.").format(folder=self.folder.parent))
            self.folder.mkdir(exist_ok=True)
            if about.path != self.about.path:
                # A crash between the two files must not leave this work under another project's name.
                self._about_file.unlink(missing_ok=True)
            save_project(self.project, project, progress)
            with replacing(self._about_file) as file:
                file.write(json.dumps(about._asdict() | {"path": about.path and str(about.path)}).encode())
            self.about = about
        except OSError as error:
            raise InputError(_("Cannot write in {folder}.").format(folder=self.folder.parent)) from error

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        if self._lock.isLocked():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.release()

    def _read_about(self) -> bool:
        """Whether there is any work here."""
        try:
            self.about, self.written = About(_("Untitled")), self.project.stat().st_mtime
        except OSError:
            return False
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            about = json.loads(self._about_file.read_bytes())
            path, stamp = about["path"], about.get("stamp")
            self.about = About(str(about["name"]), Path(path) if path else None, tuple(stamp) if stamp else None)
        return True


class Autosave:
    """For the window's thread. The files are touched only in jobs, which keeps their changes in order."""

    def __init__(self, window: QObject, worker: Worker, warn: Callable[[str], None]) -> None:
        self.jobs, self._worker, self._warn = JobRunner(window), worker, warn
        self.copy = Copy(_folder() / secrets.token_hex(8))
        self._copied: object = None
        self._due, self._warned = 0.0, False

    def close(self) -> None:
        self.jobs.close()
        self.copy.discard()

    def follow(self, status: Status, about: About, differs: bool) -> None:
        """Even a glance at built-in data is worth having back after a crash, unless a project is open."""
        now, standing, copy = time.monotonic(), status.standing, self.copy
        wanted = differs or (not about.path and standing is not None and standing.is_touched(status.around))
        state = (about, status.contents, standing, status.around.choices) if wanted else None
        if state == self._copied:
            self._due = max(self._due, now + _FIRST_SECONDS)
        elif state is None:
            self._copied = None
            self.jobs.run(lambda _progress: copy.discard())
        elif now >= self._due and not self.jobs.busy:
            self._copied, ask = state, self._worker.ask(Session.project)
            self.jobs.run(
                lambda progress: copy.write(ask(progress), about, progress),
                lambda _nothing: self._rest(now),
                lambda error: self._refused(error, now),
            )

    def adopt(self, orphan: Copy) -> None:
        """Recovered work keeps its copy, so there is no instant at which a second crash would lose it."""
        own, self.copy = self.copy, orphan
        self.jobs.run(lambda _progress: own.discard())

    def _rest(self, started: float) -> None:
        now = time.monotonic()
        self._due = now + max(_LEAST_REST_SECONDS, _REST * (now - started))

    def _refused(self, error: InputError, started: float) -> None:
        self._rest(started)
        self._copied = object()  # nothing equals this, so it is tried again
        if not self._warned:
            self._warned = True
            self._warn(_("Autosave is not working. {reason}").format(reason=error))
