"""Sets homework: writes the teacher's files, and in a folder of their own those that students may see."""

import contextlib
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bpsim.atomic_write import WINDOWS_DEVICE
from bpsim.errors import InputError
from bpsim.export.homework import moodle
from bpsim.export.homework.sheets import Sheets
from bpsim.export.report.pdf import Page, write_pages
from bpsim.export.saving import AlreadyThere, FilePath, cannot_save, save_bytes, table_bytes
from bpsim.export.tables import csv_text
from bpsim.file_errors import why_not_saved
from bpsim.i18n import _, ngettext
from bpsim.lab.analysis.worked_step import WorkedStep
from bpsim.lab.blackboard.assignment import Assignment
from bpsim.lab.blackboard.class_list import Student, read_class_list
from bpsim.lab.blackboard.exercises import LEAST_TELLING_ETA, draw_exercise
from bpsim.lab.blackboard.homework_key import KEY_FILE, Homework, key_text, read_key
from bpsim.lab.experiments.experiment import SETTINGS
from bpsim.progress import Progress, no_progress, part_of

Item = TypeVar("Item")

FOR_STUDENTS = "for-students"
_SHEETS, _ANSWERS, _ONE_EACH = (f"{FOR_STUDENTS}/{name}" for name in ("sheets.pdf", "answers.csv", "one-each"))
_SOLUTIONS, _READABLE_KEY, _QUIZ = "solutions.pdf", "key.csv", "moodle.xml"


@dataclass(frozen=True)
class Written:
    folder: Path
    seed: int
    students: list[Student]
    notes: list[str]

    @property
    def summary(self) -> list[str]:
        count = ngettext(
            "Set homework for {count:,} student, with seed {seed}.",
            "Set homework for {count:,} students, with seed {seed}.",
            len(self.students),
        )
        return [
            count.format(count=len(self.students), seed=self.seed),
            _("Hand out {folder}: the sheets and the blank answer table.").format(folder=self.folder / FOR_STUDENTS),
            _("Keep the rest, and the seed, to yourself: the solutions, the key and the Moodle quiz."),
            _("In Moodle, import {file} and add one random question from its category to a quiz.").format(file=_QUIZ),
        ]


def set_homework(
    assignment: Assignment,
    class_list: FilePath,
    folder: FilePath,
    *,
    seed: int | None = None,
    title: str = "",
    force: bool = False,
    progress: Progress = no_progress,
) -> Written:
    """For any thread, once Qt has started. Nothing is written until all is made, so cancelling leaves no trace."""
    root, (students, notes) = Path(folder), read_class_list(class_list)
    own_files = _own_files(students)
    _check_room(root, [KEY_FILE, _READABLE_KEY, _SOLUTIONS, _QUIZ, _SHEETS, _ANSWERS, *own_files], class_list, force)
    earlier = None
    with contextlib.suppress(InputError):
        earlier = read_key(root)
    if seed is None and earlier:
        notes.append(_("The seed of the earlier key is kept, so the same network gives each student the same problem."))
        seed = earlier.seed
    chosen: int = secrets.randbits(32) if seed is None else SETTINGS["seed"].check(seed)
    if assignment.eta and assignment.eta < LEAST_TELLING_ETA and len(assignment.sizes) > 2:
        notes.append(_("With so small an η, four places may not show that an already updated weight was used."))

    drawn = [draw_exercise(assignment, each, chosen) for each in _counted(students, part_of(progress, 0, 0.2))]
    homework = Homework(assignment, chosen, [exercise for exercise, _step in drawn])
    files = _files(homework, [step for _exercise, step in drawn], title, own_files, part_of(progress, 0.2, 1))
    progress(1)
    try:
        (root / _ONE_EACH).mkdir(parents=True, exist_ok=True)
        for name in set(_own_files([each.student for each in earlier.exercises]) if earlier else ()) - files.keys():
            (root / name).unlink(missing_ok=True)  # the key no longer has that student
    except OSError as error:
        raise cannot_save(root, why_not_saved(error)) from None
    for name, content in files.items():
        save_bytes(str(root / name), content)
    return Written(root, chosen, students, notes)


def _counted(items: list[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item


def _own_files(students: list[Student]) -> list[str]:
    """Names that every system allows, and no two alike even where case is ignored."""
    stems: dict[str, str] = {}
    for student in students:
        stem = re.sub(r"[^\w-]", "_", student.id)[:50].lstrip("-") or "_"
        while stem.casefold() in stems or WINDOWS_DEVICE.fullmatch(stem):
            stem += "_" if len(stem) < 60 else str(len(stems))
        stems[stem.casefold()] = stem
    return [f"{_ONE_EACH}/{stem}.pdf" for stem in stems.values()]


def _check_room(root: Path, names: list[str], class_list: FilePath, force: bool) -> None:
    if root.is_file():
        raise cannot_save(root, _("it is a file, not a folder"))
    taken = [root / name for name in names if (root / name).is_file()]
    for path in taken:
        if path.samefile(class_list):
            raise cannot_save(path, _("it is the class list"))
    if taken and not force:
        raise AlreadyThere(taken[0])


def _files(
    homework: Homework, steps: list[WorkedStep], title: str, own_files: list[str], progress: Progress
) -> dict[str, bytes]:
    assignment, exercises = homework.assignment, homework.exercises
    sheets = Sheets(assignment, title)
    each_sheet = [sheets.sheet(exercise) for exercise in exercises]
    each_solution = [
        sheets.solution(*pair) for pair in _counted(list(zip(exercises, steps, strict=True)), part_of(progress, 0, 0.2))
    ]

    def pdf(parts: list[list[Page]], start: float, end: float) -> bytes:
        pages = [page for part in parts for page in part]
        return write_pages(_counted(pages, part_of(progress, start, end)), sheets.title, sheets.words(exercises))

    files = {
        KEY_FILE: key_text(homework).encode(errors="replace"),
        _READABLE_KEY: _table(*_readable_key(homework)),
        _ANSWERS: _table(["id", *assignment.blanks], [[e.student.id, *[None] * len(e.answers)] for e in exercises]),
        _SOLUTIONS: pdf(each_solution, 0.2, 0.5),
        _SHEETS: pdf(each_sheet, 0.5, 0.6),
    }
    for place in _counted(list(range(len(exercises))), part_of(progress, 0.6, 0.8)):
        files[own_files[place]] = write_pages(each_sheet[place], sheets.title, sheets.words([exercises[place]]))
    questions = [moodle.question(assignment, e, sheets.diagram) for e in _counted(exercises, part_of(progress, 0.8, 1))]
    return files | {_QUIZ: moodle.quiz(sheets.title, questions)}


def _table(header: list[str], rows: list[list[object]]) -> bytes:
    return table_bytes(csv_text(header, rows))


def _readable_key(homework: Homework) -> tuple[list[str], list[list[object]]]:
    blanks, signed = homework.assignment.blanks, homework.assignment.signed
    rows: list[list[object]] = [
        [*each.student, *(f"{signed(quantity, each.answers[quantity]):z.4f}" for quantity in blanks.values())]
        for each in homework.exercises
    ]
    return ["id", _("Full name"), *blanks], rows
