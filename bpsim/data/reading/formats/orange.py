"""Orange's .tab files: a line of names, one of kinds and one of roles, then the rows."""

import csv
import itertools

import numpy as np

from bpsim.data.reading.grid import Grid, column_names
from bpsim.data.reading.grid_builder import ColumnPacker, parse_columns
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.text import Text
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, part_of

_NUMBER, _CATEGORY = ("c", "continuous"), ("d", "discrete")
_KINDS = {*_NUMBER, *_CATEGORY, "s", "string", "text", "t", "time", ""}
_TARGET, _UNUSED = {"class", "c"}, {"meta", "m", "ignore", "i", "weight", "w"}


def _heading(text: Text) -> list[list[str]]:
    lines = list(itertools.islice(text.lines(), 3))
    separator = "\t" if lines and "\t" in lines[0] else ","
    return [[cell.strip() for cell in line.split(separator)] for line in lines]


def is_orange(text: Text) -> bool:
    if len(heading := _heading(text)) < 3:
        return False
    _names, kinds, roles = heading
    flags = {flag for role in roles for flag in role.split() if "=" not in flag}
    listed = all(kind in _KINDS or " " in kind for kind in kinds)  # a category may list its values
    return (
        listed
        and len(kinds) > 1
        and bool({*kinds} & {*_NUMBER, *_CATEGORY})
        and flags <= _TARGET | _UNUSED
        and (bool(flags) or "continuous" in kinds)
    )


def read_orange(text: Text, name: str, _options: ReadOptions, progress: Progress) -> Grid:
    names, kinds, roles = _heading(text)
    packer, separator = ColumnPacker(len(names)), "\t" if "\t" in next(text.lines()) else ","
    reader = csv.reader(text.lines(part_of(progress, 0, 0.6)), delimiter=separator)
    try:
        for cells in itertools.islice(reader, 3, None):
            if "".join(cells[len(names) :]).strip():
                raise csv.Error
            if "".join(cells).strip():
                packer.add(reader.line_num, [*cells, *[""] * len(names)][: len(names)])
    except csv.Error:
        message = _("Line {line} does not have a value for each of the {count} attributes.")
        raise InputError(message.format(line=reader.line_num, count=len(names))) from None
    columns = parse_columns(packer.finish(), itertools.repeat(","), part_of(progress, 0.6, 1))
    flags, stated = [set(role.split()) for role in roles[: len(names)]], dict(enumerate(kinds[: len(names)]))
    return Grid(
        name,
        ReadOptions(encoding=text.encoding),
        column_names(names),
        True,
        columns,
        np.array(packer.lines),
        stated_targets=tuple(index for index, each in enumerate(flags) if each & _TARGET),
        stated_ignored=tuple(index for index, each in enumerate(flags) if each & _UNUSED),
        stated_kinds={index: "number" for index, kind in stated.items() if kind in _NUMBER}
        | {index: "category" for index, kind in stated.items() if kind in _CATEGORY or " " in kind},
    )
