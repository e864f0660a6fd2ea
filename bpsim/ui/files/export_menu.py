"""The Export menu, and the menu of each figure: reports, slides, animations, scripts, tables and pictures."""

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bpsim.errors import InputError
from bpsim.export.formats import FORMATS, ProgramFormat
from bpsim.export.saving import save_bytes, save_table, unused
from bpsim.export.tables import TABLES, csv_text, write_csv
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _, language
from bpsim.jobs import JobRunner
from bpsim.lab.blackboard.quantity import Stage, stages
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.commands.actions import Actions
from bpsim.ui.files.export_questions import ExportQuestions
from bpsim.ui.files.long_exports import LongExports
from bpsim.ui.files.prompts import file_name_for
from bpsim.ui.files.sections_dialog import SectionsDialog
from bpsim.ui.tabs.step import StepView
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.style import style_sheet

if TYPE_CHECKING:
    from bpsim.export.pictures import Steps
    from bpsim.export.report.blocks import Block
    from bpsim.export.report.work import Request

Drawn = TypeVar("Drawn")
MakeFigure = Callable[[Theme, Selection], QWidget]
FillFigureMenu = Callable[[QMenu, MakeFigure, str, str | None], None]
SnapshotAction = Callable[[Snapshot], None]


def _present(session: Session) -> Snapshot:
    """With its record, even while it trains."""
    return replace(session.snapshot(), record=session.moment().record)


def _print_figure(make_figure: MakeFigure, snapshot: Snapshot, theme: Theme, selection: Selection) -> QWidget:
    figure, flow = make_figure(theme, selection), selection.flow
    figure.setObjectName("card")
    figure.setStyleSheet(style_sheet(theme) + "#card { border: none; }")  # the application's may be dark
    if isinstance(figure, StepView) and flow and (stage := Stage(flow.kind, flow.layer)) in stages(snapshot.network):
        figure.present(snapshot)
        figure.index = stages(snapshot.network).index(stage)
    return figure


