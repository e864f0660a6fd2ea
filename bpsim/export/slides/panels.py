"""Draws a step's figures, side by side, in the room below its text. For the window's thread."""

import functools
import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtGui import QImage

from bpsim.export.named_figures import FIGURES, for_paper
from bpsim.export.pictures import PIXELS_PER_MM, Drawing, Steps, as_image, draw, without_hover
from bpsim.export.report.blocks import plain
from bpsim.export.report.work import MakeFigure
from bpsim.export.slides.scenes import Scene
from bpsim.export.slides.slide import THEME, Box, Table
from bpsim.export.slides.tables import Cells, table_in, width_needed, width_wanted
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.lesson_selection import select_step
from bpsim.figures.base.markup import as_text
from bpsim.figures.base.selection import Flow, Selection
from bpsim.figures.base.theme import Theme
from bpsim.figures.results.result import score_line
from bpsim.figures.step.calculation import Calculation, Line
from bpsim.i18n import _
from bpsim.lab.lessons.answers import named_quantity
from bpsim.lab.snapshot import Snapshot

_GAP = 24
_SCALE = 3
_THEME = replace(THEME, line_scale=1.2 * _SCALE, image_scale=_SCALE, for_export=True)
_ZOOM, _TEXT_ZOOM = 1.3, 1.6
"""Points on the slide for each pixel of a figure. The first makes its labels 14 to 17 points."""
_DIAGRAM_COLUMN = 100
"""The pixels that a layer needs."""
_WIDE_TABLE_PITCH = 28
_SHRINK, _LEAST_ZOOM = 0.92, 0.3
_LEAST_SHARED_ZOOM = 1.05
"""Working that would be smaller than this beside another figure takes the whole slide."""
_TABLE_SHARES = 0.4, 0.56, 0.7
"""Of the width, beside a figure: the least, the most for large type, and the most of all."""


class Working(NamedTuple):
    lines: list[Line]
    code: list[str]


class Views(NamedTuple):
    """What the window's own tabs hold, which this package cannot import."""

    working: Callable[[Scene, Selection], Steps[Working]]
    """It also sets the selection's `flow`, for the diagram."""
    samples: Callable[[Snapshot], Cells]


class Drawn(NamedTuple):
    image: QImage
    box: Box
    description: str
    zoom: float


class _Figure(NamedTuple):
    make: MakeFigure
    description: str
    zoom: float = _ZOOM
    share: float = 1.0
    least_width: int = 1
    """In pixels. In a narrow place it is drawn smaller, rather than crowded."""


def panels_of(scene: Scene, room: Box, views: Views) -> Steps[list[Drawn | Table]]:
    selection, snapshot, working = Selection(), scene.snapshot, Working([], [])
    select_step(selection, scene.lesson, scene.place, snapshot)
    if "step" in scene.figures or scene.step.stage:
        working = yield from views.working(scene, selection)
    lines = _without_answer(scene, working.lines, selection)
    parts: dict[str, _Figure | Cells] = {}
    for name in scene.figures:
        if name == "step":
            words = " ".join(line.text if line.kind == "remark" else as_text(line.text) for line in lines)
            parts[name] = _Figure(functools.partial(_calculation, lines), plain(words), _TEXT_ZOOM, 1.25)
        elif name == "samples":
            parts[name] = views.samples(snapshot)
        elif name == "compare" and scene.comparison:
            parts[name] = Cells.of(*scene.comparison, _("The kept runs, with the settings that differ."))
        else:
            parts[name] = _figure(name, scene, selection)
    if "step" in parts and working.code:
        code = [[line] for line in textwrap.dedent("\n".join(working.code)).splitlines()]
        title = "MATLAB" if selection.code == "matlab" else "NumPy"
        parts = {"step": parts["step"], "code": Cells.of([title], code, _("The step as code"), is_code=True)}
    return (yield from _arranged(parts, room, snapshot, selection))


def _arranged(
    parts: dict[str, _Figure | Cells], room: Box, snapshot: Snapshot, selection: Selection
) -> Steps[list[Drawn | Table]]:
    """Side by side, if both fit. A wide table goes below its figure, and a crowded subject takes the whole slide."""
    name, subject = next(iter(parts.items()))
    figures = [part for part in parts.values() if isinstance(part, _Figure)]
    table = parts.get("code") or parts.get("compare")
    if figures and isinstance(table, Cells) and (table.is_code or width_wanted(table, room.height) > room.width / 2):
        height = min(_WIDE_TABLE_PITCH * (table.length + 1), 0.45 * room.height)
        above = yield from _whole(
            figures[0], room._replace(height=room.height - height - _GAP / 3), snapshot, selection
        )
        return [above, table_in(table, room._replace(top=room.top + room.height - height, height=height))]
    if isinstance(subject, Cells) and width_needed(subject, room.height) > _TABLE_SHARES[-1] * room.width:
        return [table_in(subject, room)]
    panels = yield from _side_by_side(list(parts.values()), room, snapshot, selection)
    first = panels[0]
    if len(parts) > 1 and name == "step" and isinstance(first, Drawn) and first.zoom < _LEAST_SHARED_ZOOM:
        panels = yield from _side_by_side([subject], room, snapshot, selection)
    return panels


