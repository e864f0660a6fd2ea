"""The time for 1,000 seeds of the XOR lesson, and with `window` the frames a second beside a sweep.

python -m tests.benchmarks.sweep
xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.sweep window
"""

import sys
import time

from bpsim.engine.runtime.threads import usable_cores
from bpsim.lab.api.sweep import run_sweep
from tests.benchmarks.timing import print_row


def seconds_for(threads):
    started = time.perf_counter()
    run_sweep(lesson="xor", seeds=1000, threads=threads)
    return time.perf_counter() - started


def headless():
    run_sweep(lesson="xor", seeds=2)
    print_row("Threads", "Seconds for 1,000 seeds", header=True)
    for threads in sorted({1, 2, usable_cores()}):
        print_row(threads, f"{min(seconds_for(threads) for _round in range(3)):.2f}")


def beside_the_window(seconds=3.0):
    from bpsim.lab.session.session import Session
    from tests.benchmarks.window import PaintCounter, started_window, wait

    window = started_window(lesson="xor", hidden=[2])  # too small to reach the goal soon
    dialog = window.sweep_dialog.get()
    print_row("Sweep", "Frames/s", "Runs/s", header=True)
    for name, vary in {"none": None, "bands": {"eta": [0.5, 0.8]}, "heat map": {"eta": [0.5, 1], "l2": [0, 1]}}.items():
        window.worker.send(Session.restart)
        window.worker.send(Session.set_speed, 400)
        window.worker.send(Session.play)
        if vary:
            dialog.start(vary, 5000)
        wait(1)
        counter = PaintCounter(window, [window.panels.result, window.panels.network_editor])
        wait(seconds)
        assert window.status.playing and dialog.running == bool(vary)
        print_row(name, counter.frames / seconds, dialog.results.sweep.done / (1 + seconds) if vary else "")
        window.removeEventFilter(counter)
        dialog.close()
    dialog.finish()
    window.projects.close()
    window.close()


if __name__ == "__main__":
    beside_the_window() if "window" in sys.argv else headless()
