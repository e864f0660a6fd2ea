"""A lecture made, kept and given in the real window."""

import contextlib

import pytest
from PySide6.QtCore import QModelIndex, QPoint, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bpsim.lab.experiments import lesson_registry
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.experiments.weight_edits import Weight
from tests.lab.lessons.playing import outline
from tests.ui.driving import User
from tests.ui.filing import answering, bring_back, leave_as_if_killed, on_shelf, recover, save, title

FORMULA = r"Each weight moves by $\Delta w_{ji} = \eta \delta_j x_i$."


def rest(user):
    window = user.window
    while window.projects.jobs.busy:
        window.projects.jobs.wait()
    for _round in range(2):
        user.settle()
        player = window.banner.player
        user.wait_until(
            lambda player=player: (
                window.refresh()
                or (
                    not (window.banner.busy or window.status.playing or (player and player.due(user.snapshot)))
                    and window.worker.is_current(window.status)
                )
            )
        )
    user.settle()


def press(user, button):
    user.click(button)
    rest(user)


def scene(user):
    selection, view = user.selection, user.window.banner.step_view()
    stage = view.index if user.panels.tabs.name == "step" else None
    chosen = selection.pinned, selection.weight, selection.notation, selection.result_view, selection.strokes
    return outline(user.snapshot) | {"views": (user.panels.tabs.name, stage, *chosen)}


def add(user, words=""):
    """Returns the scene."""
    rest(user)
    shown = scene(user)
    user.press("Ctrl+Shift+A")
    rest(user)
    if words:
        editor = user.window.editor_place.editor
        assert editor.focusWidget() is editor.form.text
        QTest.keyClicks(editor.form.text, words)
    QTest.mouseClick(user.window.centralWidget(), Qt.MouseButton.LeftButton, pos=QPoint(2, 2))
    return shown


def listed(editor):
    return [editor.list.item(row).text().split("\n")[0] for row in range(editor.list.count())]


def give(user, count):
    """In projector mode, with Page Down alone."""
    rest(user)
    assert user.window.appearance.projector
    user.press("F")
    scenes = [scene(user)]
    for _step in range(count - 1):
        user.press("PgDown")
        rest(user)
        scenes.append(scene(user))
    return scenes


@contextlib.contextmanager
def fresh_window():
    user = User()
    try:
        user.settle()
        yield user
    finally:
        user.leave()
    assert not user.faults()


def test_five_steps_are_recorded_reordered_saved_and_given(user, tmp_path, monkeypatch):
    assert not user.window.lecture_strip.isVisible()
    scenes = [add(user, "Untrained")]
    editor = user.window.editor_place.editor
    assert editor.isVisible() and not editor.isWindow() and title(user).endswith("*")
    user.press("S")
    user.tab("step").jump("backward")
    scenes.append(add(user, FORMULA))
    assert "<sub><i>ji</i></sub>" in editor.form.as_shown.text()
    user.tab("weights")
    user.train_to_the_end()
    user.press("K")
    scenes.append(add(user, "Solved"))
    user.dataset("moons")
    user.tab("history")
    for _epoch in range(5):
        user.press("E")
    scenes.append(add(user, "Moons?"))
    user.click(editor.form.kinds["ask"])
    user.window.data_strip.import_text("x,y\n0,1\n1,3\n2,5\n3,7\n4,9\n")
    user.wait_until(lambda: user.snapshot.experiment.data.table)
    user.train_to_the_end()
    user.tab("weights")
    scenes.append(add(user, "Mine"))

    user.click(editor.up)
    editor.list.model().moveRow(QModelIndex(), 2, QModelIndex(), 0)
    editor.list.setCurrentRow(1)
    user.click(editor.delete)
    assert len(listed(editor)) == 4
    user.press("Ctrl+Z")
    scenes = [scenes[index] for index in (2, 0, 1, 4, 3)]
    assert [each[:10] for each in listed(editor)] == [
        "1.  Solved",
        "2.  Untrai",
        "3.  Each w",
        "4.  Mine",
        "5.  [Predi",
    ]
    answering(user, lambda: user.click(editor.save), tmp_path / "eta 0.5")
    save(user, tmp_path / "talk.bpsim")
    assert title(user) == "talk"
    user.click(editor.give)
    assert give(user, 5) == scenes and not user.window.editor_place.isVisible()

    monkeypatch.setattr(lesson_registry, "_opened", dict(lesson_registry._opened))
    with fresh_window() as other:
        other.window.open_file(str(tmp_path / "eta 0.5.toml"))
        other.look(projector=True)
        assert give(other, 5) == scenes
    (tmp_path / "eta 0.5.toml").unlink()
    with fresh_window() as other:
        other.window.open_file(str(tmp_path / "talk.bpsim"))
        rest(other)
        other.click(other.window.lecture_strip.edit)
        assert title(other) == "talk"
        other.click(other.window.editor_place.editor.give)
        assert give(other, 5) == scenes


def test_a_preview_gives_the_work_back_and_a_step_can_be_retaken(user):
    first = add(user, "One")
    user.dataset("moons")
    user.press("E")
    user.tab("history")
    work, editor = scene(user), user.window.editor_place.editor
    for _twice in range(2):
        press(user, editor.preview)
        assert scene(user) == first
    press(user, user.window.lecture_strip.back)
    assert scene(user) == work and on_shelf(user) == ["My lecture, Lecture · 1 step"]
    press(user, editor.retake)
    press(user, editor.preview)
    assert scene(user) == work and listed(editor) == ["1.  One"]


def test_a_lecture_is_recovered_after_a_crash(user):
    add(user, "Half typ")
    user.settle()
    leave_as_if_killed(user)
    with fresh_window() as other:
        recover(other)
        rest(other)
        bring_back(other, "My lecture")
        assert listed(other.window.editor_place.editor) == ["1.  Half typ"]


