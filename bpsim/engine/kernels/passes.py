"""Backpropagation itself: the forward pass, the error, the backward pass and the gradient, for `count` samples."""

import math

from bpsim.engine.kernels.activations import phi, phi_prime, softmax, through_softmax
from bpsim.engine.kernels.compiler import inline, kernel
from bpsim.engine.kernels.lanes import first, load, store
from bpsim.engine.kernels.matrix import add_outer, add_rows, multiply, row_times, times_column, transpose
from bpsim.engine.kernels.memory import Job, Layer, Matrix, Pointer, layer_at
from bpsim.engine.layout import LANES, LAYER, Phi

_LAYER_BYTES = LAYER.itemsize
_LEAST_PROBABILITY = 1e-16  # 1 − y cannot tell smaller ones from zero


@inline
def layer_of(job: Job, index: int) -> Layer:
    return layer_at(job.layers + index * _LAYER_BYTES)


@inline
def forward(job: Job, inputs: Pointer, count: int) -> None:
    """v = bias + o·W and o = φ(v), layer after layer."""
    signals = Matrix(inputs, layer_of(job, 0).fan_in)
    for index in range(job.depth):
        layer = layer_of(job, index)
        sums, outputs, stride, kind, slope = layer.sums, layer.outputs, layer.stride, layer.phi, layer.slope
        biases = job.weights + layer.offset
        weights = Matrix(biases + layer.weight_stride, layer.weight_stride)
        if count == 1:
            row_times(sums, biases, signals.cells, weights, layer.fan_in, layer.size)
        else:
            multiply(Matrix(sums, stride), Matrix(biases, 0), True, signals, 1, weights, count, layer.fan_in, layer.size)
        if kind == Phi.SOFTMAX:
            softmax(layer, count)
        else:
            for k in range(0, count * stride, LANES):
                store(outputs, k, phi(kind, slope, load(sums, k)))
        signals = Matrix(outputs, stride)


@inline
def squared_error(outputs: Pointer, targets: Pointer, size: int) -> float:
    result = 0.0
    for j in range(size):
        result += (targets[j] - outputs[j]) * (targets[j] - outputs[j])
    return result


@kernel
def cross_entropy(outputs: Pointer, targets: Pointer, size: int, kind: int) -> float:
    result = 0.0
    for j in range(size):
        if targets[j] != 0:
            result -= targets[j] * math.log(max(outputs[j], _LEAST_PROBABILITY))
        if targets[j] != 1 and kind == Phi.LOGSIG:
            result -= (1 - targets[j]) * math.log(max(1 - outputs[j], _LEAST_PROBABILITY))
    return result


@inline
def output_errors(job: Job, targets: Pointer, count: int, gain: float) -> None:
    """Puts gain·e, with e = d − y, where the backward pass starts from."""
    last = layer_of(job, job.depth - 1)
    cells, outputs, deltas = count * last.size, last.outputs, last.deltas
    for k in range(0, cells, LANES):
        store(deltas, k, first(gain * (load(targets, k) - load(outputs, k)), cells - k))


@inline
def backward(job: Job, count: int) -> None:
    """δ = φ′(v)·e at the output, then δⱼ = φ′(vⱼ)·Σₖ δₖ·wₖⱼ back through the hidden layers."""
    for index in range(job.depth - 1, -1, -1):
        layer = layer_of(job, index)
        outputs, deltas, stride, kind, slope = layer.outputs, layer.deltas, layer.stride, layer.phi, layer.slope
        if job.cross_entropy and index == job.depth - 1:
            # This loss cancels φ′, all but the slope.
            for k in range(0, count * stride, LANES):
                store(deltas, k, load(deltas, k) * slope)
        elif kind == Phi.SOFTMAX:
            through_softmax(layer, count)
        else:
            for k in range(0, count * stride, LANES):
                store(deltas, k, load(deltas, k) * phi_prime(kind, slope, load(outputs, k)))
        if index > 0:
            below = layer_of(job, index - 1)
            weights = Matrix(job.weights + (layer.offset + layer.weight_stride), layer.weight_stride)
            if count == 1:
                times_column(below.deltas, weights, deltas, layer.fan_in, layer.size)
            else:
                turned, out = Matrix(job.scratch, below.weight_stride), Matrix(below.deltas, below.stride)
                transpose(turned, weights, layer.fan_in, layer.size)
                multiply(out, out, False, Matrix(deltas, stride), 1, turned, count, layer.size, layer.fan_in)


@inline
def accumulate(job: Job, inputs: Pointer, count: int, into: Pointer, add: bool) -> None:
    """G = Σ δ·(the weight's input), put `into` an array laid out like the weights, or added to it."""
    signals = Matrix(inputs, layer_of(job, 0).fan_in)
    for index in range(job.depth):
        layer = layer_of(job, index)
        deltas, biases = Matrix(layer.deltas, layer.stride), into + layer.offset
        out = Matrix(biases + layer.weight_stride, layer.weight_stride)
        if job.bias:
            add_rows(biases, add, deltas, count, layer.size)
        if count == 1:
            add_outer(out, add, signals.cells, deltas.cells, layer.fan_in, layer.size)
        else:
            multiply(out, out, add, Matrix(signals.cells, 1), signals.stride, deltas, layer.fan_in, count, layer.size)
        signals = Matrix(layer.outputs, layer.stride)
