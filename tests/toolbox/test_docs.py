import os
import re
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

PAGE = (Path(__file__).parents[2] / "docs/toolbox.md").read_text(encoding="utf-8")


def test_the_examples_run(qtbot):
    sine_lab, network_object = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    names = {}
    exec(sine_lab, names)
    qtbot.addWidget(names["window"])
    assert names["window"].isVisible()
    errors = [((names["t"] - names[key]) ** 2).sum() for key in ("before", "after")]
    assert errors == pytest.approx(names["tr"][0, [0, -1]])
    assert errors[1] <= 0.02

    exec(network_object, names)
    assert ((names["t"] - names["a"]) ** 2).mean() < 0.01
    window = names["ploterr"](names["tr"])
    qtbot.addWidget(window)
    assert window.isVisible()
