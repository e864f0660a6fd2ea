"""Saves an exported program or table."""

from pathlib import Path

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.project import SUFFIX
from bpsim.lab.project.atomic import replacing


def save_text(path: str, text: str, is_table: bool = False) -> None:
    """In UTF-8. A table gets a byte-order mark, without which Excel misreads Chinese."""
    try:
        if Path(path).suffix.lower() == SUFFIX:
            raise OSError(0, _("that name is for a project"))
        with replacing(Path(path)) as file:
            file.write(text.encode("utf-8-sig" if is_table else "utf-8", "replace"))
    except OSError as error:
        raise InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=error.strerror)) from None
