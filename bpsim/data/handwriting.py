"""Turns strokes of the mouse into pixels, prepared as a dataset's own images were."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.data.ink import INKED, background, boxes, centres
from bpsim.row_blocks import row_blocks

Stroke = tuple[tuple[float, float], ...]
"""Points (x, y) in any unit, with y downwards."""

_FINE_SIDE = 224  # strokes are drawn about this large, and averaged down
_ENOUGH_FOR_LIMITS = 100  # fewer images do not show which proportions are possible
_MOST_STRETCH = 2.5  # more would turn the wobble of a straight line into a shape
_CENTRED = 0.03  # of the side: how far the centres of centred images scatter


@dataclass(frozen=True)
class Handwriting:
    """Lengths are in pixels, and pairs are (x, y)."""

    shape: tuple[int, int]
    size: float
    """The longer side of the box around the ink."""
    pen: float
    centre: tuple[float, float]
    by_mass: bool = True
    """Whether the ink's centre of mass is at `centre`, or the middle of its box."""
    least: tuple[float, float] = (0.0, 0.0)
    most: tuple[float, float] = (np.inf, np.inf)
    """The limits of the box, which show whether the images were stretched to fill it."""
    blank: float = 0.0
    ink: float = 1.0
    two_tone: bool = False
    whole: bool = False
    """Whether pixels are whole numbers."""
    centred: bool = False
    """Whether the images all have their ink at `centre`."""

    @classmethod
    def usual(cls, shape: tuple[int, int]) -> Self:
        """For where there is nothing to measure."""
        return cls(shape, 0.8 * min(shape), 0.14 * min(shape), (shape[1] / 2, shape[0] / 2), by_mass=False)

    @classmethod
    def of(cls, images: np.ndarray, shape: tuple[int, int]) -> Self:
        """Measures `images`, a row of pixels each."""
        blank, direction = background(images, shape)
        strengths = direction * (images - blank)
        if not ((top := strengths.max(axis=1)) > 0).any():
            return cls.usual(shape)
        ink = blank + direction * float(np.median(top[top > 0]))
        shares = np.clip((images - blank) / (ink - blank), 0, 1).reshape(-1, *shape)
        shares = shares[shares.max(axis=(1, 2)) > INKED]
        starts, ends = boxes(shares > INKED)
        sides, masses, middles = ends - starts, centres(shares, by_mass=True), centres(shares, by_mass=False)
        # Whichever was used to centre them varies less. A box that fills the picture leaves no room to move.
        by_mass = bool(masses.std(axis=0).sum() < middles.std(axis=0).sum())
        limits = np.percentile(sides, [3, 90], axis=0) if len(shares) >= _ENOUGH_FOR_LIMITS else (cls.least, cls.most)
        widths = np.hstack([_stroke_widths(shares[part]) for part in row_blocks(len(shares), images.shape[1])])
        measured = cls(
            shape,
            float(np.median(sides.max(axis=1))),
            float(np.median(widths)),
            _pair((masses if by_mass else middles).mean(axis=0)),
            by_mass,
            _pair(limits[0]),
            _pair(limits[1]),
            blank,
            ink,
            bool(np.isin(shares, (0, 1)).all()),
            not (images % 1).any(),
            bool((masses if by_mass else middles).std(axis=0).max() < max(0.6, _CENTRED * max(shape))),
        )
        return measured._with_true_pen()

    def _with_true_pen(self) -> Self:
        """Coarse pixels make a stroke measure wider than it is. So find the pen whose ring measures the same."""
        turn, found = np.linspace(0, 2 * np.pi, 24), self
        ring = [tuple(zip(0.8 * np.cos(turn), np.sin(turn), strict=True))]
        for _attempt in range(3):
            shares = (found.pixels(ring) - self.blank) / (self.ink - self.blank)
            if shares.any():
                found = replace(
                    found, pen=float(found.pen * self.pen / _stroke_widths(shares.reshape(1, *self.shape))[0])
                )
        return found

    def pixels(self, strokes: Sequence[Stroke]) -> np.ndarray:
        """One row of inputs, which is the same wherever the strokes are and however large."""
        lines = [np.array(stroke, float) for stroke in strokes]
        points = np.vstack(lines)
        span, middle = np.ptp(points, axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
        natural = span * max(self.size - self.pen, 1) / (span.max() or 1)
        room = np.minimum(self.most, self.shape[::-1]) - self.pen
        wanted = np.clip(natural, np.array(self.least) - self.pen, np.maximum(room, 1))
        scale = np.minimum(wanted, _MOST_STRETCH * natural) / np.where(span > 0, span, 1)
        lines = [(line - middle) * scale + self.centre for line in lines]
        shares = self._drawn(lines)
        if self.by_mass and shares.any():
            shift = self.centre - centres(shares, by_mass=True)
            shares = self._drawn([line + shift for line in lines])
        if self.two_tone:
            shares = (shares > shares.max() / 2).astype(float)
        pixels = self.blank + (self.ink - self.blank) * shares.ravel()
        return pixels.round() if self.whole else pixels

    def _drawn(self, lines: list[np.ndarray]) -> np.ndarray:
        """The share of each pixel that the pen covers."""
        from PIL import Image, ImageDraw

        fine = max(4, _FINE_SIDE // max(self.shape))
        image = Image.new("L", (self.shape[1] * fine, self.shape[0] * fine))
        canvas, radius = ImageDraw.Draw(image), self.pen * fine / 2
        for line in lines:
            points = (line * fine - 0.5).round()
            canvas.line(points.ravel().tolist() * (1 + (len(points) == 1)), 255, max(1, round(2 * radius)))
            for x, y in points.tolist():
                canvas.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
        return np.asarray(image.reduce(fine)) / 255


def _pair(values: Sequence[float] | np.ndarray) -> tuple[float, float]:
    return float(values[0]), float(values[1])


def _stroke_widths(shares: np.ndarray) -> np.ndarray:
    """A long stroke's area is its width times half its outline."""
    padded = np.pad(shares, ((0, 0), (1, 1), (1, 1)))
    down, across = np.diff(padded, axis=1), np.diff(padded, axis=2)
    outlines = np.hypot(down[:, :, 1:] + down[:, :, :-1], across[:, 1:] + across[:, :-1]).sum(axis=(1, 2)) / 2
    return 2 * shares.sum(axis=(1, 2)) / outlines
