"""Reads new rows as the columns of a table were read, so that a trained network can take them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bpsim.data.column import Column
from bpsim.data.reading.cells import MatrixCells
from bpsim.data.reading.dates import read_dates, years_of
from bpsim.data.reading.grid import Grid
from bpsim.data.reading.images.new_pictures import frame_of, new_pixels, pixels_for
from bpsim.data.reading.number_syntax import label, plain, split_unit, to_number
from bpsim.data.reading.options import ReadOptions
from bpsim.data.table import LARGEST_NUMBER, MOST_COLUMNS, Table
from bpsim.errors import InputError
from bpsim.i18n import _, listed

_LAST_YEAR = 3000


@dataclass(frozen=True, eq=False)
class NewValues:
    rows: Table
    """With the training table's columns. NaN where a cell is missing or unusable, or its column is not there."""
    missing: dict[int, str]
    """By row, the first cell that is missing."""
    unusable: dict[int, str]
    """By row, the first cell that holds something that the model cannot take."""
    unscored: dict[int, str]
    """By row, a target that is given but cannot be read."""
    untimed: dict[int, str]
    """The same for a time, or one that is missing among others. That matters only to a series."""
    notes: tuple[str, ...] = ()
    """On how pixels were changed to suit the model."""

    def refused(self, fills: bool) -> dict[int, str]:
        """By row, why it can have no answer. Gaps may be filled, unless a row has nothing else."""
        empty = np.all([np.isnan(column.values) for column in self.rows.with_role("input")], axis=0)
        return {row: why for row, why in self.missing.items() if not fills or empty[row]} | self.unusable


def _fitting_variable(read: Callable[[ReadOptions], Grid], options: ReadOptions, grid: Grid, inputs: int) -> Grid:
    """A lone matrix lies whichever way gives the model's number of inputs."""
    if len(grid.options.variables or ()) > 1 or options.samples_in or grid.rows != inputs or len(grid.names) == inputs:
        return grid
    return read(replace(options, samples_in="columns" if grid.options.samples_in == "rows" else "rows"))


def read_new_rows(read: Callable[[ReadOptions], Grid], options: ReadOptions, table: Table) -> Grid:
    """The model knows its columns' names and categories, which settles whether a doubtful first row is a header."""
    options = replace(
        options, target_sheet="", test_sheet="", test_variables=()
    )  # nothing is added to the rows that were asked for
    options = replace(options, frame=frame_of(table)) if table.image_shape else options
    grid, inputs = read(options), table.with_role("input") or table.with_role("target")
    if grid.files and not table.image_shape:
        raise InputError(_("The network did not learn from pictures, so it cannot read {file}.").format(file=grid.name))
    if grid.variables:
        grid = _fitting_variable(read, options, grid, len(inputs))
    if options.header is not None or grid.options.header is None:
        return grid
    top = {
        plain(name) for name in (grid.names if grid.named else (grid.cells(c, 1)[0] for c in range(len(grid.names))))
    }
    is_header = all(plain(column.name) in top for column in inputs)
    is_data = not is_header and any(plain(category) in top for column in inputs for category in column.categories)
    return read(replace(options, header=is_header)) if (is_data if grid.named else is_header) else grid


def match_columns(table: Table, grid: Grid) -> dict[Column, int]:
    """Where the grid has the table's columns, the inputs at least: by name, or by place where either has no names."""
    inputs = table.with_role("input")
    exact, loose = ({key(name): index for index, name in reversed(list(enumerate(grid.names)))} for key in (str, plain))
    places = {column: exact.get(column.name, loose.get(plain(column.name))) for column in table.columns}
    found = {column: index for column, index in places.items() if index is not None}
    if grid.named and found and all(column in found for column in inputs):
        return found
    if grid.named and table.named:
        missing = listed(repr(column.name) for column in inputs or table.columns if column not in found)
        message = _("{file} has no column {missing}. Its columns are: {names}.")
        raise InputError(message.format(file=grid.name, missing=missing[:300], names=listed(grid.names)[:300]))
    layouts = [
        [column for column in table.columns if column.role not in left_out]
        for left_out in (("target", "ignore"), ("target",), (), ("ignore",))
    ]
    fitting = [layout for layout in layouts if len(layout) == len(grid.names)]
    if len({tuple(map(layout.index, inputs)) for layout in fitting}) > 1:
        fitting = [layout for layout in fitting if _can_be_read(layout, grid)]
    if len({tuple(map(layout.index, inputs)) for layout in fitting}) != 1:
        message = _(
            "{file} has {found} columns, which cannot be matched. Give just the {needed} inputs, in order: {names}."
        )
        names = listed(column.name for column in inputs)[:300]
        raise InputError(message.format(file=grid.name, found=len(grid.names), needed=len(inputs), names=names))
    return {column: index for index, column in enumerate(fitting[0]) if all(column in each for each in fitting)}


