"""Pictures in the preview and the Predict dialog, through the real window."""

from tests.data.reading.images.test_folders import fill
from tests.data.reading.images.test_pixel_tables import BY_COLUMN, LABELS, assert_digits, saved
from tests.ui.data.test_own_data import finish, predictor_of
from tests.ui.data.test_preview import preview_of, table, use


def imported(user, path):
    user.window.open_file(str(path))
    finish(user, user.window.data_strip)
    user.settle()


def choose(user, preview, text):
    choice = preview.choices["image"]
    choice.activated.emit(choice.findText(text))
    finish(user, preview)


def test_the_preview_shows_pictures_and_turns_them(user, tmp_path):
    imported(user, saved(tmp_path, LABELS, BY_COLUMN))
    preview = preview_of(user)
    assert preview.pictures.isVisible() and preview.choices["image"].currentText() == "28×28"
    choose(user, preview, "Not pictures")
    assert preview.pictures.isHidden()
    choose(user, preview, "28×28, transposed")
    assert not preview.pictures.grab().isNull()
    assert_digits(use(user, preview))


def test_a_folder_is_learnt_from_and_predicted(user, tmp_path):
    imported(user, fill(tmp_path / "old", count=4))
    assert (table(user).rows, table(user).image_shape) == (12, (28, 28))
    assert "from pictures of 28×28" in user.window.data_strip.summary.toolTip()
    dialog = predictor_of(user)
    dialog.open_files(*map(str, sorted((fill(tmp_path / "new") / "猫").glob("*.png"))))
    finish(user, dialog)
    found = dialog.model.found
    assert (found.names, found.columns[0]) == (("picture", "predicted class", "confidence"), ["图 0.png", "图 1.png"])
    assert set(found.columns[1]) <= {"7", "NA", "猫"}
    dialog.close()
    finish(user, dialog := predictor_of(user))
    again = dialog.model.found
    assert again is not found and again.columns == found.columns and (again.pictures == found.pictures).all()
