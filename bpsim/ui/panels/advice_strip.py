"""The strip that says what is wrong with the run, and offers a fix that it has tested."""

import functools
import html
import time
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame

from bpsim.figures.base.theme import Theme
from bpsim.i18n import _, gap_after, joined
from bpsim.jobs import JobRunner
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.snapshot import Snapshot
from bpsim.progress import Progress
from bpsim.ui.threads.worker import Status, Worker
from bpsim.ui.widgets.basic import button, label, row
from bpsim.ui.widgets.job_bar import JobBar
from bpsim.ui.widgets.style import icon

if TYPE_CHECKING:
    from bpsim.lab.diagnosis import Diagnosis, Remedy

_SETTLE_MILLISECONDS = 400
_YIELD_SECONDS = 0.0005  # between trials, whose Python would otherwise keep the GIL from the window


def _examine(snapshot: Snapshot, _progress: Progress) -> "Diagnosis | None":
    from bpsim.lab.diagnosis import diagnose

    return diagnose(snapshot)


def _try_fixes(diagnosis: "Diagnosis", progress: Progress) -> "tuple[Remedy | None, str]":
    from bpsim.lab.diagnosis import find_remedy, without_remedy

    def yielding(share: float) -> None:
        progress(share)
        time.sleep(_YIELD_SECONDS)

    remedy = find_remedy(diagnosis, yielding)
    return remedy, remedy.evidence if remedy else without_remedy(diagnosis)


class AdviceStrip(QFrame):
    def __init__(self, theme: Theme, worker: Worker) -> None:
        super().__init__()
        self.setObjectName("card")
        self._theme, self._worker = theme, worker
        self.diagnosis: Diagnosis | None = None
        self.remedy: Remedy | None = None
        self.verdict: str | None = None
        """What came of trying the fixes, once that is known."""
        self._status: Status | None = None
        self._subject: tuple[object, ...] | None = None
        self._dismissed: tuple[Experiment, str] | None = None
        self._outdated = False

        mark = label()
        mark.setPixmap(icon("bulb", theme.negative).pixmap(theme.px(18)))
        self.text = label(wrap=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.jobs = JobRunner(self)
        self.job_bar = JobBar(self.jobs, can_cancel=False)
        self.job_bar.setFixedWidth(theme.px(56))
        self.apply = button(
            _("Apply"), _("Start again with this fix. Undo takes it back."), "apply", clicked=self._apply
        )
        self.dismiss = button("", _("Hide this advice."), "quiet", icon("close", theme.muted), self._dismiss)
        parts = mark, self.text, self.job_bar, self.apply, self.dismiss
        row(*parts, parent=self, spacing=theme.px(8), margins=(10, 4, 6, 4)).setStretch(1, 1)
        self.setAccessibleName(_("Advice"))
        self.hide()
        self._settle_timer = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle_timer.timeout.connect(self._examine)

    @property
    def busy(self) -> bool:
        return self._settle_timer.isActive() or self.jobs.busy or self._outdated

    def follow(self, status: Status, hidden: bool = False) -> None:
        if hidden:
            if self._status:
                self._status = self._subject = None
                self._settle_timer.stop()
                self._clear()
        elif status is not self._status:
            self._status = status
            self._on_change(status)
        # Appearing or growing in the middle of a drag would move the plots from under the mouse.
        if self._outdated and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._show()

    def copy_state(self, other: "AdviceStrip") -> None:
        self._dismissed = other._dismissed

    def finish(self) -> None:
        self._settle_timer.stop()
        self.jobs.close()

    def _on_change(self, status: Status) -> None:
        snapshot = status.snapshot
        # Looking back along the timeline changes nothing about the run.
        end = snapshot.future.end.state.position if snapshot.future else snapshot.position
        experiment = snapshot.future.experiment if snapshot.future else snapshot.experiment
        subject = (experiment, snapshot.ready, status.playing or end)
        if subject == self._subject:
            return
        self._subject = subject
        self.jobs.cancel()
        self._settle_timer.stop() if status.playing else self._settle_timer.start()
        if self._dismissed and self._dismissed[0] != experiment:
            self._dismissed = None
        if diagnosis := self.diagnosis:
            same = diagnosis.case.experiment == experiment
            # What was certain beforehand stays on show during the run. Other words stay until there are new ones.
            if status.playing and not (same and diagnosis.case.stop is None):
                self.diagnosis = None
            if not same or not self.diagnosis:
                self.remedy = self.verdict = None
            self._outdated = True

    def _examine(self) -> None:
        if self._status:
            self.jobs.run_instead(functools.partial(_examine, self._status.snapshot), self._diagnosed, self._refused)

    def _diagnosed(self, diagnosis: "Diagnosis | None") -> None:
        if diagnosis and (diagnosis.case.experiment, diagnosis.name) == self._dismissed:
            diagnosis = None
        if not (diagnosis and self.diagnosis and diagnosis.name == self.diagnosis.name):
            self.remedy = self.verdict = None
        self.diagnosis, self._outdated = diagnosis, True
        if diagnosis and self.verdict is None:
            self.jobs.run_instead(functools.partial(_try_fixes, diagnosis), self._tried, self._refused)

    def _tried(self, outcome: "tuple[Remedy | None, str]") -> None:
        (self.remedy, self.verdict), self._outdated = outcome, True

    def _refused(self, _error: Exception) -> None:
        """Advice was not asked for, so settings that cannot be tried are no reason to bother the user."""
        self._tried((None, ""))

    def _show(self) -> None:
        self._outdated = False
        if self.diagnosis:
            more = self.verdict or (_("Trying fixes…") if self.jobs.busy else "")
            style = "font-weight: 600" if self.remedy else f"color: {self._theme.muted}"
            sentence, width = self.diagnosis.sentence, self.fontMetrics().horizontalAdvance
            room = self.width() - self._theme.px(170)  # less the mark and the buttons
            # Where two lines are needed anyway, they read best as a sentence each.
            gap = "<br>" if max(width(sentence), width(more)) < room < width(sentence + more) else gap_after(sentence)
            self.text.setText(f'{html.escape(sentence)}{gap}<span style="{style}">{html.escape(more)}</span>')
            self.text.setAccessibleName(joined(sentence, more))
            self.apply.setVisible(self.remedy is not None)
        self.setVisible(self.diagnosis is not None)

    def _apply(self) -> None:
        from bpsim.lab.diagnosis import apply_remedy

        if self.remedy:
            self._worker.send(apply_remedy, self.remedy)
            self._clear()

    def _dismiss(self) -> None:
        if self.diagnosis:
            self._dismissed = self.diagnosis.case.experiment, self.diagnosis.name
        self._clear()

    def _clear(self) -> None:
        self.jobs.cancel()
        self.diagnosis = self.remedy = self.verdict = None
        self._show()
