"""Makes a Grid of rows of text, whether they come from a text file or a sheet."""

import itertools
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from bpsim.data.reading.cells import CELL_SEPARATOR, Cells
from bpsim.data.reading.decimals import decimal_marks
from bpsim.data.reading.grid import Grid, Question, column_letters, column_names
from bpsim.data.reading.limits import SPARE_ROWS, check_shape
from bpsim.data.reading.number_syntax import is_number
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.orientation import lies_in_columns, orientation_question, turned
from bpsim.data.reading.table_finder import Layout, Row, find_layout, is_comment, is_footer
from bpsim.errors import InputError
from bpsim.i18n import _, first_few, listed
from bpsim.progress import Progress

_CELLS_IN_A_BATCH = 40_000
_FEWEST_IN_A_BATCH = 50
_LAST_ROWS = 20
_MOST_LISTED = 5
_PADDING = " \t\r\n\xa0\u3000\x1a"


class NoRows(InputError):
    pass


class ColumnPacker:
    """Gathers rows of one width into columns of pieces."""

    def __init__(self, width: int) -> None:
        check_shape(0, width)
        self.lines, self.short_lines = array("l"), array("l")
        self._columns: list[list[str]] = [[] for _each in range(width)]
        self._batch: list[Sequence[str]] = []
        self._batch_size = max(_FEWEST_IN_A_BATCH, _CELLS_IN_A_BATCH // width)

    def add(self, line: int, cells: Sequence[str]) -> None:
        self.lines.append(line)
        self._batch.append(cells)
        if len(self._batch) == self._batch_size:
            self._pack()

    def _pack(self) -> None:
        check_shape(len(self.lines), len(self._columns))
        for pieces, cells in zip(self._columns, zip(*self._batch, strict=True), strict=False):
            pieces.append(CELL_SEPARATOR.join(cells))
        self._batch = []

    def finish(self) -> list[list[str]]:
        if not self.lines:
            raise NoRows(_("It has no rows of data."))
        self._pack()
        return self._columns


def parse_columns(columns: Sequence[Sequence[str]], thousands: Iterable[str], progress: Progress) -> tuple[Cells, ...]:
    parsed = []
    for index, (pieces, mark) in enumerate(zip(columns, thousands, strict=False)):
        progress(index / len(columns))
        parsed.append(Cells.from_pieces(pieces, mark))
    return tuple(parsed)


def _without_footer(rows: Iterator[Row], left_out: list[Row]) -> Iterator[Row]:
    last = list(itertools.islice(rows, 2 * _LAST_ROWS))
    while more := list(itertools.islice(rows, _LAST_ROWS)):
        last += more
        yield from last[: -2 * _LAST_ROWS]
        del last[: -2 * _LAST_ROWS]
    data, footer = [cells for _line, cells in last[: len(last) // 2]], []
    while len(last) > len(data) and is_footer(last[-1][1], data):
        footer.append(last.pop())
    yield from last
    left_out += reversed(footer)


def _pack(rows: Iterator[Row], layout: Layout, left_out: list[Row]) -> ColumnPacker:
    packer, width = ColumnPacker(layout.width), layout.width
    for line, cells in _without_footer(rows, left_out):
        if cells == layout.repeated or (cells[0][:1] in "#%/" and is_comment(cells) and not _is_full(cells, width)):
            left_out.append((line, cells))
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip(_PADDING):
                message = _(
                    "Line {line} has {found} cells, but the table has {width} columns. Put quotes round a cell that "
                    "holds the separator, or choose another separator."
                )
                raise InputError(message.format(line=line, found=len(cells), width=width))
            if len(cells) < width - 1 or (len(cells) < width and layout.header is None):
                packer.short_lines.append(line)
            cells = cells[:width] + [""] * (width - len(cells))
        packer.add(line, cells)
    return packer


def _is_full(cells: Sequence[str], width: int) -> bool:
    """A row of data can start with #, as a colour or a rank does."""
    return len(cells) == width > 1 and bool(cells[-1].strip()) and cells[0][1:2] != " "


def _left_out_note(lines: Sequence[int], in_sheet: bool) -> str:
    numbers = listed(first_few(map(str, lines), _MOST_LISTED))
    if in_sheet:
        return _("Rows left out as titles, units, notes or totals: {rows}.").format(rows=numbers)
    return _("Lines left out as titles, units, notes or totals: {lines}.").format(lines=numbers)


def _ragged(packer: ColumnPacker, width: int) -> tuple[Question, ...]:
    """A few short rows lack their last values. Many are a sign that this is no table, or was split wrongly."""
    if len(short := packer.short_lines) < max(3, len(packer.lines) / 5):
        return ()
    cause = _(
        "{count:,} of its {rows:,} rows have fewer than {width} cells, from line {line} on, so it may not be a table."
    )
    details = {"count": len(short), "rows": len(packer.lines), "width": width, "line": short[0]}
    return (Question(cause.format(**details), "--separator NAME", ("separator",)),)


def assemble(
    name: str, rows: Iterable[Row], options: ReadOptions, progress: Progress, stored: Collection[int] = ()
) -> Grid:
    """`rows` report their own progress. This one is for the work after the last of them.

    By then, `stored` holds the columns in which a sheet has fractions that are numbers and not text.
    """
    rest: Iterator[Row] = (row for row in rows if "".join(row[1]).strip(_PADDING))
    if options.samples_in == "columns":
        rest = iter(turned(rest))
    head = []
    for row in itertools.islice(rest, SPARE_ROWS):
        check_shape(0, len(row[1]))
        head.append(row)
    if not head:
        raise NoRows(_("It is empty."))
    in_columns = False if options.samples_in or len(head) == SPARE_ROWS else lies_in_columns(head)
    if in_columns:
        return assemble(name, head, replace(options, samples_in="columns"), progress, stored)
    options, is_turned = replace(options, samples_in=options.samples_in or "rows"), options.samples_in == "columns"
    layout, in_sheet = find_layout(head, options.header), options.sheet is not None
    left_out = [row for row in head if row[0] in layout.titles]
    packer = _pack(itertools.chain(head[layout.start :], rest), layout, left_out)
    columns = packer.finish()

    titles = [*(layout.header or ()), *[""] * layout.width]
    kept = [
        index
        for index, pieces in enumerate(columns)
        if titles[index] or any(piece.strip(CELL_SEPARATOR + _PADDING) for piece in pieces)
    ]
    columns = [columns[index] for index in kept]
    grid = Grid(
        name,
        options,
        column_names(titles[index] for index in kept),
        layout.header is not None,
        (),
        None if is_turned else np.array(packer.lines),
        tuple(map(column_letters, kept)) if in_sheet else (),
        titles=tuple(" ".join(cells).strip() for line, cells in head if line in layout.titles),
        left_out={line: tuple("".join(cells[i : i + 1]).strip() for i in kept) for line, cells in left_out},
        questions=(orientation_question(len(head), len(kept)),)
        if in_columns is None
        else _ragged(packer, layout.width),
    )
    pointed = {place for place, index in enumerate(kept) if index in stored or (is_turned and stored)}
    notes = [_left_out_note([line for line, _cells in left_out], in_sheet)] if left_out else []
    if len(head) == 1 and options.header is None and not any(map(is_number, head[0][1])):
        notes.append(_("It has only one row, which may be a header with no data below it."))
    if options.decimal:
        marks = [options.decimal] * len(columns)
    else:
        # Semicolons are the separator where the comma is the decimal mark, so there a point proves nothing.
        marks, doubts = decimal_marks(
            columns, None if "semicolon" in (options.separator or "") else ".", grid.place, pointed
        )
        notes += doubts
    # A sheet's own numbers are written out with a point, whatever its cells of text use.
    thousands = ["," if mark == "." else "" if place in pointed else "." for place, mark in enumerate(marks)]
    used = replace(options, header=grid.named, decimal=Counter(marks).most_common(1)[0][0])
    return replace(grid, options=used, columns=parse_columns(columns, thousands, progress), notes=tuple(notes))
