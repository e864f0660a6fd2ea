"""Drives the compiled training loop in short slices, and holds all that it needs to go on."""

import contextlib
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from bpsim.engine.job_record import (
    BLOCK,
    LARGEST_ERROR,
    LARGEST_WEIGHT,
    LOG_COLUMNS,
    METHOD_CONSTANTS,
    PROGRESS,
    Phase,
    Stop,
)
from bpsim.engine.least_squares import provide_system
from bpsim.engine.methods import method_code
from bpsim.engine.network import Network
from bpsim.engine.runtime import lapack
from bpsim.engine.runtime.compiled import entry_point
from bpsim.engine.runtime.threads import run_with_helpers
from bpsim.engine.samples import Samples
from bpsim.engine.training_settings import MOST_EPOCHS, Training
from bpsim.engine.workspace import address
from bpsim.errors import InputError
from bpsim.i18n import _

SLICE_SECONDS = 0.006

_MOST_SAMPLES_IN_A_SLICE = 1 << 19
_ERROR_SCALES = {"mse": 1.0, "sse": 1.0, "half_sse": 0.5}
# These change neither the error nor the gradient of the present weights.
_LIGHT_SETTINGS = {"eta", "momentum", "increase", "decrease", "ratio", "goal", "epochs", "time_limit"}
# These change what an epoch is, so a half-done one starts again.
_EPOCH_SETTINGS = {"method", "batch_size", "shuffle", "loss", "dropout", "precision"}


class Position(NamedTuple):
    """A moment in a run: so many whole epochs, and so many samples of the next."""

    epoch: int
    sample: int = 0


END = Position(MOST_EPOCHS + 1)


@dataclass(frozen=True, eq=False)
class State:
    """All that changes as a trainer trains. Sums over a half-done batch are left out: they are found again."""

    progress: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]
    """Left out are "previous" and "best" if they equal the weights, and any other that is as a new trainer has it."""

    @property
    def position(self) -> Position:
        return Position(self.progress["epoch"], self.progress["cursor"])

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())

    def without_memory(self) -> "State":
        """The weights alone. Training on starts the method afresh."""
        arrays = {
            name: self.arrays[name] for name in ("weights", "best", "trainable", "presented") if name in self.arrays
        }
        return State({**self.progress, "current_momentum": 0.0, "decay1": 1.0, "decay2": 1.0}, arrays)


