"""The diagram with the controls that shape the network, each above or below what it changes."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from bpsim.data.features import FEATURES
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network_settings import MOST_HIDDEN_LAYERS
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme, translucent
from bpsim.figures.network.diagram import Diagram
from bpsim.figures.network.link_band import LinkBand
from bpsim.i18n import _, ngettext
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.session import network_commands
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import button, column, label, px, row, tip
from bpsim.ui.widgets.setting_fields import Entry
from bpsim.ui.widgets.style import icon

_REST_MILLISECONDS = 2000
_COLUMN_WIDTH, _HEADER, _FOOTER = 78, 46, 23


def _toggle_feature(session: Session, name: str) -> None:
    session.change(features=set(session.experiment.data.features) ^ {name})


class ColumnHeader(QWidget):
    """The size of a column of the diagram, and under it a menu."""

    def __init__(self, network_editor: "NetworkEditor", index: int) -> None:
        super().__init__(network_editor)
        self._editor, self._layer, worker = network_editor, index - 1, network_editor.worker

        def resize(size: int | None = None, by: int = 0) -> None:
            worker.send(network_commands.resize_layer, self._layer, size, by)

        self.fewer = network_editor.round_button("minus", _("Remove a neuron."), lambda: resize(by=-1))
        self.more = network_editor.round_button("plus", _("Add a neuron."), lambda: resize(by=1))
        self.count = Entry(lambda text: resize(size=(SETTINGS["hidden"].parse(text) or (0,))[0]), worker.problems.put)
        self.count.setObjectName("count")
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.setToolTip(tip(_("The number of neurons in this layer. Click to type another.")))
        self.count.setAccessibleName(_("Neurons in layer {number}").format(number=index))
        self.caption = label(role="note")
        self.picker = button(role="picker")
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self.fill_menu)
        self.picker.setMenu(self.menu)
        sizes = row(None, self.fewer, self.count, self.more, self.caption, None, spacing=0)
        sizes.addStrut(px(22))
        column(sizes, row(None, self.picker, None, spacing=0), None, parent=self, spacing=1)
        self.resize(px(_COLUMN_WIDTH + 22), px(_HEADER))
        self.setMouseTracking(True)  # the diagram may be under it
        self.menu.aboutToHide.connect(network_editor.reveal_soon)
        self.count.editingFinished.connect(network_editor.reveal_soon)

    @property
    def is_open(self) -> bool:
        return self.menu.isVisible() or (self.count.hasFocus() and self.count.isModified())

    def follow(self, experiment: Experiment) -> None:
        size, is_input = experiment.sizes[self._layer + 1], self._layer < 0
        is_hidden = not is_input and self._layer < len(experiment.design.hidden)
        for control in (self.fewer, self.count, self.more):
            control.setVisible(is_hidden)
        self.count.show_text(str(size))
        self.count.setFixedWidth(px(26 if size < 100 else 38))
        self.caption.setVisible(not is_hidden)
        if is_input:
            self.caption.setText(ngettext("{count} input", "{count} inputs", size).format(count=size))
            if shape := experiment.problem.dataset.image_shape:
                self.caption.setText(_("{across} × {down} pixels").format(down=shape[0], across=shape[1]))
            self.picker.setText(_("add inputs"))
            self.picker.setToolTip(tip(_(SETTINGS["features"].help)))
        else:
            self.caption.setText(ngettext("{count} output", "{count} outputs", size).format(count=size))
            self.picker.setText(_(ACTIVATIONS[experiment.design.activations[self._layer]].label))
            self.picker.setToolTip(tip(_("This layer's activation function φ.")))
        self.picker.setVisible(not is_input or experiment.uses("features"))

    def fill_menu(self) -> None:
        self.menu.clear()
        worker = self._editor.worker
        experiment = worker.status.snapshot.experiment
        for name, entry in (FEATURES if self._layer < 0 else ACTIVATIONS).items():
            if self._layer < 0:
                action = self.menu.addAction(entry.label, worker.sender(_toggle_feature, name))
                chosen, refusal = name in experiment.data.features, None
            else:
                choose = worker.sender(network_commands.set_activation, self._layer, name)
                action = self.menu.addAction(f"{_(entry.label)}\t{ACTIVATIONS[name].formula}", choose)
                chosen = name == experiment.design.activations[self._layer]
                refusal = experiment.refusal(**experiment.with_activation(self._layer, name))
            action.setCheckable(True)
            action.setChecked(chosen)
            if refusal:
                action.setEnabled(False)
                action.setToolTip(tip(refusal))


class NetworkEditor(Diagram):
    def __init__(self, theme: Theme, selection: Selection, worker: Worker) -> None:
        super().__init__(theme, selection)
        self.worker, self.header, self.footer = worker, px(_HEADER), px(_FOOTER)
        self._quiet = self._pointer_inside = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._pointer_rests)
        self.band = LinkBand(self, worker.sender(network_commands.add_direct_links))
        self.headers: list[ColumnHeader] = []
        self.inserters: list[QPushButton] = []
        self.removers: list[QPushButton] = []
        toggle = worker.sender(network_commands.toggle_direct_links)
        self.direct = button(_("direct links"), _(SETTINGS["direct"].help), "chip", clicked=toggle)
        self.direct.setAccessibleName(_(SETTINGS["direct"].label))
        self.direct.setCheckable(True)
        self.direct.setParent(self)

    @property
    def quiet(self) -> bool:
        """The diagram has all the room, and the controls lie over it only while they are wanted."""
        return self._quiet

    @quiet.setter
    def quiet(self, quiet: bool) -> None:
        if quiet != self._quiet:
            self._quiet = quiet
            self.header, self.footer = (0, 0) if quiet else (px(_HEADER), px(_FOOTER))
            if self.snapshot:
                self.rebuild(self.snapshot)
                self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        super().enterEvent(event)
        self._pointer_moves()

    def _pointer_moves(self) -> None:
        self._rest.start()
        if not self._pointer_inside:
            self._pointer_inside = True
            self._reveal()

    def _pointer_rests(self) -> None:
        """A pointer that was left here, or that shows the class a weight, must not keep the numbers covered."""
        if not any(each.underMouse() for each in self.findChildren(QWidget)):
            self._pointer_inside = False
            self._reveal()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._pointer_inside = False
        self._reveal()

    def reveal_soon(self) -> None:
        """Once the menu that is closing has gone."""
        QTimer.singleShot(0, self, self._reveal)

    def _reveal(self) -> None:
        if self._quiet and self.snapshot:
            self._place_controls(self.snapshot)

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor if self.band.input_at(point) else super().cursor_at(point)

    def hint(self) -> str:
        return self.band.hint() or super().hint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.band.take(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer_moves()
        if not self.band.follow(event):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.band.drop(event.position())
        super().mouseReleaseEvent(event)

    def paint_tip(self, painter: QPainter) -> None:
        if self._quiet:  # the controls lie over the diagram, and must be legible there
            veil = translucent(self.theme.card, 0.88)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(veil)
            for header in filter(QWidget.isVisible, self.headers):
                painter.drawRoundedRect(header.childrenRegion().boundingRect().translated(header.pos()), 6, 6)
            for remover in filter(QWidget.isVisible, self.removers):
                painter.drawRoundedRect(remover.geometry(), 6, 6)
        self.band.paint(painter)
        super().paint_tip(painter)

    def round_button(self, name: str, help: str, clicked: Callable[[], None]) -> QPushButton:
        made = button("", help, "round", icon(name, self.theme.text), clicked)
        made.setFixedSize(px(21), px(21))
        made.setIconSize(QSize(px(13), px(13)))
        return made

    def rebuild(self, snapshot: Snapshot) -> None:
        sizes = snapshot.network.sizes
        self.setMinimumSize(px(_COLUMN_WIDTH * len(sizes) + 8), px(130))
        super().rebuild(snapshot)
        self._place_controls(snapshot)

    def _place_controls(self, snapshot: Snapshot) -> None:
        sizes = snapshot.network.sizes
        shown = not self._quiet or self._pointer_inside or any(header.is_open for header in self.headers)
        while len(self.headers) < len(sizes):
            self._add_controls(len(self.headers))
        gaps = self.gap_xs
        xs, bottom = [round(x) for x in self.column_xs], self.height() - px(_FOOTER) + 2
        for index, (header, inserter, remover) in enumerate(
            zip(self.headers, self.inserters, self.removers, strict=True)
        ):
            header.setVisible(shown and index < len(sizes))
            inserter.setVisible(shown and index < len(sizes) - 1 and len(sizes) - 2 < MOST_HIDDEN_LAYERS)
            remover.setVisible(shown and 0 < index < len(sizes) - 1)
            if index < len(sizes):
                header.follow(snapshot.experiment)
                header.move(xs[index] - header.width() // 2, 0)
                remover.move(xs[index] - remover.width() // 2, bottom)
            if index < len(sizes) - 1:
                inserter.setText(_("layer") if xs[index + 1] - xs[index] > px(105) else "")
                inserter.resize(inserter.sizeHint().width() + 2 if inserter.text() else px(21), px(21))
                inserter.move(round(gaps[index] - inserter.width() / 2), bottom)
        experiment = snapshot.experiment
        self.direct.setVisible(
            shown and experiment.uses("direct") and bool(experiment.data.table or experiment.design.direct)
        )
        self.direct.setChecked(snapshot.network.direct)
        self.direct.resize(self.direct.sizeHint().width(), px(21))
        beside = self.inserters[len(sizes) - 2].geometry().right() + px(4)
        last_place = self.width() - self.direct.width()
        self.direct.move(min(max(beside, xs[-1] - self.direct.width() // 2), last_place), bottom)
        if self.direct.x() < beside:  # a narrow panel
            self.inserters[len(sizes) - 2].move(
                self.direct.x() - px(4) - self.inserters[len(sizes) - 2].width(), bottom
            )

    def follow(self, experiment: Experiment) -> None:
        """A size that was typed and then refused goes back, and so does the switch."""
        self.direct.setChecked(experiment.design.direct)
        for header, size in zip(self.headers, experiment.sizes, strict=False):
            header.count.show_text(str(size))

    def _add_controls(self, index: int) -> None:
        insert = self.worker.sender(network_commands.insert_layer, index)
        remove = self.worker.sender(network_commands.remove_layer, index - 1)
        self.headers.append(ColumnHeader(self, index))
        self.inserters.append(
            button("", _("Insert a hidden layer here."), "dashed", icon("plus", self.theme.muted), insert)
        )
        self.removers.append(button("", _("Remove this layer."), "quiet", icon("close", self.theme.muted), remove))
        for made in (self.inserters[-1], self.removers[-1]):
            made.setParent(self)
            made.setIconSize(QSize(px(12), px(12)))
            made.resize(px(21), px(21))
