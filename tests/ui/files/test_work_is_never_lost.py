"""Each way of leaving work behind, through the real window."""

import subprocess
import sys

import pytest

from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.project import open_project
from bpsim.lab.session import data_commands
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work import moment, shelf
from bpsim.lab.work.draft import TableDraft
from bpsim.paths import PACKAGE
from tests.ui.driving import User
from tests.ui.filing import (
    answering,
    autosaved,
    bring_back,
    choose,
    message_box,
    on_shelf,
    recover,
    save,
    shelf_rows,
    table_editor,
    title,
    type_cells,
)


@pytest.fixture(autouse=True)
def _own_state_folder(tmp_path, monkeypatch):
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "state"))


def keep_a_run(user):
    user.press("E")
    user.press("K")
    return user.weights


def edit_a_cell(user, text):
    dialog = table_editor(user)
    type_cells(user, dialog, 1, 0, text)
    user.click(dialog.apply)


def first_input(user):
    return user.snapshot.problem.dataset.inputs[0, 0]


def test_glancing_shelves_nothing_and_asks_nothing(user):
    for name in ("sine", "iris", "digits"):
        user.dataset(name)
        user.press("E")
    for name in ("by-hand", "overfitting", "sine"):
        user.lesson(name)
        for _step in range(8):
            user.press("PgDown")
            user.wait_until(lambda: not user.window.banner.busy)
    user.dataset("moons")
    assert not user.window.shelf.isVisible() and title(user) == "Moons"
    assert answering(user, user.window.projects.may_close)


def test_kept_runs_outlive_their_dataset_and_are_asked_about(user, tmp_path):
    user.dataset("digits")
    first = keep_a_run(user)
    user.press("N")
    keep_a_run(user)
    user.dataset("xor")
    assert title(user) == "XOR*" and len(open_project(autosaved(user).project).shelf) == 2
    assert not answering(user, user.window.close, "Cancel")
    assert answering(user, user.window.projects.may_close, "Save", tmp_path / "runs")
    user.press("Ctrl+N")
    assert on_shelf(user) == []
    answering(user, lambda: user.window.open_file(str(tmp_path / "runs.bpsim")))
    user.click(shelf_rows(user)[-1])
    assert (user.snapshot.experiment.data.dataset, user.weights) == ("digits", first)


@pytest.mark.parametrize("way_out", ["dataset", "N", "Ctrl+L", "Ctrl+Z"])
def test_a_run_that_took_real_time_is_shelved(user, monkeypatch, way_out):
    monkeypatch.setattr(moment, "_REAL_WORK", 1e5)
    user.set(eta=0.7)
    user.train_to_the_end()
    trained = user.weights
    user.dataset("sine") if way_out == "dataset" else user.press(way_out)
    assert user.weights != trained and "on the shelf" in user.notice
    bring_back(user, "XOR")
    assert user.weights == trained and on_shelf(user) == []


def test_an_edited_table_is_still_there_after_any_number_of_steps(user, tmp_path):
    edit_a_cell(user, "0.25")
    user.dataset("digits")
    for _press in range(20):
        user.press("E")
        user.press("N")
    assert answering(user, user.window.projects.may_close, "Save", tmp_path / "work")
    answering(user, lambda: user.window.open_file(str(tmp_path / "work.bpsim")))
    bring_back(user, "XOR, edited")
    assert first_input(user) == 0.25


def test_a_cell_outside_its_range_leaves_kept_runs_and_sweeps_on_show(user, tmp_path):
    keep_a_run(user)
    dialog = user.window.sweep_dialog.get()
    dialog.start({}, 2)
    user.wait_until(lambda: not dialog.running)
    dialog.close()
    save(user, path := tmp_path / "work.bpsim")
    edit_a_cell(user, "70")
    save(user)
    saved = open_project(path)
    assert (len(saved.findings.kept), len(saved.findings.sweeps), first_input(user)) == (1, 1, 70)


def test_saving_after_a_glance_keeps_what_the_file_held(user, tmp_path):
    user.press("E")
    weights = user.weights
    save(user, path := tmp_path / "work.bpsim")
    user.dataset("sine")
    assert title(user) == "work"
    save(user)
    answering(user, lambda: user.window.open_file(str(path)))
    bring_back(user, "XOR")
    assert user.weights == weights


def test_a_running_sweep_is_saved_autosaved_and_asked_about(user, tmp_path):
    dialog = user.window.sweep_dialog.get()
    dialog.start({"eta": [0.001, 0.002]}, 10000)
    user.wait_until(lambda: dialog.results.run_rows.trials)
    save(user, path := tmp_path / "work.bpsim")
    (saved,) = open_project(path).shelf.all(Sweep)
    user.wait_until(lambda: title(user) == "work*")
    assert dialog.running and 0 < saved.done < open_project(autosaved(user).project).shelf.all(Sweep)[0].done
    assert not answering(user, user.window.close, "Cancel")


