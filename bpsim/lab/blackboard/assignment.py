"""What a class is asked to do: the network's shape, the notation, and the blanks that each student fills in."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.engine.network_settings import Design, check_shape, count_weights, matrix_shapes, shape_text
from bpsim.engine.training_settings import Training
from bpsim.errors import InputError
from bpsim.i18n import N_, _, listed
from bpsim.lab.blackboard.hand_rules import HandRules
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.blackboard.quantity import Quantity, weights_of
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.lesson_registry import find_lesson
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.settings import SettingValue, belonging_to, declared, refuse_unknown

SIZES = replace(SETTINGS["hidden"], name="sizes", label=N_("Sizes"))
MOST_WEIGHTS, MOST_IN_A_LAYER, MOST_HIDDEN_LAYERS = 30, 4, 2

_SPELLED = str.maketrans(
    {"δ": "delta", "α": "alpha", "β": "beta", "γ": "gamma", "θ": "theta", "ŷ": "yhat", "−": "minus", " ": "_"}
)


@dataclass(frozen=True, kw_only=True)
class Assignment:
    sizes: tuple[int, ...] = (2, 2, 1)
    activations: tuple[str, ...] = ("logsig", "logsig")
    bias: bool = True
    slope: float = 1.0
    direct: bool = False
    loss: str = "squared"
    frozen: frozenset[Weight] = frozenset()
    notation: str = "standard"
    eta: float | None = None
    """For the whole class. With None, each student has their own."""

    def __post_init__(self) -> None:
        if self.notation not in NOTATIONS:
            message = _("{key} must be one of {names}, not {value!r}.")
            raise InputError(message.format(key="notation", names=listed(NOTATIONS), value=self.notation))
        count, hidden = count_weights(self.sizes, self.bias, self.direct), len(self.sizes) - 2
        if count > MOST_WEIGHTS or max(self.sizes) > MOST_IN_A_LAYER or hidden > MOST_HIDDEN_LAYERS:
            message = _(
                "A {shape} network, with {count:,} weights, is too large to work by hand. Homework takes up to "
                "{weights} weights, {layers} hidden layers, and {width} inputs or neurons in a layer."
            )
            limits = {"weights": MOST_WEIGHTS, "layers": MOST_HIDDEN_LAYERS, "width": MOST_IN_A_LAYER}
            raise InputError(message.format(shape=self.shape, count=count, **limits))
        check_shape(self.sizes, self.activations, self.bias, self.direct)
        self.training.check_network(self.sizes, self.activations, self.bias, self.direct, 1)
        if ACTIVATIONS[self.activations[-1]].whole_layer and self.training.is_squared:
            raise InputError(_("Softmax with squared error is too long to work by hand. Use cross-entropy."))

    @classmethod
    def like(cls, experiment: Experiment, notation: str | None = None, eta: float | None = None) -> Self:
        """Its network, its loss and by default its lesson's notation, but none of its numbers."""
        if notation is None and experiment.lesson:
            notation = find_lesson(experiment.lesson).style_at(0).get("notation")
        made = cls._of(experiment.sizes, experiment.design, experiment.training.loss, notation, eta)
        return replace(made, frozen=experiment.frozen)

    @classmethod
    def from_settings(
        cls, sizes: Sequence[int] | None, notation: str | None, eta: float | None, settings: Mapping[str, SettingValue]
    ) -> Self:
        """With no lesson or data to go by. What is not given is as in 2-2-1 logsig, or a perceptron of two inputs."""
        refuse_unknown(settings, declared(Design) | declared(Training))
        training = Training.create(**belonging_to(Training, settings))
        usual = {"hidden": (), "activations": "hardlim"} if training.traits.corrects_mistakes else {"hidden": (2,)}
        given = usual | belonging_to(Design, settings)
        sizes = (2, *SETTINGS["hidden"].check(given["hidden"]), 1) if sizes is None else SIZES.check(sizes)
        if len(sizes) < 2:
            raise InputError(_("sizes must list whole numbers from the inputs to the outputs, such as [2, 3, 1]."))
        return cls._of(tuple(sizes), Design(**given | {"hidden": sizes[1:-1]}), training.loss, notation, eta)

    @classmethod
    def _of(cls, sizes: tuple[int, ...], design: Design, loss: str, notation: str | None, eta: float | None) -> Self:
        return cls(
            sizes=sizes,
            activations=design.activations,
            bias=design.bias,
            slope=design.slope,
            direct=design.direct and bool(design.hidden),
            loss=loss,
            notation="standard" if notation is None else notation,
            eta=None if eta is None else SETTINGS["eta"].check(eta),
        )

    @property
    def shape(self) -> str:
        return shape_text(self.sizes)

    @property
    def is_perceptron(self) -> bool:
        return ACTIVATIONS[self.activations[-1]].is_step

    @functools.cached_property
    def training(self) -> Training:
        return Training(method="perceptron" if self.is_perceptron else "gd", batch_size=1, loss=self.loss)

    def network(self, weights: list[np.ndarray]) -> Network:
        return Network(weights, self.activations, self.bias, self.slope, self.direct)

    @functools.cached_property
    def empty_network(self) -> Network:
        return self.network([np.zeros(shape) for shape in matrix_shapes(self.sizes, self.bias, self.direct)])

    def rules(self, network: Network, eta: float) -> HandRules:
        return HandRules(network, eta, self.training.delta_factor, self.training.is_squared)

    @functools.cached_property
    def weights(self) -> list[Quantity]:
        layers = enumerate(self.sizes[1:])
        return [w for layer, size in layers for j in range(size) for w in weights_of(self.empty_network, layer, j)]

    @functools.cached_property
    def blanks(self) -> dict[str, Quantity]:
        """In the order of working, by their names in the answer table."""
        layers = [[(layer, j) for j in range(size)] for layer, size in enumerate(self.sizes[1:])]
        asked = [Quantity(kind, *neuron) for layer in layers for neuron in layer for kind in ("sum", "output")]
        if self.is_perceptron:
            asked += [Quantity("error", *neuron) for neuron in layers[-1]]
        else:
            asked += [Quantity("loss"), *(Quantity("delta", *neuron) for layer in layers[::-1] for neuron in layer)]
        asked += [each for each in self.weights if each.weight not in self.frozen]
        return {"new_" * (each.kind == "weight") + _in_ascii(self.markup(each)): each for each in asked}

    def markup(self, quantity: Quantity) -> str:
        return NOTATIONS[self.notation].name(self.empty_network, quantity)

    def signed(self, quantity: Quantity, value: float) -> float:
        """From the engine's sign to the book's, or back."""
        return NOTATIONS[self.notation].sign(quantity) * value


def _in_ascii(markup: str) -> str:
    """δ^{(2)}_{1} is delta2_1, w_{5} is w5, and net_{h1} is net_h1."""
    markup = re.sub(r"(?<!\})_(?=\{\d)", "", markup)
    return re.sub(r"[^A-Za-z0-9_]", "", markup.translate(_SPELLED).replace(",", "_"))
