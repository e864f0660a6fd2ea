"""From paths and options to a Table. The command line and Python both come through `load_data`."""

import functools
import itertools
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from bpsim.data.column import KINDS, ROLES
from bpsim.data.reading.column_roles import Guess, build_table, guess_columns
from bpsim.data.reading.combining import join_targets, read_targets, stack
from bpsim.data.reading.formats.registry import read_file, read_pictures
from bpsim.data.reading.grid import Grid, Question
from bpsim.data.reading.images import folders, idx
from bpsim.data.reading.images.pixel_tables import clear_of, with_pixels
from bpsim.data.reading.options import ENCODINGS, NO_IMAGE, SEPARATORS, ReadOptions, parse_image
from bpsim.data.reading.questions import open_questions, role_notes
from bpsim.data.reading.selecting import find_columns
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import _, joined, labelled, listed
from bpsim.progress import Progress, no_progress, part_of

DECIMALS = {"point": ".", "comma": ",", ".": ".", ",": ","}
READING_OPTIONS = tuple(each.name for each in fields(ReadOptions) if each.name != "frame")
DATA_OPTIONS = (*READING_OPTIONS, *ROLES, *KINDS, "target_data", "test_data")
"""The keywords of `load_data`."""

_CHOICES: dict[str, Collection[object]] = {
    "header": (True, False), "day_first": (True, False), "separator": SEPARATORS, "encoding": ENCODINGS,
    "decimal": DECIMALS, "samples_in": ("rows", "columns"),
}  # fmt: skip
_TEST_NAME = re.compile(r"(?<![a-z])[Tt]est|Test|TEST|t10k|测试")


@dataclass(frozen=True)
class Files:
    """Called with options, it reads them all into one Grid."""

    data: tuple[str, ...]
    target_data: str | None = None
    test_data: str | None = None

    @property
    def roles(self) -> dict[str, str]:
        """For each path, the field that holds it."""
        others = {path: role for role in ("target_data", "test_data") if (path := getattr(self, role))}
        return dict.fromkeys(self.data, "data") | others

    def with_role(self, path: str, role: str | None) -> Self:
        """None leaves the file out. A file whose role is taken joins the data."""
        roles = {each: "data" if old == role else old for each, old in self.roles.items()} | {path: role}
        single = {role: each for each, role in roles.items()}
        data = tuple(each for each, role in roles.items() if role == "data")
        return type(self)(data, single.get("target_data"), single.get("test_data"))

    def __call__(self, options: ReadOptions, progress: Progress = no_progress) -> Grid:
        """A sheet of targets or test rows is in the file given for those, or else in the data's own."""
        if not self.data:
            raise InputError(_("At least one file must hold the inputs."))
        own = replace(options, target_sheet="") if self.target_data else options
        own = replace(own, test_sheet="", test_variables=()) if self.test_data else own
        grid = self._stacked(own, progress)
        shared = ReadOptions(decimal=options.decimal, encoding=options.encoding, day_first=options.day_first)
        finishing = part_of(progress, 1, 1)
        if self.target_data:
            read = functools.partial(read_file, self.target_data, progress=finishing, alone=True)
            chosen = replace(shared, header=options.header, sheet=options.target_sheet or None, target_sheet="")
            grid = join_targets(grid, read_targets(read, chosen, grid.rows))
        if self.test_data:
            chosen = replace(
                shared, header=options.header, separator=options.separator, sheet=options.test_sheet or None,
                variables=options.test_variables, test_variables=(), image=grid.options.image,
                samples_in=options.samples_in or grid.options.samples_in,
            )  # fmt: skip
            grid = stack([grid], [read_file(self.test_data, chosen, finishing)])
        return grid

    def _stacked(self, options: ReadOptions, progress: Progress) -> Grid:
        if len(self.data) > 1 and all(map(_holds_pictures, self.data)):
            return read_pictures(self.data, options, progress)
        paths = _distinct(self.data)
        if options.test_variables != ():  # a test set that is found beside its training set must not come twice
            found = {idx.tests_of(Path(path)) for path in paths}
            paths = [path for path in paths if not any(each and idx.same_set(each, Path(path)) for each in found)]
        shares = [part_of(progress, n / len(paths), (n + 1) / len(paths)) for n in range(len(paths))]
        alone = bool(self.target_data)
        return stack(read_file(path, options, share, alone) for path, share in zip(paths, shares, strict=True))


def _holds_pictures(path: str) -> bool:
    return Path(path).is_dir() or folders.is_picture(Path(path))


def _distinct(paths: Sequence[str]) -> list[str]:
    """IDX labels stand for their pictures, and a file that is there both packed and unpacked counts once."""
    kept: list[str] = []
    for path in paths:
        if not idx.is_idx(Path(path)):
            kept.append(path)
        elif not any(idx.same_set(Path(each), idx.pictures_of(Path(path))) for each in kept):
            kept.append(str(idx.pictures_of(Path(path))))
    return kept


