"""The few settings that a demonstration needs, in one row. In projector mode it stands in for the sidebar."""

from PySide6.QtWidgets import QFrame, QWidget

from bpsim.data.builtin import DATASETS
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.experiments.choices import Choices
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.session.session import Session
from bpsim.ui.panels.extras_row import ExtrasRow
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import column, px, row
from bpsim.ui.widgets.setting_fields import Choice, make_field


class DatasetChoice(Choice):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.setAccessibleName(_("Dataset"))
        self.setFixedWidth(px(92))
        for name, entry in DATASETS.items():
            self.addItem(_(entry.label), name)
        self.activated.connect(lambda index: worker.send(Session.load, dataset=self.itemData(index)))

    def follow(self, experiment: Experiment) -> None:
        self.setPlaceholderText(_("Your own"))
        self.setCurrentIndex(self.findData(experiment.data.dataset))


class ProjectorBar(QFrame):
    def __init__(self, theme: Theme, worker: Worker, pace: QWidget) -> None:
        super().__init__()
        self.setObjectName("transport")
        self.dataset = DatasetChoice(worker)
        self.fields = {name: make_field(name, worker, in_a_row=True) for name in ("method", "eta", "momentum")}
        self.extras = ExtrasRow(theme, worker)
        self._pace = pace
        self._row = row(self.dataset, *self.fields.values(), None, pace, spacing=px(10))
        self._column = column(self._row, self.extras, parent=self, spacing=2, margins=(13, 3, 8, 4))
        self._row.setStretchFactor(pace, 4)

    def resizeEvent(self, _event: object) -> None:
        self._place_extras()

    def _place_extras(self) -> None:
        """They take a row from the figures only if they do not fit beside the settings."""
        controls = [each for each in (self.dataset, *self.fields.values(), self._pace) if not each.isHidden()]
        spare = self.width() - sum(each.sizeHint().width() + px(10) for each in controls) - px(70)
        fits, is_beside = self.extras.one_row_width <= spare, self._row.indexOf(self.extras) >= 0
        self.extras.setMinimumWidth(self.extras.one_row_width if fits else 0)
        if fits != is_beside:
            (self._row if is_beside else self._column).removeWidget(self.extras)
            self._row.insertWidget(1 + len(self.fields), self.extras) if fits else self._column.addWidget(self.extras)

    def reveal(self, name: str) -> QWidget | None:
        return self.dataset if name == "dataset" else self.fields.get(name)

    def follow(self, experiment: Experiment, _choices: Choices) -> None:
        self.extras.follow(experiment)
        self.dataset.follow(experiment)
        for field in self.fields.values():
            field.follow(experiment)
        self._place_extras()
