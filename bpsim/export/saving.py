"""Saves an exported file, all at once or not at all."""

import contextlib
import io
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from bpsim.atomic_write import replacing
from bpsim.errors import InputError
from bpsim.file_errors import why_not_saved
from bpsim.i18n import _
from bpsim.lab.project import SUFFIX

FilePath = str | os.PathLike[str]

_TABLE_ENCODING = "utf-8-sig"  # without a byte-order mark, Excel misreads Chinese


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
    return text.encode(_TABLE_ENCODING, "replace")


def save_text(path: str, text: str, encoding: str = "utf-8") -> None:
    save_bytes(path, text.encode(encoding, "replace"))


def save_bytes(path: str, content: bytes) -> None:
    with saving(path) as file:
        file.write(content)


def save_table(path: str, write: Callable[[TextIO], object]) -> None:
    """`write` puts the rows straight into the file, since a large table's text would fill the memory."""
    with saving(path) as file:
        text = io.TextIOWrapper(file, _TABLE_ENCODING, "replace", newline="")
        write(text)
        text.detach()


@contextlib.contextmanager
def saving(path: str) -> Iterator[BinaryIO]:
    try:
        if Path(path).suffix.lower() == SUFFIX:
            raise OSError(0, _("that name is for a project"))
        with replacing(Path(path)) as file:
            yield file
    except OSError as error:
        raise cannot_save(path, why_not_saved(error)) from None
