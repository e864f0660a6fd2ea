"""Shares the time of each frame among the figures."""

import time
from dataclasses import dataclass

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.selection import Selection
from bpsim.lab.snapshot import Snapshot

FRAME_MILLISECONDS = 16
_BUDGET = 0.0125  # seconds of drawing in a frame; the rest is for input and the controls


@dataclass
class _Slot:
    figure: Figure
    urgency: float
    shown: object = None
    drawn_at: float = 0.0
    cost: float = 0.0
    """What drawing and painting it have lately taken."""
    drawing: float = 0.0
    broken_for: object = None


class DrawScheduler:
    """Nothing hidden or unchanged is drawn. If a frame has no time for all, they take turns by urgency."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._slots: list[_Slot] = []
        self._subject: object = None

    def add(self, figure: Figure, urgency: float) -> None:
        self._slots.append(_Slot(figure, urgency))

    def _free_hidden(self, snapshot: Snapshot) -> None:
        """Or each closed tab would keep whichever run it showed last."""
        for slot in self._slots:
            for figure in (slot.figure, *slot.figure.findChildren(Figure)):
                if not figure.isVisible() and figure.snapshot is not snapshot:
                    figure.forget()
            if slot.figure.snapshot is None:
                slot.shown = None

    def draw(self, snapshot: Snapshot) -> None:
        now, spent = time.perf_counter(), 0.0
        stale = [
            (slot, scene)
            for slot in self._slots
            if slot.figure.isVisible()
            and slot.broken_for is not snapshot.experiment
            and (
                slot.shown != (scene := (snapshot, self._selection.version, slot.figure.visible_rect()))
                or slot.figure.unfinished
            )
        ]
        for slot, scene in sorted(stale, key=lambda entry: (entry[0].drawn_at - now) * entry[0].urgency):
            figure, waited = slot.figure, now - slot.drawn_at
            if slot.drawing:
                slot.cost += 0.3 * (slot.drawing + figure.paint_seconds - slot.cost)
                slot.drawing = 0.0
            reshaped = figure.snapshot is None or figure.snapshot.untrained is not snapshot.untrained
            too_slow = self._selection.moving and slot.cost > _BUDGET / 2 and waited * slot.urgency < 2.5 * slot.cost
            if not reshaped and (too_slow or (spent and spent + slot.cost > _BUDGET)):
                continue
            started, figure.paint_seconds = time.perf_counter(), 0.0
            slot.shown, slot.drawn_at = scene, now
            # A figure that fails is reported once, and left alone until the experiment changes.
            slot.broken_for = snapshot.experiment
            figure.present(snapshot)
            slot.broken_for = None
            slot.drawing = 0.0 if reshaped else time.perf_counter() - started
            spent += slot.cost
        if (subject := (snapshot.problem, snapshot.network.sizes)) != self._subject:
            self._subject = subject
            self._free_hidden(snapshot)
