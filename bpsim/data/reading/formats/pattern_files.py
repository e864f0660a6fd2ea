"""The pattern files of SNNS and Proben1: a heading with the counts, then the numbers, on any number of lines."""

import itertools
import re
from dataclasses import replace

from bpsim.data.reading.formats.fann import counted_grid
from bpsim.data.reading.grid import Grid
from bpsim.data.reading.grid_builder import ColumnPacker
from bpsim.data.reading.limits import check_shape
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.text import Text
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, part_of

_START = re.compile(r"\s*(?:SNNS pattern definition file|(?:bool|real)_in\s*=)")
_COUNT = re.compile(r"([A-Za-z][\w. ]*?)\s*[:=]\s*(\d{1,12})\s*")
_SAMPLES = ("No. of patterns", "training_examples", "validation_examples", "test_examples")
_INPUTS, _TARGETS = ("No. of input units", "bool_in", "real_in"), ("No. of output units", "bool_out", "real_out")


def is_pattern_file(text: Text) -> bool:
    return bool(_START.match(next(filter(str.strip, text.lines()), "")))


def read_pattern_file(text: Text, name: str, _options: ReadOptions, progress: Progress) -> Grid:
    heading = itertools.takewhile(lambda line: not re.match(r"\s*[-+.\d]", line), text.lines())
    lines = [line.strip()[:200] for line in heading]
    counts = {match[1]: int(match[2]) for match in map(_COUNT.fullmatch, lines) if match}
    samples, inputs, targets = (sum(counts.get(key, 0) for key in keys) for keys in (_SAMPLES, _INPUTS, _TARGETS))
    if not inputs or any("variable" in key and count for key, count in counts.items()):
        raise InputError(_("It is an SNNS or Proben1 pattern file that does not have a fixed number of inputs."))
    check_shape(samples, width := inputs + targets)
    packer, cells = ColumnPacker(width), list[str]()
    for number, line in itertools.islice(enumerate(text.lines(part_of(progress, 0, 0.6)), 1), len(lines), None):
        cells += line.partition("#")[0].split()
        if len(cells) > width:
            message = _("The sample at line {line} should have {inputs} inputs and {targets} targets.")
            raise InputError(message.format(line=number, inputs=inputs, targets=targets))
        if len(cells) == width:
            packer.add(number, cells)
            cells = []
    grid = counted_grid(text, name, packer, (samples, inputs, targets), progress)
    return replace(grid, test_rows=counts.get("test_examples", 0))
