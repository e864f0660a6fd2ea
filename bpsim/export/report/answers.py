"""The sections that give the network's answers: scores and plots, row by row, and for new rows."""

import functools
from collections.abc import Iterator

import numpy as np

from bpsim.data.dataset import class_numbers
from bpsim.data.timeline import time_texts
from bpsim.export.pictures import PAGE_WIDTH, Drawing
from bpsim.export.report import images
from bpsim.export.report.blocks import plain
from bpsim.export.report.outline import Outline
from bpsim.export.report.setup import FIRST_ROWS, NO_VALUE, cells, numerals
from bpsim.export.report.work import Work
from bpsim.figures.results.by_sample import BySample
from bpsim.figures.results.confusion import Confusion
from bpsim.figures.results.curve_fit import CurveFit
from bpsim.figures.results.decision_regions import Regions
from bpsim.figures.results.importance_bars import ImportanceBars
from bpsim.figures.results.output_vs_target import OutputVsTarget
from bpsim.figures.results.paired_answers import PairedAnswers
from bpsim.figures.results.result import figure_for
from bpsim.i18n import _, joined, ngettext
from bpsim.lab.analysis.images import lacks_classes
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.runs.forecast import beyond_training, times_of
from bpsim.lab.runs.new_scores import NewScores, targets_of
from bpsim.lab.runs.score_text import baseline_label, in_brief, rows_right, score_table
from bpsim.lab.runs.scores import PART_LABELS, QuantityScore, Score

_MOST_TARGETS, _MOST_ROWS, _MOST_NEW_ROWS, _MOST_INPUTS, _MOST_BARS = 6, 20, 40, 4, 12
_MOST_REMARKS = 2

Columns = list[tuple[str, list[str]]]
"""Each with its heading."""


def _add_table(report: Outline, caption: str, columns: Columns) -> None:
    if any(title.endswith(_("Error, %")) for title, _texts in columns):
        caption = joined(caption, _("An error here is the predicted value minus the true one."))
    report.table(caption, [title for title, _texts in columns], zip(*(texts for _title, texts in columns), strict=True))


def _brief(work: Work, score: Score) -> str:
    is_counted = work.end.experiment.is_perceptron
    return rows_right(score) if is_counted and isinstance(score, QuantityScore) else _with_minus(in_brief(score))


def _with_minus(scores: str) -> str:
    """A line may break after a hyphen."""
    return scores.replace("R² -", "R² −")


def _scores(report: Outline, work: Work) -> None:
    header, scores = score_table(work.end.scores)
    if work.end.problem.dataset.classes:
        report.table(
            _("The accuracy for each class, with the rows that are right out of all its rows."), header, scores, keys=1
        )
    elif work.end.experiment.is_perceptron:
        return  # the count of right rows says it all
    elif work.is_hand_sized and not work.own_data:  # an error relative to a target such as 0.01 means nothing
        shown = [at for at in range(header.index("MAPE")) if any(row[at] != NO_VALUE for row in scores)]
        header, *scores = ([row[at] for at in shown] for row in (header, *scores))
        report.table(_("Scores, in the data's own units."), header, scores, keys=2)
    else:
        report.table(_("Scores, in the data's own units. Worst is the largest relative error."), header, scores, keys=2)


def _verdict(work: Work) -> Iterator[str]:
    part, score = list(work.end.scores.items())[-1]
    text = {
        "train": _("On the {count:,} training rows: {score}."),
        "validation": _("On the {count:,} validation rows: {score}."),
        "test": _("On the {count:,} test rows: {score}."),
    }[part]
    if part == "train" and score.rows == 1:
        text = _("On the one sample: {score}.")
    yield text.format(count=score.rows, score=_brief(work, score))
    yield from work.doubts
    if not work.trained:
        yield work.why_untrained
    elif work.doubts and part != "train" and score.beats_baseline:
        yield _("So this does not show how well new rows are predicted.")
    elif part != "train":
        text = (
            _("That is clearly better than the baseline ({name}), which has {score}.")
            if score.beats_baseline
            else _("That is worse than the baseline ({name}), which has {score}.")
            if score.trails_baseline
            else _("That is not clearly better than the baseline ({name}), which has {score}.")
        )
        yield text.format(name=baseline_label(score), score=_brief(work, score.baseline))
    elif work.own_data:
        yield _("No rows were held out, so this does not show how well new rows are predicted.")
    if work.end.experiment.data.lags:
        yield _("Each of these rows is predicted one step ahead, from the true values before it.")
    if work.trained and not work.own_data and not work.start.experiment.inherited:
        yield _("Before training: {score}.").format(score=_brief(work, work.start.scores[part]))


