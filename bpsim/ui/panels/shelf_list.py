"""The shelf in the window: a button that appears with the first entry, and the list that it opens."""

import functools
import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from bpsim.figures.base.theme import Theme
from bpsim.figures.results.dataset_thumbnails import thumbnail
from bpsim.i18n import _
from bpsim.lab.runs.kept import Kept
from bpsim.lab.session import compare_commands
from bpsim.lab.session.compare_commands import LONGEST_NAME
from bpsim.lab.session.session import Session
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.lecture import Lecture
from bpsim.lab.work.shelf import Shelf, ShelfEntry, Work
from bpsim.lab.work.wording import describe_work
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.basic import Readout, button, column, keep_room_when_hidden, label, px, row, scrolling, tip
from bpsim.ui.widgets.setting_fields import Entry
from bpsim.ui.widgets.style import icon

_WIDTH, _ROW_HEIGHT, _MOST_ROWS, _PICTURE = 430, 48, 8, 32
_ENDING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape


def _when(made: float) -> str:
    """Empty for work from a project that did not note it."""
    today = time.localtime(made)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M" if today else "%Y-%m-%d", time.localtime(made)) if made else ""


def _rows_of(shelf: Shelf) -> list[list[ShelfEntry]]:
    """The newest first. The runs of a race share a row."""
    groups: dict[object, list[ShelfEntry]] = {}
    for entry in shelf.entries:
        groups.setdefault((isinstance(entry.work, Kept) and entry.work.race) or id(entry), []).append(entry)
    return list(groups.values())[::-1]


def _names(shelf: Shelf) -> list[str]:
    """Those that the user can change."""
    return [each.name for each in shelf.all(Kept)] + [each.lesson.title for each in shelf.all(Lecture)]


class ShelfRow(QPushButton):
    def __init__(self, theme: Theme, entries: list[ShelfEntry], picture: QLabel, worker: Worker) -> None:
        super().__init__()
        entry = self.entry = entries[0]
        self.setObjectName("entry")
        self.setFixedHeight(px(_ROW_HEIGHT))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        lines = Readout("strong"), Readout("caption")
        for line, text in zip(lines, describe_work(entry.work, len(entries)), strict=True):
            line.setText(" ".join(text.split()))
        self.setAccessibleName(f"{lines[0].text()}, {lines[1].text()}")
        self.setToolTip(tip(self.accessibleName()))
        self.remove = button(
            "",
            _("Remove it. Undo brings it back."),
            "quiet",
            icon("close", theme.muted),
            worker.sender(_remove, entries),
        )
        self.title, self.name = (
            lines[0],
            Entry(lambda name: worker.send(_rename, entry.work, name), worker.problems.put),
        )
        self.name.setAccessibleName(_("Name"))
        self.name.setMaxLength(LONGEST_NAME)
        self.name.setStyleSheet("padding: 0 2px")
        self.name.installEventFilter(self)
        self.rename = button("", _("Rename"), "quiet", icon("pencil", theme.muted), self._begin_renaming)
        keep_room_when_hidden(self.rename)
        words, when = column(None, self.name, *lines, None, spacing=0), label(_when(entry.made), "caption")
        parts = picture, words, when, row(self.rename, self.remove, spacing=0)
        row(*parts, parent=self, spacing=px(9), margins=(px(7), 0, px(4), 0)).setStretch(1, 1)
        self.name.hide()
        self.rename.setVisible(len(entries) == 1 and isinstance(entry.work, Kept | Lecture))

    def _begin_renaming(self) -> None:
        self.title.hide()
        self.name.show_text(self.title.text())
        self.name.show()
        self.name.setFocus()
        self.name.selectAll()

    def eventFilter(self, _name: QObject, event: QEvent) -> bool:
        """Enter and Escape end the typing, and must not go on to open the work or close the list."""
        if event.type() == QEvent.Type.FocusOut:
            self.name.commit()
            self.name.hide()
            self.title.show()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _ENDING_KEYS:
            if event.key() == Qt.Key.Key_Escape:
                self.name.setText(self.title.text())
            self.setFocus()
            return True
        return False


