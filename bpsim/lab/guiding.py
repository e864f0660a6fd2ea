"""Takes a session to any step of a lesson.

A step's scene follows from the file alone, not from what the user did meanwhile: the steps are played in order in a
session backstage, and the user's session is given the outcome. So going on early, going back and going on after an
undo all end in the same place.
"""

import contextlib
import time
from dataclasses import replace
from typing import NamedTuple

from bpsim.engine.methods import METHODS
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab import comparing
from bpsim.lab.experiment import Experiment
from bpsim.lab.findings import MOST_KEPT, Findings, Kept
from bpsim.lab.history import Moment
from bpsim.lab.lessons import Lesson, Step
from bpsim.lab.lessons.checking import experiment_in
from bpsim.lab.pace import FLAT_OUT, RUN_SECONDS, natural_rate
from bpsim.lab.run import Run
from bpsim.lab.session import Session
from bpsim.lab.snapshot import Snapshot

_SLICE_SECONDS = 0.05


class Staged(Kept):
    """A run that the lesson kept. It comes and goes with the steps."""


class _Scene(NamedTuple):
    moment: Moment
    limit: int
    """The epoch limit that the lesson has set. A step that trains to an epoch lowers the real one for a while."""


class _Performance(NamedTuple):
    """A step whose run the user is watching."""

    step: int
    run: Run | None
    changes: int


class Guide:
    """For one opening of a lesson. Its commands are for the session's thread, and none of them takes long."""

    def __init__(self, lesson: Lesson, origin: object) -> None:
        self.lesson, self.origin = lesson, origin
        self._wanted: tuple[int, bool] | None = None
        self._scenes: list[_Scene] = []
        """As each step ends."""
        self._backstage: tuple[Session, int] | None = None
        self._performance: _Performance | None = None

    @property
    def arrived(self) -> bool:
        return self._wanted is None

    def due(self, snapshot: Snapshot) -> bool:
        """Whether `proceed` has anything to do."""
        return snapshot.ready and (not self.arrived or bool(self._performance and snapshot.stop_reason))

    def go(self, session: Session, index: int, perform: bool = True) -> None:
        """Sets out for a step. With `perform` its run starts in plain sight, and without it is shown finished."""
        self._take_over(session)
        step = self.lesson.steps[index]
        self._wanted = index, perform and bool(step.train or step.race) and step.seconds > 0
        self.proceed(session)

    def proceed(self, session: Session) -> None:
        """Does a slice of the training that was skipped, or keeps the run that has just ended."""
        if session.origin is not self.origin:
            self._wanted = self._performance = None
        elif session.run and self._wanted:
            session.pause()
            (index, perform), self._wanted = self._wanted, None  # a refusal must not leave it wanted for ever
            if not self._rehearse(index - perform):
                self._wanted = index, perform
            elif perform:
                self._perform(session, index)
            else:
                self._stage(session, self._scenes[index].moment)
        elif session.run and session.run.stop_reason and self._performance:
            index = self._performance.step
            if self._take_over(session) and self._rehearse(index):
                session.findings = _findings(self._scenes[index].moment, session.findings)

    def _take_over(self, session: Session) -> bool:
        """Carries the run on show backstage, so that it is not trained twice. False if the user has meddled."""
        performance, self._performance, run = self._performance, None, session.run
        if not performance or run is None or (run, len(run.changes)) != (performance.run, performance.changes):
            return False
        if performance.step == len(self._scenes):
            actor, _limit = self._backstage = self._begin(performance.step)
            actor.run = Run.resumed(run.record())
        return True

    def _rehearse(self, last: int) -> bool:
        """Works on the scenes up to `last` for a slice of time. Returns whether they are done."""
        deadline = time.perf_counter() + _SLICE_SECONDS
        if not self._scenes:
            opening = Experiment.create(lesson=self.lesson.name)
            self._scenes.append(_Scene(Moment(opening, None), opening.training.epochs))
        while (index := len(self._scenes)) <= last:
            actor, limit = self._backstage = self._backstage or self._begin(index)
            while actor.busy:
                actor.advance(0)
                if actor.busy and time.perf_counter() > deadline:
                    return False
            if (name := self.lesson.steps[index].keep) and actor.run and any(actor.run.position):
                comparing.keep(actor, name)
            self._scenes.append(_Scene(actor.moment(), limit))
            self._backstage = None
        return True

    def _begin(self, index: int) -> tuple[Session, int]:
        """A session in which the step has been set going, and the lesson's epoch limit."""
        step, (moment, limit) = self.lesson.steps[index], self._scenes[index - 1]
        actor = Session.resuming(moment)
        actor.engine_loaded()
        actor.set_speed(FLAT_OUT)
        if step.forget:
            actor.findings = Findings()
        if step.seek is not None:
            actor.seek(step.seek, exactly=True)
        if step.set or step.starts_again or step.trains:
            before = actor.experiment.with_settings(epochs=limit)
            experiment = experiment_in(step, before, self._scenes[0].moment.experiment)
            limit = experiment.training.epochs
            _set_going(actor, step, experiment)
        if step.forget:
            actor.earlier = ()
        return actor, limit

    def _perform(self, session: Session, index: int) -> None:
        step, (actor, _limit) = self.lesson.steps[index], self._begin(index)
        self._stage(session, actor.moment(), len(METHODS) if step.race else bool(step.keep))
        if step.race:
            session.start_race()
        elif run := session.run:
            if actor.playing:
                session.pace.natural = natural_rate(run) * RUN_SECONDS / step.seconds
                session.play()
            self._performance = _Performance(index, run, len(run.changes))

    def _stage(self, session: Session, moment: Moment, to_come: int = 0) -> None:
        findings = _findings(moment, session.findings, to_come)
        session.open(replace(moment, origin=self.origin, findings=findings))


def _set_going(actor: Session, step: Step, experiment: Experiment) -> None:
    if not isinstance(step.train, bool):
        experiment = experiment.with_settings(epochs=step.train)
    untrained = not (actor.future or (actor.run and any(actor.run.position)))
    if step.starts_again or untrained or replace(experiment, training=actor.experiment.training) != actor.experiment:
        actor.begin(experiment)
    else:
        actor.change(**vars(experiment.training))
    with contextlib.suppress(InputError):  # a run that cannot go any further is shown as it stopped
        for _sample in range(step.present):
            actor.step(whole_epoch=False)
        if step.race:
            actor.start_race()
        elif step.train is True or (step.train and actor.run and not actor.run.stop_reason):
            actor.play()


def _findings(scene: Moment, present: Findings, to_come: int = 0) -> Findings:
    """The lesson's kept runs, then the user's own while there is room."""
    staged = [Staged(_(each.name), each.record, each.raced) for each in scene.findings.kept]
    own = [
        each
        for each in present.kept
        if not (isinstance(each, Staged) or each.raced or any(each.record.same_run(it.record) for it in staged))
    ]
    # Beside a kept run the error plot drops its validation and test curves, which the step may be about.
    room = max(0, MOST_KEPT - len(staged) - to_come)
    if not staged and (scene.experiment.data.validation or scene.experiment.data.test):
        room = 0
    return replace(present, kept=(*staged, *own[:room]))
