"""Measures a zipped workbook before it is loaded.

Calamine lays a sheet out in full, so one far cell or one repeated row in a tiny file could use up all memory.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from bpsim.data.reading.limits import SPARE_ROWS, check_bytes, check_shape
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.progress import Progress

NUMPY_FILE = N_("It is a NumPy file. Save the arrays with scipy.io.savemat, or give them to bpsim.train.")

_BLOCK = 2**18
_TAG = rb"<(?:\w{1,20}:)?"
_ROW = re.compile(_TAG + rb"row(?=[\s>/])([^<>]*+)>")
_CELL = re.compile(_TAG + rb"c(?=[\s>/])([^<>]*+)>")
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})["']""")
_USUAL_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')
_UNUSUAL_CELL = re.compile(rb'<(?:\w{1,20}:c[\s>/]|c(?! r="[A-Z]{1,3}\d{1,9}")[\s>/])')
_SHARED_STRING = re.compile(_TAG + rb"si[\s>/]")
_SHARED_USE = re.compile(rb"""\st\s*=\s*["']s["'][^<>]*+>\s*""" + _TAG + rb"v>(\d{1,9})")


def damaged_workbook() -> InputError:
    return InputError(_("It is not a workbook that can be read. It may be damaged, or locked with a password."))


def _check_extent(rows: int, columns: int) -> None:
    try:
        check_shape(rows - SPARE_ROWS, columns)
    except InputError as error:
        message = _("{problem} A sheet reaches row {rows:,} and column {columns:,}: clear any far cells.")
        raise InputError(message.format(problem=error, rows=rows, columns=columns)) from None


def _blocks(stream: IO[bytes], ending: bytes) -> Iterator[bytes]:
    """Each ends with `ending`, so that no element is cut in two."""
    held = list[bytes]()
    while block := stream.read(_BLOCK):
        head, found, tail = block.rpartition(ending)
        if found:
            yield b"".join([*held, head, found])
            held = []
        held.append(tail)
    yield b"".join(held)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _measure_xlsx(stream: IO[bytes], string_sizes: list[int], tick: Progress) -> None:
    rows = columns = row = text = 0
    longest, used = max(string_sizes, default=0), len(string_sizes)
    for block in _blocks(stream, b"row>"):
        tick(len(block))
        if longest > 200:  # each use of a shared string is a copy of it
            text += sum(string_sizes[index] for index in map(int, _SHARED_USE.findall(block)) if index < used)
            check_bytes(text, packed=True)
        if _UNUSUAL_CELL.search(block):  # without an address, a cell or a row follows the one before
            parts = [b"", *_ROW.split(block)]
            for index, (attributes, cells) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
                row, column = int(found[2]) if (found := _ADDRESS.search(attributes)) else row + (index > 0), 0
                for cell in _CELL.finditer(cells):
                    found = _ADDRESS.search(cell[1])
                    column = _column_number(found[1]) if found else column + 1
                    if not cell[1].endswith(b"/"):
                        rows, columns = max(rows, int(found[2]) if found else row), max(columns, column)
        elif addresses := _USUAL_CELL.findall(block):
            letters, numbers = map(set, zip(*addresses, strict=True))
            row = rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
        _check_extent(rows, columns)


class _OdsMeter:
    """Follows the repeat counts of rows and cells."""

    def __init__(self) -> None:
        self.row = self.column = self.columns = self.text = self.cells = 0
        self.rows_repeated = self.cells_repeated = 1
        self.sheet_cells = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.cells += self.sheet_cells  # all the sheets are loaded at once
            self.row = self.columns = self.sheet_cells = 0
        elif tag == "table:table-row":
            self.rows_repeated, self.column = max(1, int(attributes.get("table:number-rows-repeated", 1))), 0
            self.row += self.rows_repeated
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cells_repeated = max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self.column += self.cells_repeated
            if any("value" in key or "formula" in key for key in attributes):
                self.characters(attributes.get("office:string-value", "") + attributes.get("table:formula", ""))
                self.columns = max(self.columns, self.column)
                self.sheet_cells = self.row * self.columns
                _check_extent(self.row, self.columns)
                check_shape((self.cells + self.sheet_cells) // 1000 - SPARE_ROWS, 1000)
        elif tag == "text:s":
            self._add_text(int(attributes.get("text:c", 1)))

    def characters(self, text: str) -> None:
        self._add_text(len(text.strip()))

    def _add_text(self, size: int) -> None:
        self.text += max(size, 0) * self.rows_repeated * self.cells_repeated
        check_bytes(self.text, packed=True)


def _measure_ods(stream: IO[bytes], tick: Progress) -> None:
    meter, parser = _OdsMeter(), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = meter.start, meter.characters
    while block := stream.read(_BLOCK):
        tick(len(block))
        parser.Parse(block)
    parser.Parse(b"", True)


def _string_sizes(stream: IO[bytes], tick: Progress) -> list[int]:
    sizes = list[int]()
    for block in _blocks(stream, b"si>"):
        tick(len(block))
        head, *strings = _SHARED_STRING.split(block)
        if sizes:
            sizes[-1] += len(head)
        sizes += map(len, strings)
    return sizes


def check_workbook(data: bytes, progress: Progress) -> None:
    done = 0.0

    def tick(size: float) -> None:
        nonlocal done
        progress((done := done + size) / max(total, 1))

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_bytes(total := sum(each.file_size for each in archive.infolist()), packed=True)
            parts = {each.filename.lower().replace("\\", "/"): each for each in archive.infolist()}
            if "xl/workbook.bin" in parts:
                raise InputError(_("Binary workbooks (.xlsb) cannot be read. Save it as .xlsx."))
            if not any(name == "content.xml" or name.endswith(".rels") for name in parts):
                is_numpy = parts and all(name.endswith(".npy") for name in parts)
                raise InputError(_(NUMPY_FILE) if is_numpy else _("It is compressed. Unpack it first."))
            strings = parts.get("xl/sharedstrings.xml")
            sizes = _string_sizes(archive.open(strings), tick) if strings else []
            # Reading a part to its end also proves that it is no larger than it claims.
            for name, part in parts.items():
                if name == "content.xml":
                    _measure_ods(archive.open(part), tick)
                elif name.endswith((".xml", ".rels")) and part is not strings:
                    _measure_xlsx(archive.open(part), sizes, tick)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, ValueError, LookupError, EOFError, OSError, RuntimeError):
        raise damaged_workbook() from None
