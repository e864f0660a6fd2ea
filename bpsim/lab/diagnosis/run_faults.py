"""Faults that show in the course of a run that has stopped."""

import numpy as np

from bpsim.engine.training_settings import Training
from bpsim.i18n import N_
from bpsim.lab.diagnosis.baselines import accuracy, unexplained
from bpsim.lab.diagnosis.case import Case, Fix, Symptom
from bpsim.lab.diagnosis.fixes import NEW_WEIGHTS, eta_times, hidden_activation, scaled, wider
from bpsim.settings import to_one_figure

_FAR_FROM_USUAL = 8


def _has_fixed_rate(training: Training) -> bool:
    return training.uses("eta") and not training.traits.adapts


def _stride(training: Training, rows: int) -> tuple[float, float]:
    """How far a steady gradient moves the weights in an update, and in an epoch."""
    batch = min(training.batch_size or rows, rows)
    update = training.eta
    if training.traits.is_plain_descent:
        update *= training.delta_factor * (batch if training.reduction == "sum" else 1) / (1 - training.momentum)
    return update, update * rows / batch


def _against_usual(case: Case) -> tuple[float, float]:
    """Both strides, as multiples of those that suit this data and method."""
    rows, usual = case.samples.train_rows, case.usual.with_settings(method=case.training.method)
    (update, epoch), (usual_update, usual_epoch) = _stride(case.training, rows), _stride(usual.training, rows)
    return update / usual_update, epoch / usual_epoch


def large_numbers(case: Case) -> Symptom | None:
    largest = max(case.largest_input * case.raw_inputs, float(np.abs(case.targets).max()))
    if largest < 20 or not (fix := scaled(case)) or not case.failed:
        return None
    template = N_(
        "The data has unscaled numbers as large as {largest:,.0f}, which throw the updates out of proportion."
    )
    return Symptom(template, {"largest": largest}, [fix, *(fix | slower for slower in eta_times(case, 0.1, 0.01))])


def eta_too_large(case: Case) -> Symptom | None:
    if not _has_fixed_rate(case.training) or not case.ended_badly:
        return None
    excess = _against_usual(case)[0]
    fixes = eta_times(case, *sorted({0.3, 0.1, 0.01, min(0.3, 1 / excess), min(0.1, 0.3 / excess)}, reverse=True))
    fixes += [{"momentum": 0.9}] if case.training.momentum > 0.9 else []
    numbers = {"eta": case.training.eta, "error": case.error}
    lows, highs = case.errors_from(0.75)
    if case.stop == "diverged" or case.error > 100 * case.errors_from(0)[1][0]:
        return Symptom(
            N_("η = {eta:g} is too large: each update overshoots further, and the error explodes."), numbers, fixes
        )
    if not case.failed and not (case.stop == "validation" and excess >= _FAR_FROM_USUAL):
        return None
    # A single rise is an accident, and mini-batches always jitter a little.
    rises = np.mean(highs[1:] > 1.1 * lows[:-1]) if len(lows) > 1 else 0
    if rises > 0.15 and excess > 1:
        template = N_("η = {eta:g} is too large: the error jumps about between {low:.3g} and {high:.3g}.")
        return Symptom(template, numbers | {"low": lows.min(), "high": highs.max()}, fixes)
    if excess >= _FAR_FROM_USUAL:
        return Symptom(
            N_("η = {eta:g} is too large: the updates overshoot, and the error stays at {error:.3g}."), numbers, fixes
        )
    return None


def eta_too_small(case: Case) -> Symptom | None:
    if not _has_fixed_rate(case.training) or not case.failed:
        return None
    shortfall, first = 1 / _against_usual(case)[1], case.errors_from(0)[1][0]
    if shortfall < _FAR_FROM_USUAL or case.error > first:
        return None
    template = N_("η = {eta:g} is too small: in {epochs:,} epochs the error crept from {first:.3g} to {error:.3g}.")
    numbers = {"eta": case.training.eta, "epochs": case.epoch - case.since, "first": first, "error": case.error}
    fixes = eta_times(case, shortfall / 3, shortfall, 3 * shortfall, 10 * shortfall)
    return Symptom(template, numbers, [*fixes, *(fix | {"momentum": 0.9} for fix in eta_times(case, shortfall / 10))])


