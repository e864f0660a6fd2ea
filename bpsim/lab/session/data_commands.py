"""Changes a session's data while its network stays: painted points, and edited tables."""

import contextlib
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bpsim.data.column import Column
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.own_data_defaults import usual_scaling
from bpsim.lab.runs.asked_rows import steps_ahead, with_targets
from bpsim.lab.runs.forecast import AHEAD, can_forecast, rows_ahead
from bpsim.lab.session.session import Session
from bpsim.lab.work.draft import TableDraft
from bpsim.settings import SettingValue

View = tuple[tuple[float, float], ...]

_ERASER_REACH = 0.045  # of the view's size
_EPOCHS_A_SECOND = 60
_FEW_ROWS = 40
_CANVAS_SETTINGS: dict[str, SettingValue] = {
    "hidden": [8, 8],
    "scale_inputs": "none",
    "batch_size": 10,
    "goal": 0.001,
    "epochs": 10_000,
}


def table_of(experiment: Experiment) -> Table:
    """The experiment's own table, or its built-in dataset as one."""
    name = _("{dataset}, edited").format(dataset=experiment.data.title)
    data = experiment.data
    return data.table or replace(
        Table.from_dataset(name, experiment.problem.dataset), named=False, based_on=data.dataset
    )


def can_paint(experiment: Experiment) -> bool:
    """Classes over two inputs, or a curve over one, where the inputs are plain numbers."""
    dataset, table = experiment.problem.dataset, experiment.data.table
    shape = dataset.inputs.shape[1], dataset.targets.shape[1]
    plain = table is None or not (table.is_series or table.test_rows or experiment.data.lags)
    plain &= table is None or all(column.kind == "number" for column in table.with_role("input"))
    return plain and (shape[0] == 2 if dataset.classes else shape == (1, 1))


def _point_columns(table: Table) -> list[Column]:
    """Those that are the plot's two axes."""
    return (table.with_role("input") + table.with_role("target"))[:2]


def paint(session: Session, point: tuple[float, float], label: int, view: View) -> None:
    """Adds a sample at a point of the plot. `view` is the plot's, which stays put while the data grows."""
    if not can_paint(session.experiment):
        return
    table = table_of(session.experiment)
    targets = table.with_role("target")
    values = {column: float(label if len(targets) == 1 else label == index) for index, column in enumerate(targets)}
    values |= dict(zip(_point_columns(table), point, strict=True))
    columns = tuple(
        replace(column, values=np.append(column.values, values.get(column, np.nan))) for column in table.columns
    )
    _train_on_painted(session, replace(table, columns=columns, view=view))


def erase(session: Session, point: tuple[float, float], view: View) -> None:
    if not can_paint(session.experiment):
        return
    table = table_of(session.experiment)
    offsets = [
        (column.values - at) / (high - low)
        for column, at, (low, high) in zip(_point_columns(table), point, view, strict=True)
    ]
    kept = ~(np.hypot(*offsets) < _ERASER_REACH)
    if kept.all():
        return
    if not (kept & table.usable).any():
        raise InputError(_("The last samples cannot be erased. Paint some others first."))
    columns = tuple(replace(column, values=column.values[kept]) for column in table.columns)
    _train_on_painted(session, replace(table, columns=columns, view=view))


def _with_table(experiment: Experiment, table: Table) -> Experiment:
    return replace(experiment, data=replace(experiment.data, dataset=None, table=table), lesson=None)


def _train_on_painted(session: Session, table: Table) -> None:
    """No row is held out: a point that someone paints is meant to be learnt."""
    experiment = _with_table(
        session.experiment.drawn().with_settings(validation=0, test=0), replace(table, handmade=True)
    )
    # A pace that suited two points would crawl through a hundred.
    session.train_on_other_rows(experiment, _EPOCHS_A_SECOND * table.rows)


def blank_canvas(session: Session) -> None:
    """Two points, one of each class, to paint on from."""
    inputs = [Column(name, "number", "input", np.array([-0.5, 0.5])) for name in ("x₁", "x₂")]
    target = Column("y", "category", "target", np.array([0.0, 1.0]), ("0", "1"))
    table = Table(_("Painted points"), (*inputs, target), named=False, view=((-1, 1), (-1, 1)), handmade=True)
    session.load_experiment(
        Experiment.create(table=table, activations=["tansig", "tansig", "logsig"], **_CANVAS_SETTINGS)
    )


