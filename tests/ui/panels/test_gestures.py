"""Dragging, scrolling, deleting and right-clicking in the network, by mouse events."""

import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from bpsim.figures.base.selection import Neuron
from bpsim.lab.experiments.weight_edits import Weight, weight_value
from tests.ui.driving import mouse, pixel, wheel

WEIGHT, UP, SHIFT = Weight(0, 1, 2), QPointF(0, -1), Qt.KeyboardModifier.ShiftModifier


def value(user, weight=WEIGHT):
    return weight_value(user.snapshot.network, weight)


def grab(user, weight=WEIGHT):
    mouse(user.network_editor, "press", at := user.place_of(weight))
    return at


def texts(menu):
    return [action.text() for action in menu.actions() if action.text()]


@pytest.mark.parametrize("weight", [WEIGHT, Weight(1, 0, 0)])
def test_a_drag_with_a_rest_is_followed_and_is_one_undo_step(user, weight):
    editor, before, start = user.network_editor, user.weights, value(user, weight)
    at = grab(user, weight)
    mouse(editor, "drag", at + 50 * UP)
    user.settle()
    assert weight_value(user.panels.result.snapshot.network, weight) == pytest.approx(start + 1, abs=0.005)
    assert f"{value(user, weight):g}" in editor.tip() and "Esc" in editor.hint()
    QTest.qWait(900)
    mouse(editor, "drag", at + 100 * UP, SHIFT)
    mouse(editor, "release", at + 100 * UP)
    user.settle()
    assert value(user, weight) == pytest.approx(start + 1.1, abs=0.0005)
    user.press("Ctrl+Z")
    assert user.weights == before and not user.window.status.can_undo


def test_an_unsteady_click_only_selects_and_two_drags_are_two_steps(user):
    editor, before, at = user.network_editor, user.weights, user.place_of(WEIGHT)
    mouse(editor, "hover", at)
    assert editor.cursor().shape() == Qt.CursorShape.SizeVerCursor and "Drag" in editor.hint()
    user.drag(editor, at, at + 2 * UP)
    assert user.selection.weight == WEIGHT and user.weights == before
    user.drag(editor, at, at + 30 * UP)
    first = user.weights
    user.drag(editor, at := user.place_of(WEIGHT), at + 30 * UP)
    user.press("Ctrl+Z")
    assert user.weights == first != before


@pytest.mark.parametrize("cancel", [False, True])
def test_training_waits_for_a_drag_and_goes_on(user, cancel):
    user.set(goal=0, epochs=10**7)
    user.press("Space")
    user.wait_until(lambda: user.snapshot.position.epoch > 1)
    at = grab(user)
    for rise in range(10, 40):
        mouse(user.network_editor, "drag", at + rise * UP)
        user.settle()
    held = user.snapshot.position
    if cancel:
        user.press("Esc")
        mouse(user.network_editor, "drag", at + 99 * UP)
    mouse(user.network_editor, "release", at)
    user.wait_until(lambda: user.snapshot.position > held)
    assert sum(bool(change.edits) for change in user.snapshot.changes) == (not cancel)
    assert user.selection.weight == WEIGHT and user.window.status.playing


def test_moves_do_not_pile_up_behind_a_busy_worker(user):
    free, start, done = threading.Event(), value(user), user.window.status.commands_done
    user.window.worker.send(lambda _session: free.wait(30))
    at = grab(user)
    for rise in range(201):
        mouse(user.network_editor, "drag", at + rise * UP)
    mouse(user.network_editor, "release", at)
    free.set()
    user.settle()
    assert user.window.status.commands_done == done + 3 and value(user) == pytest.approx(start + 4, abs=0.005)


def test_escape_cancels_the_drag_of_a_decision_line(user):
    view, before = user.panels.result.current, user.weights
    at = next(pixel(view.plot, *line.center().toTuple()) for line in view.lines.lines.values())
    mouse(view.plot, "press", at)
    mouse(view.plot, "drag", at + QPointF(25, 9))
    user.settle()
    assert user.weights != before
    user.press("Esc")
    mouse(view.plot, "drag", at + QPointF(40, 9))
    mouse(view.plot, "release", at)
    user.settle()
    assert user.weights == before and not user.window.status.can_undo


def test_turns_of_the_wheel_are_one_step(user):
    before, start, at = user.weights, value(user), user.place_of(WEIGHT)
    assert all(wheel(user.network_editor, at, notches) for notches in (1, 3, -1))
    user.wait_until(lambda: not user.selection.dragging)
    user.settle()
    assert value(user) == pytest.approx(start + 0.3, abs=0.005)
    user.press("Ctrl+Z")
    assert user.weights == before


