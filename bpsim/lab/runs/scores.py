"""How good a network's answers are, in the user's own units. Each figure is worked out when it is asked for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from bpsim.data.baseline import Baseline
from bpsim.data.dataset import Dataset, class_numbers
from bpsim.data.splitting import Split
from bpsim.i18n import N_
from bpsim.lab.experiments.problem import Problem

PART_LABELS = {"train": N_("train"), "validation": N_("validation"), "test": N_("test")}

_CLEAR_GAIN = 2.0  # standard errors
_PLAINLY_LESS = 0.25  # of the baseline's error, which needs no statistics


@dataclass(frozen=True, eq=False, repr=False)
class _Answers(ABC):
    outputs: np.ndarray
    targets: np.ndarray
    names: tuple[str, ...]
    """Of the classes, or of the targets."""
    trivial: Baseline | None = None
    same_units: bool = True

    @property
    def rows(self) -> int:
        return len(self.targets)

    @cached_property
    def baseline(self) -> Self:
        """The same scores for the answers that need no network."""
        assert self.trivial is not None
        return type(self)(self.trivial.outputs, self.targets, self.names, None, self.same_units)

    @property
    def baseline_name(self) -> str:
        return self.trivial.name if self.trivial else ""

    def _clearly_less(self, own: np.ndarray, other: np.ndarray) -> bool:
        """Whether the rows' errors are smaller than the baseline's by more than luck would explain."""
        gains, rows = other - own, self.rows / (self.trivial.copies if self.trivial else 1)
        return bool(own.sum() < _PLAINLY_LESS * other.sum() or gains.mean() * rows**0.5 > _CLEAR_GAIN * gains.std())

    @abstractmethod
    def figures(self) -> dict[str, Any]: ...

    def as_dict(self) -> dict[str, Any]:
        return {
            **self.figures(),
            "rows": self.rows,
            "baseline": {"name": self.baseline_name, **self.baseline.figures()},
        }

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.figures()})"


def _listed(values: np.ndarray) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.tolist()]


def varying(columns: np.ndarray) -> np.ndarray:
    """True for each column that is not constant."""
    return np.ptp(columns, axis=0) > 0


class QuantityScore(_Answers):
    """Each array has an entry per target. NaN is undefined: R² of a constant target, or an error relative to 0."""

    @cached_property
    def _misses(self) -> np.ndarray:
        return np.abs(np.clip(self.outputs - self.targets, -1e140, 1e140))

    @cached_property
    def _relative(self) -> np.ndarray:
        return self._misses / np.where(np.abs(self.targets) > 1e-150, np.abs(self.targets), np.nan)

    @cached_property
    def rmse_by_output(self) -> np.ndarray:
        return np.sqrt(np.mean(self._misses**2, axis=0))

    @cached_property
    def r2_by_output(self) -> np.ndarray:
        squares = np.mean(self._misses**2, axis=0)
        variance = np.maximum(self.targets.var(axis=0), np.maximum(squares, 1) * 1e-300)  # the floor keeps R² finite
        return np.where(varying(self.targets), 1 - squares / variance, np.nan)

    @property
    def mae_by_output(self) -> np.ndarray:
        return self._misses.mean(axis=0)

    @property
    def mape_by_output(self) -> np.ndarray:
        return self._relative.mean(axis=0)

    @property
    def largest_relative_by_output(self) -> np.ndarray:
        return self._relative.max(axis=0)

    @property
    def r2(self) -> float | None:
        """The mean over the targets that vary. None if none does, as with a single row."""
        defined = self.r2_by_output[varying(self.targets)]
        return float(defined.mean()) if len(defined) else None

    @property
    def headline(self) -> float:
        """For ranking runs, not for show: without an R², all rank the same."""
        return self.r2 or 0.0

    @property
    def rmse(self) -> float | None:
        """None for targets that may be in different units, as is `mae`."""
        return float(np.sqrt(np.mean(self.rmse_by_output**2))) if self.same_units else None

    @property
    def mae(self) -> float | None:
        return float(self.mae_by_output.mean()) if self.same_units else None

    @property
    def mape(self) -> float | None:
        return _listed(self.mape_by_output.mean(keepdims=True))[0]

    @cached_property
    def beats_baseline(self) -> bool:
        unit = np.maximum(self.baseline.rmse_by_output, 1e-100)
        own, other = (np.sum(np.minimum(each._misses / unit, 1e30) ** 2, axis=1) for each in (self, self.baseline))
        return self._clearly_less(own, other)

    @property
    def trails_baseline(self) -> bool:
        return bool((self.rmse_by_output > self.baseline.rmse_by_output).all())

    def figures(self) -> dict[str, Any]:
        names = [f"{name}_by_output" for name in ("r2", "rmse", "mae", "mape", "largest_relative")]
        whole = {"r2": self.r2, "rmse": self.rmse, "mae": self.mae, "mape": self.mape}
        return whole | {name: _listed(getattr(self, name)) for name in names}


class ClassScore(_Answers):
    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts, with a row for each true class and a column for each answer."""
        count = len(self.names)
        cells = np.bincount(class_numbers(self.targets) * count + class_numbers(self.outputs), minlength=count * count)
        return cells.reshape(count, count)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    headline = accuracy

    @property
    def recall(self) -> dict[str, float | None]:
        """The share of each class that is found. None for a class without rows here."""
        found, counts = self.confusion.diagonal().tolist(), self.confusion.sum(axis=1).tolist()
        return {name: hits / rows if rows else None for name, hits, rows in zip(self.names, found, counts, strict=True)}

    @cached_property
    def beats_baseline(self) -> bool:
        """Row for row, or with every class counting the same: finding a rare class may cost some accuracy."""
        labels = class_numbers(self.targets)
        own, other = (1.0 * (class_numbers(each.outputs) != labels) for each in (self, self.baseline))
        counts = self.confusion.sum(axis=1)
        found, counts = self.confusion.diagonal()[counts > 0], counts[counts > 0]
        gain = (found / counts).sum() - (self.baseline.confusion.diagonal().any() and 1)
        shares, copies = (found + 1) / (counts + 2), self.trivial.copies if self.trivial else 1
        luck = np.sqrt(np.sum(shares * (1 - shares) / counts) * copies)
        return self._clearly_less(own, other) or bool(len(counts) > 1 and gain > _CLEAR_GAIN * luck)

    @property
    def trails_baseline(self) -> bool:
        return not self.beats_baseline and self.accuracy < self.baseline.accuracy

    def figures(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy, "confusion": self.confusion.tolist(), "recall": self.recall}


Score = QuantityScore | ClassScore


def score(
    outputs: np.ndarray, targets: np.ndarray, dataset: Dataset, baseline: Baseline | None = None, own: bool = False
) -> Score:
    """`own` says that the targets are columns of the user's table, each in a unit of its own."""
    if dataset.classes:
        return ClassScore(outputs, targets, dataset.classes, baseline)
    return QuantityScore(outputs, targets, dataset.target_names, baseline, not own or targets.shape[1] == 1)


def score_parts(
    outputs: np.ndarray, dataset: Dataset, split: Split, baseline: Baseline, own: bool = False
) -> dict[str, Score]:
    """A score for each part that has rows."""
    return {
        part: score(
            outputs[rows], dataset.targets[rows], dataset, baseline._replace(outputs=baseline.outputs[rows]), own
        )
        for part, rows in split._asdict().items()
        if len(rows)
    }


def score_problem(outputs: np.ndarray, problem: Problem) -> dict[str, Score]:
    return score_parts(outputs, problem.dataset, problem.split, problem.baseline, problem.choice.table is not None)
