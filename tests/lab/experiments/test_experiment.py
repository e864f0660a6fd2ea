import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bpsim import InputError
from bpsim.data.choice import DataChoice
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.problem import prepare
from bpsim.lab.experiments.weight_edits import Weight, edited


def test_settings_survive_json():
    experiment = Experiment.create(dataset="moons", hidden=[4, 2], features=["x1x2"], method="adam")
    assert Experiment.create(**json.loads(json.dumps(experiment.settings))) == experiment


@pytest.mark.parametrize("change", [{"seed": 3}, {"hidden": [3]}, {"features": ["x1x2"]}, {"dataset": "sine"}])
def test_a_lessons_weights_give_way_when_they_cannot_apply(change):
    lesson = Experiment.create(lesson="xor-solved")
    assert lesson.with_settings(eta=0.1, slope=2).weights == lesson.weights
    changed = lesson.with_settings(**change)
    assert changed.weights is None
    assert changed.starting_network().sizes == changed.sizes


@pytest.mark.parametrize("neuron", [0, 1])
def test_an_edit_to_any_neuron_departs_from_the_seed(neuron):
    drawn = Experiment.create(dataset="xor")
    network = drawn.starting_network()
    assert not drawn.starting_from(network, frozenset()).departs_from_seed
    assert drawn.starting_from(edited(network, {Weight(0, neuron, 1): 5}), frozenset()).departs_from_seed


def test_activations_follow_the_layers():
    sine = Experiment.create(lesson="sine")
    assert sine.with_settings(hidden=[3, 3]).design.activations == ("tansig", "tansig", "purelin")
    assert sine.with_settings(hidden=[]).design.activations == ("purelin",)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dataset": "xor", "lesson": "xor"}, "not both"),
        ({"lesson": "nor"}, "no lesson 'nor'"),
        ({"test": 0.2}, "truth table"),
        ({"dataset": "iris", "features": ["x1x2"]}, "two inputs"),
        ({"dataset": "digits", "hidden": [40], "method": "lm"}, "2,000"),
        ({"lesson": "sine", "loss": "cross_entropy"}, "probabilities"),
        ({"lesson": "sine", "validation": 0.5, "test": 0.5}, "none of the 21 rows"),
    ],
)
def test_refuses(settings, cause):
    with pytest.raises(InputError, match=cause):
        Experiment.create(**settings)


@pytest.mark.parametrize(("output", "span"), [("logsig", (0.1, 0.9)), ("tansig", (-0.8, 0.8)), ("purelin", (-1, 1))])
def test_scaling_is_fitted_on_training_rows_only(output, span):
    choice = DataChoice("surface", 40, features=("x1^2",), test=0.8, scale_inputs="range", scale_targets="range")
    problem = prepare(choice, output)
    inputs, targets = problem.samples.inputs, problem.samples.targets
    assert_allclose([inputs[:8].min(axis=0), inputs[:8].max(axis=0)], [[-1] * 3, [1] * 3])
    assert_allclose([targets[:8].min(), targets[:8].max()], span)
    assert np.abs(inputs[8:]).max() > 1
    assert_allclose(problem.target_scaling.undo(targets[8:]), problem.dataset.targets[problem.split.test])
