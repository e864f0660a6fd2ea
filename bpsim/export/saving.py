"""Saves an exported file, all at once or not at all."""

import itertools
import os
from pathlib import Path

from bpsim.atomic_write import replacing
from bpsim.errors import InputError
from bpsim.file_errors import why_not_saved
from bpsim.i18n import _
from bpsim.lab.project import SUFFIX

FilePath = str | os.PathLike[str]


class AlreadyThere(InputError):
    """`force` would get past it."""

    def __init__(self, path: FilePath) -> None:
        super().__init__(_("{path} exists already. Give another name, or add --force to replace it.").format(path=path))


def cannot_save(path: FilePath, cause: str) -> InputError:
    return InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=cause))


def unused(path: Path) -> Path:
    others = (path.with_stem(f"{path.stem}_{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not each.exists())


def check_free(path: str, force: bool) -> None:
    if os.path.isfile(path) and not force:
        raise AlreadyThere(path)


def table_bytes(text: str) -> bytes:
    """With a byte-order mark, without which Excel misreads Chinese."""
    return text.encode("utf-8-sig", "replace")


def save_text(path: str, text: str, is_table: bool = False, encoding: str = "utf-8") -> None:
    save_bytes(path, table_bytes(text) if is_table else text.encode(encoding, "replace"))


def save_bytes(path: str, content: bytes) -> None:
    try:
        if Path(path).suffix.lower() == SUFFIX:
            raise OSError(0, _("that name is for a project"))
        with replacing(Path(path)) as file:
            file.write(content)
    except OSError as error:
        raise cannot_save(path, why_not_saved(error)) from None
