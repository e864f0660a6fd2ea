#!/usr/bin/env python3
"""Start bpsim from this folder, first installing its dependencies into .venv if they are missing.

    python3 main.py [arguments of bpsim]
    python3 main.py --test [arguments of pytest]

The syntax stays within Python 3.6, so that an old Python gets as far as being told so. Modules that only set-up
needs are imported where they are used, because every launch pays for the imports at the top.
"""

import contextlib
import operator
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
LOCK = VENV / "bpsim-lock"
UNFINISHED = VENV / "bpsim-unfinished"
CONTENTS = VENV / "bpsim-contents"
RELAUNCHED = "BPSIM_RELAUNCHED"

COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, "!=": operator.ne, "<": operator.lt}
TK_DIALOG = """import sys, tkinter
window = tkinter.Tk()
window.title("Starting bpsim")
tkinter.Label(window, text=sys.argv[1], wraplength=640, justify="left", padx=24, pady=18).pack()
tkinter.Button(window, text="Close", command=window.destroy).pack(pady=12)
window.mainloop()"""
WINDOWS_DIALOG = "import ctypes, sys; ctypes.windll.user32.MessageBoxW(0, sys.argv[1], 'Starting bpsim', 0)"
MAC_DIALOG = 'on run argv\ndisplay dialog (item 1 of argv) with title "Starting bpsim" buttons "Close"\nend run'


class SetupError(Exception):
    """The message names the cause and the cure."""


def output_is_unseen() -> bool:
    """Whether output goes where a desktop sends it after a double-click, not to a terminal or a script."""

    def unseen(descriptor: int) -> bool:
        status = os.fstat(descriptor)
        sinks = [os.devnull, os.path.expanduser("~/.xsession-errors")] if sys.platform != "win32" else []
        in_journal = os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"
        return in_journal or any(os.path.exists(sink) and os.path.samestat(status, os.stat(sink)) for sink in sinks)

    return not os.environ.get("CI") and (sys.stdout is None or unseen(1)) and (sys.stderr is None or unseen(2))


def console_will_close() -> bool:
    """Whether Windows opened this console for us alone (and for py.exe), so that it vanishes when we end."""
    if sys.platform == "win32" and "PROMPT" not in os.environ and all(map(os.isatty, (0, 1, 2))):
        import ctypes

        return not os.environ.get("CI") and ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_uint * 4)(), 4) <= 2
    return False


def is_windowed() -> bool:
    """Whether this is pythonw, as from the Start menu. Windows would open a console for a python.exe that it starts."""
    return sys.platform == "win32" and sys.stdout is None


def say(text: str) -> None:
    if sys.stderr is not None:
        print(text, file=sys.stderr, flush=True)


def announce(text: str) -> "Callable[[], None]":
    """Say it, also in a dialog if nobody would see that, and return a function that closes the dialog.

    The dialog is a process of its own that may outlive this one, so nothing ever waits for a click.
    """
    say(text)
    if not output_is_unseen():
        return lambda: None
    import subprocess
    import textwrap

    wrapped = "\n".join(textwrap.fill(line, 100) for line in text.splitlines())
    for command in (
        [sys.executable, "-c", TK_DIALOG, text],
        [sys.executable, "-c", WINDOWS_DIALOG, text],
        ["osascript", "-e", MAC_DIALOG, text],
        ["zenity", "--info", "--no-markup", "--title=Starting bpsim", "--text=" + wrapped],
        ["kdialog", "--title", "Starting bpsim", "--msgbox", text],
        ["xmessage", "-center", "-title", "Starting bpsim", wrapped],
        ["notify-send", "Starting bpsim", text],
    ):
        try:
            dialog = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            if dialog.wait(timeout=1) == 0:
                break
        except subprocess.TimeoutExpired:
            return dialog.terminate
        except OSError:
            continue
    return lambda: None


def read_requirements(testing: bool) -> "list[str]":
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + (project["optional-dependencies"]["test"] if testing else [])


def applies(marker: str) -> bool:
    """Evaluate an environment marker. Those in pyproject.toml are also Python expressions."""
    machine = os.uname().machine if hasattr(os, "uname") else os.environ.get("PROCESSOR_ARCHITECTURE")
    names = {"sys_platform": sys.platform, "platform_machine": machine, "python_version": PYTHON_VERSION}
    return not marker or eval(marker, names)


def release(version: str) -> "list[int]":
    """The leading numbers of a version, padded so that 6.8 equals 6.8.0."""
    numbers = re.split(r"[^\d.]", version.strip())[0].split(".")
    return ([int(number) for number in numbers if number] + [0] * 4)[:4]


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name.strip()).lower()


