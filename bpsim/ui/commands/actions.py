"""Every action, its shortcut and its menu entry, and the one place that decides which are enabled."""

import functools
from collections.abc import Callable, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenu

from bpsim.data.builtin import DATASET_GROUPS, DATASETS
from bpsim.i18n import _
from bpsim.lab.experiments.lesson import GROUPS
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.runs.labels import describe_all
from bpsim.lab.session import compare_commands, network_commands
from bpsim.lab.session.data_commands import new_rows
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from bpsim.ui.commands.about import show_about, show_guide
from bpsim.ui.threads.worker import Status, Worker
from bpsim.ui.widgets.basic import tip

Standard = QKeySequence.StandardKey


def _seek_by(session: Session, epochs: int) -> None:
    if session.run:
        epoch, sample = session.run.position
        session.seek(max(0, epoch + epochs + (epochs < 0 < sample)), exactly=True)


def _on_last_layer(edit: Callable[..., None], offset: int, **keywords: int) -> Callable[[Session], None]:
    return lambda session: edit(session, max(0, len(session.experiment.design.hidden) + offset), **keywords)


class Actions:
    def __init__(
        self, window: QMainWindow, worker: Worker, open_sweep: Callable[[], None], compare_starts: Callable[[], None]
    ) -> None:
        self._window = window
        bar, add, send = window.menuBar(), self.add, worker.sender

        self.file_menu = bar.addMenu(_("&File"))
        self.export_menu = QMenu(_("&Export"), self.file_menu)

        menu = self.edit_menu = bar.addMenu(_("&Edit"))
        self.undo = add(menu, _("&Undo"), send(Session.undo), [Standard.Undo])
        self.redo = add(menu, _("&Redo"), send(Session.redo), ["Ctrl+Shift+Z", "Ctrl+Y"])
        menu.addSeparator()

        menu = bar.addMenu(_("&Data"))
        self.own_data_menu = menu.addMenu(_("Your own data"))
        menu.addSeparator()
        for title, names in DATASET_GROUPS.items():
            submenu = menu.addMenu(_(title))
            for name in names:
                add(submenu, _(DATASETS[name].label), send(Session.load, dataset=name))
        menu.addSeparator()
        self.new_rows = add(menu, _("New random rows"), send(new_rows))

        menu = bar.addMenu(_("&Network"))
        add(menu, _("Add a hidden layer"), send(_on_last_layer(network_commands.insert_layer, 0)), ["Ctrl+L"])
        remove, resize = network_commands.remove_layer, network_commands.resize_layer
        self._for_hidden = [
            add(menu, _("Remove the last hidden layer"), send(_on_last_layer(remove, -1)), ["Ctrl+Shift+L"]),
            add(menu, _("Add a neuron to it"), send(_on_last_layer(resize, -1, by=1)), ["Ctrl+]"]),
            add(menu, _("Remove a neuron from it"), send(_on_last_layer(resize, -1, by=-1)), ["Ctrl+["]),
        ]

        menu = bar.addMenu(_("&Run"))
        self.train = add(menu, _("Train"), send(Session.toggle), ["Space"])
        self.epoch = add(menu, _("+1 epoch"), send(Session.step, True), ["E"], _("Train to the end of this epoch."))
        self.sample = add(menu, _("+1 sample"), send(Session.step, False), ["S"], _("Present one sample."))
        menu.addSeparator()
        again, anew = _("Start again from the same weights."), _("Start again from the next seed's weights.")
        self.restart = add(menu, _("Restart"), send(Session.restart), ["R"], again)
        self.new_weights = add(menu, _("New weights"), send(Session.new_weights), ["N"], anew)
        menu.addSeparator()
        help = _("Keep this run, to compare others with it.")
        self.keep = add(menu, _("Keep this run"), send(compare_commands.keep), ["K"], help)
        help = _("Train with every method from the same starting weights.")
        self.race = add(menu, _("Race the methods"), send(compare_commands.race), ["M"], help)
        help = _("Try settings over many random starts.")
        self.sweep = add(menu, _("Sweep…"), open_sweep, ["Ctrl+Shift+R"], help)
        help = _("Train from plain, GA and PSO starting weights over many seeds, to see whether the search helps.")
        self.compare_starts = add(menu, _("Compare BP with GA-BP and PSO-BP"), compare_starts, help=help)
        self.forget = add(menu, _("Clear the earlier curves"), send(Session.forget_earlier))
        menu.addSeparator()
        self.back = add(menu, _("Timeline: an epoch back"), send(_seek_by, -1), [","])
        self.forward = add(menu, _("Timeline: an epoch on"), send(_seek_by, 1), ["."])
        menu.addSeparator()
        add(menu, _("Automatic speed"), send(Session.set_speed, None), ["A"])
        add(menu, _("Flat out"), send(Session.set_speed, FLAT_OUT), ["F"])

        self.view_menu = bar.addMenu(_("&View"))
        self.lessons_menu = bar.addMenu(_("&Lessons"))
        for group, title in GROUPS.items():
            menu = self.lessons_menu.addMenu(_(title))
            for lesson in (each for each in lessons().values() if each.group == group):
                add(menu, _(lesson.title), send(Session.load, lesson=lesson.name)).setData(lesson.name)
        self.lessons_menu.addSeparator()

        menu = self.help_menu = bar.addMenu(_("&Help"))
        add(menu, _("Gestures and keys"), functools.partial(show_guide, window), [Standard.HelpContents])
        add(menu, _("About bpsim"), functools.partial(show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)

    def close_file_menu(self) -> None:
        """Once the others have added their entries."""
        self.file_menu.addMenu(self.export_menu)
        self.file_menu.addSeparator()
        self.add(self.file_menu, _("&Quit"), self._window.close, ["Ctrl+Q"]).setMenuRole(QAction.MenuRole.QuitRole)

    @staticmethod
    def add(
        menu: QMenu,
        text: str,
        slot: Callable[[], object],
        keys: Sequence[str | QKeySequence.StandardKey] = (),
        help: str = "",
    ) -> QAction:
        def act() -> None:
            # A number that was typed but not yet entered takes effect first.
            if isinstance(editing := QApplication.focusWidget(), QLineEdit):
                editing.clearFocus()
            slot()

        action = menu.addAction(text, act)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setToolTip(tip(f"{help} ({action.shortcut().toString()})") if help else "")
        return action

    def follow(self, status: Status) -> None:
        snapshot = status.snapshot
        settings_to_go_on = snapshot.settings_to_go_on
        can_go = not snapshot.stop_reason or bool(settings_to_go_on)
        self.train.setText(_("Pause") if status.playing else _("Train on") if snapshot.stop_reason else _("Train"))
        help = (
            _("Go on with {changes}.").format(changes=describe_all(settings_to_go_on))
            if settings_to_go_on
            else _("Train or pause.")
        )
        self.train.setToolTip(tip(f"{help} ({self.train.shortcut().toString()})"))
        enabled = {
            self.train: can_go or status.playing,
            self.epoch: can_go and snapshot.ready,
            self.sample: can_go and snapshot.ready,
            self.keep: any(snapshot.position),
            self.race: snapshot.ready,
            self.sweep: snapshot.ready,
            self.compare_starts: snapshot.ready,
            self.undo: status.can_undo,
            self.redo: status.can_redo,
            self.forget: bool(snapshot.earlier),
            self.back: any(snapshot.position),
            self.forward: snapshot.future is not None,
            self.new_rows: snapshot.experiment.data.is_random,
        } | dict.fromkeys(self._for_hidden, bool(snapshot.experiment.design.hidden))
        for action, on in enabled.items():
            action.setEnabled(on)
