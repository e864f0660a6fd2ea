"""The result for quantities with many inputs: output against target, for each output."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QGridLayout

from bpsim.figures.base.axes import padded
from bpsim.figures.base.figure import Figure, stack
from bpsim.figures.base.legend import Legend, LegendEntry
from bpsim.figures.base.notation import fixed, value_titles
from bpsim.figures.base.plot import CACHED, Plot
from bpsim.figures.base.plot_items import SampleDots, shown_rows
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.results.answer_range import holding
from bpsim.i18n import _
from bpsim.lab.runs.scores import PART_LABELS, QuantityScore
from bpsim.lab.snapshot import Snapshot

_MOST_OUTPUTS = 6


class OutputPanel(Figure):
    def __init__(self, theme: Theme, selection: Selection, output: int) -> None:
        super().__init__(theme, selection)
        self.output = output
        self.plot, self.key = Plot(theme), Legend(theme, selection, lines=2)
        self._ideal_pen = theme.pen(theme.faint, 1.4, Qt.PenStyle.DashLine)
        self._ideal = self.plot.add_curve(self._ideal_pen)
        self._ideal.setCacheMode(CACHED)
        self.dots = self.plot.add(SampleDots(theme), 1)
        stack(self, self.key, self.plot)
        self.plot.pressed.connect(self._probe)

    def rebuild(self, snapshot: Snapshot) -> None:
        dataset, name = snapshot.problem.dataset, snapshot.problem.dataset.target_names[self.output]
        self._rows = shown_rows(snapshot.problem)
        self._targets = dataset.targets[self._rows, self.output]
        view = self._view = padded(dataset.targets[:, self.output])
        self.plot.name_axes(*value_titles(snapshot.problem, name))
        self.plot.show_range(view, view)
        self._ideal.setData(np.array(view), np.array(view))
        self.dots.style_for(snapshot.problem, self._rows, small=True, colour=self.theme.positive)

    def draw(self, snapshot: Snapshot) -> None:
        self.dots.setVisible(snapshot.ready)
        if not snapshot.ready:
            return
        outputs = snapshot.outputs[self._rows, self.output]
        self.dots.move_to(self._targets, outputs)
        self.plot.show_range(self._view, holding(self._view, outputs))
        fits = {part: fit for part, fit in snapshot.scores.items() if isinstance(fit, QuantityScore)}
        names = {part: f"{_(PART_LABELS[part])} " if len(fits) > 1 else "" for part in fits}
        r2 = {part: fit.r2_by_output[self.output] for part, fit in fits.items()}
        known = [(names[part], value) for part, value in r2.items() if not np.isnan(value)]
        text = ", ".join(part + fixed(value, 4) for part, value in known)
        # Cut off at its end, the line would keep only the score that flatters. The axes name the target too.
        short = text and "R² " + ", ".join(part + fixed(value, 2) for part, value in known[-2:])
        name = snapshot.problem.dataset.target_names[self.output]
        entries = [
            LegendEntry(None, f"{name}:  R² = {text}" if text else name, own_line=True, strong=True, short=short),
            LegendEntry(self._ideal_pen, _("perfect")),
        ]
        self.key.show_entries(entries + self.dots.entries)

    def _probe(self, point: QPointF) -> None:
        if self.snapshot and self.snapshot.ready:
            distances = np.hypot(self.dots.data["x"] - point.x(), self.dots.data["y"] - point.y())
            self.selection.set(
                probe=tuple(self.snapshot.problem.dataset.inputs[self._rows[distances.argmin()]].tolist())
            )


class OutputVsTarget(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.panels: list[OutputPanel] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def rebuild(self, snapshot: Snapshot) -> None:
        count = min(snapshot.network.sizes[-1], _MOST_OUTPUTS)
        for output in range(len(self.panels), count):
            self.panels.append(OutputPanel(self.theme, self.selection, output))
            self._grid.addWidget(self.panels[-1], output // 3, output % 3)
        for panel in self.panels:
            panel.setVisible(panel.output < count)

    def draw(self, snapshot: Snapshot) -> None:
        for panel in self.panels[: snapshot.network.sizes[-1]]:
            panel.present(snapshot)
