"""Each activation function φ beside its derivative φ′."""

import math

from bpsim.engine.kernels.compiler import inline, kernel
from bpsim.engine.kernels.lanes import Vector, as_exponent, fma, if_less, load, store, zeros
from bpsim.engine.kernels.memory import Layer
from bpsim.engine.layout import LANES, LEAK, Phi

_ROUNDER = 1.5 * 2.0**52 + 1023  # adding this rounds to a whole number k, and leaves the exponent of 2ᵏ in the low bits
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_LOG2_E = 1 / math.log(2)


@inline
def exp_fraction(x: Vector) -> tuple[Vector, Vector]:
    """eˣ as a numerator and a denominator, right to the last digit or two, so that a sigmoid divides only once.

    With x = k·ln 2 + r, eˣ is 2ᵏ·eʳ, and eʳ is its [6/6] Padé approximant.
    """
    x = if_less(x, -700.0, -700.0, if_less(700.0, x, 700.0, x))
    rounded = fma(x, _LOG2_E, _ROUNDER)
    k = rounded - _ROUNDER
    r = fma(k, -_LN2_LOW, fma(k, -_LN2_HIGH, x))
    r2 = r * r
    even = fma(r2 * r2, fma(r2, 1 / 665280, 1 / 792), fma(r2, 5 / 44, 1.0))
    odd = fma(r2, fma(r2, 1 / 15840, 1 / 66), 0.5)
    return fma(r, odd, even) * as_exponent(rounded), fma(0.0 - r, odd, even)


@inline
def phi(kind: int, slope: float, v: Vector) -> Vector:
    if kind == Phi.LOGSIG:
        top, bottom = exp_fraction(v * slope)
        return top / (top + bottom)
    if kind == Phi.TANSIG:
        top, bottom = exp_fraction(v + v)
        return (top - bottom) / (top + bottom)
    if kind == Phi.RELU:
        return if_less(v, 0.0, 0.0, v)
    if kind == Phi.LEAKY_RELU:
        return if_less(v, 0.0, LEAK * v, v)
    return v


@inline
def phi_prime(kind: int, slope: float, o: Vector) -> Vector:
    """φ′(v), from the output o = φ(v)."""
    if kind == Phi.LOGSIG:
        return slope * o * (1.0 - o)
    if kind == Phi.TANSIG:
        return 1.0 - o * o
    if kind == Phi.RELU:
        return if_less(0.0, o, 1.0, 0.0)
    if kind == Phi.LEAKY_RELU:
        return if_less(0.0, o, 1.0, LEAK)
    return zeros(LANES) + 1.0


@kernel
def softmax(layer: Layer, count: int) -> None:
    size, sums, outputs = layer.size, layer.sums, layer.outputs
    for row in range(0, count * size, size):
        largest = sums[row]
        for j in range(row, row + size):
            largest = max(largest, sums[j])
        for j in range(row, row + size):
            outputs[j] = sums[j] - largest
    for k in range(0, count * size, LANES):
        top, bottom = exp_fraction(load(outputs, k))
        store(outputs, k, top / bottom)
    for row in range(0, count * size, size):
        whole = 0.0
        for j in range(row, row + size):
            whole += outputs[j]
        for j in range(row, row + size):
            outputs[j] *= 1.0 / whole


@kernel
def through_softmax(layer: Layer, count: int) -> None:
    """Turns errors e into δⱼ = yⱼ·(eⱼ − Σ eₖ·yₖ): every output of a softmax depends on every sum."""
    size, outputs, deltas = layer.size, layer.outputs, layer.deltas
    for row in range(0, count * size, size):
        shared = 0.0
        for j in range(row, row + size):
            shared += deltas[j] * outputs[j]
        for j in range(row, row + size):
            deltas[j] = outputs[j] * (deltas[j] - shared)
