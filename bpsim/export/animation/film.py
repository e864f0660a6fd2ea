"""Makes a run into an animation."""

from dataclasses import replace

from PIL import Image
from PySide6.QtGui import QImage

from bpsim.export.animation import gif
from bpsim.export.animation.frame import SIZE, Frame
from bpsim.export.animation.moments import positions_to_show, room_for_moments, snapshots_at
from bpsim.export.animation.options import AnimationOptions
from bpsim.export.pictures import LongExport, Steps, as_image, draw_until_finished, drop_caches, offscreen
from bpsim.figures.base.axes import Range
from bpsim.figures.base.theme import LIGHT
from bpsim.lab.runs.record import Record
from bpsim.lab.snapshot import Snapshot
from bpsim.progress import Progress

_FRAMES_A_SECOND, _MOST_FRAMES = 10, 150
_PALETTE_FRAMES = 4
_EARLY = 0.04
"""If half the frames fall within this share of the run, a plain axis of epochs would show the dot standing still."""


def animation(record: Record, options: AnimationOptions) -> LongExport:
    count = min(round(options.seconds * _FRAMES_A_SECOND), _MOST_FRAMES, room_for_moments(record))
    return LongExport(
        lambda progress: snapshots_at(record, positions_to_show(record, count), progress),
        lambda snapshots, progress: _draw_frames(snapshots, options, progress),
        lambda frames, _progress: gif.write(frames, options.seconds),
    )


def _draw_frames(snapshots: list[Snapshot], options: AnimationOptions, progress: Progress) -> Steps[list[Image.Image]]:
    scale, last = round(options.width) / SIZE.width(), snapshots[-1]
    theme = replace(
        LIGHT, font_size=15 if scale > 0.7 else 18, line_scale=max(1, scale), image_scale=2, for_export=True
    )
    with offscreen() as paper:
        log_epochs = snapshots[len(snapshots) // 2].position.epoch < _EARLY * last.position.epoch
        frame = Frame(theme, options.figures, snapshots[0], log_epochs)
        frame.setParent(paper)
        paper.resize(SIZE)
        paper.show()

        def shoot(snapshot: Snapshot) -> Steps[QImage]:
            yield from draw_until_finished(frame, snapshot)
            drop_caches(frame)
            return as_image(paper, scale)

        yield from _hold_axes(frame, snapshots[0], last)
        samples = []
        for number in range(_PALETTE_FRAMES):
            samples.append((yield from shoot(snapshots[number * (len(snapshots) - 1) // (_PALETTE_FRAMES - 1)])))
        yield
        palette, frames = gif.palette_for(samples), []
        for done, snapshot in enumerate(snapshots):
            progress(done / len(snapshots))
            frames.append(gif.in_palette((yield from shoot(snapshot)), palette))
        return frames


def _hold_axes(frame: Frame, first: Snapshot, last: Snapshot) -> Steps[None]:
    """Each plot gets ranges that hold both ends of the run, but for diverged answers, which would squash the data."""
    yield from draw_until_finished(frame, last)  # before any other, since a surface chooses its weights by it
    closing = {plot: (plot.x_range, plot.y_range) for _name, plot in frame.plots}
    yield from draw_until_finished(frame, first)
    for name, plot in frame.plots:
        x, y = plot.x_range, plot.y_range
        if plot in closing and (name in ("error", "history") or last.stop_reason != "diverged"):
            x, y = map(_joined, (x, y), closing[plot])
        if x and y:
            plot.held = x, y


def _joined(one: Range | None, other: Range | None) -> Range | None:
    return (min(one[0], other[0]), max(one[1], other[1])) if one and other else one or other
