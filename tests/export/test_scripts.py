"""The NumPy and MATLAB scripts are run, and must end where the engine did."""

import os
import re

import numpy as np
import pytest

from bpsim.data.dataset import Dataset
from bpsim.data.features import FEATURES
from bpsim.data.table import Table
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.trainer import END, Position
from bpsim.errors import InputError
from bpsim.export.formats import FORMATS
from bpsim.i18n import use_language
from bpsim.lab.experiments import experiment
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.session import weight_commands
from tests.engine.cases import GRADIENT_METHODS, SMOOTH
from tests.export.exported import OWN_DATA, exported, odd_table, run_matlab, run_numpy, run_octave, trained
from tests.lab.session.sessions import started

LESSONS = {
    "xor": {"lesson": "xor"},
    "sine": {"lesson": "sine"},
    "mazur": {"lesson": "mazur", "epochs": 3},
    "hagan": {"lesson": "hagan", "epochs": 3},
    "sine, adaptive": {"lesson": "sine", "method": "adaptive"},
    # All of it is 150,000 updates, which are slow in an interpreter.
    "three-to-two": {"lesson": "three-to-two"} | ({} if os.environ.get("BPSIM_WHOLE_LESSONS") else {"epochs": 50}),
    "three-to-two, as printed": {"lesson": "three-to-two-printed"},
}
PLAIN = {"method": "gd", "shuffle": False, "goal": 0, "epochs": 12, "eta": 0.05}
ADAPTIVE = PLAIN | {"method": "adaptive", "epochs": 40, "eta": 2}
SINE = {"dataset": "sine", "samples": 13, "noise": 0.2}
MOONS = {"dataset": "moons", "samples": 30, "patience": None}
UNEVEN = MOONS | {"samples": 17, "balance": True}
SETTINGS = {
    "mini-batch": PLAIN | SINE | {"batch_size": 5, "momentum": 0.9, "l1": 0.01, "l2": 0.02, "running_error": True},
    "batch": PLAIN | SINE | {"batch_size": None, "momentum": 0.5, "reduction": "sum", "running_error": True},
    "shuffled": PLAIN | SINE | {"batch_size": 3, "shuffle": True, "seed": 2**32 - 1, "running_error": True},
    "shuffled whole set": PLAIN | SINE | {"batch_size": 50, "shuffle": True, "error": "half_sse"},
    "relus": PLAIN | SINE | {"hidden": [4, 3, 2], "activations": ["relu", "leaky_relu", "purelin", "tansig"],
                             "scale_targets": "range", "scale_inputs": "standard", "batch_size": 2, "test": 0.2},
    "no biases": PLAIN | MOONS | {"bias": False, "l1": 0.01, "l2": 0.1, "features": list(FEATURES), "batch_size": 4,
                                  "reduction": "sum", "validation": 0.2, "test": 0},
    "one layer": PLAIN | MOONS | {"hidden": [], "activations": ["logsig"], "loss": "cross_entropy", "slope": 2},
    "softmax": PLAIN | {"dataset": "iris", "activations": ["logsig", "softmax"], "slope": 0.5, "batch_size": 32},
    "squared softmax": PLAIN | {"dataset": "iris", "loss": "squared", "batch_size": None, "eta": 1},
    "adaptive": ADAPTIVE | SINE | {"l1": 0.01, "l2": 0.02, "running_error": True, "ratio": 1.01, "momentum": 0},
    "adaptive, summed": ADAPTIVE | MOONS | {"loss": "cross_entropy", "reduction": "sum", "bias": False, "l1": 0.1,
                                            "l2": 0.1},
    "adaptive, softmax": ADAPTIVE | {"dataset": "iris", "eta": 20},
    "no half": PLAIN | SINE | {"loss": "sum_squares", "batch_size": 1, "shuffle": True, "eta": 0.02},
    "no half, softmax": ADAPTIVE | {"dataset": "iris", "loss": "sum_squares", "l2": 0.01, "epochs": 10},
    "no half, scg": SINE | {"method": "scg", "loss": "sum_squares", "epochs": 2},
    "perceptron": {"dataset": "and", "method": "perceptron"},
    "perceptron, xor": {"dataset": "xor", "method": "perceptron", "epochs": 20, "running_error": True},
    "perceptron, hardlims": {"dataset": "and", "activations": "hardlims", "balance": True, "shuffle": True},
    "perceptron, classes": {"dataset": "iris", "method": "perceptron", "epochs": 9, "bias": False, "eta": 0.3},
    "perceptron, balanced": UNEVEN | {"dataset": "blobs", "method": "perceptron", "activations": "hardlims",
                                      "epochs": 9, "validation": 0.3, "patience": 2},
    "direct": PLAIN | SINE | {"direct": True, "hidden": [3, 2], "batch_size": 5, "l1": 0.01, "l2": 0.1},
    "direct, adaptive": ADAPTIVE | MOONS | {"direct": True, "l1": 0.01, "l2": 0.1, "features": ["x1*x2"]},
    "direct, no biases": ADAPTIVE | MOONS | {"direct": True, "bias": False, "l2": 0.1},
    "dropout": PLAIN | SINE | {"dropout": 0.3, "hidden": [4, 3], "batch_size": 5, "shuffle": True, "seed": 2**32 - 1,
                               "running_error": True},
    "dropout, singly": PLAIN | SINE | {"dropout": 0.5, "batch_size": 1, "direct": True, "bias": False, "epochs": 4,
                                       "min_gradient": 1e-9},
    "dropout, whole set": PLAIN | MOONS | {"dropout": 0.2, "method": "adam", "batch_size": None, "direct": True},
    "dropout, probed": PLAIN | SINE | {"dropout": 0.2, "batch_size": None, "min_gradient": 0.1, "epochs": 200},
    "dropout, running": PLAIN | SINE | {"dropout": 0.2, "batch_size": None, "running_error": True},
    "dropout, shuffled whole set": PLAIN | SINE | {"dropout": 0.4, "batch_size": 50, "shuffle": True},
    "dropout, no hidden layer": PLAIN | MOONS | {"dropout": 0.4, "hidden": []},
    "dropout, images": {"dataset": "digits", "dropout": 0.2, "epochs": 1, "precision": "double"},
    "balanced": PLAIN | UNEVEN | {"batch_size": 4, "loss": "squared", "running_error": True},
    "balanced, adaptive": ADAPTIVE | UNEVEN | {"loss": "squared", "error": "half_sse", "direct": True},
    "balanced entropy": ADAPTIVE | UNEVEN | {"loss": "cross_entropy", "reduction": "sum"},
    "balanced softmax": ADAPTIVE | UNEVEN | {"dataset": "blobs", "classes": 3, "validation": 0.3, "patience": 2},
}  # fmt: skip
FOR_EVERY_METHOD = {
    "plain": SINE,
    "wide, frozen": SINE | {"hidden": [5, 3], "direct": True, "l2": 0.01, "running_error": True},
    "few weights": SINE | {"hidden": [1], "bias": False, "reduction": "sum", "min_gradient": 1e-3, "l2": 0.01},
    "classes, frozen": UNEVEN | {"dataset": "blobs", "samples": 31, "hidden": [2], "validation": 0.3, "patience": 2,
                                 "min_gradient": 1e-4},
}  # fmt: skip
STOPS = {
    "goal": PLAIN | SINE | {"goal": 100},
    "gradient": PLAIN | SINE | {"min_gradient": 0.1, "batch_size": 1, "epochs": 500},
    "validation": PLAIN | SINE | {"validation": 0.3, "patience": 3, "batch_size": 2, "eta": 0.2, "epochs": 500},
}
_BASE = PLAIN | SINE | {"batch_size": 4, "epochs": 5}
_POINTS = PLAIN | MOONS | {"epochs": 3}
_GAPS = Table.from_dataset(
    "gaps",
    Dataset(
        np.array([[0.1, np.nan, 0.5, 0.2, 0.9, 0.7], [0.3, 0.4, 0.1, 0.8, 0.6, 0.2]]).T, np.sin(np.arange(6.0))[:, None]
    ),
)
EFFECTS = {
    name: (before, value)
    for before, values in [
        (_BASE, {"samples": 9, "noise": 0.4, "frequency": 2, "data_seed": 7, "validation": 0.3, "test": 0.3}),
        (_BASE, {"scale_inputs": "standard", "scale_targets": "range", "hidden": [2, 2], "activations": "relu"}),
        (_BASE, {"bias": False, "init": "he", "init_range": 0.1, "seed": 9, "method": "adam", "eta": 0.01}),
        (_BASE, {"momentum": 0.3, "batch_size": 2, "shuffle": True, "reduction": "sum", "l1": 0.1, "l2": 0.1}),
        (_BASE, {"error": "sse", "running_error": True, "goal": 100, "epochs": 2, "time_limit": 100}),
        (_BASE, {"min_gradient": 100, "dropout": 0.25, "precision": "single"}),
        (_BASE | {"init": "ga"}, {"population": 5, "generations": 2}),
        (PLAIN | {"dataset": "xor"}, {"dataset": "sine", "slope": 2, "loss": "cross_entropy"}),
        (_POINTS, {"features": ["x1*x2"], "direct": True}),
        (PLAIN | {"dataset": "and"}, {"balance": True}),
        (_BASE | {"test": 0.3}, {"split": "ordered"}),
        (PLAIN | {"table": _GAPS, "epochs": 3}, {"missing": "drop", "lags": 2}),
        (PLAIN | {"dataset": "parity"}, {"bits": 2}),
        (PLAIN | {"dataset": "blobs", "epochs": 2}, {"classes": 5}),
        (ADAPTIVE | SINE, {"increase": 1.2, "decrease": 0.4, "ratio": 3}),
        (STOPS["validation"] | {"patience": None, "epochs": 60}, {"patience": 3}),
    ]
    for name, value in values.items()
}
"""For each setting: other settings, and a value that makes a difference beside them."""


