"""A run's numbers as tables, and any table as CSV."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

import numpy as np

from bpsim.data.column import Column
from bpsim.data.csv_writer import write_rows
from bpsim.data.dataset import class_numbers, numbered
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.analysis.run_comparison import compare
from bpsim.lab.session.data_commands import table_of
from bpsim.lab.snapshot import Snapshot
from bpsim.row_blocks import row_blocks

Rows = Iterable[Sequence[object]]
TableCells = tuple[list[str], Rows]


def write_csv(file: TextIO, header: Sequence[str], rows: Rows, separator: str = ",") -> None:
    """What a spreadsheet would run as a formula stays text. Numbers keep every digit, and None is an empty cell."""
    write_rows(file, [header], separator)
    write_rows(file, rows, separator)


def csv_text(header: Sequence[str], rows: Rows, separator: str = ",") -> str:
    write_csv(text := io.StringIO(), header, rows, separator)
    return text.getvalue()


def _rows_of(columns: Sequence[np.ndarray]) -> Iterator[Sequence[object]]:
    """A few at a time, since millions of cells as Python objects would fill the memory."""
    for rows in row_blocks(len(columns[0]), len(columns)):
        yield from zip(*(column[rows].tolist() for column in columns), strict=True)


def _labels(names: Sequence[str], numbers: np.ndarray) -> np.ndarray:
    return np.array(names, object)[numbers.astype(np.intp)]


def _cells(column: Column, rows: np.ndarray) -> np.ndarray:
    values = column.values[rows]
    if column.kind == "number" and not np.isnan(values).any():
        return values  # as objects, a table of pixels would fill the memory
    cells = values.astype(object) if column.kind == "number" else np.array(column.texts(), object)[rows]
    cells[np.isnan(values)] = None
    return cells


def samples(snapshot: Snapshot) -> TableCells:
    """Each sample in the user's units and labels, with the network's answer and the part that it is in."""
    table, dataset, outputs = table_of(snapshot.experiment), snapshot.problem.dataset, snapshot.outputs
    given = table.with_role("input") + table.with_role("target")
    given[:0] = [time] if (time := table.time_column) and time not in given else []
    rows = np.arange(len(dataset)) if dataset.table_rows is None else dataset.table_rows
    columns = [(column.name, _cells(column, rows)) for column in given]
    columns += [
        (_("output {name}").format(name=name), values)
        for name, values in zip(dataset.target_names, outputs.T, strict=True)
    ]
    if dataset.classes:
        columns.append((_("predicted class"), _labels(dataset.classes, class_numbers(outputs))))
    parts = np.empty(len(dataset), object)
    for name, rows in zip((_("training"), _("validation"), _("test")), snapshot.problem.split, strict=True):
        parts[rows] = name
    columns.append((_("part"), parts))
    return [name for name, _values in columns], _rows_of([values for _name, values in columns])


def weights(snapshot: Snapshot) -> TableCells:
    """A row for each weight, since the layers' matrices differ in width."""
    network, problem = snapshot.network, snapshot.problem
    names = [problem.input_names, *(numbered("o", size) for size in network.sizes[1:-1]), problem.dataset.target_names]
    sources = [
        [_("bias")] * network.bias + [name for column in network.feeding(layer) for name in names[column]]
        for layer in range(len(network.weights))
    ]
    rows = (
        (layer + 1, neuron, source, first, last)
        for layer, (before, after) in enumerate(zip(snapshot.untrained.weights, network.weights, strict=True))
        for neuron, firsts, lasts in zip(names[layer + 1], before, after, strict=True)
        for source, first, last in zip(sources[layer], firsts.tolist(), lasts.tolist(), strict=True)
    )
    return [_("layer"), _("neuron"), _("source"), _("starting weight"), _("weight")], rows


def errors(snapshot: Snapshot) -> TableCells:
    """The epochs whose exact values the run has kept: all of them, or in a long run evenly spaced ones and the last."""
    curve, training, split = snapshot.curve, snapshot.experiment.training, snapshot.problem.split
    if curve is None:
        raise InputError(_("There is no error curve yet."))
    epochs, lines = np.arange(len(curve.first)) * curve.width, curve.first
    if epochs[-1] < curve.epochs:
        epochs, lines = np.append(epochs, curve.epochs), np.vstack([lines, curve.last])
    trainings = [snapshot.start.training, *(change.training for change in snapshot.changes)]
    measure = " → ".join(dict.fromkeys(each.error_label for each in (*trainings, training)))
    titles = [
        _("training {measure}").format(measure=measure),
        _("validation {measure}").format(measure=measure) if len(split.validation) else "",
        _("test {measure}").format(measure=measure) if len(split.test) else "",
        " → ".join(dict.fromkeys(filter(None, (each.traits.adapts for each in trainings)))),
    ]
    return [_("epoch"), *filter(None, titles)], _rows_of([epochs, *lines.T[[bool(title) for title in titles]]])


def kept_runs(snapshot: Snapshot) -> TableCells:
    if not snapshot.findings.kept:
        raise InputError(_("No run has been kept, so there is nothing to compare."))
    return compare(snapshot.findings.kept)


class Export(NamedTuple):
    label: str
    cells: Callable[[Snapshot], TableCells]
    """The header and the rows, which can be gone through once. It can be slow, and can raise InputError."""


TABLES = {
    "samples": Export(N_("Samples and outputs"), samples),
    "weights": Export(N_("Weights"), weights),
    "errors": Export(N_("Error curve"), errors),
    "runs": Export(N_("Kept runs"), kept_runs),
}
