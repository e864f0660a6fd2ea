"""Makes the type of a table or of the weight matrices as large as their room allows. Plots fill theirs anyway."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QTableView

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.weight_matrices import WeightMatrices
from bpsim.lab.snapshot import Snapshot

_MOST_COLUMNS, _MOST_ROWS = 20, 10
"""A wider table keeps the usual type. A longer one scrolls anyway, so half as many rows need be in sight."""
_ROW, _PADDING = 1.6, 1.1  # in font sizes


def _sizes(theme: Theme, least: int) -> list[Theme]:
    return [replace(theme, font_size=size) for size in range(2 * theme.font_size, least - 1, -1)]


def set_type(figure: Figure, theme: Theme, size: int) -> None:
    """For a figure that paints all its own text."""
    if size != figure.theme.font_size and figure.snapshot:
        figure.theme = replace(theme, font_size=size)
        figure.rebuild(figure.snapshot)
        figure.update()


def fit_matrices(figure: WeightMatrices, theme: Theme, snapshot: Snapshot, room: QSize) -> None:
    """No matrix loses digits, or turns into a heat map, for the sake of larger type."""

    def places(trial: Theme) -> list[int]:
        figure.theme = trial
        figure.rebuild(snapshot)
        return [block.places for block in figure.blocks]

    usual = places(theme)
    for trial in _sizes(theme, theme.px(11)):
        if all(map(int.__ge__, places(trial), usual)) and figure.minimumHeight() <= room.height():
            break
    else:
        places(theme)
    figure.update()


def fit_table(view: QTableView, theme: Theme, room: QSize) -> None:
    model, across = view.model(), view.horizontalHeader()
    rows = model.rowCount() if model.rowCount() <= _MOST_ROWS else _MOST_ROWS // 2
    columns, measured = range(min(model.columnCount(), _MOST_COLUMNS)), range(min(model.rowCount(), 3 * _MOST_ROWS))
    texts = [
        [str(model.headerData(column, across.orientation()))]
        + [str(model.index(row, column).data() or "") for row in measured]
        for column in columns
    ]
    for trial in _sizes(theme, theme.px(11) if model.columnCount() < _MOST_COLUMNS else theme.font_size):
        em, metrics = trial.font_size, QFontMetrics(trial.font())
        widths = [max(map(metrics.horizontalAdvance, cells)) + round(_PADDING * em) for cells in texts]
        # The spare width is for the rows' numbers, or the dots in their colours, and for a scroll bar.
        height = rows * round(_ROW * em) + metrics.height() + theme.px(12)  # a Chinese font's lines are taller
        if sum(widths) + 3.5 * em <= room.width() and height <= room.height():
            break
    view.setStyleSheet(f"QTableView, QHeaderView {{ font-size: {em}px; }}")
    for header in (across, view.verticalHeader()):
        header.setMinimumSectionSize(em)  # Qt's is the font's widest character, 3 em in a Chinese one
    view.verticalHeader().setDefaultSectionSize(round(_ROW * em))
    for column, width in enumerate(widths):
        across.resizeSection(column, width + em * (column == 0))
