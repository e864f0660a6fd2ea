"""Each number of a step from the numbers before it, as a person works it out: rightly, or with a slip.

The engine cannot go on from someone's wrong number, so these rules do. The right answers never come from here.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from bpsim.engine.activations import LEAK
from bpsim.engine.network import Network
from bpsim.lab.analysis.worked_step import WorkedStep
from bpsim.lab.blackboard.quantity import Quantity, factors_of
from bpsim.lab.experiments.weight_edits import Weight, weight_value

Known = Callable[[Quantity], float]
"""Gives the earlier numbers, in the engine's signs."""


class Curve(NamedTuple):
    phi: Callable[[float, float], float]
    """Of the sum v and the slope a."""
    prime: Callable[[float, float], float]
    """Of the output o and the slope a."""


CURVES = {
    "logsig": Curve(lambda v, a: (1 + math.tanh(a * v / 2)) / 2, lambda o, a: a * o * (1 - o)),
    "tansig": Curve(lambda v, _a: math.tanh(v), lambda o, _a: 1 - o * o),
    "purelin": Curve(lambda v, _a: v, lambda _o, _a: 1),
    "relu": Curve(lambda v, _a: max(v, 0), lambda o, _a: o > 0),
    "leaky_relu": Curve(lambda v, _a: max(v, LEAK * v), lambda o, _a: 1 if o > 0 else LEAK),
    "hardlim": Curve(lambda v, _a: v >= 0, lambda _o, _a: 1),
    "hardlims": Curve(lambda v, _a: 1 if v >= 0 else -1, lambda _o, _a: 1),
}
_MIRRORING_SLIPS = {"logsig": "exponent", "hardlim": "step", "hardlims": "step"}
"""The slip that gives φ(−v)."""
_NO_CURVE = Curve(lambda _v, _a: math.nan, lambda _o, _a: math.nan)


@dataclass(frozen=True, eq=False)
class HandRules:
    """Plain gradient descent on one sample. What a rule cannot work out, such as softmax's φ′, is NaN."""

    network: Network
    eta: float
    factor: float = 1.0
    """Of the loss and of an output's δ."""
    is_squared: bool = True
    """With cross-entropy, an output's δ has no φ′."""
    dropout: bool = False
    """Each hidden neuron has a mask, which is given."""

    @classmethod
    def of(cls, step: WorkedStep) -> Self:
        factor = step.training.delta_factor * step.class_weight
        return cls(step.network, step.rate, factor, step.training.is_squared, bool(step.masks))

    def work_out(self, quantity: Quantity, known: Known, slips: Collection[str] = ()) -> float:
        """`slips` are keys of `SLIPS`. One that has no bearing on this number changes nothing."""
        kind, layer, neuron, _source = quantity
        layer = len(self.network.weights) - 1 if kind == "error" else layer
        sign = -1 if "sign" in slips else 1
        if kind == "sum":
            return (-1 if "negated" in slips else 1) * self._sum(layer, neuron, known, slips)
        if kind == "output":
            return self._output(layer, neuron, known, slips)
        if kind == "error":
            return sign * (known(Quantity("target", 0, neuron)) - known(Quantity("output", layer, neuron)))
        if kind == "loss":
            return (2 if "half" in slips and self.is_squared and self.factor == 1 else self.factor) * self._loss(known)
        if kind == "delta":
            return sign * self._delta(layer, neuron, known, slips)
        if kind == "weight":
            return (0 if "change" in slips else self.old(quantity)) + sign * self._change(quantity, known, slips)
        return known(quantity)

    def from_givens(self, givens: Mapping[Quantity, float]) -> Known:
        """Any number of the step, from the inputs and targets alone."""
        found = dict(givens)

        def known(quantity: Quantity) -> float:
            if quantity not in found:
                found[quantity] = self.work_out(quantity, known)
            return found[quantity]

        return known

    def old(self, weight: Quantity) -> float:
        return weight_value(self.network, weight.weight)

    def _curve(self, layer: int) -> Curve:
        return CURVES.get(self.network.activations[layer], _NO_CURVE)

    def _signal(self, layer: int, source: int, known: Known) -> float:
        return math.prod(map(known, factors_of(self.network, layer, source, self.dropout)))

    def _sum(self, layer: int, neuron: int, known: Known, slips: Collection[str]) -> float:
        network = self.network
        row = network.weights[layer][neuron].tolist()
        bias = row.pop(0) if network.bias else 0
        bias *= 0 if "bias" in slips else -1 if "sign" in slips else 1
        return float(bias + sum(w * self._signal(layer, i, known) for i, w in enumerate(row, 1)))

    def _output(self, layer: int, neuron: int, known: Known, slips: Collection[str]) -> float:
        def v(j: int) -> float:
            return self._sum(layer, j, known, slips) if "bias" in slips else known(Quantity("sum", layer, j))

        if self.network.activations[layer] != "softmax":
            side = -1 if _MIRRORING_SLIPS.get(self.network.activations[layer], "") in slips else 1
            return float(self._curve(layer).phi(side * v(neuron), self.network.slope))
        sums = [v(j) for j in range(self.network.sizes[-1])]
        return math.exp(sums[neuron] - max(sums)) / sum(math.exp(each - max(sums)) for each in sums)

    def _loss(self, known: Known) -> float:
        last, outputs = len(self.network.weights) - 1, range(self.network.sizes[-1])
        pairs = [(known(Quantity("target", 0, j)), known(Quantity("output", last, j))) for j in outputs]
        if self.is_squared:
            return sum((d - y) * (d - y) for d, y in pairs) / 2
        if self.network.activations[last] != "softmax":
            pairs += [(1 - d, 1 - y) for d, y in pairs]
        return -sum(d * math.log(y) if y > 0 else math.nan for d, y in pairs if d)

    def _delta(self, layer: int, neuron: int, known: Known, slips: Collection[str]) -> float:
        network = self.network
        is_output = layer == len(network.weights) - 1
        slope = network.slope if not self.is_squared and is_output and network.activations[-1] == "logsig" else 1.0
        if "slope" not in slips and (self.is_squared or not is_output):
            taken = Quantity("sum" if "of sum" in slips else "output", layer, neuron)
            slope = self._curve(layer).prime(known(taken), network.slope)
        if is_output:
            return slope * self.factor * known(Quantity("error", layer, neuron))
        total = 0.0
        for above in range(network.sizes[layer + 2]):
            link = Weight(layer + 1, above, neuron + 1)
            weight = known(Quantity("weight", *link)) if "updated" in slips else weight_value(network, link)
            total += (1 if "link" in slips else weight) * known(Quantity("delta", layer + 1, above))
        return slope * total * (known(Quantity("mask", layer, neuron)) if self.dropout else 1)

    def _change(self, weight: Quantity, known: Known, slips: Collection[str]) -> float:
        _kind, layer, neuron, source = weight
        signal = self._signal(layer, source, known) if source else "bias" not in slips
        return (1 if "eta" in slips else self.eta) * known(Quantity("delta", layer, neuron)) * signal
