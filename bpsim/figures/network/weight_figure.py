"""What the diagram and the matrices share: tooltips, and the mouse and keys that select and edit a weight."""

import html

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.notation import significant, source_names, weight_name
from bpsim.figures.base.plot_items import paint_tag
from bpsim.figures.base.probe import neuron_title
from bpsim.figures.base.selection import Gap, Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.weight_grip import WeightGrip
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import Weight, has_weight, weight_value
from bpsim.lab.snapshot import Snapshot

ARROWS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


def describe_weight(snapshot: Snapshot, weight: Weight) -> str:
    """Rich text."""
    value, target = weight_value(snapshot.network, weight), neuron_title(Neuron(weight.layer, weight.neuron))
    if weight.source:
        source = html.escape(source_names(snapshot, weight.layer)[weight.source - 1])
        place = _("from {source} to {neuron}").format(source=source, neuron=target)
    else:
        place = _("bias of {neuron}").format(neuron=target)
    state = "" if weight not in snapshot.frozen else " · " + (_("frozen") if value else _("cut"))
    return f"{weight_name(*weight)} = <b>{significant(value, 6)}</b>{state}<br>{place}"


class WeightFigure(Figure):
    """A click selects, a drag or the wheel turns a weight, a double click edits and a right click opens the menu."""

    wheel_needs_click = False
    """Even where nothing scrolls, the wheel turns only the selected weight."""

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.pointer: QPointF | None = None
        self.under_pointer: Weight | Neuron | None = None
        self.grip = WeightGrip(self)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def item_at(self, point: QPointF) -> Weight | Neuron | None:
        raise NotImplementedError

    def gap_at(self, point: QPointF) -> Gap | None:
        return None

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if isinstance(self.under_pointer, Weight):
            return Qt.CursorShape.SizeVerCursor
        return Qt.CursorShape.PointingHandCursor if self.under_pointer else Qt.CursorShape.ArrowCursor

    def hint(self) -> str:
        """What can be done at the pointer."""
        thing = self.under_pointer
        if self.grip.is_turning:
            return _("Shift: finer · Esc: back to {value}").format(value=significant(self.grip.start, 4))
        if isinstance(thing, Weight):
            if self._wheel_turns(thing):
                return _("Drag up or down, or scroll · double-click to type")
            return _("Drag up or down · double-click to type")
        if thing and self.snapshot and thing.layer < len(self.snapshot.network.weights) - 1:
            is_pinned = thing == self.selection.pinned
            return _("Delete removes it · right-click for more") if is_pinned else _("Click to select it")
        return ""

    def _wheel_turns(self, weight: Weight) -> bool:
        can_scroll = self.visible_rect() != self.rect()
        return weight == self.selection.weight or not (can_scroll or self.wheel_needs_click)

    def describe_neuron(self, snapshot: Snapshot, neuron: Neuron) -> str:
        return ""

    def rebuild(self, snapshot: Snapshot) -> None:
        self.under_pointer = None
        if self.grip.weight and not has_weight(snapshot.network, self.grip.weight):
            self.grip.let_go()

    def tip(self) -> str:
        thing, snapshot = self.grip.weight or self.under_pointer, self.snapshot
        if thing is None or snapshot is None:
            return ""
        return describe_weight(snapshot, thing) if isinstance(thing, Weight) else self.describe_neuron(snapshot, thing)

    def paint_tip(self, painter: QPainter) -> None:
        sight = self.visible_rect().toRectF()
        hint = self.hint() and f"<small>{html.escape(self.hint())}</small>"
        if self.pointer is not None and (text := "<br>".join(filter(None, (self.tip(), hint)))):
            paint_tag(painter, self.theme, text, self.pointer, sight, rich=True)
        elif self.hasFocus() and self.snapshot and self.selection.weight:
            paint_tag(
                painter,
                self.theme,
                describe_weight(self.snapshot, self.selection.weight),
                sight.bottomRight(),
                sight,
                True,
            )

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._move_selection(0, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.hasFocus():  # a key that one of the network editor's controls passed on
            event.ignore()
        elif event.key() in ARROWS:
            self._move_selection(*ARROWS[Qt.Key(event.key())])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selection.weight:
            self.selection.editor_asked.emit(self.selection.weight, self.mapToGlobal(self.visible_rect().center()))
        else:
            event.ignore()

    def _move_selection(self, down: int, right: int) -> None:
        """Through the matrices as if they stood side by side. The weight's neuron is pinned with it."""
        if self.snapshot is None:
            return
        sizes, first = self.snapshot.network.sizes, int(not self.snapshot.network.bias)
        fan_in = self.snapshot.network.fan_in
        layer, neuron, source = self.selection.weight or Weight(0, 0, first)
        source += right
        if source > fan_in(layer) and layer + 2 < len(sizes):
            layer, source = layer + 1, first
        elif source < first and layer:
            layer, source = layer - 1, fan_in(layer - 1)
        neuron, source = min(max(neuron + down, 0), sizes[layer + 1] - 1), min(max(source, first), fan_in(layer))
        self.selection.set(weight=Weight(layer, neuron, source), pinned=Neuron(layer, neuron))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        if self.grip.follow(event):
            self.update()
            return
        before, thing = self.cursor().shape(), self.item_at(self.pointer)
        self.under_pointer = thing
        if thing != self.grip.weight:
            self.grip.let_go()
        self.selection.set(hovered=thing if isinstance(thing, Neuron) else None)
        self.setCursor(shape := self.cursor_at(self.pointer))
        if {before, shape} != {Qt.CursorShape.ArrowCursor}:
            self.update()

    def leaveEvent(self, _event: QEvent) -> None:
        self.pointer = self.under_pointer = None
        self.selection.set(hovered=None)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        thing = self.item_at(event.position())
        self.selection.end_drag()
        if isinstance(thing, Weight):
            self.selection.set(weight=thing)
            if event.button() == Qt.MouseButton.LeftButton:
                self.grip.take(thing, event.position().y())
        elif event.button() == Qt.MouseButton.LeftButton:
            self.selection.pin(thing)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self.grip.let_go()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.grip.let_go()

    def wheelEvent(self, event: QWheelEvent) -> None:
        thing = self.grip.weight or self.item_at(event.position())
        if self.grip.roll(thing if isinstance(thing, Weight) and self._wheel_turns(thing) else None, event):
            self.pointer = event.position()
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if weight := self._weight_at(event.position()):
            self.selection.editor_asked.emit(weight, event.globalPosition().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        point = QPointF(event.pos())
        if item := (self.selection.weight if by_key else self.item_at(point)) or self.gap_at(point):
            self.selection.menu_asked.emit(item, event.globalPos())

    def _weight_at(self, point: QPointF) -> Weight | None:
        """A neuron stands for its bias."""
        thing = self.item_at(point)
        if isinstance(thing, Neuron):
            return Weight(*thing, 0) if self.snapshot and self.snapshot.network.bias else None
        return thing
