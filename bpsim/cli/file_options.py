"""The options that say how a data file is read and what its columns are for."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from bpsim.data.column import KINDS, ROLES
from bpsim.data.reading import DATA_OPTIONS, ENCODINGS, SEPARATORS, Grid, Guess, ReadOptions, load_data, loading
from bpsim.data.reading.options import describe_shape
from bpsim.data.summary import describe_rows
from bpsim.data.table import Table
from bpsim.i18n import N_, _, first_few, labelled, listed

_COLUMN_OPTIONS = {
    "target": N_("The columns to predict, by name or counted from 1: price,3,5-7."),
    "ignore": N_("Columns to leave out."),
    "input": N_("Columns to use as inputs, even if they look like row numbers or free text."),
    "category": N_("Columns to read as categories."),
    "number": N_("Columns to read as numbers."),
    "date": N_("Columns to read as dates."),
}
_MOST_NAMED = 12


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("reading a file (guessed unless given)")).add_argument
    add("--header", action=argparse.BooleanOptionalAction, help=_("Whether the first row holds the columns' names."))
    for option, choices in (("--separator", SEPARATORS), ("--encoding", ENCODINGS)):
        add(option, choices=choices, type=str.lower, metavar="NAME", help=f"[{', '.join(choices)}]")
    add("--decimal", choices=loading.DECIMALS, metavar="point|comma", help=_("The decimal mark."))
    add("--sheet", metavar="NAME", help=_("A workbook's sheet, by name or counted from 1."))
    add("--variables", metavar="NAMES", help=_("A .mat file's variables, the targets last: P,T."))
    add("--samples-in", choices=("rows", "columns"), help=_("Whether each sample is a row or a column."))
    add("--day-first", action=argparse.BooleanOptionalAction, help=_("Whether 01/02/2024 is the first of February."))
    add("--image", metavar="28x28|none", help=_("The inputs are pixels: rows x columns, then t if they run down."))


def add_column_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(_("a file's columns (guessed unless given)"))
    for name, text in _COLUMN_OPTIONS.items():
        group.add_argument(f"--{name}", metavar="COLUMNS", action="append", help=_(text))


def add_source_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("targets or test rows that are kept apart")).add_argument
    add("--target-data", metavar="FILE", help=_("A file with the targets of each row."))
    add("--target-sheet", metavar="NAME", help=_("A sheet with the targets of each row."))
    add("--test-data", metavar="FILE", help=_("A file of test rows."))
    add("--test-sheet", metavar="NAME", help=_("A sheet of test rows."))
    add("--test-variables", metavar="NAMES", help=_("A .mat file's test rows, such as P_test,T_test, or none."))


def reading_options(options: argparse.Namespace) -> ReadOptions:
    return loading.reading_options(vars(options))


def data_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in DATA_OPTIONS if (value := getattr(options, name, None)) is not None}


def describe_reading(grid: Grid) -> str:
    used = grid.options
    parts = [
        used.sheet and _("sheet {name!r}").format(name=used.sheet),
        used.variables and _("variables {names}").format(names=listed(used.variables)),
        used.target_sheet and _("targets from sheet {name!r}").format(name=used.target_sheet),
        used.samples_in == "columns" and _("samples in columns"),
        used.samples_in == "rows" and used.variables and _("samples in rows"),
        used.day_first is not None
        and (_("dates with the day first") if used.day_first else _("dates with the month first")),
        used.encoding and _(ENCODINGS[used.encoding]),
        used.separator and _("separator: {name}").format(name=_(SEPARATORS[used.separator]).lower()),
        used.decimal == "," and _("decimal commas"),
        used.header is not None and (_("with a header") if used.header else _("no header")),
        grid.pixels
        and _("pictures of {shape}").format(shape=describe_shape(grid.pixels.shape, grid.pixels.transposed)),
        grid.test_rows and _("test rows given: {count:,}").format(count=grid.test_rows),
    ]
    return labelled(grid.name, _("; ").join(part for part in parts if isinstance(part, str)))


def _describe_roles(grid: Grid, guesses: Sequence[Guess], table: Table) -> Iterator[str]:
    times = [column.name for column in table.time_columns]
    if times:
        yield "  " + labelled(_("time"), listed(times))
    for role, title in ROLES.items():
        names = [
            f"{name} ({guess.reason if role == 'ignore' else _(KINDS[guess.kind])})"
            for name, guess in zip(grid.names, guesses, strict=True)
            if guess.role == role and not (role == "ignore" and name in times)
        ]
        if names:
            yield "  " + labelled(_(title), listed(first_few(names, _MOST_NAMED)))


def table_from(paths: str | Sequence[str], options: argparse.Namespace) -> Table:
    """Says on standard error what was understood."""
    data = load_data(paths, **data_options(options))
    lines = (
        describe_reading(data.grid),
        *_describe_roles(data.grid, data.guesses, data.table),
        describe_rows(data.table, options.missing or "fill"),
    )
    print(*lines, *data.notes, sep="\n", file=sys.stderr)
    return data.table
