"""The settings, with all but the most used folded away."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.experiments.choices import Choices
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.labels import describe_all
from bpsim.lab.session.data_commands import new_rows
from bpsim.lab.session.session import Session
from bpsim.ui.panels.dataset_picker import DatasetPicker
from bpsim.ui.panels.extras_row import ExtrasRow
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Part, button, column, heading, keep_room_when_hidden, label, row, tip
from bpsim.ui.widgets.setting_fields import SettingField, make_field
from bpsim.ui.widgets.style import icon


class Fold(QWidget):
    def __init__(self, theme: Theme, title: str, help: str, *parts: Part) -> None:
        super().__init__()
        self.toggle = button(title, help, "fold", icon("right", theme.muted))
        self.toggle.setCheckable(True)
        column(*parts, parent=self, spacing=5)
        self.hide()
        self.toggle.toggled.connect(self.setVisible)
        self.toggle.toggled.connect(lambda on: self.toggle.setIcon(icon("down" if on else "right", theme.muted)))


class Sidebar(QScrollArea):
    def __init__(self, theme: Theme, worker: Worker, own_data_menu: QMenu) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self.setFixedWidth(theme.px(275) + 27)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.fields: dict[str, SettingField] = {}

        def fields(names: str) -> list[SettingField]:
            self.fields |= {name: make_field(name, worker) for name in names.split()}
            return [self.fields[name] for name in names.split()]

        self.picker = DatasetPicker(theme, worker)
        self.new_rows = button(
            _("New random rows"), _("Draw other rows by the same rule."), "chip", clicked=worker.sender(new_rows)
        )
        self.data_options = Fold(
            theme, _("Data options"), _("Size, noise, held-out rows and scaling."),
            *fields("samples noise frequency bits classes data_seed"),
            *fields("missing split validation test scale_inputs scale_targets"),
        )  # fmt: skip
        self._own_weights = label(_("These weights were edited or stored, not drawn from it."), "caption", True)
        self._settles = label(_("An epoch has no mistake, or at the limit."), "caption", True)
        self.more = Fold(
            theme, _("More settings"), _("Starting weights, loss, penalties and more ways to stop."),
            4, heading(_("Starting weights")), *fields("seed"), self._own_weights,
            *fields("init init_range population generations bias direct slope"),
            8, heading(_("Updates")), *fields("shuffle reduction increase decrease ratio loss balance"),
            *fields("l1 l2 dropout precision"),
            8, heading(_("Error and stopping")), *fields("error running_error time_limit min_gradient patience"),
        )  # fmt: skip
        own = button(_("Your own"), _("Import, type or paint your own data, or drop a file on the window."), "picker")
        own.setMenu(own_data_menu)
        self.extras = ExtrasRow(theme, worker)
        self.suit = button(
            _("Suit the data"), "", "link", icon("restart", theme.muted), worker.sender(Session.forget_choices)
        )
        self.suit.setIconSize(QSize(theme.px(12), theme.px(12)))
        keep_room_when_hidden(self.suit)  # or the controls would jump under the hand
        content = QWidget()
        content.setFixedWidth(theme.px(275) + 16)
        column(
            row(heading(_("Data")), None, own), self.picker, *fields("lags"),
            row(self.data_options.toggle, None, self.new_rows), self.data_options,
            8, row(heading(_("Training")), None, self.suit), *fields("method eta momentum batch_size"), self.extras,
            8, heading(_("Stop when")), self._settles, *fields("goal epochs"),
            4, row(self.more.toggle, None), self.more, None,
            parent=content, spacing=5, margins=(13, 9, 3, 8),
        )  # fmt: skip
        self.setWidget(content)

    def reveal(self, name: str) -> QWidget | None:
        """A setting's control, unfolded and scrolled to."""
        if field := self.fields.get(name):
            for fold in (self.data_options, self.more):
                if fold.isAncestorOf(field):
                    fold.toggle.setChecked(True)
            QTimer.singleShot(0, field, lambda: self.ensureWidgetVisible(field))  # once it has been laid out
        return self.picker if name == "dataset" else field

    def follow(self, experiment: Experiment, choices: Choices) -> None:
        self.extras.follow(experiment)
        self.suit.setVisible(bool(choices) and not experiment.lesson)
        help = _("Your settings stay when the data changes: {settings}. Click for the ones that suit this data.")
        self.suit.setToolTip(tip(help.format(settings=describe_all(choices.in_effect(experiment)) or "–")))
        self.picker.follow(experiment.data.dataset)
        self.new_rows.setVisible(experiment.data.is_random)
        self._own_weights.setVisible(experiment.departs_from_seed)
        self._settles.setVisible(experiment.is_perceptron)
        for field in self.fields.values():
            field.follow(experiment)
        if experiment.problem.dataset.times is None:
            self.fields["lags"].hide()
        self.fields["goal"].caption.setText(_("{error} goal").format(error=experiment.training.error_label))
