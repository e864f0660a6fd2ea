"""Matrix products on whole vectors.

Results are written in whole vectors, with zeros past the last column. Where rows are packed closer than that, the
zeros fall on cells that are written later.
"""

from collections.abc import Callable

from numba.core.registry import cpu_target

from bpsim.engine.kernels.compiler import inline, kernel
from bpsim.engine.kernels.lanes import first, fma, load, loader, store, total, with_lane, zeros
from bpsim.engine.kernels.memory import Matrix, Pointer
from bpsim.engine.layout import LANES

# Four rows of 32 sums fit in the registers of AVX-512 only.
WIDE = 4 * LANES if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else LANES
load_wide = loader(WIDE)


def _panel_product(width: int) -> Callable[..., None]:
    load = loader(width)

    @inline
    def panel(
        out: Matrix, start: Matrix, add: bool, a: Matrix, step: int, b: Matrix, rows: int, depth: int, j: int, left: int
    ) -> None:
        """`multiply` for `width` columns from column j, four rows at a time so that the sums stay in registers."""
        for r0 in range(0, rows, 4):
            r1, r2, r3 = min(r0 + 1, rows - 1), min(r0 + 2, rows - 1), min(r0 + 3, rows - 1)
            s0 = s1 = s2 = s3 = zeros(width)
            if add:
                s0, s1 = load(start.cells, r0 * start.stride + j), load(start.cells, r1 * start.stride + j)
                s2, s3 = load(start.cells, r2 * start.stride + j), load(start.cells, r3 * start.stride + j)
            for k in range(depth):
                row, column = load(b.cells, k * b.stride + j), a.cells + k * step
                s0, s1 = fma(column[r0 * a.stride], row, s0), fma(column[r1 * a.stride], row, s1)
                s2, s3 = fma(column[r2 * a.stride], row, s2), fma(column[r3 * a.stride], row, s3)
            store(out.cells, r0 * out.stride + j, first(s0, left))
            store(out.cells, r1 * out.stride + j, first(s1, left))
            store(out.cells, r2 * out.stride + j, first(s2, left))
            store(out.cells, r3 * out.stride + j, first(s3, left))

    return panel


_wide_panel, _narrow_panel = _panel_product(WIDE), _panel_product(LANES)


@kernel
def multiply(
    out: Matrix, start: Matrix, add: bool, a: Matrix, step: int, b: Matrix, rows: int, depth: int, columns: int
) -> None:
    """out = a·b, plus `start` if `add`. `step` leads from one column of a to the next, so a may be a transpose."""
    j = (columns + LANES - 1) // LANES * LANES
    while j > 0:
        if j >= WIDE:
            j -= WIDE
            _wide_panel(out, start, add, a, step, b, rows, depth, j, columns - j)
        else:
            j -= LANES
            _narrow_panel(out, start, add, a, step, b, rows, depth, j, columns - j)


@inline
def row_times(out: Pointer, start: Pointer, row: Pointer, b: Matrix, depth: int, columns: int) -> None:
    """out = start + row·b"""
    j = 0
    while j + WIDE <= columns:
        wide_sums = load_wide(start, j)
        for k in range(depth):
            wide_sums = fma(row[k], load_wide(b.cells, k * b.stride + j), wide_sums)
        store(out, j, wide_sums)
        j += WIDE
    while j < columns:
        sums = load(start, j)
        for k in range(depth):
            sums = fma(row[k], load(b.cells, k * b.stride + j), sums)
        store(out, j, sums)
        j += LANES


@inline
def times_column(out: Pointer, a: Matrix, column: Pointer, rows: int, depth: int) -> None:
    """out = a·column, where a is padded with zeros."""
    for i in range(0, rows, LANES):
        results = zeros(LANES)
        for lane in range(min(LANES, rows - i)):
            row = a.cells + (i + lane) * a.stride
            sums = load(row, 0) * load(column, 0)
            for k in range(LANES, depth, LANES):
                sums = fma(load(row, k), load(column, k), sums)
            results = with_lane(results, lane, total(sums))
        store(out, i, results)


@inline
def add_outer(out: Matrix, add: bool, column: Pointer, row: Pointer, rows: int, columns: int) -> None:
    """out = column·row, plus out if `add`, where `row` is padded with zeros."""
    for i in range(rows):
        cells, factor = out.cells + i * out.stride, column[i]
        for j in range(0, columns, LANES):
            store(cells, j, fma(factor, load(row, j), load(cells, j) if add else zeros(LANES)))


@inline
def add_rows(out: Pointer, add: bool, a: Matrix, rows: int, columns: int) -> None:
    """out = the sum of a's rows, plus out if `add`."""
    for j in range(0, columns, LANES):
        even, odd = load(out, j) if add else zeros(LANES), load(a.cells, (rows - 1) * a.stride + j)
        if rows % 2 == 0:
            even = even + load(a.cells, (rows - 2) * a.stride + j)
        for i in range(0, rows - 2, 2):
            even, odd = even + load(a.cells, i * a.stride + j), odd + load(a.cells, (i + 1) * a.stride + j)
        store(out, j, first(even + odd, columns - j))


@kernel
def transpose(out: Matrix, a: Matrix, rows: int, columns: int) -> None:
    for j in range(columns):
        for i in range(rows):
            out.cells[j * out.stride + i] = a.cells[i * a.stride + j]


@inline
def copy(out: Pointer, source: Pointer, count: int) -> None:
    for k in range(0, count, LANES):
        store(out, k, load(source, k))


@inline
def add_up(numbers: Pointer, count: int) -> float:
    sums = zeros(LANES)
    for k in range(0, count, LANES):
        sums = sums + first(load(numbers, k), count - k)
    return total(sums)
