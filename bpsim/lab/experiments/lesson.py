"""A lesson and its steps, as values. The fields are the keys of the file, which `docs/lesson-files.md` describes."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bpsim.data.dataset import Dataset
from bpsim.data.table import Table
from bpsim.engine.network import Network
from bpsim.i18n import N_
from bpsim.lab.experiments.weight_edits import Weight, biases_of
from bpsim.settings import SettingValue

GROUPS = {
    "course": N_("Course experiments"),
    "worked": N_("Worked examples"),
    "neurons": N_("What a neuron can do"),
    "ideas": N_("How training goes"),
    "uses": N_("What networks are for"),
}

Matrices = list[list[list[float]]]
Frozen = str | Sequence[Sequence[int]]
"""The word biases, or the places of weights."""


def weight_at(place: Sequence[int]) -> Weight:
    """A file counts layers and neurons from 1, as the window does."""
    return Weight(place[0] - 1, place[1] - 1, place[2])


def place_of(weight: Weight) -> list[int]:
    return [int(weight.layer) + 1, int(weight.neuron) + 1, int(weight.source)]


def frozen_weights(frozen: Frozen, network: Network) -> frozenset[Weight]:
    return biases_of(network) if isinstance(frozen, str) else frozenset(map(weight_at, frozen))


@dataclass(frozen=True)
class Start:
    """What a recorded run begins with. Settings that are not given take the plain defaults."""

    settings: dict[str, SettingValue] = field(default_factory=dict)
    data: "LessonData | None" = None
    weights: Matrices = field(default_factory=list)
    frozen: Frozen = field(default_factory=list)


@dataclass(frozen=True)
class Reach:
    """How far a run has got."""

    epoch: int = 0
    presented: int = 0
    """Samples of the next epoch."""
    stopped: bool = False
    """The run ended there by itself, perhaps by going back from a diverging epoch."""


@dataclass(frozen=True)
class RecordedChange(Reach):
    set: dict[str, SettingValue] = field(default_factory=dict)
    frozen: Frozen | None = None
    edits: Sequence[Sequence[Any]] = ()
    """Each is the place of a weight, and then its value."""


@dataclass(frozen=True)
class RecordedRun(Reach):
    """All that is needed to train a run again, so it owes nothing to the steps before it."""

    start: Start = field(default_factory=Start)
    changes: tuple[RecordedChange, ...] = ()
    name: str = ""
    raced: bool = False

    def leads_to(self, other: "RecordedRun") -> bool:
        """Whether `other` is this run, or what became of it."""
        count, here = len(self.changes), (self.epoch, self.presented)
        following = (*other.changes[count:], other)[0]
        is_same = self.start == other.start and self.changes == other.changes[:count]
        there = following.epoch, following.presented
        return is_same and here <= there and (not self.stopped or (here == there and following.stopped))


@dataclass(frozen=True)
class LessonStep:
    kind: str
    """say, ask or trap"""
    text: str

    # What an ask step takes for an answer.
    answer: float | str | None = None
    """A number, or one of the `choices`."""
    choices: tuple[str, ...] = ()
    quantity: tuple[Any, ...] = ()
    """In place of `answer`, a number of the next sample's step: its kind, and then its place."""
    tolerance: float | None = None

    # A recorded scene, in place of what happens below.
    run: RecordedRun | None = None
    future: RecordedRun | None = None
    """The whole run, where the timeline is wound back."""
    kept: tuple[RecordedRun, ...] = ()
    earlier: tuple[RecordedRun, ...] = ()

    # What happens, in this order.
    forget: bool = False
    seek: int | None = None
    reset: bool = False
    set: dict[str, SettingValue] = field(default_factory=dict)
    weights: Matrices = field(default_factory=list)
    frozen: Frozen | None = None
    restart: bool = False
    present: int = 0
    train: bool | int = False
    race: bool = False
    seconds: float = 7.0
    ahead: int = 0
    """Steps to forecast past the end of a series, in this step only."""
    keep: str = ""
    report: bool = False
    """Its run is part of the lesson's experiment, and not an aside."""

    # What is on show. Only the tab, the notation and the digits carry on into later steps.
    show: tuple[str, ...] = ()
    """The figures for the projector and the slides, the subject first. Empty to infer them."""
    controls: tuple[str, ...] = ()
    """What the projector offers beside the control that the step points at."""
    tab: str = ""
    enlarge: str = ""
    view: str = ""
    point: str = ""
    neuron: tuple[int, ...] = ()
    weight: tuple[int, ...] = ()
    axes: Sequence[Sequence[int]] = ()
    """The places of the error surface's two weights."""
    angle: tuple[float, ...] = ()
    """How the 3-D view is turned and tilted, in degrees."""
    sample: int = 0
    drawing: Sequence[Sequence[Sequence[float]]] = ()
    """Strokes on the pad, each a list of points."""
    stage: str = ""
    layer: int = 0
    notation: str = ""
    digits: int = 0
    practice: bool = False
    code: str = ""

    @property
    def recorded_runs(self) -> list[RecordedRun]:
        return [each for each in (self.run, self.future, *self.kept, *self.earlier) if each]

    @property
    def starts_again(self) -> bool:
        return bool(self.restart or self.reset or self.weights or self.race)

    @property
    def trains(self) -> bool:
        return bool(self.train or self.race or self.present)

    @property
    def acts(self) -> bool:
        others = self.set, self.forget, self.keep, self.ahead, self.seek is not None, self.frozen is not None
        return self.starts_again or self.trains or any(others)


