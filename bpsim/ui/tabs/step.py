"""Takes one sample through backpropagation, a layer at a time."""

import functools
import time
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QVariantAnimation
from PySide6.QtGui import QEnterEvent, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu

from bpsim.engine.activations import ACTIVATIONS
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.notation import fixed
from bpsim.figures.base.selection import Flow, Neuron, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.step.calculation import Calculation, Line
from bpsim.figures.step.operating_point import OperatingPoint
from bpsim.figures.step.stage_lines import givens, neurons_shown, stage_lines
from bpsim.figures.step.writer import Writer
from bpsim.i18n import N_, _
from bpsim.lab.analysis.worked_step import WorkedStep, work_out_step
from bpsim.lab.blackboard.notations import NOTATIONS, StepStyle
from bpsim.lab.blackboard.quantity import Quantity, Stage, stages, value_of
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.tabs.step_code import StepCode
from bpsim.ui.tabs.step_options import fill_step_menu
from bpsim.ui.tabs.step_practice import PracticeBar
from bpsim.ui.widgets.basic import Readout, button, column, row, scrolling
from bpsim.ui.widgets.style import icon

_KINDS = {"forward": N_("Forward"), "error": N_("Error"), "backward": N_("Backward"), "update": N_("Update")}
_FLOW_MILLISECONDS = 800
_REFRESH_SECONDS = 0.3

Notes = tuple[tuple[Neuron, str], ...]


def _brief(value: float) -> str:
    return f"{value:.1e}".replace("e-0", "e-").replace("-", "−") if 0 < abs(value) < 1e-3 else fixed(value, 3)


def _notes(step: WorkedStep, stage: Stage, notation: str, known: set[Quantity] | None, pinned: Neuron | None) -> Notes:
    """What is found so far at each neuron: its output on the way forward, and its δ on the way back.

    In practice, only what is `known` is given away.
    """
    notes, book = [], NOTATIONS[notation]
    for layer, outputs in enumerate(step.outputs):
        kind = "output"
        if stage.kind == "update" or (stage.kind == "backward" and layer >= stage.layer):
            kind = "error" if step.training.traits.corrects_mistakes else "delta"
        elif stage.kind == "error" and layer == stage.layer:
            kind = "error"
        elif stage.kind == "forward" and layer > stage.layer:
            break
        letter = book.symbol(step.network, kind, layer)
        prefix = "" if kind == "output" else "Δ " if " " in letter else f"{letter[0]} "
        for number in {*(each.number for each in neurons_shown(step, layer, pinned)), len(outputs) - 1}:
            if kind == "output" and layer < len(step.masks) and not step.masks[layer][number]:
                continue  # it passes nothing on
            quantity = Quantity(kind, layer, number)
            hidden = known is not None and layer == stage.layer and stage.kind != "update" and quantity not in known
            value = "?" if hidden else _brief(book.sign(quantity) * value_of(step, quantity))
            notes.append((Neuron(layer, number), prefix + value))
    return tuple(notes)


