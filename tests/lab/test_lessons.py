"""What each lesson's text claims."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bpsim import run_experiment
from bpsim.lab.experiment import Experiment
from bpsim.lab.lessons import lessons
from tests.oracle import flat


@pytest.mark.parametrize("name", [name for name in lessons() if name != "xor-solved"])
def test_stored_weights_are_those_of_the_seed(name):
    stored = Experiment.create(lesson=name)
    drawn = Experiment(stored.data, stored.design, stored.training)
    assert_allclose(flat(stored.starting_network().weights), flat(drawn.starting_network().weights), atol=1e-12)


def test_xor_rests_on_a_plateau_and_then_succeeds():
    run = run_experiment(lesson="xor")
    assert (run.network.sizes, run.stop_reason, run.scores["train"].accuracy) == ((2, 2, 2, 1), "goal", 1)
    assert run.errors[10:200].min() > 0.45


def test_xor_succeeds_from_about_one_start_in_twenty():
    reasons = [run_experiment(lesson="xor", seed=seed).stop_reason for seed in range(300)]
    assert 0.025 < reasons.count("goal") / 300 < 0.09


def test_xor_solved_gives_the_handouts_outputs():
    run = run_experiment(lesson="xor-solved", epochs=0)
    assert_allclose(run.predict(run.dataset.inputs).ravel(), [0.0219, 0.9769, 0.0239, 0.9768], atol=1e-3)


def test_sine_is_faster_with_an_adaptive_rate_and_fails_with_logsig():
    plain, adaptive = run_experiment(lesson="sine"), run_experiment(lesson="sine", method="adaptive")
    assert plain.stop_reason == adaptive.stop_reason == "goal"
    assert plain.errors[0] == adaptive.errors[0]
    assert adaptive.epochs < plain.epochs / 2
    trapped = run_experiment(lesson="sine", activations=["tansig", "logsig"])
    assert trapped.errors[-1] >= (np.minimum(trapped.dataset.targets, 0) ** 2).sum() > 4.9


def test_three_to_two_needs_its_scaling():
    assert run_experiment(lesson="three-to-two").scores["train"].r2 == pytest.approx(0.99, abs=0.007)
    assert run_experiment(lesson="three-to-two", scale_inputs="none").scores["train"].r2 < 0.7


@pytest.mark.parametrize("eta", [0.5, 0.9])
def test_three_to_two_as_printed_only_learns_to_answer_one(eta):
    run = run_experiment(lesson="three-to-two-printed", eta=eta)
    assert (run.epochs, run.network.bias, len(run.sample_errors)) == (1, False, 100)
    assert run.problem.samples.targets.min() >= 0.9998
    assert run.sample_errors[-1] < run.sample_errors[0] / 10
    assert run.scores["train"].r2 < 0
