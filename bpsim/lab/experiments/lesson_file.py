"""Reads a lesson's file and checks its form. Whether its settings work is for `lessons/checking.py`."""

import contextlib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bpsim.data.dataset import numbered
from bpsim.data.table import MOST_COLUMNS
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.experiments.lesson import GROUPS, Lesson, LessonData, LessonStep, Numbers, Start
from bpsim.lab.experiments.lesson_columns import read_columns
from bpsim.lab.experiments.lesson_forms import (
    DATA,
    FLAG,
    FROZEN,
    LONGEST_NAME,
    LONGEST_TEXT,
    MATRICES,
    TABLE,
    WEIGHT,
    Form,
    check_keys,
    count,
    is_finite,
    is_list_of,
    is_nested,
    is_rows,
    is_whole,
    looking_like,
    one_of,
    place_like,
    tables,
    texts,
    words,
)
from bpsim.lab.experiments.lesson_runs import RUN_KEYS, read_runs, read_starts

MOST_BYTES, MOST_STEPS, MOST_STARTS = 2_000_000, 100, 2000
MOST_PRESENTED, MOST_CHOICES, LONGEST_CHOICE = 1000, 4, 30
MOST_SHOWN, MOST_CONTROLS = 2, 4

KINDS = ("say", "ask", "trap")
PANELS = ("network", "result", "error", "tabs")
TABS = (
    "layers", "weights", "step", "gradient", "history", "surface", "landscape", "samples", "sample-error", "compare",
    "search",
)  # fmt: skip
FIGURES = ("layers", "weights", "gradient", "history", "surface", "landscape", "sample-error")
"""The tabs that hold a figure, rather than a table or formulas."""
SHOWN = ("network", "result", "error", *TABS)
"""The figures that a step can be about."""
VIEWS = ("pad", "answers", "fit", "samples", "scores", "inputs")
STAGES = ("forward", "error", "backward", "update")
QUANTITIES = {"sum": (1, 2), "output": (1, 2), "error": (1,), "loss": (), "delta": (1, 2), "weight": (1, 2, 0)}
"""The numbers of a step that a question can name, each with an example of its place."""


def _is_quantity(value: Any) -> bool:
    return isinstance(value, list) and any(
        value[:1] == [kind] and place_like(*example).fits(value[1:]) for kind, example in QUANTITIES.items()
    )


def _is_drawing(value: Any) -> bool:
    return is_nested(value, 3) and all(
        len(point) == 2 and all(0 <= each <= 1 for each in point) for stroke in value for point in stroke
    )


_TRAIN = Form(
    lambda value: isinstance(value, bool) or is_whole(value, 1, 10**12),
    N_("{key} must be true, or the epoch to stop at, not {value!r}."),
)
_SECONDS = Form(
    lambda value: is_nested(value, 0) and 0 <= value <= 3600, N_("{key} must be from 0 to 3,600, not {value!r}.")
)
_FIGURES = Form(
    lambda value: is_list_of(value, one_of(FIGURES).fits),
    N_("{key} must be a list of some of {names}, not {value!r}."),
    {"names": ", ".join(FIGURES)},
)
_SHOW = Form(
    lambda value: texts(1, MOST_SHOWN, LONGEST_NAME).fits(value) and all(each in SHOWN for each in value),
    N_("{key} must be a list of one or two of {names}, not {value!r}."),
    {"names": ", ".join(SHOWN)},
)
_STEPS = tables(MOST_STEPS)._replace(message=N_("Begin each step with [[step]]. There can be 1 to {most} of them."))
_ROWS = Form(is_rows, N_("{key} must be rows of numbers, all of one length, such as [[0, 1], [1, 0]]."))
_ANSWER = Form(
    lambda value: is_finite(value) or isinstance(value, str),
    N_("{key} must be a number, or one of the step's choices, not {value!r}."),
)
_TOLERANCE = Form(
    lambda value: is_finite(value) and value >= 0, N_("{key} must be a number, 0 or more, not {value!r}.")
)
_QUANTITY = looking_like(" / ".join(str([kind, *place]) for kind, place in QUANTITIES.items()), _is_quantity)
_DRAWING = Form(
    _is_drawing, N_("{key} must be strokes of points [x, y] from 0 to 1, such as [[[0.5, 0.2], [0.5, 0.8]]].")
)
_AXES = Form(
    lambda value: is_list_of(value, WEIGHT.fits) and len(value) == 2 and value[0] != value[1],
    N_("{key} must be two different weights, such as [[1, 1, 0], [1, 1, 1]], not {value!r}."),
)
_ANGLE = Form(
    lambda value: is_nested(value, 1) and len(value) == 2 and 0 <= value[0] <= 360 and 0 <= value[1] <= 90,
    N_("{key} must be a turn from 0 to 360 and a tilt from 0 to 90, such as [335, 36], not {value!r}."),
)

