"""Importing, typing, painting and predicting, through the real window."""

import csv
import io
import itertools
import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from bpsim.data.column import Column
from bpsim.data.table import Table
from bpsim.export import report
from bpsim.export.report.work import Request
from bpsim.figures.base.selection import ERASER
from bpsim.figures.base.theme import LIGHT
from bpsim.figures.results.by_sample import BySample
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.runs.run import Run
from bpsim.lab.session.session import Session
from tests.export.reports import grid
from tests.ui.driving import LEFT, PLAIN, pixel
from tests.ui.filing import answering, save, title

SQUARES = "x,y\n" + "".join(f"{x},{x * x}\n" for x in range(1, 101))
CROPS = "Trial 4\n\nNo;Rain;Soil;Yield\n" + "".join(
    f"{n};{'flood' if n == 3 else f'{n * 7 % 23},5'};{('clay', 'sand', 'dark loam')[n % 3]};{n * 5 % 17},25\n"
    for n in range(1, 31)
)


def drop(user, content, on=None):
    data, on = QMimeData(), on or user.window
    data.setText(content) if isinstance(content, str) else data.setUrls([QUrl.fromLocalFile(content)])
    QApplication.sendEvent(on, QDragEnterEvent(QPoint(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    QApplication.sendEvent(on, QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    finish(user, user.window.data_strip if on is user.window else on)


def finish(user, owner):
    user.wait_until(lambda: not owner.jobs.busy)
    user.settle()


def press(user, dialog, text):
    user.click(next(each for each in dialog.findChildren(QPushButton) if each.text() == text))


def click_cell(dialog, row, column):
    at = dialog.view.visualRect(dialog.model.index(row, column)).center()
    QTest.mouseClick(dialog.view.viewport(), LEFT, pos=at)


def keys(user, dialog, *presses):
    """Each is a shortcut, or else text that is followed by Enter."""
    dialog.activateWindow()
    user.wait_until(dialog.isActiveWindow)
    for each in presses:
        if "+" in each:
            QTest.keySequence(dialog.windowHandle(), each)
        else:
            for letter in each:  # the first opens an editor, which takes the rest
                QTest.keyClicks(QApplication.focusWidget(), letter)
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        user.settle()


def set_theme(user, **looks):
    old = user.window.theme
    user.window.choose(**looks)
    user.wait_until(lambda: user.window.theme is not old)
    user.settle()


def table(user):
    return user.snapshot.experiment.data.table


def preview_of(user, text):
    drop(user, text)
    user.click(user.window.data_strip.review)
    return user.window.dialogs.preview.get()


def editor_of(user):
    user.press("Ctrl+T")
    return user.window.dialogs.table.get()


def predictor_of(user):
    user.press("Ctrl+P")
    return user.window.dialogs.predict.get()


def enter_row(user, dialog, text):
    user.type(dialog.entry, text)
    finish(user, dialog)


def stroke(user, *points):
    user.wait_until(lambda: user.panels.result.snapshot)  # after a change of theme, the new panels come a moment later
    plot = user.panels.result.current.plot
    user.drag(plot, *(pixel(plot, *point) for point in points))


# Importing


def test_drop_a_file_train_and_predict(user, tmp_path):
    (tmp_path / "squares.csv").write_text(SQUARES)
    drop(user, tmp_path / "squares.csv")
    assert user.window.data_strip.summary.text() == "Learns y from x."
    user.train_to_the_end()
    dialog = predictor_of(user)
    enter_row(user, dialog, "50.5")
    assert float(dialog.model.text(0, 0)) == pytest.approx(50.5**2, rel=0.05)


def test_pasted_cells_are_imported_and_a_stray_word_is_reported(user):
    user.paste(CROPS)
    finish(user, strip := user.window.data_strip)
    assert strip.summary.text() == "Learns Yield from Rain, Soil. Ignores No."
    assert strip.details.text().startswith(
        "30 rows. 1 row has gaps, which are filled in. At line 6, column 'Rain', 'flood'"
    )
    assert user.snapshot.problem.dataset.inputs[0, 0] == 7.5


def test_roles_set_in_the_preview_outlast_a_reread_and_a_theme(user):
    preview = preview_of(user, CROPS)
    click_cell(preview, 0, 2)
    user.pick(QApplication.activePopupWidget(), "target")
    finish(user, preview)
    user.choose(box := preview.choices["separator"], box.findData("semicolon"))
    finish(user, preview)
    set_theme(user, colours="dark")
    user.click(preview.apply)
    assert [column.role for column in table(user).columns] == ["ignore", "input", "target", "input"]
    assert set(user.snapshot.problem.dataset.classes) == {"clay", "sand", "dark loam"}


def test_the_header_can_be_changed(user):
    preview = preview_of(user, "400,500,600\n1,5,2\n7,3,9\n4,8,6\n")
    assert table(user).rows == 4
    user.choose(box := preview.choices["header"], box.findData(True))
    finish(user, preview)
    user.click(preview.apply)
    assert (table(user).rows, table(user).columns[0].name) == (3, "400")


def test_confirming_the_preview_keeps_the_training(user):
    preview = preview_of(user, SQUARES)
    user.click(user.training_bar.epoch_step)
    user.click(preview.apply)
    assert user.snapshot.position.epoch == 1


def test_a_lessons_own_rows_bring_no_strip(user):
    user.lesson(next(name for name in lessons() if Experiment.create(lesson=name).data.table))
    assert table(user) is not None and not user.window.data_strip.isVisible()


def test_an_unreadable_file_leaves_the_work_alone(user, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.4")
    drop(user, tmp_path / "paper.pdf")
    preview = user.window.dialogs.preview.get()
    assert preview.isVisible() and "Cannot read paper.pdf" in preview.verdict.text()
    assert not preview.apply.isEnabled() and table(user) is None and not user.window.data_strip.isVisible()


@pytest.mark.parametrize("cancel", [True, False])
def test_a_long_read_can_be_cancelled_and_outlasts_a_theme(user, cancel):
    from bpsim.ui.data.sources import text_source

    arrived = threading.Event()

    def slow_disk(options, progress):
        while not arrived.wait(0.002):
            progress(0.5)
        return text_source(SQUARES)(options, progress)

    user.window.data_strip._read(slow_disk)
    user.wait_until(user.window.data_strip.job_bar.isVisible)
    if cancel:
        user.click(user.window.data_strip.job_bar.cancel_button)
    set_theme(user, colours="dark")
    arrived.set()
    finish(user, user.window.data_strip)
    assert (table(user) is None) == cancel != user.window.data_strip.isVisible()


# Making data


def test_a_typed_truth_table_is_learnt(user):
    editor = editor_of(user)
    press(user, editor, "Add an input")
    press(user, editor, "Fill a truth table")
    click_cell(editor, 1, 3)
    keys(user, editor, *"0110")
    set_theme(user, colours="dark")
    keys(user, editor, *"1001")
    user.click(editor.apply)
    data = user.snapshot.problem.dataset
    assert data.input_names == ("x₁", "x₂", "x₃")
    assert data.inputs.tolist() == list(map(list, itertools.product((0, 1), repeat=3)))
    assert (data.targets[:, 0] == data.inputs.sum(axis=1) % 2).all()
    user.train_to_the_end()
    assert user.snapshot.scores["train"].accuracy == 1


def test_the_editor_loses_nothing(user):
    editor = editor_of(user)
    keys(user, editor, "0.25")
    typed = [list(cells) for cells in editor.model.cells]
    assert typed[1][0] == "0.25"
    press(user, editor, "Clear")
    assert len(editor.model.cells) == 1
    keys(user, editor, "Ctrl+Z")
    editor.close()
    assert editor_of(user).model.cells == typed
    press(user, editor, "Revert")
    assert editor.model.cells[1][0] == "0"


def test_the_editor_takes_a_wider_paste_and_refuses_a_slip(user):
    editor = editor_of(user)
    QApplication.clipboard().setText("".join(f"{n}\t{n % 3}\t{n % 5}\t{'1o' if n == 4 else n * n}\n" for n in range(9)))
    keys(user, editor, "Ctrl+V")
    assert editor.model.roles == ["input", "input", "input", "target"]
    user.click(editor.apply)
    assert editor.verdict.text() == "At line 6, column 'y', '1o' is not a number."
    assert editor.isVisible() and table(user) is None


def test_a_formula_gives_data(user):
    user.pick(user.window.commands.own_data_menu, "From a formula")
    dialog = user.window.dialogs.formula.get()
    user.type(dialog.formula, "2x")
    assert "2*x" in dialog.verdict.text() and not dialog.apply.isEnabled()
    dialog.ranges[0][3].setText("2*pi")
    user.type(dialog.formula, "x1^2 + x2")
    data = user.snapshot.problem.dataset
    assert not dialog.isVisible() and 6 < data.inputs[:, 0].max() < 2 * np.pi
    assert data.targets[:, 0] == pytest.approx(data.inputs[:, 0] ** 2 + data.inputs[:, 1])


def test_painting_and_erasing_while_training(user):
    user.pick(user.window.commands.own_data_menu, "Paint on an empty plane")
    user.set(goal=0)
    user.click(user.training_bar.train)
    user.click(user.panels.brushes.chips[1])
    set_theme(user, colours="dark")
    stroke(user, (-0.8, 0.8), (0.25, 0.8))
    data = user.snapshot.problem.dataset
    assert data.inputs[2:] == pytest.approx(np.c_[np.linspace(-0.8, 0.2, 11), np.full(11, 0.8)], abs=0.01)
    assert data.targets[2:].all() and user.window.status.playing and not user.snapshot.earlier
    assert user.window.status.speed > 10 * len(data), "the automatic speed grows with the data"
    user.click(user.panels.brushes.chips[ERASER])
    stroke(user, (-0.9, 0.8), (0.4, 0.8))
    assert table(user).rows == 2 and user.window.status.playing


def test_a_dab_wakes_a_finished_run_but_not_a_paused_one(user):
    user.click(user.panels.brushes.switch)
    before = user.weights
    stroke(user, (0.5, 0.5))
    assert table(user).rows == 5 and user.weights == before and not user.window.status.playing
    user.set(epochs=5)
    user.train_to_the_end()
    before = user.weights
    stroke(user, (0.2, 0.7))
    user.wait_until(lambda: user.weights != before)


def test_painting_on_imported_data_does_not_move_the_plot(user):
    drop(user, SQUARES)
    user.click(user.panels.brushes.switch)
    place = user.panels.geometry()
    stroke(user, (20, 8000))
    assert table(user).rows == 101 and user.panels.geometry() == place


# Predicting


def test_new_rows_are_matched_by_name_and_keep_their_places(user, tmp_path):
    drop(user, CROPS)
    dialog = predictor_of(user)
    (tmp_path / "new.csv").write_text("soil,备注,RAIN\nsand,甲,3\nrock,乙,4\nclay,丙,5\n", encoding="utf-8")
    drop(user, tmp_path / "new.csv", on=dialog)
    assert "2 of 3 rows" in dialog.verdict.text() and "never saw 'rock'" in dialog.verdict.text()
    dialog.save(str(tmp_path / "out.csv"))
    finish(user, dialog)
    rows = list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text(encoding="utf-8-sig"))))
    assert (rows[0], rows[2]) == (["soil", "备注", "RAIN", "predicted Yield"], ["rock", "乙", "4", ""])
    snapshot = user.snapshot
    sand = [name.endswith("sand") for name in snapshot.problem.dataset.input_names[1:]]
    expected = snapshot.problem.predict(snapshot.network, np.array([[3.0, *sand]]))
    assert float(rows[1][3]) == pytest.approx(expected.item())


def test_rows_can_be_typed_or_pasted_into_the_entry(user):
    drop(user, CROPS)
    dialog = predictor_of(user)
    for text in ("3.5, dark loam", "7", "3.5 clay", "3,5; clay"):
        enter_row(user, dialog, text)
    answers = [dialog.model.text(row, 0) for row in range(dialog.model.rowCount())]
    assert len(answers) == 3 and "—" != answers[0] != answers[1] == answers[2]
    QApplication.clipboard().setText("3.5\tclay\n4\tsand\n")
    keys(user, dialog, "Ctrl+V")
    finish(user, dialog)
    assert (dialog.model.rowCount(), dialog.model.text(0, 0)) == (2, answers[1])
    user.dataset("sine")
    assert dialog.model.rowCount() == 0 and "Rain" not in dialog.verdict.text()


@pytest.mark.parametrize("change", ["neurons", "penalty"])
def test_the_strip_names_the_chosen_network_only_while_it_is_in_use(user, change):
    strip = user.window.data_strip
    strip.import_text("a,b,y\n" + "".join(f"{n % 9},{n // 9},{(n % 9 - 4) * (n // 9 - 4)}\n" for n in range(81)))
    user.wait_until(lambda: not strip.jobs.busy and user.snapshot.experiment.data.table)
    user.settle()
    assert "Cross-validation chose" in strip.details.text()
    user.press("Ctrl+]") if change == "neurons" else user.set(l2=0.00123)
    assert "Cross-validation" not in strip.details.text()


def test_the_values_that_came_next_in_a_series_come_back(user, tmp_path):
    (tmp_path / "sales.csv").write_text("day,sales\n" + "".join(f"2024-01-{n + 1:02},{n * n}\n" for n in range(30)))
    drop(user, tmp_path / "sales.csv")
    for value in ("900", "961"):
        finish(user, dialog := predictor_of(user))
        enter_row(user, dialog, value)
        dialog.close()
    assert user.snapshot.findings.asked.columns[1].texts() == ["900", "961"]


def test_new_rows_keep_their_names_and_are_not_joined_like_a_forecast(user, tmp_path):
    cars = "".join(f"model {chr(65 + n % 26)}{n},{900 + 37 * n % 500},{n * n % 11},{50 - n / 3}\n" for n in range(60))
    (tmp_path / "cars.csv").write_text("name,weight,age,mpg\n" + cars)
    drop(user, tmp_path / "cars.csv")
    dialog = predictor_of(user)
    QApplication.clipboard().setText("name,weight,age\n红旗,1000,3\nbeetle,950,9\n")
    dialog.paste()
    finish(user, dialog)
    dialog.close()
    finish(user, dialog := predictor_of(user))
    enter_row(user, dialog, "1100 4")
    enter_row(user, dialog, "old mini, 700, 30")
    snapshot = user.snapshot
    rows = grid(report.describe(Run(snapshot.experiment).record(), snapshot.findings, Request()), "the new rows")
    assert [row[1] for row in rows] == ["name", "红旗", "beetle", "–", "old mini"]
    figure = BySample(LIGHT)
    figure.present(snapshot)
    assert not figure.panels[0].forecast.isVisible() and figure.panels[0].key.entries[2].text == "new rows"


def test_typing_adds_to_a_files_rows_and_a_wrong_row_can_go(user):
    drop(user, SQUARES)
    dialog = predictor_of(user)
    QApplication.clipboard().setText("x\n2\nmany\n3\n")
    dialog.paste()
    finish(user, dialog)
    click_cell(dialog, 2, 1)
    keys(user, dialog)
    dialog.view.setFocus()
    QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Delete)
    finish(user, dialog)
    for text in ("4", "25,343", "five", "6"):
        enter_row(user, dialog, text)
    assert user.snapshot.findings.asked.columns[0].texts() == ["2", "4", "6"]
    dialog.view.selectAll()
    user.click(dialog.remove_button)
    assert user.snapshot.findings.asked is None and not dialog.save_button.isEnabled()
    press(user, dialog, "Undo")
    finish(user, dialog)
    QApplication.clipboard().setText("x\n7\n8\n")
    dialog.paste()
    finish(user, dialog)
    press(user, dialog, "Undo")
    finish(user, dialog)
    assert user.snapshot.findings.asked.columns[0].texts() == ["2", "4", "6"]


def test_predicted_rows_come_back_with_the_project_and_typing_adds_to_them(user, tmp_path):
    (tmp_path / "squares.csv").write_text(SQUARES)
    drop(user, tmp_path / "squares.csv")
    dialog = predictor_of(user)
    QApplication.clipboard().setText("x,y\n2.5,6.25\n3.5,12.25\n")
    dialog.paste()
    finish(user, dialog)
    dialog.close()
    save(user, tmp_path / "squares")
    user.press("Ctrl+N")
    answering(user, lambda: user.window.open_file(str(tmp_path / "squares.bpsim")))
    finish(user, dialog := predictor_of(user))
    assert dialog.model.rowCount() == 2 and not title(user).endswith("*")
    enter_row(user, dialog, "9")
    assert [each.texts() for each in user.snapshot.findings.asked.columns] == [
        ["2.5", "3.5", "9"],
        ["6.25", "12.25", ""],
    ]


def test_true_values_come_in_batches_and_undo_takes_back_one_change_at_a_time(user):
    drop(user, "month,sales\n" + "".join(f"{2015 + n // 12}-{1 + n % 12:02},{50 + n + n * n % 7}\n" for n in range(60)))
    user.type(user.panels.result_bar.ahead, "2")
    dialog = predictor_of(user)
    for batch in ("2020-01,110\n2020-02,112\n", "2020-03,113\n2020-04,111\n"):
        drop(user, "month,sales\n" + batch, on=dialog)
    enter_row(user, dialog, "117")
    assert dialog.model.found.columns[0][-2:] == ["2020-04", "2020-05"]
    enter_row(user, dialog, "1914-06-01, 119")
    first, _last = user.panels.result.current.panels[0].plot.x_range
    assert list(dialog.model.found.problems) == [5] and first > 0  # the axis still starts after 1970
    dialog.close()
    finish(user, dialog := predictor_of(user))
    for values in (["110", "112", "113", "111", "117"], ["110", "112", "113", "111"], ["110", "112"], []):
        press(user, dialog, "Undo")
        finish(user, dialog)
        assert user.snapshot.findings.asked.columns[1].texts() == [*values, "", ""]
    assert not dialog.undo_button.isVisible()


def test_narrow_plots_keep_the_test_score_and_shorten_long_names(user):
    rows = np.random.default_rng(0).uniform(size=(60, 3))
    names = ["a", "b", "c", "slump", "flow", "Compressive strength after 28 days under water in MPa"]
    table = Table(
        "mixes", tuple(map(Column, names, ["number"] * 6, ["input"] * 3 + ["target"] * 3, [*rows.T, *rows.T**2]))
    )
    user.window.worker.send(Session.load, table=table)
    user.settle()
    user.wait_until(lambda: len(getattr(user.panels.result.current, "panels", ())) == 3)
    QTest.qWait(50)
    panel, score = user.panels.result.current.panels[2], user.snapshot.scores["test"].r2_by_output[2]
    assert panel.key.entries[0].short.endswith(f"test {score:.2f}")
    assert panel.plot.x_axis.labelText.endswith("…") and panel.plot.x_axis.label.boundingRect().width() < panel.width()
