"""A sweep in one picture, for the window and the report."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from bpsim.figures.base.legend import Legend, LegendEntry, Symbol
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.sweep.bands import Bands, cell_pen, goal_pen
from bpsim.figures.sweep.charts import Bars, HeatMap
from bpsim.i18n import _
from bpsim.lab.sweeps.results import Sweep


class SweepFigure(QWidget):
    """Curve bands, with bars beside them if one setting is varied. A heat map takes their place for two."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.key, self.bands, self.bars, self.heat_map = (
            Legend(theme, Selection()),
            Bands(theme),
            Bars(theme),
            HeatMap(theme),
        )
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addWidget(self.key, 0, 0, 1, 2)
        self._grid.addWidget(self.bands, 1, 0)
        self._grid.addWidget(self.bars, 1, 1)
        self._grid.addWidget(self.heat_map, 0, 0, 2, 2)
        self._grid.setColumnStretch(0, 3)
        self.bars.hide()
        self.heat_map.hide()

    def show_sweep(self, sweep: Sweep, measure: str = "", chosen: int | None = None) -> None:
        """`measure` is a key of `sweep.rankings`, or else the first is used. The `chosen` cell stands out."""
        offered, count = sweep.rankings, len(sweep.varied)
        for part, wanted in ((self.key, count < 2), (self.bands, count < 2), (self.bars, count == 1)):
            part.setVisible(wanted)
        self.heat_map.setVisible(count == 2)
        self._grid.setColumnStretch(1, 2 if count == 1 else 0)
        self.setAccessibleName(sweep.title)
        if count:
            chart = self.bars if count == 1 else self.heat_map
            chart.show_sweep(sweep, offered.get(measure) or next(iter(offered.values())), chosen)
        if count < 2:
            self.bands.show_sweep(sweep, chosen if count else None)
            self.key.show_entries(self._entries(sweep))

    def _entries(self, sweep: Sweep) -> list[LegendEntry]:
        theme = self.theme
        colour = QColor(theme.muted) if sweep.varied else cell_pen(theme, 0).color()
        pale = translucent(colour, 0.25)
        entries = [
            LegendEntry(theme.pen(colour, 1.8), _("median")),
            LegendEntry(theme.pen(pale, 9), _("middle half of the runs")),
            LegendEntry(Symbol("o", colour.name()), _("end of a run")),
        ]
        return entries + [LegendEntry(goal_pen(theme), _("goal"))] * bool(self.bands.goal)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))


def sweep_picture(sweep: Sweep, theme: Theme, _selection: object, measure: str = "") -> SweepFigure:
    """For export and the report."""
    figure = SweepFigure(theme)
    figure.show_sweep(sweep, measure)
    return figure
