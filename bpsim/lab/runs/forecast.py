"""A network's answers beyond its data: for new rows, or for the next steps of a series."""

import bisect
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bpsim.data.table import LARGEST_NUMBER, Table
from bpsim.data.timeline import step_numbers
from bpsim.engine.network import Network
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.new_times import times_of, with_times
from bpsim.progress import Progress, no_progress
from bpsim.row_blocks import row_blocks
from bpsim.settings import Setting

AHEAD = Setting(int, "", "", 0, 1000, name="ahead")

_CELLS_AT_ONCE = 1_000_000
_FURTHEST = 20_000  # steps past the last known value
_SLACK = 0.02  # of an input's range: so little beyond it is no extrapolation
_SLACK_FOR_A_TREND = 1.0  # a trend always leaves the range, and direct links are there to follow it


class Outlook(NamedTuple):
    rows: Table
    """With the columns of the training data, and NaN for whatever is not known."""
    inputs: np.ndarray
    """With the gaps filled and the lags added."""
    outputs: np.ndarray
    skipped: int = 0
    """How many steps had to be forecast that no row asks about."""

    def last(self, count: int) -> "Outlook":
        rows = np.arange(self.rows.rows)[-count:]
        return self._replace(rows=self.rows.take(rows), inputs=self.inputs[rows], outputs=self.outputs[rows])

    @property
    def note_on_skipped(self) -> str:
        text = _("Skipped steps: {count:,}. They are forecast too, with inputs from between the rows around them.")
        text = _("Skipped steps: {count:,}. They are forecast too.") if self.rows.has_only_time else text
        return text.format(count=self.skipped) if self.skipped else ""


def can_forecast(problem: Problem) -> bool:
    """Whether the future holds no input but the time."""
    table, dataset = problem.choice.table, problem.dataset
    if table is None or dataset.times is None or dataset.classes or np.isnan(dataset.times).all():
        return False
    return table.has_only_time and dataset.subjects is None


def rows_ahead(problem: Problem, steps: int, told: Table | None = None) -> Table:
    """The next steps of a series, after any rows that it is `told` came next."""
    table, times = problem.choice.table, problem.dataset.times
    if table is None or times is None:
        raise InputError(_("Only a series can be forecast: data with a time column, or with lags."))
    if not can_forecast(problem):
        message = _("A forecast needs the coming values of {names}. Give them as rows to predict.")
        raise InputError(message.format(names=listed(each.name for each in table.with_role("input"))[:300]))
    rows = replace(table, columns=tuple(each.blank(steps) for each in table.columns), test_rows=0)
    return with_times(problem, told.followed_by(rows) if told else rows)


def outlook(problem: Problem, network: Network, rows: Table, progress: Progress = no_progress) -> Outlook:
    times, lags, inputs = times_of(problem, rows), problem.choice.lags, rows.encoded_inputs(np.arange(rows.rows))
    if rows.is_series and not lags and times is not None:
        inputs = times[:, None]
    if room := problem.dataset.inputs.shape[1] - inputs.shape[1]:
        inputs = np.hstack([inputs, np.zeros((rows.rows, room))])
    inputs, skipped = problem.filled(inputs), 0
    if lags:
        assert times is not None
        skipped = _add_lags(problem, network, rows, inputs, times)
    pieces = []
    for part in row_blocks(len(inputs), max(network.sizes), _CELLS_AT_ONCE):
        progress(part.start / len(inputs))
        pieces.append(problem.predict(network, np.nan_to_num(inputs[part].astype(float))))
    outputs = np.where(np.isnan(inputs).any(axis=1, keepdims=True), np.nan, np.vstack(pieces))
    return Outlook(rows, inputs, outputs, skipped)


def _add_lags(problem: Problem, network: Network, rows: Table, inputs: np.ndarray, times: np.ndarray) -> int:
    """Writes each row's lags into `inputs`: true values where they are known, and after those the network's own.

    Returns how many steps it forecast that no row asks about.
    """
    table, lags, skipped = problem.choice.table, problem.choice.lags, 0
    assert table is not None
    past, told = table.dataset, np.column_stack([column.values for column in rows.with_role("target")])
    past_times = np.arange(len(past)) + 1.0 if past.times is None else past.times
    steps = np.split(step_numbers(np.append(past_times, times), past_times), [len(past)])
    own = np.zeros(rows.rows) if table.subject is None else rows.columns[table.subject].values
    width = lags * told.shape[1]
    inputs[:, -width:] = np.nan
    for subject in np.unique(own[~np.isnan(own)]):
        old = np.flatnonzero(~np.isnan(steps[0]) & (past.subjects is None or past.subjects == subject))
        new = np.flatnonzero(own == subject)
        given = new[~np.isnan(told[new]).any(axis=1)]
        known = dict(zip(steps[0][old].tolist(), past.targets[old], strict=True))
        known |= dict(zip(steps[1][given].tolist(), told[given], strict=True))
        new = new[steps[1][new] <= max(known, default=-np.inf) + _FURTHEST]
        if not len(old) or not len(new):
            continue
        # Steps that no row asks about still have to be forecast, with inputs from between the rows around them.
        last, asked = old[steps[0][old].argmax()], new[steps[1][new].argsort(kind="stable")]
        later = asked[steps[1][asked] > steps[0][last]]
        others = np.vstack([past.inputs[last], inputs[later, :-width]])
        anchors = np.append(steps[0][last], steps[1][later])
        series, unknown = _KnownSeries(known, lags), np.setdiff1d(np.arange(anchors[0] + 1, anchors[-1]), list(known))
        skipped += len(np.setdiff1d(unknown, anchors))
        for step in unknown.tolist():
            row = np.array([[*(np.interp(step, anchors, column) for column in others.T), *series.before(step)]])
            if not np.abs(row[0, -width:]).max() < LARGEST_NUMBER:
                new = new[steps[1][new] <= step]
                break
            series.add(step, problem.predict(network, problem.filled(row))[0])
        for index in new:
            inputs[index, -width:] = series.before(steps[1][index])
    inputs[~(np.abs(inputs) < LARGEST_NUMBER)] = np.nan
    return skipped


class _KnownSeries:
    def __init__(self, known: dict[float, np.ndarray], lags: int) -> None:
        self._steps, self._lags = sorted(known), lags
        self._values = [known[step] for step in self._steps]

    def add(self, step: float, value: np.ndarray) -> None:
        place = bisect.bisect(self._steps, step)
        self._steps.insert(place, step)
        self._values.insert(place, value)

    def before(self, step: float) -> np.ndarray:
        """The latest first. A step without a value takes the last one before it, if there is any."""
        places = [bisect.bisect(self._steps, step - lag) - 1 for lag in range(1, self._lags + 1)]
        return np.concatenate([self._values[place] if place >= 0 else self._values[0] * np.nan for place in places])


def beyond_training(problem: Problem, network: Network, inputs: np.ndarray) -> np.ndarray:
    """For each row, the input that is furthest outside the range of the training rows, or −1."""
    (low, high), table = problem.trained_ranges, problem.choice.table
    slack = np.full(len(low), _SLACK)
    if table and problem.choice.lags and network.direct:
        is_time = np.isin(problem.input_names[: len(low)], [each.name for each in table.time_columns])
        slack[is_time | can_forecast(problem)] = _SLACK_FOR_A_TREND
    beyond = np.nan_to_num(np.maximum(low - inputs, inputs - high) - slack * (high - low))
    furthest = (beyond / np.where(high > low, high - low, 1)).argmax(axis=1)
    return np.where((beyond > 0).any(axis=1), furthest, -1)
