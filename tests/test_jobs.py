"""Work on a thread of its own."""

import threading
import time

import pytest

from bpsim.errors import InputError
from bpsim.figures.base.figure import Figure
from bpsim.figures.base.latest_result import LatestResult
from bpsim.figures.base.theme import LIGHT
from bpsim.jobs import JobRunner, close_jobs


@pytest.fixture
def figure(qapp):
    return Figure(LIGHT)


def _answer(work, key, job):
    deadline = time.monotonic() + 30
    while not work.ask(key, job):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return work.result


def test_a_slow_job_does_not_block_and_is_not_taken_for_the_next(figure):
    work, go = LatestResult(figure), threading.Event()
    assert not work.ask("old", lambda _check: go.wait(30) and "old")
    assert not work.ask("new", lambda _check: "new")
    go.set()
    assert _answer(work, "new", lambda _check: "new") == "new"


def test_a_failure_is_raised_once_on_the_asking_thread(figure):
    work = LatestResult(figure)
    with pytest.raises(ZeroDivisionError):
        _answer(work, 1, lambda _check: 1 / 0)
    assert _answer(work, 1, lambda _check: 1 / 0) is None


def test_closing_stops_an_endless_job(figure):
    def endless(check):
        while True:
            check()
            time.sleep(0.001)

    work = LatestResult(figure)
    assert not work.ask(1, endless)
    close_jobs(figure)
    assert "bpsim_job" not in [thread.name for thread in threading.enumerate()]


def test_jobs_run_and_report_in_the_order_given(figure):
    jobs, ran, reported = JobRunner(figure), [], []

    def refuse(_progress):
        raise InputError("no")

    jobs.run(lambda _progress: (time.sleep(0.05), ran.append(1)), lambda _outcome: reported.append(1))
    jobs.run(refuse, reported.append, lambda error: reported.append(str(error)))
    jobs.run(lambda _progress: ran.append(3), lambda _outcome: jobs.run(lambda _progress: 4, reported.append))
    jobs.wait()
    assert (ran, reported) == ([1, 3], [1, "no", 4])


def test_a_replaced_job_holds_nothing_up_and_is_never_reported(figure):
    jobs, go, reported = JobRunner(figure), threading.Event(), []
    jobs.run(lambda _progress: go.wait(30), reported.append)
    jobs.run_instead(lambda _progress: "new", reported.append, reported.append)
    jobs.wait()
    go.set()
    jobs.close()
    jobs.collect()
    assert reported == ["new"]
