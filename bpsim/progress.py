"""How slow work reports its progress, and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Work calls this now and then with the share that is done, from 0 to 1. It raises if the work should stop."""


def no_progress(_share: float) -> None:
    pass


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * min(share, 1))
