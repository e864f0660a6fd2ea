"""The bar along the top: the buttons that run the training, its speed, and the counters."""

import math

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QPushButton

from bpsim.figures.notation import significant
from bpsim.figures.theme import Theme
from bpsim.i18n import _
from bpsim.lab.pace import FLAT_OUT
from bpsim.lab.session import Session
from bpsim.ui.actions import Actions
from bpsim.ui.fields import Slider
from bpsim.ui.style import icon
from bpsim.ui.widgets import Readout, button, column, row, tip
from bpsim.ui.worker import Status, Worker

_STEPS_PER_DECADE, _FLAT_OUT_STEP = 12, 76


def describe_speed(rate: float, rows: int) -> str:
    if rate >= 2 * rows:
        return _("{count:,.0f} epochs/s").format(count=float(f"{rate / rows:.2g}"))
    return _("1 sample/s") if rate < 1.5 else _("{count:,.0f} samples/s").format(count=float(f"{rate:.2g}"))


class Transport(QFrame):
    def __init__(self, theme: Theme, actions: Actions, worker: Worker) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._theme, self._worker, self._playing = theme, worker, False
        lessons = button(" " + _("Lessons"), _("The course's experiments."), "lessons", icon("book", theme.text))
        lessons.setMenu(actions.lessons_menu)
        self.restart, self.new_weights = (
            self._button(actions.restart, "restart"),
            self._button(actions.new_weights, "dice"),
        )
        self.epoch_step, self.sample_step = self._button(actions.epoch), self._button(actions.sample)
        self.train = self._button(actions.train, "play", "train")
        self.train.setFixedWidth(9 * theme.font_size)

        self.speed, self.speed_text = Slider(0, _FLAT_OUT_STEP, _("Speed")), Readout("caption")
        self.speed.setToolTip(tip(_("From one sample a second to flat out. The result is the same at any speed.")))
        self.speed.setMinimumWidth(120)
        self.speed.setMaximumWidth(240)
        self.speed.valueChanged.connect(self._slide)
        self.auto = button(_("Auto"), _("Pace each run to take about 14 seconds."), "chip", clicked=self._toggle_auto)
        self.auto.setCheckable(True)

        width = round(8.6 * theme.font_size)
        self.epoch_caption, self.error_caption = Readout("caption", width), Readout("caption", width - 20)
        self.epoch, self.error = Readout("counter", width), Readout("counter", width - 20)
        layout = row(
            lessons, None, self.restart, self.new_weights, 6, self.train, 6, self.epoch_step, self.sample_step, None,
            column(self.speed_text, self.speed, spacing=1), self.auto, None,
            column(self.epoch_caption, self.epoch, spacing=0), column(self.error_caption, self.error, spacing=0),
            parent=self, margins=(13, 4, 8, 7),
        )  # fmt: skip
        layout.setStretch(10, 1)

    def _button(self, action: QAction, icon_name: str = "", role: str = "") -> QPushButton:
        made = button(role=role, clicked=action.trigger)
        if icon_name:
            made.setIcon(icon(icon_name, self._theme.card if role else self._theme.text))

        def follow() -> None:
            made.setText((" " if icon_name else "") + action.text())
            made.setAccessibleName(action.text())
            made.setToolTip(action.toolTip())
            made.setEnabled(action.isEnabled())

        action.changed.connect(follow)
        follow()
        return made

    def _slide(self, step: int) -> None:
        self._worker.send(
            Session.set_speed, FLAT_OUT if step > _FLAT_OUT_STEP - 3 else 10 ** (step / _STEPS_PER_DECADE)
        )

    def _toggle_auto(self) -> None:
        if self.auto.isChecked():
            self._worker.send(Session.set_speed, None)
        else:
            self._slide(self.speed.value())

    def follow(self, status: Status) -> None:
        """The controls."""
        if status.playing != self._playing:
            self._playing = status.playing
            self.train.setIcon(icon("pause" if status.playing else "play", self._theme.card))
        rate = status.speed
        self.auto.setChecked(status.chosen_speed is None)
        if rate is None:
            pace = _("to suit the run")
            self.speed.follow(self.speed.value() or 2 * _STEPS_PER_DECADE)
        else:
            pace = (
                _("flat out") if rate == FLAT_OUT else describe_speed(rate, status.snapshot.problem.samples.train_rows)
            )
            self.speed.follow(round(min(_FLAT_OUT_STEP, _STEPS_PER_DECADE * math.log10(rate))))
        self.speed_text.setText(_("Speed: {pace}").format(pace=pace))

    def count(self, status: Status) -> None:
        """The counters."""
        snapshot = status.snapshot
        epoch, sample = snapshot.position
        within = _("Epoch + {sample}/{rows}").format(sample=sample, rows=snapshot.problem.samples.train_rows)
        self.epoch_caption.setText(
            within if (sample and status.speed != FLAT_OUT) or (sample and not status.playing) else _("Epoch")
        )
        self.epoch.setText(f"{epoch:,}" if epoch < 10**8 else f"{epoch / 1e6:,.0f} M")
        self.error_caption.setText(snapshot.experiment.training.error_label)
        self.error.setText(significant(snapshot.errors[0]) if snapshot.ready else "–")