@dataclass(frozen=True)
class Numbers:
    """Rows that are used as they stand, where a table's columns would be guessed at."""

    inputs: list[list[float]]
    targets: list[list[float]]
    names: list[str]

    def table(self, name: str) -> Table:
        inputs, targets, count = np.array(self.inputs, float), np.array(self.targets, float), len(self.inputs[0])
        return Table.from_dataset(name, Dataset(inputs, targets, tuple(self.names[:count]), tuple(self.names[count:])))


@dataclass(frozen=True, eq=False)
class LessonData:
    """Two are equal if their rows are, wherever those came from."""

    name: str
    source: Path | str | Numbers | Table
    """A file, or the rows themselves as text, as numbers or as columns."""
    target: str = ""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LessonData) and (self.table is other.table or self.contents == other.contents)

    def __hash__(self) -> int:
        return self.table.rows

    @functools.cached_property
    def table(self) -> Table:
        if isinstance(self.source, Table):
            return self.source
        if isinstance(self.source, Numbers):
            return self.source.table(self.name)
        from bpsim.data.reading import build_table, find_columns, guess_columns, read_file, read_text

        grid = read_file(self.source) if isinstance(self.source, Path) else read_text(self.source, self.name)
        return build_table(grid, guess_columns(grid, find_columns(grid, self.target) if self.target else ()))

    @functools.cached_property
    def contents(self) -> list[tuple[object, ...]]:
        columns = [(each.name, each.role, each.categories, each.values.tobytes()) for each in self.table.columns]
        return [*columns, (self.table.test_rows, self.table.image_shape)]


@dataclass(frozen=True)
class Lesson:
    name: str = field(compare=False)
    path: Path
    title: str
    steps: tuple[LessonStep, ...]
    settings: dict[str, SettingValue] = field(default_factory=dict)
    weights: Matrices = field(default_factory=list)
    """Stored, because another machine or release may draw other weights from the same seed. Empty to draw them."""
    frozen: Frozen = ()
    data: LessonData | None = None
    plain: bool = False
    """Settings that are not given take the plain defaults, rather than those that suit the data."""
    group: str = "ideas"
    order: int = 0
    figures: tuple[str, ...] = ()
    """The tabs whose figures its report always holds."""
    notation: str = ""
    digits: int = 0
    credit: str = ""
    """Where its example comes from."""

    @property
    def table(self) -> Table | None:
        return self.data.table if self.data else None

    def brings(self, table: Table) -> bool:
        """Whether these are its own rows, unedited."""
        return LessonData("", table) in (self.data, *(start.data for start in self.starts))

    @functools.cached_property
    def starts(self) -> list[Start]:
        """Those of its recorded runs, each once."""
        found: list[Start] = []
        for start in (run.start for step in self.steps for run in step.recorded_runs):
            if start not in found:
                found.append(start)
        return found

    def opening_as_recorded(self) -> "Lesson":
        """If the first step is recorded, the lesson opens with the start of that run."""
        run = self.steps[0].run
        return replace(self, plain=True, **vars(run.start)) if run else self

    def texts(self) -> Iterator[str]:
        """All that is translated where it is shown."""
        yield from filter(None, (self.title, self.credit))
        for step in self.steps:
            yield from filter(None, (step.text, step.keep, *step.choices))

    def tab_at(self, index: int) -> str:
        return next((step.tab for step in self.steps[index::-1] if step.tab), "")

    def style_at(self, index: int) -> dict[str, Any]:
        """The options of the step view that the lesson has set by that step."""
        step = self.steps[index]
        style: dict[str, Any] = {"practice": step.practice, "code": step.code}
        for name in ("notation", "digits"):
            style[name] = next(filter(None, (getattr(each, name) for each in (*self.steps[index::-1], self))), None)
        return {name: value for name, value in style.items() if value}
