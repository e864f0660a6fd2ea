"""The datasets as thumbnails."""

import functools

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from bpsim.data.builtin import DATASET_GROUPS, DATASETS
from bpsim.figures.base.theme import Theme
from bpsim.figures.results.dataset_thumbnails import builtin_thumbnail
from bpsim.i18n import _
from bpsim.lab.session.session import Session
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, column, row, tip

_COLUMNS, _SIDE = 5, 36


class DatasetPicker(QWidget):
    """One group at a time. A thumbnail is drawn when it is first shown."""

    def __init__(self, theme: Theme, worker: Worker) -> None:
        super().__init__()
        self._theme, self._dataset, self._group = theme, "", ""
        self.chips = {
            title: button(_(title), "", "chip", clicked=functools.partial(self.show_group, title))
            for title in DATASET_GROUPS
        }
        self.buttons = {name: QToolButton(self) for name in DATASETS}
        for name, each in self.buttons.items():
            each.setObjectName("thumbnail")
            each.setText(_(DATASETS[name].label))
            each.setToolTip(tip(_(DATASETS[name].help)))
            each.setIconSize(QSize(theme.px(_SIDE), theme.px(_SIDE)))
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            each.setFixedSize(theme.px(275) // _COLUMNS, theme.px(_SIDE + 24))
            each.clicked.connect(worker.sender(Session.load, dataset=name))
        for checkable in (*self.chips.values(), *self.buttons.values()):
            checkable.setCheckable(True)
        self._row = row(None, spacing=0)
        column(row(*self.chips.values(), None, spacing=3), self._row, parent=self, spacing=4)
        self.show_group(next(iter(DATASET_GROUPS)))

    def show_group(self, group: str) -> None:
        self._group, names = group, DATASET_GROUPS[group]
        for title, chip in self.chips.items():
            chip.setChecked(title == group)
        for each in self.buttons.values():
            each.hide()
            self._row.removeWidget(each)
        for place, name in enumerate(names):
            if self.buttons[name].icon().isNull():
                side, ratio = self._theme.px(_SIDE), max(2, self.devicePixelRatioF())
                self.buttons[name].setIcon(QIcon(builtin_thumbnail(name, self._theme, side, ratio)))
            self._row.insertWidget(place, self.buttons[name])
            self.buttons[name].show()

    def follow(self, dataset: str | None) -> None:
        if dataset and dataset != self._dataset and dataset not in DATASET_GROUPS[self._group]:
            self.show_group(next(title for title, names in DATASET_GROUPS.items() if dataset in names))
        self._dataset = dataset or ""
        for name, each in self.buttons.items():
            each.setChecked(name == dataset)
