"""Trains rival settings from the same seeds, within an amount of work that does not depend on the clock."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bpsim.lab.diagnosis.case import Fix
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.trial import run_trial, with_seed
from bpsim.progress import Progress

WORK = 3e9
"""For one search, in units of roughly a nanosecond on a laptop."""

_WORK_PER_START = 1e6


def estimated_work(experiment: Experiment, epochs: int | None = None) -> float:
    """For one start that lasts so many epochs, or to its limit."""
    training, samples = experiment.training, experiment.problem.samples
    weights = experiment.weight_count
    updates = samples.train_rows / min(training.batch_size or samples.train_rows, samples.train_rows)
    epoch = samples.rows * (20 + 0.35 * weights) + updates * (100 + 0.5 * weights)
    if training.traits.least_squares:
        epoch += samples.train_rows * (200 + 0.15 * weights**2) + 0.05 * weights**3
    return _WORK_PER_START + epoch * (training.epochs if epochs is None else epochs)


@dataclass(eq=False)
class Entrant:
    fix: Fix
    experiment: Experiment
    seeds: list[int] = field(default_factory=list)
    reached: list[bool] = field(default_factory=list)
    qualities: list[float] = field(default_factory=list)
    """Accuracy or R² in the user's units, which no scaling or loss can flatter."""

    @property
    def success(self) -> float:
        return statistics.fmean(self.reached)

    @property
    def quality(self) -> float:
        """The median, or the lower of the two in the middle."""
        return statistics.median_low(self.qualities)


class Contest:
    def __init__(self, progress: Progress, part: str) -> None:
        """`part` is the part of the data that judges."""
        self._progress, self._part, self.spent = progress, part, 0.0

    def train_rounds(self, entrants: Sequence[Entrant], seeds: Iterable[int], until: float, at_least: int = 1) -> None:
        """A round for each seed, while another like the last fits into that share of the `WORK`."""
        last = 0.0
        for count, seed in enumerate(seeds):
            if count >= at_least and self.spent + last > until * WORK:
                return
            before = self.spent
            for entrant in entrants:
                self._start(entrant, seed % 2**32)
            last = self.spent - before

    def _start(self, entrant: Entrant, seed: int) -> None:
        trial = run_trial(with_seed(entrant.experiment, seed), lambda: self._progress(min(1, self.spent / WORK)))
        self.spent += estimated_work(entrant.experiment, trial.epochs)
        entrant.seeds.append(seed)
        entrant.reached.append(trial.reached_goal)
        entrant.qualities.append(getattr(trial, f"{self._part}_score") or 0.0)
