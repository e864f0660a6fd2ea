"""The scores of new rows that came with their targets, with those apart that would flatter."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.data.baseline import Baseline, periods
from bpsim.data.dataset import Dataset
from bpsim.data.series import a_season_before
from bpsim.data.table import Table
from bpsim.data.timeline import step_numbers
from bpsim.engine.network import Network
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.forecast import Outlook, outlook
from bpsim.lab.runs.new_times import times_of
from bpsim.lab.runs.score_text import beside_baseline, in_brief
from bpsim.lab.runs.scores import ClassScore, QuantityScore, Score, score

_MOST_TARGETS = 4
_SAME_GREY = 0.02  # of the pixels' range


@dataclass(frozen=True, eq=False)
class NewScores:
    trained: np.ndarray
    """For each row, whether its inputs are those of a training row."""
    training: Score | None
    others: Score | None
    by_steps: bool
    """Whether the rows are predicted from each other's true values."""
    forecast: Score | None
    """Of the same rows, predicted from the end of the data alone."""
    unlearnt: list[str]
    """The class of each row that is of none that the network learnt."""
    by_target: list[QuantityScore]
    """Of several quantities, each on all the rows that have it and were not trained on."""

    @classmethod
    def of(cls, experiment: Experiment, network: Network, found: Outlook) -> Self:
        problem, trained = experiment.problem, _are_training_rows(experiment, found.inputs)
        by_steps = is_step_by_step(problem, found.rows)
        forecast = _forecast_score(problem, network, found) if by_steps else None
        target = found.rows.with_role("target")[0]
        unlearnt = [target.categories[int(code)] for code in target.values[_is_unlearnt(problem, found.rows)]]
        scores = _score(problem, found, trained), _score(problem, found, ~trained)
        return cls(trained, *scores, by_steps, forecast, unlearnt, _by_target(problem, found, ~trained))

    @property
    def lines(self) -> list[str]:
        lines, count = [], self.others.rows if self.others else 0
        text = _("Rows that have their targets: {count:,}; {score}")
        if self.training:
            text = _(
                "{count:,} of the {rows:,} rows that have their targets are training rows, whose score flatters: "
                "{score}"
            )
            trained = self.training.rows
            lines, text = (
                [text.format(count=trained, rows=trained + count, score=in_brief(self.training))],
                _("The other {count:,}: {score}"),
            )
        if self.others:
            lines.append(text.format(count=count, score=beside_baseline(self.others)))
        worst = sorted(self.by_target, key=lambda each: each.headline)[:_MOST_TARGETS]
        text = _("{name}, in {count:,} rows: {score}")
        lines += [
            text.format(name=each.names[0][:40], count=each.rows, score=in_brief(each))
            for each in self.by_target
            if each in worst
        ]
        if self.unlearnt:
            right = self.others.accuracy * count if isinstance(self.others, ClassScore) else 0
            text = _(
                "Rows of a class that was never learnt, such as {name!r}: {count:,}. With them: accuracy {share:.1%}"
            )
            missed = len(self.unlearnt)
            lines.append(text.format(name=self.unlearnt[0][:40], count=missed, share=right / (count + missed)))
        if lines and self.by_steps:
            lines.append(
                _("Each of these is predicted from the true values before it: one step ahead, if none is skipped.")
            )
        if self.forecast:
            text = _("As a forecast from the data's end, which sees none of these {count:,} true values: {score}")
            lines.append(text.format(count=self.forecast.rows, score=beside_baseline(self.forecast)))
        return lines


def _is_unlearnt(problem: Problem, rows: Table) -> np.ndarray:
    target = rows.with_role("target")[0]
    return (target.values >= len(problem.dataset.classes)) & bool(target.categories)


def targets_of(problem: Problem, rows: Table) -> np.ndarray:
    """As the dataset has them. NaN where they are not known, or of a class that it lacks."""
    columns = (
        replace(each, categories=each.categories[: len(problem.dataset.classes)]) for each in rows.with_role("target")
    )
    return np.hstack([each.encode(np.where(_is_unlearnt(problem, rows), np.nan, each.values)) for each in columns])


def is_step_by_step(problem: Problem, rows: Table) -> bool:
    return bool(problem.choice.lags and rows.usable.sum() > 1)


