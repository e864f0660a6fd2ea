"""The presets on a few seeds. `python -m tests.benchmarks.presets` measures them on many."""

import statistics
from itertools import product

import numpy as np
import pytest

import bpsim
from bpsim.data.builtin import DATASETS
from bpsim.data.dataset import Dataset
from bpsim.data.table import Table
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.experiments.own_data_defaults import candidates, usual_data
from tests.engine.cases import GRADIENT_METHODS

STARTS = [{"dataset": name} for name in DATASETS] + [{"lesson": name} for name in lessons() if name != "perceptron"]
COURSE = [name for name, lesson in lessons().items() if lesson.group == "course"]
# Their runs take far longer than the others.
PICTURES = ("digits", "mnist")


def runs(count, **settings):
    return [bpsim.run_experiment(seed=seed, **settings) for seed in range(1, count + 1)]


def assert_good_fit(run, dataset):
    assert run.stop_reason == "goal"
    for score in run.scores.values():
        if DATASETS[dataset].truth_table:
            assert score.accuracy == 1
        elif run.dataset.classes:
            assert score.accuracy >= 0.9
        else:
            assert score.r2_by_output.min() > (0.97 if dataset == "surface" else 0.98)


@pytest.mark.parametrize("dataset", DATASETS)
def test_own_settings_fit_well_and_give_something_to_watch(dataset):
    results = runs(1 if dataset in PICTURES else 5, dataset=dataset)
    for run in results:
        assert_good_fit(run, dataset)
    median = statistics.median(run.epochs for run in results)
    assert median >= {"digits": 50, "mnist": 20}.get(dataset, 150)
    # The limit is about ten medians, but the median of so few runs is rough.
    assert Experiment.create(dataset=dataset).training.epochs <= 15 * median


@pytest.mark.parametrize(
    ("dataset", "option", "values"),
    [("parity", "bits", range(2, 6)), ("blobs", "classes", range(2, 6))]
    + [
        (name, "data_seed", range(1, 4)) for name in DATASETS if name not in PICTURES and not DATASETS[name].truth_table
    ],
)
def test_other_data(dataset, option, values):
    for value in values:
        assert_good_fit(bpsim.run_experiment(dataset=dataset, **{option: value}), dataset)


# An epoch of lm or br on the digits takes a second, and br takes the few rows of a parity for noise.
_LEFT_OUT = {("digits", "lm"), ("digits", "br"), ("xor", "br"), ("parity", "br")}
# mnist has too many weights for lm and br, and adaptive takes seconds.
_LEFT_OUT |= {("mnist", "lm"), ("mnist", "br"), ("mnist", "adaptive")}


@pytest.mark.parametrize(("dataset", "method"), [x for x in product(DATASETS, GRADIENT_METHODS) if x not in _LEFT_OUT])
def test_every_method_usually_works(dataset, method):
    results = runs(1 if dataset in PICTURES else 3, dataset=dataset, method=method)
    assert np.mean([run.stop_reason == "goal" for run in results]) > 0.5


@pytest.mark.parametrize("start", STARTS, ids=str)
def test_switching_leaves_no_trace(start):
    original = Experiment.create(**start)
    methods = [method for method in GRADIENT_METHODS if not original.refusal(method=method)]
    assert len(methods) >= len(GRADIENT_METHODS) - 2 * (original.data.dataset == "mnist")
    for first, second in product(methods, repeat=2):
        switched = original.with_settings(method=first).with_settings(method=second)
        assert switched == original.with_settings(method=second)
        assert switched.with_settings(method=original.training.method) == original


@pytest.mark.parametrize(("lesson", "method"), list(product(COURSE, GRADIENT_METHODS)))
def test_a_lesson_keeps_its_terms_and_still_works(lesson, method):
    original = Experiment.create(lesson=lesson)
    switched = original.with_settings(method=method)
    for name in ("goal", "epochs", "error", "running_error", "reduction", "loss"):
        assert switched.settings[name] == original.settings[name]
    assert switched.weights == original.weights
    run = bpsim.run_experiment(lesson=lesson, method=method)
    if (original.data.dataset, method) in _LEFT_OUT:
        assert run.effective_weights < 1
    elif original.training.goal:
        assert run.stop_reason == "goal"
    elif lesson == "three-to-two":
        assert run.scores["train"].r2 > 0.98
    else:
        assert run.stop_reason == "epochs"


def test_the_sine_lesson_switches_to_the_handouts_trainbpx():
    training = Experiment.create(lesson="sine", method="trainbpx").training
    assert (training.eta, training.momentum, training.batch_size) == (0.01, 0.9, None)


@pytest.mark.parametrize("method", ["lm", "scg", "br"])
def test_the_fitting_methods_suit_a_table_of_classes(method, tmp_path):
    data = bpsim.load_dataset("iris")
    np.savetxt(tmp_path / "own.csv", np.column_stack([data.inputs, data.labels]), delimiter=",", fmt="%g")
    assert bpsim.run_experiment(data=tmp_path / "own.csv", method=method).scores["test"].accuracy > 0.9


def test_a_default_network_too_large_for_lm_shrinks_but_a_chosen_one_is_refused():
    values = np.random.default_rng(0).normal(size=(3000, 41))
    table = Table.from_dataset("own", Dataset(values[:, :40], values[:, 40:]))
    wide = Experiment.plain(table, **candidates(usual_data(table, {}))[-1])
    assert wide.design.hidden == (64, 32)
    assert wide.with_settings(method="lm").design.hidden == (16, 8)
    assert "at most 2,000" in wide.with_settings(hidden=[70]).refusal(method="lm")
