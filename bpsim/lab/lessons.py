"""Lessons: experiments with an explanation, stored as data in `resources/lessons/`."""

import functools
import tomllib
from dataclasses import dataclass
from typing import Any

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.paths import resource


@dataclass(frozen=True)
class Lesson:
    name: str
    order: int
    title: str
    text: str
    trap: str
    settings: dict[str, Any]
    weights: list[list[list[float]]]
    """Stored, because another machine or release may draw other weights from the same seed."""
    view: str = ""
    """The tab to show."""


@functools.cache
def lessons() -> dict[str, Lesson]:
    files = resource("lessons").glob("*.toml")
    found = [Lesson(path.stem, **tomllib.loads(path.read_text(encoding="utf-8"))) for path in files]
    return {lesson.name: lesson for lesson in sorted(found, key=lambda lesson: lesson.order)}


def find_lesson(name: str) -> Lesson:
    try:
        return lessons()[str(name).lower()]
    except KeyError:
        message = _("There is no lesson {name!r}. The lessons are: {known}.")
        raise InputError(message.format(name=name, known=", ".join(lessons()))) from None
