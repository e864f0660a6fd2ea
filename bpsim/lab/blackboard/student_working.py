"""Judges one student's numbers, each by the key and by their own earlier numbers."""

import functools
import itertools
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from bpsim.lab.blackboard.assignment import Assignment
from bpsim.lab.blackboard.exercises import Exercise
from bpsim.lab.blackboard.precision import FOUR_PLACES, Precision
from bpsim.lab.blackboard.quantity import Quantity
from bpsim.lab.blackboard.slips import slips_for

_ROUNDINGS = 3
"""Of its own in one number: the products or φ′ on the way, and the result."""
_MOST_ROUNDINGS = 20
_UPDATES = ((), ("eta",), ("sign",), ("eta", "sign"))


class Verdict(NamedTuple):
    kind: str
    """right, carried (right from the student's own wrong numbers), slip, wrong or blank"""
    slips: tuple[str, ...] = ()


def judged(assignment: Assignment, exercise: Exercise, numbers: Mapping[Quantity, float]) -> "Working":
    """Coarse rounding is allowed for only where it explains most of a row, since it would let guesses through."""
    fine = Working(assignment, exercise, numbers)
    if fine.score == len(numbers):
        return fine
    coarse = Working(assignment, exercise, numbers, fine)
    is_better = (coarse.score, -coarse.count("wrong")) > (fine.score, -fine.count("wrong"))
    return coarse if is_better and 2 * coarse.worked > len(numbers) else fine


