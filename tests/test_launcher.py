"""main.py, run for real in a tiny project whose one dependency is a wheel made here."""

import ast
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import main as launcher

posix_only = pytest.mark.skipif(os.name != "posix", reason="Uses signals or shell scripts")

APP = """
import json, os, sys, time
def main(argv):
    if argv == ["fail"]:
        print("No such dataset.", file=sys.stderr)
        return 2
    print(json.dumps({"argv": argv, "cwd": os.getcwd(), "prefix": sys.prefix}), flush=True)
    if argv == ["wait"]:
        time.sleep(30)
    return 0
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "my project"
        (self.root / "bpsim").mkdir(parents=True)
        (self.root / "bpsim/__init__.py").touch()
        (self.root / "bpsim/cli.py").write_text(APP)
        shutil.copy(launcher.__file__, self.root)
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("CI", "PYTHON", "PIP_"))
        }
        self.environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri(), "DISPLAY": ""}
        self.require()

    def require(self, *requirements):
        text = f"[project]\ndependencies = {list(requirements)}\noptional-dependencies.test = ['pytest']"
        (self.root / "pyproject.toml").write_text(text)

    def publish(self, version):
        with zipfile.ZipFile(self.folder / f"tiny-{version}-py3-none-any.whl", "w") as wheel:
            info = f"tiny-{version}.dist-info"
            wheel.writestr("tiny.py", "")
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")

    def start(self, *arguments, output=subprocess.PIPE):
        command = [sys.executable, self.root / "main.py", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=output, stderr=output, text=True)

    def run(self, *arguments, output=subprocess.PIPE):
        process = self.start(*arguments, output=output)
        stdout, stderr = process.communicate(timeout=600)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def first_launches(tmp_path_factory):
    """Two launches at once, over what an interrupted install left. Shared, since making a venv takes seconds."""
    project = Project(tmp_path_factory.mktemp("first"))
    project.publish("1.0")
    project.require("tiny>=1")
    (project.root / ".venv/debris").mkdir(parents=True)
    (project.root / ".venv" / launcher.UNFINISHED.name).touch()
    launches = [project.start(), project.start()]
    return project, [launch.communicate(timeout=600) for launch in launches]


@pytest.fixture
def installed(project, first_launches):
    """A project whose .venv was made in another folder."""
    shutil.copytree(first_launches[0].root / ".venv", project.root / ".venv", symlinks=True)
    project.require("tiny>=1")
    return project


def test_two_launches_share_one_clean_install(first_launches):
    project, outputs = first_launches
    assert [Path(json.loads(stdout)["prefix"]) for stdout, _ in outputs] == [project.root / ".venv"] * 2
    assert sum("Successfully installed tiny" in stderr for _, stderr in outputs) == 1
    assert not (project.root / ".venv/debris").exists()


def test_a_sufficient_interpreter_is_used_as_it_is(project):
    project.require("pytest>=1", "absent; sys_platform == 'none'")
    assert json.loads(project.run().stdout)["prefix"] == sys.prefix
    assert not (project.root / ".venv").exists()


def test_arguments_folder_and_status_pass_through_a_moved_venv(installed):
    result = installed.run("two words", "--json")
    expected = {"argv": ["two words", "--json"], "cwd": str(installed.folder), "prefix": str(installed.root / ".venv")}
    assert (json.loads(result.stdout), result.stderr) == (expected, "")
    assert installed.run("fail").returncode == 2


@posix_only
def test_ctrl_c_reaches_the_app(installed):
    # A shell's background job ignores Ctrl+C, and its children would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = installed.start("wait")
    finally:
        signal.signal(signal.SIGINT, handler)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=10)
    assert process.returncode == 130


def test_changed_requirements_are_installed_and_a_failure_spoils_nothing(installed):
    installed.require("tiny>=2")
    failed = installed.run()
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "pip found no release" in failed.stderr
    installed.require("tiny>=1")
    assert installed.run().stderr == ""
    installed.require("tiny>=2")
    installed.publish("2.0")
    assert "Successfully installed tiny-2.0" in installed.run().stderr


def test_a_venv_that_lost_a_package_is_rebuilt(installed):
    module = next(installed.root.glob(".venv/**/site-packages/tiny.py"))
    module.unlink()
    installed.publish("1.0")
    assert installed.run().returncode == 0
    assert module.exists()


def test_an_unwritable_venv_is_explained(project):
    project.require("tiny")
    # Permissions would not stop root, but a file in the way does.
    (project.root / ".venv").touch()
    result = project.run()
    assert result.returncode == 1
    assert "copy it to one that you can write to" in result.stderr


def test_tests_are_found_from_another_folder(project):
    (project.root / "tests").mkdir()
    (project.root / "tests/test_it.py").write_text("def test_good(): pass\ndef test_bad(): assert False")
    (project.folder / "test_stray.py").write_text("def test_good(): assert False")
    project.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    result = project.run("--test", "-k", "good")
    assert result.returncode == 0
    assert "1 passed, 1 deselected" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a real dialog would open")
def test_an_error_gets_a_dialog_only_when_nobody_reads_the_output(project):
    shown = project.folder / "shown"
    zenity = project.folder / "zenity"
    zenity.write_text(f'#!/bin/sh\necho "$@" > "{shown}"')
    zenity.chmod(0o755)
    project.environment["PATH"] = str(project.folder)
    assert project.run("fail").stderr == "No such dataset.\n"
    assert not shown.exists()
    assert project.run("fail", output=subprocess.DEVNULL).returncode == 2
    deadline = time.monotonic() + 5
    while not shown.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert "No such dataset." in shown.read_text()


@pytest.mark.parametrize(
    ("version", "acceptable"), [("6.7.3", False), ("6.8", True), ("6.9.1", False), ("6.10.0.post1", True), ("7", False)]
)
def test_versions_are_compared_as_numbers(tmp_path, version, acceptable):
    (tmp_path / f"some_name-{version}.dist-info").mkdir()
    assert launcher.satisfied(["Some-Name>=6.8.0,!=6.9.1,<7"], [str(tmp_path)]) == acceptable


def test_the_real_requirements_keep_to_what_the_launcher_can_read():
    project = tomllib.loads((launcher.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in project["dependencies"] + project["optional-dependencies"]["test"]:
        wanted, _, marker = requirement.partition(";")
        assert re.fullmatch(r"[\w.-]+(([<>=!]=|<)[\d.]+,?)*", wanted)
        assert launcher.applies(marker) in (True, False)


@pytest.mark.parametrize(
    ("system", "machine", "accepted"),
    [("linux", "x86_64", ["0.62.1", "0.63.0"]), ("darwin", "x86_64", ["0.62.1"])],
)
def test_numba_is_held_to_the_releases_that_work(tmp_path, monkeypatch, system, machine, accepted):
    wanted = [each for each in launcher.read_requirements(testing=False) if each.startswith("numba")]
    versions = ["0.61.2", "0.62.1", "0.63.0", "0.99.0"]
    for version in versions:
        (tmp_path / version / f"numba-{version}.dist-info").mkdir(parents=True)
    monkeypatch.setattr(launcher, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(machine=machine), raising=False)
    assert [version for version in versions if launcher.satisfied(wanted, [str(tmp_path / version)])] == accepted


def test_an_old_python_can_parse_the_launcher():
    source = Path(launcher.__file__).read_text(encoding="utf-8")
    assert ast.parse(source, feature_version=(3, 6)).body
    assert "__future__" not in source


@pytest.mark.parametrize(("python", "accepted"), [("3.11", False), ("3.13", False), ("3.14", True)])
def test_windows_keeps_to_the_tested_qt_while_python_allows(tmp_path, monkeypatch, python, accepted):
    wanted = [each for each in launcher.read_requirements(testing=False) if each.startswith("PySide6")]
    (tmp_path / "pyside6_essentials-6.12.1.dist-info").mkdir()
    monkeypatch.setattr(launcher, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(launcher, "PYTHON_VERSION", python)
    assert launcher.satisfied(wanted, [str(tmp_path)]) == accepted


def test_the_versions_tested_on_windows_meet_the_requirements(tmp_path, monkeypatch):
    listed = (launcher.ROOT / "resources/packaging/versions.txt").read_text(encoding="utf-8")
    for name, version in re.findall(r"^([\w-]+)==(.+)$", listed, re.MULTILINE):
        (tmp_path / f"{launcher.canonical(name)}-{version}.dist-info").mkdir()
    monkeypatch.setattr(launcher, "sys", SimpleNamespace(platform="win32"))
    assert launcher.satisfied(launcher.read_requirements(testing=True), [str(tmp_path)])


def test_a_path_too_long_for_windows_is_explained():
    hint = "HINT: This error might have occurred since this system does not have Windows Long Path support enabled."
    assert "too long for Windows" in launcher.explain(hint)
