"""True and predicted values by sample, with a second network's predictions among them."""

import numpy as np
from PySide6.QtCore import Qt

from bpsim.figures.base.legend import LegendEntry
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.results.by_sample import TargetPanel
from bpsim.i18n import _
from bpsim.lab.snapshot import Snapshot


class RivalAnswers(TargetPanel):
    def __init__(
        self, theme: Theme, selection: Selection, output: int, rival: np.ndarray, names: tuple[str, str]
    ) -> None:
        """`rival` has the second network's outputs for every row. Its name comes second."""
        super().__init__(theme, selection, output)
        self._rival, self._names, self._rival_pen = rival[:, output], names, theme.pen(theme.negative, 1.8)
        self._rival_pen.setStyle(Qt.PenStyle.DashLine)  # reports are often printed in grey
        self.rival, self.rival_misses = (plot.add_curve(self._rival_pen, 1) for plot in (self.plot, self.errors))

    def _show_ranges(self, outputs: np.ndarray, misses: np.ndarray) -> None:
        rival = self._rival[self._rows]
        super()._show_ranges(np.append(outputs, rival), np.append(misses, self._misses(rival)))

    def draw(self, snapshot: Snapshot) -> None:
        super().draw(snapshot)
        rival = self._rival[self._rows]
        self.rival.setData(self._x, self.plot.clip_heights(rival))
        self.rival_misses.setData(self._x, self.errors.clip_heights(self._misses(rival)))
        pens = (self._pens["true"], self._pens["predicted"], self._rival_pen)
        self.key.show_entries(list(map(LegendEntry, pens, (_("true value"), *self._names))))
