"""The sections that give the network's answers row by row: for its own rows, and for new ones."""

import numpy as np

from bpsim.data.dataset import class_numbers
from bpsim.data.timeline import time_texts
from bpsim.export.report.blocks import plain
from bpsim.export.report.outline import Outline
from bpsim.export.report.setup import FIRST_ROWS, NO_VALUE, cells, numerals
from bpsim.export.report.work import Work
from bpsim.i18n import _, joined, ngettext
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.forecast import beyond_training
from bpsim.lab.runs.new_scores import NewScores, targets_of
from bpsim.lab.runs.new_times import times_of
from bpsim.lab.runs.scores import PART_LABELS

MOST_TARGETS = 6
_MOST_ROWS, _MOST_NEW_ROWS, _MOST_INPUTS, _MOST_REMARKS = 20, 40, 4, 2

Columns = list[tuple[str, list[str]]]
"""Each with its heading."""


def _add_table(report: Outline, caption: str, columns: Columns) -> None:
    if any(title.endswith(_("Error, %")) for title, _texts in columns):
        caption = joined(caption, _("An error here is the predicted value minus the true one."))
    report.table(caption, [title for title, _texts in columns], zip(*(texts for _title, texts in columns), strict=True))


def with_minus(scores: str) -> str:
    """A line may break after a hyphen."""
    return scores.replace("R² -", "R² −")


def _time_column(problem: Problem, times: np.ndarray | None) -> Columns:
    table = problem.choice.table
    if table is None or table.time_column is None or times is None:
        return []
    return [(table.time_name, time_texts(times, table.has_dates, problem.dataset.times))]


def _numerals(values: np.ndarray) -> list[str]:
    known = np.isfinite(values)
    texts = iter(numerals(values[known]))
    return [next(texts) if each else NO_VALUE for each in known]


def _predicted(problem: Problem, outputs: np.ndarray, targets: np.ndarray) -> Columns:
    """Beside the true values, where any are known."""
    dataset, known = problem.dataset, ~np.isnan(targets)
    if dataset.classes:
        true = [
            dataset.classes[n] if each else NO_VALUE
            for n, each in zip(class_numbers(targets), known.all(axis=1), strict=True)
        ]
        answers = [dataset.classes[n] for n in class_numbers(outputs)]
        return [(_("True class"), true)] * bool(known.any()) + [(_("Predicted class"), answers)]
    columns: Columns = []
    for name, output, target in zip(dataset.target_names[:MOST_TARGETS], outputs.T, targets.T, strict=False):
        own = [(_("Predicted value"), _numerals(output))]
        if not np.isnan(target).all():
            with np.errstate(all="ignore"):
                shares = 100 * (output - target) / np.abs(target)
            relative = [f"{share:z.2f}".replace("-", "−") if abs(share) < 1e9 else NO_VALUE for share in shares]
            own = [(_("True value"), _numerals(target)), *own, (_("Error, %"), relative)]
            own[2:2] = [(_("Error"), _numerals(output - target))] * (len(dataset.target_names) == 1)
        prefix = f"{plain(name, 24)} " * (len(dataset.target_names) > 1)
        columns += [(prefix + title, texts) for title, texts in own]
    return columns


