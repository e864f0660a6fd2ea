"""Faults in the data or the network, which can be seen before any training."""

import numpy as np

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.network import Network
from bpsim.i18n import N_
from bpsim.lab.analysis.stuck_neurons import at_ends, stuck_neurons
from bpsim.lab.diagnosis.baselines import accuracy, straight_fit, unexplained
from bpsim.lab.diagnosis.case import Case, Fix, Symptom
from bpsim.lab.diagnosis.fixes import NEW_WEIGHTS, eta_times, hidden_activation, output_activation
from bpsim.lab.experiments.dependent_settings import new_layer_activation

_RANDOM_STARTS: list[Fix] = [{"init": "uniform", "init_range": 1.0}, {"init": "glorot"}, {"init": "nguyen-widrow"}]


def constant_targets(case: Case) -> Symptom | None:
    targets, squashed = case.all_targets, case.data.scale_targets == "logistic"
    if len(targets) < 2 or case.classes or targets.std(axis=0).max() > (0.02 if squashed else 0.005):
        return None
    if not np.ptp(case.snapshot.problem.dataset.targets, axis=0).any():
        return Symptom(N_("Every sample has the same target, so there is nothing to learn from the inputs."), {}, [])
    if case.data.scale_targets == "range" or (not squashed and case.epoch and not case.poor):
        return None
    column = targets[:, np.ptp(targets, axis=0).argmax()]
    low, high = column.min(), column.max()
    digits = next((count for count in range(2, 12) if abs(float(f"{low:.{count}g}") - low) <= (high - low) / 10), 12)
    template = (
        N_("The logistic function squeezes the targets into {low} to {high}, so the network learns only a constant.")
        if squashed
        else N_("The targets are nearly constant, from {low} to {high}, so a small error says little about the fit.")
    )
    numbers = {"low": float(f"{low:.{digits}g}"), "high": float(f"{high:.{digits}g}")}
    return Symptom(template, {name: f"{value:.12g}" for name, value in numbers.items()}, [{"scale_targets": "range"}])


def targets_out_of_reach(case: Case) -> Symptom | None:
    name, targets = case.design.activations[-1], case.all_targets
    least, most = ACTIVATIONS[name].limits
    low, high = targets.min(), targets.max()
    # A few noisy targets just beyond the range do no harm.
    if (least <= low and high <= most) or unexplained(np.clip(targets, least, most), targets) < 0.02:
        return None
    template = (
        N_("The targets go down to {low:.4g}, but a ReLU output is never below 0.")
        if ACTIVATIONS[name].can_die
        else N_("The targets run from {low:.4g} to {high:.4g}, but a {name} output stays within {least:g} to {most:g}.")
    )
    fixes = [output_activation(case, "purelin"), {"scale_targets": "range"}]
    fixes = fixes if max(-low, high) <= 3 else fixes[::-1]
    numbers = {"low": low, "high": high, "name": name, "least": least, "most": most}
    return Symptom(template, numbers, [*fixes, fixes[0] | fixes[1]])


def saturated_start(case: Case) -> Symptom | None:
    name, design = case.design.activations[0], case.design
    large_weights = (
        design.init == "uniform" and design.init_range * (design.slope if ACTIVATIONS[name].has_slope else 1) > 2
    )
    if not ACTIVATIONS[name].bounded or ACTIVATIONS[name].whole_layer or not (case.raw_inputs or large_weights):
        return None
    share = at_ends(case.snapshot.untrained.layer_outputs(case.inputs, [0])[0], name).mean()
    if share < (0.4 if case.raw_inputs else 0.6) or (case.epoch and not case.poor):
        return None
    if case.snapshot.start.departs_from_seed and not case.poor:  # weights that were trained or set by hand
        return None
    if case.raw_inputs:
        template = N_("Inputs as large as {largest:,.0f} saturate {share:.0%} of the first layer, so it hardly learns.")
        fixes: list[Fix] = [case.scaled_inputs, {"scale_inputs": "standard"}]
        return Symptom(template, {"largest": case.largest_input, "share": share}, fixes)
    template = N_("Starting weights up to ±{range:g} saturate {share:.0%} of the first layer, so it hardly learns.")
    return Symptom(template, {"range": design.init_range, "share": share}, [*_RANDOM_STARTS, {"slope": 1.0}])


def _all_alike(network: Network, layer: int) -> bool:
    """Neurons with the same weights in and out get the same updates."""
    outgoing = network.with_links(False).weights[layer + 1][:, int(network.bias) :]
    both = np.hstack([network.weights[layer], outgoing.T])
    return len(both) > 1 and np.allclose(both, both[0], rtol=1e-6, atol=0)


