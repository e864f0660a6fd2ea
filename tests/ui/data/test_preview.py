"""Questions, ranges of columns, names and several files, through the real window."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from bpsim.ui.data.rename_dialog import RenameDialog
from tests.data.reading.files import xlsx
from tests.ui.data.test_own_data import drop, finish, press
from tests.ui.driving import LEFT, PLAIN

ROWS = [[n / 7, n * n % 11 / 2, n % 5 + 0.5, n % 7 + 0.5, ("cat", "dog")[n % 2]] for n in range(30)]
PETS = "a,b,c,d,pet\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def table(user):
    return user.window.data_strip._worker.status.snapshot.experiment.data.table


def preview_of(user):
    user.window.data_strip.show_preview()
    return user.window.data_strip._dialogs.preview.get()


def use(user, dialog):
    finish(user, dialog)
    press(user, dialog, "Use this data")
    user.settle()
    return table(user)


def test_a_question_opens_the_preview_and_a_choice_settles_it(user):
    drop(user, "a,b,y\n" + "".join(f"{n / 7},{n * n % 11}.5,{2.5 * (n == 3)}\n" for n in range(30)))
    preview = user.window.data_strip._dialogs.preview.made
    assert preview.isVisible() and "same in nearly every row" in preview.question.text() and table(user) is None
    preview.view.selectColumn(1)
    press(user, preview, "Targets")
    finish(user, preview)
    assert preview.question.isHidden()
    assert [each.name for each in use(user, preview).with_role("target")] == ["b"]


def test_a_range_of_columns_gets_a_role_at_once(user):
    drop(user, PETS)
    preview = preview_of(user)
    QTest.keyClicks(preview.picked, "3-4")
    press(user, preview, "Targets")
    assert [each.role for each in use(user, preview).columns] == ["input", "input", "target", "target", "input"]


def test_columns_and_classes_are_renamed(user):
    drop(user, PETS)
    preview = preview_of(user)
    preview.view.selectColumn(4)
    press(user, preview, "Rename…")
    dialog = preview.findChild(RenameDialog)
    for row, name in enumerate(["a", "猫"]):
        dialog.model.setData(dialog.model.index(row, 1), name)
    press(user, dialog, "Rename")
    assert "used twice" in dialog.verdict.text()
    dialog.model.setData(dialog.model.index(0, 1), "animal")
    press(user, dialog, "Rename")
    target = use(user, preview).columns[4]
    assert (target.name, target.categories) == ("animal", ("猫", "dog"))


def test_several_files_are_dropped_and_given_roles(user, tmp_path):
    paths, data = [tmp_path / name for name in ("a.csv", "b.csv", "test.csv")], QMimeData()
    for path in paths:
        path.write_text(PETS)
    data.setUrls(list(map(QUrl.fromLocalFile, paths)))
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    finish(user, user.window.data_strip)
    assert (table(user).rows, table(user).test_rows) == (90, 30)
    preview = preview_of(user)
    preview.files.menu().actions()[2].parent().actions()[-1].trigger()
    assert (use(user, preview).rows, table(user).test_rows) == (60, 0)


def test_a_sheet_is_chosen_for_the_test_rows(user, tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(xlsx({"one": ROWS, "two": ROWS[:4]}))
    drop(user, path)
    preview = preview_of(user)
    preview.choices["test_sheet"].activated.emit(1)
    assert (use(user, preview).rows, table(user).test_rows) == (34, 4)


def test_an_edit_keeps_dates_and_units(user):
    drop(user, "date,w,rate,y\n" + "".join(f"{n}/01/2023,{n % 7} kg,{n}%,{n % 5}.5\n" for n in range(1, 21)))
    before = table(user)
    user.window.data_strip.edit_table()
    editor = user.window.data_strip._dialogs.table.get()
    assert editor.model.cells[2] == ["2023-01-02", "2 kg", "2%", "2.5"]
    after = editor.table()
    assert after.time == before.time == 0 and after.columns[0].day_first
    assert [(c.kind, c.unit, c.values.tolist()) for c in after.columns] == [
        (c.kind, c.unit, c.values.tolist()) for c in before.columns
    ]
