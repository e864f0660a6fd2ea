"""Follows a lesson's settings from step to step without training, so that a mistake shows before the class begins."""

from dataclasses import replace

from bpsim.engine.methods import METHODS
from bpsim.engine.network import Network
from bpsim.engine.network_settings import shape_text
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.lab.blackboard.notations import DIGITS, NOTATIONS
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.lesson import Frozen, Lesson, LessonStep, Matrices, RecordedRun, frozen_weights, weight_at
from bpsim.lab.experiments.lesson_file import PANELS, errors_in
from bpsim.lab.experiments.weight_edits import Weight, has_weight
from bpsim.lab.lessons.answers import named_quantity
from bpsim.lab.runs.forecast import AHEAD, rows_ahead
from bpsim.lab.runs.kept import MOST_KEPT
from bpsim.lab.runs.labels import MOST_EARLIER_RUNS
from bpsim.settings import SettingValue, refuse_unknown

BUTTONS = ("train", "restart", "new-weights", "epoch", "sample", "speed", "keep", "race", "sweep")
PARTS = (*BUTTONS, *PANELS)
"""What a step can point at, beside the settings."""


def settings_of(given: dict[str, SettingValue]) -> dict[str, SettingValue]:
    """TOML has no None, so text is read as if it were typed: batch_size = "all"."""
    refuse_unknown(given, SETTINGS)
    return {name: SETTINGS[name].parse(value) if isinstance(value, str) else value for name, value in given.items()}


def experiment_in(step: LessonStep, before: Experiment, opening: Experiment) -> Experiment:
    """What `step` makes of the experiment `before` it. `opening` is the lesson's own."""
    if step.run:
        return experiments_of(step.run, opening.lesson)[-1]
    experiment, settings = opening if step.reset else before, settings_of(step.set)
    if experiment.data.table and settings.get("dataset"):  # it takes the place of the lesson's own rows
        data = replace(experiment.data, table=None, dataset=SETTINGS["dataset"].check(settings["dataset"]))
        experiment = replace(experiment.drawn(), data=data)
    return _freezing(_starting_from(experiment.with_settings(**settings), step.weights), step.frozen)


def experiments_of(run: RecordedRun, lesson: str | None = None) -> list[Experiment]:
    """As the run starts, and after each of its changes."""
    start = run.start
    drawn = Experiment.plain(start.data.table if start.data else None, **settings_of(start.settings))
    found = [_freezing(_starting_from(replace(drawn, lesson=lesson), start.weights), start.frozen)]
    for change in run.changes:
        refuse_unknown(change.set, vars(drawn.training))
        experiment = replace(found[-1], training=replace(found[-1].training, **settings_of(change.set)))
        found.append(_freezing(experiment, change.frozen))
    return found


def _check_run(run: RecordedRun) -> None:
    experiment = experiments_of(run)[0]
    network, rows = experiment.starting_network(), experiment.problem.target_samples.train_rows
    edits = [edit for change in run.changes for edit in change.edits]
    if missing := [edit for edit in edits if not has_weight(network, weight_at(edit))]:
        raise _not_in(experiment, "edits", missing[:1])
    if any(each.presented >= rows for each in (*run.changes, run)):
        raise InputError(_("presented must be less than the {rows:,} training rows.").format(rows=rows))


def goes_on_from(before: Experiment, experiment: Experiment) -> bool:
    """Whether a run of `before` can take up the differences without starting again."""
    return replace(experiment, frozen=frozenset()).differs_only_in_training(replace(before, frozen=frozenset()))


def chosen_weight(step: LessonStep) -> Weight | None:
    return weight_at(step.weight) if step.weight else None


