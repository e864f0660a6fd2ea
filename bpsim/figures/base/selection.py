"""What the user is pointing at, shared by all views, and the edits that they request through a figure."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from bpsim.data.handwriting import Stroke
from bpsim.lab.experiments.weight_edits import Weight, has_weight
from bpsim.lab.snapshot import Snapshot

ERASER = -1
USUAL_ANGLES = 335.0, 36.0


class Neuron(NamedTuple):
    layer: int
    number: int


class Gap(NamedTuple):
    """An empty place in the diagram."""

    layer: int
    """The layer whose connections pass there."""
    nearest: int
    """The layer whose neurons are nearest, or −1 for the inputs."""


class Cell(NamedTuple):
    """Of a confusion matrix."""

    part: str
    true: int
    given: int


class Flow(NamedTuple):
    """The layer that the step view is at, for the diagram to animate."""

    layer: int
    kind: str
    """forward, error, backward or update"""
    progress: float
    notes: tuple[tuple[Neuron, str], ...] = ()

    @property
    def edge_layer(self) -> int:
        """The layer whose weights are in use: the error comes back through those of the layer above."""
        return self.layer + (self.kind == "backward")


class Selection(QObject):
    command_asked = Signal(object)
    """A function of the session."""
    seek_asked = Signal(object)
    """An epoch."""
    step_asked = Signal(int)
    """1 to present the next sample, −1 to go back before the last, or 0 to pause."""
    paint_asked = Signal(object, object)
    """A point of the result plot, and that plot's ranges."""
    weights_asked = Signal(object)
    """New values, by `Weight`, as a drag moves on."""
    drag_ended = Signal(bool)
    """Whether it was cancelled."""
    editor_asked = Signal(object, object)
    """A `Weight`, and where on the screen to type it."""
    menu_asked = Signal(object, object)
    """A `Weight`, a `Neuron` or a `Gap`, and where on the screen to show its menu."""

    def __init__(self) -> None:
        super().__init__()
        self.hovered: Neuron | None = None
        self.pinned: Neuron | None = None
        self.weight: Weight | None = None
        self.probe: tuple[float, ...] | None = None
        """Inputs, in the user's units, whose forward pass is shown."""
        self.strokes: tuple[Stroke, ...] = ()
        """What is drawn on the pad, whose side is 1."""
        self.sample: int | None = None
        """The dataset's row that the probe is, if it was chosen as one."""
        self.cell: Cell | None = None
        """The gallery shows its samples."""
        self.flow: Flow | None = None
        self.brush: int | None = None
        """The class that the mouse paints in the result plot, or `ERASER`."""
        self.result_view = ""
        """Empty for the one that suits the data."""
        self.test_only = self.relative_errors = False
        self.notation, self.digits = "standard", 4
        """How a step is written: a key of `NOTATIONS`, and the decimal places."""
        self.practice = False
        """The step view hides its results, and asks for them."""
        self.code = ""
        """The language of the code beside the step view, numpy or matlab. Empty for none."""
        self.surface_axes: tuple[Weight, ...] = ()
        """Up to two weights that were chosen as the error surface's axes."""
        self.surface_angles = USUAL_ANGLES
        """How the landscape is turned and tilted, in degrees."""
        self.moving = False
        """Training is under way, so speed matters more than fine detail."""
        self.errors_in_epoch: tuple[tuple[float, float], ...] = ()
        """Within an epoch that takes a while: how far training had come, in epochs, and the training error there."""
        self.dragging = False
        self.version = 0

    @property
    def neuron(self) -> Neuron | None:
        return self.hovered or self.pinned

    @property
    def hides_outputs(self) -> bool:
        """A student is still working them out."""
        return self.practice and self.flow is not None and self.flow.kind in ("forward", "error")

    def set(self, **values: object) -> None:
        for name, value in values.items():
            if getattr(self, name) != value:
                setattr(self, name, value)
                self.version += 1

    def choices(self) -> dict[str, object]:
        """What the user has chosen, but not what the mouse happens to be over. Unlike this, it can cross threads."""
        names = ("pinned", "weight", "probe", "result_view", "test_only", "relative_errors", "notation", "digits")
        more = ("strokes", "sample", "cell", "surface_axes", "surface_angles")
        return {name: getattr(self, name) for name in (*names, *more)}

    def end_drag(self, cancelled: bool = False) -> None:
        if self.dragging:
            self.set(dragging=False)
            self.drag_ended.emit(cancelled)

    def pin(self, neuron: Neuron | None) -> None:
        """Pinning the pinned neuron unpins it."""
        self.set(pinned=None if neuron == self.pinned else neuron, weight=None, cell=None)

    def show_sample(self, snapshot: Snapshot, row: int | None) -> None:
        """Makes a row of the dataset the probe, or with None nothing."""
        inputs = snapshot.problem.dataset.inputs
        self.clear_picture()
        if row is not None and 0 <= row < len(inputs):
            self.set(sample=row, probe=tuple(inputs[row].tolist()))

    def clear_picture(self) -> None:
        self.set(strokes=(), sample=None, probe=None)

    def forget_missing(self, snapshot: Snapshot) -> None:
        """Drops whatever this snapshot's network and data do not have."""
        sizes = snapshot.network.sizes
        for name in ("hovered", "pinned", "weight"):
            place = getattr(self, name)
            if place and (place[0] + 1 >= len(sizes) or place[1] >= sizes[place[0] + 1]):
                self.set(**{name: None})
        if self.weight and not 1 - snapshot.network.bias <= self.weight.source <= snapshot.network.fan_in(
            self.weight.layer
        ):
            self.set(weight=None)
        self.set(surface_axes=tuple(each for each in self.surface_axes if has_weight(snapshot.network, each)))
        if self.probe and len(self.probe) != snapshot.problem.dataset.inputs.shape[1]:
            self.set(probe=None)
        if self.probe is None:
            self.set(sample=None)
        if self.cell and max(self.cell.true, self.cell.given) >= len(snapshot.problem.dataset.classes):
            self.set(cell=None)

    def shown_inputs(self, snapshot: Snapshot) -> np.ndarray:
        """One row in the user's units: the probe, or else the sample that comes next."""
        sample = snapshot.problem.dataset.inputs[snapshot.next_row]
        # A figure that has been hidden is painted once more with the data that it last saw.
        fits = self.probe is not None and len(self.probe) == len(sample)
        return np.array([self.probe if fits and not self.flow else sample])
