"""Kept runs, races and their table."""

import numpy as np
import pytest

import bpsim
from bpsim.errors import InputError
from bpsim.lab.analysis.run_comparison import compare
from bpsim.lab.project import open_project, save_project
from bpsim.lab.runs.kept import MOST_KEPT
from bpsim.lab.runs.run import Run
from bpsim.lab.session import compare_commands
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from tests.lab.session.sessions import started


def begun(**choice):
    session = started(**choice)
    session.set_speed(FLAT_OUT)
    return session


def finish(session, start=Session.play):
    start(session)
    while session.busy:
        session.advance(0.01)
    return session


def names(session):
    return [each.name for each in session.findings.kept]


def two_rates():
    session = finish(begun(dataset="xor", eta=0.5))
    compare_commands.keep(session, "slow")
    session.change(eta=0.9)
    session.restart()
    compare_commands.keep(finish(session))
    return session


def test_the_table_shows_only_what_differs():
    session = two_rates()
    header, rows = compare(session.findings.kept)
    epochs = [f"{bpsim.run_experiment(dataset='xor', eta=eta).epochs:,}" for eta in (0.5, 0.9)]
    assert header[:3] == ["Run", "Epochs", "Ended by"] and header[5:] == ["η"]
    assert [row[:3] + row[5:] for row in rows] == [
        ["slow", epochs[0], "goal", "0.5"],
        ["η 0.9", epochs[1], "goal", "0.9"],
    ]


def test_a_kept_run_is_not_also_a_faded_one():
    session = two_rates()
    assert session.around.earlier and session.snapshot().faded == []


def test_a_change_after_the_end_does_not_relabel_the_run():
    session = finish(begun(lesson="sine"))
    session.change(method="adaptive")
    session.restart()
    assert session.snapshot().faded[0].as_trained.training.method == "gd"


def test_undo_brings_back_a_removed_run_and_never_takes_one_away():
    session = two_rates()
    compare_commands.rename(session, session.findings.kept[1], " fast\nrun ")
    session.remove(session.findings.kept[0])
    seen = []
    for _step in range(3):
        seen.append(names(session))
        session.undo()
    assert seen == [["fast run"], ["slow", "fast run"], ["slow", "fast run"]]


def test_kept_runs_are_saved_and_reopen_exactly(tmp_path):
    save_project(tmp_path / "a.bpsim", two_rates().project())
    session = begun()
    session.open(open_project(tmp_path / "a.bpsim"))
    assert names(session) == ["slow", "η 0.9"]
    compare_commands.reopen(session, session.findings.kept[0].record)
    expected = bpsim.run_experiment(dataset="xor", eta=0.5).network.weights
    assert all(map(np.array_equal, session.network.weights, expected))


def test_nothing_to_keep_and_too_many_are_refused():
    session = begun(dataset="and")
    with pytest.raises(InputError, match="Train first"):
        compare_commands.keep(session)
    for _run in range(MOST_KEPT):
        finish(session, lambda session: session.step(True))
        compare_commands.keep(session)
    assert len(set(names(session))) == MOST_KEPT
    finish(session, lambda session: session.step(True))
    for command in (compare_commands.keep, compare_commands.race):
        with pytest.raises(InputError, match="At most"):
            command(session)


@pytest.mark.parametrize("speed", [None, FLAT_OUT])
def test_each_racer_is_the_run_that_its_method_gives_alone(speed):
    session = begun(lesson="sine")
    session.set_speed(speed)
    finish(finish(session, compare_commands.race), compare_commands.race)
    assert names(session) == ["trainbp", "trainbpx", "trainrp", "trainlm", "Adam", "trainscg", "trainbr"]
    for each in session.findings.kept:
        alone = bpsim.run_experiment(lesson="sine", method=each.record.start.training.method)
        assert all(map(np.array_equal, Run.resumed(each.record).trainer.network.weights, alone.network.weights))


def test_a_method_that_cannot_train_the_network_stays_out():
    session = finish(begun(dataset="digits", hidden=[40], epochs=1), compare_commands.race)
    assert names(session) == ["trainbp", "trainbpx", "trainrp", "Adam", "trainscg"]


def test_an_edit_ends_the_race_and_keeps_the_standings():
    session = begun(dataset="xor")
    session.set_speed(None)
    compare_commands.race(session)
    while session.advance(0.5):
        pass
    session.change(eta=0.3)
    assert not session.busy and len(names(session)) == 7
    assert all(each.record.curve.epochs for each in session.findings.kept)


def test_the_first_run_is_named_by_what_the_second_changes():
    session = begun(dataset="xor", epochs=5)
    for size in (3, 4, 5):
        session.change(hidden=[size])
        compare_commands.keep(finish(session))
    assert names(session) == ["3 hidden neurons", "4 hidden neurons", "5 hidden neurons"]
