"""Guesses each column's kind and role, and makes a Table of the result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bpsim.data.column import Column
from bpsim.data.reading.cells import MatrixCells
from bpsim.data.reading.grid import Grid, Pixels
from bpsim.data.reading.identifiers import IDENTIFIERS, ROW_NUMBERS, find_time, holds_dates, identifier_reason
from bpsim.data.reading.number_syntax import plain
from bpsim.data.reading.selecting import holds_numbers
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import N_, _

_QUANTITY = re.compile(r"(?:x|in|input|输入)[ _]?\d*|t|time|age|时间")
_TARGET = re.compile(r"(?:target|label|output|目标|标签|输出)[s值]?[ _]?\d*|期望输出[ _]?\d*")
_NUMBERED_TARGET = re.compile(r"(?:y|t|d|out)[ _]?\d+")
_CLASS = re.compile(r"class|label|category|digit|类别|分类|标签")

_EMPTY, _MOSTLY_EMPTY, _ONE_VALUE = N_("empty"), N_("mostly empty"), N_("always the same")
_DATES, _TEXT, _STATED = N_("dates"), N_("free text"), N_("the file says so")
_SERIES, _PIXEL, _NO_PIXEL = N_("a series"), N_("a pixel"), N_("not a pixel")
_FALLBACK_INPUTS = (ROW_NUMBERS, _DATES, IDENTIFIERS, _MOSTLY_EMPTY, _TEXT)

_LEAST_BESIDE_CLASSES = 6
_MOST_CLASSES, _MOST_NAMED_CLASSES, _MOST_CATEGORIES = 10, 100, 200


@dataclass(frozen=True)
class Guess:
    kind: str
    role: str
    reason: str = ""
    name: str = ""
    """The user's own name for the column."""
    labels: tuple[str, ...] = ()
    """The user's own names for its categories."""


def _varies(grid: Grid, column: int) -> bool:
    if not holds_numbers(grid, column):
        return len(grid.categories(column)[1]) > 1
    values = grid.columns[column].known_numbers
    return bool(len(values) and values.min() < values.max())


def _mostly_empty(grid: Grid, column: int) -> bool:
    return 2 * grid.columns[column].filled < grid.rows


def ignore_reason(grid: Grid, column: int) -> str:
    cells = grid.columns[column]
    if column in grid.stated_ignored:
        return _STATED
    if not cells.filled:
        return _EMPTY
    # Gaps are filled, so a column goes only if too little of it is left to learn from.
    if 10 * cells.filled < grid.rows or (cells.filled < 5 and _mostly_empty(grid, column)):
        return _MOSTLY_EMPTY
    if holds_dates(grid, column):
        return _DATES
    if holds_numbers(grid, column):
        # A matrix that comes with its targets has had its inputs chosen too.
        return (
            ""
            if grid.stated_targets and not grid.named and grid.options.header is None
            else identifier_reason(grid, column)
        )
    labels = cells.categories[1]
    if len(labels) == 1 < grid.rows:
        return _ONE_VALUE
    if len(labels) == cells.filled and column == len(grid.names) - 1 and max(map(len, labels)) == 1:
        return ""  # one pattern for each letter
    if len(labels) == cells.filled > 3 or len(labels) > min(_MOST_CATEGORIES, max(12, cells.filled / 2)):
        return _TEXT
    return ""


def _one_hot_block(grid: Grid, usable: Sequence[int]) -> list[int]:
    """The last columns, if each row has a 1 in just one of them."""
    total = np.zeros(grid.rows)
    for count, column in enumerate(reversed(usable[1:]), 1):
        values = grid.numbers(column)
        if not _varies(grid, column) or not holds_numbers(grid, column):
            break
        if not np.isin(grid.columns[column].known_numbers, (0, 1)).all():
            break
        total = total + values
        known = total[~np.isnan(total)]
        # In a short truth table, two columns can be opposites by chance.
        if (known == 1).all() and len(known) >= (3 if count > 2 else 5):
            return list(usable[-count:])
    return []


def nearly_constant(grid: Grid, column: int) -> bool:
    """Too nearly to be a likely target. A rare class is likely enough, unless it is one of many such columns."""

    def exceptions(column: int) -> tuple[int, int]:
        codes = grid.categories(column)[0]
        counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=1)
        return int(counts.sum() - counts.max()), len(counts)

    (rare, distinct), is_wide = exceptions(column), len(grid.names) >= 50
    if 20 * rare > grid.columns[column].filled and not (is_wide and rare <= 2 and grid.rows >= 10):
        return False
    among_alike = is_wide and not grid.named and 20 * exceptions(column - 1)[0] <= grid.rows
    return grid.rows >= 10 and (
        rare < 3 or among_alike or (distinct > 2 and holds_numbers(grid, column) and not holds_classes(grid, column))
    )


def _marks_the_files(grid: Grid, column: int) -> bool:
    """It has one value in each of the stacked files, and another in each."""
    parts = np.split(grid.columns[column].numbers, [start for start, _name in grid.parts[1:]])
    return all((part == part[0]).all() for part in parts) and len({part[0] for part in parts}) == len(parts) > 1


