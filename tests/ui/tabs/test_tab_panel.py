"""Which tabs a user sees, and the groups of datasets and lessons."""

import gc
import weakref

import pytest

from bpsim.data.builtin import DATASET_GROUPS, DATASETS
from bpsim.ui.tabs.tab_panel import GROUPS, TABS
from tests.figures.step.formulas import results


def _tabs(user):
    bar = user.panels.tabs.bar
    return [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]


def _chips(user):
    return [chip.text() for chip in user.panels.tabs.chips.values() if chip.isVisible()]


def test_everything_has_its_group_and_no_group_is_a_wall():
    assert sorted(name for views in GROUPS.values() for name in views) == sorted(TABS) and len(GROUPS) <= 5
    assert {name for names in DATASET_GROUPS.values() for name in names} == set(DATASETS)
    assert max(map(len, DATASET_GROUPS.values())) <= 5


def test_the_tabs_follow_the_work(user):
    assert _tabs(user) == ["Layers", "Weights · Surface", "Step", "Samples"] and not _chips(user)
    user.press("E")
    user.press("K")
    assert _tabs(user)[-1] == "Compare" and user.panels.tabs.name == "compare"
    user.dataset("digits")
    assert _tabs(user) == ["Weights · Surface", "Step", "Samples"] and user.panels.tabs.name == "weights"
    user.lesson("mazur")
    assert "Samples" not in _tabs(user)


def test_a_tab_comes_back_to_its_last_view(user):
    user.tab("surface")
    assert _chips(user) == ["Table", "History", "Surface", "3-D"]
    user.tab("step")
    user.panels.tabs.bar.setCurrentIndex(1)
    assert user.panels.tabs.name == "surface"


@pytest.mark.parametrize(("key", "name"), [("Ctrl+1", "layers"), ("Ctrl+6", "surface"), ("Ctrl+9", "compare")])
def test_a_shortcut_shows_a_view_that_is_not_on_offer(user, key, name):
    user.dataset("digits")
    user.press(key)
    assert user.panels.tabs.figures[name].isVisible()


@pytest.mark.parametrize("dataset", ["spirals", "mnist"])
def test_the_step_view_follows_the_training(user, dataset):
    user.dataset(dataset)
    user.set(epochs=10**9, goal=0)
    view, seen = user.tab("step"), []
    user.press("F")
    user.press("Space")

    def has_changed_twice():
        user.window.refresh()
        if (numbers := results(view.sheet.lines)) not in seen:
            seen.append(numbers)
        return len(seen) > 2

    user.wait_until(has_changed_twice)
    assert all(seen) and user.window.status.playing and view.next.text() == "Pause"
    user.click(view.next)
    assert not user.window.status.playing and view.step.position == user.snapshot.position


def test_layers_leaves_out_the_plane_that_the_result_shows(user):
    view = user.tab("layers")
    assert [space.isVisible() for space in view.spaces] == [False, True]
    user.press("4")
    assert [space.isVisible() for space in view.spaces] == [True, True]


def test_no_tab_is_clipped_in_a_small_window(user):
    user.window.resize(1024, 768)
    user.tab("surface")
    for key in "EK":
        user.press(key)
    user.tab("surface")
    bar = user.panels.tabs.bar
    assert _tabs(user) == ["Layers", "Weights · Surface", "Step", "Samples", "Compare"]
    assert bar.tabRect(0).left() >= 0 and 0 < bar.tabRect(4).right() <= bar.width()


def test_a_closed_view_lets_go_of_data_that_has_been_left(user):
    user.dataset("spirals")
    user.press("E")
    for name in ("history", "surface", "gradient"):
        user.tab(name)
    shown = weakref.ref(user.snapshot)
    user.tab("weights")
    user.dataset("sine")
    gc.collect()
    assert shown() is None
    assert user.tab("surface").snapshot is user.snapshot
