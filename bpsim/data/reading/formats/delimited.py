"""Text with a row on each line, and separators or spaces between the cells."""

import contextlib
import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bpsim.data.reading.dates import is_date
from bpsim.data.reading.formats.plain_numbers import DELIMITERS, read_plain_numbers
from bpsim.data.reading.formats.spaced import spaced_rows
from bpsim.data.reading.grid import Grid
from bpsim.data.reading.grid_builder import assemble
from bpsim.data.reading.limits import LONGEST_LINE, SPARE_ROWS, check_shape, long_line
from bpsim.data.reading.number_syntax import is_number
from bpsim.data.reading.options import SEPARATORS, ReadOptions
from bpsim.data.reading.table_finder import Row, commonest, filled, is_comment
from bpsim.data.reading.text import Text
from bpsim.data.table import MOST_CELLS, MOST_COLUMNS, MOST_ROWS
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, no_progress, part_of

# The first of each pair is the separator, and the second is taken for it: people who type one also type the other.
_MARKS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "wide-comma": ",，", "wide-semicolon": ";；"}
_SEP_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_RULE = re.compile(r"\s*[|+]?[-=:+| ]*[-=]{3}[-=:+| ]*\s*")
# Signs that a cell is really several: another separator, numbers side by side, or half of a pair of quotes.
_UNSPLIT = re.compile(
    r"[\t;|；]|^[,，]|[,，]$|[,，]\s*[-+.\d]|\d[,，]|(?:^|\s)[-+.\d][-+.\de]*\s+(?:\S+\s+)?[-+.\d]"
    r"""|^[^"]*"[^"]*$|"[,， ]["\d-]|[,，\d] ?"[^"]"""
)
_DECIMAL_COMMA = re.compile(r"-?\d+(?:,\d+)?")
_LINE_WITH_DATA = re.compile(rb"[0-9A-Za-z][^\r\n]*")
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _SCORED_CELLS = 100, 200_000, 600
_LARGE_BYTES, _WIDE = 4_000_000, 50


def _separated_rows(lines: Iterable[str], marks: str) -> Iterator[Row]:
    mark, record, number = marks[0], list[str](), 0

    def recorded_lines() -> Iterator[str]:
        size = 0
        for line in lines:
            size = size + len(line) if record else 0
            if size > LONGEST_LINE:
                raise csv.Error
            # A quote in a comment opens no cell.
            record.append(line.replace('"', "") if not record and line.startswith("# ") else line)
            yield record[-1].replace(marks[-1], mark)

    try:
        for cells in csv.reader(recorded_lines(), delimiter=mark, skipinitialspace=True):
            if len(record) > 1:  # the lenient reader would let one stray quote swallow the rows after it
                next(csv.reader(record, delimiter=mark, skipinitialspace=True, strict=True))
            while len(cells) > MOST_COLUMNS and not cells[-1]:  # a spreadsheet can save all its 16,384 columns
                cells.pop()
            if not (cells and ("---" in record[0] or "===" in record[0]) and _RULE.fullmatch(record[0][:200])):
                yield number + 1, cells
            number += len(record)
            record.clear()
    except csv.Error:
        if '"' not in record[0]:
            raise long_line(number + 1) from None
        raise InputError(_("Line {line} has a quote that is never closed.").format(line=number + 1)) from None


def _rows(lines: Iterable[str], separator: str, width: int | None = None) -> Iterator[Row]:
    if separator == "space":
        return spaced_rows(lines, width)
    rows = _separated_rows(lines, _MARKS[separator])
    if separator != "tab" or width is None:
        return rows
    # Tabs are doubled to line columns up. Where that makes a row too long, they stand for no missing values.
    return (
        (line, [cell for cell in cells if cell.strip()] if len(cells) > width == filled(cells) else cells)
        for line, cells in rows
    )


def _sample(lines: Iterable[str]) -> list[str]:
    sample, size = [], 0
    for line in itertools.islice((line for line in lines if line.strip(",;\t \n")), _SAMPLE_LINES):
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS and len(sample) > 2:
            break
    return sample


def _split_sample(sample: Sequence[str], separator: str, width: int | None = None) -> list[list[str]]:
    rows = []
    try:
        for _line, cells in _rows(sample, separator, width):
            rows += [cells] if filled(cells) else []
    except InputError:
        pass  # the sample may end within a quoted cell
    return [cells for cells in rows if not is_comment(cells)] or rows


