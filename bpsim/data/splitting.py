"""Holds rows out of training."""

from typing import NamedTuple

import numpy as np

from bpsim.data.dataset import Dataset
from bpsim.errors import InputError
from bpsim.i18n import _

MOST_FOLDS = 100

_SPLIT_STREAM = 2
_FEW_SETTINGS = 40


class Split(NamedTuple):
    """The row numbers of each part, in their original order."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


class Fold(NamedTuple):
    place: int
    """From 0."""
    of: int


def copies(dataset: Dataset) -> np.ndarray:
    """A number for each row, which its copies share: the rows with the same inputs."""
    _keys, first, groups = np.unique(dataset.row_keys, return_index=True, return_inverse=True)
    # A few settings with differing outcomes, as in a survey, are separate observations.
    differing = (dataset.targets != dataset.targets[first[groups]]).any(axis=1)
    return np.arange(len(dataset)) if len(first) < _FEW_SETTINGS and differing.mean() > 0.1 else groups


def shuffled(dataset: Dataset, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows in an order of which any stretch is a fair sample, with copies side by side; and their `copies`."""
    count, labels, groups = len(dataset), dataset.labels, copies(dataset)
    order = np.random.default_rng([seed, _SPLIT_STREAM]).permutation(count)
    _groups, first, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    leaders = np.argsort(first)  # a group goes where its first row does
    if labels is not None:
        # Spread each class evenly along the order.
        places, classes, weights = np.empty(len(leaders)), labels[order[first[leaders]]], sizes[leaders]
        for label in np.unique(classes):
            own = weights[classes == label]
            places[classes == label] = (own.cumsum() - own / 2) / own.sum()
        leaders = leaders[np.argsort(places, kind="stable")]
    order = np.argsort(np.argsort(leaders)[groups], kind="stable")
    return order, groups[order]


def split_rows(dataset: Dataset, validation: float, test: float, seed: int, ordered: bool = False) -> Split:
    """Each amount is a share, or from 1 a number of rows. Copies stay together, as do rows of the same time."""
    count = len(dataset)
    if not validation and not test:
        return Split(np.arange(count), np.arange(0), np.arange(0))
    validation_rows, test_rows = (_rows_for(amount, count) for amount in (validation, test))
    if validation_rows + test_rows >= count or (max(validation, test) < 1 <= validation + test):
        message = _("validation {validation:,.7g} and test {test:,.7g} leave none of the {count:,} rows to train on.")
        raise InputError(message.format(validation=validation, test=test, count=count))
    if ordered:
        order = dataset.chronological[::-1]
        groups = order if dataset.times is None else dataset.times[order]
    else:
        order, groups = shuffled(dataset, seed)
    borders = np.flatnonzero(groups[1:] != groups[:-1]) + 1
    if len(borders) < bool(validation) + bool(test):  # too few to keep apart
        borders = np.arange(1, count)
    first = _nearest(borders[: len(borders) - bool(validation)], test_rows) if test else 0
    second = _nearest(borders[borders > first], first + validation_rows) if validation else first
    return Split(np.sort(order[second:]), np.sort(order[first:second]), np.sort(order[:first]))


def _rows_for(amount: float, count: int) -> int:
    if amount >= 1 and amount % 1:
        message = _("Hold out a share below 1, or a whole number of rows, not {amount:g}.")
        raise InputError(message.format(amount=amount))
    return int(amount) if amount >= 1 or not amount else max(1, round(amount * count))


def _nearest(borders: np.ndarray, wanted: int) -> int:
    return int(borders[np.abs(borders - wanted).argmin()])


def fold_rows(dataset: Dataset, fold: Fold, seed: int, ordered: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The rows to train on and the rows to judge by. A series is trained only on its past."""
    rows = len(dataset)
    if ordered:
        order, edges = dataset.chronological, np.linspace(rows // 2, rows, fold.of + 1).astype(int)
    else:
        order, groups = shuffled(dataset, seed)
        starts = np.maximum.accumulate(np.where(np.append(True, groups[1:] != groups[:-1]), np.arange(rows), 0))
        edges = (starts * fold.of // rows).searchsorted(np.arange(fold.of + 1))
    if not np.diff(edges).all():
        raise InputError(_("{rows:,} rows are too few for {count} folds.").format(rows=rows, count=fold.of))
    before, held, after = np.split(order, edges[fold.place : fold.place + 2])
    return np.sort(before if ordered else np.append(before, after)), np.sort(held)


def folds(dataset: Dataset, count: int, seed: int, ordered: bool = False) -> list[tuple[np.ndarray, np.ndarray]]:
    return [fold_rows(dataset, Fold(place, count), seed, ordered) for place in range(count)]
