"""Each layer's weight matrix, a row per neuron and bias first: in numbers, or as a heat map where it is large."""

import functools
import re
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter, QResizeEvent

from bpsim.figures.base.figure import as_image
from bpsim.figures.base.notation import signal_names, source_names
from bpsim.figures.base.selection import Neuron
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.neuron_pictures import paint_weight_images
from bpsim.figures.network.typed_cells import TypedCells
from bpsim.figures.network.weight_style import is_hand_sized, weight_strength, weight_text
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import Weight, cell
from bpsim.lab.snapshot import Snapshot

_MOST_NUMBERED_COLUMNS, _MOST_NUMBERED_ROWS = 10, 16
_MOST_IMAGES = 1024
_CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Block:
    box: QRectF
    rows: int
    columns: int
    places: int
    """Decimal places in its cells, or 0 for a heat map."""
    across: int = 0
    """Where each row is drawn as an image: how many stand side by side."""

    def tile(self, row: int) -> QRectF:
        side = self.box.width() / self.across
        return QRectF(
            self.box.left() + row % self.across * side, self.box.top() + row // self.across * side, side - 4, side - 4
        )

    @functools.cached_property
    def tiles(self) -> list[QRectF]:
        return [self.tile(row) for row in range(self.rows)]

    def cell(self, row: int, column: int, span: int = 1) -> QRectF:
        if self.across:
            return self.tile(row)
        width, height = self.box.width() / self.columns, self.box.height() / self.rows
        return QRectF(self.box.left() + column * width, self.box.top() + row * height, span * width, height)


def _has_named_rows(snapshot: Snapshot, layer: int) -> bool:
    """As a heat map, the output layer of a network that reads images still names its classes."""
    dataset, weights = snapshot.problem.dataset, snapshot.network.weights
    fits = len(dataset.classes) == len(weights[layer]) <= _MOST_NUMBERED_ROWS
    return bool(dataset.image_shape) and 0 < layer == len(weights) - 1 and fits


def _heading(metrics: QFontMetrics, name: str, room: int) -> str:
    """Where lags' names have no room, their ends tell them apart."""
    if metrics.horizontalAdvance(name) > room and (lag := re.fullmatch(r"(.+)\[(t−\d+)\]", name)):
        start = metrics.elidedText(lag[1], Qt.TextElideMode.ElideRight, room - metrics.horizontalAdvance(lag[2]))
        return start + lag[2]
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)


def _widest_name(snapshot: Snapshot, theme: Theme) -> float:
    names = signal_names(snapshot, 0)[:_MOST_NUMBERED_COLUMNS]
    return max(map(QFontMetricsF(theme.font(-2)).horizontalAdvance, names)) + 0.5 * theme.font_size


