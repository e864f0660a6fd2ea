"""Runs a trainer to its end, printing progress as the toolbox does."""

import math
import numbers
import time
from typing import NamedTuple

import numpy as np

from bpsim.engine.job_record import LARGEST_ERROR, LOG_COLUMNS
from bpsim.engine.trainer import END, Position, Trainer
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.runs.stop_reasons import count_epochs, explain_stop

# The engine outruns any terminal, so after this many lines it prints only the newest, now and then.
_FULL_LINES = 1000
_SECONDS_BETWEEN_LINES = 0.1


class Outcome(NamedTuple):
    errors: np.ndarray
    rates: np.ndarray
    reason: str
    message: str
    validation: np.ndarray
    test: np.ndarray


def as_interval(show: object, name: str) -> int:
    """Epochs between progress lines, or 0 for silence."""
    if show is None or (isinstance(show, float) and (math.isnan(show) or show == math.inf)):
        return 0
    if not isinstance(show, numbers.Real) or float(show) < 0 or float(show) % 1:
        message = _("{name} must be a whole number of epochs, or 0 to print nothing, not {value}.")
        raise InputError(message.format(name=name, value=show))
    return int(float(show))


class _Printer:
    def __init__(self, name: str, trainer: Trainer, show: int) -> None:
        self._show, self._lines, self._due, self._last = show, 0, 0.0, -1
        training = trainer.training
        self._details = {"name": name.upper(), "limit": training.epochs, "label": training.error_label}

    def progress(self, first: int, errors: np.ndarray) -> None:
        """`errors` are those of epoch `first` and on."""
        if not self._show:
            return
        epochs = range(first + -first % self._show, first + len(errors), self._show)
        if self._lines < _FULL_LINES:
            epochs = epochs[: _FULL_LINES - self._lines]
        else:
            epochs = epochs[-1:] if time.perf_counter() >= self._due else range(0)
        if epochs:
            print("\n".join(self._line(epoch, errors[epoch - first]) for epoch in epochs), flush=True)
            self._lines, self._last = self._lines + len(epochs), epochs[-1]
            self._due = time.perf_counter() + _SECONDS_BETWEEN_LINES

    def finish(self, outcome: Outcome) -> None:
        if not self._show:
            return
        epochs = len(outcome.errors) - 1
        if epochs != self._last:
            print(self._line(epochs, outcome.errors[-1]))
        print(f"{self._details['name']}: {outcome.message}", flush=True)

    def _line(self, epoch: int, error: float) -> str:
        line = _("{name}: {epoch}/{limit} epochs, {label} = {error:g}.")
        return line.format(epoch=epoch, error=error, **self._details)


def _converted(log: np.ndarray, factors: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.minimum(log * factors, LARGEST_ERROR)


def run(name: str, trainer: Trainer, show: int, unit: float = 1.0, mu_max: float = 1e10) -> Outcome:
    """Each slice takes a few milliseconds, and Ctrl+C is seen between them. Errors are multiplied by `unit`."""
    training, printer = trainer.training, _Printer(name, trainer, show)
    factors = np.array([1.0 if column == "rate" else unit for column in LOG_COLUMNS])
    pieces = [_converted(np.array([trainer.errors]), factors)]
    printer.progress(0, pieces[0][:, 0])
    deadline, until = time.perf_counter() + (training.time_limit or math.inf), END
    while not trainer.reached(until):
        first = trainer.position.epoch + 1
        pieces.append(_converted(trainer.advance(until), factors))
        printer.progress(first, pieces[-1][:, 0])
        if until is END and time.perf_counter() >= deadline:
            until = Position(trainer.position.epoch)
    errors, validation, test, rates = np.concatenate(pieces).T.copy()
    reason = trainer.stop_reason or "time"
    message = explain_stop(reason, len(errors) - 1, training, trainer.best_epoch)
    if reason == "damping" and training.traits.least_squares:
        message = _("Stopped after {epochs}: mu passed mu_max, {limit:g}.")
        message = message.format(epochs=count_epochs(len(errors) - 1), limit=mu_max)
    outcome = Outcome(errors, rates, reason, message, validation, test)
    printer.finish(outcome)
    return outcome