def _can_be_read(layout: list[Column], grid: Grid) -> bool:
    """Not if most cells of some input are unusable, as names are under a number."""
    inputs = ((column, index) for index, column in enumerate(layout) if column.role == "input")
    return all(2 * len(column_values(column, grid, index)[1]) <= grid.rows for column, index in inputs)


def _category_values(column: Column, grid: Grid, index: int) -> np.ndarray:
    """By the text, since a word such as NA may be one of the categories."""
    known = {key(each): code for key in (plain, str) for code, each in enumerate(column.categories)}
    cells = grid.cells(index)
    found = {cell: known.get(label(cell), known.get(plain(cell), np.nan)) for cell in set(cells)}
    codes, labels = grid.categories(index)  # 1.0 is the category 1
    lookup = np.array([*(known.get(each, np.nan) for each in labels), np.nan])
    by_text = np.array([found[cell] for cell in cells], float)
    return np.where(np.isnan(by_text), lookup[np.nan_to_num(codes, nan=-1).astype(int)], by_text)


def _number_values(column: Column, grid: Grid, index: int) -> tuple[np.ndarray, set[int]]:
    """Also the rows that are, or may be, in another unit than the column's."""
    numbers, foreign = grid.numbers(index).astype(float), set()
    largest = np.nanmax(np.abs(column.values), initial=0)
    if grid.columns[index].dated and largest < _LAST_YEAR:  # such as 2021年, which is not to be counted in days
        numbers = years_of(numbers)
    for row, cell in enumerate(grid.cells(index) if column.unit else ()):
        number, unit = split_unit(cell)
        # A spreadsheet stores 50% as 0.5. Anything that would be far beyond the known shares may mean percent.
        bare_percent = column.unit == "%" and not unit and (abs(numbers[row]) > 1.5 * largest or numbers[row] == 1)
        if bare_percent or (unit and not _same_unit(unit, column.unit)):
            numbers[row] = np.nan
            foreign.add(row)
        elif unit and np.isnan(numbers[row]):
            numbers[row] = to_number(number, "," if grid.options.decimal != "," else ".")
    return np.where(np.abs(numbers) < LARGEST_NUMBER * 1e-20, numbers, np.nan), foreign


def _same_unit(one: str, other: str) -> bool:
    """KG is kg, but MW is not mW."""
    return one == other or (plain(one) == plain(other) and (len(one) == 1 or one[0] not in "mM"))


def column_values(column: Column, grid: Grid, index: int) -> tuple[np.ndarray, dict[int, str]]:
    """The grid's column as values of `column`, and what is wrong with each cell that is unusable but not missing."""
    source, foreign = grid.columns[index], set[int]()
    if column.kind == "number":
        (values, foreign), wrong = _number_values(column, grid, index), _("{place}: {cell!r} is not a usable number")
    elif column.kind == "date":
        day_first = column.day_first if source.day_first is None else source.day_first
        latest = float(np.nanmax(column.values, initial=-1e6))
        values = (source.dates if source.numeric else read_dates(source.texts(), day_first, latest)).days
        wrong = _("{place}: {cell!r} is not a date as the training data wrote them")
    else:
        values, wrong = _category_values(column, grid, index), _("{place}: the model never saw {cell!r}")
    rows = np.flatnonzero(np.isnan(values) & ~source.missing).tolist()
    cells, other_unit = (
        grid.cells(index) if rows else [],
        _("{place}: the model learnt this in {unit}, so write {cell!r} in {unit}"),
    )
    return values, {
        row: (other_unit if row in foreign else wrong).format(
            place=grid.place(row, index), cell=cells[row][:40], unit=column.unit
        )
        for row in rows
    }


