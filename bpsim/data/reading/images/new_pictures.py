"""Brings new pictures to the size, order and range of those that a network learnt from."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bpsim.data.blocks import side_by_side
from bpsim.data.handwriting import Handwriting
from bpsim.data.ink import background, boxes, centres, plain_paper
from bpsim.data.reading.grid import Grid, Pixels
from bpsim.data.reading.images.pixel_tables import locate
from bpsim.data.reading.options import Frame, describe_shape
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.row_blocks import row_blocks

_SAMPLED = 500
_USUAL_TOPS = (1, 16, 255, 65535)
_OTHER_SCALE = 4  # times wider or narrower
_ROUNDING, _MOST = 0.55, 0.8  # pixels, and the share of the pictures that must lie so near


def _examples(pixels: np.ndarray) -> np.ndarray:
    return np.nan_to_num(pixels[:: max(1, len(pixels) // _SAMPLED)].astype(float))


def frame_of(table: Table) -> Frame:
    """How much of the frame the ink of its pictures usually spans, and where."""
    assert table.image_shape
    examples = _examples(table.input_values)
    blank, direction = background(examples, table.image_shape)
    ink = np.maximum(direction * (examples - blank), 0).reshape(-1, *table.image_shape)
    inked = ink > 0.02 * np.ptp(examples)
    starts, ends = boxes(inked)
    spans = ((ends - starts) / table.image_shape[::-1]).max(axis=1)
    filled, usual = float(np.median(spans)), Handwriting.of(examples, table.image_shape)
    frame = Frame(table.image_shape, filled)
    if not usual.centred or plain_paper(examples, table.image_shape) is None:
        return frame
    # A measured centre is a little off, and would shift some pictures by a pixel from how they were trained on.
    misses = np.abs(centres(ink[inked.any(axis=(1, 2))], by_mass=True) - frame.usual_centre).max(axis=1)
    if np.mean(misses <= _ROUNDING) >= _MOST:
        return replace(frame, centre=frame.usual_centre)
    return replace(frame, centre=usual.centre, by_mass=usual.by_mass)


def _was_transposed(table: Table) -> bool:
    """Its pixels keep their names, so the numbers in those show the order that its file had."""
    numbers = [re.findall(r"\d+", column.name) for column in table.with_role("input")[:2]]
    return all(len(each) == 1 for each in numbers) and int(numbers[1][0]) - int(numbers[0][0]) > 1


def pixels_for(table: Table, grid: Grid) -> Pixels:
    """Where the grid has the pixels that the table's inputs need."""
    assert table.image_shape
    if grid.pixels and grid.pixels.from_pictures:
        if grid.pixels.shape != table.image_shape:
            message = _("{file} has pictures of {found}, but the network learnt from pictures of {needed}.")
            found, needed = map(describe_shape, (grid.pixels.shape, table.image_shape))
            raise InputError(message.format(file=grid.name, found=found, needed=needed))
        return grid.pixels
    start = table.columns.index(table.with_role("input")[0]) if len(grid.names) == len(table.columns) else None
    return locate(grid, table.image_shape, _was_transposed(table), start)


def _range_of(given: np.ndarray, low: float, high: float) -> tuple[float, float]:
    """The range that new pixels are meant to have: the training pictures' own, unless it is clearly another."""
    least, most = float(given.min()), float(given.max())
    top = next((top for top in _USUAL_TOPS if most <= 1.01 * top), most)
    meant = (-top if least < 0 else 0, top)
    ratio = (meant[1] - meant[0]) / (high - low or 1)
    overflows = ratio > _OTHER_SCALE and most - least > _OTHER_SCALE * (high - low)
    return meant if least < most and (overflows or ratio < 1 / _OTHER_SCALE) else (low, high)


def new_pixels(table: Table, grid: Grid, order: Sequence[int], from_pictures: bool) -> tuple[np.ndarray, list[str]]:
    """A row for each picture, with the table's range and background; and notes on what that changed in a table."""
    assert table.image_shape
    shape, values = table.image_shape, side_by_side([grid.columns[index].numbers for index in order])
    examples, given, notes = _examples(table.input_values), _examples(values), []
    low, high = float(examples.min()), float(examples.max())
    if from_pictures and values.dtype == np.uint8:
        least, most = (low, high) if low >= 0 and 128 < high <= 255 else (0.0, 255.0)
    else:
        least, most = _range_of(given, low, high)
    plain = np.ptp(given) and all(plain_paper(each, shape) is not None for each in (examples, given))
    inverts = plain and background(examples, shape)[1] != background(given, shape)[1]
    rescales, two_tone = (least, most) != (low, high), len(np.unique(examples)) == 2
    if inverts or rescales:
        values = values.astype(float, order="C")  # one copy, changed a block at a time
        for block in (values[rows] for rows in row_blocks(*values.shape)):
            if inverts:
                block[:] = most + least - block
            if rescales:
                shares = (block - least) / (most - least)
                block[:] = (shares > 0.5 if two_tone else shares) * (high - low) + low
    if inverts:
        notes.append(_("The pictures are negatives of those that the network learnt from, so they are inverted."))
    if rescales:
        note = _("The pixels run from {least:g} to {most:g}, and are rescaled to the network's {low:g} to {high:g}.")
        notes.append(note.format(least=least, most=most, low=low, high=high))
    return values, [] if grid.files else notes
