"""A compact table of pixels means the same as a plain table of the same numbers."""

from dataclasses import replace

import numpy as np
import pytest

from bpsim.data.blocks import compact, side_by_side
from bpsim.data.builtin import digits
from bpsim.data.table import Table
from bpsim.errors import InputError
from tests.data.images import LARGE, image_table, pictures, table_of_images


@pytest.mark.parametrize(
    ("value", "dtype"), [(255, "u1"), (256, "f4"), (-1, "f4"), (0.5, "f4"), (0.1, "f8"), (1e60, "f8"), (np.nan, "f4")]
)
def test_compacting_loses_nothing(value, dtype):
    table = np.array([[0.0, value]])
    assert compact(table).dtype == dtype and np.array_equal(compact(table), table, equal_nan=True)


@pytest.mark.parametrize(("columns", "shared"), [([1, 2, 3], True), ([4, 2, 0], True), ([0, 1, 3], False)])
def test_evenly_spaced_columns_are_not_copied(columns, shared):
    table = np.arange(20).reshape(4, 5)
    found = side_by_side([table[:, index] for index in columns])
    assert np.array_equal(found, table[:, columns]) and np.shares_memory(found, table) == shared


@pytest.mark.parametrize(("count", "dtype"), [(30, np.float64), (LARGE, np.float32)])
def test_the_dataset_has_the_pixels_and_the_keys_of_a_plain_table(count, dtype):
    table, (pixels, labels) = image_table(count), pictures(count)
    data = table.dataset
    assert (data.inputs.dtype, data.image_shape) == (dtype, (28, 28))
    assert np.array_equal(data.inputs, pixels) and np.array_equal(data.labels, labels)
    keys = np.zeros(count, np.uint64)  # project files hold such keys, so the hash must never change
    for column in pixels.T.astype(float):
        keys = (keys ^ column.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    assert np.array_equal(data.row_keys, keys)
    assert np.array_equal(table.take(np.array([7, 2])).dataset.inputs, pixels[[7, 2]])


def test_the_shape_lasts_while_the_inputs_fit_it():
    table = Table.from_dataset("digits", digits())
    assert table.take(np.arange(20)).dataset.image_shape == (8, 8)
    fewer = replace(table, columns=(replace(table.columns[0], role="ignore"), *table.columns[1:]))
    assert fewer.image_shape is None and np.array_equal(fewer.dataset.inputs, digits().inputs[:, 1:])
    assert fewer.as_images((9, 7)).image_shape == (9, 7) and fewer.as_images((8, 8)).image_shape is None


def test_gaps_and_infinities_among_pixels_are_noticed():
    pixels, labels = pictures(6)
    pixels = pixels.astype(np.float32)
    pixels[2, 5] = np.nan
    assert table_of_images("gap", pixels, labels, "abc", (28, 28)).complete.tolist() == [1, 1, 0, 1, 1, 1]
    pixels[3, 1] = np.inf
    with pytest.raises(InputError, match="'x₂' has a value beyond"):
        table_of_images("infinite", pixels, labels, "abc", (28, 28)).check()


def test_as_many_pictures_as_can_be_read_can_be_trained_on(monkeypatch):
    monkeypatch.setattr("bpsim.data.table.MOST_CELLS", 20 * 785)
    assert image_table(20).dataset.targets.shape == (20, 3)
    with pytest.raises(InputError, match="past the limit"):
        image_table(21).check()
