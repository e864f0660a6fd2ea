"""FANN training files: three counts, then a line of inputs and a line of targets for each sample."""

import itertools
import re

import numpy as np

from bpsim.data.reading.grid import Grid
from bpsim.data.reading.grid_builder import ColumnPacker, parse_columns
from bpsim.data.reading.limits import check_shape
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.text import Text
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, part_of

_COUNTS = re.compile(r"\s*(\d{1,12})\s+(\d{1,12})\s+(\d{1,12})\s*", re.ASCII)


def is_fann(text: Text) -> bool:
    lines = filter(str.strip, text.lines())
    if not (counts := _COUNTS.fullmatch(next(lines, ""))):
        return False
    samples, inputs, targets = map(int, counts.groups())
    widths = [len(line.split()) for line in itertools.islice(lines, 2)]
    if inputs == targets == 3:  # a table of three columns could start like this too
        return widths == [3, 3] and sum(1 for _line in lines) + 2 == 2 * samples
    return widths == [inputs, targets] or (widths == [inputs + targets] * 2 and widths[0] != 3 and inputs * targets > 0)


def read_fann(text: Text, name: str, _options: ReadOptions, progress: Progress) -> Grid:
    lines = (each for each in enumerate(text.lines(part_of(progress, 0, 0.6)), 1) if each[1].strip())
    samples, inputs, targets = map(int, next(lines)[1].split())
    check_shape(samples, inputs + targets)
    packer = ColumnPacker(inputs + targets)
    for number, line in lines:
        cells = line.split()
        if len(cells) == inputs:
            cells += next(lines, (0, ""))[1].split()
        if len(cells) != inputs + targets:
            message = _("The sample at line {line} should have {inputs} inputs and {targets} targets.")
            raise InputError(message.format(line=number, inputs=inputs, targets=targets))
        packer.add(number, cells)
    return counted_grid(text, name, packer, (samples, inputs, targets), progress)


def counted_grid(text: Text, name: str, packer: ColumnPacker, counts: tuple[int, int, int], progress: Progress) -> Grid:
    """For a format that starts with how many samples, inputs and targets it has."""
    samples, inputs, targets = counts
    if len(packer.lines) != samples:
        message = _("Its first line promises {promised:,} samples, but it has {found:,}.")
        raise InputError(message.format(promised=samples, found=len(packer.lines)))
    names = (*(f"x{n + 1}" for n in range(inputs)), *(f"y{n + 1}" if targets > 1 else "y" for n in range(targets)))
    columns = parse_columns(packer.finish(), itertools.repeat(""), part_of(progress, 0.6, 1))
    return Grid(
        name,
        ReadOptions(encoding=text.encoding),
        names,
        False,
        columns,
        np.array(packer.lines),
        stated_targets=tuple(range(inputs, len(names))),
    )
