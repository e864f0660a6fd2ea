"""What makes a score on the user's own data mean less than it seems to."""

import itertools

import numpy as np

from bpsim.data.splitting import copies
from bpsim.i18n import N_
from bpsim.lab.diagnosis.case import Case, Symptom

_FEWEST_ROWS, _MOST_STRAYS = 20, 3
_MOST_ROWS, _FEW_COPIES = 2000, 0.05
_SMOOTH = 0.1  # the mean squared step, as a share of the variance: rows in random order have 2
_FAR = 10  # times the range of all the other values

_NO_BETTER = {
    "commonest class": N_(
        "On the held-out rows, the network is not clearly better than always answering the commonest class."
    ),
    "mean": N_("On the held-out rows, the network is not clearly better than always answering the mean."),
    "no change": N_("On the held-out rows, the network is not clearly better than repeating the previous value."),
    "last season": N_("On the held-out rows, the network is not clearly better than repeating the last season."),
}


def stray_target(case: Case) -> Symptom | None:
    dataset = case.snapshot.problem.dataset
    if dataset.table_rows is None or case.classes or len(dataset) < _FEWEST_ROWS:
        return None
    for name, values in zip(dataset.target_names, dataset.targets.T, strict=True):
        low, high = np.partition(values, (_MOST_STRAYS, -1 - _MOST_STRAYS))[[_MOST_STRAYS, -1 - _MOST_STRAYS]]
        beyond = np.maximum(low - values, values - high)
        if beyond[worst := beyond.argmax()] > _FAR * (high - low) > 0:
            template = N_(
                "In row {row:,}, {name} is {value:g}, while nearly all other rows lie from {low:.3g} to {high:.3g}. "
                "It decides the scores by itself: correct it or remove it."
            )
            row = int(dataset.table_rows[worst]) + 1
            return Symptom(
                template, {"row": row, "name": name[:40], "value": values[worst], "low": low, "high": high}, []
            )
    return None


def target_among_inputs(case: Case) -> Symptom | None:
    table, rows = case.data.table, case.snapshot.problem.dataset.table_rows
    if table is None or rows is None or len(rows) < 2 * _FEWEST_ROWS or len(inputs := table.with_role("input")) < 2:
        return None
    if table.image_shape:  # a pixel that tells two symbols apart is there to be used
        return None
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    for target, column in itertools.product(table.with_role("target")[:_MOST_STRAYS], inputs):
        x, y = (each.values[rows][~np.isnan(column.values[rows])] for each in (column, target))
        if len(x) < 2 * _FEWEST_ROWS or not np.ptp(x) or not np.ptp(y):
            continue
        if target.kind == "category":
            same = len(np.unique(x)) == len(np.unique(y)) == len(np.unique(x + 1j * y)) < len(x) / 2
        else:
            same = np.array_equal(x, y)
        if same:
            template = N_("The input {name} is the target under another name, so the score means nothing. Ignore it.")
            return Symptom(template, {"name": column.name[:40]}, [])
    return None


def copied_test_rows(case: Case) -> Symptom | None:
    """Only in test rows that the user gave: a split of our own keeps copies together."""
    problem = case.snapshot.problem
    if not (case.data.table and case.data.table.test_rows) or case.data.fold:
        return None
    groups = copies(problem.dataset)
    count, rows = int(np.isin(groups[problem.split.test], groups[problem.split.train]).sum()), len(problem.split.test)
    template = N_("{count:,} of the {rows:,} test rows are copies of training rows, so the test score flatters.")
    return Symptom(template, {"count": count, "rows": rows}, []) if count > _FEW_COPIES * rows else None


def rows_in_sequence(case: Case) -> Symptom | None:
    """A log without a time column. A table that is sorted by its target, or a grid of settings, is none."""
    data = case.snapshot.problem.dataset
    tested_at_random = (
        case.data.table and case.data.test and case.data.split == "random" and not case.data.table.test_rows
    )
    if not tested_at_random or case.classes or data.times is not None or data.inputs.shape[1] < 3 or len(data) < 100:
        return None
    steps, variance = np.diff(data.targets[:, 0]), data.targets[:, 0].var()
    if not 0 < np.mean(steps**2) < _SMOOTH * variance or (steps >= 0).all() or (steps <= 0).all():
        return None
    if np.mean(np.diff(data.inputs[:_MOST_ROWS], axis=0) == 0) > 0.5:
        return None
    template = N_(
        "Each row is nearly the same as the one before, as in a log over time, so test rows drawn at random flatter. "
        "Hold out the last rows instead (--split ordered)."
    )
    return Symptom(template, {}, [])


def no_better_than_baseline(case: Case) -> Symptom | None:
    if not case.data.table or case.stop in (None, "diverged") or case.samples.rows == case.samples.train_rows:
        return None
    score = list(case.snapshot.scores.values())[-1]
    return None if score.beats_baseline else Symptom(_NO_BETTER[score.baseline_name], {}, [])
