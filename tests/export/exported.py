"""Runs to export, and ways to run what is exported."""

import contextlib
import io
import json
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bpsim.data.column import Column
from bpsim.data.dataset import Dataset
from bpsim.data.table import Table
from bpsim.engine.trainer import END
from bpsim.export.formats import FORMATS
from bpsim.export.saving import save_text
from tests.lab.session.sessions import started

ODD_NAMES = (
    "=1+1",
    "<b>x</b>",
    'it\'s "so"',
    "back\\slash\\n\\",
    "100% %d %s\n%{",
    "\"\"\"'''",
    "花瓣 长度",
    "a\nb\rc\r\nd",
    "a\u2028b\x85c\td\x1a",
    "$eta ${x} {0} ... #",
    "'); disp(1); ('",
    "@SUM(A1);=2+2",
    "x\r=1+1",
)

_REPORT = """
hex = @(texts) cellfun(@(text) sprintf('%02x', double(text)), texts, 'UniformOutput', false);
if !exist('errors', 'var'), errors = []; end
if !exist('classes', 'var'), classes = {}; end
printf('\\n@@@\\n');
for each = [W, {outputs, errors}], printf('%.17g ', each{1}'); printf('\\n'); end
for each = {{data_name}, input_names, target_names, classes}, printf('%s\\n', strjoin(hex(each{1}), ' ')); end
"""


def trained(until=END, **settings):
    session = started(**settings)
    session.run.run_to(until)
    return session


def odd_table():
    """Odd text in the table's name, in the names of columns, in an input's categories and in the classes."""
    random, rows = np.random.default_rng(0), 2 * len(ODD_NAMES)
    kinds = np.arange(rows) % len(ODD_NAMES) * 1.0
    columns = (
        *(Column(name, "number", "input", random.normal(size=rows)) for name in ODD_NAMES),
        Column("-kind", "category", "input", kinds[::-1].copy(), ODD_NAMES),
        Column("+class", "category", "target", kinds, ODD_NAMES),
    )
    return Table("\n".join(ODD_NAMES), columns)


def _own(inputs, targets, **more):
    return Table.from_dataset("own", Dataset(inputs, targets, **more))


_X = np.random.default_rng(1).normal(size=(60, 3))
_Y = np.column_stack([np.exp(_X[:, 0] + np.sin(_X[:, 1])), 5 + _X[:, 2] ** 2])
_GAPPY = np.where(np.arange(180).reshape(60, 3) % 17 == 0, np.nan, _X)
OWN_DATA = {
    "gaps": {"table": _own(_GAPPY, _Y), "scale_targets": "standard"},
    "logarithm": {"table": _own(_X, _Y), "scale_targets": "log"},
    "lags": {
        "table": _own(_X[:, :1], 10 + np.arange(60.0)[:, None] / 9 + np.sin(np.arange(60.0))[:, None] + _X[:, 1:2] / 5),
        "lags": 3,
    },
    "given test rows": {"table": replace(_own(_X, _Y), test_rows=11)},
    "rare class": {"table": _own(_X, 1.0 * (_X[:, :1] > 1), classes=("usual", "罕见")), "balance": True},
}
"""Tables with the defaults that users' data gets."""


def exported(kind, record, folder):
    path = folder / (FORMATS[kind].stem + FORMATS[kind].suffix)
    save_text(str(path), FORMATS[kind].write(record), encoding=FORMATS[kind].encoding)
    return path


def run_python(path):
    """Its variables, and what it printed, where there is no matplotlib."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, np.errstate(), pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib", None)
        return runpy.run_path(str(path), run_name="__main__"), printed.getvalue()


def run_numpy(record, folder):
    path = exported("numpy", record, folder)
    found, printed = run_python(path)
    names = [[found["data_name"]], found["input_names"], found["target_names"], found.get("classes", [])]
    numbers = {"weights": found["W"], "outputs": found["outputs"], "errors": found.get("errors", [])}
    return SimpleNamespace(**numbers, names=names, printed=printed, source=path.read_text(encoding="utf-8"))


def run_matlab(record, folder):
    return run_octave(exported("matlab", record, folder))


def run_octave(path, before="function figure(varargin), error('no graphics'); end;", after=""):
    """By default `figure` is hidden and fails, as it does where there are no graphics."""
    folder = path.parent
    if not shutil.which("octave-cli"):
        pytest.skip("GNU Octave is not installed")
    # The script itself must keep to what MATLAB has too.
    strict = f"warning('error', 'Octave:language-extension'); __parse_file__({json.dumps(path.name)});"
    code = f"{strict} warning('off', 'Octave:language-extension'); {before} {path.stem}; {after} {_REPORT}"
    done = subprocess.run(["octave-cli", "-qfH", "--eval", code], cwd=folder, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    printed, report = done.stdout.decode().split("\n@@@\n")
    lines = report.splitlines()
    *weights, outputs, errors = (np.array(line.split(), float) for line in lines[:-4])
    names = [[bytes.fromhex(name).decode() for name in line.split()] for line in lines[-4:]]
    source = path.read_text(encoding="utf-8")
    return SimpleNamespace(weights=weights, outputs=outputs, errors=errors, names=names, printed=printed, source=source)
