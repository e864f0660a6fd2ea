"""Holds rows out of training."""

from typing import NamedTuple

import numpy as np

from bpsim.errors import InputError
from bpsim.i18n import _

_SPLIT_STREAM = 2


class Split(NamedTuple):
    """The row numbers of each part, in their original order."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def split_rows(count: int, validation: float, test: float, seed: int, labels: np.ndarray | None = None) -> Split:
    """With `labels`, every part gets its share of each class."""
    if not validation and not test:
        return Split(np.arange(count), np.arange(0), np.arange(0))
    validation_rows, test_rows = (max(1, round(share * count)) if share else 0 for share in (validation, test))
    if validation_rows + test_rows >= count or validation + test >= 1:
        message = _("validation {validation:g} and test {test:g} leave none of the {count} rows to train on.")
        raise InputError(message.format(validation=validation, test=test, count=count))
    order = np.random.default_rng([seed, _SPLIT_STREAM]).permutation(count)
    if labels is not None:
        # Spread each class evenly along the order; then any stretch of it is a fair sample.
        places, shuffled = np.empty(count), labels[order]
        for label, members in zip(*np.unique(labels, return_counts=True), strict=True):
            places[shuffled == label] = (np.arange(members) + 0.5) / members
        order = order[np.argsort(places, kind="stable")]
    held_for_test, held_for_validation, train = np.split(order, [test_rows, test_rows + validation_rows])
    return Split(np.sort(train), np.sort(held_for_validation), np.sort(held_for_test))
