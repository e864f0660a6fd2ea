"""Images: their scaling, their memory and their default settings."""

import gc
import gzip
import weakref

import numpy as np
import pytest

from bpsim.engine.trainer import END, Position
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.run import Run
from bpsim.lab.snapshot import Snapshot
from tests.data.images import LARGE, image_table, pictures, table_of_images
from tests.shared_files import shared_file


def trained(table, **settings):
    run = Run(Experiment.create(table=table, **settings))
    run.run_to(END)
    return Snapshot.of(run)


def mean_test_accuracy(table, splits=10):
    return np.mean([trained(table, data_seed=seed).scores["test"].accuracy for seed in range(splits)])


def test_pixels_get_one_factor_from_the_training_rows():
    pixels, labels = pictures(60)
    pixels[-1, 0] = 255
    problem = Experiment.create(table=table_of_images("bars", pixels, labels, "abc", (28, 28), 10)).problem
    assert problem.samples.inputs == pytest.approx(pixels / 250)
    assert np.array_equal(problem.samples.inputs == 0, pixels == 0)
    assert [set(ends) for ends in problem.trained_ranges] == [{0}, {250}]


@pytest.mark.parametrize("scaling", ["none", "pixels", "range", "standard"])
def test_large_images_are_scaled_like_any_table(scaling):
    problem = Experiment.create(table=image_table(LARGE), scale_inputs=scaling).problem
    pixels = pictures(LARGE)[0].astype(float)
    train, x = pixels[problem.split.train], pixels[np.concatenate(problem.split)]
    low, high, spread = train.min(axis=0), train.max(axis=0), train.std(axis=0)
    expected = {
        "none": x,
        "pixels": x / 250,
        "range": (2 * x - low - high) / np.where(high > low, high - low, 2),
        "standard": (x - train.mean(axis=0)) / np.where(spread > 0, spread, 1),
    }
    np.testing.assert_allclose(problem.samples.inputs, expected[scaling], rtol=1e-6, atol=1e-6)


def test_large_samples_are_freed_and_come_back_the_same():
    table = image_table(LARGE)
    experiment = Experiment.create(table=table, epochs=2)
    first = trained(table, epochs=2).network
    samples = weakref.ref(experiment.problem.samples)
    trained(table, data_seed=1, epochs=1)
    gc.collect()
    assert samples() is None
    run = Run(experiment)
    run.run_to(Position(2))
    assert all(map(np.array_equal, run.trainer.network.weights, first.weights))
    assert "inputs" not in vars(run.trainer.samples)


def test_no_cache_keeps_a_large_table():
    table = image_table(LARGE)
    Experiment.create(table=table)
    alive = weakref.ref(table)
    del table
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("count", [6, 30, 100])
def test_a_few_pictures_are_learnt(count):
    end, (pixels, labels) = trained(image_table(count)), pictures(count)
    assert end.stop_reason == "goal" and not end.network.direct
    assert np.mean(end.problem.predict(end.network, pixels).argmax(axis=1) == labels) > 0.9


def test_the_defaults_read_mnist_digits():
    images, labels = (
        np.frombuffer(gzip.decompress(shared_file(f"coursework/t10k-{name}-ubyte.gz").read_bytes()), "u1", offset=skip)
        for name, skip in (("images-idx3", 16), ("labels-idx1", 8))
    )
    assert mean_test_accuracy(table_of_images("t10k", images, labels, "0123456789", (28, 28)), splits=3) >= 0.935


def test_the_defaults_read_semeion_digits():
    rows = np.loadtxt(shared_file("coursework/semeion.data"))
    table = table_of_images("semeion", rows[:, :256], rows[:, 256:].argmax(axis=1), "0123456789", (16, 16))
    assert mean_test_accuracy(table) >= 0.92
