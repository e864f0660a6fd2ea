"""The fast reader of large tables gives what the careful one does, or leaves the file to it."""

import numpy as np
import pytest

from bpsim.data.reading.formats import delimited

ROWS, WIDTH = 260, 50


def table(change, mark=","):
    rows = np.random.default_rng(0).integers(0, 200, (ROWS, WIDTH)).astype(str).astype(object).tolist()
    rows = [[f"v{n}" for n in range(WIDTH)], *rows]
    return "".join(mark.join(row) + "\n" for row in change(rows)).encode()


def with_cells(*cells):
    def change(rows):
        for row, column, text in cells:
            rows[row][column] = text
        return rows

    return change


def labelled(rows):
    return [["kind", *rows[0]], *([("cat", '"big dog"', "")[n % 3], *row] for n, row in enumerate(rows[1:]))]


GAPS = with_cells((1, 0, ""), (9, 3, "NA"), (9, 4, "NA"), (230, 7, "?"), (231, -1, ""), (-1, -2, "NaN"), (-1, -1, ""))
FAST = {
    "gaps": GAPS,
    "gaps, and a mark at each line's end": lambda rows: [[*row, ""] for row in GAPS(rows)],
    "an empty column": lambda rows: [[*rows[0], "spare"], *([*row, ""] for row in rows[1:])],
    "words": labelled,
    "words and gaps": lambda rows: labelled(GAPS(rows)),
    "a unit": lambda rows: [rows[0], *([*row[:-1], f"{row[-1]} kg"] for row in rows[1:])],
}
CAREFUL = {
    "a stray word": with_cells((240, 5, "oops")),
    "infinity": with_cells((240, 5, "inf")),
    "a short row": lambda rows: [*rows[:240], rows[240][:9], *rows[241:]],
    "a total": lambda rows: [*labelled(rows), ["Total", *rows[1]]],
    "a comment": lambda rows: [*labelled(rows)[:240], ["# old", *rows[1]], *labelled(rows)[240:]],
    "the header again": lambda rows: labelled(rows) * 2,
    "a header of numbers again": lambda rows: [["kind", *map(str, range(WIDTH))], *labelled(rows)[1:]] * 2,
    "an empty margin": lambda rows: [["", *rows[0], "spare"], *(["", *row, ""] for row in rows[1:])],
}


@pytest.mark.parametrize("mark", [",", "\t"])
@pytest.mark.parametrize("name", FAST | CAREFUL)
def test_both_readers_agree(read_bytes, monkeypatch, name, mark):
    data = table((FAST | CAREFUL)[name], mark)
    expected = read_bytes(data, header=True)
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)
    found = read_bytes(data, header=True)
    assert (found.names, found.notes, found.lines.tolist()) == (expected.names, expected.notes, expected.lines.tolist())
    for one, other in zip(found.columns, expected.columns, strict=True):
        assert np.array_equal(one.numbers, other.numbers, equal_nan=True)
        assert np.array_equal(one.missing, other.missing)
        assert (one.numeric, one.unit, one.categories[1]) == (other.numeric, other.unit, other.categories[1])
    assert bool(found.columns[1].pieces) == (name in CAREFUL)
