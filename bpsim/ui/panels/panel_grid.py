"""The four panels: network, result, error and the tabs."""

import functools
from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QSplitter, QWidget

from bpsim.figures.base.legend import Legend, LegendEntry, Scale
from bpsim.figures.base.present_error import SlowEpochErrors
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.diagram import Diagram
from bpsim.figures.network.weight_style import FULL_WEIGHT
from bpsim.figures.results.decision_regions import Regions
from bpsim.figures.results.layer_spaces import LayerSpaces
from bpsim.figures.results.result import ResultPlot, figure_for, score_line
from bpsim.figures.training.error_curve import ErrorCurve
from bpsim.i18n import _, ngettext
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.commands.actions import Actions
from bpsim.ui.data.brush_picker import BrushPicker
from bpsim.ui.files.export_menu import ExportMenu, MakeFigure
from bpsim.ui.panels.network_editor import NetworkEditor
from bpsim.ui.panels.result_bar import ResultBar
from bpsim.ui.tabs.step import StepView
from bpsim.ui.tabs.tab_panel import Tabs
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Card, Readout, button, button_for, column, heading, row, scrolling
from bpsim.ui.widgets.draw_scheduler import DrawScheduler
from bpsim.ui.widgets.style import icon

_GUTTER = 8


def _split(splitter: QSplitter, parts: dict[QWidget, int]) -> QSplitter:
    splitter.setHandleWidth(_GUTTER)
    splitter.setChildrenCollapsible(False)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes([100 * share for share in parts.values()])
    return splitter


def show_score(snapshot: Snapshot, selection: Selection, readout: Readout) -> None:
    """The baseline, which says what the score is worth, matters more than the word before it."""

    def ever_shorter() -> Iterator[str]:
        yield score_line(snapshot)
        yield (short := score_line(snapshot, short=True))
        for text in (short, short.partition(" · ")[0]):
            yield from (text, text.removeprefix(_("Accuracy")).lstrip())

    readout.show_fitting([""] if selection.hides_outputs else ever_shorter())


def shape_line(snapshot: Snapshot) -> str:
    count = snapshot.network.weight_count
    weights = ngettext("{count:,} weight", "{count:,} weights", count).format(count=count)
    return f"{'-'.join(map(str, snapshot.network.sizes))} · {weights}"


