"""Problems are fit to work by hand, and simulated students get the marks that they deserve."""

import functools
import json
import random
from dataclasses import replace

import pytest

from bpsim.errors import InputError
from bpsim.lab.blackboard.assignment import Assignment
from bpsim.lab.blackboard.class_list import Student
from bpsim.lab.blackboard.exercises import draw_exercise
from bpsim.lab.blackboard.homework_key import Homework, key_text
from bpsim.lab.blackboard.marking import mark_class
from bpsim.lab.blackboard.notations import NOTATIONS
from bpsim.lab.experiments.weight_edits import Weight
from tests.lab.blackboard.students import SLIP_WORDS, slip_words, solve, write_table

NETWORKS = {
    "usual": (Assignment(), 200, ()),
    "fixed biases": (
        Assignment(sizes=(2, 2, 2), frozen=frozenset(Weight(layer, j, 0) for layer in (0, 1) for j in (0, 1))), 30, (),
    ),
    "no half": (Assignment(sizes=(1, 2, 1), activations=("logsig", "purelin"), loss="sum_squares"), 30, ()),
    "deep": (Assignment(sizes=(2, 2, 2, 1), activations=("logsig",) * 3), 30, ()),
    "direct": (Assignment(sizes=(3, 2, 1), activations=("tansig", "tansig"), direct=True), 30, ()),
    "no biases": (Assignment(bias=False), 30, ("bias",)),
    "relu": (Assignment(activations=("relu", "logsig"), loss="cross_entropy"), 30, ("slope",)),
    "softmax": (Assignment(sizes=(2, 3, 3), activations=("tansig", "softmax"), loss="cross_entropy"), 30, ()),
    "perceptron": (Assignment(sizes=(3, 1), activations=("hardlim",)), 30, ("slope", "updated")),
}  # fmt: skip


@functools.cache
def exercises(network):
    assignment, count, _no_bearing = NETWORKS[network]
    return [draw_exercise(assignment, Student(f"{2027000 + n:08}"), n % 7)[0] for n in range(count)]


class Course:
    def __init__(self, folder, network="usual", notation="standard", count=None, ids=()):
        drawn = exercises(network)[:count]
        drawn[: len(ids)] = [replace(each, student=Student(id)) for each, id in zip(drawn, ids, strict=False)]
        text = key_text(Homework(replace(NETWORKS[network][0], notation=notation), 0, drawn))
        (folder / "key.json").write_text(text, encoding="utf-8")
        self.folder, self.about, self.entries = folder, json.loads(text)["assignment"], json.loads(text)["students"]
        self.names = list(self.entries[0]["answers"])

    def rows(self, *slips, **habits):
        return [[each["id"], *solve(each, self.about, *slips, **habits)] for each in self.entries]

    def mark(self, rows, header=None, **dialect):
        return mark_class(
            self.folder, write_table(self.folder / "a.csv", header or ["id", *self.names], rows, **dialect)
        )

    def losses(self, rows):
        return {each.out_of - each.score for each in self.mark(rows).students}


@pytest.fixture(params=[(network, notation) for network in NETWORKS for notation in NOTATIONS], ids=str)
def course(request, tmp_path):
    """Other notations have the same numbers under other names and signs, which a few students are enough to show."""
    made = Course(tmp_path, *request.param, count=None if request.param[1] == "standard" else 5)
    made.network = request.param[0]
    return made


def test_the_key_is_right_and_rounding_costs_nothing(course):
    assert all(name.isascii() and name.isidentifier() for name in course.names)
    for entry, (_id, *numbers) in zip(course.entries, course.rows(places=14), strict=True):
        assert numbers == pytest.approx(list(entry["answers"].values()), abs=1e-9)
    for habits in ({}, {"every_step": True}, {"places": 3}, {"places": 8}):
        assert {(m.out_of - m.score, *m.slips) for m in course.mark(course.rows(**habits)).students} == {(0,)}


