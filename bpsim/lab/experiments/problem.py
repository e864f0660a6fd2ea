"""A dataset made ready for a network: split, filled in, extended and scaled."""

import contextlib
import functools
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bpsim.data.baseline import Baseline, baseline_for
from bpsim.data.blocks import LARGE_CELLS, extremes
from bpsim.data.choice import DataChoice
from bpsim.data.dataset import Dataset
from bpsim.data.features import FEATURES, with_features
from bpsim.data.scaling import Scaling
from bpsim.data.splitting import Split
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.engine.network_settings import Design
from bpsim.engine.samples import NO_CLASSES, Samples
from bpsim.engine.straight_line import from_line
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.row_blocks import row_blocks

_MARGIN = 0.1  # a sigmoid reaches the ends of its range only with infinite weights
_CELLS_AT_ONCE = 1 << 18

_latest_large: list[Samples] = []
_making_samples = threading.Lock()


def _scaling(kind: str, table: np.ndarray, span: tuple[float, float]) -> Scaling:
    if kind == "range":
        return Scaling.to_range(table, *span)
    if kind == "pixels":
        return Scaling.pixels(table)
    if kind in ("standard", "log"):
        return Scaling.log(table) if kind == "log" else Scaling.standard(table)
    return Scaling.none(table, logistic=kind == "logistic")


