"""The facts about one moment of a run that the checks for faults share. Each is worked out only if it is asked for."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bpsim.data.builtin import DATASETS
from bpsim.data.scaling import Scaling
from bpsim.lab.diagnosis.baselines import noise_share, unexplained
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.tuning import last_tuning, tuned
from bpsim.lab.runs.labels import label_changes
from bpsim.lab.snapshot import Snapshot

Fix = dict[str, Any]
"""Settings to change. With none, only the starting weights change."""

_MOST_ROWS, _MOST_CELLS = 500, 100_000
_TOLERATED = 0.05  # of the variance, beyond what noise accounts for
_FEWEST_EPOCHS, _AMPLE_EPOCHS = 20, 500
_DEAD_ENDS = ("gradient", "damping")


@dataclass(frozen=True)
class Symptom:
    """What the check for a fault has found."""

    template: str
    """A sentence marked with N_, so that it can be shown in any language."""
    numbers: dict[str, Any]
    fixes: list[Fix]
    """The smallest and most telling change first."""


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """Not every nth row, which could follow a pattern in the table."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


class Case:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.experiment = snapshot.exact(), snapshot.experiment
        self.data, self.design, self.training = self.experiment.data, self.experiment.design, self.experiment.training
        self.samples, self.classes = snapshot.problem.samples, bool(snapshot.problem.dataset.classes)
        self.epoch, self.error = snapshot.position.epoch, snapshot.errors[0]
        # Settings that were changed after the stop have not been tried yet.
        untried = any(change.position >= snapshot.position for change in snapshot.changes if change.after_stop)
        self.stop = None if untried or snapshot.future else snapshot.stop_reason
        self.succeeded = snapshot.stop_reason == "goal"
        self._most_rows = min(_MOST_ROWS, _MOST_CELLS // self.samples.width)
        rows = _thinned(np.arange(self.samples.train_rows), self._most_rows)
        self.inputs, self.targets = self.samples.inputs_of(rows).astype(float), self.samples.targets[rows]
        """Some of the training rows, as the network sees them."""

    # The data

    @property
    def all_targets(self) -> np.ndarray:
        return self.samples.targets[: self.samples.train_rows]

    @cached_property
    def largest_input(self) -> float:
        return float(np.abs(self.snapshot.problem.input_ranges).max())

    @property
    def raw_inputs(self) -> bool:
        return self.data.scale_inputs == "none" and self.largest_input > 3

    @property
    def scaled_inputs(self) -> Fix:
        """The usual cure for `raw_inputs`."""
        return {"scale_inputs": "pixels" if self.snapshot.problem.dataset.image_shape else "range"}

    @cached_property
    def standard_inputs(self) -> np.ndarray:
        return Scaling.standard(self.inputs).apply(self.inputs)

    @cached_property
    def tolerated(self) -> float:
        """The share of the variance that a sound network may leave unexplained."""
        data, inputs = self.data, self.inputs
        if data.dataset:
            exact = DATASETS[data.dataset].truth_table or (data.uses("noise") and not data.noise)
        else:
            exact = len(inputs) == 2 ** inputs.shape[1] == len(np.unique(inputs > inputs.mean(axis=0), axis=0))
        return _TOLERATED + (0 if exact else 2 * noise_share(self.standard_inputs, self.targets))

    # The network

    @cached_property
    def unexplained(self) -> float:
        return unexplained(self.snapshot.network.predict(self.inputs), self.targets)

    @cached_property
    def held_out(self) -> tuple[np.ndarray, np.ndarray]:
        """The network's answers and the targets, for some of the rows that it was not trained on."""
        rows = _thinned(np.arange(self.samples.train_rows, self.samples.rows), self._most_rows)
        return self.snapshot.network.predict(self.samples.inputs_of(rows)), self.samples.targets[rows]

    @cached_property
    def poor(self) -> bool:
        """The first test saves estimating the noise for a good fit."""
        return self.unexplained > _TOLERATED and self.unexplained > self.tolerated

    # The run

    @cached_property
    def usual(self) -> Experiment:
        """The settings that came with this lesson or data."""
        lesson, data = self.experiment.lesson, self.data
        if data.table and not lesson:
            return Experiment.plain(data.table, **(last_tuning(data.table) or tuned(data.table)).settings)
        return Experiment.create(lesson=lesson) if lesson else Experiment.create(dataset=data.dataset)

    @cached_property
    def since(self) -> int:
        """The epoch from which the run has gone on as it is now."""
        return max((epoch for epoch, _label in label_changes(self.snapshot.start, self.snapshot.changes)), default=0)

    @cached_property
    def ended_badly(self) -> bool:
        """With frozen weights, a poor result is the user's own experiment."""
        if self.stop in (None, "goal", "interrupted") or self.experiment.frozen:
            return False
        return self.stop == "diverged" or (self.epoch - self.since >= 1 and self.poor)

    @cached_property
    def failed(self) -> bool:
        """It ended badly, and not for being given only a few epochs."""
        if not self.ended_badly or self.stop in ("diverged", *_DEAD_ENDS):
            return self.ended_badly
        return self.epoch - self.since >= max(_FEWEST_EPOCHS, min(_AMPLE_EPOCHS, self.usual.training.epochs // 2))

    @property
    def dead_end(self) -> bool:
        return self.stop in _DEAD_ENDS

    def errors_from(self, share: float) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest training error in each bucket, from this share of the way since the last change."""
        curve = self.snapshot.curve
        assert curve is not None
        first = min(math.ceil((self.since + share * (self.epoch - self.since)) / curve.width), len(curve.low) - 1)
        return curve.low[first:, 0], curve.high[first:, 0]
