"""The network object: its fields, its weights and its answers."""

import copy
import functools
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bpsim.data.scaling import Scaling
from bpsim.engine.initialisers import nguyen_widrow
from bpsim.engine.network import Network
from bpsim.engine.network_settings import Design
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.settings import refuse_unknown
from bpsim.toolbox.arguments import as_activations, as_columns, as_matrix, as_seed, as_several_samples, mismatch
from bpsim.toolbox.cell_array import CellArray
from bpsim.toolbox.dividing import DivideParam, as_divide_function, default_division
from bpsim.toolbox.fields import Check, Fields, one_of
from bpsim.toolbox.parameters import TrainParam, as_training_function, default_parameters

_CELLS = {"IW": "IW", "LW": "LW", "b": "b", "iw": "IW", "lw": "LW"}
_as_process = one_of(("mapminmax", "removeconstantrows", "fixunknowns"))


def _as_processes(values: Any, name: str) -> tuple[str, ...]:
    return tuple(_as_process(value, name) for value in (values if isinstance(values, list | tuple) else [values]))


def _as_copy_of(kind: type[Fields]) -> Check:
    def check(value: object, _name: str) -> Fields:
        if not isinstance(value, kind):
            raise InputError(_("Set the parameters one at a time, as in net.trainParam.epochs = 500."))
        return copy.copy(value)

    return check


_CHECKS: dict[str, Check] = {
    "trainFcn": as_training_function,
    "trainParam": _as_copy_of(TrainParam),
    "divideFcn": as_divide_function,
    "divideParam": _as_copy_of(DivideParam),
    "divideMode": one_of(["sample"]),
    "performFcn": one_of(("mse", "sse", "crossentropy")),
    "plotFcns": lambda names, _name: names,  # the buttons of MATLAB's training window
}


class Layer(Fields):
    LABEL = "layers"
    CHECKS = {"transferFcn": lambda function, _name: as_activations([function])[0]}  # noqa: RUF012


class Processing(Fields):
    LABEL = "net"
    CHECKS = {"processFcns": _as_processes}  # noqa: RUF012


class Net:
    """Make one with `newff`, `newp`, `feedforwardnet`, `fitnet` or `patternnet`."""

    trainFcn: str
    trainParam: TrainParam
    divideFcn: str
    divideParam: DivideParam
    performFcn: str
    layers: tuple[Layer, ...]
    input: Processing
    output: Processing
    seed: int
    """The seed that the starting weights and the division come from."""
    _hidden: tuple[int, ...]
    _older: bool
    _cells: dict[str, CellArray]
    _ranges: tuple[np.ndarray, np.ndarray]
    """Of the inputs and of the targets: a row [least, greatest] for each."""

    def __init__(self, design: Design, function: object, older: bool = False) -> None:
        """An `older` network, from `newff(minmax(p), …)`, neither scales nor divides its data."""
        processes = () if older else ("removeconstantrows", "mapminmax")
        vars(self).update(
            layers=tuple(Layer(transferFcn=name) for name in design.activations),
            input=Processing(processFcns=processes),
            output=Processing(processFcns=processes),
            seed=design.seed,
            _hidden=design.hidden,
            _older=older,
            _cells={},
        )
        self.trainFcn, self.performFcn = function, "mse"  # type: ignore[assignment]
        self.divideFcn, self.divideMode = "dividetrain" if older else "dividerand", "sample"

    def __setattr__(self, name: str, value: object) -> None:
        # Python would take a mistyped name for a new attribute, and train as if nothing had been set.
        refuse_unknown([name], [*_CELLS, *_CHECKS])
        if name in _CELLS:
            getattr(self, name).assign(value)
            return
        vars(self)[name] = _CHECKS[name](value, name)
        if name == "trainFcn":
            self.trainParam = default_parameters(self.trainFcn, self._older)
        elif name == "divideFcn":
            self.divideParam = default_division()

    def __getattr__(self, name: str) -> Any:
        if name not in _CELLS:
            raise AttributeError(_("A network has no field {name!r}.").format(name=name))
        if not self.is_configured:
            raise InputError(_("The network has no weights yet. Train it, or write net = configure(net, p, t)."))
        return self._cells[_CELLS[name]]

    def __call__(self, p: ArrayLike) -> np.ndarray:
        network = self.network
        inputs = self.input_scaling.apply(as_columns(p, network.sizes[0], "p").T)
        return self.target_scaling.undo(network.predict(inputs)).T

    def __repr__(self) -> str:
        shape = repr(self.network) if self.is_configured else f"hidden={list(self._hidden)}"
        return f"<{shape}, {self.trainFcn}, seed={self.seed}>"

    @property
    def is_configured(self) -> bool:
        return bool(self._cells)

    @property
    def inputs(self) -> dict[int, Processing]:
        return {0: self.input}

    @property
    def outputs(self) -> dict[int, Processing]:
        """As in MATLAB, by the number of the output layer."""
        return {len(self._hidden): self.output, -1: self.output}

    @property
    def network(self) -> Network:
        """A copy for the rest of bpsim, which has samples in rows. It works on the scaled values."""
        layers = zip(self.b, [*self.IW, *self.LW], strict=True)
        return Network.from_weights([np.hstack(layer) for layer in layers], self._activations)

    @property
    def input_scaling(self) -> Scaling:
        ranges, processes = self._ranges[0].T, self.input.processFcns
        scaling = Scaling.to_range(ranges, -1, 1) if "mapminmax" in processes else Scaling.none(ranges)
        # An input that never varied keeps its weights, but they are given nothing.
        is_used = (ranges[1] > ranges[0]) | ("removeconstantrows" not in processes)
        return Scaling(scaling.gain * is_used, scaling.offset * is_used)

    @property
    def target_scaling(self) -> Scaling:
        ranges = self._ranges[1].T
        is_scaled = "mapminmax" in self.output.processFcns and self._activations[-1] != "softmax"
        return Scaling.to_range(ranges, -1, 1) if is_scaled else Scaling.none(ranges)

    @property
    def _activations(self) -> tuple[str, ...]:
        return tuple(layer.transferFcn for layer in self.layers)

    def fit_to(self, inputs: np.ndarray, targets: np.ndarray) -> None:
        """Takes the sizes and ranges of the data, and draws weights."""
        vars(self)["_ranges"] = tuple(np.column_stack([x.min(axis=1), x.max(axis=1)]) for x in (inputs, targets))
        if len(targets) == 1 and self._activations[-1] == "softmax":
            self.layers[-1].transferFcn = "logsig"
            self.output.processFcns = ()
        self.draw()

    def draw(self) -> None:
        inputs, targets = self._ranges
        design = Design(self._hidden, self._activations, seed=self.seed)
        if self.trainFcn == "trainp":
            self.load(Network.from_design(replace(design, init="zeros"), len(inputs), len(targets)).weights)
            return
        ranges, evenly = self.input_scaling.apply(inputs.T).T, functools.partial(nguyen_widrow, evenly=True)
        self.load(Network.from_design(design, len(inputs), len(targets), ranges, draw=evenly).weights)

    def load(self, weights: list[np.ndarray]) -> None:
        first, *later = (matrix[:, 1:].copy() for matrix in weights)
        self._cells.update(
            IW=CellArray("IW", {(0, 0): first}),
            LW=CellArray("LW", {(index + 1, index): matrix for index, matrix in enumerate(later)}),
            b=CellArray("b", {(index,): matrix[:, :1].copy() for index, matrix in enumerate(weights)}),
        )


