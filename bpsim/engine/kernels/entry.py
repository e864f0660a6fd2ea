"""The kernels that Python calls. Each takes the address of a job record."""

from bpsim.engine.job_record import BLOCK, DOUBLE, Precision
from bpsim.engine.kernels.activations import phi, phi_prime
from bpsim.engine.kernels.bands import backward_band, forward_band, gradient_band
from bpsim.engine.kernels.blocks import note_losses, start_block
from bpsim.engine.kernels.epochs import shown_error, summed_loss, train
from bpsim.engine.kernels.layers import layer_of
from bpsim.engine.kernels.passes import forward
from bpsim.engine.kernels.sharing import helping
from bpsim.engine.kernels.simd.compiler import machine_code, switch
from bpsim.engine.kernels.simd.pointers import job_at
from bpsim.engine.kernels.simd.precision import LANES
from bpsim.engine.kernels.simd.vector import load, store
from bpsim.engine.kernels.updates import update_band

_assist = helping(switch([forward_band, backward_band, gradient_band, update_band]))  # in the order of `Task`


def advance(address: int, work: int, thread: int) -> int:
    """`thread` is not 0 for a helper. An entry point of its own would slow the compilation."""
    if thread:
        _assist(job_at(address), thread)
        return 0
    return train(job_at(address), work)


def propagate(address: int) -> None:
    """The forward pass of all rows."""
    job = job_at(address)
    for start in range(0, job.rows, BLOCK):
        count = min(BLOCK, job.rows - start)
        forward(job, job.inputs + start * layer_of(job, 0).fan_in, count)
        for index in range(job.depth):
            layer = layer_of(job, index)
            if layer.keep:
                layer.outputs = layer.outputs + count * layer.stride


def activate(address: int, count: int) -> None:
    """φ and φ′ of the first layer's `count` sums, into its outputs and its deltas."""
    layer = layer_of(job_at(address), 0)
    for k in range(0, count, LANES):
        output = phi(layer.phi, layer.slope, load(layer.sums, k))
        store(layer.outputs, k, output)
        store(layer.deltas, k, phi_prime(layer.phi, layer.slope, output))


def survey(address: int, index: int, count: int) -> None:
    """Replaces each of the first `count` numbers in the log by the training error with that as weight `index`."""
    job = job_at(address)
    rows = job.train_rows
    for point in range(count):
        job.weights[index] = job.log[point]
        for start in range(0, rows, BLOCK):
            samples = min(BLOCK, rows - start)
            inputs, targets = start_block(job, start, samples, False)
            forward(job, inputs, samples)
            note_losses(job, start, samples, False, targets, job.measured)
        job.log[point] = shown_error(job, summed_loss(job, job.measured, 0, rows), rows)


def compile_entries(precision: Precision) -> bytes:
    """Only training has a single precision."""
    return machine_code([advance, propagate, activate, survey] if precision is DOUBLE else [advance], precision)
