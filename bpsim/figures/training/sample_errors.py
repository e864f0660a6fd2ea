"""Each training sample's squared error, as it was last presented."""

import numpy as np
import pyqtgraph as pg

from bpsim.figures.base.axes import round_up
from bpsim.figures.base.figure import Figure, stack
from bpsim.figures.base.legend import Legend, LegendEntry
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.training.error_curve import earlier_pen, kept_pen
from bpsim.i18n import _
from bpsim.lab.runs.labels import MOST_EARLIER_RUNS, comparable, label_earlier
from bpsim.lab.snapshot import Snapshot

_MOST_BARS, _MOST_POINTS = 32, 600


def _thinned(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sample numbers and errors. Of neighbours that share a pixel, the worst is kept."""
    starts = np.arange(0, len(errors), max(1, len(errors) // _MOST_POINTS))
    return starts + 1.0, np.minimum(np.maximum.reduceat(errors, starts), 1e100) if len(errors) else errors


class SampleErrors(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.plot, self.key = Plot(theme, whole_x=True), Legend(theme, self.selection)
        self.plot.name_axes(_("Training sample"), "Σe²")
        stack(self, self.key, self.plot)
        self.curve = self.plot.add_curve(theme.pen(theme.text), 1)
        self.bars = self.plot.add(pg.BarGraphItem(x=[1], height=[0], width=0.6, brush=theme.muted, pen=pg.mkPen(None)))
        self.earlier = [self.plot.add_curve(earlier_pen(theme, age), 0.5) for age in range(MOST_EARLIER_RUNS)]

    def draw(self, snapshot: Snapshot) -> None:
        errors, (epoch, sample) = snapshot.sample_errors, snapshot.position
        if errors is None:
            return
        kept = [
            (each.record, kept_pen(self.theme, number))  # the colour that it has in the error plot
            for number, each in enumerate(snapshot.findings.kept)
            if not snapshot.is_run(each.record) and comparable(each.record.as_trained, snapshot.experiment)
        ]
        faded = [(record, earlier_pen(self.theme, age)) for age, record in enumerate(snapshot.faded)]
        others = [*kept[::-1], *faded][:MOST_EARLIER_RUNS]
        records, pens = [record for record, _pen in others], [pen for _record, pen in others]
        top = min(max(1e-12, errors.max(), *(record.sample_errors.max() for record in records)), 1e100)
        ceiling = self.plot.y_range[1] if self.plot.y_range else 0
        self.plot.show_range((0.4, len(errors) + 0.6), (0, ceiling if ceiling / 8 < top <= ceiling else round_up(top)))

        few, training = len(errors) <= _MOST_BARS, snapshot.experiment.training
        style = self.theme.pen(self.theme.text, 1.8 if len(errors) <= 120 else 1)
        if epoch == 0 and sample and training.batch_size == 1 and not training.shuffle:
            errors = errors[:sample]  # the others have not been presented yet
        self.bars.setVisible(few)
        self.curve.setVisible(not few)
        x, y = _thinned(errors)
        if few:
            self.bars.setOpts(x=x, height=y)
        else:
            self.curve.setData(x, y, pen=style)
        for age, curve in enumerate(self.earlier):
            curve.setVisible(age < len(records))
            if age < len(records):
                curve.setData(*_thinned(records[age].sample_errors), pen=pens[age])
        labels, own = label_earlier(records, snapshot.experiment)
        own = own or (_("as last presented") if epoch or sample else _("untrained"))
        entries = [LegendEntry(self.theme.pen(self.theme.muted, 7) if few else style, own)]
        self.key.show_entries(entries + list(map(LegendEntry, pens, labels)))
