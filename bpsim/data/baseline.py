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
_FAINT_SEASON = 0.2  # worth a try, since a baseline is taken only if it is harder to beat


class Baseline(NamedTuple):
    name: str
    outputs: np.ndarray
    """For every row."""
    copies: float = 1.0
    """How often a row occurs, on average. Its copies are no further evidence."""
    season: int = 0
    """In steps, if the data has one."""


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
    best, least, season = mean, 1.0, season_of(targets[in_order, 0], _FAINT_SEASON)
    for name, period in periods(season).items():
        before = a_season_before(steps, dataset.subjects, period)
        if len(rows := train[before[train] >= 0]) < 2:
            break
        misses = np.mean((targets[before[rows]] - targets[rows]) ** 2 / np.where(variance > 0, variance, 1))
        if misses < least:
            repeated = np.where(before[:, None] >= 0, targets[before], best.outputs)
            best, least = Baseline(name, repeated), float(misses)
    return best._replace(season=season)


def periods(season: int) -> dict[str, int]:
    """For each baseline that repeats a series, how many steps back it looks."""
    return {"no change": 1} | ({"last season": season} if season else {})