def _mistakes_and_others(rows: np.ndarray, wrong: np.ndarray, most: int) -> np.ndarray:
    """The first rows of a file that is sorted by class would all be of one class."""

    def spread(some: np.ndarray, count: int) -> np.ndarray:
        return some[np.linspace(0, len(some) - 1, min(count, len(some))).astype(int)]

    mistakes = spread(rows[wrong], max(most // 2, most - int(np.count_nonzero(~wrong))))
    return np.append(mistakes, spread(rows[~wrong], most - len(mistakes)))


def rows(report: Outline, work: Work) -> None:
    end, dataset = work.end, work.end.problem.dataset
    part = list(end.scores)[-1]
    every = getattr(end.problem.split, part)
    every = every if dataset.times is None else every[dataset.times[every].argsort(kind="stable")]
    most, labels = _MOST_ROWS if work.own_data or part != "train" else FIRST_ROWS, end.problem.labels
    shown, some = every[:most], _("The answers for the first {shown} of {count:,} rows ({part}).")
    if labels is not None and work.own_data and len(every) > most:
        shown = _mistakes_and_others(every, class_numbers(end.outputs[every]) != labels[every], most)
        some = _("The answers for {shown} of {count:,} rows ({part}): mistakes first, then rows from throughout.")
    numbers = shown if dataset.table_rows is None else dataset.table_rows[shown]
    columns = [(_("Row"), [f"{row + 1:,}" for row in numbers])]
    own = end.problem.choice.table
    columns += [(each.name, cells(each, numbers)) for each in own.remarks[:1]] if own and not own.image_shape else []
    columns += _time_column(end.problem, None if dataset.times is None else dataset.times[shown])
    if work.own_data or len(dataset.target_names) > 2:
        columns += _predicted(end.problem, end.outputs[shown], dataset.targets[shown])
    else:
        for index, name in enumerate(plain(name, 24) for name in dataset.target_names):
            columns.append((_("Target {name}").format(name=name), numerals(dataset.targets[shown, index])))
            columns += [(stage, numerals(each.outputs[shown, index])) for stage, each in work.stages.items()]
    caption = (
        ngettext(
            "The answers for the {count:,} row ({part}).", "The answers for all {count:,} rows ({part}).", len(every)
        )
        if len(shown) == len(every)
        else some
    )
    report.section(_("Results by row"))
    _add_table(report, caption.format(shown=len(shown), count=len(every), part=_(PART_LABELS[part])), columns)


def forecast(report: Outline, work: Work) -> None:
    problem, outlook = work.end.problem, work.end.outlook
    assert outlook is not None
    table, times = outlook.rows, times_of(problem, outlook.rows)
    scores = NewScores.of(work.end.experiment, work.end.network, outlook)
    targets, target = targets_of(problem, table), table.with_role("target")[0]
    shown, some = (
        np.arange(min(table.rows, _MOST_NEW_ROWS)),
        _("The predictions for the first {shown} of {count:,} new rows."),
    )
    if problem.dataset.classes and table.rows > _MOST_NEW_ROWS and table.usable.any():
        is_right = (class_numbers(outlook.outputs) == class_numbers(targets)) & ~np.isnan(targets[:, 0])
        wrong = table.usable & ~is_right
        shown = _mistakes_and_others(np.arange(table.rows), wrong, _MOST_NEW_ROWS)
        some = _("The predictions for {shown} of {count:,} new rows: mistakes first, then rows from throughout.")
    columns = _time_column(problem, None if times is None else times[shown]) or [
        (_("Row"), [f"{row + 1:,}" for row in shown])
    ]
    inputs = [each for each in table.with_role("input") if each not in table.time_columns]
    given = table.remarks[:_MOST_REMARKS] + ([] if table.image_shape else inputs)
    columns += [(each.name, cells(each, shown)) for each in given[:_MOST_INPUTS]]
    answers = _predicted(problem, outlook.outputs[shown], targets[shown])
    columns += [(_("True class"), cells(target, shown)), answers[-1]] if scores.unlearnt else answers
    beyond = beyond_training(problem, work.end.network, outlook.inputs)
    report.section(_("Predictions"))
    for line in scores.lines:
        report.say(with_minus(line))
    if scores.trained[shown].any():
        columns.append((_("Trained on"), [_("yes") * bool(each) for each in scores.trained[shown]]))
    warnings = [outlook.note_on_skipped] * bool(outlook.skipped)
    if problem.choice.lags and np.isnan(targets[:-1]).any():
        warnings.append(_("After a step without a true value, predictions feed on predictions, so errors add up."))
    if (beyond >= 0).any():
        text = _(
            "In {count:,} of the {rows:,} rows an input is outside its training range, so the answer is less sure."
        )
        warnings.append(text.format(count=int((beyond >= 0).sum()), rows=table.rows))
        columns.append((_("Out of range"), [problem.input_names[n] if n >= 0 else "" for n in beyond[shown]]))
    caption = _("The predictions for the new rows.") if len(shown) == table.rows else some
    caption = caption.format(shown=len(shown), count=table.rows)
    if len(given) > _MOST_INPUTS:
        caption = joined(
            caption, _("{shown} of the {count:,} columns are shown.").format(shown=_MOST_INPUTS, count=len(given))
        )
    report.say(*warnings)
    _add_table(report, caption, columns)
