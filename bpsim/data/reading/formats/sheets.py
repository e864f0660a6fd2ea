"""Workbooks: xlsx and ods through calamine, and xls through xlrd."""

import contextlib
import datetime
import functools
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bpsim.data.reading.cells import CELL_SEPARATOR
from bpsim.data.reading.formats.sheet_choice import choose_sheets
from bpsim.data.reading.formats.sheet_markup import Merge, ods_merges, uncomputed_formulas
from bpsim.data.reading.formats.sheet_sizes import check_workbook, damaged_workbook
from bpsim.data.reading.grid import Grid, Question, either
from bpsim.data.reading.grid_builder import NoRows, assemble
from bpsim.data.reading.limits import check_bytes
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.table_finder import Row
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, part_of
from bpsim.typed_text import number_text


class Sheet(NamedTuple):
    length: int
    rows: Iterator[list[object]]
    """From cell A1."""
    merges: Sequence[Merge] = ()


class Book(NamedTuple):
    visible: list[str]
    hidden: list[str]
    open: Callable[[str], Sheet]
    uncomputed: Callable[[str], list[tuple[str, int]]] = lambda _sheet: []


@contextlib.contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException:  # damage gives errors of any class, and a panic in Rust is not even an Exception
        raise damaged_workbook() from None


def _zipped_sheets(data: bytes) -> Book:
    from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

    def open_sheet(name: str) -> Sheet:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merges = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), ods_merges(data).get(name, [])
        if sheet.start is None or sheet.end is None:
            return Sheet(0, iter(()))
        width = sheet.end[1] + 1
        return Sheet(sheet.end[0] + 1, ([*[""] * (width - len(row)), *row] for row in sheet.iter_rows()), merges)

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    visible = [each.name for each in listed if each.visible == SheetVisibleEnum.Visible]
    hidden = [each.name for each in listed if each.visible != SheetVisibleEnum.Visible]
    return Book(visible, hidden, open_sheet, functools.partial(uncomputed_formulas, data))


def _binary_sheets(data: bytes) -> Book:
    """Calamine would lay out every sheet in full on opening, and ends the process if it cannot."""
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if 0 <= cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def open_sheet(name: str) -> Sheet:
        sheet = book.sheet_by_name(name)
        cells = (list(map(value, row)) for row in sheet.get_rows())
        merges = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in sheet.merged_cells]
        return Sheet(sheet.nrows, (row + [""] * (sheet.ncols - len(row)) if row else row for row in cells), merges)

    def is_hidden(name: str) -> bool:
        hidden = bool(book.sheet_by_name(name).visibility)
        book.unload_sheet(name)
        return hidden

    # Merged cells come only with the formatting.
    book = xlrd.open_workbook(
        file_contents=data, on_demand=True, ragged_rows=True, formatting_info=True, logfile=io.StringIO()
    )
    names = book.sheet_names()
    hidden = list(filter(is_hidden, names)) if len(names) > 1 else []
    return Book([name for name in names if name not in hidden], hidden, open_sheet)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace(CELL_SEPARATOR, "")


def _unmerged(sheet: Sheet) -> Iterator[list[object]]:
    """A merged value fills its rows. Only a number also fills its columns, since words there are a title."""
    waiting, spreading = sorted(sheet.merges, reverse=True), dict[int, tuple[int, object]]()
    for number, row in enumerate(sheet.rows):
        while waiting and waiting[-1][0][0] <= number:
            (_top, left), (bottom, right) = waiting.pop()
            if left < len(row):
                last = min(right, len(row) - 1) if isinstance(row[left], float) else left
                spreading |= dict.fromkeys(range(left, last + 1), (bottom, row[left]))
        if spreading and row.count("") < len(row):
            spreading = {column: each for column, each in spreading.items() if each[0] >= number}
            for column, (_bottom, value) in spreading.items():
                row[column] = value
        yield row


def _text_rows(book: Book, name: str, stored: set[int], progress: Progress) -> Iterator[Row]:
    """Adds to `stored` the columns that hold fractions as numbers."""
    with _library_errors():
        sheet = book.open(name)
    size, rows = 0, _unmerged(sheet)
    for number in range(1, sheet.length + 1):
        progress(number / sheet.length)
        with _library_errors():
            row = next(rows, [])
        if row.count("") < len(row):
            cells = list(map(_cell_text, row))
            stored.update(place for place, value in enumerate(row) if isinstance(value, float) and value % 1)
            check_bytes(size := size + sum(map(len, cells)), packed=True)
            yield number, cells


def _no_stored_values(cell: str) -> str:
    message = _(
        "The formulas from cell {cell} on have no stored values. Open the file in a spreadsheet program and save it."
    )
    return message.format(cell=cell)


def _noting_formulas(grid: Grid, uncomputed: Sequence[tuple[str, int]]) -> Grid:
    """Those of a row of totals do no harm."""
    lines = None if grid.lines is None or not uncomputed else set(grid.lines.tolist())
    if not (cells := [f"{letters}{row}" for letters, row in uncomputed if lines is None or row in lines]):
        return grid
    cause = _no_stored_values(cells[0])
    question = Question(cause, either("--target COLUMN", "--ignore COLUMN"), ("target", "ignore"))
    return replace(grid, notes=(*grid.notes, cause), questions=(question, *grid.questions))


def _read(book: Book, name: str, options: ReadOptions, progress: Progress) -> Grid:
    done = 0.0

    def advance(share: float) -> None:
        """Each sheet reports from 0 again."""
        nonlocal done
        progress(done := max(done, share))

    def read_sheet(chosen: ReadOptions) -> Grid:
        sheet, stored = chosen.sheet or "", set[int]()
        used = ReadOptions(chosen.header, decimal=chosen.decimal, sheet=sheet, samples_in=chosen.samples_in)
        rows = _text_rows(book, sheet, stored, part_of(advance, 0, 0.7))
        grid = assemble(name, rows, used, part_of(advance, 0.7, 1), stored)
        return _noting_formulas(replace(grid, sheets=(*book.visible, *book.hidden)), book.uncomputed(sheet))

    try:
        return choose_sheets(read_sheet, book.visible, book.hidden, options)
    except NoRows:
        for letters, row in (cell for sheet in book.visible for cell in book.uncomputed(sheet)):
            raise InputError(_no_stored_values(f"{letters}{row}")) from None
        raise


def read_zipped(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Grid:
    check_workbook(data, part_of(progress, 0, 0.2))
    with _library_errors():
        sheets = _zipped_sheets(data)
    return _read(sheets, name, options, part_of(progress, 0.2, 1))


def read_binary(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Grid:
    with _library_errors():
        sheets = _binary_sheets(data)
    return _read(sheets, name, options, progress)