class Working:
    def __init__(
        self,
        assignment: Assignment,
        exercise: Exercise,
        numbers: Mapping[Quantity, float],
        fine: "Working | None" = None,
    ) -> None:
        """`numbers` are the student's, in the engine's signs. Given their `fine` reading, this is the coarse one."""
        self._assignment, self._key, self._numbers = assignment, exercise.answers, numbers
        self._rules, self._givens = assignment.rules(exercise.network, exercise.eta), exercise.givens
        kept = {each: self._rules.old(each) for each in assignment.weights if each.weight in assignment.frozen}
        self.known = self._rules.from_givens({**self._givens, **kept, **numbers})
        self._fine, self._precision = fine, Precision(numbers, is_coarse=fine is not None)
        self._spreads: dict[Quantity, float] = dict.fromkeys([*self._givens, *kept], 0.0)
        for each, value in numbers.items():  # a short number that is exact has not been rounded
            is_exact = abs(value - self._key[each]) <= FOUR_PLACES
            self._spreads[each] = FOUR_PLACES if is_exact else self._precision.of_result(each)
        self._widest = max(self._spreads.values())
        self._known_fits: dict[tuple[object, ...], bool] = {}

    def tolerance(self, quantity: Quantity, slips: Collection[str] = ()) -> float:
        """How far rounding can move a number: its own, and that of the numbers that it is worked from."""
        value = self._rules.work_out(quantity, self.known, slips)
        sources = self._sources(quantity, slips)
        moved = sum(
            abs(self._rules.work_out(quantity, self._nudged(each), slips) - value)
            for each in sources
            if self._spread(each)
        )
        shows_work = all(each in self._numbers or each in self._givens for each in sources)
        count = max(_ROUNDINGS, self._rules.network.fan_in(quantity.layer) if quantity.kind == "sum" else 0)
        own = (count - 1) * self._precision.of_intermediate(quantity, shows_work) + self._precision.of_result(quantity)
        return min(self._most(quantity), own + moved)

    def _most(self, quantity: Quantity) -> float:
        """However much a wild number magnifies the rounding of the others."""
        written = self._widest + self._precision.of_result(quantity) - FOUR_PLACES
        return _MOST_ROUNDINGS * self._precision.of_intermediate(quantity, False) + _ROUNDINGS * written

    def _spread(self, quantity: Quantity) -> float:
        if quantity not in self._spreads:
            intermediates = (_ROUNDINGS - 1) * self._precision.of_intermediate(quantity, False)
            self._spreads[quantity] = self.tolerance(quantity) - intermediates
        return self._spreads[quantity]

    def _nudged(self, source: Quantity) -> Callable[[Quantity], float]:
        return lambda each: self.known(each) + (self._spread(each) if each == source else 0)

    def _sources(self, quantity: Quantity, slips: Collection[str] = ()) -> list[Quantity]:
        sources: dict[Quantity, float] = {}
        self._rules.work_out(quantity, lambda each: sources.setdefault(each, self.known(each)), slips)
        return list(sources)

    @functools.cached_property
    def verdicts(self) -> dict[Quantity, Verdict]:
        verdicts: dict[Quantity, Verdict] = {}
        for quantity in self._assignment.blanks.values():
            verdicts[quantity] = self._judge(quantity, verdicts) if quantity in self._numbers else Verdict("blank")
        # φ of any number at all can be worked out rightly. Something must come from this student's own givens.
        is_own = any(v.kind == "right" or (v.kind != "wrong" and self._has_givens(q)) for q, v in verdicts.items())
        if not is_own or (len(self._numbers) > 2 and len(set(map(abs, self._numbers.values()))) == 1):
            return {q: v if v.kind == "blank" else Verdict("wrong") for q, v in verdicts.items()}
        return verdicts

    def _has_givens(self, quantity: Quantity) -> bool:
        return quantity in self._numbers and quantity.kind in ("sum", "weight")

    @property
    def score(self) -> int:
        """A point for each number. A slip costs one, however many numbers it is made in."""
        slips = [verdict.slips for verdict in self.verdicts.values() if verdict.slips]
        sound = sum(verdict.kind in ("right", "carried") for verdict in self.verdicts.values())
        return sound + max(0, len(slips) - len(set(itertools.chain(*slips))))

    def count(self, kind: str) -> int:
        return sum(verdict.kind == kind for verdict in self.verdicts.values())

    @property
    def outright(self) -> int:
        """The numbers that are right with no slip in them or behind them."""
        return sum(
            kind == "right" or (kind == "carried" and not self._rests_on(("wrong", "slip"), each, self.verdicts))
            for each, (kind, _slips) in self.verdicts.items()
        )

    @property
    def worked(self) -> int:
        """The numbers that took work, and are accounted for."""
        return sum(self.verdicts[each].kind != "wrong" and not self._is_trivial(each) for each in self._numbers)

    def _judge(self, quantity: Quantity, earlier: Mapping[Quantity, Verdict]) -> Verdict:
        verdict = self._explain(quantity, earlier)
        if self._fine and verdict.kind != "wrong" and not self._fine._allows(quantity, verdict.slips):
            verdict = Verdict("slip", (*verdict.slips, "rounding"))
        if quantity.kind == "sum" and verdict.slips == ("bias",) and self._output_has_the_bias(quantity):
            return Verdict("slip", ("late bias",))
        return verdict

    def _explain(self, quantity: Quantity, earlier: Mapping[Quantity, Verdict]) -> Verdict:
        is_trivial = self._is_trivial(quantity)
        if self._is_right(quantity) and not is_trivial:
            return Verdict("right")
        if is_trivial and self._rests_on(("wrong",), quantity, earlier):
            return Verdict("wrong")
        made = {slip for verdict in earlier.values() for slip in verdict.slips}
        if self._fits(quantity, ()):
            if not is_trivial or made - {"rounding"} or self._is_rounded_away(quantity):
                return Verdict("carried")
            return Verdict("right" if self._numbers[quantity] == self._key[quantity] else "wrong")
        possible = self._possible_slips(quantity, made)
        singly_or_paired = [each for count in (1, 2) for each in itertools.combinations(possible, count)]
        fitting = [slips for slips in singly_or_paired if self._fits(quantity, slips)]
        if len(fitting) > 1:
            fitting.sort(key=lambda each: (len(set(each) - made), len(each), -self._times_made(each, quantity.kind)))
        return Verdict("slip", fitting[0]) if fitting else Verdict("wrong")

    def _times_made(self, slips: Collection[str], kind: str) -> int:
        """With round numbers, two slips can give the same result. The student's habit tells them apart."""
        return sum(
            self._fits(each, slips) for each in self._numbers if each.kind == kind and not self._is_trivial(each)
        )

    def _possible_slips(self, quantity: Quantity, made: Collection[str]) -> list[str]:
        """Those that the student's other numbers do not contradict, and that a trivial number would not pass for."""
        possible = slips_for(quantity)
        if quantity.kind == "output":
            has_sum = quantity._replace(kind="sum") in self._numbers
            if self._assignment.is_perceptron:  # with two answers to choose from, any slip would fit
                return ["step"] * has_sum
            possible = [slip for slip in possible if slip != "bias" or not has_sum]
        if self._is_trivial(quantity):
            if quantity.kind == "weight":
                gives_changes = self._fits(quantity, ["change"]) and self._times_made(["change"], "weight") > 0
                return ["change"] if gives_changes else ["bias"] * self._updates_the_rest(quantity)
            return [slip for slip in possible if slip in made]
        return [slip for slip in possible if slip != "change" or self._numbers[quantity]]

    def _output_has_the_bias(self, total: Quantity) -> bool:
        output = total._replace(kind="output")
        return output in self._numbers and self._is_right(output) and not self._fits(output, ())

    def _is_right(self, quantity: Quantity) -> bool:
        precision = self._precision
        allowed = (_ROUNDINGS - 1) * precision.of_intermediate(quantity, False) + precision.of_result(quantity)
        return abs(self._numbers[quantity] - self._key[quantity]) <= allowed

    def _fits(self, quantity: Quantity, slips: Collection[str]) -> bool:
        if (key := (quantity, *slips)) not in self._known_fits:
            miss = abs(self._numbers[quantity] - self._rules.work_out(quantity, self.known, slips))
            self._known_fits[key] = miss <= self._most(quantity) and miss <= self.tolerance(quantity, slips)
        return self._known_fits[key]

    def _allows(self, quantity: Quantity, slips: Collection[str]) -> bool:
        return self._fits(quantity, slips) or (not slips and self._is_right(quantity))

    def _is_rounded_away(self, quantity: Quantity) -> bool:
        """Whether a trivial number is too small a change for the digits of a student who has updated other weights."""
        precision, given = self._precision, self._numbers[quantity]
        if not precision.has_short_weights:
            return False
        miss = min(abs(given - each) for each in (self._key[quantity], self._rules.work_out(quantity, self.known)))
        updated = [each for each in self._numbers if each.kind == "weight" and not self._is_trivial(each)]
        roundings = 1.5 if self._fine else 1.01  # at two places, ηδ is rounded on the way too
        return miss <= roundings * precision.of_result(quantity) and any(self._allows(each, ()) for each in updated)

    def _is_trivial(self, quantity: Quantity) -> bool:
        """A zero, or a weight as it was, takes no work to write."""
        return self._numbers[quantity] == (self._rules.old(quantity) if quantity.kind == "weight" else 0)

    def _rests_on(self, kinds: Collection[str], quantity: Quantity, earlier: Mapping[Quantity, Verdict]) -> bool:
        return any(
            earlier.get(each, Verdict("blank")).kind in kinds or self._rests_on(kinds, each, earlier)
            for each in self._sources(quantity)
            if each not in self._givens
        )

    def _updates_the_rest(self, bias: Quantity) -> bool:
        """Only then is a bias that is left as it was a slip, and not work left undone."""
        others = [each for each in self._numbers if each[:3] == bias[:3] and each.source]
        return any(self._fits(each, slips) for each in others if not self._is_trivial(each) for slips in _UPDATES)
