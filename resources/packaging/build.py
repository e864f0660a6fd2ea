#!/usr/bin/env python3
"""Builds the self-contained app for this system, and an archive of it."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
OLDEST_MACOS = "12.3"
"""Qt asks for 12, and SciPy's wheel for 12.3."""


def project_version() -> str:
    return tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def tested_versions(python: tuple[int, ...], system: str, machine: str) -> list[str]:
    """The lines of versions.txt, without those for which no wheel exists. There pip takes the newest that does."""
    without = {"numpy", "scipy", "contourpy"} if python < (3, 12) else set()
    if (system, machine) == ("darwin", "x86_64"):
        without |= {"numba", "llvmlite", "numpy"}
    lines = (HERE / "versions.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.partition("==")[0] not in without]


def fresh_python(work: Path) -> Path:
    """An environment with bpsim and PyInstaller alone, since whatever can be imported may end up in the app."""
    venv.create(work / "venv", clear=True, with_pip=True, symlinks=sys.platform != "win32")
    python = work / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    versions = work / "versions.txt"
    versions.write_text("\n".join(tested_versions(sys.version_info[:2], sys.platform, platform.machine())), "utf-8")

    def pip(*arguments: str | Path) -> None:
        options = ["--quiet", "--prefer-binary", "--disable-pip-version-check", "--constraint", versions]
        subprocess.run([python, "-I", "-m", "pip", *arguments, *options], check=True)

    wanted: list[str | Path] = [PROJECT, "pyinstaller"]
    if sys.platform == "darwin":
        # pip would take NumPy's and SciPy's wheels for macOS 14, which use Accelerate and run on nothing older.
        wheels, tag = work / "wheels", f"macosx_{OLDEST_MACOS.replace('.', '_')}_{platform.machine()}"
        shutil.rmtree(wheels, ignore_errors=True)
        pip("wheel", "--no-deps", "--wheel-dir", wheels, PROJECT)
        pip("download", "--only-binary=:all:", "--platform", tag, "--dest", wheels, *wheels.iterdir(), "pyinstaller")
        wanted = ["--no-deps", *wheels.iterdir()]
    pip("install", "--no-compile", *wanted)
    return python


def freeze(python: Path, work: Path, dist: Path) -> Path:
    # PyInstaller imports what it collects, which would otherwise leave compiled kernels in the user's cache.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {"BPSIM_KERNEL_CACHE": str(work / "kernels"), "PYINSTALLER_CONFIG_DIR": str(work / "cache")}
    options = ["--noconfirm", "--clean", "--log-level", "WARN", "--workpath", work, "--distpath", dist]
    subprocess.run([python, "-I", "-B", "-m", "PyInstaller", *options, HERE / "bpsim.spec"], check=True, env=variables)
    return dist / ("bpsim.app" if sys.platform == "darwin" else "bpsim")


def archive(app: Path) -> Path:
    """In a format that keeps links and the right to execute."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    stem = app.with_name(f"bpsim-{project_version()}-{system}-{platform.machine().lower()}")
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{stem}.zip"], check=True)
        return Path(f"{stem}.zip")
    return Path(shutil.make_archive(str(stem), "zip" if sys.platform == "win32" else "gztar", app.parent, app.name))


def megabytes(path: Path) -> int:
    files = path.rglob("*") if path.is_dir() else [path]
    return round(sum(file.lstat().st_size for file in files if not file.is_dir()) / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=PROJECT, help="Where to make build/ and dist/.")
    parser.add_argument("--no-archive", action="store_true", help="Make the folder only.")
    options = parser.parse_args()
    work, dist = options.output.resolve() / "build" / "app", options.output.resolve() / "dist"
    try:
        print("Installing bpsim and PyInstaller in a fresh environment.", flush=True)
        python = fresh_python(work)
        print("Collecting the app. This takes a few minutes.", flush=True)
        app = freeze(python, work, dist)
        for made in [app] if options.no_archive else [app, archive(app)]:
            print(f"{made}  {megabytes(made)} MB")
    except subprocess.CalledProcessError:
        sys.exit("The build failed. The cause is above.")


if __name__ == "__main__":
    main()
