import numpy as np
import pytest

from bpsim.engine.trainer import END
from bpsim.errors import InputError
from bpsim.lab.analysis.images import drawn_rows, has_no_drawing, images_of, lacks_classes
from bpsim.lab.project.files import open_project, save_project
from bpsim.lab.session.drawing_commands import add_drawing, begin_symbols, delete_drawing, relabel_drawing
from bpsim.lab.session.session import Session
from bpsim.lab.work.moment import Moment
from tests.data.images import table_of_images
from tests.lab.session.sessions import started, train_to, weights

BAR, DASH = (((0.5, 0.1), (0.5, 0.9)),), (((0.1, 0.5), (0.9, 0.5)),)


def held_out(session):
    problem = session.experiment.problem
    return [problem.dataset.inputs[rows].tolist() for rows in problem.split[1:]]


def reopened(session, folder):
    save_project(folder / "own.bpsim", session.project_to_save())
    other = Session.resuming(open_project(folder / "own.bpsim"))
    other.engine_loaded()
    return other


def test_a_drawing_is_trained_on_and_nothing_else_moves(tmp_path):
    session = started(dataset="digits")
    train_to(session, 2)
    before, held = weights(session), held_out(session)
    add_drawing(session, BAR, "1")
    add_drawing(session, DASH, " 7 ")
    for each in (session, reopened(session, tmp_path)):
        problem = each.experiment.problem
        assert (weights(each), held_out(each)) == (before, held) and problem.dataset.image_shape == (8, 8)
        assert problem.split.train[-2:].tolist() == [1797, 1798] and problem.labels[-2:].tolist() == [1, 7]
    session.undo()
    assert len(session.experiment.problem.dataset) == 1798
    session.load(dataset="xor")
    assert [len(each.experiment.problem.dataset) for each in session.shelf.all(Moment)] == [1798]


def test_holding_out_other_rows_afterwards_draws_the_weights_afresh():
    session = started(dataset="digits")
    train_to(session, 2)
    add_drawing(session, BAR, "1")
    session.change(test=0.3)
    assert session.experiment.weights is None


@pytest.mark.parametrize("classes", [("a", "b"), ("a", "b", "c")])
def test_a_new_label_adds_an_output_and_keeps_the_answers_and_the_given_test_rows(classes):
    pixels = np.random.default_rng(0).integers(0, 256, (60, 6, 6))
    table = table_of_images("own", pixels, np.arange(60) % len(classes), classes, (6, 6), test_rows=12)
    session = started(table=table)
    train_to(session, 1)
    before, held = session.snapshot().outputs, held_out(session)
    add_drawing(session, BAR, "007")
    after = session.snapshot()
    assert after.problem.dataset.classes == (*classes, "007") and held_out(session) == held
    assert after.problem.labels[48] == len(classes) and 48 in after.problem.split.train
    answers = before.argmax(axis=1) if len(classes) > 2 else before[:, 0] > 0.5
    assert (np.delete(after.outputs.argmax(axis=1), 48) == answers).all()


@pytest.mark.parametrize("labels", [("1", "1", "01", "x₁"), ("…", "…", "……", "=1+1")])
def test_every_stage_of_own_symbols_is_saved_and_undone(labels, tmp_path):
    session = started(dataset="xor")
    begin_symbols(session)
    for count, label in enumerate(labels):
        session = reopened(session, tmp_path)
        assert has_no_drawing(session.experiment.problem) == (count == 0)
        assert lacks_classes(session.experiment.problem) == (count < 3)
        before = session.experiment
        add_drawing(session, DASH if count > 1 else BAR, label)
        session.undo()
        assert session.experiment == before
        session.redo()
    problem = session.experiment.problem
    assert tuple(problem.dataset.classes[each] for each in problem.labels) == labels
    assert (problem.dataset.inputs[0] == problem.dataset.inputs[1]).all() and (problem.dataset.inputs[0] % 1).any()


@pytest.mark.parametrize(
    ("dataset", "strokes", "label", "message"),
    [("xor", BAR, "1", "only to images"), ("digits", (), "1", "Draw something"), ("digits", BAR, " ", "label")],
)
def test_refusals_change_nothing(dataset, strokes, label, message):
    session = started(dataset=dataset)
    with pytest.raises(InputError, match=message):
        add_drawing(session, strokes, label)
    assert not session.can_undo


@pytest.mark.parametrize("label", ["X", "7"])
def test_the_goal_is_not_reached_until_the_drawing_is_read(label):
    session, cross = started(dataset="mnist"), (((0, 0), (1, 1)), ((1, 0), (0, 1)))
    session.run.run_to(END)
    epochs, before = session.run.position.epoch, session.snapshot()
    add_drawing(session, cross, label)
    assert session.playing
    session.run.run_to(END)
    after, test = session.snapshot(), before.problem.split.test
    assert after.stop_reason == "goal" and after.problem.dataset.classes[after.outputs[-1].argmax()] == label
    right = [np.mean(each.outputs[test].argmax(axis=1) == before.problem.labels[test]) for each in (before, after)]
    assert right[1] > right[0] - 0.015
    add_drawing(session, BAR, "1")
    assert [each.curve.epochs for each in session.snapshot().faded] == [epochs]
    assert images_of(session.experiment.problem).order[:2].tolist() == [5001, 5000]


def drawn_labels(session):
    problem = session.experiment.problem
    return [problem.dataset.classes[problem.labels[row]] for row in drawn_rows(problem)[::-1]]


@pytest.mark.parametrize("classes", [(), ("p", "q"), ("p", "q", "r")])
def test_drawings_are_relabelled_and_deleted_in_one_step_each(classes, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (60, 6, 6))
    if classes:
        session = started(table=table_of_images("own", pixels, np.arange(60) % len(classes), classes, (6, 6), 12))
    else:
        begin_symbols(session := started(dataset="xor"))
    held = held_out(session)
    for strokes, label in ((BAR, "circle"), (BAR, "Circle"), (DASH, "a"), (DASH, "A")):
        add_drawing(session, strokes, label)
    session = reopened(session, tmp_path)
    assert drawn_labels(session) == ["circle", "circle", "a", "A"]
    problem = session.experiment.problem
    relabel_drawing(session, problem, drawn_rows(problem)[0], "dash")
    assert session.experiment.problem.dataset.classes == (*classes, "circle", "a", "dash")
    with pytest.raises(InputError, match="own drawings"):
        delete_drawing(session, problem, drawn_rows(problem)[0])
    session.undo()
    for left in (["circle", "a", "A"], ["a", "A"], ["A"], []):
        before = session.experiment
        delete_drawing(session, before.problem, drawn_rows(before.problem)[-1])
        session.undo()
        assert session.experiment == before
        session.redo()
        session = reopened(session, tmp_path)
        assert drawn_labels(session) == left and held_out(session) == held
    assert session.experiment.problem.dataset.classes == (classes or ("…", "……"))
