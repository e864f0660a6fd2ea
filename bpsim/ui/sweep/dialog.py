"""Plans a sweep, runs it behind the window, and shows those on the shelf."""

import functools
import threading
import time
from collections.abc import Callable, Mapping

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QWidget

from bpsim.engine.initialisers import SEARCHES
from bpsim.engine.network_settings import Design
from bpsim.errors import InputError
from bpsim.export.saving import save_table
from bpsim.export.tables import csv_text, write_csv
from bpsim.figures.base.theme import Theme
from bpsim.figures.sweep.figure import sweep_picture
from bpsim.i18n import _
from bpsim.jobs import JobRunner
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.trial import Trial
from bpsim.lab.session import compare_commands, sweep_commands
from bpsim.lab.session.session import Session
from bpsim.lab.sweeps.cell import Cell
from bpsim.lab.sweeps.grid import Varied, checked
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.sweeps.runner import SweepRunner, plan
from bpsim.progress import Progress
from bpsim.settings import SettingValue
from bpsim.ui.files.export_menu import FillFigureMenu
from bpsim.ui.sweep.form import SweepForm
from bpsim.ui.sweep.results import SweepResults
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, column, label, row
from bpsim.ui.widgets.dialog import Dialog
from bpsim.ui.widgets.job_bar import JobBar
from bpsim.ui.widgets.setting_fields import Choice
from bpsim.ui.widgets.style import icon

_FOLLOW_MILLISECONDS = 50
_REFRESH_SECONDS = 0.3
_LONGEST_WAIT = 0.012
_SEEDS_FOR_STARTS = 20


class _WindowPriority(QObject):
    """Setting up a run needs the GIL, so the sweep's threads wait while the window's is awake, though not for long."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._asleep = threading.Event()
        dispatcher = QAbstractEventDispatcher.instance()
        dispatcher.awake.connect(self._wake)
        dispatcher.aboutToBlock.connect(self._sleep)

    def _wake(self) -> None:
        self._asleep.clear()

    def _sleep(self) -> None:
        self._asleep.set()

    def wait_for_window(self) -> None:
        self._asleep.wait(_LONGEST_WAIT)


class _SweepJob:
    """`run` is for the job's thread. It leaves the results so far in `latest`, with their statistics worked out."""

    def __init__(self, planned: Callable[[Progress], Sweep], priority: _WindowPriority, spare: int) -> None:
        self._planned, self._wait_for_window, self._spare = planned, priority.wait_for_window, spare
        self.latest: Sweep | None = None

    def run(self, progress: Progress) -> Sweep:
        sweep, due = self._publish(self._planned(progress)), 0.0
        with SweepRunner(sweep, wait_for_window=self._wait_for_window, spare=self._spare) as runner:
            while not runner.wait(0.03):
                progress(sweep.done / sweep.total)
                if time.monotonic() >= due:
                    started = time.thread_time()
                    sweep = self._publish(runner.so_far())
                    due = time.monotonic() + max(_REFRESH_SECONDS, 15 * (time.thread_time() - started))
        return self._publish(runner.so_far())

    def _publish(self, sweep: Sweep) -> Sweep:
        sweep.table()
        for cell in sweep.cells:
            if cell.trials and len(sweep.varied) < 2:
                cell.band  # noqa: B018
        if self.latest is None or sweep.done > self.latest.done:
            self.latest = sweep
        return sweep


class SweepDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker, fill_menu: FillFigureMenu) -> None:
        super().__init__(parent, _("Sweep"))
        self._fill_menu = fill_menu
        self._worker, self._origin = worker, worker.status.origin
        self._wanted: tuple[Varied, int, int | None] | None = None
        self._job: _SweepJob | None = None
        self._priority = _WindowPriority(self)
        self._kept: tuple[Sweep, ...] = ()
        self._shelved: Sweep | None = None
        """The running sweep, as it was last put on the shelf."""
        self.jobs, self.side_jobs = JobRunner(self), JobRunner(self)
        """The sweep, and any shorter job beside it."""
        self.jobs.interrupted.connect(self._cancelled)
        self.form = SweepForm(theme, lambda: worker.status.snapshot.experiment)
        self.run_button = button(_("Run"), role="train", clicked=lambda: self.cancel() if self.running else self.run())
        self.run_button.setDefault(True)
        self.run_button.setMinimumWidth(theme.px(84))
        self.results = SweepResults(theme)
        self.results.trial_picked.connect(self.open_run)
        self._lay_out(theme)
        self.form.suggest()
        self._timer = QTimer(self, interval=_FOLLOW_MILLISECONDS)
        self._timer.timeout.connect(self._follow)
        self._show(None)

    def _lay_out(self, theme: Theme) -> None:
        self.kept = Choice()
        self.kept.setAccessibleName(_("Sweeps of this project"))
        self.kept.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.kept.setMaximumWidth(theme.px(420))
        self.kept.activated.connect(lambda index: self.bring_back(self._kept[index]))
        self.remove_button = button(_("Remove"), _("Take this sweep out of the project."), "chip", clicked=self.remove)
        self.go_on_button = button(_("Finish it"), _("Do the runs that are missing."), "chip", clicked=self.go_on)
        self.copy_button = button(_("Copy"), _("Copy the table, for pasting into a spreadsheet."), clicked=self.copy)
        self.save_button = button(_("Save as CSV…"), clicked=self._ask_where)
        hint = _(
            "One run can be lucky or unlucky. A sweep trains your network again from many random starts, "
            "for each value that you list, and shows how often and how fast it succeeds."
        )
        self._hint, self._page, self._pages = label(hint, "note", wrap=True), QWidget(), QStackedWidget()
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setContentsMargins(theme.px(150), 0, theme.px(150), 0)
        self._measure_title = label(_("Show"), "note")
        self.picture_menu = QMenu(self)
        self.picture_menu.aboutToShow.connect(self._fill_picture_menu)
        picture = button("", _("Copy or save this picture."), "corner", icon("share", theme.muted))
        picture.setMenu(self.picture_menu)
        heading = row(
            self.kept, self.go_on_button, self.remove_button, None, self._measure_title, self.results.measure, picture
        )
        column(heading, self.results, parent=self._page).setStretch(1, 1)
        self._pages.addWidget(self._hint)
        self._pages.addWidget(self._page)
        bars = JobBar(self.side_jobs), JobBar(self.jobs, can_cancel=False)
        footer = row(self.verdict, *bars, self.copy_button, self.save_button, spacing=8)
        footer.setStretch(0, 2)
        footer.setStretch(2, 1)
        top = row(self.form, self.run_button, spacing=10)
        top.setAlignment(self.run_button, Qt.AlignmentFlag.AlignTop)
        column(top, self._pages, footer, parent=self, spacing=10, margins=(14, 12, 14, 12)).setStretch(1, 1)
        room = self.screen().availableSize()
        self.resize(min(theme.px(980), room.width() - 24), min(theme.px(660), room.height() - 50))

    @property
    def running(self) -> bool:
        return self._wanted is not None or self._job is not None

    def show_in_front(self) -> None:
        self._timer.start()
        self._follow()
        super().show_in_front()

    def start(self, vary: Mapping[str, SettingValue], seeds: int, folds: int | None = None) -> None:
        """Opens the dialog and sweeps the experiment as it will be after the commands already sent."""
        self.cancel()
        self._wanted = checked(vary), seeds, folds
        self.form.show_plan(*self._wanted)
        self.show_in_front()

    def compare_starts(self) -> None:
        """BP against GA-BP and PSO-BP. Plain BP starts from random weights: of the present kind, if they are."""
        init = self._worker.status.snapshot.experiment.design.init
        self.start({"init": [Design.init if init in (*SEARCHES, "line") else init, *SEARCHES]}, _SEEDS_FOR_STARTS)

    def run(self) -> None:
        try:
            self.start(*self.form.read())
        except InputError as error:
            self.complain(error)

    def cancel(self) -> None:
        """The runs that are done are kept."""
        self._wanted = None
        self.jobs.cancel()

    def done(self, result: int) -> None:
        self.cancel()
        self._timer.stop()
        super().done(result)

    def finish(self) -> None:
        """For when the program closes."""
        self._timer.stop()
        self._wanted = self._job = self._shelved = None
        super().finish()

    # Following the sweep and the session

    def _follow(self) -> None:
        status = self._worker.status
        if self._worker.is_current(status):
            self._kept, before = tuple(status.shelf.all(Sweep)), self._kept
            if self._shelved and self._shelved not in self._kept:  # removed, or another project has been opened
                self._job = self._shelved = None
                self.jobs.cancel()
                self.say(_("The sweep was stopped, because it is no longer on the shelf."))
            if status.origin is not self._origin and not self.running:
                self._origin = status.origin
                if not self._wanted:
                    self.form.suggest()
            if self._wanted and status.snapshot.ready:
                ask, wanted = self._worker.ask(sweep_commands.base_for), self._wanted
                self._launch(lambda progress: plan(ask(progress), wanted[0], wanted[1], folds=wanted[2]), None)
            elif not self.running and self._kept != before:
                self._show(self.results.sweep if self.results.sweep in self._kept else self._latest())
            elif self._job and (latest := self._job.latest) and latest is not self._shelved:
                self._shelve(latest)
                self._show(latest)
                self.say(_("{done:,} of {total:,} runs").format(done=latest.done, total=latest.total))
        self._enable()

    def _latest(self) -> Sweep | None:
        return self._kept[-1] if self._kept else None

    def _shelve(self, sweep: Sweep) -> None:
        """So that the runs so far are saved with the project."""
        self._worker.send(Session.shelve, sweep, instead_of=self._shelved, always=self._shelved is not None)
        self._kept = (*(each for each in self._kept if each is not self._shelved), sweep)
        self._shelved = sweep

    def _launch(self, planned: Callable[[Progress], Sweep], shelved: Sweep | None) -> None:
        # A run that is on show needs a core to stay smooth.
        job = _SweepJob(planned, self._priority, spare=int(self._worker.status.playing))
        self._wanted, self._job, self._shelved = None, job, shelved
        self.jobs.run_instead(job.run, self._ended, self._refused)

    def go_on(self) -> None:
        """Does the runs that an unfinished sweep lacks."""
        if sweep := self.results.sweep:
            self._launch(lambda _progress: sweep, sweep)

    def _ended(self, sweep: Sweep) -> None:
        if sweep.done:
            self._shelve(sweep)
        elif self._shelved:
            self._worker.send(Session.remove, self._shelved, undoable=False)
            self._kept = tuple(each for each in self._kept if each is not self._shelved)
        self._job = self._shelved = None
        self._show(self._latest())
        text = _("All {total:,} runs are done.") if sweep.complete else _("Stopped after {done:,} of {total:,} runs.")
        self.say(text.format(done=sweep.done, total=sweep.total))

    def _cancelled(self) -> None:
        if self._job and self._job.latest:
            self._ended(self._job.latest)
        elif self.results.sweep not in self._kept:
            self._show(self._latest())
        self._job = self._shelved = None
        self._enable()

    def _refused(self, error: InputError) -> None:
        self._job = self._shelved = None
        self._enable()
        self.complain(error)

    def bring_back(self, sweep: Sweep) -> None:
        """A sweep that is running stays on show."""
        self.show_in_front()
        if not self.running:
            self.form.show_plan(sweep.varied, len(sweep.seeds), sweep.folds)
            self._show(sweep if sweep in self._kept else self._latest())
            self.say("")

    def _show(self, sweep: Sweep | None) -> None:
        self._pages.setCurrentWidget(self._page if sweep else self._hint)
        self.kept.clear()
        if sweep is None:
            self.results.sweep = None
        else:
            listed = self._kept if sweep in self._kept else (sweep,)
            self.kept.addItems([each.title for each in listed])
            self.kept.setCurrentIndex(listed.index(sweep))
            self.results.show_sweep(sweep)
            for part in (self._measure_title, self.results.measure):
                part.setVisible(bool(sweep.varied))
        self._enable()

    def _enable(self) -> None:
        text = _("Cancel") if self.running else _("Run")
        self.run_button.setText(text)
        self.run_button.setAccessibleName(text)
        for part in (self.kept, self.remove_button):
            part.setEnabled(not self.running)
        self.go_on_button.setVisible(not self.running and bool(self.results.sweep and not self.results.sweep.complete))
        for part in (self.copy_button, self.save_button):
            part.setEnabled(self.results.sweep is not None)

    # What can be done with the results

    def open_run(self, cell: Cell, trial: Trial) -> None:
        def opened(record: Record) -> None:
            self._worker.send(compare_commands.reopen, record)
            text = _("The run with seed {seed} is open in the main window.")
            if (record.curve.epochs, record.end.state.progress["error"]) != (trial.epochs, trial.error):
                text = _("The run with seed {seed} is open. It ends differently here than where the sweep was made.")
            self.say(text.format(seed=trial.seed))

        self.side_jobs.run_instead(lambda progress: sweep_commands.repeat(cell, trial, progress), opened, self.complain)

    def remove(self) -> None:
        if sweep := self.results.sweep:
            self._worker.send(Session.remove, sweep)
            self.say(_("The sweep is removed. Undo in the main window brings it back."))

    def copy(self) -> None:
        QApplication.clipboard().setText(csv_text(*self.results.summary_rows.table, separator="\t"))
        self.say(_("The table is on the clipboard."))

    def _ask_where(self) -> None:
        self.ask_for_csv(_("Save the table"), "sweep.csv", self.save)

    def _fill_picture_menu(self) -> None:
        results = self.results
        self.picture_menu.clear()
        if results.sweep:
            make = functools.partial(sweep_picture, results.sweep, measure=results.measure.currentData())
            self._fill_menu(self.picture_menu, make, _("Sweep"), None)

    def save(self, path: str) -> None:
        table, saved = self.results.summary_rows.table, _("Saved {path}.").format(path=path)
        self.side_jobs.run_instead(
            lambda _progress: save_table(path, lambda file: write_csv(file, *table)),
            lambda _none: self.say(saved),
            self.complain,
        )
