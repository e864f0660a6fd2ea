"""The sections that say what was done: the data, the network and the settings."""

from collections.abc import Iterator

import numpy as np

from bpsim.data.builtin import DATASETS
from bpsim.data.column import Column
from bpsim.data.summary import describe_roles, describe_rows
from bpsim.data.timeline import time_texts
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network_settings import shape_text
from bpsim.export.report import images
from bpsim.export.report.outline import Outline
from bpsim.export.report.work import Work
from bpsim.figures.base.notation import fixed, significant
from bpsim.figures.network.diagram import WholeDiagram
from bpsim.i18n import _, joined, labelled, listed
from bpsim.lab.analysis.images import drawn_rows, is_symbols
from bpsim.lab.analysis.importance import is_nearly_linear
from bpsim.lab.analysis.stuck_neurons import stuck_neurons
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.experiments.tuning import last_tuning
from bpsim.lab.runs.labels import describe, shown_value
from bpsim.lab.session.data_commands import table_of
from bpsim.lab.snapshot import Snapshot

FIRST_ROWS = 8
NO_VALUE = "–"

_MOST_INPUTS, _MOST_TARGETS, _MOST_CHANGES = 8, 4, 30
_OMITTED_IF_UNSET = (
    "features",
    "validation",
    "test",
    "l1",
    "l2",
    "dropout",
    "time_limit",
    "min_gradient",
    "patience",
    "lags",
    "direct",
    "balance",
)


def numerals(values: np.ndarray) -> list[str]:
    """A column of numbers: with the same decimal places, unless that would hide small ones or large ones."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    if largest and not 1e-2 <= largest < 1e5:
        return [f"{value:.10g}".replace("-", "−") if 1 < largest < 1e10 else significant(value, 5) for value in values]
    most = 4 if largest < 100 else 2 if largest < 1e4 else 1
    places = next((places for places in range(5) if (values.round(places) == values).all()), most)
    return [fixed(value, places) for value in values]


def cells(column: Column, rows: np.ndarray) -> list[str]:
    values = column.values[rows]
    known = values[~np.isnan(values)]
    if column.kind == "category":
        texts = iter([column.categories[int(value)] for value in known])
    elif column.unit == "%":
        texts = iter([f"{text}%" for text in numerals((100 * known).round(10))])
    else:
        texts = iter(time_texts(known, True) if column.kind == "date" else numerals(known))
    return [NO_VALUE if np.isnan(value) else next(texts) for value in values]


def _preparation(problem: Problem) -> Iterator[str]:
    """How the table's rows became the samples of each part."""
    choice, split = problem.choice, problem.split
    if choice.lags:
        yield _(
            "The inputs include the target's last {count:,} values, so the earliest rows serve only as inputs."
        ).format(count=choice.lags)
    if choice.uses("missing") and choice.missing == "fill":
        yield _("A missing input is replaced by its mean over the training rows.")
    if len(split.train) == len(problem.dataset):
        yield _("All rows are used for training.")
        return
    shares = _("Rows for training: {train:,}; for validation: {validation:,}; for testing: {test:,}.")
    yield shares.format(**{part: len(rows) for part, rows in split._asdict().items()})
    if given := bool(choice.table and choice.table.test_rows):
        yield _("The test rows were given with the data.")
    if len(split.validation) or not given:
        if choice.split == "ordered":
            yield _("The validation rows are the last of the others.") if given else _("The last rows are held out.")
        else:
            text = (
                _("The validation rows are drawn at random from the others, with data seed {seed}.")
                if given
                else _("The held-out rows are drawn at random, with data seed {seed}.")
            )
            yield text.format(seed=choice.data_seed)


def data(report: Outline, work: Work) -> None:
    end, choice = work.end, work.end.experiment.data
    table, name = choice.table or table_of(end.experiment), choice.dataset
    source = DATASETS.get(name or table.based_on or "")
    drawn = len(drawn_rows(end.problem))
    report.section(_("Data"))
    report.say(
        labelled(choice.title, _(source.help)) if source else "",
        _("Drawings that were added to it: {count:,}.").format(count=drawn) if drawn and not is_symbols(table) else "",
        describe_rows(table, choice.missing),
        "" if end.problem.dataset.image_shape else describe_roles(table),
        *_preparation(end.problem),
    )
    if end.problem.dataset.image_shape:
        images.samples(report, work)
        return
    inputs, targets, time = table.with_role("input"), table.with_role("target"), table.time_column
    inputs = [time, *(each for each in inputs if each is not time)] if time else inputs
    used = np.flatnonzero(table.used(choice.missing))
    columns, rows = inputs[:_MOST_INPUTS] + targets[:_MOST_TARGETS], used[:FIRST_ROWS]
    caption = _("The data.") if len(rows) == len(used) else _("The first {count} rows of the data.")
    caption = caption.format(count=len(rows))
    if len(columns) < (count := len(inputs + targets)):
        caption = joined(
            caption, _("{shown} of the {count:,} columns are shown.").format(shown=len(columns), count=count)
        )
    texts = [[f"{row + 1:,}" for row in rows], *(cells(column, rows) for column in columns)]
    report.table(caption, [_("Row"), *(column.name for column in columns)], zip(*texts, strict=True))


