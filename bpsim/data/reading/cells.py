"""A column of a file: its text, kept compactly, and its numbers."""

import functools
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.data.blocks import compact
from bpsim.data.reading.dates import Dates, dates_from_numbers, is_date, read_dates
from bpsim.data.reading.number_syntax import is_missing, label, plain, split_unit, to_number
from bpsim.typed_text import number_text

CELL_SEPARATOR = "\0"
"""Joins many cells into one string, a piece. A string for each cell would take eight times the memory."""

_SAMPLED = 100
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_THOUSANDS = re.compile(r"[1-9](?<![\d.,eE].)(?<![eE][-+].)\d{0,2}(?:,\d{3})++(?![\d,])", re.ASCII)
_CURRENCY = re.compile(rf"[$€£¥](?:(?<![^{CELL_SEPARATOR}].)|(?![^{CELL_SEPARATOR}]))")
_CODE = re.compile(r"(?!YES|NO$|OK)[A-Z]{2,5}")


@dataclass(frozen=True, eq=False)
class Cells:
    numbers: np.ndarray
    missing: np.ndarray
    pieces: Sequence[str] = ()
    """Empty where the file holds numbers and no text."""
    unit: str = ""
    day_first: bool | None = None
    """What the user said of dates such as 01/02/2024."""
    declared: bool = False
    """The file lists its categories, so they stand exactly as they are."""

    @classmethod
    def from_numbers(cls, values: np.ndarray) -> Self:
        values = values.astype(float)
        return cls(np.where(np.isfinite(values), values, np.nan), ~np.isfinite(values))

    @classmethod
    def from_pieces(cls, pieces: Sequence[str], thousands: str = ",") -> Self:
        unit = _unit(pieces)
        parsed = (_parse(piece, thousands) for piece in _without_unit(pieces, unit))
        numbers, missing, missing_if_numeric = map(np.concatenate, zip(*parsed, strict=True))
        if np.count_nonzero(~np.isnan(numbers)) >= np.count_nonzero(np.isnan(numbers) & ~missing_if_numeric):
            return cls(numbers, missing_if_numeric, pieces, unit)
        return cls(numbers, missing, pieces)._with_codes()

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        pieces: list[str] = []
        if any(part.pieces for part in parts):
            pieces = [piece for part in parts for piece in part.pieces or [CELL_SEPARATOR.join(part.texts())]]
        numbers, missing = np.concatenate([p.numbers for p in parts]), np.concatenate([p.missing for p in parts])
        unit = next((part.unit for part in parts if part.unit), "")
        return replace(parts[0], numbers=numbers, missing=missing, pieces=pieces, unit=unit)._with_codes()

    def take(self, rows: np.ndarray) -> Self:
        pieces = [CELL_SEPARATOR.join(np.array(list(self.texts()), object)[rows])] if self.pieces else []
        return replace(self, numbers=self.numbers[rows], missing=self.missing[rows], pieces=pieces)

    def widened(self) -> "Cells":
        """With its numbers in double precision."""
        return self

    def keeping(self, labels: Collection[str]) -> Self:
        """With these words as categories, even those that usually mean that a value is missing."""
        return replace(self, missing=self.missing & np.array([text not in labels for text in self.texts()]))

    def _with_codes(self) -> Self:
        """Among codes such as EU and AS, NA is one more."""
        if not self.missing.any() or not any("NA" in piece for piece in self.pieces):
            return self
        others = set(itertools.compress(self.texts(), ~self.missing))
        are_codes = all(map(_CODE.fullmatch, others)) and any(len(each) == 2 for each in others)
        return self.keeping({"NA"}) if are_codes else self

    def texts(self) -> Iterator[str]:
        if not self.pieces:
            return map(number_text, map(float, self.numbers))
        return (cell.strip() for piece in self.pieces for cell in piece.split(CELL_SEPARATOR))

    def text(self, row: int) -> str:
        return next(itertools.islice(self.texts(), row, None))

    @functools.cached_property
    def filled(self) -> int:
        return len(self.missing) - int(np.count_nonzero(self.missing))

    @property
    def words(self) -> np.ndarray:
        """The rows that hold neither a number nor a missing value."""
        return np.flatnonzero(np.isnan(self.numbers) & ~self.missing)

    @property
    def known_numbers(self) -> np.ndarray:
        return self.numbers[~np.isnan(self.numbers)]

    @functools.cached_property
    def numeric(self) -> bool:
        """Stray words do not count. A word that recurs among a few whole numbers, as in 1, 2, 3+, is no stray."""
        words = len(self.words)
        if 2 * words > self.filled or not self.filled:
            return False
        if words < max(5, self.filled / 20) or (self.known_numbers % 1).any():
            return True
        numbers = len(np.unique(self.known_numbers))
        return numbers > 10 or 5 * (len(self.categories[1]) - numbers) > words

    @functools.cached_property
    def dated(self) -> bool:
        if self.numeric or not self.filled:
            return False
        sample = list(itertools.islice(itertools.compress(self.texts(), ~self.missing), _SAMPLED))
        return sum(map(is_date, sample)) >= 0.8 * len(sample)

    @functools.cached_property
    def dates(self) -> Dates:
        return dates_from_numbers(self.numbers) if self.numeric else read_dates(self.texts(), self.day_first)

    @functools.cached_property
    def categories(self) -> tuple[np.ndarray, tuple[str, ...]]:
        """Numbers in their order, then words in theirs, so that the order of the rows does not matter."""
        codes, is_number, rows = np.full(len(self.numbers), np.nan), ~np.isnan(self.numbers), self.words
        values, codes[is_number] = np.unique(self.numbers[is_number], return_inverse=True)
        labels = [number_text(value) for value in values.tolist()]
        if len(rows):
            seen: dict[str, int] = {}
            words = itertools.compress(self.texts(), (~is_number & ~self.missing).tolist())
            word_codes = np.fromiter((seen.setdefault(word, len(seen)) for word in words), int)
            spelled = [label(word) for word in seen]
            if not self.declared:
                spelled = _in_one_case(spelled, np.bincount(word_codes).tolist())
            ranks = {word: rank for rank, word in enumerate(sorted(set(spelled)), len(labels))}
            codes[rows] = np.array([ranks[word] for word in spelled])[word_codes]
            labels += ranks
        return codes, tuple(labels)