@pytest.fixture(params=[run_numpy, run_matlab], ids=["numpy", "matlab"])
def run(request, tmp_path):
    return lambda session: request.param(session.run.record(), tmp_path)


def assert_close(found, expected, within=1e-8):
    np.testing.assert_allclose(np.ravel(found), np.ravel(expected), rtol=0, atol=within)


def assert_same_network(script, session, within=1e-8):
    for found, expected in zip(script.weights, session.network.weights, strict=True):
        assert_close(found, expected, within)
    assert_close(script.outputs, session.snapshot().outputs[np.concatenate(session.experiment.problem.split)], within)


def assert_repeats(script, session, within=1e-8):
    assert "It repeats the run" in script.source
    assert_same_network(script, session, within)
    assert_close(script.errors, session.run.curve.first[:, 0], within)
    assert f"Epochs: {session.run.position.epoch}\n" in script.printed


def assert_only_answers(script, session, reason):
    assert reason in script.source and "does not train" in script.source
    assert len(script.errors) == 0
    assert_same_network(script, session)


@pytest.mark.parametrize("name", LESSONS | SETTINGS)
def test_the_run_is_repeated(run, name):
    session = trained(**(LESSONS | SETTINGS)[name])
    assert session.run.position.epoch > 0
    assert_repeats(run(session), session)


