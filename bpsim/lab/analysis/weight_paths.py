"""The way that the weights have come, read from a run's checkpoints."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bpsim.engine.inspection import Inspection, weight_indices
from bpsim.engine.network import Network
from bpsim.lab.experiments.weight_edits import Weight, cell, weight_value
from bpsim.lab.runs.record import Checkpoint, Record
from bpsim.lab.snapshot import Snapshot

_MOST_GRADIENT_WORK = 1e9  # weights × samples, over all the checkpoints


class WeightPaths:
    """For networks of one shape."""

    def __init__(self, network: Network) -> None:
        self._indices = weight_indices(network)
        self._gradient_sizes: weakref.WeakKeyDictionary[Checkpoint, list[float]] = weakref.WeakKeyDictionary()

    def index(self, network: Network, weight: Weight) -> int:
        return int(self._indices[weight.layer][cell(network, weight)])

    def _rows(self, network: Network, weights: Sequence[Weight], points: Sequence[Checkpoint]) -> list[np.ndarray]:
        indices = np.array([self.index(network, weight) for weight in weights], int)
        # Not `take`, which would give up the GIL at every checkpoint and wait to get it back.
        return [point.state.arrays["weights"][indices] for point in points]

    def paths(
        self, snapshot: Snapshot, weights: Sequence[Weight], whole: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Epochs, and a row of these weights for each: up to now, or with `whole` on through any future."""
        future, network = snapshot.future if whole else None, snapshot.network
        if future:
            return self.path_of(future, weights)
        points = snapshot.checkpoints
        epochs, rows = [point.state.position.epoch for point in points], self._rows(network, weights, points)
        epochs.append(snapshot.position.epoch + snapshot.position.sample / snapshot.problem.samples.train_rows)  # type: ignore[arg-type]
        rows.append(np.array([weight_value(network, weight) for weight in weights]))
        return np.array(epochs, float), np.nan_to_num(np.array(rows))

    def path_of(self, record: Record, weights: Sequence[Weight]) -> tuple[np.ndarray, np.ndarray]:
        """The same for another run."""
        points, rows = (*record.checkpoints, record.end), record.start.problem.samples.train_rows
        epochs = [epoch + sample / rows for epoch, sample in (point.state.position for point in points)]
        return np.array(epochs), np.nan_to_num(np.array(self._rows(record.untrained, weights, points), float))

    def gradient_sizes(self, snapshot: Snapshot, check: Callable[[], None]) -> tuple[np.ndarray, np.ndarray]:
        """Epochs, and for each the length of every layer's gradient over the training rows."""
        points, samples = (snapshot.future or snapshot).checkpoints, snapshot.problem.samples
        stride = 1
        while len(points) / stride > max(
            4, min(64, _MOST_GRADIENT_WORK / (samples.rows * snapshot.network.weight_count))
        ):
            stride *= 2

        def sizes(network: Network) -> list[float]:
            check()
            with np.errstate(all="ignore"):
                return [
                    float(np.linalg.norm(g))
                    for g in Inspection(network, samples, snapshot.experiment.training).gradient
                ]

        found = {}
        for point in points[::stride]:
            if point not in self._gradient_sizes:
                weights = [point.state.arrays["weights"][indices] for indices in self._indices]
                self._gradient_sizes[point] = sizes(replace(snapshot.network, weights=weights))
            found[point.state.position.epoch] = self._gradient_sizes[point]
        found[snapshot.position.epoch] = sizes(snapshot.network)
        return np.array(sorted(found), float), np.nan_to_num(np.array([found[epoch] for epoch in sorted(found)]))


def most_moved(snapshot: Snapshot, count: int) -> list[Weight]:
    """The weights that training has changed most. Before any training, the largest."""
    network = snapshot.network
    moves = [
        np.abs(now - then) + 1e-9 * np.abs(now)
        for now, then in zip(network.weights, snapshot.untrained.weights, strict=True)
    ]
    ranked = []
    for layer, move in enumerate(moves):
        top = np.argpartition(-move.ravel(), min(count, move.size - 1))[:count]
        for neuron, column in zip(*np.unravel_index(top, move.shape), strict=True):
            ranked.append((move[neuron, column], Weight(layer, int(neuron), int(column) + (not network.bias))))
    return [weight for _move, weight in sorted(ranked, reverse=True)[:count]]