class Trained(tuple[Net, Any]):
    """The pair `net, tr`. It also stands for its network, since scripts write `net = train(net, p, t)`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self[0], name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self[0], name, value)

    def __call__(self, p: ArrayLike) -> np.ndarray:
        return self[0](p)


def as_net(net: object) -> Net:
    if isinstance(net, Trained):
        return net[0]
    if not isinstance(net, Net):
        message = _("net must be a network, such as newff or fitnet makes, not a {kind}.")
        raise InputError(message.format(kind=type(net).__name__))
    return net


def configure(net: Net, p: ArrayLike, t: ArrayLike) -> Net:
    """A copy with the sizes and ranges of this data, and starting weights."""
    inputs, targets = as_matrix(p, "p"), as_matrix(t, "t")
    if inputs.shape[1] != targets.shape[1]:
        raise mismatch(inputs, targets)
    fresh = copy.deepcopy(as_net(net))
    fresh.fit_to(as_several_samples(inputs, "p"), targets)
    return fresh


def init(net: Net, *, seed: int | None = None) -> Net:
    """A copy with new starting weights. The seed defaults to the one after `net.seed`, so a script repeats."""
    fresh = copy.deepcopy(as_net(net))
    vars(fresh)["seed"] = as_seed((fresh.seed + 1) % 2**32 if seed is None else seed)
    if fresh.is_configured:
        fresh.draw()
    return fresh


def sim(net: Net, p: ArrayLike) -> np.ndarray:
    """The outputs, a column for each column of `p`."""
    return as_net(net)(p)


def getwb(net: Net) -> np.ndarray:
    """All weights as one column: for each layer its biases, then its weights column by column."""
    return np.concatenate([matrix.ravel("F") for matrix in as_net(net).network.weights])[:, None]


def setwb(net: Net, wb: ArrayLike) -> Net:
    """A copy with these weights, in the order of `getwb`."""
    fresh, values = copy.deepcopy(as_net(net)), as_matrix(wb, "wb").ravel()
    network = fresh.network
    if len(values) != network.weight_count:
        message = _("wb has {found} numbers, but the network has {needed} weights and biases.")
        raise InputError(message.format(found=len(values), needed=network.weight_count))
    parts = np.split(values, np.cumsum([matrix.size for matrix in network.weights])[:-1])
    fresh.load([part.reshape(old.shape, order="F") for part, old in zip(parts, network.weights, strict=True)])
    return fresh
