"""Lays a lesson out as slides: a cover, and one for each step."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from bpsim.export.pictures import LongExport, Steps, png
from bpsim.export.report.blocks import plain
from bpsim.export.slides.panels import Drawn, Views, panels_of
from bpsim.export.slides.scenes import Scene, scenes_of
from bpsim.export.slides.slide import BODY_BOX, HEIGHT, THEME, Box, Deck, Picture, Slide, Table
from bpsim.export.slides.text import fitted
from bpsim.i18n import N_, _
from bpsim.lab.experiments.lesson import Lesson
from bpsim.progress import Progress

_BADGES = {"ask": (N_("Predict"), THEME.accent), "trap": (N_("The trap"), THEME.warning)}
_ABOVE_FIGURES, _BELOW_FIGURES = 10, 14
_LEAST_TEXT_HEIGHT = 56
"""Two lines, so that the figures seldom jump from one slide to the next."""


def slides(lesson: Lesson, suffix: str, views: Views) -> LongExport:
    """`suffix` is .pptx or .pdf."""
    title, credit = plain(_(lesson.title)), lesson.credit and plain(_(lesson.credit))
    return LongExport(
        lambda progress: scenes_of(lesson, progress),
        lambda scenes, progress: _draw_slides(scenes, views, progress),
        lambda drawn, _progress: _writer(suffix)(Deck(title, credit, drawn)),
    )


def _writer(suffix: str) -> Callable[[Deck], bytes]:
    """Each is loaded when it is wanted: python-pptx takes a while."""
    if suffix.lower() == ".pdf":
        from bpsim.export.slides.pdf import write
    else:
        from bpsim.export.slides.powerpoint import write
    return write


def _draw_slides(scenes: list[Scene], views: Views, progress: Progress) -> Steps[list[Slide]]:
    """Each is compressed on another thread while the next is drawn, since a slide's bitmaps take about 7 MB."""
    done: list[Future[Slide]] = []
    with ThreadPoolExecutor(1, "bpsim_slides") as encoder:
        for scene in scenes:
            progress(scene.place / len(scenes))
            text = fitted(_(scene.step.text), tuple(map(_, scene.step.choices)))
            top = BODY_BOX.top + max(text.box.height, _LEAST_TEXT_HEIGHT) + _ABOVE_FIGURES
            room = Box(BODY_BOX.left, top, BODY_BOX.width, HEIGHT - _BELOW_FIGURES - top)
            badge, colour = _BADGES.get(scene.step.kind, ("", THEME.muted))
            slide = Slide(badge and f"{_(badge)} · ", colour, text, [], scene.notes)
            panels = yield from panels_of(scene, room, views)
            yield from _until_done(done[-1:])
            done.append(encoder.submit(_with_panels, slide, panels))
        yield from _until_done(done[-1:])
    return [each.result() for each in done]


def _until_done(jobs: list[Future[Slide]]) -> Steps[None]:
    while not all(each.done() for each in jobs):
        yield


def _with_panels(slide: Slide, panels: list[Drawn | Table]) -> Slide:
    return replace(slide, panels=[_encoded(each) for each in panels])


def _encoded(panel: Drawn | Table) -> Picture | Table:
    return Picture(png(panel.image), panel.box, panel.description) if isinstance(panel, Drawn) else panel
