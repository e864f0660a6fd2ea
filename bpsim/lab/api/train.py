"""Training from Python: on your own arrays, or on a built-in dataset or lesson."""

import functools
import time
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bpsim.data.baseline import baseline_for
from bpsim.data.dataset import Dataset
from bpsim.data.splitting import Split, split_rows
from bpsim.engine.arrays import as_samples
from bpsim.engine.initialisers import SEARCHES
from bpsim.engine.job_record import LOG_COLUMNS
from bpsim.engine.network import Network
from bpsim.engine.network_settings import Design
from bpsim.engine.samples import Samples, are_classes, check_rows
from bpsim.engine.search import Search, SearchResult
from bpsim.engine.trainer import END, Trainer
from bpsim.engine.training_settings import Training
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.analysis.importance import Importance, input_importance
from bpsim.lab.api.experiment_for import experiment_for
from bpsim.lab.api.progress_bar import ProgressBar
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.experiments.weight_edits import masks
from bpsim.lab.runs.answers import Answers
from bpsim.lab.runs.forecast import AHEAD, outlook, rows_ahead
from bpsim.lab.runs.labels import no_effect
from bpsim.lab.runs.scores import Score, score_parts
from bpsim.lab.runs.searching import whole_search
from bpsim.lab.runs.stop_reasons import explain_stop
from bpsim.settings import SettingValue


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A finished run. Each curve has an entry for the untrained network, then one for each epoch."""

    network: Network
    epochs: int
    stop_reason: str
    message: str
    errors: np.ndarray
    validation_errors: np.ndarray | None
    test_errors: np.ndarray | None
    rates: np.ndarray | None
    """η or λ, for the methods that adapt it."""
    sample_errors: np.ndarray
    """Each training sample's Σe² as it was presented in the last epoch."""
    split: Split
    dataset: Dataset
    problem: Problem | None = None
    effective_weights: float | None = None
    """γ, for `br`."""
    search: SearchResult | None = None
    """For `init` "ga" or "pso": the `network` that training started from, and the curves `best` and `mean`."""

    def predict(self, inputs: ArrayLike) -> np.ndarray:
        """Answers in the data's own units. `network.predict` leaves out any scaling and derived inputs."""
        if self.problem is None:
            return self.network.predict(inputs)
        return self.problem.predict(self.network, as_samples(inputs, self.dataset.inputs.shape[1], "inputs"))

    @functools.cached_property
    def scores(self) -> dict[str, Score]:
        """For "train" and any part held out: `accuracy` and `recall`, or `r2` and `rmse`; and a `baseline`."""
        if self.problem:
            return Answers(self.problem, self.network).scores
        data, outputs = self.dataset, self.predict(self.dataset.inputs)
        return score_parts(outputs, data, self.split, baseline_for(data, self.split.train))

    def importance(self) -> list[Importance]:
        """How much each input matters, the most important first."""
        return input_importance(self._own_problem, self.network)

    def forecast(self, steps: int) -> np.ndarray:
        """A series' next values, a row for each step."""
        problem = self._own_problem
        return outlook(problem, self.network, rows_ahead(problem, AHEAD.check(steps) or 1)).outputs[:steps]

    @property
    def _own_problem(self) -> Problem:
        if self.problem is None:
            raise InputError(_("That needs a result of run_experiment."))
        return self.problem

    def __repr__(self) -> str:
        return f"<{self.network!r}: {self.message}>"