class Trainer:
    """Trains a copy of `network`. One thread at a time may use it; the kernels release the GIL."""

    def __init__(
        self,
        network: Network,
        samples: Samples,
        training: Training,
        seed: int = 1,
        state: State | None = None,
        strict: bool = True,
    ) -> None:
        """Unless `strict`, weights whose error overflows are accepted, as those of a diverged run may.

        So is a hard limit with any method, for an `Inspection`.
        """
        samples.check(network, training)
        if strict:
            samples.check_hard_limits(training, network.activations)
        self.samples, self.training, self._shape, self._seed = samples, training, network, seed
        self._log = np.empty((1 + _MOST_SAMPLES_IN_A_SLICE // max(4, samples.train_rows), len(LOG_COLUMNS)))
        self._make_space()
        if state is None:
            self._apply_settings()
            self.start_from(network.weights)
            if strict and self.errors[0] >= LARGEST_ERROR:
                raise InputError(_("The untrained network's error overflows. Scale the data or the weights down."))
        else:
            self._restore(state)

    def _make_space(self) -> None:
        network, samples = self._shape, self.samples
        space = self.space = network.workspace(self.training.arithmetic)
        self._job = space.job
        space.set(targets=address(samples.in_precision("targets", space.precision)), seed=self._seed, rows=samples.rows)
        space.set(train_rows=samples.train_rows, validation_rows=samples.validation_rows, shuffled_epoch=-1)
        for name in ("gradient", "trainable", "velocity", "scales", "previous", "best"):
            space.provide(name, space.length)
        for name in ("presented", "measured"):
            space.provide(name, 2 * samples.rows)
        space.provide("order", samples.train_rows)
        for name in ("block_inputs", "band_inputs")[: 1 + bool(space.bands[0])]:
            space.provide(name, BLOCK * space.precision.padded(network.sizes[0]))
        space.provide("block_targets", BLOCK * network.sizes[-1])
        space.provide("block_losses", BLOCK)
        space.provide_scratch()
        space.write("trainable", [1.0] * len(network.weights))
        space.set(log=address(self._log), log_capacity=len(self._log), **METHOD_CONSTANTS)
        self._work = max(1, 2_000_000 // (space.length + 200))

    def _restore(self, state: State) -> None:
        self._forget_method()
        self.space.set(**state.progress)
        weights, layout = state.arrays["weights"], self._shape.layout()
        with np.errstate(over="ignore"):  # what has run away in double precision is infinite in single
            for name, array in {"previous": weights, "best": weights, **state.arrays}.items():
                if name == "presented":
                    self._losses(name)[:] = array
                else:
                    self.space.arrays[name][:] = self.space.copy_from(array, layout)
        self._apply_settings()

    @property
    def network(self) -> Network:
        """A copy of the present weights, or of the last sound ones if they have run away in this epoch."""
        return replace(self._shape, weights=self.space.read("previous" if self._running_away else "weights"))

    @property
    def position(self) -> Position:
        return Position(int(self._job["epoch"]), int(self._job["cursor"]))

    @property
    def stop_reason(self) -> str | None:
        """Why training cannot go on with these settings, if it cannot."""
        return Stop(self._job["stop"]).name.lower() if self._job["stop"] and self.settled else None

    @property
    def settled(self) -> bool:
        """False while the error is half measured, and the weights may be on trial."""
        return bool(self._job["phase"] == Phase.PRESENTING)

    @property
    def errors(self) -> tuple[float, ...]:
        """The present line of the log."""
        return tuple(float(self._job[name]) for name in ("error", "validation_error", "test_error", "rate"))

    @property
    def best_epoch(self) -> int:
        return int(self._job["best_epoch"])

    @property
    def effective_weights(self) -> float | None:
        """γ, once Bayesian regularisation has taken a step."""
        return float(self._job["effective_weights"]) if self._job["weight_cost"] else None

    @property
    def sample_errors(self) -> np.ndarray:
        """Each training sample's Σe² when it was last presented."""
        return np.fmin(self._losses("presented")[: self.samples.train_rows], LARGEST_ERROR, dtype=np.float64)

    @property
    def order(self) -> np.ndarray:
        """The training rows as this epoch presents them. Call it only when `settled`."""
        if not self._job["shuffle"]:
            return np.arange(self.samples.train_rows)
        if self._job["shuffled_epoch"] != self._job["epoch"]:
            self.advance(self.position)
        return self.space.arrays["order"].astype(np.intp)

    def state(self) -> State:
        """Call it only when `settled`."""
        live, method = self.space.arrays, self.training.traits
        needed = {
            "weights": True,
            "previous": not np.array_equal(live["previous"], live["weights"]),
            "best": self.training.patience and not np.array_equal(live["best"], live["weights"]),
            "trainable": self._job["any_frozen"],
            "velocity": live["velocity"].any(),
            "scales": (live["scales"] != method.first_scale).any(),
        }
        layout = self._shape.layout()
        arrays = {name: layout.copy_from(live[name], self.space) for name, wanted in needed.items() if wanted}
        arrays["presented"] = self._losses("presented").astype(np.float64)
        return State({name: self._job[name].item() for name in PROGRESS.names or ()}, arrays)

    def advance(self, until: Position = END, work: int | None = None) -> np.ndarray:
        """Trains for a few milliseconds, or about `work` samples, but not past `until`.

        Returns a line of `LOG_COLUMNS` for each epoch that ended, valid until the next call.
        """
        self.space.set(until_epoch=until.epoch, until_sample=until.sample, logged=0)
        stopped = self._job["stop"]
        with lapack.one_thread() if self.training.traits.least_squares else contextlib.nullcontext():
            started = time.perf_counter()
            done = self._run(work or self._work)
        if not work and done >= self._work:
            fitting = done * SLICE_SECONDS / (time.perf_counter() - started + 1e-9)
            self._work = max(1, int(min(fitting, 4 * done)))
        if not stopped and self._job["stop"] == Stop.DIVERGED:
            self._forget_divergence()
        return self._log[: self._job["logged"]]

    def reached(self, position: Position) -> bool:
        """Whether `advance` has nothing more to do on the way to `position`."""
        return self.settled and (self.position >= position or self.stop_reason is not None)

    def configure(self, training: Training) -> None:
        """Goes on with other settings. Call it only when `settled`."""
        self.samples.check(self._shape, training)
        self.samples.check_hard_limits(training, self._shape.activations)
        state = self.state() if training.arithmetic != self.space.precision else None
        old, self.training = self.training, training
        if state:
            self._make_space()
            self._restore(state)
        changed = {name for name, value in vars(training).items() if value != getattr(old, name)}
        self._apply_settings()
        if "method" in changed or self._job["stop"] == Stop.DAMPING:
            self._forget_method()
        if "eta" in changed and training.uses("eta"):
            self._job["rate"] = training.eta
        if "momentum" in changed:
            self._job["current_momentum"] = min(self._job["current_momentum"], training.momentum)
            if training.traits.is_plain_descent and not old.momentum:
                self.space.arrays["velocity"][:] = 0
        if changed & _EPOCH_SETTINGS:
            self._job["cursor"] = 0
        self.space.set(stop=Stop.NONE, waited=0 if self._job["stop"] else self._job["waited"])
        if changed - _LIGHT_SETTINGS:
            self._refresh()
        else:
            self.advance(self.position)

    def freeze(self, frozen: Sequence[np.ndarray], weights: Sequence[np.ndarray] | None = None) -> None:
        """From now on the weights marked True stay as they are. Any `weights` replace the present ones first."""
        if weights is not None:
            self.space.write("weights", weights)
        self.space.write("trainable", [~mask for mask in frozen])
        self.space.arrays["velocity"] *= self.space.arrays["trainable"]
        self._apply_settings()
        self._refresh()

    def start_from(self, weights: Sequence[np.ndarray]) -> None:
        """Takes other starting weights. Call it only before any training."""
        self.space.write("weights", weights)
        self._forget_method()
        self._refresh()
        self._losses("presented")[:] = self._losses("measured")

    def measure_with_dropout(self, presented: int) -> None:
        """Finds the loss and the gradient with the masks that the rows get after so many samples of a run."""
        self.space.set(drops_always=True, first_draw=presented, measure_gradient=True, plain=False)
        self._refresh()

    def end_of_epoch(self) -> Position:
        """Where a time limit stops. Once an epoch has fitted into it, the one under way may finish."""
        epoch, sample = self.position
        return Position(epoch + (epoch > 0 and sample > 0))

    @property
    def _running_away(self) -> bool:
        """Only the end of an epoch calls this divergence, or the verdict would depend on where a slice ends."""
        weights = self.space.arrays["weights"]
        return bool(self._job["cursor"]) and not -LARGEST_WEIGHT < weights.min() <= weights.max() < LARGEST_WEIGHT

    def _run(self, work: int) -> int:
        return run_with_helpers(entry_point("advance", self.space.precision), self.space, work)

    def _losses(self, name: str) -> np.ndarray:
        """The kernel swaps these two arrays where it would otherwise copy one."""
        arrays = self.space.arrays
        return next(arrays[key] for key in ("presented", "measured") if address(arrays[key]) == self._job[name])

    def _apply_settings(self) -> None:
        training, space, rows = self.training, self.space, self.samples.train_rows
        batch = min(training.batch_size or rows, rows)
        entropy, least_squares = not training.is_squared, training.traits.least_squares
        true_error = not training.running_error or training.traits.tries_steps
        serves_next_epoch = batch == rows and true_error and not training.dropped_share
        measure_gradient = not least_squares and (serves_next_epoch or bool(training.min_gradient))
        all_trainable = np.count_nonzero(space.arrays["trainable"]) == self._shape.weight_count
        extras = training.momentum or training.l1 or training.l2 or measure_gradient or not all_trainable
        per_output = self._shape.sizes[-1] if training.error == "mse" else 1
        class_weights = self.samples.weights_for(training)
        space.set(
            balance=class_weights is not None,
            class_weights=0
            if class_weights is None
            else address(self.samples.in_precision("class_weights", space.precision)),
            rule=method_code(training.method),
            least_squares=least_squares,
            batch_size=batch,
            shuffle=training.shuffle and batch < rows,
            mean=training.reduction == "mean",
            cross_entropy=entropy,
            delta_factor=training.delta_factor,
            plain=training.traits.is_plain_descent and batch <= BLOCK and not extras,
            measure_gradient=measure_gradient,
            any_frozen=not all_trainable,
            error_scale=1.0 if entropy else _ERROR_SCALES[training.error] / per_output,
            error_per_row=entropy or training.error == "mse",
            min_gradient=training.min_gradient or 0.0,
            patience=training.patience or 0,
        )
        for name in ("running_error", "epochs", "goal", "momentum", "l1", "l2", "increase", "decrease", "ratio"):
            self._job[name] = getattr(training, name)
        space.set(unknowns=self._shape.weight_count, sets_penalty=training.traits.sets_penalty)
        space.set(dropout=training.dropped_share, takes_all=training.traits.takes_whole_gradient)
        self.samples.give_inputs(space, whole_rows=least_squares or self._shape.direct or not space.bands[0])
        if training.dropped_share:
            space.provide_masks()
        if least_squares:
            provide_system(space, training.traits, self._shape.weight_count, rows * self._shape.sizes[-1])

    def _forget_method(self) -> None:
        method = self.training.traits
        self.space.arrays["velocity"][:] = 0
        self.space.arrays["scales"][:] = method.first_scale
        rate = method.first_rate or self.training.eta
        self.space.set(rate=rate, current_momentum=0, decay1=1, decay2=1, weight_cost=0, effective_weights=0)

    def _forget_divergence(self) -> None:
        """The abandoned epoch left overflowed numbers in the method's memory and in the samples' errors."""
        error = self._job["error"]  # a running error would be replaced by the true one
        largest = float(np.finfo(self.space.precision.dtype).max)
        self._forget_method()
        self.space.set(phase=Phase.REFRESHING, measured_rows=0)
        self._run(self.samples.rows)
        self._losses("presented")[:] = np.fmin(self._losses("measured"), min(LARGEST_ERROR, largest))
        self._job["error"] = error

    def _refresh(self) -> None:
        """Measures the present weights afresh, and takes them as the best so far."""
        if self._running_away:
            self.space.arrays["weights"][:] = self.space.arrays["previous"]
            self._job["cursor"] = 0
            self._forget_method()
        self.space.set(phase=Phase.REFRESHING, measured_rows=0, summed=0, gradient_norm=math.inf, stop=Stop.NONE)
        while not self.settled:
            self.advance(self.position)
        self.space.arrays["best"][:] = self.space.arrays["weights"]
        self.space.set(best_error=self._job["validation_error"], best_epoch=self._job["epoch"], waited=0)
