"""The error over two weights as a landscape that can be turned. QPainter draws it, far faces first."""

import functools
import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent, QPainter

from bpsim.figures.base.axes import Range
from bpsim.figures.base.figure import stack
from bpsim.figures.base.notation import significant
from bpsim.figures.base.plot_items import polygon
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, pixels
from bpsim.figures.base.typesetting import TypesetFormula
from bpsim.figures.training.surface_figure import STRENGTH, SurfaceFigure, Survey
from bpsim.figures.training.trails import paint_trails
from bpsim.i18n import N_
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.blackboard.quantity import Quantity
from bpsim.lab.snapshot import Snapshot

_TALL = 1.15  # the floor runs from −1 to 1 both ways
_LIFT = 0.25  # between the floor, with its contours, and the lowest point
_FACES, _FACES_IN_MOTION = 40, 20
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
_LEAST_DRAG = 4


@functools.lru_cache(maxsize=4096)
def _brush(colour: int) -> QBrush:
    return QBrush(QColor.fromRgba(colour))


class ErrorLandscape(SurfaceFigure):
    hint = N_("Drag to turn it. Click it to run from there.")

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        stack(self, self.key).addStretch(1)
        self.setMinimumHeight(theme.px(120))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._pressed: tuple[QPointF, tuple[float, float]] | None = None
        self._turning = False
        self._scenery: tuple[object, QImage] = None, QImage()

    def spans_holding(self, x: Range, y: Range) -> tuple[Range, Range]:
        half = max(x[1] - x[0], y[1] - y[0]) / 2
        return (sum(x) / 2 - half, sum(x) / 2 + half), (sum(y) / 2 - half, sum(y) / 2 + half)

    def show_scene(self, snapshot: Snapshot) -> None:
        self.update()

    def _on_floor(self, survey: Survey, points: np.ndarray) -> np.ndarray:
        x, y = survey.surface.x, survey.surface.y
        return 2 * (points - (x[0], y[0])) / (x[-1] - x[0], y[-1] - y[0]) - 1

    def _heights(self, survey: Survey, floor: np.ndarray) -> np.ndarray:
        """Between the surveyed points it is taken to be straight."""
        errors = survey.surface.errors
        grid = _LIFT + (_TALL - _LIFT) * (errors - errors.min()) / max(np.ptp(errors), 1e-300)
        cells = (np.clip(floor, -1, 1) + 1) / 2 * (np.array(grid.shape[::-1]) - 1)
        corner = np.minimum(cells.astype(int), np.array(grid.shape[::-1]) - 2)
        (i, j), (u, v) = corner.T, (cells - corner).T
        near, far = ((1 - u) * grid[row, i] + u * grid[row, i + 1] for row in (j, j + 1))
        return (1 - v) * near + v * far

    def _project(self, floor: np.ndarray, heights: np.ndarray | float) -> np.ndarray:
        """Pixels, and then the distance from the eye. The scale does not depend on the turn, so nothing pulses."""
        turn, tilt = map(math.radians, self.selection.surface_angles)
        across = floor @ (math.cos(turn), math.sin(turn))
        depth = floor @ (-math.sin(turn), math.cos(turn))
        em = self.theme.font_size
        area = QRectF(self.rect()).adjusted(3 * em, self.key.height() + 0.3 * em, -3 * em, -1.2 * em)
        tall = 2 * math.sqrt(2) * math.sin(tilt) + _TALL * math.cos(tilt)
        unit = max(1.0, min(area.width() / (2 * math.sqrt(2)), area.height() / tall))
        up = depth * math.sin(tilt) + (heights - _TALL / 2) * math.cos(tilt)
        return np.column_stack([area.center().x() + unit * across, area.center().y() - unit * up, depth])

    def _mesh(self, survey: Survey, faces: int) -> tuple[np.ndarray, np.ndarray]:
        side = np.linspace(-1, 1, faces + 1)
        floor = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
        return floor, self._heights(survey, floor)

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        if not snapshot.ready or not (survey := self.survey):
            return
        is_moving = self._turning or (self.selection.moving and snapshot.network.weight_count > 2)
        state = survey.surface, self.size(), self.key.height(), self.selection.surface_angles, is_moving
        if self._scenery[0] != state:
            ratio = max(self.devicePixelRatioF(), self.theme.image_scale)
            if (image := self._scenery[1]).size() != self.size() * ratio:
                image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(ratio)
            image.fill(QColor(self.theme.card))
            with QPainter(image) as scenery:
                self._paint_floor(scenery, snapshot, survey)
                self._paint_faces(scenery, survey, _FACES_IN_MOTION if is_moving else _FACES, not is_moving)
            self._scenery = state, image
        painter.drawImage(0, 0, self._scenery[1])

        def to_pixels(points: np.ndarray) -> np.ndarray:
            floor = np.clip(self._on_floor(survey, points), -1, 1)
            return self._project(floor, self._heights(survey, floor))[:, :2]

        paint_trails(painter, self.theme, self.trails, to_pixels)

    def _paint_floor(self, painter: QPainter, snapshot: Snapshot, survey: Survey) -> None:
        theme, corners = self.theme, self._project(_CORNERS, 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.thin_pen(theme.faint))
        painter.drawPolygon(polygon(corners))
        painter.setPen(theme.thin_pen(theme.border))
        if lines := survey.contours:
            projected = self._project(self._on_floor(survey, np.vstack(lines)), 0)
            for line in np.split(projected, np.cumsum([len(line) for line in lines[:-1]], dtype=int)):
                painter.drawPolyline(polygon(line))

        def write(at: np.ndarray, text: str) -> None:
            point = QPointF(*at[:2])
            painter.drawText(QRectF(point, point), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

        for axis, (weight, values) in enumerate(zip(survey.axes, (survey.surface.x, survey.surface.y), strict=True)):
            along, out = np.eye(2)[axis], np.eye(2)[1 - axis]
            out = out if self._project(out[None], 0)[0, 2] < 0 else -out  # the near edge
            painter.setPen(QColor(theme.muted))
            painter.setFont(theme.font(-2))
            for share in (-0.75, 0.75):
                value = values[0] + (share + 1) / 2 * (values[-1] - values[0])
                write(self._project((share * along + 1.14 * out)[None], 0)[0], significant(value, 2))
            name = NOTATIONS["standard"].name(snapshot.network, Quantity("weight", *weight))
            formula, at = TypesetFormula(name, theme.font_size + 2, math.inf), self._project(1.22 * out[None], 0)[0]
            painter.setPen(QColor(theme.text))
            formula.paint(painter, QPointF(at[0] - formula.width / 2, at[1] - formula.height / 2))
        left = _CORNERS[corners[:, 0].argmin()][None]
        foot, low, top = (self._project(left, height)[0, :2] for height in (0, _LIFT, _TALL))
        painter.setPen(theme.thin_pen(theme.faint))
        painter.drawLine(QPointF(*foot), QPointF(*top))
        painter.setPen(QColor(theme.muted))
        painter.setFont(theme.font(-2))
        label, errors = snapshot.experiment.training.error_label, survey.surface.errors
        for at, text in (
            (low, significant(errors.min(), 2)),
            ((low + top) / 2, label),
            (top, significant(errors.max(), 2)),
        ):
            write(at - (painter.fontMetrics().horizontalAdvance(text) / 2 + 5, 0), text)

    def _paint_faces(self, painter: QPainter, survey: Survey, faces: int, fine: bool) -> None:
        floor, heights = self._mesh(survey, faces)
        seen, side = self._project(floor, heights), faces + 1
        first = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
        quads = first[:, None] + (0, 1, side + 1, side)
        rows, columns = (
            np.linspace(0, count - 1, 2 * faces + 1)[1::2].round().astype(int) for count in survey.levels.shape
        )
        colours = self.theme.shades(-survey.levels[np.ix_(rows, columns)].ravel(), STRENGTH + 0.2)
        rise = heights[quads[:, 1]] + heights[quads[:, 3]] - 2 * heights[quads[:, 0]]
        light = 0.95 - 0.09 * np.tanh(rise * faces / 2)
        colours = pixels(light[:, None] * ((colours[:, None] >> np.array([16, 8, 0], np.uint32)) & 255))
        order, face = np.argsort(-seen[quads, 2].mean(axis=1)), pg.functions.create_qpolygonf(4)
        face_corners = pg.functions.ndarray_from_qpolygonf(face)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, fine)
        painter.setPen(Qt.PenStyle.NoPen)
        for corners, colour in zip(seen[quads[order], :2], colours[order].tolist(), strict=True):
            face_corners[:] = corners
            if fine:  # outlines take longer than all the rest
                painter.setPen(self.theme.thin_pen(QColor.fromRgba(colour).darker(110)))
            painter.setBrush(_brush(colour))
            painter.drawConvexPolygon(face)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position(), self.selection.surface_angles

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            moved, (turn, tilt) = event.position() - self._pressed[0], self._pressed[1]
            self._turning |= moved.manhattanLength() > _LEAST_DRAG
            if self._turning:
                angles = (turn - 0.5 * moved.x()) % 360, min(90.0, max(0.0, tilt + 0.4 * moved.y()))
                self.selection.set(surface_angles=angles)
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self._turning and self.snapshot and self.snapshot.ready and (survey := self.survey):
            floor, heights = self._mesh(survey, 4 * _FACES)
            seen = self._project(floor, heights)
            distances = np.hypot(*(seen[:, :2] - event.position().toTuple()).T)
            if (hits := np.flatnonzero(distances < distances.min() + 1.5)).size and distances.min() < 8:
                share = (floor[hits[seen[hits, 2].argmin()]] + 1) / 2
                x, y = survey.surface.x, survey.surface.y
                self.run_from(float(x[0] + share[0] * (x[-1] - x[0])), float(y[0] + share[1] * (y[-1] - y[0])))
        self._pressed, self._turning = None, False
        self.update()
