"""Where the self-contained app starts."""

import os
import sys

from bpsim.cli import main


def _spare_other_programs() -> None:
    """Those that bpsim starts must load the system's libraries, not the app's. A second bpsim sets itself up anew."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


_spare_other_programs()
sys.exit(main())
