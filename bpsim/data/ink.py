"""Finds the background of pictures, and where their ink is. Places are (x, y), in pixels from the top left corner."""

import numpy as np

INKED = 0.25
"""Of full ink. Fainter pixels are a stroke's blurred edge."""

_PLAIN_SHARE, _PLAIN_SPREAD = 0.6, 0.15  # so much of a plain border is that near to one grey, as a share of the range


def plain_paper(images: np.ndarray, shape: tuple[int, int]) -> float | None:
    """The grey of the images' borders. None if they have no one grey, as in photographs."""
    border = np.ones(shape, bool)
    border[1:-1, 1:-1] = False
    values = images[:, border.ravel()]
    paper = float(np.median(values))
    return paper if np.mean(np.abs(values - paper) <= _PLAIN_SPREAD * np.ptp(images)) >= _PLAIN_SHARE else None


def background(images: np.ndarray, shape: tuple[int, int]) -> tuple[float, int]:
    """The value of a blank pixel, and 1 if ink is higher or −1 if it is lower."""
    low, high, paper = float(images.min()), float(images.max()), plain_paper(images, shape)
    return (paper, -1) if paper is not None and paper > (low + high) / 2 else (low, 1)


def boxes(inked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The top left and the bottom right corner of what is True, in a picture or in each of a stack of them."""
    lines = [inked.max(axis=axis) for axis in (-2, -1)]
    starts = np.stack([each.argmax(axis=-1) for each in lines], axis=-1)
    return starts, np.stack([each.shape[-1] - each[..., ::-1].argmax(axis=-1) for each in lines], axis=-1)


def centres(ink: np.ndarray, by_mass: bool, full: float = 1) -> np.ndarray:
    """Of a picture or of each of a stack: the ink's centre of mass, or else the middle of its box."""
    if not by_mass:
        return np.mean(boxes(ink > INKED * full), axis=0)
    profiles = (ink.sum(axis=axis) for axis in (-2, -1))
    return np.stack([each @ (np.arange(each.shape[-1]) + 0.5) / each.sum(axis=-1) for each in profiles], axis=-1)
