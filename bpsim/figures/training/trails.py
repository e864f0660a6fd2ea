"""The trails that runs leave on the error surface: finding them, and painting them."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.theme import Theme
from bpsim.figures.training.error_curve import kept_pen
from bpsim.lab.analysis.trails import NO_TRAIL, Trail, early_changes, first_steps
from bpsim.lab.analysis.weight_paths import WeightPaths
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.runs.record import Record
from bpsim.lab.snapshot import Snapshot

_DIVERGED = 10  # times the first error; a run that is merely stuck may also end above where it began


class RunTrail(NamedTuple):
    trail: Trail
    pen: QPen
    name: str
    diverged: bool


class TrailFinder:
    """For networks of one shape. A run's first steps are replayed in the background, and the rest are checkpoints."""

    def __init__(self, figure: Figure, theme: Theme, paths: WeightPaths) -> None:
        self._theme, self._paths = theme, paths
        self.own_pen = theme.pen(theme.text, 2)
        self._replay: LatestResult[dict[tuple, Trail]] = LatestResult(figure)
        self._others: tuple[object, list[RunTrail]] = None, []

    def _other_runs(self, snapshot: Snapshot) -> list[tuple[Record, QPen, str]]:
        """Those whose weights mean the same as the present ones."""

        def fits(record: Record) -> bool:
            one, other = record.untrained, snapshot.network
            same = all(
                getattr(one, name) == getattr(other, name) for name in ("sizes", "activations", "bias", "direct")
            )
            return same and record.start.data == snapshot.experiment.data

        runs = [(record, self._theme.pen(self._theme.muted, 1.2), "") for record in snapshot.faded]
        runs += [(each.record, kept_pen(self._theme, n), each.name) for n, each in enumerate(snapshot.findings.kept)]
        return [run for run in runs if fits(run[0])]

    def find(self, snapshot: Snapshot, axes: list[Weight], moving: bool) -> tuple[list[RunTrail], bool]:
        """Those of other runs and last the present one's, and whether all their steps are known."""
        others, own, earlier = self._other_runs(snapshot), snapshot.future or snapshot, self._replay.result or {}

        def key_of(run: Record | Snapshot) -> tuple:
            return run.checkpoints[0], early_changes(run.checkpoints[0], run.changes), *axes

        runs = {
            key_of(run): (run.start, run.checkpoints[0], run.search, run.changes)
            for run in (*(record for record, _pen, _name in others), own)
        }

        def replay(check: Callable[[], None]) -> dict[tuple, Trail]:
            return {
                key: earlier[key] if key in earlier else first_steps(*run, axes, check) for key, run in runs.items()
            }

        finished = self._replay.ask(tuple(runs), replay, throttled=moving)
        replayed = self._replay.result or {}

        def trail(run: Record | Snapshot, epochs: np.ndarray, points: np.ndarray) -> Trail:
            steps = replayed.get(key_of(run), NO_TRAIL)
            return steps.until(epochs[-1]).then(epochs, np.clip(points, -1e12, 1e12))

        if self._others[0] != (state := (others, axes, set(replayed))):
            self._others = state, [
                RunTrail(trail(record, *self._paths.path_of(record, axes)), pen, name, _has_grown(record.curve.first))
                for record, pen, name in others
            ]  # fmt: skip
        trails = list(self._others[1])
        if not any(name and snapshot.is_run(record) for record, _pen, name in others):
            grown = snapshot.curve is not None and _has_grown(snapshot.curve.first)
            trails.append(RunTrail(trail(own, *self._paths.paths(snapshot, axes)), self.own_pen, "", grown))
        return trails, finished


def _has_grown(errors: np.ndarray) -> bool:
    return bool(errors[-1, 0] > _DIVERGED * errors[0, 0])


def paint_trails(
    painter: QPainter, theme: Theme, trails: list[RunTrail], to_pixels: Callable[[np.ndarray], np.ndarray]
) -> None:
    """A dot for each step, wherever they can be told apart."""
    radius = 0.19 * theme.font_size
    for run in trails:
        points, colour = np.clip(to_pixels(run.trail.points), -1e4, 1e4), run.pen.color()
        moved = np.append(True, np.diff(np.round(points / 1.5), axis=0).any(axis=1))
        moved[-1] = True
        segments = [QLineF(*start, *end) for start, end in itertools.pairwise(points[moved].tolist())]
        lengths = np.hypot(*np.diff(points, axis=0).T)
        is_jagged = lengths.sum() > 6000
        for pen in [theme.thin_pen(colour)] if is_jagged else [theme.pen(theme.card, 3.6), run.pen]:
            painter.setPen(pen)
            painter.drawLines(segments)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        steps = points[: run.trail.steps]
        for x, y in steps[1:][lengths[: max(0, len(steps) - 1)] > 1.6 * radius].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)
        for (x, y), rim, fill in ((points[0], colour, theme.card), (points[-1], theme.card, colour)):
            painter.setPen(theme.pen(rim, 1.8))
            painter.setBrush(QColor(fill))
            painter.drawEllipse(QPointF(x, y), 2.1 * radius, 2.1 * radius)