_SHARED_KEYS = {"weights": MATRICES, "frozen": FROZEN, "notation": words(LONGEST_NAME), "digits": count(1, 100)}
LESSON_KEYS = {
    "title": words(LONGEST_NAME), "settings": TABLE, "data": DATA, **_SHARED_KEYS, "step": _STEPS,
    "plain": FLAG, "group": one_of(GROUPS), "order": count(0), "figures": _FIGURES,
    "credit": words(LONGEST_TEXT), "start": tables(MOST_STARTS),
}  # fmt: skip
DATA_KEYS = {
    "file": words(LONGEST_TEXT), "rows": words(MOST_BYTES), "target": words(LONGEST_TEXT),
    "inputs": _ROWS, "targets": _ROWS, "names": texts(2, MOST_COLUMNS, LONGEST_NAME),
}  # fmt: skip
STEP_KEYS = {
    **dict.fromkeys(KINDS, words(LONGEST_TEXT)), **dict.fromkeys(("forget", "reset", "restart", "race"), FLAG),
    "seek": count(0), "set": TABLE, **_SHARED_KEYS, "present": count(1, MOST_PRESENTED), "train": _TRAIN,
    "seconds": _SECONDS, "keep": words(LONGEST_NAME), "tab": one_of(TABS), "enlarge": one_of(PANELS),
    "point": words(LONGEST_NAME), "neuron": place_like(1, 2), "weight": WEIGHT, "stage": one_of(STAGES),
    "layer": count(1, 100), "sample": count(1), "report": FLAG, "view": one_of(VIEWS), "ahead": count(1),
    "practice": FLAG, "code": one_of(("numpy", "matlab")), "answer": _ANSWER, "tolerance": _TOLERANCE,
    "choices": texts(2, MOST_CHOICES, LONGEST_CHOICE), "quantity": _QUANTITY, "drawing": _DRAWING,
    "show": _SHOW, "controls": texts(1, MOST_CONTROLS, LONGEST_NAME),
    "axes": _AXES, "angle": _ANGLE, **RUN_KEYS,
}  # fmt: skip
ACTIONS = ("forget", "seek", "reset", "set", "weights", "frozen", "restart", "present", "train", "race", "keep")
_EXCLUSIVE = (
    ("train", "race"), ("present", "train"), ("present", "race"), ("keep", "race"), ("quantity", "train"),
    ("quantity", "race"), ("sample", "drawing"),
)  # fmt: skip


@contextlib.contextmanager
def errors_in(path: Path, step: int | None = None) -> Iterator[None]:
    """Puts the file and the step, which counts from 0, in front of a refusal."""
    try:
        yield
    except InputError as error:
        message = _("{file}: {problem}") if step is None else _("{file}, step {number}: {problem}")
        raise InputError(message.format(file=path.name, number=(step or 0) + 1, problem=error)) from None


def read_lesson(path: Path) -> Lesson:
    with errors_in(path):
        document = _parse(path)
    return lesson_from(document, path)


def lesson_from(document: dict[str, Any], path: Path) -> Lesson:
    with errors_in(path):
        given: dict[str, Any] = {"title": path.stem[:LONGEST_NAME], "step": []} | document
        check_keys(given, LESSON_KEYS)
        if "data" in given:
            given["data"] = _own_data(given["data"], path)
            if isinstance(given["data"].source, Numbers):
                given.setdefault("plain", True)
        given["figures"] = tuple(given.get("figures", ()))
        starts = read_starts(given.pop("start", []), lambda data: _own_data(data, path))
        if "run" in given["step"][0] and (own := given.keys() & vars(Start())):
            message = _("The first step has a run, which the lesson opens with, so the lesson cannot have {key}.")
            raise InputError(message.format(key=min(own)))
    steps = []
    for index, entries in enumerate(given.pop("step")):
        with errors_in(path, index):
            steps.append(_step(dict(entries), starts))
    return Lesson(path.stem, path, steps=tuple(steps), **given).opening_as_recorded()


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(_("A lesson file can have at most {limit:,} bytes.").format(limit=MOST_BYTES))
        return tomllib.loads(content.decode("utf-8-sig"))  # Notepad may begin with a byte order mark
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(_("It is not in UTF-8. Save it again, and choose UTF-8 as the encoding.")) from None
    except (ValueError, RecursionError) as error:
        raise InputError(_("It is not valid TOML: {problem}.").format(problem=error)) from None


