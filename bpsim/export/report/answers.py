"""The sections that give the network's answers: its scores and plots, and the importance of its inputs."""

import functools
from collections.abc import Iterator

from bpsim.export.pictures import PAGE_WIDTH, Drawing
from bpsim.export.report import images
from bpsim.export.report.blocks import plain
from bpsim.export.report.by_row import MOST_TARGETS, with_minus
from bpsim.export.report.outline import Outline
from bpsim.export.report.setup import NO_VALUE
from bpsim.export.report.work import Work
from bpsim.figures.results.by_sample import BySample
from bpsim.figures.results.confusion import Confusion
from bpsim.figures.results.curve_fit import CurveFit
from bpsim.figures.results.decision_regions import Regions
from bpsim.figures.results.importance_bars import ImportanceBars
from bpsim.figures.results.output_vs_target import OutputVsTarget
from bpsim.figures.results.paired_answers import PairedAnswers
from bpsim.figures.results.result import figure_for
from bpsim.i18n import _, joined
from bpsim.lab.analysis.images import lacks_classes
from bpsim.lab.runs.score_text import baseline_label, in_brief, rows_right, score_table
from bpsim.lab.runs.scores import QuantityScore, Score

_MOST_BARS = 12


def _brief(work: Work, score: Score) -> str:
    is_counted = work.end.experiment.is_perceptron
    return rows_right(score) if is_counted and isinstance(score, QuantityScore) else with_minus(in_brief(score))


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
    for index, name in enumerate(names[:MOST_TARGETS]):
        caption = _("True and predicted values of {name}, with the error beneath.").format(name=plain(name, 40))
        report.figure(caption, work.drawing(functools.partial(BySample, first=index, most=1), 78))
    if len(names) > MOST_TARGETS:
        report.say(_("The first {count} targets are shown.").format(count=MOST_TARGETS))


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


def importance(report: Outline, work: Work) -> None:
    report.section(_("Importance of the inputs"))
    report.say(
        _("A bar is the rise in squared error when that input is shuffled, as a share of the targets' variance."),
        _("MIV is the mean change in the output between 10% less and 10% more of the input."),
    )
    bars = min(_MOST_BARS, work.end.problem.dataset.inputs.shape[1])
    report.figure(_("The inputs, the most important first."), work.drawing(ImportanceBars, 8 + 5.5 * bars))
