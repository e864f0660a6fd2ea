"""Plays a lesson, and gathers what each step's slide is made from. For any thread."""

from typing import NamedTuple

from bpsim.export.report.blocks import plain
from bpsim.export.slides.text import letter_of, without_markup
from bpsim.figures.base.markup import as_text, number
from bpsim.i18n import _
from bpsim.lab.analysis.run_comparison import Comparison, compare
from bpsim.lab.experiments.lesson import Lesson, LessonStep
from bpsim.lab.experiments.lesson_registry import lessons, register
from bpsim.lab.lessons.answers import value_asked
from bpsim.lab.lessons.player import LessonPlayer
from bpsim.lab.lessons.scene import figures_of
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.moment import Moment
from bpsim.lab.work.project import Project
from bpsim.progress import Progress


class Scene(NamedTuple):
    lesson: Lesson
    place: int
    snapshot: Snapshot
    figures: tuple[str, ...]
    comparison: Comparison | None
    notes: str

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.place]


def scenes_of(lesson: Lesson, progress: Progress) -> list[Scene]:
    lesson = lesson if lesson in lessons().values() else register(lesson)  # a lecture has no name to be found by
    player, scenes = LessonPlayer(lesson, None), []
    for index in range(len(lesson.steps)):
        progress(index / len(lesson.steps))
        while not player.play_offscreen(index):
            progress(index / len(lesson.steps))
        moment = player.scene(index)
        session = Session.resuming(Project(moment))
        session.engine_loaded()
        snapshot, figures = session.snapshot(), figures_of(lesson, index)
        _scores = snapshot.scores  # slow on large data, so they are found here and not on the window's thread
        kept = snapshot.findings.kept
        if not kept:  # an empty table would say nothing
            figures = tuple(name for name in figures if name != "compare") or ("error",)
        comparison = compare(kept) if "compare" in figures else None
        scenes.append(Scene(lesson, index, snapshot, figures, comparison, _notes(lesson, index, moment)))
    return scenes


def _notes(lesson: Lesson, index: int, moment: Moment) -> str:
    """A question's answer, and the next step's words, which explain it."""
    step, lines = lesson.steps[index], []
    if step.kind != "ask":
        return ""
    answer = value_asked(lesson, index, moment) if step.quantity else step.answer
    if isinstance(answer, str):
        lines.append(_("Answer: {answer}").format(answer=f"{letter_of(step.choices.index(answer))}. {_(answer)}"))
    elif answer is not None:
        digits = lesson.style_at(index).get("digits", 4) if step.quantity else 6
        lines.append(_("Answer: {answer}").format(answer=as_text(number(answer, digits))))
    lines += [_("Next slide: {text}").format(text=_(each.text)) for each in lesson.steps[index + 1 : index + 2]]
    return "\n".join(without_markup(plain(line)) for line in lines)