@pytest.mark.parametrize("name", SMOOTH)
def test_every_activation_is_exported(run, name):
    layers = ["tansig" if ACTIVATIONS[name].whole_layer else name, name]
    session = trained(
        **PLAIN | {"dataset": "iris", "loss": "squared", "activations": layers, "slope": 1.5, "epochs": 2}
    )
    assert_repeats(run(session), session)


@pytest.mark.parametrize("case", FOR_EVERY_METHOD)
@pytest.mark.parametrize("name", GRADIENT_METHODS)
def test_every_method_is_repeated(run, name, case):
    settings = {"method": name, "epochs": 8, "goal": 0, "loss": "squared", "l2": 0} | FOR_EVERY_METHOD[case]
    session = started(**settings | ({"l2": 0} if GRADIENT_METHODS[name].sets_penalty else {}))
    if "frozen" in case:
        session.edit({Weight(0, 1, 1): 0.25}, freeze=True)
    session.run.run_to(END)
    assert session.run.position.epoch > 0
    # scg divides a difference of gradients by 5e-5, and with it their rounding.
    assert_repeats(run(session), session, 1e-6 if name == "scg" else 1e-8)


@pytest.mark.parametrize("until", [Position(1, 3), END])
def test_a_perceptron_with_a_frozen_weight(run, until):
    session = started(dataset="or", method="perceptron")
    session.edit({Weight(0, 0, 0): -0.25}, freeze=True)
    session.run.run_to(until)
    assert_repeats(run(session), session)


