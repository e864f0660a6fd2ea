"""What the scripts draw, read back from the figure. It needs matplotlib, and for Octave gnuplot and Ghostscript."""

import runpy
import shutil

import numpy as np
import pytest

from bpsim.data.column import Column
from bpsim.data.dataset import Dataset
from bpsim.data.table import Table
from tests.export.exported import OWN_DATA, exported, run_matlab, run_numpy, run_octave, trained

_NAMED = Dataset(np.arange(9.0)[:, None], np.sin(np.arange(9.0))[:, None], target_names=('$\\x$ `echo` "a_b"',))
CASES = OWN_DATA | {"odd name": {"table": Table.from_dataset("own", _NAMED)}}


def expected_lines(session):
    """The error curve, then the true and the predicted values of each target."""
    end = session.snapshot()
    data, rows = end.problem.dataset, np.concatenate(end.problem.split)
    outputs = 1.0 * (end.outputs > 0.5) if data.classes else end.outputs
    pairs = zip(data.targets[rows].T, outputs[rows].T, strict=True)
    return [session.run.curve.first[:, 0], *(line for pair in pairs for line in pair)]


@pytest.mark.parametrize("name", CASES)
@pytest.mark.filterwarnings("ignore:.*(non-interactive|missing from):UserWarning")
def test_numpy_draws_the_run(name, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib").use("Agg")
    monkeypatch.chdir(tmp_path)
    session = trained(**CASES[name] | {"epochs": 4})
    plt = runpy.run_path(str(path := exported("numpy", session.run.record(), tmp_path)))["plt"]
    lines = [line.get_ydata() for axes in plt.gcf().axes for line in axes.lines]
    plt.close()
    for found, expected in zip(lines, expected_lines(session), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-8)
    assert (tmp_path / f"{path.stem}_result.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(not (shutil.which("gnuplot") and shutil.which("gs")), reason="needs gnuplot and Ghostscript")
@pytest.mark.parametrize("name", ["logarithm", "rare class", "odd name"])
def test_octave_draws_the_run(name, tmp_path):
    session = trained(**CASES[name] | {"epochs": 4})
    read_back = """
    for each = flipud(findobj(gcf, 'type', 'axes', '-not', 'tag', 'legend'))'
        for drawn = flipud(findobj(each, 'type', 'line', '-not', 'linestyle', ':'))'
            printf('line%s\\n', sprintf(' %.17g', get(drawn, 'ydata')));
        end
    end"""
    path = exported("matlab", session.run.record(), tmp_path)
    printed = run_octave(path, "set(0, 'defaultfigurevisible', 'off');", read_back + "\n").printed
    lines = [np.array(line.split()[1:], float) for line in printed.splitlines() if line.startswith("line ")]
    curve, *values = expected_lines(session)
    first_class = bool(session.experiment.problem.dataset.classes)  # MATLAB counts from 1
    for found, expected in zip(lines, [curve, *(each + first_class for each in values)], strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-8)
    assert (tmp_path / f"{path.stem}_result.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("run", "words"), [(run_numpy, "install matplotlib"), (run_matlab, "could not be drawn")])
def test_without_graphics_a_script_says_so(run, words, tmp_path):
    assert words in run(trained(lesson="xor", epochs=1).run.record(), tmp_path).printed


def test_a_series_that_is_newest_first_is_plotted_in_order_of_time(tmp_path):
    years = np.arange(2020.0, 2000, -1)
    columns = Column("year", "number", "input", years), Column("y", "number", "target", years**0.5)
    table = Table("years", columns, time=0)
    session = trained(table=table, lags=0, split="ordered", test=5, epochs=1)
    printed = run_octave(exported("matlab", session.run.record(), tmp_path), after="printf('%d ', truth .^ 2 - 2000);")
    np.testing.assert_allclose(np.array(printed.printed.splitlines()[-1].split(), float), np.arange(1, 21), atol=1e-4)