def test_a_built_in_lesson_is_edited_as_a_copy_beside_the_first_lecture(user):
    add(user, "Mine")
    user.lesson("by-hand")
    user.pick(user.window.commands.lessons_menu, "Edit a copy")
    rest(user)
    editor = user.window.editor_place.editor
    assert editor.list.count() == len(lessons()["by-hand"].steps) and len(on_shelf(user)) == 2
    QTest.keyClick(editor.form.text, Qt.Key.Key_X)
    assert user.window.lectures.draft.step.text == "x" + lessons()["by-hand"].steps[0].text
    bring_back(user, "My lecture")
    assert listed(editor) == ["1.  Mine"]
    user.click(editor.delete)
    assert editor.hint.isVisible() and len(on_shelf(user)) == 1


def test_a_drawing_and_an_enlarged_panel_are_recorded(user):
    user.dataset("digits")
    user.selection.set(strokes=(((0.5, 0.2), (0.5, 0.8)),), result_view="pad")
    user.panels.enlarge("result")
    shown = add(user)
    user.dataset("xor")
    user.panels.enlarge(None)
    press(user, user.window.editor_place.editor.preview)
    assert scene(user) == shown and user.panels.enlarged == "result"


def test_in_a_narrow_window_the_editor_floats_and_survives_a_change_of_language(user):
    user.window.resize(1024, 740)
    add(user)
    editor = user.window.editor_place.editor
    assert editor.isWindow() and not editor.isModal() and user.window.width() == 1024
    assert editor.frameGeometry().right() <= user.panels.mapToGlobal(QPoint()).x()
    for word in ("权值的", " ", "修正量"):
        typed = QInputMethodEvent()
        typed.setCommitString(word)
        QApplication.sendEvent(editor.form.text, typed)
    user.look(language="zh")
    editor = user.window.editor_place.editor
    assert editor.isVisible() and listed(editor) == ["1.  权值的 修正量"]
    editor.close()
    assert user.window.lecture_strip.edit.isVisible()
    add(user, "No more")
    assert editor.isVisible() and listed(editor)[1] == "2.  No more"


def test_a_scene_that_does_not_fit_is_refused_at_once(user):
    add(user)
    user.window.data_strip.import_text("x,y\n" + "".join(f"{row},{row % 7}.5\n" for row in range(30_001)))
    user.wait_until(lambda: user.snapshot.experiment.data.table)
    add(user)
    editor = user.window.editor_place.editor
    assert len(listed(editor)) == 1 and editor.verdict.isVisible() and "60,002 values" in editor.verdict.text()


@pytest.mark.parametrize("edits_first", [True, False])
def test_a_lesson_file_on_show_is_the_lecture_to_go_on_with(user, tmp_path, edits_first):
    (tmp_path / "week 3.toml").write_text('[[step]]\nsay = "One"\n[[step]]\nsay = "Two"\n')
    user.window.open_file(str(tmp_path / "week 3.toml"))
    rest(user)
    if edits_first:
        user.pick(user.window.commands.lessons_menu, "Edit my lecture")
        rest(user)
        assert listed(user.window.editor_place.editor) == ["1.  One", "2.  Two"]
    add(user)
    add(user)
    assert listed(user.window.editor_place.editor)[:2] == ["1.  One", "2.  Two"]
    assert on_shelf(user) == ["week 3, Lecture · 4 steps"]


def test_the_surface_keeps_its_axes_and_angle_in_the_file_and_on_the_projector(user, tmp_path):
    user.tab("landscape")
    axes = [Weight(1, 0, 0), Weight(0, 1, 2)]
    for weight in (*axes, None):
        user.selection.set(weight=weight, surface_angles=(120.0, 50.0))
        user.wait_until(lambda weight=weight: weight in (None, *user.selection.surface_axes))
    add(user)
    answering(user, lambda: user.click(user.window.editor_place.editor.save), tmp_path / "bowl")
    with fresh_window() as other:
        other.window.open_file(str(tmp_path / "bowl.toml"))
        other.look(projector=True)
        rest(other)
        other.press("E")
        assert other.window.scene.cards["landscape"].figure.axes == axes
        assert other.selection.surface_angles == (120, 50)


def test_a_question_takes_choices_or_a_number(user):
    add(user, "Can it?")
    editor, draft = user.window.editor_place.editor, user.window.lectures.draft
    assert not editor.form.answer.isVisible()
    user.click(editor.form.kinds["ask"])
    user.type(editor.form.answer, "Yes | No")
    assert draft.step.answer is None and "star" in editor.form.refusal.text() and editor.form.refusal.isVisible()
    user.type(editor.form.answer, "1/8")
    assert draft.step.answer == 0.125 and not editor.form.refusal.isVisible()
    user.type(editor.form.answer, "Yes|* No")
    press(user, editor.preview)
    box = user.window.banner.answer
    user.click(box.choices[1])
    assert box.choices[1].text() == "No" and box.verdict.text() == "Yes, that's right."


def test_quitting_names_the_unsaved_lecture(user):
    add(user, "One")
    user.settle()
    asked, timer = [], QTimer(interval=5)

    def cancel():
        if box := QApplication.activeModalWidget():
            asked.append(box.text())
            box.reject()

    timer.timeout.connect(cancel)
    timer.start()
    assert not user.window.close()
    timer.stop()
    assert "your lecture “My lecture”" in asked[0]


def test_a_scene_added_on_the_projector_asks_for_its_words_too(user):
    user.look(projector=True)
    add(user, "Seen from afar")
    editor = user.window.editor_place.editor
    assert editor.isVisible() and listed(editor) == ["1.  Seen from afar"]
    press(user, editor.give)
    assert not editor.isVisible()
