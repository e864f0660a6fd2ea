"""A lesson's own data as columns. Unlike rows of text, they give back exactly the table that was written."""

from typing import Any

import numpy as np

from bpsim.data.column import KINDS, ROLES, Column
from bpsim.data.table import MOST_COLUMNS, Table
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.experiments.lesson_forms import (
    FLAG,
    Form,
    check_keys,
    count,
    is_finite,
    is_list_of,
    is_rows,
    looking_like,
    one_of,
    place_like,
    require,
    tables,
)

_TEXT = Form(lambda value: isinstance(value, str), N_("{key} must be text in quotes."))
_TEXTS = Form(lambda value: is_list_of(value, _TEXT.fits), N_("{key} must be a list of texts."))
_VALUES = Form(
    lambda value: is_list_of(value, lambda each: type(each) is float or is_finite(each)),
    N_("{key} must be a list of numbers, with nan where one is missing."),
)
_VIEW = looking_like(
    [[-1, 1], [-1, 1]],
    lambda value: is_rows(value) and len(value) > 1 and all(len(each) == 2 and each[0] <= each[1] for each in value),
)
TABLE_KEYS = {
    "name": _TEXT, "named": FLAG, "view": _VIEW, "time": count(1, MOST_COLUMNS), "test_rows": count(0),
    "image_shape": place_like(28, 28), "column": tables(MOST_COLUMNS),
}  # fmt: skip
COLUMN_KEYS = {
    "name": _TEXT, "role": one_of(ROLES), "kind": one_of(KINDS), "categories": _TEXTS, "unit": _TEXT,
    "day_first": FLAG, "values": _VALUES,
}  # fmt: skip


def write_columns(table: Table) -> dict[str, Any]:
    options = {
        "view": table.view and np.array(table.view, float).tolist(),
        "time": None if table.time is None else table.time + 1,
        "test_rows": table.test_rows,
        "image_shape": table.image_shape and list(table.image_shape),
    }
    given = {"name": table.name, "named": table.named} | {key: value for key, value in options.items() if value}
    return given | {"column": [_write_column(each) for each in table.columns]}


def _write_column(column: Column) -> dict[str, Any]:
    options = {key: value for key in COLUMN_KEYS if key != "values" and (value := getattr(column, key))}
    if column.categories:
        options["categories"] = list(column.categories)
    values = [int(each) if abs(each) < 2**53 and each % 1 == 0 else each for each in column.values.tolist()]
    return {"name": column.name} | options | {"values": values}


def read_columns(given: dict[str, Any], name: str) -> Table:
    check_keys(given, TABLE_KEYS)
    columns = tuple(map(_read_column, given["column"]))
    rows = len(columns[0].values)
    if any(len(each.values) != rows for each in columns):
        raise InputError(_("Every column needs the same number of values."))
    for key, most in (("time", len(columns)), ("test_rows", max(0, rows - 1))):
        check_keys({key: given[key]} if key in given else {}, {key: count(0, most)})
    view = tuple((float(low), float(high)) for low, high in given.get("view", ())) or None
    time = given["time"] - 1 if "time" in given else None
    table = Table(
        given.get("name", name), columns, given.get("named", True), view, time=time, test_rows=given.get("test_rows", 0)
    )
    down, across = given.get("image_shape", (0, 0))
    return table.as_images((down, across)) if min(down, across) > 0 else table


def _read_column(given: dict[str, Any]) -> Column:
    check_keys(given, COLUMN_KEYS)
    require(given, "name", "role", "kind", "values")
    values, categories = np.array(given["values"], float), tuple(given.get("categories", ()))
    is_category = given["kind"] == "category"
    if is_category != bool(categories) or (
        is_category and not np.isin(values[~np.isnan(values)], range(len(categories))).all()
    ):
        message = _("Column {name!r}: only a category has categories, and its values are places in them, from 0.")
        raise InputError(message.format(name=given["name"]))
    given = given | {"values": values, "categories": categories}
    return Column(**given)
