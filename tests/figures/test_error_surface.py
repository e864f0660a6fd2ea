"""The error surface of one linear neuron, whose bowl and steps are known exactly."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from bpsim.lab.session import compare_commands
from bpsim.lab.session.session import Session
from tests.ui.driving import mouse, pixel


def _bowl(user, tab="surface", **settings):
    user.lesson("learning-rate")
    user.window.worker.send(Session.change, **settings)
    view = user.tab(tab)
    user.panels.enlarge("tabs")
    user.press("F")
    _train(user)
    return view


def _train(user):
    user.press("Space")
    user.wait_until(lambda: user.snapshot.stop_reason and not user.window.status.playing)
    user.settle()


def _descent(user, start, eta, steps, rows=None):
    samples, path = user.snapshot.problem.samples, [np.array(start)]
    x, d = np.column_stack([np.ones(samples.rows), samples.inputs]), samples.targets[:, 0]
    for step in range(steps):
        part = [step % len(x)] if rows == 1 else slice(None)
        path.append(path[-1] + eta * x[part].T @ (d[part] - x[part] @ path[-1]) / len(x[part]))
    return np.array(path)


@pytest.mark.parametrize("size", [(1400, 860), (900, 800)])
def test_the_first_step_crosses_its_contour_at_right_angles_on_screen(user, size):
    user.window.resize(*size)
    view = _bowl(user, eta=0.3)
    start, second = (pixel(view.plot, *point) for point in view.trails[-1].trail.points[:2])
    surface = view.survey.surface
    row, column = np.abs(surface.y + 1.5).argmin(), np.abs(surface.x - 1.5).argmin()
    corner, across = pixel(view.plot, surface.x[0], surface.y[0]), pixel(view.plot, surface.x[1], surface.y[1])
    down, right = np.gradient(surface.errors, (across - corner).y(), (across - corner).x())
    uphill, step = np.array([right[row, column], down[row, column]]), np.array((second - start).toTuple())
    assert uphill @ step / np.linalg.norm(uphill) / np.linalg.norm(step) < -0.998


@pytest.mark.parametrize("batch_size", [1, None])
def test_every_early_step_is_there_though_the_checkpoints_are_far_apart(user, batch_size):
    view = _bowl(user, eta=0.002, epochs=3000, goal=0, batch_size=batch_size)
    trail = view.trails[-1].trail
    assert trail.steps > 500 and trail.epochs[-1] == 3000
    expected = _descent(user, [1.5, -1.5], 0.002, trail.steps - 1, batch_size)
    np.testing.assert_allclose(trail.points[: trail.steps], expected, atol=1e-10)


def test_a_click_runs_from_there_beside_the_kept_and_the_last_run(user):
    view = _bowl(user, eta=0.3)
    user.window.worker.send(compare_commands.keep, "mine")
    for point in ((-1, 1), (1, 0.5)):
        user.settle()
        mouse(view.plot, "press", pixel(view.plot, *point))
        user.wait_until(lambda point=point: user.snapshot.untrained.weights[0][0] == pytest.approx(point, abs=0.02))
        user.wait_until(lambda: user.snapshot.stop_reason == "goal")
    user.settle()
    assert [run.name for run in view.trails] == ["", "mine", ""]
    starts = [run.trail.points[0] for run in view.trails]
    np.testing.assert_allclose(starts, [(-1, 1), (1.5, -1.5), (1, 0.5)], atol=0.02)
    user.press("Ctrl+Z")
    assert user.snapshot.untrained.weights[0][0] == pytest.approx((-1, 1), abs=0.02)


def test_a_diverging_run_leaves_the_bowl_in_sight(user):
    view = _bowl(user, eta=2.6, epochs=60)
    assert np.abs(view.trails[-1].trail.points).max() > 1e6 and np.ptp(view.plot.y_range) < 15


def test_the_landscape_turns_by_a_drag_and_runs_from_a_click(user):
    view = _bowl(user, "landscape", eta=0.3)
    before, middle, run = view.grab().toImage(), view.rect().toRectF().center(), user.snapshot.position
    user.drag(view, middle, middle + QPointF(60, 200))
    assert user.selection.surface_angles == (305, 90) and view.grab().toImage() != before
    assert user.snapshot.position == run
    centre = [view.survey.surface.x.mean(), view.survey.surface.y.mean()]
    user.drag(view, middle + QPointF(0, view.key.height() / 2 - 0.45 * view.theme.font_size))
    user.wait_until(lambda: user.snapshot.untrained.weights[0][0] == pytest.approx(centre, abs=0.08))


def test_a_kept_run_that_got_stuck_stays_on_the_map_and_names_its_momentum(user):
    user.window.data_strip.import_text("hours,sleep,pass\n2,8,0\n6,7,1\n8,5,1\n5,3,0\n4,9,1\n")
    user.wait_until(lambda: user.snapshot.experiment.data.table)
    plain = {"scale_inputs": "none", "method": "gd", "batch_size": 1, "activations": ["logsig"], "loss": "squared"}
    user.window.worker.send(Session.change, hidden=[], eta=0.8, momentum=0.9, epochs=200, **plain)
    user.train_to_the_end()
    user.press("K")
    user.window.worker.send(Session.change, momentum=0.0)
    user.press("R")
    user.train_to_the_end()
    view = user.tab("surface")
    kept = next(run for run in view.trails if run.name)
    assert kept.name == "trainbp, η 0.8, momentum 0.9"
    for values, (low, high) in zip(kept.trail.points.T, (view.plot.x_range, view.plot.y_range), strict=True):
        assert low < values.min() and values.max() < high


def test_the_momentum_lesson_opens_with_the_lowest_point_well_inside(user):
    user.lesson("momentum")
    surface = user.tab("landscape").survey.surface
    assert surface.x[-1] > 1 + 1 and surface.y[0] < 0.5 - 1  # the line is y = 1 + x / 2


def test_with_one_weight_it_says_so_and_comes_to_rest(user):
    user.dataset("sine")
    user.window.worker.send(Session.change, hidden=[], activations=["purelin"], bias=False)
    user.settle()
    user.panels.show_tab("surface")
    view = user.panels.tabs.figures["surface"]
    user.window.resize(1200, 800)
    user.wait_until(lambda: view.key.entries and not view.unfinished, 5)
    assert "needs two weights" in view.key.entries[0].text
