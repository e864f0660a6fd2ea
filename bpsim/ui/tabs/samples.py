"""Inputs, targets and outputs in the user's own units."""

import functools
import time
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from bpsim.data.dataset import class_numbers
from bpsim.data.timeline import time_texts
from bpsim.figures.base.figure import Figure, add_paint_time
from bpsim.figures.base.notation import fixed, value_titles
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.runs.scores import PART_LABELS
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.widgets.basic import column

Index = QModelIndex | QPersistentModelIndex
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOST_LEADING_INPUTS = 6
_JUDGED_ROWS = 200  # of large data, to tell how many decimals a column needs
_PLACES = 4


def _places_needed(values: np.ndarray) -> int:
    """So that a price of 12.5 is not shown as 12.5000."""
    return next((places for places in range(_PLACES) if (values.round(places) == values).all()), _PLACES)


class SamplesModel(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.snapshot: Snapshot | None = None
        self._columns: list[tuple[str, Callable[[int], str]]] = []
        self._answer_column = -1
        self.result_columns = range(0)
        """Training changes no others."""

    def clear(self) -> None:
        self.beginResetModel()
        self.snapshot, self._columns = None, []
        self.endResetModel()

    def reset(self, snapshot: Snapshot) -> None:
        self.beginResetModel()
        self.snapshot, problem, data = snapshot, snapshot.problem, snapshot.problem.dataset

        def given(values: np.ndarray) -> Callable[[int], str]:
            some = values[:: 1 + len(values) // _JUDGED_ROWS] if data.is_large else values
            places = functools.cache(lambda: _places_needed(some))
            return lambda row: fixed(
                value := float(values[row]), max(places(), _places_needed(np.array(value)) * data.is_large)
            )

        def output(index: int) -> Callable[[int], str]:
            return lambda row: "" if (outputs := self._outputs(row)) is None else fixed(outputs[0, index], _PLACES)

        inputs = [(name, given(values)) for name, values in zip(problem.input_names, data.inputs.T, strict=False)]
        if data.times is not None and (table := problem.choice.table) and (clock := table.time_column):
            times = time_texts(data.times, table.has_dates)
            inputs = [(clock.name, times.__getitem__), *(each for each in inputs if each[0] != clock.name)]
        results: list[tuple[str, Callable[[int], str]]] = []
        one_hot = problem.labels is not None and len(data.target_names) > 1
        if one_hot:
            results += [(_("Class"), lambda row: data.classes[problem.labels[row]]), (_("Answer"), self._answer)]  # type: ignore[index]
        for index, name in enumerate(data.target_names):
            given_title, output_title = value_titles(problem, name)
            if not one_hot:
                results.append((given_title, given(data.targets[:, index])))
            results.append((output_title, output(index)))
        if len(problem.split.train) < len(data):
            parts, labels = np.empty(len(data), np.uint8), [_(label) for label in PART_LABELS.values()]
            for part, rows in enumerate(problem.split):
                parts[rows] = part
            results.append((_("Part"), lambda row: labels[parts[row]]))
        # The results must not be pushed out of sight by a long run of inputs.
        self._columns = inputs + results if len(inputs) <= _MOST_LEADING_INPUTS else results + inputs
        first = self._columns.index(results[0])
        self.result_columns = range(first + 1, first + len(results) - (len(problem.split.train) < len(data)))
        self._answer_column = self._columns.index(results[1]) if data.classes else -1
        self.endResetModel()

    def _outputs(self, row: int) -> np.ndarray | None:
        return self.snapshot.outputs[row : row + 1] if self.snapshot and self.snapshot.ready else None

    def _answer(self, row: int) -> str:
        outputs = self._outputs(row)
        return (
            ""
            if outputs is None or self.snapshot is None
            else self.snapshot.problem.dataset.classes[class_numbers(outputs)[0]]
        )

    def rowCount(self, _parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.snapshot.problem.dataset) if self.snapshot else 0

    def columnCount(self, _parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self._columns[section][0] if orientation == Qt.Orientation.Horizontal else str(section + 1)
        return _RIGHT if role == _ALIGNMENT else None

    def text(self, row: int, column: int) -> str:
        return self._columns[column][1](row)

    def is_wrong(self, row: int, column: int) -> bool:
        if column != self._answer_column or (outputs := self._outputs(row)) is None:
            return False
        return bool(class_numbers(outputs)[0] != self.snapshot.problem.labels[row])  # type: ignore[union-attr, index]

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        return self.text(index.row(), index.column()) if role == _DISPLAY else None


class _Cells(QStyledItemDelegate):
    """Qt's own would call into Python seven times for each cell."""

    def __init__(self, model: SamplesModel, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self._model, self._theme = model, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, row, column = option.rect, index.row(), index.column()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, self._theme.border)
        painter.setPen(self._theme.warning if self._model.is_wrong(row, column) else self._theme.text)
        painter.drawText(box.adjusted(0, 0, -4, 0), _RIGHT, self._model.text(row, column))


class _TimedTable(QTableView):
    def paintEvent(self, event: QPaintEvent) -> None:
        started = time.perf_counter()
        super().paintEvent(event)
        add_paint_time(self, started)


class SamplesTable(Figure):
    """Clicking a row sends that sample through the diagram. Wrongly classed samples are red."""

    def __init__(self, theme: Theme, selection: Selection) -> None:
        super().__init__(theme, selection)
        self.model, self.view = SamplesModel(theme), _TimedTable(showGrid=False)
        self.view.setAlternatingRowColors(True)
        self.view.setModel(self.model)
        self.view.setItemDelegate(_Cells(self.model, theme, self.view))
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view.setTabKeyNavigation(False)
        self.view.verticalHeader().setDefaultSectionSize(round(1.75 * theme.font_size))
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.view.horizontalHeader().setHighlightSections(False)
        self.view.selectionModel().currentRowChanged.connect(self._probe)
        self.forgotten.connect(self.model.clear)
        column(self.view, parent=self)

    def rebuild(self, snapshot: Snapshot) -> None:
        self.model.reset(snapshot)
        metrics, header = self.view.fontMetrics(), self.view.horizontalHeader()
        data = snapshot.problem.dataset
        # Hundreds of pixels, which come last, all get one width.
        pixels = data.inputs.shape[1] if data.image_shape and data.inputs.shape[1] > _MOST_LEADING_INPUTS else 0
        header.setDefaultSectionSize(metrics.horizontalAdvance("−0.0000") + self.theme.px(18))
        for section in range(header.count() - pixels):
            title = str(self.model.headerData(section, Qt.Orientation.Horizontal))
            rows = range(min(self.model.rowCount(), 50) if section < 30 else 1)
            cells = [self.model.text(row, section) or "−0.0000" for row in rows]
            widest = max(map(metrics.horizontalAdvance, [title, *(f"−{cell}" for cell in cells)]))
            header.resizeSection(section, min(widest, self.theme.px(220)) + self.theme.px(18))

    def draw(self, snapshot: Snapshot) -> None:
        before, self.model.snapshot = self.model.snapshot, snapshot
        if before is None or before.answers is not snapshot.answers:
            view, columns = self.view, self.model.result_columns
            left = view.columnViewportPosition(columns[0])
            right = view.columnViewportPosition(columns[-1]) + view.columnWidth(columns[-1])
            view.viewport().update(left, 0, right - left, view.height())

    def _probe(self, index: QModelIndex) -> None:
        if self.snapshot and index.isValid():
            self.selection.set(probe=tuple(self.snapshot.problem.dataset.inputs[index.row()].tolist()))