def test_a_script_for_many_images_is_small_and_answers_with_all_neurons(run):
    session = trained(dataset="mnist", hidden=[16], dropout=0.3, epochs=1)
    script, problem = run(session), session.experiment.problem
    rows = [next(row for row in problem.split.test if problem.labels[row] == digit) for digit in range(10)]
    assert len(script.source) < 500_000 and len(script.printed) < 1000
    assert_close(script.outputs, session.snapshot().outputs[rows], 1e-6)


def test_lm_with_thousands_of_weights(run):
    session = trained(**SINE | {"method": "lm", "hidden": [50, 50], "epochs": 3, "goal": 0})
    assert_repeats(run(session), session)


@pytest.mark.parametrize("name", OWN_DATA)
def test_the_defaults_for_users_data_are_repeated(run, name):
    session = trained(**OWN_DATA[name] | {"epochs": 6})
    assert session.experiment.training.shuffle and session.run.position.epoch == 6
    assert_repeats(run(session), session)


@pytest.mark.parametrize("init", ["ga", "pso"])
def test_a_script_starts_from_the_result_of_a_search(run, init):
    session = trained(**PLAIN | SINE | {"init": init, "population": 6, "generations": 3})
    script = run(session)
    assert "does not repeat the search" in script.source
    assert_repeats(script, session)


@pytest.mark.parametrize(
    "settings",
    [OWN_DATA["logarithm"] | {"method": "rprop", "epochs": 2}, SINE | {"method": "scg", "epochs": 41, "goal": 0}],
)
def test_a_run_that_rounding_decides_is_admitted(settings):
    record = trained(**settings).run.record()
    caveat = FORMATS["numpy"].caveat(record)
    assert "results can differ" in caveat and caveat in FORMATS["numpy"].write(record)
    assert not FORMATS["pytorch"].caveat(record)


@pytest.mark.parametrize("kind", ["matlab", "matlab-gbk"])
def test_a_chinese_script_survives_being_read_as_gbk(kind, tmp_path):
    table = odd_table()
    session = trained(table=table, epochs=2, hidden=[2])
    use_language("zh")
    try:
        path = exported(kind, session.run.record(), tmp_path)
    finally:
        use_language("en")
    as_read = path.read_bytes().decode("gbk", "replace")
    assert ("学习率" in as_read) == (kind == "matlab-gbk")
    # The worst decoder takes any byte after a first one, even a line break.
    assert kind == "matlab-gbk" or not re.search(rb"[\x80-\xff]\n", path.read_bytes())
    path.write_text(as_read, encoding="utf-8")
    script = run_octave(path)
    assert script.names[1] == list(table.dataset.input_names) and "训练" in script.printed
    assert_same_network(script, session)


def _outcome(session):
    return session.run.curve.first[:, 0].tolist(), session.snapshot().outputs.tolist()


@pytest.mark.parametrize("name", experiment.SETTINGS)
def test_a_script_knows_every_setting(run, name):
    """A new setting fails here until `EFFECTS` shows it changing a run, and the scripts follow that change."""
    before, value = EFFECTS[name]
    session = trained(**before | {name: value})
    assert name == "time_limit" or _outcome(session) != _outcome(trained(**before)), "it changes nothing"
    script = run(session)
    assert_repeats(script, session, 1e-4 if name == "precision" else 1e-8)
    assert ("single precision" in script.source) == (name == "precision")


@pytest.mark.parametrize("reason", STOPS)
def test_a_stop_rule_ends_the_script_too(run, reason):
    session = trained(**STOPS[reason])
    assert session.run.stop_reason == reason
    script = run(session)
    assert f"epochs = {STOPS[reason]['epochs']}" in script.source
    assert_repeats(script, session)


