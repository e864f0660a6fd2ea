"""`train` for a network object, and the record that it returns."""

import copy
import math
import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bpsim.engine.methods import METHODS
from bpsim.engine.network import Network
from bpsim.engine.samples import Samples
from bpsim.engine.trainer import State, Trainer
from bpsim.engine.training_settings import Training
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.toolbox.arguments import as_training_set
from bpsim.toolbox.dividing import divide
from bpsim.toolbox.net import Net, Trained, as_net, configure
from bpsim.toolbox.parameters import TRAINING_FUNCTIONS, TrainParam
from bpsim.toolbox.running import run


@dataclass(frozen=True, eq=False, repr=False)
class TrainingRecord:
    """Each curve has an entry for the untrained network, then one for each epoch."""

    epoch: np.ndarray
    perf: np.ndarray
    """`performFcn` on the training samples, in the targets' units."""
    vperf: np.ndarray
    tperf: np.ndarray
    """On the validation and the test samples: NaN if there are none."""
    best_epoch: int
    """The epoch whose weights were returned."""
    trainInd: np.ndarray
    valInd: np.ndarray
    testInd: np.ndarray
    stop: str
    """Why training stopped: "goal", "epochs", "time", "gradient", "validation", "damping" or "diverged"."""
    message: str
    goal: float
    trainFcn: str
    performFcn: str
    label: str
    """`performFcn` as plots name it."""
    lr: np.ndarray | None
    """For traingda and traingdx."""
    mu: np.ndarray | None
    """For trainlm and trainbr."""
    gamk: float | None
    """For trainbr: the effective number of weights at the end."""

    @property
    def num_epochs(self) -> int:
        return len(self.epoch) - 1

    @property
    def best_perf(self) -> float:
        return float(self.perf[self.best_epoch])

    @property
    def best_vperf(self) -> float:
        return float(self.vperf[self.best_epoch])

    @property
    def best_tperf(self) -> float:
        return float(self.tperf[self.best_epoch])

    def __repr__(self) -> str:
        return f"<{self.message}>"


class _Units(NamedTuple):
    """`performFcn` over the engine's error, and its gradient over the engine's averaged G."""

    error: float
    gradient: float


def train(net: Net, p: ArrayLike, t: ArrayLike) -> Trained:
    """net, tr = train(net, p, t). It trains a copy."""
    net = copy.deepcopy(as_net(net)) if as_net(net).is_configured else configure(net, p, t)
    _check_performance(net)
    network, parameters = net.network, net.trainParam
    data = as_training_set(network, p, t)
    parts = _parts(net, data.rows)
    order = np.concatenate(parts)
    unit, stretch = _output_units(net)
    inputs, targets = net.input_scaling.apply(data.inputs[order]), net.target_scaling.apply(data.targets[order])
    samples = Samples(inputs, targets * stretch, len(parts[1]), len(parts[2]))
    units = _units(net.performFcn, unit, samples)
    training = _training(net, units, samples)
    trainer = _started(Trainer(_stretched(network, stretch), samples, training), parameters, units)
    show = parameters.show if parameters.showWindow or parameters.showCommandLine else 0
    outcome = run(net.trainFcn, trainer, show, units.error, parameters.mu_max)

    # Whatever stopped it, MATLAB returns the weights that did best on the validation samples.
    best = replace(network, weights=trainer.space.read("best")) if training.patience else trainer.network
    net.load(_stretched(best, 1 / stretch).weights)
    epoch = np.arange(len(outcome.errors))
    record = TrainingRecord(
        epoch=epoch,
        perf=outcome.errors,
        vperf=outcome.validation if samples.validation_rows else epoch * np.nan,
        tperf=outcome.test if samples.test_rows else epoch * np.nan,
        best_epoch=trainer.best_epoch if training.patience else len(epoch) - 1,
        trainInd=parts[0],
        valInd=parts[1],
        testInd=parts[2],
        stop=outcome.reason,
        message=outcome.message,
        goal=parameters.goal,
        trainFcn=net.trainFcn,
        performFcn=net.performFcn,
        label=training.error_label,
        lr=outcome.rates / units.gradient if training.traits.adapts == "η" else None,
        mu=outcome.rates if training.traits.least_squares else None,
        gamk=trainer.effective_weights,
    )
    return Trained((net, record))


