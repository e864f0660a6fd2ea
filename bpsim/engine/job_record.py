"""The records and codes that Python and the compiled kernels share.

A layer's weights are stored with a row per *input* (row 0 is the bias) and a column per neuron, each row padded
with zeros to whole vectors. The rows of any direct links come last. Signals and deltas have a row per sample.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np


class Precision(NamedTuple):
    name: str
    dtype: np.dtype
    lanes: int
    """Numbers in one vector. Every buffer has this much slack, because kernels read and write whole vectors."""

    def padded(self, count: int) -> int:
        return -(-count // self.lanes) * self.lanes


DOUBLE, SINGLE = Precision("double", np.dtype(np.float64), 8), Precision("single", np.dtype(np.float32), 16)
PRECISIONS = {precision.name: precision for precision in (DOUBLE, SINGLE)}

CUTS = 8
"""A large layer's inputs are cut into so many parts, and each of its bands is a run of them."""

BOARD_LINE = 16
"""From one number on the threads' board to the next, so that no two share a pair of cache lines."""

WANTED, TICKET, FINISHED, CLAIMS = (line * BOARD_LINE for line in range(4))
"""Places on the board: the helpers wanted, the newest task, its finished bands, and each band's last task."""

BLOCK = 128
"""Samples that go through the network together: few enough for their signals to stay in the cache."""

LARGEST_WEIGHT = 1e15
"""A run has diverged past this. Seventeen linear layers of such weights still give finite outputs."""

LARGEST_ERROR = 1e300
"""An error that overflows is shown as this, so that plots and files get finite numbers only."""


class Phase(IntEnum):
    PRESENTING = 0  # samples go through the network, and the weights change
    MEASURING = 1  # the epoch's error is being found
    REFRESHING = 2  # the error is being found again after a change, outside any epoch


class Stop(IntEnum):
    NONE = 0
    GOAL = 1
    EPOCHS = 2
    DIVERGED = 3
    GRADIENT = 4
    VALIDATION = 5
    DAMPING = 6


LOG_COLUMNS = ("train", "validation", "test", "rate")
"""What is logged for each epoch: the error on each part of the data, then eta or λ."""

METHOD_CONSTANTS = {
    "step_growth": 1.2,
    "step_shrinkage": 0.5,
    "largest_step": 50.0,
    "damping_divisor": 10.0,
    "damping_factor": 10.0,
    "most_damping": 1e10,
}
"""Those of rprop, then those of lm and br. They are no settings: only the toolbox changes them."""

ADDRESS = np.dtype(np.uintp)
"""Kernels see a field of this type as a pointer: to numbers of their precision, unless it is listed below."""

POINTS_TO = {"log": np.float64, "order": np.int32, "starts": np.int32, "places": np.uint16, "all_places": np.uint16}
POINTS_TO |= {"cuts": np.int64, "board": np.int64, "single_inputs": np.float32}


def _fields(kind: type | np.dtype, names: str) -> list[tuple[str, np.dtype]]:
    return [(name, np.dtype(kind)) for name in names.split()]


LAYER = np.dtype(
    _fields(np.int64, "fan_in size phi")
    + _fields(np.float64, "slope")
    + _fields(np.int64, "offset weight_stride")  # where its weights are in any array laid out like the weights
    + _fields(np.int64, "stride")  # from one sample to the next in the three buffers below
    + _fields(ADDRESS, "sums outputs deltas")
    + _fields(np.int64, "keep")  # `propagate` keeps this layer's outputs for all rows
    + _fields(np.int64, "links")  # how many of the network's inputs feed it directly
    + _fields(np.int64, "bands")  # 0 for a small layer
    + _fields(ADDRESS, "cuts")  # the first input of each part, and then `fan_in`
    + _fields(ADDRESS, "masks kept")  # for dropout: 0 or 1/(1 − p), and the outputs times that
)

_NETWORK = (
    _fields(np.int64, "layers depth bias length banded")  # `length` counts the weights with their padding
    + _fields(ADDRESS, "weights scratch link_sums band_sums band_inputs all_places")
)

_DATA = (
    _fields(np.int64, "train_rows validation_rows rows")  # rows are ordered train, validation, test
    + _fields(ADDRESS, "inputs targets class_weights")  # the last has a number for each row
    + _fields(ADDRESS, "single_inputs")
    + _fields(np.int64, "widens")  # the inputs are those above, and come into double precision a block at a time
    + _fields(np.int64, "sparse gathers")  # the first layer reads the lists below; a shuffled block needs whole rows
    + _fields(ADDRESS, "starts places values")  # as in `SparseRows`
    + _fields(ADDRESS, "order block_inputs block_targets block_losses")  # for shuffling
    + _fields(ADDRESS, "presented measured")  # each row's Σe², then each row's cross-entropy
)

_SETTINGS = (
    _fields(np.int64, "rule batch_size shuffle seed mean cross_entropy running_error epochs patience")
    + _fields(np.int64, "least_squares sets_penalty balance")
    + _fields(np.int64, "takes_all")  # the method looks at the whole gradient before it changes any weight
    + _fields(np.int64, "forgives_ties")  # for the toolbox: a validation error that equals the best costs no patience
    + _fields(np.int64, "drops_always first_draw")  # for an inspection: measure with the masks of a later sample
    + _fields(np.int64, "plain measure_gradient any_frozen")  # short cuts that the other settings allow
    + _fields(np.float64, "dropout momentum l1 l2 increase decrease ratio goal min_gradient")
    + _fields(np.float64, "delta_factor")  # 2 for a squared loss without the ½
    + _fields(np.float64, "error_scale error_per_row")  # turn a sum of losses into the error on show
    + _fields(np.float64, " ".join(METHOD_CONSTANTS))
)

_MEMORY = (
    _fields(ADDRESS, "gradient trainable velocity scales")  # the last two belong to the method
    + _fields(ADDRESS, "previous best")  # the weights after the last epoch, and at the best validation error
    + _fields(ADDRESS, "jacobian curvature system step")
    + _fields(ADDRESS, "residuals shares drift turned")  # for a wide Jacobian
    + _fields(np.int64, "unknowns equations wide solver")  # a `wide` system has an equation for each error
    + _fields(ADDRESS, "log")
    + _fields(np.int64, "logged log_capacity until_epoch until_sample")
)

_DERIVED = (
    _fields(np.int64, "phase measured_rows shuffled_epoch")
    + _fields(np.int64, "summed")  # samples of this batch that are in the gradient so far
    + _fields(np.int64, "block_start block_shuffled dropping")  # of the block that is under way
    + _fields(np.int64, "probing")  # scg is measuring the curvature, not yet its step
    + _fields(np.float64, "along bend")  # its pᵀG and pᵀHp + λ·pᵀp
)

_TASK = (
    _fields(np.int64, "helpers task task_layer task_count task_add task_stride")  # what the bands are to do
    + _fields(ADDRESS, "task_signals task_into board")
)

PROGRESS = np.dtype(
    _fields(np.int64, "epoch cursor stop best_epoch waited")
    + _fields(np.float64, "error validation_error test_error objective gradient_norm best_error")
    + _fields(np.float64, "rate current_momentum decay1 decay2")
    + _fields(np.float64, "weight_cost effective_weights")  # α/β and γ of br, both 0 before its first step
)
"""The numbers that, with the arrays, make up a trainer's state."""

JOB = np.dtype(_NETWORK + _DATA + _SETTINGS + _MEMORY + _DERIVED + _TASK + PROGRESS.descr)
