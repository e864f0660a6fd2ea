"""Delimited and aligned text."""

import math

import pytest

from bpsim.data.reading import ReadOptions, read_text, stray_cells
from bpsim.errors import InputError
from tests.data.reading.files import read, values

ROWS = [[1, 2.5, "a"], [3, -4, "b"], [5, 6, "a"]]
BODY = "1,2.5,a\n3,-4,b\n5,6,a\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n" + BODY,
        "Results\n\nx,y,z\n" + BODY,
        "Results, second try\nSamples,3\n\nx,y,z\n" + BODY,
        "Made by A, B, C, D, E and F\nx,y,z\n" + BODY,
        "Inputs,,Output\nx,y,z\n" + BODY,
        "x,y,z\nmm,kg,-\n" + BODY,
        "x,y,z\n" + BODY + "Total,4.5,\n\nSource: the lab\n",
        '# a 5" probe\n# x,y,z\n' + BODY,
        "x,y,z\n1,2.5,a\n# checked\n3,-4,b\nx,y,z\n5,6,a\n",
        "sep=;\nx;y;z\n1;2,5;a\n3;-4;b\n5;6;a",
        ",,,\n,x,y,z\n,1,2.5,a\n,,,\n,3,-4,b\n,5,6,a\n",
        "x,y,z\n1,2.5,a,\n3,-4,b,\n5,6,a,\n\x1a",
        "x，y，z\n１，２．５，a\n3,－4，b\n5，6，a\n",
        "x；y；z\n1；2.5；a\n3；-4；b\n5；6；a\n",
        "| x | y | z |\n|---|---:|---|\n| 1 | 2.5 | a |\n| 3 | -4 | b |\n| 5 | 6 | a |\n",
        "The results of the second try\n x    y  z\n--  ---  -\n 1  2.5  a\n 3   -4  b\n 5    6  a\n",
        "# x y z\n1 2,5 a\n3 -4 b\n5 6 a\n",
        "x\ty\tz\n1\t\t2.5\ta\n3\t-4\tb\n5\t6\ta\n",
        'x,y,z\r"1","2,5","a"\r3,-4,b\0\r5,6,a\r',
        "x,y,z\n1 kg,$2.50,a\n3 kg,($4),b\n5 kg,$6,a\n",
        "".join(line + "," * 3000 + "\n" for line in ("x,y,z\n" + BODY).split()),
    ],
    ids=lambda text: text[:24],
)
def test_the_same_table_however_it_is_laid_out(text):
    grid = read(text)
    assert (grid.names, values(grid)) == (("x", "y", "z"), ROWS)


@pytest.mark.parametrize(
    ("text", "named", "rows"),
    [
        (BODY, False, 3),
        ("A title\n" + BODY, False, 3),
        ("1,2,3\n2,4,6\n3,6,9\n4,8,12\n", False, 4),
        ("0,1,2\n1,1,1\n2,0,1\n0,0,1\n", False, 4),
        ("?,?,a\n" + BODY, False, 4),
        ("oops,2.5,a\n" + BODY, False, 4),
        ("oops,2.5\n1,2\n3,4\n", False, 3),
        ("colour,size,good\nred,oops,yes\nred,2,no\nblue,3,yes\nblue,4,no\n", True, 4),
        ("sky,wind\nsun,yes\nrain,no\nsun,no\n", True, 3),
        ("sun,yes\nrain,no\nsun,no\n", False, 3),
        (",0,1\n0,5,6\n1,7,8\n2,9,1\n", True, 3),
        ("0,1,2\n.5,.6,.1\n.7,.8,.2\n.9,.1,.3\n", True, 3),
        ("town,2020,2021\nA,1,2\nB,3,4\nC,5,6\n", True, 3),
        ("400,410,420,fat\n1,2,3,4\n5,6,7,8\n", True, 2),
        ("a,b,c\n1,2,3\n", True, 1),
        ("1,2,3\n", False, 1),
        ("x\n1\n2\n", True, 2),
        ("m,g\n1,2\n3,4\n", True, 2),
        ("colour,x\n#ff0000,1\n#00ff00,2\n#ff0000,3\n", True, 3),
    ],
)
def test_the_header_is_guessed(text, named, rows):
    grid = read(text)
    assert (grid.named, grid.options.header, grid.rows) == (named, named, rows)


def test_options_overrule_the_guesses():
    assert values(read("0,1\n0,1\n1,0\n", header=True)) == [[0, 1], [1, 0]]
    assert values(read("a,b\n1,2\n", header=False)) == [["a", "b"], [1, 2]]
    assert values(read("1,5\n2,5\n", separator="tab")) == [[1.5], [2.5]]
    assert read("a\tb\nc\td\n1\t2\n3\t4\n", header=True).names == ("a", "b")


def test_names_are_made_unique_and_never_empty():
    assert read('a,a,,a (2)," b\nc "\n1,2,3,4,5\n6,7,8,9,1').names == ("a", "a (3)", "column 3", "a (2)", "b c")


def test_row_names_as_r_writes_them():
    assert read('"x" "y"\n"1" 5 6\n"2" 7 8\n').names == ("column 1", "x", "y")


