"""The new rows that a project holds, beside the table that it trains on."""

from dataclasses import replace

import numpy as np

from bpsim.data.table import Table


def fitted(table: Table, rows: Table) -> Table | None:
    """New rows with the table's categories, which an edit may have changed. None if they have other columns.

    They may bring more classes, and their own names in an ignored column or in one more.
    """
    last: tuple[Table | None, Table | None] = table.cache.get("fitted", (None, None))
    if last[0] is not rows:
        last = table.cache["fitted"] = rows, _fitted(table, rows)
    return last[1]


def _fitted(table: Table, rows: Table) -> Table | None:
    columns = list(rows.columns)
    if len(columns) < len(table.columns) or any(each.role != "ignore" for each in columns[len(table.columns) :]):
        return None
    for index, (own, new) in enumerate(zip(table.columns, rows.columns, strict=False)):
        is_free = own.role == "ignore" and own not in table.key_columns
        if (own.name, own.role) != (new.name, new.role) or not (is_free or own.kind == new.kind):
            return None
        if not is_free and own.categories != new.categories:
            columns[index] = own.blank(0).followed_by(new)
            if own.role != "target":
                if (columns[index].values >= len(own.categories)).any():
                    return None
                columns[index] = replace(columns[index], categories=own.categories)
    return rows if columns == list(rows.columns) else replace(rows, columns=tuple(columns))


def steps_ahead(rows: Table | None) -> int:
    """How many of the new rows come after the last that has its targets."""
    return int(np.append(rows.usable[::-1], True).argmax()) if rows else 0


def with_targets(rows: Table | None) -> Table | None:
    """Without the steps ahead."""
    return rows.take(np.arange(rows.rows - steps_ahead(rows))) if rows and rows.usable.any() else None
