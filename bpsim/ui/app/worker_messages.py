"""Shows the notices, refusals and faults that the worker has queued."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from bpsim.errors import InputError
from bpsim.i18n import joined
from bpsim.lab.work.shelf import ShelfFull
from bpsim.ui.app.crash_report import FaultReporter
from bpsim.ui.files.prompts import ask_for_room
from bpsim.ui.threads.worker import Worker


def show_messages(
    window: QWidget,
    worker: Worker,
    announce: Callable[[str, bool], None],
    faults: FaultReporter,
    open_shelf: Callable[[], None],
) -> None:
    notices = []
    while not worker.notices.empty():
        notices.append(worker.notices.get())
    if notices:
        announce(joined(*notices[-2:]), False)
    while not worker.problems.empty():
        match problem := worker.problems.get():
            case ShelfFull():
                ask_for_room(window, str(problem), open_shelf)
            case InputError():
                announce(str(problem), True)
            case _:
                faults.report(problem)
