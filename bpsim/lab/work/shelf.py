"""Whatever the user has made and is not on show. Nothing leaves the shelf unless they take or remove it."""

import functools
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_file import MOST_BYTES as MOST_LESSON_BYTES
from bpsim.lab.runs.kept import Kept
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.draft import TableDraft
from bpsim.lab.work.lecture import Lecture
from bpsim.lab.work.moment import Moment

Work = Moment | Kept | Sweep | TableDraft | Lecture
Kind = TypeVar("Kind", bound=Work)

MOST_ENTRIES = 200
MOST_BYTES = 2000 * 10**6
"""Well within what a project file can hold, so that whatever is kept can be saved."""

_BYTES_PER_TRIAL, _BYTES_PER_CELL = 1000, 60


class ShelfFull(InputError):
    def __init__(self) -> None:
        super().__init__(_("The shelf is full. Remove something from it, or go on in a new project."))


@dataclass(frozen=True, eq=False)
class ShelfEntry:
    work: Work
    made: float = field(default_factory=time.time)

    @property
    def experiment(self) -> Experiment:
        if isinstance(self.work, Kept):
            return self.work.record.experiment
        return self.work.base if isinstance(self.work, Sweep) else self.work.experiment

    @functools.cached_property
    def size(self) -> int:
        """In bytes, roughly, and without the data."""
        match self.work:
            case Moment() as moment:
                return sum(record.size for record in moment.records)
            case Kept() as kept:
                return kept.record.size
            case Sweep() as sweep:
                weights = sum(each.weight_count for each in sweep.experiments)
                return 8 * weights + _BYTES_PER_TRIAL * sweep.total
            case Lecture():
                return MOST_LESSON_BYTES
            case TableDraft() as draft:
                return _BYTES_PER_CELL * len(draft.cells) * len(draft.roles)


@dataclass(frozen=True, eq=False)
class Shelf:
    entries: tuple[ShelfEntry, ...] = ()
    """The oldest first."""

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, work: object) -> bool:
        return any(entry.work is work for entry in self.entries)

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [entry.work for entry in self.entries if isinstance(entry.work, kind)]

    def entries_of(self, works: Iterable[Work]) -> tuple[ShelfEntry, ...]:
        wanted = set(works)
        return tuple(entry for entry in self.entries if entry.work in wanted)

    def plus(self, entries: Iterable[ShelfEntry]) -> Self:
        more = [entry for entry in entries if entry.work not in self]
        return type(self)(tuple(sorted([*self.entries, *more], key=lambda entry: entry.made))) if more else self

    def minus(self, works: Iterable[Work]) -> Self:
        gone = self.entries_of(works)
        return type(self)(tuple(entry for entry in self.entries if entry not in gone)) if gone else self

    def with_work(self, work: Work, instead_of: Work | None = None) -> Self:
        """A later state of some work takes the place of the earlier one."""
        if instead_of not in self:
            return self.plus([ShelfEntry(work)])
        return type(self)(tuple(replace(each, work=work) if each.work is instead_of else each for each in self.entries))

    @functools.cached_property
    def size(self) -> int:
        """Entries share their data."""
        data = {(each.table or each): each for each in (entry.experiment.data for entry in self.entries)}
        rows = sum(
            8 * each.table.rows * len(each.table.columns) if each.table else 40 * each.samples for each in data.values()
        )
        return rows + sum(entry.size for entry in self.entries)

    def check_room(self) -> None:
        if len(self) > MOST_ENTRIES or self.size > MOST_BYTES:
            raise ShelfFull

    @functools.cached_property
    def contents(self) -> frozenset[object]:
        """Equal for equal work. A moment counts the same here as when it is on show."""
        return frozenset(each.work.identity if isinstance(each.work, Moment) else each.work for each in self.entries)