class WeightMatrices(TypedCells):
    """The matrices wrap like text, and the figure grows as tall as they need."""

    blocks: tuple[Block, ...] = ()

    def rebuild(self, snapshot: Snapshot) -> None:
        super().rebuild(snapshot)
        size, shapes = self.theme.font_size, [matrix.shape for matrix in snapshot.network.weights]
        margin, header = 2.6 * size, 3.0 * size
        self._digits = self.selection.digits
        wide = (2.5 + 0.55 * max(self._digits, 2)) * size
        widths = [margin + size + columns * wide for _rows, columns in shapes]
        roomy = (max if is_hand_sized(snapshot) else sum)(widths) <= self.width()
        blocks: list[Block] = []
        x = y = bottom = 0.0
        for rows, columns in shapes:
            places = max(self._digits, 1) if roomy else 2
            width, height = columns * (wide if roomy else 3.3 * size), rows * (1.9 if roomy else 1.45) * size
            if not blocks:  # the user's names for the inputs get any room that is to spare
                spare = 0.51 * self.width() / columns
                width = max(width, columns * min(_widest_name(snapshot, self.theme), 6.5 * size, spare))
            if columns > _MOST_NUMBERED_COLUMNS or rows > _MOST_NUMBERED_ROWS or margin + width > self.width():
                cell = min(size, (self.width() - margin - size) / columns, 14 * size / rows)
                places, width, height = 0, max(cell * columns, 4 * size), max(cell * rows, size)
                if _has_named_rows(snapshot, len(blocks)):
                    height = rows * size
            across = 0
            if not blocks and snapshot.problem.dataset.image_shape and rows <= _MOST_IMAGES:
                side = max(3.4 * size, min(7 * size, self.width() / (min(rows + 1.5, 14) if rows <= 42 else 24)))
                side = round(side)
                across = max(1, min(rows, int((self.width() - margin) / side)))
                places, width, height = 0, across * side, -(-rows // across) * side
            if x and x + margin + width > self.width():
                x, y = 0, bottom + 0.5 * size
            blocks.append(
                Block(QRectF(round(x + margin), round(y + header), width, height), rows, columns, places, across)
            )
            x, bottom = x + margin + max(width, 6 * size) + size, max(bottom, y + header + height)
        self.blocks = tuple(blocks)
        self.setMinimumHeight(round(bottom + 4))

    def draw(self, snapshot: Snapshot) -> None:
        if self._digits != self.selection.digits:
            self.rebuild(snapshot)
        super().draw(snapshot)

    def cell_of(self, weight: Weight) -> QRectF:
        assert self.snapshot is not None
        return self.blocks[weight.layer].cell(*cell(self.snapshot.network, weight))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self.snapshot:
            self.rebuild(self.snapshot)

    def item_at(self, point: QPointF) -> Weight | Neuron | None:
        for layer, block in enumerate(self.blocks):
            if block.across:
                if hit := [row for row in range(block.rows) if block.tile(row).contains(point)]:
                    return Neuron(layer, hit[0])
            elif self.snapshot and block.box.adjusted(-2.4 * self.theme.font_size, 0, -0.01, -0.01).contains(point):
                row = int((point.y() - block.box.top()) / block.box.height() * block.rows)
                column = (point.x() - block.box.left()) / block.box.width() * block.columns
                first_source = 0 if self.snapshot.network.bias else 1
                return Neuron(layer, row) if column < 0 else Weight(layer, row, int(column) + first_source)
        return None

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        theme, size, bias = self.theme, self.theme.font_size, snapshot.network.bias
        visible_rect = self.visible_rect().toRectF()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for layer, (block, matrix) in enumerate(zip(self.blocks, snapshot.network.weights, strict=True)):
            if not block.box.adjusted(0, -3 * size, 0, 0).intersects(visible_rect):
                continue
            painter.setFont(theme.font(-1, bold=True))
            painter.setPen(QColor(theme.text))
            painter.drawText(
                block.box.topLeft() - QPointF(0, 1.75 * size), _("Layer {number}").format(number=layer + 1)
            )
            if block.across:
                seen = {row: tile for row, tile in enumerate(block.tiles) if tile.intersects(visible_rect)}
                paint_weight_images(painter, theme, snapshot, seen)
            else:
                thinned = matrix[:: max(1, block.rows // 256), :: max(1, block.columns // 512)]
                shades = theme.shades(weight_strength(thinned), 0.62 if block.places else 1)
                painter.drawImage(block.box, as_image(shades))
            painter.setFont(theme.font(-2))
            painter.setPen(QColor(theme.muted))
            if block.places:
                self._paint_numbers(painter, snapshot, layer)
            else:
                shape = _("Each neuron's weights as an image") if block.across else f"{block.rows} × {block.columns}"
                painter.drawText(block.box.topLeft() - QPointF(0, 0.4 * size), shape)
                for row, name in enumerate(snapshot.problem.dataset.classes * _has_named_rows(snapshot, layer)):
                    box = QRectF(block.box.left() - 2.5 * size, block.cell(row, 0).top(), 2.4 * size, size)
                    text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(box.width()))
                    painter.drawText(box, _CENTRE, text)

        if snapshot.network.direct and self.blocks:
            # A rule sets the direct links apart.
            last = self.blocks[-1]
            x = last.cell(0, last.columns - snapshot.network.sizes[0]).left()
            painter.setPen(theme.pen(theme.text, 1.5))
            painter.drawLine(QPointF(x, last.box.top()), QPointF(x, last.box.bottom()))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(theme.pen(theme.text, 1, Qt.PenStyle.DashLine))
        for layer, row, source in snapshot.frozen:
            painter.drawRect(self.blocks[layer].cell(row, source - (not bias)).adjusted(2, 2, -2, -2))
        painter.setPen(theme.pen(theme.text, 2))
        if (neuron := self.selection.neuron) and neuron.layer < len(self.blocks):
            painter.drawRect(self.blocks[neuron.layer].cell(neuron.number, 0, self.blocks[neuron.layer].columns))
        if (weight := self.selection.weight) and weight.layer < len(self.blocks):
            painter.drawRect(self.cell_of(weight))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.paint_tip(painter)

    def _paint_numbers(self, painter: QPainter, snapshot: Snapshot, layer: int) -> None:
        block, size, metrics = self.blocks[layer], self.theme.font_size, painter.fontMetrics()
        sources = ([_("bias")] if snapshot.network.bias else []) + list(source_names(snapshot, layer))
        labels = [(block.cell(-1, column), name) for column, name in enumerate(sources)]
        for row, name in enumerate(signal_names(snapshot, layer + 1)):
            labels.append(
                (
                    QRectF(
                        block.box.left() - 2.5 * size, block.cell(row, 0).top(), 2.4 * size, block.cell(0, 0).height()
                    ),
                    name,
                )
            )
        for box, name in labels:
            painter.drawText(box, _CENTRE, _heading(metrics, name, int(box.width()) - 3))
        painter.setPen(self.theme.pen(self.theme.card))
        painter.drawRects([block.cell(row, 0, block.columns) for row in range(block.rows)])
        painter.drawRects([block.cell(0, c).united(block.cell(block.rows - 1, c)) for c in range(block.columns)])
        painter.setPen(QColor(self.theme.text))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for row, values in enumerate(snapshot.network.weights[layer].tolist()):
            for column, value in enumerate(values):
                painter.drawText(
                    block.cell(row, column).adjusted(0, 0, -0.35 * size, 0), right, weight_text(value, block.places)
                )
