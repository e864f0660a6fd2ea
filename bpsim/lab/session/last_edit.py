"""Keeps a drag to one change in the run's record."""

from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.session.undo import Drag


class LastEdit:
    def __init__(self) -> None:
        self._before: Record | None = None
        self._after: tuple[object, ...] = ()

    def run_to_edit(self, run: Run, gesture: object) -> Run:
        """`run`, without this drag's last move if nothing has happened since.

        Editing over that move would not do: a replay, which never sees it, must give the same bits.
        """
        if isinstance(gesture, Drag):
            if self._before and self._after == (gesture, run, run.position, len(run.changes)):
                run = Run.resumed(self._before)
            else:
                self._before = run.record()
            self._after = gesture, run, run.position, len(run.changes) + 1
        return run
