"""Chooses the moments of a run that an animation shows, and rebuilds them from its record."""

import numpy as np

from bpsim.engine.runtime.kernel_cache import arithmetic_id
from bpsim.engine.trainer import Position
from bpsim.i18n import _
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.snapshot import Snapshot
from bpsim.progress import Progress

_CANDIDATES = 2000
_MOST_BYTES, _FEWEST_MOMENTS = 600e6, 10


def room_for_moments(record: Record) -> int:
    """Each holds the answers to all rows, and a trainer's state, which is several arrays like the weights."""
    size = 8 * (2 * record.start.problem.dataset.targets.size + 8 * record.start.weight_count)
    return max(_FEWEST_MOMENTS, int(_MOST_BYTES / size))


def positions_to_show(record: Record, count: int) -> list[Position]:
    """At most `count`, from the start to the end. They lie closest where the network learns fastest."""
    end, rows = record.end.state.position, record.start.problem.target_samples.train_rows
    candidates = sorted({Position(0), *(each for each in _candidates(record, count, rows) if each < end), end})
    if len(candidates) <= count:
        return candidates
    progress = _progress(record, np.array([epoch + sample / rows for epoch, sample in candidates]))
    # Where one step of training passes several marks, the frames that it cannot use go to the rest of the run.
    chosen = [0]
    for left in range(count - 1, 0, -1):
        mark = progress[chosen[-1]] + (progress[-1] - progress[chosen[-1]]) / left
        chosen.append(int(np.clip(np.searchsorted(progress, mark), chosen[-1] + 1, len(candidates) - left)))
    return [candidates[index] for index in (*chosen[:-1], -1)]


def _candidates(record: Record, count: int, rows: int) -> list[Position]:
    if record.engine != arithmetic_id():
        return [point.state.position for point in record.checkpoints]
    epochs = record.end.state.position.epoch + 1
    batch = min(record.as_trained.training.batch_size or rows, rows) if epochs < count else rows
    per_epoch = -(-rows // batch)
    updates = np.array([space(1, epochs * per_epoch, _CANDIDATES) for space in (np.linspace, np.geomspace)])
    return [
        Position(each // per_epoch, each % per_epoch * batch)
        for each in np.unique(updates.round()).astype(int).tolist()
    ]


def _progress(record: Record, epochs: np.ndarray) -> np.ndarray:
    """A blend of time and of the fall in error, each on a plain and on a logarithmic scale."""
    curve = record.curve
    known = np.log1p(np.append(np.arange(len(curve.first)) * curve.width, curve.epochs))
    errors = np.nan_to_num(np.append(curve.first[:, 0], curve.last[0]), nan=np.inf)
    best = np.interp(np.log1p(epochs), known, np.minimum.accumulate(np.clip(errors, 1e-12, 1e100)))
    measures = ((0.3, epochs), (0.2, np.log1p(epochs)), (0.35, -best), (0.15, -np.log(best)))
    return np.sum([share * (each - each[0]) / (np.ptp(each) or 1) for share, each in measures], axis=0)


def snapshots_at(record: Record, positions: list[Position], progress: Progress) -> list[Snapshot]:
    """`positions` are in order. No stretch of the run is trained twice, unless the run was changed within it."""
    snapshots: list[Snapshot] = []
    run: Run | None = None
    for done, position in enumerate(positions):
        progress(done / len(positions))
        is_end = position == record.end.state.position
        if is_end:
            run = Run.resumed(record)
        else:
            before = [point for point in record.checkpoints if point.state.position <= position][-1]
            if run is None or run.position < before.state.position:
                run = Run.resumed(record, before)
            if any(change.position < position for change in record.changes[len(run.changes) :]):
                run = Run.rebuilt(record, position)
            while run.position < position and not run.reached(position):
                run.advance(position)
                progress(done / len(positions))
        snapshots.append(Snapshot.of(run, future=None if is_end else record))
        _scores = snapshots[-1].scores  # slow on large data, so they are found here and not on the window's thread
    return snapshots


def caveat(record: Record) -> str:
    """Why the animation shows less than might be expected, if it does."""
    if not any(record.end.state.position):
        return _("The network has not been trained, so the picture stands still.")
    if record.engine != arithmetic_id():
        return _("This run cannot be repeated exactly here, so only its checkpoints are shown.")
    return ""
