"""Opening, saving and recovering projects, and the window's title."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox

from bpsim.errors import InputError
from bpsim.i18n import _, joined
from bpsim.jobs import JobRunner
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.project import ChangedOnDisk, FileStamp, open_project, save_project, stamp_of
from bpsim.lab.session.session import Session
from bpsim.lab.work.lecture import Lecture
from bpsim.lab.work.moment import Moment
from bpsim.lab.work.project import Project
from bpsim.lab.work.wording import title_of
from bpsim.progress import Progress
from bpsim.ui.commands.actions import Actions
from bpsim.ui.files import prompts
from bpsim.ui.files.autosave import About, Autosave, Copy
from bpsim.ui.files.recent import RecentProjects
from bpsim.ui.threads.worker import Status, Worker

Standard, Button = QKeySequence.StandardKey, QMessageBox.StandardButton


class Projects:
    """For the window's thread. A window holds one project, and one test says whether it differs from its file."""

    def __init__(
        self, window: QMainWindow, worker: Worker, announce: Callable[[str, bool], None], end_typing: Callable[[], None]
    ) -> None:
        """`end_typing` sends the session whatever is half typed."""
        self._window, self._worker, self._announce, self._end_typing = window, worker, announce, end_typing
        self.jobs = JobRunner(window)
        self.autosave = Autosave(window, worker, lambda text: announce(text, True))
        self.path: Path | None = None
        self._stamp: FileStamp | None = None
        self._saved: frozenset[object] | None = frozenset()
        """The contents of the file. None for recovered work, which no file of the user's holds."""
        self._title, self._saves = "", 0
        self._asking = self._closed = False
        self._orphans: list[Copy] = []  # locked while they are on offer

    def add_actions(self, actions: Actions) -> None:
        menu = actions.file_menu
        actions.add(menu, _("&New"), self.new, [Standard.New])
        actions.add(menu, _("&Open…"), self.open, [Standard.Open])
        self.recent = RecentProjects(menu, self.open_path)
        menu.addMenu(self.recent)
        actions.add(menu, _("&Save"), self.save, [Standard.Save])
        actions.add(menu, _("Save &As…"), self.save_as, ["Ctrl+Shift+S"])  # Qt has no standard key for it on Windows
        menu.addSeparator()

    @property
    def name(self) -> str:
        return self.path.stem if self.path else title_of(self._worker.status.snapshot.experiment)

    def follow(self, status: Status) -> None:
        if self._closed or not self._worker.is_current(status):
            return
        differs = status.contents != self._saved
        if (title := self.name + "*" * differs) != self._title:
            self._title = title
            # Qt takes [*] for the place of its own mark, and [*][*] for the text.
            self._window.setWindowTitle(" ".join(title.split()).replace("[*]", "[*][*]") + " – bpsim")
        self.autosave.follow(status, About(self.name, self.path, self._stamp), differs)

    # Opening

    def new(self) -> None:
        if self._may_discard():
            self._switch_to(Project(Moment(Experiment.create())), None, None)

    def open(self) -> None:
        if path := prompts.choose_to_open(self._window, self._folder()):
            self.open_path(path)

    def open_path(self, path: str | os.PathLike[str]) -> None:
        """The file is read before any question, so a bad one costs nothing."""
        file = Path(os.path.abspath(path))

        def read(_progress: Progress) -> tuple[FileStamp | None, Project]:
            return stamp_of(file), open_project(file)

        def opened(found: tuple[FileStamp | None, Project]) -> None:
            self._switch_to(found[1], file, found[0])
            self.recent.note(file)
            self._announce(_("Opened {name}.").format(name=file.name), False)

        def ask_first(found: tuple[FileStamp | None, Project]) -> None:
            saves = self._saves
            if self._may_discard():
                # Perhaps it has just been saved to this very file.
                self.jobs.run(read, opened, self._complain) if self._saves > saves else opened(found)

        self._announce(_("Opening {name}…").format(name=file.name), False)
        self.jobs.run(read, ask_first, self._complain)

    def started_from(self, path: str | os.PathLike[str]) -> None:
        """For the file that the session was started from. Call it before the worker starts."""
        self.path, self._stamp, self._saved = Path(os.path.abspath(path)), stamp_of(path), self._worker.status.contents
        self.recent.note(self.path)
        self.follow(self._worker.status)

    def _switch_to(self, project: Project, path: Path | None, stamp: FileStamp | None) -> None:
        self.path, self._stamp, self._saved = path, stamp, project.contents
        self._worker.send(Session.open, project)

    # Saving

    def save(self) -> None:
        self._save(self.path or self._choose_path())

    def save_as(self) -> None:
        self._save(self._choose_path())

    def _choose_path(self) -> Path | None:
        return prompts.choose_to_save(self._window, self.path or self._folder() / prompts.file_name_for(self.name))

    def _save(self, path: Path | None, replace: bool = False) -> None:
        if not path:
            return
        self._end_typing()
        ask = self._worker.ask(Session.project_to_save)

        def write(progress: Progress) -> tuple[Project, FileStamp | None]:
            project, known = ask(progress), self._stamp if path == self.path and not replace else None
            return project, save_project(path, project, progress, known)

        def written(outcome: tuple[Project, FileStamp | None]) -> None:
            self.path, self._saved, self._stamp = path, outcome[0].contents, outcome[1]
            self._saves += 1
            self.recent.note(path)
            self._announce(_("Saved {name}.").format(name=path.name), False)

        def refused(error: InputError) -> None:
            if not isinstance(error, ChangedOnDisk):
                self._complain(error)
            elif (answer := prompts.ask_about_changed_file(self._window, str(error))) == "replace":
                self._save(path, replace=True)
            elif answer == "copy":
                self._save(prompts.choose_to_save(self._window, path.with_stem(f"{path.stem} (2)")))
            else:
                self._announce(_("Nothing was saved."), False)

        self.jobs.wait()  # for the stamp that a save under way will leave
        self._announce(_("Saving {name}…").format(name=path.name), False)
        self.jobs.run(write, written, refused)

    # Closing

    def may_close(self) -> bool:
        return self._closed or self._may_discard()

    def close(self) -> None:
        self._closed = True
        self.jobs.close()
        self.autosave.close()
        self._release_orphans()

    def _may_discard(self) -> bool:
        if self._asking:
            return False
        self._asking = True
        try:
            self._end_typing()
            now: list[frozenset[object]] = []
            self.jobs.run(self._worker.ask(lambda session: session.contents), now.append)
            self.jobs.wait()
            if now == [self._saved]:
                return True
            saves, shelf = self._saves, self._worker.status.shelf
            lectures = [each.lesson.title for each in shelf.all(Lecture) if each not in (self._saved or ())]
            answer = prompts.ask_to_save(self._window, self.name, self.path is not None, len(shelf), lectures)
            if answer == Button.Save:
                self.save()
                self.jobs.wait()
            return answer == Button.Discard or self._saves > saves
        finally:
            self._asking = False

    # After a crash

    def recover(self) -> None:
        """Offers what crashes left behind, the latest first, without holding up the window."""

        def found(orphans: list[Copy]) -> None:
            self._orphans = orphans
            self._offer_next()

        self.jobs.run(lambda _progress: Copy.orphans(), found)

    def _offer_next(self) -> None:
        if not self._orphans:
            return
        orphan = self._orphans[0]

        def read() -> None:
            self.jobs.run(lambda _progress: open_project(orphan.project), switch_to, refused)

        def switch_to(project: Project) -> None:
            if self._may_discard():
                self.autosave.adopt(self._orphans.pop(0))
                self._switch_to(project, orphan.about.path, orphan.about.stamp)
                self._saved = None
                news = _("Recovered “{name}”. It is not saved yet.").format(name=orphan.about.name)
                more = _("Start bpsim again to recover the other window’s work.")
                self._announce(joined(news, more) if self._orphans else news, False)
            self._release_orphans()

        def refused(error: InputError) -> None:
            self._complain(error)
            go_on(Copy.release)

        def go_on(leave: Callable[[Copy], None]) -> None:
            if orphan in self._orphans:
                self._orphans.remove(orphan)
                self.jobs.run(lambda _progress: leave(orphan), lambda _nothing: self._offer_next())

        answers = read, lambda: go_on(Copy.discard), lambda: go_on(Copy.release)
        prompts.offer_recovery(self._window, orphan.about.name, orphan.written, answers)

    def _release_orphans(self) -> None:
        """The next start offers them again."""
        while self._orphans:
            self._orphans.pop().release()

    def _folder(self) -> Path:
        if known := self.path or next(iter(self.recent.paths), None):
            return known.parent
        return prompts.documents_folder()

    def _complain(self, error: InputError) -> None:
        self._announce(str(error), True)
        prompts.complain(self._window, str(error))
