"""Typing into a table of weights, as into a spreadsheet."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QScrollArea

from bpsim.engine.job_record import LARGEST_WEIGHT
from bpsim.engine.network import Network
from bpsim.errors import InputError
from bpsim.figures.base.plot_items import paint_tag
from bpsim.figures.network.weight_figure import ARROWS, WeightFigure
from bpsim.lab.blackboard.typed_numbers import read_number
from bpsim.lab.experiments.weight_edits import Weight, cell, has_weight, weight_value
from bpsim.lab.snapshot import Snapshot

Key, Modifier = Qt.Key, Qt.KeyboardModifier

_TABS, _ENTERS = (Key.Key_Tab, Key.Key_Backtab), (Key.Key_Return, Key.Key_Enter)


def neighbour(network: Network, weight: Weight, by: int, down_columns: bool) -> Weight | None:
    """The next or the previous weight, along the rows or down the columns, and on into the next layer."""
    layer, shapes = weight.layer, [matrix.shape for matrix in network.weights]
    (rows, columns), (row, column) = shapes[layer], cell(network, weight)
    place = (column * rows + row if down_columns else row * columns + column) + by
    if not 0 <= place < rows * columns:
        if not 0 <= (layer := layer + by) < len(shapes):
            return None
        rows, columns = shapes[layer]
        place = 0 if by > 0 else rows * columns - 1
    row, column = divmod(place, rows)[::-1] if down_columns else divmod(place, columns)
    return Weight(layer, row, column + (not network.bias))


def _is_typing(event: QKeyEvent) -> bool:
    """Space is left to train."""
    held = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier)
    return bool(event.text().strip()) and event.text().isprintable() and not held


class TypedCells(WeightFigure):
    """Each key is dealt with at once, without waiting for the session, so fast typing loses none."""

    wheel_needs_click = True
    editor: QLineEdit | None = None
    _edited: Weight | None = None
    _keeps_arrows = False
    """After F2, left and right move within the text."""
    _complaint = ""

    def cell_of(self, weight: Weight) -> QRectF:
        raise NotImplementedError

    @property
    def _selected(self) -> Weight | None:
        weight = self.selection.weight
        return weight if weight and self.snapshot and has_weight(self.snapshot.network, weight) else None

    def draw(self, snapshot: Snapshot) -> None:
        if self._edited and not has_weight(snapshot.network, self._edited):
            self._end_edit()
        self._place_editor()
        super().draw(snapshot)

    def paint_tip(self, painter: QPainter) -> None:
        """While a cell is being typed in, only what is wrong with it."""
        if self._complaint and self.editor:
            corner = self.editor.geometry().toRectF().topLeft()
            paint_tag(painter, self.theme, self._complaint, corner, self.visible_rect().toRectF())
        elif not self._edited:
            super().paint_tip(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._commit():
            super().mousePressEvent(event)
            if isinstance(self.item_at(event.position()), Weight):
                self.setFocus(Qt.FocusReason.MouseFocusReason)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (weight := self._weight_at(event.position())) and self._commit():
            self.selection.set(weight=weight)
            self._begin_edit(weight)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.hasFocus() and (weight := self._selected):
            edits = _is_typing(event) or event.key() in (Key.Key_F2, Key.Key_Backspace, Key.Key_Delete)
            if event.type() == QEvent.Type.ShortcutOverride and edits:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress:
                if edits:
                    self._begin_edit(weight, None if event.key() == Key.Key_F2 else event.text() * _is_typing(event))
                    return True
                if self._move(weight, event):
                    return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (weight := self._edited):
            return False
        if event.type() == QEvent.Type.FocusOut:
            self._commit()
            self._end_edit()
        elif isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            key = event.key()
            within = self._keeps_arrows and key in (Key.Key_Left, Key.Key_Right)
            if key in (*_TABS, *_ENTERS, *ARROWS, Key.Key_Escape) and not within:
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    if key == Key.Key_Escape:
                        self._end_edit()
                    elif self._commit():
                        self._move(weight, event)
                return True
        return False

    def _move(self, weight: Weight, event: QKeyEvent) -> bool:
        """Returns whether the key was used. Tab in the last cell is not, so that it can leave the table."""
        assert self.snapshot is not None
        network, key = self.snapshot.network, event.key()
        if key in ARROWS:
            down, right = ARROWS[Key(key)]
            beside = weight._replace(neuron=weight.neuron + down, source=weight.source + right)
            if not has_weight(network, beside) and 0 <= (layer := weight.layer + down + right) < len(network.weights):
                rows, first, last = network.sizes[layer + 1], int(not network.bias), network.fan_in(layer)
                row = min(weight.neuron, rows - 1) if right else 0 if down > 0 else rows - 1
                beside = Weight(layer, row, min(weight.source, last) if down else first if right > 0 else last)
            goal = beside if has_weight(network, beside) else weight
        elif key in (*_TABS, *_ENTERS):
            back = key == Key.Key_Backtab or event.modifiers() & Modifier.ShiftModifier
            following = neighbour(network, weight, -1 if back else 1, key in _ENTERS)
            if following is None and key in _TABS:
                return False
            goal = following or weight
        else:
            return False
        self.selection.set(weight=goal, pinned=None)
        self.pointer = None
        viewport = self.parentWidget()
        if viewport and isinstance(area := viewport.parentWidget(), QScrollArea):
            centre = self.cell_of(goal).center().toPoint()
            area.ensureVisible(centre.x(), centre.y(), 0, 2 * self.theme.font_size)
        self.update()
        return True

    def _begin_edit(self, weight: Weight, text: str | None = None) -> None:
        """With `text` in place of the weight's value, if any is given."""
        assert self.snapshot is not None
        if self.editor is None:
            self.editor = QLineEdit(self, alignment=Qt.AlignmentFlag.AlignRight)
            self.editor.setStyleSheet("border-radius: 0; border-width: 2px; padding: 0")
            self.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
            self.editor.installEventFilter(self)
        self._edited, self._keeps_arrows = weight, text is None
        self.editor.setText(f"{weight_value(self.snapshot.network, weight):.10g}" if text is None else text)
        self.editor.setModified(bool(text))
        self._place_editor()
        self.editor.show()
        self.editor.setFocus()
        if text is None:
            self.editor.selectAll()
        self.update()

    def _place_editor(self) -> None:
        if self.editor and self._edited:
            box, em = self.cell_of(self._edited), self.theme.font_size
            box.setSize(box.size().expandedTo(QRectF(0, 0, 4.5 * em, 1.7 * em).size()))
            box.moveRight(min(box.right(), self.width()))
            self.editor.setGeometry(box.adjusted(-1, -1, 1, 1).toRect())

    def _commit(self) -> bool:
        """Returns False for text that is no number, which stays to be put right."""
        if self.editor and (weight := self._edited) and self.editor.isModified() and self.editor.text().strip():
            try:
                value = read_number(self.editor.text(), LARGEST_WEIGHT)
            except InputError as error:
                self._complaint = str(error)
                self.update()
                return False
            self.selection.command_asked.emit(lambda session: session.edit({weight: value}))
        self._end_edit()
        return True

    def _end_edit(self) -> None:
        if self.editor and self._edited:
            self._edited, self._complaint = None, ""
            if self.editor.hasFocus():
                self.setFocus()
            self.editor.hide()
            self.update()
