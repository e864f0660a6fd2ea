"""Apple's Accelerate reads its number of threads from the environment, so that must be set before it is loaded."""

import os
import subprocess
import sys

import pytest

from bpsim.paths import PACKAGE

_WATCH = """
import os, sys
def watch(event, details):
    if event == "import" and details[0] == {module!r}:
        print(os.environ.get("VECLIB_MAXIMUM_THREADS"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
"""


@pytest.mark.parametrize(
    ("module", "code"),
    [
        ("numpy", "from bpsim.cli import main; main(['train', '--dataset', 'xor'])"),
        ("scipy", "import bpsim; bpsim.run_experiment(dataset='xor', method='lm')"),
    ],
)
def test_accelerate_is_limited_before_it_loads(module, code):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("VECLIB")}
    command = [sys.executable, "-c", _WATCH.format(module=module) + code]
    assert subprocess.check_output(command, cwd=PACKAGE.parent, env=environment).split() == [b"1"]
