import csv
import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import bpsim
from bpsim.cli import predict, train
from bpsim.data.reading import ReadOptions, load_data, sort_out
from bpsim.data.reading.images.preparing import prepared
from bpsim.data.reading.options import Frame
from bpsim.errors import InputError


def ell(size=(200, 160), at=(30, 20), scale=1.0, pen=12):
    """The letter L, dark on white."""
    image = Image.new("L", size, 255)
    points = [(at[0] + x * scale, at[1] + y * scale) for x, y in ((0, 0), (0, 100), (60, 100))]
    ImageDraw.Draw(image).line(points, 0, round(pen * scale))
    return image


def on_nothing(colour):
    image = Image.new("RGBA", (200, 160), colour)
    image.putalpha(ImageOps.invert(ell()))
    return image


def turned():
    image = ell().rotate(90, expand=True)
    image.getexif()[0x0112] = 6
    return image


FORMS = {
    "a.bmp": ell,
    "a.gif": ell,
    "a.JPG": lambda: ell().convert("CMYK"),
    "turned.jpg": turned,
    "light on dark.png": lambda: ImageOps.invert(ell()),
    "colour.png": lambda: ImageOps.colorize(ell(), "red", "lightblue"),
    "black on nothing.png": lambda: on_nothing("black"),
    "white on nothing.png": lambda: on_nothing("white"),
    "deep.png": lambda: Image.fromarray(np.asarray(ell()).astype("u2") * 200 + 5000),
    "one bit.png": lambda: ell().convert("1"),
    "large, fine pen.jpg": lambda: ell((3000, 2000), (1800, 300), 12, pen=1),
}


@pytest.mark.parametrize("name", FORMS)
def test_any_form_gives_the_same_picture(tmp_path, name):
    ell().save(tmp_path / "plain.png")
    (image := FORMS[name]()).save(tmp_path / name, exif=image.getexif())
    plain, picture = (prepared(tmp_path / each, Frame()) for each in ("plain.png", name))
    assert np.corrcoef(plain.ravel(), picture.ravel())[0, 1] > 0.8
    assert (picture.max(), picture[:, :3].max(), np.count_nonzero(picture.max(axis=1))) == (255, 0, 20)


def test_a_photograph_and_a_prepared_picture_keep_their_greys(tmp_path):
    Image.linear_gradient("L").save(tmp_path / "a.png")
    assert np.allclose(prepared(tmp_path / "a.png", Frame())[:, 5], np.linspace(4, 251, 28), atol=2)
    digit = np.round(255 * bpsim.load_dataset("mnist").inputs[3]).astype("u1").reshape(28, 28)
    Image.fromarray(255 - digit).save(tmp_path / "a.png")
    assert np.array_equal(prepared(tmp_path / "a.png", Frame()), digit)


def fill(folder, classes=("猫", "NA", "7"), count=2):
    for name in classes:
        (folder / name).mkdir(parents=True)
        (folder / name / "Thumbs.db").write_bytes(b"\xd0\xcf")
        for number in range(count):
            ell(at=(30 + number, 20)).save(folder / name / f"图 {number}.png")
    return folder


def test_a_folder_for_each_class(tmp_path):
    fill(tmp_path)
    (tmp_path / "7" / "broken.png").write_bytes(b"\x89PNG")
    ell().save(tmp_path / "loose.png")
    data = load_data(tmp_path)
    assert (data.table.image_shape, data.table.dataset.classes) == ((28, 28), ("7", "NA", "猫"))
    assert data.table.dataset.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert [name in " ".join(data.notes) for name in ("broken.png", "loose.png", "Thumbs")] == [True, True, False]
    assert load_data(tmp_path, image="16x12").table.image_shape == (16, 12)
    assert load_data([tmp_path / "7", tmp_path / "猫"]).table.dataset.classes == ("7", "猫")


def test_train_and_test(tmp_path):
    parts = fill(tmp_path / "训练集", count=3), fill(tmp_path / "test", ("NA", "猫"), 1)
    table = load_data(tmp_path).table
    assert (table.rows, table.test_rows, table.dataset.labels[-2:].tolist()) == (11, 2, [1, 2])
    grid = sort_out(list(map(str, parts)))(ReadOptions())
    assert (grid.rows, grid.test_rows) == (11, 2)


