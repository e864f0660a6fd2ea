"""Layers large enough for bands, with skipped zeros, threads and single precision."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bpsim.engine import sparse_rows
from bpsim.engine.inspection import Inspection
from bpsim.engine.network_settings import Design
from bpsim.engine.runtime.threads import THREADS_VARIABLE
from bpsim.engine.samples import Samples
from bpsim.engine.search import Search
from bpsim.engine.trainer import Position, Trainer
from bpsim.engine.training_settings import Training
from tests.engine.cases import HIDDEN, WIDTHS, finish, outcome, problem, trainer_for
from tests.memory import peak_bytes
from tests.oracle import Oracle, flat

SHAPES = [(784, 30, 10), (301, 140, 3), (130, 330, 257, 2), (1000, 520, 1), (2000, 11), (20, 900, 45)]
SETTINGS = [
    {"batch_size": 10, "eta": 0.05},
    {"batch_size": 1, "eta": 0.01},
    {"batch_size": 32, "method": "adam", "eta": 0.001, "l2": 1e-3},
    {"batch_size": 140, "momentum": 0.5, "running_error": True},
    {},
    {"method": "adaptive", "momentum": 0.5, "eta": 0.1},
]


def pixels(sizes, rows=161, filled=0.2, direct=False):
    network, inputs, targets = problem(sizes, ["tansig"] * (len(sizes) - 2) + ["logsig"], rows, direct=direct)
    inputs *= np.random.default_rng(1).random(inputs.shape) < filled
    inputs[3] *= filled == 1
    return network, inputs, targets


def trained(case, until=None, work=None, **settings):
    trainer = trainer_for(*case, **{"epochs": 2} | settings)
    finish(trainer, until or Position(99), work)
    return trainer


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("filled", [0.2, 1])
@pytest.mark.parametrize("sizes", SHAPES, ids=str)
def test_both_precisions_follow_the_oracle(sizes, filled, settings):
    network, inputs, targets = case = pixels(sizes, 23 if settings.get("batch_size") == 1 else 161, filled)
    weights, errors, _rates, _losses = Oracle(network, epochs=2, **settings).train(inputs, targets)
    moved = np.linalg.norm(weights - flat(network.weights))
    for precision, share in (("double", 1e-9), ("single", 2e-3)):
        trainer = trained(case, precision=precision, **settings)
        assert any(trainer.space.bands) and trainer.space.job["sparse"] == (filled < 1 and trainer.space.bands[0] > 0)
        assert np.linalg.norm(flat(trainer.network.weights) - weights) < share * moved
        assert trainer.errors[0] == pytest.approx(errors[-1], rel=share)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("batch_size", [1, 7, None])
def test_small_layers_in_single_precision(width, batch_size):
    for name, loss in zip(HIDDEN, ["cross_entropy", "squared"] * len(HIDDEN), strict=False):
        network, inputs, targets = case = problem((3, width, 5, width + 1), [name, name, "softmax"], 20, direct=True)
        expected = Oracle(network, epochs=2, batch_size=batch_size, loss=loss).train(inputs, targets)[0]
        trainer = trained(case, precision="single", batch_size=batch_size, loss=loss)
        assert_allclose(flat(trainer.network.weights), expected, atol=2e-5)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 50, "shuffle": True}, {"method": "lm"}], ids=str)
@pytest.mark.parametrize(("sizes", "direct"), [((700, 30, 1), False), ((700, 30, 1), True), ((40, 3, 2), False)])
@pytest.mark.parametrize("filled", [0.2, 1])
def test_single_pixels_train_in_double_precision_as_their_copy_would(filled, sizes, direct, settings):
    network, inputs, targets = pixels(sizes, filled=filled, direct=direct)
    both = inputs.astype(np.float32), inputs.astype(np.float32).astype(float)
    narrow, wide = (trained((network, each, targets), **settings) for each in both)
    assert np.array_equal(flat(narrow.network.weights), flat(wide.network.weights))
    narrow, wide = (Inspection(network, each.samples, each.training) for each in (narrow, wide))
    assert np.array_equal(narrow.errors_along(3, np.arange(3.0)), wide.errors_along(3, np.arange(3.0)))


def test_single_pixels_are_never_copied_in_double_precision():
    network, inputs, targets = pixels((784, 4, 1), rows=4000, filled=1)
    samples = Samples(inputs.astype(np.float32), targets)
    assert peak_bytes(lambda: Inspection(network, samples, Training())) < inputs.nbytes / 4


@pytest.mark.parametrize("init", ["ga", "pso"])
def test_a_search_holds_few_copies_of_its_population(init):
    network, inputs, targets = pixels((784, 30, 1), rows=10)
    samples, design = Samples(inputs, targets), Design(init=init, population=100, generations=2)
    assert peak_bytes(lambda: Search(network, samples, design).finish()) < 3.5 * 100 * 8 * network.weight_count


@pytest.mark.parametrize(("method", "direct"), [("lm", False), ("scg", False), ("rprop", False), ("gd", True)])
def test_what_needs_whole_rows_still_gets_them(method, direct):
    network, inputs, targets = case = pixels((700, 30, 1), 12, direct=direct)
    if method == "lm":  # the oracle's square matrix would be huge
        assert trained(case, method=method).errors[0] < 0.01 * trained(case, epochs=0).errors[0]
    else:
        expected = Oracle(network, method, epochs=2).train(inputs, targets)[0]
        assert_allclose(flat(trained(case, method=method).network.weights), expected, atol=1e-7)


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("settings", SETTINGS[:4], ids=str)
@pytest.mark.parametrize("sizes", SHAPES[1:4], ids=str)
def test_threads_slices_and_skipping_change_no_bit(monkeypatch, sizes, settings, precision):
    case, outcomes = pixels(sizes, direct=sizes[-1] == 3), []
    for threads, work, most_filled in ((1, None, 0.3), (2, 37, 0.3), (3, None, 0.0), (8, 500, 0.3)):
        monkeypatch.setenv(THREADS_VARIABLE, str(threads))
        monkeypatch.setattr(sparse_rows, "_MOST_FILLED", most_filled)
        trainer = trained(case, work=work, precision=precision, shuffle=True, dropout=0.2, **settings)
        outcomes.append(outcome(trainer))
    assert all(each == outcomes[0] for each in outcomes)


@pytest.mark.parametrize("sizes", [(5, 3, 2), SHAPES[1]], ids=str)
def test_a_single_precision_run_goes_on_from_its_state_and_changes_precision(sizes):
    case, settings = pixels(sizes), {"method": "adam", "batch_size": 32, "shuffle": True, "precision": "single"}
    half = trained(case, Position(1, 70), **settings)
    resumed = Trainer(case[0], half.samples, half.training, state=half.state())
    finish(resumed)
    assert outcome(resumed) == outcome(trained(case, **settings))
    changed = trained(case, Position(1), **settings)
    changed.configure(trained(case, Position(0), **settings | {"precision": "double"}).training)
    finish(changed)
    assert changed.space.precision.name == "double" and changed.errors[0] == pytest.approx(resumed.errors[0], rel=1e-3)


def test_single_precision_diverges_cleanly():
    case = problem((3, 4, 2), ["purelin"], 20)
    trainer = trained(case, precision="single", eta=1e4, batch_size=1, epochs=50)
    assert trainer.stop_reason == "diverged"
    assert np.isfinite(flat(trainer.network.weights)).all() and np.isfinite(trainer.sample_errors).all()


def test_one_row_is_answered_as_it_is_among_many():
    network, inputs, _targets = pixels(SHAPES[2])
    assert network.predict(inputs[5]).tolist() == network.predict(inputs)[5:6].tolist()
