"""Shares a network's answer out among its inputs, and finds what a neuron responds to.

The sharing is DeepLIFT's rescale rule: backpropagation, with each φ′ replaced by the slope of the chord between two
pictures. So the shares add up exactly. With one hidden layer they are the integrated gradients.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bpsim.data.dataset import class_numbers
from bpsim.engine.network import Network
from bpsim.lab.analysis.images import Images
from bpsim.row_blocks import row_blocks

_MOST_FAVOURITES, _TYPICAL = 200, 20


class Evidence(NamedTuple):
    outputs: np.ndarray
    """In the user's units."""
    answer: int
    """The class, or 0 for quantities."""
    shares: np.ndarray
    """For each input, how much it adds to the answer's lead, compared with a blank picture.

    The lead is the sum v of the answer's neuron, less the mean of the other output neurons' sums.
    """


class Preference(NamedTuple):
    weights: np.ndarray
    """One for each input. Past the first layer, they are multiplied through the layers before."""
    rows: np.ndarray
    """The samples that give the neuron its largest sums, the largest first."""


def _sums(network: Network, layer: int, signals: list[np.ndarray], neurons: slice = slice(None)) -> np.ndarray:
    """Without the biases, which are the same for every picture. einsum leaves BLAS's threads asleep."""
    matrix = network.weights[layer][neurons, int(network.bias) :]
    return np.einsum("si,ni->sn", network.layer_inputs(layer, signals), matrix)


def _carried_back(network: Network, signals: list[np.ndarray], layer: int, mix: np.ndarray) -> np.ndarray:
    """How much a `mix` of a layer's sums changes for each unit of each input, between the two rows of `signals`."""
    direct = np.zeros(network.sizes[0])
    while True:
        back = np.einsum("n,ni->i", mix, network.weights[layer][:, int(network.bias) :])
        if not layer:
            return back + direct
        back, links = np.split(back, [network.sizes[layer]])
        direct = links if len(links) else direct
        layer -= 1
        rise, run = np.subtract(*signals[layer + 1]), np.subtract(*_sums(network, layer, signals))
        mix = back * np.divide(rise, run, out=np.zeros_like(rise), where=np.abs(run) > 1e-12)


def _beside_blank(images: Images, network: Network, pixels: np.ndarray) -> list[np.ndarray]:
    inputs = images.problem.encode(np.array([pixels, np.full(len(pixels), images.handwriting.blank)], float))
    return [inputs, *network.layer_outputs(inputs)]


def evidence(images: Images, network: Network, pixels: np.ndarray) -> Evidence:
    signals, count = _beside_blank(images, network, pixels), network.sizes[-1]
    outputs, mix, answer = images.problem.target_scaling.undo(signals[-1][:1]), np.eye(count)[0], 0
    if images.problem.dataset.classes:
        answer = int(class_numbers(outputs)[0])
        mix = np.where(np.arange(count) == answer, 1, -1 / (count - 1)) if count > 1 else np.array([2.0 * answer - 1])
    shares = _carried_back(network, signals, len(network.weights) - 1, mix) * np.subtract(*signals[0])
    return Evidence(outputs[0], answer, shares)


def preference(
    images: Images, network: Network, layer: int, number: int, check: Callable[[], None] = lambda: None
) -> Preference:
    """It passes over every row, so it is not for the window's thread."""
    inputs, sums = images.problem.dataset.inputs, []
    for part in row_blocks(*inputs.shape):
        check()
        chunk = images.problem.encode(inputs[part])
        signals = [chunk, *(network.layer_outputs(chunk, range(layer)) if layer else ())]
        sums.append(_sums(network, layer, signals, slice(number, number + 1))[:, 0])
    rows = np.argsort(-np.concatenate(sums), kind="stable")[:_MOST_FAVOURITES]
    signals = _beside_blank(images, network, inputs[rows[: min(_TYPICAL, 1 + len(inputs) // 10)]].mean(axis=0))
    return Preference(_carried_back(network, signals, layer, np.eye(network.sizes[layer + 1])[number]), rows)
