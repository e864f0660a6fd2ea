"""The table of marks."""

import itertools
import os
from pathlib import Path

from bpsim.export.saving import AlreadyThere, FilePath, cannot_save, save_bytes, table_bytes
from bpsim.export.tables import csv_text
from bpsim.i18n import _, joined
from bpsim.lab.blackboard.homework_key import KEY_FILE
from bpsim.lab.blackboard.marking import Mark, Marks


def _comments(mark: Mark) -> str:
    return joined(*mark.slips) if mark.handed_in else _("Not handed in.")


def marks_table(marks: Marks) -> tuple[list[str], list[list[object]]]:
    rows: list[list[object]] = [
        [each.id, each.name, each.score, each.out_of, each.outright, _comments(each)] for each in marks.students
    ]
    return ["id", _("Full name"), _("Points"), _("Out of"), _("Right outright"), _("Comments")], rows


def save_marks(
    marks: Marks, folder: FilePath, answers: FilePath, output: FilePath | None = None, force: bool = False
) -> Path:
    """Without an `output`, earlier marks that differ are kept, since the teacher may have edited them."""
    content = table_bytes(csv_text(*marks_table(marks)))

    def is_source(path: Path) -> bool:
        return path.exists() and (path.samefile(answers) or path.samefile(Path(folder, KEY_FILE)))

    def is_free(path: Path) -> bool:
        return not path.exists() or (not is_source(path) and (force or _holds(path, content)))

    if output is None:
        names = itertools.chain(["marks.csv"], (f"marks ({number}).csv" for number in itertools.count(2)))
        path = next(filter(is_free, (Path(folder, name) for name in names)))
    elif is_source(path := Path(output)):
        raise cannot_save(path, _("marking reads that file"))
    elif not is_free(path):
        raise AlreadyThere(path)
    if not _holds(path, content):
        save_bytes(str(path), content)
    return path


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == content
