"""What is on show: an experiment, its run so far, and the curves beside it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bpsim.data.table import Table
from bpsim.engine.trainer import Position
from bpsim.lab.experiments.choices import Choices
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.runs.kept import Kept
from bpsim.lab.runs.record import Change, Record, training_work

_REAL_SECONDS = 30.0  # a run at automatic speed takes about half of this
_REAL_WORK = 1e10  # some seconds flat out


@dataclass(frozen=True)
class Surroundings:
    """All that belongs to a moment besides its run."""

    earlier: tuple[Record, ...] = ()
    """Runs to compare with, the latest last."""
    future: Record | None = None
    """The whole run, while the timeline is wound back."""
    lesson_runs: tuple[Kept, ...] = ()
    """Those that a lesson has kept. They come and go with its steps."""
    lesson_step: int = 0
    """The step of a lesson that it comes from."""
    out_of_scene: frozenset[Kept] = frozenset()
    """The user's own kept runs that would get in the way of a lesson's step."""
    choices: Choices = field(default_factory=Choices)
    before_cut: Mapping[Weight, float] = field(default_factory=dict)
    """What cut weights go back to."""
    asked: Table | None = None
    """New rows that the user has had predicted, which the result and the report show."""
    in_project: bool = False
    """It has been saved, or has been on the shelf."""
    origin: object = field(default_factory=object)
    """The same for all moments of one piece of work. Loading other data or opening a project starts another."""


class Standing(NamedTuple):
    """How far a run has got. Runs are repeatable, so this tells moments apart without a look at their weights."""

    experiment: Experiment
    position: Position = Position(0)
    changes: tuple[Change, ...] = ()
    seconds: float = 0.0

    @classmethod
    def of(cls, record: Record) -> "Standing":
        return cls(record.experiment, record.end.state.position, record.changes, record.end.seconds)

    @property
    def took_real_time(self) -> bool:
        return self.seconds >= _REAL_SECONDS or training_work(self.experiment, self.position.epoch) >= _REAL_WORK

    @property
    def is_costly(self) -> bool:
        """It holds more than starting again would bring back at once."""
        return self.took_real_time or any(change.edits for change in self.changes)

    def whole(self, around: Surroundings) -> "Standing":
        """Of the whole run, even if the timeline is wound back."""
        return Standing.of(around.future) if around.future else self

    def is_touched(self, around: Surroundings) -> bool:
        """Whether anything has happened since the data or the lesson was opened."""
        experiment = self.experiment
        return any(self.whole(around).position) or experiment != _as_opened(experiment.data.dataset, experiment.lesson)

    def is_own(self, around: Surroundings) -> bool:
        """The one rule for what must not be lost. The rest is a glance at built-in data."""
        experiment = self.experiment
        if (experiment.data.table and not experiment.lesson) or experiment.has_own_weights:
            return True
        return self.whole(around).is_costly or (around.in_project and self.is_touched(around))

    def identity(self, around: Surroundings) -> tuple[object, ...]:
        return self.experiment, self.position, self.changes, around.earlier, around.future, around.asked


@functools.lru_cache(maxsize=64)
def _as_opened(dataset: str | None, lesson: str | None) -> Experiment:
    return Experiment.create(lesson=lesson) if lesson else Experiment.create(dataset=dataset)


@dataclass(frozen=True, eq=False)
class Moment:
    experiment: Experiment
    record: Record | None = None
    """None if the engine had not loaded."""
    around: Surroundings = field(default_factory=Surroundings)

    @property
    def standing(self) -> Standing:
        return Standing.of(self.record) if self.record else Standing(self.experiment)

    @property
    def identity(self) -> tuple[object, ...]:
        return self.standing.identity(self.around)

    @property
    def records(self) -> list[Record]:
        around = self.around
        kept = (each.record for each in around.lesson_runs)
        return [record for record in (self.record, around.future, *around.earlier, *kept) if record]
