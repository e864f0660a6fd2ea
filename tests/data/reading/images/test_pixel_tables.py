import numpy as np
import pytest
from scipy.io import savemat
from scipy.ndimage import gaussian_filter1d

import bpsim
from bpsim.data.reading import Files, ReadOptions, load_data, new_rows
from bpsim.errors import InputError
from tests.shared_files import shared_file

MNIST, DIGITS = bpsim.load_dataset("mnist"), bpsim.load_dataset("digits")
PIXELS, LABELS = np.round(255 * MNIST.inputs[:60]), MNIST.labels[:60]
BY_COLUMN = PIXELS.reshape(-1, 28, 28).transpose(0, 2, 1).reshape(-1, 784)
DRAW = np.random.default_rng(0)


def saved(folder, *blocks, header="", name="table.csv"):
    np.savetxt(folder / name, np.column_stack(blocks), "%.6g", ",", header=header, comments="")
    return folder / name


def assert_digits(table, rows=60):
    assert (table.image_shape, table.dataset.classes) == ((28, 28), tuple("0123456789"))
    assert np.array_equal(table.dataset.inputs, PIXELS[:rows])
    assert np.array_equal(table.dataset.labels, LABELS[:rows])


NAMES = ",".join(f"pixel{n}" for n in range(784))
LAYOUTS = {
    "label first": ((LABELS, PIXELS), ""),
    "label last": ((PIXELS, LABELS), ""),
    "kaggle": ((LABELS, PIXELS), f"label,{NAMES}"),
    "backwards": ((PIXELS[:, ::-1], LABELS), ",".join(f"label,{NAMES}".split(",")[::-1])),
    "numbered": ((np.arange(60), PIXELS, LABELS), f"id,{NAMES},y"),
    "one-hot last": ((PIXELS, np.eye(10)[LABELS]), ""),
    "one-hot first": ((np.eye(10)[LABELS], PIXELS), ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_recognised(tmp_path, layout):
    blocks, header = LAYOUTS[layout]
    assert_digits(load_data(saved(tmp_path, *blocks, header=header)).table)


def test_ten_rows_and_small_pictures(tmp_path):
    assert_digits(load_data(saved(tmp_path, LABELS[:10], PIXELS[:10])).table, 10)
    table = load_data(saved(tmp_path, DIGITS.inputs, DIGITS.labels)).table
    assert table.image_shape == (8, 8)
    assert np.array_equal(table.dataset.inputs, DIGITS.inputs)


@pytest.mark.parametrize(
    "pixels",
    [PIXELS, PIXELS.T.astype("u1"), BY_COLUMN, PIXELS.reshape(-1, 28, 28), PIXELS.T.reshape(28, 28, 1, -1)],
    ids=["rows", "columns", "unrolled by column", "counted first", "counted last"],
)
def test_mat(tmp_path, pixels):
    savemat(tmp_path / "a.mat", {"X": pixels, "y": LABELS})
    assert_digits(load_data(tmp_path / "a.mat").table)


def ordinary(width):
    noise, time = DRAW.normal(size=(200, width)), np.arange(200 + width)
    side = round(width**0.5)
    seasonal = np.sin(2 * np.pi * time / side) + 0.1 * DRAW.normal(size=len(time)).cumsum()
    measures = DRAW.normal(size=(200, 1, side)) + DRAW.normal(size=(200, 1, 1))
    return {
        "noise": noise,
        "one factor": noise + 2 * noise[:, :1],
        "spectra": gaussian_filter1d(noise, width / 20),
        "narrow peaks": gaussian_filter1d(noise, 1.5),
        "walks": noise.cumsum(axis=1),
        "seasonal windows": np.lib.stride_tricks.sliding_window_view(seasonal, width)[:200],
        "repeated measures": (measures + 0.5 * noise.reshape(-1, side, side)).reshape(200, -1),
        "sparse counts": DRAW.poisson(0.1, (200, width)),
    }


@pytest.mark.parametrize("width", [64, 100, 256, 784])
def test_ordinary_tables_are_not_pictures(tmp_path, width):
    found = {
        name: load_data(saved(tmp_path, inputs, np.arange(200) % 2), ask=False).table.image_shape
        for name, inputs in ordinary(width).items()
    }
    assert found == dict.fromkeys(found)


def test_declared(tmp_path):
    noise = DRAW.random((40, 12))
    path = saved(tmp_path, noise, np.arange(40) % 2)
    assert load_data(path, image=(3, 4), target=13).table.image_shape == (3, 4)
    assert_digits(load_data(path := saved(tmp_path, LABELS, BY_COLUMN), image="28×28T").table)
    plain = load_data(path, image="none", target=1).table
    assert plain.image_shape is None
    assert np.array_equal(plain.dataset.inputs, BY_COLUMN)
    assert load_data(path, target=1, ignore=9).table.image_shape is None
    for image, message in (("30x30", "need 900 columns"), ("large", "such as 28x28")):
        with pytest.raises(InputError, match=message):
            load_data(path, image=image)


@pytest.mark.parametrize(("pixels", "image"), [(PIXELS, None), (BY_COLUMN, "28x28t")], ids=["upright", "transposed"])
@pytest.mark.parametrize("labelled", [True, False])
def test_new_rows_are_read_as_the_table_was(tmp_path, pixels, image, labelled):
    table = load_data(saved(tmp_path, LABELS, pixels), image=image).table
    path = saved(tmp_path, *[LABELS[:2]] * labelled, pixels[:2])
    rows = new_rows.new_values(table, new_rows.read_new_rows(Files((str(path),)), ReadOptions(), table)).rows
    assert np.array_equal(rows.input_values, PIXELS[:2])
    assert np.array_equal(rows.columns[0].values, LABELS[:2] if labelled else [np.nan] * 2, equal_nan=True)


@pytest.mark.parametrize("last", ["0", "", "oops"])
def test_a_large_file_is_read_as_a_small_one_is(tmp_path, last):
    pixels = np.round(255 * MNIST.inputs[:2400])
    path = saved(tmp_path, MNIST.labels[:2400], pixels, header=f"A title\nlabel,{NAMES}")
    path.write_text(path.read_text().rstrip().removesuffix("0") + last + "\n\n")
    pixels[-1, -1] = 0 if last == "0" else np.nan
    data = load_data(path)
    assert np.array_equal(data.table.dataset.inputs, pixels, equal_nan=True)
    assert (data.table.image_shape, data.grid.place(2399, 0)) == ((28, 28), "line 2402, column 'label'")
    assert bool(data.grid.columns[1].pieces) == (last == "oops")


def test_the_only_pictures_among_real_files():
    shapes = {}
    for path in shared_file("").rglob("*.*"):
        try:
            table = load_data(path, ask=False).table
        except InputError:
            continue
        if table.image_shape and "ubyte" not in path.name:
            shapes[path.name] = table.image_shape, table.dataset.classes == tuple("0123456789")
    shapes.pop("letters.pat", None)  # bitmaps too, but very small
    assert shapes == {"semeion.data": ((16, 16), True), "mnist_train_100.csv": ((28, 28), True)}
