"""The questions and messages about project files. Names are always shown as plain text."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from bpsim.i18n import _, ngettext
from bpsim.lab.project import SUFFIX

Button, Icon, Role = QMessageBox.StandardButton, QMessageBox.Icon, QMessageBox.ButtonRole


def choose_to_open(window: QWidget, folder: Path) -> Path | None:
    dialog = QFileDialog(window, _("Open a project"), str(folder))
    dialog.setNameFilters([_projects(), _("All files") + " (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def choose_to_save(
    window: QWidget, suggestion: Path, title: str = "", kind: str = "", suffix: str = SUFFIX
) -> Path | None:
    """A project, unless another `kind` of file is named."""
    pattern = f"{kind} (*{suffix})" if kind else _projects()
    dialog = QFileDialog(window, title or _("Save the project"), str(suggestion.parent), pattern)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggestion.name)
    path = _chosen(dialog)
    if path is None or path.suffix.lower() == suffix:
        return path
    # Qt takes the .5 of "eta 0.5" for a suffix, so it has not asked about the file that will be written.
    path = path.with_name(path.name + suffix)
    question = _("“{name}” already exists. Replace it?").format(name=path.name)
    if path.exists() and _ask(window, question, Button.Yes | Button.No, Button.No) != Button.Yes:
        return None
    return path


def documents_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))


def file_name_for(title: str, suffix: str = SUFFIX) -> str:
    """A name that every system allows."""
    stem = re.sub(r"\.[A-Za-z]{3,5}$", "", title)
    stem = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", stem).split())[:60].strip(". ")
    return (stem or _("project")) + suffix


def ask_to_save(
    window: QWidget, name: str, has_file: bool, on_shelf: int, lectures: list[str]
) -> QMessageBox.StandardButton:
    """`lectures` are the titles of those that the project's file does not hold as they now are."""
    if has_file:
        question = _("Save the changes to “{name}”?\n\nIf you do not, they will be lost.")
    elif on_shelf:
        question = ngettext(
            "Save your work as a project?\n\nThe shelf holds {count} piece of it, which would be lost.",
            "Save your work as a project?\n\nThe shelf holds {count} pieces of it, which would be lost.",
            on_shelf,
        )
    else:
        question = _("Save “{name}” as a project?\n\nIt has data, weights or results of your own, which would be lost.")
    lines = [question.format(name=name, count=on_shelf)]
    lines += [_("That includes your lecture “{title}”.").format(title=title) for title in lectures]
    return _ask(window, "\n".join(lines), Button.Save | Button.Discard | Button.Cancel, Button.Save)


def ask_about_changed_file(window: QWidget, text: str) -> str:
    """Returns copy, replace or cancel."""
    box = _box(window, Icon.Warning, text + "\n\n" + _("Replacing it would lose those changes."), Button.Cancel)
    copy, replace = box.addButton(_("Save a copy…"), Role.AcceptRole), box.addButton(_("Replace"), Role.DestructiveRole)
    box.setDefaultButton(copy)
    box.exec()
    box.deleteLater()
    return "copy" if box.clickedButton() is copy else "replace" if box.clickedButton() is replace else "cancel"


def ask_for_room(window: QWidget, text: str, open_shelf: Callable[[], None]) -> None:
    box = _box(window, Icon.Question, text + "\n\n" + _("Nothing has been changed."), Button.Cancel)
    box.addButton(_("Open the shelf"), Role.AcceptRole).clicked.connect(
        lambda: QTimer.singleShot(0, window, open_shelf)
    )
    _show(box)


def complain(window: QWidget, text: str) -> None:
    _show(_box(window, Icon.Warning, text, Button.Ok))


def offer_recovery(window: QWidget, name: str, written: float, answers: tuple[Callable[[], None], ...]) -> None:
    """`answers` are what to do for Recover, Discard and Later."""
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(written))
    text = _("bpsim did not close properly.\n\nYour work on “{name}” was kept, as it was at {when}.")
    box = _box(window, Icon.Information, text.format(name=name, when=when), Button.NoButton)
    recover = box.addButton(_("Recover"), Role.AcceptRole)
    discard, later = box.addButton(_("Discard"), Role.DestructiveRole), box.addButton(_("Later"), Role.RejectRole)
    box.setDefaultButton(recover)
    box.setEscapeButton(later)
    chosen = dict(zip((recover, discard, later), answers, strict=True))
    box.finished.connect(lambda _code: chosen.get(box.clickedButton(), answers[-1])())  # type: ignore[call-overload]
    _show(box)


def _projects() -> str:
    return _("bpsim projects") + f" (*{SUFFIX})"


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def _box(window: QWidget, icon: QMessageBox.Icon, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
    box = QMessageBox(icon, "bpsim", "", buttons, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _ask(
    window: QWidget, text: str, buttons: QMessageBox.StandardButton, default: QMessageBox.StandardButton
) -> QMessageBox.StandardButton:
    box = _box(window, Icon.Question, text, buttons)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def _show(box: QMessageBox) -> None:
    box.setWindowModality(Qt.WindowModality.NonModal)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.show()
