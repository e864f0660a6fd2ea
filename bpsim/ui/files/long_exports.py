"""The Export menu's slides and animations: what is asked before each, and those under way."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog, QWidget

from bpsim.errors import InputError
from bpsim.export.animation.options import AnimationOptions
from bpsim.export.saving import save_bytes
from bpsim.export.slides.source import lessons_in
from bpsim.i18n import _
from bpsim.lab.experiments.lesson import Lesson
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.shelf import Shelf
from bpsim.ui.files.animation_dialog import AnimationDialog
from bpsim.ui.files.export_questions import ExportQuestions
from bpsim.ui.files.prompts import file_name_for

if TYPE_CHECKING:
    from bpsim.export.pictures import LongExport
    from bpsim.ui.files.export_progress import ExportProgress


class LongExports:
    def __init__(
        self,
        window: QWidget,
        questions: ExportQuestions,
        write: Callable[[str, Callable[[], None], str], None],
        announce: Callable[[str, bool], None],
    ) -> None:
        self._window, self._questions, self._write, self._announce = window, questions, write, announce
        self._options = AnimationOptions()
        self._started: list[ExportProgress] = []

    @property
    def under_way(self) -> "list[ExportProgress]":
        return [each for each in self._started if each.under_way]

    def finish(self) -> None:
        while running := self.under_way:
            running[0].jobs.wait()

    def slides(self, snapshot: Snapshot, shelf: Shelf) -> None:
        try:
            held = lessons_in(snapshot.experiment, shelf)
        except InputError as error:
            return self._announce(str(error), True)
        if len(held) == 1:
            return self._save_slides(held[0])
        titles = {f"{number}. {_(each.title)}": each for number, each in enumerate(held, 1)}
        dialog = QInputDialog(self._window)
        dialog.setWindowTitle(_("Export"))
        dialog.setLabelText(_("Make slides of:"))
        dialog.setComboBoxItems(list(titles))
        self._questions.ask(dialog, lambda: self._save_slides(titles[dialog.textValue()]))

    def _save_slides(self, lesson: Lesson) -> None:
        from bpsim.export.slides.deck import slides
        from bpsim.ui.files.slide_views import VIEWS

        stem, kinds = file_name_for(_(lesson.title), ""), {".pptx": "PowerPoint", ".pdf": "PDF"}
        self._questions.choose_file(
            stem, kinds, lambda path: self._start(path, slides(lesson, Path(path).suffix, VIEWS))
        )

    def animation(self, snapshot: Snapshot, stem: str) -> None:
        """Of the whole run, even if the timeline is wound back."""
        from bpsim.export.animation.film import animation
        from bpsim.export.animation.moments import caveat

        dialog = AnimationDialog(self._window, self._options)

        def start(path: str) -> None:
            if record := snapshot.future or snapshot.record:
                self._start(path, animation(record, self._options), caveat(record))

        def accepted() -> None:
            self._options = dialog.options
            self._questions.choose_file(stem, {".gif": "GIF"}, start)

        self._questions.ask(dialog, accepted)

    def _start(self, path: str, export: "LongExport", caveat: str = "") -> None:
        from bpsim.ui.files.export_progress import ExportProgress

        def save(content: bytes) -> None:
            self._write(path, lambda: save_bytes(path, content), caveat)

        self._started = [*self.under_way, ExportProgress(self._window, path, export, save, self._announce)]
