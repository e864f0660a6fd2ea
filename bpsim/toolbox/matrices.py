"""`initff`, `simff` and `trainbp`, which pass each layer as its weights, its biases and its activation."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bpsim.engine.methods import METHODS
from bpsim.engine.network import Network
from bpsim.engine.network_settings import Design
from bpsim.engine.trainer import Trainer
from bpsim.engine.training_settings import Training
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.toolbox.arguments import (
    as_activations,
    as_bias,
    as_columns,
    as_matrix,
    as_seed,
    as_sizes,
    as_training_set,
    mismatch,
)
from bpsim.toolbox.fields import like
from bpsim.toolbox.helpers import minmax
from bpsim.toolbox.running import as_interval, run

Parameters = ArrayLike | Sequence[float | None] | None

# The entries of `tp` in order, with their defaults.
_TRAINBP = {"show": 25, "epochs": 1000, "goal": 0.02, "eta": 0.01}
_TRAINBPA = _TRAINBP | {"increase": 1.05, "decrease": 0.7, "ratio": 1.04}
_TRAINBPX = _TRAINBP | {"increase": 1.05, "decrease": 0.7, "momentum": 0.9, "ratio": 1.04}


def initff(p: ArrayLike, *layers: Any, seed: int | None = None) -> tuple[np.ndarray, ...]:
    """w1, b1, w2, b2 = initff(p, s1, f1, s2, f2), for any number of layers. The last size may be the targets."""
    if not layers or len(layers) % 2:
        raise _usage("initff(p, s1, f1, s2, f2)")
    p, activations = as_matrix(p, "p"), as_activations(layers[1::2])
    *sizes, last = (as_matrix(size, f"s{number}") for number, size in enumerate(layers[::2], 1))
    if last.size > 1:
        # Two columns may be minmax(p), which says nothing of the number of samples.
        if p.shape[1] != last.shape[1] and (p.shape[1] != 2 or last.shape[1] == 1):
            raise mismatch(p, last)
        last = np.array([[len(last)]])
    if any(size.size > 1 for size in sizes):
        raise _usage("initff(p, s1, f1, s2, f2)")
    *hidden, outputs = (as_sizes(size, f"s{number}")[0] for number, size in enumerate([*sizes, last], 1))
    design = Design(tuple(hidden), activations, init="nguyen-widrow", seed=as_seed(seed))
    return _weights_and_biases(Network.from_design(design, len(p), outputs, minmax(p)))


def simff(p: ArrayLike, *layers: Any) -> np.ndarray:
    """a = simff(p, w1, b1, f1, w2, b2, f2): the outputs, a column for each column of `p`."""
    if not layers or len(layers) % 3:
        raise _usage("simff(p, w1, b1, f1, w2, b2, f2)")
    network = _network(layers)
    return network.predict(as_columns(p, network.sizes[0], "p").T).T


simuff = simff


def trainbp(*arguments: Any, tp: Parameters = None) -> tuple[Any, ...]:
    """w1, b1, w2, b2, te, tr = trainbp(w1, b1, f1, w2, b2, f2, p, t, tp): batch descent on the summed gradient.

    `tp` is [show, epochs, SSE goal, eta]. `tr` holds te + 1 errors, the untrained one first.
    """
    return _train("trainbp", "gd", _TRAINBP, arguments, tp)


def trainbpa(*arguments: Any, tp: Parameters = None) -> tuple[Any, ...]:
    """`trainbp` with an adaptive rate. `tp` goes on [increase, decrease, ratio], and row 2 of `tr` is eta."""
    return _train("trainbpa", "adaptive", _TRAINBPA, arguments, tp)


def trainbpx(*arguments: Any, tp: Parameters = None) -> tuple[Any, ...]:
    """`trainbpa` with momentum. `tp` goes on [increase, decrease, momentum, ratio], and row 2 of `tr` is eta."""
    return _train("trainbpx", "adaptive", _TRAINBPX, arguments, tp)


def _train(
    name: str, method: str, defaults: Mapping[str, float], arguments: Sequence[Any], tp: Parameters
) -> tuple[Any, ...]:
    if arguments and len(arguments) % 3 == 0 and tp is None:
        *arguments, tp = arguments
    if len(arguments) < 5 or len(arguments) % 3 != 2:
        raise _usage(f"{name}(w1, b1, f1, w2, b2, f2, p, t, tp)")
    *layers, p, t = arguments
    network, settings = _network(layers), _settings(name, defaults, tp)
    show = settings.pop("show")
    training = Training(method=method, reduction="sum", error="sse", **settings)
    trainer = Trainer(network, as_training_set(network, p, t), training)
    errors, rates, *_stop = run(name, trainer, show)
    record = np.array([errors, rates]) if METHODS[method].adapts else errors
    return (*_weights_and_biases(trainer.network), len(errors) - 1, record)


def _settings(name: str, defaults: Mapping[str, float], tp: Parameters) -> dict[str, Any]:
    entries = np.ravel(np.array([] if tp is None else tp, dtype=object))
    if len(entries) > len(defaults):
        message = _("tp has {count} entries, but {name} takes at most {limit}: {names}.")
        raise InputError(message.format(count=len(entries), name=name, limit=len(defaults), names=listed(defaults)))
    settings: dict[str, Any] = dict(defaults)
    for index, (key, value) in enumerate(zip(defaults, entries, strict=False)):
        if value is None or (isinstance(value, numbers.Real) and math.isnan(value)):
            continue
        label = f"tp[{index}] ({key})"
        if key == "show":
            settings[key] = as_interval(value, label)
        else:
            settings[key] = like(key)(value, label)
    return settings


def _network(layers: Sequence[Any]) -> Network:
    activations = as_activations(layers[2::3])
    matrices: list[np.ndarray] = []
    for number, (w, b) in enumerate(zip(layers[::3], layers[1::3], strict=True), 1):
        w = as_matrix(w, f"w{number}")
        if matrices and w.shape[1] != len(matrices[-1]):
            message = _("w{number} is {found[0]}×{found[1]}, but needs a column for each of {count} neurons before it.")
            raise InputError(message.format(number=number, found=w.shape, count=len(matrices[-1])))
        matrices.append(np.hstack([as_bias(b, len(w), f"b{number}"), w]))
    return Network.from_weights(matrices, activations)


def _weights_and_biases(network: Network) -> tuple[np.ndarray, ...]:
    return tuple(part.copy() for matrix in network.weights for part in (matrix[:, 1:], matrix[:, :1]))


def _usage(call: str) -> InputError:
    return InputError(_("The arguments do not fit. For two layers, write {call}.").format(call=call))