def _guess_targets(grid: Grid, useless: Sequence[str], time: int | None) -> tuple[list[int], str]:
    if grid.stated_targets:
        return list(grid.stated_targets), _(_STATED)
    everything = range(len(grid.names))
    usable = [
        column for column in everything if not useless[column] and column != time and not _mostly_empty(grid, column)
    ]
    names = [plain(name) if grid.named else "" for name in grid.names]
    named = [c for c in everything if _TARGET.fullmatch(names[c]) and useless[c] in ("", _MOSTLY_EMPTY)]
    if not named and usable:
        named = [c for c in usable if _NUMBERED_TARGET.fullmatch(names[c]) and names[c][0] == names[usable[-1]][:1]]
        named = named if len(named) > 1 and named == usable[-len(named) :] else []
    if not named and len(usable) > 1 and names[usable[0]] in ("y", "class") and names[usable[-1]] not in ("y", "z"):
        named = usable[:1] if names[usable[0]] == "class" or _QUANTITY.fullmatch(names[usable[-1]]) else []
    if 0 < len(named) < len(names):
        return named if all(holds_numbers(grid, column) for column in named) else named[-1:], _("by its name")
    if block := _one_hot_block(grid, usable):
        return block, _("one column for each class")
    varying = [column for column in usable if _varies(grid, column)]
    if len(names) == 1 and grid.columns[0].filled and useless[0] in ("", ROW_NUMBERS, IDENTIFIERS):
        return [0], _(_SERIES)
    if len(varying) == 1 and time is not None:
        return varying, _(_SERIES)
    # The first column alone leaves nothing to learn from.
    last = [c for c in varying if c > 0] or [c for c in everything if c > 0 and useless[c] != _EMPTY]
    if last and not grid.named and 0 in varying:
        if _marks_the_files(grid, 0) and not _marks_the_files(grid, last[-1]):
            return [0], _("one class in each file")
        is_label = not holds_numbers(grid, 0) or holds_classes(grid, 0)
        if is_label and nearly_constant(grid, last[-1]) and not nearly_constant(grid, 0):
            return [0], _("classes, while the last column hardly varies")
        if _is_sorted_by_classes(grid, varying):
            return [0], _("the only classes, and the rows are sorted by them")
    return last[-1:], _("the last usable column")


def _is_sorted_by_classes(grid: Grid, columns: Sequence[int]) -> bool:
    """As many public tables are, with the class first. A planned experiment has more than one such column."""
    if len(columns) < _LEAST_BESIDE_CLASSES or not all(grid.columns[column].numeric for column in columns):
        return False
    is_alone = [column for column in columns if holds_classes(grid, column)] == [0]
    return is_alone and bool((np.diff(grid.columns[0].known_numbers) >= 0).all())


def holds_classes(grid: Grid, column: int) -> bool:
    """A few whole numbers, close together, that each recur."""
    values = grid.columns[column].known_numbers
    if column in grid.stated_kinds or (values % 1).any():
        return False
    distinct = np.unique(values)
    if len(distinct) <= 2:
        return len(distinct) == 2 and len(values) >= 4
    if grid.named and _CLASS.fullmatch(plain(grid.names[column])):
        return len(distinct) <= _MOST_NAMED_CLASSES
    close = distinct[0] >= -1 and distinct[-1] <= min(2 * len(distinct), _MOST_CLASSES)
    return bool(close and len(distinct) <= _MOST_CLASSES and len(values) >= 4 * len(distinct))


def _are_labels(grid: Grid, column: int) -> bool:
    """Pictures often have many classes, such as the letters, and a small file has few pictures of each."""
    if not holds_numbers(grid, column):
        return True
    distinct = np.unique(grid.columns[column].known_numbers)
    return not (distinct % 1).any() and np.ptp(distinct) < _MOST_NAMED_CLASSES


def _guess_beside_pixels(grid: Grid, pixels: Pixels, targets: Sequence[int], ignored: Sequence[int]) -> list[Guess]:
    """Every pixel is an input, even one that never varies. What is neither a pixel nor a target is left out."""
    others = [column for column in range(len(grid.names)) if column not in pixels.columns]
    usable = [column for column in others if column not in ignored and not ignore_reason(grid, column)]
    named = [
        column for column in usable if _TARGET.fullmatch(name := plain(grid.names[column])) or _CLASS.fullmatch(name)
    ]
    block = _one_hot_block(grid, [pixels.start, *usable])
    chosen, why = next(
        (each for each in (
            (targets, N_("your choice")), (grid.stated_targets, _STATED), (block, N_("one column for each class")),
            (named[-1:], N_("by its name")),
        ) if each[0]),
        ((usable or [column for column in others if column not in ignored])[-1:], N_("beside the pixels")),
    )  # fmt: skip
    guesses = [Guess("number", "input", _(_PIXEL))] * len(grid.names)
    for column in others:
        is_target = column in chosen and column not in ignored
        is_category = _are_labels(grid, column) if list(chosen) == [column] else not holds_numbers(grid, column)
        name = str(block.index(column)) if column in block and list(chosen) == block and not grid.named else ""
        role, reason = ("target", why) if is_target else ("ignore", _NO_PIXEL)
        guesses[column] = Guess("category" if is_category else "number", role, _(reason), name)
    return guesses