def test_typed_rows_outlast_projector_mode_and_quitting(user, tmp_path):
    dialog = table_editor(user)
    type_cells(user, dialog, 5, 0, "0.5", "0.75")
    dialog.close()
    user.press("F5")
    user.wait_until(lambda: user.window.appearance.projector)
    user.look(projector=False)
    dialog = table_editor(user)
    assert dialog.model.cells[5] == ["0.5", "0.75", ""]
    type_cells(user, dialog, 5, 2, "1", enter=False)
    assert answering(user, user.window.projects.may_close, "Save", tmp_path / "draft")
    assert open_project(tmp_path / "draft.bpsim").shelf.all(TableDraft)[0].cells[5] == ("0.5", "0.75", "1")


def test_a_draft_used_over_other_data_replaces_none_of_it(user):
    dialog = table_editor(user)
    type_cells(user, dialog, 1, 0, "0.25")
    dialog.close()
    user.pick(user.window.commands.own_data_menu, "Paint on")
    user.window.worker.send(data_commands.paint, (0.1, 0.2), 1, ((-1, 1), (-1, 1)))
    bring_back(user, "not yet in use")
    user.click(user.window.dialogs.table.get().apply)
    assert first_input(user) == 0.25 and [name[:22] for name in on_shelf(user)] == ["Painted points, 3 rows"]


def test_two_windows_do_not_overwrite_each_other(user, tmp_path):
    save(user, path := tmp_path / "work.bpsim")
    other = User()
    try:
        other.settle()
        answering(other, lambda: other.window.open_file(str(path)))
        keep_a_run(other)
        save(other)
    finally:
        other.leave()
    theirs = path.read_bytes()
    user.press("S")
    save(user, "Cancel")
    assert (path.read_bytes(), title(user)) == (theirs, "work*")
    save(user, "Save a copy…", tmp_path / "mine")
    assert (path.read_bytes(), title(user)) == (theirs, "mine")


def test_a_full_shelf_asks_and_drops_nothing(user, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_ENTRIES", 1)
    keep_a_run(user)
    edit_a_cell(user, "0.25")
    user.dataset("sine")
    assert "shelf is full" in message_box(user).text() and first_input(user) == 0.25
    choose(message_box(user), "Open the shelf")
    user.wait_until(user.window.shelf.list.isVisible)
    user.click(user.window.shelf.list.rows[0].remove)
    user.dataset("sine")
    assert [name[:11] for name in on_shelf(user)] == ["XOR, edited"]


_KILLED = """
import os
from tests.ui.driving import User
from tests.ui.filing import table_editor, type_cells
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.project import open_project
user = User()
user.settle()
user.press("E"), user.press("K"), user.dataset("and")
type_cells(user, table_editor(user), 1, 0, "0.125")
copy = user.window.projects.autosave.copy
user.wait_until(lambda: copy.about.name and len(open_project(copy.project).shelf) == 2)
os.kill(os.getpid(), 9)  # SIGKILL, or on Windows the status to end with at once
"""


def test_the_shelf_comes_back_after_a_real_kill(user):
    assert abs(subprocess.run([sys.executable, "-c", _KILLED], cwd=PACKAGE.parent).returncode) == 9
    recover(user)
    assert len(on_shelf(user)) == 2 and title(user) == "AND*"
    assert table_editor(user).model.cells[1][0] == "0.125"


def test_a_table_that_is_typed_over_goes_on_the_shelf(user):
    edit_a_cell(user, "0.25")
    dialog = table_editor(user)
    dialog.clear_rows()
    type_cells(user, dialog, 1, 0, "0.05", "0.1", "0.9")
    user.click(dialog.apply)
    assert first_input(user) == 0.05
    user.click(shelf_rows(user)[0])
    assert first_input(user) == 0.25


def test_a_race_of_another_network_leaves_the_last_race(user):
    user.press("F")
    for _race in range(2):
        user.click(user.panels.chips["race"])
        user.wait_until(lambda: not user.window.status.racing)
        user.settle()
        sizes = {each.record.start.sizes for each in user.snapshot.findings.kept}
        assert sizes == {user.snapshot.network.sizes}
        user.press("Ctrl+]")
    assert [row.accessibleName().split(" · ")[-1] for row in shelf_rows(user)] == ["2-4-1", "2-3-1"]


def test_a_table_edited_in_a_lesson_outlives_the_next_step(user):
    user.lesson("vanishing-gradients")
    edit_a_cell(user, "0.25")
    user.press("PgDown")
    user.wait_until(lambda: not user.window.banner.busy)
    if first_input(user) != 0.25:
        user.click(shelf_rows(user)[0])
    assert first_input(user) == 0.25


def test_a_typed_weight_outlives_a_branch_from_before_it(user):
    for _epoch in range(3):
        user.press("E")
    user.window.weight_editor.type_weight(Weight(0, 0, 1))
    user.answer("0.75")
    user.press(",")
    user.press("E")
    user.click(shelf_rows(user)[0])
    assert user.snapshot.network.weights[0][0, 1] == 0.75


def test_a_run_is_kept_again_once_a_weight_has_been_typed(user):
    keep_a_run(user)
    user.window.weight_editor.type_weight(Weight(0, 0, 1))
    user.answer("0.75")
    for _twice in range(2):
        user.press("K")
    assert len(user.snapshot.findings.kept) == 2
