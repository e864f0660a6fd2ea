"""Splitting, scaling and derived inputs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bpsim.data.features import FEATURES, with_features
from bpsim.data.scaling import Scaling
from bpsim.data.splitting import split_rows

TABLE = np.array([[1, 7, -4], [2, 7, 0], [6, 7, 1.0]])


def test_every_part_gets_its_share_of_each_class():
    for seed in range(100):
        random = np.random.default_rng(seed)
        count, (validation, test) = int(random.integers(20, 400)), random.uniform(0.05, 0.4, 2)
        labels = random.choice(3, count, p=[0.7, 0.2, 0.1])
        split = split_rows(count, validation, test, seed, labels)
        assert sorted(np.concatenate(split)) == list(range(count))
        assert (len(split.validation), len(split.test)) == (round(validation * count), round(test * count))
        for rows in split:
            fair = np.bincount(labels, minlength=3) * len(rows) / count
            assert_allclose(np.bincount(labels[rows], minlength=3), fair, atol=1.5)


@pytest.mark.parametrize("labels", [None, np.arange(50) % 2])
def test_the_seed_decides_the_split(labels):
    first, again, other = (split_rows(50, 0.2, 0.2, seed, labels).test.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_small_share_still_gets_a_row():
    assert list(map(len, split_rows(5, 0.01, 0, 1))) == [4, 1, 0]


def test_scalings_cope_with_a_constant_column():
    assert_allclose(Scaling.to_range(TABLE, 0, 1).apply(TABLE), [[0, 0.5, 0], [0.2, 0.5, 0.8], [1, 0.5, 1]], atol=1e-15)
    standard = Scaling.standard(TABLE).apply(TABLE)
    assert_allclose([standard.mean(axis=0), standard.std(axis=0)], [[0, 0, 0], [1, 0, 1]], atol=1e-15)


def test_scalings_can_be_undone():
    for scaling in (Scaling.to_range(TABLE, 0.1, 0.9), Scaling.standard(TABLE), Scaling.none(TABLE, logistic=True)):
        assert_allclose(scaling.undo(scaling.apply(TABLE)), TABLE, atol=1e-12)
    assert np.isfinite(scaling.undo(scaling.apply(TABLE * 1e6))).all()


def test_derived_inputs():
    assert_allclose(with_features(np.array([[2.0, 3.0]]), list(FEATURES)), [[2, 3, 4, 9, 6, np.sin(2), np.sin(3)]])
