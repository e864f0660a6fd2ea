"""Image files, and folders of them with a subfolder for each class."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bpsim.data.reading.grid import Grid
from bpsim.data.reading.images.picture_grid import check_pictures, label_cells, picture_grid
from bpsim.data.reading.options import Frame, ReadOptions, parse_image
from bpsim.errors import InputError
from bpsim.file_errors import why_not_opened
from bpsim.i18n import _, first_few, listed
from bpsim.progress import Progress

PATTERNS = ("*.png", "*.jpg", "*.jpeg", "*.bmp", "*.gif")

_TRAIN = re.compile(r"train(?:ing)?(?:[-_ ]?(?:set|data|images))?|训练(?:集|数据|样本)?", re.IGNORECASE)
_TEST = re.compile(r"test(?:ing)?(?:[-_ ]?(?:set|data|images))?|测试(?:集|数据|样本)?", re.IGNORECASE)
_VALIDATION = re.compile(r"val(?:id|idation)?|验证集?", re.IGNORECASE)
_CLUTTER = re.compile(r"\..*|__MACOSX|thumbs\.db|desktop\.ini", re.IGNORECASE)
_MOST_NAMED, _MOST_FILES = 3, 200_000


class _Entry(NamedTuple):
    path: Path
    label: str = ""
    is_test: bool = False


def is_picture(path: Path) -> bool:
    return f"*{path.suffix.lower()}" in PATTERNS and not path.is_dir()


def _in_order(path: Path) -> list[str]:
    """2.png comes before 10.png."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path))]


def _contents(folder: Path) -> list[Path]:
    try:
        return sorted((each for each in folder.iterdir() if not _CLUTTER.fullmatch(each.name)), key=_in_order)
    except OSError as error:
        raise InputError(_("Cannot open {path}: {cause}.").format(path=folder, cause=why_not_opened(error))) from None


def _files_below(folder: Path) -> Iterator[Path]:
    for each in _contents(folder):
        if each.is_file():
            yield each
        elif each.is_dir() and not each.is_symlink():  # a link could lead round in a circle
            yield from _files_below(each)


def _by_class(folder: Path, own_label: str = "", is_test: bool = False) -> Iterator[_Entry]:
    for each in _contents(folder):
        if each.is_dir():
            yield from (_Entry(file, _text(each.name), is_test) for file in _files_below(each))
        elif each.is_file():
            yield _Entry(each, own_label, is_test)


def _text(name: str) -> str:
    """A name in another system's encoding has bytes that no text can hold."""
    return name.encode(errors="backslashreplace").decode()


def _entries(path: Path, among_others: bool, with_tests: bool) -> Iterator[_Entry]:
    if not path.is_dir():
        yield _Entry(path)
        return
    folders = [each for each in _contents(path) if each.is_dir()]
    if any(_TRAIN.fullmatch(each.name) for each in folders):
        # A validation set is for testing only if there is no other. Training holds out validation rows of its own.
        tests = [each for each in folders if _TEST.fullmatch(each.name)]
        checks = [each for each in folders if _VALIDATION.fullmatch(each.name)]
        for each in [each for each in folders if _TRAIN.fullmatch(each.name)] + (checks if tests else []):
            yield from _by_class(each)
        for each in tests or checks:
            yield from _by_class(each, is_test=True) if with_tests else ()
    elif len(folders) == 1 and not among_others and any(each.is_dir() for each in _contents(folders[0])):
        yield from _entries(folders[0], False, with_tests)  # an archive is often unpacked within a folder of its name
    else:
        yield from _by_class(path, _text(path.name) if among_others and not folders else "")


def _left_out(message: str, names: Sequence[str]) -> list[str]:
    shown = listed(first_few(names, _MOST_NAMED))
    return [message.format(count=len(names), names=shown)] if names else []


def read_pictures(paths: Sequence[Path], name: str, options: ReadOptions, progress: Progress) -> Grid:
    """Each of several folders that hold only pictures is a class. With a `frame`, they are rows to predict."""
    from bpsim.data.reading.images.preparing import prepared

    declared = parse_image(options.image) if options.image else None
    frame, root = options.frame or (Frame(declared[0]) if declared else Frame()), os.path.dirname(paths[0])
    entries: list[_Entry] = []
    for path in paths:
        if not path.exists():
            raise InputError(_("There is no such file: {path}").format(path=path))
        for entry in _entries(path, len(paths) > 1, bool(options.frame) or options.test_variables != ()):
            entries.append(entry)
            progress(0)
            if len(entries) > _MOST_FILES:
                raise InputError(_("It holds more than the limit of {limit:,} files.").format(limit=_MOST_FILES))

    def title(entry: _Entry) -> str:
        return _text(entry.path.as_posix().removeprefix(Path(root).as_posix() + "/"))

    wanted, notes = [each for each in entries if is_picture(each.path)], []
    unread = [title(each) for each in entries if not is_picture(each.path)]
    if not options.frame and any(each.label for each in wanted):
        loose = [title(each) for each in wanted if not each.label]
        notes += _left_out(_("Pictures left out, as they are in no class's folder: {count:,} ({names})."), loose)
        wanted = [each for each in wanted if each.label]
    check_pictures(len(wanted), frame.shape)
    found = []
    for number, entry in enumerate(sorted(wanted, key=lambda each: each.is_test)):
        progress(number / len(wanted))
        if (picture := prepared(entry.path, frame)) is None:
            unread.insert(0, title(entry))
        else:
            found.append((entry, picture))
    if not found:
        raise InputError(_("It holds no PNG, JPEG, BMP or GIF picture that can be read."))
    notes += _left_out(_("Files left out, as they cannot be read as pictures: {count:,} ({names})."), unread)
    labels = [entry.label for entry, _picture in found]
    grid = picture_grid(name, np.array([each for _entry, each in found]), label_cells(labels) if any(labels) else None)
    tests = sum(entry.is_test for entry, _picture in found)
    return replace(grid, notes=tuple(notes), test_rows=tests, files=tuple(title(entry) for entry, _picture in found))
