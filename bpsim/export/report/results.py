"""The sections that say what came out: the error, the weights, comparisons and sweeps."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from bpsim.export.pictures import Drawing
from bpsim.export.report.blocks import plain
from bpsim.export.report.outline import Outline
from bpsim.export.report.work import Work
from bpsim.figures.base.notation import fixed, signal_names, significant, source_names
from bpsim.figures.results.decision_lines import MOST_LINES
from bpsim.figures.sweep.figure import sweep_picture
from bpsim.figures.training.error_curve import ErrorCurve
from bpsim.figures.training.search_curve import SearchCurve
from bpsim.i18n import _
from bpsim.lab.analysis.run_comparison import compare
from bpsim.lab.experiments.weight_edits import first_layer_in_user_units, with_bias_column
from bpsim.lab.runs.stop_reasons import count_epochs
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.sweeps.wording import explanation

_WHOLE, _CORNER = (16, 17), (5, 7)  # rows and columns of a matrix
_MOST_TERMS = 5


def training(report: Outline, work: Work) -> None:
    end = work.end
    report.section(_("Training"))
    if not work.trained:
        report.say(work.why_untrained)
        return
    measure, paused = end.experiment.training.error_label, _("Paused after {epochs}.")
    report.say(
        _("This run went on from a network that had been trained before. Those earlier epochs are not counted here.")
        if end.experiment.inherited
        else "",
        end.stop_message or paused.format(epochs=count_epochs(end.position.epoch)),
        _("The final training error ({measure}) is {error}.").format(
            measure=measure, error=significant(end.errors[0], 4)
        ),
        _("It is measured on the scaled targets.") if end.experiment.data.scale_targets != "none" else "",
    )
    if end.search:
        report.figure(
            _("The search for starting weights: the fitness by generation."), Drawing(SearchCurve, end, height=62)
        )
    report.figure(_("The error against the epoch, on a logarithmic scale."), Drawing(ErrorCurve, end, height=68))


def weights(report: Outline, work: Work) -> None:
    stages, end, cut = work.stages, work.end, False
    report.section(_("Weights"))
    report.say(_("Each layer's matrix has a row for each neuron and a column for each of its inputs."))
    for layer, matrix in enumerate(end.network.weights):
        height, width = matrix.shape
        whole = height <= _WHOLE[0] and width <= _WHOLE[1]
        shown, cut = matrix.shape if whole else _CORNER, cut or not whole
        sources = [_("bias")] * end.network.bias + list(source_names(end, layer))
        rows = [
            ["" if number else stage, name, *(fixed(weight, 4) for weight in row[: shown[1]])]
            for stage, snapshot in stages.items()
            for number, (name, row) in enumerate(
                zip(signal_names(end, layer + 1)[: shown[0]], snapshot.network.weights[layer], strict=False)
            )
        ]
        caption = (
            _("The weights of layer {number}.")
            if whole
            else _("The top left corner of the {height:,} × {width:,} weights of layer {number}.")
        )
        caption = caption.format(number=layer + 1, height=height, width=width)
        report.table(caption, ["", _("Neuron"), *sources[: shown[1]]], rows, keys=2)
    if cut:
        report.say(_("Every weight can be exported from the project as a CSV table."))
        work.add_figure(report, "weights")


def _equations(snapshot: Snapshot, layer: int) -> Iterator[list[str]]:
    """To four digits, since a weight in the data's own units can be tiny."""
    network, names = snapshot.network, [plain(name, 20) for name in source_names(snapshot, layer)]
    rows = with_bias_column(network, layer) if layer else first_layer_in_user_units(network, snapshot.problem)
    for number, (bias, *row) in enumerate(rows[:MOST_LINES].tolist(), 1):
        terms = (f" {'−' if w < 0 else '+'} {significant(abs(w), 4)}·{x}" for w, x in zip(row, names, strict=True))
        yield [str(layer + 1), str(number), f"{significant(bias, 4)}{''.join(terms)} = 0"]


def layers_with_lines(end: Snapshot) -> list[int]:
    return [layer for layer in range(len(end.network.weights)) if end.network.fan_in(layer) <= _MOST_TERMS]


def decision_lines(report: Outline, work: Work) -> None:
    stage, end = list(work.stages.items())[-1]
    sizes = end.network.sizes
    layers = layers_with_lines(end)
    report.section(_("Decision lines"))
    report.say(
        _("A neuron's decision line is where its weighted sum v is zero. With more than two inputs it is a plane."),
        _("The first layer's equations are in the data's own units.") if 0 in layers else "",
        _("Layers with more than {count} inputs are left out: each row of their matrices is such an equation.").format(
            count=_MOST_TERMS
        )
        if len(layers) < len(sizes) - 1
        else "",
        _("Each layer's first {count} neurons are shown.").format(count=MOST_LINES)
        if any(sizes[layer + 1] > MOST_LINES for layer in layers)
        else "",
    )
    if layers:
        rows = [row for layer in layers for row in _equations(end, layer)]
        caption = _("{stage}: the decision lines.").format(stage=stage)
        report.table(caption, [_("Layer"), _("Neuron"), _("Equation")], rows)
    if sizes[0] == 2 and len(sizes) <= 4:
        work.add_figure(report, "layers")


def figures(report: Outline, work: Work) -> None:
    report.section(_("Further figures"))
    for name in work.further_figures:
        work.add_figure(report, name)


def comparison(report: Outline, work: Work) -> None:
    end, findings = work.end, work.subject.findings
    report.section(_("Comparison"))
    report.say(*work.doubts)
    report.table(_("The kept runs, with the settings that differ."), *compare(findings.kept))
    drawing = Drawing(ErrorCurve, replace(end, findings=findings), height=80)
    report.figure(_("The errors of the kept runs that measure theirs as this run does."), drawing)


def sweeps(report: Outline, work: Work) -> None:
    end, findings = work.end, work.subject.findings
    report.section(_("Sweeps"))
    report.say(*work.doubts)
    for sweep in findings.sweeps:
        report.subsection(sweep.title)
        report.say(explanation(sweep))
        report.table(_("The runs of the sweep, summed up."), *sweep.table(), keys=max(1, len(sweep.varied)))
        report.figure(sweep.title, Drawing(functools.partial(sweep_picture, sweep), end, height=75))
