#!/usr/bin/env python3
"""Makes the Windows installer from the built app. NSIS does that on any system."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath

from build import HERE, megabytes, project_version


def file_list(app: Path) -> str:
    """What the uninstaller and the next installer remove. A folder comes after all that is in it."""
    places = sorted((path.relative_to(app) for path in app.rglob("*")), reverse=True)
    return "".join(f"{PureWindowsPath(place)}\r\n" for place in places)


def make_installer(app: Path, version: str, makensis: list[str]) -> Path:
    output = app.with_name(f"bpsim-{version}-windows-setup.exe")
    with tempfile.TemporaryDirectory(dir=app.parent) as scratch:
        listing = Path(scratch, "files.txt")
        listing.write_bytes(file_list(app).encode("utf-16-le"))
        kilobytes = 1000 * megabytes(app)
        names = {"APP": app, "FILE_LIST": listing, "VERSION": version, "KILOBYTES": kilobytes, "OUTPUT": output}
        options = ["-V2", "-WX", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in names.items())]
        subprocess.run([*makensis, *options, HERE / "installer.nsi"], check=True)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="The app's folder, such as dist/bpsim.")
    parser.add_argument("makensis", nargs=argparse.REMAINDER, help="The command for NSIS, if not plain makensis.")
    options = parser.parse_args()
    app = options.app.resolve()
    if not (app / "bpsim.exe").exists():
        sys.exit(f"{app} has no bpsim.exe. Run build.py with Windows Python first.")
    try:
        made = make_installer(app, project_version(), options.makensis or ["makensis"])
    except FileNotFoundError:
        sys.exit("makensis is not on the PATH. Install NSIS 3.")
    except subprocess.CalledProcessError:
        sys.exit("The installer was not made. The cause is above.")
    print(f"{made}  {megabytes(made)} MB")


if __name__ == "__main__":
    main()
