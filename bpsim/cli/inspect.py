"""`bpsim inspect`: shows how a data file is understood."""

import json
import math
from collections.abc import Iterator, Sequence

import numpy as np

from bpsim.cli.file_options import (
    add_column_options,
    add_reading_options,
    add_source_options,
    data_options,
    describe_reading,
)
from bpsim.cli.options import Parser
from bpsim.cli.terminal import in_columns
from bpsim.data.column import KINDS, ROLES
from bpsim.data.reading import Grid, Guess, column_ranges, load_data
from bpsim.data.reading.loading import READING_OPTIONS
from bpsim.data.summary import describe_rows
from bpsim.data.table import Table
from bpsim.data.timeline import date_texts
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.typed_text import printable

_MOST_LABELS, _WIDEST_CELL = 20, 42


def main(arguments: list[str]) -> int:
    parser = Parser("bpsim inspect", _("Show how a data file is read, and what each column would be used for."), "FILE")
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="+",
        help=_("Text, a workbook, a .mat, ARFF, FANN or IDX file, or a folder of pictures."),
    )
    parser.add_argument("--json", action="store_true", help=_("Print the result as JSON."))
    add_reading_options(parser)
    add_column_options(parser)
    add_source_options(parser)
    options = parser.parse_args(arguments)
    data = load_data(options.file, ask=False, **data_options(options))
    grid, guesses, table, notes = data.grid, data.guesses, data.table, data.notes
    try:
        table.check()
    except InputError as error:
        notes.append(_("It cannot be trained on as it is. {problem}").format(problem=error))
    if options.json:
        print(
            json.dumps(_as_json(grid, guesses, table) | {"notes": notes, "questions": list(map(str, data.questions))})
        )
    else:
        print(*_as_text(grid, guesses, table), *notes, sep="\n")
    data.refuse_if_in_doubt()
    return 0


def _sum(grid: Grid, index: int) -> float | None:
    if not grid.columns[index].numeric:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(np.nansum(grid.numbers(index)))
    return float(f"{total:.14g}") if math.isfinite(total) else None


def _as_json(grid: Grid, guesses: Sequence[Guess], table: Table) -> dict[str, object]:
    places = list(range(len(guesses)))
    if grid.pixels:
        places[grid.pixels.start : grid.pixels.columns.stop] = grid.pixels.order
    columns = [
        {"name": column.name, "kind": guess.kind, "role": guess.role, "reason": guess.reason, "unit": column.unit}
        | {"missing": int(np.isnan(column.values).sum()), "sum": _sum(grid, index)}
        | ({"categories": column.categories} if 0 < len(column.categories) <= _MOST_LABELS else {})
        for index, column, guess in zip(places, table.columns, guesses, strict=True)
    ]
    counts: dict[str, object] = {"samples": table.rows, "incomplete": table.incomplete, "columns": columns}
    counts |= {"time": None if table.time is None else table.columns[table.time].name, "test_rows": table.test_rows}
    options = {name: getattr(grid.options, name) for name in READING_OPTIONS}
    return counts | {
        "image_shape": table.image_shape,
        "options": options,
        "sheets": grid.sheets,
        "variables": grid.variables,
    }


def _cell(text: str) -> str:
    text = printable(text[: _WIDEST_CELL + 1])
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"


def _pixels_row(table: Table, pixels: range, guess: Guess) -> list[str]:
    values, names = table.input_values, f"{table.columns[pixels[0]].name} … {table.columns[pixels[-1]].name}"
    missing, extremes = f"{np.isnan(values).sum():,}", f"{np.nanmin(values):g} … {np.nanmax(values):g}"
    kind, role = _(KINDS[guess.kind]), _(ROLES[guess.role])
    return [column_ranges(pixels), _cell(names), kind, role, missing, extremes, guess.reason]


def _as_text(grid: Grid, guesses: Sequence[Guess], table: Table) -> Iterator[str]:
    yield describe_reading(grid)
    if len(grid.sheets) > 1:
        yield _("Sheets: {names}").format(names=listed(grid.sheets))
    if len(grid.variables) > len(grid.options.variables or ()):
        yield _("Variables: {names}").format(names=listed(grid.variables))
    rows = [["", _("Name"), _("Kind"), _("Role"), _("Missing"), _("Values"), _("Why")]]
    for number, (column, guess) in enumerate(zip(table.columns, guesses, strict=True), 1):
        if grid.pixels and number - 1 in (pixels := grid.pixels.columns):
            rows += [_pixels_row(table, pixels, guess)] if number - 1 == pixels.start else []
            continue
        known = column.values[~np.isnan(column.values)]
        values = listed(column.categories[:_MOST_LABELS])
        if len(known) and column.kind == "date":
            values = " … ".join(date_texts(np.array([known.min(), known.max()])))
        elif len(known) and not values:
            values = f"{known.min():g} … {known.max():g}"
        kind, role, missing = _(KINDS[guess.kind]), _(ROLES[guess.role]), f"{table.rows - len(known):,}"
        rows.append([str(number), _cell(column.name), kind, role, missing, _cell(values), guess.reason])
    yield from in_columns(rows)
    yield describe_rows(table)
