"""Where two weights were after each update of a run. Checkpoints are too far apart to show a zigzag."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bpsim.engine.search import SearchResult
from bpsim.engine.trainer import Position
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight, weight_value
from bpsim.lab.runs.record import Change, Checkpoint
from bpsim.lab.runs.run import Run

_MOST_STEPS = 600
_MOST_WORK = 3e7  # weights × samples


class Trail(NamedTuple):
    epochs: np.ndarray
    """With a fraction for the samples of an unfinished one."""
    points: np.ndarray
    steps: int
    """So many of the first points are one update apart."""

    def until(self, epochs: float) -> "Trail":
        count = int(np.searchsorted(self.epochs, epochs, "right"))
        return Trail(self.epochs[:count], self.points[:count], min(self.steps, count))

    def then(self, epochs: np.ndarray, points: np.ndarray) -> "Trail":
        """Goes on through whichever of these sparser points come later. The last is always taken."""
        later = epochs > (self.epochs[-1] if len(self.epochs) else -1)
        later[-1] = True
        return Trail(np.append(self.epochs, epochs[later]), np.vstack([self.points, points[later]]), self.steps)


NO_TRAIL = Trail(np.empty(0), np.empty((0, 2)), 0)


def early_changes(first: Checkpoint, changes: Sequence[Change]) -> tuple[Change, ...]:
    """Those that can bear on the first steps. A later one need not have them replayed."""
    return tuple(change for change in changes if change.position.epoch <= first.state.position.epoch + _MOST_STEPS)


def first_steps(
    start: Experiment,
    first: Checkpoint,
    search: SearchResult | None,
    changes: Sequence[Change],
    axes: Sequence[Weight],
    check: Callable[[], None] = lambda: None,
) -> Trail:
    """Trains the beginning of a run again, an update at a time, perhaps further than the run itself has gone."""
    run, pending, rows = Run(start, first, search), list(changes[first.changes :]), start.problem.samples.train_rows
    points: list[list[float]] = []
    epochs, work = [], 0.0
    while len(points) <= _MOST_STEPS and work < _MOST_WORK and not run.searching:
        check()
        while pending and pending[0].position <= run.position:
            change = pending.pop(0)
            run.change(change.training, change.edits, change.frozen)
        (epoch, sample), network, training = run.position, run.trainer.network, run.experiment.training
        epochs.append(epoch + sample / rows)
        points.append([weight_value(network, weight) for weight in axes])
        if run.trainer.stop_reason:
            break
        size = min(training.batch_size or rows, rows)
        end = (sample // size + 1) * size
        update = Position(epoch, end) if end < rows else Position(epoch + 1)
        work += network.weight_count ** (1 + training.traits.least_squares) * (size + 10)
        if work < _MOST_WORK:
            run.run_to(min(update, pending[0].position) if pending else update)
    return Trail(np.array(epochs), np.nan_to_num(np.reshape(points, (-1, 2))), len(points))
