"""What is written on the diagram: the weights, the names and values at both ends, and the notes of a step."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from bpsim.data.dataset import numbered
from bpsim.figures.base.notation import fixed, signal_names
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.diagram_layout import DiagramLayout
from bpsim.figures.network.end_values import end_value
from bpsim.figures.network.weight_style import weight_text
from bpsim.i18n import _
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.blackboard.quantity import Quantity
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.snapshot import Snapshot

Note = tuple[QRectF, str]

CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def paint_pill(painter: QPainter, theme: Theme, centre: QPointF, text: str, colour: str) -> None:
    box = painter.boundingRect(QRectF(centre, centre), CENTRE, text).adjusted(-3, 0, 3, 0)
    painter.setPen(theme.pen(theme.border))
    painter.setBrush(QColor(theme.card))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor(colour))
    painter.drawText(box, CENTRE, text)


@dataclass(frozen=True)
class DiagramText:
    theme: Theme
    selection: Selection
    places: DiagramLayout
    margins: tuple[float, float]
    """The room for the names of the inputs, and of the outputs."""

    def paint(
        self,
        painter: QPainter,
        snapshot: Snapshot,
        signals: list[np.ndarray],
        values: dict[Weight, float],
        idle: set[Weight],
    ) -> None:
        notes = self._notes(signals)
        self._paint_weight_numbers(painter, snapshot, values, notes, idle)
        self._paint_ends(painter, snapshot, signals)
        painter.setFont(self._note_font)
        for box, text in notes:
            paint_pill(painter, self.theme, box.center(), text, self.theme.text)

    def _paint_weight_numbers(
        self, painter: QPainter, snapshot: Snapshot, values: dict[Weight, float], notes: list[Note], idle: set[Weight]
    ) -> None:
        theme = self.theme
        painter.setFont(theme.font(-2))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.card))
        flow, labels = self.selection.flow, self.places.labels
        if flow:
            labels = {weight: box for weight, box in labels.items() if weight.layer == flow.edge_layer}
        labels = {
            weight: box for weight, box in labels.items() if not any(box.intersects(note) for note, _text in notes)
        }
        texts = {weight: self._weight_label(snapshot, weight, values[weight]) for weight in labels}
        for weight, box in labels.items():
            overhang = (painter.fontMetrics().horizontalAdvance(texts[weight]) + 6 - box.width()) / 2
            painter.drawRoundedRect(box.adjusted(-overhang, 0, overhang, 0), 5, 5)
        for weight, box in labels.items():
            painter.setPen(QColor(theme.faint if weight in idle else theme.text))
            painter.drawText(box, CENTRE, texts[weight])
        painter.setPen(QColor(theme.muted))
        for weight, line in self.places.biases.items() if self.places.numbered else ():
            below = line.center() + QPointF(0, 0.8 * theme.font_size)
            painter.drawText(QRectF(below, below), CENTRE, self._weight_label(snapshot, weight, values[weight]))

    def _weight_label(self, snapshot: Snapshot, weight: Weight, value: float) -> str:
        """During a step, it has the book's thresholds, or its running numbers, which do not say where a weight is."""
        book, quantity = NOTATIONS[self.selection.notation], Quantity("weight", *weight)
        if not weight.source:
            is_threshold = self.selection.flow and book.bias_sign < 0
            letter, sign = (book.name(snapshot.network, quantity)[0], -1) if is_threshold else ("b", 1)
            return f"{letter} {weight_text(sign * value, self.places.digits)}"
        text = _("cut") if weight in snapshot.frozen and not value else weight_text(value, self.places.digits)
        if self.selection.flow and book.layout == "chain":
            running_number = book.name(snapshot.network, quantity).strip("w_{}")
            return (
                f"{numbered('w', int(running_number) + 1)[-2]} {text.rstrip('0').rstrip('.') if '.' in text else text}"
            )
        return text

    def _paint_ends(self, painter: QPainter, snapshot: Snapshot, signals: list[np.ndarray]) -> None:
        """The names of the inputs and outputs, with their values for the current sample."""
        theme, em = self.theme, self.theme.font_size
        two_lines = self.places.pitch >= 2.5 * em and bool(signals)
        for end, column in enumerate((self.places.columns[0], self.places.columns[-1])):
            names, room = signal_names(snapshot, end * len(snapshot.network.weights)), self.margins[end] - 0.5 * em
            flags = Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignLeft if end else Qt.AlignmentFlag.AlignRight)
            for number, box in column.boxes.items():
                left = box.right() + 0.5 * em if end else box.left() - 0.5 * em - room
                line = QRectF(left, box.center().y() - (1.25 if two_lines else 0.65) * em, room, 1.3 * em)
                painter.setFont(theme.font(-1 if len(names[number]) > 3 or not two_lines else 1))
                painter.setPen(QColor(theme.text))
                painter.drawText(
                    line,
                    flags,
                    painter.fontMetrics().elidedText(names[number], Qt.TextElideMode.ElideMiddle, int(room)),
                )
                if two_lines and not (end and self.selection.hides_outputs):
                    painter.setFont(theme.font(-2))
                    painter.setPen(QColor(theme.muted))
                    painter.drawText(
                        line.translated(0, 1.25 * em),
                        flags | Qt.TextFlag.TextDontClip,
                        end_value(snapshot, signals, bool(end), number, min(max(self.places.digits, 3), 5)),
                    )

    @property
    def _note_font(self) -> QFont:
        return self.theme.font(-2 if self.places.numbered else -4, bold=True)

    def _notes(self, signals: list[np.ndarray]) -> list[Note]:
        """The step view's numbers, or the hidden outputs for a probed point."""
        notes = dict(self.selection.flow.notes) if self.selection.flow else {}
        if self.selection.probe and signals and not self.selection.flow:
            hidden = (neuron for neuron in self.places.neurons if neuron.layer < len(signals) - 2)
            notes = {
                neuron: fixed(signals[neuron.layer + 1][0, neuron.number], 3 if self.places.numbered else 2)
                for neuron in hidden
            }
        metrics, em, flow, placed = QFontMetricsF(self._note_font), self.theme.font_size, self.selection.flow, []
        boxes = self.places.neurons if notes else {}
        for neuron in notes.keys() & boxes.keys():
            box, column = boxes[neuron], self.places.columns[neuron.layer + 1]
            note = QRectF(0, 0, metrics.horizontalAdvance(notes[neuron]) + 6, metrics.height())
            note.moveCenter(QPointF(box.center().x(), box.top() - 0.75 * em))
            is_crowded = self.places.pitch - box.height() < 3 * em and column.size > 1
            if is_crowded and self.places.labels:
                # Beside the neuron it would hide the little of its edges that their numbers leave.
                note.moveCenter(QPointF(box.center().x(), min(box.top() + 0.4 * note.height(), box.center().y())))
            elif is_crowded:
                # No room above. On the right are the outputs' names, or the weights that the error came by.
                backward = flow and (flow.kind, flow.layer) == ("backward", neuron.layer)
                side = -1 if backward or column is self.places.columns[-1] else 1
                note.moveCenter(box.center() + QPointF(side * (box.width() + note.width() + 4) / 2, 0))
            placed.append((note, notes[neuron]))
        return placed
