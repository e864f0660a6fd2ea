"""A figure as a lesson's step shows it on the projector: a heading, the figure, and no toolbar."""

from PySide6.QtWidgets import QPushButton, QSizePolicy, QTableView, QWidget

from bpsim.engine.activations import ACTIVATIONS
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.weight_matrices import WeightMatrices
from bpsim.figures.results.result import ResultPlot
from bpsim.figures.results.score_sheet import ScoreSheet
from bpsim.figures.training.error_curve import ErrorCurve
from bpsim.i18n import N_, _, listed
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.lessons.fitted_type import fit_matrices, fit_table, set_type
from bpsim.ui.panels.network_editor import NetworkEditor
from bpsim.ui.panels.panel_grid import shape_line, show_score
from bpsim.ui.panels.result_bar import ResultBar
from bpsim.ui.tabs.compare import CompareTable
from bpsim.ui.tabs.step import StepView
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Card, Readout, heading, keep_room_when_hidden, scrolling

_TITLES = {"network": N_("Network"), "result": N_("Result"), "error": N_("Error")}


def _make(name: str, theme: Theme, selection: Selection, worker: Worker) -> Figure:
    if name == "network":
        editor = NetworkEditor(theme, selection, worker)
        editor.quiet = True
        return editor
    if name in TABS:
        return TABS[name].make(theme, selection)
    return ResultPlot(theme, selection) if name == "result" else ErrorCurve(theme, selection)


class SceneCard(Card):
    def __init__(self, name: str, theme: Theme, selection: Selection, worker: Worker) -> None:
        figure = _make(name, theme, selection, worker)
        title, note = _(_TITLES.get(name) or TABS[name].label), Readout("note", right=True)
        figure.setAccessibleName(title)
        holder: QWidget = figure if name in ("result", "error") else scrolling(figure)
        super().__init__([] if isinstance(figure, StepView) else [heading(title), note], holder)
        self.name, self.figure, self.note, self._theme, self._holder = name, figure, note, theme, holder
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # the scene deals out the room
        self._table: QTableView | None = figure.findChild(QTableView)
        self._fitted_to: object = None
        self.result_bar = ResultBar(selection, worker, leads=False) if name == "result" else None
        if self.result_bar:
            self.header.insertWidget(1, self.result_bar, 1)
            self.header.addStrut(self.result_bar.sizeHint().height())  # or the plot would move as it appears
        self._buttons = figure.findChildren(QPushButton) if isinstance(figure, CompareTable) else []
        for each in self._buttons:
            keep_room_when_hidden(each)
        if isinstance(figure, StepView):
            figure.present_to_class()

    def follow(self, snapshot: Snapshot) -> None:
        self._fit_type()
        self._reveal_controls(snapshot)
        if self.name == "network":  # the editor's own labels are out of sight
            functions = dict.fromkeys(_(ACTIVATIONS[name].label) for name in snapshot.network.activations)
            self.note.setText(f"{shape_line(snapshot)} · {listed(functions)}")
        elif self.name == "result" and self.figure.snapshot is snapshot:
            show_score(snapshot, self.figure.selection, self.note)

    def _reveal_controls(self, snapshot: Snapshot) -> None:
        """They wait for the pointer."""
        for each in self._buttons:
            each.setVisible(self.underMouse() and bool(snapshot.findings.kept))
        if bar := self.result_bar:
            is_in_use = bar.ahead.hasFocus() or bar.label.hasFocus()
            bar.follow(snapshot) if self.underMouse() or is_in_use else bar.hide()
            self.note.setVisible(bar.isHidden())

    def _fit_type(self) -> None:
        figure, table, room, theme = self.figure, self._table, self._holder.size(), self._theme
        if figure.snapshot is None:
            return
        if isinstance(figure, WeightMatrices):
            wanted = room, figure.width(), figure.snapshot.untrained, figure.selection.digits
            if wanted != self._fitted_to:
                fit_matrices(figure, theme, figure.snapshot, room)
                self._fitted_to = wanted
        elif isinstance(figure, NetworkEditor):
            is_roomy = room.width() > theme.px(200) * len(figure.snapshot.network.sizes)
            set_type(figure, theme, theme.px(16 if is_roomy else 13))
        elif isinstance(figure, ResultPlot) and isinstance(figure.current, ScoreSheet):
            set_type(figure.current, theme, max(theme.font_size, room.width() // 42))
        elif table and self._table_state(table) != self._fitted_to:
            fit_table(table, theme, table.size())
            self._fitted_to = self._table_state(table)

    def _table_state(self, table: QTableView) -> object:
        """A table sets its own widths for new contents."""
        shape = table.model().rowCount(), table.horizontalHeader().length()
        return table.size(), shape, self.figure.unfinished, self.figure.selection.moving or self.figure.snapshot
