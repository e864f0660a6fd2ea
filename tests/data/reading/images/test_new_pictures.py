import numpy as np
import pytest
from PIL import Image

import bpsim
from bpsim.data.reading import Files, ReadOptions
from bpsim.lab.analysis.images import images_of
from bpsim.lab.api.predict import predict_rows, read_new_rows
from tests.data.images import table_of_images
from tests.lab.session.sessions import started, train_to


@pytest.fixture(scope="module")
def digits():
    data = bpsim.load_dataset("mnist")
    return np.round(255 * data.inputs[:700]).astype("u1"), data.labels[:700]


@pytest.fixture(params=["black paper", "white paper"])
def session(request, digits):
    pixels = digits[0][:600] if request.param == "black paper" else 255 - digits[0][:600]
    session = started(table=table_of_images("own", pixels, digits[1][:600], "0123456789", (28, 28)), goal=0)
    train_to(session, 20)
    return session


def predicted(session, path):
    grid = read_new_rows(Files((str(path),)), ReadOptions(), session.experiment)
    return predict_rows(session.experiment, session.network, grid)


def test_the_pad_and_the_gallery_take_the_background_from_the_data(session):
    images, inputs = images_of(session.experiment.problem), session.experiment.problem.dataset.inputs
    drawn = images.handwriting.pixels([((0, 0), (0, 1))])
    assert drawn[0] == inputs[0, 0] and 0 < images.ink(drawn).mean() < 0.15 and images.ink(inputs[0]).mean() < 0.3


@pytest.mark.parametrize("form", [lambda x: x, lambda x: x / 255, lambda x: 255 - x, lambda x: 1 - x / 255])
def test_a_table_in_any_range_is_read_alike_and_training_rows_are_scored_apart(session, digits, form, tmp_path):
    np.savetxt(tmp_path / "a.csv", np.column_stack([form(digits[0]), digits[1]]), "%.4g", ",")
    found, problem = predicted(session, tmp_path / "a.csv"), session.experiment.problem
    assert np.abs(found.pictures[:600] - problem.dataset.inputs).max() < 0.1
    count = len(problem.split.train)
    assert (found.scores.training.rows, found.scores.others.rows) == (count, 700 - count)
    assert f"{count} of the 700" in found.verdict


def test_small_pictures_in_a_corner_are_centred_and_a_blank_one_gets_no_answer(session, digits, tmp_path):
    for row in range(600, 640):
        page = Image.new("L", (28, 28), 255)
        page.paste(Image.fromarray(255 - digits[0][row].reshape(28, 28)).resize((14, 14)), (1, 1))
        page.save(tmp_path / f"{row}.png")
    Image.new("L", (200, 200), 255).save(tmp_path / "blank.png")
    found = predicted(session, tmp_path)
    *_given, answers, confidences = found.columns
    assert np.mean(np.array(answers[:40], int) == digits[1][600:640]) > 0.65
    assert list(found.problems) == [40] and answers[40] == "" and 0.1 < float(confidences[0]) <= 1
