"""One moment of a run, for views to draw. It never changes, so it can cross threads."""

import functools
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bpsim.engine.network import Network
from bpsim.engine.trainer import Position
from bpsim.lab.curve import Curve
from bpsim.lab.experiment import Experiment
from bpsim.lab.outcomes import explain_stop, way_on
from bpsim.lab.problem import Problem
from bpsim.lab.record import Change, Record
from bpsim.lab.run import Run
from bpsim.lab.scores import Score, score_parts


@dataclass(frozen=True, eq=False)
class Snapshot:
    experiment: Experiment
    problem: Problem
    network: Network
    untrained: Network
    position: Position = Position(0)  # noqa: RUF009
    errors: tuple[float, ...] = ()
    """The engine's `LOG_COLUMNS` at this moment."""
    stop_reason: str | None = None
    best_epoch: int = 0
    seconds: float = 0.0
    curve: Curve | None = None
    sample_errors: np.ndarray | None = None
    changes: tuple[Change, ...] = ()
    earlier: tuple[Record, ...] = ()
    """Runs to compare with, the latest last."""

    @classmethod
    def of(cls, run: Run, earlier: tuple[Record, ...] = ()) -> Self:
        run.settle()
        trainer = run.trainer
        return cls(
            run.experiment, run.experiment.problem, trainer.network, run.untrained, run.position, trainer.errors,
            run.stop_reason, trainer.best_epoch, run.seconds, run.curve, trainer.sample_errors,
            tuple(run.changes), earlier,
        )  # fmt: skip

    @classmethod
    def waiting(cls, experiment: Experiment) -> Self:
        """What can be shown before the engine has loaded: the data and the starting weights."""
        network = experiment.starting_network()
        return cls(experiment, experiment.problem, network, network)

    @property
    def ready(self) -> bool:
        """Whether the network can be asked for its outputs."""
        return self.curve is not None

    @functools.cached_property
    def outputs(self) -> np.ndarray:
        """The answer to every row of the dataset, in the user's units."""
        return self.problem.predict(self.network, self.problem.dataset.inputs)

    @functools.cached_property
    def scores(self) -> dict[str, Score]:
        data = self.problem.dataset
        return score_parts(self.outputs, data.targets, self.problem.split, bool(data.classes))

    @property
    def stop_message(self) -> str:
        reason = self.stop_reason
        return explain_stop(reason, self.position.epoch, self.experiment.training, self.best_epoch) if reason else ""

    @property
    def way_on(self) -> dict[str, Any]:
        reason = self.stop_reason
        return way_on(reason, self.experiment.training, self.position.epoch, self.errors[0]) if reason else {}
