"""Picks the result plot that suits the data."""

from PySide6.QtWidgets import QStackedLayout

from bpsim.figures.agreement import Agreement
from bpsim.figures.confusion import Confusion
from bpsim.figures.figure import Figure
from bpsim.figures.fit import Fit
from bpsim.figures.focus import Focus
from bpsim.figures.notation import fixed, significant
from bpsim.figures.regions import Regions
from bpsim.figures.theme import Theme
from bpsim.i18n import _
from bpsim.lab.problem import Problem
from bpsim.lab.scores import PART_LABELS, Sorting
from bpsim.lab.snapshot import Snapshot


def figure_for(problem: Problem) -> type[Figure]:
    dataset = problem.dataset
    inputs, outputs = dataset.inputs.shape[1], dataset.targets.shape[1]
    if inputs == 2 and (dataset.classes or outputs == 1):
        return Regions
    if inputs == 1 and outputs == 1:
        return Fit
    return Confusion if dataset.classes else Agreement


def score_line(snapshot: Snapshot) -> str:
    """Each part's score in a few words."""
    if not snapshot.ready:
        return ""
    scores = snapshot.scores
    if len(scores) == 3:  # there is room for two
        scores = {part: scores[part] for part in ("train", "test")}
    pieces = [
        (f"{_(PART_LABELS[part])} " if len(scores) > 1 else "")
        + (f"{score.accuracy:.1%}" if isinstance(score, Sorting) else fixed(score.r2, 4))
        for part, score in scores.items()
    ]
    last = list(scores.values())[-1]
    if isinstance(last, Sorting):
        return _("Accuracy") + "  " + " · ".join(pieces)
    return "R²  " + " · ".join(pieces) + f"   RMSE {significant(last.rmse)}"


class Result(Figure):
    def __init__(self, theme: Theme, focus: Focus | None = None) -> None:
        super().__init__(theme, focus)
        self._stack = QStackedLayout(self)
        self._made: dict[type[Figure], Figure] = {}

    def rebuild(self, snapshot: Snapshot) -> None:
        kind = figure_for(snapshot.problem)
        if kind not in self._made:
            self._made[kind] = kind(self.theme, self.focus)
            self._stack.addWidget(self._made[kind])
        self.current = self._made[kind]
        self._stack.setCurrentWidget(self.current)

    def draw(self, snapshot: Snapshot) -> None:
        self.current.present(snapshot)
