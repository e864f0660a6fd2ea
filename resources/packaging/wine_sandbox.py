"""A student's Windows under Wine: Chinese, with a Chinese user name that has a space, and no Python."""

import configparser
import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath
from typing import Any

from build import PROJECT
from sample_files import write_samples
from sandbox import Sandbox, expect

CLASSES = r"HKEY_CURRENT_USER\Software\Classes"

_USER = "张 三"
_FONT_LINKS = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\FontLink\SystemLink"
# A new Windows lacks these, and Wine's own would hide that the app did not bring them.
_NOT_IN_WINDOWS = ("vcruntime140*", "msvcp140*", "concrt140*", "vcomp140*")


def wine_run(root: Path, prefix: str, *options: str | Path) -> list[str]:
    """The start of a command."""
    return ["bash", str(PROJECT / ".ci" / "wine-run"), str(root), "--prefix", prefix, *map(str, options)]


class WineSandbox(Sandbox):
    language = "zh"

    def __init__(self, root: Path, prefix: str) -> None:
        """`root` is a folder that .ci/wine-setup has filled. Nothing is installed yet."""
        self._root, self._prefix, self.drive = root, prefix, root / "prefixes" / prefix / "drive_c"
        self.variables, self._account = dict(os.environ), {}
        shutil.rmtree(self.drive.parent, ignore_errors=True)
        self.home = self.drive / "users" / _USER
        self.work, self.settings = self.home / "Documents" / "神经网络 作业", self.home / "AppData/Local/bpsim"
        self.app = self.installed = self.home / "AppData/Local/Programs/bpsim"
        self.link = self.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/bpsim.lnk"
        self.process_log = self.drive.parent / "processes.log"
        """Wine's note of every process that a double click led to."""
        self._session: subprocess.Popen[bytes] | None = None

    def set_up(self) -> None:
        self.boot()
        for pattern in _NOT_IN_WINDOWS:
            for library in (self.drive / "windows/system32").glob(pattern):
                library.unlink()
        # Wine looks for Chinese in Windows' own fonts, and would show boxes in its messages.
        noto = "NotoSansCJK-Regular.ttc,Noto Sans CJK SC"
        self.wine("reg", "add", _FONT_LINKS, "/v", "Tahoma", "/t", "REG_MULTI_SZ", "/d", noto, "/f")
        write_samples(self.work)

    def boot(self) -> None:
        """On the present screen. An idle prompt keeps Wine from starting anew for every command."""
        self.shut_down()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # rundll32 brings up the desktop, which would otherwise hold on to the output of the first window.
        command = self._command(self.home, "cmd", "/k", "start /wait rundll32 & echo ready")
        self._session = subprocess.Popen(command, env=self.variables, **pipes)
        expect(b"ready" in self._session.stdout.readline(), "Wine did not start")

    def shut_down(self) -> None:
        if self._session:
            subprocess.run([*wine_run(self._root, self._prefix), "wineserver", "-k"], env=self.variables)
            self._session.communicate()
            self._session = None

    def typed(self, file: Path) -> str:
        return str(PureWindowsPath("C:/", file.relative_to(self.drive)))

    def wine(self, *arguments: str, status: int = 0) -> str:
        process = self._spawn(self._command(self.home, *arguments), self._root, subprocess.PIPE)
        output, errors = process.communicate()
        expect(process.returncode == status, f"{arguments} ended with status {process.returncode}: {output}{errors}")
        return output

    def registry(self, key: str) -> dict[str, dict[str, str]]:
        """The values of a key and of those under it, by the rest of their path. The unnamed value is @."""
        file = self.drive / "exported.reg"
        file.unlink(missing_ok=True)
        self._spawn(
            self._command(self.home, "reg", "export", key, self.typed(file)), self._root, subprocess.PIPE
        ).communicate()
        keys = configparser.RawConfigParser(delimiters="=")
        keys.optionxform = lambda name: name.strip('"')
        keys.read_string(file.read_text(encoding="utf-16").partition("\n")[2] if file.exists() else "")
        return {
            path.removeprefix(key): {name: _unquoted(value) for name, value in keys[path].items()}
            for path in keys.sections()
        }

    def start(self, *arguments: str, folder: Path | None = None) -> subprocess.Popen[str]:
        command = self._command(folder or self.work, self.typed(self.app / "bpsim-cli.exe"), *arguments)
        return self._spawn(command, self._root, subprocess.PIPE)

    def start_window(self, *arguments: str) -> subprocess.Popen[str]:
        from_the_menu = self.app == self.installed and not arguments
        return self.double_click(self.link if from_the_menu else self.app / "bpsim.exe", *arguments)

    def double_click(self, file: Path, *arguments: str) -> subprocess.Popen[str]:
        """`start` asks the shell to open it, as Explorer does."""
        if file.suffix == ".bpsim":  # Windows shows the user's file types in HKCR, and Wine does not
            for key in (file.suffix, self.registry(rf"{CLASSES}\{file.suffix}")[""]["@"]):
                self.wine("reg", "copy", rf"{CLASSES}\{key}", rf"HKCR\{key}", "/s", "/f")
        # Wine gives no exit status through a link. The command still lasts as long as the program holds its output.
        start = ["start"] if file == self.link else ["start", "/wait"]
        command = self._command(self.home, *start, self.typed(file), *arguments, debug="-all,trace+process")
        with self.process_log.open("ab") as log:
            return self._spawn(command, self._root, log.fileno())

    def kill(self, process: subprocess.Popen[str]) -> None:
        self.boot()

    def _command(self, folder: Path, *arguments: str, debug: str = "-all") -> list[Any]:
        options = ["--user", _USER, "--locale", "zh_CN", "--no-python", "--env", f"WINEDEBUG={debug}"]
        inside = ["env", f"--chdir=/{folder.relative_to(self._root)}"] if folder.exists() else []
        return [*wine_run(self._root, self._prefix, *options), *inside, "wine", *arguments]


def _unquoted(value: str) -> str:
    return value.removeprefix('"').removesuffix('"').replace('\\"', '"').replace("\\\\", "\\")
