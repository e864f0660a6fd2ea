"""A table of samples in the user's own units."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.data.blocks import LARGE_CELLS
from bpsim.row_blocks import row_blocks

_BY_ROW = ("inputs", "targets", "table_rows", "times", "subjects", "in_fold")
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_HALF_KEY = np.uint64(32)
_CELLS_HASHED_AT_ONCE, _COLUMNS_AT_ONCE = 3_000_000, 16  # turning so few columns stays in the cache
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """x₁, x₂ and so on, or plain x for one."""
    return (letter,) if count == 1 else tuple(letter + str(n).translate(_SUBSCRIPTS) for n in range(1, count + 1))


def class_numbers(outputs: np.ndarray) -> np.ndarray:
    """The class that each row means: the largest output's, or for a single output 1 if it is above one half."""
    return outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Dataset:
    inputs: np.ndarray
    """float64, or float32 for many pixels."""
    targets: np.ndarray
    """For classes: one column of 0 and 1, or a column for each class with a 1 in the right one."""
    input_names: tuple[str, ...] = ()
    target_names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    """The names of the classes. Empty where the targets are quantities."""
    image_shape: tuple[int, int] | None = None
    """Rows and columns, where the inputs are pixels."""
    view: tuple[tuple[float, float], ...] | None = None
    """The ranges of the result plot, where they should not follow the samples."""
    table_rows: np.ndarray | None = None
    """Each sample's row in the user's table."""
    times: np.ndarray | None = None
    """When each sample was measured, where the data is a series."""
    subjects: np.ndarray | None = None
    """Which series each sample belongs to, where there are several."""
    in_fold: np.ndarray | None = None
    """In cross-validation, True for each sample of the fold that is held out."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "input_names", self.input_names or numbered("x", self.inputs.shape[1]))
        object.__setattr__(self, "target_names", self.target_names or numbered("y", self.targets.shape[1]))
        if self.image_shape and math.prod(self.image_shape) != self.inputs.shape[1]:  # lags have been added
            object.__setattr__(self, "image_shape", None)

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: np.ndarray) -> Self:
        by_row = {name: values[rows] for name, values in vars(self).items() if name in _BY_ROW and values is not None}
        return replace(self, **by_row)._knowing_keys(self, rows)

    def with_fold(self, in_fold: np.ndarray) -> Self:
        return replace(self, in_fold=in_fold)._knowing_keys(self)

    def _knowing_keys(self, source: Self, rows: np.ndarray | slice = slice(None)) -> Self:
        """Hashing is slow, so `row_keys` that have been worked out are handed on."""
        if "row_keys" in vars(source):
            vars(self)["row_keys"] = source.row_keys[rows]
        return self

    def keys_only(self) -> Self:
        """Without its inputs, but with their `row_keys`: enough to be split, and cheap to `take` rows from."""
        bare = replace(self, inputs=self.inputs[:, :0])
        vars(bare)["row_keys"] = self.row_keys
        return bare

    @property
    def is_large(self) -> bool:
        return self.inputs.size >= LARGE_CELLS

    @functools.cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.inputs.min(initial=0)))

    @functools.cached_property
    def inputs_vary(self) -> bool:
        """It stops at the first rows that differ."""
        return any((self.inputs[rows] != self.inputs[0]).any() for rows in row_blocks(*self.inputs.shape))

    @functools.cached_property
    def chronological(self) -> np.ndarray:
        """The rows from the earliest to the latest. Those without a time come first."""
        if self.times is None:
            return np.arange(len(self))
        return np.argsort(np.nan_to_num(self.times, nan=-np.inf), kind="stable")

    @functools.cached_property
    def row_keys(self) -> np.ndarray:
        """A 64-bit hash of each row's inputs, by which the same row is known in other data."""
        keys = np.zeros(len(self), np.uint64)
        for rows in row_blocks(len(self), self.inputs.shape[1], _CELLS_HASHED_AT_ONCE):
            part, block = keys[rows], self.inputs[rows]
            for first in range(0, block.shape[1], _COLUMNS_AT_ONCE):
                # Adding 0 makes −0 the same as 0.
                columns = np.add(block[:, first : first + _COLUMNS_AT_ONCE].T, 0.0, dtype=float, order="C")
                for column in columns.view(np.uint64):
                    part ^= column
                    part *= _HASH_FACTOR
                    part ^= part >> _HALF_KEY
        return keys

    @property
    def labels(self) -> np.ndarray | None:
        return class_numbers(self.targets) if self.classes else None
