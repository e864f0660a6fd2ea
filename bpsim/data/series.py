"""Turns a series into samples whose inputs are its own earlier values."""

from dataclasses import replace

import numpy as np

from bpsim.data.dataset import Dataset
from bpsim.data.table import MOST_CELLS, MOST_COLUMNS
from bpsim.data.timeline import step_numbers
from bpsim.errors import InputError
from bpsim.i18n import _, joined
from bpsim.row_blocks import row_blocks

_USUAL_LAGS, _LONGEST_SEASON = 3, 60
_STRONG_CORRELATION, _NEARLY = 0.4, 0.8


def with_lags(dataset: Dataset, lags: int) -> Dataset:
    """In order of time, and without the rows that have no such past. The new inputs come last, the latest first."""
    (rows, outputs), own = dataset.targets.shape, dataset.inputs.shape[1]
    if dataset.classes:
        raise InputError(_("Lags are earlier values of a quantity, and this target holds classes."))
    too_few = _("With {lags} lags, the {rows:,} rows leave nothing to train on.").format(lags=lags, rows=rows)
    if lags >= rows - 1:
        raise InputError(too_few)
    if (width := own + lags * outputs) > MOST_COLUMNS or width * rows > MOST_CELLS:
        message = _("With {lags} lags, the data is past the limit of {columns:,} columns or {cells:,} cells.")
        most = max(0, min(MOST_COLUMNS, MOST_CELLS // rows) - own) // outputs
        room = _("Its {rows:,} rows have room for {most} lags.").format(rows=rows, most=most)
        raise InputError(joined(message.format(lags=lags, columns=MOST_COLUMNS, cells=MOST_CELLS), room))
    earlier, order = earlier_rows(dataset, lags), dataset.chronological
    order = order[earlier.min(axis=1)[order] >= 0]
    if len(order) < 2:
        raise InputError(too_few)
    later, names = dataset.take(order), dataset.target_names
    inputs = np.empty((len(order), width))
    inputs[:, :own] = later.inputs
    for part in row_blocks(*inputs.shape):
        inputs[part, own:] = dataset.targets[earlier[order[part]]].reshape(-1, width - own)
    return replace(
        later,
        inputs=inputs,
        input_names=(*dataset.input_names, *(f"{name}[t−{step + 1}]" for step in range(lags) for name in names)),
        times=order + 1.0 if later.times is None else later.times,
        view=None,
    )


def earlier_rows(dataset: Dataset, lags: int) -> np.ndarray:
    """For each row and lag, the latest row of its own series that is at least that much earlier, or −1."""
    steps = np.arange(len(dataset)) if dataset.times is None else step_numbers(dataset.times, dataset.times)
    return _earlier(steps, 0 if dataset.subjects is None else dataset.subjects, lags)


def a_season_before(steps: np.ndarray, subjects: np.ndarray | None, season: int) -> np.ndarray:
    """For each row, the latest earlier one of its own series that has the same place in the season, or −1."""
    return _earlier(steps, np.nan_to_num(steps) % season + season * (0 if subjects is None else subjects), 1)[:, 0]


def _earlier(steps: np.ndarray, series: np.ndarray | int, lags: int) -> np.ndarray:
    count, subjects = len(steps), np.where(np.isnan(steps), np.min(series) - 1, series)
    steps = np.nan_to_num(steps - np.nanmin(steps, initial=0))
    keys = subjects * (steps.max() + lags + 1) + steps
    order = keys.argsort(kind="stable")
    in_order, earlier = keys[order], np.empty((count, lags), np.int32)
    for part in row_blocks(count, lags):
        # Searching is fastest for rising keys, so the furthest lag comes first.
        places = in_order.searchsorted(keys[part, None] - np.arange(lags, 0, -1), "right")[:, ::-1] - 1
        rows = order[places]
        earlier[part] = np.where((places >= 0) & (subjects[rows] == subjects[part, None]), rows, -1)
    return earlier


def suitable_lags(values: np.ndarray) -> int:
    """Enough to reach just past one season."""
    return season + 1 if (season := season_of(values)) else max(1, min(_USUAL_LAGS, len(values) // 6))


def season_of(values: np.ndarray, least: float = _STRONG_CORRELATION) -> int:
    """After how many steps the changes from step to step repeat themselves with the `least` correlation, or 0."""
    changes = np.diff(values) - np.diff(values).mean()
    longest, power = min(_LONGEST_SEASON, len(values) // 3), float(changes @ changes)
    correlations = {lag: changes[lag:] @ changes[:-lag] / (power or 1) for lag in range(2, longest + 1)}
    # A smooth series resembles itself at short lags. A season is a return after that resemblance has gone.
    gone = next((lag for lag, value in correlations.items() if value < 0.1), longest + 1)
    peaks = {lag: value for lag, value in correlations.items() if lag > gone}
    strongest = max(peaks.values(), default=0)
    if strongest > max(least, 3 / len(values) ** 0.5):
        best = max(peaks, key=peaks.__getitem__)  # two seasons repeat about as well as one, and may win by luck
        return min(lag for lag, value in peaks.items() if best % lag == 0 and value >= _NEARLY * strongest)
    return 0
