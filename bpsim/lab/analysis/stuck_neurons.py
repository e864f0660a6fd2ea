"""Finds hidden neurons that have all but stopped learning."""

import numpy as np

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.engine.samples import Samples
from bpsim.i18n import N_

STUCK_REASONS = {
    "saturated": N_("Saturated: its output is at the end of its range for nearly every sample, so it hardly learns."),
    "dead": N_("Dead: its output is 0 for every sample, so it cannot learn."),
}

_END_OF_RANGE = 0.98  # φ′ is below 4% of its peak there
_NEARLY_ALL = 0.95


def at_ends(outputs: np.ndarray, activation: str) -> np.ndarray:
    """True where a bounded activation is saturated."""
    low, high = ACTIVATIONS[activation].span
    return np.abs(outputs - (low + high) / 2) > _END_OF_RANGE * (high - low) / 2


def stuck_neurons(network: Network, samples: Samples) -> dict[tuple[int, int], str]:
    """Keys of `STUCK_REASONS` by (layer, neuron). An output neuron at the end of its range is just doing its job."""
    hidden, some, rows = range(len(network.weights) - 1), samples.some_for_training, samples.train_rows
    signals = some.sparse_outputs(network, hidden) or network.layer_outputs(some.inputs, hidden)
    found: dict[tuple[int, int], str] = {}
    for layer, outputs in zip(hidden, signals, strict=True):
        name = network.activations[layer]
        if ACTIVATIONS[name].can_die:
            silent = np.flatnonzero(outputs.max(axis=0) <= 0)
            if len(silent) and some.rows < rows and rows * network.weight_count < 1e7:
                blocks = (network.layer_outputs(block, [layer])[0] for block in samples.blocks(rows))
                silent = np.flatnonzero(np.max([block.max(axis=0) for block in blocks], axis=0) <= 0)
            found |= {(layer, int(neuron)): "dead" for neuron in silent}
        elif ACTIVATIONS[name].bounded:
            stuck = np.flatnonzero(at_ends(outputs, name).mean(axis=0) >= _NEARLY_ALL)
            found |= {(layer, int(neuron)): "saturated" for neuron in stuck}
    return found
