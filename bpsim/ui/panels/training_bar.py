"""The bar along the top: the buttons that run the training, its speed, and the counters."""

import math

from PySide6.QtGui import QAction, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bpsim.figures.base.notation import significant
from bpsim.figures.base.present_error import is_of_last_epoch, present_error
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from bpsim.ui.commands.actions import Actions
from bpsim.ui.threads.worker import Status, Worker
from bpsim.ui.widgets.basic import Readout, button, button_for, column, keep_room_when_hidden, row, tip
from bpsim.ui.widgets.setting_fields import Slider
from bpsim.ui.widgets.style import icon

_STEPS_PER_DECADE, _FLAT_OUT_STEP = 12, 76


def describe_speed(rate: float, rows: int) -> str:
    if rate >= 2 * rows:
        return _("{count:,.0f} epochs/s").format(count=float(f"{rate / rows:.2g}"))
    return _("1 sample/s") if rate < 1.5 else _("{count:,.0f} samples/s").format(count=float(f"{rate:.2g}"))


class Pace(QWidget):
    def __init__(self, theme: Theme, worker: Worker, least_width: int) -> None:
        super().__init__(maximumWidth=theme.px(280))
        self._worker = worker
        self.speed, self.speed_text = Slider(0, _FLAT_OUT_STEP, _("Speed")), Readout("caption")
        self.speed.setToolTip(tip(_("From one sample a second to flat out. The result is the same at any speed.")))
        self.speed.setMinimumWidth(least_width)
        self.speed.valueChanged.connect(self._slide)
        self.auto = button(_("Auto"), _("Pace each run to take about 14 seconds."), "chip", clicked=self._toggle_auto)
        self.auto.setCheckable(True)

        row(column(self.speed_text, self.speed, spacing=1), self.auto, parent=self)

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
        rate = status.speed
        self.auto.setChecked(status.chosen_speed is None)
        if rate is None:
            pace = _("automatic")
            self.speed.follow(self.speed.value() or 2 * _STEPS_PER_DECADE)
        else:
            pace = (
                _("flat out") if rate == FLAT_OUT else describe_speed(rate, status.snapshot.problem.samples.train_rows)
            )
            self.speed.follow(round(min(_FLAT_OUT_STEP, _STEPS_PER_DECADE * math.log10(rate))))
        self.speed_text.setText(_("Speed: {pace}").format(pace=pace))


class TrainingBar(QFrame):
    def __init__(self, theme: Theme, actions: Actions, worker: Worker, projector: QAction, shelf: QWidget) -> None:
        """In projector mode, `pace` is left for the row below."""
        super().__init__()
        self.setObjectName("transport")
        self._theme, self._playing = theme, False
        lessons = button(" " + _("Lessons"), _("Guided experiments."), "lessons", icon("book", theme.text))
        lessons.setMenu(actions.lessons_menu)
        self.restart = button_for(actions.restart, icon=icon("restart", theme.text))
        self.new_weights = button_for(actions.new_weights, icon=icon("dice", theme.text))
        self.epoch_step, self.sample_step = button_for(actions.epoch), button_for(actions.sample)
        self.train = button_for(actions.train, role="train", icon=icon("play", theme.card))
        self.train.setFixedWidth(round(8.6 * theme.font_size))
        self.projector = button_for(projector, "", "quiet", icon("projector", theme.muted))
        self._shortened = {self.restart: actions.restart, self.new_weights: actions.new_weights}

        self.pace = Pace(theme, worker, theme.px(100 if projector.isChecked() else 130))

        digits = QFontMetrics(theme.font(5, bold=True))
        wide, narrow = (digits.horizontalAdvance(text) + 6 for text in ("0,000,000", "0.000000"))
        self.epoch_caption, self.error_caption = Readout("caption", wide), Readout("caption", narrow)
        self.epoch, self.error = Readout("counter", wide), Readout("counter", narrow)
        layout = row(
            lessons, shelf, None, self.restart, self.new_weights, self.train, self.epoch_step, self.sample_step, None,
            *([] if projector.isChecked() else [self.pace, None]),
            column(self.epoch_caption, self.epoch, spacing=0), column(self.error_caption, self.error, spacing=0),
            self.projector, parent=self, margins=(13, 4, 8, 5),
        )  # fmt: skip
        layout.setStretchFactor(self.pace, 2)
        self._shelf, self._roomy_width = shelf, 0
        self.setMinimumWidth(theme.px(600))  # or the window could never get narrow enough to drop the words

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._roomy_width = self._roomy_width or self.minimumSizeHint().width()
        # Where there is room, Train does not move from under the mouse when the shelf appears.
        keep_room_when_hidden(self._shelf, self.width() > self._roomy_width + self._shelf.sizeHint().width())
        for made, action in self._shortened.items():
            made.setProperty("wordless", self.width() < self._roomy_width)
            action.changed.emit()

    def follow(self, status: Status) -> None:
        """The controls."""
        if status.playing != self._playing:
            self._playing = status.playing
            self.train.setIcon(icon("pause" if status.playing else "play", self._theme.card))
        self.pace.follow(status)

    def count(self, status: Status, selection: Selection) -> None:
        """The counters."""
        snapshot = status.snapshot
        epoch, sample = snapshot.position
        rows = snapshot.problem.samples.train_rows
        text = _("Epoch + {sample}/{rows}") if rows < 1000 else _("Epoch + {sample:,}")
        within = text.format(sample=sample, rows=rows)
        self.epoch_caption.setText(
            within if (sample and status.speed != FLAT_OUT) or (sample and not status.playing) else _("Epoch")
        )
        self.epoch.setText(f"{epoch:,}" if epoch < 10**7 else f"{epoch / 1e6:,.1f} M")
        self.error_caption.setText(snapshot.experiment.training.error_label)
        lags, measured = is_of_last_epoch(snapshot), selection.errors_in_epoch
        if snapshot.ready and not selection.hides_outputs:
            self.error.setText(significant(measured[-1][1] if lags and measured else present_error(snapshot)))
        else:
            self.error.setText("–")
        self.error.setToolTip(_("At the end of the last whole epoch.") if lags and not measured else "")