def _check_performance(net: Net) -> None:
    """As in MATLAB, a method that needs squares replaces crossentropy by mse."""
    if net.performFcn != "crossentropy":
        return
    output, outputs = net.layers[-1].transferFcn, net.network.sizes[-1]
    if METHODS[TRAINING_FUNCTIONS[net.trainFcn].method].least_squares:
        message = _("{function} needs a squared error, so performFcn is now mse.")
        warnings.warn(message.format(function=net.trainFcn), stacklevel=3)
        net.performFcn = "mse"
    elif output != "softmax" and (output != "logsig" or outputs > 1 or "mapminmax" in net.output.processFcns):
        raise InputError(_("crossentropy needs outputs that are probabilities. Make the network with patternnet."))


def _stops_early(parameters: TrainParam) -> bool:
    return bool(0 < parameters.max_fail < math.inf)


def _parts(net: Net, count: int) -> list[np.ndarray]:
    training, validation, test = divide(net.divideFcn, net.divideParam, count, net.seed)
    if net.trainFcn == "trainbr" and not _stops_early(net.trainParam):
        return [np.union1d(training, validation), validation[:0], test]
    return [training, validation, test]


def _output_units(net: Net) -> tuple[float, np.ndarray]:
    """MATLAB's error is in the targets' units, and the engine weighs all outputs alike.

    So linear outputs are stretched until an error of 1 is the same `unit` in each. Other outputs cannot be.
    """
    spans = 1 / net.target_scaling.gain
    unit = float(np.sqrt(np.mean(spans**2)))
    return unit, spans / unit if net.layers[-1].transferFcn == "purelin" else np.ones(len(spans))


def _stretched(network: Network, stretch: np.ndarray) -> Network:
    return replace(network, weights=[*network.weights[:-1], network.weights[-1] * stretch[:, None]])


def _units(function: str, unit: float, samples: Samples) -> _Units:
    outputs = samples.targets.shape[1]
    if function == "crossentropy":
        return _Units(1 / outputs, 1 / outputs)
    return _Units(unit**2, 2 * unit**2 * (samples.train_rows if function == "sse" else 1 / outputs))


def _training(net: Net, units: _Units, samples: Samples) -> Training:
    parameters, function = net.trainParam, TRAINING_FUNCTIONS[net.trainFcn]
    eta = parameters.lr * units.gradient * (1 - parameters.mc if net.trainFcn == "traingdm" else 1)
    by_mistakes = METHODS[function.method].corrects_mistakes
    return Training(
        method=function.method,
        eta=parameters.lr if by_mistakes else float(np.clip(eta, 1e-12, 1e12)),
        batch_size=1 if by_mistakes else None,
        momentum=parameters.mc if function.has_momentum else 0,
        increase=parameters.lr_inc,
        decrease=parameters.lr_dec,
        ratio=parameters.max_perf_inc,
        loss="cross_entropy" if net.performFcn == "crossentropy" else "squared",
        error="sse" if net.performFcn == "sse" else "mse",
        goal=min(parameters.goal / units.error, 1e100),
        epochs=parameters.epochs,
        time_limit=None if parameters.time == math.inf else parameters.time,
        min_gradient=min(parameters.min_grad / units.gradient, 1e100) if parameters.min_grad else None,
        patience=parameters.max_fail if samples.validation_rows and _stops_early(parameters) else None,
    )


def _started(trainer: Trainer, parameters: TrainParam, units: _Units) -> Trainer:
    """Sets what the engine has no settings for: the state that it starts from, and its methods' constants."""
    training, state = trainer.training, trainer.state()
    progress, arrays, constants = dict(state.progress), dict(state.arrays), {}
    if training.traits.least_squares:
        progress["rate"] = parameters.mu
        constants = {
            "damping_divisor": 1 / parameters.mu_dec,
            "damping_factor": parameters.mu_inc,
            "most_damping": parameters.mu_max,
        }
    elif training.method == "rprop":
        arrays["scales"] = np.full(trainer.space.length, parameters.delta0)
        constants = {
            "step_growth": parameters.delt_inc,
            "step_shrinkage": parameters.delt_dec,
            "largest_step": parameters.deltamax,
        }
    elif training.method == "gd" and training.momentum:
        # traingdm starts as if it had just taken the step lr·gX, so its first step is that too.
        arrays["velocity"] = parameters.lr * units.gradient * trainer.space.arrays["gradient"]
    started = Trainer(trainer.network, trainer.samples, training, state=State(progress, arrays))
    # Or a rate that starts too large would use up max_fail on rejected steps, before any learning.
    started.space.set(forgives_ties=True, **constants)
    return started
