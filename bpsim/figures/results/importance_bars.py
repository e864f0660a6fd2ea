"""A bar for each input, as long as the error rises without it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.notation import true_minus
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import Theme
from bpsim.i18n import _
from bpsim.lab.analysis.importance import Importance, importance_table, input_importance
from bpsim.lab.snapshot import Snapshot

_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class ImportanceBars(Figure):
    def __init__(self, theme: Theme, selection: Selection | None = None) -> None:
        super().__init__(theme, selection)
        self.found: LatestResult[list[Importance]] = LatestResult(self)

    def rebuild(self, snapshot: Snapshot) -> None:
        self.found.result = None

    def draw(self, snapshot: Snapshot) -> None:
        if snapshot.ready:
            problem, network = snapshot.problem, snapshot.network
            self.unfinished = not self.found.ask(
                (problem, network), lambda _check: input_importance(problem, network), self.selection.moving
            )
        self.update()

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        if not (found := self.found.result):
            return
        theme, size = self.theme, self.theme.font_size
        fitting = max(2, int(self.height() / (1.35 * size)) - 1)
        shown = found if len(found) <= fitting else found[: fitting - 1]
        header, rows = importance_table(shown)
        rows = [[name, *map(true_minus, cells)] for name, *cells in rows]
        if len(shown) < len(found):
            rows.append([_("{count:,} more").format(count=len(found) - len(shown)), "", ""])
        height = min(2 * size, self.height() / (len(rows) + 1))
        painter.setFont(theme.font(-1))
        metrics = painter.fontMetrics()
        names, _rises, mivs = (
            min(share * self.width(), max(map(metrics.horizontalAdvance, cells)) + size)
            for share, cells in zip((0.3, 1, 0.4), zip(header, *rows, strict=True), strict=True)
        )
        room, longest = self.width() - names - mivs - 4.5 * size, max(found[0].error_rise, 0.05)
        for number, (name, rise, miv) in enumerate([header, *rows]):
            top, length = number * height, 0.0
            painter.setPen(QColor(theme.text if 0 < number <= len(shown) else theme.muted))
            if 0 < number <= len(shown):
                length = room * max(shown[number - 1].error_rise, 0) / longest
                painter.fillRect(
                    QRectF(names + 0.5 * size, top + 0.2 * height, length, 0.6 * height), QColor(theme.positive)
                )
                length += 0.4 * size
            for text, left, width, side in (
                (name, 0, names, _RIGHT),
                (rise, names + 0.5 * size + length, room + 4 * size - length, _LEFT),
                (miv, self.width() - mivs, mivs - 0.5 * size, _RIGHT),
            ):
                painter.drawText(
                    QRectF(left, top, width, height),
                    side,
                    metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(width)),
                )
