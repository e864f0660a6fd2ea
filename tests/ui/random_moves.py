"""The random user's longer moves: gestures on the network, and visits to forms and pads."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from bpsim.figures.base.selection import Neuron
from bpsim.figures.training.surface_figure import SurfaceFigure
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.ui.tabs.step_practice import PracticeBar
from tests.ui.driving import PLAIN, mouse, wheel
from tests.ui.ledger import MARK

_MEANWHILE = ("", "", "", "Esc", "Esc", "Space", "E", "Ctrl+Z", "Del", "Ctrl+[", ",", "N", "M")
_CELLS = ("0.5", "-1", "1/3", "2", "sin(pi/4)", "1e300", "x", "")


def _anywhere(walker, widget):
    return QPointF(walker.random.random() * widget.width(), walker.random.random() * widget.height())


def _a_weight(walker):
    """A figure, and a point on one of its weights."""
    diagram, table = walker.user.network_editor, walker.user.panels.tabs.figures.get("weights")
    if table and table.isVisible() and walker.random.random() < 0.5:
        return table, table.cell_of(Weight(len(table.blocks) - 1, 0, 1)).center()
    if diagram.image:
        return diagram, _anywhere(walker, diagram)
    return diagram, walker.random.choice(list((diagram.places.edges | diagram.places.biases).values())).pointAt(0.4)


def _drag_with_a_key(walker, figure, start, end):
    keys = walker.random.choice([PLAIN, Qt.KeyboardModifier.ShiftModifier])
    mouse(figure, "press", start)
    mouse(figure, "drag", (start + end) / 2, keys)
    if key := walker.any_of(_MEANWHILE):
        walker.user.press(key)
    mouse(figure, "drag", end, keys)
    mouse(figure, "release", end)


def drag_a_weight(walker):
    figure, start = _a_weight(walker)
    _drag_with_a_key(walker, figure, start, start + QPointF(0, walker.any_of([-3000, -60, 9, 200])))


def roll_the_wheel(walker):
    figure, point = _a_weight(walker)
    walker.user.drag(figure, point)
    for _turn in range(3):
        wheel(figure, point, walker.random.choice([-2, 1, 5]))


def draw_a_link(walker):
    diagram = walker.user.network_editor
    first, *_hidden, last = (
        diagram.image.places.boxes if diagram.image else [column.boxes[0] for column in diagram.places.columns]
    )
    _drag_with_a_key(walker, diagram, first.center(), walker.random.choice([last.center(), _anywhere(walker, diagram)]))


def delete_a_neuron(walker):
    user = walker.user
    user.drag(user.network_editor, user.place_of(Neuron(0, 0)))
    user.press("Del")


def open_the_empty_menu(walker):
    diagram = walker.user.network_editor
    walker.user.right_click(diagram, QPointF(_anywhere(walker, diagram).x(), 1))


def type_an_example(walker):
    user = walker.user
    user.press("Ctrl+Shift+N")
    form = user.window.dialogs.example.made
    form.sizes.setFocus()
    form.sizes.selectAll()
    QTest.keyClicks(form.sizes, walker.any_of(["1-1", "2-2-1", "1-2-1", "2-99", "x"]))
    QTest.keyClick(form.sizes, Qt.Key.Key_Tab)
    cells = walker.random.choice([_CELLS[:5], _CELLS[:5], _CELLS])
    for entry in list(form.entries.values()):
        entry.selectAll()
        QTest.keyClicks(entry, walker.random.choice(cells))
    if form.apply.isEnabled():
        user.click(form.apply)
    form.close()


def practise(walker):
    user = walker.user
    view = user.tab("step")
    if not user.selection.practice and view.practise.isVisible():
        user.click(view.practise)
    bar = view.findChild(PracticeBar)
    for _answer in range(4):
        if bar.reveal.isVisible() and walker.random.random() < 0.5:
            user.click(bar.reveal)
        elif bar.entry.isVisible():
            user.type(bar.entry, walker.any_of(_CELLS))
    bar.entry.clearFocus()


def add_a_drawing(walker):
    user = walker.user
    if not user.snapshot.problem.dataset.image_shape:
        user.dataset("digits")
        walker.check()  # the drawing may carry trained weights on, but leaving other data may lose none
    pad, bar = getattr(user.panels.result.current, "pad", None), user.panels.result_bar
    if pad and pad.isVisible():
        user.drag(pad, *(_anywhere(walker, pad) for _point in range(4)))
        user.wait_until(lambda: not user.selection.strokes or user.selection.probe)
        user.settle()
        if bar.label.isVisible():
            user.window.status_line.notice.hide()
            user.type(bar.label, label := f"{MARK}{next(walker.counter)}")
            bar.label.clearFocus()
            if not user.notice:
                walker.ledger.made.add(("drawing", label))
                walker.checks["drawings"] += 1


def click_the_surface(walker):
    user = walker.user
    user.tab("surface")
    for figure in filter(SurfaceFigure.isVisible, user.panels.findChildren(SurfaceFigure)):
        target = getattr(figure, "plot", figure)
        user.drag(target, _anywhere(walker, target))
        walker.checks["surface clicks"] += 1


GESTURES = {
    each.__name__: each for each in (drag_a_weight, roll_the_wheel, draw_a_link, delete_a_neuron, open_the_empty_menu)
}
VISITS = {each.__name__: each for each in (type_an_example, practise, add_a_drawing, click_the_surface)}
