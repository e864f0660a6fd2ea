"""Adds, relabels and deletes the drawings among a session's images, and begins a set of symbols from nothing."""

from dataclasses import replace

import numpy as np

from bpsim.data.blocks import compact
from bpsim.data.choice import SavedRows
from bpsim.data.column import Column
from bpsim.data.dataset import numbered
from bpsim.data.handwriting import Stroke
from bpsim.data.splitting import Split
from bpsim.data.table import DRAWN, Table
from bpsim.engine.network import Network
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.analysis.images import SYMBOLS, drawn_rows, has_no_drawing, images_of, is_symbols, lacks_classes
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.own_data_defaults import has_rare_class
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.session.data_commands import table_of
from bpsim.lab.session.session import Session
from bpsim.settings import SettingValue, to_one_figure

LONGEST_LABEL = 30

_SHAPE = (16, 16)
_SECONDS_TO_LEARN = 2
_MISREAD_ENTROPY, _MISREAD_SQUARE = 0.5, 0.1  # a sample that is misread has a larger error
_UNNAMED = ("…", "……")  # a network needs two classes before any has been drawn
_SYMBOL_SETTINGS: dict[str, SettingValue] = {
    "hidden": [16],
    "activations": ["tansig", "softmax"],
    "init": "glorot",
    "loss": "cross_entropy",
    "method": "adam",
    "eta": 0.003,
    "batch_size": None,
    "goal": 0.002,
    "epochs": 2000,
}


def begin_symbols(session: Session) -> None:
    session.load_experiment(Experiment.plain(_no_symbols(), **_SYMBOL_SETTINGS))


def _no_symbols() -> Table:
    pixels = [Column(name, "number", "input", np.zeros(1)) for name in numbered("x", _SHAPE[0] * _SHAPE[1])]
    # A column for each class gives two symbols an output each, where a category would give them one between them.
    classes = [Column(name, "number", "target", np.array([1.0 - place])) for place, name in enumerate(_UNNAMED)]
    return Table(_("Own symbols"), (*pixels, *classes), False, handmade=True, based_on=SYMBOLS, image_shape=_SHAPE)


def can_add_drawing(problem: Problem) -> bool:
    return bool(problem.dataset.image_shape and problem.dataset.classes and not problem.choice.fold)


def add_drawing(session: Session, strokes: tuple[Stroke, ...], label: str) -> None:
    """It becomes a training row, and every other row stays in its part. A new label is a new class."""
    problem = session.experiment.problem
    if not can_add_drawing(problem):
        raise InputError(_("A drawing can be added only to images that have classes."))
    if not strokes:
        raise InputError(_("Draw something on the pad first."))
    label = _class_name(label, problem)
    table = _with_class(table_of(session.experiment), problem, label)
    place = table.rows - table.test_rows
    table = _with_row(table, place, images_of(problem).handwriting.pixels(strokes), label)
    rows = problem.dataset.table_rows
    row = place if rows is None else int(np.searchsorted(rows, place))
    train, validation, test = (each + (each >= row) for each in problem.split)
    table = table.take(np.array([1])) if has_no_drawing(problem) else table
    _learn(session, table, Split(np.sort(np.append(train, row)), validation, test))


def relabel_drawing(session: Session, problem: Problem, row: int, label: str) -> None:
    """`row` is a sample of `problem`, which is what the user was looking at."""
    place, label = _place_of(session, problem, row), _class_name(label, problem)
    if label == (old := _label_of(problem, row)):
        return
    table = _with_class(table_of(session.experiment), problem, label)
    columns = (
        replace(each, values=np.where(np.arange(table.rows) == place, _target(each, label), each.values))
        if each.role == "target"
        else each
        for each in table.columns
    )
    _learn(session, _without_class_if_empty(replace(table, columns=tuple(columns)), old), problem.split)


def delete_drawing(session: Session, problem: Problem, row: int) -> None:
    """A class goes with its last drawing."""
    place, table = _place_of(session, problem, row), table_of(session.experiment)
    if table.rows > 1:
        table = _without_class_if_empty(table.take(np.delete(np.arange(table.rows), place)), _label_of(problem, row))
    else:
        table = _no_symbols()
    kept = (each[each != row] for each in problem.split)
    _learn(session, table, Split(*(each - (each > row) for each in kept)))


def _place_of(session: Session, problem: Problem, row: int) -> int:
    """A drawing's row in the table."""
    is_current = problem.choice == session.experiment.data
    if not (is_current and can_add_drawing(problem) and row in drawn_rows(problem)):
        raise InputError(_("Choose one of your own drawings in the gallery first."))
    assert problem.dataset.table_rows is not None
    return int(problem.dataset.table_rows[row])


def _label_of(problem: Problem, row: int) -> str:
    assert problem.labels is not None
    return problem.dataset.classes[problem.labels[row]]


def _class_name(typed: str, problem: Problem) -> str:
    """Circle is the class circle. But A and a are different symbols."""
    label, classes = " ".join(typed.split()), problem.dataset.classes
    if label in classes:
        return label
    if not 0 < len(label) <= LONGEST_LABEL:
        raise InputError(_("Give the drawing a label of 1 to {most} characters.").format(most=LONGEST_LABEL))
    return next((name for name in classes if len(label) > 1 and name.casefold() == label.casefold()), label)


