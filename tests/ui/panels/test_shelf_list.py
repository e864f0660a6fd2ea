"""Renaming in the shelf's list."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.filing import on_shelf, shelf_rows
from tests.ui.lessons.test_lecture_editor import add


def rename(user, row, name, key=Qt.Key.Key_Return):
    user.click(row.rename)
    QTest.keyClicks(row.name, name)
    QTest.keyClick(row.name, key)
    user.settle()


def test_kept_runs_and_lectures_are_renamed_where_they_are_listed(user):
    user.train_to_the_end()
    user.click(user.panels.chips["keep"])
    add(user, "Words")
    shelf = user.window.shelf.list
    rename(user, shelf_rows(user)[1], "Lucky start")
    rename(user, shelf.rows[0], "Week 3")
    rename(user, shelf.rows[1], "Not this", Qt.Key.Key_Escape)
    assert shelf.isVisible() and [row.title.text() for row in shelf.rows] == ["Week 3", "Lucky start"]
    shelf.close()
    assert [each.name for each in user.snapshot.findings.kept] == ["Lucky start"]
    assert user.window.editor_place.editor.title.text() == "Week 3"


def test_the_button_counts_a_race_once_as_the_list_does(user):
    user.press("F")
    user.press("M")
    user.wait_until(lambda: not user.window.status.playing)
    assert len(user.window.status.shelf) > len(on_shelf(user)) == int(user.window.shelf.text().split()[-1]) == 1
