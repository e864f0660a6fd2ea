"""Choosing, shaping and training a network in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.paths import log_file
from bpsim.ui.tabs.tab_panel import TABS
from tests.lab.session.sessions import training_rows
from tests.oracle import Oracle, flat


@pytest.mark.parametrize("name", ["xor", "sine", "three-to-two"])
def test_a_dataset_trains_to_its_goal(user, name):
    user.dataset(name)
    assert user.message.startswith("Ready")
    user.train_to_the_end()
    snapshot = user.snapshot
    (x, d), network = training_rows(snapshot.experiment), snapshot.network
    error = ((Oracle(network).signals(flat(network.weights), x)[-1] - d) ** 2).mean()
    assert error <= Experiment.create(dataset=name).training.goal
    assert user.message == f"Reached the goal after {user.training_bar.epoch.text()} epochs."
    assert float(user.training_bar.error.text().replace("−", "-")) == pytest.approx(error, rel=0.01)
    assert user.training_bar.train.text().strip() == "Train on"


def test_the_builder(user):
    network_editor = user.network_editor
    first = np.array(user.weights[0])
    user.click(network_editor.headers[1].more)
    assert user.weights[0][:3] == first.tolist() and len(user.weights[0]) == 4
    user.click(network_editor.inserters[1])
    user.click(network_editor.headers[2].fewer)
    user.pick(network_editor.headers[2].menu, "tansig")
    user.type(network_editor.headers[1].count, "500")
    assert user.snapshot.network.sizes == (2, 500, 3, 1)
    assert user.snapshot.network.activations == ("logsig", "tansig", "logsig")
    assert len(network_editor.places.columns[1].boxes) <= 12
    user.click(network_editor.removers[1])
    assert user.snapshot.network.activations == ("tansig", "logsig")
    for _ in range(3):
        user.click(network_editor.headers[1].fewer)
    assert user.panels.shape.text() == "2-1 · 3 weights"


def test_steps_and_a_mid_run_change_equal_the_textbook(user):
    user.set(momentum=0)
    start, (x, d) = user.snapshot.network, training_rows(user.snapshot.experiment)
    oracle, w = Oracle(start), flat(start.weights)
    for button, eta, rows in [
        ("sample", 0.8, [0]),
        ("epoch", 0.8, [1, 2, 3]),
        ("sample", 2, [0]),
        ("epoch", 0.1, [1, 2, 3]),
    ]:
        user.set(eta=eta)
        user.click(getattr(user.training_bar, f"{button}_step"))
        for row in rows:
            w = w + eta * oracle.gradient(w, x[[row]], d[[row]])
        np.testing.assert_allclose(flat(user.snapshot.network.weights), w, rtol=1e-10)
    assert (user.training_bar.epoch.text(), user.message) == ("2", "Paused.")


def test_settings_apply_while_it_runs(user):
    user.set(goal=0, epochs="1e12")
    user.press("F")
    user.press("Space")
    for name, value in {"eta": 0.05, "momentum": 0.5, "batch_size": 2, "method": "adam", "epochs": 10**11}.items():
        epoch = user.snapshot.position.epoch
        user.wait_until(lambda epoch=epoch: user.snapshot.position.epoch > epoch)
        user.set(**{name: value})
        assert user.window.status.playing and user.snapshot.position.epoch > epoch
        assert user.snapshot.experiment.settings[name] == value
    user.press("Space")
    assert user.message == "Paused." and not user.snapshot.earlier


def test_restart_new_weights_and_train_on(user):
    start = user.weights
    user.train_to_the_end()
    end, epochs = user.weights, user.snapshot.position.epoch
    user.click(user.training_bar.restart)
    assert user.weights == start and user.panels.error_curve.earlier[0].isVisible()
    user.train_to_the_end()
    assert user.weights == end
    user.train_to_the_end()
    assert user.snapshot.position.epoch > epochs and user.snapshot.errors[0] < 0.0005 / 2
    user.click(user.training_bar.new_weights)
    assert user.weights != start and user.window.status_line.seed.text() == "Seed 2"
    user.set(seed=1)
    assert user.weights == start


STOPS = {
    "Stopped at the limit of 7 epochs.": ("xor", {"epochs": 7}),
    "Stopped at the time limit of 0.05 s": ("xor", {"goal": 0, "epochs": "1e12", "time_limit": 0.05}),
    "the gradient is almost zero": ("xor", {"min_gradient": 0.01}),
    "validation error no longer fell": ("sine", {"noise": 0.5, "validation": 0.4, "patience": 3}),
    "Diverged": ("sine", {"eta": 50}),
}


@pytest.mark.parametrize("words", STOPS)
def test_the_status_line_says_why_it_stopped(user, words):
    user.dataset(STOPS[words][0])
    user.set(**STOPS[words][1])
    user.train_to_the_end()
    assert words in user.message


def test_the_status_line_says_when_lm_finds_no_step(user):
    user.dataset("sine")
    user.pick(user.network_editor.headers[1].menu, "ReLU")  # at a kink the gradient is not small, yet no step helps
    user.set(noise=0.5, method="lm", goal=0)
    user.train_to_the_end()
    assert "no step lowers the error" in user.message


@pytest.mark.parametrize("name", ["xor", "sine", "three-to-two"])
def test_every_tab_draws_a_diverged_run(user, name):
    user.dataset(name)
    for header in user.network_editor.headers[1:3]:
        user.pick(header.menu, "purelin")
    user.set(eta=3)
    user.train_to_the_end()
    assert user.message.startswith("Diverged")
    assert np.isfinite(
        [*flat(user.snapshot.network.weights), *user.snapshot.outputs.flat, user.snapshot.errors[0]]
    ).all()
    for tab in TABS:
        figure = user.tab(tab)
        user.wait_until(lambda figure=figure: figure.snapshot is user.snapshot)
        assert not figure.grab().isNull()
    assert "nan" not in (user.training_bar.error.text() + user.panels.score.text()).lower()
    assert np.isfinite(user.panels.error_curve.curves[0].getData()).all()


def test_bad_typing_is_named_and_changes_nothing(user):
    before = user.snapshot.experiment
    typed = [("eta", "fast"), ("eta", "-1"), ("eta", "nan"), ("momentum", "1"), ("epochs", "2.5"), ("batch_size", "0")]
    for name, text in typed:
        entry = user.fields[name].entry
        shown = entry.text()
        user.type(entry, text)
        assert user.notice.startswith(f"{name} must be") and text in user.notice and entry.property("invalid")
        QTest.keyClick(entry, Qt.Key.Key_Escape)
        assert entry.text() == shown
    user.type(user.network_editor.headers[1].count, "5000")
    assert "1,024" in user.notice and user.snapshot.experiment == before
    user.set(eta="０.２５")
    assert user.snapshot.experiment.training.eta == 0.25


@pytest.mark.parametrize("name", ["epochs", "batch_size"])
def test_escape_drops_what_was_typed_and_a_button_enters_it(user, name):
    entry, before = user.fields[name].entry, user.snapshot.experiment
    user.activate()
    for finish in (lambda: user.press("Esc"), lambda: user.click(user.training_bar.sample_step)):
        assert user.snapshot.experiment == before
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, "2")
        finish()
    assert user.snapshot.experiment.settings[name] == 2


def test_a_layer_size_that_the_method_refuses_does_not_stay_on_show(user):
    user.dataset("digits")
    user.set(method="lm")
    user.type(user.network_editor.headers[1].count, "1000")
    assert "2,000" in user.notice
    QTest.keyClick(user.network_editor.headers[1].count, Qt.Key.Key_Escape)
    assert user.network_editor.headers[1].count.text() == "24"


def test_a_layer_of_no_neurons_is_refused(user):
    user.type(user.network_editor.headers[1].count, "0")
    assert user.snapshot.network.sizes == (2, 3, 1) and "from 1" in user.notice


def test_what_cannot_work_cannot_be_chosen(user):
    for header in user.network_editor.headers[1:3]:
        header.menu.popup(user.window.pos())
        assert [action.text().split()[0] for action in header.menu.actions() if not action.isEnabled()] == [
            "softmax",
            "hardlim",
            "hardlims",
        ]
        header.menu.close()
    user.dataset("digits")
    user.type(user.network_editor.headers[1].count, "40")
    user.set(method="lm")
    box = user.fields["method"].control
    assert "2,000" in box.model().item(box.findData("lm")).toolTip()
    assert user.snapshot.experiment.training.method == box.currentData() == "adam"


def test_only_settings_that_apply_are_shown(user):
    def shown(*names):
        return {name for name in names if user.fields[name].isVisible()}

    assert shown(*user.fields) == {"method", "eta", "momentum", "batch_size", "goal", "epochs"}
    user.unfold()
    uses = {"adaptive": "eta momentum ratio", "rprop": "", "lm": "", "adam": "eta batch_size"}
    for method, names in uses.items():
        user.set(method=method)
        assert shown("eta", "momentum", "batch_size", "ratio") == set(names.split())
    for dataset, names in {"xor": "", "parity": "bits", "sine": "frequency noise test", "iris": "test"}.items():
        user.dataset(dataset)
        assert shown("bits", "frequency", "noise", "test") == set(names.split())


def test_new_random_rows(user):
    assert not user.window.sidebar.new_rows.isVisible()
    user.dataset("three-to-two")
    before = user.snapshot.problem.dataset.inputs
    user.click(user.window.sidebar.new_rows)
    after = user.snapshot.problem.dataset.inputs
    assert after.shape == before.shape and (after != before).mean() > 0.9


def test_lessons(user):
    banner = user.window.banner
    assert {"xor", "xor-solved", "sine", "three-to-two", "three-to-two-printed"} <= set(lessons())
    for name, lesson in lessons().items():
        user.lesson(name)
        assert banner.isVisible() and banner.step == lesson.steps[0]
        assert user.weights == lesson.weights or name == "digits"  # it has too many to store
    user.dataset("xor")
    assert not banner.isVisible()


def test_an_error_on_the_worker_is_shown_and_logged_and_the_window_goes_on(user):
    user.window.worker.send(lambda _session: {}["a planted fault"])
    with pytest.raises(AssertionError, match="a planted fault"):
        user.wait_until(lambda: False)
    message = user.window.faults.message
    assert str(log_file()) in message.text() and not message.isModal()
    assert "a planted fault" in log_file().read_text(encoding="utf-8")
    message.close()
    user.train_to_the_end()
    assert user.message.startswith("Reached the goal")


@pytest.mark.parametrize(("lesson", "share"), [("by-hand", 1 / 2), ("perceptron", 1)])
def test_within_an_epoch_the_counter_is_that_of_the_outputs_on_show(user, lesson, share):
    user.lesson(lesson)
    user.press("S")
    error = share * ((user.snapshot.outputs - user.snapshot.problem.dataset.targets) ** 2).sum()
    assert user.snapshot.position == (0, 1)
    assert float(user.training_bar.error.text()) == pytest.approx(error, abs=0.0006)
