"""Applies a trained network to the rows of another file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TextIO

import numpy as np

from bpsim.data.blocks import LARGE_CELLS
from bpsim.data.csv_writer import write_rows
from bpsim.data.dataset import class_numbers
from bpsim.data.reading import Grid, ReadOptions, new_rows
from bpsim.data.table import Table
from bpsim.data.timeline import time_texts
from bpsim.engine.network import Network
from bpsim.engine.training_settings import PROBABILITIES
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.forecast import (
    Outlook,
    beyond_training,
    outlook,
    rows_ahead,
)
from bpsim.lab.runs.new_scores import NewScores
from bpsim.lab.runs.new_times import clashes, placed, times_of
from bpsim.lab.session.data_commands import table_of
from bpsim.lab.snapshot import Snapshot
from bpsim.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Predictions:
    """The file's columns as they were, then the answers. A row that has none keeps its place, with empty cells."""

    names: tuple[str, ...]
    columns: list[list[str]]
    first_answer: int
    problems: dict[int, str]
    """Why, by row."""
    cautions: dict[int, str]
    """By row, why an answer is less sure than the others."""
    outlook: Outlook | None = None
    places: np.ndarray | None = None
    """Which of the rows the `outlook` has."""
    scores: NewScores | None = None
    notes: tuple[str, ...] = ()
    """On files that were left out, and pixels that were changed."""
    pictures: np.ndarray | None = None
    """For images, each row's pixels as the network gets them."""

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    @property
    def verdict(self) -> str:
        return "\n".join(self.scores.lines) if self.scores else ""

    def write_csv(self, stream: TextIO, separator: str = ",") -> None:
        write_rows(stream, [self.names], separator)
        write_rows(stream, zip(*self.columns, strict=True), separator)


def read_new_rows(read: Callable[[ReadOptions], Grid], options: ReadOptions, experiment: Experiment) -> Grid:
    return new_rows.read_new_rows(read, options, table_of(experiment))


def doubt_about(snapshot: Snapshot) -> str:
    """Why none of this network's answers should be trusted, if there is a reason."""
    experiment = snapshot.experiment
    if snapshot.stop_reason == "diverged":
        return _("Training diverged, so these predictions mean nothing.")
    fitted = experiment.has_own_weights or experiment.inherited or snapshot.stop_reason == "goal"
    if not any(snapshot.position) and not fitted:
        return _("The network has not been trained yet.")
    return ""


def predict_rows(
    experiment: Experiment,
    network: Network,
    grid: Grid,
    progress: Progress = no_progress,
    confidence: bool = False,
) -> Predictions:
    """Pictures get their answer's `confidence` too. A table of pixels keeps its columns unless that is asked for."""
    new = new_rows.new_values(table_of(experiment), grid)
    problems = new.refused(experiment.data.missing == "fill")
    problems |= new.untimed if experiment.data.lags or new.rows.is_series else {}
    cautions = {row: _("{problem}, so it is not scored").format(problem=why) for row, why in new.unscored.items()}
    cautions |= {row: _filled_in(why) for row, why in new.missing.items()}
    shown, pictures = _as_given(grid), new.rows.input_values if new.rows.image_shape else None
    if pictures is not None and grid.files:
        for row in np.flatnonzero(pictures.min(axis=1) == pictures.max(axis=1)).tolist():
            problems[row] = _("{name} is blank, so it gets no answer").format(name=grid.files[row])
    given = Predictions(
        tuple(shown),
        list(shown.values()),
        len(shown),
        problems,
        cautions,
        notes=grid.notes * bool(grid.files) + new.notes,
        pictures=pictures,
    )
    confidence |= bool(grid.pixels and grid.pixels.from_pictures)
    usable = new.rows.take(_without(given.rows, problems)) if problems else new.rows
    found = outlook(experiment.problem, network, placed(experiment.problem, usable), progress) if usable.rows else None
    return _answered(given, experiment, network, found, confidence)


def _without(rows: int, problems: dict[int, str]) -> np.ndarray:
    return np.setdiff1d(np.arange(rows), list(problems))


def _as_given(grid: Grid) -> dict[str, list[str]]:
    """Pictures are named by their files or numbers, and not spelt out in pixels. Nor is a large table of them."""
    is_large = grid.rows * len(grid.names) >= LARGE_CELLS
    pixels = grid.pixels.columns if grid.pixels and (grid.pixels.from_pictures or is_large) else ()
    names = {_("picture"): list(grid.files or map(str, range(1, grid.rows + 1)))} if pixels else {}
    return names | {name: grid.cells(index) for index, name in enumerate(grid.names) if index not in pixels}