class MatrixCells(Cells):
    """A column of a matrix. Its numbers are a view, may be bytes, and need no looking through."""

    @classmethod
    def of(cls, matrix: np.ndarray) -> tuple[Cells, ...]:
        gapped, none_missing = np.zeros(matrix.shape[1], bool), np.zeros(len(matrix), bool)
        if matrix.dtype.kind == "f":
            gapped = ~np.isfinite(matrix).all(axis=0)
            if gapped.any() and np.isinf(matrix).any():
                matrix = np.where(np.isinf(matrix), np.nan, matrix)
        pairs = zip(compact(matrix).T, gapped, strict=True)
        return tuple(cls(column, np.isnan(column) if has_gaps else none_missing) for column, has_gaps in pairs)

    @property
    def words(self) -> np.ndarray:
        return np.empty(0, int)

    @functools.cached_property
    def numeric(self) -> bool:
        return bool(self.filled)

    def widened(self) -> Cells:
        return Cells(self.numbers.astype(float), self.missing, day_first=self.day_first)


def _in_one_case(words: Sequence[str], counts: Sequence[int]) -> list[str]:
    """PERCH is perch, in the commoner spelling. Codes such as A and a, or AA and Aa, differ unless one is rare."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in zip(words, counts, strict=True):
        spellings[plain(word)][word] += count

    def usual(word: str) -> str:
        if len(found := spellings[plain(word)]) == 1:
            return word
        best = max(found, key=lambda each: (found[each], each))
        is_code = len(word) <= 2 and plain(word) not in ("no", "ok") and 4 * found[word] > found[best]
        return word if is_code else best

    return list(map(usual, words))


def _unit(pieces: Sequence[str]) -> str:
    """The unit that most of the column has. A rare cell in another unit is then a stray word, and is reported."""
    sample = [cell.strip() for cell in pieces[0].split(CELL_SEPARATOR, _SAMPLED)[:_SAMPLED] if cell]
    units = Counter(unit for _number, unit in map(split_unit, sample) if unit)
    unit, count = max(units.items(), key=lambda each: each[1], default=("", 0))
    return unit if 2 * count > len(sample) and count >= 0.9 * units.total() else ""


def _without_unit(pieces: Sequence[str], unit: str) -> Iterable[str]:
    if unit in ("", "%"):
        return pieces
    pattern = re.compile(rf"(?<=[\d.])\s?{re.escape(unit)} *+(?={CELL_SEPARATOR}|$)")
    return (pattern.sub("", piece) for piece in pieces)


def _to_float_syntax(piece: str, thousands: str) -> str:
    """Rewrites the commonest spellings all at once, which is many times faster than cell by cell."""
    if thousands != ",":
        piece = piece.translate(_SWAPPED_MARKS) if thousands else piece.replace(",", ".")
    if "," in piece:
        piece = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), piece)
    if "%" in piece:
        piece = piece.replace("%" + CELL_SEPARATOR, "e-2" + CELL_SEPARATOR)
    if any(sign in piece for sign in "$€£¥"):
        piece = _CURRENCY.sub("", piece)
    return piece.replace("_", "?")  # `float` would take 1_0


def _plain_numbers(cells: list[str]) -> np.ndarray:
    """NaN for each cell that `float` refuses, and for all the rest once it has refused most."""
    numbers, rest, refused = list[float](), iter(cells), 0
    while len(numbers) < len(cells) and refused < _SAMPLED + len(numbers) / 2:
        try:
            numbers.extend(map(float, rest))
        except ValueError:
            numbers.append(math.nan)
            refused += 1
    return np.fromiter(itertools.chain(numbers, [math.nan] * (len(cells) - len(numbers))), float, len(cells))


def _parse(piece: str, thousands: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The numbers, which cells are missing, and which would be missing in a column of numbers."""
    rewritten = _to_float_syntax(piece, thousands)
    numbers = _plain_numbers(cells := rewritten.split(CELL_SEPARATOR))
    missing, missing_if_numeric = np.zeros((2, len(cells)), bool)
    if rows := np.flatnonzero(~np.isfinite(numbers)).tolist():
        cells = cells if rewritten is piece else piece.split(CELL_SEPARATOR)
        distinct: dict[str, int] = {}
        places = np.array([distinct.setdefault(cells[row], len(distinct)) for row in rows])
        numbers[rows] = np.array([to_number(cell, thousands) for cell in distinct])[places]
        gaps = [is_missing(cell, among_numbers=True) for cell in distinct]
        missing_if_numeric[rows] = np.array(gaps)[places]
        missing[rows] = np.array([gap and is_missing(cell) for cell, gap in zip(distinct, gaps, strict=True)])[places]
    return numbers, missing, missing_if_numeric
