"""Every answer that a built-in lesson takes is what a real run gives. Steps count from 1, as on the screen."""

import numpy as np
import pytest

from bpsim import run_experiment
from bpsim.lab.experiments.lesson import LessonStep
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.lessons.answers import judge
from tests.engine.test_textbooks import BOOKS
from tests.lab.lessons.playing import Tour
from tests.lab.lessons.test_lessons import errors, gradient_sizes, hidden_outputs, starts

MAZUR, HAN, HAGAN = (BOOKS[name] for name in ("mazur", "han-kamber", "hagan"))


def nearest(value, choices):
    return choices[min(choices, key=lambda each: abs(np.log(each / value)))]


def logit(output):
    return np.log(output / (1 - output))


def right(scene):
    return scene.scores["train"].accuracy


def gate(scene):
    names = {(0, 1, 1, 1): "An OR gate", (0, 0, 1, 0): "An AND gate"}
    return names.get(tuple(hidden_outputs(scene)[:, 0] > 0.5))


def and_settles_from_any_start():
    perceptron = {"hidden": [], "activations": "hardlim", "method": "perceptron", "init": "uniform", "init_range": 5}
    return all(run.stop_reason == "goal" for run in starts(30, dataset="and", **perceptron))


def xor_successes():
    return 20 * np.mean([run.stop_reason == "goal" for run in starts(100, lesson="xor")])


def three_to_two_race(at):
    return errors(at[4], 10)[10] < errors(at[2], 10)[10] and at[4].errors[0] > at[2].errors[0]


FOUND = {
    "xor": lambda at: {
        2: np.ptp(errors(at[3])) < 0.1 and at[4].stop_reason == "goal" and "Something else",
        5: nearest(xor_successes(), {1: "About 1", 10: "About 10", 20: "Nearly all"}),
    },
    "xor-solved": lambda at: {2: gate(at[2]), 5: at[5].outputs[1, 0]},
    "sine": lambda at: {
        3: nearest(at[4].position.epoch, {200: "About 200", 1000: "About 1,000", 2000: "About 2,000"}),
        5: 0 <= at[6].outputs.min() < 0.05 < 0.8 < at[6].outputs.max() and "Cut off at 0",
    },
    "three-to-two": lambda at: {
        3: three_to_two_race(at) and "Faster, ends higher",
        5: at[6].scores["train"].r2 < at[2].scores["train"].r2 - 0.25 and "It fits much worse",
    },
    "three-to-two-printed": lambda at: {4: at[4].scores["train"].r2 < 0 and "It has not"},
    "by-hand": lambda at: {
        3: 0.125,
        5: (at[8].network.weights[0] == at[7].network.weights[0]).all(axis=0).tolist() == [0, 0, 1] and "Those from x₂",
    },
    "mazur": lambda at: {
        2: logit(MAZUR["outputs"][1][0]),
        3: (0.01 - at[1].outputs[0, 0]) ** 2 / 2,
        4: -MAZUR["deltas"][1][0],
        5: MAZUR["weights_after"][1][0][1],
        6: np.allclose(at[9].network.weights[0], MAZUR["weights_after"][0], rtol=0, atol=1e-9) and "The old one",
        9: 0 < at[10].errors[0] < 1e-4 and "Below 0.0001",
    },
    "han-kamber": lambda at: {
        1: -0.7,
        2: logit(HAN["outputs"][1][0]),
        3: HAN["deltas"][1][0],
        4: HAN["deltas"][0][0],
        5: HAN["weights_after"][1][0][1],
    },
    "hagan": lambda at: {2: HAGAN["error"] ** 0.5, 3: -HAGAN["deltas"][1][0], 5: HAGAN["weights_after"][1][0][1]},
    "perceptron": lambda at: {
        1: at[1].network.weights[0][0] @ [1, 2],
        3: at[4].network.weights[0][0, 0],
        6: and_settles_from_any_start() and "Yes, from any start",
        8: at[9].stop_reason == "epochs" and "It never will",
    },
    "one-neuron": lambda at: {3: np.allclose(at[4].outputs, 0.5, atol=0.005) and "½ to all four"},
    "direct-xor": lambda at: {
        1: right(at[2]) == 1 and "One is enough",
        3: gate(at[3]),
        5: 4 * max(run.scores["train"].accuracy for run in starts(20, lesson="direct-xor", direct=False)),
    },
    "learning-rate": lambda at: {
        4: at[5].position.epoch > at[3].position.epoch and "Slower again",
        6: at[7].errors[0] > at[1].errors[0] and "The error grows",
    },
    "momentum": lambda at: {6: at[7].stop_reason == "goal" and "It recovers"},
    "hidden-neurons": lambda at: {
        1: min(scene.network.sizes[1] for scene in at.values() if right(scene) == 1),
        5: right(at[6]) < 1 and "Not always",
    },
    "overfitting": lambda at: {
        3: at[4].errors[0] < at[2].errors[0] and at[4].errors[1] > at[2].errors[1] and "Only training falls"
    },
    "vanishing-gradients": lambda at: {
        3: nearest(np.divide(*gradient_sizes(at[4])[[-1, 0]]), {100: "About 100 times", 1000: "About 1,000 times"}),
        6: at[7].stop_reason == "goal" and "It learns quickly",
    },
    "encoder": lambda at: {5: right(at[6]) == 1 and "Two are enough"},
    "digits": lambda at: {6: np.allclose(at[7].outputs.sum(axis=1), 1) and "A digit"},
    "forecast": lambda at: {3: at[4].scores["test"].r2 < 0 and "Below 0"},
}