def test_aligned_columns_may_have_gaps_and_names_of_two_words():
    grid = read(
        "leaf size   dry mass   y\n      1.5       20.5   1\n      2.5              0\n      3.5        7.5   1\n"
    )
    assert grid.names == ("leaf size", "dry mass", "y")
    assert values(grid) == [[1.5, 20.5, 1], [2.5, None, 0], [3.5, 7.5, 1]]


def test_one_column_with_decimal_commas():
    assert values(read("x\n1,5\n2\n2,25\n")) == [[1.5], [2], [2.25]]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        *[("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\xa0234,5", 1234.5), ("1'234", 1234), ("1,234,567", 1234567)],
        *[("−2", -2), ("(2)", -2), ("2-", -2), ("+.5", 0.5), ("3504.", 3504), ("1.5D+02", 150), ("2×10^3", 2000)],
        *[("50%", 0.5), ("-$3", -3), ("3 €", 3), ("１２。５", 12.5), ("'7", 7), ("0,125", 0.125)],
        *[("1_0", None), ("inf", None), ("1e999", None), ("1.2.3", None), ("0x10", None), ("3-5", None)],
    ],
)
def test_spellings_of_numbers(cell, number):
    grid = read(f"x\ty\n{cell}\t1\n2\t2\n3\t3\n", header=True)
    assert values(grid)[0][0] == (cell if number is None else number)
    assert stray_cells(grid, 0) == ([0] if number is None else [])


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "NaN", "null", "#DIV/0!", "#N/A", "-", "None", " "])
def test_missing_numbers(cell):
    grid = read(f"x,y\n1,2\n{cell},3\n4,5\n")
    assert (values(grid)[1], grid.notes) == ([None, 3], ())


def test_none_is_a_category_among_words():
    assert read("x,y\nnone,1\nmild,2\n-,3\nNA,4\n").categories(0)[1] == ("-", "mild", "none")


def test_labels_do_not_depend_on_spelling_or_order():
    assert read("x,y\n10,é\n2.0,a b\n2,e\u0301\n10.0,a\xa0b\n").categories(0)[1] == ("2", "10")
    codes, labels = read("x,y\n10,é\n2.0,a b\n2,e\u0301\n10.0,a\xa0b\n1,\n").categories(1)
    assert (codes[:4].tolist(), labels) == ([1, 0, 1, 0], ("a b", "é"))
    assert math.isnan(codes[4])


@pytest.mark.parametrize(
    ("text", "cell"), [("x\ty\n1,234\t1\n2,500\t2\n", "1,234"), ("x;y\n1.234;1\n2.500;2\n", "1.234")]
)
def test_a_doubtful_number_is_refused_with_the_cure(text, cell):
    with pytest.raises(InputError, match=rf"line 2, column 'x', '{cell}' could be 1.234 or 1234.*--decimal"):
        read(text)
    other = "." if "," in cell else ","
    assert [read(text, decimal=mark).numbers(0)[0] for mark in (cell[1], other)] == [1.234, 1234]


def test_other_numbers_settle_a_doubtful_one():
    assert values(read("x;y\n1.234;0,5\n"))[0] == [1234, 0.5]
    assert "'1.234' is read as 1234" in read("x;y\n1.234;0,5\n").notes[0]
    assert values(read("x;y\n1,234;0,5\n"))[0] == [1.234, 0.5]
    assert values(read('x,y\n"1,234",0.5\n'))[0] == [1234, 0.5]
    assert values(read("x,y\n1.234,5\n"))[0] == [1.234, 5]


def test_a_stray_word_is_reported_at_its_line():
    grid = read('Title\n\nx,note\n1,"two\nlines"\n\nabout 3,b\n4,b\n')
    assert "At line 7, column 'x', 'about 3' is not a number" in grid.notes[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (",,\n,,\n", "is empty"),
        ("x,y\n1,2\n3,4,5\n6,7\n8,9\n", "Line 3 has 3 cells, but the table has 2"),
        ('x,y\n1,2\n3,"a\n4,b\n5,c\n', "Line 3 has a quote that is never closed"),
        ("<html><table>", "HTML"),
        ('[{"x": 1}]', "JSON"),
        ("\x01\0\x02", "not text"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=f"Cannot read test.*{message}"):
        read(text)


def test_an_encoding_can_be_chosen(read_bytes):
    data = "溫度,產率\n1,2\n".encode("big5")
    assert read_bytes(data, encoding="big5").names == ("溫度", "產率")
    with pytest.raises(InputError, match="not utf-8 text"):
        read_bytes(data, encoding="utf-8")


def test_progress_rises_to_one_and_can_cancel():
    text, shares = "x,y\n" + "1.5,2.5\n" * 30_000, []
    assert read_text(text, "test", ReadOptions(), shares.append).rows == 30_000
    assert (shares == sorted(shares), len(set(shares)) > 10, shares[-1]) == (True, True, 1)

    def cancel(share):
        if share > 0.2:
            raise KeyError

    with pytest.raises(KeyError):
        read_text(text, "test", ReadOptions(), cancel)
