import numpy as np
import pytest

from bpsim import InputError
from bpsim.lab.experiments.experiment import SETTINGS, Experiment


@pytest.mark.parametrize("name", SETTINGS)
def test_what_is_shown_can_be_typed(name):
    setting, value = SETTINGS[name], Experiment.create(lesson="three-to-two").settings[name]
    assert setting.parse(setting.show(value)) == value


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("eta", " ０．５ ", 0.5),
        ("eta", "1e−3", 0.001),
        ("eta", "\u200b0。25", 0.25),
        ("epochs", "20,000", 20000),
        ("epochs", "1e6", 10**6),
        ("hidden", "8，8 3", (8, 8, 3)),
        ("hidden", "None", ()),
        ("batch_size", "all", None),
        ("method", "TrainLM", "lm"),
    ],
)
def test_parse(name, text, value):
    parsed = SETTINGS[name].parse(text)
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize("name", SETTINGS)
def test_nonsense_is_refused_by_name(name):
    for text in ("", "nan", "inf", "-1", "1e999", "what", "9" * 5000):
        with pytest.raises(InputError, match=name):
            SETTINGS[name].parse(text)
    for value in (np.nan, -1, 10**400, 2j, np.array(-1), np.full((2, 2), -1), [[1]], object()):
        with pytest.raises(InputError, match=name):
            SETTINGS[name].check(value)


def test_numpy_values_become_plain_ones():
    given = {"epochs": np.int32(3), "eta": np.float32(0.5), "shuffle": np.True_, "hidden": np.array([2, 3])}
    assert repr([SETTINGS[name].check(value) for name, value in given.items()]) == "[3, 0.5, True, (2, 3)]"
