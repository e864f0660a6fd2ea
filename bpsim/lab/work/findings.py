"""The kept runs, sweeps and new rows that go with what is on show, for the plots and the report."""

from dataclasses import dataclass
from typing import Self

from bpsim.data.table import Table
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.asked_rows import fitted
from bpsim.lab.runs.kept import MOST_KEPT, Kept, starting_line
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.moment import Surroundings
from bpsim.lab.work.shelf import Shelf


@dataclass(frozen=True)
class Findings:
    kept: tuple[Kept, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    asked: Table | None = None
    """New rows to predict, if they fit the data."""

    @classmethod
    def of(cls, experiment: Experiment, around: Surroundings, shelf: Shelf) -> Self:
        family, by_lesson = experiment.family, around.lesson_runs
        own = [
            each for each in shelf.all(Kept) if each.record.start.family == family and each not in around.out_of_scene
        ]
        own = [each for each in own if not any(each.record.same_run(other.record) for other in by_lesson)]
        races = [each.race for each in own if each.raced]
        race = starting_line(experiment) if starting_line(experiment) in races else next(reversed(races), None)
        own = [each for each in own if each.race in (None, race)]
        sweeps = [each for each in shelf.all(Sweep) if each.base.family == family and each.done]
        table, asked = experiment.data.table, around.asked
        return cls((*by_lesson, *own)[-MOST_KEPT:], tuple(sweeps), fitted(table, asked) if table and asked else None)

    def __bool__(self) -> bool:
        return bool(self.kept or self.sweeps)
