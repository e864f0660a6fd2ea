"""A worked example while it is being typed. Cells that the present sizes leave out keep their text."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from bpsim.data.dataset import numbered
from bpsim.engine.job_record import LARGEST_WEIGHT
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.blackboard.example import worked_example
from bpsim.lab.blackboard.typed_numbers import read_number, split_cells
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.extras import extras_of
from bpsim.lab.experiments.weight_edits import biases_of, with_bias_column
from bpsim.typed_text import number_text

MOST_LAYERS, MOST_NEURONS, MOST_SAMPLES = 5, 12, 16

RULES = {
    "squared": N_("Backpropagation, E = ½Σe²"),
    "sum_squares": N_("Backpropagation, E = Σe²"),
    "perceptron": N_("Perceptron rule"),
}
BIASES = {"added": N_("Added: Σwx + b"), "subtracted": N_("Thresholds: Σwx − θ"), "none": N_("None: Σwx")}


class Cell(NamedTuple):
    kind: str
    """input, target, weight, bias or eta"""
    layer: int = 0
    row: int = 0
    """A sample or a neuron."""
    column: int = 0


ETA = Cell("eta")
Grid = list[list[Cell]]


def parse_sizes(text: str) -> tuple[int, ...]:
    sizes = tuple(int(size[:9]) for size in re.findall(r"\d+", text))
    if not re.fullmatch(r"\s*\d+([-–—−－,，、;x×\s]+\d+)+\s*", text) or len(sizes) > MOST_LAYERS + 1:
        message = _("Give from 2 to {most} sizes, from the inputs to the outputs, such as 2-2-1.")
        raise InputError(message.format(most=MOST_LAYERS + 1))
    if not all(1 <= size <= MOST_NEURONS for size in sizes):
        raise InputError(_("In this form a layer has from 1 to {most} neurons.").format(most=MOST_NEURONS))
    return sizes


def parse_samples(text: str) -> int:
    if not re.fullmatch(r"\s*\d{1,9}\s*", text) or not 1 <= int(text) <= MOST_SAMPLES:
        raise InputError(_("This form takes from 1 to {most} samples.").format(most=MOST_SAMPLES))
    return int(text)


@dataclass
class ExampleDraft:
    rule: str = "squared"
    layers: tuple[int, ...] = (2, 2, 1)
    """As typed for backpropagation. A perceptron has only the two ends."""
    samples: int = 1
    hidden_activations: dict[int, str] = field(default_factory=dict)
    output_activation: str = "logsig"
    hard_limit: str = "hardlim"
    biases: str = "added"
    biases_learn: bool = True
    texts: dict[Cell, str] = field(default_factory=dict)

    @classmethod
    def of(cls, experiment: Experiment, thresholds: bool = False) -> Self | None:
        """None unless the form can hold it."""
        design, training, sizes, data = experiment.design, experiment.training, experiment.sizes, experiment.data
        dataset, rule = experiment.problem.dataset, training.loss if training.method == "gd" else training.method
        fits = len(sizes) <= MOST_LAYERS + 1 and max(sizes) <= MOST_NEURONS and len(dataset) <= MOST_SAMPLES
        more = extras_of(experiment) or data.features or (design.direct and design.hidden)
        if not (data.table and experiment.weights and fits and rule in RULES) or more:
            return None
        network, (*hidden, output) = experiment.starting_network(), design.activations
        draft = cls(rule, sizes, len(dataset), dict(enumerate(hidden)))
        draft.set_activation(len(hidden), output)
        draft.biases = "none" if not design.bias else "subtracted" if thresholds else "added"
        draft.biases_learn = not (design.bias and biases_of(network) <= experiment.frozen)
        tables = [np.hstack([dataset.inputs, dataset.targets])]
        for layer in range(len(sizes) - 1):
            matrix = with_bias_column(network, layer)
            tables.append(np.column_stack([matrix[:, 1:], matrix[:, 0] * (-1 if thresholds else 1)]))
        for grid, table in zip(draft.grids, tables, strict=True):
            draft.texts |= {cell: number_text(table[j, i]) for j, row in enumerate(grid) for i, cell in enumerate(row)}
        draft.texts[ETA] = number_text(training.eta)
        return draft

    @property
    def is_perceptron(self) -> bool:
        return self.rule == "perceptron"

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.layers[0], self.layers[-1]) if self.is_perceptron else self.layers

    @property
    def activations(self) -> list[str]:
        hidden = [self.hidden_activations.get(layer, "logsig") for layer in range(len(self.sizes) - 2)]
        return [*hidden, self.hard_limit if self.is_perceptron else self.output_activation]

    def set_sizes(self, sizes: tuple[int, ...]) -> None:
        if self.is_perceptron and len(sizes) > 2:
            raise InputError(_("A perceptron has no hidden layer. Give two sizes, such as 2-1."))
        self.layers = (sizes[0], *self.layers[1:-1], sizes[1]) if self.is_perceptron else sizes

    def set_activation(self, layer: int, name: str) -> None:
        if self.is_perceptron:
            self.hard_limit = name
        elif layer == len(self.sizes) - 2:
            self.output_activation = name
        else:
            self.hidden_activations[layer] = name

    def sample_row(self, row: int) -> list[Cell]:
        ends = ("input", self.sizes[0]), ("target", self.sizes[-1])
        return [Cell(kind, 0, row, column) for kind, count in ends for column in range(count)]

    @property
    def grids(self) -> list[Grid]:
        """The samples, and then each layer as books print it: a row per neuron, with its bias last."""
        grids = [[self.sample_row(row) for row in range(self.samples)]]
        for layer, size in enumerate(self.sizes[1:]):
            grids.append(
                [
                    [Cell("weight", layer, row, column) for column in range(self.sizes[layer])]
                    + [Cell("bias", layer, row)] * (self.biases != "none")
                    for row in range(size)
                ]
            )
        return grids

    @property
    def cells(self) -> list[Cell]:
        """In a book's order, which gives a layer's biases after all its weights."""
        grids = ([cell for row in grid for cell in row] for grid in self.grids)
        return [*(cell for cells in grids for cell in sorted(cells, key=lambda cell: cell.kind == "bias")), ETA]

    def names(self, column: int) -> tuple[str, ...]:
        """Of the inputs, for column 0, or of a layer's neurons."""
        letter = "x" if not column else "y" if column == len(self.sizes) - 1 else "h" + "′" * (column - 1)
        return numbered(letter, self.sizes[column])

    def label(self, cell: Cell) -> str:
        """Short enough to stand in the empty cell."""
        kind, layer, row, column = cell
        if kind == "weight":
            return f"{self.names(layer)[column]}→{self.names(layer + 1)[row]}"
        if kind == "bias":
            return f"{'θ' if self.biases == 'subtracted' else 'b'}({self.names(layer + 1)[row]})"
        return {"input": self.names(0), "target": numbered("d", self.sizes[-1]), "eta": ("η",)}[kind][column]

    def describe(self, cell: Cell) -> str:
        kind, layer, row, column = cell
        if kind == "weight":
            ends = {"source": self.names(layer)[column], "neuron": self.names(layer + 1)[row]}
            return _("Weight from {source} to {neuron}").format(**ends)
        if kind == "bias":
            text = _("Threshold of {neuron}") if self.biases == "subtracted" else _("Bias of {neuron}")
            return text.format(neuron=self.names(layer + 1)[row])
        if kind == "eta":
            return _("Learning rate η")
        text = _("Input {name} of sample {number}") if kind == "input" else _("Target for {name} in sample {number}")
        return text.format(name=self.names(0 if kind == "input" else len(self.sizes) - 1)[column], number=row + 1)

    def value(self, cell: Cell) -> float:
        try:
            value = read_number(self.texts.get(cell, ""), LARGEST_WEIGHT)
            return float(SETTINGS["eta"].check(value)) if cell == ETA else value
        except InputError as error:
            raise InputError(_("{place}: {problem}").format(place=self.describe(cell), problem=error)) from None

    def problem(self, cell: Cell) -> str:
        try:
            self.value(cell)
        except InputError as error:
            return str(error)
        return ""

    def paste(self, at: Cell, text: str) -> list[Cell]:
        """A block goes in as the cells lie, and a longer list in the order of typing. Returns the cells filled."""
        rows = split_cells(text)
        if not rows:
            raise InputError(_("There is no matrix in that text."))
        height, width = len(rows), max(map(len, rows))
        grid = next((grid for grid in self.grids if any(at in row for row in grid)), [[ETA]])
        left, is_sample = grid[at.row].index(at), at.kind in ("input", "target")
        if is_sample:
            grid = [self.sample_row(row) for row in range(MOST_SAMPLES)]
        if at.row + height <= len(grid) and left + width <= len(grid[0]):
            placed = {grid[at.row + j][left + i]: each for j, row in enumerate(rows) for i, each in enumerate(row)}
            self.samples = max(self.samples, at.row + height if is_sample else 0)
        elif 1 in (height, width) and height * width <= len(onward := self.cells[self.cells.index(at) :]):
            placed = dict(zip(onward, (each for row in rows for each in row), strict=False))
        else:
            message = _("A {rows} × {columns} matrix does not fit there: there is room for {height} × {width}.")
            room = {"height": len(grid) - at.row, "width": len(grid[0]) - left}
            raise InputError(message.format(rows=height, columns=width, **room))
        self.texts |= placed
        return list(placed)

    def experiment(self) -> Experiment:
        samples, *layers = (np.array([[self.value(cell) for cell in row] for row in grid]) for grid in self.grids)
        bias = self.biases != "none"
        return worked_example(
            inputs=samples[:, : self.sizes[0]],
            targets=samples[:, self.sizes[0] :],
            weights=[np.roll(matrix, int(bias), axis=1) for matrix in layers],
            eta=self.value(ETA),
            activations=self.activations,
            bias=bias,
            biases_learn=self.biases_learn,
            thresholds=self.biases == "subtracted",
            loss="squared" if self.is_perceptron else self.rule,
            method="perceptron" if self.is_perceptron else "gd",
        )


@dataclass
class ExampleDrafts:
    """What the form holds, which outlasts the form itself."""

    present: ExampleDraft = field(default_factory=ExampleDraft)
    is_unused: bool = False
    """Something has been typed since it was last opened as an example."""
    opened: Experiment | None = None

    def offer(self, experiment: Experiment, thresholds: bool) -> None:
        """Takes up the example on show, unless that would lose typing. Its own keeps fractions as they were typed."""
        if self.is_unused or experiment == self.opened:
            return
        same_data = self.opened is not None and self.opened.data == experiment.data
        if draft := ExampleDraft.of(experiment, self.present.biases == "subtracted" if same_data else thresholds):
            self.present, self.opened = draft, experiment
