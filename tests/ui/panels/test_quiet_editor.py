"""A quiet editor gives the diagram all its room."""

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication

from tests.ui.driving import mouse


def test_controls_come_with_the_mouse_and_nothing_jumps(user):
    editor = user.network_editor
    controls, pitch = [editor.headers[1], editor.inserters[0], editor.removers[1]], editor.places.pitch
    QApplication.sendEvent(editor, QEvent(QEvent.Type.Leave))
    editor.quiet = True
    boxes = editor.places.neurons
    assert editor.places.pitch > pitch and not any(each.isVisible() for each in controls)
    QApplication.sendEvent(editor, QEnterEvent(*[QPointF(5, 5)] * 3))
    assert all(each.isVisible() for each in controls) and editor.places.neurons == boxes

    editor.headers[1].menu.popup(editor.pos())
    QApplication.sendEvent(editor, QEvent(QEvent.Type.Leave))
    assert editor.headers[1].isVisible()
    editor.headers[1].menu.close()
    user.wait_until(lambda: not editor.headers[1].isVisible())
    editor.quiet = False
    assert editor.places.pitch == pitch and all(each.isVisible() for each in controls)


def test_controls_go_when_the_mouse_rests(user):
    editor = user.network_editor
    editor.quiet = True
    QApplication.sendEvent(editor, QEnterEvent(*[QPointF(5, 5)] * 3))
    user.wait_until(lambda: not editor.headers[1].isVisible())
    mouse(editor, "hover", QPointF(9, 9))
    assert editor.headers[1].isVisible()
