"""Saves and opens project files, and says in plain words why it cannot."""

import os
import stat
import zipfile
from pathlib import Path

import numpy as np

from bpsim.atomic_write import check_replaceable, replacing
from bpsim.errors import InputError
from bpsim.file_errors import why_not_opened, why_not_saved
from bpsim.i18n import _
from bpsim.lab.project.archive import DOCUMENT, ArchiveReader, ArchiveWriter
from bpsim.lab.project.document import read_project, write_project
from bpsim.lab.project.fields import Damaged, Foreign, Newer, TooLarge
from bpsim.lab.work.project import Project
from bpsim.progress import Progress, no_progress

SUFFIX = ".bpsim"

FileStamp = tuple[int, ...]


class ChangedOnDisk(InputError):
    """Saving would overwrite what another window or program has saved."""


def stamp_of(path: str | os.PathLike[str]) -> FileStamp | None:
    """It differs once the file has been written again. None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def save_project(
    path: str | os.PathLike[str],
    project: Project,
    progress: Progress = no_progress,
    unchanged_since: FileStamp | None = None,
) -> FileStamp | None:
    """On any error, a file that was at `path` is as it was."""
    expected = project.shelf.with_work(project.moment).size + 1
    try:
        with replacing(Path(path)) as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                write_project(ArchiveWriter(archive, lambda written: progress(min(1, written / expected))), project)
            if unchanged_since and stamp_of(path) not in (None, unchanged_since):
                message = _("{name} has been changed by another window or program since it was opened here.")
                raise ChangedOnDisk(message.format(name=Path(path).name))
        return stamp_of(path)
    except OSError as error:
        cause = why_not_saved(error)
    except MemoryError:
        cause = _("there is not enough memory")
    except TooLarge as error:
        cause = _("it would pass the limit of {limit:,} MB. Remove something from the shelf, and try again")
        cause = cause.format(limit=error.args[0] // 10**6)
    raise InputError(_("Cannot save {path}: {cause}.").format(path=os.fspath(path), cause=cause))


def _is_project(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return DOCUMENT in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def check_destination(path: str, force: bool = False) -> None:
    """Refuses before a long run what `save_project` would refuse after it, and guards any file of another kind."""
    target = Path(path)
    try:
        check_replaceable(target)
        if force or not target.is_file() or not target.stat().st_size or _is_project(target):
            return
        cause = _("that would replace a file that is not a .bpsim project. Add --force to replace it")
    except OSError as error:
        cause = why_not_saved(error)
    raise InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=cause))


def open_project(path: str | os.PathLike[str]) -> Project:
    """All of it is checked, since the kernels trust sizes and indices. This does not load the engine."""
    try:
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode) and not stat.S_ISDIR(mode):  # opening a pipe would wait for ever
            raise Foreign
        with open(path, "rb") as file, np.errstate(all="ignore"):
            return read_project(ArchiveReader(file))
    except OSError as error:
        cause = why_not_opened(error)
    except MemoryError:
        cause = _("there is not enough memory")
    except Foreign:
        cause = _("it is not a bpsim project")
    except Newer:
        cause = _("it was saved by a newer bpsim. Update bpsim to open it")
    except TooLarge as error:
        cause = _("unpacked, it is past the limit of {limit:,} MB").format(limit=error.args[0] // 10**6)
    except (Damaged, InputError) as error:
        cause = _("the file is damaged or incomplete ({details})").format(details=str(error)[:300].rstrip("."))
    raise InputError(_("Cannot open {path}: {cause}.").format(path=os.fspath(path), cause=cause))
