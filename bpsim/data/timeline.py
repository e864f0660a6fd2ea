"""Dates as text, and the times of a series: their steps, and those that come next. Dates are days since 1970."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

_SECONDS_A_DAY = 86_400
_MONTH, _SHORTEST_MONTH = 30.436875, 28
_REGULAR = 0.8  # of the steps are there. Working days are fewer, and simply follow each other.
_TO_JUDGE_BY = 20
_DAY_LIMITS = (-719_162, 2_932_896)  # the years 1 to 9999


def _as_dates(days: np.ndarray) -> np.ndarray:
    return (np.clip(days, *_DAY_LIMITS) * _SECONDS_A_DAY).round().astype("datetime64[s]")


def date_texts(days: np.ndarray, units: Sequence[str] = ("D", "s", "ms")) -> list[str]:
    """Year first, in the first of NumPy's `units` that is exact. Values all within the first day are times of day."""
    moments = np.round(days * _SECONDS_A_DAY * 1000).astype("datetime64[ms]")
    is_clock = bool(((days >= 0) & (days < 1)).all())
    usable = [each for each in units if each.islower() or not is_clock]
    coarser = (moments.astype(f"datetime64[{each}]") for each in usable)
    texts = next(each for each in coarser if (each == moments).all()).astype(str).tolist()
    return [text.partition("T")[2] if is_clock else text.replace("T", " ") for text in texts]


def time_texts(times: np.ndarray, dates: bool, series: np.ndarray | None = None) -> list[str]:
    """For showing. Dates are written only as finely as they and their `series` differ, and at most to the second."""
    if series is not None:
        return time_texts(np.append(times, series[-_TO_JUDGE_BY:]), dates)[: len(times)]
    gaps = np.isnan(times)
    known, texts = times[~gaps], np.full(len(times), "", object)
    if dates:
        units = ("Y", "M", "D", "m", "s")[len(known) < 2 :]
        texts[~gaps] = date_texts(_as_dates(known).astype(float) / _SECONDS_A_DAY, units)
    else:
        texts[~gaps] = [f"{time:.12g}" for time in known.tolist()]
    return texts.tolist()


def next_times(times: np.ndarray, count: int, dates: bool) -> np.ndarray:
    """At the usual spacing, which for dates may be whole months or working days."""
    known, steps = np.unique(times[~np.isnan(times)]), np.arange(1, count + 1)
    gap = float(np.median(np.diff(known))) if len(known) > 1 else 1.0
    if not dates or (known % 1).any():
        return known[-1] + gap * steps
    days = _as_dates(known).astype("datetime64[D]")
    if gap == 1 and len(days) > 10 and np.is_busday(days).all():
        return np.busday_offset(days[-1], steps).astype(float)
    if gap >= _SHORTEST_MONTH and (calendar := _Calendar.of(known)):
        return calendar.days(_months(known[-1:]) + steps * round(gap / _MONTH))
    return known[-1] + gap * steps


def _months(days: np.ndarray) -> np.ndarray:
    return _as_dates(days).astype("datetime64[M]").astype(int)


class _Calendar(NamedTuple):
    """How a series names its months: by the same day of each, or by the last, which is the day before a first."""

    day: int

    @classmethod
    def of(cls, known: np.ndarray) -> Self | None:
        if np.diff(known).min(initial=_SHORTEST_MONTH) < _SHORTEST_MONTH:
            return None
        within = known[0] - cls(0).days(_months(known[:1]))[0]
        return next((each for each in (cls(int(within)), cls(-1)) if (each.days(_months(known)) == known).all()), None)

    def days(self, months: np.ndarray) -> np.ndarray:
        return (months + (self.day < 0)).astype("datetime64[M]").astype("datetime64[D]").astype(float) + self.day


def on_steps(dates: np.ndarray, series: np.ndarray) -> np.ndarray:
    """Each date as the series would write the day, month, quarter or year that it falls in."""
    known = np.unique(series[~np.isnan(series)])
    if len(known) < 2 or (known % 1).any():
        return dates
    if not (calendar := _Calendar.of(known)):
        return np.floor(dates)
    size, first = int(np.gcd.reduce(np.diff(_months(known)))), _months(known[:1])
    return np.where(np.isnan(dates), np.nan, calendar.days(_months(np.nan_to_num(dates)) // size * size + first % size))


def step_numbers(times: np.ndarray, series: np.ndarray) -> np.ndarray:
    """`times` in steps of `series`. A step that a regular series lacks still counts, so seasons stay in place."""
    known = np.unique(series[~np.isnan(series)])
    gap = float(np.median(np.diff(known))) if len(known) > 1 else 1.0
    for size in (gap, max(1, round(gap / _MONTH)) * _MONTH) if len(known) else ():
        steps = (known - known[0]) / size
        if (
            np.abs(steps - steps.round()).max() < 0.15
            and np.all(np.diff(steps.round()))
            and len(known) > _REGULAR * steps[-1]
        ):
            return ((times - known[0]) / size).round()
    return np.where(np.isnan(times), np.nan, np.union1d(known, times).searchsorted(times))


def round_dates(first: float, last: float, most: int) -> np.ndarray:
    """At most so many round moments between two, for an axis."""
    spacings = {"m": (1, 5, 15, 30), "h": (1, 3, 6, 12), "D": (1, 2, 7, 14), "M": (1, 2, 3, 6)}
    for unit, sizes in (spacings | {"Y": (1, 2, 5, 10, 20, 50, 100, 1000, 10_000)}).items():
        low, high = _as_dates(np.array([first, last])).astype(f"datetime64[{unit}]").astype(int).tolist()
        if size := next((size for size in sizes if high - low <= size * most), 0):
            origin = -1970 if unit == "Y" else 0
            counts = np.arange(low + 1 + (origin - low - 1) % size, high + 1, size)
            return counts.astype(f"datetime64[{unit}]").astype("datetime64[s]").astype(float) / _SECONDS_A_DAY
    return np.empty(0)
