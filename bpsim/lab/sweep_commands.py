"""What sweeps have to do with a session. Each command can be undone, and does nothing if other work has been opened."""

from collections.abc import Callable
from dataclasses import replace

from bpsim.engine.network import Network
from bpsim.lab import comparing
from bpsim.lab.experiment import Experiment
from bpsim.lab.findings import Kept
from bpsim.lab.record import Record
from bpsim.lab.run import Run
from bpsim.lab.session import Session
from bpsim.lab.sweep import MOST_SWEEPS, Cell, Sweep
from bpsim.lab.trials import Trial, holding


def base_for(experiment: Experiment, network: Network) -> Experiment:
    """What a sweep starts from: the present settings, and any frozen weights as they are now."""
    return holding(replace(experiment, weights=None), network, experiment.frozen)


def add(session: Session, sweep: Sweep, origin: object) -> None:
    """The oldest gives way, once there are too many."""
    if session.origin is origin and sweep.done:
        session.note(sweeps=(*session.findings.sweeps, sweep)[-MOST_SWEEPS:])


def remove(session: Session, sweep: Sweep) -> None:
    if sweep in session.findings.sweeps:
        session.note(sweeps=tuple(each for each in session.findings.sweeps if each is not sweep))


def repeat(cell: Cell, trial: Trial, progress: Callable[[float], None]) -> Record:
    """Trains one of the runs again, this time with its history. `progress` raises to cancel."""
    run = Run(cell.experiment_of(trial))
    while not run.stop_reason:
        progress(min(1, run.position.epoch / max(trial.epochs, 1)))
        run.advance()
    return run.record()


def open_run(session: Session, record: Record, origin: object) -> None:
    already = session.run is not None and session.run.record().same_run(record)
    if session.origin is origin and not already:
        comparing.reopen(session, Kept("", record))
