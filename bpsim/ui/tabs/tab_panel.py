"""The views that share the last panel. Each is made when it is first shown."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.network.weight_matrices import WeightMatrices
from bpsim.figures.results.layer_spaces import LayerSpaces
from bpsim.figures.results.paired_answers import PairedAnswers
from bpsim.figures.results.result import figure_for
from bpsim.figures.step.gradient_check import GradientCheck
from bpsim.figures.training.error_landscape import ErrorLandscape
from bpsim.figures.training.error_surface import ErrorSurface
from bpsim.figures.training.sample_errors import SampleErrors
from bpsim.figures.training.search_curve import SearchCurve
from bpsim.figures.training.weight_history import WeightHistory
from bpsim.i18n import N_, _
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.tabs.compare import CompareTable
from bpsim.ui.tabs.samples import SamplesTable
from bpsim.ui.tabs.step import StepView
from bpsim.ui.widgets.basic import button, column, row, scrolling, tip
from bpsim.ui.widgets.draw_scheduler import DrawScheduler


@dataclass(frozen=True)
class Tab:
    make: Callable[[Theme, Selection], Figure]
    label: str
    help: str
    needs_diagram: bool = False
    table: str | None = None
    """The exported table that holds its numbers."""


TABS = {
    "layers": Tab(
        LayerSpaces, N_("Layers"), N_("Each layer's decision lines, and the samples as that layer sees them.")
    ),
    "weights": Tab(
        WeightMatrices, N_("Weights"), N_("Each layer's matrix: a row per neuron, bias first."), table="weights"
    ),
    "step": Tab(StepView, N_("Step"), N_("Take one sample through backpropagation, a layer at a time."), True),
    "gradient": Tab(
        GradientCheck, N_("Gradient"), N_("One weight's gradient: its numerical check and each sample's pull."), True
    ),
    "history": Tab(WeightHistory, N_("History"), N_("The weights over time, and the size of each layer's gradient.")),
    "surface": Tab(ErrorSurface, N_("Surface"), N_("The error over two weights, with the path that they took."), True),
    "samples": Tab(
        SamplesTable, N_("Samples"), N_("Inputs, targets and outputs in their original units."), table="samples"
    ),
    "sample-error": Tab(SampleErrors, N_("Errors"), N_("Each training sample's squared error.")),
    "compare": Tab(CompareTable, N_("Compare"), N_("The kept runs, with the settings that differ."), table="runs"),
    "search": Tab(SearchCurve, N_("Search"), N_("The fitness curve of the search for starting weights.")),
    "landscape": Tab(ErrorLandscape, N_("3-D"), N_("The same surface as a landscape that can be turned."), True),
}
"""The views, in the order of their shortcuts."""

GROUPS = {
    N_("Layers"): ("layers",),
    N_("Weights"): ("weights", "history", "surface", "landscape"),
    N_("Step"): ("step", "gradient"),
    N_("Samples"): ("samples", "sample-error"),
    N_("Compare"): ("compare", "search"),
}
"""The tabs, each with the views that share it."""

_FIRST_VIEW_LABELS = {"weights": N_("Table"), "step": N_("Working"), "samples": N_("Table"), "compare": N_("Runs")}
_URGENCY = 0.3


def views_for(snapshot: Snapshot) -> set[str]:
    """Those that have something to say about this work, and that the result does not already show."""
    network, problem, views = snapshot.network, snapshot.problem, set(TABS)
    is_one_plane = len(network.weights) == 1 and network.sizes[0] <= 2
    if problem.dataset.image_shape or is_one_plane:
        views.remove("layers")
    if figure_for(problem) is PairedAnswers:
        views -= {"samples", "sample-error"}
    if network.weight_count < 2 or snapshot.experiment.is_perceptron:
        views -= {"surface", "landscape"}
    if snapshot.experiment.is_perceptron:
        views.remove("gradient")
    if not (snapshot.searching or snapshot.search):
        views.remove("search")
    if not snapshot.findings.kept:
        views.remove("compare")
    return views


class Tabs(QObject):
    changed = Signal()

    def __init__(self, theme: Theme, selection: Selection, scheduler: DrawScheduler) -> None:
        super().__init__()
        self._theme, self._selection, self._scheduler = theme, selection, scheduler
        self.bar, self.pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.setAccessibleName(_("Views"))
        self.name = next(iter(TABS))
        self.figures: dict[str, Figure] = {}
        self._holders: dict[str, QWidget] = {}
        self._offered, self._offered_for = set(TABS) - {"compare", "search"}, object()
        self._last_views = [views[0] for views in GROUPS.values()]
        self._was_searching = False
        for index, (title, views) in enumerate(GROUPS.items()):
            self.bar.addTab(_(title))
            self.bar.setTabToolTip(index, tip(_(TABS[views[0]].help)))
        self.chips = {
            name: button(
                _(_FIRST_VIEW_LABELS.get(name, tab.label)),
                _(tab.help),
                "chip",
                clicked=functools.partial(self.show, name),
            )
            for name, tab in TABS.items()
        }
        for chip in self.chips.values():
            chip.setCheckable(True)
        in_order = (self.chips[name] for views in GROUPS.values() for name in views)
        self.header, self.body, self.views = QWidget(), QWidget(), QWidget()
        """The `views` of the open tab stand beside the tabs, or under the figure where that has no room."""
        self.setParent(self.header)  # or its connections would keep the panels alive after they are made again
        row(*in_order, parent=self.views, spacing=3)
        self._beside = row(self.bar, None, self.views, parent=self.header, spacing=3)
        self._below = column(self.pages, parent=self.body, spacing=3)
        self._below.setStretch(0, 1)
        self.header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._arrange()
        self.bar.currentChanged.connect(self._open_tab)

    @property
    def current(self) -> Tab:
        return TABS[self.name]

    def _open_tab(self, index: int) -> None:
        views = (self._last_views[index], *list(GROUPS.values())[index])
        self.show(next((name for name in views if name in self._offered), views[0]))

    def follow(self, snapshot: Snapshot) -> None:
        """A view that has just lost its point gives way. A search comes to the front as it begins."""
        under_way = snapshot.searching and bool(snapshot.search)
        state = snapshot.experiment, snapshot.searching or bool(snapshot.search), bool(snapshot.findings.kept)
        if state != self._offered_for:
            before, self._offered, self._offered_for = self._offered, views_for(snapshot), state
            if self.name in before - self._offered:
                self.show("layers" if "layers" in self._offered and snapshot.network.sizes[0] <= 2 else "weights")
            self._arrange()
        if under_way and not self._was_searching:
            self.show("search")
        self._was_searching = under_way
        self._name_surface()
        fits = self.bar.sizeHint().width() + self.views.sizeHint().width() + 8 <= self.header.width()
        if fits != (self.views.parent() is self.header):
            self._beside.addWidget(self.views) if fits else self._below.addWidget(
                self.views, 0, Qt.AlignmentFlag.AlignLeft
            )

    def _name_surface(self) -> None:
        """Nobody looks for it under Weights, so the tab names it wherever there is room."""
        index, short = list(GROUPS).index("Weights"), _("Weights")
        long, width = f"{short} · {_('Surface')}", self.bar.fontMetrics().horizontalAdvance
        needed = self.bar.sizeHint().width() - width(self.bar.tabText(index)) + width(long)
        title = long if "surface" in self._offered and needed + 2 <= self.header.width() else short
        if title != self.bar.tabText(index):
            self.bar.setTabText(index, title)
            self.bar.updateGeometry()  # Qt leaves this out while the bar is hidden

    def show(self, name: str) -> None:
        """Any view can be asked for by its name, even if it is not on offer."""
        if name not in self.figures:
            figure = self.figures[name] = TABS[name].make(self._theme, self._selection)
            figure.setAccessibleName(_(TABS[name].label))
            figure.setAccessibleDescription(_(TABS[name].help))
            self._holders[name] = scrolling(figure)
            self.pages.addWidget(self._holders[name])
            self._scheduler.add(figure, _URGENCY)
        self.name = name
        self.pages.setCurrentWidget(self._holders[name])
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        shown = self._offered | {self.name}
        with QSignalBlocker(self.bar):
            for index, views in enumerate(GROUPS.values()):
                # Qt forgets that its layout is out of date if a later call changes nothing.
                if self.bar.isTabVisible(index) == shown.isdisjoint(views):
                    self.bar.setTabVisible(index, not shown.isdisjoint(views))
                    self.bar.updateGeometry()
                for name in views:
                    self.chips[name].setVisible(
                        self.name in views and name in shown and len(shown.intersection(views)) > 1
                    )
                    self.chips[name].setChecked(name == self.name)
                if self.name in views:
                    self._last_views[index] = self.name
                    opened = index
            self.bar.setCurrentIndex(opened)
