"""Trains a lesson's recorded runs again, out of sight or before the class."""

import math
import time
from collections.abc import Iterable
from dataclasses import replace

from bpsim.engine.trainer import Position
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson import Lesson, LessonStep, Reach, RecordedRun, weight_at
from bpsim.lab.lessons.checking import experiments_of
from bpsim.lab.runs.forecast import rows_ahead
from bpsim.lab.runs.kept import Kept
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.moment import Moment, Surroundings

SLICE_SECONDS = 0.05
_FEWEST_EPOCHS_A_SECOND = 2


def _unnamed(run: RecordedRun) -> RecordedRun:
    return replace(run, name="", raced=False)


def beginning(lesson: Lesson, index: int) -> RecordedRun:
    """Where a step's run is trained from: the step before, if that shows the same run, or else its start."""
    run, before = lesson.steps[index].run, lesson.steps[index - 1].run
    assert run
    return before if before and before.leads_to(run) else RecordedRun(start=run.start)


def trains_live(lesson: Lesson, index: int) -> bool:
    """Whether a recorded step has training to show. The first step has none, nor has one that looks back."""
    step, before = lesson.steps[index], lesson.steps[index - 1].run
    if (
        index == 0
        or not step.run
        or step.quantity
        or (before and step.run.leads_to(before) and not is_race(lesson, index))
    ):
        return False
    return step.run.epoch > beginning(lesson, index).epoch + 1 or is_race(lesson, index)


def is_race(lesson: Lesson, index: int) -> bool:
    """Whether the step is the first to show a finished race."""
    step = lesson.steps[index]
    raced = [each for each in step.kept if each.raced]
    is_new = all(each.stopped and each not in lesson.steps[index - 1].kept for each in raced)
    return is_new and any(_unnamed(each) == step.run and not each.changes for each in raced)


def runs_beside(lesson: Lesson, index: int) -> list[RecordedRun]:
    """Those that are on show as a step's training begins. Its own outcome is not among them."""
    step, races = lesson.steps[index], is_race(lesson, index)
    kept = [each for each in step.kept if _unnamed(each) != step.run and not (races and each.raced)]
    return [beginning(lesson, index), *kept, *step.earlier]


def _target(reach: Reach) -> Position:
    return Position(reach.epoch + 1) if reach.stopped else Position(reach.epoch, reach.presented)


class Replay:
    """A run on its way to where it was recorded."""

    def __init__(self, recorded: RecordedRun, experiments: list[Experiment], run: Run) -> None:
        self.recorded, self.run, self._experiments = recorded, run, experiments
        self._changes, self._rate = len(run.changes), 0.0

    @property
    def target(self) -> Position:
        """Its next change, or its end."""
        return _target((*self.recorded.changes, self.recorded)[self._changes])

    def make_changes(self) -> bool:
        """Those that are due. Returns whether the run has got to its end."""
        while self.run.reached(self.target):
            if self._changes == len(self.recorded.changes):
                return True
            edits = {weight_at(each): float(each[3]) for each in self.recorded.changes[self._changes].edits}
            self._changes += 1
            experiment = self._experiments[self._changes]
            self.run.change(experiment.training, edits, experiment.frozen)
        return False

    def is_on_show(self, session: Session) -> bool:
        """False once the user has changed it, or trained past it."""
        return session.run is self.run and len(self.run.changes) == self._changes and self.run.position <= self.target

    def is_due(self, snapshot: Snapshot) -> bool:
        return bool(snapshot.stop_reason) or snapshot.position >= self.target

    def play(self, session: Session, seconds: float) -> bool:
        """Goes on to the next change. False if there is no further to go in plain sight."""
        if self.make_changes() or self.run.stop_reason:
            return False
        epochs = max((self.recorded.epoch - self.run.position.epoch) / seconds, _FEWEST_EPOCHS_A_SECOND)
        self._rate = self._rate or epochs * self.run.trainer.samples.train_rows
        session.play_to(self.target, self._rate)
        return True


class Replayer:
    """Trains each run once, and goes on from the furthest point of it that is known."""

    def __init__(self, lesson: str) -> None:
        self._lesson = lesson
        self._done: list[tuple[RecordedRun, Record]] = []
        self._under_way: list[Replay] = []

    def replay(self, recorded: RecordedRun, run: Run | None = None) -> Replay:
        experiments = experiments_of(recorded, self._lesson)
        if run is None:
            known = [record for each, record in self._done if each.leads_to(recorded)]
            furthest = max(known, key=lambda each: (each.end.state.position, len(each.changes)), default=None)
            # Records of one run share their start, which is how a timeline knows its future.
            start = next((record.start for each, record in self._done if each.start == recorded.start), experiments[0])
            run = Run.resumed(furthest) if furthest else Run(start)
        return Replay(recorded, experiments, run)

    def adopt(self, replay: Replay) -> None:
        """Takes over a run that was trained in plain sight, to save training it twice."""
        self._under_way.append(self.replay(replay.recorded, Run.resumed(replay.run.record())))

    def has(self, run: Run | None) -> bool:
        """Whether that run is just as the lesson makes it."""
        known = [record for _each, record in self._done] + [each.run.record() for each in self._under_way]
        return run is not None and any(
            len(each.changes) == len(run.changes)
            and [change.edits for change in each.changes] == [change.edits for change in run.changes]
            and each.shows(run.start, tuple(run.changes), run.position)
            for each in known
        )

    def prepare(self, runs: Iterable[RecordedRun], deadline: float = math.inf) -> bool:
        """Trains for a slice of time. Returns whether they are all done."""
        deadline = min(deadline, time.perf_counter() + SLICE_SECONDS)
        for recorded in map(_unnamed, runs):
            if self._record(recorded):
                continue
            replay = next((each for each in self._under_way if each.recorded == recorded), None)
            if replay is None:
                self._under_way.append(replay := self.replay(recorded))
            while not replay.make_changes():
                replay.run.advance(replay.target)
                if time.perf_counter() > deadline:
                    return False
            self._under_way = [each for each in self._under_way if each.recorded != recorded]
            self._done.append((recorded, replay.run.record()))
        return True

    def _record(self, recorded: RecordedRun) -> Record | None:
        wanted = _unnamed(recorded)
        return next((record for each, record in self._done if each == wanted), None)

    def moment(self, step: LessonStep) -> Moment:
        """Its runs must have been prepared."""

        def record(recorded: RecordedRun | None) -> Record:
            found = self._record(recorded) if recorded else None
            assert found
            return found

        experiment = record(step.run).experiment
        around = Surroundings(
            earlier=tuple(record(each).for_keeping() for each in step.earlier),
            future=record(step.future) if step.future else None,
            lesson_runs=tuple(Kept(each.name, record(each).for_keeping(), each.raced) for each in step.kept),
            asked=rows_ahead(experiment.problem, step.ahead) if step.ahead else None,
        )
        return Moment(experiment, record(step.run), around)
