"""The error over two weights as a map. Both axes have one scale, so descent crosses the contours at right angles."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from bpsim.figures.base.axes import Range
from bpsim.figures.base.figure import as_image, stack
from bpsim.figures.base.notation import significant, weight_name
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import Overlay, paint_tag, polygon
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.training.surface_figure import STRENGTH, SurfaceFigure, Survey
from bpsim.figures.training.trails import paint_trails
from bpsim.i18n import N_
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.snapshot import Snapshot


class ErrorSurface(SurfaceFigure):
    hint = N_("Click the map to run from there.")

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.plot = Plot(theme, grid=False)
        stack(self, self.key, self.plot)
        self._map, self._marks = self.plot.add(Overlay(self._paint_map), -10), self.plot.add(Overlay(self._paint_marks))
        self._map.setCacheMode(CACHED)
        self._pointer: QPointF | None = None
        self._mapped: Survey | None = None
        self._named: list[Weight] = []
        self.plot.setCursor(Qt.CursorShape.CrossCursor)
        self.plot.hovered.connect(self._hover)
        self.plot.pressed.connect(self._press)

    def _shape(self) -> tuple[float, float]:
        return max(self.plot.box.width(), 1), max(self.plot.box.height(), 1)

    def spans_holding(self, x: Range, y: Range) -> tuple[Range, Range]:
        for _attempt in range(2):  # the labels of a new range may change the plot's width
            width, height = self._shape()
            unit = max((x[1] - x[0]) / width, (y[1] - y[0]) / height) / 2
            wide = sum(x) / 2 - unit * width, sum(x) / 2 + unit * width
            high = sum(y) / 2 - unit * height, sum(y) / 2 + unit * height
            if self.plot.show_range(wide, high):
                self.plot.plotItem.layout.activate()
        return wide, high

    def show_scene(self, snapshot: Snapshot) -> None:
        self.plot.setVisible(len(self.axes) == 2)
        if self.axes != self._named:
            self._named = self.axes
            for axis, weight in zip((self.plot.x_axis, self.plot.y_axis), self.axes, strict=False):
                axis.setLabel(weight_name(*weight), color=self.theme.text)
        if self.survey is not self._mapped:
            self._mapped = self.survey
            self._map.update()
        self._marks.update()

    def resizeEvent(self, _event: object) -> None:
        self.unfinished = True

    def _paint_map(self, painter: QPainter, to_pixels: QTransform) -> None:
        if not self._mapped:
            return
        x, y = self._mapped.surface.x, self._mapped.surface.y
        half = QPointF(x[1] - x[0], y[1] - y[0]) / 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        area = to_pixels.mapRect(QRectF(QPointF(x[0], y[0]) - half, QPointF(x[-1], y[-1]) + half))
        painter.drawImage(area, as_image(self.theme.shades(-self._mapped.levels[::-1], STRENGTH)))
        colour = translucent(self.theme.text, 0.22)
        painter.setPen(self.theme.thin_pen(colour))
        for line in self._mapped.contours:
            painter.drawPolyline(to_pixels.map(polygon(line)))

    def _paint_marks(self, painter: QPainter, to_pixels: QTransform) -> None:
        if self.snapshot is None or not self.snapshot.ready:
            return
        scale, shift = (to_pixels.m11(), to_pixels.m22()), (to_pixels.dx(), to_pixels.dy())
        paint_trails(painter, self.theme, self.trails, lambda points: points * scale + shift)
        if self._pointer is not None and self.survey:
            surface = self.survey.surface
            column, row = np.abs(surface.x - self._pointer.x()).argmin(), np.abs(surface.y - self._pointer.y()).argmin()
            text = f"({significant(surface.x[column])}, {significant(surface.y[row])})\n"
            text += f"{self.snapshot.experiment.training.error_label} {significant(surface.errors[row, column], 4)}"
            within = to_pixels.mapRect(self._marks.boundingRect())
            paint_tag(painter, self.theme, text, to_pixels.map(self._pointer), within)

    def _hover(self, point: QPointF | None) -> None:
        self._pointer = point
        self._marks.update()

    def _press(self, point: QPointF) -> None:
        if self.survey and self.plot.box.viewRect().contains(point):
            self._pointer = None
            self.run_from(point.x(), point.y())
