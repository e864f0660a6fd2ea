"""Goes through a large table a few rows at a time, to bound the memory of each step."""

from collections.abc import Iterator

CACHED_CELLS = 1 << 16
"""So many stay in the processor's cache."""


def row_blocks(rows: int, width: int, cells: int = CACHED_CELLS) -> Iterator[slice]:
    step = max(1, cells // max(1, width))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))
