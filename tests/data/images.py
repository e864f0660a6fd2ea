"""Made-up pictures for tests of tables of images."""

import numpy as np

from bpsim.data.blocks import compact
from bpsim.data.column import Column
from bpsim.data.dataset import numbered
from bpsim.data.table import Table

LARGE = 1500
"""Pictures enough to be kept in single precision."""


def pictures(count):
    """Bytes, mostly 0, and labels: a picture of class k has a bar in row 5k."""
    random, labels = np.random.default_rng(0), np.arange(count) % 3
    pixels = (random.integers(1, 200, (count, 28, 28)) * (random.random((count, 28, 28)) < 0.1)).astype(np.uint8)
    pixels[np.arange(count), 5 * labels, 4:12] = 250
    pixels[:, -1] = 0
    return pixels.reshape(count, -1), labels


def table_of_images(name, pixels, labels, classes, shape, test_rows=0):
    """`pixels` has a picture for each of the `labels`, which are places in `classes`."""
    views = compact(pixels.reshape(len(labels), shape[0] * shape[1])).T
    inputs = (
        Column(each, "number", "input", view) for each, view in zip(numbered("x", len(views)), views, strict=True)
    )
    target = Column("class", "category", "target", np.asarray(labels, float), tuple(classes))
    return Table(name, (*inputs, target), named=False, test_rows=test_rows, image_shape=shape)


def image_table(count, test_rows=0):
    return table_of_images("bars", *pictures(count), "abc", (28, 28), test_rows)
