"""Replaces a file in one step, so that a full disk or a kill leaves the old one whole."""

import contextlib
import errno
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from bpsim.i18n import _
from bpsim.paths import check_writable, draft_in

WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\..*)?", re.IGNORECASE)
"""Names that Windows keeps for devices, whatever their suffix."""
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5) if sys.platform == "win32" else ()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path`, or of what it links to, if the block ends well."""
    target = _target(path)
    old = _status_of_old(target)
    draft = draft_in(target.parent)
    try:
        with open(draft, "xb") as file:
            if old:
                _copy_permissions(old, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    _flush_folder(target.parent)


def check_replaceable(path: Path) -> None:
    """Raises what `replacing` would raise at its start."""
    target = _target(path)
    _status_of_old(target)
    check_writable(target.parent)


def _target(path: Path) -> Path:
    """After a colon, Windows would see the name of a hidden stream in another file."""
    if sys.platform == "win32" and (re.search(r'[<>:"|?*]', path.name) or WINDOWS_DEVICE.fullmatch(path.name)):
        raise OSError(errno.EINVAL, _('Windows allows no < > : " | ? * in a name, and no name such as CON or AUX'))
    return Path(os.path.realpath(path))


def _rename(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open, and virus scanners and cloud drives open each new one briefly."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


def _status_of_old(target: Path) -> os.stat_result | None:
    """A rename would replace even a read-only file or a device, so these are refused here."""
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EISDIR if target.is_dir() else errno.EINVAL, _("it is not an ordinary file"))
    if not os.access(target, os.W_OK) or not status.st_mode & 0o222:
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return status


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """As far as the file system has any: a memory stick may not."""
    if hasattr(os, "chown"):
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.chown(draft, *owner)
    with contextlib.suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _flush_folder(folder: Path) -> None:
    """Makes the rename outlast a power cut. Windows cannot open a folder."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
