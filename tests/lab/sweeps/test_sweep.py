"""Sweeps, against single runs, SciPy and the rates that the XOR handout is known to have."""

import statistics
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from bpsim import InputError, run_experiment
from bpsim.engine.trainer import END
from bpsim.lab.api.sweep import run_sweep
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight, weight_value
from bpsim.lab.project import open_project, save_project
from bpsim.lab.runs.run import Run
from bpsim.lab.runs.trial import MARKS, run_trial, with_seed
from bpsim.lab.session import sweep_commands
from bpsim.lab.sweeps.cell import wilson_interval
from bpsim.lab.sweeps.grid import OFFERED, parse_values, suggested, value_text
from bpsim.lab.sweeps.runner import SweepRunner, plan
from tests.lab.project.work import as_array, as_member, contents, pack, unpack
from tests.lab.session.sessions import METHODS, SMALL, started, train_to


def results(sweep):
    return contents([(cell.settings, cell.trials) for cell in sweep.cells])


def test_the_xor_handout_seldom_succeeds():
    slow, fast = run_sweep(lesson="xor", vary={"eta": [0.8, 0.96]}, seeds=1000).cells
    assert len(slow.trials) == len(fast.trials) == 1000
    assert slow.interval[0] < 0.05 < slow.interval[1] and fast.interval[0] < 0.11 < fast.interval[1]


@pytest.mark.parametrize("method", METHODS)
def test_a_trial_ends_as_a_run_does(method):
    experiment = Experiment.create(**SMALL, **METHODS[method], test=0.25, epochs=300, seed=5)
    trial, run = run_trial(experiment), Run(experiment)
    run.run_to(END)
    assert (trial.stop_reason, trial.epochs) == (run.stop_reason, run.position.epoch)
    assert (trial.error, trial.test_error) == (run.trainer.errors[0], run.trainer.errors[2])
    np.testing.assert_allclose(trial.curve, run.curve.first[MARKS[trial.epochs >= MARKS], 0], rtol=1e-6)


def test_a_cell_sums_up_single_runs():
    settings = {"dataset": "iris", "test": 0.2, "method": "adam", "epochs": 150, "goal": 0.3}
    cell = run_sweep(**settings, seeds=9, seed=4).cells[0]
    runs = [run_experiment(**settings, seed=seed) for seed in range(4, 13)]
    lengths = [run.epochs for run in runs if run.stop_reason == "goal"]
    assert cell.reached_goal == len(lengths) > 1
    assert cell.spread("epochs") == pytest.approx(statistics.quantiles(lengths, method="inclusive"))
    assert cell.spread("error").median == statistics.median(run.errors[-1] for run in runs)
    assert [trial.test_score for trial in cell.trials] == [run.scores["test"].accuracy for run in runs]
    epochs, (_low, median, _high) = cell.band
    expected = [
        statistics.median(run.errors[min(epoch, run.epochs) - run.epochs - 1] for run in runs) for epoch in epochs[1:]
    ]
    np.testing.assert_allclose(median[1:], expected, rtol=1e-6)


@pytest.mark.parametrize(("successes", "runs"), [(0, 1), (1, 1), (0, 50), (96, 2000), (7, 9), (100, 100)])
def test_the_interval_is_wilsons(successes, runs):
    assert wilson_interval(successes, runs) == pytest.approx(binomtest(successes, runs).proportion_ci(method="wilson"))


def test_neither_threads_nor_a_time_limit_change_a_result():
    vary = {"method": ["gd", "lm", "adam"], "noise": [0.1, 0.3]}
    alone = run_sweep(**SMALL, epochs=150, vary=vary, seeds=4, threads=1)
    assert results(run_sweep(**SMALL, epochs=150, vary=vary, seeds=4, threads=5, time_limit=0.001)) == results(alone)
    assert alone.done == 24 and {each.training.epochs for each in alone.experiments} == {150}


def test_each_seed_draws_afresh_but_cut_weights_stay_cut():
    session, cut = started(lesson="xor-solved"), Weight(0, 1, 2)
    session.change(goal=0)
    train_to(session, 2)
    session.edit({cut: 0}, freeze=True)
    base = sweep_commands.base_for(session)
    one, other = (with_seed(base, seed).starting_network() for seed in (1, 2))
    assert (one.weights[1] != other.weights[1]).all()
    for cell in run_sweep(base, {"init": ["uniform", "he"]}, 1, epochs=5).cells:
        record = sweep_commands.repeat(cell, cell.trials[0], lambda _share: None)
        assert weight_value(Run.resumed(record).trainer.network, cut) == 0
        assert record.curve.last[0] == cell.trials[0].error


