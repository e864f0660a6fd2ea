"""Asks what an export needs to know, one dialog at a time, while the window stays alive behind it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QPushButton, QWidget

from bpsim.i18n import _
from bpsim.ui.files.prompts import documents_folder
from bpsim.ui.widgets.appearance import stored


def save_or_cancel(dialog: QDialog, text: str) -> tuple[QDialogButtonBox, QPushButton]:
    """A dialog's row of buttons, and the one that accepts it."""
    buttons = QDialogButtonBox()
    save = buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)
    buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons, save


class ExportQuestions:
    def __init__(self, window: QWidget, announce: Callable[[str, bool], None]) -> None:
        self._window, self._announce = window, announce
        self.dialog: QDialog | None = None
        """The one that is open."""

    def ask(self, dialog: QDialog, accepted: Callable[[], None]) -> None:
        def closed(code: int) -> None:
            self.dialog = None
            dialog.deleteLater()
            if code:
                accepted()

        self.dialog = dialog
        dialog.finished.connect(closed)
        dialog.open()

    def choose_file(self, stem: str, kinds: dict[str, str], then: Callable[[str], None]) -> None:
        """`kinds` has a label for each suffix."""
        filters = {f"{label} (*{suffix})": suffix for suffix, label in kinds.items()}
        dialog = QFileDialog(self._window, _("Export"), str(stored().value("export_folder", str(documents_folder()))))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(filters))
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.selectFile(stem + next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters.get(chosen, "")))

        def accepted() -> None:
            path = Path(dialog.selectedFiles()[0])
            stored().setValue("export_folder", str(path.parent))
            if path.suffix.lower() not in kinds:
                # Qt takes the .5 of "eta 0.5" for a suffix, so it has not asked about the file that would be replaced.
                stem, suffix = path.name, f".{dialog.defaultSuffix()}"
                if (path := path.with_name(stem + suffix)).exists():
                    return self.choose_file(stem, {suffix: kinds[suffix]}, then)
            self._announce(_("Writing {name}…").format(name=path.name), False)
            then(str(path))

        self.ask(dialog, accepted)

    def cancel(self) -> None:
        if self.dialog:
            self.dialog.reject()
