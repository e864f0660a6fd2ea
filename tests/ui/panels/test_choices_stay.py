"""What the user chose stays, and nothing acts unseen. All through the real window."""

import numpy as np
import pytest

from bpsim.data.dataset import Dataset
from bpsim.data.table import Table
from bpsim.figures.base.selection import Neuron
from bpsim.figures.network.end_values import end_value
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.session import compare_commands
from tests.shared_files import shared_file
from tests.ui.filing import bring_back, on_shelf, table_editor, type_cells


def imported(user, text):
    user.window.data_strip.import_text(text)
    user.wait_until(lambda: not user.window.data_strip.jobs.busy)
    user.settle()


def noise(rows, columns=20):
    random = np.random.default_rng(0)
    header = ",".join(f"x{n}" for n in range(columns)) + ",y\n"
    return header + "".join(
        ",".join(map(str, random.normal(size=columns).round(3))) + f",{'ab'[n % 2]}\n" for n in range(rows)
    )


def extras(user):
    return {name for name, chip in user.window.sidebar.extras.chips.items() if chip.isVisible()}


def shape_and_rate(user):
    return user.snapshot.network.sizes, user.snapshot.experiment.training.eta


def test_one_network_is_tried_on_several_datasets(user):
    user.dataset("circles")
    assert not user.window.sidebar.suit.isVisible()
    user.press("Ctrl+L")
    user.set(eta=0.3)
    user.dataset("moons")
    assert shape_and_rate(user) == ((2, 5, 5, 1), 0.3)
    user.lesson("xor")
    assert shape_and_rate(user) == ((2, 2, 2, 1), 0.8)
    user.dataset("sine")
    assert shape_and_rate(user) == ((1, 5, 5, 1), 0.3) and user.snapshot.network.activations[-1] == "purelin"
    user.click(user.window.sidebar.suit)
    assert shape_and_rate(user) == ((1, 5, 1), 0.05) and not user.window.sidebar.suit.isVisible()
    user.press("Ctrl+Z")
    user.dataset("moons")
    assert shape_and_rate(user) == ((2, 5, 5, 1), 0.3)


def test_a_rate_stays_with_its_method_and_a_choice_waits_for_data_that_can_have_it(user):
    user.dataset("moons")
    user.set(eta=0.3, test=0.4, l2=0.02, method="adam")
    assert shape_and_rate(user)[1] == 0.005
    user.set(method="gd")
    user.dataset("xor")
    user.dataset("spirals")
    settings = user.snapshot.experiment.settings
    assert [settings[name] for name in ("method", "eta", "test", "l2")] == ["gd", 0.3, 0.4, 0.02]


@pytest.mark.parametrize("steps", [0, 2])
def test_a_one_row_table_keeps_its_network_and_is_not_scaled(user, steps):
    dialog = table_editor(user)
    dialog.clear_rows()
    dialog.add_column("target")
    type_cells(user, dialog, 1, 0, "0.05", "0.1", "0.01", "0.99")
    user.click(dialog.apply)
    assert user.snapshot.problem.samples.inputs.tolist() == [[0.05, 0.1]]
    assert user.snapshot.problem.samples.targets.tolist() == [[0.01, 0.99]] and not extras(user) - {"shuffle"}
    user.type(user.network_editor.headers[1].count, "2")
    user.set(method="gd", eta=0.5)
    user.paste("[0.35 0.15 0.2; 0.35 0.25 0.3]", at=Weight(0, 0, 1))
    weights, settings = user.weights, user.snapshot.experiment.settings
    for _step in range(steps):
        user.press("S")
    dialog = table_editor(user)
    type_cells(user, dialog, 1, 0, "0.5")
    user.click(dialog.apply)
    assert (user.weights, user.snapshot.experiment.settings) == (weights, settings)
    assert user.snapshot.problem.samples.inputs.tolist() == [[0.5, 0.1]] and on_shelf(user) == []


def test_typed_weights_go_with_data_that_they_fit_and_otherwise_to_the_shelf(user):
    user.dataset("and")
    user.paste("[-1.5 1 1]")
    user.dataset("or")
    assert user.weights == [[[-1.5, 1, 1]]] and on_shelf(user) == []
    user.dataset("iris")
    bring_back(user, "edited weights")
    assert user.weights == [[[-1.5, 1, 1]]]


def test_the_diagram_shows_what_the_network_really_gets(user):
    imported(user, "x,y\n" + "".join(f"{x},{x * x}\n" for x in range(100, 130)))
    inputs = user.snapshot.problem.encode(np.array([[100.0]]))
    assert end_value(user.snapshot, [inputs, *user.snapshot.network.layer_outputs(inputs)], False, 0) == "100 → −1.00"


def test_whatever_goes_beyond_plain_backpropagation_shows_and_is_switched_off_there(user):
    assert extras(user) == set()
    user.dataset("iris")
    user.set(l2=0.01, patience=5)
    user.click(user.window.sidebar.more.toggle)
    assert extras(user) == {"scale_inputs", "shuffle", "l2", "patience"}
    for name in extras(user):
        user.click(user.window.sidebar.extras.chips[name])
    settings = user.snapshot.experiment.settings
    assert [settings[name] for name in ("scale_inputs", "shuffle", "l2", "patience")] == ["none", False, 0, None]


