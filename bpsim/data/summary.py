"""A table in a sentence or two."""

from collections.abc import Iterable

from bpsim.data.column import Column
from bpsim.data.table import DRAWN, Table
from bpsim.i18n import _, joined, listed, ngettext

_MOST_NAMES, _LONGEST_NAME = 6, 40


def _names(columns: list[Column]) -> str:
    most = _MOST_NAMES + (len(columns) == _MOST_NAMES + 1)  # "and 1 more" is no shorter than its name
    names = [" ".join(column.name.split()) for column in columns[:most]]
    shown = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in names]
    more = _(" and {count:,} more").format(count=len(columns) - most) if len(columns) > most else ""
    return listed(shown) + more


def describe_rows(table: Table, missing: str = "fill") -> str:
    used = int(table.used(missing).sum())
    left, filled = table.rows - used, used - int(table.complete.sum())
    rows = ngettext("{count:,} row.", "{count:,} rows.", used)
    gaps = ngettext(
        "{count:,} row has gaps, which are filled in.", "{count:,} rows have gaps, which are filled in.", filled
    )
    dropped = ngettext("{count:,} incomplete row is left out.", "{count:,} incomplete rows are left out.", left)
    others = (text.format(count=count) for text, count in ((gaps, filled), (dropped, left)) if count)
    return joined(rows.format(count=used), *others)


def describe_roles(table: Table) -> str:
    classes, targets = len(table.dataset.classes), _names(table.with_role("target"))
    if classes:
        targets = _("{name} ({count} classes)").format(name=targets, count=classes)
    inputs = _names(table.with_role("input"))
    if table.image_shape:
        inputs = _("pictures of {shape}").format(shape="×".join(map(str, table.image_shape)))
    text = _("Learns {targets} from {inputs}.").format(targets=targets, inputs=inputs)
    if table.is_series:
        text = _("Forecasts {targets} from its earlier values.").format(targets=targets)
    ignored = [column for column in table.with_role("ignore") if column not in table.time_columns]
    ignored = [column for column in ignored if not (table.image_shape and column.name == DRAWN)]
    if table.time_column:
        text = joined(text, _("The time is {name}.").format(name=_names(table.time_columns)))
    if table.subject is not None:
        text = joined(
            text, _("Each {name} is a series of its own.").format(name=_names([table.columns[table.subject]]))
        )
    return joined(text, _("Ignores {names}.").format(names=_names(ignored)) if ignored else "")


def describe_table(table: Table, notes: Iterable[str] = (), missing: str = "fill") -> str:
    """Two lines: what is learnt, and then from which rows, with the reader's `notes`."""
    return describe_roles(table) + "\n" + joined(describe_rows(table, missing), *notes)
