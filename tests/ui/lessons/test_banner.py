"""A lesson in the real window, with nothing but a clicker."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLineEdit

from bpsim.figures.base.selection import Neuron
from bpsim.i18n import _
from bpsim.lab.blackboard.quantity import stages
from bpsim.lab.experiments import lesson_file
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.lessons.checking import PARTS
from bpsim.ui.tabs.tab_panel import TABS
from bpsim.ui.widgets.appearance import stored
from tests.ui.filing import answering, save


def click(user, key="PgDown", times=1):
    for _time in range(times):
        user.press(key)
        user.wait_until(lambda: not user.window.banner.busy)
        user.settle()


def kept(user):
    return [each.name for each in user.snapshot.findings.kept]


def outlined(user, name):
    pointer, part = user.window.banner.highlight, user.window.part(name)
    area = QRect(part.mapTo(pointer.parentWidget(), part.rect().topLeft()), part.size())
    rim_only = not pointer.mask().contains(pointer.rect().center())
    return (
        pointer.isVisible() and pointer.geometry().contains(area) and pointer.width() < area.width() + 30 and rim_only
    )


def test_a_clicker_walks_through_a_lesson_and_back(user):
    user.lesson("sine")
    banner, steps = user.window.banner, lessons()["sine"].steps
    height = banner.height()
    assert banner.texts.currentWidget().accessibleName() == steps[0].text and outlined(user, "result")
    click(user)
    assert user.window.status.playing and banner.count.text() == "2 / 6"
    click(user)  # long before that run is over
    assert (kept(user), user.snapshot.experiment.training.method) == (["trainbp"], "adaptive")
    assert user.snapshot.findings.kept[0].record.curve.epochs > 1800 and not any(user.snapshot.position)
    assert banner.badge.text() == "Predict" and outlined(user, "method") and banner.height() == height
    user.set(eta=5)
    user.press("N")
    user.press("F")
    click(user)
    user.wait_until(lambda: kept(user) == ["trainbp", "trainbpx"])
    assert user.snapshot.stop_reason == "goal" and user.panels.tabs.name == "compare"
    click(user, times=2)
    assert banner.step == steps[-1] and banner.badge.text() == "The trap" and banner.next.text() == "Next lesson"
    click(user, "PgUp", 5)
    assert (user.weights, kept(user), user.panels.tabs.name) == (lessons()["sine"].weights, [], "weights")


def test_the_step_view_is_turned_and_survives_a_change_of_theme(user):
    def stage():
        return stages(user.snapshot.network)[user.panels.tabs.figures["step"].index]

    user.lesson("by-hand")
    seen = []
    for _step in range(4):
        click(user)
        seen.append(stage())
    assert seen == [("forward", 0), ("forward", 1), ("backward", 1), ("backward", 0)]
    old = user.window.banner
    user.window.choose(projector=True)
    user.wait_until(lambda: user.window.banner is not old and not user.window.banner.busy)
    shown = user.window.scene.cards["step"].figure
    assert (user.window.banner.count.text(), shown.index) == ("5 / 8", user.panels.tabs.figures["step"].index)
    assert stage() == ("backward", 0)

    user.click(user.window.banner.leave)
    assert not user.window.banner.isVisible() and user.panels.enlarged is None
    click(user)
    assert stage() == ("update", 0)  # the keys are the step view's again


def test_undo_finds_the_way_back_into_a_lesson(user):
    user.lesson("xor-solved")
    click(user, times=2)
    assert user.selection.pinned == Neuron(0, 1)
    user.dataset("iris")
    assert not user.window.banner.isVisible() and not user.window.banner.highlight.isVisible()
    user.press("Ctrl+Z")
    assert user.window.banner.isVisible() and user.window.banner.count.text() == "3 / 6"
    user.lesson("xor-solved")
    assert user.window.banner.count.text() == "1 / 6"


def test_a_teachers_file_stays_plain_text_and_a_faulty_one_changes_nothing(user, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('[[step]]\nsay = "<b>x</b> {y}"\nweight = [2, 1, 0]\npoint = "l2"')
    user.window.open_file(str(path))
    user.settle()
    text = user.window.banner.texts.currentWidget()
    assert QTextDocumentFragment.fromHtml(text.text()).toPlainText() == "<b>x</b> {y}"
    assert user.selection.weight == Weight(1, 0, 0)
    user.wait_until(lambda: outlined(user, "l2"))
    path.write_text('[[step]]\nsay = "Look."\ntab = "nothing"')
    user.window.open_file(str(path))
    user.settle()
    assert user.notice.startswith("mine.toml, step 1: tab must be") and text.isVisible()


def test_the_names_that_a_file_may_use_are_those_of_the_window(user):
    assert set(lesson_file.TABS) == set(TABS) and set(lesson_file.PANELS) == set(user.panels.cards)
    assert [name for name in PARTS if user.window.part(name) is None] == []


def test_a_typed_answer_is_judged_fires_no_shortcut_and_leaves_the_clicker_working(user):
    user.lesson("han-kamber")
    banner, box, weights = user.window.banner, user.window.banner.answer, user.weights
    height = banner.height()
    user.wait_until(box.isEnabled)
    assert not box.entry.hasFocus()
    box.entry.setFocus()
    for key in ("N", "E", "Space", "1"):
        user.press(key)
    assert (box.entry.text().lower(), user.weights, any(user.snapshot.position)) == ("ne 1", weights, False)
    for text, said in (("one", "Type a number"), ("0.7", "Nearly"), ("2", "Not quite"), ("-0.7", "Yes")):
        user.type(box.entry, text)
        assert box.verdict.text().startswith(said) and box.entry.hasFocus() == (said != "Yes")
    click(user)
    assert (box.entry.text(), box.verdict.text()) == ("", "")
    box.entry.setFocus()
    user.press("Esc")
    assert not box.entry.hasFocus() and user.panels.enlarged == "tabs"
    box.entry.setFocus()
    click(user, times=4)
    assert (banner.count.text(), box.isVisible(), banner.height()) == ("6 / 8", False, height)
    assert not isinstance(user.window.focusWidget(), QLineEdit)


def test_a_teachers_choices_are_clicked_and_stay_as_written(user, tmp_path):
    (path := tmp_path / "mine.toml").write_text('[[step]]\nask = "Well?"\nchoices = ["A & B", "No"]\nanswer = "No"')
    user.look(language="zh")
    user.window.open_file(str(path))
    user.settle()
    box = user.window.banner.answer
    user.wait_until(box.isEnabled)
    assert [each.text() for each in box.choices if each.isVisible()] == ["A && B", "No"] and box.entry.isHidden()
    for each, said in zip(box.choices, ("Not quite. Try again.", "Yes, that's right."), strict=False):
        user.click(each)
        assert box.verdict.text() == _(said) and [other for other in box.choices if other.isChecked()] == [each]


def test_a_lessons_notation_is_lent_and_the_users_own_comes_back(user):
    def style():
        return user.selection.notation, user.selection.digits, user.selection.code

    stored().setValue("notation", "zhou")
    user.lesson("mazur")
    assert style() == ("chain", 9, "")
    user.selection.set(digits=3)
    click(user)
    user.look(projector=True)
    assert style() == ("chain", 3, "")
    user.lesson("hagan")
    click(user, times=6)
    assert style() == ("matrix", 4, "matlab")
    click(user)
    assert style() == ("matrix", 4, "")
    user.click(user.window.banner.leave)
    assert style() == ("zhou", 4, "")


def test_a_project_opens_at_the_step_that_it_was_saved_at(user, tmp_path):
    user.lesson("by-hand")
    click(user, times=3)
    shown = user.window.banner.step, user.snapshot.position
    save(user, tmp_path / "rehearsed")
    user.press("Ctrl+N")
    answering(user, lambda: user.window.open_file(str(tmp_path / "rehearsed.bpsim")))
    user.wait_until(lambda: user.window.banner.step and not user.window.banner.busy)
    assert (user.window.banner.step, user.snapshot.position) == shown and user.window.banner.count.text()[0] == "4"
    click(user)
    assert user.window.banner.step == lessons()["by-hand"].steps[4]
