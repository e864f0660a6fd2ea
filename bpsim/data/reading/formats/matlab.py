"""MATLAB's .mat files: which variables are the data, and which way round they lie."""

import io
import itertools
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from bpsim.data.reading.cells import CELL_SEPARATOR, Cells, MatrixCells
from bpsim.data.reading.combining import stack
from bpsim.data.reading.formats.matlab_checks import check_mat, damaged_mat
from bpsim.data.reading.grid import Grid, Question, column_names
from bpsim.data.reading.limits import check_shape
from bpsim.data.reading.options import ReadOptions
from bpsim.data.reading.orientation import orientation_question
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.progress import Progress, part_of

if TYPE_CHECKING:
    from scipy.sparse import spmatrix

Matrix: TypeAlias = "np.ndarray | spmatrix"

_TARGET = re.compile(r"(?:^|[._])[ty](?:$|[\d_]|t$|n$|train|test)|target|label|output|class|species|^out", re.I)
_INPUT = re.compile(r"(?:^|[._])[px](?:$|[\d_]|t$|n$|train|test)|input|feature|attribute", re.I)
_HELD_OUT = re.compile(r"test|val|new|pred|^[ptxy]t$", re.I)
_MOST_TRIED, _SMALLEST_PICTURE = 500, 8


def _matrices(name: str, value: Any) -> Iterator[tuple[str, Matrix]]:
    """Numbers, text and sparse matrices, also from the fields of a structure."""
    if hasattr(value, "toarray"):
        if value.format == "csc":  # indices out of range would crash SciPy later
            value.check_format()
            if (np.diff(value.indptr) < 0).any():
                raise ValueError
        yield name, value
    elif not isinstance(value, np.ndarray) or not value.size or type(value) is not np.ndarray:
        return
    elif value.dtype.names:
        for field in value.dtype.names if value.size == 1 else ():
            yield from _matrices(f"{name}.{field}", value[field].item())
    elif value.dtype.kind == "U" and value.ndim == 1:
        yield name, value.astype(object).reshape(-1, 1)
    elif value.ndim == 2 and value.dtype.kind in "biuf":
        yield name, value
    elif value.dtype.kind in "biuf" and (pictures := value.squeeze()).ndim == 3:
        # Square pictures, counted along the last dimension or the first.
        pictures = np.moveaxis(pictures, 2, 0) if pictures.shape[0] == pictures.shape[1] else pictures
        if pictures.shape[1] == pictures.shape[2] >= _SMALLEST_PICTURE:
            yield name, pictures.reshape(len(pictures), -1)
    elif value.ndim == 2 and value.dtype.kind == "O":
        items = [each for each in value.flat if isinstance(each, np.ndarray) and each.dtype.kind in "biufU"]
        if len(items) == value.size and all(each.size <= 1 for each in items):
            texts = [str(each.item()) if each.size else "" for each in items]
            yield name, np.array(texts, object).reshape(value.shape)


def _load(data: bytes) -> dict[str, Matrix]:
    from scipy.io import loadmat

    try:
        with warnings.catch_warnings(action="ignore"):
            loaded = loadmat(io.BytesIO(data))
            found = (pair for name in loaded if not name.startswith("__") for pair in _matrices(name, loaded[name]))
            return {name: value for name, value in found if max(value.shape) > 1 and min(value.shape)}
    except Exception:  # damage gives errors of any class
        raise damaged_mat() from None


def _choose(shapes: Mapping[str, tuple[int, int]]) -> tuple[str, ...]:
    """The inputs, then a variable with as many samples for the targets, if there is one."""

    def input_rank(name: str) -> tuple[bool, bool, bool, int]:
        return (
            bool(_TARGET.search(name)),
            bool(_HELD_OUT.search(name)),
            not _INPUT.search(name),
            -math.prod(shapes[name]),
        )

    def target_rank(name: str) -> tuple[bool, bool, bool, int]:
        return bool(_INPUT.search(name)), bool(_HELD_OUT.search(name)), not _TARGET.search(name), min(shapes[name])

    inputs = min(shapes, key=input_rank)
    few, many = sorted(shapes[inputs])
    # More inputs, such as new_X beside X, are never the targets.
    others = [
        name for name in shapes if name != inputs and (few == 1 or _TARGET.search(name) or not _INPUT.search(name))
    ]
    named = [name for name in others if _TARGET.search(name) and not _HELD_OUT.search(name)]
    if few > 1 and (fitting := [name for name in named if few in shapes[name] or many in shapes[name]]):
        return inputs, min(fitting, key=lambda name: (many not in shapes[name], *target_rank(name)))
    # Spectra have more inputs than samples. A short vector of that length is more likely a mean or weights.
    partners = [name for name in others if many in shapes[name]] or [
        name for name in others if few in shapes[name] and few > (1 if _TARGET.search(name) else 10)
    ]
    if not partners:
        return (inputs,)
    targets = min(partners, key=target_rank)
    # x1, x2, x3 and y: each input is a vector of its own.
    stem = inputs.rstrip("0123456789")
    more = [name for name in partners if name != targets and name.rstrip("0123456789") == stem]
    return (*(sorted([inputs, *more]) if few == 1 else [inputs]), targets)


