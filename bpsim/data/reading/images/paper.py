"""Tells the ink in a photograph from its paper, the lighting and specks of dirt."""

import numpy as np
from scipy import ndimage

from bpsim.data.ink import INKED

_PLAIN_SHARE, _MOST_NOISE = 0.7, 0.25
"""A background is plain if this share of the border is that near to one grey, as a share of the contrast."""
_DEGREE, _FITTED_SIDE, _FITS = 3, 60, 6
_GRAIN = 6  # greys: paper lies this near to its lighting
_DEEPEST_SHADE = 0.3  # of the brightest paper
_FAINTEST = 20  # greys between ink and paper
_SPECK, _SPECK_ON_PAGE = 0.2, 0.025  # of the longest mark, and of the page
_REACH = 0.5  # of a drawing's length: the dot of an i lies nearer


def _lighting(grey: np.ndarray) -> np.ndarray | None:
    """A smooth surface through the paper, fitted again and again to the pixels nearest to it. None without paper."""
    step = max(1, min(grey.shape) // _FITTED_SIDE)
    down, across = (np.vander(np.linspace(-1, 1, side), _DEGREE + 1) for side in grey.shape)
    terms, values = np.kron(down[::step], across[::step]), grey[::step, ::step].ravel()
    misfit = np.abs(values - np.median(values))
    for _fit in range(_FITS):
        near = misfit <= max(2.5 * np.median(misfit), 1)
        factors = np.linalg.lstsq(terms[near], values[near], rcond=1e-3)[0]
        misfit = np.abs(values - terms @ factors)
    light = down @ factors.reshape(_DEGREE + 1, -1) @ across.T
    is_paper = np.median(misfit) < _GRAIN and light.min() > _DEEPEST_SHADE * light.max() > 0
    return light if is_paper else None


def _border(grey: np.ndarray) -> np.ndarray:
    return np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])


def ink_of(grey: np.ndarray, is_page: bool) -> np.ndarray | None:
    """From 0 to 1. None if there is no plain background, as in a photograph of a face.

    Only a page is cleaned: in a picture of the final size, a pixel may be a mark.
    """
    if is_page and np.ptp(_border(grey)) and (light := _lighting(grey)) is not None:
        grey = grey * light.mean() / light
    border = _border(grey)
    paper = np.median(border)
    ink = grey - paper if grey.max() - paper > paper - grey.min() else paper - grey
    noise = np.quantile(np.abs(border - paper), _PLAIN_SHARE)
    if not ink.max() or (
        is_page and noise < 2 * _GRAIN and ink.max() < max(_FAINTEST, 6 * noise) and paper > _FAINTEST
    ):
        return np.zeros_like(ink)
    if noise > _MOST_NOISE * ink.max():
        return None
    ink = np.maximum(ink - min(3 * noise, ink.max() / 2), 0)
    ink = _without_specks(ink) if is_page else ink
    return ink / (ink.max() or 1)


def _without_specks(ink: np.ndarray) -> np.ndarray:
    """Blank beyond the box round the long marks and the dots that belong to them."""
    marks, _count = ndimage.label(ink > INKED * ink.max(), np.ones((3, 3)))
    boxes = np.array([[(side.start, side.stop) for side in box] for box in ndimage.find_objects(marks)])
    starts, ends, areas = boxes[..., 0], boxes[..., 1], np.bincount(marks.ravel())[1:]
    lengths, cleaned = (ends - starts).max(axis=1), np.zeros_like(ink)
    if lengths.max() < _SPECK_ON_PAGE * min(ink.shape):
        return cleaned
    long = lengths >= _SPECK * lengths.max()
    start, end = starts[long].min(axis=0), ends[long].max(axis=0)
    gaps = np.hypot(*np.maximum(np.maximum(start - ends, starts - end), 0).T)
    pen = areas[lengths.argmax()] / (2 * lengths.max())
    kept = long | ((gaps < _REACH * (end - start).max()) & (areas > pen**2 / 2))
    box = tuple(map(slice, starts[kept].min(axis=0), ends[kept].max(axis=0)))
    cleaned[box] = ink[box]
    return cleaned
