"""Going back, branching and undoing, against runs that never did."""

import numpy as np
import pytest

from bpsim.lab.analysis.weight_paths import WeightPaths, most_moved
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.runs.labels import label_changes, label_earlier
from bpsim.lab.session import network_commands, weight_commands
from bpsim.lab.session.session import Session
from tests.lab.session.sessions import METHODS, SMALL, finish, started, train_to, training_rows, weights
from tests.oracle import Oracle, flat

EVENTS = {
    (3, 0): lambda session: session.change(**{"l2" if session.experiment.uses("l2") else "min_gradient": 0.002}),
    (5, 7): lambda session: session.edit({Weight(0, 1, 1): 0.25}),
    (8, 0): lambda session: session.edit({Weight(1, 0, 2): 0.0}, freeze=True),
    (9, 3): lambda session: session.change(eta=0.02),
    (12, 0): lambda session: weight_commands.freeze(session, [Weight(1, 0, 2)], False),
    (14, 0): lambda session: session.change(method="adaptive" if session.experiment.training.method == "gd" else "gd"),
}


def _eventful(method, epoch):
    session = started(**SMALL, **METHODS[method])
    for position, event in EVENTS.items():
        if position <= (epoch, 0):
            train_to(session, *position)
            event(session)
    if session.run.position < (epoch, 0):
        train_to(session, epoch)
    return session


@pytest.mark.parametrize("method", METHODS)
def test_going_back_equals_a_fresh_run(method):
    session = _eventful(method, 1100)  # long enough for the checkpoints to be thinned
    for epoch in (13, 0, 777, 3, 6, 1, 8, 10, 14, 15, 1100):
        session.seek(epoch)
        fresh = _eventful(method, epoch)
        assert (session.run.position, weights(session)) == ((epoch, 0), weights(fresh))
        assert session.experiment == fresh.experiment
        assert session.snapshot().errors[0] == fresh.snapshot().errors[0]


@pytest.mark.parametrize("change", [{"batch_size": 3}, {"method": "rprop"}, {"shuffle": False}], ids=str)
def test_going_back_across_a_change_that_starts_the_epoch_again(change):
    session, seen = started(**SMALL, **METHODS["sample"]), {}
    train_to(session, 2, 7)
    session.change(**change)
    for position in [(2, 9), (3, 0), (6, 0)]:
        train_to(session, *position)
        seen[position] = weights(session)
    for position, expected in seen.items():
        session.seek(*position, exactly=True)
        assert weights(session) == expected


def test_a_branch_equals_a_run_that_changed_there_and_keeps_the_old_curve():
    session, straight = started(lesson="xor"), started(lesson="xor")
    train_to(session, 300)
    session.seek(100)
    train_to(straight, 100)
    for each in (session, straight):
        each.change(eta=0.3)
        train_to(each, 200)
    assert weights(session) == weights(straight)
    snapshot = session.snapshot()
    assert [record.curve.epochs for record in snapshot.earlier] == [300]
    assert label_changes(snapshot.start, snapshot.changes) == [(100, "η 0.3")]
    assert label_earlier(snapshot.earlier[:1], snapshot.experiment) == (["η 0.8"], "η 0.3")
    assert label_earlier([session.run.record()], snapshot.experiment) == (["η 0.8 → η 0.3"], "η 0.3")
    session.seek(50)
    assert session.experiment.training.eta == 0.8


EDITS = {
    "eta": lambda session: session.change(eta=0.01),
    "method": lambda session: session.change(method="lm"),
    "data": lambda session: session.change(noise=0.5),
    "dataset": lambda session: session.load(dataset="iris"),
    "lesson": lambda session: session.load(lesson="xor"),
    "restart": Session.restart,
    "new weights": Session.new_weights,
    "weight": lambda session: session.edit({Weight(0, 0, 0): 3.0}),
    "freeze": lambda session: weight_commands.freeze(session, [Weight(0, 0, 0)], True),
    "add neuron": lambda session: network_commands.resize_layer(session, 0, by=1),
    "remove neuron": lambda session: network_commands.remove_neuron(session, 0, 0),
    "insert layer": lambda session: network_commands.insert_layer(session, 1),
    "remove layer": lambda session: network_commands.remove_layer(session, 0),
    "activation": lambda session: network_commands.set_activation(session, 0, "relu"),
}


def _seen(session):
    return session.experiment, session.run.position, weights(session), session.around.earlier, session.around.future


@pytest.mark.parametrize("wound_back", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_undo_and_redo(edit, wound_back):
    session, untouched = (started(**SMALL, **METHODS["mini-batch"]) for _ in range(2))
    train_to(session, 20, 7)
    if wound_back:
        session.seek(10)
    before = _seen(session)
    EDITS[edit](session)
    after = _seen(session)
    assert after != before
    session.undo()
    assert _seen(session) == before
    session.redo()
    assert _seen(session) == after
    session.undo()
    for each in (session, untouched):
        train_to(each, 30)
    assert weights(session) == weights(untouched), "momentum and the half-done batch must come back too"


def test_a_drag_is_one_step_to_undo():
    session = started(dataset="xor")
    before = weights(session)
    for value in (1.0, 2.0, 3.0):
        session.edit({Weight(0, 0, 0): value}, gesture="drag")
    session.undo()
    assert weights(session) == before


def test_a_neuron_added_after_undoing_a_new_dataset_leaves_the_answers_alone():
    session = started(dataset="xor")
    train_to(session, 100)
    answers = session.snapshot().outputs
    session.load(dataset="sine")
    session.undo()
    network_commands.resize_layer(session, 0, by=1)
    np.testing.assert_allclose(session.snapshot().outputs, answers, rtol=1e-12)


def test_a_sample_back_undoes_a_sample_on():
    session, seen = started(dataset="xor"), []
    for _ in range(6):
        seen.append(weights(session))
        session.move_by_sample(1)
        finish(session)
    for expected in reversed(seen):
        session.move_by_sample(-1)
        assert weights(session) == expected


def test_the_trajectory_is_the_way_that_the_weights_came():
    choice = {"dataset": "xor", "batch_size": None, "momentum": 0, "eta": 2}
    session = started(**choice)
    x, d = training_rows(session.experiment)
    start = session.network
    train_to(session, 5)
    snapshot, trajectory = session.snapshot(), WeightPaths(start)
    expected = [Oracle(start, eta=2, epochs=epochs).train(x, d)[0] for epochs in range(6)]
    oracle = Oracle(start)
    epochs, path = trajectory.paths(snapshot, [Weight(0, 0, 1), Weight(1, 0, 3)])
    np.testing.assert_allclose(path, [expected[int(epoch)][[1, -1]] for epoch in epochs], rtol=1e-9)
    epochs, sizes = trajectory.gradient_sizes(snapshot, lambda: None)
    assert list(epochs) == list(range(6))
    gradients = [oracle.matrices(oracle.gradient(w, x, d)) for w in expected]
    np.testing.assert_allclose(sizes, [list(map(np.linalg.norm, each)) for each in gradients], rtol=1e-7)
    layer, neuron, source = most_moved(snapshot, 1)[0]
    moves = oracle.matrices(np.abs(expected[-1] - expected[0]))
    assert moves[layer][neuron, source] == flat(moves).max()
