"""What a session holds, and how its shelf and undo history keep work from being lost."""

from dataclasses import replace
from typing import Any

import numpy as np

from bpsim.engine.network import Network
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.runs.kept import Kept, starting_line
from bpsim.lab.runs.labels import MOST_EARLIER_RUNS
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.session.playback import Playback
from bpsim.lab.session.shelving import lost_by_starting, with_moment
from bpsim.lab.session.undo import Removal, UndoHistory
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.findings import Findings
from bpsim.lab.work.moment import Moment, Standing, Surroundings
from bpsim.lab.work.project import Project, contents_of
from bpsim.lab.work.shelf import Shelf, ShelfEntry, Work
from bpsim.lab.work.wording import title_of


class SessionState:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._run: Run | None = None
        self._around, self._shelf = Surroundings(), Shelf()
        self._race_is_lessons = False
        self._notices: list[str] = []
        self._playback, self._history = Playback(), UndoHistory()
        self._waiting: Record | None = None  # a project that was opened before the engine loaded

    # What others may read. Only commands change it.

    @property
    def run(self) -> Run | None:
        """None until the engine has loaded. Everything but training works meanwhile."""
        return self._run

    @property
    def around(self) -> Surroundings:
        return self._around

    @property
    def shelf(self) -> Shelf:
        return self._shelf

    @property
    def findings(self) -> Findings:
        return Findings.of(self.experiment, self._around, self._shelf)

    @property
    def standing(self) -> Standing:
        if run := self._run:
            return Standing(run.experiment, run.position, tuple(run.changes), run.seconds)
        if self._waiting:
            return Standing.of(self._waiting)._replace(experiment=self._experiment)
        return Standing(self._experiment)

    @property
    def learnt(self) -> np.ndarray:
        """The keys of the rows that the weights have been trained on, if only in an earlier shape or on other data."""
        learnt = self.experiment.learnt
        if not any(self.standing.position):
            return learnt
        keys = self.experiment.problem.training_keys
        return np.union1d(learnt, keys) if len(learnt) else keys

    @property
    def racing(self) -> bool:
        return self._playback.race is not None

    @property
    def origin(self) -> object:
        return self._around.origin

    @property
    def playing(self) -> bool:
        return self._playback.playing

    @property
    def chosen_speed(self) -> float | None:
        return self._playback.pace.chosen

    @property
    def speed(self) -> float | None:
        """Samples a second."""
        return self._playback.pace.rate

    @property
    def can_undo(self) -> bool:
        return bool(self._history.past)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.undone)

    @property
    def experiment(self) -> Experiment:
        return self._run.experiment if self._run else self._experiment

    @property
    def network(self) -> Network:
        if self._run is None:
            return self.experiment.starting_network()
        self._run.settle()
        return self._run.trainer.network

    @property
    def busy(self) -> bool:
        return self._run is not None and self._playback.busy

    def snapshot(self) -> Snapshot:
        if self._run is None:
            return Snapshot.waiting(self.experiment)
        self._keep_race_results()
        around = self._around
        return Snapshot.of(
            self._run, not self.busy, earlier=around.earlier, future=around.future, findings=self.findings
        )

    def moment(self) -> Moment:
        return Moment(self.experiment, self._run.record() if self._run else self._waiting, self._around)

    @property
    def contents(self) -> frozenset[object]:
        """As its `Project` would have them."""
        return contents_of(self.standing, self._around, self._shelf)

    def project(self) -> Project:
        self._keep_race_results()
        return Project(self.moment(), self._shelf)

    def project_to_save(self) -> Project:
        """From now on, what is on show belongs to the project, even if it is only a short run on built-in data."""
        self._set(in_project=True)
        return self.project()

    def with_present_weights(self, experiment: Experiment, network: Network, frozen: frozenset[Weight]) -> Experiment:
        """`experiment`, starting from a `network` that was made from the present one."""
        standing = self.standing
        trained = self.experiment.inherited or any(standing.position)
        own = self.experiment.has_own_weights or standing.is_costly
        return experiment.starting_from(network, frozen, trained, own, self.learnt)

    def take_notices(self) -> list[str]:
        """What has happened that the user did not ask for in so many words."""
        notices, self._notices = self._notices, []
        return notices

    # A race's results are work like any other, so they are kept whenever it stops.

    def pause(self) -> None:
        self._end_race()
        self._playback.stop()

    def _keep_race_results(self) -> None:
        race = self._playback.race
        if race and self._race_is_lessons:
            self._set(lesson_runs=(*(each for each in self._around.lesson_runs if not each.raced), *race.standings()))
        elif race:
            earlier = [each for each in self._shelf.all(Kept) if each.race == starting_line(self.experiment)]
            self._shelf = self._shelf.minus(earlier).plus(map(ShelfEntry, race.standings()))

    def _end_race(self) -> None:
        self._keep_race_results()
        self._playback.end_race()

    # The shelf

    def shelve(self, work: Work, instead_of: Work | None = None, always: bool = False) -> None:
        """Raises ShelfFull, unless it takes the place of other work or must `always` be taken."""
        shelf = self._shelf.with_work(work, instead_of)
        if not always and len(shelf) > len(self._shelf):
            shelf.check_room()
        self._shelf = shelf

    def shelve_present(self) -> None:
        shelf = with_moment(self._shelf, self.moment())
        shelf.check_room()
        self._put_on_shelf(shelf)

    def remove(self, *works: Work, undoable: bool = True) -> None:
        self._end_race()
        if (entries := self._shelf.entries_of(works)) and undoable:
            self._history.remember(Removal(entries))
        self._shelf = self._shelf.minus(works)
        self._set(lesson_runs=tuple(each for each in self._around.lesson_runs if each not in works))

    def _shelve_if_lost(self, new: Experiment, other_work: bool, coming: Moment | None = None) -> None:
        if lost_by_starting(new, self.standing, self._around, other_work):
            shelf = with_moment(self._shelf, self.moment())
            shelf.minus([coming] if coming else []).check_room()
            self._put_on_shelf(shelf)

    def _put_on_shelf(self, shelf: Shelf) -> None:
        if shelf is not self._shelf:
            self._shelf = shelf
            self._notices.append(_("“{name}” is on the shelf, as you left it.").format(name=title_of(self.experiment)))

    def _branch(self) -> None:
        """A run that is wound back takes another course from here. The old one stays, as a curve or on the shelf."""
        if self._run and (future := self._around.future):
            is_ahead = future.curve.epochs > self._run.position.epoch + 1  # a step or two is no curve to compare with
            later_edits = any(change.edits for change in future.changes[len(self._run.changes) :])
            if later_edits or (is_ahead and Standing.of(future).took_real_time):
                whole = Moment(future.experiment, future, replace(self._around, future=None))
                self._put_on_shelf(with_moment(self._shelf, whole))
            if is_ahead:
                self._add_earlier(future)
            self._run.parent = replace(future, parent=None)
            self._set(future=None)

    def _add_earlier(self, record: Record) -> None:
        self._set(earlier=(*self._around.earlier, record.for_keeping())[-MOST_EARLIER_RUNS:])

    def _set(self, **fields: Any) -> None:
        """Fields of the `Surroundings`."""
        self._around = replace(self._around, **fields)

    def _remember(self, gesture: object = None) -> None:
        """For undo. The edits of one `gesture`, such as a drag or a brush stroke, are one step."""
        self._end_race()
        if not self._history.continues(gesture):
            self._history.remember(self.moment())

    def _restore(self, moment: Moment) -> None:
        self.pause()
        self._put_back(moment)

    def _put_back(self, moment: Moment) -> None:
        if self._run:
            self._run = Run.resumed(moment.record) if moment.record else Run(moment.experiment)
        else:
            self._waiting = moment.record
        self._experiment, self._around, self._playback.pace.natural = moment.experiment, moment.around, None
        if same := [each for each in self._shelf.all(Moment) if each.identity == moment.identity]:
            self._shelf = self._shelf.minus(same)
            self._set(in_project=True)