def satisfied(requirements: "list[str]", folders: "list[str]") -> bool:
    """Whether the folders hold acceptable versions. Reads folder names, as importlib.metadata is slow to import."""
    installed = {}
    for folder in filter(os.path.isdir, reversed(folders)):
        with contextlib.suppress(OSError):
            for entry in os.listdir(folder):
                if entry.endswith((".dist-info", ".egg-info")):
                    name, _, version = entry.rpartition(".")[0].partition("-")
                    installed[canonical(name)] = release(version)
    for requirement in requirements:
        wanted, _, marker = requirement.partition(";")
        found = installed.get(canonical(re.split(r"[<>=!~\[]", wanted)[0]))
        limits = re.findall(r"([<>=!]=|<)([^,]+)", wanted)
        if applies(marker) and not (found and all(COMPARISONS[sign](found, release(v)) for sign, v in limits)):
            return False
    return True


def site_packages() -> "list[str]":
    return [str(path) for pattern in ("lib/*/site-packages", "Lib/site-packages") for path in VENV.glob(pattern)]


def venv_contents() -> "set[str]":
    """The interpreter behind .venv, and its packages by name alone, so that upgrading one is not damage."""
    names = {name for folder in site_packages() for name in os.listdir(folder) if "-" not in name}
    # On Windows the interpreter is not a link, and its own path would change when the folder is moved.
    return (names - {"__pycache__"}) | ({str(PYTHON.resolve())} if PYTHON.is_symlink() else set())


def venv_is_damaged() -> bool:
    """Whether an install was cut short, or the base Python or anything that was installed has gone."""
    try:
        home = re.findall(r"^home = (.*)", (VENV / "pyvenv.cfg").read_text(encoding="utf-8"), re.MULTILINE)
        recorded = set(CONTENTS.read_text(encoding="utf-8").splitlines()) if CONTENTS.exists() else set()
        intact = PYTHON.exists() and any(map(os.path.isdir, home)) and recorded <= venv_contents()
    except (OSError, ValueError):
        return True
    return not intact or UNFINISHED.exists()


def venv_is_complete(requirements: "list[str]") -> bool:
    return CONTENTS.exists() and satisfied(requirements, site_packages()) and not venv_is_damaged()


@contextlib.contextmanager
def setup_lock() -> "Iterator[list[int]]":
    """Let one launch set up at a time. Yields descriptors for children to inherit: pip may outlive a killed launch."""
    import time

    VENV.mkdir(exist_ok=True)
    with LOCK.open("a") as file:
        waiting = False
        while True:
            try:
                if sys.platform == "win32":
                    import msvcrt

                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                else:
                    import fcntl

                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except (BlockingIOError, PermissionError):
                if not waiting:
                    say("Waiting for another launch of bpsim to finish setting up.")
                waiting = True
                time.sleep(0.2)
        yield [] if sys.platform == "win32" else [file.fileno()]


def run_step(command: "list[str]", lock: "list[int]") -> "tuple[int, str]":
    """Return the status and output of a command, echoing it on stderr because stdout may be read as JSON."""
    import subprocess

    output = ""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        pass_fds=lock,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) if is_windowed() else 0,
    ) as step:
        for line in step.stdout or ():
            say(line.rstrip())
            output += line
    return step.returncode, output


def last_lines(output: str) -> str:
    return "\n".join(line[:300] for line in output.strip().splitlines()[-12:])


def explain(output: str) -> str:
    """The cause and cure of a failure of venv or pip."""
    if re.search(r"ensurepip is not|No module named '?(venv|ensurepip)", output):
        package = f"python{PYTHON_VERSION}-venv"
        return f"This Python lacks its venv or ensurepip module. On Debian or Ubuntu: sudo apt install {package}"
    if "No space left" in output:
        return "The disk is full. Free about 1 GB, then start bpsim again."
    if "Long Path" in output or "WinError 206" in output:
        return f"The paths in {ROOT} are too long for Windows. Move that folder to a place such as C:\\bpsim."
    if re.search(r"ConnectionError|ConnectTimeout|ReadTimeout|ProxyError|SSLError|connection broken", output):
        return "The packages could not be downloaded. Check the network connection and proxy, then start bpsim again."
    if "No matching distribution" in output:
        version = sys.version.split()[0]
        cure = "Check the network connection, or try another 64-bit Python, 3.11 or later."
        return f"pip found no release of a package for Python {version} on this machine. {cure}\n{last_lines(output)}"
    return f"Set-up failed. Delete {VENV} and start bpsim again.\n{last_lines(output)}"


