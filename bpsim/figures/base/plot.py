"""A pyqtgraph plot in the theme's style, with fixed ranges and plain mouse signals."""

import time
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QWidgetAction

from bpsim.figures.base.axes import Axis, Range
from bpsim.figures.base.figure import add_paint_time
from bpsim.figures.base.theme import Theme

Item = TypeVar("Item", bound=QGraphicsItem)
CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache


class Plot(pg.PlotWidget):
    """The signals carry the point in the plot's own units."""

    hovered = Signal(object)
    """None once the mouse has left."""
    pressed = Signal(QPointF)
    dragged = Signal(QPointF)
    released = Signal()

    def __init__(self, theme: Theme, log_y: bool = False, whole_x: bool = False, grid: bool = True) -> None:
        self.x_axis, self.y_axis = Axis("bottom", theme, whole=whole_x), Axis("left", theme, powers=log_y)
        super().__init__(
            background=theme.card, axisItems={"bottom": self.x_axis, "left": self.y_axis}, enableMenu=False
        )
        self.theme = theme
        self.x_range: Range | None = None
        self.y_range: Range | None = None
        self.held: tuple[Range, Range] | None = None
        """Ranges that it keeps whatever is asked for, as in an animation."""
        self.box = self.plotItem.vb
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.plotItem.hideButtons()
        # pyqtgraph builds its menu of some 140 widgets even if it is off, and each restyling would go through them.
        for part in (self.plotItem.ctrlMenu, *self.plotItem.findChildren(QWidgetAction)):
            part.deleteLater()
        self.leave_above(0)
        for axis in (self.x_axis, self.y_axis):
            axis.setGrid(255 if grid else False)
            axis.setZValue(-1000)
            axis.setCacheMode(CACHED)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(110, 60)
        self.setAcceptDrops(False)  # a dropped file is for the window

    def leave_above(self, room: float) -> None:
        """There is always some, for the top label of the axis."""
        self.plotItem.layout.setContentsMargins(1, max(round(room), self.theme.px(7)), self.theme.px(17), 0)

    def name_axes(self, x: str, y: str) -> None:
        if (x, y) != getattr(self, "_names", None):
            self._names = (x, y)
            self.x_axis.name(x)
            self.y_axis.name(y)

    def show_range(self, x: Range, y: Range) -> bool:
        """Returns whether anything changed."""
        x, y = self.held or (x, y)
        if (x, y) == (self.x_range, self.y_range):
            return False
        self.x_range, self.y_range = x, y
        self.y_axis.fit_width(y)
        self.box.setRange(xRange=x, yRange=y, padding=0)
        return True

    def add(self, item: Item, z: float = 0) -> Item:
        item.setZValue(z)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def add_curve(self, pen: QPen, z: float = 0) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(pen=pen, antialias=True, skipFiniteCheck=True)
        # A thick antialiased path is ten times slower than its segments, but dashes need the whole path.
        curve.setSegmentedLineMode("on" if pen.style() == Qt.PenStyle.SolidLine else "off")
        return self.add(curve, z)

    def clip_heights(self, values: np.ndarray) -> np.ndarray:
        """Heights cut off well outside the view. Qt takes ages over a line to a diverged value."""
        low, high = self.y_range or (-1, 1)
        return np.clip(values, 2 * low - high, 2 * high - low)

    def paintEvent(self, event: QPaintEvent) -> None:
        started = time.perf_counter()
        super().paintEvent(event)
        add_paint_time(self, started)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.box.mapSceneToView(event.position())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(point)
        else:
            self.hovered.emit(point if self.box.sceneBoundingRect().contains(event.position()) else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(self.box.mapSceneToView(event.position()))

    mouseDoubleClickEvent = mousePressEvent

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self.released.emit()

    def leaveEvent(self, _event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
