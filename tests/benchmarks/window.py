"""Frames a second while training flat out, counted as real paints that show new weights.

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window [projector] [part of a name, or drag]
"""

import itertools
import math
import os
import random
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, QTimer
from PySide6.QtWidgets import QApplication

from bpsim.engine.runtime.threads import reserve_cores
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.runs.run import Run
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from bpsim.ui.app.application import open_window, share_the_interpreter
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.threads.engine_loader import EngineLoader
from bpsim.ui.threads.worker import Worker
from bpsim.ui.widgets.appearance import Appearance
from tests.benchmarks.timing import print_row
from tests.ui.driving import mouse
from tests.user_folders import use_private_folders

ENDLESS = {"goal": 0, "epochs": 10**12}
SCENES = {
    "`xor`": ({"dataset": "xor"}, "layers"),
    "`sine`": ({"dataset": "sine"}, "layers"),
    "`three-to-two`": ({"dataset": "three-to-two"}, "weights"),
    "`spirals` 2-8-8-1": ({"dataset": "spirals"}, "layers"),
    "`spirals`, six layers of 8": ({"dataset": "spirals", "hidden": [8] * 6}, "layers"),
    "`digits` 64-128-10": ({"dataset": "digits", "hidden": [128]}, "weights"),
} | {f"`spirals`, {tab.label} tab": ({"dataset": "spirals"}, name) for name, tab in TABS.items() if name != "layers"}
SCENES |= {f"`mnist`, {tab.label} tab": ({"dataset": "mnist"}, name) for name, tab in TABS.items()}


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait_until(condition):
    while not condition():
        wait(0.001)


def started_window(**choice):
    use_private_folders()
    window = open_window(Worker(Session(Experiment.create(**choice)), EngineLoader()), Appearance("light", "en"))
    window.setGeometry(0, 0, 1920, 1080)
    share_the_interpreter(window)
    wait_until(lambda: window.status.snapshot.ready)
    return window


class PaintCounter(QObject):
    """Notes when the window is painted with a snapshot that a figure has not shown before."""

    def __init__(self, window, figures):
        super().__init__()
        self.figures, self.shown = figures, [None] * len(figures)
        self.paints, self.frames = [0] * len(figures), 0
        window.installEventFilter(self)

    def eventFilter(self, _window, event):
        if event.type() == QEvent.Type.UpdateRequest:
            fresh = [index for index, figure in enumerate(self.figures) if figure.snapshot is not self.shown[index]]
            self.frames += bool(fresh)
            for index in fresh:
                self.shown[index] = self.figures[index].snapshot
                self.paints[index] += 1
        return False


def headless_speed(experiment, seconds=1.0):
    run, started = Run(experiment), time.perf_counter()
    while time.perf_counter() - started < seconds:
        run.advance()
    first, started = run.position.epoch, time.perf_counter()
    while time.perf_counter() - started < seconds:
        run.advance()
    return (run.position.epoch - first) / (time.perf_counter() - started)


def slowest_answer(window):
    """From asking for another eta until the window holds a snapshot with it."""
    delays = []
    for step in range(1, 21):
        eta, started = 0.001 + step * 1e-5, time.perf_counter()
        window.worker.send(Session.change, "eta", eta=eta)
        wait_until(lambda eta=eta: window.status.snapshot.experiment.training.eta == eta)
        delays.append(time.perf_counter() - started)
        wait(0.023)
    return max(delays)


def measure(window, choice, tab, seconds=4.0):
    experiment, send, panels = Experiment.create(**choice, **ENDLESS), window.worker.send, window.panels
    reserve_cores(0)
    alone = headless_speed(experiment)
    reserve_cores(1)
    send(Session.load, dataset=choice["dataset"])
    send(Session.begin, experiment)
    wait(0.2)
    panels.tabs.show(tab)
    send(Session.set_speed, FLAT_OUT)
    send(Session.play)
    wait(1.5)
    counter = PaintCounter(window, [panels.result, panels.network_editor, panels.error_curve, panels.tabs.figures[tab]])
    first, started = window.status.snapshot.position.epoch, time.perf_counter()
    wait(seconds)
    taken, epochs = time.perf_counter() - started, window.status.snapshot.position.epoch - first
    window.removeEventFilter(counter)
    assert window.status.playing
    answer = slowest_answer(window)
    send(Session.pause)
    wait(0.2)
    rates = [count / taken for count in (counter.frames, *counter.paints)]
    return *rates, f"{epochs / taken / alone:.0%}", f"{1000 * answer:.0f} ms"


def frames_in_a_drag(window, dataset, training, seconds=4.0):
    """Frames a second in which the result shows new weights, while a mouse that reports at 250 Hz drags a weight."""
    send, diagram = window.worker.send, window.panels.network_editor
    send(Session.load, dataset=dataset)
    send(Session.begin, Experiment.create(dataset=dataset, **ENDLESS))
    send(Session.play)
    wait(1)
    if not training:
        send(Session.pause)
    start = next(iter(diagram.places.biases.values())).center()
    mouse(diagram, "press", start)
    counter, started = PaintCounter(window, [window.panels.result]), time.perf_counter()
    while (taken := time.perf_counter() - started) < seconds:
        mouse(diagram, "drag", start + QPointF(0, 150 * math.sin(4 * taken)))
        wait(0.004)
    window.removeEventFilter(counter)
    mouse(diagram, "release", start)
    send(Session.pause)
    return counter.frames / taken


def slowest_jump(window, lesson):
    """From asking for an epoch of a finished lesson until every panel has painted it."""
    send, panels = window.worker.send, window.panels
    for command in (lambda session: session.load(lesson=lesson), Session.play):
        send(command)
    wait_until(lambda: window.worker.is_current(window.status) and not window.status.playing)
    wait(0.5)
    delays, last = [], window.status.snapshot.position.epoch
    for epoch in random.Random(0).sample(range(last), 20):
        started = time.perf_counter()
        send(Session.seek, epoch)
        figures = (panels.result, panels.network_editor, panels.error_curve, panels.tabs.figures[panels.tabs.name])
        wait_until(lambda at=epoch, all_=figures: all(each.snapshot.position.epoch == at for each in all_))
        QApplication.processEvents()
        delays.append(time.perf_counter() - started)
    return max(delays)


def main():
    window, words = started_window(), set(sys.argv[1:])
    if "projector" in words:
        window.choose(projector=True)
        wait(1)
    print_row("Scene", "Frames/s", "Result", "Diagram", "Error", "Tab", "Training", "Slowest answer", header=True)
    for name, scene in SCENES.items():
        if all(word in name for word in words - {"projector"}):
            print_row(name, *measure(window, *scene))
    if not words:
        for lesson in ("xor", "sine", "three-to-two"):
            print(f"Slowest of 20 jumps on the timeline of {lesson}: {1000 * slowest_jump(window, lesson):.0f} ms")
    if words <= {"drag"}:
        for dataset, training in itertools.product(("xor", "spirals"), (False, True)):
            rate = frames_in_a_drag(window, dataset, training)
            print(f"Dragging a bias on {dataset}, {'training' if training else 'paused'}: {rate:.0f} frames/s")
    window.projects.close()
    window.close()


if __name__ == "__main__":
    main()
