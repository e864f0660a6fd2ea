"""The data as the kernels read it."""

import copy
import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import DTypeLike

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.job_record import BLOCK, DOUBLE, SINGLE, Precision
from bpsim.engine.layout import bands_of
from bpsim.engine.network import Network
from bpsim.engine.runtime.compiled import entry_point
from bpsim.engine.sparse_rows import SparseRows, is_sparse
from bpsim.engine.training_settings import Training
from bpsim.engine.workspace import Workspace, address, allocate
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.row_blocks import row_blocks

NO_CLASSES = np.empty(0, np.intp)
"""The `labels` of targets that are quantities, even if they happen to be 0 and 1."""

Rows = slice | np.ndarray

_CELLS_AT_ONCE, _SOME_ROWS = 1 << 17, 500


def _frozen_copy(table: np.ndarray, dtype: DTypeLike = np.float64) -> np.ndarray:
    return _joined([table], table.shape, dtype)


def _joined(blocks: Iterable[np.ndarray], shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    whole, start = allocate(math.prod(shape), dtype).reshape(shape), 0
    for block in blocks:
        whole[start : start + len(block)] = block
        start += len(block)
    whole.flags.writeable = False
    return whole


class Samples:
    """Inputs and targets, a row per sample: the training rows, then those for validation, then those for testing."""

    def __init__(
        self,
        inputs: np.ndarray,
        targets: np.ndarray,
        validation_rows: int = 0,
        test_rows: int = 0,
        labels: np.ndarray | None = None,
    ) -> None:
        """`labels` is each row's class number. By default it is read from targets that `are_classes`."""
        self._labels = labels
        check_rows(inputs, targets)
        self.width, self.dtype = inputs.shape[1], np.dtype(np.float32 if inputs.dtype == np.float32 else np.float64)
        """Large tables of pixels come in single precision, and stay so."""
        self.inputs = _frozen_copy(inputs, self.dtype)
        self._source: Callable[[Rows], np.ndarray] = self.inputs.__getitem__
        self.targets = _frozen_copy(targets)
        self._converted: dict[tuple[str, Precision], np.ndarray] = {}
        self._lists: dict[Precision, SparseRows] = {}
        self.rows, self.validation_rows, self.test_rows = len(inputs), validation_rows, test_rows
        self.train_rows = self.rows - validation_rows - test_rows

    def with_source(self, source: Callable[[Rows], np.ndarray], dtype: DTypeLike, lazily: bool) -> "Samples":
        """The same targets, with the inputs that `source` gives for some rows at a time.

        Made `lazily`, inputs that are mostly 0 can be trained on without ever being held as a table.
        """
        other = copy.copy(self)
        other._source, other._converted, other._lists = source, {}, {}
        other.width, other.dtype = source(slice(1)).shape[1], np.dtype(dtype)
        vars(other).pop("inputs", None)
        if not lazily:
            other._source = other.inputs.__getitem__
        return other

    @functools.cached_property
    def inputs(self) -> np.ndarray:
        """All rows. On large data, `inputs_of` some rows may save making them."""
        return _joined(self.blocks(self.rows), (self.rows, self.width), self.dtype)

    def inputs_of(self, rows: Rows) -> np.ndarray:
        return self._source(rows).astype(self.dtype, copy=False)

    def blocks(self, rows: int) -> Iterator[np.ndarray]:
        """The inputs of the first `rows`, some at a time."""
        return map(self.inputs_of, row_blocks(rows, self.width, _CELLS_AT_ONCE))

    @functools.cached_property
    def is_sparse(self) -> bool:
        """Judged by some evenly spaced rows. Either way gives the same sums."""
        return is_sparse(self.inputs_of(slice(0, None, 1 + self.rows // _SOME_ROWS)))

    @functools.cached_property
    def some_for_training(self) -> "Samples":
        """A few hundred evenly spaced training rows."""
        return self.subset(np.arange(0, self.train_rows, -(-self.train_rows // _SOME_ROWS)))

    def sparse_outputs(self, network: Network, layers: Sequence[int]) -> list[np.ndarray] | None:
        """These layers' outputs for all rows, skipping the zeros as training does. None where that cannot be done."""
        if network.direct or not bands_of(*network.sizes[:2]) or not (lists := self.sparse_rows(DOUBLE)):
            return None
        space = network.forward_workspace()
        outputs = space.keep_outputs(layers, self.rows)
        space.set(sparse=True, **lists.addresses)
        for start in range(0, self.rows, BLOCK):  # the kernel finds a block's lists by `block_start`
            space.set(block_start=start, rows=min(BLOCK, self.rows - start))
            entry_point("propagate")(space.address, 0, 0)
        return outputs

    def give_inputs(self, space: Workspace, whole_rows: bool) -> None:
        """Points the job to the smallest form that serves it. Only a banded layer can do without `whole_rows`."""
        lists = self.sparse_rows(space.precision) if space.bands[0] else None
        space.set(sparse=bool(lists), widens=False, gathers=whole_rows, **(lists.addresses if lists else {}))
        if lists and not whole_rows:
            return
        if self.dtype == SINGLE.dtype and space.precision is DOUBLE:
            space.set(widens=True, gathers=False, single_inputs=address(self.inputs))
        else:
            space.set(inputs=address(self.in_precision("inputs", space.precision)))

    def in_precision(self, name: str, precision: Precision) -> np.ndarray:
        """The inputs, targets or class_weights. It lives as long as these samples."""
        table = getattr(self, name)
        if table.dtype != precision.dtype and (name, precision) not in self._converted:
            self._converted.setdefault((name, precision), _frozen_copy(table, precision.dtype))
        return self._converted.get((name, precision), table)

    def sparse_rows(self, precision: Precision) -> SparseRows | None:
        if precision not in self._lists and self.is_sparse:
            single = self._lists.get(SINGLE) if self.dtype == SINGLE.dtype else None
            widened = single and single._replace(values=single.values.astype(precision.dtype))
            self._lists.setdefault(precision, widened or SparseRows.of(self.blocks(self.rows), precision))
        return self._lists.get(precision)

    def subset(self, rows: np.ndarray) -> "Samples":
        """These rows, all for training. They keep the class weights of the whole."""
        part = Samples(np.empty((len(rows), 0)), self.targets[rows])
        source = self._source  # `self` would make a cycle, and keep all its rows until the next full collection
        part = part.with_source(lambda some: source(rows[some]), self.dtype, self.dtype == SINGLE.dtype)
        part.class_weights = None if self.class_weights is None else _frozen_copy(self.class_weights[rows])
        return part

    @functools.cached_property
    def class_weights(self) -> np.ndarray | None:
        """For each row n/(k·n_class), counted on the training rows, or None if the targets are not classes."""
        labels = self._labels
        if labels is None and are_classes(self.targets):
            labels = self.targets.argmax(axis=1) if self.targets.shape[1] > 1 else self.targets[:, 0].astype(np.intp)
        if labels is None or not len(labels):
            return None
        counts = np.bincount(labels[: self.train_rows], minlength=labels.max() + 1)
        # A class without training rows is not one of the k, and its held-out rows count once.
        weights = np.where(counts, self.train_rows / (np.count_nonzero(counts) * np.maximum(counts, 1)), 1.0)
        return _frozen_copy(weights[labels])

    def weights_for(self, training: Training) -> np.ndarray | None:
        """The class weights, if they are in effect."""
        return self.class_weights if training.balance else None

    def check(self, network: Network, training: Training) -> None:
        """Refuses what cannot be trained together."""
        if (self.width, self.targets.shape[1]) != (network.sizes[0], network.sizes[-1]):
            raise InputError(_("The network does not have the data's number of inputs and outputs."))
        training.check_network(network.sizes, network.activations, network.bias, network.direct, self.train_rows)
        self.check_training(training, network.activations[-1])

    @functools.cached_property
    def _target_facts(self) -> tuple[float, float, bool]:
        """The least and the greatest, and whether each row adds up to 1. Every change of a setting asks."""
        return self.targets.min(), self.targets.max(), np.allclose(self.targets.sum(axis=1), 1)

    def check_training(self, training: Training, output_activation: str) -> None:
        if training.patience and not self.validation_rows:
            raise InputError(_("Early stopping (patience) needs validation rows. Set validation above 0."))
        if training.is_squared:
            return
        low, high, add_up = self._target_facts
        if low < 0 or high > 1:
            message = _("Cross-entropy needs targets from 0 to 1, but these run from {low:g} to {high:g}.")
            raise InputError(message.format(low=low, high=high))
        if ACTIVATIONS[output_activation].whole_layer and not add_up:
            raise InputError(_("Cross-entropy on a softmax output needs each row of targets to add up to 1."))

    def check_hard_limits(self, training: Training, activations: Sequence[str]) -> None:
        """A hard limit and the perceptron rule need each other, and targets that a hard limit can give."""
        steps, name = [name for name in activations if ACTIVATIONS[name].is_step], activations[-1]
        if not training.traits.corrects_mistakes:
            if steps:
                message = _(
                    "Backpropagation cannot train {name}: its slope is 0, so no error passes through it. "
                    "Use logsig or tansig, or the perceptron rule with no hidden layer."
                )
                raise InputError(message.format(name=steps[0]))
            return
        if len(activations) > 1:
            raise InputError(_("The perceptron rule cannot train hidden layers: it has no error for their neurons."))
        if not steps:
            raise InputError(_("The perceptron rule needs a hardlim or hardlims output, not {name}.").format(name=name))
        low, high = ACTIVATIONS[name].limits
        if not ((self.targets == low) | (self.targets == high)).all():
            message = _(
                "A perceptron tells classes apart: {name} answers only {low:g} or {high:g}, but there are other "
                "targets here."
            )
            raise InputError(message.format(name=name, low=low, high=high))


def are_classes(targets: np.ndarray) -> bool:
    """Whether they are one column of 0 and 1, or have a single 1 in every row."""
    return bool(((targets == 0) | (targets == 1)).all() and (targets.shape[1] == 1 or (targets.sum(axis=1) == 1).all()))


def check_rows(inputs: np.ndarray, targets: np.ndarray) -> None:
    if len(inputs) != len(targets):
        message = _("There are {inputs} rows of inputs but {targets} rows of targets.")
        raise InputError(message.format(inputs=len(inputs), targets=len(targets)))
    if not len(inputs):
        raise InputError(_("There are no samples to train on."))
