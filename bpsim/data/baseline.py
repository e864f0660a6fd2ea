"""The answers that need no network, which a network has to beat."""

from typing import NamedTuple

import numpy as np

from bpsim.data.dataset import Dataset
from bpsim.data.series import a_season_before, season_of
from bpsim.data.splitting import copies
from bpsim.data.timeline import step_numbers
from bpsim.i18n import N_

BASELINE_LABELS = {
    "commonest class": N_("commonest class"),
    "mean": N_("mean"),
    "no change": N_("no change"),
    "last season": N_("last season"),
}


class Baseline(NamedTuple):
    name: str
    outputs: np.ndarray
    """For every row."""
    copies: float = 1.0
    """How often a row occurs, on average. Its copies are no further evidence."""
    period: int = 0
    """How many steps earlier the value is that it repeats."""


def baseline_for(dataset: Dataset, train: np.ndarray) -> Baseline:
    """A series gets the hardest of the mean, "no change" and "last season", judged on the `train` rows."""
    targets, sizes = dataset.targets, np.bincount(copies(dataset))
    repeats = float(sizes @ sizes / len(dataset)) if dataset.times is None else 1.0
    if (labels := dataset.labels) is not None:
        typical = train[(labels[train] == np.bincount(labels[train]).argmax()).argmax()]
        return Baseline("commonest class", np.broadcast_to(targets[typical], targets.shape), repeats)
    mean = Baseline("mean", np.broadcast_to(targets[train].mean(axis=0), targets.shape), repeats)
    if dataset.times is None or len(train) < 2:
        return mean
    steps, variance = step_numbers(dataset.times, dataset.times), targets[train].var(axis=0)
    in_order = dataset.chronological if dataset.subjects is None else np.lexsort((steps, dataset.subjects))
    best, least = mean, 1.0
    for name, period in (("no change", 1), ("last season", season_of(targets[in_order, 0]))):
        before = a_season_before(steps, dataset.subjects, period) if period else np.full(len(dataset), -1)
        if len(rows := train[before[train] >= 0]) < 2:
            break
        misses = np.mean((targets[before[rows]] - targets[rows]) ** 2 / np.where(variance > 0, variance, 1))
        if misses < least:
            repeated = np.where(before[:, None] >= 0, targets[before], best.outputs)
            best, least = Baseline(name, repeated, period=period), float(misses)
    return best
