"""A project's JSON document: lists of tables, data, experiments and runs, which refer to each other by index."""

import functools
from collections.abc import Callable, Hashable
from typing import Any

from bpsim.data.column import KINDS, ROLES
from bpsim.data.table import Table
from bpsim.lab.experiments.choices import Choices
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson import Lesson
from bpsim.lab.experiments.lesson_file import MOST_STEPS
from bpsim.lab.experiments.lesson_registry import find_lesson, lessons
from bpsim.lab.lessons.editing import lecture_of
from bpsim.lab.lessons.opening import registered_name
from bpsim.lab.project.archive import ArchiveReader, ArchiveWriter
from bpsim.lab.project.choices import read_choices, write_choices
from bpsim.lab.project.data import read_data, read_table, write_data, write_table
from bpsim.lab.project.experiments import read_edits, read_experiment, write_edits, write_experiment
from bpsim.lab.project.fields import Foreign, JsonField, Newer
from bpsim.lab.project.lessons import read_lesson, write_lesson
from bpsim.lab.project.migrations import MIGRATIONS
from bpsim.lab.project.runs import read_run, write_run
from bpsim.lab.project.sweeps import read_sweep, write_sweep
from bpsim.lab.runs.kept import MOST_KEPT, Kept
from bpsim.lab.runs.labels import MOST_EARLIER_RUNS
from bpsim.lab.runs.record import Record
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.draft import TableDraft
from bpsim.lab.work.lecture import Lecture
from bpsim.lab.work.moment import Moment, Surroundings
from bpsim.lab.work.project import Project
from bpsim.lab.work.shelf import Shelf, ShelfEntry, Work

FORMAT = "bpsim-project"
VERSION = 2

_LISTS = ("tables", "lessons", "data", "experiments", "runs")
_MOST_ENTRIES, _LATEST_TIME = 10_000, 3e10


class _Lists:
    """Writes each thing once, however many others share it."""

    def __init__(self, archive: ArchiveWriter) -> None:
        self._archive = archive
        self.entries: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _LISTS}
        self._indices: dict[Hashable, int] = {}

    def table(self, table: Table | None) -> int | None:
        return self._add("tables", table, write_table, table) if table else None

    def experiment(self, experiment: Experiment) -> int:
        choice = experiment.data
        data = self._add("data", choice, write_data, experiment.problem, self.table(choice.table))
        key = experiment, experiment.has_own_weights, len(experiment.learnt)
        is_own = experiment.lesson and experiment.lesson not in lessons()
        lesson = self.lesson(find_lesson(experiment.lesson or "")) if is_own else None
        return self._add("experiments", key, write_experiment, experiment, data, lesson)

    def lesson(self, lesson: Lesson) -> int:
        return self._add("lessons", id(lesson), lambda _archive, _folder: write_lesson(lesson, self.table))

    def run(self, record: Record | None) -> int | None:
        if record is None:
            return None
        return self._add("runs", record, write_run, record, self.experiment(record.start), self.run(record.parent))

    def _add(self, kind: str, key: Hashable, write: Callable[..., dict[str, Any]], *arguments: Any) -> int:
        entries = self.entries[kind]
        index = self._indices.setdefault(key, len(entries))
        if index == len(entries):
            entries.append(write(self._archive, f"{kind}/{index}", *arguments))
        return index


def write_project(archive: ArchiveWriter, project: Project) -> None:
    lists = _Lists(archive)
    session = _write_moment(lists, project.moment)
    shelf = [
        {"made": entry.made} | _write_work(archive, lists, f"shelf/{index}", entry.work)
        for index, entry in enumerate(project.shelf.entries)
    ]
    archive.document({"format": FORMAT, "version": VERSION, "session": session, "shelf": shelf} | lists.entries)


def _write_kept(lists: _Lists, kept: Kept) -> dict[str, Any]:
    return {"name": kept.name, "run": lists.run(kept.record), "raced": kept.raced}


def _write_moment(lists: _Lists, moment: Moment) -> dict[str, Any]:
    around = moment.around
    return {
        "experiment": None if moment.record else lists.experiment(moment.experiment),
        "run": lists.run(moment.record),
        "future": lists.run(around.future),
        "earlier": [lists.run(record) for record in around.earlier],
        "lesson_runs": [_write_kept(lists, each) for each in around.lesson_runs],
        "lesson_step": around.lesson_step,
        "choices": write_choices(around.choices),
        "before_cut": write_edits(around.before_cut),
        "asked": lists.table(around.asked),
    }


