"""Asks what an animation should show, for how long and how large."""

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QGridLayout, QSpinBox, QWidget

from bpsim.export.animation.options import FIGURE_LABELS, MOST_FIGURES, SECONDS, WIDTHS, AnimationOptions
from bpsim.i18n import _
from bpsim.ui.files.export_questions import save_or_cancel

_COLUMNS = 3


class AnimationDialog(QDialog):
    def __init__(self, parent: QWidget, options: AnimationOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Animation"))
        form, grid = QFormLayout(self), QGridLayout()
        buttons, self._save = save_or_cancel(self, _("Save the animation…"))
        self.boxes = {name: QCheckBox(_(text)) for name, text in FIGURE_LABELS.items()}
        for index, (name, box) in enumerate(self.boxes.items()):
            box.setChecked(name in options.figures)
            box.toggled.connect(self._enable)
            grid.addWidget(box, *divmod(index, _COLUMNS))
        self.seconds, self.pixels = QSpinBox(), QSpinBox(singleStep=160)
        for field, limits, value in ((self.seconds, SECONDS, options.seconds), (self.pixels, WIDTHS, options.width)):
            field.setRange(*limits)
            field.setValue(round(value))
        form.addRow(_("Up to {most} figures").format(most=MOST_FIGURES), grid)
        form.addRow(_("Length in seconds"), self.seconds)
        form.addRow(_("Width in pixels"), self.pixels)
        form.addRow(buttons)
        self._enable()

    @property
    def options(self) -> AnimationOptions:
        return AnimationOptions(self._ticked(), self.seconds.value(), self.pixels.value())

    def _ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]

    def _enable(self) -> None:
        count = len(self._ticked())
        self._save.setEnabled(count > 0)
        for box in self.boxes.values():
            box.setEnabled(box.isChecked() or count < MOST_FIGURES)
