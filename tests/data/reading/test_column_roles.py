import random

import pytest

from bpsim.data.reading import build_table, find_columns, guess_columns
from bpsim.errors import InputError
from tests.data.reading.files import read

N = 40
DRAW = random.Random(0)
REAL = [round(DRAW.uniform(0, 9), 2) for _ in range(N)]
COUNT, BITS, THIRDS = range(1, N + 1), [n % 2 for n in range(N)], [n % 3 + 1 for n in range(N)]
DATES = [f"2024-{n // 20 + 1:02}-{n % 20 + 1:02}" for n in range(N)]
REMARKS = [f"remark number {n}" for n in range(N)]
HOT = [[int(third == n) for third in THIRDS] for n in (1, 2, 3)]


def grid_of(header, *columns):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    return read("\n".join([header, *rows]))


def letters(guesses):
    """i for an input, t for a target, in capitals for a category, and - for a column that is ignored."""
    return "".join(
        "-" if each.role == "ignore" else each.role[0].upper() if each.kind == "category" else each.role[0]
        for each in guesses
    )


@pytest.mark.parametrize(
    ("header", "columns", "expected"),
    [
        ("", [COUNT, [n * n for n in COUNT]], "it"),
        ("id,y", [COUNT, REAL], "it"),
        ("id,c,y", [COUNT, [7] * N, REAL], "iit"),
        ("", [COUNT, REAL, REAL], "-it"),
        ("x1,x2,y", [COUNT, REAL, REAL], "iit"),
        ("", [DRAW.sample(COUNT, N), REAL, REAL], "-it"),
        ("a,PatientId,y", [REAL, DRAW.sample(range(999), N), REAL], "i-t"),
        ("", [DRAW.sample(range(10**6, 10**7), N), REAL, REAL], "-it"),
        ("", [[1000 * n for n in DRAW.sample(range(100, 999), N)], REAL, REAL], "iit"),
        ("day,a,y,note,spare", [DATES, REAL, REAL, REMARKS, [""] * N], "-it--"),
        ("date,a,y", [range(45000, 45000 + N), REAL, REAL], "-it"),
        ("day,y", [DATES, REAL], "-t"),
        ("y,day", [REAL, DATES], "t-"),
        ("load", [REAL], "t"),
        ("day,cases", [DATES, THIRDS], "-t"),
        ("freight,year", [REAL, range(1980, 1980 + N)], "ti"),
        ("week,a,y", [COUNT, REAL, REAL], "iit"),
        ("a,pupil,y", [REAL, range(20230003, 20230003 + 7 * N, 7), REAL], "i-t"),
        ("a,pupil,y", [REAL, DRAW.sample(range(20230000, 20239999), N), REAL], "i-t"),
        ("a,准考证号,y", [REAL, DRAW.sample(range(999), N), REAL], "i-t"),
        ("a,pressure,y", [REAL, DRAW.sample(range(101000, 101900), N), REAL], "iit"),
        ("a,b,y", [REAL, REAL[:8] + [""] * (N - 8), REAL], "iit"),
        ("a,b,c", [REAL, REAL, [1] * N], "iti"),
        ("a,b,c", [REAL, REAL, [1, 2] + [""] * (N - 2)], "it-"),
        ("", [REAL, THIRDS], "iT"),
        ("", [REAL, [2 + 2 * bit for bit in BITS]], "iT"),
        ("", [REAL, [100 * third for third in THIRDS]], "it"),
        ("", [REAL, *HOT], "ittt"),
        ("", [REAL, BITS, *HOT], "iittt"),
        ("label,a,b", [THIRDS, REAL, REAL], "Tii"),
        ("y,x1,x2", [REAL, REAL, REAL], "tii"),
        ("x,y,z", [REAL, REAL, REAL], "iit"),
        ("x1,y1,y2", [REAL, REAL, REAL], "itt"),
        ("x1,y1,x2,y2,gap", [REAL] * 5, "iiiit"),
        ("a,y", [[*REAL[1:], "oops"], REAL], "it"),
        ("doors,y", [["2", "3", "4", "5more"] * (N // 4), REAL], "It"),
    ],
)
def test_guesses(header, columns, expected):
    assert letters(guess_columns(grid_of(header, *columns))) == expected


def test_the_rest_is_guessed_round_a_chosen_target():
    grid = grid_of("", THIRDS, REAL, REAL)
    assert letters(guess_columns(grid, [0])) == "Tii"
    assert letters(guess_columns(grid, [0, 1])) == "tti"
    assert letters(guess_columns(grid, ignored=[2])) == "it-"


def test_a_stray_word_costs_only_its_row():
    grid = grid_of("a,y", [*REAL[1:], "oops"], REAL)
    assert build_table(grid, guess_columns(grid)).incomplete == 1


@pytest.mark.parametrize(
    ("dates", "days"),
    [
        (["1970-01-02", "1971/1/1 12:00"], [1, 365.5]),
        (["02/01/1970", "13/01/1970"], [1, 12]),
        (["01/02/1970", "01/13/1970"], [1, 12]),
        (["01/02/1970", "01/03/1970"], [-1, -1]),
    ],
)
def test_dates_count_in_days_unless_their_order_is_in_doubt(dates, days):
    assert [day if day == day else -1 for day in grid_of("day,y", dates, [1, 2]).numbers(0)] == days


def test_columns_are_found_by_name_or_number():
    grid = read('Price,"a,b",c,2,e\n1.5,2,3,4,5\n', header=True)
    assert [find_columns(grid, text) for text in ("price", "a,b", "e, 1,3-4", "2")] == [[0], [1], [4, 0, 2, 3], [3]]
    for text in ("0", "6", "4-3", "cost", ""):
        with pytest.raises(InputError, match="from 1 to 5, or one of: Price"):
            find_columns(grid, text)


def test_a_nameless_table_that_is_sorted_by_its_only_classes_learns_those():
    measured = [DRAW.sample(REAL, N) for _column in range(5)]
    assert letters(guess_columns(grid_of("", sorted(THIRDS), *measured))) == "Tiiiii"
    assert letters(guess_columns(grid_of("", THIRDS, *measured))) == "iiiiit"
    assert letters(guess_columns(grid_of("", sorted(THIRDS), THIRDS, *measured))) == "iiiiiit"
