"""A fast way through large tables of text that hold plain numbers, gaps, and a few columns of words."""

import csv
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bpsim.data.blocks import compact
from bpsim.data.reading.cells import CELL_SEPARATOR, Cells, MatrixCells
from bpsim.data.reading.grid import Grid
from bpsim.data.reading.limits import check_shape
from bpsim.data.reading.table_finder import is_comment, is_footer

DELIMITERS = {"comma": ",", "tab": "\t", "space": None}
_CELLS_AT_ONCE = 200_000
_MOST_WORD_COLUMNS, _LAST_ROWS = 10, 20
_GAPS = ("", "NA", "N/A", "?", "null", "NULL")

_load = functools.partial(np.loadtxt, comments=None, quotechar='"', ndmin=2)


def _with_nan(line: str, delimiter: str) -> str:
    """With nan in each gap."""
    line = delimiter + line + delimiter
    for gap in _GAPS:
        while (written := delimiter + gap + delimiter) in line:
            line = line.replace(written, f"{delimiter}nan{delimiter}")
    return line[1:-1]


def _numbers(lines: Sequence[str], delimiter: str | None, width: int, worded: Sequence[int]) -> np.ndarray:
    """The `worded` columns are 0. A ValueError if any other cell is neither a plain number nor a gap."""

    def load(rows: list[str]) -> np.ndarray:
        block = _load(rows, delimiter=delimiter, converters=dict.fromkeys(worded, lambda _cell: 0) or None)
        numbers, beyond = block[:, :width], block[:, width:]  # a line may end in a delimiter
        if numbers.shape != (len(lines), width) or np.isinf(numbers).any() or not np.isnan(beyond).all():
            raise ValueError
        return numbers

    try:
        return load([line.rstrip(f"{delimiter or ''} ") for line in lines])
    except ValueError:
        if not delimiter:
            raise
        return load([_with_nan(line, delimiter) for line in lines])


def _words(lines: Sequence[str], delimiter: str, worded: Sequence[int], names: Sequence[str]) -> list[str]:
    """A piece for each column. A ValueError if a line may be a comment or the header, or has a mark that needs care."""
    cells = _load(lines, object, delimiter=delimiter, usecols=worded)
    pieces = list(map(CELL_SEPARATOR.join, cells.T))
    is_aside = names[worded[0]] in cells[:, 0] or any(is_comment([line[:20]]) for line in lines)
    if is_aside or any('"' in piece or "," in piece for piece in pieces):
        raise ValueError
    return pieces


def read_plain_numbers(head: Grid, lines: Iterator[str]) -> Grid | None:
    """`head` is the first of the lines, read with care. None if the rest needs such care, as a stray word does."""
    if head.lines is None or head.options.decimal != "." or head.questions:
        return None
    width, delimiter, first = len(head.names), DELIMITERS[head.options.separator or ""], head.lines[0]
    worded = [index for index, cells in enumerate(head.columns) if len(cells.words) or cells.unit]
    if len(worded) > (_MOST_WORD_COLUMNS if delimiter else 0) or max(head.left_out, default=0) > first:
        return None
    body = itertools.islice(enumerate(lines, 1), first - 1, None)
    rows = ((number, line.rstrip("\n")) for number, line in body if line.strip(f"{delimiter or ''} \n"))
    blocks, pieces, numbers, last = [], [], list[int](), list[str]()
    while batch := dict(itertools.islice(rows, _CELLS_AT_ONCE // width)):
        texts = list(batch.values())
        try:
            blocks.append(compact(_numbers(texts, delimiter, width, worded)))
            pieces.append(_words(texts, delimiter, worded, head.names) if delimiter and worded else [])
        except ValueError:
            return None
        numbers += batch
        last = (last + texts)[-_LAST_ROWS:]
        check_shape(len(numbers), width)
    *above, bottom = csv.reader(last, delimiter=delimiter or " ")
    if is_footer(bottom, above):
        return None
    columns = list(MatrixCells.of(np.concatenate(blocks)))
    for index, column in zip(worded, zip(*pieces, strict=True), strict=True):
        columns[index] = Cells.from_pieces(column)
    # The careful reader leaves out an empty column that has no name, which would shift the others here.
    found, expected = ([cells.numbers[0] for cells in each] for each in (columns, head.columns))
    if not np.array_equal(found, expected, equal_nan=True):
        return None
    return replace(head, columns=tuple(columns), lines=np.array(numbers))
