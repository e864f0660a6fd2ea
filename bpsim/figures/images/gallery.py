"""Samples as pictures with the network's answers: all of them, a confusion cell's, or a neuron's favourites."""

import functools
import html
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QInputDialog, QMenu

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.probe import neuron_title
from bpsim.figures.base.selection import Cell, Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.images.tiles import (
    LEFT,
    captions,
    chip,
    ink_image,
    is_untrained,
    paint_frame,
    paint_image,
    paint_text,
    signed_image,
)
from bpsim.i18n import _
from bpsim.lab.analysis.evidence import preference
from bpsim.lab.analysis.images import Images, images_of, is_symbols, lacks_classes, rows_in_cell
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.session.drawing_commands import delete_drawing, relabel_drawing
from bpsim.lab.snapshot import Snapshot

_TILE, _GAP, _MOST_TILES, _CACHED_PICTURES = 34, 5, 60, 500
_NO_ROWS = np.arange(0)


class _Found(NamedTuple):
    images: Images
    subject: Cell | Neuron
    rows: np.ndarray
    weights: np.ndarray | None = None


def _find(images: Images, snapshot: Snapshot, subject: Cell | Neuron, check: Callable[[], None]) -> _Found:
    if isinstance(subject, Cell):
        return _Found(images, subject, rows_in_cell(snapshot.problem, snapshot.outputs, *subject))
    weights, rows = preference(images, snapshot.network, *subject, check)
    return _Found(images, subject, rows, weights)


