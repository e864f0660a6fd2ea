"""A chip for each thing that is on beyond plain backpropagation. A click switches it off."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from bpsim.figures.base.theme import Theme
from bpsim.i18n import _, joined
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.extras import EXTRAS, extras_of
from bpsim.lab.session.session import Session
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, px
from bpsim.ui.widgets.style import icon


class ExtrasRow(QWidget):
    """The chips wrap like words."""

    def __init__(self, theme: Theme, worker: Worker) -> None:
        super().__init__()
        self.chips: dict[str, QPushButton] = {}
        for name, extra in EXTRAS.items():
            help = joined(_(SETTINGS[name].help), _("Click to switch it off."))
            switch_off = worker.sender(Session.change, **{name: extra.off})
            chip = self.chips[name] = button("", help, "extra", icon("close", theme.muted), switch_off)
            chip.setIconSize(QSize(px(11), px(11)))
            chip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
            chip.setParent(self)
        self._labels: dict[str, str] = {}
        self.hide()

    def follow(self, experiment: Experiment) -> None:
        if (labels := extras_of(experiment)) != self._labels:
            self._labels = labels
            self._arrange()
            self.setVisible(bool(labels))

    @property
    def one_row_width(self) -> int:
        return sum(self.chips[name].sizeHint().width() + px(4) for name in self._labels)

    def resizeEvent(self, _event: object) -> None:
        self._arrange()

    def _arrange(self) -> None:
        x = y = height = 0
        for name, chip in self.chips.items():
            chip.setVisible(name in self._labels)
            if name in self._labels:
                chip.setText(self._labels[name])
                chip.setAccessibleName(self._labels[name])
                chip.adjustSize()
                if x and x + chip.width() > self.width():
                    x, y = 0, y + chip.height() + px(4)
                chip.move(x, y)
                x, height = x + chip.width() + px(4), y + chip.height()
        self.setFixedHeight(height)
