"""The error moves within an epoch that is too large to measure on the window's thread."""

import numpy as np
import pytest

from bpsim.lab.session.session import Session


def test_the_counter_and_the_curve_follow_mnists_first_epoch(user):
    user.dataset("mnist")
    start = user.snapshot.errors[0]
    user.window.worker.send(Session.set_speed, 100.0)
    user.click(user.training_bar.train)
    user.wait_until(lambda: len(user.selection.errors_in_epoch) > 1 and user.selection.errors_in_epoch[-1][1] < start)
    user.click(user.training_bar.train)
    (epoch, sample), problem = user.snapshot.position, user.snapshot.problem
    user.wait_until(lambda: user.selection.errors_in_epoch[-1][0] == sample / len(problem.split.train))
    user.window.refresh()
    user.wait_until(lambda: user.panels.error_curve.within_epoch.getData()[0][-1] == sample / len(problem.split.train))

    rows = problem.split.train
    answers = problem.predict(user.snapshot.network, problem.dataset.inputs[rows])
    expected = -np.log(answers[np.arange(len(rows)), problem.labels[rows]]).mean()
    assert epoch == 0 and float(user.training_bar.error.text()) == pytest.approx(expected, abs=0.006)
    assert 10 ** user.panels.error_curve.within_epoch.getData()[1][-1] == pytest.approx(expected, rel=1e-4)

    user.click(user.training_bar.restart)
    assert not user.selection.errors_in_epoch and float(user.training_bar.error.text()) == pytest.approx(
        start, abs=0.006
    )