def _learn(session: Session, table: Table, split: Split) -> None:
    """Goes on with the changed drawings. Splitting afresh would hold out rows that the network has learnt."""
    old, finished = session.experiment, session.run and session.run.stop_reason not in (None, "diverged")
    data = replace(old.data, dataset=None, table=table, saved=None)
    labels = data.load().labels
    assert labels is not None
    if lacks_classes(old.problem) or not np.ptp(labels):  # whatever is learnt from one class is worth nothing
        session.begin(replace(old.drawn(), data=data))
    else:
        data = replace(data, saved=SavedRows(data.recipe, data.load(), data.holding, split))
        new = _until_every_row_is_read(replace(old.drawn(), data=data, lesson=None))
        network = _with_outputs(session.network, old.problem.dataset.classes, new)
        if len(drawn_rows(old.problem)):  # a curve for each drawing would crowd out the run before them
            session.train_on_other_rows(new, None, network, gesture=None)
        else:
            session.begin(session.with_present_weights(new, network, old.frozen), goes_on=True)
    wanted = finished or is_symbols(table)
    if wanted and not lacks_classes(session.experiment.problem) and session.run and not session.run.stop_reason:
        session.play(_SECONDS_TO_LEARN)


def _until_every_row_is_read(experiment: Experiment) -> Experiment:
    """One drawing among thousands of rows hardly moves the mean error, so the old goal would be met without it."""
    problem, training = experiment.problem, experiment.training
    assert problem.labels is not None
    labels = problem.labels[problem.split.train]
    counts, balance = np.unique(labels, return_counts=True)[1], training.balance or has_rare_class(labels)
    misread = _MISREAD_SQUARE / experiment.sizes[-1] if training.is_squared else _MISREAD_ENTROPY
    least_share = 1 / (len(counts) * counts.max() if balance else counts.sum())
    goal = min(training.goal, to_one_figure(misread * least_share))
    # No validation row is a drawing, so early stopping would go back to the weights that had not learnt it.
    return experiment.with_settings(balance=balance, goal=goal, patience=None)


def _with_class(table: Table, problem: Problem, label: str) -> Table:
    """With `label` among its classes: in place of one that is still unnamed, or else last."""
    classes, targets = problem.dataset.classes, table.with_role("target")
    if label in classes and not has_no_drawing(problem):
        return table
    if len(targets) == 1:
        changed = {targets[0]: replace(targets[0], categories=(*classes, label))}
    elif has_no_drawing(problem):
        spare = next(name for name in _UNNAMED if name != label)
        changed = {column: replace(column, name=name) for column, name in zip(targets, (label, spare), strict=True)}
    elif lacks_classes(problem):
        unused = next(column for column in targets if not column.values.any())
        changed = {unused: replace(unused, name=label)}
    else:
        return replace(table, columns=(*table.columns, Column(label, "number", "target", np.zeros(table.rows))))
    return replace(table, columns=tuple(changed.get(column, column) for column in table.columns))


def _without_class_if_empty(table: Table, label: str) -> Table:
    targets = table.with_role("target")
    column = next(each for each in targets if len(targets) == 1 or each.name == label)
    code, names = _target(column, label), column.categories
    if (column.values == code).any() or 0 < len(names) <= 2:
        return table
    if names:
        others = tuple(name for name in names if name != label)
        left = [replace(column, values=column.values - (column.values > code), categories=others)]
    else:
        spare = next(name for name in _UNNAMED if all(each is column or each.name != name for each in targets))
        left = [replace(column, name=spare)] * (len(targets) == 2)
    return replace(table, columns=tuple(new for each in table.columns for new in (left if each is column else [each])))


def _target(column: Column, label: str) -> float:
    return column.categories.index(label) if column.categories else float(column.name == label)


def _with_row(table: Table, place: int, pixels: np.ndarray, label: str) -> Table:
    old = table.input_values
    if not is_symbols(table) and all(each.name != DRAWN for each in table.with_role("ignore")):
        table = replace(table, columns=(*table.columns, Column(DRAWN, "number", "ignore", np.zeros(table.rows))))
    row = compact(pixels[None].astype(np.float32))  # or one row would widen a whole table of bytes or singles
    inputs = iter(np.concatenate([old[:place], row, old[place:]]).T)

    def grown(column: Column) -> np.ndarray:
        if column.role == "target":
            return np.insert(column.values, place, _target(column, label))
        if column.role == "input":
            return next(inputs)
        return np.insert(column.values.astype(float), place, 1 if column.name == DRAWN else np.nan)

    return replace(table, columns=tuple(replace(each, values=grown(each)) for each in table.columns), handmade=True)


def _with_outputs(network: Network, classes: tuple[str, ...], new: Experiment) -> Network:
    """A new class's neuron starts as the mean of the others, so that at first it wins no picture from them."""
    *hidden, last = network.weights
    if classes == new.problem.dataset.classes:
        return network
    last = np.vstack([-last, last]) if len(last) == 1 else last  # one output stands for two classes
    known = dict(zip(classes, last, strict=True))
    last = np.array([known.get(name, last.mean(axis=0)) for name in new.problem.dataset.classes])
    return replace(network, weights=[*hidden, last[1:] if new.sizes[-1] == 1 else last])
