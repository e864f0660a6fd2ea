"""Paints a network that reads images. What does not change from frame to frame is painted once."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath

from bpsim.data.dataset import class_numbers
from bpsim.figures.base.figure import as_image
from bpsim.figures.base.notation import fixed, signal_names
from bpsim.figures.base.response_maps import neuron_shades
from bpsim.figures.base.selection import Flow, Neuron, Selection
from bpsim.figures.base.theme import Theme, pixels, rgb, translucent
from bpsim.figures.network.diagram_layout import bend_to
from bpsim.figures.network.image_layout import Grid, ImageLayout
from bpsim.figures.network.neuron_pictures import paint_crosses, paint_weight_images
from bpsim.figures.network.shown_pass import ShownPass
from bpsim.figures.network.weight_style import edge_levels, edge_pen
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import is_silent
from bpsim.lab.snapshot import Snapshot

_STRANDS = 9
_MOST_PICTURED = 40
_MOST_EDGES = 40
_MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


def _inside(cell: QRectF) -> QRectF:
    """Without the gap between neighbours."""
    return cell - QMarginsF(1, 1, 1, 1) * (0.5 if cell.height() < 12 else 1 if cell.height() < 24 else 2)


def _side(box: QRectF, x: float, share: float) -> QPointF:
    return QPointF(x, box.top() + share * box.height())


def _strand(before: QRectF, after: QRectF, share: float) -> QPainterPath:
    path = QPainterPath(_side(before, before.right() + 4, share))
    bend_to(path, _side(after, after.left() - 4, share))
    return path


def _fan(before: QRectF, after: QRectF) -> QPainterPath:
    path = _strand(before, after, 0)
    path.connectPath(_strand(before, after, 1).toReversed())
    return path


class ImageDiagram:
    def __init__(self, theme: Theme, snapshot: Snapshot, shape: tuple[int, int], area: QRectF) -> None:
        dataset, network, em = snapshot.problem.dataset, snapshot.network, theme.font_size
        self.theme, self._shape, self._area, self._direct = theme, shape, area, network.direct
        self._has_winner = len(dataset.classes) == network.sizes[-1]
        names = dataset.classes if self._has_winner else signal_names(snapshot, len(network.weights))
        metrics, room = QFontMetricsF(theme.font(0, bold=True)), min(7 * em, 0.16 * area.width())
        self._names = [metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, room) for name in names]
        self._name_width = max(map(metrics.horizontalAdvance, self._names)) + 0.9 * em
        self.places = ImageLayout(network.sizes, shape, area, em, self._name_width)
        some = dataset.inputs[:: 1 + len(dataset) // 200]
        self._blank, self._range = float(some.min()), float(some.max()) - float(some.min()) or 1.0
        self._inks = pixels(rgb(theme.window) + np.linspace(0, 1, 256)[:, None] * (rgb(theme.text) - rgb(theme.window)))
        self._overlay: QImage | None = None

    def paint(
        self, painter: QPainter, snapshot: Snapshot, shown: ShownPass, selection: Selection, stuck: Mapping[Neuron, str]
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        caption = self._paint_picture(painter, snapshot, shown, selection.hovered)
        for layer, grid in enumerate(self.places.grids):
            self._paint_grid(painter, snapshot, shown, layer, grid)
        self._paint_overlay(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selection.flow:
            self._paint_flow(painter, selection.flow)
        self._paint_bars(painter, snapshot, shown, selection)
        self._paint_marks(painter, snapshot, shown, stuck)
        for neuron in {selection.hovered, selection.pinned}:
            if neuron:
                self._paint_focus(painter, snapshot, neuron, neuron in shown.dropped)
        picture, em = self.places.picture, self.theme.font_size
        painter.setFont(self.theme.font(-2))
        painter.setPen(QColor(self.theme.muted))
        room = min(picture.width() + 4 * em, 2 * picture.center().x())
        line = QRectF(picture.center().x() - room / 2, picture.bottom() + 0.3 * em, room, 1.3 * em)
        text = painter.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, int(room))
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_picture(self, painter: QPainter, snapshot: Snapshot, shown: ShownPass, hovered: Neuron | None) -> str:
        """Returns its caption. A first-layer neuron under the mouse shows its weights there."""
        if hovered and hovered.layer == 0:
            paint_weight_images(painter, self.theme, snapshot, {hovered.number: self.places.picture})
            return _("Weights of neuron {number}").format(number=hovered.number + 1)
        levels = np.clip((shown.inputs[0] - self._blank) / self._range * 255, 0, 255).astype(np.uint8)
        painter.drawImage(self.places.picture, as_image(self._inks[levels].reshape(self._shape)))
        dataset = snapshot.problem.dataset
        if shown.row is None:
            return ""
        if not dataset.classes:
            return _("Row {row:,}").format(row=shown.row + 1)
        name = " ".join(dataset.classes[int(class_numbers(dataset.targets[[shown.row]])[0])].split())
        return _("Row {row:,}, class {name}").format(row=shown.row + 1, name=name)

    def _paint_grid(self, painter: QPainter, snapshot: Snapshot, shown: ShownPass, layer: int, grid: Grid) -> None:
        shades = np.zeros(grid.down * grid.across)
        if shown.signals:
            shades[: grid.size] = np.nan_to_num(neuron_shades(snapshot.network, layer, shown.signals[layer + 1][0]))
        shades[[neuron.number for neuron in shown.dropped if neuron.layer == layer]] = 0
        painter.drawImage(grid.box, as_image(self.theme.shades(shades).reshape(grid.down, grid.across)))
        side = grid.cell(0).width()
        if layer == 0 and grid.size <= _MOST_PICTURED and side >= 2 * self.theme.font_size:
            # The activity shows as a frame round the weights, which fade while the neuron is quiet.
            rim = QMarginsF(1, 1, 1, 1) * round(side / 14)
            boxes = {number: _inside(grid.cell(number)) - rim for number in range(grid.size)}
            paint_weight_images(painter, self.theme, snapshot, boxes)
            for number, box in boxes.items():
                painter.fillRect(box, translucent(self.theme.middle, 0.6 * (1 - min(1.0, abs(shades[number])))))

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.theme.for_export:
            self._paint_fixed_parts(painter)
            return
        ratio, area = painter.device().devicePixelRatioF(), self._area.toAlignedRect()
        if self._overlay is None or self._overlay.devicePixelRatio() != ratio:
            self._overlay = QImage(area.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._overlay.setDevicePixelRatio(ratio)
            self._overlay.fill(0)
            with QPainter(self._overlay) as once:
                once.translate(-area.topLeft())
                self._paint_fixed_parts(once)
        painter.drawImage(area.topLeft(), self._overlay)

    def _paint_fixed_parts(self, painter: QPainter) -> None:
        """The fans, the picture's frame, and a stencil that cuts each grid into neurons."""
        theme, places = self.theme, self.places
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for before, after in pairwise(places.boxes):
            painter.fillPath(_fan(before, after), translucent(theme.faint, 0.1))
            for share in np.linspace(0, 1, _STRANDS):
                painter.strokePath(_strand(before, after, share), theme.pen(translucent(theme.faint, 0.35)))
        for grid in places.grids:
            holes, radius = QPainterPath(), 0.2 * grid.cell(0).width()
            for number in range(grid.size):
                holes.addRoundedRect(_inside(grid.cell(number)), radius, radius)
            stencil = QPainterPath(holes)
            stencil.addRect(grid.box.adjusted(-1, -1, 1, 1))
            painter.fillPath(stencil, QColor(theme.card))
            if radius > 2:
                painter.strokePath(holes, theme.pen(translucent(theme.faint, 0.3)))
        painter.setPen(theme.pen(theme.faint))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(places.picture.adjusted(-0.5, -0.5, 0.5, 0.5), 2, 2)
        if self._direct:
            start, end = QPointF(places.picture.center().x(), places.picture.top()), places.bars.box.topLeft()
            lane = max(min(box.top() for box in places.boxes) - theme.font_size, self._area.top() + 1)
            link = QPainterPath(start)
            link.quadTo(QPointF(start.x(), lane), QPointF(places.picture.right(), lane))
            link.lineTo(places.boxes[-2].right(), lane)
            bend_to(link, end)
            painter.strokePath(link, theme.pen(theme.faint, 1.5, Qt.PenStyle.DashLine))

    def _paint_flow(self, painter: QPainter, flow: Flow) -> None:
        if flow.kind == "error" or flow.edge_layer + 1 >= len(self.places.boxes):
            return
        before, after = self.places.boxes[flow.edge_layer : flow.edge_layer + 2]
        colour = self.theme.warning if flow.kind == "backward" else self.theme.accent
        painter.fillPath(_fan(before, after), translucent(colour, 0.14))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        along = {"update": 0.5, "backward": 1 - flow.progress}.get(flow.kind, flow.progress)
        for share in np.linspace(0, 1, _STRANDS) if flow.progress < 1 else ():
            painter.drawEllipse(_strand(before, after, share).pointAtPercent(along), 3, 3)

    def _paint_bars(self, painter: QPainter, snapshot: Snapshot, shown: ShownPass, selection: Selection) -> None:
        theme, bars, problem, em = self.theme, self.places.bars, snapshot.problem, self.theme.font_size
        known = bool(shown.signals) and not selection.hides_outputs
        values = problem.target_scaling.undo(shown.signals[-1])[0] if known else np.zeros(bars.size)
        low, high = (0, 1) if problem.dataset.classes else problem.output_span
        shares = np.clip(np.nan_to_num((values - low) / (high - low or 1)), 0, 1).tolist()
        winner = int(values.argmax()) if known and self._has_winner else None
        notes, layer = dict(selection.flow.notes if selection.flow else ()), len(self.places.grids)
        pitch, value_width = bars.cell(0).height(), (4.4 if selection.flow else 2.7) * em
        thickness = min(0.56 * pitch, 1.1 * em)
        for number, share in enumerate(shares):
            row, won = bars.cell(number), number == winner
            track = QRectF(0, row.center().y() - thickness / 2, 0, thickness)
            track.setLeft(row.left() + self._name_width)
            track.setRight(max(row.right() - value_width, track.left() + em))
            painter.setPen(Qt.PenStyle.NoPen)
            if won:
                painter.setBrush(translucent(theme.accent, 0.13))
                painter.drawRoundedRect(row, 4, 4)
            painter.fillRect(track, translucent(theme.faint, 0.18))
            track.setWidth(share * track.width())
            painter.fillRect(track, QColor(theme.accent if won else theme.faint))
            if pitch < 0.75 * em and not won:
                continue
            painter.setPen(QColor(theme.text))
            painter.setFont(theme.font(0 if pitch > 1.3 * em else -2, bold=won))
            name = QRectF(row.left(), row.top(), self._name_width - 0.45 * em, pitch)
            painter.drawText(name, _MIDDLE | Qt.AlignmentFlag.AlignRight, self._names[number])
            painter.setPen(QColor(theme.text if won else theme.muted))
            painter.setFont(theme.font(-2, bold=won))
            value = fixed(values[number], 2) if known else ""
            text = notes.get(Neuron(layer, number), value)
            painter.drawText(row.adjusted(0, 0, -0.3 * em, 0), _MIDDLE | Qt.AlignmentFlag.AlignRight, text)

    def _paint_marks(
        self, painter: QPainter, snapshot: Snapshot, shown: ShownPass, stuck: Mapping[Neuron, str]
    ) -> None:
        touched = {Neuron(weight.layer, weight.neuron) for weight in snapshot.frozen}
        touched |= {Neuron(weight.layer - 1, weight.source - 1) for weight in snapshot.frozen}
        hidden = (
            each
            for each in touched
            if 0 <= each.layer < len(self.places.grids) and 0 <= each.number < self.places.grids[each.layer].size
        )
        cut = {each for each in hidden if is_silent(snapshot.network, snapshot.frozen, *each)}
        paint_crosses(painter, self.theme, [_inside(self.places.cell(each)) for each in shown.dropped | cut])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.theme.warning))
        for box in (_inside(self.places.cell(neuron)) for neuron in stuck):
            radius = min(3.0, box.width() / 7)
            painter.drawEllipse(box.topRight() + QPointF(-1.4 * radius, 1.4 * radius), radius, radius)

    def _paint_focus(self, painter: QPainter, snapshot: Snapshot, neuron: Neuron, dropped: bool) -> None:
        """An outline, and for a neuron that feeds the outputs, its weights to them."""
        theme, bars, network = self.theme, self.places.bars, snapshot.network
        if neuron.layer >= len(network.weights) or neuron.number >= network.sizes[neuron.layer + 1]:
            return
        box = self.places.cell(neuron)
        if neuron.layer == len(self.places.grids) - 1 and bars.size <= _MOST_EDGES:
            weights = network.weights[-1][:, neuron.number + network.bias]
            for number, level in enumerate(edge_levels(weights)):
                painter.setPen(edge_pen(theme, level, 9, dropped, dropped))
                start = QPointF(box.right(), box.center().y())
                painter.drawLine(QLineF(start, _side(bars.cell(number), bars.box.left() - 4, 0.5)))
        painter.setPen(theme.pen(theme.text, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 0.2 * box.height(), 0.2 * box.height())
