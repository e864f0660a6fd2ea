"""The datasets' small pictures."""

import numpy as np

from bpsim.data.builtin import mnist
from bpsim.figures.base.theme import LIGHT
from bpsim.figures.results.dataset_thumbnails import builtin_thumbnail, thumbnail


def test_mnist_has_its_thumbnail_without_being_loaded(qapp, monkeypatch):
    expected = thumbnail(mnist(), LIGHT, 36, 2).toImage()
    monkeypatch.delattr(np, "load")
    monkeypatch.setattr("bpsim.data.builtin._in_use", {})
    assert builtin_thumbnail("mnist", LIGHT, 36, 2).toImage() == expected


def test_a_table_of_two_pictures_has_one(qapp):
    assert not thumbnail(mnist().take(np.arange(2)), LIGHT, 36, 1).isNull()
