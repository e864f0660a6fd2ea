"""Recognises dates, and counts them in days since 1970.

dateutil says where the year, month and day stand, once for each way of writing. Asking it for every cell would take
twenty times as long.
"""

import datetime
import functools
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WEEKDAY, _DAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?", r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d))?"
)
_CALENDAR = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d{4}[-/m]\d\d?|\d\d?[-/]\d{4}"
    r"|\d{4}[- ]?q[1-4]|q[1-4][- ]\d{4}|\d{4}年第?[1-4一二三四]季度"
    r"|(?:\d{2,4}年)?\d\d?月\d\d?[日号]|\d{2,4}年(?:\d\d?月份?)?"
    rf"|{_WEEKDAY}(?:{_DAY}[-/ ]?)?{_MONTH}[-/ ,]{{0,2}}(?:{_DAY}[-/ ,]{{1,2}})?\d{{1,4}}|{_DAY}[- ]{_MONTH}"
    rf"|\d{{4}}[-/ ]{_MONTH}(?:[-/ ]\d\d?)?"
)
_DATE = re.compile(rf"(?P<calendar>{_CALENDAR})?(?:(?:^|t|,? +){_CLOCK})?", re.IGNORECASE)
_QUARTER = re.compile(r"q([1-4])|第?([1-4一二三四])季度")
_DIGITS = re.compile(r"(\d+)")
_FIRST_DAY = datetime.date(1970, 1, 1).toordinal()
_USUAL = datetime.datetime(2000, 1, 1)
"""Gives what a date leaves out. It is in a leap year, so that 29 February exists."""
_SPREADSHEET_1970 = 25569


class Dates(NamedTuple):
    days: np.ndarray
    day_first: bool = False
    two_ways: bool = False
    """Some are written so that the day and the month could change places."""
    doubtful: bool = False
    """Nothing shows which of the two is meant."""


def is_date(cell: str) -> bool:
    return bool(cell.strip() and _DATE.fullmatch(cell.strip()))


@functools.lru_cache(maxsize=1000)
def _layout(
    words: tuple[str, ...], long: tuple[bool, ...], day_first: bool | None
) -> tuple[tuple[int | None, int], ...]:
    """For the year, month and day: which of the numbers between the `words` it is, or else its fixed value."""
    from dateutil import parser

    year_first = long[0] or "年" in words
    is_year = [*long]
    if (
        "年" in words
        or (day_first is None and len(long) == 3 and not any(long))
        or (len(long) == 1 and words[0].endswith("-"))
    ):  # Jan-23 is how spreadsheets write a month
        is_year[0] = True
    found = []
    for start in (1, 5):  # a field that differs between two made-up dates comes from a number
        numbers = [str(start + place + 2000 * year) for place, year in enumerate(is_year)]
        text = "".join(word + number for word, number in zip(words, [*numbers, ""], strict=True))
        text = re.sub(r"[年月日号份]+|(?<=\d)m(?=\d)|\.(?=\d)", "/", text).rstrip("/")
        try:
            date = parser.parse(text, default=_USUAL, dayfirst=bool(day_first) and not year_first and "月" not in words)
        except (ValueError, OverflowError):
            return ()
        found.append((date.year, date.month, date.day))
    return tuple((None if one == other else one % 100 - 1, one) for one, other in zip(*found, strict=True))


def _calendar_days(text: str, day_first: bool | None) -> float:
    """With None, three short numbers start with the year."""
    if quarter := _QUARTER.search(text):
        month = 3 * ("1234一二三四".index(quarter[1] or quarter[2]) % 4) + 1
        text = f"{_QUARTER.sub('', text).strip('- 年')}-{month}"
    parts = _DIGITS.split(text)
    numbers = parts[1::2]
    try:
        layout = _layout(tuple(parts[::2]), tuple(len(each) > 2 for each in numbers), day_first)
        year, month, day = (fixed if place is None else int(numbers[place]) for place, fixed in layout)
        if year < 100:
            year += 2000 if year < 40 else 1900  # measurements lie in the past
        return datetime.date(year, month, day).toordinal() - _FIRST_DAY
    except (ValueError, IndexError):
        return math.nan