def train(
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    *,
    validation: float = 0,
    test: float = 0,
    split: str = "random",
    seed: int = 1,
    init: str | None = None,
    population: int = Design.population,
    generations: int = Design.generations,
    progress: bool | None = None,
    **settings: SettingValue,
) -> Result:
    """Trains a copy of `network` on rows of samples, as they are. `seed` decides the shuffling and the split.

    With `init` "ga" or "pso", a search with that `population`, for so many `generations`, finds the starting weights.
    """
    if not isinstance(network, Network):
        raise InputError(_("network must come from Network.create or Network.from_weights."))
    training, seed = Training.create(**settings), SETTINGS["seed"].check(seed)
    _warn_of([name for name, value in settings.items() if value and not training.uses(name)], settings)
    inputs, targets = as_samples(inputs, network.sizes[0], "inputs"), as_samples(targets, network.sizes[-1], "targets")
    check_rows(inputs, targets)
    classes = _class_names(targets)
    shares = SETTINGS["validation"].check(validation), SETTINGS["test"].check(test)
    parts = split_rows(
        Dataset(inputs, targets, classes=classes), *shares, seed, SETTINGS["split"].check(split) == "ordered"
    )
    rows = np.concatenate(parts) if any(shares) else slice(None)
    samples = Samples(inputs[rows], targets[rows], len(parts.validation), len(parts.test))
    # The result is scored when asked, by which time the caller's arrays may have changed.
    kept = (inputs.copy(), targets.copy()) if any(shares) else (samples.inputs, samples.targets)
    trainer, search = Trainer(network, samples, training, seed), None
    if init is not None:
        design = Design(init=init, seed=seed, population=population, generations=generations)
        if design.init not in SEARCHES:
            raise InputError(_("train takes init ga or pso. Give {init} to Network.create.").format(init=design.init))
        search = Search(network, samples, design).finish()
    return _train_to_end(trainer, search, progress, parts, Dataset(kept[0], kept[1], classes=classes))


def run_experiment(*, progress: bool | None = None, **settings: SettingValue) -> Result:
    """What `bpsim train` does: a `dataset`, a `lesson` or a `data` file, with its own settings and any given ones."""
    experiment = experiment_for(**settings)
    _warn_of(experiment.unused(settings), settings)
    problem = experiment.problem
    trainer = Trainer(experiment.starting_network(), problem.samples, experiment.training, experiment.design.seed)
    if experiment.frozen:
        trainer.freeze(masks(trainer.network, experiment.frozen))
    return _train_to_end(trainer, whole_search(experiment), progress, problem.split, problem.dataset, problem)


def load_dataset(name: str, **options: SettingValue) -> Dataset:
    """A built-in dataset's `inputs` and `targets`, unscaled."""
    return Experiment.create(dataset=name, **options).data.load()


def _warn_of(unused: list[str], settings: dict[str, SettingValue]) -> None:
    """A program may pass on all of a run's settings, so those at their defaults go unmentioned."""
    if names := [name for name in unused if not np.array_equal(settings[name], getattr(Training, name, ()))]:
        warnings.warn(no_effect(names), stacklevel=3)


def _class_names(targets: np.ndarray) -> tuple[str, ...]:
    return tuple(map(str, range(max(2, targets.shape[1])))) if are_classes(targets) else ()


def _train_to_end(
    trainer: Trainer,
    search: SearchResult | None,
    progress: bool | None,
    split: Split,
    dataset: Dataset,
    problem: Problem | None = None,
) -> Result:
    training = trainer.training
    if search:
        trainer.start_from(search.network.weights)
    wanted = (True, len(split.validation) > 0, len(split.test) > 0, bool(training.traits.adapts))
    curves = {column: [np.array([trainer.errors[column]])] for column in range(len(LOG_COLUMNS)) if wanted[column]}
    deadline, until = time.perf_counter() + (training.time_limit or np.inf), END
    with ProgressBar(trainer, progress) as bar:
        while not trainer.reached(until):
            log = trainer.advance(until)
            for column, pieces in curves.items():
                pieces.append(log[:, column].copy())
            bar.update()
            if until is END and time.perf_counter() >= deadline:
                until = trainer.end_of_epoch()
    reason, epochs = trainer.stop_reason or "time", trainer.position.epoch
    joined = {column: np.concatenate(pieces) for column, pieces in curves.items()}
    return Result(
        network=trainer.network,
        epochs=epochs,
        stop_reason=reason,
        message=explain_stop(reason, epochs, training, trainer.best_epoch),
        errors=joined[0],
        validation_errors=joined.get(1),
        test_errors=joined.get(2),
        rates=joined.get(3),
        sample_errors=trainer.sample_errors,
        split=split,
        dataset=dataset,
        problem=problem,
        effective_weights=trainer.effective_weights,
        search=search,
    )
