"""What a report is written from: the run at its two ends, and what the user has asked for."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from bpsim.engine.trainer import Position
from bpsim.export.pictures import Drawing
from bpsim.export.report.outline import Outline
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.weight_matrices import WeightMatrices
from bpsim.figures.results.layer_spaces import LayerSpaces
from bpsim.figures.step.gradient_check import GradientCheck
from bpsim.figures.training.error_landscape import ErrorLandscape
from bpsim.figures.training.error_surface import ErrorSurface
from bpsim.figures.training.sample_errors import SampleErrors
from bpsim.figures.training.weight_history import WeightHistory
from bpsim.i18n import N_, _
from bpsim.lab.blackboard.notations import StepStyle
from bpsim.lab.diagnosis import score_doubts
from bpsim.lab.lessons.subject import Subject, subject_of
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.findings import Findings

FEW_WEIGHTS, _FEW_ROWS = 100, 16

MakeFigure = Callable[[Theme, Selection], Figure]

TAB_FIGURES: dict[str, tuple[MakeFigure, str, float]] = {
    "layers": (LayerSpaces, N_("Each layer's decision lines, and the samples as that layer sees them."), 72),
    "weights": (WeightMatrices, N_("All the weights: blue is positive and orange negative."), 80),
    "gradient": (GradientCheck, N_("One weight's gradient: its numerical check and each sample's pull."), 80),
    "history": (WeightHistory, N_("The weights over time, and the size of each layer's gradient."), 80),
    "surface": (ErrorSurface, N_("The error over two weights, with the path that they took."), 90),
    "landscape": (ErrorLandscape, N_("The error as a landscape over two weights."), 100),
    "sample-error": (SampleErrors, N_("Each training sample's squared error."), 72),
}
"""With a caption and a height."""


@dataclass(frozen=True)
class Request:
    sections: Mapping[str, bool] = field(default_factory=dict)
    """Those that are not named are included if they suit the work."""
    tabs: tuple[str, ...] = ()
    """The report holds what these show."""
    choices: Mapping[str, object] = field(default_factory=dict)
    """As `Selection.choices` gives them."""


@dataclass(frozen=True)
class Work:
    subject: Subject
    request: Request
    first: Record
    """The run before any training."""
    start: Snapshot
    end: Snapshot
    drawn: set[str] = field(default_factory=set)
    """The tabs' figures that the report holds so far."""

    @classmethod
    def of(cls, record: Record, findings: Findings, request: Request) -> Self:
        subject = subject_of(record, findings)
        first = Run.rebuilt(subject.record, Position(0))
        for change in subject.record.changes[len(first.changes) :]:
            if not any(change.position):  # `rebuilt` leaves these out of another engine's run
                first.change(change.training, change.edits, change.frozen)
        end = Snapshot.of(Run.resumed(subject.record), True, findings=Findings(asked=findings.asked))
        if end.stop_reason == "epochs" and end.position.epoch < end.experiment.training.epochs:
            end = replace(end, stop_reason=None)  # a lesson's step had only paused it
        return cls(subject, request, first.record(), Snapshot.of(first), end)

    @property
    def trained(self) -> bool:
        return any(self.end.position)

    @property
    def why_untrained(self) -> str:
        if self.end.stop_reason == "goal":
            return _("The starting weights already reach the goal, so no training was needed.")
        if self.end.experiment.inherited:
            return _("The network was trained before the data or its shape changed, and has not been trained since.")
        return _("The network has not been trained yet.")

    @functools.cached_property
    def doubts(self) -> list[str]:
        """Why the scores mislead. Whatever shows a score must say so too."""
        return [each.sentence for each in score_doubts(self.end)]

    @property
    def is_hand_sized(self) -> bool:
        return len(self.end.problem.dataset) <= _FEW_ROWS and self.end.network.weight_count <= FEW_WEIGHTS

    @property
    def own_data(self) -> bool:
        """The result is then what counts, and not how the network came by it."""
        table = self.end.experiment.data.table
        return table is not None and not self.subject.lesson and not (table.handmade and self.is_hand_sized)

    @property
    def style(self) -> StepStyle:
        wanted = {**(self.subject.lesson.style_at(0) if self.subject.lesson else {}), **self.request.choices}
        chosen = {name: wanted[name] for name in StepStyle._fields if name in wanted}
        return StepStyle(**chosen)

    @property
    def stages(self) -> dict[str, Snapshot]:
        """The network before training and, if it has had any, after it, each under its label."""
        first = _("Before this run") if self.start.experiment.inherited else _("Before training")
        return {first: self.start} | ({_("After training"): self.end} if self.trained else {})

    @property
    def further_figures(self) -> list[str]:
        wanted = (*(self.subject.lesson.figures if self.subject.lesson else ()), *self.request.tabs)
        return [name for name in dict.fromkeys(wanted) if name in TAB_FIGURES and name not in self.drawn]

    def drawing(self, make: MakeFigure, height: float) -> Drawing:
        """Of the run's end, with what the user has chosen in the window."""
        return Drawing(make, self.end, height=height, choices=self.request.choices)

    def add_figure(self, report: Outline, tab: str) -> None:
        make, caption, height = TAB_FIGURES[tab]
        beside_kept = replace(self.end, findings=Findings(self.subject.featured))
        report.figure(_(caption), self.drawing(make, height)._replace(snapshot=beside_kept))
        self.drawn.add(tab)