def _clock_days(match: re.Match[str]) -> float:
    if not match["hour"]:
        return 0
    hour, minutes = int(match["hour"]), int(match["minute"]) + float((match["second"] or "0").replace(",", ".")) / 60
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    if zone := match["zone"]:
        hour, minutes = hour - int(zone), minutes - int(zone[0] + match["zone_minutes"])
    return hour / 24 + minutes / 1440


def _unevenness(days: np.ndarray) -> float:
    steps = np.diff(np.unique(days[~np.isnan(days)]))
    return float(steps.max() / np.median(steps)) if len(steps) else 1


def read_dates(cells: Iterable[str], day_first: bool | None = None, near: float | None = None) -> Dates:
    """Unless told, in the order that fits more cells, or else the one that spaces the dates far more evenly.

    24/01/05 may also start with the year. It does if that is far more even, or else brings it closer to the day `near`.
    """
    seen: dict[str, int] = {}
    places, clock = [], []
    for cell in cells:
        match = _DATE.fullmatch(cell.lower()) if cell else None
        places.append(seen.setdefault((match and match["calendar"]) or "", len(seen)))
        clock.append(_clock_days(match) if match else math.nan)

    def calendar(day_first: bool | None) -> np.ndarray:
        # A time with no date is a time of day only in a column that has no dates.
        without = math.nan if len(seen) > 1 else 0
        return np.array([_calendar_days(text, day_first) if text else without for text in seen], float)[places]

    swappable = [text for text in seen if re.match(r"\d\d?[-/.]\d\d?[-/.]", text)]
    if swappable and (day_first is None or near is not None) and re.fullmatch(r"\d\d\D\d\d?\D\d\d?", swappable[0]):

        def badness(days: np.ndarray) -> tuple[int, float]:
            known = days[~np.isnan(days)]
            return -len(known), _unevenness(days) if near is None else float(np.abs(known - near).sum())

        by_year, rivals = calendar(None), (True, False) if day_first is None else (day_first,)
        failures, measure = badness(by_year)
        if all((failures, 2 * measure) < badness(calendar(each)) for each in rivals):
            return Dates(by_year + clock)
    if day_first is not None or not swappable:
        return Dates(calendar(bool(day_first)) + clock, bool(day_first), bool(swappable))
    by_month, by_day = calendar(False), calendar(True)
    failures = int(np.isnan(by_month).sum() - np.isnan(by_day).sum())
    evenness = _unevenness(by_month) / _unevenness(by_day)
    dotted = "." in swappable[0]  # nobody who writes the month first uses dots
    day_first = failures > 0 if failures else dotted or evenness > 2
    doubtful = not (failures or dotted or np.array_equal(by_month, by_day, equal_nan=True)) and 0.5 <= evenness <= 2
    return Dates((by_day if day_first else by_month) + clock, day_first, True, doubtful)


def dates_from_numbers(numbers: np.ndarray) -> Dates:
    """2024, 202401 and 20240105, a spreadsheet's day numbers, or Unix time in seconds or milliseconds."""
    known = numbers[~np.isnan(numbers)]
    for digits, rest in ((4, "0101"), (6, "01"), (8, "")):
        if (
            len(known)
            and not (known % 1).any()
            and 1 <= known.min() / 10 ** (digits - 1) <= known.max() / 10 ** (digits - 1) < 3
        ):
            texts = ("" if math.isnan(number) else f"{number:.0f}{rest}" for number in numbers.tolist())
            return read_dates(text and f"{text[:4]}-{text[4:6]}-{text[6:]}" for text in texts)
    largest = known.max(initial=0)
    days = numbers - _SPREADSHEET_1970 if largest < 1e6 else numbers / (86_400 if largest < 1e11 else 86_400_000)
    return Dates(np.where(np.abs(days) < 300_000, days, np.nan))


def years_of(days: np.ndarray) -> np.ndarray:
    """NaN unless a year begins on that day."""
    years = np.nan_to_num(days).astype(int).astype("datetime64[D]").astype("datetime64[Y]")
    return np.where(years.astype("datetime64[D]").astype(float) == days, years.astype(float) + 1970, np.nan)
