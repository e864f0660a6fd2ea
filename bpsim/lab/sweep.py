"""A sweep as a value: many runs of each combination of settings, and what they add up to."""

import functools
import itertools
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bpsim.errors import InputError
from bpsim.i18n import _, ngettext
from bpsim.lab.experiment import Experiment
from bpsim.lab.sweep_settings import Varied, combined, setting_label, value_label
from bpsim.lab.sweep_table import summary
from bpsim.lab.trials import CURVE_RANGE, MARKS, Trial, marks_within, with_seed

MOST_RUNS = 20_000
MOST_SWEEPS = 5
"""How many a piece of work keeps."""

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


class Spread(NamedTuple):
    """The lower quartile, the median and the upper quartile."""

    low: float
    median: float
    high: float


def combinations(varied: Varied) -> list[dict[str, Any]]:
    return [dict(zip(varied, values, strict=True)) for values in itertools.product(*varied.values())]


def wilson_interval(successes: int, runs: int) -> tuple[float, float]:
    """The 95% confidence interval of a rate. Unlike rate ± 2 errors, it holds near 0% and 100% too."""
    centre = (successes + _Z**2 / 2) / (runs + _Z**2)
    reach = _Z * math.sqrt(successes * (runs - successes) / runs + _Z**2 / 4) / (runs + _Z**2)
    return centre - reach if successes else 0.0, centre + reach if successes < runs else 1.0


@dataclass(frozen=True, eq=False)
class Cell:
    """One combination of the varied settings."""

    settings: dict[str, Any]
    experiment: Experiment | None
    """None if the combination cannot work."""
    trials: tuple[Trial, ...] = ()
    """For the sweep's first seeds, without gaps: runs that end early would otherwise count for too much."""

    @property
    def label(self) -> str:
        return ", ".join(value_label(name, value) for name, value in self.settings.items())

    @functools.cached_property
    def reached_goal(self) -> int:
        return sum(trial.reached_goal for trial in self.trials)

    @property
    def success_rate(self) -> float | None:
        return self.reached_goal / len(self.trials) if self.trials else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson_interval(self.reached_goal, len(self.trials)) if self.trials else None

    def spread(self, measure: str) -> Spread | None:
        """Of one of a Trial's numbers. That of `epochs` is over the runs that reached the goal."""
        if measure not in self._spreads:
            trials = [trial for trial in self.trials if trial.reached_goal] if measure == "epochs" else self.trials
            values = [value for trial in trials if (value := getattr(trial, measure)) is not None]
            self._spreads[measure] = Spread(*np.percentile(values, [25, 50, 75]).tolist()) if values else None
        return self._spreads[measure]

    @functools.cached_property
    def _spreads(self) -> dict[str, Spread | None]:
        return {}

    @functools.cached_property
    def band(self) -> tuple[np.ndarray, np.ndarray]:
        """Epochs, and a row of errors for each part of a Spread. A run that has ended keeps its last error."""
        longest = max(trial.epochs for trial in self.trials)
        epochs = np.append(MARKS[: marks_within(longest)], longest)
        errors = np.clip([trial.error for trial in self.trials], *CURVE_RANGE)[:, None].repeat(len(epochs), axis=1)
        lengths = np.array([len(trial.curve) for trial in self.trials])
        errors[np.arange(len(epochs)) < lengths[:, None]] = np.concatenate([trial.curve for trial in self.trials])
        return epochs, np.percentile(errors, [25, 50, 75], axis=0)

    def experiment_of(self, trial: Trial) -> Experiment:
        """The experiment that repeats one of the trials."""
        assert self.experiment is not None
        return with_seed(self.experiment, trial.seed)


@dataclass(frozen=True, eq=False)
class Sweep:
    base: Experiment
    varied: Varied
    """None, one or two settings, each with its values."""
    seeds: range
    cells: tuple[Cell, ...]
    """Every combination, with the last setting changing fastest."""

    def __repr__(self) -> str:
        return f"Sweep({self.title!r})"

    @property
    def done(self) -> int:
        return sum(len(cell.trials) for cell in self.cells)

    @property
    def total(self) -> int:
        return len(self.seeds) * len(self.experiments)

    @property
    def complete(self) -> bool:
        return self.done == self.total

    @property
    def experiments(self) -> list[Experiment]:
        return [cell.experiment for cell in self.cells if cell.experiment]

    @property
    def has_goal(self) -> bool:
        return any(experiment.training.goal > 0 for experiment in self.experiments)

    @property
    def has_test(self) -> bool:
        return any(experiment.data.test > 0 for experiment in self.experiments)

    @property
    def error_label(self) -> str:
        """Empty where the cells measure their errors differently."""
        labels = {experiment.training.error_label for experiment in self.experiments}
        return labels.pop() if len(labels) == 1 else ""

    @functools.cached_property
    def classes(self) -> bool:
        return bool(self.base.problem.dataset.classes)

    @property
    def title(self) -> str:
        seeds = ngettext("{count:,} seed", "{count:,} seeds", len(self.seeds)).format(count=len(self.seeds))
        details = {"data": self.base.data.title, "settings": " × ".join(map(setting_label, self.varied))}
        title = _("{data}: {settings}, {seeds}") if self.varied else _("{data}: {seeds}")
        title = title.format(seeds=seeds, **details)
        return title if self.complete else _("{title} (unfinished)").format(title=title)

    def refusal(self, cell: Cell) -> str:
        """Why the cell has no runs, in the present language. Empty if it can have them."""
        try:
            cell.experiment or combined(self.base, cell.settings)
        except InputError as error:
            return str(error)
        return ""

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and a row of plain text for each cell."""
        return summary(self)

    def as_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        seeds = {"first_seed": self.seeds.start, "seeds": len(self.seeds)}
        return {**seeds, "complete": self.complete, "cells": [self._cell_as_dict(cell) for cell in self.cells]}

    def _cell_as_dict(self, cell: Cell) -> dict[str, Any]:
        entry = {
            "settings": cell.settings,
            "runs": len(cell.trials),
            "reached_goal": cell.reached_goal,
            "success_rate": cell.success_rate,
            "success_interval": cell.interval,
        }
        quality = "accuracy" if self.classes else "r2"
        names = {"train_score": quality, "test_score": f"test_{quality}"}
        for measure in ("epochs", "error", "test_error", "train_score", "test_score"):
            spread, name = cell.spread(measure), names.get(measure, measure)
            entry[f"median_{name}"] = spread and spread.median
            entry[f"{name}_quartiles"] = spread and (spread.low, spread.high)
        stop_reasons = dict(Counter(trial.stop_reason for trial in cell.trials))
        return entry | {"stop_reasons": stop_reasons, "refusal": self.refusal(cell) or None}
