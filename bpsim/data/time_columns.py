"""The columns that say when a row was measured: one, or a date and an hour, or a year and a month."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bpsim.data.column import Column

_HOUR = re.compile(r"h|hr|hour|时|小时|时刻|时段", re.IGNORECASE)
_MONTHS_IN = {
    re.compile(r"m|mo|mon|month|月|月份", re.IGNORECASE): 1,
    re.compile(r"q|qtr|quarter|季|季度", re.IGNORECASE): 3,
}


@dataclass(frozen=True)
class TimeColumns:
    main: int
    dates: bool
    """Whether the times are days since 1970."""
    finer: int | None = None
    days: float = 0.0
    months: int = 0
    """What one of the finer column is worth: days beside a date, or months beside a year."""

    @classmethod
    def of(cls, columns: Sequence[Column], main: int) -> Self:
        is_date, times = columns[main].kind == "date", columns[main].values
        if len(np.unique(times)) < len(times):
            for index, column in enumerate(columns):
                known = column.values[~np.isnan(column.values)]
                if (
                    index == main
                    or column.role == "target"
                    or column.kind == "category"
                    or not len(known)
                    or known.min() < 0
                ):
                    continue
                if is_date and column.kind == "date" and known.max() < 1:
                    return cls(main, True, index, days=1)
                if is_date and _HOUR.fullmatch(column.name) and known.max() <= 24:
                    return cls(main, True, index, days=1 / 24)
                months = next((size for name, size in _MONTHS_IN.items() if name.fullmatch(column.name)), 0)
                if (
                    not is_date
                    and months
                    and known.min() >= 1
                    and known.max() * months <= 12
                    and np.nanmax(times) < 1e4
                ):
                    return cls(main, True, index, months=months)
        return cls(main, is_date)

    @property
    def places(self) -> tuple[int, ...]:
        return (self.main,) if self.finer is None else (self.main, self.finer)

    def is_impossible(self, place: int, values: np.ndarray) -> np.ndarray:
        """For a column's values, such as a 13th month, which would else pass for one of the next year."""
        low, high = (1, 12 / self.months) if self.months else (0, 1 / (self.days or 1))
        return (place == self.finer) & ((values < low) | (values > high))

    def read(self, columns: Sequence[Column]) -> np.ndarray:
        main = columns[self.main].values
        if self.finer is None:
            return main
        finer = columns[self.finer].values
        if self.days:
            return main + finer * self.days
        months = (main - 1970) * 12 + (finer - 1) * self.months
        days = np.nan_to_num(months).clip(-1e6, 1e6).astype(int).astype("datetime64[M]").astype("datetime64[D]")
        return np.where(np.isnan(months), np.nan, days.astype(float))

    def written(self, times: np.ndarray) -> dict[int, np.ndarray]:
        """The columns' values for these times, by place."""
        if self.finer is None:
            return {self.main: times}
        if self.days:
            whole = np.floor(times + 1e-7)
            return {self.main: whole, self.finer: (times - whole) / self.days}
        years, months = np.divmod(times.astype(int).astype("datetime64[D]").astype("datetime64[M]").astype(float), 12)
        return {self.main: years + 1970, self.finer: months // self.months + 1}