def guess_columns(
    grid: Grid, targets: Sequence[int] = (), ignored: Sequence[int] = (), dates: Sequence[int] = ()
) -> list[Guess]:
    """`targets`, `ignored` and `dates` are the user's choices, round which the rest is guessed."""
    if grid.pixels and not any(column in grid.pixels.columns for column in (*targets, *ignored, *dates)):
        return _guess_beside_pixels(grid, grid.pixels, targets, ignored)
    grid = grid.having(None) if grid.pixels else grid
    everything, chosen = range(len(grid.names)), N_("your choice")
    useless = [chosen if c in ignored else _DATES if c in dates else ignore_reason(grid, c) for c in everything]
    dated = [column for column in everything if column in dates or holds_dates(grid, column)]
    time = find_time(grid, dated, targets or grid.stated_targets)
    targets, why = (targets, _(chosen)) if targets else _guess_targets(grid, useless, time)
    targets = [column for column in targets if column not in ignored]
    # Small counts in a series are amounts, not classes.
    is_series = len(grid.names) - len(dated) == 1
    guesses = []
    for column in everything:
        is_number = holds_numbers(grid, column) or useless[column] == _EMPTY
        kind = "date" if column in dated else "number" if is_number else "category"
        if column not in targets:
            guesses.append(Guess(kind, "ignore", _(useless[column])) if useless[column] else Guess(kind, "input"))
        elif kind == "number" and len(targets) == 1 and holds_classes(grid, column):
            is_count = is_series and len(grid.categories(column)[1]) > 2
            guesses.append(Guess("number" if is_count else "category", "target", why))
        else:
            guesses.append(Guess(kind, "target", why))
    if any(guess.role == "input" and _varies(grid, column) for column, guess in enumerate(guesses)):
        return guesses
    if time in dated:  # a series, which is learnt from its own past
        return [Guess(each.kind, "ignore", _(_ONE_VALUE)) if each.role == "input" else each for each in guesses]
    spare = [c for why in _FALLBACK_INPUTS for c in everything if useless[c] == why and c not in targets]
    for column in [column for column in spare if _varies(grid, column)][:1]:
        guesses[column] = Guess(guesses[column].kind, "input", _("the only input that varies"))
    return guesses


def _column(grid: Grid, index: int, guess: Guess) -> Column:
    cells, name = grid.columns[index], guess.name or grid.names[index]
    if guess.kind == "category":
        codes, labels = cells.categories
        return Column(name, guess.kind, guess.role, codes, guess.labels or labels)
    if guess.kind == "date":
        return Column(name, guess.kind, guess.role, cells.dates.days, day_first=cells.dates.day_first)
    return Column(name, guess.kind, guess.role, grid.numbers(index), unit=cells.unit)


def _picture_table(grid: Grid, pixels: Pixels, columns: tuple[Column, ...]) -> Table:
    if len(columns) == len(pixels.columns):
        raise InputError(
            _(
                "The pictures have no labels. Put image files in a folder for each class, put an IDX file's labels "
                "beside it, or give a file of targets."
            )
        )
    inputs = [columns[index] for index in pixels.order]
    columns = (*columns[: pixels.start], *inputs, *columns[pixels.columns.stop :])
    return Table(grid.name, columns, grid.named, test_rows=grid.test_rows).as_images(pixels.shape)


def build_table(grid: Grid, guesses: Sequence[Guess]) -> Table:
    inputs = [index for index, guess in enumerate(guesses) if guess.role == "input"]
    if grid.pixels and (inputs != list(grid.pixels.columns) or any(guesses[each].kind != "number" for each in inputs)):
        grid = grid.having(None)  # the inputs that were chosen make no picture
    columns = tuple(_column(grid, index, guess) for index, guess in enumerate(guesses))
    for column, cells in zip(columns, grid.columns, strict=True):
        is_blank = not cells.filled if isinstance(cells, MatrixCells) else np.isnan(column.values).all()
        if is_blank and column.role != "ignore":
            wrong = _("{name!r} holds no dates.") if column.kind == "date" else _("{name!r} holds no numbers.")
            raise InputError((wrong if cells.filled else _("{name!r} is empty.")).format(name=column.name))
    if grid.pixels:
        return _picture_table(grid, grid.pixels, columns)
    dated = [index for index, guess in enumerate(guesses) if guess.kind == "date"]
    timeless = [index for index, guess in enumerate(guesses) if guess.role == "target" or guess.kind == "category"]
    time = find_time(grid, dated, timeless)
    if time is None and grid.named and len(inputs) == 1 and ignore_reason(grid, inputs[0]) == ROW_NUMBERS:
        time = inputs[0]  # values that are only numbered are a series
    return Table(grid.name, columns, grid.named, time=time, test_rows=grid.test_rows)
