"""Small pieces that the panels are put together from."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from bpsim.figures.base.theme import USUAL_FONT_SIZE

Part = QWidget | QBoxLayout | int | None


def px(usual: float) -> int:
    """A length that grows with the application's type."""
    return round(usual * QApplication.font().pixelSize() / USUAL_FONT_SIZE)


def row(
    *parts: Part, parent: QWidget | None = None, spacing: int = 6, margins: tuple[int, ...] = (0, 0, 0, 0)
) -> QBoxLayout:
    """Side by side. A number is that many pixels of space, and None is space that stretches."""
    return _fill(QHBoxLayout(parent) if parent else QHBoxLayout(), parts, spacing, margins)


def column(
    *parts: Part, parent: QWidget | None = None, spacing: int = 6, margins: tuple[int, ...] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _fill(QVBoxLayout(parent) if parent else QVBoxLayout(), parts, spacing, margins)


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, ...]) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text. `role` names its style."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(role)
    return made


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading")


def tip(text: str) -> str:
    """Plain text as a tooltip that wraps."""
    return f"<qt>{html.escape(text)}</qt>"


def button(
    text: str = "",
    help: str = "",
    role: str = "",
    icon: QIcon | None = None,
    clicked: Callable[[], object] | None = None,
) -> QPushButton:
    """A click does not give it the focus, so Space goes on meaning Train."""
    made = QPushButton(text)
    made.setObjectName(role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolTip(tip(help) if help else "")
    made.setAccessibleName(text or help)
    if icon:
        made.setIcon(icon)
    made.setIconSize(QSize(px(16), px(16)))
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def button_for(action: QAction, text: str | None = None, role: str = "", icon: QIcon | None = None) -> QPushButton:
    """It follows the action. Without a `text` of its own, it has the action's."""
    made = button(role=role, icon=icon, clicked=action.trigger)

    def follow() -> None:
        words = "" if made.property("wordless") else action.text() if text is None else text
        made.setText(" " + words if icon and words else words)
        made.setAccessibleName(action.text())
        made.setToolTip(action.toolTip())
        made.setEnabled(action.isEnabled())

    action.changed.connect(follow)
    follow()
    return made


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


def keep_room_when_hidden(widget: QWidget, keep: bool = True) -> None:
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(keep)
    widget.setSizePolicy(policy)


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


class Readout(QLabel):
    """A line of text that changes every frame. It shortens itself, and never makes the layout move."""

    def __init__(self, role: str = "", width: int = 0, right: bool = False) -> None:
        """Without a `width`, it takes the room that is left."""
        super().__init__()
        self.setObjectName(role)
        self._text, self._width, self._right = "", width, right
        if width:
            self.setFixedWidth(width)
        else:
            self.setSizePolicy(self.sizePolicy().Policy.Expanding, self.sizePolicy().Policy.Preferred)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def show_fitting(self, wordings: Iterable[str]) -> None:
        """The first that fits, or else the last. The tooltip has what that leaves out."""
        tried = []
        for text in wordings:
            tried.append(text)
            if self.fontMetrics().horizontalAdvance(text) <= self.width():
                break
        self.setText(tried[-1])
        self.setToolTip(tip(tried[0]) if len(tried) > 1 else "")

    def sizeHint(self) -> QSize:
        return QSize(self._width or 40, self.fontMetrics().height())

    minimumSizeHint = sizeHint

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            metrics = self.fontMetrics()
            shown = metrics.elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
            # On the font's own baseline. Centring would cut the feet off Chinese that comes from a taller font.
            left = self.width() - metrics.horizontalAdvance(shown) if self._right else 0
            painter.drawText(left, (self.height() - metrics.height()) // 2 + metrics.ascent(), shown)


class Card(QFrame):
    def __init__(self, header: list[Part], body: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.corner = row(spacing=0)
        self.header = row(*header, self.corner, spacing=px(7), margins=(4, 0, 0, 0))
        layout = column(self.header, body, parent=self, spacing=3, margins=(8, 7, 8, 6))
        layout.setStretch(1, 1)
