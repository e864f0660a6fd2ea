"""Weka's ARFF, dense or sparse. SciPy's reader takes no strings, no sparse rows and no labels beyond ASCII."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bpsim.data.reading.grid import Grid, column_names
from bpsim.data.reading.grid_builder import ColumnPacker, parse_columns
from bpsim.data.reading.limits import check_bytes, check_shape
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.text import Text
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, part_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^\s,]+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    kind: str | None
    default: str
    """What a sparse row means by leaving it out."""
    labels: tuple[str, ...] = ()


def _statements(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(map(str.strip, lines), 1) if line and line[0] != "%")


def is_arff(text: Text) -> bool:
    return next(_statements(text.lines()), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def _unquote(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if len(token) > 1 and token[0] == token[-1] in "'\"" else token


def _values(text: str) -> list[str]:
    return [_unquote(token) for token in _TOKEN.findall(text) if token[0] != "%"]


def _attribute(number: int, line: str) -> _Attribute:
    if match := _ATTRIBUTE.fullmatch(line):
        name, form = _unquote(match[1]), match[2]
        if form.startswith("{"):
            labels = tuple(_values(form[1:].rpartition("}")[0]))
            return _Attribute(name, "category", (*labels, "")[0], labels)
        if form.lower().startswith(_NUMERIC):
            return _Attribute(name, "number", "0")
        if form.lower().startswith(("string", "date")):
            return _Attribute(name, None, "")
    message = _("Line {line} should declare a numeric, nominal, string or date attribute.")
    raise InputError(message.format(line=number))


def _cells(line: str, defaults: list[str]) -> list[str] | None:
    if line.endswith("}"):
        line = _WEIGHT.sub("", line)
    if not line.startswith("{"):
        cells = line.split(",")
        return cells if len(cells) == len(defaults) and not any(mark in line for mark in "'\"%") else _values(line)
    cells, pairs = list(defaults), _values(line[1:].rpartition("}")[0])
    for index, value in itertools.zip_longest(pairs[::2], pairs[1::2]):
        if value is None or not index.isdecimal() or len(index) > 9 or int(index) >= len(cells):
            return None
        cells[int(index)] = value
    return cells if "}" in line else None


def read_arff(text: Text, name: str, _options: ReadOptions, progress: Progress) -> Grid:
    statements, attributes = _statements(text.lines(part_of(progress, 0, 0.6))), list[_Attribute]()
    for number, line in itertools.takewhile(lambda each: not each[1].lower().startswith("@data"), statements):
        if not line.lower().startswith("@relation"):
            attributes.append(_attribute(number, line))
            check_shape(0, len(attributes))
    if not attributes:
        raise InputError(_("It declares no attributes."))
    packer, defaults = ColumnPacker(len(attributes)), [each.default for each in attributes]
    unpacked, default_size = 0, sum(map(len, defaults))
    for number, line in statements:
        if (cells := _cells(line, defaults)) is None or len(cells) != len(attributes):
            message = _("Line {line} does not have a value for each of the {count} attributes.")
            raise InputError(message.format(line=number, count=len(attributes)))
        if line[0] == "{":
            check_bytes(unpacked := unpacked + default_size, packed=True)
        packer.add(number, cells)
    names = column_names(each.name for each in attributes)
    columns = parse_columns(packer.finish(), itertools.repeat(","), part_of(progress, 0.6, 1))
    return Grid(
        name,
        ReadOptions(encoding=text.encoding),
        names,
        True,
        tuple(
            replace(cells.keeping(set(each.labels) - {"?", ""}), declared=True) if each.labels else cells
            for cells, each in zip(columns, attributes, strict=True)
        ),
        np.array(packer.lines),
        stated_targets=tuple(index for index, each in enumerate(names) if each.lower() == "class")[-1:],
        stated_kinds={index: each.kind for index, each in enumerate(attributes) if each.kind},
    )