def predict_table(experiment: Experiment, network: Network, rows: Table, progress: Progress) -> Predictions:
    """Rows that have been read already, such as those that a project holds."""
    rows = placed(experiment.problem, rows)
    pictures, inputs = rows.input_values if rows.image_shape else None, rows.with_role("input")
    columns = rows.remarks[-1:] + rows.with_role("target") if rows.image_shape else rows.columns
    shown = {each.name: each.texts() for each in columns if not each.is_blank}
    if (time := rows.time_column) and time.kind == "date" and time.name in shown:
        shown[time.name] = time_texts(time.values, dates=True, series=experiment.problem.dataset.times)
    shown = shown or {_("Row"): [str(row + 1) for row in range(rows.rows)]}
    gaps = {
        row: _("sample {number}, column {name!r}").format(number=row + 1, name=column.name)
        for column in ([] if rows.image_shape else inputs[::-1])
        for row in np.flatnonzero(np.isnan(column.values)).tolist()
    }
    filled = {row: _filled_in(_("{place}: the value is missing").format(place=place)) for row, place in gaps.items()}
    given = Predictions(tuple(shown), list(shown.values()), len(shown), {}, filled, pictures=pictures)
    return _answered(given, experiment, network, outlook(experiment.problem, network, rows, progress), confidence=True)


def _filled_in(gap: str) -> str:
    return _("{gap}, and is filled in").format(gap=gap)


def predict_ahead(experiment: Experiment, network: Network, steps: int, told: Table | None = None) -> Predictions:
    """The steps after the data, and after any true values that it was `told` came next."""
    rows = rows_ahead(experiment.problem, steps, told)
    times = times_of(experiment.problem, rows)
    assert times is not None
    shown = time_texts(times, rows.has_dates, experiment.problem.dataset.times)[-steps:]
    notes = (_("The forecast goes on from the true values that were saved as new rows."),) * bool(told)
    given = Predictions((rows.time_name or "t",), [shown], 1, {}, {}, notes=notes)
    return _answered(given, experiment, network, outlook(experiment.problem, network, rows).last(steps))


def _answered(
    given: Predictions, experiment: Experiment, network: Network, found: Outlook | None, confidence: bool = False
) -> Predictions:
    """`given` has no answers yet. They are `found` for those of its rows that have no problem."""
    problem = experiment.problem
    classes, problems = problem.dataset.classes, dict(given.problems)
    targets = (found.rows if found else table_of(experiment)).with_role("target")
    titles = [column.name for column in targets] if len(targets) == 1 or not classes else [_("class")]
    names = (*given.names, *(_("predicted {name}").format(name=title) for title in titles))
    has_confidence = (
        bool(confidence and classes and problem.dataset.image_shape) and network.activations[-1] in PROBABILITIES
    )
    names += (_("confidence"),) * has_confidence
    answers = np.full((given.rows, len(titles) + has_confidence), "", object)
    usable, cautions = _without(given.rows, problems), dict(given.cautions)
    if found:
        if classes:
            answers[usable, 0] = np.array(classes, object)[class_numbers(found.outputs)]
            if has_confidence:
                shares = found.outputs if len(found.outputs.T) > 1 else np.hstack([found.outputs, 1 - found.outputs])
                answers[usable, 1] = [f"{share:.2f}" for share in shares.max(axis=1).clip(0, 1)]
        else:
            answers[usable] = [[f"{value:.10g}" for value in row] for row in found.outputs.tolist()]
        why = _("Row {row:,}: no finite answer can be worked out")
        if problem.choice.lags:
            why = _("Row {row:,}: its time is before the data, too near its start or too far ahead")
        for row in usable[~np.isfinite(found.outputs).all(axis=1)].tolist():
            answers[row], problems[row] = "", why.format(row=row + 1)
        if not problem.dataset.image_shape:  # nearly every picture has ink where none had any before
            cautions |= _extrapolations(problem, network, found.inputs, usable)
        for at, clash in clashes(problem, found.rows).items():
            cautions[int(usable[at])] = _("Row {row:,}: {reason}").format(row=usable[at] + 1, reason=clash)
        notes = given.notes + tuple(filter(None, [found.note_on_skipped]))
        given = replace(given, places=usable, scores=NewScores.of(experiment, network, found), notes=notes)
    return replace(
        given,
        names=names,
        columns=given.columns + answers.T.tolist(),
        problems=dict(sorted(problems.items())),
        cautions={row: why for row, why in sorted(cautions.items()) if row not in problems},
        outlook=found,
    )


def _extrapolations(problem: Problem, network: Network, inputs: np.ndarray, rows: np.ndarray) -> dict[int, str]:
    message = _("Row {row:,}: {name} is {value:g}, outside the training range of {low:g} to {high:g}")
    columns = beyond_training(problem, network, inputs)
    (low, high), names = problem.trained_ranges, problem.input_names
    return {
        int(rows[at]): message.format(
            row=rows[at] + 1, name=names[n][:40], value=inputs[at, n], low=low[n], high=high[n]
        )
        for at, n in zip(np.flatnonzero(columns >= 0), columns[columns >= 0], strict=True)
    }
