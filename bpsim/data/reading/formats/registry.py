"""The table of formats. A file is known by what it holds, since names such as .data and .xls mean several things."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from bpsim.data.reading.formats.arff import is_arff, read_arff
from bpsim.data.reading.formats.delimited import read_delimited
from bpsim.data.reading.formats.fann import is_fann, read_fann
from bpsim.data.reading.formats.matlab import read_mat
from bpsim.data.reading.formats.orange import is_orange, read_orange
from bpsim.data.reading.formats.pattern_files import is_pattern_file, read_pattern_file
from bpsim.data.reading.formats.sheet_sizes import NUMPY_FILE
from bpsim.data.reading.formats.sheets import read_binary, read_zipped
from bpsim.data.reading.grid import Grid
from bpsim.data.reading.images import folders, idx
from bpsim.data.reading.images.pixel_tables import with_pixels
from bpsim.data.reading.limits import check_bytes
from bpsim.data.reading.opening import contents
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.selecting import stray_notes
from bpsim.data.reading.text import Text
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.progress import Progress, no_progress

Content = TypeVar("Content", bytes, Text)

_GUESS = ReadOptions()


@dataclass(frozen=True)
class FileFormat(Generic[Content]):
    patterns: tuple[str, ...]
    recognises: Callable[[Content], object]
    read: Callable[[Content, str, ReadOptions, Progress], Grid]


# Version 4 has no signature, but starts with five small integers.
_MAT = re.compile(rb"(?:MATLAB|Octave) .{119}(?:IM|MI)|[\0-\x34]\0\0\0...\0...\0[\0\1]\0\0\0.\0\0\0", re.DOTALL)

BINARY_FORMATS: tuple[FileFormat[bytes], ...] = (
    FileFormat(("*.xlsx", "*.xlsm", "*.ods"), re.compile(b"PK\3\4").match, read_zipped),
    FileFormat(("*.xls",), re.compile(b"\xd0\xcf\x11\xe0").match, read_binary),
    FileFormat(("*.mat",), _MAT.match, read_mat),
)
TEXT_FORMATS: tuple[FileFormat[Text], ...] = (
    FileFormat(("*.arff",), is_arff, read_arff),
    FileFormat(("*.pat", "*.dt"), is_pattern_file, read_pattern_file),
    FileFormat(("*.tab",), is_orange, read_orange),
    FileFormat(("*.train", "*.test"), is_fann, read_fann),
    FileFormat(("*.csv", "*.tsv", "*.txt", "*.dat", "*.data"), lambda _text: True, read_delimited),
)
FILE_PATTERNS = (
    tuple(pattern for formats in (TEXT_FORMATS[::-1], BINARY_FORMATS) for each in formats for pattern in each.patterns)
    + idx.PATTERNS
)
PICTURE_PATTERNS = folders.PATTERNS

_NOT_READ = {
    rb"\x1f\x8b|BZh\d1AY|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": N_("It is compressed. Unpack it first."),
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|\{\\rtf": N_(
        "It is a picture or a document. Save the table as CSV or xlsx."
    ),
    rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<(?:\?xml|!doctype|html|table)|\[?\s*\{\s*\")": N_(
        "It is HTML, XML or JSON. Save the table as CSV or xlsx."
    ),
    rb"# Created by Octave": N_("It is in Octave's own format. In Octave, save it with -v7."),
    rb"\x93NUMPY": NUMPY_FILE,
}


def _read(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Grid:
    check_bytes(len(data))
    for binary in BINARY_FORMATS:
        if binary.recognises(data):
            return binary.read(data, name, options, progress)
    for signature, message in _NOT_READ.items():
        if re.match(signature, data[:200]):
            raise InputError(_(message))
    text = Text.of(data, options.encoding)
    return next(each for each in TEXT_FORMATS if each.recognises(text)).read(text, name, options, progress)


def _read_named(read: Callable[[], Grid], name: str, options: ReadOptions, progress: Progress) -> Grid:
    try:
        progress(0)
        grid = with_pixels(read(), options.image)
        if options.samples_in == "columns" and not grid.options.samples_in:
            raise InputError(_("Its format says where the samples are, so they cannot be taken from its columns."))
        if (options.target_sheet or options.test_sheet) and not grid.sheets:
            raise InputError(_("It is not a workbook, so it has no sheet of targets or test rows."))
    except InputError as error:
        raise InputError(_("Cannot read {name}. {problem}").format(name=name, problem=error)) from None
    if options.day_first is not None:
        grid = replace(grid, columns=tuple(replace(cells, day_first=options.day_first) for cells in grid.columns))
    if swappable := [cells.dates for cells in grid.columns if cells.dated and cells.dates.two_ways]:
        grid = replace(grid, options=replace(grid.options, day_first=swappable[0].day_first))
    progress(1)
    return replace(grid, notes=(*grid.notes, *stray_notes(grid)))


def read_file(
    path: str | os.PathLike[str], options: ReadOptions = _GUESS, progress: Progress = no_progress, alone: bool = False
) -> Grid:
    """It may be a folder. An IDX file brings the files that belong with it, unless it is to be read `alone`."""
    file = Path(path) if alone else idx.pictures_of(Path(path))
    name = Path(os.path.abspath(file)).name or str(path)

    def read() -> Grid:
        if found := idx.idx_within(file) if file.is_dir() else idx.is_idx(file) and file:
            return idx.read_idx(found, options, alone)
        if file.is_dir() or folders.is_picture(file):
            return folders.read_pictures([file], name, options, progress)
        return _read(contents(file), name, options, progress)

    return _read_named(read, name, options, progress)


def read_pictures(paths: Sequence[str], options: ReadOptions, progress: Progress) -> Grid:
    """Several image files, or folders of them, as one."""
    files = [Path(path) for path in paths]
    name = Path(os.path.abspath(files[0])).parent.name or files[0].name
    return _read_named(lambda: folders.read_pictures(files, name, options, progress), name, options, progress)


def read_text(text: str, name: str, options: ReadOptions = _GUESS, progress: Progress = no_progress) -> Grid:
    options = replace(options, encoding="utf-8")
    grid = _read_named(lambda: _read(text.encode(errors="replace"), name, options, progress), name, options, progress)
    return replace(grid, options=replace(grid.options, encoding=None))
