"""A class's homework, and the file key.json, which holds all that marking needs."""

import json
import math
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from bpsim.errors import InputError
from bpsim.file_errors import why_not_opened
from bpsim.i18n import _
from bpsim.lab.blackboard.assignment import Assignment
from bpsim.lab.blackboard.class_list import Student
from bpsim.lab.blackboard.exercises import Exercise
from bpsim.lab.experiments.weight_edits import Weight

KEY_FILE = "key.json"
_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Homework:
    assignment: Assignment
    seed: int
    exercises: list[Exercise]
    """In the order of the class list."""


def key_text(homework: Homework) -> str:
    """Weights are as in `Network`, with biases first. Answers have the notation's signs, as a student writes them."""
    assignment = homework.assignment
    settings = {field.name: getattr(assignment, field.name) for field in fields(assignment)}
    students = [
        {
            **each.student._asdict(),
            "inputs": each.inputs,
            "targets": each.targets,
            "eta": each.eta,
            "activations": assignment.activations,
            "weights": [matrix.tolist() for matrix in each.network.weights],
            "answers": {name: assignment.signed(q, each.answers[q]) for name, q in assignment.blanks.items()},
        }
        for each in homework.exercises
    ]
    about = {"format": _FORMAT, "seed": homework.seed, "assignment": settings | {"frozen": sorted(assignment.frozen)}}
    return json.dumps(about | {"students": students}, ensure_ascii=False, indent=1) + "\n"


def read_key(folder: str | os.PathLike[str]) -> Homework:
    path = Path(folder, KEY_FILE)
    try:
        key = json.loads(path.read_bytes())
        if key["format"] > _FORMAT:
            raise OSError(0, _("it is from a newer bpsim"))
        settings = key["assignment"]
        settings |= {name: tuple(settings[name]) for name in ("sizes", "activations")}
        assignment = Assignment(**settings | {"frozen": frozenset(Weight(*each) for each in settings["frozen"])})
        return Homework(assignment, int(key["seed"]), [_exercise(assignment, each) for each in key["students"]])
    except (FileNotFoundError, NotADirectoryError):
        message = _("{folder} has no {file}. Give the folder that the homework was written to.")
        raise InputError(message.format(folder=folder, file=KEY_FILE)) from None
    except OSError as error:
        raise InputError(_("Cannot open {path}: {cause}.").format(path=path, cause=why_not_opened(error))) from None
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        message = _("{path} is damaged. Set the homework again, with the same class list, network and seed.")
        raise InputError(message.format(path=path)) from None


def _exercise(assignment: Assignment, entry: dict[str, Any]) -> Exercise:
    empty = assignment.empty_network.weights
    weights = [np.array(rows, float).reshape(each.shape) for rows, each in zip(entry["weights"], empty, strict=True)]
    inputs, targets = (tuple(map(float, entry[name])) for name in ("inputs", "targets"))
    answers = {q: assignment.signed(q, float(entry["answers"][name])) for name, q in assignment.blanks.items()}
    sizes = (len(inputs), len(targets), len(assignment.activations))
    if sizes != (assignment.sizes[0], assignment.sizes[-1], len(empty)) or not math.isfinite(sum(answers.values())):
        raise ValueError
    student = Student(str(entry["id"]), str(entry.get("name", "")))
    return Exercise(student, inputs, targets, float(entry["eta"]), assignment.network(weights), answers)