def test_a_cell_that_cannot_work_says_why_and_the_rest_run():
    sweep = run_sweep(dataset="xor", epochs=5, vary={"method": ["gd", "lm"], "batch_size": [1, None]}, seeds=2)
    assert [len(cell.trials) for cell in sweep.cells] == [2, 2, 0, 2] and sweep.complete
    assert ["batch size of 1" in row[-1] for row in sweep.table()[1]] == [False, False, True, False]


def test_the_hidden_activation_leaves_the_output_alone():
    sweep = plan(Experiment.create(dataset="sine"), {"activation": ["relu"], "hidden": [[4, 4]]})
    assert sweep.experiments[0].design.activations == ("relu", "relu", "purelin")


def test_leaving_stops_endless_runs():
    with SweepRunner(plan(Experiment.create(dataset="xor", goal=0, epochs=10**12, hidden=[]), {}, 5)) as runner:
        assert not runner.wait(0.02)
    assert runner.wait(0) and runner.so_far().done == 0


@pytest.mark.parametrize(
    ("asked", "complaint"),
    [
        ({"vary": {"eta": [1, 2]}, "seeds": 10001}, "at most 20,000 runs"),
        ({"vary": {"eta": range(1, 10**12)}}, "at most 20 values"),
        ({"vary": {"eta": [1], "momentum": [0], "l2": [0]}}, "at most 2 settings"),
        ({"vary": {"eta": []}}, "List the values of eta"),
        ({"vary": {"seed": [1]}}, "cannot vary 'seed'"),
        ({"vary": {"eta": [1, 2]}, "method": "lm"}, "eta has no effect"),
        ({"vary": {"batch_size": [1, 2]}, "method": "lm"}, "batch size of 1"),
        ({"seeds": 0}, "seeds must be"),
    ],
)
def test_refusals(asked, complaint):
    with pytest.raises(InputError, match=complaint):
        run_sweep(dataset="xor", **asked)


def test_lists_of_values():
    assert parse_values("hidden", "none，2, 4 x 4 3×2x1,2") == ((), (2,), (4, 4), (3, 2, 1))
    assert parse_values("activations", "relu+softmax,tanh") == (("relu", "softmax"), ("tansig",))
    assert parse_values("batch_size", "1,100,all") == (1, 100, None)
    for name in OFFERED:
        values = suggested(Experiment.create(dataset="spirals"), name)
        assert len(values) > 1 and parse_values(name, ", ".join(value_text(name, each) for each in values)) == values


def test_sweeps_stay_on_the_shelf_and_show_with_their_own_data():
    session = started(dataset="xor", epochs=3)
    sweeps = [run_sweep(session.experiment, seeds=1) for _each in range(8)]
    for sweep in sweeps:
        session.shelve(sweep)
    session.load(dataset="sine")
    assert not session.findings
    session.load(dataset="xor")
    assert list(session.findings.sweeps) == sweeps


@pytest.fixture
def saved(tmp_path):
    session = started(**SMALL, test=0.25, epochs=40, method="gd")
    whole = run_sweep(session.experiment, {"eta": [0.01, 1e9], "hidden": [[], [2, 2]]}, 3, seed=7)
    partial = run_sweep(session.experiment, {"method": ["gd", "lm"], "batch_size": [2]}, 2)
    session.shelve(whole)
    session.shelve(replace(partial, seeds=range(1, 9)))
    save_project(tmp_path / "a.bpsim", session.project())
    return session.findings.sweeps, tmp_path / "a.bpsim"


def test_sweeps_come_back_from_a_project(saved):
    sweeps, path = saved
    assert sweeps[0].cells[-1].trials[0].stop_reason == "diverged"
    assert contents(open_project(path).findings.sweeps) == contents(sweeps)


@pytest.mark.parametrize("damage", ["seeds", "cells", "values", "results", "curves"])
def test_a_damaged_sweep_is_refused(saved, damage):
    document, members = unpack(path := saved[1])
    entry = document["shelf"][0]
    if damage in ("results", "curves"):
        members[entry[damage]] = as_member(as_array(members[entry[damage]]) * np.float32("nan"))
    elif damage == "values":
        entry["varied"][0]["values"][0] = {"a": 1}
    else:
        entry[damage] = 2 if damage == "seeds" else entry["cells"][1:]
    with pytest.raises(InputError, match="damaged"):
        open_project(pack(path, document, members))


def test_a_method_with_another_loss_brings_no_goal_where_there_was_none():
    sweep = plan(Experiment.create(dataset="iris", goal=0), {"method": ["gd", "lm"]})
    assert not sweep.error_label and not sweep.has_goal
