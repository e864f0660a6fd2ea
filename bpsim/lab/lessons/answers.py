"""The answers that a lesson's questions take, and what is said to a reply."""

import math
import re

from bpsim.data.reading.number_syntax import plain, to_number
from bpsim.engine.network import Network
from bpsim.i18n import _
from bpsim.lab.analysis.worked_step import work_out_step
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.blackboard.practice import Verdict
from bpsim.lab.blackboard.quantity import Quantity, value_of
from bpsim.lab.experiments.lesson import Lesson, LessonStep
from bpsim.lab.runs.run import Run
from bpsim.lab.work.moment import Moment

_USUAL_TOLERANCE = 0.01
"""As a share of the answer."""
_FLOAT_ERROR = 1e-12


def named_quantity(step: LessonStep, network: Network) -> Quantity:
    kind, *place = step.quantity
    if kind in ("error", "loss"):
        place = [len(network.weights), *(place or [1])]
    layer, neuron, *source = place
    return Quantity(kind, layer - 1, neuron - 1, *source)


def value_asked(lesson: Lesson, index: int, scene: Moment) -> float:
    """With the sign of the lesson's notation, in which the question is worded, even if the user has picked another."""
    worked = work_out_step(scene.record or Run(scene.experiment).record())
    quantity = named_quantity(lesson.steps[index], worked.network)
    return NOTATIONS[lesson.style_at(index).get("notation", "standard")].sign(quantity) * value_of(worked, quantity)


def judge(step: LessonStep, answer: float | str, reply: str) -> Verdict:
    """`reply` is one of the step's choices, or what was typed."""
    if isinstance(answer, str):
        right = reply == answer
    else:
        if math.isnan(number := typed_number(reply)):
            return Verdict(False, _("Type a number, such as 0.25."))
        tolerance = _FLOAT_ERROR + (_USUAL_TOLERANCE * abs(answer) if step.tolerance is None else step.tolerance)
        right = abs(number - answer) <= tolerance
        if not right and abs(number + answer) <= tolerance:
            return Verdict(False, _("Nearly. Check the sign."))
    return Verdict(right, _("Yes, that's right.") if right else _("Not quite. Try again."))


def typed_number(text: str) -> float:
    """It may be a fraction. NaN if it is no number."""
    above, *below = map(to_number, re.split("[/\N{FRACTION SLASH}]", plain(text), maxsplit=1))
    return above / (below[0] or math.nan) if below else above