def result(report: Outline, work: Work) -> None:
    problem, view = work.end.problem, work.request.choices.get("result_view")
    quantities = not problem.dataset.classes
    report.section(_("Result"))
    if lacks_classes(problem):
        report.say(_("Fewer than two symbols have been drawn, so there is nothing to score yet."))
        return
    report.say(*_verdict(work))
    paired = figure_for(problem, str(view or "")) is PairedAnswers
    if paired:
        caption = joined(_("Each output beside its target."), _("The error is the target minus the output."))
        report.figure(caption, work.drawing(PairedAnswers, 55))
    by_sample = quantities and not paired and (work.own_data or view == "samples")
    if by_sample:
        _by_sample(report, work)
    _scores(report, work)
    if paired:
        return
    if not (work.own_data and by_sample) or view == "fit" or (not view and problem.dataset.times is None):
        _fit(report, work)
    if problem.dataset.image_shape:
        images.mistakes(report, work)


def _by_sample(report: Outline, work: Work) -> None:
    names = work.end.problem.dataset.target_names
    for index, name in enumerate(names[:_MOST_TARGETS]):
        caption = _("True and predicted values of {name}, with the error beneath.").format(name=plain(name, 40))
        report.figure(caption, work.drawing(functools.partial(BySample, first=index, most=1), 78))
    if len(names) > _MOST_TARGETS:
        report.say(_("The first {count} targets are shown.").format(count=_MOST_TARGETS))


def _fit(report: Outline, work: Work) -> None:
    kind = figure_for(work.end.problem, "fit")
    height = (
        122
        if kind is OutputVsTarget and work.end.network.sizes[-1] > 3
        else 66
        if kind in (OutputVsTarget, CurveFit)
        else 85
    )
    if work.own_data or not work.trained or work.end.problem.dataset.image_shape:
        captions = {
            Confusion: _("The confusion matrix: true classes against predicted ones."),
            OutputVsTarget: _("Predicted against true values."),
            Regions: _("The network's answer over the plane of its two inputs."),
        }
        report.figure(captions.get(kind, _("The fitted curve.")), work.drawing(kind, height))
    elif kind in (OutputVsTarget, CurveFit):
        for stage, snapshot in work.stages.items():
            report.figure(_("{stage}: the result.").format(stage=stage), Drawing(kind, snapshot, height=height))
    else:
        pair = (Drawing(kind, snapshot, PAGE_WIDTH / 2 - 1, 92) for snapshot in work.stages.values())
        report.figure(_("The result before training (left) and after it (right)."), *pair)


def _time_column(problem: Problem, times: np.ndarray | None) -> Columns:
    table = problem.choice.table
    if table is None or table.time_column is None or times is None:
        return []
    return [(table.time_column.name, time_texts(times, table.has_dates))]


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
    for name, output, target in zip(dataset.target_names[:_MOST_TARGETS], outputs.T, targets.T, strict=False):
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
    inputs = [each for each in table.with_role("input") if each is not table.time_column]
    given = table.remarks[:_MOST_REMARKS] + ([] if table.image_shape else inputs)
    columns += [(each.name, cells(each, shown)) for each in given[:_MOST_INPUTS]]
    answers = _predicted(problem, outlook.outputs[shown], targets[shown])
    columns += [(_("True class"), cells(target, shown)), answers[-1]] if scores.unlearnt else answers
    beyond = beyond_training(problem, work.end.network, outlook.inputs)
    report.section(_("Predictions"))
    for line in scores.lines:
        report.say(_with_minus(line))
    if scores.trained[shown].any():
        columns.append((_("Trained on"), [_("yes") * bool(each) for each in scores.trained[shown]]))
    warnings = []
    if problem.choice.lags and np.isnan(targets[:-1]).any():
        warnings.append(_("Each step is predicted from the predictions before it, so errors add up."))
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


def importance(report: Outline, work: Work) -> None:
    report.section(_("Importance of the inputs"))
    report.say(
        _("A bar is the rise in squared error when that input is shuffled, as a share of the targets' variance."),
        _("MIV is the mean change in the output between 10% less and 10% more of the input."),
    )
    bars = min(_MOST_BARS, work.end.problem.dataset.inputs.shape[1])
    report.figure(_("The inputs, the most important first."), work.drawing(ImportanceBars, 8 + 5.5 * bars))
