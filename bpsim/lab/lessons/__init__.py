"""Lessons: an experiment and a few steps through it, stored as data. `lab/guiding.py` carries the steps out."""

import functools
import os
from dataclasses import replace
from pathlib import Path

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.lessons.lesson import GROUPS, Lesson, Step
from bpsim.lab.lessons.reading import read_lesson
from bpsim.paths import resource

__all__ = ["GROUPS", "SUFFIX", "Lesson", "Step", "find_lesson", "lessons", "open_lesson"]

SUFFIX = ".toml"

_opened: dict[str, Lesson] = {}
"""The user's own, under names that are no paths. An experiment holds such a name, so the file is read only once."""


@functools.cache
def lessons() -> dict[str, Lesson]:
    """The built-in ones."""
    found = sorted(map(read_lesson, resource("lessons").glob("*" + SUFFIX)), key=lambda lesson: lesson.order)
    return {lesson.name: lesson for lesson in found}


def find_lesson(name: str | os.PathLike[str]) -> Lesson:
    """By its name, or by the path of its file. A name that comes out of a file must be looked up in `lessons`."""
    name = str(name)
    if found := _opened.get(name) or lessons().get(name.lower()):
        return found
    if name.lower().endswith(SUFFIX):
        return open_lesson(name)
    message = _("There is no lesson {name!r}. Give a .toml file, or one of: {known}.")
    raise InputError(message.format(name=name, known=", ".join(lessons())))


def open_lesson(path: str | os.PathLike[str]) -> Lesson:
    """Reads the file afresh, and tries every step's settings."""
    from bpsim.lab.lessons.checking import checked  # it needs Experiment, which needs this module

    lesson = checked(read_lesson(Path(path)))
    versions = [each for each in _opened.values() if each.path.stem == lesson.path.stem]
    if same := next(filter(lesson.same_as, versions), None):
        return same
    lesson = replace(lesson, name=f"{lesson.name} ({len(versions) + 1})")
    _opened[lesson.name] = lesson
    return lesson
