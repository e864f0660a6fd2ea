"""The settings that shape a network, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bpsim.engine.activations import ACTIVATIONS, ALIASES
from bpsim.engine.initialisers import INITIALISERS
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.settings import Settings, setting

MOST_HIDDEN_LAYERS = 16
MOST_NEURONS = 1024
MOST_INPUTS = 2000
MOST_WEIGHTS = 2_000_000
MOST_SEARCHED = 10_000_000


@dataclass(frozen=True)
class Design(Settings):
    hidden: tuple[int, ...] = setting(
        (3,), int, N_("Hidden layers"), N_("Neurons in each hidden layer, such as 8,8, or none."), 1, MOST_NEURONS,
        many=True,
    )  # fmt: skip
    activations: tuple[str, ...] = setting(
        ("logsig",), str, N_("Activations"), N_("The activation of each layer, the output layer last."),
        choices={name: entry.label for name, entry in ACTIVATIONS.items()}, aliases=ALIASES, many=True,
    )  # fmt: skip
    bias: bool = setting(True, bool, N_("Biases"), N_("Give every neuron a bias, so that it can shift its response."))
    slope: float = setting(1.0, float, N_("Slope a"), N_("The a in logsig: 1 / (1 + exp(−a·v))."), 0.001, 1000)
    init: str = setting(
        "uniform", str, N_("Start from"), N_("How the starting weights are drawn."),
        choices={name: entry.label for name, entry in INITIALISERS.items()},
        aliases={"nguyen_widrow": "nguyen-widrow", "nw": "nguyen-widrow", "xavier": "glorot"},
    )  # fmt: skip
    init_range: float = setting(
        1.0, float, N_("Range ±"), N_("Uniform starting weights lie within plus or minus this."), 0, 1000
    )
    seed: int = setting(
        1, int, N_("Seed"), N_("The same seed gives the same starting weights and shuffling."), 0, 2**32 - 1
    )
    direct: bool = setting(
        False, bool, N_("Direct links"),
        N_("The inputs also feed the output layer, so the hidden layers only add what a straight line misses."),
    )  # fmt: skip
    population: int = setting(
        30, int, N_("Population"), N_("How many sets of starting weights the search tries in each generation."), 2, 1000
    )
    generations: int = setting(
        50, int, N_("Generations"), N_("How many times the search improves its population."), 1, 10_000
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "activations", for_each_layer(self.activations, len(self.hidden) + 1))


def for_each_layer(activations: tuple[str, ...], layers: int) -> tuple[str, ...]:
    if len(activations) == 1:
        return activations * layers
    if len(activations) != layers:
        message = _("There are {layers} layers after the inputs, but {count} activations. Give one, or one for each.")
        raise InputError(message.format(layers=layers, count=len(activations)))
    return activations


def matrix_shapes(sizes: Sequence[int], bias: bool, direct: bool = False) -> list[tuple[int, int]]:
    """Each layer's rows and columns. With no hidden layer, `direct` adds nothing."""
    *hidden, (outputs, columns) = ((size, fan_in + bias) for fan_in, size in pairwise(sizes))
    return [*hidden, (outputs, columns + (sizes[0] if direct and hidden else 0))]


def count_weights(sizes: Sequence[int], bias: bool, direct: bool = False) -> int:
    return sum(rows * columns for rows, columns in matrix_shapes(sizes, bias, direct))


def shape_text(sizes: Sequence[int]) -> str:
    """Such as 2-3-1."""
    return "-".join(map(str, sizes))


def check_population(population: int, weights: int) -> None:
    if population * weights > MOST_SEARCHED:
        message = _("With {weights:,} weights, the population can be at most {limit:,}, not {population:,}.")
        raise InputError(message.format(weights=weights, limit=MOST_SEARCHED // weights, population=population))


def check_shape(sizes: Sequence[int], activations: Sequence[str], bias: bool, direct: bool = False) -> None:
    """Refuses a network that is past a limit or cannot work. `sizes` begins with the inputs."""
    if len(sizes) - 2 > MOST_HIDDEN_LAYERS:
        message = _("A network can have at most {limit} hidden layers, not {count}.")
        raise InputError(message.format(limit=MOST_HIDDEN_LAYERS, count=len(sizes) - 2))
    if not 1 <= sizes[0] <= MOST_INPUTS:
        message = _("A network can have from 1 to {limit:,} inputs, not {count:,}.")
        raise InputError(message.format(limit=MOST_INPUTS, count=sizes[0]))
    for number, size in enumerate(sizes[1:], 1):
        if not 1 <= size <= MOST_NEURONS:
            message = _("A layer can have from 1 to {limit:,} neurons, but layer {number} has {count:,}.")
            raise InputError(message.format(limit=MOST_NEURONS, number=number, count=size))
    if (count := count_weights(sizes, bias, direct)) > MOST_WEIGHTS:
        message = _("A network can have at most {limit:,} weights, not {count:,}.")
        raise InputError(message.format(limit=MOST_WEIGHTS, count=count))
    for name in activations[:-1]:
        if ACTIVATIONS[name].whole_layer:
            raise InputError(_("{name} is for the output layer only.").format(name=name))
    if ACTIVATIONS[activations[-1]].whole_layer and sizes[-1] == 1:
        raise InputError(_("softmax needs two outputs or more: with one, it always answers 1. Use logsig."))
