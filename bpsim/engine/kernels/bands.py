"""The products of a large layer, a band of its inputs at a time.

A band's weights stay in one core's cache through the forward pass, the backward pass and the update. Inputs that
are 0 are skipped, which changes no sum.
"""

from bpsim.engine.job_record import BLOCK, CUTS
from bpsim.engine.kernels.layers import layer_of, row_of, rows_in
from bpsim.engine.kernels.sharing import Task, sharing
from bpsim.engine.kernels.simd.compiler import inline, kernel, rare
from bpsim.engine.kernels.simd.matmul import copy, from_column, multiply_apart, transpose
from bpsim.engine.kernels.simd.pointers import Job, Layer, Matrix, Pointer
from bpsim.engine.kernels.simd.precision import LANES
from bpsim.engine.kernels.simd.sparse import PANEL, add_sparse_outer, add_sparse_times, clear
from bpsim.engine.kernels.simd.vector import first, load, store


@inline
def cut_of(layer: Layer, band: int) -> int:
    """The part of the inputs at which a band begins."""
    return band * CUTS // layer.bands


@inline
def _from_row(matrix: Matrix, row: int) -> Matrix:
    return Matrix(matrix.cells + row * matrix.stride, matrix.stride)


@inline
def _is_listed(job: Job) -> bool:
    """A lone sample goes the way of sparse ones, with all its places listed."""
    return (job.task_layer == 0 and job.sparse != 0) or job.task_count == 1


@inline
def _is_scattered(job: Job) -> bool:
    """Whether the layer's inputs are shuffled rows that nothing has gathered yet."""
    return job.task_layer == 0 and job.block_shuffled != 0 and job.widens == 0


@inline
def _signals(job: Job, low: int, high: int) -> Matrix:
    """The band's columns of what goes into the layer. Shuffled inputs are gathered a band at a time."""
    if _is_scattered(job):
        return Matrix(job.band_inputs + BLOCK * low, (high - low + LANES - 1) // LANES * LANES)
    return Matrix(job.task_signals + low, job.task_stride)


@inline
def _listed(job: Job, signals: Matrix, low: int, sample: int, cut: int, end: int) -> tuple[Pointer, Pointer, int]:
    """The places, values and count of a sample's inputs between two cuts. `signals` begin at input `low`."""
    if job.task_layer == 0 and job.sparse:
        starts = job.starts + row_of(job, sample) * CUTS
        return job.places + starts[cut], job.values + starts[cut], starts[end] - starts[cut]
    cuts = layer_of(job, job.task_layer).cuts
    return job.all_places + cuts[cut], signals.cells + (cuts[cut] - low), cuts[end] - cuts[cut]


@kernel
def forward_band(job: Job, band: int) -> None:
    layer, count = layer_of(job, job.task_layer), job.task_count
    cut, end, stride = cut_of(layer, band), cut_of(layer, band + 1), layer.weight_stride
    low, high = layer.cuts[cut], layer.cuts[end]
    out, weights = Matrix(job.band_sums + band * BLOCK * stride, stride), rows_in(layer, job.weights)
    signals = _signals(job, low, high)
    for sample in range(count if _is_scattered(job) and not job.sparse else 0):
        row = job.inputs + row_of(job, sample) * layer.fan_in
        copy(signals.cells + sample * signals.stride, row + low, high - low)
    if _is_listed(job):
        clear(out.cells, count * stride)
        for j in range(0, layer.size, PANEL):
            for sample in range(count):
                places, values, filled = _listed(job, signals, low, sample, cut, end)
                sums = out.cells + sample * stride
                add_sparse_times(sums, weights, places, values, filled, j, min(j + PANEL, layer.size))
    else:
        multiply_apart(out, out, False, signals, 1, _from_row(weights, low), count, high - low, layer.size)


@kernel
def backward_band(job: Job, band: int) -> None:
    """What comes back through this band's weights to its neurons in the layer before."""
    layer, before = layer_of(job, job.task_layer), layer_of(job, job.task_layer - 1)
    low, high = layer.cuts[cut_of(layer, band)], layer.cuts[cut_of(layer, band + 1)]
    turned = from_column(Matrix(job.scratch, before.weight_stride), low)
    out, deltas = from_column(Matrix(before.deltas, before.stride), low), Matrix(layer.deltas, layer.stride)
    transpose(turned, _from_row(rows_in(layer, job.weights), low), high - low, layer.size)
    multiply_apart(out, out, False, deltas, 1, turned, job.task_count, layer.size, high - low)


@kernel
def gradient_band(job: Job, band: int) -> None:
    layer, count, add = layer_of(job, job.task_layer), job.task_count, job.task_add != 0
    cut, end, out = cut_of(layer, band), cut_of(layer, band + 1), rows_in(layer, job.task_into)
    low, high = layer.cuts[cut], layer.cuts[end]
    signals, deltas, own = _signals(job, low, high), Matrix(layer.deltas, layer.stride), _from_row(out, low)
    if _is_listed(job):
        clear(own.cells, 0 if add else (high - low) * out.stride)
        for j in range(0, layer.size, PANEL):
            for sample in range(count):
                places, values, filled = _listed(job, signals, low, sample, cut, end)
                row = deltas.cells + sample * deltas.stride
                add_sparse_outer(row, out, places, values, filled, j, min(j + PANEL, layer.size))
    else:
        multiply_apart(own, own, add, Matrix(signals.cells, 1), signals.stride, deltas, high - low, count, layer.size)


_share_forward, _share_backward, _share_gradient = map(sharing, (forward_band, backward_band, gradient_band))


@inline
def _set_task(job: Job, index: int, signals: Matrix, count: int) -> int:
    """Returns how many products it has."""
    job.task_layer, job.task_count, job.task_signals, job.task_stride = index, count, signals.cells, signals.stride
    return count * layer_of(job, index).fan_in * layer_of(job, index).size


@rare
def sums_in_bands(job: Job, index: int, signals: Matrix, count: int) -> None:
    layer = layer_of(job, index)
    _share_forward(job, Task.FORWARD.value, layer.bands, _set_task(job, index, signals, count))
    biases, parts, stride, size = job.weights + layer.offset, job.band_sums, layer.weight_stride, layer.size
    for sample in range(count):
        for j in range(0, size, LANES):
            v = load(biases, j)
            for band in range(layer.bands):
                v = v + load(parts, (band * BLOCK + sample) * stride + j)
            store(layer.sums, sample * layer.stride + j, first(v, size - j))


@rare
def blame_in_bands(job: Job, index: int, count: int) -> None:
    """Σₖ δₖ·wₖⱼ through layer `index`, into the deltas of the layer before."""
    work = _set_task(job, index, Matrix(job.scratch, 0), count)
    _share_backward(job, Task.BACKWARD.value, layer_of(job, index).bands, work)


@rare
def gradient_in_bands(job: Job, index: int, signals: Matrix, count: int, into: Pointer, add: bool) -> None:
    job.task_into, job.task_add = into, add
    _share_gradient(job, Task.GRADIENT.value, layer_of(job, index).bands, _set_task(job, index, signals, count))
