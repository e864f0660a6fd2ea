"""A step's scene is the same, however the session gets there."""

import random

import pytest

from bpsim.engine.trainer import Position
from bpsim.lab.experiments.lesson_registry import find_lesson, lessons
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.lessons import player
from bpsim.lab.lessons.player import LessonPlayer
from bpsim.lab.session import compare_commands
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from tests.lab.lessons.playing import Tour
from tests.lab.session.sessions import finish, train_to
from tests.oracle import flat

MEDDLING = [
    Session.undo,
    Session.redo,
    Session.new_weights,
    Session.pause,
    Session.start_race,
    lambda session: session.advance(0),
    lambda session: session.seek(3),
    lambda session: session.change(hidden=[7]),
    lambda session: session.change(eta=0.3) if session.experiment.is_perceptron else session.change(l2=0.01),
    lambda session: session.edit({Weight(0, 0, 1): 3.0}, freeze=True),
]


def outline(scene):
    kept = [(each.name, each.record.curve.epochs) for each in scene.findings.kept]
    return scene.experiment, scene.position, flat(scene.network.weights).tolist(), kept, scene.future is None


def written(tmp_path, *steps):
    path = tmp_path / "lesson.toml"
    opening = '[settings]\ndataset = "xor"\ngoal = 0\nepochs = 100\n'
    path.write_text(opening + "".join(f'[[step]]\nsay = "Look."\n{step}\n' for step in ("", *steps)))
    return Tour(path)


@pytest.mark.parametrize("name", lessons())
def test_hurrying_going_back_and_meddling_give_the_same_scenes(name):
    expected = {number: outline(scene) for number, scene in Tour(name).scenes().items()}
    tour, chance, last = Tour(name), random.Random(name), len(expected)
    for number in range(2, last):
        tour.set_out(number)
        for meddle in chance.sample(MEDDLING, chance.randrange(3)):
            meddle(tour.session)
    assert outline(tour.go(last)) == expected[last]
    for number in range(last - 1, 0, -1):
        chance.choice(MEDDLING)(tour.session)
        tour.set_out(number, perform=False)
        assert not tour.session.busy and outline(tour.watch()) == expected[number]


def test_a_step_is_the_same_as_doing_it_by_hand(tmp_path):
    tour = written(tmp_path, "train = 40", "seek = 10\nset = { eta = 0.1 }\ntrain = true", "train = true", "seek = 150")
    by_hand = Tour(tmp_path / "lesson.toml").session
    train_to(by_hand, 10)
    by_hand.change(eta=0.1)
    train_to(by_hand, 100)
    at = tour.scenes()
    assert [scene.position.epoch for scene in at.values()] == [0, 40, 100, 200, 150]
    assert (flat(at[3].network.weights) == flat(by_hand.network.weights)).all()
    assert at[5].future.curve.epochs == 200


def test_a_run_is_paced_to_its_seconds_and_kept_when_it_ends(tmp_path):
    tour = written(tmp_path, 'train = true\nseconds = 4\nkeep = "Mine"', "restart = true\ntrain = true\nseconds = 0")
    session = tour.session
    session.set_speed(None)
    tour.set_out(2)
    assert session.playing and session.run.position == Position(0) and not session.findings
    assert session.speed == pytest.approx(100 * 4 / 4)
    session.set_speed(FLAT_OUT)
    assert [each.name for each in tour.watch().findings.kept] == ["Mine"]
    tour.set_out(3)
    assert not session.playing and session.run.position.epoch == 100


def test_a_run_that_the_user_has_changed_is_not_kept_under_the_lessons_name():
    tour = Tour("sine")
    tour.set_out(2)
    tour.session.change(eta=0.005)
    assert not tour.watch().findings


def test_skipped_training_is_done_in_slices_and_can_be_called_off(tmp_path, monkeypatch):
    monkeypatch.setattr(player, "SLICE_SECONDS", 0)
    tour = written(tmp_path, "train = 1_000_000_000_000", "")
    tour.player.go(tour.session, 2)
    tour.player.proceed(tour.session)
    assert not tour.player.arrived and tour.player.due(tour.session.snapshot())
    assert tour.go(1).position == Position(0)


def test_the_users_kept_runs_stay_and_undo_brings_back_their_work():
    tour = Tour("sine")
    session = tour.session
    session.change(eta=0.003)
    train_to(session, 20)
    compare_commands.keep(session, "Mine")
    before = outline(session.snapshot())
    assert [each.name for each in tour.go(2).findings.kept] == ["trainbp", "Mine"]
    session.undo()
    assert outline(session.snapshot()) == before


def test_a_kept_run_does_not_hide_the_validation_curve_that_a_step_is_about():
    tour = Tour("overfitting")
    tour.go(2)
    compare_commands.keep(tour.session)
    assert not tour.go(3).findings


def test_it_waits_for_the_engine_and_leaves_other_work_alone():
    session = Session(Tour("sine").session.experiment)
    player = LessonPlayer(find_lesson("sine"), session.origin)
    player.go(session, 1)
    assert not player.arrived and not player.due(session.snapshot())
    session.engine_loaded()
    session.set_speed(FLAT_OUT)
    player.proceed(session)
    finish(session)
    assert session.run.stop_reason == "goal"
    session.load(dataset="iris")
    player.go(session, 2)
    assert player.arrived and session.experiment.data.dataset == "iris"
