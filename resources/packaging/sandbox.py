"""A copy of the app as on a lecturer's machine: its folder is read-only, the home is new, and there is no Python."""

import gettext
import os
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from sample_files import write_samples

Found = TypeVar("Found")

_NOBODY = 65534


def expect(holds: object, complaint: str) -> None:
    if not holds:
        raise AssertionError(complaint)


def wait_for(what: str, look: Callable[[], Found], seconds: float = 90) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        expect(time.monotonic() < deadline, f"waited {seconds} s for {what}")
        time.sleep(0.3)
    return found


def run_steps(steps: Iterable[Callable[..., None]], *arguments: object) -> int:
    """Returns how many failed."""
    failures = 0
    for step in steps:
        try:
            step(*arguments)
            verdict = "ok"
        except Exception as failure:  # the later steps still have something to say
            verdict, failures = f"FAILED: {type(failure).__name__}: {failure}", failures + 1
        print(f"{step.__name__.replace('_', ' ')}: {verdict}", flush=True)
    return failures


def report_text(file: Path) -> str:
    with zipfile.ZipFile(file) as report:
        expect(any(name.startswith("word/media/") for name in report.namelist()), f"{file.name} has no figures")
        return report.read("word/document.xml").decode()


class Sandbox:
    language = "en"

    def __init__(self, app: Path, scratch: Path) -> None:
        self.app, self.home = scratch / "教学 apps" / app.name, scratch / "home"
        self.work = self.home / "work"
        shutil.copytree(app, self.app, symlinks=True)
        write_samples(self.work)
        self.program = self.app / {"win32": "bpsim-cli.exe", "darwin": "Contents/MacOS/bpsim"}.get(
            sys.platform, "bpsim"
        )
        self.variables = {"HOME": str(self.home), "PATH": str(scratch / "nothing"), "LANG": "C.UTF-8"}
        self._account: dict[str, Any] = {}
        if sys.platform == "win32":  # which finds its folders by account, not by variable
            kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA")}
            self.variables |= kept | {"BPSIM_KERNEL_CACHE": str(self.home / "kernels")}
            return
        subprocess.run(["chmod", "-R", "a-w,a+rX", self.app.parent], check=True)
        if os.getuid() == 0:  # root could write there all the same
            scratch.chmod(0o755)
            subprocess.run(["chown", "-R", f"{_NOBODY}:{_NOBODY}", self.home], check=True)
            self._account = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}

    def says(self, text: str) -> str:
        """The app's own words for it, in this machine's language."""
        catalogues = next(self.app.rglob("bpsim.mo")).parents[2]
        return gettext.translation("bpsim", catalogues, [self.language], fallback=True).gettext(text)

    def typed(self, file: Path) -> str:
        """The path as the app knows it."""
        return str(file)

    def start(self, *arguments: str, folder: Path | None = None) -> subprocess.Popen[str]:
        return self._spawn([self.program, *arguments], folder, subprocess.PIPE)

    def start_window(self, *arguments: str) -> subprocess.Popen[str]:
        """As the desktop does: from another folder, and with no terminal."""
        return self._spawn([self.program, *arguments], self.home, subprocess.DEVNULL)

    def double_click(self, project: Path) -> subprocess.Popen[str]:
        return self.start_window(str(project))

    def kill(self, process: subprocess.Popen[str]) -> None:
        process.kill()

    def _spawn(self, command: list[Any], folder: Path | None, output: int) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=folder or self.work,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            encoding="utf-8",
            errors="replace",
            **self._account,
        )

    def run(self, command: str, folder: Path | None = None, status: int = 0) -> str:
        """Its standard output, or its message if it is meant to fail."""
        process = self.start(*command.split(), folder=folder)
        output, errors = process.communicate()
        expect(process.returncode == status and "Traceback" not in errors, f"bpsim {command}\n{output}{errors}")
        return errors if status else output

    def compiled(self) -> dict[Path, int]:
        """The files of the compiled engine, and when each was written."""
        return {file: file.stat().st_mtime_ns for file in self.home.rglob("*.double")}