def checked(lesson: Lesson) -> Lesson:
    """The lesson with all its settings spelt out."""
    with errors_in(lesson.path):
        settings = settings_of(lesson.settings)
        if lesson.data and "dataset" in settings:
            raise InputError(_("Give a dataset or [data], not both."))
        if lesson.plain:
            drawn = Experiment.plain(lesson.table, **settings)
        else:
            drawn = Experiment.create(table=lesson.table, **settings)
        opening = experiment = _freezing(_starting_from(drawn, lesson.weights), lesson.frozen)
        _check_style(lesson)
    trained, kept, raced = False, 0, False
    for index, step in enumerate(lesson.steps):
        with errors_in(lesson.path, index):
            for run in step.recorded_runs:
                _check_run(run)
            if max(len(step.kept) - MOST_KEPT, len(step.earlier) - MOST_EARLIER_RUNS) > 0:
                message = _("A step can have at most {kept} kept runs and {earlier} earlier ones.")
                raise InputError(message.format(kept=MOST_KEPT, earlier=MOST_EARLIER_RUNS))
            if index == 0 and step.acts and not step.run:
                raise InputError(_("The first step shows the lesson as it opens, so it cannot set, train or keep."))
            if step.seek is not None and not trained:
                raise InputError(_("seek needs a run to look back at: train in an earlier step."))
            before, experiment = experiment, experiment_in(step, experiment, opening)
            goes_on = not step.starts_again and goes_on_from(before, experiment)
            trained = step.trains or (trained and goes_on)
            if step.run:
                trained, kept, raced = bool(step.run.epoch or step.run.presented), len(step.kept), False
            if step.keep and (not trained or (step.seek == 0 and not step.trains)):
                raise InputError(_("keep needs a run: train in this step, or in an earlier one with no restart since."))
            kept, raced = (0 if step.forget else kept) + bool(step.keep), step.race or (raced and not step.forget)
            if kept + raced * len(METHODS) > MOST_KEPT:
                message = _("At most {limit} runs can be kept, raced ones included. Clear them with forget = true.")
                raise InputError(message.format(limit=MOST_KEPT))
            if step.ahead:
                rows_ahead(experiment.problem, AHEAD.check(step.ahead))
            _check_targets(step, experiment)
            _check_style(step)
    return replace(lesson, settings=opening.settings)


def _starting_from(experiment: Experiment, matrices: Matrices) -> Experiment:
    if not matrices:
        return experiment
    design = experiment.design
    shapes = experiment.matrix_shapes
    if [[len(row) for row in matrix] for matrix in matrices] != [[width] * rows for rows, width in shapes]:
        message = _("weights must be matrices of {shapes}: a row for each neuron, with any bias first.")
        raise InputError(message.format(shapes=listed(f"{rows} × {width}" for rows, width in shapes)))
    return experiment.starting_from(
        Network.from_weights(matrices, design.activations, design.bias, direct=design.direct), experiment.frozen
    )


def _freezing(experiment: Experiment, frozen: Frozen | None) -> Experiment:
    if frozen is None:
        return experiment
    network = experiment.starting_network()
    if isinstance(frozen, str):
        if not network.bias:
            raise InputError(_("This network has no biases to freeze."))
    elif missing := [place for place in frozen if not has_weight(network, weight_at(place))]:
        raise _not_in(experiment, "frozen", missing[:1])
    return replace(experiment, frozen=frozen_weights(frozen, network))


def _not_in(experiment: Experiment, key: str, place: object) -> InputError:
    message = _("{key} = {place} is not in this {shape} network. Layers and neurons count from 1.")
    return InputError(message.format(key=key, place=place, shape=shape_text(experiment.sizes)))


def _check_style(given: Lesson | LessonStep) -> None:
    for key, value, known in (("notation", given.notation, NOTATIONS), ("digits", given.digits, DIGITS)):
        if value and value not in known:
            message = _("{key} must be one of {names}, not {value!r}.")
            raise InputError(message.format(key=key, names=", ".join(map(str, known)), value=value))


def _has_quantity(step: LessonStep, network: Network) -> bool:
    quantity = named_quantity(step, network)
    return has_weight(network, quantity.weight if quantity.kind == "weight" else quantity.weight._replace(source=1))


def _check_targets(step: LessonStep, experiment: Experiment) -> None:
    if step.point and step.point not in (*PARTS, *SETTINGS):
        message = _("There is no {name!r} to point at. Give the name of a setting, or one of: {known}.")
        raise InputError(message.format(name=step.point, known=listed(PARTS)))
    if unknown := [name for name in step.controls if name not in (*BUTTONS, *SETTINGS)]:
        message = _("There is no control {name!r}. Give the name of a setting, or one of: {known}.")
        raise InputError(message.format(name=unknown[0], known=listed(BUTTONS)))
    if step.drawing and not experiment.problem.dataset.image_shape:
        raise InputError(_("A drawing needs data whose inputs are pixels."))
    if step.sample > (rows := len(experiment.problem.dataset)):
        raise InputError(
            _("There is no sample {number}: the data has {rows:,} rows.").format(number=step.sample, rows=rows)
        )
    sizes, weight = experiment.sizes, chosen_weight(step)
    layer, number = step.neuron or (1, 1)
    present = {
        "neuron": 0 < layer < len(sizes) and 0 < number <= sizes[layer],
        "weight": weight is None or has_weight(experiment.starting_network(), weight),
        "axes": all(has_weight(experiment.starting_network(), weight_at(place)) for place in step.axes),
        "layer": step.layer < len(sizes),
        "quantity": not step.quantity or _has_quantity(step, experiment.starting_network()),
    }
    for key in (key for key, there in present.items() if not there):
        raise _not_in(experiment, key, step.layer if key == "layer" else list(getattr(step, key)))
