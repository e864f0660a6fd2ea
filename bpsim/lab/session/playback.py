"""Drives a run or a race: whether it is going, how fast, and how far."""

from bpsim.engine.trainer import END, Position
from bpsim.lab.runs.race import Race
from bpsim.lab.runs.run import Run
from bpsim.lab.session.pace import FLAT_OUT, Pace, natural_rate


class Playback:
    """Its methods take the session's run, which is None until the engine has loaded."""

    def __init__(self) -> None:
        self.pace = Pace()
        self.race: Race | None = None
        self.playing = False
        self.held = False
        """A weight is being dragged, and training waits for it."""
        self.pause_at: tuple[Run, Position] | None = None
        self._stepping_to: Position | None = None

    @property
    def busy(self) -> bool:
        return not self.held and (self.playing or self._stepping_to is not None)

    def play(self, run: Run | None, seconds: float | None = None) -> None:
        if run and seconds:
            self.pace.natural = natural_rate(run, seconds)
        self.playing, self._stepping_to = True, None
        self.release(run)

    def stop(self) -> None:
        self.playing, self._stepping_to = False, None

    def release(self, run: Run | None) -> None:
        self.held = False
        self._start_pace(run)

    def step(self, run: Run, whole_epoch: bool) -> None:
        (epoch, sample), rows = self._stepping_to or run.position, run.trainer.samples.train_rows
        self._stepping_to = Position(epoch + 1) if whole_epoch or sample + 1 == rows else Position(epoch, sample + 1)
        self.playing = self.held = False

    def set_speed(self, run: Run | None, rate: float | None) -> None:
        self.pace.chosen, self.pace.natural = rate, None
        self._start_pace(run)

    def begin_run(self, run: Run | None, speed: float | None) -> None:
        """It trains if the last one was training."""
        self.pace.natural, self._stepping_to = speed, None
        self._start_pace(run)

    def start_race(self, race: Race) -> None:
        self.race, self.playing, self.held = race, True, False

    def end_race(self) -> None:
        if self.race:
            self.race, self.playing = None, False

    def advance(self, run: Run, elapsed: float) -> bool:
        """Does a slice of the training that is due after `elapsed` seconds. Returns whether any more is due."""
        if self.race:
            behind = self.race.advance(elapsed, self.pace.chosen == FLAT_OUT)
            if self.race.finished:
                self.stop()
            return behind
        if run.searching and not self._stepping_to:
            return self.pace.search(run, elapsed)
        target, before, seconds = self._stepping_to or self.pace.target(run, elapsed), run.position, run.seconds
        limit = self.pause_at[1] if self.pause_at and self.pause_at[0] is run else END
        run.advance_slice(min(target, limit))
        if run.reached(limit):
            self.pause_at = None
            self.stop()
        run.seconds = max(run.seconds, seconds + elapsed)  # the time limit goes by the clock on the wall
        self.pace.pay(
            (run.position.epoch - before.epoch) * run.trainer.samples.train_rows + run.position.sample - before.sample
        )
        if run.stop_reason or (self._stepping_to and run.reached(target)):
            self.stop()
        return self.busy and not run.reached(target)

    def _start_pace(self, run: Run | None) -> None:
        if run and self.playing and not self.held:
            self.pace.start(run)
