"""The exported script's passes and training loop, with the lines of one stage highlighted."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextEdit

from bpsim.export.learning_code import learning_lines, mark_of
from bpsim.export.template import Line
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.blackboard.quantity import Stage
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.snapshot import Snapshot

# The system's own choice is often Courier, which is hard to read when small.
_FONTS = ("Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono")
_COMMENT = re.compile(r"(^|  )[#%].*")
_QUOTES = '"""'
_NEARBY = 4  # marked lines no further apart than this belong together


class _Comments(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, colour: str) -> None:
        super().__init__(document)
        self._colour = QColor(colour)

    def highlightBlock(self, text: str) -> None:
        in_docstring = self.previousBlockState() == 1
        self.setCurrentBlockState((in_docstring + text.count(_QUOTES)) % 2)
        if in_docstring or _QUOTES in text:
            self.setFormat(0, len(text), self._colour)
        elif comment := _COMMENT.search(text):
            self.setFormat(comment.start(), len(text), self._colour)


class StepCode(QTextEdit):
    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(_("The step as code"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUndoRedoEnabled(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        fallback = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        families = [*filter(QFontDatabase.hasFamily, _FONTS), fallback, *theme.font().families()[1:]]
        self.setFont(QFont(families))
        # The window's style sheet would override a size that was set on the font.
        self.setStyleSheet(
            f"QTextEdit {{ font-size: {theme.px(12)}px; color: {theme.text}; background: {theme.card};"
            f" border: 1px solid {theme.border}; border-radius: 5px; }}"
        )
        self._comments = _Comments(self.document(), theme.muted)
        self._tint = QColor(theme.accent)
        self._tint.setAlpha(48)
        self._source: tuple[Experiment | None, str] = None, ""
        self._lines: list[Line] = []
        self._mark = ""
        self.highlighted: list[int] = []
        """The numbers of the stage's lines, from 0."""

    def show_stage(self, snapshot: Snapshot, stage: Stage, language: str) -> None:
        """`language` is "numpy" or "matlab". While nothing changes, the reader's scrolling and selection stay."""
        experiment = snapshot.experiment
        if experiment is not self._source[0] or language != self._source[1]:
            self._source = experiment, language
            if (lines := learning_lines(experiment, language)) != self._lines:
                self._lines, self._mark = lines, ""
                self.setPlainText("\n".join(line.code for line in lines))
                self._indent_continuations()
        if (mark := mark_of(stage, len(experiment.design.activations))) != self._mark:
            self._mark = mark
            self.highlighted = [number for number, line in enumerate(self._lines) if mark in line.marks]
            self.viewport().update()
            self._scroll_to_stage()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._scroll_to_stage()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._scroll_to_stage()

    def _indent_continuations(self) -> None:
        """A long line wraps, and goes on further in than it began, so that the code keeps its shape."""
        self.ensurePolished()
        space = self.fontMetrics().horizontalAdvance(" ")
        for number, line in enumerate(self._lines):
            cursor = QTextCursor(self.document().findBlockByNumber(number))
            style, indent = cursor.blockFormat(), space * (len(line.code) - len(line.code.lstrip()) + 2)
            style.setLeftMargin(indent)
            style.setTextIndent(-indent)
            cursor.setBlockFormat(style)

    def _box_of(self, number: int) -> QRectF:
        """In the document, with all the rows that the line wraps to."""
        document = self.document()
        return document.documentLayout().blockBoundingRect(document.findBlockByNumber(number))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for box in map(self._box_of, self.highlighted):
                top = box.top() - self.verticalScrollBar().value()
                painter.fillRect(QRectF(0, top, self.viewport().width(), box.height()), self._tint)
        super().paintEvent(event)

    def _scroll_to_stage(self) -> None:
        """Centres the stage's lines, or if they do not all fit, the last group of them."""
        if not (numbers := self.highlighted):
            return
        self.document().size()  # finishes the layout, and with it the scroll bar's range
        room, bottom = self.viewport().height(), self._box_of(numbers[-1]).bottom()
        first = numbers[0]
        if bottom - self._box_of(first).top() > room:
            first = numbers[-1]
            for number in reversed(numbers):
                if first - number <= _NEARBY and bottom - self._box_of(number).top() <= room:
                    first = number
        top = self._box_of(first).top()
        self.verticalScrollBar().setValue(round(min(top, (top + bottom - room) / 2)))