def test_the_errors_and_accuracies_of_the_parts_are_printed(run):
    session = trained(**SETTINGS["softmax"])
    printed, end = [line.split() for line in run(session).printed.splitlines()], session.snapshot()
    assert_close([float(line[2]) for line in printed if line[1:2] == ["cross_entropy"]], end.errors[:3])
    accuracies = [f"{end.scores[part].accuracy:.1%}" for part in ("train", "validation", "test")]
    assert [line[2] for line in printed if line[1:2] == ["accuracy"]] == accuracies


@pytest.mark.parametrize(("batch_size", "position"), [(1, (0, 1)), (3, (4, 7)), (None, (2, 5))])
def test_a_run_that_is_paused_within_an_epoch(run, batch_size, position):
    session = trained(Position(*position), **PLAIN | SINE | {"batch_size": batch_size, "shuffle": batch_size == 3})
    assert session.run.position == position
    assert_repeats(run(session), session)


def test_what_is_changed_before_or_after_training_is_no_obstacle(run):
    session = started(lesson="xor", method="adam")
    session.edit({Weight(0, 1, 2): 0.25}, freeze=True)
    session.change(method="gd", eta=0.3, momentum=0.5, epochs=9, goal=0)
    session.run.run_to(END)
    session.change(method="rprop")
    assert_repeats(run(session), session)


def test_training_on_past_a_goal_is_repeated(run):
    session = trained(lesson="sine", goal=5)
    assert session.run.stop_reason == "goal"
    session.change(goal=2)
    session.run.run_to(END)
    assert_repeats(run(session), session)


@pytest.mark.parametrize(
    ("position", "change", "trains_on"),
    [
        (Position(3), lambda session: session.change(eta=0.2), True),
        (Position(3), lambda session: weight_commands.freeze(session, [Weight(0, 0, 0)], True), True),
        (Position(3), lambda session: session.edit({Weight(0, 0, 0): 2.0}), False),
        (Position(3, 2), lambda session: session.change(batch_size=2), False),
    ],
    ids=["setting", "frozen", "edit", "epoch begun again"],
)
def test_a_run_that_was_changed_gives_the_trained_network(run, position, change, trains_on):
    session = trained(position, lesson="xor")
    change(session)
    if trains_on:
        session.run.run_to(Position(6))
    assert_only_answers(run(session), session, "changed on the way")


def test_odd_names_stay_text(run):
    table = odd_table()
    session = trained(table=table, **PLAIN | {"epochs": 2, "hidden": [2]})
    script, dataset = run(session), table.dataset
    assert script.names == [[table.name], list(dataset.input_names), list(dataset.target_names), list(dataset.classes)]
    for text in (table.name, ", ".join(dataset.input_names), ", ".join(dataset.classes)):
        assert text in script.printed
    assert_repeats(script, session)


def test_data_at_the_limit_is_all_there(run):
    session = trained(**PLAIN | SINE | {"samples": 100_000, "epochs": 1, "batch_size": None})
    assert_repeats(run(session), session)


def test_data_past_the_limit_is_left_out(run):
    session = trained(**PLAIN | SINE | {"samples": 100_001, "epochs": 1, "test": 0.2})
    script = run(session)
    assert "more than 200,000 numbers" in script.source and len(script.source) < 5000
    assert_close(script.outputs, session.snapshot().outputs[session.experiment.problem.split.train[:10]])


@pytest.mark.parametrize("kind", ["numpy", "matlab"])
def test_a_network_past_the_limit_is_refused(kind):
    with pytest.raises(InputError, match="200,000 weights"):
        FORMATS[kind].write(started(dataset="xor", hidden=[450, 450], method="gd").run.record())


@pytest.mark.parametrize("kind", ["numpy", "matlab"])
def test_a_script_has_only_what_its_run_needs(kind):
    source = FORMATS[kind].write(started(lesson="xor").run.record())
    assert source.isascii() and len(source.splitlines()) < 190
    assert not [word for word in ("momentum", "tansig", "gain", "validation", "trial", "l2") if word in source]


@pytest.mark.parametrize("name", OWN_DATA)
def test_a_script_that_cannot_train_still_predicts_users_data(run, name):
    session = trained(Position(3), **OWN_DATA[name] | {"epochs": 6})
    session.edit({Weight(0, 0, 0): 2.0})
    assert_only_answers(run(session), session, "changed on the way")
