"""Makes a table of the cells that were typed into the editor."""

import csv
import io
from dataclasses import replace

from bpsim.data.column import Column
from bpsim.data.reading import ReadOptions, build_table, guess_columns, read_text, stray_cells
from bpsim.data.reading.new_rows import column_values
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.ui.data.table_model import TypedRows


def _differs_by_case(column: Column) -> bool:
    """Whether some of its categories differ only in case."""
    return len({each.casefold() for each in column.categories}) < len(column.categories)


def typed_table(model: TypedRows, title: str, source: Table) -> Table:
    """Typed cells are read by the same rules as a file's. `source` is what the typing began from."""
    text = io.StringIO()
    names = [name or _("column {number}").format(number=number) for number, name in enumerate(model.cells[0], 1)]
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([names, *model.cells[1:]])
    grid = read_text(text.getvalue(), title, ReadOptions(header=True, separator="tab", samples_in="rows"))
    if len(grid.names) != len(names):
        raise InputError(_("A column is empty. Fill it in, or remove it."))
    # Units, the order of dates and the like are not in the cells, so they come from the columns of the same names.
    before = [next((each for each in source.columns if each.name == name), None) for name in grid.names]
    columns = (
        replace(
            cells.keeping(old.categories),
            day_first=old.day_first if old.kind == "date" else None,
            declared=_differs_by_case(old),
        )
        if old
        else cells
        for cells, old in zip(grid.columns, before, strict=True)
    )
    grid = replace(grid, columns=tuple(columns), test_rows=_test_rows(model, source))
    guesses = guess_columns(grid, [index for index, role in enumerate(model.roles) if role == "target"])
    chosen = zip(guesses, model.roles, model.kinds, strict=True)
    table = build_table(grid, [replace(guess, role=role, kind=kind or guess.kind) for guess, role, kind in chosen])
    for index, old in enumerate(before):
        if old and old.kind == table.columns[index].kind == "number" and old.unit == table.columns[index].unit == "%":
            for complaint in column_values(old, grid, index)[1].values():
                raise InputError(complaint)
    for index, each in enumerate(table.columns):
        if each.kind == "number" and each.role != "ignore" and (rows := stray_cells(grid, index)):
            message = _("At {place}, {cell!r} is not a number.")
            raise InputError(message.format(place=grid.place(rows[0], index), cell=grid.cells(index)[rows[0]][:40]))
    table.check()
    return replace(table, image_shape=source.image_shape)


def _test_rows(model: TypedRows, source: Table) -> int:
    """The rows that were given for testing stay so: all that are filled from the first of them on."""
    if not source.test_rows:
        return 0
    filled = [any(cells) for cells in model.cells[1:]]
    count = sum(filled[source.rows - source.test_rows :])
    return count if count < sum(filled) else 0
