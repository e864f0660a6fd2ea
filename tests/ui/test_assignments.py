"""Assignments that students publish, done in the real window from the files as they are to the report."""

import re

import docx
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from tests.handwritings import TUNING, drawings
from tests.shared_files import shared_file
from tests.ui.data.test_own_data import finish, press
from tests.ui.driving import LEFT, PLAIN
from tests.ui.panels.test_drawing_pad import share_read


class Student:
    """Counts its actions: a drop, a click, a pick from a menu, or typing into one field."""

    def __init__(self, user, folder):
        self.user, self.folder, self.actions = user, folder, 0

    def drop(self, *names, on=None):
        data, window = QMimeData(), self.user.window
        data.setUrls(
            [QUrl.fromLocalFile(str(shared_file(name if "/" in name else f"coursework/{name}"))) for name in names]
        )
        (on or window).dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        finish(self.user, on or window.data_strip)
        self.actions += 1

    def columns(self, test_sheet=False, **roles):
        preview = self.user.window.dialogs.preview.get()
        if not preview.isVisible():
            self.click(self.user.window.data_strip.review)
        if test_sheet:
            self.user.choose(preview.choices["test_sheet"], 1)
            finish(self.user, preview)
            self.actions += 1
        for role, text in roles.items():
            preview.picked.clear()
            QTest.keyClicks(preview.picked, text)
            press(self.user, preview, role)
            finish(self.user, preview)
            self.actions += 2
        self.click(preview.apply)

    def click(self, button):
        self.user.click(button)
        self.actions += 1

    def type(self, entry, text):
        self.user.type(entry, text)
        self.actions += 1

    def set(self, **settings):
        self.actions += len(settings) + any(not self.user.fields[name].isVisible() for name in settings)
        self.user.set(**settings)

    def hidden(self, count):
        self.type(self.user.network_editor.headers[1].count, str(count))

    def train(self):
        self.user.train_to_the_end()
        self.actions += 1
        return self.user.snapshot.scores

    def predict(self, name, part=None):
        self.user.press("Ctrl+P")
        dialog = self.user.window.dialogs.predict.get()
        self.drop(name, on=dialog)
        if part:
            self.user.choose(dialog.part, dialog.part.findText(part))
            finish(self.user, dialog)
        dialog.close()
        self.actions += 2 + bool(part)
        return self.user.snapshot.outlook.outputs

    def sweep(self, values=None, seeds=None, folds=None):
        self.click(self.user.panels.chips["sweep"])
        dialog = self.user.window.sweep_dialog.get()
        first = dialog.form.dimensions[0]
        if values is None:
            self.user.choose(first.setting, 0)
            self.actions += 1
        for entry, text in ((first.values, values), (dialog.form.seeds, seeds), (dialog.form.folds, folds)):
            if text:
                entry.setText(str(text))
                self.actions += 1
        self.click(dialog.run_button)
        return self.finished_sweep(dialog)

    def finished_sweep(self, dialog):
        self.user.wait_until(lambda: dialog.results.sweep and dialog.results.sweep.complete and not dialog.running, 120)
        dialog.close()
        self.actions += 1
        return dialog.results.sweep

    def report(self, most_actions):
        """Its text, with a line for each paragraph and each row of a table."""
        exports, path = self.user.window.exports, self.folder / "report.docx"
        self.user.press("Ctrl+R")
        exports.jobs.wait()
        exports.questions.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        exports.questions.dialog.accept()
        exports.jobs.wait()
        assert self.actions + 2 <= most_actions, self.actions + 2
        document = docx.Document(path)
        rows = [" | ".join(cell.text for cell in row.cells) for table in document.tables for row in table.rows]
        return "\n".join([*(each.text for each in document.paragraphs), *rows])


@pytest.fixture
def student(user, tmp_path):
    return Student(user, tmp_path)


def test_highway_traffic(student):
    student.drop("highway.csv")
    student.columns(Targets="5-6", Ignore="1")
    assert student.train()["train"].r2 > 0.95
    passengers = student.predict("highway_new.csv")[:, 0]
    assert 50_000 < passengers[0] < passengers[1] < 70_000
    text = student.report(13)
    assert re.search(r"2011 \|", text) and text.count("True and predicted") >= 2


def test_octane(student):
    student.drop("data_Octane.mat")
    student.set(split="ordered", test=10, method="lm")
    student.hidden(10)
    test = student.train()["test"]
    assert student.user.snapshot.network.sizes == (401, 10, 1) and test.rows == 10 and test.r2 > 0.8
    octane = student.predict("data_Octane.mat", "new_X")
    assert ((octane > 82) & (octane < 91)).all()
    text = student.report(13)
    assert "True and predicted" in text and "MAE" in text and "Predictions" in text


