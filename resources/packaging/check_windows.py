#!/usr/bin/env python3
"""Uses the installer and the portable zip as a student would, under Wine. .ci/windows-app builds them and runs this."""

import argparse
import hashlib
import re
import shutil
import struct
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from build import project_version
from check import COMMAND_STEPS
from installer import make_installer
from sandbox import expect, run_steps, wait_for
from screen import Screen, virtual_screen
from window_checks import MAIN, WINDOW_STEPS, XOR_PROJECT, opened, running, training_xor
from wine_sandbox import CLASSES, WineSandbox, wine_run

_ENTRY = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Uninstall\bpsim"
_SETUP, _REMOVAL = "^bpsim 安装", "^bpsim 卸载"
_ABORTED = 2
_WINDOWED, _CONSOLE = 2, 3  # a program's subsystem


def _download(box: WineSandbox, pattern: str) -> Path:
    return next((box.home / "Downloads").glob(pattern))


def _setup(box: WineSandbox) -> Path:
    return _download(box, f"bpsim-{project_version()}-*.exe")


def _portable(box: WineSandbox) -> Path:
    return box.drive / "教学 软件" / "bpsim"


def _digests(folder: Path) -> dict[Path, str]:
    """A folder has an empty one."""
    return {
        path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
        for path in folder.rglob("*")
    }


def _expect_fresh_app(box: WineSandbox, *own: str) -> None:
    """The same files as in the zip, with the installer's two and the user's `own`."""
    differing = {place for place, _digest in _digests(box.app).items() ^ _digests(_portable(box)).items()}
    expect(differing == set(map(Path, ("uninstall.exe", "installed-files.txt", *own))), f"these differ: {differing}")


def _press_until(screen: Screen, title: str, what: str, happened: Callable[[], object]) -> None:
    """A wizard ignores Enter while it is busy."""

    def look() -> object:
        if not happened() and screen.windows(title):
            screen.press(title, "Return")
        return happened()

    wait_for(what, look, 300)


def a_chinese_windows_without_python(box: WineSandbox, _screen: Screen) -> None:
    code_page = box.registry(r"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Control\Nls\Codepage")[""]["ACP"]
    expect(code_page == "936", f"the code page is {code_page}")
    box.wine("where", "python", status=1)


def the_portable_zip(box: WineSandbox, screen: Screen) -> None:
    shutil.unpack_archive(_download(box, "*.zip"), _portable(box).parent)
    box.app, before = _portable(box), _digests(_portable(box))
    try:
        training_xor(box, screen, "便携.bpsim")
        expect(_digests(box.app) == before, "the app wrote in its own folder")
        expect(not box.link.exists() and not box.registry(rf"{CLASSES}\.bpsim"), "the app registered itself unasked")
        box.run("shortcut")
        with opened(box, screen, box.double_click(box.link)):
            pass
        box.run("shortcut --remove")
        expect(not box.link.exists() and not box.registry(rf"{CLASSES}\bpsim.project"), "the shortcut stayed")
    finally:
        box.app = box.installed
        shutil.rmtree(box.settings, ignore_errors=True)


def the_programs_themselves(box: WineSandbox, _screen: Screen) -> None:
    app = _portable(box)
    for file, kind in {app / "bpsim.exe": _WINDOWED, app / "bpsim-cli.exe": _CONSOLE, _setup(box): _WINDOWED}.items():
        content = file.read_bytes()
        [header] = struct.unpack_from("<I", content, 0x3C)
        expect(content[header + 92] == kind, f"{file.name} is of subsystem {content[header + 92]}")
        expect(b'level="asInvoker"' in content, f"{file.name} would ask for admin rights")
        version = rf"ProductVersion\0+{re.escape(project_version())}\0"
        expect(
            re.search(version, content[: len(content) & ~1].decode("utf-16-le", "replace")),
            f"{file.name} has no version",
        )
    from_wine = [file.name for file in app.rglob("*.dll") if b"Wine builtin DLL" in file.read_bytes()[:100]]
    expect(not from_wine, f"the app holds Wine's own {from_wine}")


def installing(box: WineSandbox, screen: Screen) -> None:
    with running(box, screen, box.double_click(_setup(box))):
        screen.find(_SETUP)
        screen.photograph("installer-folder")
        screen.press(_SETUP, "Return")
        wait_for("the first files", (box.app / "_internal").exists, 300)
        screen.photograph("installer-progress")
        wait_for("the Start menu entry", box.link.exists, 300)
        screen.photograph("installer-finish")
        _press_until(screen, _SETUP, "the installer to close", lambda: not screen.windows(_SETUP))
        screen.find(MAIN)
        screen.photograph("first-start")
        wait_for("the engine to be compiled", box.compiled, 300)
        screen.press(MAIN, "ctrl+q")
        wait_for("the window to close", lambda: not screen.windows(MAIN))
    _expect_fresh_app(box)
    program, entry = box.typed(box.app / "bpsim.exe"), box.registry(_ENTRY)[""]
    expect((entry["DisplayName"], entry["DisplayVersion"]) == ("bpsim", project_version()), f"the entry is {entry}")
    expect(entry["UninstallString"] == f'"{box.typed(box.app / "uninstall.exe")}"', f"the entry is {entry}")
    kind = box.registry(rf"{CLASSES}\bpsim.project")
    expect((kind[""]["@"], kind[r"\DefaultIcon"]["@"]) == ("bpsim 项目", f"{program},0"), f"the file type is {kind}")
    box.wine("reg", "query", r"HKEY_LOCAL_MACHINE\Software", "/s", "/f", "bpsim", status=1)