def _score_separator(sample: Sequence[str], separator: str) -> tuple[float, int]:
    """How well the separator splits the lines, from 0 to 1, and into how many cells."""
    if not (rows := _split_sample(sample, separator)):
        return 0, 1
    width = commonest(map(len, rows))
    if separator == "tab":
        rows = _split_sample(sample, separator, width)
    # Titles say nothing of the separator.
    start = [len(cells) for cells in rows].index(width)
    title, rows = " ".join(rows[start - 1]) if start else "", rows[start:]
    fitting = [cells for cells in rows if len(cells) == width]
    cells = list(itertools.islice((cell.strip() for row in reversed(fitting) for cell in row), _SCORED_CELLS))
    whole = sum(is_number(cell) or is_date(cell) or not _UNSPLIT.search(cell[:200]) for cell in cells) / len(cells)
    even = 0.5 + 0.5 * len(fitting) / len(rows)
    if re.search(r"[\s,;|，；]", title) and any(map(is_number, rows[0])):
        even *= 0.75  # what it takes for a title may be the header
    return (0.5 if width == 1 else even) * (0.1 + 0.9 * whole) * (len(fitting) / len(sample)) ** 0.25, width


def _is_one_column(sample: Sequence[str]) -> bool:
    """1,5 on each line is two columns, unless other lines, such as 2 or 1,05, show that the comma is a decimal mark."""
    named = bool(re.fullmatch(r"[^\W\d]\w*\s*", sample[0]))
    lines = [line.strip() for line in sample[named:]]
    if not lines or not all(_DECIMAL_COMMA.fullmatch(line) for line in lines) or "," not in "".join(lines):
        return False
    whole = sum("," not in line for line in lines)
    return (named and whole > 0) or whole > 1 or any(re.search(r"^-0,|,0\d", line) for line in lines)


def _guess_separator(sample: Sequence[str]) -> str:
    if stated := _SEP_LINE.fullmatch(sample[0]):
        return next((name for name, marks in _MARKS.items() if stated[1] in marks), "space")
    if _is_one_column(sample):
        return "semicolon"
    joined = "".join(sample)
    scores = {
        name: _score_separator(sample, name)[0]
        for name in SEPARATORS
        if name in ("tab", "space") or _MARKS[name][-1] in joined
    }
    scores["space"] *= 0.9  # words have spaces between them in any file
    return max(scores, key=scores.__getitem__)


def _check_line_count(text: Text, width: int) -> None:
    """Counting lines is far quicker than reading them."""
    most = min(MOST_ROWS, MOST_CELLS // width) + SPARE_ROWS
    if text.data.count(b"\n") > most and b'"' not in text.data:
        found = sum(1 for _match in itertools.islice(_LINE_WITH_DATA.finditer(text.data), most + 1))
        check_shape(found - SPARE_ROWS, width)


def read_delimited(text: Text, name: str, options: ReadOptions, progress: Progress) -> Grid:
    if not (sample := _sample(text.lines())):
        raise InputError(_("It is empty."))
    separator = options.separator or _guess_separator(sample)
    width = _score_separator(sample, separator)[1]
    if options.samples_in != "columns":
        check_shape(0, width)
        _check_line_count(text, width)
    used = ReadOptions(options.header, separator, options.decimal, text.encoding, samples_in=options.samples_in)

    def rows(progress: Progress) -> Iterator[Row]:
        return itertools.islice(
            _rows(text.lines(progress), separator, width), bool(_SEP_LINE.fullmatch(sample[0])), None
        )

    if len(text.data) > _LARGE_BYTES and width >= _WIDE and separator in DELIMITERS and used.samples_in != "columns":
        head = None
        with contextlib.suppress(InputError):  # the whole file may settle what its first rows leave in doubt
            first = itertools.islice(rows(no_progress), SPARE_ROWS)
            head = assemble(name, first, replace(used, samples_in="rows"), no_progress)
        if head and (grid := read_plain_numbers(head, text.lines(progress))):
            return grid
    return assemble(name, rows(part_of(progress, 0, 0.6)), used, part_of(progress, 0.6, 1))