def _write_work(archive: ArchiveWriter, lists: _Lists, folder: str, work: Work) -> dict[str, Any]:
    match work:
        case Moment():
            return {"kind": "session"} | _write_moment(lists, work)
        case Kept():
            return {"kind": "run"} | _write_kept(lists, work)
        case Sweep():
            return {"kind": "sweep"} | write_sweep(archive, folder, work, lists.experiment)
        case Lecture():
            return {"kind": "lecture", "lesson": lists.lesson(work.lesson)}
        case TableDraft():
            return {"kind": "draft", **vars(work), "experiment": lists.experiment(work.experiment)}


def read_project(archive: ArchiveReader) -> Project:
    document = archive.document()
    if not isinstance(document.value, dict) or document.value.get("format") != FORMAT:
        raise Foreign
    if (version := document["version"].whole(1, 2**63)) > VERSION:
        raise Newer
    for older in range(version, VERSION):
        MIGRATIONS[older](document)
    tables = [read_table(archive, field) for field in document["tables"].each()]
    data = [read_data(archive, field, tables) for field in document["data"].each()]
    stored = document.optional("lessons")
    own_lessons = [read_lesson(field, tables) for field in (stored.each() if stored.given else ())]
    naming = [functools.cache(functools.partial(registered_name, each)) for each in own_lessons]
    experiments = [read_experiment(archive, field, data, naming) for field in document["experiments"].each()]
    runs: list[Record] = []
    for field in document["runs"].each():
        runs.append(read_run(archive, field, experiments, runs))
    entries = tuple(
        ShelfEntry(
            _read_work(archive, field, tables, experiments, runs, own_lessons), field["made"].number(0, _LATEST_TIME)
        )
        for field in document["shelf"].each(most=_MOST_ENTRIES)
    )
    return Project(_read_moment(document["session"], tables, experiments, runs), Shelf(entries))


def _read_kept(field: JsonField, runs: list[Record]) -> Kept:
    return Kept(field["name"].text(), field["run"].pick(runs), field["raced"].flag())


def _read_moment(field: JsonField, tables: list[Table], experiments: list[Experiment], runs: list[Record]) -> Moment:
    record, future = (field[name].pick(runs) if field[name].given else None for name in ("run", "future"))
    if future:
        field["future"].require(record and record.start is future.start and record.curve.epochs <= future.curve.epochs)
    experiment = record.experiment if record else field["experiment"].pick(experiments)
    around = Surroundings(
        tuple(each.pick(runs) for each in field["earlier"].each(most=MOST_EARLIER_RUNS)),
        future,
        tuple(_read_kept(each, runs) for each in field["lesson_runs"].each(most=MOST_KEPT)),
        lesson_step=step.whole(0, MOST_STEPS) if (step := field.optional("lesson_step")).given else 0,
        choices=read_choices(field["choices"]) if field["choices"].given else Choices.shown_by(experiment),
        before_cut=read_edits(field["before_cut"], experiment.starting_network()),
        asked=field["asked"].pick(tables) if field["asked"].given else None,
        in_project=True,
    )
    return Moment(experiment, record, around)


def _read_work(
    archive: ArchiveReader,
    field: JsonField,
    tables: list[Table],
    experiments: list[Experiment],
    runs: list[Record],
    own_lessons: list[Lesson],
) -> Work:
    match field["kind"].text():
        case "session":
            return _read_moment(field, tables, experiments, runs)
        case "run":
            return _read_kept(field, runs)
        case "sweep":
            return read_sweep(archive, field, experiments)
        case "lecture":
            lesson = field["lesson"].pick(own_lessons)
            field["lesson"].require(all(step.run for step in lesson.steps))
            return lecture_of(lesson)
        case "draft":
            return _read_draft(field, experiments)
    raise Newer


def _read_draft(field: JsonField, experiments: list[Experiment]) -> TableDraft:
    roles = tuple(each.word(ROLES) for each in field["roles"].each(1))
    kinds = tuple(each.word(KINDS) if each.given else None for each in field["kinds"].each(len(roles), len(roles)))
    cells = tuple(row.texts() for row in field["cells"].each(1))
    field["cells"].require(all(len(row) == len(roles) for row in cells))
    return TableDraft(field["experiment"].pick(experiments), field["name"].text(), cells, roles, kinds)