def test_the_wheel_scrolls_a_tall_diagram_even_past_the_selected_weight(user):
    editor, before = user.network_editor, user.weights
    editor.rebuild = lambda snapshot, rebuild=editor.rebuild: (rebuild(snapshot), editor.setMinimumHeight(2000))
    editor.resize(editor.width(), 2000)
    at = user.place_of(WEIGHT)
    assert not wheel(editor, at, -1)
    user.selection.set(weight=WEIGHT)
    assert not wheel(editor, at, -1)
    user.settle()
    assert user.weights == before
    QTest.qWait(900)
    assert wheel(editor, at, -1)


def test_in_the_table_a_drag_turns_and_typing_still_works(user):
    table, start = user.tab("weights"), value(user)
    at = table.cell_of(WEIGHT).center()
    assert not wheel(table, at, 1)
    user.drag(table, at, at - 50 * UP)
    assert value(user) == pytest.approx(start - 1, abs=0.005)
    user.selection.set(pinned=Neuron(0, 0))
    sizes = user.snapshot.network.sizes
    for key in ("Del", "7", "Return"):
        user.press(key)
    assert value(user) == 7 and user.snapshot.network.sizes == sizes


def test_delete_removes_the_selected_hidden_neuron_only(user):
    before = user.weights
    user.drag(user.network_editor, user.place_of(Neuron(0, 0)))
    user.press("Del")
    user.press("Del")
    assert user.weights[0] == before[0][1:]
    user.drag(user.network_editor, user.place_of(Neuron(1, 0)))
    user.press("Del")
    user.press("Ctrl+Z")
    assert user.weights == before


def test_a_band_from_an_input_to_an_output_makes_direct_links(user):
    editor = user.network_editor
    start, end = editor.places.columns[0].boxes[1].center(), user.place_of(Neuron(1, 0))
    mouse(editor, "hover", start)
    assert "direct links" in editor.hint()
    user.drag(editor, start, user.place_of(Neuron(0, 0)))
    mouse(editor, "press", start)
    mouse(editor, "drag", end)
    user.press("Esc")
    mouse(editor, "release", end)
    user.settle()
    assert not user.window.status.can_undo
    user.drag(editor, start, end)
    assert user.snapshot.network.direct
    user.press("Ctrl+Z")
    assert not user.snapshot.network.direct and not user.window.status.can_undo


def test_the_empty_diagram_offers_what_can_be_done_there(user):
    editor, before = user.network_editor, user.weights
    size = len(before[0])

    def menu(x=3):
        return user.right_click(editor, QPointF(x, editor.height() - 2))

    user.pick(user.right_click(editor, user.place_of(Neuron(0, 0))), "Cut this neuron")
    user.pick(menu(), "Reconnect all")
    assert user.weights == before and not user.snapshot.frozen
    user.pick(user.right_click(editor, user.place_of(WEIGHT)), "Freeze it")
    offered = menu()
    assert not any("Reconnect" in text for text in texts(offered))
    user.pick(offered, "Let all frozen")
    assert not user.snapshot.frozen
    user.pick(menu(), "Add a hidden layer here")
    user.pick(menu(editor.column_xs[2]), "Add a neuron")
    assert user.snapshot.network.sizes == (2, size, size + 1, 1)


def test_in_a_low_panel_no_note_or_number_hides_another_edge(user):
    user.window.resize(1366, 768)
    user.lesson("mazur")
    for _step in range(2):
        user.press("PgDown")
    user.wait_until(lambda: user.selection.flow and user.selection.flow.layer == 1)
    editor = user.network_editor
    notes = [box for box, _text in editor._text._notes([])]
    assert notes and len(editor.places.labels) == 8
    for weight, line in editor.places.edges.items():
        covers = notes + [box for other, box in editor.places.labels.items() if other != weight]
        assert not any(box.contains(line.pointAt(step / 100)) for box in covers for step in range(1, 100))


def test_undo_straight_after_the_wheel_takes_it_back(user):
    before, at = user.weights, user.place_of(WEIGHT)
    user.activate()
    assert all(wheel(user.network_editor, at, 1) for _notch in range(5))
    user.press("Ctrl+Z")
    assert user.weights == before and not user.selection.dragging


def test_a_drag_among_random_weights_adds_no_decimals(user):
    at = user.place_of(WEIGHT)
    user.drag(user.network_editor, at, at + 30 * UP)
    assert user.snapshot.experiment.has_own_weights and user.network_editor.places.digits == 2
