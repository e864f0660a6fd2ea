"""Asks which sections a report should hold."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from bpsim.i18n import _
from bpsim.ui.files.export_questions import save_or_cancel


class SectionsDialog(QDialog):
    def __init__(self, parent: QWidget, offered: Mapping[str, tuple[str, bool]]) -> None:
        """`offered` has each section's label, and whether it starts ticked."""
        super().__init__(parent)
        self.setWindowTitle(_("Sections of the report"))
        grid, rows = QGridLayout(self), (len(offered) + 1) // 2
        buttons, save = save_or_cancel(self, _("Save the report…"))
        self.boxes: dict[str, QCheckBox] = {}
        for index, (name, (label, ticked)) in enumerate(offered.items()):
            box = self.boxes[name] = QCheckBox(label)
            box.setChecked(ticked)
            box.toggled.connect(lambda: save.setEnabled(any(self.ticks.values())))
            grid.addWidget(box, index % rows, index // rows)
        grid.addWidget(buttons, rows, 0, 1, 2)

    @property
    def ticks(self) -> dict[str, bool]:
        return {name: box.isChecked() for name, box in self.boxes.items()}
