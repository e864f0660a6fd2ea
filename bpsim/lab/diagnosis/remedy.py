"""Tries the fixes that a diagnosis suggests, and offers one only if it helps."""

from dataclasses import dataclass

from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.diagnosis.case import Fix
from bpsim.lab.diagnosis.conditions import Diagnosis
from bpsim.lab.diagnosis.contest import WORK, Contest, Entrant, estimated_work
from bpsim.lab.diagnosis.fixes import as_options, in_words
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.trial import with_seed
from bpsim.lab.session.session import Session
from bpsim.progress import Progress, no_progress

MOST_STARTS, FEWEST_STARTS = 100, 3

# Each round has its seeds, the share of the work that it may use up to, and how many go on.
_ROUNDS = ((range(10**6, 10**6 + 3), 0.3, 5), (range(2 * 10**6, 2 * 10**6 + 30), 0.5, 1))
_TOO_FEW_EPOCHS, _ENOUGH_EPOCHS = 20, 1000

_BY_GOAL = N_("With {fix}, {after} of {starts} starts succeed (now: {before}).")
_BY_LUCK = N_("With {fix}, {after} of {starts} starts succeed.")
_FAR_OFF = N_("With {fix}, the median R² of {starts} starts is {after:.3f} (now: far below 0).")
_BY_SCORE = {
    (False, False): N_("With {fix}, the median R² of {starts} starts is {after:.3f} (now: {before:.3f})."),
    (False, True): N_("With {fix}, the median held-out R² of {starts} starts is {after:.3f} (now: {before:.3f})."),
    (True, False): N_("With {fix}, the median accuracy of {starts} starts is {after:.0%} (now: {before:.0%})."),
    (True, True): N_("With {fix}, the median held-out accuracy of {starts} starts is {after:.0%} (now: {before:.0%})."),
}


@dataclass(frozen=True, eq=False)
class Remedy:
    fix: Fix
    present: Experiment
    experiment: Experiment
    """With the fix, and with a seed that did well."""
    starts: int
    before: float
    after: float
    """How many starts reached the goal, or if not `by_goal` their median R² or accuracy."""
    by_goal: bool
    template: str

    @property
    def evidence(self) -> str:
        words = in_words(self.fix, self.present, self.experiment)
        sentence = self.template if self.before > -100 else _FAR_OFF
        return _(sentence).format(fix=words, starts=self.starts, before=self.before, after=self.after)

    @property
    def options(self) -> str:
        return as_options(self.present, self.experiment)


def apply_remedy(session: Session, remedy: Remedy) -> None:
    """One step to undo. Advice on an experiment that has changed meanwhile is dropped."""
    if session.experiment == remedy.present:
        session.pause()
        session.begin(remedy.experiment)
        session.note_choices(remedy.present, list(remedy.fix))


def _baseline(diagnosis: Diagnosis) -> Experiment:
    """The present settings, as the trials use them."""
    case = diagnosis.case
    if case.stop == "time":  # trials ignore the clock
        return case.experiment.with_settings(epochs=max(1, case.epoch))
    return case.experiment


def _judging_part(diagnosis: Diagnosis) -> str:
    """The test rows choose a fix only where there are no others to choose by."""
    split = diagnosis.case.snapshot.problem.split
    return "validation" if len(split.validation) else "test" if len(split.test) else "train"


def _candidates(diagnosis: Diagnosis) -> list[Entrant]:
    """Those that are valid, differ and can be afforded."""
    case, fixes, baseline = diagnosis.case, diagnosis.symptom.fixes, _baseline(diagnosis)
    if first := next(filter(None, fixes), None):  # one fault can hide others
        more: Fix = case.scaled_inputs if case.raw_inputs else {}
        more |= {"bias": True} | ({"epochs": _ENOUGH_EPOCHS} if case.training.epochs < _TOO_FEW_EPOCHS else {})
        fixes = [*fixes, first | {name: value for name, value in more.items() if name not in first}]
    found: list[Entrant] = []
    room = WORK
    for fix in fixes:
        try:
            fixed = baseline.with_settings(**fix)
        except InputError:
            continue
        repeats = (fix and fixed == baseline) or any(fixed == each.experiment for each in found)
        work = estimated_work(fixed)
        if not repeats and work <= room and FEWEST_STARTS * (work + estimated_work(baseline)) <= 2 * WORK:
            found.append(Entrant(fix, fixed))
            room -= work
    return found