def identical_neurons(case: Case) -> Symptom | None:
    snapshot = case.snapshot
    for layer, size in enumerate(case.design.hidden):
        if _all_alike(snapshot.untrained, layer) and _all_alike(snapshot.network, layer) and not case.experiment.frozen:
            template = N_(
                "The {count} neurons of hidden layer {layer} start alike and learn alike, so they act as one."
            )
            return Symptom(template, {"count": size, "layer": layer + 1}, [NEW_WEIGHTS, *_RANDOM_STARTS])
    return None


def no_non_linearity(case: Case) -> Symptom | None:
    *hidden, output = case.design.activations
    if not all(ACTIVATIONS[name].is_linear for name in hidden) or case.tolerated >= 1 or (case.epoch and not case.poor):
        return None
    probe = "purelin" if ACTIVATIONS[output].is_rectifier else output
    loss = "cross_entropy" if case.classes and probe == "logsig" and case.targets.min() >= 0 else case.training.loss
    answers = straight_fit(case.standard_inputs, case.targets, probe, loss)
    left = unexplained(answers, case.targets)
    if left < case.tolerated + 0.05 or (case.classes and accuracy(answers, case.targets) > 0.95):
        return None
    if output != probe and not case.failed:  # a ReLU output has one bend of its own
        return None
    template = (
        N_("Without a non-linear hidden layer the boundaries are straight, and these classes need bent ones.")
        if case.classes
        else N_("Without a non-linear hidden layer the network cannot bend, and R² stays at about {r2:.2f} or less.")
    )
    fixes = [hidden_activation(case, name) for name in ("tansig", "logsig")]
    fixes += [{"hidden": (size,), "activations": (new_layer_activation(case.design), output)} for size in (3, 5)]
    fixes += [{"hidden": sizes, "activations": (*["tansig"] * len(sizes), output)} for sizes in ((5,), (10,), (8, 8))]
    return Symptom(template, {"r2": max(0, 1 - left)}, fixes)


def dead_relus(case: Case) -> Symptom | None:
    network, names = case.snapshot.network, case.design.activations
    if not any(ACTIVATIONS[name].can_die for name in names) or case.experiment.frozen or case.stop == "diverged":
        return None
    dead = [layer for (layer, _neuron), reason in stuck_neurons(network, case.samples).items() if reason == "dead"]
    fixes = [hidden_activation(case, "leaky_relu", "relu"), *eta_times(case, 0.1), NEW_WEIGHTS, {"init": "he"}]
    fixes += [hidden_activation(case, "tansig", "relu")]
    fixes += [fixes[0] | slower for slower in eta_times(case, 0.1, 0.01)]
    for layer, size in enumerate(case.design.hidden):
        count = dead.count(layer)
        if count == size or (2 * count >= size and case.failed):
            template = N_(
                "Dead ReLUs, {count} of {size} in hidden layer {layer}, give 0 for every sample and cannot learn."
            )
            return Symptom(template, {"count": count, "size": size, "layer": layer + 1}, fixes)
    if ACTIVATIONS[names[-1]].can_die and case.failed and not network.predict(case.inputs).any():
        template = N_("The ReLU output is dead: it gives 0 for every sample, so no error flows back.")
        return Symptom(template, {}, [output_activation(case, name) for name in ("purelin", "logsig")])
    return None


def no_biases(case: Case) -> Symptom | None:
    if case.design.bias:
        return None
    fixes: list[Fix] = [{"bias": True}]
    # A hidden logsig gives 0.5 at the origin, which the next layer can use as a bias.
    at_origin = ~case.inputs.any(axis=1)
    if "logsig" not in case.design.activations[:-1] and at_origin.sum() >= len(case.inputs) / 20:
        answers, targets = case.snapshot.network.predict(case.inputs[at_origin]), case.targets[at_origin]
        misses = np.abs(answers - targets.mean(axis=0))[0]
        if misses[worst := misses.argmax()] > 0.3 * np.ptp(case.targets):
            template = N_("Without biases, inputs of 0 always give {answer:.3g}, but their target is {target:.3g}.")
            return Symptom(template, {"answer": answers[0, worst], "target": targets[:, worst].mean()}, fixes)
    if case.failed:
        template = N_("Without biases no neuron can shift away from the origin, and the error is still {error:.3g}.")
        return Symptom(template, {"error": case.error}, fixes)
    return None
