"""The result panel on images, worked with the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu

from bpsim.figures.base.selection import Neuron, Selection
from bpsim.figures.network.shown_pass import PassFollower
from bpsim.lab.analysis.images import images_of
from tests.handwritings import FRESH, TUNING, drawings
from tests.lab.session.sessions import started
from tests.ui.driving import NO_BUTTON, PLAIN, mouse

CROSS = (((0.2, 0.2), (0.8, 0.8)), ((0.8, 0.2), (0.2, 0.8)))
ROOF = (((0.1, 0.8), (0.5, 0.2), (0.9, 0.8)),)


def view(user):
    return user.panels.result.current


def draw(user, strokes):
    pad = view(user).pad
    side = min(pad.width(), pad.height())
    for stroke in strokes:
        user.drag(pad, *(QPointF(round(x * side), round(y * side)) for x, y in stroke))
    # On a busy machine the panels take turns, and the answer on show may still be that of an earlier stroke.
    pixels = tuple(images_of(user.snapshot.problem).handwriting.pixels(user.selection.strokes))
    user.wait_until(lambda: user.selection.probe == pixels)
    user.settle()


def share_read(user, labelled):
    right = 0
    for digit, strokes in labelled:
        draw(user, strokes)
        right += view(user).reading.answer == digit
        user.click(user.panels.result_bar.clear)
    return right / len(labelled)


def test_mnist_reads_digits_drawn_with_the_mouse(user):
    user.dataset("mnist")
    user.train_to_the_end()
    shares = [share_read(user, drawings(shapes, 5, seed)) for seed, shapes in enumerate((TUNING, FRESH))]
    print("read rightly, of the tuning set and the fresh one:", shares)
    assert min(shares) >= 0.9


@pytest.fixture
def trained(user):
    user.dataset("digits")
    user.train_to_the_end()
    return user


def test_the_small_digits_read_most_drawings_too(trained):
    assert share_read(trained, drawings(TUNING, 2)) >= 0.8


def test_the_answer_follows_a_stroke_while_training_and_a_right_click_clears(user):
    user.dataset("digits")
    user.click(user.training_bar.train)
    pad, probes = view(user).pad, [None]
    mouse(pad, "press", QPointF(20, 20))
    for point in (QPointF(90, 20), QPointF(50, 120), QPointF(-500, 9000)):
        mouse(pad, "drag", point)
        user.wait_until(lambda: user.selection.probe != probes[-1] and view(user).reading.answer)
        probes.append(user.selection.probe)
    assert user.window.status.playing and user.panels.result_bar.add.isVisible()
    QTest.mouseClick(pad, Qt.MouseButton.RightButton)
    user.wait_until(lambda: not view(user).reading.answer)
    assert user.selection.probe is None and not user.selection.strokes


def test_the_gallery_leads_with_test_rows_and_marks_the_mistakes(user):
    user.dataset("digits")
    assert not any(wrong for *_rest, wrong in view(user).gallery.tiles)
    user.click(user.training_bar.epoch_step)
    gallery, snapshot = view(user).gallery, user.snapshot
    assert any(wrong for *_rest, wrong in gallery.tiles)
    true, given = snapshot.problem.labels, snapshot.outputs.argmax(axis=1)
    for row, _box, caption, wrong in gallery.tiles:
        assert row in snapshot.problem.split.test and wrong == (true[row] != given[row])
        assert caption == (f"{true[row]}→{given[row]}" if wrong else str(true[row]))
    row, box, *_rest = gallery.tiles[3]
    user.drag(gallery, QPointF(box.center()))
    user.wait_until(lambda: view(user).reading.answer == str(given[row]))
    assert user.selection.probe == tuple(snapshot.problem.dataset.inputs[row])
    at, first = QPointF(9, 40), gallery.tiles[0][0]
    turn = QWheelEvent(at, at, QPoint(), QPoint(0, -120), NO_BUTTON, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(gallery, turn)
    assert first not in [tile[0] for tile in gallery.tiles]


def test_a_confusion_cell_shows_its_samples_and_a_neuron_its_favourites(trained):
    user, snapshot = trained, trained.snapshot
    labels, answers, test = snapshot.problem.labels, snapshot.outputs.argmax(axis=1), snapshot.problem.split.test
    true, given = next((labels[row], answers[row]) for row in test if labels[row] != answers[row])
    user.click(user.panels.result_bar.views["fit"])
    user.wait_until(lambda: getattr(view(user), "boxes", None))
    box = view(user).boxes["test"]
    user.drag(view(user), box.topLeft() + QPointF(given + 0.5, true + 0.5) * box.width() / 10)
    user.wait_until(lambda: hasattr(view(user), "gallery") and not view(user).unfinished)
    gallery = view(user).gallery
    assert [tile[0] for tile in gallery.tiles] == [row for row in test if (labels[row], answers[row]) == (true, given)]

    user.click(user.panels.result_bar.views["scores"])
    user.drag(user.network_editor, user.place_of(Neuron(0, 1)))
    hidden = snapshot.network.layer_outputs(snapshot.problem.encode(snapshot.problem.dataset.inputs))[0][:, 1]
    user.wait_until(lambda: gallery.isVisible() and gallery.weights is not None)
    assert [tile[0] for tile in gallery.tiles[:5]] == np.argsort(-hidden)[:5].tolist()
    user.click(gallery.back)
    user.wait_until(lambda: gallery.weights is None)
    assert gallery.tiles[0][0] in test


def test_a_class_teaches_it_two_symbols_from_nothing(user):
    user.pick(user.window.commands.own_data_menu, "Draw your own symbols")
    bar = user.panels.result_bar
    assert not view(user).gallery.tiles and not bar.add.isEnabled() and not user.panels.score.text()
    draw(user, CROSS)
    user.click(bar.add)
    assert "label" in user.notice and user.selection.strokes
    user.type(bar.label, "叉")
    assert [tile[2] for tile in view(user).gallery.tiles] == ["叉"] and not user.panels.score.text()
    draw(user, ROOF)
    assert not view(user).reading.answer
    user.type(bar.label, "<b>")
    user.wait_until(lambda: user.snapshot.stop_reason == "goal")
    user.settle()
    assert "nothing held out" in user.panels.score.text()
    smaller = [[[(0.5 * x + 0.4, 0.45 * y) for x, y in stroke] for stroke in each] for each in (CROSS, ROOF)]
    assert share_read(user, list(zip(("叉", "<b>"), smaller, strict=True))) == 1


def test_a_drawing_outlives_a_change_of_theme_but_not_of_data(user):
    user.dataset("digits")
    draw(user, CROSS)
    strokes = user.selection.strokes
    user.look(colours="dark")
    user.wait_until(lambda: hasattr(user.panels.result, "current") and view(user).reading)
    assert user.selection.strokes == strokes and view(user).reading.answer
    user.dataset("xor")
    assert not user.selection.strokes and user.selection.probe is None and not user.panels.result_bar.isVisible()


def test_a_drawing_is_relabelled_and_deleted_in_the_gallery(user):
    user.dataset("digits")
    draw(user, CROSS)
    user.type(user.panels.result_bar.label, "X")
    gallery = view(user).gallery
    user.wait_until(lambda: gallery.tiles[0][0] == 1797)
    at = gallery.tiles[0][1].center()
    QApplication.sendEvent(gallery, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, gallery.mapToGlobal(at)))
    menu = gallery.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    dialog = gallery.findChild(QInputDialog)
    dialog.setTextValue("cross")
    dialog.accept()
    user.wait_until(lambda: user.snapshot.problem.dataset.classes[10:] == ("cross",))
    user.settle()
    user.drag(gallery, QPointF(at))
    QTest.keyClick(gallery, Qt.Key.Key_Delete)
    user.wait_until(lambda: len(user.snapshot.problem.dataset) == 1797)
    assert user.snapshot.network.sizes[-1] == 10


def test_a_step_shows_its_dropout_until_the_next_stroke(qapp):
    session, selection, follower = started(dataset="digits", dropout=0.5), Selection(), PassFollower(True)
    selection.set(probe=(1.0,) * 64)
    assert follower.follow(session.snapshot(), selection).row is None
    session.step(whole_epoch=False)
    assert follower.follow(session.snapshot(), selection).dropped
    selection.set(probe=(2.0,) * 64)
    assert follower.follow(session.snapshot(), selection).row is None