def _picture_places(table: Table, grid: Grid) -> tuple[dict[Column, int], dict[Column, np.ndarray], list[str]]:
    """Where the grid has the table's pixels and targets, the values of the pixels, and notes on those."""
    pixels, inputs = pixels_for(table, grid), table.with_role("input")
    by_name = {name: index for index, name in enumerate(grid.names) if grid.named and table.named}
    order = [by_name[each.name] for each in inputs] if all(each.name in by_name for each in inputs) else pixels.order
    beside, others = sorted(set(range(len(grid.names))) - set(order)), [c for c in table.columns if c.role != "input"]
    places = {column: by_name[column.name] for column in others if column.name in by_name}
    for layout in (table.with_role("target"), others):
        places = places or (dict(zip(layout, beside, strict=True)) if len(layout) == len(beside) else {})
    values, notes = new_pixels(table, grid, order, pixels.from_pictures)
    return places | dict(zip(inputs, order, strict=True)), dict(zip(inputs, values.T, strict=True)), notes


def _missing(grid: Grid, row: int, index: int) -> str:
    return _("{place}: the value is missing").format(place=grid.place(row, index))


def _no_such_time(grid: Grid, row: int, index: int) -> str:
    return _("{place}: there is no such month, quarter or hour").format(place=grid.place(row, index))


def new_values(table: Table, grid: Grid) -> NewValues:
    places, pixels, notes = _picture_places(table, grid) if table.image_shape else (match_columns(table, grid), {}, [])
    columns = []
    missing: dict[int, str] = {}
    unusable: dict[int, str] = {}
    unscored: dict[int, str] = {}
    untimed: dict[int, str] = {}
    for column in table.columns:
        cells = grid.columns[places[column]] if column in pixels else None
        if isinstance(cells, MatrixCells) and cells.filled == grid.rows:
            columns.append(replace(column, values=pixels[column]))
            continue
        if column.role == "ignore" and column not in table.key_columns:
            columns.append(column.as_written(grid.cells(places[column]) if column in places else [""] * grid.rows))
            continue
        values, wrong = np.full(grid.rows, np.nan), dict[int, str]()
        if column in places:
            values, wrong = column_values(column, grid, places[column])
            if table.timing and column in table.time_columns:
                impossible = table.timing.is_impossible(table.columns.index(column), values)
                wrong |= {row: _no_such_time(grid, row, places[column]) for row in np.flatnonzero(impossible).tolist()}
                gaps = () if np.isnan(values).all() else np.flatnonzero(np.isnan(values)).tolist()
                untimed = {row: _missing(grid, row, places[column]) for row in gaps} | wrong | untimed
                values = np.where(impossible, np.nan, values)
        columns.append(replace(column, values=np.where(np.isnan(values), values, pixels.get(column, values))))
        if wrong and column.role == "target" and column.categories:  # a class that was never learnt is always missed
            texts = grid.cells(places[column])
            others = column.as_written([text if row in wrong else "" for row, text in enumerate(texts)])
            others = column.blank(0).followed_by(others)
            columns[-1] = replace(others, values=np.where(np.isnan(values), others.values, values))
        elif column.role == "target":
            unscored = wrong | unscored
        for row in np.flatnonzero(np.isnan(values)).tolist() if column.role == "input" else ():
            if row in wrong:
                unusable.setdefault(row, wrong[row])
            elif row not in missing:
                missing[row] = _missing(grid, row, places[column])
    if grid.files and len(columns) < MOST_COLUMNS:
        columns.append(Column(_("picture"), "category", "ignore", np.arange(grid.rows, dtype=float), grid.files))
    rows = replace(table, name=grid.name, columns=tuple(columns), test_rows=0)
    return NewValues(rows, missing, unusable, unscored, untimed, tuple(notes))
