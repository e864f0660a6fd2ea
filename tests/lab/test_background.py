"""Work on a thread of its own."""

import threading
import time

import pytest

from bpsim.lab.background import Background


def _answer(work, key, job):
    deadline = time.monotonic() + 30
    while not work.ask(key, job):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return work.result


def test_a_slow_job_does_not_block_and_is_not_taken_for_the_next():
    work, go = Background(), threading.Event()
    assert not work.ask("old", lambda _check: go.wait(30) and "old")
    assert not work.ask("new", lambda _check: "new")
    go.set()
    assert _answer(work, "new", lambda _check: "new") == "new"


def test_a_failure_is_raised_once_on_the_asking_thread():
    work = Background()
    with pytest.raises(ZeroDivisionError):
        _answer(work, 1, lambda _check: 1 / 0)
    assert _answer(work, 1, lambda _check: 1 / 0) is None


def test_closing_stops_an_endless_job():
    def endless(check):
        while True:
            check()
            time.sleep(0.001)

    work = Background()
    assert not work.ask(1, endless)
    Background.stop_all()
    assert "bpsim_background" not in [thread.name for thread in threading.enumerate()]
