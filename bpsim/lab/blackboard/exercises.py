"""Draws each student's numbers, and has the engine work out the answers."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bpsim.data.column import Column
from bpsim.data.table import Table
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.analysis.worked_step import WorkedStep, work_out_step
from bpsim.lab.blackboard.assignment import Assignment
from bpsim.lab.blackboard.class_list import Student, id_key
from bpsim.lab.blackboard.hand_rules import HandRules, Known
from bpsim.lab.blackboard.quantity import Quantity, value_of
from bpsim.lab.blackboard.slips import slips_for
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.run import Run

GAP = 0.0006
"""The least distance between a right answer and a slip's, or two slips': more than rounding to four places can move."""
LEAST_TELLING_ETA = 0.3
"""Below it, a weight changes too little for four places to show whether the old or the new one was used."""

_LEAST_DELTA, _LEAST_DEEP_DELTA, _LEAST_SUM, _LARGEST = 0.01, 0.004, 0.05, 3.0
_STARTS, _REPAIRS = 20, 300


@dataclass(frozen=True, eq=False)
class Exercise:
    """One student's problem."""

    student: Student
    inputs: tuple[float, ...]
    targets: tuple[float, ...]
    eta: float
    network: Network
    answers: Mapping[Quantity, float]
    """In the engine's signs."""

    @property
    def givens(self) -> dict[Quantity, float]:
        kinds = {"input": self.inputs, "target": self.targets}
        return {Quantity(kind, 0, j): value for kind, values in kinds.items() for j, value in enumerate(values)}


def draw_exercise(assignment: Assignment, student: Student, seed: int) -> tuple[Exercise, WorkedStep]:
    """It depends on the id and the seed alone."""
    drawn = _search(assignment, student, random.Random(f"{seed}:{id_key(student.id)}"))
    step = _worked_by_engine(assignment, drawn)
    answers = {quantity: value_of(step, quantity) for quantity in assignment.blanks.values()}
    return Exercise(student, drawn.inputs, drawn.targets, drawn.eta, drawn.network, answers), step


def _tenths(least: int, most: int, signs: Sequence[int] = (1, -1)) -> list[float]:
    return [sign * tenths / 10 for tenths in range(least, most + 1) for sign in signs]


def _choices(assignment: Assignment) -> list[Sequence[float]]:
    """What each number may be: η, the class, each input, each target and each weight."""
    inputs, *hidden, outputs = assignment.sizes
    last = ACTIVATIONS[assignment.activations[-1]]
    if last.is_step or not assignment.training.is_squared:
        targets = list(last.limits)
    else:
        targets = [0.0, 0.1, 0.2, 0.8, 0.9, 1.0] if last.span[0] == 0 else _tenths(2, 10)
    return [
        [assignment.eta] if assignment.eta else _tenths(3, 9, [1]),
        range(outputs),
        *[_tenths(2, 15 if len(hidden) != 1 else 9)] * inputs,
        *[targets] * outputs,
        *[_tenths(1, 15 if len(hidden) > 1 else 9)] * len(assignment.weights),
    ]


def _exercise_of(assignment: Assignment, student: Student, numbers: list[float]) -> Exercise:
    eta, label, *others = numbers
    rest = iter(others)
    inputs, targets = (tuple(itertools.islice(rest, assignment.sizes[end])) for end in (0, -1))
    if ACTIVATIONS[assignment.activations[-1]].whole_layer:
        targets = tuple(float(j == label) for j in range(len(targets)))
    weights = [np.fromiter(rest, float, each.size).reshape(each.shape) for each in assignment.empty_network.weights]
    return Exercise(student, inputs, targets, eta, assignment.network(weights), {})


