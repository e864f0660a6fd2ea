"""What the user is working on, and everything that they can do to it. It knows no Qt, and lives on one thread."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

from bpsim.data.table import Table
from bpsim.engine.network import Network
from bpsim.engine.trainer import Position
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.choices import Choices
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Edits, Weight, edited
from bpsim.lab.runs.kept import Kept
from bpsim.lab.runs.race import Race
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.runs.trial import with_frozen
from bpsim.lab.session.last_edit import LastEdit
from bpsim.lab.session.shelving import lost_by_undoing, with_moment
from bpsim.lab.session.state import SessionState
from bpsim.lab.session.undo import Drag, Removal, UndoHistory
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.moment import Moment, Surroundings
from bpsim.lab.work.project import Project
from bpsim.lab.work.wording import describe_choices
from bpsim.settings import SettingValue

_LONGEST_REPLAY = 1.5e8  # about 50 ms. Past it, a drag keeps to the checkpoints, which are a few pixels apart.


class Session(SessionState):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self._lowered_goal: tuple[float, float] | None = None  # the goal that training on set, and the user's own
        self._last_edit = LastEdit()

    @classmethod
    def resuming(cls, project: Project) -> Self:
        session = cls(project.experiment)
        session.open(project)
        return session

    def engine_loaded(self) -> None:
        self._run = Run.resumed(self._waiting) if self._waiting else Run(self._experiment)
        self._waiting = None
        if self._run.experiment != self._experiment:
            self._branch()
            self._run.change(self._experiment.training)
        if self._playback.playing:
            self.play()

    # Training

    def play(self, seconds: float | None = None) -> None:
        """Trains, or trains on past whatever stopped the run. At automatic speed it takes `seconds`."""
        self._end_race()
        if self._run:
            self._allow_training(self._run)
        self._playback.play(self._run, seconds)

    def play_to(self, position: Position, rate: float) -> None:
        """Trains the present run and pauses there. At automatic speed it presents `rate` samples a second."""
        if self._run:
            self._playback.pause_at, self._playback.pace.natural = (self._run, position), rate
            self.play()

    def toggle(self) -> None:
        self.pause() if self._playback.playing else self.play()

    def step(self, whole_epoch: bool) -> None:
        self._end_race()
        if run := self._run:
            self._allow_training(run)
            self._playback.step(run, whole_epoch)
            self.advance(0)

    def move_by_sample(self, samples: int) -> None:
        """One sample on, one back along the timeline, or with 0 just a pause."""
        self.pause()
        if samples > 0:
            self.step(whole_epoch=False)
        elif samples < 0 and self._run and any(self._run.position):
            (epoch, sample), rows = self._run.position, self._run.trainer.samples.train_rows
            self.seek(*divmod(epoch * rows + sample - 1, rows), exactly=True)

    def set_speed(self, rate: float | None) -> None:
        self._playback.set_speed(self._run, rate)

    def advance(self, elapsed: float) -> bool:
        """Does a slice of the training that is due after `elapsed` seconds. Returns whether any more is due."""
        if self._run is None or not self.busy:
            return False
        behind = self._playback.advance(self._run, elapsed)
        if not self.busy:
            self._end_race()
        return behind

    def start_race(self, for_lesson: bool = False, field: dict[str, Experiment] | None = None) -> None:
        """Starts again, beside every other method. Any other command ends the race where it is."""
        if self._run:
            self.pause()
            self.restart()
            self._playback.start_race(Race(self._run, field))
            self._race_is_lessons = for_lesson
            self._set(earlier=())

    def seek(self, epoch: int, sample: int = 0, exactly: bool = False) -> None:
        """Winds the timeline to a moment. The rest of the run is kept until training or an edit branches off."""
        if self._run is None:
            return
        self.pause()
        record, position = self._around.future or self._run.record(), Position(epoch, sample)
        if position < record.end.state.position and not exactly and record.replay_work > _LONGEST_REPLAY:
            position = min((point.state.position for point in record.checkpoints), key=lambda at: abs(at.epoch - epoch))
        self._run = Run.rebuilt(record, position)
        self._set(future=record if position < record.end.state.position else None)

    @property
    def _chosen_goal(self) -> float:
        """The goal as it was before any training on."""
        goal = self.experiment.training.goal
        return self._lowered_goal[1] if self._lowered_goal and self._lowered_goal[0] == goal else goal

    def _allow_training(self, run: Run) -> None:
        run.settle()
        if run.stop_reason:
            changes = Snapshot.of(run).settings_to_go_on
            if not changes:
                raise InputError(_("This run cannot go any further. Try New weights, or another method."))
            chosen = self._chosen_goal
            self.adjust(**changes)
            self._lowered_goal = run.experiment.training.goal, chosen
            self._playback.pace.natural = None
        elif self._around.future:
            self._remember()
            self._branch()

    # Edits. Each can be undone.

    def load(self, *, dataset: str | None = None, lesson: str | None = None, table: Table | None = None) -> None:
        """Loads other data, with the user's choices. A lesson has its own settings, exactly."""
        if table and not (dataset or lesson):
            self.load_experiment(self._around.choices.usual_for(table))
        else:
            self.load_experiment(Experiment.create(dataset=dataset, lesson=lesson, table=table))

    def load_experiment(self, usual: Experiment) -> None:
        """As `load`, for an experiment that has its data's own settings."""
        old, choices, experiment = self.experiment, self._around.choices, usual
        if not usual.lesson:
            experiment = choices.applied_to(usual)
            if old.has_own_weights and not (old.inherited or old.lesson):
                experiment = experiment.with_weights_of(old)
        self.show(Moment(experiment, around=Surroundings(choices=choices)))
        if not usual.lesson and (text := describe_choices(choices, usual, experiment)):
            self._notices.append(text)

    def show(self, moment: Moment, repeatable: bool = False) -> None:
        """Puts another moment on show, and takes it off the shelf. A `repeatable` present one is no loss."""
        self._end_race()
        if not repeatable:
            self._shelve_if_lost(moment.experiment, other_work=moment.around.origin is not self.origin, coming=moment)
        self._remember()
        self._restore(moment)

    def open(self, project: Project) -> None:
        """Drops everything for another project, so the user must have been asked."""
        self._end_race()
        self._shelf, self._history = project.shelf, UndoHistory()
        self._restore(project.moment)

    def change(self, gesture: object = None, **settings: SettingValue) -> None:
        """The user's own choice of settings, which stays when the data changes."""
        old, choices = self.experiment, self._around.choices
        new = old.with_settings(**settings) if old.lesson else choices.changed(old, settings)
        self._apply_settings(new, gesture)
        self.note_choices(old, list(settings))

    def note_choices(self, old: Experiment, names: list[str]) -> None:
        """The user has just set `names` in `old`. What is tried within a lesson stays there."""
        if not old.lesson:
            self._set(choices=self._around.choices.noting(old, self.experiment, names))

    def adjust(self, **settings: SettingValue) -> None:
        """A change that is for this run only."""
        self._apply_settings(self.experiment.with_settings(**settings))

    def forget_choices(self) -> None:
        """Goes back to the settings that suit the data."""
        old = self.experiment
        usual = Experiment.create(dataset=old.data.dataset, table=old.data.table)
        same_start = (usual.data, usual.design) == (old.data, old.design)
        self._apply_settings(replace(old, training=usual.training) if same_start else usual)
        self._set(choices=Choices())

    def _apply_settings(self, new: Experiment, gesture: object = None) -> None:
        """Training settings apply from where the run is. Any others start it again."""
        old = self.experiment
        if new == old:
            return
        if (self._run or self._waiting) and new.differs_only_in_training(old):
            self._remember(gesture)
            self._branch()
            self._experiment = new
            if self._run:
                self._run.change(new.training)
        else:
            self.begin(new, gesture)

    def restart(self, **settings: SettingValue) -> None:
        """Starts again from the same weights, or with `settings` from new ones. Frozen weights stay as they are."""
        old = self.experiment
        experiment = old.untrained().with_settings(goal=self._chosen_goal, **settings)
        self.begin(with_frozen(experiment, self.network, old.frozen, self.learnt))

    def new_weights(self) -> None:
        self.restart(seed=(self.experiment.design.seed + 1) % 2**32)

    def train_on_other_rows(
        self, experiment: Experiment, speed: float | None, network: Network | None = None, gesture: object = "paint"
    ) -> None:
        """The network goes on with the data of `experiment`. The steps of a brush stroke leave no curves behind."""
        earlier, had_finished = self._around.earlier, self._run and self._run.stop_reason in ("goal", "epochs")
        start = self.with_present_weights(experiment, network or self.network, self.experiment.frozen)
        self.begin(start, gesture, goes_on=True, speed=speed)
        self._set(earlier=earlier)
        # The user did not pause it, and now there is more to learn.
        if had_finished and self._run and not self._run.stop_reason:
            self.play()

    def skip_to(self, record: Record) -> None:
        """Takes `record` for the present run's progress, which saves training the same run twice."""
        self._run = Run.resumed(record)

    def edit(self, edits: Edits, freeze: bool | None = None, gesture: object = None) -> None:
        """Sets weights, and perhaps freezes or thaws them. Before any training, this sets the starting weights."""
        old = self.experiment
        network, frozen = edited(self.network, edits), old.frozen
        if freeze is not None:
            frozen = frozenset(frozen | edits.keys() if freeze else frozen - edits.keys())
        if self._run is None or not any(self.standing.whole(self._around).position):
            self.begin(old.starting_from(network, frozen, own=True, learnt=old.learnt), gesture, goes_on=True)
        else:
            self._remember(gesture)
            self._branch()
            self._run = self._last_edit.run_to_edit(self._run, gesture)
            self._run.change(old.training, edits, frozen)

    def drag(self, drag: Drag, edits: Edits) -> None:
        """One move of a drag. Training waits for `end_drag`, so that the run records only where the weights land."""
        self._end_race()
        self._playback.held = True
        self.edit(edits, gesture=drag)

    def end_drag(self, drag: Drag, cancelled: bool = False) -> None:
        self._last_edit = LastEdit()
        if cancelled and (before := self._history.take_back(drag)):
            self._put_back(before)
        self._playback.release(self._run)

    def ask_about(self, rows: Table | None) -> None:
        """New rows whose predictions are to be shown with the result."""
        self._set(asked=rows)

    def note_cut(self, before_cut: Mapping[Weight, float]) -> None:
        self._set(before_cut=before_cut)

    def begin(
        self, experiment: Experiment, gesture: object = None, goes_on: bool = False, speed: float | None = None
    ) -> None:
        """Starts a new run. The last one stays for comparison. It `goes_on` if it starts from the present weights."""
        run = Run(experiment, search=self._run.search_for(experiment)) if self._run else None
        old = self.experiment
        self._end_race()
        if not goes_on or self._around.future:
            self._shelve_if_lost(experiment, other_work=False)
        self._remember(gesture)
        if self._run and any(self.standing.whole(self._around).position):
            self._add_earlier(self._around.future or self._run.record())
        if experiment.would_flatter(old):
            self._notices.append(_("The weights are drawn afresh: they had learnt rows that are now held out."))
        self._set(future=None, **({} if experiment.frozen else {"before_cut": {}}))
        self._experiment, self._run = experiment, run
        self._waiting = self._lowered_goal = None
        self._playback.begin_run(run, speed)

    def set_lesson_runs(self, runs: tuple[Kept, ...]) -> None:
        self._set(lesson_runs=runs)

    def forget_earlier(self) -> None:
        self._remember()
        self._set(earlier=())

    def undo(self) -> None:
        if self._history.past:
            self._go_through_history(back=True)

    def redo(self) -> None:
        if self._history.undone:
            self._go_through_history(back=False)

    def _go_through_history(self, back: bool) -> None:
        self._end_race()
        present = self.moment()
        step = self._history.go(back, present)
        if isinstance(step, Removal):
            works = [entry.work for entry in step.entries]
            self._shelf = self._shelf.plus(step.entries) if back else self._shelf.minus(works)
            return
        if lost_by_undoing(present, step):
            self._put_on_shelf(with_moment(self._shelf, present))
        self._restore(step)
