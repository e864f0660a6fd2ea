"""Lessons driven as the window drives them, without one."""

from bpsim.lab.guiding import Guide
from bpsim.lab.lessons import find_lesson
from bpsim.lab.pace import FLAT_OUT
from tests.lab.sessions import finish, started


class Tour:
    """Steps count from 1, as on the screen."""

    def __init__(self, lesson):
        self.session = started(lesson=lesson)
        self.session.set_speed(FLAT_OUT)
        self.guide = Guide(find_lesson(self.session.experiment.lesson), self.session.origin)

    def set_out(self, number, perform=True):
        self.guide.go(self.session, number - 1, perform)
        while not self.guide.arrived:
            self.guide.proceed(self.session)

    def watch(self):
        finish(self.session)
        while self.guide.due(self.session.snapshot()):
            self.guide.proceed(self.session)
        return self.session.snapshot()

    def go(self, number, perform=True):
        self.set_out(number, perform)
        return self.watch()

    def scenes(self):
        return {number: self.go(number) for number in range(1, len(self.guide.lesson.steps) + 1)}
