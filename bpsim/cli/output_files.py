"""The files that commands write. None replaces anything unasked."""

import argparse
import itertools
import os
import sys
from pathlib import Path

from bpsim.errors import InputError
from bpsim.export.saving import check_free
from bpsim.i18n import _
from bpsim.lab.project import ChangedOnDisk, check_destination, save_project, stamp_of
from bpsim.lab.work.project import Project


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help=_("Replace the file if it exists."))


def check_output(path: str, options: argparse.Namespace) -> None:
    if not os.path.exists(path):
        return
    if options.project and os.path.samefile(path, options.project):
        raise InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=_("it is the project itself")))
    check_free(path, options.force)


class SaveOption:
    """`--save`. Make it before the work begins, so that a bad name is refused then and not after a long run."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._path: str | None = options.save
        if self._path is not None:
            check_destination(self._path, options.force)
            self._stamp = None if options.force else stamp_of(self._path)

    def save(self, project: Project) -> None:
        """If someone else has saved there meanwhile, both files are kept."""
        if self._path is None:
            return
        try:
            save_project(self._path, project, unchanged_since=self._stamp)
        except ChangedOnDisk as error:
            path = Path(self._path)
            names = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
            save_project(other := next(name for name in names if not name.exists()), project)
            print(error, _("So this run is saved as {path}.").format(path=other), file=sys.stderr)
