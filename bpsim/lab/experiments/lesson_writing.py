"""Writes a lesson's file, so that a person can read and edit it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Array, Item, Trivia, Whitespace

from bpsim.atomic_write import replacing
from bpsim.errors import InputError
from bpsim.file_errors import why_not_saved
from bpsim.i18n import _
from bpsim.lab.experiments.lesson import Lesson, LessonStep
from bpsim.lab.experiments.lesson_document import as_document

_CARRIED = ("tab", "notation", "digits")
_SECTIONS = ("step", "start", "data", "column", "settings")
"""Other tables are written on one line."""
_NUMBERS_A_LINE = 10


def as_toml(lesson: Lesson) -> str:
    """What carries on from the step before is not said again."""
    steps, carried = [], dict.fromkeys(_CARRIED)
    for step in lesson.steps:
        repeated: dict[str, Any] = {
            key: getattr(LessonStep, key) for key in _CARRIED if getattr(step, key) == carried[key]
        }
        carried |= {key: getattr(step, key) for key in _CARRIED if getattr(step, key)}
        steps.append(replace(step, **repeated))
    return tomlkit.dumps(_section(as_document(replace(lesson, steps=tuple(steps)))))


def save_lesson(path: Path, lesson: Lesson) -> None:
    content = as_toml(lesson).encode()
    try:
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=why_not_saved(error))) from None


def _section(given: dict[str, Any]) -> dict[str, Any]:
    made: dict[str, Any] = {}
    for key, value in given.items():
        if key in _SECTIONS and isinstance(value, dict | list):
            made[key] = _section(value) if isinstance(value, dict) else [_section(each) for each in value]
        else:
            made[key] = _item(value)
    return made


def _item(value: Any, indent: str = "") -> Item:
    if isinstance(value, str):  # a formula is easier to read without doubled backslashes
        return tomlkit.string(value, literal="\\" in value and "'" not in value and value.isprintable())
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(each, indent) for key, each in value.items()})
        return table
    if not isinstance(value, list):
        return tomlkit.item(value)
    # Appending to tomlkit's array takes longer with each item, so it is made in one go.
    inner, in_a_line = indent + "  ", 1 if any(isinstance(each, list | dict) for each in value) else _NUMBERS_A_LINE
    breaks = len(value) > in_a_line
    parts: list[Item] = []
    for index, each in enumerate(value):
        gap = "\n" + inner if breaks and index % in_a_line == 0 else " " * bool(index)
        parts += [*[Whitespace(",")] * bool(index), Whitespace(gap), _item(each, inner if breaks else indent)]
    return Array([*parts, *[Whitespace(","), Whitespace("\n" + indent)] * breaks], Trivia())
