"""Makes one Grid of several: more rows, test rows, or targets that were kept apart."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from bpsim.data.blocks import side_by_side
from bpsim.data.reading.cells import Cells, MatrixCells
from bpsim.data.reading.grid import Grid, column_names
from bpsim.data.reading.limits import check_shape
from bpsim.data.reading.number_syntax import plain
from bpsim.data.reading.options import ReadOptions
from bpsim.errors import InputError
from bpsim.i18n import _, first_few, joined, labelled


def _title(grid: Grid) -> str:
    return f"{grid.name} ({grid.options.sheet})" if len(grid.sheets) > 1 else grid.name


def _in_order(first: Grid, other: Grid) -> list[Cells]:
    """The columns of `other` that go beneath those of `first`: by name, or by place where either has no names."""
    details = {"file": _title(other), "first": _title(first)}
    if len(other.names) != len(first.names):
        message = _(
            "{file} has {found} columns and {first} has {needed}, so their rows cannot be put together. Targets that "
            "are kept apart go in --target-data or --target-sheet, and rows without targets are for predicting."
        )
        raise InputError(message.format(found=len(other.names), needed=len(first.names), **details))
    columns = list(other.columns)
    if first.named and other.named and first.names != other.names:
        by_name = dict(zip(map(plain, other.names), other.columns, strict=True))
        if lacking := [name for name in first.names if plain(name) not in by_name]:
            raise InputError(_("{file} has no column {name!r}, which {first} has.").format(name=lacking[0], **details))
        columns = [by_name[plain(name)] for name in first.names]
    for name, above, below in zip(first.names, first.columns, columns, strict=True):
        if above.unit and below.unit and above.unit != below.unit:
            message = _("{name!r} is in {unit} in {first}, but in {other} in {file}.")
            raise InputError(message.format(name=name, unit=above.unit, other=below.unit, **details))
    return columns


def _part(grid: Grid, rows: np.ndarray) -> Grid:
    lines = None if grid.lines is None else grid.lines[rows]
    return replace(grid, columns=tuple(cells.take(rows) for cells in grid.columns), lines=lines, test_rows=0, parts=())


def _stacked_columns(parts: Sequence[Sequence[Cells]]) -> tuple[Cells, ...]:
    """Matrices are stacked whole, which is many times faster than column by column."""
    columns = list(zip(*parts, strict=True))
    whole = [index for index, column in enumerate(columns) if all(isinstance(each, MatrixCells) for each in column)]
    blocks = [side_by_side([part[index].numbers for index in whole]) for part in parts if whole]
    done = dict(zip(whole, MatrixCells.of(np.concatenate(blocks)), strict=True)) if whole else {}
    return tuple(done.get(n) or Cells.stacked([each.widened() for each in column]) for n, column in enumerate(columns))


def _check_size(rows: int, columns: int, added: Grid) -> None:
    try:
        check_shape(rows, columns)
    except InputError as error:
        message = _("With {file}, the data has {rows:,} rows of {columns:,} columns.")
        raise InputError(joined(message.format(file=_title(added), rows=rows, columns=columns), str(error))) from None


def _while_they_fit(grids: Iterable[Grid], rows: int = 0) -> Iterator[Grid]:
    for grid in grids:
        _check_size(rows := rows + grid.rows, len(grid.names), grid)
        yield grid


def stack(data: Iterable[Grid], tests: Sequence[Grid] = ()) -> Grid:
    """The rows of all of them, with the test rows last. Once they pass a limit, no more of `data` is asked for."""
    grids = list(_while_they_fit(data))
    tests = list(_while_they_fit(tests, sum(grid.rows for grid in grids)))
    if len(grids) == 1 and not tests:
        return grids[0]
    own = [_part(grid, np.arange(grid.rows - grid.test_rows, grid.rows)) for grid in grids if grid.test_rows]
    parts = [_part(grid, np.arange(grid.rows - grid.test_rows)) if grid.test_rows else grid for grid in grids]
    parts += [*own, *tests]
    first = next((part for part in parts if part.named), parts[0])
    starts = [0, *itertools.accumulate(part.rows for part in parts)]
    lines = [part.lines for part in parts if part.lines is not None]
    return replace(
        grids[0],
        name=" + ".join(first_few((grid.name for grid in grids), 3)),
        names=first.names,
        named=first.named,
        columns=_stacked_columns([_in_order(first, part) for part in parts]),
        lines=np.concatenate(lines) if len(lines) == len(parts) else None,
        letters=first.letters
        if all(part.letters == first.letters and part.names == first.names for part in parts)
        else (),
        notes=tuple(labelled(_title(grid), note) for grid in (*grids, *tests) for note in grid.notes),
        questions=tuple(replace(each, cause=labelled(_title(g), each.cause)) for g in grids for each in g.questions),
        titles=(),
        files=(),
        test_rows=starts[-1] - starts[len(grids)],
        parts=tuple(zip(starts, map(_title, parts), strict=False)),
    )


def read_targets(read: Callable[[ReadOptions], Grid], options: ReadOptions, rows: int) -> Grid:
    """There must be a target for each of the `rows`, which settles a doubtful header and which way they lie."""
    grid = read(options)
    others = [replace(options, header=not grid.named)] if options.header is None and abs(grid.rows - rows) == 1 else []
    if others and grid.rows > rows and grid.columns[0].numeric and not len(grid.columns[0].words):
        others = []  # a number too many is no header
    if others and grid.rows < rows and any(cells.numeric for cells in grid.columns):
        others = []  # nor does a name make up for a number too few
    if len(grid.names) in (rows, rows + 1):
        others.append(replace(options, samples_in="columns"))
    for other in others if grid.rows != rows else ():
        with contextlib.suppress(InputError):
            if (again := read(other)).rows == rows:
                return again
    return grid


def join_targets(inputs: Grid, targets: Grid) -> Grid:
    """Row by row, or by a column that both have, such as an identifier."""
    details = {"file": _title(targets), "first": _title(inputs)}
    if targets.rows != inputs.rows:
        message = _("{file} has targets for {found:,} rows, but {first} has {needed:,} rows.")
        raise InputError(message.format(found=targets.rows, needed=inputs.rows, **details))
    shared = [name for name in targets.names if name in inputs.names] if inputs.named and targets.named else []
    for name in shared[: len(targets.names) - 1]:
        wanted, keys = inputs.cells(inputs.names.index(name)), targets.cells(targets.names.index(name))
        if wanted != keys:
            places = {key: row for row, key in enumerate(keys)}
            if len(places) < len(keys) or set(wanted) != set(keys):
                message = _("The column {name!r} differs between {first} and {file}, so their rows cannot be matched.")
                raise InputError(message.format(name=name, **details))
            targets = _part(targets, np.array([places[key] for key in wanted]))
    kept = [index for index, name in enumerate(targets.names) if name not in shared[: len(targets.names) - 1]]
    titled, width = targets.named or bool(targets.variables), len(inputs.names)
    _check_size(inputs.rows, width + len(kept), targets)
    return replace(
        inputs,
        names=column_names([*inputs.names, *(targets.names[index] if titled else "" for index in kept)]),
        columns=(*inputs.columns, *(targets.columns[index] for index in kept)),
        letters=(*inputs.letters, *(targets.letters[i] for i in kept)) if inputs.letters and targets.letters else (),
        notes=(*inputs.notes, *(labelled(_title(targets), note) for note in targets.notes)),
        stated_targets=tuple(range(width, width + len(kept))),
    )
