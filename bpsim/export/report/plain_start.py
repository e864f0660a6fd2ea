"""Sets a run that searched for its starting weights beside plain backpropagation, which draws them at random."""

import functools
from dataclasses import replace

from bpsim.engine.network_settings import Design
from bpsim.engine.trainer import END
from bpsim.export.pictures import Drawing
from bpsim.export.report.blocks import plain
from bpsim.export.report.outline import Outline
from bpsim.export.report.work import Work
from bpsim.figures.results.by_sample import MOST_TARGETS
from bpsim.figures.results.rival_answers import RivalAnswers
from bpsim.i18n import _
from bpsim.lab.runs.run import Run
from bpsim.lab.runs.score_text import in_brief, score_table
from bpsim.lab.runs.scores import PART_LABELS
from bpsim.lab.runs.trial import with_seed
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.findings import Findings

_MOST_WORK = 2e10  # weights × samples, which takes some seconds


def has_searched(work: Work) -> bool:
    return bool(work.end.search) and work.trained and not work.end.experiment.is_perceptron


def _plain_run(work: Work) -> Snapshot | None:
    """With the same settings and seed. None if it would hold the report up."""
    searched, end = work.subject.record.as_trained, work.end
    experiment = with_seed(replace(searched, design=replace(searched.design, init=Design.init)), searched.design.seed)
    weights, rows = experiment.weight_count, len(experiment.problem.split.train)
    most_epochs = _MOST_WORK / (
        weights * rows * (min(weights, rows) if experiment.training.traits.least_squares else 1)
    )
    if end.position.epoch > most_epochs:
        return None
    run, until = Run(experiment), end.position if end.stop_reason in (None, "time") else END
    while not run.reached(until):
        if run.position.epoch > most_epochs:
            return None
        run.advance(until)
    return Snapshot.of(run)


def _scores(report: Outline, runs: dict[str, Snapshot], part: str) -> None:
    rows = []
    for name, run in runs.items():
        score = run.scores[part]
        if run.problem.dataset.classes:
            header, lines = [_("Result")], [[in_brief(score)]]
        else:
            titles, cells = score_table({part: score})
            header, *lines = (line[1:] for line in (titles, *cells))  # without the part
        rows += [[name, f"{run.position.epoch:,}", *line] for line in lines]
    caption = _("The two runs ({part}).").format(part=_(PART_LABELS[part]))
    report.table(caption, [_("Method"), _("Epochs"), *header], rows)


def against_plain(report: Outline, work: Work) -> None:
    name, part = f"{work.end.experiment.design.init.upper()}-BP", list(work.end.scores)[-1]
    report.section(_("{name} against plain BP").format(name=name))
    if (other := _plain_run(work)) is None:
        report.say(_("Plain BP would take too long to train for a report. Compare the two in a sweep of init."))
        return
    report.say(
        _("Plain BP has the same network, rows and settings, but starts from random weights."),
        _("This is one run of each. A sweep over many seeds shows whether a difference is more than luck."),
        *work.doubts,
    )
    _scores(report, {"BP": other, name: work.end}, part)
    dataset, without_forecast = work.end.problem.dataset, replace(work.end, findings=Findings())
    for output, target in enumerate(() if dataset.classes else dataset.target_names[:MOST_TARGETS]):
        caption = _("True values of {target} ({part}) and the predictions of BP and {name}, with their errors beneath.")
        figure = functools.partial(RivalAnswers, output=output, rival=other.outputs, names=(name, "BP"))
        drawing = Drawing(figure, without_forecast, height=78, choices={**work.request.choices, "test_only": True})
        report.figure(caption.format(target=plain(target, 40), part=_(PART_LABELS[part]), name=name), drawing)
