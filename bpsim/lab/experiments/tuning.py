"""Chooses among the candidate settings for a table by cross-validation. The test rows take no part.

The work is bounded by a count and not by the clock, so the same table always gets the same settings.
"""

import functools
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from bpsim.data.choice import HOLDING, DataChoice
from bpsim.data.dataset import Dataset, class_numbers
from bpsim.data.splitting import Split, folds
from bpsim.data.table import Table
from bpsim.engine.network_settings import Design, count_weights
from bpsim.engine.trainer import Position, Trainer
from bpsim.engine.training_settings import Training
from bpsim.errors import InputError
from bpsim.lab.experiments.own_data_defaults import Values, candidates, usual_data
from bpsim.lab.experiments.problem import Problem
from bpsim.settings import belonging_to, to_one_figure

_FOLDS, _MOST_ROWS = 5, 4000
_STAGES, _BATCH = (1, 2, 4, 8, 16, 32), 32
_IMPROVING = 0.03  # of the error, in the last stage
_UPDATES = 4000  # which tells candidates apart, if it does not finish their training
_WORK = 9e9  # weights × samples, for all the runs together
_OVERHEAD = 300  # weights' worth, for each sample
_AS_GOOD = 0.01  # of the best error
_HARMLESS_FOR_CLASSES = 0.06  # accuracy still rises while overconfidence begins to raise the error
_DOMINANT = 0.75  # of the rows, in one class
_BALANCE_MAY_COST = 0.025  # of accuracy
_NOT_POSITIVE_PENALTY = 1.0
_NOISY = 0.005  # of the variance


@dataclass(frozen=True)
class Tuning:
    candidates: list[Values]
    chosen: int
    folds: int = 0
    errors: tuple[float, ...] = ()
    """Each candidate's squared error on the folds, as a share of the targets' variance."""
    accuracy: float = 0.0
    """Of the chosen one, on classes."""

    @property
    def settings(self) -> Values:
        return self.candidates[self.chosen]


_tunings: weakref.WeakKeyDictionary[Table, dict[tuple[object, ...], Tuning]] = weakref.WeakKeyDictionary()
_last_tunings: weakref.WeakKeyDictionary[Table, Tuning] = weakref.WeakKeyDictionary()


def tuned(table: Table, settings: Values | None = None) -> Tuning:
    """Of the user's `settings`, those that decide the test rows count."""
    choice = usual_data(table, {name: value for name, value in (settings or {}).items() if name in HOLDING})
    known = _tunings.setdefault(table, {})
    if choice.holding not in known:
        known[choice.holding] = _cross_validate(choice)
    _last_tunings[table] = known[choice.holding]
    return known[choice.holding]


def last_tuning(table: Table) -> Tuning | None:
    """The one that was last asked for, and so that of the test rows in use."""
    return _last_tunings.get(table)


def settings_without_training(table: Table) -> Values:
    """The last that were chosen, or else a first guess."""
    return tuning.settings if (tuning := last_tuning(table)) else candidates(usual_data(table, {}))[0]


def _stages(settings: Values, rows: int) -> list[int]:
    """The epochs at which a candidate is judged. One for a winding curve gets four times as long."""
    updates = _UPDATES * (4 if settings["init"] == "nguyen-widrow" else 1)
    last = max(_STAGES[-1], round(updates * min(settings["batch_size"], _BATCH, rows) / rows))
    return [round(last / each) for each in _STAGES[::-1]]


def _cross_validate(choice: DataChoice) -> Tuning:
    """Where no class dominates, weights for the rare ones are given up if they cost much accuracy."""
    found, labels = candidates(choice), choice.load().labels
    tuning = _compare(choice, found)
    none_dominates = labels is not None and np.bincount(labels).max() < _DOMINANT * len(labels)
    if found[0]["balance"] and tuning.folds and none_dominates:
        plain = _compare(choice, [each | {"balance": False} for each in found])
        return plain if plain.accuracy > tuning.accuracy + _BALANCE_MAY_COST else tuning
    return tuning


