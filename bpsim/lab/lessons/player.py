"""Takes a session to any step of a lesson.

A step's scene follows from the file alone, not from what the user did meanwhile: the steps are played in order in a
second session that is never shown, and the user's session is given the outcome. So going on early, going back and
going on after an undo all end in the same place.
"""

import contextlib
import time
from dataclasses import replace
from typing import NamedTuple

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson import Lesson, LessonStep, RecordedRun
from bpsim.lab.lessons.answers import value_asked
from bpsim.lab.lessons.checking import experiment_in, experiments_of, goes_on_from
from bpsim.lab.lessons.replay import SLICE_SECONDS, Replay, Replayer, beginning, is_race, runs_beside, trains_live
from bpsim.lab.runs.kept import Kept
from bpsim.lab.runs.run import Run
from bpsim.lab.session import compare_commands, weight_commands
from bpsim.lab.session.data_commands import look_ahead
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot
from bpsim.lab.work.moment import Moment
from bpsim.lab.work.project import Project


class _Scene(NamedTuple):
    moment: Moment
    limit: int
    """The epoch limit that the lesson has set. A step that trains to an epoch lowers the real one for a while."""


class _LiveStep(NamedTuple):
    """A step whose run the user is watching."""

    step: int
    run: Run | None
    changes: int


