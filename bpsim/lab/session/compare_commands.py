"""A session's commands for keeping runs and racing the methods."""

from dataclasses import replace

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.weight_edits import Edits
from bpsim.lab.runs.kept import MOST_KEPT, Kept, starting_line
from bpsim.lab.runs.labels import and_then, headline
from bpsim.lab.runs.race import entrants
from bpsim.lab.runs.record import Record
from bpsim.lab.session.session import Session
from bpsim.lab.work.moment import Moment, Standing, Surroundings

LONGEST_NAME = 60

# The rest of a run's settings came with these, or with its data.
_PICKED_WITH_A_RUN = ("hidden", "activations", "method", "init")


def _check_room(count: int) -> None:
    if count > MOST_KEPT:
        raise InputError(_("At most {limit} runs can be kept. Remove some under Compare.").format(limit=MOST_KEPT))


def _tidy(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME]


def _usual_name(record: Record, others: list[Kept]) -> str:
    return and_then(headline(record.as_begun, [each.record.as_trained for each in others]), record)


def named_run(session: Session, name: str = "") -> tuple[Kept, list[Kept]]:
    """The run as far as it has got, and the other kept ones. Without a name, its settings give it one."""
    if session.run is None or not any(session.run.position):
        raise InputError(_("Train first: there is no run to keep yet."))
    record = session.run.record()
    others = [each for each in session.findings.kept if not each.record.same_run(record)]
    _check_room(len(others) + 1)
    name = _tidy(name) or _usual_name(record, others)
    if any(each.name == name for each in others):
        name = f"{name} ({len(others) + 1})"
    return Kept(name, record.for_keeping()), others


def _edits(record: Record) -> list[Edits]:
    return [change.edits for change in record.changes if change.edits]


def keep(session: Session, name: str = "") -> None:
    """A run that is kept already stays as it is, with any name that the user gave it."""
    if session.racing:
        session.pause()
    kept, others = named_run(session, name)
    # A weight that was typed after the last update makes another run to keep, though its curve is the same.
    alike = (each for each in session.findings.kept if each not in others)
    same = next((each for each in alike if _edits(each.record) == _edits(kept.record)), None)
    if name or not same or same.raced or same not in session.shelf:
        session.shelve(kept, instead_of=same)
        if len(others) == 1:
            _set_apart(session, others[0], kept)


def _set_apart(session: Session, first: Kept, second: Kept) -> None:
    """The first run was named before anyone knew what it would be compared with."""
    is_usual = first in session.shelf and not first.raced and first.name == _usual_name(first.record, [])
    if is_usual and (name := _usual_name(first.record, [second])) not in (first.name, second.name):
        session.shelve(replace(first, name=name), instead_of=first)


def rename(session: Session, kept: Kept, name: str) -> None:
    session.shelve(Kept(_tidy(name) or kept.name, kept.record), instead_of=kept)
    session.remove(kept)  # if it was a lesson's


def reopen(session: Session, record: Record) -> None:
    """Makes a run the present one, with its whole timeline."""
    experiment, around = record.experiment, session.around
    if session.run and session.run.record().same_run(record) and session.experiment == experiment:
        return
    if experiment.data != session.experiment.data or experiment.lesson != session.experiment.lesson:
        around = Surroundings()
    choices, present = session.around.choices, session.experiment
    if not experiment.lesson and experiment.family == present.family:
        names = [name for name in _PICKED_WITH_A_RUN if experiment.settings[name] != present.settings[name]]
        choices = choices.noting(present, experiment, names)
    around = replace(around, future=None, out_of_scene=frozenset(), choices=choices, before_cut={})
    session.show(Moment(experiment, record, around))


def race(session: Session) -> None:
    """It takes the place of a race from the same start, but for any of its runs that took real time."""
    session.pause()
    kept = session.findings.kept
    costly = [
        each
        for each in kept
        if each.race == starting_line(session.experiment) and Standing.of(each.record).took_real_time
    ]
    _check_room(sum(not each.raced for each in kept) + len(costly) + len(entrants(session.experiment)))
    session.shelf.check_room()
    for each in costly:
        session.shelve(replace(each, raced=False), instead_of=each)
    session.set_lesson_runs(tuple(each for each in session.around.lesson_runs if not each.raced))
    session.start_race()
