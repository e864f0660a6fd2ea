"""Says in plain words, and alike on every system, why a file cannot be opened or saved."""

import errno
import os

from bpsim.i18n import N_, _

_CAUSES = {
    errno.ENOSPC: N_("the disk is full"),
    errno.EDQUOT: N_("your disk quota is used up"),
    errno.EROFS: N_("the disk is read-only"),
    errno.EISDIR: N_("it is a folder"),
}
_SAVING_CAUSES = _CAUSES | {
    errno.EACCES: N_("the file or its folder is read-only, or another program is using it"),
    errno.ENOENT: N_("its folder does not exist"),
}
_OPENING_CAUSES = _CAUSES | {
    errno.EACCES: N_("you do not have permission to read it, or another program is using it"),
    errno.ENOENT: N_("there is no such file"),
}


def why_not_saved(error: OSError) -> str:
    return _describe(error, _SAVING_CAUSES)


def why_not_opened(error: OSError) -> str:
    """Windows refuses to open a folder as a file with the error for want of permission."""
    if isinstance(error, PermissionError) and error.filename and _is_readable_folder(error.filename):
        return _(_CAUSES[errno.EISDIR])
    return _describe(error, _OPENING_CAUSES)


def _is_readable_folder(path: str) -> bool:
    try:
        os.scandir(path).close()
    except OSError:
        return False
    return True


def _describe(error: OSError, causes: dict[int, str]) -> str:
    return _(causes[error.errno]) if error.errno in causes else error.strerror or str(error)