def install(requirements: "list[str]", lock: "list[int]") -> None:
    import shutil

    pip = [str(PYTHON), "-I", "-m", "pip"]
    reusable = not venv_is_damaged() and os.access(PYTHON, os.X_OK) and run_step([*pip, "--version"], lock)[0] == 0
    UNFINISHED.touch()
    if not reusable:
        base_python = getattr(sys, "_base_executable", sys.executable)
        for entry in set(VENV.iterdir()) - {LOCK, UNFINISHED}:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        status, output = run_step([base_python, "-I", "-m", "venv", str(VENV)], lock)
        if status:
            raise SetupError(explain(output))
    options = ["--prefer-binary", "--no-input", "--disable-pip-version-check"]
    status, output = run_step([*pip, "install", *options, *requirements], lock)
    if status == 0:
        CONTENTS.write_text("\n".join(sorted(venv_contents())), encoding="utf-8")
    # If pip changed nothing, a .venv that worked must go on working, as it cannot be rebuilt offline.
    if status == 0 or "Installing collected packages" not in output:
        UNFINISHED.unlink()
    if status:
        raise SetupError(explain(output))


def set_up(requirements: "list[str]") -> None:
    close_dialog = announce(f"Setting up bpsim: installing its packages into {VENV}. This can take a few minutes.")
    try:
        with setup_lock() as lock:
            if not venv_is_complete(requirements):
                install(requirements, lock)
    except OSError as error:
        cure = "Free about 1 GB if the disk is full. If the folder is read-only, copy it to one that you can write to."
        raise SetupError(f"Cannot write to {VENV}: {error.strerror}. {cure}") from error
    finally:
        close_dialog()


def relaunch(python: str, arguments: "list[str]") -> int:
    """Run this file again in `python`, staying behind only if there may be an error to show."""
    command = [python, str(ROOT / "main.py"), *arguments]
    os.environ[RELAUNCHED] = "1"
    unseen = output_is_unseen()
    if not unseen and sys.platform != "win32":
        os.execv(python, command)
    import signal
    import subprocess
    import tempfile

    # A file, unlike sys.stderr, also catches what Qt prints as it aborts.
    holder = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") if unseen else None  # noqa: SIM115
    with holder or contextlib.nullcontext() as log:
        # With no stdout to inherit, the child would get a broken pipe.
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL if is_windowed() else None, stderr=log)
        for number in (signal.SIGINT, signal.SIGTERM):
            # Windows sends Ctrl+C to the child by itself.
            signal.signal(number, signal.SIG_IGN if sys.platform == "win32" else lambda n, _: child.send_signal(n))
        status = child.wait()
        status = 128 - status if status < 0 else status
        if log and status not in (0, 128 + signal.SIGINT, 128 + signal.SIGTERM):
            log.seek(0)
            announce(f"bpsim stopped with exit status {status}.\n\n{last_lines(log.read())}")
    return status


def run_here(arguments: "list[str]") -> int:
    # Subprocesses, such as the one that compiles the kernels, have to find the source too.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    if arguments[:1] == ["--test"]:
        import pytest

        # With no path given, pytest would search the working directory instead of the project.
        has_path = any(os.path.exists(argument.partition("::")[0]) for argument in arguments[1:])
        return pytest.main(arguments[1:] if has_path else [str(ROOT / "tests"), *arguments[1:]])
    from bpsim.cli import main as bpsim_main

    return bpsim_main(arguments)


def launch(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SetupError(
            f"bpsim needs Python 3.11 or later, and this is {sys.version.split()[0]}. Install a newer one."
        )
    if not (ROOT / "pyproject.toml").exists():
        raise SetupError("main.py needs the rest of the bpsim folder beside it. Unpack the whole archive first.")
    requirements = read_requirements(testing=arguments[:1] == ["--test"])
    if satisfied(requirements, sys.path) and not (Path(sys.prefix) == VENV and venv_is_damaged()):
        watch = output_is_unseen() or console_will_close()
        return relaunch(sys.executable, arguments) if watch else run_here(arguments)
    if not venv_is_complete(requirements):
        set_up(requirements)
    return relaunch(str(PYTHON.with_name("pythonw.exe") if is_windowed() else PYTHON), arguments)


def main(arguments: "list[str]") -> int:
    try:
        if os.environ.pop(RELAUNCHED, None):
            return run_here(arguments)
        status = launch(arguments)
    except SetupError as error:
        announce(str(error))
        status = 1
    except KeyboardInterrupt:
        return 130
    if status and console_will_close():
        input("Press Enter to close this window.")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
