"""Nothing is cut off or scrolled away in a small window."""

import pytest
from PySide6.QtTest import QTest


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_window_of_1024_pixels(user, language):
    user.window.resize(1024, 740)
    user.look(colours="dark", language=language)
    bar = user.panels.tabs.bar
    assert bar.width() >= bar.sizeHint().width()

    user.dataset("moons")
    user.train_to_the_end()
    score = user.panels.score
    assert score.fontMetrics().horizontalAdvance(score.text()) <= score.width()
    assert "100.0%" in score.text() and "50.0%" in score.toolTip()

    step = user.tab("step")
    QTest.qWait(0)
    assert step.visible_rect().width() == step.width()
    for control in (step.next, *step.chips.values(), step.practise, step.options):
        assert step.rect().contains(control.geometry()) and control.width() >= control.minimumSizeHint().width()