def _search(assignment: Assignment, student: Student, dice: random.Random) -> Exercise:
    """Draws all the numbers, then one again at a time, keeping each that adds no flaw."""

    def roll(count: int) -> int:
        return int(dice.random() * count)  # the one method whose results Python promises never to change

    choices = _choices(assignment)
    for _start in range(_STARTS):
        numbers = [each[roll(len(each))] for each in choices]
        fewest = 10**6
        for _repair in range(_REPAIRS):
            tried, place = list(numbers), roll(len(choices))
            tried[place] = choices[place][roll(len(choices[place]))]
            exercise = _exercise_of(assignment, student, tried)
            flaws = sum(itertools.islice(filter(None, _flaws(assignment, exercise)), fewest + 1))
            if not flaws:
                return exercise
            if flaws <= fewest:
                numbers, fewest = tried, flaws
    message = _(
        "No round numbers were found for this {shape} network that keep every δ clear of zero and tell the slips "
        "apart at four places. Try fewer layers, slope 1, or an η from 0.3 to 0.9."
    )
    raise InputError(message.format(shape=assignment.shape))


def _within(value: float, least: float, most: float = 1e9) -> bool:
    """Rounded first, so that a machine's last digits cannot tip the choice."""
    return least <= round(abs(value), 9) <= most


def _flaws(assignment: Assignment, exercise: Exercise) -> Iterator[bool]:
    """Whether it fails each test."""
    rules = assignment.rules(exercise.network, exercise.eta)
    known, depth = rules.from_givens(exercise.givens), len(exercise.network.weights)
    for one, other in itertools.combinations(exercise.inputs, 2):
        yield abs(one) == abs(other)
    for matrix in (each[:, assignment.bias :] for each in exercise.network.weights):
        if len(matrix) == len(matrix.T) > 1:  # or reading it the wrong way round would go unnoticed
            yield np.array_equal(matrix, matrix.T)
    for quantity in assignment.blanks.values():
        right = known(quantity)
        if quantity.kind in ("delta", "error"):
            yield not _within(right, _LEAST_DEEP_DELTA if quantity.layer < depth - 2 else _LEAST_DELTA, _LARGEST)
        elif quantity.kind == "sum":
            forgetful = rules.work_out(quantity, known, ["bias"])
            yield not (_within(right, _LEAST_SUM, _LARGEST) and _within(forgetful, _LEAST_SUM))
        elif quantity.kind == "weight":
            yield not (_within(right, GAP) and _within(right - rules.old(quantity), GAP))
        values = [right, *wrong_values(assignment, rules, known, quantity).values()]
        yield not all(_within(one - other, GAP) for one, other in itertools.combinations(values, 2))


def wrong_values(assignment: Assignment, rules: HandRules, known: Known, quantity: Quantity) -> dict[str, float]:
    """What each slip makes of a number, for the slips that must show in it."""
    kind, layer, neuron, source = quantity
    if kind == "output":  # a forgotten bias shows in the sum
        return {}
    depth, activation = len(assignment.sizes) - 1, ACTIVATIONS[assignment.activations[layer]]
    has_slope = activation.bounded and (assignment.training.is_squared or layer < depth - 1)
    links = [(layer + 1, above, neuron + 1) for above in range(assignment.sizes[-1])]
    shows = {
        "slope": has_slope,
        "sign": kind != "sum" or assignment.bias,
        "updated": layer == depth - 2 and rules.eta >= LEAST_TELLING_ETA and not assignment.frozen.issuperset(links),
        "bias": assignment.bias and not source,
        "eta": rules.eta != 1,
    }
    return {slip: rules.work_out(quantity, known, [slip]) for slip in slips_for(quantity) if shows.get(slip)}


def _worked_by_engine(assignment: Assignment, exercise: Exercise) -> WorkedStep:
    columns = [
        Column(f"{kind} {neuron}", "number", kind, np.array([value]))
        for (kind, _layer, neuron, _source), value in exercise.givens.items()
    ]
    experiment = Experiment.plain(
        Table("homework", tuple(columns)),
        hidden=assignment.sizes[1:-1],
        **{name: getattr(assignment, name) for name in ("activations", "bias", "slope", "direct")},
        **vars(assignment.training) | {"eta": exercise.eta},
    )
    return work_out_step(Run(experiment.starting_from(exercise.network, assignment.frozen)).record())
