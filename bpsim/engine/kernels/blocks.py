"""Takes a block of samples from the data through the network."""

import math

from bpsim.engine.kernels.layers import layer_of, row_of
from bpsim.engine.kernels.marquardt import add_curvature, keep_rows, seed_output
from bpsim.engine.kernels.passes import accumulate, backward, cross_entropy, forward, output_deltas, squared_errors
from bpsim.engine.kernels.simd.compiler import inline, kernel, rare
from bpsim.engine.kernels.simd.matmul import copy
from bpsim.engine.kernels.simd.pointers import Job, Pointer


@inline
def note_losses(job: Job, start: int, count: int, shuffled: bool, targets: Pointer, losses: Pointer) -> None:
    last = layer_of(job, job.depth - 1)
    size, outputs = last.size, last.outputs
    squared_errors(job.block_losses if shuffled else losses + start, outputs, targets, count, size)
    for sample in range(count if shuffled or job.cross_entropy else 0):
        row = job.order[start + sample] if shuffled else start + sample
        if shuffled:
            losses[row] = job.block_losses[sample]
        if job.cross_entropy:
            losses[job.rows + row] = cross_entropy(outputs + sample * size, targets + sample * size, size, last.phi)


@rare
def weigh_deltas(job: Job, start: int, count: int, shuffled: bool, root: bool) -> None:
    """Multiplies each sample's output deltas by its class weight. J takes the `root`, so that JᵀJ has it once."""
    last = layer_of(job, job.depth - 1)
    for sample in range(count):
        weight = job.class_weights[job.order[start + sample] if shuffled else start + sample]
        weight = math.sqrt(weight) if root else weight
        for k in range(sample * last.size, (sample + 1) * last.size):
            last.deltas[k] *= weight


@rare
def widen_inputs(job: Job, count: int) -> None:
    """Fills `block_inputs` from the table in single precision."""
    fan_in = layer_of(job, 0).fan_in
    for sample in range(count):
        row, out = job.single_inputs + row_of(job, sample) * fan_in, job.block_inputs + sample * fan_in
        for k in range(fan_in):
            out[k] = row[k]


@inline
def start_block(job: Job, start: int, count: int, shuffled: bool) -> tuple[Pointer, Pointer]:
    """The inputs and the targets of these samples, a row for each."""
    fan_in, size = layer_of(job, 0).fan_in, layer_of(job, job.depth - 1).size
    inputs, targets = job.inputs + start * fan_in, job.targets + start * size
    job.block_start, job.block_shuffled = start, shuffled
    if shuffled:
        inputs, targets = job.block_inputs, job.block_targets
        for sample in range(count):
            row = job.order[start + sample]
            copy(inputs + sample * fan_in, job.inputs + row * fan_in, fan_in * job.gathers)
            copy(targets + sample * size, job.targets + row * size, size)
    if job.widens:
        widen_inputs(job, count)
        inputs = job.block_inputs
    return inputs, targets


@kernel
def run_block(job: Job, start: int, count: int, shuffled: bool, losses: Pointer, learn: bool) -> None:
    """Notes each sample's loss and, if `learn`, adds the block to the gradient."""
    size = layer_of(job, job.depth - 1).size
    inputs, targets = start_block(job, start, count, shuffled)
    forward(job, inputs, count)
    note_losses(job, start, count, shuffled, targets, losses)
    if not learn:
        return

    # Levenberg-Marquardt goes back once more for each output, to find the Jacobian.
    for output in range(-1, size if job.least_squares else 0):
        if output < 0:
            # Plain descent needs no stored gradient: with η in the errors, Δw goes straight into the weights.
            output_deltas(job, targets, count, job.rate / (count if job.mean else 1) if job.plain else 1.0)
        else:
            seed_output(job, output, count)
        if job.balance:
            weigh_deltas(job, start, count, shuffled, output >= 0)
        backward(job, count)
        if output < 0:
            accumulate(job, inputs, count, job.weights if job.plain else job.gradient, job.plain != 0 or job.summed > 0)
        elif job.wide:
            keep_rows(job, inputs, targets, start, count, output)
        else:
            add_curvature(job, inputs, count, job.summed > 0 or output > 0)
    job.summed += count
