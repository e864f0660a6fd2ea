"""What sweeps have to do with a session."""

from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.runs.trial import Trial, with_frozen
from bpsim.lab.session.session import Session
from bpsim.lab.sweeps.cell import Cell
from bpsim.progress import Progress


def base_for(session: Session) -> Experiment:
    """What a sweep starts from: the present settings, and any frozen weights as they are now."""
    experiment = session.experiment
    return with_frozen(experiment.drawn(), session.network, experiment.frozen, session.learnt)


def repeat(cell: Cell, trial: Trial, progress: Progress) -> Record:
    """Trains one of the runs again, this time with its history. `progress` raises to cancel."""
    run = Run(cell.experiment_of(trial))
    while not run.stop_reason:
        progress(min(1, run.position.epoch / max(trial.epochs, 1)))
        run.advance()
    return run.record()
