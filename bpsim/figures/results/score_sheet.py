"""Every score as a table, beside the baseline's."""

import re
from itertools import product

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.notation import true_minus
from bpsim.i18n import _
from bpsim.lab.runs.score_text import score_table
from bpsim.lab.snapshot import Snapshot

_BRACKETS = re.compile(r" \(.*\)$|（.*）$")


class ScoreSheet(Figure):
    def draw(self, snapshot: Snapshot) -> None:
        self._rows: list[list[str]] = []
        if snapshot.ready:
            header, rows = score_table(snapshot.scores)
            self._rows = [header, *([name, *map(true_minus, cells)] for name, *cells in rows)]
        self.update()

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        if not (rows := self._rows):
            return
        theme, size = self.theme, self.theme.font_size
        if len(rows) > (fitting := max(3, int(self.height() / (1.15 * size)))):
            more = _("{count:,} more").format(count=len(rows) - fitting + 1)
            rows = [*rows[: fitting - 1], [more, *[""] * (len(rows[0]) - 1)]]
        height = min(2 * size, self.height() / len(rows))
        largest = -1 if height > 1.4 * size else -2
        brief = [[row[0], *(_BRACKETS.sub("", cell) for cell in row[1:])] for row in rows]
        # The counts in brackets go before the type gets too small to read.
        for shown, smaller in (*product([rows], range(largest, -4, -1)), *product([brief], range(largest, -5, -1))):
            painter.setFont(theme.font(smaller))
            metrics = painter.fontMetrics()
            widths = [
                min(14 * size, max(map(metrics.horizontalAdvance, cells))) + 2 for cells in zip(*shown, strict=True)
            ]
            if (gap := (self.width() - sum(widths)) / len(widths)) >= 0.6 * size:
                break
        gap = min(max(gap, 0.4 * size), 3 * size)
        left = max(0, (self.width() - sum(widths) - gap * (len(widths) - 1)) / 2)
        painter.setPen(theme.pen(theme.border))
        painter.drawLine(int(left), int(height), int(self.width() - left), int(height))
        for column, width in enumerate(widths):
            side = Qt.AlignmentFlag.AlignVCenter | (
                Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
            )
            for number, row in enumerate(shown):
                painter.setPen(QColor(theme.text if number else theme.muted))
                text = metrics.elidedText(row[column], Qt.TextElideMode.ElideRight, int(width))
                painter.drawText(QRectF(left, number * height, width, height), side, text)
            left += width + gap