def _compare(choice: DataChoice, found: list[Values]) -> Tuning:
    if len(found) == 1:
        return Tuning(found, 0)
    dataset = choice.load()
    rows = all_rows = np.union1d(*choice.split_of(dataset)[:2])
    if len(rows) > _MOST_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False))
    sample = dataset.take(rows)
    try:
        splits = folds(sample, _FOLDS, choice.data_seed, choice.split == "ordered")[::-1]
    except InputError:  # too few rows
        return Tuning(found, 0)
    stages = [_stages(each, len(rows)) for each in found]
    inputs, outputs = dataset.inputs.shape[1], dataset.targets.shape[1]
    work = len(rows) * sum(
        epochs[-1] * (count_weights((inputs, *each["hidden"], outputs), True) + _OVERHEAD)
        for each, epochs in zip(found, stages, strict=True)
    )
    if not (splits := splits[: int(_WORK / work)]):
        return Tuning(found, len(found) - 1)

    @functools.cache
    def problem_for(scale_targets: str, fold: int) -> Problem:
        scaled = replace(choice, scale_inputs=found[0]["scale_inputs"], scale_targets=scale_targets)
        return Problem(scaled, (0, 1), (sample, Split(splits[fold][0], rows[:0], rows[:0])))

    def run(index: int, fold: int) -> np.ndarray:
        settings = found[index] | {"l2": found[index]["l2"] * len(all_rows) / len(rows)}
        return _answers(
            problem_for(settings["scale_targets"], fold), settings, stages[index], splits[fold][1], 1 + fold
        )

    with ThreadPoolExecutor(_FOLDS, "bpsim_tuning") as pool:
        runs = [[pool.submit(run, index, fold) for fold in range(len(splits))] for index in range(len(found))]
        answers = [np.hstack([each.result() for each in by_fold]) for by_fold in runs]
    held = sample.take(np.concatenate([fold for _others, fold in splits]))
    positive = any(each["scale_targets"] == "log" for each in found)
    losses = [_losses(each, held, sample, found[0]["balance"], positive) for each in answers]
    best = [each[each.mean(axis=1).argmin()] for each in losses]
    found = [_with_best_length(*each) for each in zip(found, stages, losses, strict=True)]
    chosen = _first_good(best, bool(sample.classes))
    right = class_numbers(answers[chosen][losses[chosen].mean(axis=1).argmin()]) == class_numbers(held.targets)
    return Tuning(found, chosen, len(splits), tuple(float(each.mean()) for each in best), float(right.mean()))


def _answers(problem: Problem, settings: Values, stages: list[int], held: np.ndarray, seed: int) -> np.ndarray:
    """In the user's units: by stage, held-out row and output."""
    batch, dataset, answers = min(settings["batch_size"], _BATCH), problem.dataset, []
    training = Training.create(
        **belonging_to(Training, settings) | {"patience": None, "epochs": stages[-1], "batch_size": batch}
    )
    network = problem.drawn_network(Design(**belonging_to(Design, settings), seed=seed))
    trainer = Trainer(network, problem.samples, training, strict=False)
    scale = np.abs(dataset.targets).max()
    for epoch in stages:
        while not trainer.reached(Position(epoch)):
            trainer.advance(Position(epoch))
        answers.append(problem.predict(trainer.network, dataset.inputs[held]))
    return np.nan_to_num(answers, nan=1e20).clip(-1e20 * scale, 1e20 * scale)


def _losses(answers: np.ndarray, held: Dataset, sample: Dataset, balance: bool, positive: bool) -> np.ndarray:
    """By stage and row: the squared error as a share of the variance, and more for an impossible answer."""
    variance, labels = sample.targets.var(axis=0), held.labels
    variance = np.maximum(variance.mean() if sample.classes else variance, 1e-100)
    losses = np.mean(
        (answers - held.targets) ** 2 / variance + _NOT_POSITIVE_PENALTY * positive * (answers <= 0), axis=2
    )
    if balance and labels is not None:
        weights = 1 / np.bincount(labels)[labels]
        losses *= weights / weights.mean()
    return losses


def _with_best_length(settings: Values, stages: list[int], losses: np.ndarray) -> Values:
    """The longest training that does no harm. One that was still improving keeps its whole limit."""
    errors = losses.mean(axis=1)
    if "loss" not in settings and errors.min() > _NOISY:
        settings = settings | {"goal": 0.0}  # it is out of reach
    if settings["patience"] or errors[-1] < (1 - _IMPROVING) * errors[:-1].min():
        return settings
    harmless = _HARMLESS_FOR_CLASSES if "loss" in settings else _AS_GOOD
    best = np.flatnonzero(errors <= errors.min() + min(harmless * errors.min(), _AS_GOOD))[-1]
    return settings | {"epochs": int(to_one_figure(stages[best]))}


def _first_good(losses: list[np.ndarray], classes: bool) -> int:
    """The smallest network that does about as well as any. For quantities, a few rows can make a winner by luck."""
    best = min(losses, key=np.mean)
    luck = [0 if classes else 0.5 * np.std(each - best) / len(best) ** 0.5 for each in losses]
    return next(
        n
        for n, each in enumerate(losses)
        if np.mean(each - best) <= max(_AS_GOOD * best.mean(), min(luck[n], 0.1 * best.mean()))
    )