class ExportMenu:
    """For the window's thread. An export shows the run as it was when the export was asked for."""

    def __init__(
        self,
        window: QWidget,
        menu: QMenu,
        worker: Worker,
        selection: Selection,
        announce: Callable[[str, bool], None],
        open_tab: Callable[[], str],
    ) -> None:
        """`open_tab` gives the name of the tab on show."""
        self._window, self._selection, self._announce = window, selection, announce
        self._worker, self.jobs = worker, JobRunner(window)
        self.questions, self._open_tab = ExportQuestions(window, announce), open_tab
        self.long = LongExports(window, self.questions, self._write, announce)
        self._sections: dict[str, bool] = {}
        """Where the user has departed from the usual ones."""
        self._add(menu, _("Lab report…"), self._save_report, ["Ctrl+R"])
        self._add(menu, _("Lab report with chosen sections…"), self._choose_sections)
        self._add(menu, _("Lesson as slides…"), lambda snapshot: self.long.slides(snapshot, worker.status.shelf))
        self._add(
            menu,
            _("Training as an animation…"),
            lambda snapshot: self.long.animation(snapshot, self._name(snapshot, _("Animation"))),
        )
        menu.addSeparator()
        for kind in FORMATS.values():
            if kind.language in (None, language()):
                self._add(menu, _(kind.label) + "…", functools.partial(self._save_program, kind))
        menu.addSeparator()
        for name, table in TABLES.items():
            text = _("{table} as CSV…").format(table=_(table.label))
            self._add(menu, text, functools.partial(self._save_table, name))

    def fill_figure_menu(self, menu: QMenu, make_figure: MakeFigure, title: str, table: str | None) -> None:
        """`table` is a key of `TABLES`."""
        self._add(menu, _("Copy picture"), functools.partial(self._copy_picture, make_figure))
        for text, suffix in ((_("Save as PNG…"), ".png"), (_("Save as SVG…"), ".svg")):
            self._add(menu, text, functools.partial(self._save_picture, make_figure, title, suffix))
        if table:
            menu.addSeparator()
            self._add(menu, _("Copy table"), functools.partial(self._copy_table, table))
            self._add(menu, _("Save table as CSV…"), functools.partial(self._save_table, table))

    def finish(self) -> None:
        """Completes the exports under way. Call it while the worker still runs."""
        self.long.finish()
        self.jobs.wait()
        self.questions.cancel()
        self.jobs.close()
        self.jobs.deleteLater()

    def _add(self, menu: QMenu, text: str, job: SnapshotAction, keys: Sequence[str] = ()) -> None:
        def begin(snapshot: Snapshot) -> None:
            job(snapshot) if snapshot.ready else self._announce(_("Wait for the engine to load."), True)

        Actions.add(menu, text, lambda: self.jobs.run(self._worker.ask(_present), begin), keys)

    def _request(self) -> "Request":
        from bpsim.export.report.work import Request

        return Request(dict(self._sections), (self._open_tab(),), self._selection.choices())

    def _choose_sections(self, snapshot: Snapshot) -> None:
        from bpsim.export.report.sections import SECTIONS, usual_sections
        from bpsim.export.report.work import Work

        def ask(usual: dict[str, bool]) -> None:
            offered = {name: (_(SECTIONS[name].label), self._sections.get(name, on)) for name, on in usual.items()}
            dialog = SectionsDialog(self._window, offered)

            def accepted() -> None:
                self._sections = {name: on for name, on in dialog.ticks.items() if on != usual[name]}
                self._save_report(snapshot)

            self.questions.ask(dialog, accepted)

        request = self._request()
        if record := snapshot.record:
            self.jobs.run(
                lambda _progress: usual_sections(Work.of(record, snapshot.findings, request)), ask, self._refuse
            )

    def _save_report(self, snapshot: Snapshot) -> None:
        from bpsim.export import report

        request = self._request()

        def write(path: str) -> None:
            def draw(blocks: "list[Block]") -> None:
                save = functools.partial(report.save_report, path, blocks)
                self._run_steps(report.draw_figures(blocks), lambda images: self._write(path, lambda: save(images)))

            if record := snapshot.record:
                self.jobs.run(lambda _progress: report.describe(record, snapshot.findings, request), draw, self._refuse)

        self.questions.choose_file(
            self._name(snapshot, _("Lab report")), {".docx": _("Word document"), ".pdf": "PDF"}, write
        )

    def _save_program(self, kind: ProgramFormat, snapshot: Snapshot) -> None:
        def write(path: str) -> None:
            if record := snapshot.record:
                wanted = kind.data_path(record, path)
                data = unused(wanted) if wanted else None  # the dialog has asked about the script's name only
                self._write(path, lambda: kind.save(record, path, data), kind.caveat(record, path, data))

        self.questions.choose_file(kind.stem, {kind.suffix: _(kind.label)}, write)

    def _save_table(self, name: str, snapshot: Snapshot) -> None:
        def write(path: str) -> None:
            self._write(path, lambda: save_table(path, lambda file: write_csv(file, *TABLES[name].cells(snapshot))))

        self.questions.choose_file(self._name(snapshot, _(TABLES[name].label)), {".csv": "CSV"}, write)

    def _copy_table(self, name: str, snapshot: Snapshot) -> None:
        def copy(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._announce(_("Copied the table."), False)

        self.jobs.run(lambda _progress: csv_text(*TABLES[name].cells(snapshot), "\t"), copy, self._refuse)

    def _copy_picture(self, make_figure: MakeFigure, snapshot: Snapshot) -> None:
        from bpsim.export.pictures import as_image

        def copy(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._announce(_("Copied the picture."), False)

        self._run_steps(self._drawn(make_figure, snapshot, as_image), copy)

    def _save_picture(self, make_figure: MakeFigure, title: str, suffix: str, snapshot: Snapshot) -> None:
        from bpsim.export.pictures import as_image, as_svg, png

        def write(path: str) -> None:
            def save(capture: Callable[[QWidget], Drawn], encode: Callable[[Drawn], bytes]) -> None:
                steps = self._drawn(make_figure, snapshot, capture)
                self._run_steps(steps, lambda drawn: self._write(path, lambda: save_bytes(path, encode(drawn))))

            save(as_svg, bytes) if suffix == ".svg" else save(as_image, png)

        self.questions.choose_file(self._name(snapshot, title), {suffix: suffix[1:].upper()}, write)

    def _drawn(
        self, make_figure: MakeFigure, snapshot: Snapshot, capture: Callable[[QWidget], Drawn]
    ) -> "Steps[Drawn]":
        from bpsim.export import pictures

        drawing = pictures.Drawing(functools.partial(_print_figure, make_figure, snapshot), snapshot)
        return pictures.draw(drawing, capture, pictures.without_hover(self._selection))

    def _run_steps(self, steps: "Steps[Drawn]", done: Callable[[Drawn], None]) -> None:
        """Each pause is a job, so the window has its turn and `finish` waits for the rest."""
        from bpsim.export.pictures import PAUSE_SECONDS

        try:
            next(steps)
        except StopIteration as end:
            done(end.value)
        else:
            self.jobs.run(lambda _progress: time.sleep(PAUSE_SECONDS), lambda _nothing: self._run_steps(steps, done))

    def _write(self, path: str, job: Callable[[], None], caveat: str = "") -> None:
        text = " ".join(filter(None, (_("Saved {name}.").format(name=Path(path).name), caveat)))
        self.jobs.run(lambda _progress: job(), lambda _nothing: self._announce(text, bool(caveat)), self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._announce(str(error), True)

    @staticmethod
    def _name(snapshot: Snapshot, title: str) -> str:
        return " - ".join(file_name_for(each, "") for each in (snapshot.experiment.data.title, title))
