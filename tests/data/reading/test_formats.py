"""Workbooks, .mat, ARFF and FANN."""

import datetime

import numpy as np
import pytest
import scipy.sparse

from bpsim.data.reading import ReadOptions, guess_columns, read_file
from bpsim.errors import InputError
from tests.data.reading.files import mat, ods, read, values, xls, xlsx, zipped

SHEETS = {
    "Cover": [["Results"], ["Author", "the lab"]],
    "Empty": [],
    "数据": [[], [None, "Run 2"], [], [None, "x", "y"], [None, 1.234, 1], [None, "oops", 2], [None, "2,5", None]],
    "More": [["a", "b"], [1, 2]],
}
X, Y = np.arange(12.0).reshape(3, 4), np.array([[5.0, 6, 7, 9]])


def targets(grid):
    return [name for name, guess in zip(grid.names, guess_columns(grid), strict=True) if guess.role == "target"]


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_workbooks(read_bytes, write):
    data = write(SHEETS)
    grid = read_bytes(data)
    assert (grid.options.sheet, grid.sheets, grid.options.separator) == ("数据", tuple(SHEETS), None)
    assert (grid.names, values(grid)) == (("x", "y"), [[1.234, 1], ["oops", 2], [2.5, None]])
    assert "cell B6, column 'x', 'oops'" in grid.notes[-1]
    assert values(read_bytes(data, sheet="More")) == values(read_bytes(data, sheet="4")) == [[1, 2]]
    with pytest.raises(InputError, match=r"no sheet 'Less'. Its sheets are: Cover"):
        read_bytes(data, sheet="Less")
    with pytest.raises(InputError, match="damaged"):
        read_bytes(data[: len(data) // 2])


def test_dates_truth_values_and_errors_in_a_sheet(read_bytes):
    rows = [[datetime.date(2024, 1, day), day > 1, cell] for day, cell in ((1, 0.5), (2, "#DIV/0!"), (3, 2))]
    grid = read_bytes(xlsx({"Sheet": [["day", "on", "y"], *rows]}))
    assert (grid.cells(0, 1), grid.cells(1, 2), grid.missing(2).tolist()) == (
        ["2024-01-01"],
        ["FALSE", "TRUE"],
        [0, 1, 0],
    )


@pytest.mark.parametrize(("part", "message"), [("cats/1.png", "Unpack it first"), ("x.npy", "NumPy file")])
def test_another_kind_of_zip_is_refused(read_bytes, part, message):
    with pytest.raises(InputError, match=message):
        read_bytes(zipped({part: "1,2"}))


@pytest.mark.parametrize("options", [{}, {"do_compression": True}, {"format": "4"}])
@pytest.mark.parametrize(("x", "y", "way"), [(X, Y, "columns"), (X.T, Y.T, "rows"), (X.T, Y, "rows")])
def test_matlab_inputs_and_targets(read_bytes, options, x, y, way):
    grid = read_bytes(mat({"T_test": y + 1, "T": y, "P_test": x + 1, "P": x, "eta": 0.1}, **options))
    assert grid.options == ReadOptions(variables=("P", "T"), samples_in=way, test_variables=("P_test", "T_test"))
    rows = np.vstack([X, Y]).T
    assert (values(grid), targets(grid), grid.test_rows) == (np.vstack([rows, rows + 1]).tolist(), ["T"], len(rows))


def test_matlab_choices(read_bytes):
    data = mat({"a": X, "b": Y, "c": np.ones((2, 7))})
    assert values(read_bytes(data, variables=("a",), samples_in="rows")) == X.tolist()
    assert targets(read_bytes(data, variables=("b", "a"))) == ["a1", "a2", "a3"]
    with pytest.raises(InputError, match=r"same number of samples: a \(3×4\), c \(2×7\)"):
        read_bytes(data, variables=("a", "c"))
    with pytest.raises(InputError, match=r"no matrix 'd'. Its matrices are: a, b, c"):
        read_bytes(data, variables=("d",))


def test_matlab_labels_structures_and_sparse_matrices(read_bytes):
    labels = np.array(["b", "a", "b", "甲"], object)
    grid = read_bytes(mat({"set": {"meas": scipy.sparse.csc_array(X.T), "species": labels}}))
    assert (values(grid)[3], targets(grid)) == ([3, 7, 11, "甲"], ["set.species"])
    assert read_bytes(mat({"y": Y, "x2": X[1], "x1": X[0]})).names == ("x1", "x2", "y")
    assert read_bytes(mat({"NIR": np.ones((12, 30)), "octane": np.ones((12, 1))})).rows == 12


def test_matlab_refusals(read_bytes):
    with pytest.raises(InputError, match="save it with -v7"):
        read_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400))
    with pytest.raises(InputError, match="no matrix of real numbers"):
        read_bytes(mat({"n": 3, "cube": np.ones((2, 2, 2)), "z": X * 1j}))


ARFF = """% comment
@RELATION 'a b'
@attribute class {1, 2}
@attribute 'dry mass' REAL
@attribute 颜色{'红, 深', it\\s}
@data
1, 2.5, '红, 深' % checked
2,?,'it\\'s', {3}
% comment
{1 4}
"""


def test_arff():
    grid = read(ARFF)
    assert grid.names == ("class", "dry mass", "颜色")
    assert values(grid) == [[1, 2.5, "红, 深"], [2, None, "it's"], [1, 4, "红, 深"]]
    assert ([guess.kind for guess in guess_columns(grid)], targets(grid)) == (
        ["category", "number", "category"],
        ["class"],
    )
    for wrong, message in [(ARFF + "1,2\n", "Line 11 does not"), (ARFF.replace("REAL", "relational"), "Line 4 should")]:
        with pytest.raises(InputError, match=message):
            read(wrong)


def test_fann():
    grid = read("2 1 2\n0.5\n1 2\n\n1.5\n3 4\n")
    assert (values(grid), targets(grid)) == ([[0.5, 1, 2], [1.5, 3, 4]], ["y1", "y2"])
    assert read("4 2 1\n1 2 3\n4 5 6\n").rows == 3  # a table that starts with three whole numbers
    with pytest.raises(InputError, match="promises 3 samples, but it has 2"):
        read("3 2 1\n0 0\n0\n0 1\n1\n")
    with pytest.raises(InputError, match="line 4 should have 2 inputs and 1 targets"):
        read("2 2 1\n0 0\n0\n0 1\n")


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(InputError, match=f"Cannot read {path.name}"):
            read_file(path)
