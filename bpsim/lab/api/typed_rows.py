"""New rows to predict, typed on one line."""

import csv
import io
import re
from dataclasses import replace

from bpsim.data.column import Column
from bpsim.data.reading import ReadOptions, new_rows, read_text
from bpsim.data.reading.number_syntax import values_by_decimal_mark
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import _, joined, listed

# Semicolons make room for decimal commas, and commas for labels with spaces in them.
_GAPS = (r"[;；\t]", r"[,，]", "、", r"\s+")


def asked_for(table: Table) -> list[Column]:
    """The inputs, or the values of a series that has none."""
    return table.with_role("input") or table.with_role("target")


def names_asked_for(table: Table) -> str:
    return listed(each.name for each in asked_for(table))[:300]


def _layouts(table: Table) -> list[list[Column]]:
    """The columns that a typed row may give, the likeliest first.

    A row number before the inputs is not among them, since it could not be told from an answer after them.
    """
    inputs, targets, ignored = (table.with_role(role) for role in ("input", "target", "ignore"))
    unanswered = [each for each in table.columns if each.role != "target"]
    is_timed, is_named = (
        any(each in table.key_columns for each in ignored),
        any(each.kind != "number" for each in ignored),
    )
    return [asked_for(table), list(table.columns), *[unanswered] * is_timed, inputs + targets, *[unanswered] * is_named]


def _readings(table: Table, text: str) -> list[tuple[list[Column], list[list[str]]]]:
    """The ways to cut it into rows of cells, each with its columns. A list in brackets may hold several rows."""
    width = len(asked_for(table))
    if text.startswith("["):
        words = re.findall(r"[^\s,;，；\[\]']+", text)
        rows = [words[at : at + width] for at in range(0, len(words), width)]
        return [(asked_for(table), rows)] * bool(words and not len(words) % width)
    # A full-width comma is no decimal mark, and a year has no decimals.
    separates = "，" in text or ("," in text and table.time_column in asked_for(table))
    is_dated_value = [each.kind for each in table.columns] == ["date", "number"]  # a space may lie within the date
    gaps = _GAPS + (r"\s+(?=\S+$)",) * is_dated_value
    splits = [cells for gap in gaps if text and (len(cells := re.split(gap, text)) > 1 or not separates)]
    return [(layout, [cells]) for layout in _layouts(table) for cells in splits if len(cells) == len(layout)]


def read_typed_rows(table: Table, text: str, fills: bool) -> Table:
    """With the table's columns. A row that could get no answer is refused, so that it can be put right."""
    refusals: dict[int, InputError] = {}
    for layout, rows in _readings(table, text.strip()):
        for cell in (cell for row in rows for cell in row if "," in cell):
            if len(set(values_by_decimal_mark(cell).values())) > 1:
                message = _("“{text}” could be two numbers. Use a point for decimals, and nothing between thousands.")
                raise InputError(message.format(text=cell.strip()))
        try:
            return _read(table, layout, rows, fills)
        except InputError as error:
            refusals.setdefault(len(layout), error)
    raise refusals[max(refusals)] if refusals else _one_for_each(table)


def _read(table: Table, layout: list[Column], rows: list[list[str]], fills: bool) -> Table:
    csv.writer(lines := io.StringIO(), delimiter="\t").writerows([[each.name for each in layout], *rows])
    grid = read_text(lines.getvalue(), _("The typed row"), ReadOptions(header=True, separator="tab"))
    new = new_rows.new_values(table, replace(grid, lines=None))  # there is no file to have lines
    if why := next(iter((new.unscored | new.untimed | new.refused(fills)).values()), ""):
        raise InputError(why)
    if table.is_series and not new.rows.usable.all():
        raise _one_for_each(table)
    return new.rows


def _one_for_each(table: Table) -> InputError:
    text = _("Type one value for each of: {names}.").format(names=names_asked_for(table))
    return InputError(text if table.is_series else joined(text, _("All the true answers may follow them.")))
