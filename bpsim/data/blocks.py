"""Large tables of numbers, handled without a copy of the whole in double precision."""

from collections.abc import Sequence

import numpy as np

from bpsim.row_blocks import CACHED_CELLS, row_blocks

LARGE_CELLS = 1_000_000
"""From this size, pixels are kept in single precision, and copies of the data are spared."""

COMPACT_TYPES = (np.dtype("u1"), np.dtype("<f4"))


def _fits(block: np.ndarray, dtype: np.dtype) -> bool:
    narrow = block.astype(dtype)
    return np.array_equal(narrow, block) or np.array_equal(narrow, block, equal_nan=True)  # the first is faster


def compact(table: np.ndarray) -> np.ndarray:
    """The same numbers as bytes if they can be, or else in single precision, or else as they are."""
    for dtype in COMPACT_TYPES:
        with np.errstate(invalid="ignore", over="ignore"):
            blocks = (table[rows] for rows in row_blocks(*table.shape))
            if table.dtype == dtype or all(_fits(each, dtype) for each in blocks):
                return np.ascontiguousarray(table, dtype)
    return np.ascontiguousarray(table, float)


def as_inputs(pixels: np.ndarray) -> np.ndarray:
    """As `Dataset.inputs`. Bytes would wrap round in a subtraction."""
    is_single = pixels.dtype in COMPACT_TYPES and pixels.size >= LARGE_CELLS
    return np.ascontiguousarray(pixels, np.float32 if is_single else float)


def side_by_side(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A table of these columns. If they are views of one table, evenly spaced, nothing is copied."""
    first = columns[0]
    alike = all(
        each.base is first.base and (each.strides, each.dtype) == (first.strides, first.dtype) for each in columns
    )
    if alike and first.base is not None and len(steps := set(np.diff([each.ctypes.data for each in columns]))) == 1:
        shape, strides = (len(first), len(columns)), (first.strides[0], int(steps.pop()))
        return np.lib.stride_tricks.as_strided(first, shape, strides, writeable=False)
    return np.stack(columns).T


def extremes(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Two rows: each column's least and greatest value in these `rows`."""
    blocks = (table[rows[part]] for part in row_blocks(len(rows), table.shape[1], 8 * CACHED_CELLS))
    found = np.array([(each.min(axis=0), each.max(axis=0)) for each in blocks], float)
    return np.array([found[:, 0].min(axis=0), found[:, 1].max(axis=0)])
