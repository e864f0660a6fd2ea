"""The training error of the weights on show. The log has only that of the last whole epoch."""

import time
import weakref

from bpsim.engine.inspection import Inspection, weight_indices
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.lab.snapshot import Snapshot

_MOST_WORK = 1e6  # weights × samples, since the window's thread does it
_SLOW_EPOCH_SECONDS = 0.3
_MOST_POINTS = 200
_known: weakref.WeakKeyDictionary[Snapshot, float] = weakref.WeakKeyDictionary()


def is_of_last_epoch(snapshot: Snapshot) -> bool:
    """Whether `present_error` lags, as it does within an epoch while training runs, or on large data."""
    work = snapshot.network.weight_count * snapshot.problem.samples.train_rows
    return bool(snapshot.position.sample) and (snapshot.record is None or work > _MOST_WORK)


def _measure(snapshot: Snapshot) -> float:
    network = snapshot.network
    seen = Inspection(network, snapshot.problem.samples, snapshot.experiment.training)
    first = int(weight_indices(network)[0][0, 0])
    return float(seen.errors_along(first, network.weights[0][0, :1])[0])


def present_error(snapshot: Snapshot) -> float:
    if not snapshot.position.sample or is_of_last_epoch(snapshot):
        return snapshot.errors[0]
    if snapshot not in _known:
        _known[snapshot] = _measure(snapshot)
    return _known[snapshot]


class SlowEpochErrors:
    """Where `present_error` would lag for long, it measures in the background, for `Selection.errors_in_epoch`."""

    def __init__(self, figure: Figure) -> None:
        self._selection = figure.selection
        self._latest: LatestResult[tuple[object, tuple[float, float]]] = LatestResult(figure)
        self._epoch: object = None
        self._began = 0.0

    def follow(self, snapshot: Snapshot) -> None:
        """Call it on every frame."""
        (number, sample), lags = snapshot.position, is_of_last_epoch(snapshot)
        epoch = (snapshot.untrained, snapshot.experiment, number) if lags else None
        now, points = number + sample / snapshot.problem.samples.train_rows, self._selection.errors_in_epoch
        if epoch != self._epoch:
            self._epoch, self._began, points = epoch, time.monotonic(), ()
        if not lags:
            self._latest.clear()  # or it would keep the last run's data in memory
        elif not self._selection.moving or time.monotonic() - self._began > _SLOW_EPOCH_SECONDS:
            self._latest.ask(snapshot, lambda _check: (epoch, (now, _measure(snapshot))), self._selection.moving)
            if (found := self._latest.result) and found[0] == epoch:
                earlier = [point for point in points if point[0] < found[1][0]]
                points = (*earlier[:: 1 + len(earlier) // _MOST_POINTS], found[1])
        self._selection.set(errors_in_epoch=tuple(point for point in points if point[0] <= now))
