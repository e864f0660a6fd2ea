"""The numbers of a step that a person works out, and the order in which they come."""

from typing import NamedTuple

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.lab.analysis.worked_step import WorkedStep
from bpsim.lab.experiments.weight_edits import Weight, cell, weights_into


class Stage(NamedTuple):
    kind: str
    """forward, error, backward or update"""
    layer: int


class Quantity(NamedTuple):
    kind: str
    """input, target, sum, output, mask, error, loss, delta, or weight"""
    layer: int = 0
    neuron: int = 0
    source: int = 0
    """Of a weight: 0 for the bias."""

    @property
    def weight(self) -> Weight:
        return Weight(self.layer, self.neuron, self.source)


def stages(network: Network) -> list[Stage]:
    """A perceptron has no backward pass."""
    depth = len(network.weights)
    forward, backward, update = (
        [Stage(kind, layer) for layer in range(depth)] for kind in ("forward", "backward", "update")
    )
    has_slope = not ACTIVATIONS[network.activations[-1]].is_step
    return [*forward, Stage("error", depth - 1), *backward[::-1] * has_slope, *update]


def weights_of(network: Network, layer: int, neuron: int) -> list[Quantity]:
    return [Quantity("weight", *weight) for weight in weights_into(network, layer, neuron)]


def source_of(network: Network, layer: int, source: int) -> Quantity:
    """The signal that a weight multiplies. `source` counts from 1, with any direct links last."""
    column, index = network.origin(layer, source)
    return Quantity("output", column - 1, index - 1) if column else Quantity("input", 0, index - 1)


def factors_of(network: Network, layer: int, source: int, dropout: bool) -> list[Quantity]:
    """All that a weight multiplies: its signal, and before that any mask on it."""
    signal = source_of(network, layer, source)
    return [signal._replace(kind="mask"), signal] if dropout and signal.kind == "output" else [signal]


def value_of(step: WorkedStep, quantity: Quantity) -> float:
    """The engine's number, with the signs of the standard notation. A weight's is the one after the update."""
    kind, layer, neuron, _source = quantity
    if kind == "loss":
        return step.loss
    if kind == "weight":
        return float(step.after.weights[layer][cell(step.network, quantity.weight)])
    vectors = {"input": step.inputs, "target": step.targets, "error": step.targets - step.outputs[-1]}
    layers = {"sum": step.sums, "output": step.outputs, "mask": step.masks, "delta": step.deltas}
    return float((vectors[kind] if kind in vectors else layers[kind][layer])[neuron])