def can_try(diagnosis: Diagnosis) -> bool:
    """Whether there is a fix that is cheap enough to try."""
    return bool(_candidates(diagnosis))


def _goal_counts(diagnosis: Diagnosis, entrant: Entrant) -> bool:
    """Whether the goal means the same with the fix as without it."""
    old, new = diagnosis.case.experiment, entrant.experiment
    same = (old.data.scale_targets, old.training.is_squared) == (new.data.scale_targets, new.training.is_squared)
    return same and diagnosis.condition.by_goal and old.data.scale_targets != "logistic"


def _best(diagnosis: Diagnosis, entrants: list[Entrant], count: int) -> list[Entrant]:
    """In their original order. Of those that do about equally well, the earlier and so simpler wins."""
    left, chosen = list(entrants), list[Entrant]()
    while left and len(chosen) < count:
        reaching = [each for each in left if _goal_counts(diagnosis, each) and each.success > 0.6]
        if reaching:
            top = max(each.success for each in reaching)
            # If the start was just unlucky, no setting needs to change.
            best = next(each for each in reaching if each.success >= top - (0.04 if each.fix else 0.2))
        else:
            top = max(each.quality for each in left)
            best = next(each for each in left if each.quality >= top - 0.01 - 0.1 * (1 - top))
        chosen.append(best)
        left.remove(best)
    return [each for each in entrants if each in chosen]


def find_remedy(diagnosis: Diagnosis, progress: Progress = no_progress) -> Remedy | None:
    """`progress` is called every few milliseconds, and may raise to cancel. The answer is repeatable."""
    entrants, contest = _candidates(diagnosis), Contest(progress, _judging_part(diagnosis))
    if not entrants:
        return None
    for number, (seeds, until, count) in enumerate(_ROUNDS):
        if len(entrants) > 1:
            contest.train_rounds(entrants, seeds, until, at_least=int(number == 0))
            entrants = _best(diagnosis, entrants, count)

    # The evidence comes from other seeds than the choice did, or the winner's luck would be part of it.
    present, winner = diagnosis.case.experiment, Entrant(entrants[0].fix, entrants[0].experiment)
    baseline = Entrant({}, _baseline(diagnosis)) if winner.fix else None
    first = present.design.seed + (present.weights is not None or baseline is None)
    contest.train_rounds(
        [winner, baseline] if baseline else [winner], range(first, first + MOST_STARTS), 1, FEWEST_STARTS
    )
    return _by_goal(diagnosis, winner, baseline) or _by_score(diagnosis, winner, baseline)


def _by_goal(diagnosis: Diagnosis, winner: Entrant, baseline: Entrant | None) -> Remedy | None:
    if not _goal_counts(diagnosis, winner) or winner.success < max(0.6, baseline.success + 0.2 if baseline else 0):
        return None
    before, template = (sum(baseline.reached), _BY_GOAL) if baseline else (0, _BY_LUCK)
    return _remedy(diagnosis, winner, winner.reached.index(True), before, sum(winner.reached), True, template)


def _by_score(diagnosis: Diagnosis, winner: Entrant, baseline: Entrant | None) -> Remedy | None:
    own = diagnosis.case.snapshot.scores[_judging_part(diagnosis)].headline
    before, after = baseline.quality if baseline else own, winner.quality
    if after < 0.2 or after - before < max(0.03, 0.2 * (1 - max(before, 0))):
        return None
    start = next(index for index, each in enumerate(winner.qualities) if each >= after)
    template = _BY_SCORE[diagnosis.case.classes, _judging_part(diagnosis) != "train"]
    return _remedy(diagnosis, winner, start, before, after, False, template)


def _remedy(
    diagnosis: Diagnosis, winner: Entrant, start: int, before: float, after: float, by_goal: bool, template: str
) -> Remedy:
    present = diagnosis.case.experiment
    fixed = with_seed(present.with_settings(**winner.fix), winner.seeds[start])
    return Remedy(winner.fix, present, fixed, len(winner.seeds), before, after, by_goal, template)