def _are_training_rows(experiment: Experiment, inputs: np.ndarray) -> np.ndarray:
    """For each row of an `Outlook`'s inputs, whether the network is or has been trained on just those."""
    dataset, train = experiment.problem.dataset, experiment.problem.split.train
    keys = Dataset(inputs.astype(dataset.inputs.dtype, copy=False), inputs[:, :1]).row_keys
    same = np.isin(keys, dataset.row_keys[train]) | np.isin(keys, experiment.learnt)
    if dataset.image_shape:  # saving and preparing a picture can change its greys a little
        low, high = experiment.problem.trained_ranges
        by_outline = {_outline(dataset.inputs[row]): row for row in train.tolist()}
        for at in np.flatnonzero(~same):
            if (row := by_outline.get(_outline(inputs[at]))) is not None:
                same[at] = np.abs(inputs[at] - dataset.inputs[row]).max() <= _SAME_GREY * (high[0] - low[0])
    return same


def _outline(pixels: np.ndarray) -> bytes:
    return np.packbits(pixels != pixels[0]).tobytes()


def _by_target(problem: Problem, found: Outlook, among: np.ndarray) -> list[QuantityScore]:
    """Their mean R² could hide a bad one."""
    names, targets = problem.dataset.target_names, targets_of(problem, found.rows)
    known = among[:, None] & np.isfinite(targets) & np.isfinite(found.outputs)
    return [
        QuantityScore(found.outputs[rows, n : n + 1], targets[rows, n : n + 1], names[n : n + 1])
        for n, rows in enumerate(known.T if len(names) > 1 and not problem.dataset.classes else ())
        if rows.any()
    ]


def _score(problem: Problem, found: Outlook, among: np.ndarray, is_forecast: bool = False) -> Score | None:
    """Of those rows that have their targets. The baseline of a forecast sees no more of them than it does."""
    known = among & found.rows.usable & ~_is_unlearnt(problem, found.rows) & np.isfinite(found.outputs).all(axis=1)
    if not known.any():
        return None
    usual, targets, told = problem.baseline, targets_of(problem, found.rows), np.flatnonzero(found.rows.usable)
    guesses = {} if usual.name in periods(usual.season) else {usual.name: usual.outputs[0]}
    # What is hardest to beat one step ahead may be easy over many, so a forecast meets the best of them all.
    for name, period in periods(usual.season).items():
        if is_forecast or name == usual.name:
            guesses[name] = _repeated_values(problem, found.rows, targets, period, is_forecast)[known[told]]
    name = min(guesses, key=lambda each: np.square(np.clip(guesses[each] - targets[known], -1e100, 1e100)).sum())
    baseline = Baseline(name, np.broadcast_to(guesses[name], targets[known].shape))
    return score(found.outputs[known], targets[known], problem.dataset, baseline, problem.choice.table is not None)


def _forecast_score(problem: Problem, network: Network, found: Outlook) -> Score | None:
    past, rows = problem.dataset, found.rows
    if (times := times_of(problem, rows)) is None or past.times is None:
        return None
    untold = replace(
        rows, columns=tuple(each.blank(rows.rows) if each.role == "target" else each for each in rows.columns)
    )
    ahead = outlook(problem, network, untold)._replace(rows=rows)
    return _score(problem, ahead, times > np.nanmax(past.times), is_forecast=True)


def _repeated_values(problem: Problem, rows: Table, targets: np.ndarray, period: int, past_only: bool) -> np.ndarray:
    """For each of the rows that have their targets, the latest value that is a whole number of periods earlier."""
    told = np.flatnonzero(rows.usable)
    past, table, times = problem.dataset, problem.choice.table, times_of(problem, rows)
    assert table is not None and past.times is not None and times is not None
    every, subjects = np.vstack([past.targets, targets[told]]), past.subjects
    if table.subject is not None and subjects is not None:
        subjects = np.append(subjects, np.nan_to_num(rows.columns[table.subject].values[told], nan=-1))
    steps = step_numbers(np.append(past.times, times[told]), past.times)
    before = a_season_before(steps, subjects, period)
    while past_only and (is_new := before >= len(past)).any():
        before[is_new] = before[before[is_new]]
    return np.where(before[:, None] >= 0, every[before], past.targets.mean(axis=0))[len(past) :]