def use_edited_table(
    session: Session, table: Table, source: Experiment | None = None, draft: TableDraft | None = None
) -> None:
    """The typing began from `source`. If that is other data than the present, the table is new work."""
    old = session.experiment
    source = source or old
    table = replace(table, handmade=True, based_on=table_of(source).based_on)
    if source.data.recipe == old.data.recipe:
        _use_edit(session, table)
    else:
        session.load(table=table)
    if draft:
        session.remove(draft, undoable=False)


def _use_edit(session: Session, table: Table) -> None:
    """The network and its settings stay if they fit. A table that is typed over is shelved."""
    old, standing, choices = session.experiment, session.standing, session.around.choices
    typed_over = _is_typed_over(table_of(old), table)
    if typed_over and old.data.table:
        session.shelve_present()
    new = _with_same_network(old, table) if old.has_own_weights or not typed_over else None
    if new and not old.has_own_weights:
        new = _rescaled(old, new, chosen=choices.settings)
    new = new or choices.applied_to(choices.usual_for(table))
    if old.has_own_weights or new.data.scale_inputs == old.data.scale_inputs:
        # Typed weights are the start of a worked example, whatever steps have been tried from them.
        typed = old.has_own_weights and not old.inherited and not standing.is_costly
        goes_on = not typed and any(standing.position)
        new = new.with_weights_of(session.with_present_weights(old, session.network, old.frozen) if goes_on else old)
    session.begin(new, goes_on=new.weights is not None)


def _rescaled(old: Experiment, new: Experiment, chosen: Collection[str]) -> Experiment | None:
    """Numbers that an edit has made large, or small, are scaled as in a typed table, unless the user has `chosen`.

    None if that goes for the targets, since they may need another output layer too.
    """
    table = table_of(new)
    before = usual_scaling(replace(table_of(old), handmade=True), old.problem.dataset)
    usual = usual_scaling(table, new.problem.dataset)

    def follows(name: str) -> bool:
        was_large, is_large, is_scaled = (values[name] != "none" for values in (before, usual, new.settings))
        # Only a table that can be worked by hand gains anything from losing its scaling.
        return name not in chosen and was_large == is_scaled != is_large and (is_large or table.rows <= _FEW_ROWS)

    if follows("scale_targets"):
        return None
    return new.with_settings(scale_inputs=usual["scale_inputs"]) if follows("scale_inputs") else new


def _is_typed_over(old: Table, new: Table) -> bool:
    """Whether most of the old values are gone, or most of the rows."""
    pairs = zip(old.columns, new.columns, strict=False)
    left = sum(int(np.isin(was.values, now.values).sum()) for was, now in pairs)
    return 2 * left < old.rows * len(old.columns) or 2 * new.rows < old.rows


def _with_same_network(old: Experiment, table: Table) -> Experiment | None:
    with contextlib.suppress(InputError):
        new = _with_table(old.drawn(), table)
        same_kind = bool(new.problem.dataset.classes) == bool(old.problem.dataset.classes)
        grown = table.rows > max(_FEW_ROWS, 2 * len(old.problem.dataset))
        if new.sizes == old.sizes and (old.has_own_weights or ((same_kind or table.rows <= _FEW_ROWS) and not grown)):
            return new
    return None


def look_ahead(session: Session, steps: int) -> None:
    """True values that the user has given stay, and the forecast goes on from them."""
    told = with_targets(session.findings.asked)
    session.ask_about(rows_ahead(session.experiment.problem, steps, told) if steps else told)


def give_rows(session: Session, rows: Table | None) -> None:
    """A series' forecast keeps its length, and goes on from these."""
    asked = session.findings.asked
    steps = steps_ahead(asked) if asked and asked.is_series and (rows is None or rows.usable[-1]) else 0
    problem = session.experiment.problem
    session.ask_about(
        rows_ahead(problem, min(steps, int(AHEAD.high)), rows) if steps and can_forecast(problem) else rows
    )


def new_rows(session: Session) -> None:
    session.adjust(data_seed=(session.experiment.data.data_seed + 1) % 2**32)
