"""Wine has no ICU, so another of Windows' libraries stands in for it, and one of Python's for Anaconda's copy."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bpsim.paths import PACKAGE

_WHICH = """
import _winapi, ctypes, os, sys
from bpsim.windows_icu import load_from_system
os.add_dll_directory(sys.argv[1])
if sys.argv[2] == "True":
    load_from_system("msimg32.dll")
print(os.path.basename(os.path.dirname(_winapi.GetModuleFileName(ctypes.CDLL("msimg32.dll")._handle))).lower())
"""


@pytest.mark.skipif(sys.platform != "win32", reason="It is about how Windows finds libraries")
@pytest.mark.parametrize(("early", "folder"), [(False, "bin"), (True, "system32")])
def test_a_library_that_is_loaded_early_wins_over_a_namesake(tmp_path, early, folder):
    (tmp_path / "bin").mkdir()
    shutil.copy(Path(sys.base_prefix, "vcruntime140.dll"), tmp_path / "bin/msimg32.dll")
    command = [sys.executable, "-c", _WHICH, tmp_path / "bin", str(early)]
    assert subprocess.check_output(command, cwd=PACKAGE.parent, text=True).strip() == folder
