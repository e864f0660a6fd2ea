"""Every number of the next sample's step of backpropagation, taken from the engine."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.inspection import Draws, Inspection, activation_curve
from bpsim.engine.network import Network
from bpsim.engine.samples import Samples
from bpsim.engine.trainer import Position
from bpsim.engine.training_settings import Training
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.snapshot import Snapshot

Layers = list[np.ndarray]


@dataclass(frozen=True, eq=False)
class WorkedStep:
    """Signals are in the network's own units, a vector for each layer. Matrices are shaped like the weights."""

    position: Position
    row: int
    """The sample's row in the dataset."""
    training: Training
    frozen: frozenset[Weight]
    network: Network
    inputs: np.ndarray
    targets: np.ndarray
    sums: Layers
    outputs: Layers
    """Before any dropout."""
    masks: Layers
    """For each hidden layer, 0 where a neuron is dropped and else 1/(1 − p). Empty without dropout."""
    pixels: list[int]
    """Where the inputs are an image: those that are not 0, and first those that were not 0 before scaling."""
    slopes: Layers
    """φ′(v). For softmax, the slope of each output by its own sum."""
    deltas: Layers
    loss: float
    class_weight: float
    """It is a factor of the loss and of every δ."""
    shares: Layers
    """δ·input: this sample's part of the gradient."""

    batch: range
    """The places in the epoch of the samples that share the next update."""
    gradient: Layers
    """G of that batch."""
    after: Network
    """The network once that update is made, by the very code that will make it."""
    rate: float
    """η, or the λ whose step is kept."""
    weight_cost: float
    """α/β, in Bayesian regularisation."""
    momentum: float
    last_changes: Layers
    memory: tuple[Layers, Layers]
    """Adam's two running means once the update is made, corrected for starting at zero."""
    stop_reason: str | None

    @property
    def changes(self) -> Layers:
        return [new - old for new, old in zip(self.after.weights, self.network.weights, strict=True)]

    @property
    def ends_batch(self) -> bool:
        return self.position.sample == self.batch[-1]

    def signal(self, layer: int) -> np.ndarray:
        """What goes into `layer`, after any dropout."""
        passed = [mask * outputs for mask, outputs in zip(self.masks, self.outputs, strict=False)]
        return self.network.layer_inputs(layer, [self.inputs, *(passed or self.outputs)])


def samples_presented(snapshot: Snapshot) -> int:
    return snapshot.position.epoch * len(snapshot.problem.split.train) + snapshot.position.sample


def pass_with_dropout(snapshot: Snapshot) -> tuple[Layers, Layers]:
    """Each layer's outputs for the sample that comes next, and the masks that it gets. Each has one row."""
    problem, experiment = snapshot.problem, snapshot.experiment
    inputs = problem.encode(problem.dataset.inputs[[snapshot.next_row]])
    alone = Samples(inputs, np.zeros((1, snapshot.network.sizes[-1])))
    draws = Draws(experiment.design.seed, samples_presented(snapshot))
    seen = Inspection(snapshot.network, alone, Training(dropout=experiment.dropout), draws)
    return seen.signals("outputs"), seen.masks


def _pixels_to_list(snapshot: Snapshot, inputs: np.ndarray) -> list[int]:
    dataset = snapshot.problem.dataset
    if not dataset.image_shape or len(inputs) != dataset.inputs.shape[1]:
        return []
    return sorted(np.flatnonzero(inputs).tolist(), key=lambda pixel: not dataset.inputs[snapshot.next_row, pixel])


def work_out_step(record: Record, check: Callable[[], None] = lambda: None) -> WorkedStep:
    """The step that comes at the end of `record`. A run that has stopped is taken to train on."""
    run = Run.resumed(record)
    here = Snapshot.of(run)
    if here.settings_to_go_on:
        run.change(run.experiment.with_settings(**here.settings_to_go_on).training)
    trainer, training, frozen = run.trainer, run.experiment.training, run.experiment.frozen
    network, samples, (epoch, sample), order = trainer.network, trainer.samples, run.position, trainer.order

    alone = samples.subset(order[sample : sample + 1])
    seed, before = run.experiment.design.seed, epoch * samples.train_rows
    one = Inspection(network, alone, replace(training, l1=0, l2=0), Draws(seed, before + sample))
    sums, outputs, deltas = ([layer[0] for layer in one.signals(name)] for name in ("sums", "outputs", "deltas"))
    slopes = [
        o * (1 - o) if ACTIVATIONS[name].whole_layer else activation_curve(name, network.slope, v)[1]
        for name, v, o in zip(network.activations, sums, outputs, strict=True)
    ]

    size = training.batch_size or samples.train_rows
    batch = range(sample // size * size, min(samples.train_rows, sample // size * size + size))
    together = samples if len(batch) == samples.train_rows else samples.subset(order[batch.start : batch.stop])
    gradient = Inspection(network, together, training, Draws(seed, before + batch.start)).gradient
    job = trainer.space.job
    rate, last_changes = float(job["rate"]), trainer.space.read("velocity")
    momentum = float(job["current_momentum"]) if training.traits.tries_steps else training.momentum
    update = Position(epoch, batch.stop) if batch.stop < samples.train_rows else Position(epoch + 1)
    while not trainer.reached(update):
        check()
        trainer.advance(update)
    with np.errstate(over="ignore"):  # a diverged run's numbers are shown as they are
        means, squares = (
            [matrix / (1 - decay or 1) for matrix in trainer.space.read(name)]
            for name, decay in (("velocity", job["decay1"]), ("scales", job["decay2"]))
        )
    return WorkedStep(
        position=Position(epoch, sample),
        row=int(run.experiment.problem.split.train[order[sample]]),
        training=training,
        frozen=frozen,
        network=network,
        inputs=alone.inputs[0],
        targets=alone.targets[0],
        sums=sums,
        outputs=outputs,
        masks=[mask[0] for mask in one.masks] if run.experiment.dropout else [],
        pixels=_pixels_to_list(here, alone.inputs[0]),
        slopes=slopes,
        deltas=deltas,
        loss=one.loss,
        class_weight=1.0 if (weights := alone.weights_for(training)) is None else float(weights[0]),
        shares=one.gradient,
        batch=batch,
        gradient=gradient,
        after=trainer.network,
        rate=10 * float(job["rate"]) if training.traits.least_squares else rate,
        weight_cost=float(job["weight_cost"]),
        momentum=momentum,
        last_changes=last_changes,
        memory=(means, squares),
        stop_reason=trainer.stop_reason,
    )
