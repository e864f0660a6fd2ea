"""The window's dialogs. Each is imported and made when it is first wanted, to keep it out of the launch."""

import importlib
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from bpsim.figures.theme import LIGHT, Theme
from bpsim.ui.worker import Worker

_HOMES = {
    "formula": ("formula_dialog", "FormulaDialog"),
    "predict": ("predict_dialog", "PredictDialog"),
    "table": ("table_editor", "TableEditor"),
    "preview": ("import_preview", "ImportPreview"),
    "sweep": ("sweep_dialog", "SweepDialog"),
}


class Dialogs:
    def __init__(self, window: QWidget, worker: Worker, use_import: Callable[[Any], None]) -> None:
        self._window, self._worker, self._use_import, self._theme = window, worker, use_import, LIGHT
        self.made: dict[str, Any] = {}
        self._outdated: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        if name in self._outdated and not self.made[name].isVisible():
            self._outdated.remove(name)
            _finish(old := self.made.pop(name))
            old.deleteLater()
        if name not in self.made:
            module, kind = _HOMES[name]
            make = getattr(importlib.import_module(f"bpsim.ui.{module}"), kind)
            self.made[name] = make(self._window, self._theme, self._use_import if name == "preview" else self._worker)
        return self.made[name]

    def redress(self, theme: Theme) -> None:
        """An open dialog may hold typed work, so it is made again only once it has been closed."""
        self._theme, self._outdated = theme, set(self.made)
        for dialog in self.made.values():
            if hasattr(dialog, "model"):
                dialog.model.theme = theme

    def finish(self) -> None:
        for dialog in self.made.values():
            _finish(dialog)


def _finish(dialog: Any) -> None:
    if hasattr(dialog, "finish"):
        dialog.finish()
    elif hasattr(dialog, "task"):
        dialog.task.finish()
