"""From paths and options to a Table: right readings, questions, and data that comes in several pieces."""

import datetime
import io

import numpy as np
import openpyxl
import pytest
import xlwt

from bpsim.data.reading import Files, load_data, sort_out
from bpsim.errors import InputError
from tests.data.reading.files import mat, ods_of, xlsx

DRAW = np.random.default_rng(0)
X, Y = DRAW.uniform(0, 9, (30, 3)).round(2), DRAW.uniform(0, 9, 30).round(2)
ROWS = np.column_stack([X, Y]).tolist()


def csv(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(content, name="data"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / name)

    return write


def numbers(table, role):
    return np.column_stack([column.values for column in table.with_role(role)]).tolist()


def assert_is_x_and_y(table, test_rows=0):
    assert (numbers(table, "input"), numbers(table, "target")) == (X.tolist(), Y[:, None].tolist())
    assert table.test_rows == test_rows


SIDEWAYS = np.array(ROWS).T.tolist()
SNNS = "SNNS pattern definition file V3.2\n\nNo. of patterns : 30\nNo. of input units : 3\nNo. of output units : 1\n"
PROBEN = "bool_in=1\nreal_in=2\nbool_out=0\nreal_out=1\ntraining_examples=25\nvalidation_examples=0\ntest_examples=5\n"
ORANGE = "y\ta\tb\tc\tnote\n" + "continuous\t" * 4 + "continuous\nclass\t\t\t\tmeta\n"
SPLIT_MAT = {"P_train": X[:25].T, "T_train": Y[None, :25], "P_test": X[25:].T, "T_test": Y[None, 25:]}
SAME_TABLE = {
    "named rows": (csv(*([n, *row] for n, row in zip(("x1", "x2", "x3", "y"), SIDEWAYS, strict=True))), {}, 0),
    "columns": (csv(*SIDEWAYS), {"samples_in": "columns"}, 0),
    "sheet in columns": (xlsx({"a": SIDEWAYS}), {"samples_in": "columns"}, 0),
    "snns": (SNNS + "".join(f"# Input\n{a} {b}\n{c}\n# Output\n{y}\n" for a, b, c, y in ROWS), {}, 0),
    "proben": (PROBEN + csv(*ROWS).replace(",", " "), {}, 5),
    "orange": (ORANGE + csv(*([y, a, b, c, y] for a, b, c, y in ROWS)).replace(",", "\t"), {}, 0),
    "target sheet": (xlsx({"输出": Y[:, None].tolist(), "输入": X.tolist()}), {}, 0),
    "chosen target sheet": (xlsx({"a": X.tolist(), "b": [Y.tolist()]}), {"target_sheet": 2}, 0),
    "test sheet": (xlsx({"a": ROWS[25:], "b": ROWS[:25]}), {"test_sheet": "a"}, 5),
    "sheets named test": (
        xlsx(
            {
                "P_test": X[25:].tolist(),
                "T_test": Y[25:, None].tolist(),
                "P_train": X[:25].tolist(),
                "T_train": Y[:25, None].tolist(),
            }
        ),
        {},
        5,
    ),
    "scratch sheet": (xlsx({"a": [[1, 2, 3]], "b": ROWS}), {}, 0),
    "new inputs": (mat({"X": X, "Y": Y[:, None], "new_X": X[:3]}), {}, 0),
    "test variables": (mat(SPLIT_MAT), {}, 5),
    "chosen test variables": (mat({"P": X[:25], "T": Y[:25], "a": X[25:], "b": Y[25:]}), {"test_variables": "a,b"}, 5),
}


@pytest.mark.parametrize("case", SAME_TABLE)
def test_one_table_in_many_forms(write, case):
    content, options, test_rows = SAME_TABLE[case]
    assert_is_x_and_y(load_data(write(content), **options).table, test_rows)


def test_matlab_shapes_that_fit_two_ways(write):
    wide, square = DRAW.random((20, 30)), DRAW.random((13, 13))
    table = load_data(write(mat({"X": wide, "Y": Y[:20, None], "new_X": wide[:6]}))).table
    assert numbers(table, "input") == wide.tolist()
    assert numbers(load_data(write(mat({"P": square, "T": Y[None, :13]}))).table, "input") == square.T.tolist()
    assert load_data(write(mat(SPLIT_MAT)), test_variables="none").table.rows == 25


def test_files_are_stacked_by_name_with_test_rows_last(write):
    first, test = write(csv("abcy", *ROWS[:10]), "1"), write(csv(*ROWS[26:]), "3")
    second = write(csv("YCBA", *(row[::-1] for row in ROWS[10:26])), "2")
    assert_is_x_and_y(load_data([first, second], test_data=test).table, 4)
    with pytest.raises(InputError, match="4 has no column 'c', which 1 has"):
        load_data([first, write(csv("abdy", *ROWS), "4")])
    with pytest.raises(InputError, match=r"5 has 3 columns and 1 has 4.*--target-data"):
        load_data([first, write(csv(*X), "5")])


def test_a_column_that_marks_each_stacked_file_is_the_class(write):
    paths = [write(mat({f"c{n}": np.column_stack([np.full(30, n), X])}), f"{n}.mat") for n in (1, 2, 3)]
    table = load_data(paths).table
    assert (table.rows, table.columns[0].role, table.columns[0].categories) == (90, "target", ("1", "2", "3"))


def test_targets_are_joined_by_place_or_by_a_shared_column(write):
    inputs = write(csv(["id", *"abc"], *([n, *row] for n, row in enumerate(X))))
    assert_is_x_and_y(load_data(inputs, target_data=write(csv(*Y[:, None]), "y")).table)
    shuffled = write(csv(["id", "y"], *list(enumerate(Y))[::-1]), "y")
    assert_is_x_and_y(load_data(inputs, target_data=shuffled).table)
    with pytest.raises(InputError, match="targets for 29 rows, but data has 30"):
        load_data(inputs, target_data=write(csv(*Y[1:, None]), "y"))


def test_files_that_come_together_are_sorted_out(write):
    x, y, test = write(csv(*X), "in.csv"), write(csv(*Y[:, None]), "a.csv"), write(csv(*ROWS), "Iris-test.csv")
    assert sort_out([y, test, x]) == Files((x,), y, test)
    latest = write(csv(*X), "latest.csv")
    assert sort_out([x, latest]) == Files((x, latest))


DOUBTS = {
    "same in nearly every row": (csv("abcy", *([*x, 2.5 * (n == 3)] for n, x in enumerate(X))), {"target": "c"}),
    "another class in almost every row": (
        csv("aby", *([y, n % 4, f"word {n}"] for n, y in enumerate(Y))),
        {"target": "a"},
    ),
    "just names each row": (csv("ay", *([f"word {n}", y] for n, y in enumerate(Y))), {"ignore": "a"}),
    "fewer than 4 cells": (csv(*(row[: 4 if n % 3 < 2 else 2] for n, row in enumerate(ROWS))), {"separator": "comma"}),
    "Only one row": (csv([1, 2, 3]), {"target": 3}),
    "heading says 2 targets": ("outputs = 2\n" + csv(*ROWS), {"target": "3-4"}),
    "heading says 15 samples": ("samples: 15\n" + csv(*ROWS), {"target": 4}),
    "either the rows or the columns": (csv(*SIDEWAYS), {"samples_in": "rows"}),
    "day or the month first": (csv("dy", *([f"0{n}/11/2023", Y[n]] for n in range(1, 9))), {"day_first": True}),
    "may be a real input": (csv(["dose", *"ay"], *([n + 1, y, n + y / 9] for n, y in enumerate(Y))), {"input": 1}),
    "gives the class away": (
        csv(["roll", *"ay"], *([n + 1001, y, "pq"[n // 15]] for n, y in enumerate(Y))),
        {"ignore": 1},
    ),
    "has no % as the other": (csv("ay", *([f"{n}%" if n != 9 else 9, y] for n, y in enumerate(Y))), {"number": 1}),
    "would be 'y'": (csv("aby", *([a, b, 1] for a, b, _c in X)), {"target": "b"}),
    "may hold the targets": (xlsx({"a": X.tolist(), "b": Y[:, None].tolist()}), {"sheet": "a"}),
    "no stored values": (xlsx({"a": [["a", "b", "y"], *([a, b, "=A2*2"] for a, b, _c in X)]}), {"target": "b"}),
}


@pytest.mark.parametrize("cause", DOUBTS)
def test_a_sign_of_nonsense_is_a_question_that_its_option_settles(write, cause):
    content, options = DOUBTS[cause]
    with pytest.raises(InputError, match=rf"{cause}.*--{next(iter(options)).replace('_', '-')}"):
        load_data(write(content))
    assert not load_data(write(content), **options).questions


def test_a_rare_class_and_a_worked_example_raise_no_question(write):
    rare = csv(["a", "fault"], *([n / 7, int(n % 40 == 0)] for n in range(200)))
    assert load_data(write(rare)).table.columns[1].role == "target"
    assert load_data(write("x1,x2,y\n1,0,1\n")).table.rows == 1


def test_a_label_before_pixels_is_the_target(write):
    pixels = DRAW.integers(0, 255, (60, 60)) * (np.arange(60) < 50)
    pixels[7, 55] = 31
    table = load_data(write(csv(*np.column_stack([np.arange(60) % 10, pixels])))).table
    assert table.with_role("target") == [table.columns[0]]


def test_text_in_a_sheet_has_thousands_but_its_numbers_do_not(write):
    rows = [["temp", "flow", "y"], ["26,3", "2.210", "0,59"], ["4,1", "2.987", "0,9"]]
    assert load_data(write(xlsx({"a": rows}))).table.columns[1].values.tolist() == [2210, 2987]
    rows[1][1], rows[2][1] = 2.211, 2.987
    data = load_data(write(xlsx({"a": rows})))
    assert (data.table.columns[1].values.tolist(), data.notes) == ([2.211, 2.987], [])


def test_a_merged_value_fills_its_rows(write):
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    hidden, sheet = old.add_sheet("hidden"), old.add_sheet("shown")
    hidden.visibility = 1
    for number, row in enumerate([[2.5, 1, 2], [None, 3, 4], [7.5, 5, 6.5]]):
        new.active.append(row)
        for column, value in enumerate(row):
            hidden.write(number, column, 9.5 + number)
            if column or number == 2:
                sheet.write(number, column, value)
    new.active.merge_cells("A1:A2")
    sheet.write_merge(0, 1, 0, 0, 2.5)
    cell = '<table:table-cell office:value-type="float" office:value="{}"{}/>'.format
    rest = cell(1, "") + cell(2, "")
    rows = (cell(2.5, ' table:number-rows-spanned="2"'), "<table:covered-table-cell/>", cell(7.5, ""))
    body = "".join(f"<table:table-row>{first}{rest}</table:table-row>" for first in rows)
    for content in (saved(new), saved(old), ods_of(f'<table:table table:name="a">{body}</table:table>')):
        assert load_data(write(content)).table.columns[0].values.tolist() == [2.5, 2.5, 7.5]


def test_times_of_day_are_times_or_names(write):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for row in range(3):
        sheet.write(row, 0, datetime.time(6 * row + 6), xlwt.easyxf(num_format_str="h:mm"))
        sheet.write(row, 1, Y[row])
    assert load_data(write(saved(book))).table.columns[0].values.tolist() == [0.25, 0.5, 0.75]
    assert load_data(write(csv(["9:00", "10:00", "11:00", "sky"], *ROWS))).grid.names[0] == "9:00"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["NA", "EU", "AS"], ("AS", "EU", "NA")),
        (["NA", "YES", "NO"], ("NO", "YES")),
        (["NA", "red", "blue"], ("blue", "red")),
        (["perch", "perch", "PERCH", "pike"], ("perch", "pike")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
    ],
)
def test_categories(write, words, expected):
    content = csv("ay", *zip(words * 5, Y, strict=False))
    assert load_data(write(content)).table.columns[0].categories == expected


@pytest.mark.parametrize(
    ("name", "values", "role", "is_time"),
    [
        ("when", [f"{n + 1} Jan 2023" for n in range(30)], "ignore", True),
        ("date", range(20230101, 20230131), "ignore", True),
        ("年份", range(2020, 1990, -1), "input", True),
        ("year", [2001, 2002, 2003] * 10, "input", True),
        ("year", DRAW.integers(1990, 2000, 30), "input", False),
        ("day", range(1, 31), "input", False),
    ],
)
def test_the_time_column(write, name, values, role, is_time):
    table = load_data(write(csv(["a", name, "y"], *zip(X[:, 0], values, Y, strict=True)))).table
    assert (table.columns[1].role, table.time) == (role, 1 if is_time else None)


@pytest.mark.parametrize("options", [{"separator": ","}, {"header": "yes"}, {"samples_in": []}, {"test_data": 3}])
def test_bad_keywords_are_named(write, options):
    with pytest.raises(InputError, match=next(iter(options))):
        load_data(write(csv(*ROWS)), **options)


def test_stacking_stops_at_the_file_that_passes_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("bpsim.data.reading.limits.MOST_ROWS", 70)
    paths = [tmp_path / f"{name}.csv" for name in "abcd"]
    for path in paths[:3]:  # the last is never opened
        path.write_text(csv(*ROWS))
    for data, tests in ((paths, None), (paths[:2], paths[2])):
        with pytest.raises(InputError, match=r"With c\.csv, the data has 90 rows of 4 columns.*limit of 70 rows"):
            load_data(data, test_data=tests)