def test_each_slip_costs_once_and_is_named(course):
    for slip in SLIP_WORDS.keys() - set(NETWORKS[course.network][2]):
        is_error = (course.network, slip) == ("perceptron", "error sign")
        words = "target minus" if is_error else slip_words(course.about["notation"])[slip]
        for every_step in (False, True):
            marks = course.mark(course.rows(slip, every_step=every_step))
            for mark in marks.students:
                assert (mark.out_of - mark.score, len(mark.slips)) == (1, 1), (slip, mark)
                assert words in mark.slips[0]
            assert [count for _label, count in marks.commonest] == [len(course.entries)]


def comments(course, rows):
    return {
        (m.out_of - m.score, *(text.split(" (new")[0][:20] for text in m.slips)) for m in course.mark(rows).students
    }


def test_three_figures_are_enough(course):
    for habits in ({"figures": 3}, {"figures": 4}, {"figures": 4, "every_step": True}):
        assert comments(course, course.rows(**habits)) == {(0,)}, habits
    mixed = zip(course.rows(), course.rows(figures=3), strict=True)
    assert comments(course, [[*fine[:5], *short[5:]] for fine, short in mixed]) == {(0,)}


def test_coarser_rounding_is_one_named_slip(tmp_path):
    course = Course(tmp_path, count=100)
    assert comments(course, course.rows(figures=3, every_step=True)) == {(0,)}
    for habits in ({"places": 2}, {"figures": 2}, {"places": 2, "every_step": True}):
        assert comments(course, course.rows(**habits)) == {(1, "You rounded too much")}, habits
    assert course.losses(course.rows("slope", figures=3)) == {1}


def test_short_guesses_and_unchanged_weights_earn_nothing(tmp_path):
    course, dice = Course(tmp_path, count=50), random.Random(0)
    guesses = [[row[0], *(round(dice.uniform(-1, 1), 2) for _cell in row[1:])] for row in course.rows()]
    assert sum(each.score for each in course.mark(guesses).students) < 0.01 * 19 * len(guesses)
    old = [solve(entry | {"eta": 0}, course.about)[-9:] for entry in course.entries]
    for habits in ({"places": 2}, {"figures": 3}):
        assert min(course.losses([row[:-9] + w for row, w in zip(course.rows(**habits), old, strict=True)])) >= 9


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize(
    ("network", "slip", "words"),
    [
        ("usual", "change", "You gave the change "),
        ("usual", "mirrored", "You lost the minus i"),
        ("perceptron", "change", "You gave the change "),
        ("perceptron", "negated", "The whole weighted s"),
        ("perceptron", "mirrored", "The output does not "),
    ],
)
def test_a_habit_costs_once(tmp_path, network, slip, words, notation):
    course = Course(tmp_path, network, notation, count=30)
    assert comments(course, course.rows(slip)) == {(1, words)}


def test_a_perceptron_that_is_declared_right_without_a_sum_earns_nothing(tmp_path):
    course = Course(tmp_path, "perceptron")
    assert course.losses([[row[0], "", *row[2:]] for row in course.rows("mirrored")]) == {7}


def test_the_bias_is_not_called_forgotten_where_the_students_numbers_have_it(tmp_path):
    course = Course(tmp_path, count=30)
    pairs = list(zip(course.rows(), course.rows("bias"), strict=True))
    assert comments(course, [[right[0], bare[1], *right[2:]] for right, bare in pairs]) == {(1, "Your output allows f")}
    marks = course.mark([[*right[:2], bare[2], *right[3:]] for right, bare in pairs])
    assert not any("bias" in text for each in marks.students for text in each.slips)


def test_the_teacher_sees_how_many_numbers_were_right_outright(tmp_path):
    course = Course(tmp_path, count=30)
    assert {each.outright for each in course.mark(course.rows(every_step=True)).students} == {19}
    assert {(m.score, m.outright) for m in course.mark(course.rows("eta")).students} == {(18, 10)}
    assert max(each.outright for each in course.mark(course.rows("bias", "slope", "eta")).students) <= 2


