"""The step view, read as a student would."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bpsim.lab.session.session import Session
from bpsim.ui.tabs.step_options import own_style
from tests.figures.step.formulas import results
from tests.lab.blackboard.textbook_steps import textbook_experiment
from tests.lab.session.sessions import textbook_case
from tests.oracle import flat


def _walk_through(user, view):
    """Clicks Next up to Finish, and returns every bold result by its name."""
    shown = results(view.sheet.lines)
    while view.next.text() != "Finish":
        user.click(view.next)
        shown |= results(view.sheet.lines)
    return shown


def _new_weights(shown, network):
    return [
        shown[f"w^{{({layer})}}_{{{neuron + 1}{source}}}"]
        for layer, matrix in enumerate(network.weights, 1)
        for neuron, source in np.ndindex(matrix.shape)
    ]


def test_the_textbook_case_is_on_show(user):
    experiment, case = textbook_case()
    user.window.worker.send(Session.begin, experiment)
    view = user.tab("step")
    shown = _walk_through(user, view)
    printed = {"v^{(1)}_{1}": -0.7, "o^{(1)}_{1}": 0.332, "o^{(1)}_{2}": 0.525, "v^{(2)}_{1}": -0.105, "y_{1}": 0.474}
    assert {name: shown[name] for name in printed} == pytest.approx(printed, abs=5.5e-4)
    deltas = {"δ^{(2)}_{1}": 0.1311, "δ^{(1)}_{1}": -0.0087, "δ^{(1)}_{2}": -0.0065}
    assert {name: shown[name] for name in deltas} == pytest.approx(deltas, abs=1.5e-4)
    expected = flat(map(np.array, case["expected"]["weights"]))
    np.testing.assert_allclose(_new_weights(shown, user.snapshot.network), expected, atol=case["tolerance"] + 5e-5)


@pytest.mark.parametrize("method", ["gd", "adaptive", "rprop", "lm", "adam"])
def test_finish_makes_the_change_on_show_and_back_takes_it_back(user, method):
    user.set(method=method)
    for key in "EESSS":
        user.press(key)
    before, view = user.weights, user.tab("step")
    shown, promised = _walk_through(user, view), view.step.after
    assert user.weights == before
    user.click(view.next)
    now = flat(user.snapshot.network.weights)
    assert user.snapshot.position == (3, 0) and now.tolist() == flat(promised.weights).tolist()
    np.testing.assert_allclose(now, _new_weights(shown, promised), atol=5.1e-5)
    user.click(view.back)
    assert user.weights == before and view.next.text() == "Finish"


def _mazur(user):
    user.window.worker.send(Session.begin, textbook_experiment("mazur"))
    return user.tab("step")


def _choose(user, view, *path):
    menu = view.options.menu()
    menu.aboutToShow.emit()
    for text in path:
        action = next(each for each in menu.actions() if each.text().startswith(text))
        menu = action.parent()  # in PySide6 6.9, menu() would delete the submenu with the action's wrapper
    action.trigger()
    user.settle()


def test_the_readers_notation_is_shown_copied_and_remembered(user):
    view = _mazur(user)
    _choose(user, view, "Chain rule")
    _choose(user, view, "Decimal places", "9")
    assert results(view.sheet.lines)["out_{h1}"] == 0.593269992
    _choose(user, view, "Copy the step as text")
    assert "w_5 ← 0.4 − 0.5 · 0.082167041 = 0.35891648" in QApplication.clipboard().text()
    _choose(user, view, "Copy the step as LaTeX")
    assert r"\frac{\partial E}{\partial w_{5}}" in QApplication.clipboard().text()
    user.look(colours="dark")
    assert results(user.tab("step").sheet.lines)["out_{h1}"] == 0.593269992
    assert own_style() == {"notation": "chain", "digits": 9}


@pytest.mark.parametrize("notation", ["Local", "Matrices"])
def test_practice_gives_nothing_away_and_takes_a_whole_step_from_the_keyboard(user, notation):
    view = _mazur(user)
    _choose(user, view, notation)
    user.click(view.practise)
    bar, sign = view.practice, 1 if notation == "Local" else -1
    user.type(bar.entry, "0.0275")
    assert "forgot the bias" in bar.verdict.text()
    hidden = [0.3775, 0.5933, 0.3925, 0.5969] if sign > 0 else [0.3775, 0.3925, 0.5933, 0.5969]
    outputs = [1.1059, 0.7514, 1.2249, 0.7729] if sign > 0 else [1.1059, 1.2249, 0.7514, 0.7729]
    stages = [
        hidden,
        outputs,
        [-0.7414, 0.2171, 0.2984],
        [-0.1385 * sign, 0.0381 * sign],
        [-0.0088 * sign, -0.01 * sign],
    ]
    for answers in [*stages, [0.1498, 0.1996, 0.2498, 0.2995], [0.3589, 0.4087, 0.5113, 0.5614]]:
        for answer in answers:
            seen = [line.text for line in view.sheet.lines] + [text for _neuron, text in view.selection.flow.notes]
            assert not re.search(rf"{abs(answer)}\b|{abs(answer):.3f}\b", " ".join(seen))
            user.type(bar.entry, str(answer))
            assert bar.verdict.text() == "Right."
        assert bar.asked is None
        QTest.keyClick(bar.entry, Qt.Key.Key_Return)
        user.settle()
    assert user.snapshot.position == (1, 0) and bar.asked


@pytest.mark.parametrize(("language", "product"), [("NumPy", "@"), ("MATLAB", "*")])
def test_the_code_follows_the_stage(user, language, product):
    view = _mazur(user)
    _choose(user, view, "Code beside it", language)

    def marked():
        return " ".join(view.code.toPlainText().splitlines()[number] for number in view.code.highlighted)

    assert view.code.isVisible() and product in marked() and "eta" not in marked()
    user.click(view.chips["update"])
    assert "eta" in marked()
