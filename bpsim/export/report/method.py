"""The sections that say what the work is for and how it goes: the aim, the principle and the procedure."""

import re
from collections.abc import Iterator
from string import Template

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network_settings import shape_text
from bpsim.engine.training_settings import Training
from bpsim.export.report.blocks import Equation, plain
from bpsim.export.report.outline import Outline
from bpsim.export.report.work import Work
from bpsim.i18n import _, first_few, joined, listed
from bpsim.lab.runs.labels import describe
from bpsim.lab.session.data_commands import table_of

_MOST_NAMES = 4


def aim(report: Outline, work: Work) -> None:
    experiment, problem = work.end.experiment, work.end.problem
    table = experiment.data.table or table_of(experiment)
    names = [plain(column.name, 80) for column in table.with_role("target")]
    classes = problem.dataset.classes
    if experiment.is_perceptron:
        text = _("To train a {shape} perceptron by correcting its mistakes, to decide {targets}.")
    elif classes:
        text = _("To train a {shape} network by backpropagation to tell {count:,} classes apart.")
    elif table.is_series or experiment.data.lags:
        text = _("To train a {shape} network by backpropagation to forecast {targets}.")
    else:
        text = _("To train a {shape} network by backpropagation to predict {targets}.")
    targets = listed(first_few(names, _MOST_NAMES))
    step = work.subject.step
    report.section(_("Aim"))
    report.say(
        text.format(shape=shape_text(experiment.sizes), count=len(classes), targets=targets),
        _("It is judged on rows that it has not been trained on.")
        if len(problem.split.train) < len(problem.dataset) and not work.doubts
        else "",
        ""
        if step is None
        else _("The run described here is that of step {number} of the lesson.").format(number=step + 1),
    )


def _loss(training: Training, output: str) -> tuple[str, str]:
    """One sample's loss, and the δ of the output layer."""
    weight = "c · " * training.balance
    if training.loss == "cross_entropy":
        terms = "d_{j} ln y_{j}" if output == "softmax" else "(d_{j} ln y_{j} + (1 − d_{j}) ln(1 − y_{j}))"
        loss, delta = f"−{weight}Σ_{{j}} {terms}", "e_{j}"
    else:
        half, twice = ("", "2 · ") if training.delta_factor == 2 else ("½ ", "")
        loss = f"{weight}{half}Σ_{{j}} e_{{j}}^{{2}}"
        delta = twice + ("y_{j} · (e_{j} − Σ_{k} e_{k} y_{k})" if output == "softmax" else "φ′(v_{j}) · e_{j}")
    return f"e_{{j}} = d_{{j}} − y_{{j}};  E = {loss}", f"δ_{{j}} = {weight}{delta}"


