"""Reads the recorded runs of a lesson's file, and the starts that they share."""

from collections.abc import Callable
from typing import Any

from bpsim.engine.job_record import LARGEST_WEIGHT
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.lesson import LessonData, RecordedChange, RecordedRun, Start
from bpsim.lab.experiments.lesson_forms import (
    DATA,
    FLAG,
    FROZEN,
    LONGEST_NAME,
    MATRICES,
    TABLE,
    WEIGHT,
    check_keys,
    count,
    is_rows,
    looking_like,
    require,
    tables,
    words,
)

MOST_CHANGES, _MOST_RUNS = 1000, 100

_EDITS = looking_like(
    [[1, 2, 0, 0.5]],
    lambda value: is_rows(value) and all(WEIGHT.fits(each[:-1]) and abs(each[-1]) < LARGEST_WEIGHT for each in value),
)
_REACH_KEYS = {"epoch": count(0), "presented": count(0), "stopped": FLAG}
CHANGE_KEYS = {**_REACH_KEYS, "set": TABLE, "frozen": FROZEN, "edits": _EDITS}
RUN_KEYS = {"run": TABLE, "future": TABLE, "kept": tables(_MOST_RUNS), "earlier": tables(_MOST_RUNS)}
"""Those of a step."""
SHARED = ("data", "weights")
"""A start can give the number of an earlier one in place of these."""


def read_starts(entries: list[dict[str, Any]], read_data: Callable[[Any], LessonData]) -> list[Start]:
    starts: list[Start] = []
    for entry in entries:
        try:
            starts.append(_start(entry, starts, read_data))
        except InputError as error:
            message = _("Start {number}: {problem}")
            raise InputError(message.format(number=len(starts) + 1, problem=error)) from None
    return starts


def _start(entry: dict[str, Any], earlier: list[Start], read_data: Callable[[Any], LessonData]) -> Start:
    numbers = {key: entry[key] for key in SHARED if type(entry.get(key)) is int}
    check_keys(numbers, dict.fromkeys(SHARED, count(1, len(earlier))))
    own = {key: value for key, value in entry.items() if key not in numbers}
    check_keys(own, {"settings": TABLE, "data": DATA, "weights": MATRICES, "frozen": FROZEN})
    if "data" in own:
        own["data"] = read_data(own["data"])
    return Start(**own, **{key: getattr(earlier[number - 1], key) for key, number in numbers.items()})


def read_runs(step: dict[str, Any], starts: list[Start]) -> dict[str, Any]:
    """The step's keys that hold runs."""
    runs: dict[str, Any] = {key: _run(step[key], starts) for key in ("run", "future") if key in step}
    runs |= {key: tuple(_run(each, starts) for each in step[key]) for key in ("kept", "earlier") if key in step}
    if runs:
        require(runs, "run")
    for each in step.get("kept", ()):
        require(each, "name")
    if "future" in runs and not runs["run"].leads_to(runs["future"]):
        raise InputError(_("future must be the step's own run, further on."))
    return runs


def _run(given: dict[str, Any], starts: list[Start]) -> RecordedRun:
    own = {"start": count(1, len(starts)), "changes": tables(MOST_CHANGES), "name": words(LONGEST_NAME + 10)}
    check_keys(given, {**own, **_REACH_KEYS, "raced": FLAG})
    require(given, "start")
    for change in given.get("changes", ()):
        check_keys(change, CHANGE_KEYS)
    changes = tuple(RecordedChange(**each) for each in given.get("changes", ()))
    given = given | {"start": starts[given["start"] - 1], "changes": changes}
    run = RecordedRun(**given)
    places = [(each.epoch, each.presented) for each in (*changes, run)]
    if places != sorted(places):
        raise InputError(_("A run's changes must be in order, and none can come after its end."))
    return run
