"""Makes a lecture from recorded steps, or from any lesson. Whatever is accepted here can be saved and opened."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.lesson import Lesson, LessonStep
from bpsim.lab.experiments.lesson_document import as_document
from bpsim.lab.experiments.lesson_file import LONGEST_CHOICE, MOST_BYTES, MOST_CHOICES, MOST_STEPS, lesson_from
from bpsim.lab.experiments.lesson_forms import LONGEST_TEXT, texts
from bpsim.lab.experiments.lesson_registry import SUFFIX, lessons
from bpsim.lab.lessons.answers import typed_number
from bpsim.lab.lessons.checking import checked, experiments_of
from bpsim.lab.lessons.player import LessonPlayer
from bpsim.lab.lessons.recording import describe_scene, usual_figures, with_scene
from bpsim.lab.lessons.scene import figures_of
from bpsim.lab.work.lecture import Lecture
from bpsim.progress import Progress, no_progress

_NAME = "lecture"
_ROOM_FOR_WORDS = MOST_STEPS * (4 * LONGEST_TEXT + 200)
"""So that no wording can make a lecture too large."""
_NO_ANSWER = {"answer": None, "choices": (), "quantity": (), "tolerance": None}


def lecture_of(lesson: Lesson) -> Lecture:
    """Its steps must all be recorded."""
    first = lesson.steps[0].run
    assert first
    return Lecture(lesson.opening_as_recorded(), experiments_of(first)[0])


def with_steps(lecture: Lecture | None, steps: Sequence[LessonStep]) -> Lecture:
    lesson = lecture.lesson if lecture else Lesson(_NAME, Path(_NAME + SUFFIX), _("My lecture"), ())
    return lecture_of(replace(lesson, steps=tuple(steps)))


def own_file(lecture: Lecture) -> Path | None:
    """The name of the user's lesson file that it came from."""
    path = lecture.lesson.path
    return None if path.stem in (_NAME, *lessons()) else path


def check_fits(lecture: Lecture) -> Lecture:
    """It may take a second."""
    from bpsim.lab.experiments.lesson_writing import as_toml  # kept out of the launch

    lesson = lecture.lesson
    if len(lesson.steps) > MOST_STEPS:
        raise InputError(
            _("A lecture can have {most} steps. Delete one, or begin another lecture.").format(most=MOST_STEPS)
        )
    size = len(as_toml(replace(lesson, steps=tuple(replace(each, text="") for each in lesson.steps))).encode())
    if size > (room := MOST_BYTES - _ROOM_FOR_WORDS):
        message = _(
            "The lecture's data and weights would take {size:.1f} MB, and there is room for {room:.1f} MB. "
            "Delete a step with large data, or begin another lecture."
        )
        raise InputError(message.format(size=size / 1e6 + 0.05, room=room / 1e6))
    checked(lesson_from(as_document(lesson), lesson.path))
    return lecture


def worded(step: LessonStep, kind: str, text: str) -> LessonStep:
    """A step without words says what it shows. Only a question keeps its answer."""
    step = replace(step, kind=kind, text=text.strip()[:LONGEST_TEXT] or describe_scene(step)[:LONGEST_TEXT])
    return step if kind == "ask" else replace(step, **_NO_ANSWER)  # type: ignore[arg-type]


def answer_line(step: LessonStep) -> str:
    """A number, or the choices with a star before the right one."""
    if step.choices:
        return " | ".join("*" * (choice == step.answer) + choice for choice in step.choices)
    return "" if step.answer is None else f"{step.answer:.12g}"


def answered(step: LessonStep, line: str) -> LessonStep:
    """The reverse of `answer_line`. An empty line takes the answer away."""
    bare = replace(step, **_NO_ANSWER)  # type: ignore[arg-type]
    parts = [part for part in map(str.strip, re.split("[|\N{FULLWIDTH VERTICAL LINE}]", line)) if part]
    if not parts:
        return bare
    if len(parts) == 1 and math.isfinite(number := typed_number(parts[0])):
        return replace(bare, answer=number, tolerance=step.tolerance)
    choices = tuple(re.sub(r"^[*\N{FULLWIDTH ASTERISK}]\s*", "", part) for part in parts)
    right = [choice for choice, part in zip(choices, parts, strict=True) if choice != part]
    if len(right) != 1 or not texts(2, MOST_CHOICES, LONGEST_CHOICE).fits(list(choices)):
        message = _(
            "Type a number, or 2 to {most} different choices of up to {longest} characters, with a star before the "
            "right one: Yes | *No"
        )
        raise InputError(message.format(most=MOST_CHOICES, longest=LONGEST_CHOICE))
    return replace(bare, answer=right[0], choices=choices)


def own_words(step: LessonStep) -> str:
    return "" if step.text == describe_scene(step)[:LONGEST_TEXT] else step.text


def _tab_is_left_over(scene: LessonStep, last: LessonStep | None) -> bool:
    """It was opened for an earlier step, and the user has since turned to other data."""
    if not (last and last.run and scene.run and last.tab == scene.tab):
        return False
    data = [(run.start.data, run.start.settings.get("dataset")) for run in (last.run, scene.run)]
    return last.tab not in last.show or data[0] != data[1]


def completed(scene: LessonStep, old: LessonStep | None = None, last: LessonStep | None = None) -> LessonStep:
    """A new scene as the step after `last`. In a retake, what the user wrote or chose for the `old` one stays."""
    scene = replace(scene, show=usual_figures(scene, minds_tab=bool(old) or not _tab_is_left_over(scene, last)))
    if old is None:
        return worded(scene, "say", "")
    staying = {name: getattr(old, name) for name in (*_NO_ANSWER, "seconds", "point", "controls", "report")}
    was_guessed = old.show in (usual_figures(old, True), usual_figures(old, False))
    scene = replace(scene, **staying, show=scene.show if was_guessed else old.show)
    return worded(scene, old.kind, own_words(old))


def lecture_from(lesson: Lesson, progress: Progress = no_progress) -> Lecture:
    """Plays a known lesson through to record its steps, in the user's language."""
    player, steps = LessonPlayer(lesson, None), []
    for index, step in enumerate(lesson.steps):
        if not step.run:
            while not player.play_offscreen(index):
                progress(index / len(lesson.steps))
            moment = player.scene(index)
            seconds = step.seconds if step.train or step.race else 0
            step = replace(with_scene(step, moment, moment.around.lesson_runs), seconds=seconds)
        style: dict[str, Any] = {"notation": "standard", "digits": 4} | lesson.style_at(index)
        words: dict[str, Any] = {
            "text": _(step.text),
            "choices": tuple(map(_, step.choices)),
            "answer": _(step.answer) if isinstance(step.answer, str) else step.answer,
        }
        steps.append(
            replace(step, tab=lesson.tab_at(index) or "layers", show=figures_of(lesson, index), **style | words)
        )
    about = {"title": _(lesson.title), "credit": lesson.credit and _(lesson.credit), "figures": lesson.figures}
    return check_fits(lecture_of(Lesson(_NAME, Path(lesson.path.name), steps=tuple(steps), **about)))  # type: ignore[arg-type]
