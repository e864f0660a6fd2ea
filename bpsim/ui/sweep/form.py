"""The controls that say what a sweep varies."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from bpsim.errors import InputError
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.sweeps.grid import OFFERED, Varied, has_effect, parse_values, setting_label, suggested, value_text
from bpsim.lab.sweeps.runner import FOLDS, SEEDS, USUAL_SEEDS
from bpsim.ui.widgets.basic import keep_room_when_hidden, label, set_style_property, tip
from bpsim.ui.widgets.setting_fields import Choice

Parsed = TypeVar("Parsed")

_SEEDS_FOR_OWN_DATA = 10


def _read(entry: QLineEdit, parse: Callable[[str], Parsed]) -> Parsed:
    try:
        return parse(entry.text())
    except InputError:
        set_style_property(entry, "invalid", True)
        entry.setFocus()
        raise


def _entry(name: str, help: str) -> QLineEdit:
    entry = QLineEdit(maxLength=1000)
    entry.setAccessibleName(name)
    entry.setToolTip(tip(help))
    entry.textChanged.connect(lambda: set_style_property(entry, "invalid", False))
    return entry


class Dimension:
    """A setting, or nothing, and its values."""

    def __init__(self, experiment: Callable[[], Experiment], name: str, values_name: str) -> None:
        self._experiment = experiment
        self.setting = Choice(lambda: self._offer(self.name))
        self.setting.setAccessibleName(name)
        self.setting.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setting.setMinimumContentsLength(16)
        self.values = _entry(
            values_name,
            _("Put commas between the values, or give a range such as 3:12. Two hidden layers of 4 are written 4x4."),
        )
        self.setting.activated.connect(self._suggest)
        self._filled_for = ""

    @property
    def name(self) -> str:
        return self.setting.currentData() or ""

    def show_values(self, name: str, values: Iterable[object]) -> None:
        self._offer(name)
        self._filled_for = name
        self.values.setText(", ".join(value_text(name, value) for value in values))
        self.values.setCursorPosition(0)
        self.values.setVisible(bool(name))

    def read(self) -> Varied:
        return {self.name: _read(self.values, lambda text: parse_values(self.name, text))} if self.name else {}

    def _offer(self, chosen: str) -> None:
        """Only the settings that have an effect at present."""
        experiment = self._experiment()
        self.setting.clear()
        self.setting.addItem(_("nothing"), "")
        for name in dict.fromkeys([*OFFERED, *filter(None, [chosen])]):
            if name == chosen or has_effect(experiment, name):
                self.setting.addItem(setting_label(name), name)
        self.setting.setCurrentIndex(self.setting.findData(chosen))

    def _suggest(self) -> None:
        if (name := self.name) != self._filled_for:
            self.show_values(name, suggested(self._experiment(), name) if name else ())


class SweepForm(QWidget):
    def __init__(self, theme: Theme, experiment: Callable[[], Experiment]) -> None:
        super().__init__()
        self._experiment = experiment
        first = Dimension(experiment, _("First setting"), _("Values of the first setting"))
        second = Dimension(experiment, _("Second setting"), _("Values of the second setting"))
        self.dimensions = first, second
        for dimension in self.dimensions:
            keep_room_when_hidden(dimension.values)
        self.seeds = _entry(_("Seeds"), _("How many random starts each combination gets."))
        self.seeds.setFixedWidth(theme.px(62))
        self.folds = _entry(
            _("Folds"), _("Cross-validate: each seed runs this many folds of the rows that are not test rows.")
        )
        self.folds.setFixedWidth(theme.px(62))
        self._folds_label = label(_("Folds"))
        # A line for each setting, so that a long list of values stays in sight.
        lines = (
            (label(_("Vary")), first.setting, first.values, label(_("Seeds")), self.seeds),
            (label(_("and")), second.setting, second.values, self._folds_label, self.folds),
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.px(6))
        grid.setColumnStretch(2, 1)
        for number, line in enumerate(lines):
            for place, part in enumerate(line):
                grid.addWidget(part, number, place)

    def suggest(self) -> None:
        experiment = self._experiment()
        own = experiment.data.table and experiment.data.test
        name = "eta" if has_effect(experiment, "eta") and not own else "hidden"
        self.show_plan({name: suggested(experiment, name)}, _SEEDS_FOR_OWN_DATA if own else USUAL_SEEDS)

    def show_plan(self, varied: Varied, seeds: int, folds: int | None = None) -> None:
        for dimension, (name, values) in zip(self.dimensions, [*varied.items(), ("", ()), ("", ())], strict=False):
            dimension.show_values(name, values)
        self.seeds.setText(str(seeds))
        self.folds.setText(FOLDS.show(folds or None))
        for part in (self._folds_label, self.folds):
            part.setVisible(self._experiment().uses("validation"))

    def read(self) -> tuple[Varied, int, int | None]:
        """What is varied and the numbers of seeds and folds, or an InputError with the field marked."""
        first, second = self.dimensions
        if first.name and first.name == second.name:
            raise InputError(_("Choose two different settings, or nothing for the second."))
        return (
            first.read() | second.read(),
            _read(self.seeds, SEEDS.parse),
            _read(self.folds, lambda text: FOLDS.parse(text or "none")),
        )