class Gallery(Figure):
    """A click on a sample asks the network about it, and the wheel brings further ones."""

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.back = chip(self, _("All"), _("Show all the samples again."), functools.partial(self.selection.pin, None))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._found: LatestResult[_Found] = LatestResult(self)
        self._subject: Cell | Neuron | None = None
        self._first = 0
        self._shown: object = None
        self.rows, self.title = _NO_ROWS, ""
        self.tiles: list[tuple[int, QRect, str, bool]] = []
        """Each sample in sight: its row, its place, its caption and whether the answer is wrong."""
        self.weights: QImage | None = None

    def rebuild(self, snapshot: Snapshot) -> None:
        images = self._images = images_of(snapshot.problem)
        inputs, theme = snapshot.problem.dataset.inputs, self.theme
        self._picture = functools.lru_cache(_CACHED_PICTURES)(lambda row: ink_image(images.ink(inputs[row]), theme))
        self._first, self._shown = 0, None

    def draw(self, snapshot: Snapshot) -> None:
        subject = (self.selection.cell or self.selection.pinned) if snapshot.ready else None
        if subject != self._subject or type(subject) is not type(self._subject):
            self._subject, self._first = subject, 0
        self.rows, weights = self._images.order, None
        if subject and len(self.rows):
            work = functools.partial(_find, self._images, snapshot, subject)
            key = snapshot.answers if isinstance(subject, Cell) else snapshot.network, subject
            self.unfinished = not self._found.ask(key, work, throttled=self.selection.moving)
            found = self._found.result
            fits = found and found.images is self._images and found.subject == subject
            self.rows, weights = (found.rows, found.weights) if found and fits else (_NO_ROWS, None)
        self.title = self._title(snapshot)
        self.back.setVisible(subject is not None)
        places = self._places()
        self._first = min(self._first, max(0, len(self.rows) - len(places)))
        rows, problem = self.rows[self._first :][: len(places)], snapshot.problem
        # Before any training nearly all would be marked, so the samples have their labels alone.
        answers = snapshot.ready and not lacks_classes(problem) and (subject or not is_untrained(snapshot))
        outputs = snapshot.outputs[rows] if answers else None
        self.tiles = [
            (row, place, *caption)
            for row, place, caption in zip(rows.tolist(), places, captions(problem, rows, outputs), strict=False)
        ]
        self.weights = None if weights is None else signed_image(weights, self._images.shape, self.theme)
        # Training changes an answer only now and then, and most frames need no painting.
        if (shown := (self.tiles, self.title, self.weights, self.selection.sample)) != self._shown:
            self._shown = shown
            self.update()

    def _title(self, snapshot: Snapshot) -> str:
        problem, subject = snapshot.problem, self._subject
        if isinstance(subject, Cell):
            true, given = (problem.dataset.classes[number] for number in (subject.true, subject.given))
            return _("{true} read as {given}: {count:,}").format(true=true, given=given, count=len(self.rows))
        if subject:
            roomy = self.width() > self.theme.px(280)
            return _("What excites {neuron}").format(neuron=neuron_title(subject)) if roomy else _("What excites it")
        if is_symbols(problem.choice.table):
            return _("Your drawings: {count:,}").format(count=len(self.rows))
        if self._first < len(self._images.drawn):
            return _("Your drawings, then other samples")
        held_out = len(self._images.drawn) + len(problem.dataset) - len(problem.split.train)
        if self._first < held_out < self._first + len(self._places()):
            return _("Held-out, then training samples")
        return _("Held-out samples") if self._first < held_out else _("Training samples")

    def _grid(self) -> tuple[int, int, int, int]:
        """The columns and lines, a picture's side, and the height of a line."""
        gap, caption = self.theme.px(_GAP), self.theme.px(17)
        width, height = self.width() + gap - 2, self.height() - self._top
        wanted = max(self.theme.px(_TILE) + gap, (max(0, width * height) / _MOST_TILES) ** 0.5 - caption / 2)
        columns = max(3, int(width / wanted))
        side = max(8, width // columns - gap)
        lines = max(1, round(height / (side + caption)))
        side = max(8, min(side, height // lines - caption))
        return columns, lines, side, height // lines

    @property
    def _top(self) -> int:
        return self.theme.px(24)

    def _place(self, grid: tuple[int, int, int, int], line: int, column: int) -> QRect:
        columns, _lines, side, pitch = grid
        return QRect(1 + column * (self.width() - 2 - side) // (columns - 1), self._top + line * pitch, side, side)

    def _places(self) -> list[QRect]:
        """A neuron's weights take the room of the first two samples in each of two lines."""
        grid, taken = self._grid(), 2 * isinstance(self._subject, Neuron)
        spots = (divmod(index, grid[0]) for index in range(grid[0] * grid[1]))
        return [self._place(grid, *spot) for spot in spots if max(spot) >= taken]

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        theme, caption_height = self.theme, self.theme.px(15)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setFont(theme.font(-1))
        room = self.width() - (self.back.width() + 2) * self.back.isVisible()
        paint_text(painter, QRect(0, 0, room, self._top - theme.px(4)), self.title, theme.muted, LEFT)
        painter.setFont(theme.font(-2))
        if self.weights is not None and isinstance(self._subject, Neuron):
            box = self._place(self._grid(), 0, 0).united(self._place(self._grid(), 1, 1))
            box.setHeight(min(box.height(), box.width()))
            paint_image(painter, box, self.weights)
            name = _("Net weights") if self._subject.layer else _("Its weights")
            paint_text(painter, QRect(box.left(), box.bottom() + 2, box.width(), caption_height), name, theme.muted)
        for row, box, caption, wrong in self.tiles:
            paint_image(painter, box, self._picture(row))
            if wrong or row == self.selection.sample:
                paint_frame(painter, box, theme.accent if row == self.selection.sample else theme.negative)
            painter.setFont(theme.font(-2, bold=wrong))
            under = QRect(box.left() - 2, box.bottom() + 2, box.width() + 4, caption_height)
            paint_text(painter, under, caption, theme.text if wrong else theme.muted)

    def _tile_at(self, point: QPoint) -> tuple[int, QRect, str, bool] | None:
        return next((tile for tile in self.tiles if tile[1].contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._tile_at(event.position().toPoint())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)
        self.setToolTip(f"<qt>{html.escape(over[2])}</qt>" if over else "")  # long names are cut short

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and self.snapshot and (tile := self._tile_at(event.position().toPoint())):
            self.selection.show_sample(self.snapshot, None if tile[0] == self.selection.sample else tile[0])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        tile, problem = self._tile_at(event.pos()), self._images.problem
        if not tile or tile[0] not in self._images.drawn:
            event.ignore()  # the figure's own menu follows
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Relabel…"), lambda: self._ask_for_label(problem, tile[0]))
        menu.addAction(_("Delete the drawing"), lambda: self._delete(problem, tile[0]))
        menu.popup(event.globalPos())

    def _ask_for_label(self, problem: Problem, row: int) -> None:
        dialog, ask = QInputDialog(self), self.selection.command_asked.emit
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(_("Label"))
        dialog.setLabelText(_("What the drawing shows. A new label makes a new class."))
        dialog.setOkButtonText(_("Relabel"))
        dialog.setCancelButtonText(_("Cancel"))
        dialog.setTextValue(captions(problem, np.array([row]), None)[0][0])
        dialog.textValueSelected.connect(lambda text: ask(lambda session: relabel_drawing(session, problem, row, text)))
        dialog.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.selection.sample is not None:
            self._delete(self._images.problem, self.selection.sample)
        else:
            super().keyPressEvent(event)

    def _delete(self, problem: Problem, row: int) -> None:
        if self.selection.sample is not None:  # the rows after it move up
            self.selection.clear_picture()
        self.selection.command_asked.emit(lambda session: delete_drawing(session, problem, row))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.snapshot and event.angleDelta().y():
            self._first = max(0, self._first - self._grid()[0] * (1 if event.angleDelta().y() > 0 else -1))
            self.present(self.snapshot)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.back.adjustSize()
        self.back.move(self.width() - self.back.width(), 0)
        if self.snapshot:
            self.present(self.snapshot)
