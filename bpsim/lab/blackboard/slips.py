"""The mistakes that students often make in a step, and which of them explains a wrong number."""

import functools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bpsim.engine.job_record import SINGLE
from bpsim.i18n import N_, _
from bpsim.lab.analysis.worked_step import WorkedStep
from bpsim.lab.blackboard.hand_rules import HandRules
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.blackboard.quantity import Quantity, value_of


class Slip(NamedTuple):
    label: str
    """For the teacher's summary."""
    sentences: Mapping[str, str]
    """For the student, by the kind of number that the slip can spoil."""
    has_rule: bool = True
    """Whether `HandRules` can make it. The others show only beside the student's other numbers."""


_NO_BIAS = N_("You forgot the bias in the weighted sum.")
_BIAS_SIGN = N_("You gave the bias the wrong sign in the weighted sum.")
_OLD_BIAS = N_("You forgot to update the bias: it learns too.")
_LATE_BIAS = N_("Your output allows for the bias, but the sum that you wrote should include it too.")
_FORGOTTEN, _LATE = N_("Bias forgotten"), N_("Sum written without its bias")
_OF_THRESHOLDS = {
    _NO_BIAS: N_("You forgot to subtract the threshold from the weighted sum."),
    _BIAS_SIGN: N_("You added the threshold to the weighted sum, but it is subtracted."),
    _OLD_BIAS: N_("You forgot to update the threshold: it learns too."),
    _LATE_BIAS: N_("Your output allows for the threshold, but the sum that you wrote should have it subtracted too."),
    _FORGOTTEN: N_("Threshold forgotten"),
    _LATE: N_("Sum written without its threshold"),
}
_ROUNDED = N_("You rounded too much. Keep four decimal places.")

SLIPS = {
    "slope": Slip(N_("φ′ left out"), {"delta": N_("You left out φ′, the derivative of the activation function.")}),
    "sign": Slip(
        N_("Wrong sign"),
        {
            "sum": _BIAS_SIGN,
            "error": N_("The sign is wrong: the error is the target minus the output."),
            "delta": N_("The sign is wrong: check the order of target and output, and any minus in the rule."),
            "weight": N_("The sign of the change is wrong: you moved the weight uphill."),
        },
    ),
    "updated": Slip(
        N_("An already updated weight"),
        {"delta": N_("You used an already updated weight. The error goes back through the old weights.")},
    ),
    "link": Slip(
        N_("Weight left out of δ"), {"delta": N_("You left out the weight that the error goes back through.")}
    ),
    "of sum": Slip(
        N_("φ′ from the sum"), {"delta": N_("You put the sum into the formula for φ′. It takes the neuron's output.")}
    ),
    "half": Slip(N_("½ left out"), {"loss": N_("You left the ½ out of the error.")}),
    "step": Slip(
        N_("Wrong side of the step"),
        {"output": N_("The output does not follow from the sum: it is 1 just when the sum is 0 or more.")},
    ),
    "bias": Slip(_FORGOTTEN, {"sum": _NO_BIAS, "output": _NO_BIAS, "weight": _OLD_BIAS}),
    "eta": Slip(N_("η left out"), {"weight": N_("You left out the learning rate η.")}),
    "change": Slip(
        N_("Δw given for the new weight"), {"weight": N_("You gave the change Δw. Add it to the old weight.")}
    ),
    "exponent": Slip(
        N_("Minus lost in logsig"), {"output": N_("You lost the minus in logsig: it is 1 / (1 + exp(−z)).")}
    ),
    "negated": Slip(N_("Sum with the opposite sign"), {"sum": N_("The whole weighted sum has the wrong sign.")}),
    "late bias": Slip(_LATE, {"sum": _LATE_BIAS}, has_rule=False),
    "rounding": Slip(
        N_("Rounded too much"),
        dict.fromkeys(("sum", "output", "error", "loss", "delta", "weight"), _ROUNDED),
        has_rule=False,
    ),
}


def slips_for(quantity: Quantity) -> list[str]:
    return [name for name, slip in SLIPS.items() if slip.has_rule and quantity.kind in slip.sentences]


def _worded(text: str, notation: str) -> str:
    return _(_OF_THRESHOLDS.get(text, text) if NOTATIONS[notation].bias_sign < 0 else text)


def label(slip: str, notation: str) -> str:
    return _worded(SLIPS[slip].label, notation)


def sentence(slip: str, quantity: Quantity, notation: str) -> str:
    return _worded(SLIPS[slip].sentences[quantity.kind], notation)


def slip_behind(
    step: WorkedStep, quantity: Quantity, given: float, tolerance: float, notation: str = "standard"
) -> str | None:
    """What to tell a student whose wrong number, in the engine's signs, is within `tolerance` of a slip's."""
    right = value_of(step, quantity)
    if not abs(given - right) > tolerance:
        return None
    rules, known = HandRules.of(step), functools.partial(value_of, step)
    within = 1e-6 if step.training.arithmetic is SINGLE else 1e-12  # the new weights are the run's own
    if math.isclose(rules.work_out(quantity, known), right, rel_tol=max(within, 1e-9), abs_tol=within):
        wrong = {slip: rules.work_out(quantity, known, [slip]) for slip in slips_for(quantity)}
        if step.masks and abs(replace(rules, dropout=False).work_out(quantity, known) - given) <= tolerance:
            return _("You left out the dropout mask r.")
    elif quantity.kind in ("delta", "weight"):  # the method or the layer has a rule of its own, but a sign is a sign
        wrong = {"sign": -right if quantity.kind == "delta" else 2 * rules.old(quantity) - right}
        wrong |= {"change": right - rules.old(quantity)} if quantity.kind == "weight" else {}
    else:
        return None
    near = [slip for slip, value in wrong.items() if abs(value - given) <= tolerance]
    return sentence(min(near, key=lambda slip: abs(wrong[slip] - given)), quantity, notation) if near else None
