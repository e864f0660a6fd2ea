"""A user who does things at random. For a longer walk: `python -m tests.ui.random_user STEPS SEED [SEED ...]`."""

import itertools
import os
import random
import sys
import tempfile
import threading
import traceback
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from bpsim.data.builtin import DATASETS
from bpsim.figures.base.plot import Plot
from bpsim.figures.network.typed_cells import TypedCells
from bpsim.i18n import _
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.ui.app.application import share_the_interpreter
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.threads.heap import use_one_heap
from bpsim.ui.widgets.dialog import Dialog
from tests.ui.driving import User, mouse
from tests.ui.filing import answering, leave_as_if_killed, recover, save, shelf_rows, table_editor, title, type_cells
from tests.ui.ledger import MARK, Ledger, fingerprint
from tests.ui.random_moves import GESTURES, VISITS
from tests.ui.random_outputs import OUTPUTS
from tests.user_folders import use_private_folders

_KEYS = "Space Space Space E E S S S R N , . A F F PgDown PgDown PgUp Esc Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+C F2 I K K M Del"
_SHAPING_KEYS = "Ctrl+L Ctrl+Shift+L Ctrl+] Ctrl+["
_TYPED = ("0", "1", "2", "3", "5", "12", "0.2", "0.5", "0.9", "40", "1e-9", "1e11", "-1", "", "all", "off", "x", "nan")
_MATRICES = ("0", "7", "-9e11", "1e300", "0.5, -2", "1 2 3", "[1 2; 3 4]", "1e90 -1e90", "1,2;3", "w", "")
_LOOKS = {"colours": ("light", "dark"), "language": ("en", "zh"), "zoom": (-1, 0, 2), "projector": (True,)}
_TABLES = (
    "x,y\n" + "".join(f"{x},{x * x}\n" for x in range(60)),
    "颜色;重量;好\n红;1,5;是\n绿;2,5;否\n蓝;?;是\n红;3;否\n",
    "a\tb\t<b>c</b>\t=1+1\n" + "".join(f"{n % 3}\t{n % 7}\t{n * 1e6}\t{'pqr'[n % 3]}\n" for n in range(50)),
    "month,sales\n" + "".join(f"{2000 + n // 12}-{1 + n % 12:02},{n + n * n % 7 + 9}\n" for n in range(50)),
    "only words",
)


def _may_go(move, notes):
    """The kinds of thing that an action changes or removes on purpose."""
    notes = set(map(str, notes))
    if notes & {"Remove", _("Remove"), _("Remove all"), "Ctrl+Y"}:
        return {"table", "weight", "run", "sweep", "cell", "drawing", "step"}
    if "Ctrl+Z" in notes or "paint" in notes:
        return {"table", "weight", "drawing"}
    if move == "make" and "edit" in notes:
        return {"table", "weight", "cell"}
    # Weights are typed over, or trained and carried into another shape.
    edits = move in ("touch", "button", "gesture") or notes & {
        "Del",
        "add_a_drawing",
        "weight",
        "paste",
        "neurons",
        "F2",
        "Ctrl+]",
        "Ctrl+[",
    }
    return {"weight"} if edits else set()