def _training_columns(inputs: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Many pixels are taken some columns at a time."""
    parts = row_blocks(inputs.shape[1], len(rows), _CELLS_AT_ONCE) if inputs.dtype == np.float32 else [slice(None)]
    return (inputs[rows, part].astype(float, copy=False) for part in parts)


class Problem:
    def __init__(
        self, choice: DataChoice, target_span: tuple[float, float], rows: tuple[Dataset, Split] | None = None
    ) -> None:
        """`rows` take the place of the choice's own."""
        self.choice, self._given = choice, rows[0] if rows else choice.load()
        self.labels, self.split = self._given.labels, rows[1] if rows else choice.split_of(self._given)
        dataset = self._given
        if dataset.has_gaps:
            dataset = replace(dataset, inputs=self.filled(dataset.inputs).astype(dataset.inputs.dtype, copy=False))
        self.dataset = dataset

        inputs, targets = with_features(dataset.inputs, choice.features), dataset.targets[self.split.train]
        if choice.scale_targets == "log" and (least := dataset.targets.min()) <= 0:
            message = _("Only positive targets have a logarithm, and these go down to {least:g}.")
            raise InputError(message.format(least=least))
        self._extremes = extremes(inputs, self.split.train)
        if choice.scale_inputs == "standard":
            parts = _training_columns(inputs, self.split.train)
            self.input_scaling = Scaling.joined([Scaling.standard(each) for each in parts])
        else:
            self.input_scaling = _scaling(choice.scale_inputs, self._extremes, (-1, 1))
        self.target_scaling = _scaling(choice.scale_targets, targets, target_span)
        self.input_ranges = np.ascontiguousarray(self.input_scaling.apply(self._extremes).T)

        order = np.concatenate(self.split)
        scaled, labels = (
            self.target_scaling.apply(dataset.targets[order]),
            NO_CLASSES if self.labels is None else self.labels[order],
        )
        self.target_samples = Samples(
            np.empty((len(order), 0)), scaled, len(self.split.validation), len(self.split.test), labels
        )
        """`samples` without their inputs, which on large data are made only while they are needed."""
        self._samples: Callable[[], Samples | None] = lambda: None
        self.output_span = (0.0, 1.0) if dataset.classes else (float(targets[:, 0].min()), float(targets[:, 0].max()))
        """What the first output should range over, in the user's units."""

    @property
    def samples(self) -> Samples:
        if (found := self._samples()) is None:
            with _making_samples if self.dataset.is_large else contextlib.nullcontext():
                found = self._samples() or self._make_samples()
        return found

    def _make_samples(self) -> Samples:
        """Large ones last while something trains on them, or until others are made."""
        inputs, order, large = self.dataset.inputs, np.concatenate(self.split), self.dataset.is_large
        single = inputs.dtype == np.float32
        samples = self.target_samples.with_source(
            lambda rows: self.encode(inputs[order[rows]]), np.float32 if single else np.float64, lazily=single
        )
        self._samples = weakref.ref(samples) if large else lambda: samples
        _latest_large[:] = [samples] * large
        return samples

    @functools.cached_property
    def _means(self) -> np.ndarray:
        parts = _training_columns(self._given.inputs, self.split.train)
        return np.hstack([np.nansum(each, axis=0) / np.maximum((~np.isnan(each)).sum(axis=0), 1) for each in parts])

    def filled(self, inputs: np.ndarray) -> np.ndarray:
        """With the training rows' mean in each gap."""
        gaps = np.isnan(inputs)
        return np.where(gaps, self._means, inputs) if gaps.any() else inputs

    @property
    def trained_ranges(self) -> tuple[np.ndarray, np.ndarray]:
        """Each input's least and greatest value in the training rows, in the user's units. Pixels share theirs."""
        low, high = self._extremes[:, : self.dataset.inputs.shape[1]]
        if self.dataset.image_shape:  # ink where no training image had any is nothing to warn of
            return np.full_like(low, low.min()), np.full_like(high, high.max())
        return low, high

    @functools.cached_property
    def baseline(self) -> Baseline:
        return baseline_for(self.dataset, self.split.train)

    @functools.cached_property
    def held_out_keys(self) -> np.ndarray:
        return self._given.row_keys[np.concatenate(self.split[1:])]

    @functools.cached_property
    def training_keys(self) -> np.ndarray:
        """Without any that a held-out row shares."""
        return np.setdiff1d(self._given.row_keys[self.split.train], self.held_out_keys)

    def holds_out(self, row_keys: np.ndarray) -> bool:
        """Whether any of these rows is held out here."""
        return len(row_keys) > 0 and bool(np.isin(self.held_out_keys, row_keys).any())

    @property
    def input_names(self) -> tuple[str, ...]:
        """With the derived inputs last. Those of built-in data are translated; the user's own never are."""
        names = map(_, self.dataset.input_names) if self.choice.dataset else self.dataset.input_names
        return (*names, *(FEATURES[name].label for name in self.choice.features))

    def drawn_network(self, design: Design) -> Network:
        network = Network.from_design(design, len(self.input_ranges), self.dataset.targets.shape[1], self.input_ranges)
        return from_line(network, self.samples) if design.init == "line" else network

    def encode(self, inputs: np.ndarray) -> np.ndarray:
        """What the network is given for inputs in the user's units."""
        return self.input_scaling.apply(with_features(inputs, self.choice.features))

    def predict(self, network: Network, inputs: np.ndarray) -> np.ndarray:
        """The network's answers, with both inputs and answers in the user's units."""
        if inputs.size >= LARGE_CELLS:
            parts = row_blocks(len(inputs), inputs.shape[1], _CELLS_AT_ONCE)
            return np.vstack([self.predict(network, inputs[rows]) for rows in parts])
        return self.target_scaling.undo(network.predict(self.encode(inputs)))


def prepare(choice: DataChoice, output_activation: str) -> Problem:
    """The same choice gives the same object, so views can tell cheaply that the data has not changed."""
    activation = ACTIVATIONS[output_activation]
    low, high = activation.span
    if activation.bounded and not activation.is_step:
        low, high = low + _MARGIN * (high - low), high - _MARGIN * (high - low)
    elif activation.is_rectifier:
        low = 0.0
    return _cache_for(choice)(choice, (low, high) if choice.scale_targets == "range" else (0.0, 1.0))


_cached = functools.lru_cache(maxsize=8)(Problem)


def _cache_for(choice: DataChoice) -> Callable[[DataChoice, tuple[float, float]], Problem]:
    """The shared cache would keep a large table alive. Its folds get less room, since each has a copy of the rows."""
    table, room = choice.table, 2 if choice.fold else 8
    if table is None or table.rows * len(table.columns) < LARGE_CELLS:
        return _cached
    if (Problem, room) not in table.cache:
        table.cache[Problem, room] = functools.lru_cache(room)(Problem)
    return table.cache[Problem, room]
