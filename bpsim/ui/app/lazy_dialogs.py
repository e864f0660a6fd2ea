"""The sweep and homework dialogs, which are imported when they are first wanted."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from bpsim.figures.base.theme import Theme
from bpsim.ui.files.export_menu import FillFigureMenu
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.lazy_dialog import LazyDialog

if TYPE_CHECKING:
    from bpsim.ui.files.homework_dialog import HomeworkDialog
    from bpsim.ui.sweep.dialog import SweepDialog


def lazy_sweep_dialog(window: QWidget, worker: Worker, fill_menu: FillFigureMenu) -> "LazyDialog[SweepDialog]":
    def make(theme: Theme) -> "SweepDialog":
        from bpsim.ui.sweep.dialog import SweepDialog

        return SweepDialog(window, theme, worker, fill_menu)

    return LazyDialog(make)


def lazy_homework_dialog(window: QWidget, worker: Worker, notation: Callable[[], str]) -> "LazyDialog[HomeworkDialog]":
    def make(theme: Theme) -> "HomeworkDialog":
        from bpsim.ui.files.homework_dialog import HomeworkDialog

        return HomeworkDialog(window, theme, worker, notation)

    return LazyDialog(make)