def test_nothing_to_learn_from(tmp_path):
    with pytest.raises(InputError, match="no PNG"):
        load_data(tmp_path)
    with pytest.raises(InputError, match="folder for each class"):
        load_data(fill(tmp_path) / "7")


def test_a_trained_network_reads_enlarged_pictures(tmp_path, capsys):
    train.main(["--dataset", "mnist", "--epochs", "5", "--save", str(project := tmp_path / "a.bpsim")])
    digits = bpsim.load_dataset("mnist")
    for row in range(40):
        ink, page = Image.fromarray(np.uint8(255 * digits.inputs[row].reshape(28, 28))), Image.new("L", (400, 300))
        page.paste(ink.resize((100 + 3 * row,) * 2), (4 * row, 30))
        (folder := tmp_path / "new" / str(digits.labels[row])).mkdir(parents=True, exist_ok=True)
        ImageOps.invert(page).save(folder / f"{row}.jpg")
    capsys.readouterr()
    for given, count in (([tmp_path / "new"], 40), (list((tmp_path / "new" / "0").iterdir()), 4)):
        assert predict.main([str(project), *map(str, given)]) == 0
        rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
        assert len(rows) == count
        assert np.mean([row["predicted class"] == row.get("class", "0") for row in rows]) >= 0.85


def test_uneven_light_and_a_speck_change_nothing_but_the_dot_of_an_i_stays(tmp_path):
    def seen(grey):
        Image.fromarray(np.uint8(np.clip(grey, 0, 255))).save(tmp_path / "a.png")
        return prepared(tmp_path / "a.png", Frame())

    clean = np.array(ell((400, 400), (150, 150)), float)
    lit = np.linspace(210, 120, 400) + np.random.default_rng(0).normal(0, 3, clean.shape)
    specked, dotted = clean.copy(), clean.copy()
    specked[20:28, 20:28] = dotted[120:132, 144:156] = 0
    assert np.corrcoef(seen(clean).ravel(), seen(lit * (0.25 + clean / 340)).ravel())[0, 1] > 0.95
    assert np.array_equal(seen(specked), seen(clean)) and not np.array_equal(seen(dotted), seen(clean))
    assert not seen(lit).any()


@pytest.mark.parametrize("name", ["a.gif", "turned.jpg", "black on nothing.png", "deep.png", "large, fine pen.jpg"])
def test_strips_make_the_same_picture(tmp_path, monkeypatch, name):
    image = FORMS[name]()
    image.save(tmp_path / name, exif=image.getexif())
    monkeypatch.setattr("bpsim.data.reading.images.preparing._WORKING_SIDE", 60)
    whole = prepared(tmp_path / name, Frame())
    monkeypatch.setattr("bpsim.data.reading.images.preparing._PIXELS_AT_ONCE", 1500)
    assert whole.any() and np.array_equal(prepared(tmp_path / name, Frame()), whole)


def test_too_large_a_picture_is_named(tmp_path):
    Image.new("1", (14_000, 14_000)).save(tmp_path / "scan.png")
    with pytest.raises(InputError, match=r"scan\.png has more than the limit of 178 million pixels"):
        load_data(tmp_path)


@pytest.mark.parametrize("count", [12, 150])
def test_every_training_picture_is_known_again_and_scored_apart(tmp_path, capsys, count):
    digits, folder = bpsim.load_dataset("mnist"), tmp_path / "digits"
    for row in np.random.default_rng(count).choice(len(digits), count, replace=False):
        (place := folder / str(digits.labels[row] % 3)).mkdir(parents=True, exist_ok=True)
        grey = (255 - 255 * digits.inputs[row]).astype(np.uint8).reshape(28, 28)
        Image.fromarray(grey).resize((70, 70)).save(place / f"{row}.png")
    train.main(["--data", str(folder), "--epochs", "1", "--test", "0", "--save", project := str(tmp_path / "p.bpsim")])
    predict.main([project, str(folder)])
    assert f"{count} of the {count} rows that have their targets are training rows" in capsys.readouterr().err
