"""An X server with nothing on it, and a keyboard, a mouse and a camera for the windows that open there."""

import contextlib
import itertools
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from sandbox import Sandbox, wait_for

Point = tuple[float, float]
"""As shares of a window's width and height."""

_BETWEEN_KEYS = 0.5  # nothing tells when a window has dealt with one
_numbers = itertools.count(1)


class Screen:
    """Windows go by a regular expression for their title."""

    def __init__(self, display: str, pictures: Path | None) -> None:
        self._variables, self._pictures = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}, pictures

    def windows(self, title: str) -> list[str]:
        return self._xdotool("search", "--onlyvisible", "--name", title).split()

    def find(self, title: str) -> str:
        """The one in front, if there are several."""
        return wait_for(f"a window named “{title}”", lambda: self.windows(title))[-1]

    def press(self, title: str, *keys: str) -> None:
        # With no window manager, nothing else gives a window the keyboard.
        self._xdotool("windowfocus", self.find(title))
        for key in keys:
            time.sleep(_BETWEEN_KEYS)
            self._xdotool("key", key)

    def activate(self, title: str) -> None:
        """Wine passes the keyboard from one program to another only on a click."""
        self.drag(title, [(0.8, 0.02)])

    def move_to_corner(self, title: str) -> None:
        """A full window leaves room for a title bar, which nothing draws. After this Wine misplaces clicks."""
        self._xdotool("windowmove", self.find(title), "0", "0")

    def copy(self, text: str) -> None:
        """For pasting, since Chinese that xdotool types gets lost on a busy machine. xclip ends with the screen."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), env=self._variables, **quiet)

    def drag(self, title: str, points: Sequence[Point]) -> None:
        """Through one point, it is a click."""
        window = self.find(title)
        size = dict(line.split("=") for line in self._xdotool("getwindowgeometry", "--shell", window).split())
        for number, (x, y) in enumerate(points):
            place = round(x * int(size["WIDTH"])), round(y * int(size["HEIGHT"]))
            self._xdotool("mousemove", "--window", window, *map(str, place), "sleep", "0.1")
            if not number:
                self._xdotool("mousedown", "1")
        self._xdotool("mouseup", "1")

    def photograph(self, name: str) -> None:
        """Once the screen is still, unless it never is."""
        if not self._pictures:
            return
        self._pictures.mkdir(parents=True, exist_ok=True)
        before = b""
        for _attempt in range(8):
            time.sleep(_BETWEEN_KEYS)
            command = ["import", "-window", "root", "-strip", "png:-"]
            if (picture := subprocess.check_output(command, env=self._variables)) == before:
                break
            before = picture
        (self._pictures / f"{next(_numbers):02}-{name}.png").write_bytes(picture)

    def _xdotool(self, *arguments: str) -> str:
        return subprocess.run(["xdotool", *arguments], env=self._variables, capture_output=True, text=True).stdout


@contextlib.contextmanager
def virtual_screen(box: Sandbox, pictures: Path | None, size: str = "1366x768") -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        box.variables["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield Screen(box.variables["DISPLAY"], pictures)
        finally:
            del box.variables["DISPLAY"]
            server.terminate()
