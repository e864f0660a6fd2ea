"""The first rows of a file, beneath each column's role and kind."""

import numpy as np
from PySide6.QtCore import Qt

from bpsim.data.column import KINDS, ROLES, Column
from bpsim.data.reading import stray_cells
from bpsim.figures.base.theme import Theme
from bpsim.i18n import N_, _
from bpsim.ui.data.import_state import ImportState
from bpsim.ui.widgets.text_grid import TextModel, shortened

TOP_ROWS = (N_("Role"), N_("Kind"), N_("Why"))
_PREVIEW_ROWS = 200


class PreviewRows(TextModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.state: ImportState | None = None
        self._columns: dict[int, tuple[list[str], set[int]]] = {}
        self._dated: dict[int, list[str]] = {}

    def show_import(self, state: ImportState) -> None:
        same_grid = self.state is not None and state.grid is self.state.grid
        self.state = state
        if same_grid and state.grid:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.shape[1] - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(self.shape[0] - 1, self.shape[1] - 1))
            return
        self._columns, self._dated = {}, {}
        self.reshape(
            *((len(TOP_ROWS) + min(state.grid.rows, _PREVIEW_ROWS), len(state.grid.names)) if state.grid else (0, 0))
        )

    def _column(self, index: int) -> tuple[list[str], set[int]]:
        """Its first cells, and which of them are not numbers. Only columns in sight are ever asked for."""
        if index not in self._columns and self.state and (grid := self.state.grid):
            self._columns[index] = grid.cells(index, _PREVIEW_ROWS), set(stray_cells(grid, index)[:_PREVIEW_ROWS])
        return self._columns[index]

    def title(self, column: int) -> str:
        return self.state.name(column) if self.state and self.state.grid else ""

    def row_title(self, row: int) -> str:
        return _(TOP_ROWS[row]) if row < len(TOP_ROWS) else str(row + 1 - len(TOP_ROWS))

    def text(self, row: int, column: int) -> str:
        assert self.state is not None and self.state.grid is not None
        guess = self.state.guesses[column]
        if row < len(TOP_ROWS):
            return (f"{_(ROLES[guess.role])} ▼", f"{_(KINDS[guess.kind])} ▼", guess.reason)[row]
        cells, place = self.state.grid.columns[column], row - len(TOP_ROWS)
        if guess.kind == "date" and not np.isnan(cells.dates.days[place]):
            return self._dates(column)[place]
        if guess.kind == "category" and guess.labels and not np.isnan(code := cells.categories[0][place]):
            return guess.labels[int(code)]
        return shortened(self._column(column)[0][place])

    def _dates(self, column: int) -> list[str]:
        """As they were understood, so that a day taken for a month shows."""
        if column not in self._dated and self.state and (grid := self.state.grid):
            self._dated[column] = Column("", "date", "ignore", grid.columns[column].dates.days[:_PREVIEW_ROWS]).texts()
        return self._dated[column]

    def look(self, row: int, column: int) -> str:
        assert self.state is not None
        guess = self.state.guesses[column]
        if row == len(TOP_ROWS) - 1:
            return "muted"
        if guess.role == "ignore":
            return "faint" if row else "muted"
        if row < len(TOP_ROWS):
            return "strong"
        if guess.kind == "number" and row - len(TOP_ROWS) in self._column(column)[1]:
            return "bad"
        return "marked" if guess.role == "target" else ""
