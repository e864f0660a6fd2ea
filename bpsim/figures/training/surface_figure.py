"""What the map and the landscape of the error surface share: the axes, the region on show, and its survey."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bpsim.figures.base.axes import Range
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.legend import Legend, LegendEntry, Scale, Symbol
from bpsim.figures.base.notation import significant
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.training.error_curve import logarithm
from bpsim.figures.training.trails import RunTrail, TrailFinder
from bpsim.i18n import _
from bpsim.lab.analysis.error_surface import Surface, survey
from bpsim.lab.analysis.weight_paths import WeightPaths, most_moved
from bpsim.lab.experiments.weight_edits import Weight, has_weight
from bpsim.lab.session.weight_commands import run_from
from bpsim.lab.snapshot import Snapshot

STRENGTH = 0.45
"""Of the colours, which the trails must stand out from."""

_LEAST_ROOM = 7.0
_REACH = 0.6  # times the distance between the runs' ends; a diverging run then flies off the picture
_RUN_SECONDS = 5.0
_CONTOURS = 13


class Survey(NamedTuple):
    axes: list[Weight]
    surface: Surface
    levels: np.ndarray
    """The logarithm of the error, from −1 at its least to 1 at its greatest."""
    contours: list[np.ndarray]


def _levels(errors: np.ndarray) -> np.ndarray:
    heights = logarithm(errors)
    # An exact fit would put the bottom at minus infinity, and leave one colour for all the rest.
    heights = np.maximum(heights, np.quantile(heights, 0.002))
    return 2 * (heights - heights.min()) / max(np.ptp(heights), 1e-12) - 1


def _contours(surface: Surface, levels: np.ndarray) -> list[np.ndarray]:
    import contourpy

    tracer = contourpy.contour_generator(surface.x, surface.y, levels, line_type="Separate")
    return [np.asarray(line) for level in np.linspace(-1, 1, _CONTOURS + 2)[1:-1] for line in tracer.lines(level)]


class SurfaceFigure(Figure):
    """The axes are the last two weights that were clicked, and at first the two that training moved most."""

    hint = ""
    weights_in_sight = True
    """Whether another figure offers weights to click."""

    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.key = Legend(theme, self.selection)

    def rebuild(self, snapshot: Snapshot) -> None:
        self.paths = WeightPaths(snapshot.network)
        self.work: LatestResult[Survey] = LatestResult(self)
        self._trail_finder = TrailFinder(self, self.theme, self.paths)
        self.survey: Survey | None = None
        self.axes: list[Weight] = []
        self.trails: list[RunTrail] = []
        """Those of other runs, and last the present one's."""
        self._room: np.ndarray | None = None
        """The least and the greatest corner of what must be on show. It changes only when it has to."""

    def spans_holding(self, x: Range, y: Range) -> tuple[Range, Range]:
        """What to survey."""
        raise NotImplementedError

    def show_scene(self, snapshot: Snapshot) -> None:
        """Shows `survey` and `trails`."""
        raise NotImplementedError

    def run_from(self, x: float, y: float) -> None:
        edits = dict(zip(self.axes, (round(x, 4), round(y, 4)), strict=True))
        self.selection.set(surface_axes=tuple(self.axes))  # or the new run would choose other axes
        self.selection.command_asked.emit(functools.partial(run_from, edits=edits, seconds=_RUN_SECONDS))

    def _choose_axes(self, snapshot: Snapshot) -> None:
        selection = self.selection
        if selection.weight and selection.weight not in selection.surface_axes:
            selection.set(surface_axes=(*selection.surface_axes[-1:], selection.weight))
        if chosen := [weight for weight in selection.surface_axes if has_weight(snapshot.network, weight)]:
            axes = list(dict.fromkeys([*chosen, *self.axes, *most_moved(snapshot, 2)]))[:2]
        elif self.axes and (self.selection.moving or snapshot.future):
            axes = self.axes
        else:
            axes = sorted(most_moved(snapshot, 2))
        if axes != self.axes:
            self.axes, self._room = axes, None

    def _room_needed(self, snapshot: Snapshot) -> tuple[Range, Range]:
        future = [self.paths.path_of(snapshot.future, self.axes)[1]] if snapshot.future else []
        paths = [run.trail.points for run in self.trails] + future
        ends = np.array([path[0] for path in paths] + [run.trail.points[-1] for run in self.trails if not run.diverged])
        low, high = ends.min(axis=0), ends.max(axis=0)
        extent = (high - low).max()
        reach = _REACH * max(extent, 2.5)
        whole = [run.trail.points for run in self.trails if not run.diverged]
        around = np.vstack([np.clip(np.vstack(paths), low - reach, high + reach), *whole])
        low, high = around.min(axis=0), around.max(axis=0)
        margin = max(0.2 * (high - low).max(), _LEAST_ROOM / 2 - extent, 0.3)
        held = self._room
        if held is None or (low < held[0] + margin / 3).any() or (high > held[1] - margin / 3).any() or (
            not (self.selection.moving or future)
            and np.ptp(held, axis=0).max() > 1.5 * ((high - low).max() + 2 * margin)
        ):  # fmt: skip
            held = self._room = np.array([low - margin, high + margin]).round(2)
        return (held[0, 0], held[1, 0]), (held[0, 1], held[1, 1])

    def draw(self, snapshot: Snapshot) -> None:
        if not snapshot.ready:
            return
        self._choose_axes(snapshot)
        if len(self.axes) < 2:
            self.key.show_entries([LegendEntry(None, _("A surface needs two weights, and this network has one."))])
            self.show_scene(snapshot)
            return
        axes, rough = self.axes, self.selection.moving
        self.trails, has_steps = self._trail_finder.find(snapshot, axes, rough)
        spans = self.spans_holding(*self._room_needed(snapshot))
        first, second = (self.paths.index(snapshot.network, weight) for weight in axes)
        # With only these two weights, training does not change the surface.
        is_fixed = snapshot.network.weight_count == 2
        rough &= not is_fixed

        def job(check: Callable[[], None]) -> Survey:
            surface = survey(snapshot, (first, second), spans, rough, check)
            levels = _levels(surface.errors)
            return Survey(axes, surface, levels, _contours(surface, levels))

        subject = snapshot.experiment.training if is_fixed else snapshot
        self.unfinished = not (self.work.ask((subject, axes, spans, rough), job, throttled=rough) and has_steps)
        self.survey = self.work.result if self.work.result and self.work.result.axes == axes else None
        self.key.show_entries(self._entries(snapshot))
        self.key.setFixedHeight(min(3, self.key.lines_needed(self.width())) * self.key.line_height)
        self.show_scene(snapshot)

    def _entries(self, snapshot: Snapshot) -> list[LegendEntry]:
        scale = LegendEntry(None, _("Working it out…"))
        if self.survey:
            errors, label = self.survey.surface.errors, snapshot.experiment.training.error_label
            scale = LegendEntry(Scale(f"{label} {significant(errors.min())}", -STRENGTH), significant(errors.max()))
        entries = [scale, LegendEntry(Symbol("o", self.theme.text, hollow=True), _("start"))]
        entries += [
            LegendEntry(run.pen, run.name or _("this run"))
            for run in self.trails
            if run.name or run.pen is self._trail_finder.own_pen
        ]
        can_choose = self.weights_in_sight and snapshot.network.weight_count > 2
        hints = [_(self.hint)] + [_("Click two weights to make them the axes.")] * can_choose
        return entries + [LegendEntry(None, hint) for hint in hints if not self.theme.for_export]
