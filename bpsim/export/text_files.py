"""Saves an exported file, all at once or not at all."""

import os
from pathlib import Path

from bpsim.atomic_write import replacing
from bpsim.errors import InputError
from bpsim.file_errors import why_not_saved
from bpsim.i18n import _
from bpsim.lab.project import SUFFIX


def check_free(path: str, force: bool) -> None:
    if os.path.isfile(path) and not force:
        raise InputError(_("{path} exists already. Give another name, or add --force to replace it.").format(path=path))


def save_text(path: str, text: str, is_table: bool = False, encoding: str = "utf-8") -> None:
    """A table gets a byte-order mark, without which Excel misreads Chinese."""
    save_bytes(path, text.encode("utf-8-sig" if is_table else encoding, "replace"))


def save_bytes(path: str, content: bytes) -> None:
    try:
        if Path(path).suffix.lower() == SUFFIX:
            raise OSError(0, _("that name is for a project"))
        with replacing(Path(path)) as file:
            file.write(content)
    except OSError as error:
        raise InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=why_not_saved(error))) from None
