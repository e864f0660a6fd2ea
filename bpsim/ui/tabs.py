"""The views that share the last panel. Each is made when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from bpsim.figures.error_surface import ErrorSurface
from bpsim.figures.figure import Figure
from bpsim.figures.focus import Focus
from bpsim.figures.gradient_check import GradientCheck
from bpsim.figures.layers import Layers
from bpsim.figures.matrices import Matrices
from bpsim.figures.sample_errors import SampleErrors
from bpsim.figures.theme import Theme
from bpsim.figures.weight_history import WeightHistory
from bpsim.i18n import N_, _
from bpsim.ui.compare_table import CompareTable
from bpsim.ui.frames import Frames
from bpsim.ui.samples_table import SamplesTable
from bpsim.ui.step_view import StepView
from bpsim.ui.widgets import scrolling, tip


@dataclass(frozen=True)
class Tab:
    make: Callable[[Theme, Focus], Figure]
    label: str
    help: str
    needs_diagram: bool = False
    table: str | None = None
    """The exported table that holds its numbers."""


TABS = {
    "layers": Tab(Layers, N_("Layers"), N_("Each layer's decision lines, and the samples as that layer sees them.")),
    "weights": Tab(Matrices, N_("Weights"), N_("Each layer's matrix: a row per neuron, bias first."), table="weights"),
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
}

_URGENCY = 0.3


class Tabs:
    def __init__(self, theme: Theme, focus: Focus, frames: Frames) -> None:
        self._theme, self._focus, self._frames = theme, focus, frames
        self.bar, self.pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.setAccessibleName(_("Views"))
        self.figures: dict[str, Figure] = {}
        self._holders: dict[str, QWidget] = {}
        for index, tab in enumerate(TABS.values()):
            self.bar.addTab(_(tab.label))
            self.bar.setTabToolTip(index, tip(_(tab.help)))
        self.bar.currentChanged.connect(lambda index: self.show(list(TABS)[index]))

    @property
    def name(self) -> str:
        return list(TABS)[self.bar.currentIndex()]

    @property
    def current(self) -> Tab:
        return TABS[self.name]

    def show(self, name: str) -> None:
        if name not in self.figures:
            figure = self.figures[name] = TABS[name].make(self._theme, self._focus)
            figure.setAccessibleName(_(TABS[name].label))
            figure.setAccessibleDescription(_(TABS[name].help))
            self._holders[name] = scrolling(figure)
            self.pages.addWidget(self._holders[name])
            self._frames.add(figure, _URGENCY)
        self.pages.setCurrentWidget(self._holders[name])
        self.bar.setCurrentIndex(list(TABS).index(name))
