"""The table of the Predict dialog."""

import numpy as np
from PySide6.QtCore import Qt

from bpsim.figures.images.tiles import ink_image
from bpsim.lab.analysis.images import images_of
from bpsim.lab.api.predict import Predictions
from bpsim.lab.experiments.problem import Problem
from bpsim.ui.widgets.basic import px
from bpsim.ui.widgets.text_grid import Index, TextModel, shortened

PICTURE_SIDE = 56


class PredictedRows(TextModel):
    """The answers come first here, where they cannot scroll out of sight."""

    found: Predictions

    def show_predictions(self, found: Predictions, problem: Problem) -> None:
        self._images = None if found.pictures is None else images_of(problem)
        self._has_quantities = not problem.dataset.classes
        self.found, self._answers = found, len(found.names) - found.first_answer
        self.reshape(found.rows, len(found.names))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        """Each answer has its picture beside it, as the network gets it."""
        if role == Qt.ItemDataRole.DecorationRole and not index.column() and self._images:
            assert self.found.pictures is not None
            picture = ink_image(self._images.ink(np.nan_to_num(self.found.pictures[index.row()])), self.theme)
            return picture.scaled(px(PICTURE_SIDE), px(PICTURE_SIDE), Qt.AspectRatioMode.KeepAspectRatio)
        return super().data(index, role)

    def title(self, column: int) -> str:
        return self.found.names[column - self._answers]

    def text(self, row: int, column: int) -> str:
        text = self.found.columns[column - self._answers][row]
        if column >= self._answers:
            return shortened(text)
        text = f"{float(text):.7g}" if text and self._has_quantities else text[:200]
        return "⚠ " * (row in self.found.cautions) + (text or "—")

    def look(self, row: int, column: int) -> str:
        return "bad" if row in self.found.problems else "marked" if column < self._answers else ""
