"""Recognises dates, and counts them in days for when a date has to be an input."""

import datetime
import math
import re
from collections.abc import Iterable

import numpy as np

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d{{4}}[-/]\d\d?|\d{{4}}-?q[1-4]"
    rf"|(?:\d{{2,4}}年)?\d\d?月\d\d?日|\d{{2,4}}年\d\d?月|(?:\d\d?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}})"
    rf"(?:(?:t|,? ){_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_CLOCK = r"(?:[T ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?Z?)?"
_ORDERS = tuple(
    re.compile(order + _CLOCK)
    for order in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)(?:[-/.月](?P<day>\d\d?))?[月日]?",
        r"(?P<day>\d\d?)[-/.](?P<month>0?\d|1[0-2])[-/.](?P<year>\d{4})",
        r"(?P<month>0?\d|1[0-2])[-/](?P<day>\d\d?)[-/](?P<year>\d{4})",
    )
)
_FIRST_DAY = datetime.date(1970, 1, 1)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell.strip()))


def _days(match: re.Match[str] | None) -> float:
    if match is None:
        return math.nan
    try:
        date = datetime.date(int(match["year"]), int(match["month"]), int(match["day"] or 1))
    except ValueError:
        return math.nan
    hour, minute, second = (float(match[part] or 0) for part in ("hour", "minute", "second"))
    return (date - _FIRST_DAY).days + hour / 24 + minute / 1440 + second / 86400


def days_since_1970(cells: Iterable[str]) -> np.ndarray:
    """In the order of day, month and year that fits most cells. All NaN if two fit as well, as for 01/02/2024."""
    texts = list(cells)
    tried = [np.array([_days(order.fullmatch(text)) for text in texts]) for order in _ORDERS]
    best, second, _worst = sorted(tried, key=lambda days: np.isnan(days).sum())
    undecided = np.isnan(best).sum() == np.isnan(second).sum() and not np.array_equal(best, second, equal_nan=True)
    return np.full(len(texts), np.nan) if undecided else best
