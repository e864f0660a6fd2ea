"""The compiled kernels, and the name of their arithmetic, belong to the sources and not to where they are."""

import os
import shutil
import subprocess
import sys

from bpsim.engine.job_record import DOUBLE
from bpsim.engine.runtime.compiled import load_kernels
from bpsim.engine.runtime.kernel_cache import CACHE_VARIABLE, arithmetic_id, code_file
from bpsim.paths import PACKAGE, resource

_REPORT = """
import platform
platform.node = lambda: "another-name"
from bpsim.engine.runtime.kernel_cache import arithmetic_id, is_compiled
print(arithmetic_id(), is_compiled())
"""
_USE = """
import sys, bpsim
print(bpsim.Network.from_weights([[[1, 2]]], "purelin").predict([3]).item(), "numba" in sys.modules)
"""


def _moved(folder):
    shutil.copytree(PACKAGE, folder / "bpsim", copy_function=shutil.copy)
    shutil.copytree(resource("translations"), folder / "resources" / "translations")
    return folder


def _printed(folder, code):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=environment, text=True).split()


def test_moving_the_folder_or_renaming_the_machine_changes_nothing(tmp_path):
    load_kernels()
    assert _printed(_moved(tmp_path), _REPORT + _USE) == [arithmetic_id(), "True", "7.0", "False"]


def test_a_damaged_file_is_compiled_again(tmp_path, monkeypatch):
    load_kernels()
    code = code_file(DOUBLE).read_bytes()
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    code_file(DOUBLE).write_bytes(code[:5000])
    assert _printed(PACKAGE.parent, _USE) == ["7.0", "True"]
    assert _printed(PACKAGE.parent, _USE) == ["7.0", "False"]


def test_an_edit_to_any_kernel_is_another_arithmetic(tmp_path):
    with (_moved(tmp_path) / "bpsim/engine/kernels/simd/vector.py").open("a") as file:
        file.write("EDITED = True\n")
    name, compiled = _printed(tmp_path, _REPORT)
    assert name != arithmetic_id() and compiled == "False"


def test_a_cache_may_have_chinese_in_its_path(tmp_path, monkeypatch):
    load_kernels()
    code = code_file(DOUBLE).read_bytes()
    (folder := tmp_path / "张 三 ü").mkdir()
    monkeypatch.setenv(CACHE_VARIABLE, str(folder))
    code_file(DOUBLE).write_bytes(code)
    assert _printed(PACKAGE.parent, _USE) == ["7.0", "False"]


def test_the_engine_runs_where_its_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "file"))
    assert _printed(PACKAGE.parent, _USE) == ["7.0", "True"]