def sort_out(paths: Sequence[str], progress: Progress = no_progress) -> Files:
    """For files that came together: one named as the test, or a narrower one with as many rows, is not stacked."""
    paths = _distinct(paths)
    tests = [path for path in paths if _TEST_NAME.search(Path(path).name) and not folders.is_picture(Path(path))]
    test = tests[0] if len(tests) == 1 < len(paths) else None
    data = tuple(sorted(path for path in paths if path != test))
    if len(data) == 2 and not all(map(_holds_pictures, data)):
        grids = {path: read_file(path, progress=progress, alone=True) for path in data}
        narrow, wide = sorted(data, key=lambda path: len(grids[path].names))
        if len(grids[narrow].names) < len(grids[wide].names) and abs(grids[narrow].rows - grids[wide].rows) <= 1:
            return Files((wide,), narrow, test)
    return Files(data, None, test)


@dataclass(frozen=True, eq=False)
class Loaded:
    grid: Grid
    guesses: list[Guess]
    table: Table
    questions: list[Question]

    @property
    def notes(self) -> list[str]:
        return [*self.grid.notes, *role_notes(self.grid, self.guesses)]

    def refuse_if_in_doubt(self) -> None:
        if self.questions:
            raise InputError(labelled(self.grid.name, str(self.questions[0])))


def _items(value: object) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple | range) else [value]


def _path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(_("{name} must be the path of a file. To train on arrays, use bpsim.train.").format(name=name))
    return os.fspath(value)


def reading_options(given: Mapping[str, Any]) -> ReadOptions:
    """From the values that the command line or Python gave. Other keys are passed over."""
    chosen = {name: value for name in READING_OPTIONS if (value := given.get(name)) is not None}
    for name, value in chosen.items():
        if name in _CHOICES:
            if not isinstance(value, str | bool) or value not in _CHOICES[name]:
                message = _("{name} must be one of: {choices}.")
                raise InputError(message.format(name=name, choices=listed(map(str, _CHOICES[name]))))
            chosen[name] = DECIMALS[value] if name == "decimal" and isinstance(value, str) else value
        elif name.endswith("variables"):
            names = [each.strip() for item in _items(value) for each in str(item).split(",")]
            chosen[name] = () if names == ["none"] else tuple(filter(None, names))
        elif name == "image":
            chosen[name] = "x".join(map(str, _items(value)))
            parse_image(chosen[name])
        else:
            chosen[name] = str(value)
    return ReadOptions(**chosen)


def _chosen_columns(grid: Grid, given: Mapping[str, Any]) -> dict[str, list[int]]:
    return {
        name: sorted({column for item in _items(given.get(name)) for column in find_columns(grid, str(item))})
        for name in (*ROLES, *KINDS)
    }


def _guesses(grid: Grid, chosen: Mapping[str, list[int]]) -> list[Guess]:
    for first, second in (*itertools.combinations(ROLES, 2), *itertools.combinations(KINDS, 2)):
        if both := set(chosen[first]) & set(chosen[second]):
            message = _("{name!r} is given to both --{first} and --{second}.")
            raise InputError(message.format(name=grid.names[min(both)], first=first, second=second))
    guesses = guess_columns(grid, chosen["target"], chosen["ignore"] + chosen["input"], chosen["date"])
    for name in ("input", *KINDS):
        for column in chosen[name]:
            guess = guesses[column]
            guesses[column] = replace(guess, kind=name) if name in KINDS else replace(guess, role=name)
    return guesses


def load_data(data: object, ask: bool = True, **given: Any) -> Loaded:
    """`data` is a path or several, and `given` are `DATA_OPTIONS`. Without `ask`, a question is no error."""
    given = {name: value for name, value in given.items() if value is not None}
    others = {name: _path(name, given[name]) for name in ("target_data", "test_data") if name in given}
    grid = Files(tuple(_path("data", each) for each in _items(data)), **others)(reading_options(given))
    chosen = _chosen_columns(grid, given)
    grid = clear_of(grid, chosen["target"])
    guesses = _guesses(grid, chosen)
    try:
        table = build_table(grid, guesses)
    except InputError as error:  # what the reader found odd is the likely cause
        raise InputError(joined(str(error), *(each.cause for each in grid.questions))) from None
    if grid.pixels and not table.image_shape:
        if "image" in given:
            raise InputError(_("The inputs that were chosen do not make pictures of that shape."))
        grid = with_pixels(grid, NO_IMAGE)
    loaded = Loaded(grid, guesses, table, open_questions(grid, guesses, given))
    if ask:
        loaded.refuse_if_in_doubt()
    return loaded