def network(report: Outline, work: Work) -> None:
    end, net = work.end, work.end.network
    text = _("A {shape} network with {count:,} weights, biases included.")
    text = text if net.bias else _("A {shape} network with {count:,} weights and no biases.")
    report.section(_("Network"))
    report.say(
        text.format(shape=shape_text(net.sizes), count=net.weight_count),
        _("Direct links also take the inputs straight to the output layer.") if net.direct else "",
        _("The hidden layers add almost nothing to them, so this network is in effect a linear model.")
        if work.trained and is_nearly_linear(end.problem, net)
        else "",
    )
    fan_ins = map(net.fan_in, range(len(net.weights)))
    layers = enumerate(zip(fan_ins, net.sizes[1:], map(ACTIVATIONS.__getitem__, net.activations), strict=False), 1)
    rows = [[str(n), f"{fan_in:,}", f"{size:,}", _(phi.label), phi.formula] for n, (fan_in, size, phi) in layers]
    report.table(_("The layers."), [_("Layer"), _("Inputs"), _("Neurons"), _("Activation"), "φ(v)"], rows)
    caption = _("The network after training.") if any(end.position) else _("The network before training.")
    key = _("Blue weights are positive and orange ones negative. A wider line is a larger weight.")
    if end.problem.dataset.image_shape:
        key = _("It reads one sample. Each square is a hidden neuron, and each bar an output.")
    kinds = set(stuck_neurons(net, end.problem.samples).values())
    marks = [
        _("A red dot marks a dead neuron, whose output is 0 for the training samples.") * ("dead" in kinds),
        _("A red dot marks a saturated neuron, whose output stays at the ends of its range.") * ("saturated" in kinds),
    ]
    report.figure(joined(caption, key, *marks), work.drawing(WholeDiagram, min(72, 12 + 19 * max(2, *net.sizes))))


def settings(report: Outline, work: Work) -> None:
    start, end = work.start, work.end
    experiment, method = start.experiment, start.experiment.training.traits
    values = {
        name: shown_value(name, value)
        for name, value in experiment.settings.items()
        if experiment.uses(name) and (value or name not in _OMITTED_IF_UNSET)
        if name not in ("dataset", "hidden", "activations") and (name, value) != ("precision", "double")
    }
    values["method"] = _(method.label) + f" ({method.toolbox_name})" * bool(method.toolbox_name)
    if stored := experiment.departs_from_seed:
        values = {name: value for name, value in values.items() if name not in ("init", "init_range")}
    origin = _("The starting weights are drawn with seed {seed}.")
    origin = _("The starting weights are searched for with seed {seed}.") if experiment.searches else origin
    if experiment.design.init == "line" and end.network.activations[-1] == "purelin" and experiment.design.direct:
        origin = _(
            "The direct links start as the best straight line, and the hidden layers are drawn with seed {seed}."
        )
    report.section(_("Settings"))
    report.say(
        _("The starting weights are those of the network that was trained before.")
        if experiment.inherited
        else _("The starting weights are given, and not drawn from the seed.")
        if stored
        else origin.format(seed=experiment.design.seed),
        _("Frozen weights: {count:,}.").format(count=len(experiment.frozen)) if experiment.frozen else "",
    )
    pairs = [[_(SETTINGS[name].label), value] for name, value in values.items()]
    half = (len(pairs) + 1) // 2
    rows = [left + right for left, right in zip(pairs[:half], [*pairs[half:], ["", ""]], strict=False)]
    report.table(_("The settings at the start of training."), [_("Setting"), _("Value")] * 2, rows, keys=0)
    _tuning(report, experiment)
    if changes := list(_changes(start, end)):
        caption = _("Changes during the run, with the epochs and samples that had been completed.")
        if len(changes) > _MOST_CHANGES:
            limit = _("The last {shown} of {count:,} are shown.").format(shown=_MOST_CHANGES, count=len(changes))
            caption = joined(caption, limit)
        report.table(caption, [_("Epochs"), _("Samples"), _("Change")], changes[-_MOST_CHANGES:])


def _tuning(report: Outline, experiment: Experiment) -> None:
    """Only if the run has the settings that cross-validation chose."""
    tuning = last_tuning(experiment.data.table) if experiment.data.table else None
    if not tuning or not tuning.errors:
        return
    tried = [{name: SETTINGS[name].check(value) for name, value in each.items()} for each in tuning.candidates]
    chosen = tried[tuning.chosen]
    names = [name for name in chosen if any(each.get(name) != chosen[name] for each in tried)]
    if any(experiment.settings[name] != chosen[name] for name in names):
        return
    names = [name for name in names if all(name in each for each in tried)]
    text = _("The settings were chosen by cross-validation on {count} folds, without the test rows.")
    report.say(text.format(count=tuning.folds), _("Of those that do about equally well, the simplest is taken."))
    rows = [
        [*(shown_value(name, each[name]) for name in names), significant(error, 3), _("chosen") * (n == tuning.chosen)]
        for n, (each, error) in enumerate(zip(tried, tuning.errors, strict=True))
    ]
    caption = _("The settings that were tried. The error is a share of the targets' variance.")
    report.table(caption, [*(_(SETTINGS[name].label) for name in names), _("Error"), ""], rows)


def _changes(start: Snapshot, end: Snapshot) -> Iterator[list[str]]:
    training, frozen = start.experiment.training, start.frozen
    for change in end.changes[len(start.changes) :]:
        now = vars(change.training)
        words = [describe(name, value) for name, value in now.items() if value != getattr(training, name)]
        if change.edits:
            words.append(_("weights set by hand: {count:,}").format(count=len(change.edits)))
        if change.frozen != frozen:
            words.append(_("frozen weights: {count:,}").format(count=len(change.frozen)))
        if words:
            yield [f"{change.position.epoch:,}", f"{change.position.sample:,}", listed(words)]
        training, frozen = change.training, change.frozen