@pytest.mark.parametrize("name", lessons())
def test_each_answer_is_what_the_run_gives(name):
    tour, steps = Tour(name), lessons()[name].steps
    found = FOUND[name](tour.scenes())
    assert found.keys() == {index + 1 for index, step in enumerate(steps) if step.quantity or step.answer is not None}
    for number, value in found.items():
        step, answer = steps[number - 1], tour.player.answer(number - 1)
        assert judge(step, answer, value if step.choices else f"{value:.3g}").right, (number, value, answer)


@pytest.mark.parametrize(
    ("reply", "tolerance", "said"),
    [
        *((text, None, "Yes") for text in ("-0.125", " −.126", "－０．１２５", "-1/8", "-⅛", "-0,125", "-1.25e-1")),
        ("-0.127", None, "Not quite"),
        ("-0.135", 0.01, "Yes"),
        ("-0.1251", 0, "Not quite"),
        ("0.125", None, "Nearly"),
        *((text, None, "Type a number") for text in ("", "delta", "nan", "inf", "1/0", "1/2/3")),
    ],
)
def test_a_typed_number_is_read_as_people_write_it(reply, tolerance, said):
    verdict = judge(LessonStep("ask", "δ?", tolerance=tolerance), -0.125, reply)
    assert verdict.sentence.startswith(said) and verdict.right == (said == "Yes")


def test_a_quantity_follows_the_run_and_the_notation_and_not_the_user(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        "weights = [[[1, 2]]]\n[data]\ninputs = [[3]]\ntargets = [[5]]\n"
        '[settings]\nhidden = []\nactivations = "purelin"\n'
        '[[step]]\nask = "e?"\nquantity = ["error", 1]\n'
        '[[step]]\nask = "θ?"\nquantity = ["weight", 1, 1, 0]\nnotation = "zhou"\n'
        '[[step]]\nask = "v?"\nquantity = ["sum", 1, 1]\npresent = 1\n',
        encoding="utf-8",
    )
    tour = Tour(path)
    tour.watch()
    for number in (2, 3):
        tour.session.change(eta=0.7)
        tour.go(number)
    assert [tour.player.answer(index) for index in range(3)] == pytest.approx([-2, -0.8, 0.8 + 1.4 * 3])
    assert run_experiment(lesson=path, epochs=1).predict([[3]]) == pytest.approx(5)