class StepView(Figure):
    def __init__(self, theme: Theme, selection: Selection) -> None:
        super().__init__(theme, selection)
        self.back = button("", _("Back a stage (Page Up)."), "", icon("left", theme.text), lambda: self.turn(-1))
        self.next = button(_("Next"), _("On a stage (Page Down)."), "", icon("right", theme.text), lambda: self.turn(1))
        self.next.setFixedWidth(round(6.6 * theme.font_size))
        self.chips = {
            kind: button(_(name), "", "chip", clicked=functools.partial(self.jump, kind))
            for kind, name in _KINDS.items()
        }
        for chip in self.chips.values():
            chip.setCheckable(True)
        self.title = Readout("caption", right=True)
        self.sheet, self.point = Calculation(theme, selection), OperatingPoint(theme, selection)
        self._holder = scrolling(self.sheet)
        self.code = StepCode(theme)
        self.practice = PracticeBar(theme, self._show_answer, lambda: self.turn(1))
        self.practise = button(_("Practise"), _("Hide the results, and work out each number yourself."), "chip")
        self.practise.setCheckable(True)
        self.practise.clicked.connect(self._set_practice)
        self.options = button(_("Notation"), _("Your book's notation, the digits, the code, and copying."), "chip")
        self.options.setProperty("opens", True)
        menu = QMenu(self.options)
        menu.aboutToShow.connect(lambda: fill_step_menu(menu, self.selection, self.step))
        self.options.setMenu(menu)
        body = row(column(self._holder, self.practice, spacing=2), self.point, self.code)
        for place, share in enumerate((7, 3, 7)):
            body.setStretch(place, share)
        self._control_halves = (
            row(self.back, self.next, 4, *self.chips.values(), None, spacing=3),
            row(self.title, 4, self.practise, self.options, spacing=3),
        )
        self._controls = row(*self._control_halves, spacing=3)
        self._controls.setStretch(1, 1)
        self.setMinimumWidth(theme.px(300))  # or its controls would never have to take a second row
        column(self._controls, body, parent=self, spacing=5, margins=(0, 2, 0, 0)).setStretch(1, 1)
        self.practice.hide()
        self.code.hide()

        self.work: LatestResult[WorkedStep] = LatestResult(self)
        self.step: WorkedStep | None = None
        self.index = 0
        self._stages: list[Stage] = []
        self._shown: Any = None
        self._arriving_at = 0
        self._titles: tuple[str, ...] = ("",)
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_FLOW_MILLISECONDS)
        self._animation.valueChanged.connect(self._flow)

    def present_to_class(self) -> None:
        """The working fills the view without scrolling, and the buttons wait for the pointer."""
        self.sheet.fills_room = True
        self._reveal_buttons(False)

    def _reveal_buttons(self, pointer_inside: bool) -> None:
        if self.sheet.fills_room:
            wanted = pointer_inside or self.selection.practice or self.options.isDown()
            for each in (self.back, self.next, self.practise, self.options):
                each.setVisible(wanted and self._is_wide)

    @property
    def _is_wide(self) -> bool:
        return self.width() > 45 * self.theme.font_size

    @property
    def _has_room_for_plot(self) -> bool:
        return self.width() > 36 * self.theme.font_size

    def resizeEvent(self, _event: QResizeEvent) -> None:
        needed = sum(half.minimumSize().width() for half in self._control_halves)
        in_two_rows = needed + self.theme.px(12) > self.width() and not self.sheet.fills_room
        self._controls.setDirection(
            QBoxLayout.Direction.TopToBottom if in_two_rows else QBoxLayout.Direction.LeftToRight
        )

    def enterEvent(self, _event: QEnterEvent) -> None:
        self._reveal_buttons(True)

    def leaveEvent(self, _event: QEvent) -> None:
        self._reveal_buttons(False)

    def rebuild(self, snapshot: Snapshot) -> None:
        self._stages, self.step = stages(snapshot.network), None
        self._recent_step: LatestResult[WorkedStep] = LatestResult(self)
        self._recent_shown: object = None
        self._next_refresh = 0.0
        for kind, chip in self.chips.items():
            chip.setVisible(any(stage.kind == kind for stage in self._stages))
        if self._shown or self.index >= len(self._stages):
            self.index = 0

    def turn(self, direction: int) -> None:
        """Past the last stage the sample is really presented, and before the first the last one is taken back."""
        if self.step is None:
            self.selection.step_asked.emit(0)
        elif 0 <= self.index + direction < len(self._stages):
            self._go_to(self.index + direction)
        elif direction > 0 or any(self.step.position):
            self._arriving_at = 0 if direction > 0 else len(self._stages) - 1
            self.selection.step_asked.emit(direction)
            self.step = None

    def page(self, direction: int) -> None:
        """Like `turn`, but first scrolls through a sheet of two or three screens, since a clicker has no wheel."""
        bar = self._holder.verticalScrollBar()
        if (
            self.step
            and bar.maximum() < 1.6 * bar.pageStep()
            and bar.value() != (bar.maximum() if direction > 0 else 0)
        ):
            bar.setValue(bar.value() + round(0.85 * direction * bar.pageStep()))
        else:
            self.turn(direction)

    def jump(self, kind: str) -> None:
        self.selection.step_asked.emit(0) if self.selection.moving else None
        self._go_to(next(index for index, stage in enumerate(self._stages) if stage.kind == kind))

    def show_stage(self, stage: Stage) -> None:
        if stage in self._stages:
            self._go_to(self._stages.index(stage))

    def _set_practice(self, on: bool) -> None:
        self.selection.set(practice=on)
        self.practice.known.clear()
        self.selection.step_asked.emit(0) if self.selection.moving else None
        self._go_to(self.index)
        self.practice.entry.setFocus() if on else None

    def _show_answer(self) -> None:
        """Brings the line that has just been found into view."""
        self._shown = None
        if self.snapshot:
            self.present(self.snapshot)
            self.sheet.resize(self.sheet.width(), max(self.sheet.minimumHeight(), self._holder.viewport().height()))
            self._holder.ensureVisible(0, self.sheet.minimumHeight())

    def _go_to(self, index: int) -> None:
        self.index, self._shown = index, None
        self._holder.verticalScrollBar().setValue(0)
        self._animation.stop()
        self._animation.start()
        if self.snapshot:
            self.present(self.snapshot)

    def draw(self, snapshot: Snapshot) -> None:
        if (record := snapshot.record) is not None:
            self.unfinished = not self.work.ask(record, functools.partial(work_out_step, record))
        step = self.work.result if record is not None and not self.unfinished else None
        if step is None:
            self.step = None
            self._show_while_training(snapshot)
            return
        fresh = self._shown is None or self._shown[0] is not step
        if self._shown and fresh and (self._shown[0] is None or self._shown[0].position != step.position):
            self.index, self._arriving_at = self._arriving_at, 0
            self._animation.stop()
            self._animation.start()
        chosen, room = self.selection, self.size() if self.sheet.fills_room else self._has_room_for_plot
        wanted = self.index, chosen.pinned, chosen.notation, chosen.digits, chosen.practice, chosen.code, room
        if fresh or self._shown[1:] != wanted:
            self.step, self._shown = step, (step, *wanted)
            self._show_stage(snapshot, step, self._stages[self.index])
        self.title.show_fitting(self._titles)  # the room may have changed
        self._flow()
        self.sheet.present(snapshot)
        self.point.plot.viewport().update()

    def _show_while_training(self, snapshot: Snapshot) -> None:
        """While it trains, the stage on show follows a few times a second, which is as fast as numbers can be read."""
        if self.selection.moving and snapshot.recent and time.monotonic() > self._next_refresh:
            self._next_refresh = time.monotonic() + _REFRESH_SECONDS
            self._recent_step.ask(snapshot.recent, functools.partial(work_out_step, snapshot.recent), throttled=True)
        if not self.selection.moving and snapshot.ready:
            return
        step, wanted = self._recent_step.result, (self.index, self.selection.version)
        if step and (step, wanted) != self._recent_shown:
            self._recent_shown = step, wanted
            self._show_stage(snapshot, step, self._stages[self.index])
            self.point.plot.viewport().update()
        self._shown = (None,)
        self.practice.hide()
        self.next.setText(_("Pause"))
        self.sheet.snapshot = snapshot  # it is painted only when its lines change
        self.selection.set(flow=None)

    def _show_stage(self, snapshot: Snapshot, step: WorkedStep, stage: Stage) -> None:
        for kind, chip in self.chips.items():
            chip.setChecked(kind == stage.kind)
        self.next.setText(_("Finish") if self.index == len(self._stages) - 1 else _("Next"))
        self.back.setEnabled(self.index > 0 or any(step.position))
        sample, rows = step.position.sample + 1, snapshot.problem.samples.train_rows
        title = _("Layer {layer} · sample {sample}/{rows}").format(sample=sample, rows=rows, layer=stage.layer + 1)
        self._titles = title, title.removesuffix(f"/{rows}"), _("Layer {number}").format(number=stage.layer + 1)
        self.title.show_fitting(self._titles)
        neurons = neurons_shown(step, stage.layer, self.selection.pinned)
        style, practice = StepStyle(self.selection.notation, self.selection.digits), self.selection.practice
        rule, *lines = stage_lines(step, stage, *style, neurons)
        all_neurons = {each.neuron for line in lines for each in line.finds} >= {*range(len(step.sums[stage.layer]))}
        writer = Writer(step, stage.layer, *style)
        self.practise.setChecked(practice)
        self.practice.setVisible(practice)
        self.practice.follow(step)
        if practice:
            lines = self.practice.cover(writer, lines, style)
        lines = [rule, givens(writer, stage.kind, neurons, weights=practice), *lines]
        with np.errstate(all="ignore"):  # a diverged network's numbers are shown as they are
            self._notes = _notes(
                step, stage, style.notation, self.practice.known if practice else None, self.selection.pinned
            )
        data = snapshot.experiment.data
        if (self.index == 0 and data.scale_inputs != "none") or (
            stage.kind == "error" and data.scale_targets != "none"
        ):
            lines.append(Line("remark", _("These are the scaled values that the network sees.")))
        if not all_neurons and len(step.sums[stage.layer]) > 3:
            lines.append(Line("remark", _("Click any other neuron to see its numbers.")))
        if self.selection.code and stage.kind in ("backward", "update") and writer.pull_sign < 0:
            text = _("The code's delta has the opposite sign: it points downhill, so the update adds.")
            lines.append(Line("remark", text))
        if self.selection.code and writer.notation.bias_sign < 0 and step.network.bias:
            lines.append(Line("remark", _("The code adds a bias, which is minus the threshold.")))
        self.sheet.show_lines(lines)
        has_curve = (
            stage.kind in ("forward", "backward") and not ACTIVATIONS[step.network.activations[stage.layer]].whole_layer
        )
        has_curve &= self._has_room_for_plot and not self.selection.code
        if has_curve and self.sheet.fills_room:  # the plot gives way to working that can be read from the back
            beside_plot = self.sheet.largest_type(lines, round(0.68 * self.width()), self._holder.height())
            has_curve = self._is_wide and beside_plot >= 1.3 * self.theme.font_size
        self._reveal_buttons(self.underMouse())
        self.code.setVisible(bool(self.selection.code))
        if self.selection.code:
            self.code.show_stage(snapshot, stage, self.selection.code)
        self.point.setVisible(has_curve)
        if has_curve:
            self.point.show_layer(writer, neurons, marked=not (practice and self.practice.asked))

    def _flow(self) -> None:
        if self.step and self.isVisible():
            running = self._animation.state() == QVariantAnimation.State.Running
            stage, progress = self._stages[self.index], self._animation.currentValue() if running else 1.0
            self.selection.set(flow=Flow(stage.layer, stage.kind, progress, self._notes))

    def hideEvent(self, _event: QHideEvent) -> None:
        self._animation.stop()
        self.selection.set(flow=None)
