"""A hard limit, no hidden layer and the perceptron rule work only together, so they come and go together."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.methods import METHODS, TUNED_SETTINGS
from bpsim.engine.network_settings import Design
from bpsim.engine.training_settings import PROBABILITIES, Training
from bpsim.lab.experiments.presets import dataset_settings, method_needs, with_training_defaults
from bpsim.settings import SettingValue

Values = Mapping[str, SettingValue]

_SMOOTH = {"hardlim": "logsig", "hardlims": "tansig"}
_PLAIN_BACKPROPAGATION = {"eta": 0.5, "momentum": 0.5, "batch_size": 1, "goal": 0.001, "epochs": 5000}


def _is_step(activations: tuple[str, ...]) -> bool:
    return ACTIVATIONS[activations[-1]].is_step


def with_slope(design: Design) -> Design:
    """With a sigmoid of the same range in place of a hard limit."""
    if not _is_step(design.activations):
        return design
    return replace(design, activations=(_SMOOTH[design.activations[-1]],))


def implied_method(old: Values, given: Values) -> dict[str, SettingValue]:
    """A hard limit without hidden layers asks for the perceptron rule."""
    asks = "activations" in given and _is_step(given["activations"]) and not given.get("hidden", old["hidden"])
    return {"method": "perceptron"} if asks else {}


def perceptron_network(given: Values, targets: np.ndarray) -> dict[str, SettingValue]:
    """One layer of hard limits, with the targets as its two answers."""
    output = given.get("activations", ["hardlims" if targets.min() < 0 else "hardlim"])[-1]
    as_they_are = np.isin(targets, ACTIVATIONS[output].limits).all()
    return {"hidden": (), "activations": (output,), "scale_targets": "none" if as_they_are else "range"}


def leaves_perceptron(given: Values) -> bool:
    """Whether these changes to a perceptron ask for backpropagation."""
    if "method" in given:
        return not METHODS[given["method"]].corrects_mistakes
    return bool(given.get("hidden")) or ("activations" in given and not _is_step(given["activations"]))


def own_settings_for(method: str, own: Values, dataset: str | None) -> dict[str, SettingValue]:
    """A perceptron's lesson has no rates for backpropagation, so those come from its data."""
    if own.get("method") != "perceptron" or method == "perceptron":
        return dict(own)
    return dataset_settings(dataset) if dataset else dict(_PLAIN_BACKPROPAGATION)


def back_to_backpropagation(old: Values, own: Values, given: Values, keeps_shape: bool) -> tuple[Values, Values]:
    """The changes that make a perceptron a network for backpropagation, and `given` as it then applies.

    What the perceptron displaced goes back to the lesson's or the data's `own` settings.
    """
    output = _SMOOTH[old["activations"][-1]]
    back: dict[str, SettingValue] = {"hidden": (), "activations": (output,)}
    restored = ["method", *TUNED_SETTINGS, *method_needs("perceptron")]
    if own.get("method") == "perceptron":
        own = own_settings_for(Training.method, own, old["dataset"])
        restored += ["epochs"]
    elif not keeps_shape:
        design = Design(own.get("hidden", Design.hidden), own.get("activations", Design.activations))
        output, layers = design.activations[-1], () if "activations" in given else design.hidden
        back = {"hidden": layers, "activations": design.activations[-1 - len(layers) :]}
        back["scale_targets"] = own.get("scale_targets", "none")
        restored += [] if old["dataset"] else ["epochs"]
    usual = with_training_defaults(own)
    back |= {name: usual[name] for name in restored}
    if given.get("hidden") and given.get("activations", ())[-1:] == old["activations"]:
        given = {**given, "activations": (*given["activations"][:-1], output)}  # a layer is put before the hard limit
    outputs = {output, given.get("activations", [output])[-1]}
    if back["loss"] == "cross_entropy" and (outputs - set(PROBABILITIES) or keeps_shape):
        back["loss"] = "squared"
    return back, given
