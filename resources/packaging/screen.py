"""An X server with nothing on it, and a keyboard for the windows that open there."""

import contextlib
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from sandbox import Sandbox, wait_for


class Screen:
    """Windows go by a regular expression for their title."""

    def __init__(self, display: str) -> None:
        self._variables = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def find(self, title: str) -> str:
        search = ("search", "--onlyvisible", "--limit", "1", "--name", title)
        return wait_for(f"a window named “{title}”", lambda: self._xdotool(*search))

    def press(self, title: str, *keys: str) -> None:
        # With no window manager, nothing else gives a window the keyboard.
        self._xdotool("windowfocus", "--sync", self.find(title))
        for key in keys:
            time.sleep(0.7)
            self._xdotool("key", key)

    def choose_file(self, key: str, title: str, file: Path) -> None:
        self.press(". bpsim$", key)
        self.press(title, "ctrl+a")
        self._xdotool("type", str(file))
        time.sleep(0.7)
        self._xdotool("key", "Return")

    def _xdotool(self, *arguments: str) -> str:
        return subprocess.run(
            ["xdotool", *arguments], env=self._variables, capture_output=True, text=True
        ).stdout.strip()


@contextlib.contextmanager
def virtual_screen(box: Sandbox) -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        box.variables["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield Screen(box.variables["DISPLAY"])
        finally:
            del box.variables["DISPLAY"]
            server.terminate()
