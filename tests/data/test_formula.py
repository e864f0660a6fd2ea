"""Formulas against Python's own arithmetic, and a short fuzz."""

import math
import random

import numpy as np
import pytest

from bpsim.data.formula import Formula
from bpsim.errors import InputError

X = 0.7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sin(2*pi*x)", math.sin(2 * math.pi * X)),
        ("-x^2 + 2^3^2", -(X * X) + 512),
        ("y = x.^2 .* 3", 3 * X * X),
        ("f(x) = EXP(-X) / 2", math.exp(-X) / 2),
        ("（x²−1）×π", (X * X - 1) * math.pi),
        ("max(x, 1) + mod(7, 4) + 7 % 4 + ln(e)", 8),
        ("(x > 0) + (x > 0.5) + 2^-1", 2.5),
    ],
)
def test_values(text, expected):
    assert Formula(text).evaluate({"x": np.array([X])}) == pytest.approx([expected])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2x", r"2\*x"),
        ("sin(x", "brackets"),
        ("sine(x)", "no function sine"),
        ("max(x)", "takes 2"),
        ("speed + 1", "speed is not a variable"),
        ("1 + 2", "variables"),
        ("a+b+c+d+f+g+h", "variables"),
        ("0 < x < 1", "one < or >"),
        ("x.real", "may hold"),
        ("open('notes')", "may hold"),
        ("[x for x in x]", "may hold"),
        ("x+" * 300 + "x", "400 characters"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Formula(text)


def test_one_variable_is_evenly_spaced_and_rows_without_a_value_are_left_out():
    table = Formula("1/sqrt(x)").table({"x": (-1, 4)}, 6)
    assert table.incomplete == 2
    assert table.dataset.inputs[:, 0].tolist() == [1, 2, 3, 4]
    assert table.dataset.targets[:, 0] == pytest.approx([1, 2**-0.5, 3**-0.5, 0.5])


def test_a_comparison_gives_classes():
    data = Formula("x1*x2 > 0").table({"x1": (-1, 1), "x2": (-5, 5)}, 200).dataset
    assert len(data.classes) == 2 and np.abs(data.inputs[:, 0]).max() <= 1 < data.inputs[:, 1].max()
    assert (data.targets[:, 0] == (data.inputs.prod(axis=1) > 0)).all()


def test_noise_has_the_given_spread():
    data = Formula("x").table({"x": (0, 1)}, 4000, noise=0.3).dataset
    assert (data.targets - data.inputs).std() == pytest.approx(0.3, rel=0.05)


def test_fuzz_finds_only_clean_refusals():
    atoms = ["x", "x1", "y", "2", "0", ".5", "1e308", "9^9^9", "pi", "9" * 330, "1j", "sin", "()", "''", "\0", "值", ""]
    shapes = ["{}+{}", "{}/{}", "{}^{}", "({})*({})", "log({})-{}", "min({},{})", "{}<{}", "{}%{}", "{}({})", "{}={}"]
    shapes += ["-" * 150 + "{}*{}", "{},{}", "{}.{}", "{} if {}"]
    chance, made = random.Random(1), 0

    def text(depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice(atoms[:6] if chance.random() < 0.8 else atoms)
        return chance.choice(shapes).format(text(depth - 1), text(depth - 1))

    for _case in range(3000):
        try:
            formula = Formula(text(3))
            data = formula.table(dict.fromkeys(formula.variables, (-2, 2)), 9).dataset
        except InputError:
            continue
        assert np.isfinite(data.targets).all()
        made += 1
    assert made > 300
