"""Marks a class: finds each student's row, gives the marks, and says what went wrong."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bpsim.i18n import _, joined, labelled, listed
from bpsim.lab.blackboard.answer_table import AnswerRow, read_answers
from bpsim.lab.blackboard.exercises import Exercise
from bpsim.lab.blackboard.homework_key import Homework, read_key
from bpsim.lab.blackboard.row_matching import RowMatcher
from bpsim.lab.blackboard.slips import SLIPS, label, sentence
from bpsim.lab.blackboard.student_working import Working, judged
from bpsim.progress import Progress, no_progress


@dataclass(frozen=True)
class Mark:
    id: str
    name: str
    score: int
    out_of: int
    slips: list[str]
    """Sentences for the student, which account for every point lost."""
    handed_in: bool = True
    outright: int = 0
    """The numbers that are right without any slip being forgiven or carried forward."""


@dataclass
class Marks:
    students: list[Mark] = field(default_factory=list)
    """In the order of the class list."""
    commonest: list[tuple[str, int]] = field(default_factory=list)
    """Each slip, and how many students made it."""
    missing: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """For the teacher. They include the three lists of ids."""

    def as_json(self) -> dict[str, Any]:
        commonest = [{"slip": slip, "students": count} for slip, count in self.commonest]
        return vars(self) | {"students": list(map(vars, self.students)), "commonest": commonest}

    @property
    def summary(self) -> list[str]:
        scores = [each.score for each in self.students if each.handed_in]
        if not scores:
            return [_("No student's answers were found.")]
        mean = _("Handed in: {count} of {all}. Their mean is {mean:.1f} out of {most}.").format(
            count=len(scores), all=len(self.students), mean=np.mean(scores), most=self.students[0].out_of
        )
        slips = listed(f"{slip} ({count})" for slip, count in self.commonest)
        return [mean, *[labelled(_("Commonest slips"), slips)] * bool(slips)]


def mark_class(
    folder: str | os.PathLike[str], answers: str | os.PathLike[str], progress: Progress = no_progress
) -> Marks:
    homework = read_key(folder)
    rows, notes = read_answers(answers, homework.assignment)
    marker = _Marker(homework, Marks(notes=notes))
    handed_in = marker.matcher.rows_by_student(rows)
    for done, exercise in enumerate(homework.exercises):
        progress(done / len(homework.exercises))
        marker.mark(exercise, handed_in.get(exercise))
    return marker.finish()


class _Marker:
    def __init__(self, homework: Homework, marks: Marks) -> None:
        self._assignment, self._marks, self.matcher = homework.assignment, marks, RowMatcher(homework)
        self._names = {quantity: name for name, quantity in self._assignment.blanks.items()}
        self._tally: Counter[str] = Counter()

    def mark(self, exercise: Exercise, row: AnswerRow | None) -> None:
        marks, student, out_of = self._marks, exercise.student, len(self._names)
        if row is None:
            marks.missing.append(student.id)
            marks.students.append(Mark(*student, 0, out_of, [], handed_in=False))
            return
        working = judged(self._assignment, exercise, row.numbers)
        if moved := self.matcher.realigned(exercise, row, working.score):
            row, working = moved, judged(self._assignment, exercise, moved.numbers)
        elif other := self.matcher.fitting(row, working.score):
            note = _("The answers of {student} fit the sheet of {other}.")
            marks.notes.append(note.format(student=student, other=other.student))
            marks.students.append(Mark(*student, 0, out_of, [_("These answers fit another student's sheet.")]))
            return
        self._tally.update({slip for verdict in working.verdicts.values() for slip in verdict.slips})
        marks.students.append(
            Mark(*student, working.score, out_of, self._sentences(working, row), outright=working.outright)
        )
        if row.unread:
            cells = listed(f"{self._names[quantity]} {cell[:30]!r}" for quantity, cell in row.unread.items())
            note = _("Line {line}, of {student}, has cells that are not numbers: {cells}.")
            marks.notes.append(note.format(line=row.line, student=student, cells=cells))

    def _sentences(self, working: Working, row: AnswerRow) -> list[str]:
        """One for each slip, with the numbers that it was made in."""
        places: defaultdict[str, list[str]] = defaultdict(list)
        for quantity, (kind, slips) in working.verdicts.items():
            texts = [sentence(slip, quantity, self._assignment.notation) for slip in slips]
            if kind == "wrong":
                texts = [_("This is wrong, and no usual slip explains it.")]
            elif kind == "blank":
                texts = [_("This is not a number.") if quantity in row.unread else _("You left this blank.")]
            for text in texts:
                places[text].append(self._names[quantity])
        return [joined(text, f"({', '.join(names)})") for text, names in places.items()]

    def finish(self) -> Marks:
        marks, matcher, notation = self._marks, self.matcher, self._assignment.notation
        marks.unknown, marks.repeated = matcher.unknown, matcher.repeated
        marks.commonest = [(label(slip, notation), self._tally[slip]) for slip in SLIPS if self._tally[slip]]
        marks.commonest.sort(key=lambda each: -each[1])
        lists = {
            _("No answers from"): marks.missing,
            _("Not on the class list, so not marked"): marks.unknown,
            _("More than one row, of which the later amend the earlier"): marks.repeated,
            _("Known by their answers, since a spreadsheet has rounded the ids"): matcher.matched_by_answers,
        }
        marks.notes[:0] = [labelled(title, listed(ids)) for title, ids in lists.items() if ids] + matcher.notes
        return marks