def no_console_window(box: WineSandbox, _screen: Screen) -> None:
    started = re.findall(r"NtCreateUserProcess .*cmdline (.*)", box.process_log.read_text(errors="replace"))
    expect(any("--compile-engine" in line for line in started), "Wine did not log the app's own processes")
    consoles = [line for line in started if "conhost" in line and "--headless" not in line]
    expect(not consoles, f"a console was opened: {consoles}")


def upgrading_while_it_runs(box: WineSandbox, screen: Screen) -> None:
    box.wine(box.typed(_download(box, "bpsim-0.0.1-*.exe")), "/S")
    expect((box.app / "_internal/old/stale.dll").exists(), "the older version was not installed")
    expect(not (box.app / "bpsim-cli.exe").exists(), "the older version left the newer one's files")
    (box.app / "我的 项目.bpsim").write_text("mine")
    box.wine(box.typed(_setup(box)), "/S")
    _expect_fresh_app(box, "我的 项目.bpsim")
    with running(box, screen, window := box.start_window()):
        screen.find(MAIN)
        expect(box.double_click(_setup(box), "/S").wait() == _ABORTED, "the installer ignored the open window")
        _expect_fresh_app(box, "我的 项目.bpsim")
        box.link.unlink()
        with running(box, screen, box.double_click(_setup(box))):
            screen.find(_SETUP)
            screen.photograph("upgrade-folder")
            screen.press(_SETUP, "Return")
            wait_for("the message that bpsim is running", lambda: len(screen.windows(_SETUP)) == 2)
            screen.photograph("upgrade-while-running")
            screen.activate(MAIN)
            screen.press(MAIN, "ctrl+q")
            wait_for("the window to close", lambda: window.poll() is not None)
            screen.activate(_SETUP)
            _press_until(screen, _SETUP, "Retry to be taken", lambda: len(screen.windows(_SETUP)) == 1)
            wait_for("the Start menu entry", box.link.exists, 300)
            screen.photograph("upgrade-finish")
            screen.press(_SETUP, "space", "Return")  # without starting bpsim
    _expect_fresh_app(box, "我的 项目.bpsim")


def uninstalling(box: WineSandbox, screen: Screen) -> None:
    own = [Path(XOR_PROJECT), Path("_internal", XOR_PROJECT)]
    for place in own:
        shutil.copyfile(box.work / XOR_PROJECT, box.app / place)
    with box.start_window("--play") as window:
        try:
            wait_for("an autosave", lambda: any(box.settings.glob("autosave/*/about.json")))
            here = f"_?={box.typed(box.app)}".split(" ")  # NSIS wants it without quotes
            box.wine(box.typed(box.app / "uninstall.exe"), "/S", *here, status=_ABORTED)
        finally:
            box.kill(window)  # as in a power cut, which leaves the autosave
    expect((box.settings / "preferences.ini").exists() and box.registry(_ENTRY), "something was removed too early")
    work = [_digests(box.work), _digests(box.settings)]
    with running(box, screen, box.double_click(box.app / "uninstall.exe")):
        screen.find(_REMOVAL)
        screen.photograph("uninstaller")
        screen.press(_REMOVAL, "Return")
        wait_for("the Start menu entry to go", lambda: not box.link.exists())
        screen.photograph("uninstaller-finish")
        _press_until(screen, _REMOVAL, "the uninstaller to close", lambda: not screen.windows(_REMOVAL))
    left = set(_digests(box.app))
    expect(left == {*own, Path("_internal"), Path("我的 项目.bpsim")}, f"the folder holds {left}")
    expect([_digests(box.work), _digests(box.settings)] == work, "the user's work or settings were changed")
    for key in (_ENTRY, rf"{CLASSES}\.bpsim", rf"{CLASSES}\bpsim.project"):
        expect(not box.registry(key), f"{key} stayed")


def at_150_per_cent(box: WineSandbox, screen: Screen) -> None:
    box.wine("reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/d", "144", "/f")
    box.boot()
    (box.settings / "preferences.ini").unlink(missing_ok=True)  # with the window's size
    training_xor(box, screen, "放大.bpsim")


def _older_installer(root: Path, prefix: str, downloads: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        app = Path(scratch, "bpsim")
        (app / "_internal/old").mkdir(parents=True)
        for name in ("bpsim.exe", "_internal/old/stale.dll"):
            (app / name).write_text("old")
        shutil.move(make_installer(app, "0.0.1", [*wine_run(root, prefix, "--share", scratch), "makensis"]), downloads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="A folder that .ci/wine-setup has filled.")
    parser.add_argument("dist", type=Path, help="The folder with the installer and the zip.")
    parser.add_argument("screenshots", type=Path, help="A folder for the pictures.")
    options = parser.parse_args()
    root, prefix = options.root.resolve(), "app-student"
    box = WineSandbox(root, prefix)
    try:
        with virtual_screen(box, options.screenshots) as screen:
            box.set_up()
            for file in options.dist.glob(f"bpsim-{project_version()}-windows-*"):
                shutil.copy(file, box.home / "Downloads")
            _older_installer(root, prefix, box.home / "Downloads")
            steps = (a_chinese_windows_without_python, the_portable_zip, the_programs_themselves, installing)
            failures = run_steps((*steps, *WINDOW_STEPS), box, screen) + run_steps(COMMAND_STEPS, box)
            box.shut_down()
        with virtual_screen(box, options.screenshots, "1920x1080") as screen:
            box.boot()
            failures += run_steps(
                (at_150_per_cent, upgrading_while_it_runs, uninstalling, no_console_window), box, screen
            )
    finally:
        box.shut_down()
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