def _own_data(given: dict[str, Any] | LessonData, path: Path) -> LessonData:
    if isinstance(given, LessonData):
        return given
    if "column" in given:
        return LessonData(path.stem, read_columns(given, path.stem))
    check_keys(given, DATA_KEYS)
    if given.keys() - {"names"} == {"inputs", "targets"}:
        return LessonData(path.stem, _numbers(**given))
    if given.keys() - {"target"} not in ({"file"}, {"rows"}):
        message = _("[data] needs either file or rows, with any target, or else inputs and targets, with any names.")
        raise InputError(message)
    source: Path | str = given.get("rows", "")
    if not source:
        # Lessons are passed around, and one from elsewhere has no business with the rest of the disk.
        folder = path.resolve().parent
        if "\0" in given["file"] or not (source := (folder / given["file"]).resolve()).is_relative_to(folder):
            raise InputError(_("The data file must be in the lesson's folder, or in a folder inside it."))
    return LessonData(path.stem, source, given.get("target", ""))


def _numbers(inputs: list[list[float]], targets: list[list[float]], names: list[str] | None = None) -> Numbers:
    if len(inputs) != len(targets):
        message = _("inputs and targets need a row for each sample, but they have {inputs:,} and {targets:,}.")
        raise InputError(message.format(inputs=len(inputs), targets=len(targets)))
    usual = [*numbered("x", len(inputs[0])), *numbered("y", len(targets[0]))]
    if names and len(names) != len(usual):
        raise InputError(
            _("names must name each input and then each target: {count:,} in all.").format(count=len(usual))
        )
    return Numbers(inputs, targets, names or usual)


def _check_answer(given: dict[str, Any]) -> None:
    keys = [key for key in ("answer", "choices", "quantity", "tolerance") if key in given]
    if keys and "ask" not in given:
        raise InputError(_("Only an ask step can have {key}.").format(key=keys[0]))
    if "choices" in given and given.get("answer") not in given["choices"]:
        raise InputError(_("answer must repeat one of the choices, letter for letter."))
    if "choices" not in given and isinstance(given.get("answer"), str):
        raise InputError(_("An answer in quotes needs choices. Write a number without quotes."))
    if "tolerance" in given and ("choices" in given or len(keys) == 1):
        raise InputError(_("tolerance needs a number: give answer or quantity, and no choices."))


def _step(given: dict[str, Any], starts: list[Start]) -> LessonStep:
    check_keys(given, STEP_KEYS)
    kinds = [kind for kind in KINDS if kind in given]
    if len(kinds) != 1:
        raise InputError(_("A step needs exactly one of say, ask and trap."))
    _check_answer(given)
    clashes = [("quantity", "answer")] if "quantity" in given and "answer" in given else []
    clashes += [pair for pair in _EXCLUSIVE if all(map(given.get, pair))]
    clashes += [("run", key) for key in ACTIONS if "run" in given and key in given]
    if clashes:
        one, other = clashes[0]
        raise InputError(_("A step cannot have both {one} and {other}.").format(one=one, other=other))
    given |= read_runs(given, starts)
    if given.get("report") and not (given.get("train") or given.get("run")):
        raise InputError(_("report marks the run of a step, so the step needs train too."))
    if "layer" in given and "stage" not in given:
        raise InputError(_("layer says where a stage is, so the step needs stage too."))
    if "stage" in given and given.setdefault("tab", "step") != "step":
        raise InputError(_("stage is shown in the step tab, so the step cannot have another tab."))
    lists = ("neuron", "weight", "choices", "quantity", "show", "controls", "angle")
    places = {key: tuple(given.pop(key)) for key in lists if key in given}
    return LessonStep(kinds[0], given.pop(kinds[0]).strip(), **given, **places)  # type: ignore[arg-type]