def test_load_with_a_genetic_start(student):
    student.drop("load.xlsx")
    student.columns(test_sheet=True, Ignore="4-102", Targets="60")
    student.hidden(4)
    student.set(init="ga")
    assert student.train()["test"].mape < 0.2 and student.user.snapshot.network.sizes == (3, 4, 1)
    student.user.window.commands.compare_starts.trigger()
    student.actions += 1
    assert len(student.finished_sweep(student.user.window.sweep_dialog.get()).cells) == 3
    text = student.report(16)
    assert "fitness by generation" in text and "MAPE" in text and "mean ± SD" in text and "by tournament" in text


def test_concrete(student):
    student.drop("public/concrete_data.mat")
    assert student.train()["test"].r2 > 0.85
    student.click(student.user.panels.result_bar.views["samples"])
    student.click(student.user.panels.result_bar.relative)
    text = student.report(6)
    assert "True and predicted" in text and "MAPE" in text


def test_futures(student):
    student.drop("futures.csv")
    student.columns(Ignore="2-7", Targets="5")
    student.set(lags=15)
    test = student.train()["test"]
    problem = student.user.snapshot.problem
    assert problem.dataset.inputs.shape[1] == 15 and test.baseline_name == "no change"
    assert problem.dataset.times[problem.split.test].min() > problem.dataset.times[problem.split.train].max()
    assert "True and predicted" in student.report(11)


def test_airline_passengers(student):
    student.drop("airline-passengers.csv")
    assert student.train()["test"].rmse < 22
    student.type(student.user.panels.result_bar.ahead, "12")
    assert student.user.snapshot.outlook.outputs.max() > 622  # the highest month so far
    assert "1961-12" in student.report(5)


def test_speech_features(student):
    student.drop(*(f"data{number}.mat" for number in range(1, 5)))
    student.columns(Targets="1")
    student.hidden(25)
    assert student.train()["test"].accuracy > 0.87 and student.user.snapshot.network.sizes == (24, 25, 4)
    assert "Recall" in student.report(9)


def test_watermelon(student):
    student.drop("public/watermelon3_gbk.txt")
    student.set(method="gd", batch_size=1)
    epochs = []
    for _turn in range(2):
        student.train()
        epochs.append(student.user.snapshot.position.epoch)
        assert student.user.snapshot.stop_reason == "goal"
        student.click(student.user.panels.chips["keep"])
        if len(epochs) == 1:
            student.click(student.user.training_bar.restart)
            student.set(batch_size="all")
    assert epochs[0] < 300 and epochs[1] > 10 * epochs[0]
    assert "errors of the kept runs" in student.report(11)


def test_iris_with_a_given_split(student):
    student.drop("Iris-train.txt", "Iris-test.txt")
    (cell,) = student.sweep(seeds=10).cells
    assert len(cell.experiment.problem.split.test) == 75 and np.mean([each.test_score for each in cell.trials]) > 0.93
    assert re.search(r"9\d\.\d% ± \d", student.report(8))


def test_choosing_the_hidden_size(student):
    student.drop("public/concrete_data.mat")
    sweep = student.sweep("3:12", seeds=1, folds=5)
    assert [cell.settings["hidden"] for cell in sweep.cells] == [(size,) for size in range(3, 13)]
    assert "Cross-validated R²" in student.report(9)


def has_pictures_of_samples_and_mistakes(student, text):
    document = docx.Document(student.folder / "report.docx")
    wrong = round((1 - (test := student.user.snapshot.scores["test"]).accuracy) * test.rows)
    assert (
        re.search(rf"misread images: {wrong} of|of the {wrong} misread images", text) and "Training images of" in text
    )
    assert len(document.inline_shapes) >= 5  # with the confusion matrix, the network and the error
    return f"{test.accuracy:.1%}" in text


def test_semeion_digits(student):
    student.drop("semeion.data")
    assert student.train()["test"].accuracy > 0.89
    dataset = student.user.snapshot.problem.dataset
    assert dataset.image_shape == (16, 16) and dataset.classes == tuple("0123456789")
    assert share_read(student.user, drawings(TUNING, 1)) >= 0.8
    assert has_pictures_of_samples_and_mistakes(student, student.report(4))


def test_mnist(student):
    student.drop("t10k-images-idx3-ubyte.gz")
    assert student.train()["test"].accuracy >= 0.935 and len(student.user.snapshot.problem.dataset) == 10_000
    assert share_read(student.user, drawings(TUNING, 1)) >= 0.9
    assert has_pictures_of_samples_and_mistakes(student, student.report(4))


def test_mnist_from_a_table_whose_label_is_first(student):
    student.drop("mnist_train_100.csv")
    assert 0.4 < student.train()["test"].accuracy < 1
    assert student.user.snapshot.problem.dataset.image_shape == (28, 28)
    assert has_pictures_of_samples_and_mistakes(student, student.report(4))
