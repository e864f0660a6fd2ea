"""A run as a NumPy script, a MATLAB/Octave script or a PyTorch module. The code is in `resources/templates/`."""

import numpy as np

from bpsim.data.scaling import Scaling
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.methods import METHOD_SETTINGS
from bpsim.engine.network_settings import shape_text
from bpsim.errors import InputError
from bpsim.export.code_parts import pytorch_parts
from bpsim.export.learning_code import NUMPY, PARTS, differentiated, learning_facts, learning_values
from bpsim.export.literals import UTF8_CALL, Language, Matlab, Python, number
from bpsim.export.plot_parts import plot_facts, plot_values
from bpsim.export.recipe import MOST_NUMBERS, SHOWN_ROWS, STOP_SETTINGS, Recipe, caveat
from bpsim.export.template import fill
from bpsim.export.wording import WORDS
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import SETTINGS
from bpsim.lab.experiments.weight_edits import masks
from bpsim.lab.runs.labels import shown_value
from bpsim.lab.runs.record import Record


def numpy_script(record: Record, data_file: str = "") -> str:
    return _script("numpy", NUMPY, Recipe.of(record, data_file), _("It needs NumPy, and matplotlib for the plots."))


def matlab_script(record: Record, data_file: str = "", encoding: str = "ascii") -> str:
    """Outside its comments, it keeps to `encoding`."""
    language = Matlab(encoding)
    needs = _("It runs in GNU Octave, or in MATLAB from R2016b on, without any toolbox.")
    return language.glossed(_script("matlab", language, Recipe.of(record, data_file), needs))


def pytorch_module(record: Record, _data_file: str = "") -> str:
    recipe, language = Recipe.of(record), Python("torch")
    header = [_title(recipe), _("It is a PyTorch module in float64, with the trained weights and the data's scaling.")]
    values = _values(recipe, language) | {
        "header": language.comment(header),
        "weights": language.matrices(recipe.trained.weights),
        "examples": language.matrix(record.start.problem.dataset.inputs[:3]),
    }
    facts = {"large": recipe.trained.weight_count > MOST_NUMBERS, "dropout": recipe.experiment.dropout}
    return fill("pytorch", _template_facts(recipe) | facts, values, pytorch_parts(recipe.experiment.design))


def _script(template: str, language: Language, recipe: Recipe, needs: str) -> str:
    record, count = recipe.record, recipe.trained.weight_count
    if count > MOST_NUMBERS:
        message = _(
            "A script can hold {limit:,} weights, and this network has {count:,}. Export it to PyTorch, or its "
            "weights as CSV."
        )
        raise InputError(message.format(limit=MOST_NUMBERS, count=count))
    dataset, rows, untrained = record.start.problem.dataset, recipe.rows, record.untrained
    frozen = masks(untrained, recipe.experiment.frozen) if recipe.experiment.frozen else []
    values = (
        _values(recipe, language)
        | plot_values(recipe, language)
        | {
            "header": language.comment([_title(recipe), needs, *_header_notes(recipe)]),
            "weights": language.matrices((recipe.trained if recipe.why_not_repeatable else untrained).weights),
            "trainable": language.matrices([~mask for mask in frozen]),
            "data": language.text(recipe.data_file)
            if recipe.data_file
            else language.matrix(np.hstack([recipe.given_inputs[rows], dataset.targets[rows]])),
            "shown_places": str((recipe.shown + isinstance(language, Matlab)).tolist()),  # MATLAB counts from 1
        }
    )
    primes = () if recipe.why_not_repeatable else differentiated(recipe.experiment)
    escapes = any(map(UTF8_CALL.search, values.values()))
    facts = _template_facts(recipe) | plot_facts(recipe) | {"escapes": escapes}
    return fill(template, facts, values, PARTS[template](recipe.experiment.design, primes, recipe.training))


def _title(recipe: Recipe) -> str:
    network = recipe.trained
    shape = {"sizes": shape_text(network.sizes), "activations": ", ".join(network.activations)}
    if recipe.experiment.is_perceptron:
        return _("A perceptron, {sizes} ({activations}), exported from bpsim.").format(**shape)
    return _("A backpropagation network, {sizes} ({activations}), exported from bpsim.").format(**shape)


def _header_notes(recipe: Recipe) -> list[str]:
    if recipe.why_not_repeatable:
        return [caveat(recipe.record, recipe.data_file)]
    result = _("It repeats the run from its starting weights. After epoch {epochs}, bpsim had the error {error:.10g}.")
    return [
        _("Training method: {method}").format(method=_(recipe.training.traits.label)),
        result.format(epochs=recipe.record.end.state.position.epoch, error=recipe.error),
        caveat(recipe.record, recipe.data_file)
        or _("Programs round differently, so a long or unstable run can end somewhere else."),
    ]