class ShelfList(QFrame):
    def __init__(self, parent: QWidget, theme: Theme, worker: Worker, bring_back: Callable[[Work], None]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._theme, self._worker, self._bring_back = theme, worker, bring_back
        self.rows: list[ShelfRow] = []
        self._area = scrolling(QWidget())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hint = label(_("Click to bring work back. Saving the project saves all of it."), "caption")
        hint.setContentsMargins(px(7), px(2), 0, 0)
        column(hint, self._area, parent=self, spacing=px(4), margins=(px(6),) * 4)
        self.setFixedWidth(px(_WIDTH))

    def show_shelf(self, shelf: Shelf) -> None:
        theme, scrolled = self._theme, self._area.verticalScrollBar().value()
        datasets = {entry.experiment.data.recipe: entry.experiment for entry in shelf.entries}
        ratio = self.devicePixelRatioF()
        pixmaps = {
            recipe: thumbnail(each.problem.dataset, theme, px(_PICTURE), ratio) for recipe, each in datasets.items()
        }
        self.rows = []
        for entries in _rows_of(shelf):
            picture = QLabel(pixmap=pixmaps[entries[0].experiment.data.recipe])
            self.rows.append(ShelfRow(theme, entries, picture, self._worker))
            self.rows[-1].clicked.connect(functools.partial(self._pick, entries[0].work))
        column(*self.rows, None, parent=(content := QWidget()), spacing=0)
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(content)
        self._area.setFixedHeight(px(_ROW_HEIGHT) * min(len(self.rows), _MOST_ROWS))
        self.adjustSize()
        self._area.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(
            reached := self.focusWidget(), QPushButton
        ):
            reached.click()
        else:
            super().keyPressEvent(event)

    def _pick(self, work: Work) -> None:
        self.close()
        self._bring_back(work)


def _rename(session: Session, work: Work, name: str) -> None:
    if work not in session.shelf or not name.strip():
        return
    if isinstance(work, Kept):
        compare_commands.rename(session, work, name)
    elif isinstance(work, Lecture):
        session.shelve(replace(work, lesson=replace(work.lesson, title=name.strip())), instead_of=work)


def _remove(session: Session, entries: list[ShelfEntry]) -> None:
    """A sweep that is running has had later states since the list was drawn."""
    made = entries[0].made
    later = [entry.work for entry in session.shelf.entries if made and entry.made == made and type(entry.work) is Sweep]
    session.remove(*(entry.work for entry in entries), *later)


class ShelfButton(QPushButton):
    def __init__(self, theme: Theme, worker: Worker, bring_back: Callable[[Work], None]) -> None:
        super().__init__()
        self.setIcon(icon("shelf", theme.text))
        self.setIconSize(QSize(px(16), px(16)))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(tip(_("Kept runs, sweeps, and work of your own that you have left.")))
        self.setAccessibleName(_("Shelf"))
        self.list = ShelfList(self, theme, worker, bring_back)
        self._shelf = Shelf()
        self._count(1)
        self.clicked.connect(self.open)
        self.hide()

    def follow(self, shelf: Shelf) -> None:
        before, self._shelf = self._shelf, shelf
        if shelf is not before and (len(shelf), _names(shelf)) != (len(before), _names(before)):
            self._count(max(1, len(_rows_of(shelf))))
            self.setVisible(bool(shelf))
            if self.list.isVisible():
                self.list.show_shelf(shelf) if shelf else self.list.close()

    def _count(self, entries: int) -> None:
        self.setText(" " + _("Shelf") + f"  {entries}")

    def open(self) -> None:
        if self._shelf:
            self.list.show_shelf(self._shelf)
            self.list.move(self.mapToGlobal(QPoint(0, self.height() + 3)))
            self.list.show()
