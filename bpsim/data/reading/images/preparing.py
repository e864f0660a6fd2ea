"""Turns an image file into a small grey picture, with ink high and the background 0."""

import functools
import warnings
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageOps

from bpsim.data.ink import INKED, boxes, centres
from bpsim.data.reading.images.paper import ink_of
from bpsim.data.reading.options import Frame, Shape
from bpsim.errors import InputError
from bpsim.i18n import _

_FORMATS = ("PNG", "JPEG", "BMP", "GIF")
_WORKING_SIDE, _PIXELS_AT_ONCE = 400, 4_000_000
_OFF_CENTRE, _OFF_SIZE = 0.06, 0.25  # shares of the frame, and of the usual span
_THINNEST = 0.1
"""Of a stroke, as a share of the drawing's length. A fine pen on a large page would fade away."""


def _grey(path: Path) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
        image.draft(None, (_WORKING_SIDE, _WORKING_SIDE))
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # 16 bits
            return _reduced(image, "F") / 257
        if not image.has_transparency_data:
            return _reduced(image, "L")
        grey, alpha = np.moveaxis(_reduced(image, "RGBA", "LA"), 2, 0)
    # Light ink needs dark paper. But a picture that has both light and dark has brought its own paper.
    is_light = alpha.any() and np.quantile(grey[alpha >= alpha.max() / 2], 0.01) > 160
    return grey * alpha / 255 + (0 if is_light else 255 - alpha)


def _reduced(image: Image.Image, *modes: str) -> np.ndarray:
    """Converted to each of the `modes` in turn. That is done in strips, as a copy of a large scan takes much room."""
    (width, height), factor = image.size, max(1, max(image.size) // _WORKING_SIDE)
    step = factor * max(1, _PIXELS_AT_ONCE // (factor * width))
    strips = (image.crop((0, top, width, min(top + step, height))) for top in range(0, height, step))
    small = (functools.reduce(Image.Image.convert, modes, each).reduce(factor) for each in strips)
    return np.vstack([np.asarray(each, float) for each in small])


def _resized(values: np.ndarray, shape: Shape) -> np.ndarray:
    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(shape[::-1], Image.Resampling.HAMMING))


def _cropped(ink: np.ndarray) -> np.ndarray:
    (left, top), (right, bottom) = boxes(ink > INKED)
    return ink[top:bottom, left:right]


def _thickened(ink: np.ndarray) -> np.ndarray:
    outline = np.hypot(*np.gradient(np.pad(ink, 2))).sum()
    more = int(_THINNEST * max(ink.shape) - 2 * ink.sum() / outline)
    if more <= 0:
        return ink
    ink = np.pad(ink, more)
    for axis in (0, 1):
        ink = sliding_window_view(ink, more + 1, axis).max(axis=-1)
    return _cropped(ink)


def _shift_to_centre(ink: np.ndarray, frame: Frame) -> np.ndarray:
    """Down and across."""
    return ((frame.centre or frame.usual_centre) - centres(ink, frame.by_mass, ink.max()))[::-1]


def _is_prepared(ink: np.ndarray, frame: Frame) -> bool:
    """It has the final size, and if the training pictures have their ink in one place, so has it."""
    if ink.shape != frame.shape or frame.centre is None:
        return ink.shape == frame.shape
    shift = np.abs(_shift_to_centre(ink, frame))
    span = np.divide(_cropped(ink).shape, frame.shape).max()
    return bool(shift.max() <= max(1, _OFF_CENTRE * max(frame.shape)) and abs(span / frame.filled - 1) <= _OFF_SIZE)


def _framed(ink: np.ndarray, frame: Frame) -> np.ndarray:
    """As MNIST was made: scaled to fit a box, and centred."""
    factor = frame.filled * min(np.divide(frame.shape, ink.shape))
    height, width = (max(1, round(side * factor)) for side in ink.shape)
    small, picture = _resized(ink, (height, width)), np.zeros(frame.shape)
    corner = np.round(_shift_to_centre(small, frame))
    top, left = np.clip(corner, 0, np.subtract(frame.shape, small.shape)).astype(int)
    picture[top : top + height, left : left + width] = small / small.max()
    return picture


def prepared(path: Path, frame: Frame) -> np.ndarray | None:
    """Bytes in the frame's shape, or None if the file is no picture that can be read."""
    try:
        grey = _grey(path)
    except Image.DecompressionBombError:
        message = _("{name} has more than the limit of {limit:,} million pixels. Save it at a smaller size.")
        raise InputError(message.format(name=path.name, limit=2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6)) from None
    except Exception:  # damage gives errors of any class
        return None
    if (ink := ink_of(grey, is_page=grey.shape != frame.shape)) is None:
        picture = _resized(grey / 255, frame.shape)
    elif not ink.any() or _is_prepared(ink, frame):
        picture = _resized(ink, frame.shape)
    else:
        picture = _framed(_thickened(_cropped(ink)), frame)
    return np.round(255 * np.clip(picture, 0, 1)).astype(np.uint8)