def _without_answer(scene: Scene, lines: list[Line], selection: Selection) -> list[Line]:
    """The number that a step asks for goes from its working, and through the `selection` from its diagram."""
    if not scene.step.quantity:
        return lines
    asked = named_quantity(scene.step, scene.snapshot.network)
    kept = [line for line in lines if asked not in line.finds]
    if (flow := selection.flow) and kept != lines:
        selection.set(flow=flow._replace(notes=tuple(note for note in flow.notes if note[0] != asked.weight[:2])))
    if asked.kind == "output":
        selection.set(practice=True, flow=selection.flow or Flow(asked.layer, "forward", 1.0))
    return kept


def _figure(name: str, scene: Scene, selection: Selection) -> _Figure:
    snapshot, description = scene.snapshot, _(FIGURES[name][1])
    if name == "weights":
        return _Figure(_matrices, description, 1.45)
    if name == "network":
        columns = len(snapshot.network.sizes) + (snapshot.experiment.data.scale_inputs != "none")
        return _Figure(FIGURES[name][0], description, 1.25, least_width=_DIAGRAM_COLUMN * columns)
    if name == "result" and scene.step.kind != "ask":
        description = f"{description} {score_line(snapshot)}".strip()
    is_text = name == "result" and selection.result_view == "scores" and len(scene.figures) == 1
    return _Figure(for_paper(name, snapshot, selection), description, _TEXT_ZOOM if is_text else _ZOOM)


def _matrices(theme: Theme, selection: Selection) -> Figure:
    """With more than four places they would not fit beside another figure, and would fall back on two."""
    own = without_hover(selection)
    own.set(digits=min(selection.digits, 4))
    return FIGURES["weights"][0](theme, own)


def _calculation(lines: list[Line], theme: Theme, selection: Selection) -> Calculation:
    sheet = Calculation(theme, selection)
    sheet.show_lines(lines)
    return sheet


def _side_by_side(
    parts: list[_Figure | Cells], room: Box, snapshot: Snapshot, selection: Selection
) -> Steps[list[Drawn | Table]]:
    panels: list[Drawn | Table] = []
    left = room.left
    for part, width in zip(parts, _widths(parts, room), strict=True):
        box = room._replace(left=left, width=width)
        panels.append(
            table_in(part, box) if isinstance(part, Cells) else (yield from _whole(part, box, snapshot, selection))
        )
        left += width + _GAP
    return panels


def _widths(parts: list[_Figure | Cells], room: Box) -> list[float]:
    """A table takes what it needs, and figures share the rest."""
    free = room.width - _GAP * (len(parts) - 1)
    tables = [width_wanted(part, room.height) for part in parts if isinstance(part, Cells)]
    if len(tables) == 1 and len(parts) == 2:
        (needed,) = (width_needed(part, room.height) for part in parts if isinstance(part, Cells))
        least, usual, most = (share * free for share in _TABLE_SHARES)
        taken = min(max(least, min(tables[0], usual), needed), most)
        return [taken if isinstance(part, Cells) else free - taken for part in parts]
    shares = tables or [part.share for part in parts if isinstance(part, _Figure)]
    return [free * share / sum(shares) for share in shares]


def _whole(figure: _Figure, room: Box, snapshot: Snapshot, selection: Selection) -> Steps[Drawn]:
    """What flows like text is set again, smaller and so with longer lines, until all of it fits."""
    zoom = min(figure.zoom, max(room.width / figure.least_width, 0.85))
    while True:
        width, height = (side / zoom / PIXELS_PER_MM for side in (room.width, room.height))
        image = yield from draw(Drawing(figure.make, snapshot, width, height, theme=_THEME), as_image, selection)
        box = room.holding(image.width(), image.height())
        reached = box.width / image.width() * _SCALE
        if reached >= _SHRINK * zoom or zoom < _LEAST_ZOOM:
            return Drawn(image, box, figure.description, reached)
        zoom *= _SHRINK
