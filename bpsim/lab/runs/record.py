"""A run as a value: enough to rebuild any moment of it, bit for bit."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from bpsim.engine.job_record import LARGEST_ERROR
from bpsim.engine.network import Network
from bpsim.engine.search import SearchResult
from bpsim.engine.trainer import Position, State
from bpsim.engine.training_settings import Training
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Edits, Weight
from bpsim.lab.runs.curve import Curve

_MOST_KEPT_BYTES = 48 * 10**6
_WORK_PER_SAMPLE = 400  # a sample takes as long as this many weights, however small the network


def training_work(experiment: Experiment, epochs: int) -> float:
    """Weights × samples. Some billions of them take a second."""
    weights = experiment.weight_count
    return experiment.problem.target_samples.rows * epochs * (weights + _WORK_PER_SAMPLE)


@dataclass(frozen=True, eq=False)
class Change:
    """Something that was changed during the run."""

    position: Position
    training: Training
    """The settings from then on."""
    frozen: frozenset[Weight]
    """The frozen weights from then on."""
    edits: Edits
    after_stop: bool = False
    """The run had stopped there, perhaps by going back from a diverging epoch."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    state: State
    changes: int
    """How many of the record's changes had been made."""
    seconds: float


@dataclass(frozen=True, eq=False)
class Record:
    start: Experiment
    changes: tuple[Change, ...]
    checkpoints: tuple[Checkpoint, ...]
    """At evenly spaced epochs. The first is the starting state."""
    end: Checkpoint
    curve: Curve
    engine: str
    """Another engine rounds differently, so only this one can rebuild the moments between checkpoints."""
    parent: "Record | None" = None
    """The run that this one branched from."""
    search: SearchResult | None = None
    """The finished search that gave the starting weights."""

    def experiment_after(self, changes: int) -> Experiment:
        last = self.changes[changes - 1] if changes else None
        return replace(self.start, training=last.training, frozen=last.frozen) if last else self.start

    @functools.cached_property
    def experiment(self) -> Experiment:
        return self.experiment_after(len(self.changes))

    @property
    def changes_in_effect(self) -> tuple[Change, ...]:
        """Without those made at the very end, which no training has followed."""
        return tuple(change for change in self.changes if change.position < self.end.state.position)

    @functools.cached_property
    def as_trained(self) -> Experiment:
        """The settings that the run last trained with."""
        return self.experiment_after(len(self.changes_in_effect))

    @functools.cached_property
    def as_begun(self) -> Experiment:
        """With any changes that were made before the first update."""
        return self.experiment_after(sum(not any(change.position) for change in self.changes))

    def same_run(self, other: "Record") -> bool:
        return self.shows(other.start, other.changes, other.end.state.position)

    def shows(self, start: Experiment, changes: tuple[Change, ...], position: Position) -> bool:
        """Whether this is that very run, trained as far. Runs are repeatable, so the weights need no comparing."""
        if position != self.end.state.position or start != self.start:
            return False
        own, others = ([vars(each) for each in some if each.position < position] for some in (self.changes, changes))
        return own == others

    @functools.cached_property
    def untrained(self) -> Network:
        """Views of the first checkpoint, since a copy of a large network would cost as much again."""
        network = self.start.starting_network()
        return replace(network, weights=network.layout().matrices(self.checkpoints[0].state.arrays["weights"]))

    @functools.cached_property
    def size(self) -> int:
        """In bytes, roughly, and without the data."""
        arrays = sum(point.state.size for point in (*self.checkpoints, self.end)) + 3 * self.curve.first.nbytes
        return (
            arrays + (self.start.weights.size if self.start.weights else 0) + (self.parent.size if self.parent else 0)
        )

    def for_keeping(self) -> "Record":
        """Whole, unless it is very large. Then its two ends stay, and its curves."""
        if self.size <= _MOST_KEPT_BYTES:
            return self
        end = replace(self.end, state=self.end.state.without_memory())
        return replace(self, checkpoints=self.checkpoints[:1], end=end, parent=None, engine="")

    @property
    def replay_work(self) -> float:
        """Weights × samples to train through from one checkpoint to the next."""
        return training_work(self.start, self.curve.epochs) / len(self.checkpoints)

    @property
    def sample_errors(self) -> np.ndarray:
        return np.fmin(
            self.end.state.arrays["presented"][: self.start.problem.target_samples.train_rows], LARGEST_ERROR
        )
