"""Where new rows fall in a series."""

from dataclasses import replace

import numpy as np

from bpsim.data.table import Table
from bpsim.data.timeline import next_times, on_steps, time_texts
from bpsim.i18n import _
from bpsim.lab.experiments.problem import Problem

Key = tuple[float, float]


def times_of(problem: Problem, rows: Table) -> np.ndarray | None:
    """New rows without a time of their own follow on from the latest that is known."""
    table, times = problem.choice.table, problem.dataset.times
    if table is None or times is None or np.isnan(times).all():
        return None
    own = table.timing.read(rows.columns).copy() if table.timing else np.full(rows.rows, np.nan)
    if problem.choice.lags and table.has_dates:
        own = on_steps(own, times)
    if (unknown := np.isnan(own)).any():
        own[unknown] = next_times(np.append(times, own[~unknown]), int(unknown.sum()), table.has_dates)
    return own


def with_times(problem: Problem, rows: Table) -> Table:
    """With the missing times written in, so that they stay when other rows come and go."""
    table, times = problem.choice.table, times_of(problem, rows)
    if table is None or table.timing is None or times is None:
        return rows
    unknown, columns = np.isnan(table.timing.read(rows.columns)), list(rows.columns)
    for index, values in table.timing.written(times).items():
        columns[index] = replace(columns[index], values=np.where(unknown, values, columns[index].values))
    return replace(rows, columns=tuple(columns))


def placed(problem: Problem, rows: Table) -> Table:
    """`with_times`, where a row's time decides its answer."""
    return with_times(problem, rows) if problem.choice.lags or rows.is_series else rows


def _keys(table: Table, rows: Table, times: np.ndarray) -> list[Key]:
    subjects = np.zeros(rows.rows) if table.subject is None else rows.columns[table.subject].values
    return list(zip(subjects.tolist(), times.tolist(), strict=True))


def joined_rows(problem: Problem, held: Table, new: Table) -> Table:
    """In a series, a new true value takes the place of a held row for the same time."""
    rows, table = placed(problem, held.followed_by(new)), problem.choice.table
    if table is None or not problem.choice.lags or (times := times_of(problem, rows)) is None:
        return rows
    keys = _keys(table, rows, times)
    corrected = {key for key, is_told in zip(keys[held.rows :], new.usable, strict=True) if is_told}
    return rows.take(np.flatnonzero([row >= held.rows or key not in corrected for row, key in enumerate(keys)]))


def clashes(problem: Problem, rows: Table) -> dict[int, str]:
    """By row, why it makes the series' past unclear: another row, or the data, has another value for its time."""
    table = problem.choice.table
    if table is None or table.timing is None or not problem.choice.lags or (times := times_of(problem, rows)) is None:
        return {}
    past: dict[Key, list[float]] = {}
    old_times = table.timing.read(table.columns)
    near = np.flatnonzero(np.isin(old_times, times) & table.usable)
    old = table.take(near)
    values, own = (each.with_role("target")[0].values.tolist() for each in (old, rows))
    for value, key in zip(values, _keys(table, old, old_times[near]), strict=True):
        past.setdefault(key, []).append(value)
    found, seen, texts = {}, set[Key](), time_texts(times, table.has_dates, problem.dataset.times)
    for row, key in enumerate(_keys(table, rows, times)):
        is_told = not np.isnan(own[row])
        if is_told and own[row] not in past.get(key, own[row : row + 1]):
            text = _("the data has {value:g} for {time}, and this value takes its place in later predictions")
            found[row] = text.format(value=past[key][-1], time=texts[row])
        elif key in seen and key not in past and (is_told or table.has_only_time):
            found[row] = _("an earlier row is also for {time}").format(time=texts[row])
        seen.add(key)
    return found
