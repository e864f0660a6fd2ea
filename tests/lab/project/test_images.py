"""Projects hold pixels compactly, and give them back exactly."""

import zipfile

import numpy as np
import pytest

from bpsim.lab.project import open_project, save_project
from bpsim.lab.session.session import Session
from tests.data.images import LARGE, pictures, table_of_images
from tests.lab.project.work import started, train


def saved_bytes(session, path):
    """Unpacked, of the pixels. The reopened run must go on as the original does."""
    save_project(path, train(session, 1).project())
    again = Session.resuming(open_project(path))
    again.engine_loaded()
    ours, theirs = (train(each, 2).snapshot() for each in (session, again))
    assert theirs.problem.dataset.image_shape == (28, 28) and theirs.experiment.data.saved is None
    assert np.array_equal(ours.problem.dataset.inputs, theirs.problem.dataset.inputs)
    assert np.array_equal(ours.outputs, theirs.outputs)
    with zipfile.ZipFile(path) as archive:
        return sum(each.file_size for each in archive.infolist() if each.filename.endswith("pixels.npy"))


@pytest.mark.parametrize("count", [40, LARGE])
@pytest.mark.parametrize(("divisor", "size"), [(1, 1), (255, 1), (256, 4), (7, 8)])
def test_tables_of_images(tmp_path, count, divisor, size):
    pixels, labels = pictures(count)
    table = table_of_images("bars", pixels / divisor, labels, "abc", (28, 28), 10)
    assert saved_bytes(started(table=table), tmp_path / "work.bpsim") // pixels.size == size


def test_built_in_images(tmp_path):
    assert saved_bytes(started(dataset="mnist"), tmp_path / "work.bpsim") // (5000 * 784) == 1
