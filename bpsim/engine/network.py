"""A layered network: its weights, and what it answers."""

import functools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.arrays import as_numbers, as_samples
from bpsim.engine.initialisers import INITIALISERS, SEARCHES, LayerPlan
from bpsim.engine.job_record import DOUBLE, LARGEST_WEIGHT, Precision
from bpsim.engine.layout import Layout
from bpsim.engine.network_settings import Design, check_shape, count_weights, for_each_layer, shape_text
from bpsim.engine.runtime.compiled import entry_point
from bpsim.engine.workspace import Workspace, address
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.settings import declared

_WEIGHT_STREAM = 0
_WORK_PER_CALL = 2e8  # weights × rows; Ctrl+C is seen between calls


@dataclass(frozen=True, eq=False)
class Network:
    """Make one with `create` or `from_weights`."""

    weights: list[np.ndarray]
    """A matrix for each layer, with a row per neuron. With biases, column 0 holds them."""
    activations: tuple[str, ...]
    bias: bool = True
    slope: float = 1.0
    direct: bool = False
    """The last matrix ends with a column for each of the network's inputs. Never so without a hidden layer."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "direct", self.direct and len(self.weights) > 1)

    @classmethod
    def create(
        cls,
        sizes: Sequence[int],
        activations: str | Sequence[str] = "logsig",
        bias: bool = True,
        init: str = "uniform",
        seed: int = 1,
        *,
        init_range: float = 1.0,
        slope: float = 1.0,
        input_ranges: ArrayLike | None = None,
        direct: bool = False,
    ) -> Self:
        """`sizes` runs from the inputs to the outputs. Nguyen-Widrow uses `input_ranges`: [low, high] per input."""
        counts = as_numbers(sizes, "sizes")
        if counts.ndim != 1 or len(counts) < 2 or (counts % 1).any():
            raise InputError(_("sizes must list whole numbers from the inputs to the outputs, such as [2, 3, 1]."))
        inputs, *hidden, outputs = map(int, counts)
        design = Design(tuple(hidden), activations, bias, slope, init, init_range, seed, direct)  # type: ignore[arg-type]
        if design.init in SEARCHES:
            message = _("{init} searches on the training rows, so give it to train: train(…, init={init!r}).")
            raise InputError(message.format(init=design.init))
        return cls.from_design(design, inputs, outputs, input_ranges)

    @classmethod
    def from_design(
        cls,
        design: Design,
        inputs: int,
        outputs: int,
        input_ranges: ArrayLike | None = None,
        draw: Callable[[LayerPlan, np.random.Generator], np.ndarray] | None = None,
    ) -> Self:
        """`draw` stands in for the design's initialiser."""
        sizes = (inputs, *design.hidden, outputs)
        check_shape(sizes, design.activations, design.bias, design.direct)
        ranges = as_samples([(-1, 1)] * inputs if input_ranges is None else input_ranges, 2, "input_ranges")
        if len(ranges) != inputs or (ranges[:, 0] > ranges[:, 1]).any():
            raise InputError(_("input_ranges needs a row [low, high] for each of {count} inputs.").format(count=inputs))
        random = np.random.default_rng([design.seed, _WEIGHT_STREAM])
        weights = []
        for size, name in zip(sizes[1:], design.activations, strict=True):
            matrix = (draw or INITIALISERS[design.init].draw)(LayerPlan(size, name, ranges, design.init_range), random)
            weights.append(matrix if design.bias else matrix[:, 1:].copy())
            ranges = np.tile(ACTIVATIONS[name].span, (size, 1))
        return cls(weights, design.activations, design.bias, design.slope).with_links(design.direct)

    @classmethod
    def from_weights(
        cls,
        weights: Sequence[ArrayLike],
        activations: str | Sequence[str] = "logsig",
        bias: bool = True,
        *,
        slope: float = 1.0,
        direct: bool = False,
    ) -> Self:
        """With `direct`, the last matrix ends with a column for each of the network's inputs."""
        settings = declared(Design)
        bias, slope = settings["bias"].check(bias), settings["slope"].check(slope)
        direct = settings["direct"].check(direct)
        matrices = [
            np.atleast_2d(as_numbers(matrix, _("Layer {number}").format(number=number), LARGEST_WEIGHT)).copy()
            for number, matrix in enumerate(weights if np.iterable(weights) else (), 1)
        ]
        if not matrices:
            raise InputError(_("A network needs at least one weight matrix."))
        for number in range(1, len(matrices)):
            links = matrices[0].shape[1] - bias if direct and number == len(matrices) - 1 else 0
            found, needed = matrices[number].shape[1], len(matrices[number - 1]) + bias + links
            if found != needed:
                message = _("Layer {number} has {found} columns but needs {needed}: one per neuron before it{bias}.")
                extra = _(", and the bias") if bias else ""
                extra += _(", and one per input for the direct links") if links else ""
                raise InputError(message.format(number=number + 1, found=found, needed=needed, bias=extra))
        network = cls(
            matrices, for_each_layer(settings["activations"].check(activations), len(matrices)), bias, slope, direct
        )
        check_shape(network.sizes, network.activations, bias, direct)
        return network

    def with_links(self, direct: bool) -> Self:
        """A copy with or without direct links. New ones are 0, so that they change no answer."""
        *hidden, last = (matrix.copy() for matrix in self.weights)
        if hidden and direct and not self.direct:
            last = np.hstack([last, np.zeros((len(last), self.sizes[0]))])
        elif not direct:
            last = last[:, : self.bias + self.sizes[-2]].copy()
        return replace(self, weights=[*hidden, last], direct=direct)

    def with_direct_weights(self, matrix: ArrayLike) -> Self:
        """A copy with this linear model, a row [bias, a weight per input] for each output, as its direct links.

        With no hidden layer it becomes the only layer. Without biases, the first column is left out.
        """
        rows = np.atleast_2d(as_numbers(matrix, "matrix", LARGEST_WEIGHT))
        inputs, *_hidden, outputs = self.sizes
        if rows.shape != (outputs, 1 + inputs):
            message = _("matrix must be {rows} × {columns}: for each output, its bias and a weight per input.")
            raise InputError(message.format(rows=outputs, columns=1 + inputs))
        linked = self.with_links(True)
        linked.weights[-1][:, -inputs:] = rows[:, 1:]
        if self.bias:
            linked.weights[-1][:, 0] = rows[:, 0]
        return linked

    def fan_in(self, layer: int) -> int:
        """How many signals a layer takes, counting those of direct links."""
        return int(self.weights[layer].shape[1]) - self.bias

    def feeding(self, layer: int) -> tuple[int, ...]:
        """Which of `sizes` a layer takes its signals from, in the order of its columns. 0 is the inputs."""
        return (layer, 0) if self.direct and layer == len(self.weights) - 1 else (layer,)

    def origin(self, layer: int, source: int) -> tuple[int, int]:
        """Which of `sizes` a layer's `source`-th signal comes from, and its number there. Signals count from 1."""
        before = self.sizes[layer]
        return (0, source - before) if source > before else (layer, source)

    def layer_inputs(self, layer: int, signals: Sequence[np.ndarray]) -> np.ndarray:
        """What a layer takes, out of `signals`: the network's inputs, then each layer's outputs."""
        return np.hstack([signals[column] for column in self.feeding(layer)])

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.weights[0].shape[1] - self.bias, *map(len, self.weights))

    @property
    def weight_count(self) -> int:
        return count_weights(self.sizes, self.bias, self.direct)

    def __repr__(self) -> str:
        links = ", direct=True" if self.direct else ""
        return f"Network({shape_text(self.sizes)}, {', '.join(self.activations)}, bias={self.bias}{links})"

    def predict(self, inputs: ArrayLike) -> np.ndarray:
        """The outputs, a row for each row of `inputs`."""
        return self.layer_outputs(inputs, [len(self.weights) - 1])[0]

    def layer_outputs(self, inputs: ArrayLike, layers: Sequence[int] | None = None) -> list[np.ndarray]:
        """The outputs of all layers, each with a row per sample, or of `layers`, which count as in a list."""
        table = np.ascontiguousarray(as_samples(inputs, self.sizes[0], "inputs"))
        numbers = range(len(self.weights))
        wanted = numbers if layers is None else [self._layer_number(layer) for layer in layers]
        distinct = list(dict.fromkeys(wanted))
        space = self.forward_workspace()
        outputs = dict(zip(distinct, space.keep_outputs(distinct, len(table)), strict=True))
        step = max(128, int(_WORK_PER_CALL / space.length))
        for start in range(0, len(table), step):
            part = table[start : start + step]
            space.set(inputs=address(part), rows=len(part))
            entry_point("propagate")(space.address, 0, 0)
        return [outputs[number] for number in wanted]

    def forward_workspace(self) -> Workspace:
        """This thread's own, good until it next asks for one."""
        space = _forward_workspace(
            threading.get_ident(), self.sizes, self.activations, self.bias, self.slope, self.direct
        )
        space.write("weights", self.weights)
        space.set(sparse=False)
        return space

    def _layer_number(self, layer: int) -> int:
        count = len(self.weights)
        if not isinstance(layer, Integral) or not -count <= layer < count:
            message = _("There is no layer {layer!r}. This network's layers count from 0 to {last}.")
            raise InputError(message.format(layer=layer, last=count - 1))
        return int(layer) % count

    def layout(self) -> Layout:
        """That of a `State`'s arrays."""
        return Layout(self.sizes, self.bias, self.direct)

    def workspace(self, precision: Precision = DOUBLE) -> Workspace:
        space = Workspace(self.sizes, self.activations, self.bias, self.slope, self.direct, precision)
        space.write("weights", self.weights)
        return space


@functools.lru_cache(maxsize=8)
def _forward_workspace(
    _thread: int, sizes: tuple[int, ...], activations: tuple[str, ...], bias: bool, slope: float, direct: bool
) -> Workspace:
    """Making one takes longer than a forward pass, and the window asks for several in every frame."""
    return Workspace(sizes, activations, bias, slope, direct)
