"""The user's own data: columns with a kind and a role, and their encoding as numbers for a network."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from bpsim.data.blocks import COMPACT_TYPES, as_inputs, compact, side_by_side
from bpsim.data.column import Column
from bpsim.data.dataset import Dataset
from bpsim.data.time_columns import TimeColumns
from bpsim.errors import InputError
from bpsim.i18n import _

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_000_000, 2000, 60_000_000
LARGEST_NUMBER = 1e100
_SHORTEST_SERIES = 5
DRAWN = "drawn"
"""An ignored column, with 1 for each drawing that was added to other images."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    named: bool = True
    """Whether the columns' names came with the data."""
    view: tuple[tuple[float, float], ...] | None = None
    """The ranges of the result plot, for data that is being painted."""
    handmade: bool = False
    """It was typed or painted, so no file of the user's holds it."""
    based_on: str | None = None
    """The built-in dataset that it is an edit of."""
    time: int | None = None
    """The column that says when each row was measured, whatever its role: dates, or numbers such as years."""
    test_rows: int = 0
    """How many of the last rows the user gave as test rows."""
    image_shape: tuple[int, int] | None = None
    """Rows and columns, where the inputs are the pixels of a picture, row by row from the top."""
    fills_blank_rows: bool = False
    """Whether a row with no input at all is trained on, as in some saved projects."""

    def __post_init__(self) -> None:
        if self.image_shape and [each.kind for each in self.with_role("input")] != ["number"] * math.prod(
            self.image_shape
        ):
            object.__setattr__(self, "image_shape", None)  # after an edit, the inputs no longer make the picture

    def as_images(self, shape: tuple[int, int]) -> Self:
        """With its inputs declared to be pixels, and stored compactly. If they do not fit, it has no `image_shape`."""
        table = replace(self, image_shape=shape)
        return table._with_inputs(compact(table.input_values), self.columns) if table.image_shape else table

    def _with_inputs(self, inputs: np.ndarray, columns: Sequence[Column]) -> Self:
        views = iter(inputs.T)
        return replace(
            self, columns=tuple(replace(each, values=next(views)) if each.role == "input" else each for each in columns)
        )

    @functools.cached_property
    def input_values(self) -> np.ndarray:
        """The `values` of the input columns, side by side."""
        return side_by_side([column.values for column in self.with_role("input")])

    @functools.cached_property
    def is_compact(self) -> bool:
        """Whether the inputs are pixels, or other small numbers. As views of one array, they are fast only together."""
        inputs = self.with_role("input")
        small = all(each.kind == "number" and each.values.dtype in COMPACT_TYPES for each in inputs)
        return bool(self.image_shape or (inputs and small))

    @functools.cached_property
    def cache(self) -> dict[object, Any]:
        """For what is made from this table, and should be freed with it."""
        return {}

    @classmethod
    def from_dataset(cls, name: str, dataset: Dataset) -> Self:
        columns = _input_columns(
            dataset.input_names, compact(dataset.inputs) if dataset.image_shape else dataset.inputs
        )
        # Two classes as a category would make one output, so two outputs stay two columns.
        if (labels := dataset.labels) is not None and dataset.targets.shape[1] != 2:
            title = dataset.target_names[0] if len(dataset.target_names) == 1 else _("class")
            columns.append(Column(title, "category", "target", labels.astype(float), dataset.classes))
        else:
            columns += [
                Column(each, "number", "target", values)
                for each, values in zip(dataset.target_names, dataset.targets.T, strict=True)
            ]
        return cls(name, tuple(columns), image_shape=dataset.image_shape)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def with_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    @property
    def time_column(self) -> Column | None:
        return None if self.time is None else self.columns[self.time]

    @functools.cached_property
    def timing(self) -> TimeColumns | None:
        return None if self.time is None else TimeColumns.of(self.columns, self.time)

    @property
    def time_columns(self) -> list[Column]:
        return [self.columns[index] for index in self.timing.places] if self.timing else []

    @property
    def time_name(self) -> str:
        """For a time that is written whole, such as "year-month"."""
        return "-".join(each.name for each in self.time_columns)

    @property
    def has_dates(self) -> bool:
        return bool(self.timing and self.timing.dates)

    @property
    def has_only_time(self) -> bool:
        """Whether no input but the time goes with its targets."""
        return all(column in self.time_columns for column in self.with_role("input"))

    @functools.cached_property
    def subject(self) -> int | None:
        """Where it holds several series, as for several cities, the column that tells them apart."""
        if self.timing is None or len(np.unique(times := self.timing.read(self.columns))) == self.rows:
            return None
        for index, column in enumerate(self.columns):
            recurs = column.kind == "category" and column.role != "target" and 3 * len(column.categories) <= self.rows
            if recurs and len(np.unique(times + 1j * column.values)) > 0.98 * self.rows:
                return index
        return None

    @property
    def key_columns(self) -> list[Column]:
        """Those that say when a row was measured, and in which series."""
        return self.time_columns + ([] if self.subject is None else [self.columns[self.subject]])

    @property
    def remarks(self) -> list[Column]:
        """The ignored columns that hold something, such as the rows' names. The time is not among them."""
        return [each for each in self.with_role("ignore") if each not in self.time_columns and not each.is_blank]

    @property
    def is_series(self) -> bool:
        """Whether it has nothing to learn from but its own earlier values."""
        return not self.with_role("input")

    @functools.cached_property
    def usable(self) -> np.ndarray:
        """True for each row that has its targets."""
        return self._has_all(self.with_role("target"))

    @functools.cached_property
    def complete(self) -> np.ndarray:
        """True for each row that has all its inputs and targets."""
        if self.is_compact:
            return self.usable & ~np.isnan(self.input_values.min(axis=1))
        return self.usable & self._has_all(self.with_role("input"))

    def used(self, missing: str) -> np.ndarray:
        """True for each row that makes a sample, if gaps are dealt with in this way."""
        if missing == "drop" or self.complete.sum() == self.usable.sum():
            return self.complete
        blank = np.all([np.isnan(column.values) for column in self.with_role("input")], axis=0)
        return self.usable & (~blank | self.fills_blank_rows)

    def take(self, rows: np.ndarray) -> Self:
        whole = self.is_compact
        columns = [
            each if whole and each.role == "input" else replace(each, values=each.values[rows]) for each in self.columns
        ]
        return self._with_inputs(self.input_values[rows], columns) if whole else replace(self, columns=tuple(columns))

    def followed_by(self, rows: Self) -> Self:
        """`rows` may lack the last columns."""
        more = [*rows.columns, *(each.blank(rows.rows) for each in self.columns[len(rows.columns) :])]
        return replace(self, columns=tuple(map(Column.followed_by, self.columns, more)))

    def _has_all(self, columns: list[Column]) -> np.ndarray:
        whole = np.ones(self.rows, bool)
        for column in columns:
            whole &= ~np.isnan(column.values)
        return whole

    @property
    def incomplete(self) -> int:
        return self.rows - int(self.complete.sum())

    def check(self) -> None:
        """Refuses a table that cannot be trained on, before any memory is spent on encoding it."""
        inputs, targets = self.with_role("input"), self.with_role("target")
        if not targets or (not inputs and (targets[0].kind == "category" or self.usable.sum() < _SHORTEST_SERIES)):
            raise InputError(_("The data needs at least one input column and one target column."))
        if len(targets) > 1 and (odd := next((column for column in targets if column.kind != "number"), None)):
            raise InputError(_("{name!r} is a category, so it must be the only target.").format(name=odd.name))
        if len(targets[0].categories) == 1:
            raise InputError(
                _("The target {name!r} has only one category, so there is nothing to learn.").format(
                    name=targets[0].name
                )
            )
        if not self.usable.any():
            raise InputError(_("No row has a value in every target column."))
        widths = [len(column.categories) if len(column.categories) > 2 else 1 for column in inputs + targets]
        input_width, target_width = sum(widths[: len(inputs)]), sum(widths[len(inputs) :])
        # Pixels take less room than other numbers, which leaves some for a column for each class.
        counted = max(input_width, target_width) if self.image_shape else input_width + target_width
        if input_width > MOST_COLUMNS or counted * self.rows > MOST_CELLS:
            message = _(
                "With its categories encoded, the data has {columns:,} columns and {cells:,} cells, past the limit of "
                "{most_columns:,} columns or {most_cells:,} cells. The widest column is {name!r}."
            )
            widest = (inputs + targets)[int(np.argmax(widths))].name
            counts = {"columns": sum(widths), "cells": sum(widths) * self.rows}
            raise InputError(message.format(most_columns=MOST_COLUMNS, most_cells=MOST_CELLS, name=widest, **counts))
        bounded = (
            self.is_compact and max(-float(self.input_values.min()), float(self.input_values.max())) < LARGEST_NUMBER
        )
        for column in targets if bounded else inputs + targets:
            if (np.abs(column.values, dtype=float) >= LARGEST_NUMBER).any():
                raise InputError(
                    _("{name!r} has a value beyond ±{limit:g}.").format(name=column.name, limit=LARGEST_NUMBER)
                )

    def encoded_inputs(self, rows: np.ndarray) -> np.ndarray:
        """As a dataset has them. `rows` are in order, and NaN stays NaN."""
        if self.is_compact:
            return as_inputs(self.input_values if len(rows) == self.rows else self.input_values[rows])
        encoded = [column.encode(column.values[rows]) for column in self.with_role("input")]
        return np.hstack([np.empty((len(rows), 0)), *encoded])

    @functools.cached_property
    def dataset(self) -> Dataset:
        """The rows that have their targets. A missing input is NaN."""
        self.check()
        inputs, targets = self.with_role("input"), self.with_role("target")
        rows = np.flatnonzero(self.usable)
        x = self.encoded_inputs(rows)
        y = np.hstack([column.encode(column.values[rows]) for column in targets], dtype=float)
        names, classes = tuple(column.name for column in targets), targets[0].categories
        if len(classes) > 2:
            names = classes
        elif len(targets) > 1 and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
            classes = names
        input_names = tuple(name for column in inputs for name in column.encoded_names)
        times = self.timing.read(self.columns)[rows] if self.timing else None if inputs else rows + 1.0
        subjects = None if self.subject is None else np.nan_to_num(self.columns[self.subject].values[rows], nan=-1)
        return Dataset(x, y, input_names, names, classes, self.image_shape, self.view, rows, times, subjects)


def _input_columns(names: Sequence[str], inputs: np.ndarray) -> list[Column]:
    return [Column(name, "number", "input", values) for name, values in zip(names, inputs.T, strict=True)]
