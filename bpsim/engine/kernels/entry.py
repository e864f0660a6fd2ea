"""The kernels that Python calls. Each takes the address of a job record."""

from bpsim.engine.kernels.compiler import entry_point
from bpsim.engine.kernels.epochs import train
from bpsim.engine.kernels.memory import job_at
from bpsim.engine.kernels.passes import forward, layer_of
from bpsim.engine.layout import BLOCK


@entry_point
def advance(address: int, work: int) -> int:
    return train(job_at(address), work)


@entry_point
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