def test_a_mistyped_id_harms_nobody(tmp_path):
    course = Course(tmp_path, count=2)
    hers, his = course.rows()[0], course.rows("eta")[1]
    stray = [hers[0], *his[1:]]
    for rows in ([hers, stray], [stray, hers], [hers, his, stray]):
        marks = course.mark(rows)
        assert ([each.score for each in marks.students], marks.missing, marks.repeated) == ([19, 18], [], [])
        assert f"has the id of {hers[0]}" in marks.notes[0] and his[0] in marks.notes[0]


def test_later_cells_amend_an_earlier_row(tmp_path):
    course = Course(tmp_path, count=1)
    (right,) = course.rows()
    assert course.losses([[*right[:-1], 0.1234], [right[0], *[""] * 18, right[-1]]]) == {0}


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_shifted_row_loses_one_cell_and_is_reported(tmp_path, notation):
    course = Course(tmp_path, notation=notation, count=16)
    skipped = [[*row[:at], *row[at + 1 :], ""] for at, row in enumerate(course.rows(), 1)]
    pushed = [[*row[:at], "", *row[at:-1]] for at, row in enumerate(course.rows(), 1)]
    for rows in (skipped, pushed):
        assert course.losses(rows) == {1}
        assert sum("one cell out" in note for note in course.mark(rows).notes) == 16


def test_idle_answers_earn_nothing(course):
    out_of, rows = len(course.names), course.rows()
    assert course.losses([[row[0], *[0] * out_of] for row in rows]) == {out_of}
    assert course.losses([[row[0], *[""] * out_of] for row in rows]) == {out_of}
    assert course.losses([[row[0], *other[1:]] for row, other in zip(rows, rows[1:] + rows[:1], strict=True)]) == {
        out_of
    }
    weights = sum(name.startswith("new_") for name in course.names)
    unchanged = [solve(entry | {"eta": 0}, course.about)[-weights:] for entry in course.entries]
    assert course.losses([row[:-weights] + old for row, old in zip(rows, unchanged, strict=True)]) == {weights}


def test_zero_deltas_do_not_excuse_unchanged_weights(tmp_path):
    course = Course(tmp_path)
    rows = [[each["id"], *solve(each | {"eta": 0}, course.about)] for each in course.entries]
    assert course.losses([[*row[:8], 0, 0, 0, *row[11:]] for row in rows]) == {12}


def test_errors_are_carried_forward_and_slips_add_up(tmp_path):
    course = Course(tmp_path, count=100)
    assert course.losses(course.rows(miscounted=0, every_step=True)) == {1}
    assert course.losses(course.rows("eta", miscounted=1)) == {2}
    assert course.losses(course.rows("eta", "update sign")) == {2}
    assert course.losses(course.rows("bias", "slope", "eta")) == {3}
    assert course.losses([[*row[:8], "", "", "", *row[11:]] for row in course.rows(every_step=True)]) == {3}
    assert course.losses([[*row[:-1], row[-1] + 0.001] for row in course.rows()]) == {1}


def test_a_copy_with_a_slip_in_it_earns_nothing(tmp_path):
    course = Course(tmp_path, count=20)
    rows = course.rows("eta")
    marks = course.mark([rows[0], [rows[1][0], *rows[0][1:]]])
    assert [each.score for each in marks.students[:2]] == [18, 0]
    assert f"of {rows[1][0]} fit the sheet of {rows[0][0]}" in marks.notes[-1]


def test_numbers_are_round_and_no_delta_is_near_zero(tmp_path):
    problems = set()
    for entry in Course(tmp_path).entries:
        givens = [*entry["inputs"], *entry["targets"], entry["eta"]]
        givens += [w for matrix in entry["weights"] for row in matrix for w in row]
        assert all(value == round(value, 1) and abs(value) <= 1 for value in givens)
        assert all(abs(value) >= 0.01 for name, value in entry["answers"].items() if name.startswith("delta"))
        problems.add(tuple(givens))
    assert len(problems) == 200