class Panels(QSplitter):
    wanted = Signal()
    """A panel or a tab has been asked for."""

    def __init__(
        self, theme: Theme, selection: Selection, worker: Worker, actions: Actions, exports: ExportMenu | None
    ) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.scheduler = DrawScheduler(selection)
        self.network_editor, self.result, self.error_curve = (
            NetworkEditor(theme, selection, worker),
            ResultPlot(theme, selection),
            ErrorCurve(theme, selection),
        )
        self._slow_epochs = SlowEpochErrors(self.error_curve)
        self.tabs = Tabs(theme, selection, self.scheduler)
        for figure, urgency in ((self.result, 1.0), (self.network_editor, 0.9), (self.error_curve, 0.6)):
            self.scheduler.add(figure, urgency)

        self.shape, self.score = Readout("note"), Readout("note", right=True)
        self.brushes = BrushPicker(theme, selection, worker)
        self.result_bar, result = ResultBar(selection, worker), QWidget()
        column(self.result, self.result_bar, parent=result, spacing=3).setStretch(0, 1)
        scale = Legend(theme, selection)
        scale.show_entries([LegendEntry(Scale(_("weight") + f"  −{FULL_WEIGHT:g}"), f"+{FULL_WEIGHT:g}")])
        scale.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        scale.setFixedWidth(scale.natural_width())
        self._scale = scale
        self.chips = {
            "keep": button_for(actions.keep, _("Keep"), "chip"),
            "race": button_for(actions.race, _("Race"), "chip"),
            "sweep": button_for(actions.sweep, role="chip"),
        }
        for action in (actions.keep, actions.race):
            action.triggered.connect(lambda: self.tabs.show("compare"))
        for figure, title in (
            (self.network_editor, _("Network")),
            (self.result, _("Result")),
            (self.error_curve, _("Error")),
        ):
            figure.setAccessibleName(title)
        self.cards = {
            "network": Card([heading(_("Network")), self.shape, scale], scrolling(self.network_editor)),
            "result": Card([heading(_("Result")), self.score, self.brushes], result),
            "error": Card([heading(_("Error")), None, row(*self.chips.values(), spacing=3)], self.error_curve),
            "tabs": Card([self.tabs.header], self.tabs.body),
        }
        for name, card in self.cards.items():
            enlarge = functools.partial(self.enlarge, name)
            help = _("Fill the window with this panel, or go back.")
            card.corner.addWidget(button("", help, "corner", icon("expand", theme.faint), enlarge))
        self.export_menus: dict[str, QMenu] = {}
        network, result, error, tabs = self.cards.values()
        self._rows = [_split(QSplitter(), {network: 50, result: 50}), _split(QSplitter(), {error: 38, tabs: 62})]
        _split(self, dict(zip(self._rows, (54, 46), strict=True)))
        self.enlarged: str | None = None
        self._had_code = False
        self._has_choice = True  # of weights, for which a tab would need the diagram
        self.tabs.changed.connect(lambda: self.enlarged and self._show_cards())
        if exports:
            self._offer_exports(exports)

    def _offer_exports(self, exports: ExportMenu) -> None:
        """Gives each panel a menu to copy or save what it shows."""

        def fill(menu: QMenu, name: str) -> None:
            tab = self.tabs.current
            shown: dict[str, tuple[MakeFigure, str, str | None]] = {
                "network": (Diagram, _("Network"), "weights"),
                "result": (ResultPlot, _("Result"), "samples"),
                "error": (ErrorCurve, _("Error"), "errors"),
                "tabs": (tab.make, _(tab.label), tab.table),
            }
            menu.clear()
            exports.fill_figure_menu(menu, *shown[name])

        for name, card in self.cards.items():
            opener = button(
                "", _("Copy or save this picture."), "corner", icon("share", self.network_editor.theme.faint)
            )
            menu = self.export_menus[name] = QMenu(opener)
            menu.aboutToShow.connect(functools.partial(fill, menu, name))
            opener.setMenu(menu)
            card.corner.insertWidget(0, opener)

    def enlarge(self, name: str | None) -> None:
        """Shows one panel alone, or all again."""
        self.enlarged = None if name == self.enlarged else name
        self._show_cards()
        self.wanted.emit()

    def show_tab(self, name: str) -> None:
        self.tabs.show(name)
        self.wanted.emit()
        if self.enlarged not in (None, "tabs"):
            self.enlarge("tabs")

    def copy_state(self, other: "Panels") -> None:
        """Shows what `other` showed."""
        self.tabs.show(other.tabs.name)
        if isinstance(old_view := other.tabs.figures.get(other.tabs.name), StepView):
            cast(StepView, self.tabs.figures["step"]).index = old_view.index
        self.enlarge(other.enlarged)
        for own, old in zip((self, *self._rows), (other, *other._rows), strict=True):
            own.setSizes([10 * size for size in old.sizes()]) if all(old.sizes()) else None

    def _show_cards(self) -> None:
        shown = set(self.cards) if self.enlarged is None else {self.enlarged}
        if self.enlarged == "tabs" and self.tabs.current.needs_diagram and self._has_choice:
            shown.add("network")
        for name, card in self.cards.items():
            card.setVisible(name in shown)
        for index, part in enumerate(self._rows):
            part.setVisible(not shown.isdisjoint(list(self.cards)[2 * index : 2 * index + 2]))
        self.setSizes([4000, 6000] if self.enlarged else [5400, 4600])

    def draw(self, snapshot: Snapshot) -> None:
        self._slow_epochs.follow(snapshot)
        self.result_bar.follow(snapshot)
        self.tabs.follow(snapshot)
        if self.isHidden():
            return
        if (has_code := bool(self.result.selection.code)) != self._had_code:
            self._had_code = has_code
            if has_code and not self.enlarged and self.tabs.name == "step":  # code needs the window's whole width
                self.enlarge("tabs")
        if isinstance(spaces := self.tabs.figures.get("layers"), LayerSpaces):
            is_plane = figure_for(snapshot.problem, self.result.selection.result_view) is Regions
            spaces.begin_at(int(is_plane and snapshot.network.sizes[0] == 2 and self.enlarged is None))
        self.scheduler.draw(snapshot)
        if self.result.snapshot is snapshot or not self.result.isVisible():
            show_score(snapshot, self.result.selection, self.score)
        has_room = self.cards["network"].width() > 36 * self.network_editor.theme.font_size
        self._scale.setVisible(has_room and not snapshot.problem.dataset.image_shape)
        count = snapshot.network.weight_count
        if self._has_choice != (count > 2):
            self._has_choice = count > 2
            self._show_cards()
        self.shape.show_fitting([line := shape_line(snapshot), line.partition(" · ")[0]])
