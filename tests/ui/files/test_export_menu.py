"""The Export menu and a figure's menu, in the real window."""

import docx
import pptx
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QPushButton

from bpsim.engine.trainer import Position
from bpsim.figures.training.error_curve import ErrorCurve
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.ui.tabs.step import StepView


@pytest.fixture
def export(user):
    """Picks an entry of either menu, and types `path` into the dialog that opens."""

    def export(entry, path=None, figure=ErrorCurve):
        exports, menu, own = user.window.exports, user.window.commands.export_menu, QMenu(user.window)
        exports.fill_figure_menu(own, figure, "Error", "errors")
        next(each for each in menu.actions() + own.actions() if each.text().startswith(entry)).trigger()
        exports.jobs.wait()
        if path:
            exports.questions.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            exports.questions.dialog.accept()
            exports.jobs.wait()
        return exports.questions.dialog

    return export


def test_a_report_is_written_while_training_goes_on(user, export, tmp_path):
    user.window.worker.send(lambda session: session.set_speed(20))
    user.click(user.training_bar.train)
    user.wait_until(lambda: user.snapshot.position.epoch)
    export("Lab report", tmp_path / "eta 0.5")
    assert user.notice == "Saved eta 0.5.docx." and user.window.worker.status.playing
    assert any("Paused after" in each.text for each in docx.Document(tmp_path / "eta 0.5.docx").paragraphs)


def test_a_file_is_not_replaced_unasked(export, tmp_path):
    (tmp_path / "eta 0.5.csv").write_text("mine")
    assert export("Weights", tmp_path / "eta 0.5").isVisible()
    assert (tmp_path / "eta 0.5.csv").read_text() == "mine"


def test_scripts_tables_and_pictures_are_saved(export, tmp_path):
    starts = {"a.csv": b"\xef\xbb\xbflayer,", "a.png": b"\x89PNG", "a.svg": b"<?xml", "a.py": b""}
    for entry, name in zip(["Weights", "Save as PNG", "Save as SVG", "NumPy"], starts, strict=True):
        export(entry, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(starts[name])
    assert "import numpy" in (tmp_path / "a.py").read_text(encoding="utf-8")


def test_a_script_that_cannot_repeat_the_run_says_so(user, export, tmp_path):
    export("NumPy", tmp_path / "a.py")
    assert user.notice == "Saved a.py."
    for step in (
        lambda run: run.run_to(Position(2)),
        lambda run: run.change(run.experiment.training, {Weight(0, 0, 0): 2.0}),
    ):
        user.window.worker.send(lambda session, step=step: step(session.run))
    export("MATLAB", tmp_path / "b.m")
    assert user.notice.startswith("Saved b.m. The run was changed on the way. So this script does not train")


def test_a_refusal_is_announced(user, export, tmp_path):
    export("Kept runs", tmp_path / "runs.csv")
    assert "nothing to compare" in user.notice and not list(tmp_path.iterdir())


def test_copies_are_light_in_a_dark_window(user, export):
    user.window.choose(colours="dark")
    user.wait_until(lambda: user.window.theme.card != "#ffffff")
    export("Copy picture", figure=StepView)
    image = QApplication.clipboard().image()
    assert image.width() == 1890 and image.smoothScaled(1, 1).pixelColor(0, 0).lightness() > 235
    export("Copy table")
    assert QApplication.clipboard().text().startswith("epoch\t")
    QApplication.clipboard().clear()


def test_a_report_has_the_chosen_sections_and_the_open_tab(user, export, tmp_path):
    exports = user.window.exports
    user.window.panels.tabs.show("sample-error")
    export("Lab report with")
    boxes = exports.questions.dialog.boxes
    assert boxes["principle"].isChecked() and not boxes["code"].isChecked() and "sweeps" not in boxes
    boxes["principle"].click()
    boxes["code"].click()
    exports.questions.dialog.accept()
    exports.questions.dialog.reject()
    export("Lab report…", tmp_path / "chosen.docx")
    text = " ".join(each.text for each in docx.Document(tmp_path / "chosen.docx").paragraphs)
    assert "Appendix" in text and "Principle" not in text and "Each training sample's squared error" in text


def save_as(user, path):
    exports = user.window.exports
    exports.questions.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    exports.questions.dialog.accept()
    return exports.long.under_way[0]


def test_a_lesson_is_saved_as_slides(user, export, tmp_path):
    user.dataset("moons")
    assert export("Lesson as slides") is None and "no lesson" in user.notice
    user.lesson("by-hand")
    export("Lesson as slides", tmp_path / "a")
    user.wait_until(lambda: user.notice == "Saved a.pptx.")
    assert len(pptx.Presentation(tmp_path / "a.pptx").slides) == 9


def test_an_animation_is_saved_with_the_chosen_options(user, export, tmp_path):
    user.train_to_the_end()
    export("Training as an animation")
    dialog = user.window.exports.questions.dialog
    dialog.seconds.setValue(1)
    dialog.pixels.setValue(320)
    dialog.accept()
    save_as(user, tmp_path / "a.gif")
    user.wait_until(lambda: user.notice == "Saved a.gif.")
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((320, 180), 10)


@pytest.mark.parametrize("share", [0, 400])
def test_a_cancelled_export_leaves_no_file(user, export, tmp_path, share):
    user.train_to_the_end()
    export("Training as an animation")
    user.window.exports.questions.dialog.accept()
    progress = save_as(user, tmp_path / "a.gif")
    if share:
        user.wait_until(lambda: progress.value() >= share)
    progress.findChild(QPushButton).click()
    user.settle()
    assert user.notice == "The export was cancelled." and not user.window.exports.long.under_way
    assert not list(tmp_path.iterdir())