def test_a_problem_follows_from_the_id_and_the_seed_on_any_machine():
    def numbers(id, seed):
        drawn = draw_exercise(Assignment(), Student(id), seed)[0]
        return drawn.inputs, drawn.targets, drawn.eta, drawn.network.weights[1].tolist()

    assert numbers("020230100", 1) == numbers("20230100.0", 1) == ((0.7, -0.2), (0.9,), 0.6, [[-0.3, -0.8, 0.4]])
    assert numbers("020230100", 2) != numbers("020230100", 1)


def test_missing_unknown_and_repeated_ids(tmp_path):
    course = Course(tmp_path, count=3)
    first, second, third = course.rows()
    rows = [course.rows("eta")[0], ["stranger", *second[1:]], first, [third[0]], ["", *second[1:]]]
    marks = course.mark([*rows, ["Average", *third[1:]]])
    assert (marks.missing, marks.unknown, marks.repeated) == ([second[0], third[0]], ["stranger"], [first[0]])
    assert [(each.score, each.handed_in) for each in marks.students] == [(19, True), (0, False), (0, False)]
    assert "Line 6 has answers but no id." in marks.notes


def test_a_table_as_a_person_saves_it(tmp_path):
    course = Course(tmp_path, count=3)
    rows = [[str(cell).replace(".", ",").replace("-", "−") for cell in row[::-1]] for row in course.rows()]
    rows[1][0], rows[2][-1] = "不会", str(int(rows[2][-1]))
    rows[0][0] += "。"
    header = [*(name.upper().replace("_", " ") for name in course.names[::-1]), "学号"]
    marks = course.mark([[], header, *rows], ["Homework 3"], delimiter=";", encoding="gb18030")
    assert [each.score for each in marks.students] == [19, 18, 19]
    assert "new_w2_12 '不会'" in marks.notes[0]


@pytest.mark.parametrize(
    ("start", "saved"), [("20230101000", "2.02301E+11"), ("11010120030101123", "110101200301011000")]
)
def test_ids_that_excel_has_rounded_are_known_by_the_answers(tmp_path, start, saved):
    course = Course(tmp_path, count=4, ids=[f"{start}{n}" for n in range(1, 5)])
    marks = course.mark([[saved, *row[1:]] for row in course.rows("slope")[::-1]])
    assert [each.score for each in marks.students] == [18] * 4
    assert "rounded the ids" in marks.notes[0]


def test_the_wrong_table_or_a_damaged_key_is_refused(tmp_path):
    course = Course(tmp_path, count=2)
    with pytest.raises(InputError, match="not this homework's answer table"):
        course.mark([[1, "Ann"]], ["id", "name"])
    with pytest.raises(InputError, match="no column named id"):
        course.mark([row[1:] for row in course.rows()], course.names)
    for text in ("", "[]", '{"format": 1}', (tmp_path / "key.json").read_text().replace("delta2_1", "other")):
        (tmp_path / "key.json").write_text(text)
        with pytest.raises(InputError, match="is damaged"):
            course.mark(course.rows())


def test_what_cannot_be_done_by_hand_is_refused():
    with pytest.raises(InputError, match="4-8-3 network, with 67 weights, is too large"):
        Assignment(sizes=(4, 8, 3))
    with pytest.raises(InputError, match="No round numbers"):
        draw_exercise(Assignment(eta=1e-6), Student("1"), 1)


@pytest.mark.parametrize(("slip", "words"), [("half", "the ½"), ("link", "out the weight"), ("of sum", "put the sum")])
def test_slips_in_the_formulas_are_named_and_cost_once(tmp_path, slip, words):
    course = Course(tmp_path, count=100)
    for mark in course.mark(course.rows(slip)).students:
        assert (mark.out_of - mark.score, len(mark.slips)) == (1, 1) and words in mark.slips[0], mark


def test_no_sheet_hides_weights_that_are_read_the_wrong_way_round():
    assert all(each.network.weights[0][0, 2] != each.network.weights[0][1, 1] for each in exercises("usual"))