def test_plain_descent_is_plain_on_the_watermelons(user):
    user.window.open_file(str(shared_file("public/watermelon3_gbk.txt")))
    user.wait_until(lambda: user.snapshot.experiment.data.table)
    user.set(method="gd", eta=0.1, batch_size=1)
    training = user.snapshot.experiment.training
    user.train_to_the_end()
    assert (training.l2, training.momentum, user.snapshot.stop_reason) == (0, 0, "goal")
    assert user.snapshot.position.epoch < 300


@pytest.mark.parametrize("carry", ["Ctrl+]", "freeze"])
def test_trained_weights_never_meet_their_own_rows_as_test_rows(user, carry):
    imported(user, noise(200))
    user.set(method="adam", eta=0.02, validation=0, test=0.3, l2=0, epochs=150)
    user.train_to_the_end()
    assert user.snapshot.scores["train"].accuracy > 0.8
    if carry == "freeze":
        user.pick(user.window.weight_editor.menu_for(Weight(0, 0, 1)), "Freeze the whole layer")
        user.press("R")
    else:
        user.press(carry)
    user.set(data_seed=5)
    assert "drawn afresh" in user.notice
    assert user.snapshot.experiment.weights is None and user.snapshot.scores["test"].accuracy < 0.68


def test_a_cut_neuron_is_silent_and_comes_back_as_it_was(user):
    user.set(l2=0.001)
    for _epoch in range(3):
        user.press("E")
    before, diagram = user.weights, user.network_editor
    user.pick(user.right_click(diagram, user.place_of(Neuron(0, 1))), "Cut this neuron")
    assert user.snapshot.position.epoch == 3
    user.press("E")
    assert user.weights[1][0][2] == 0 and user.weights[0][0] != before[0][0]
    user.pick(user.right_click(diagram, user.place_of(Neuron(0, 1))), "Reconnect this neuron")
    assert (user.weights[0][1], user.weights[1][0][2]) == (before[0][1], before[1][0][2])
    assert not user.snapshot.frozen and user.snapshot.position.epoch == 4


def test_after_early_stopping_predict_names_the_best_epoch(user):
    user.dataset("iris")
    user.set(goal=0, patience=7)
    user.train_to_the_end()
    best = int(user.snapshot.curve.first[:, 1].argmin())
    user.press("Ctrl+P")
    dialog = user.window.dialogs.predict.get()
    user.type(dialog.entry, "5.1, 3.5, 1.4, 0.2")
    user.wait_until(lambda: not dialog.jobs.busy)
    assert best == user.snapshot.position.epoch - 7 and f"epoch {best:,}." in dialog.verdict.text()


def test_other_test_rows_get_the_settings_that_the_command_would_give(user):
    x = np.random.default_rng(0).normal(size=(90, 3))
    table = Table.from_dataset("t", Dataset(x, np.abs(x[:, :1]) + x[:, 1:2] + x[::-1, 2:] / 2))
    user.window.worker.send(lambda session: session.load(table=table))
    user.settle()
    user.set(eta=0.004, test=50)
    expected = Experiment.create(table=table, test=50, eta=0.004)
    assert user.snapshot.experiment == expected != Experiment.create(table=table).with_settings(test=50, eta=0.004)


def test_an_edited_cell_leaves_the_network(user):
    before = user.snapshot.experiment
    dialog = table_editor(user)
    type_cells(user, dialog, 5, 0, "20", "0.5", "1")
    user.click(dialog.apply)
    after = user.snapshot.experiment
    assert len(after.problem.dataset) == 5 and (after.design, after.training) == (before.design, before.training)


def test_weights_do_not_meet_noisy_twins_of_the_rows_that_they_learnt(user):
    user.dataset("moons")
    user.press("E")
    user.press("Ctrl+]")
    assert user.snapshot.experiment.inherited
    user.set(noise=0.21)
    assert not user.snapshot.experiment.inherited and "drawn afresh" in user.notice


def test_opening_a_raced_run_chooses_its_method_and_nothing_else(user):
    user.press("F")
    user.click(user.panels.chips["race"])
    user.wait_until(lambda: not user.window.status.racing)
    user.settle()
    (record,) = (each.record for each in user.snapshot.findings.kept if each.record.experiment.training.method == "lm")
    user.window.worker.send(compare_commands.reopen, record)
    user.dataset("moons")
    assert user.snapshot.experiment == Experiment.create(dataset="moons", method="lm")


@pytest.mark.parametrize("last", ["Return", "Esc"])
def test_the_shortcuts_work_again_after_typing_a_batch_size(user, last):
    user.activate()
    user.fields["batch_size"].entry.setFocus()
    for keys in ("Ctrl+A", "2", last, "E"):
        user.press(keys)
    assert user.snapshot.position.epoch == 1
    assert user.snapshot.experiment.training.batch_size == (2 if last == "Return" else 1)