def _fixes_for_stuck(case: Case) -> list[Fix]:
    training, hidden = case.training, case.design.hidden
    fixes: list[Fix] = [NEW_WEIGHTS, {"l1": 0.0, "l2": 0.0}, *wider(case), *eta_times(case, 3, 0.3)]
    fixes += [{"hidden": (max(hidden) + 1,)}] if len(hidden) > 1 else [{"hidden": (8,) * (len(hidden) + 1)}]
    with_momentum = {"momentum": 0.9} if training.traits.is_plain_descent and training.momentum < 0.9 else {}
    fixes += [with_momentum, hidden_activation(case, "tansig"), {"init": "nguyen-widrow"}]
    return [*fixes, *(fix | with_momentum for fix in wider(case)[:2]), {"method": "rprop"}]


def stuck(case: Case) -> Symptom | None:
    if case.stop in ("diverged", "validation") or not case.failed:
        return None
    lows = case.errors_from(0)[0]
    # The run has been level since its error came within a tenth of its best, or of where it has since risen to.
    error, start = lows.min(), int(np.argmax(lows <= 1.1 * lows.min()))
    if (recent := lows[3 * len(lows) // 4 :].min()) > 2 * error:
        error, start = recent, int(np.flatnonzero(lows < recent / 1.1)[-1]) + 1
    level = start / len(lows)
    if level > 0.75 and not case.dead_end:
        return None
    epoch = case.since + round(level * (case.epoch - case.since))
    template = N_(
        "Stuck on a plateau or in a local minimum: the error has been near {error:.2g} since epoch {epoch:,}."
    )
    if not epoch:
        template = N_("Stuck on a plateau: the error has been near {error:.2g} from the start.")
    return Symptom(template, {"error": error, "epoch": epoch}, _fixes_for_stuck(case))


def overfitting(case: Case) -> Symptom | None:
    samples, curve = case.samples, case.snapshot.curve
    if case.stop in (None, "diverged") or case.training.patience or samples.rows - samples.train_rows < 4 or not curve:
        return None
    held = np.array([samples.validation_rows, samples.test_rows])
    course = np.vstack([curve.first, curve.last])
    errors = course[:, 1:3][:, held > 0].mean(axis=1)
    best = int(errors.argmin())
    if errors[-1] < 1.5 * errors[best] or course[-1, 0] > 0.8 * course[best, 0]:
        return None
    answers, targets = case.held_out
    left = unexplained(answers, targets, float(case.targets.var(axis=0).mean()))
    if left < 0.15 or left < 3 * case.unexplained or (case.classes and accuracy(answers, targets) > 0.85):
        return None
    template = N_(
        "Overfitting: since epoch {epoch:,} the error on held-out rows has risen from {best:.2g} to {last:.2g}."
    )
    numbers = {"epoch": min(best * curve.width, case.epoch), "best": errors[best], "last": errors[-1]}
    # Rows that choose when to stop cannot also judge the choice, so there must be test rows as well.
    shares = {"validation": case.data.validation or 0.2, "test": case.data.test or case.data.validation}
    stop_early = {"patience": max(5, min(200, case.epoch // 20))} | shares
    per_row = samples.train_rows if case.training.reduction == "sum" else 1
    penalties = [{"l2": to_one_figure(size * per_row)} for size in (1e-4, 1e-3, 1e-2)]
    narrower = [{"hidden": tuple(max(2, size // part) for size in case.design.hidden)} for part in (2, 4, 8)]
    return Symptom(template, numbers, [stop_early, *narrower, *penalties])