class LessonPlayer:
    """For one opening of a lesson. Its commands are for the session's thread, and none of them takes long."""

    def __init__(self, lesson: Lesson, origin: object, at: int = 0) -> None:
        """`at` is the step that saved work was left at."""
        self.lesson, self.origin = lesson, origin
        self._wanted: tuple[int, bool] | None = None
        self._scenes: list[_Scene] = []
        """As each step ends."""
        self._offscreen: tuple[Session, int] | None = None
        self._live: _LiveStep | None = None
        self._replayer = Replayer(lesson.name)
        self._replay: Replay | None = None
        """The recorded run that the user is watching."""
        self._opening = not at and lesson.steps[0].run is not None
        """A recorded first step may be further on than the lesson opens."""
        self._at = at
        self._values: dict[int, float | None] = {}
        """Of the quantities that steps ask for."""

    @property
    def arrived(self) -> bool:
        return self._wanted is None and not self._opening

    def due(self, snapshot: Snapshot) -> bool:
        """Whether `proceed` has anything to do."""
        replay = self._replay
        has_ended = (self._live and snapshot.stop_reason) or (replay and replay.is_due(snapshot))
        return snapshot.ready and (not self.arrived or self._lacks_value or bool(has_ended))

    @property
    def _lacks_value(self) -> bool:
        return bool(self.lesson.steps[self._at].quantity) and self._at not in self._values

    def answer(self, index: int) -> float | str | None:
        """None if the step takes none, or until the player has got there and worked it out."""
        return self._values.get(index, self.lesson.steps[index].answer)

    def go(self, session: Session, index: int, perform: bool = True) -> None:
        """Sets out for a step. With `perform` its run starts in plain sight, and without it is shown finished."""
        self._adopt_live_run(session)
        step, self._at = self.lesson.steps[index], index
        trains = trains_live(self.lesson, index) if step.run else bool(step.train or step.race)
        self._wanted = index, perform and trains and step.seconds > 0
        self._opening = False
        self.proceed(session)

    def proceed(self, session: Session) -> None:
        """Does a slice of the training that was skipped, or keeps the run that has just ended."""
        if self._opening and session.run:
            is_fresh = not (session.around.in_project or session.standing.is_touched(session.around))
            self._wanted, self._opening = (0, False) if is_fresh else None, False
        if session.origin is not self.origin:
            self._wanted = self._live = self._replay = None
        elif session.run and self._wanted:
            session.pause()
            (index, perform), self._wanted = self._wanted, None  # a refusal must not leave it wanted for ever
            recorded = self.lesson.steps[index].run
            if not self.play_offscreen(index - perform) or (
                perform and recorded and not self._replayer.prepare(runs_beside(self.lesson, index))
            ):
                self._wanted = index, perform
            elif perform and recorded:
                self._start_replay(session, index, recorded)
            elif perform:
                self._start_live(session, index)
            else:
                self._show(session, self._scenes[index].moment)
        elif self._replay:
            self._follow_replay(session, self._replay)
        elif session.run and session.run.stop_reason and self._live:
            index = self._live.step
            if self._adopt_live_run(session) and self.play_offscreen(index):
                session.set_lesson_runs(self._scenes[index].moment.around.lesson_runs)
        if session.run and self.arrived and self._lacks_value:
            self._values[self._at] = None  # a refusal must not leave it lacking for ever
            if session.origin is self.origin:
                self._values[self._at] = value_asked(self.lesson, self._at, self.scene(self._at))

    def can_repeat(self, session: Session) -> bool:
        """Whether the run on show is a recorded one, which is no loss since the lesson can make it again."""
        replay = self._replay
        return bool(replay and replay.is_on_show(session)) or self._replayer.has(session.run)

    def scene(self, index: int) -> Moment:
        """As that step ends. It trains all that is needed at once, so it is not for the session's thread."""
        while not self.play_offscreen(index):
            pass
        return self._scenes[index].moment

    def _adopt_live_run(self, session: Session) -> bool:
        """Copies the run on show to the second session, to save training it twice. False if the user changed it."""
        replay, self._replay = self._replay, None
        if replay and replay.is_on_show(session):
            self._replayer.adopt(replay)
        live, self._live, run = self._live, None, session.run
        if not live or run is None or (run, len(run.changes)) != (live.run, live.changes):
            return False
        if live.step == len(self._scenes):
            offscreen, _limit = self._offscreen = self._begin(live.step)
            offscreen.skip_to(run.record())
        return True

    def play_offscreen(self, last: int) -> bool:
        """Works on the scenes up to `last` for a slice of time. Returns whether they are done."""
        deadline = time.perf_counter() + SLICE_SECONDS
        if not self._scenes and not self.lesson.steps[0].run:
            opening = Experiment.create(lesson=self.lesson.name)
            self._scenes.append(_Scene(Moment(opening, None), opening.training.epochs))
        while (index := len(self._scenes)) <= last:
            if (step := self.lesson.steps[index]).run:
                if not self._replayer.prepare(step.recorded_runs, deadline):
                    return False
                moment = self._replayer.moment(step)
                self._scenes.append(_Scene(moment, moment.experiment.training.epochs))
                continue
            offscreen, limit = self._offscreen = self._offscreen or self._begin(index)
            while offscreen.busy:
                offscreen.advance(0)
                if offscreen.busy and time.perf_counter() > deadline:
                    return False
            if (name := self.lesson.steps[index].keep) and offscreen.run and any(offscreen.run.position):
                kept, others = compare_commands.named_run(offscreen, _(name))
                offscreen.set_lesson_runs((*others, kept))
            self._scenes.append(_Scene(offscreen.moment(), limit))
            self._offscreen = None
        return True

    def _begin(self, index: int) -> tuple[Session, int]:
        """A session in which the step has been set going, and the lesson's epoch limit."""
        step, (moment, limit) = self.lesson.steps[index], self._scenes[index - 1]
        offscreen = Session.resuming(Project(moment))
        offscreen.engine_loaded()
        offscreen.set_speed(FLAT_OUT)
        if step.forget:
            offscreen.set_lesson_runs(())
        if step.seek is not None:
            offscreen.seek(step.seek, exactly=True)
        if step.set or step.starts_again or step.trains or step.frozen is not None:
            before = offscreen.experiment.with_settings(epochs=limit)
            experiment = experiment_in(step, before, Experiment.create(lesson=self.lesson.name))
            limit = experiment.training.epochs
            _start_step(offscreen, step, experiment)
        if step.forget:
            offscreen.forget_earlier()
        if step.ahead or offscreen.around.asked:
            look_ahead(offscreen, step.ahead)
        return offscreen, limit

    def _start_live(self, session: Session, index: int) -> None:
        step, (offscreen, _limit) = self.lesson.steps[index], self._begin(index)
        self._show(session, offscreen.moment())
        if step.race:
            session.start_race(for_lesson=True)
        elif run := session.run:
            if offscreen.playing:
                session.play(step.seconds)
            self._live = _LiveStep(index, run, len(run.changes))

    def _start_replay(self, session: Session, index: int, recorded: RecordedRun) -> None:
        step, begun = self.lesson.steps[index], beginning(self.lesson, index)
        kept = tuple(each for each in step.kept if each in runs_beside(self.lesson, index))
        self._show(session, self._replayer.moment(replace(step, run=begun, future=None, kept=kept)))
        if is_race(self.lesson, index):
            field = [experiments_of(each, self.lesson.name)[0] for each in step.kept if each.raced]
            session.start_race(for_lesson=True, field={each.training.method: each for each in field})
        elif session.run:
            self._replay = self._replayer.replay(recorded, session.run)
            self._replay.play(session, step.seconds)

    def _follow_replay(self, session: Session, replay: Replay) -> None:
        """Makes the changes that were made on the way, and at the end shows the whole scene."""
        if not replay.is_on_show(session):
            self._replay = None
        elif not session.busy and not replay.play(session, self.lesson.steps[self._at].seconds):
            self.go(session, self._at, perform=False)

    def _show(self, session: Session, moment: Moment) -> None:
        session.pause()
        # Beside a kept run the error plot drops its validation and test curves, which the step may be about.
        needs_plot = not moment.around.lesson_runs and len(moment.experiment.problem.held_out_keys) > 0
        aside = frozenset(each for each in session.shelf.all(Kept) if each.raced or needs_plot)
        around = replace(moment.around, origin=self.origin, choices=session.around.choices, out_of_scene=aside)
        session.show(replace(moment, around=replace(around, lesson_step=self._at)), repeatable=self.can_repeat(session))


def _start_step(offscreen: Session, step: LessonStep, experiment: Experiment) -> None:
    if not isinstance(step.train, bool):
        experiment = experiment.with_settings(epochs=step.train)
    untrained = not (offscreen.around.future or (offscreen.run and any(offscreen.run.position)))
    if step.starts_again or untrained or not goes_on_from(offscreen.experiment, experiment):
        offscreen.begin(experiment)
    else:
        offscreen.adjust(**vars(experiment.training))
        if (before := offscreen.experiment.frozen) != experiment.frozen:
            weight_commands.freeze(offscreen, before - experiment.frozen, False)
            weight_commands.freeze(offscreen, experiment.frozen - before, True)
    with contextlib.suppress(InputError):  # a run that cannot go any further is shown as it stopped
        for _sample in range(step.present):
            offscreen.step(whole_epoch=False)
        if step.race:
            offscreen.start_race(for_lesson=True)
        elif step.train is True or (step.train and offscreen.run and not offscreen.run.stop_reason):
            offscreen.play()