def _orient(matrices: Mapping[str, Matrix], samples_in: str | None) -> tuple[str, list[Matrix]]:
    """The first has its samples in rows or columns, and the others follow it where they fit that way."""
    first, *others = matrices.values()
    fitting = [axis for axis in (0, 1) if all(first.shape[axis] in each.shape for each in others)]

    def rank(axis: int) -> tuple[int, bool]:
        """Square inputs lie as their targets do."""
        return first.shape[axis], all(each.shape[axis] == first.shape[axis] for each in others)

    axis = ("rows", "columns").index(samples_in) if samples_in else max(fitting or [0], key=rank)
    if axis not in fitting:
        sizes = listed(f"{name} ({each.shape[0]}×{each.shape[1]})" for name, each in matrices.items())
        raise InputError(_("These variables do not have the same number of samples: {sizes}.").format(sizes=sizes))
    samples = first.shape[axis]
    turned = [each.T if (each.shape[axis] == samples) == bool(axis) else each for each in matrices.values()]
    return ("rows", "columns")[axis], turned


def _columns(matrices: Sequence[np.ndarray], progress: Progress) -> Iterator[Cells]:
    for index, matrix in enumerate(matrices):
        if matrix.dtype.kind != "O":
            yield from MatrixCells.of(matrix)
            continue
        for number, column in enumerate(matrix.T):
            progress((index + number / matrix.shape[1]) / len(matrices))
            yield Cells.from_pieces([CELL_SEPARATOR.join(text.replace(CELL_SEPARATOR, "") for text in column)])


def _test_choices(variables: Mapping[str, Matrix], grid: Grid) -> Iterator[tuple[str, ...]]:
    """Other variables that are as wide as the chosen ones, and as long as each other."""
    chosen, across = grid.options.variables or (), grid.options.samples_in
    widths = [each.shape[1] for each in _orient({name: variables[name] for name in chosen}, across)[1]]
    alike = [[name for name, each in variables.items() if name not in chosen and w in each.shape] for w in widths]
    for names in itertools.islice(itertools.product(*alike), _MOST_TRIED):
        lengths = {math.prod(variables[name].shape) // width for name, width in zip(names, widths, strict=True)}
        if len(lengths) == 1 and len(set(names)) == len(names):
            yield names


def _stem(name: str) -> str:
    return re.sub(r"train(?:ing)?|test(?:ing)?|_", "", name.lower())


def _doubts(variables: Mapping[str, Matrix], chosen: Sequence[str]) -> Iterator[Question]:
    first, last = variables[chosen[0]], variables[chosen[-1]]
    if len({*first.shape, *last.shape}) == 1 and any((each != each.T).sum() for each in (first, last)):
        yield orientation_question(*first.shape)
    if len(chosen) == 2 and not _TARGET.search(chosen[1]) and min(last.shape) > 1:
        for name, each in variables.items():
            if name not in chosen and min(each.shape) == 1 and max(each.shape) == min(first.shape) > 10:
                cause = _("The targets could be {first} or {second}.").format(first=chosen[1], second=name)
                yield Question(cause, f"--variables {chosen[0]},{name}", ("variables",))


def read_mat(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Grid:
    variables = _load(check_mat(data, part_of(progress, 0, 0.5)))
    if not variables:
        raise InputError(_("It holds no matrix of real numbers. Save a table with table2array first."))
    chosen = tuple(dict.fromkeys(options.variables or _choose({key: each.shape for key, each in variables.items()})))
    if unknown := [each for each in (*chosen, *(options.test_variables or ())) if each not in variables]:
        message = _("It has no matrix {name!r}. Its matrices are: {names}.")
        raise InputError(message.format(name=unknown[0], names=listed(variables)[:300]))
    grid = _grid(variables, chosen, name, options.samples_in, part_of(progress, 0.5, 0.9))
    choices, test = tuple(_test_choices(variables, grid)), options.test_variables
    if test is None:
        named = (names for names in choices if all("test" in each.lower() for each in names))
        test = next((names for names in named if list(map(_stem, names)) == list(map(_stem, chosen))), ())
    used = replace(grid.options, test_variables=test if test or choices else None)
    grid = replace(grid, options=used, test_choices=choices, questions=tuple(_doubts(variables, chosen)))
    if not test:
        return grid
    return stack([grid], [_grid(variables, test, ", ".join(test), used.samples_in, part_of(progress, 0.9, 1))])


def _grid(
    variables: Mapping[str, Matrix], chosen: tuple[str, ...], name: str, samples_in: str | None, progress: Progress
) -> Grid:
    samples_in, matrices = _orient({each: variables[each] for each in chosen}, samples_in)
    widths = [matrix.shape[1] for matrix in matrices]
    check_shape(matrices[0].shape[0], sum(widths))
    dense = [each if isinstance(each, np.ndarray) else np.real(each.toarray()) for each in matrices]
    names = column_names(
        f"{variable}{number + 1}" if width > 1 else variable
        for variable, width in zip(chosen, widths, strict=True)
        for number in range(width)
    )
    return Grid(
        name,
        ReadOptions(variables=chosen, samples_in=samples_in),
        names,
        False,
        tuple(_columns(dense, progress)),
        variables=tuple(variables),
        stated_targets=tuple(range(sum(widths[:-1]), sum(widths))) if len(chosen) > 1 else (),
    )
