"""A control for each kind of setting, made from its declaration."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListView, QSlider, QWidget

from bpsim.engine.methods import METHODS
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.session.session import Session
from bpsim.settings import SettingValue
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import column, label, px, row, set_style_property, tip

_CONTROL_WIDTH = 112
_SHORT_LABELS = {"eta": "η"}
_ETA_STEPS, _ETA_RANGE = 20, (-4, 1)  # steps to a decade, and powers of ten


class Entry(QLineEdit):
    """Takes effect on Enter or on leaving. Text that `accept` refuses stays, in red, until Escape."""

    def __init__(self, accept: Callable[[str], None], complain: Callable[[InputError], None]) -> None:
        super().__init__()
        self._accept, self._complain, self._shown = accept, complain, ""
        self.editingFinished.connect(self.commit)
        self.setAcceptDrops(False)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            self._revert()

    def commit(self) -> None:
        if self.text() == self._shown:
            self._revert()
            return
        try:
            self._accept(self.text())
        except InputError as error:
            self._complain(error)
            set_style_property(self, "invalid", True)
            if not self.hasFocus():
                self._revert()
        else:
            self._shown = self.text()
            self._revert()

    def _revert(self) -> None:
        if self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)
        self.setModified(False)
        set_style_property(self, "invalid", False)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() == Qt.Key.Key_Escape
        ):
            self._revert()  # in a combo box, the key itself never gets here
            self._let_go()
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.property("invalid"):
            self._let_go()

    def _let_go(self) -> None:
        """So that Space trains again. In a combo box it is the box that holds the keys."""
        (self.focusProxy() or self).clearFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.property("invalid"):
            self._revert()


class Choice(QComboBox):
    """The wheel scrolls the panel past it, and does not change it by accident."""

    def __init__(self, opening: Callable[[], None] = lambda: None) -> None:
        super().__init__()
        self._opening = opening
        self.setView(QListView())
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def showPopup(self) -> None:
        self._opening()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 12)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def __init__(self, low: int, high: int, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def follow(self, value: int) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SettingField(QWidget):
    """A setting's label and control. It hides itself where the setting has no effect."""

    control: Any

    def __init__(self, name: str, worker: Worker, in_a_row: bool) -> None:
        super().__init__()
        self.name, self.setting, self.worker, self.in_a_row = name, SETTINGS[name], worker, in_a_row
        self.experiment = worker.status.snapshot.experiment
        self.setToolTip(tip(_(self.setting.help)))
        self.caption = label(_(self.setting.label))

    def arrange(self, *below: QWidget, width: int = _CONTROL_WIDTH) -> None:
        self.control.setAccessibleName(_(self.setting.label))
        self.control.setFixedWidth(px(50 if self.in_a_row else width))
        if self.in_a_row:
            self.caption.setText(_SHORT_LABELS.get(self.name, self.caption.text()))
            row(self.caption, self.control, *below, parent=self)
        else:
            column(row(self.caption, None, self.control, spacing=0), *below, parent=self, spacing=2)

    def choose(self, value: SettingValue, gesture: str | None = None) -> None:
        self.worker.send(Session.change, gesture, **{self.name: value})

    def follow(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.setVisible(experiment.uses(self.name))
        self.show_value(experiment.settings[self.name])

    def show_value(self, value: SettingValue) -> None:
        raise NotImplementedError


class NumberField(SettingField):
    def __init__(self, name: str, worker: Worker, in_a_row: bool) -> None:
        super().__init__(name, worker, in_a_row)
        self.control = self.entry = Entry(self._accept, worker.problems.put)
        self.arrange(*self.extras())

    def extras(self) -> list[QWidget]:
        return []

    def _accept(self, text: str) -> None:
        self.choose(self.setting.parse(text or self.setting.none))

    def show_value(self, value: SettingValue) -> None:
        self.entry.show_text(self.setting.show(value))


class BatchField(NumberField):
    def extras(self) -> list[QWidget]:
        self.control = Choice()
        self.control.setLineEdit(self.entry)
        self.control.setCompleter(None)
        self.control.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.control.addItems([self.setting.show(size) for size in (1, 10, 32, None)])
        self.control.activated.connect(self._picked)
        return []

    def _picked(self) -> None:
        self.entry.commit()
        self.control.clearFocus()


class EtaField(NumberField):
    def extras(self) -> list[QWidget]:
        self.slider = Slider(_ETA_RANGE[0] * _ETA_STEPS, _ETA_RANGE[1] * _ETA_STEPS, _(self.setting.label))
        self.slider.setMinimumWidth(px(90))
        self.slider.setPageStep(_ETA_STEPS // 4)
        self.slider.valueChanged.connect(self._slide)
        return [self.slider]

    def _slide(self, step: int) -> None:
        eta = float(f"{10 ** (step / _ETA_STEPS):.2g}")
        self.entry.show_text(self.setting.show(eta))
        self.choose(eta, gesture="eta")

    def show_value(self, value: SettingValue) -> None:
        super().show_value(value)
        self.slider.follow(round(math.log10(value) * _ETA_STEPS))


class ChoiceField(SettingField):
    """Choices that cannot work are greyed out, with the reason as their tooltip."""

    def __init__(self, name: str, worker: Worker, in_a_row: bool) -> None:
        super().__init__(name, worker, in_a_row)
        self.control = Choice(self.mark_refused)
        for value, text in self.setting.choices.items():
            toolbox = METHODS[value].toolbox_name if name == "method" and not in_a_row else ""
            self.control.addItem(_(text) + (f" ({toolbox})" if toolbox else ""), value)
        self.control.activated.connect(lambda index: self.choose(self.control.itemData(index)))
        if name == "method":
            self.control.setAccessibleName(_(self.setting.label))
            column(self.control, parent=self)
        else:
            self.arrange(width=_CONTROL_WIDTH + 22)

    def mark_refused(self) -> None:
        model: QStandardItemModel = self.control.model()
        for index, value in enumerate(self.setting.choices):
            refusal = self.experiment.refusal(**{self.name: value})
            model.item(index).setEnabled(refusal is None)
            model.item(index).setToolTip(tip(refusal) if refusal else "")

    def show_value(self, value: SettingValue) -> None:
        self.control.setCurrentIndex(self.control.findData(value))


class SwitchField(SettingField):
    def __init__(self, name: str, worker: Worker, in_a_row: bool) -> None:
        super().__init__(name, worker, in_a_row)
        self.control = QCheckBox()
        self.control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.control.clicked.connect(self.choose)
        self.arrange()

    def show_value(self, value: SettingValue) -> None:
        self.control.setChecked(value)


def make_field(name: str, worker: Worker, in_a_row: bool = False) -> SettingField:
    setting = SETTINGS[name]
    special: dict[str, type[SettingField]] = {"eta": EtaField, "batch_size": BatchField}
    usual = ChoiceField if setting.choices else SwitchField if setting.kind is bool else NumberField
    return special.get(name, usual)(name, worker, in_a_row)