class RandomUser:
    def __init__(self, user, seed):
        self.user, self.random, self.trail = user, random.Random(seed), []
        self.ledger, self.counter, self.folder = Ledger(), itertools.count(1), Path(tempfile.mkdtemp())
        self.checks = Counter()

    def walk(self, steps):
        """Visits the datasets and the tabs in turn, so that no walk misses one."""
        user, datasets, tabs = self.user, list(DATASETS), list(TABS)
        self.random.shuffle(datasets)
        user.unfold()
        moves = [self.key] * 5 + [self.setting] * 3 + [self.touch] * 4 + [self.button] * 2 + [self.rarity] * 2
        moves += [self.make] * 2 + [self.use_shelf] + [self.gesture] * 4 + [self.visit] * 2 + [self.output]
        stay = max(1, min(40, steps // len(datasets)))
        for step in range(steps):
            if step % stay == 0:
                user.dataset(self._note(datasets[step // stay % len(datasets)]))
                self.check()
            if step % 50 == 49:
                self.save_and_reopen() if step % 100 == 49 else self.crash_and_recover()
            if step % 5 == 0 and user.panels.tabs.bar.isVisible():
                user.tab(self._note(tabs[step // 5 % len(tabs)]))
            before = len(self.trail)
            (move := self.random.choice(moves))()
            self._deal_with_popups()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the real event loop would
            user.settle()
            assert not user.faults(), f"{user.faults()}\nafter {self.trail[-12:]}"
            assert all(np.isfinite(matrix).all() for matrix in user.snapshot.network.weights), self.trail[-12:]
            assert np.isfinite(user.snapshot.errors[0]), self.trail[-12:]

            user.wait_until(lambda: not user.selection.dragging, 5)  # or training would wait for ever
            self.check(_may_go(move.__name__, self.trail[before:]))

    def check(self, may_go=()):
        lost = self.ledger.check(self.user.window.status, may_go)
        assert not lost, f"lost {lost} after {self.trail[-12:]}"
        self.checks["things"] += len(self.ledger.made)

    def _pause(self):
        while self.user.window.status.playing:  # if the run has just ended by itself, Space trains on
            self.user.press("Space")

    def make(self):
        user, number, made = self.user, next(self.counter), self.ledger.made
        kind = self.any_of(["run", "weight", "weight", "import", "edit", "draft", "sweep", "paint"])
        if kind == "run":
            while isinstance(focused := QApplication.focusWidget(), (TypedCells, QLineEdit)):
                focused.clearFocus()  # as in a spreadsheet, E and K would be typed into a chosen cell
            self._pause()
            user.press("E")
            user.window.status_line.notice.hide()
            user.press("K")
            if any(user.snapshot.position) and not user.notice:
                made.add(("run", fingerprint(user.snapshot.network.weights)))
        elif kind == "weight":
            value = round(0.7 + number * 1e-7, 9)
            user.window.weight_editor.type_weight(Weight(0, 0, 1))
            user.answer(repr(value))
            self.ledger.typed_weights.add(value)
            made.add(("weight", value))
        elif kind == "import":
            self.paste_table(
                f"{MARK}{number},b,y\n" + "".join(f"{n * 7 % 11},{n * n % 13},{'pq'[n % 2]}\n" for n in range(12))
            )
        elif kind in ("edit", "draft") and len(user.snapshot.problem.dataset) < 300:
            dialog = table_editor(user)
            if kind == "draft":
                type_cells(user, dialog, len(dialog.model.cells), 0, f"{number}.5")
                made.add(("cell", f"{number}.5"))
            else:
                if not dialog.model.cells[0][0].startswith(MARK):
                    type_cells(user, dialog, 0, 0, f"{MARK}{number}")
                type_cells(user, dialog, 1, 0, self.any_of(["0.5", "3", "900"]))
                user.click(dialog.apply)
            dialog.close()
        elif kind == "sweep" and user.snapshot.network.weight_count * len(user.snapshot.problem.dataset) < 20_000:
            user.set(epochs=20)
            dialog, seeds = user.window.sweep_dialog.get(), 1 + number % 7
            dialog.start({}, seeds)
            user.wait_until(lambda: not dialog.running)
            dialog.close()
            made.add(("sweep", seeds, seeds))
        elif kind == "paint":
            user.window.selection.set(brush=0)
            user.window.selection.paint_asked.emit((self.random.random(), self.random.random()), ((-1, 1), (-1, 1)))
            user.window.selection.set(brush=None)

    def gesture(self):
        if self.user.network_editor.isVisible():
            GESTURES[self.any_of(GESTURES)](self)

    def visit(self):
        if self.user.panels.enlarged:
            self.user.panels.enlarge(None)
        VISITS[self.any_of(VISITS)](self)

    def output(self):
        OUTPUTS[self.any_of(OUTPUTS)](self)

    def use_shelf(self):
        user = self.user
        rows = shelf_rows(user)
        if len(rows) > 12:
            self._note("Remove")
            while len(user.window.shelf.list.rows) > 8:
                user.click(self.random.choice(user.window.shelf.list.rows).remove)
            user.window.shelf.list.close()
        elif rows:
            self._note((row := self.random.choice(rows)).accessibleName())
            user.click(row)
            self._close_dialogs()

    def save_and_reopen(self):
        user = self.user
        self._note("save and reopen")
        self._pause()
        save(user, *[self.folder / "walk"] * (user.window.projects.path is None))
        user.press("Ctrl+N")
        answering(user, lambda: user.window.open_file(str(self.folder / "walk.bpsim")))
        self.check()
        self.checks["reopenings"] += 1

    def crash_and_recover(self):
        user = self.user
        self._note("crash and recover")
        self._pause()
        if title(user).endswith("*"):
            leave_as_if_killed(user)
            answering(user, lambda: user.press("Ctrl+N"), "Discard")
            recover(user)
            self.check()
            self.checks["recoveries"] += 1

    def paste_table(self, text):
        self.user.window.data_strip.import_text(text)
        self.user.wait_until(lambda: not self.user.window.data_strip.jobs.busy)
        self._close_dialogs()

    def _close_dialogs(self):
        for dialog in self.user.window.findChildren(Dialog):
            dialog.close()

    def _note(self, what):
        self.trail.append(what)
        return what

    def any_of(self, choices):
        return self._note(self.random.choice(list(choices)))

    def key(self):
        self.user.press(self.any_of(f"{_KEYS} {_SHAPING_KEYS}".split()))

    def setting(self):
        user = self.user
        name = self.any_of([name for name, field in user.fields.items() if field.isVisible()] + ["method"] * 6)
        field = user.fields[name]
        if hasattr(field, "entry"):
            user.type(field.entry, self.any_of(_TYPED))
            QTest.keyClick(field.entry, Qt.Key.Key_Escape)
        elif field.setting.choices:
            user.set(**{name: self.any_of(field.setting.choices)})
        else:
            user.click(field.control)

    def touch(self):
        user, panels = self.user, self.user.panels
        figures = [panels.network_editor, *panels.tabs.figures.values(), *panels.findChildren(Plot)]
        widget = self.random.choice([figure for figure in figures if figure.isVisible()] or [panels])
        start, end = (
            QPointF(self.random.random() * widget.width(), self.random.random() * widget.height()) for _ in range(2)
        )
        if widget is panels.network_editor and not widget.image:
            start = self.random.choice(list((widget.places.edges | widget.places.neurons).values())).center()
        self._note(f"{type(widget).__name__} in {type(widget.parent()).__name__}")
        gesture = self.any_of(["hover", "click", "drag", "double", "menu"])
        mouse(widget, "hover", start)
        if gesture in ("click", "drag"):
            user.drag(widget, start, *[end, 3 * end - 2 * start][: 2 * (gesture == "drag")])
        elif gesture == "double":
            mouse(widget, "double", start)
            mouse(widget, "release", start)
        elif gesture == "menu":
            user.right_click(widget, start)

    def button(self):
        panels = self.user.panels
        holders = [panels.network_editor, panels.result_bar, *panels.tabs.figures.values()]
        buttons = [each for holder in holders for each in holder.findChildren(QPushButton)]
        if usable := [each for each in buttons if each.isVisible() and each.isEnabled()]:
            button = self.random.choice(usable)
            self._note(button.accessibleName() or button.text())
            button.menu().popup(self.user.window.pos()) if button.menu() else self.user.click(button)

    def rarity(self):
        user, kind = (
            self.user,
            self.any_of(
                ["lesson", "resize", "enlarge", "paste", "neurons", "eta", "linger", "look", "import", "scrub"]
            ),
        )
        if kind == "lesson":
            user.lesson(self.any_of(lessons()))
        elif kind == "look":
            name = self.any_of(_LOOKS)
            user.look(**{name: self.any_of(_LOOKS[name])})
            if name == "projector":  # the other moves need the sidebar
                for _press in range(3):
                    self.key()
                    self._deal_with_popups()
                user.look(projector=False)
            user.unfold()
        elif kind == "import":
            self.paste_table(self.any_of(_TABLES))
        elif kind == "scrub" and user.panels.error_curve.isVisible():
            user.seek(self.random.random() * user.panels.error_curve.plot.x_range[1])
        elif kind == "resize":
            user.window.resize(*self.any_of([(1280, 720), (900, 600), (1600, 900)]))
        elif kind == "enlarge":
            user.press(self.any_of("1234") if user.panels.enlarged is None else "4")
            user.press("4") if user.panels.enlarged == "tabs" and self.random.random() < 0.7 else None
        elif kind == "paste":
            user.paste(f"[{self.any_of(_MATRICES)}]")
        elif kind == "neurons" and user.network_editor.isVisible() and user.network_editor.headers[1].count.isVisible():
            user.type(user.network_editor.headers[1].count, self.any_of(["0", "1", "20", "70", "5000", "x"]))
            QTest.keyClick(user.network_editor.headers[1].count, Qt.Key.Key_Escape)
        elif kind == "eta" and user.fields["eta"].isVisible():
            user.set(eta=self.any_of(["30", "1e9"]))
        else:
            QTest.qWait(40)

    def _deal_with_popups(self):
        while popup := QApplication.activePopupWidget():
            if hasattr(popup, "entry"):
                self.user.answer(self.any_of(_MATRICES))
            elif texts := [action.text() for action in popup.actions() if action.isEnabled() and action.text()]:
                self.user.pick(popup, self.any_of(texts))
            if QApplication.activePopupWidget() is popup:
                popup.close()


def main(steps, *seeds):
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # offscreen, every popup brings three
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    use_private_folders()
    warnings.simplefilter("error", RuntimeWarning)
    use_one_heap()
    for seed in seeds:
        user = User()
        user.window.faults.catch_everything()
        share_the_interpreter(user.window)
        walker = RandomUser(user, seed)
        try:
            user.settle()
            walker.walk(steps)
            print(f"seed {seed}: no fault and no loss in {steps:,} actions; checked {dict(walker.checks)}")
        except Exception:
            print(f"seed {seed}, {len(walker.trail):,} notes in: {traceback.format_exc(-2)}after {walker.trail[-25:]}")
        user.leave()
        if sys.platform == "linux":
            import resource

            print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
        print("threads left:", [thread.name for thread in threading.enumerate() if thread.name.startswith("bpsim")])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
