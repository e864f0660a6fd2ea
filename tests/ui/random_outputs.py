"""The random user's rare, long moves: exports, predictions, homework and recording a lecture."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tests.ui.ledger import MARK

_NUMBERS = ("0.5", "-1", "1e9", "x", "2001-03")
_SERIES = {
    "{},sales": "{year}-{month:02},{value}",
    "{},year,month,sales": "a,{year},{month},{value}",
    "{},price,sales": "{year}-{month:02}-28,{month},{value}",
    "{}": "{value}",
}


def export(walker):
    """Any entry of the Export menu. It must end in a file or in a message."""
    user, exports = walker.user, walker.user.window.exports
    entries = {each.text(): each for each in user.window.commands.export_menu.actions() if each.text()}
    user.window.status_line.notice.hide()
    entries[walker.any_of(entries)].trigger()
    exports.jobs.wait()
    name = f"export{next(walker.counter)}"
    while dialog := QApplication.activeModalWidget():
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(walker.folder / name))
        dialog.accept()
        exports.jobs.wait()
    exports.long.finish()
    exports.jobs.wait()
    written = list(walker.folder.glob(f"{name}.*"))
    assert written or user.notice
    walker.checks["exported files"] += len(written)
    for path in written:
        path.unlink()


def predict(walker):
    user = walker.user
    dialog = user.window.dialogs.predict.get()
    dialog.begin()
    if dialog.entry.isVisible():
        width = min(walker.random.choice([1, 2, user.snapshot.network.sizes[0]]), 9)
        user.type(dialog.entry, "; ".join(walker.any_of(_NUMBERS) for _cell in range(width)))
        dialog.jobs.wait()
        walker.checks["predictions"] += dialog.save_button.isEnabled()
    dialog.close()


def follow_a_series(walker):
    """A pasted series, and then its true values, with slips."""
    user, name = walker.user, f"{MARK}{next(walker.counter)}"
    header, line = walker.any_of(_SERIES.items())

    def row(step):
        return line.format(year=2015 + step // 12, month=1 + step % 12, value=50 + step * step % 17)

    walker.paste_table("\n".join([header.format(name), *map(row, range(48))]))
    user.settle()
    if user.panels.result_bar.ahead.isVisible():
        user.type(user.panels.result_bar.ahead, walker.any_of(["0", "3"]))
    (dialog := user.window.dialogs.predict.get()).begin()
    for _change in range(8):
        step, change = (
            walker.any_of([-900, 3, 48, 49, 50, 70]),
            walker.any_of(["type", "bare", "paste", "remove", "undo"]),
        )
        if change == "paste":
            QApplication.clipboard().setText("\n".join([header.format(name), row(step), row(step + 1)]))
            dialog.paste()
        elif change in ("type", "bare"):
            user.type(dialog.entry, row(step) if change == "type" else "61")
        else:
            dialog.view.selectRow(0)
            (dialog.remove_button if change == "remove" else dialog.undo_button).click()
        user.wait_until(lambda: not dialog.jobs.busy)
        user.settle()
        walker.checks["predictions"] += dialog.save_button.isEnabled()
    dialog.close()


def set_homework(walker):
    dialog, number = walker.user.window.homework_dialog.get(), next(walker.counter)
    (students := walker.folder / "class.csv").write_text("id\n2001\n2002\n", encoding="utf-8")
    dialog.show_in_front()
    dialog.class_list.setText(str(students))
    dialog.folder.setText(str(folder := walker.folder / f"homework{number}"))
    for box in (dialog.network, dialog.notation):
        box.setCurrentIndex(walker.any_of(range(box.count())))
    dialog.write()
    dialog.jobs.wait()
    walker.checks["homeworks"] += folder.exists()
    dialog.close()


def record_a_step(walker):
    user, words = walker.user, f"{MARK}{next(walker.counter)}"
    user.window.status_line.notice.hide()
    user.press("Ctrl+Shift+A")
    user.window.projects.jobs.wait()
    user.settle()
    editor = user.window.editor_place.editor
    if editor and editor.focusWidget() is editor.form.text and not editor.form.text.toPlainText():
        QTest.keyClicks(editor.form.text, words)
        editor.form.text.clearFocus()
        walker.ledger.made.add(("step", words))
        walker.checks["lecture steps"] += 1
    user.window.lectures.close_editor()


OUTPUTS = {each.__name__: each for each in (export, predict, follow_a_series, set_homework, record_a_step)}