def _origin(recipe: Recipe) -> str:
    """Where starting weights come from that were not simply drawn."""
    init = recipe.experiment.design.init
    if recipe.record.search:
        text = _("They are the best that bpsim's search found ({search}). This script does not repeat the search.")
        return text.format(search=shown_value("init", init))
    if init == "line" and recipe.experiment.weights is None:
        return _("They make the network start from the best straight line through the training samples.")
    return ""


def _scales(scaling: Scaling) -> bool:
    return bool(scaling.logarithmic or (scaling.gain != 1).any() or scaling.offset.any())


def _template_facts(recipe: Recipe) -> dict[str, object]:
    """What decides which lines of a template are needed."""
    experiment, network, training = recipe.experiment, recipe.trained, recipe.training
    problem, table, gaps = experiment.problem, experiment.data.table, np.isnan(recipe.given_inputs).any()
    learning = learning_facts(experiment)
    return learning | {
        **{name: recipe.stop_rule(name) for name in STOP_SETTINGS},
        **{name: learning[name] and recipe.has_all_rows for name in ("validation", "test")},
        "train": not recipe.why_not_repeatable,
        "primes": learning["primes"] and not recipe.why_not_repeatable,
        "dropout": learning["dropout"] and not recipe.why_not_repeatable,
        "pixels": problem.dataset.image_shape,
        "paused": recipe.samples_into_epoch,
        "data_file": recipe.data_file,
        "all_rows": recipe.has_all_rows,
        "exp": any("np.exp(-" in ACTIVATIONS[name].numpy.phi for name in network.activations),
        "uses_eta": training.uses("eta"),
        "masked": (training.l1 or training.l2) and (network.direct or training.traits.least_squares),
        "origin": _origin(recipe),
        "gaps": gaps,
        "lags": experiment.data.lags,
        "encodes": gaps or experiment.data.features or _scales(problem.input_scaling),
        "log": problem.target_scaling.logarithmic,
        "categories": table and any(column.categories for column in table.with_role("input")),
        "derived": experiment.data.features,
        "scale_x": _scales(problem.input_scaling),
        "scale_d": _scales(problem.target_scaling),
        "logistic": problem.target_scaling.logistic,
        "classes": problem.dataset.classes,
    }


def _values(recipe: Recipe, language: Language) -> dict[str, str]:
    experiment, network, training = recipe.experiment, recipe.trained, recipe.training
    problem, dataset = experiment.problem, experiment.problem.dataset
    numbers = {
        **{name: getattr(training, name) for name in (*METHOD_SETTINGS, "l1", "l2") if name != "precision"},
        **{name: recipe.stop_rule(name) or 0 for name in STOP_SETTINGS},
        "epochs": recipe.epochs,
        "batch_size": recipe.batch_size or 0,
        "last_samples": recipe.samples_into_epoch,
        "slope": network.slope,
        "seed": experiment.design.seed,
        "inputs": dataset.inputs.shape[1],
        "train_rows": problem.samples.train_rows,
        "seen_rows": problem.samples.train_rows + problem.samples.validation_rows,
        "shown_rows": SHOWN_ROWS,
    }
    ends = {"first_target": "inputs", "first_validation": "train_rows", "first_test": "seen_rows"}
    numbers |= {name: numbers[before] + 1 for name, before in ends.items()}  # MATLAB counts from 1
    names = {"input_names": dataset.input_names, "target_names": dataset.target_names, "classes": dataset.classes}
    return {
        **{name: number(value) for name, value in numbers.items()},
        **{f"note_{name}": _(SETTINGS[name].help) for name in METHOD_SETTINGS},
        **learning_values(experiment, language, not recipe.why_not_repeatable),
        **{f"word_{name}": language.text(_(word)) for name, word in WORDS.items()},
        **{key: language.listing(map(language.text, recipe.names(each))) for key, each in names.items()},
        "data_name": language.text(*recipe.names([experiment.data.title])),
        "origin": _origin(recipe),
        "input_means": language.vector(problem.filled(np.full(dataset.inputs.shape[1], np.nan))),
        "features": ", ".join(language.features[name] for name in experiment.data.features),
        "input_gain": language.vector(problem.input_scaling.gain),
        "input_offset": language.vector(problem.input_scaling.offset),
        "target_gain": language.vector(problem.target_scaling.gain),
        "target_offset": language.vector(problem.target_scaling.offset),
    }
