"""What the user is working on, and everything that they can do to it. It knows no Qt, and lives on one thread."""

from dataclasses import replace
from typing import Any, Self

from bpsim.engine.network import Network
from bpsim.engine.trainer import Position
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.differences import MOST_EARLIER_RUNS
from bpsim.lab.editing import Edits, Weight, edited, has_weight, weight_value
from bpsim.lab.experiment import Experiment
from bpsim.lab.findings import Findings
from bpsim.lab.history import History, Moment
from bpsim.lab.pace import FLAT_OUT, Pace
from bpsim.lab.race import Race
from bpsim.lab.record import Record
from bpsim.lab.run import Run
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.trials import holding

_LONGEST_REPLAY = 1.5e8  # about 50 ms. Past it, a drag keeps to the checkpoints, which are a few pixels apart.


class Session:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self.run: Run | None = None
        """None until the engine has loaded. Everything but training works meanwhile."""
        self.earlier: tuple[Record, ...] = ()
        self.future: Record | None = None
        """The whole run, while the timeline is wound back."""
        self.findings = Findings()
        self.race: Race | None = None
        self.origin = object()
        self.playing = False
        self.trained = False
        """The weights have been trained since they were drawn, if only in an earlier shape of the network."""
        self.pace, self.history = Pace(), History()
        self._stepping_to: Position | None = None
        self._tightened: tuple[float, float] | None = None  # the goal that training on set, and the user's own
        self._waiting: Record | None = None  # a project that was opened before the engine loaded

    @classmethod
    def resuming(cls, moment: Moment) -> Self:
        session = cls(moment.experiment)
        session._restore(moment)
        return session

    @property
    def experiment(self) -> Experiment:
        return self.run.experiment if self.run else self._experiment

    @property
    def network(self) -> Network:
        if self.run is None:
            return self.experiment.starting_network()
        self.run.settle()
        return self.run.trainer.network

    @property
    def busy(self) -> bool:
        return self.run is not None and (self.playing or self._stepping_to is not None)

    def snapshot(self) -> Snapshot:
        if self.run is None:
            return Snapshot.waiting(self.experiment)
        self._note_standings()
        return Snapshot.of(self.run, not self.busy, earlier=self.earlier, future=self.future, findings=self.findings)

    def moment(self, record: Record | None = None) -> Moment:
        """`record` saves making one, if the caller has just done so."""
        record = record or (self.run.record() if self.run else self._waiting)
        return Moment(self.experiment, record, self.earlier, self.future, self.findings, self.origin)

    def engine_loaded(self) -> None:
        self.run = Run.resumed(self._waiting) if self._waiting else Run(self._experiment)
        self._waiting = None
        if self.run.experiment != self._experiment:
            self._branch()
            self.run.change(self._experiment.training)
        if self.playing:
            self.play()

    # Training

    def play(self) -> None:
        """Trains, or trains on past whatever stopped the run."""
        self._end_race()
        if self.run:
            self._make_way(self.run)
            self.pace.start(self.run)
        self.playing, self._stepping_to = True, None

    def pause(self) -> None:
        self._end_race()
        self.playing, self._stepping_to = False, None

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def step(self, whole_epoch: bool) -> None:
        self._end_race()
        if run := self.run:
            self._make_way(run)
            (epoch, sample), rows = self._stepping_to or run.position, run.trainer.samples.train_rows
            self._stepping_to = (
                Position(epoch + 1) if whole_epoch or sample + 1 == rows else Position(epoch, sample + 1)
            )
            self.playing = False
            self.advance(0)

    def move_by_sample(self, samples: int) -> None:
        """One sample on, one back along the timeline, or with 0 just a pause."""
        self.pause()
        if samples > 0:
            self.step(whole_epoch=False)
        elif samples < 0 and self.run and any(self.run.position):
            (epoch, sample), rows = self.run.position, self.run.trainer.samples.train_rows
            self.seek(*divmod(epoch * rows + sample - 1, rows), exactly=True)

    def set_speed(self, rate: float | None) -> None:
        self.pace.chosen, self.pace.natural = rate, None
        if self.run and self.playing:
            self.pace.start(self.run)

    def advance(self, elapsed: float) -> bool:
        """Does a slice of the training that is due after `elapsed` seconds. Returns whether any more is due."""
        run = self.run
        if run is None or not self.busy:
            return False
        self.trained = True
        if race := self.race:
            behind = race.advance(elapsed, self.pace.chosen == FLAT_OUT)
            if race.finished:
                self.pause()
            return behind
        target, before, seconds = self._stepping_to or self.pace.target(run, elapsed), run.position, run.seconds
        run.advance_slice(target)
        run.seconds = max(run.seconds, seconds + elapsed)  # the time limit goes by the clock on the wall
        self.pace.pay(
            (run.position.epoch - before.epoch) * run.trainer.samples.train_rows + run.position.sample - before.sample
        )
        if run.stop_reason or (self._stepping_to and run.trainer.reached(target)):
            self.pause()
        return self.busy and not run.trainer.reached(target)

    def start_race(self) -> None:
        """Starts again, beside every other method. Any other command ends the race where it is."""
        if self.run:
            self.pause()
            self.restart()
            self.race, self.playing, self.earlier = Race(self.run), True, ()

    def _note_standings(self) -> None:
        if self.race:
            others = tuple(each for each in self.findings.kept if not each.raced)
            self.findings = replace(self.findings, kept=others + self.race.standings())

    def _end_race(self) -> None:
        self._note_standings()
        if self.race:
            self.race, self.playing = None, False

    def seek(self, epoch: int, sample: int = 0, exactly: bool = False) -> None:
        """Winds the timeline to a moment. The rest of the run is kept until training or an edit branches off."""
        if self.run is None:
            return
        self.pause()
        record, position = self.future or self.run.record(), Position(epoch, sample)
        if position < record.end.state.position and not exactly and record.replay_work > _LONGEST_REPLAY:
            position = min((point.state.position for point in record.checkpoints), key=lambda at: abs(at.epoch - epoch))
        self.run = Run.rebuilt(record, position)
        self.future = record if position < record.end.state.position else None

    @property
    def _chosen_goal(self) -> float:
        """The goal as it was before any training on."""
        goal = self.experiment.training.goal
        return self._tightened[1] if self._tightened and self._tightened[0] == goal else goal

    def _make_way(self, run: Run) -> None:
        run.settle()
        if run.stop_reason:
            changes = Snapshot.of(run).way_on
            if not changes:
                raise InputError(_("This run cannot go any further. Try New weights, or another method."))
            chosen = self._chosen_goal
            self.change(**changes)
            self._tightened = run.experiment.training.goal, chosen
            self.pace.natural = None
        elif self.future:
            self._remember()
            self._branch()

    # Edits. Each can be undone.

    def load(self, **choice: Any) -> None:
        """Opens a `dataset`, a `lesson` or a `table`."""
        self.begin(Experiment.create(**choice))
        self.earlier, self.findings, self.trained, self.origin = (), Findings(), False, object()
        self.pause()

    def open(self, moment: Moment) -> None:
        """Takes up saved work."""
        self._remember()
        self._restore(moment)

    def change(self, gesture: Any = None, **settings: Any) -> None:
        """Training settings apply from where the run is. Any others start it again."""
        old = self.experiment
        new = old.with_settings(**settings)
        if new == old:
            return
        if (self.run or self._waiting) and replace(new, training=old.training) == old:
            self._remember(gesture)
            self._branch()
            self._experiment = new
            if self.run:
                self.run.change(new.training)
        else:
            self.begin(new, gesture)
            self.trained = self.trained and new.weights is not None

    def restart(self, **settings: Any) -> None:
        """Starts again from the same weights, or with `settings` from new ones. Frozen weights stay as they are."""
        experiment = self.experiment.untaught().with_settings(goal=self._chosen_goal, **settings)
        experiment = holding(experiment, self.network, self.experiment.frozen)
        self.begin(experiment)
        self.trained = False

    def new_weights(self) -> None:
        self.restart(seed=(self.experiment.design.seed + 1) % 2**32)

    def edit(self, edits: Edits, freeze: bool | None = None, gesture: Any = None) -> None:
        """Sets weights, and perhaps freezes or thaws them. Before any training, this sets the starting weights."""
        network, frozen = edited(self.network, edits), self.experiment.frozen
        if freeze is not None:
            frozen = frozen | edits.keys() if freeze else frozen - edits.keys()
        if self.run is None or (self.run.position == Position(0) and not self.future):
            self.begin(self.experiment.starting_from(network, frozenset(frozen)), gesture)
        else:
            self._remember(gesture)
            self._branch()
            self.run.change(self.experiment.training, edits, frozenset(frozen))

    def freeze(self, weights: list[Weight], frozen: bool) -> None:
        network = self.network
        self.edit({weight: weight_value(network, weight) for weight in weights if has_weight(network, weight)}, frozen)

    def begin(self, experiment: Experiment, gesture: Any = None, same_pace: bool = False) -> None:
        """Starts a new run. The last one stays for comparison."""
        run = Run(experiment) if self.run else None
        self._remember(gesture)
        if self.run and (self.future or self.run.position > Position(0)):
            self._keep(self.future or self.run.record())
        self._experiment, self.run = experiment, run
        self.future = self._stepping_to = self._waiting = self._tightened = None
        if not same_pace:
            self.pace.natural = None
        if self.playing and run:
            self.pace.start(run)

    def note(self, **findings: Any) -> None:
        """Replaces the `kept` runs or the `sweeps`."""
        self._remember()
        self.findings = replace(self.findings, **findings)

    def forget_earlier(self) -> None:
        self._remember()
        self.earlier = ()

    def undo(self) -> None:
        self._end_race()
        if self.history.past:
            self._restore(self.history.undo(self.moment()))

    def redo(self) -> None:
        if self.history.undone:
            self._restore(self.history.redo(self.moment()))

    def _branch(self) -> None:
        if self.run and self.future:
            if self.future.curve.epochs > self.run.position.epoch + 1:  # a step or two is no curve to compare with
                self._keep(self.future)
            self.run.parent, self.future = replace(self.future, parent=None), None

    def _keep(self, record: Record) -> None:
        self.earlier = (*self.earlier, record)[-MOST_EARLIER_RUNS:]

    def _remember(self, gesture: Any = None) -> None:
        self._end_race()
        if not self.history.continues(gesture):
            self.history.remember(self.moment())

    def _restore(self, moment: Moment) -> None:
        self.pause()
        if self.run:
            self.run = Run.resumed(moment.record) if moment.record else Run(moment.experiment)
        else:
            self._waiting = moment.record
        self.origin, self.findings = moment.origin, moment.findings
        self.trained = moment.experiment.inherited or bool(moment.record and any(moment.record.end.state.position))
        self._experiment, self.earlier, self.future, self.pace.natural = (
            moment.experiment,
            moment.earlier,
            moment.future,
            None,
        )
