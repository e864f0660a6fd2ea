"""Finds a layer's record, and its parts of the arrays."""

from bpsim.engine.job_record import LAYER
from bpsim.engine.kernels.simd.compiler import inline
from bpsim.engine.kernels.simd.pointers import Job, Layer, Matrix, Pointer, layer_at

_LAYER_BYTES = LAYER.itemsize


@inline
def layer_of(job: Job, index: int) -> Layer:
    return layer_at(job.layers + index * _LAYER_BYTES)


@inline
def links_in(layer: Layer, array: Pointer) -> Matrix:
    """The rows of a layer's direct links, in an array laid out like the weights."""
    return Matrix(array + (layer.offset + (layer.fan_in + 1) * layer.weight_stride), layer.weight_stride)


@inline
def rows_in(layer: Layer, array: Pointer) -> Matrix:
    """The rows of the weights from the layer before, in an array laid out like the weights."""
    return Matrix(array + (layer.offset + layer.weight_stride), layer.weight_stride)


@inline
def row_of(job: Job, sample: int) -> int:
    """Where a sample of the block that is under way lies in the data."""
    return job.order[job.block_start + sample] if job.block_shuffled else job.block_start + sample