def principle(report: Outline, work: Work) -> None:
    network, training = work.end.network, work.subject.record.as_trained.training
    method, output = training.traits, network.activations[-1]
    loss, delta = _loss(training, output)
    if training.loss == "cross_entropy" and output != "softmax" and network.slope != 1:
        delta += f" · {network.slope:g}"

    def formula(markup: str, *sentences: str) -> None:
        report.say(*sentences)
        report.keep_with_next()
        report.blocks.append(Equation(markup))

    report.section(_("Principle"))
    formula(
        "v_{j} = " + "w_{j0} + " * network.bias + "Σ_{i} w_{ji} o_{i};  o_{j} = " + "φ(v_{j})",
        _("Forward pass: each neuron j weights and adds up its inputs o, and applies its activation φ."),
    )
    if method.corrects_mistakes:
        low = f"{ACTIVATIONS[output].limits[0]:g}".replace("-", "−")
        formula(
            "e_{j} = d_{j} − y_{j}",
            _("φ is a hard limit: it gives 1 for a sum of 0 or more, and otherwise {low}.").format(low=low),
            _("The outputs y are compared with the targets d."),
        )
        formula(
            "Δw_{ji} = η · " + "c · " * training.balance + "e_{j} · x_{i};  w ← w + Δw",
            _(method.remark),
            _("η is the learning rate."),
            _("The class weight c makes every class count the same.") if training.balance else "",
        )
        report.say(_("If a line separates the classes, the rule finds one. If none does, it never settles."))
        return
    formula(
        loss,
        _("The last layer's outputs y are compared with the targets d, which gives one sample's loss E."),
        _("The class weight c makes every class count the same.") if training.balance else "",
    )
    formula(delta, _("Backward pass: the local gradient δ of an output neuron comes from its error."))
    if len(network.sizes) > 2:
        formula(
            "δ_{j} = φ′(v_{j}) · Σ_{k} δ_{k} w_{kj}",
            _("That of a hidden neuron comes from the neurons k of the next layer."),
        )
    if dropout := training.dropped_share * (len(network.sizes) > 2):
        formula(
            "o_{j} ← r_{j} · o_{j};  δ_{j} ← r_{j} · δ_{j}",
            _("In training, dropout leaves out each hidden neuron with the probability p = {p:g}.").format(p=dropout),
            _("The mask r is drawn anew for each sample: 0 for a dropped neuron, and 1/(1 − p) for the others."),
            _("It multiplies the output that the neuron passes on, and its δ. The scores use all neurons."),
        )
    penalties = [f" − {training.l2:.3g} w_{{ji}}"] * bool(training.l2) + [
        f" − {training.l1:.3g} sign(w_{{ji}})"
    ] * bool(training.l1)
    total = "δ_{j} o_{i}" if training.batch_size == 1 else "(1/n) " * (training.reduction == "mean") + "Σ δ_{j} o_{i}"
    formula(
        f"G_{{ji}} = {total}{''.join(penalties)}".replace("e-", "e−"),
        _("G is the direction in which a weight lowers the loss."),
        "" if training.batch_size == 1 else _("The sum is over the n samples of a batch."),
        _("G includes the penalties.") if penalties else "",
    )
    # The step view adds the numbers of the moment to a rule, each as a clause of its own.
    rule = "  ".join(clause for clause in method.rule.split("  ") if not re.search(r"\$(?!\{?carried)", clause)).rstrip(
        ","
    )
    formula(
        Template(rule).substitute(carried="α · Δw_{t−1} + " * bool(training.momentum)) + ";  w ← w + Δw",
        _("The weights are changed by this method: {method}.").format(method=_(method.label)),
        _("η is the learning rate.") if "η" in rule else "",
        _("α is the momentum.") if training.uses("momentum") and (training.momentum or "α" in rule) else "",
        _("J holds the derivatives of all outputs by all weights.") if method.least_squares else "",
        _("{rate} is adjusted after each step, by whether the loss fell.").format(rate=method.adapts)
        if method.adapts
        else "",
        _(method.remark) if method.remark else "",
    )


def _steps(work: Work) -> Iterator[str]:
    experiment, problem = work.start.experiment, work.end.problem
    data, training = experiment.data, experiment.training
    held_out = len(problem.split.train) < len(problem.dataset) and not work.doubts
    yield _("Load the data, and hold out the rows that will judge the network.") if held_out else _("Load the data.")
    if (data.scale_inputs, data.scale_targets) != ("none", "none"):
        yield _("Scale the data, with a scaling that is fitted to the training rows.")
    yield _("Build the network and set its starting weights.")
    if experiment.searches:
        design = experiment.design
        yield joined(
            _("Search for starting weights within ±3: {population:,} members, {generations:,} generations.").format(
                population=design.population, generations=design.generations
            ),
            _("A member's fitness is its mean squared error on the training rows."),
            _("The genetic algorithm picks parents by tournament, blends and mutates them, and keeps the best.")
            if design.init == "ga"
            else _("In the particle swarm, each member is pulled towards its own best place and the best of all."),
            "" if experiment.is_perceptron else _("Backpropagation goes on from the fittest."),
        )
    if experiment.dropout:
        yield _("For each training sample, draw the hidden neurons that are left out.")
    if experiment.is_perceptron:
        yield _("Present each sample in turn, and correct the weights if its answer is wrong.")
    elif training.batch_size == 1:
        yield _("Pass each sample forward and its error backward, and change the weights after each.")
    elif training.batch_size:
        text = _("Pass the samples forward and their errors backward, and change the weights after every {count:,}.")
        yield text.format(count=training.batch_size)
    else:
        yield _("Pass all samples forward and their errors backward, and change the weights once an epoch.")
    names = [name for name in ("goal", "patience", "min_gradient", "time_limit") if getattr(training, name)]
    settled = [_("an epoch without a mistake")] * experiment.is_perceptron
    rules = listed([*settled, *(describe(name, getattr(training, name)) for name in (*names, "epochs"))])
    yield _("Repeat until a stopping rule is met: {rules}.").format(rules=rules)
    yield _("Score the network's answers in the data's own units.")
    if work.end.findings.asked:
        yield _("Predict the new rows.")


def procedure(report: Outline, work: Work) -> None:
    report.section(_("Procedure"))
    for number, step in enumerate(_steps(work), 1):
        report.say(f"({number})", step)
