"""The data in a project file: own tables, generated rows, and the split."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from bpsim.data.blocks import as_inputs, compact
from bpsim.data.builtin import DATASETS
from bpsim.data.choice import DataChoice, SavedRows
from bpsim.data.column import KINDS, ROLES, Column
from bpsim.data.dataset import Dataset
from bpsim.data.splitting import MOST_FOLDS, Fold, Split
from bpsim.data.table import LARGEST_NUMBER, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Table
from bpsim.lab.experiments.problem import Problem, prepare
from bpsim.lab.project.archive import BYTE, FLOAT, SINGLE, ArchiveReader, ArchiveWriter
from bpsim.lab.project.fields import JsonField
from bpsim.lab.project.settings import read_settings, write_settings
from bpsim.row_blocks import row_blocks

_WHITE = 255  # pixels from 0 to 1 have mostly been bytes, and are stored as those
_NUMBER_TYPES = {dtype.name: dtype for dtype in (BYTE, SINGLE, FLOAT)}


def write_table(archive: ArchiveWriter, folder: str, table: Table) -> dict[str, Any]:
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "role": column.role,
            "categories": column.categories,
            "unit": column.unit,
            "day_first": column.day_first,
            "values": None
            if table.image_shape and column.role == "input"
            else archive.array(f"{folder}/column-{index}", column.values),
        }
        for index, column in enumerate(table.columns)
    ]
    view = _write_view(table.view)
    return {
        "name": table.name,
        "rows": table.rows,
        "named": table.named,
        "view": view,
        "columns": columns,
        "handmade": table.handmade,
        "based_on": table.based_on,
        "time": table.time,
        "test_rows": table.test_rows,
        "fills_blank_rows": table.fills_blank_rows,
        "image_shape": table.image_shape,
        "pixels": _write_pixels(archive, folder, table.input_values) if table.image_shape else None,
    }


def _as_bytes(pixels: np.ndarray) -> np.ndarray | None:
    """Times 255, if that loses nothing."""
    found = []
    for rows in row_blocks(*pixels.shape):
        greys = np.rint(pixels[rows] * _WHITE)
        if not np.array_equal(greys / _WHITE, pixels[rows]):
            return None
        found.append(compact(greys))
    return np.concatenate(found)


def _write_pixels(archive: ArchiveWriter, folder: str, pixels: np.ndarray) -> dict[str, Any]:
    is_single, pixels, divisor = pixels.dtype == np.float32, compact(pixels), 1
    if pixels.dtype.kind == "f" and (greys := _as_bytes(pixels)) is not None:
        pixels, divisor = greys, _WHITE
    return {
        "type": pixels.dtype.name,
        "divisor": divisor,
        "quotient": "float32" if is_single else "float64",
        "values": archive.array(f"{folder}/pixels", pixels, pixels.dtype),
    }


def _read_pixels(archive: ArchiveReader, field: JsonField, shape: tuple[int, int], bound: float = 0) -> np.ndarray:
    pixels = archive.array(field["values"], shape, _NUMBER_TYPES[field["type"].word(_NUMBER_TYPES)], bound)
    divisor = field["divisor"].whole(1, _WHITE)
    return pixels if divisor == 1 else np.divide(pixels, divisor, dtype=field["quotient"].word(("float32", "float64")))


def _read_image_shape(field: JsonField, width: int) -> tuple[int, int] | None:
    if not field.given:
        return None
    down, across = (side.whole(1, width) for side in field.each(2, 2))
    field.require(down * across == width)
    return down, across


def read_table(archive: ArchiveReader, field: JsonField) -> Table:
    rows, entries = field["rows"].whole(1, MOST_ROWS), field["columns"].each(1, MOST_COLUMNS)
    field["rows"].require(rows * len(entries) <= MOST_CELLS)
    inputs = [index for index, entry in enumerate(entries) if entry["role"].word(ROLES) == "input"]
    image_shape, pixels = _read_image_shape(field.optional("image_shape"), len(inputs)), {}
    if image_shape:
        pixels = dict(zip(inputs, _read_pixels(archive, field["pixels"], (rows, len(inputs))).T, strict=True))
    columns = tuple(_read_column(archive, entry, rows, pixels.get(index)) for index, entry in enumerate(entries))
    return Table(
        field["name"].text(),
        columns,
        field["named"].flag(),
        _read_view(field["view"]),
        field["handmade"].flag(),
        field["based_on"].text() if field["based_on"].given else None,
        field["time"].whole(0, len(columns) - 1) if field["time"].given else None,
        field["test_rows"].whole(0, rows - 1),
        image_shape,
        not (fills := field.optional("fills_blank_rows")).given or fills.flag(),
    )


def _read_column(archive: ArchiveReader, field: JsonField, rows: int, pixels: np.ndarray | None) -> Column:
    kind, categories = field["kind"].word(KINDS), field["categories"].texts()
    field["kind"].require(pixels is None or kind == "number")
    values = archive.array(field["values"], (rows,)).copy() if pixels is None else pixels
    if kind == "category":
        present = values[~np.isnan(values)]
        field["values"].require(np.isin(present, np.arange(len(categories))).all())
    else:
        field["categories"].require(not categories)
    spelling = field["unit"].text(), field["day_first"].flag()
    return Column(field["name"].text(), kind, field["role"].word(ROLES), values, categories, *spelling)


def _write_view(view: tuple[tuple[float, float], ...] | None) -> list[list[float]] | None:
    return [[float(low), float(high)] for low, high in view] if view else None


def _read_view(field: JsonField) -> tuple[tuple[float, float], ...] | None:
    if not field.given:
        return None
    ends = [[end.number() for end in pair.each(2, 2)] for pair in field.each(2, MOST_COLUMNS)]
    field.require(all(0 <= high - low < math.inf for low, high in ends))
    return tuple((low, high) for low, high in ends)


def write_data(archive: ArchiveWriter, folder: str, problem: Problem, table: int | None) -> dict[str, Any]:
    """Rows and split are written although a seed made them: NumPy does not promise to keep its random streams."""
    fold = problem.choice.fold
    if fold:  # it follows from the whole data
        problem = prepare(replace(problem.choice, fold=None), "purelin")
    parts = np.empty(len(problem.dataset), BYTE)
    for part, rows in enumerate(problem.split):
        parts[rows] = part
    return {
        "settings": write_settings(problem.choice),
        "table": table,
        "generated": _write_dataset(archive, folder, problem.dataset) if table is None else None,
        "split": archive.array(f"{folder}/split", parts, BYTE),
        "fold": fold and fold._asdict(),
    }


def read_data(archive: ArchiveReader, field: JsonField, tables: list[Table]) -> DataChoice:
    whole = _read_whole_data(archive, field, tables)
    if not field["fold"].given:
        return whole
    count = field["fold"]["of"].whole(2, MOST_FOLDS)
    return replace(whole, fold=Fold(field["fold"]["place"].whole(0, count - 1), count))


def _read_whole_data(archive: ArchiveReader, field: JsonField, tables: list[Table]) -> DataChoice:
    settings = read_settings(field["settings"], DataChoice)
    if field["table"].given:
        choice = DataChoice(**settings, table=field["table"].pick(tables))
        dataset = choice.load()
    else:
        dataset, name = _read_dataset(archive, field["generated"]), field["settings"]["dataset"].text()
        if name not in DATASETS:  # a dataset that this release lacks lives on as the user's own
            settings |= {"dataset": None, "table": Table.from_dataset(name, dataset)}
        choice = DataChoice(**settings)

    parts = archive.array(field["split"], (len(dataset),), BYTE)
    split = Split(*(np.flatnonzero(parts == part) for part in range(3)))
    fresh = dataset if field["table"].given else choice.load()
    fresh_split = choice.split_of(fresh)
    field["split"].require(
        parts.max() < 3 and [bool(len(rows)) for rows in split] == [bool(len(rows)) for rows in fresh_split]
    )
    same_rows = fresh is dataset or all(
        map(np.array_equal, (fresh.inputs, fresh.targets), (dataset.inputs, dataset.targets))
    )
    if same_rows and all(map(np.array_equal, fresh_split, split)):
        return choice
    return replace(choice, saved=SavedRows(choice.recipe, dataset, choice.holding, split))


def _write_dataset(archive: ArchiveWriter, folder: str, dataset: Dataset) -> dict[str, Any]:
    packed = dataset.image_shape and dataset.is_large
    return {
        "rows": len(dataset),
        "input_names": dataset.input_names,
        "target_names": dataset.target_names,
        "classes": dataset.classes,
        "image_shape": dataset.image_shape,
        "view": _write_view(dataset.view),
        "inputs": None if packed else archive.array(f"{folder}/inputs", dataset.inputs),
        "pixels": _write_pixels(archive, folder, dataset.inputs) if packed else None,
        "targets": archive.array(f"{folder}/targets", dataset.targets),
    }


def _read_dataset(archive: ArchiveReader, field: JsonField) -> Dataset:
    rows, classes = field["rows"].whole(1, MOST_ROWS), field["classes"].texts()
    names = field["input_names"].texts(), field["target_names"].texts()
    width, outputs = map(len, names)
    field.require(0 < width <= MOST_COLUMNS and 0 < outputs <= MOST_COLUMNS and rows * (width + outputs) <= MOST_CELLS)
    field["classes"].require(len(classes) in (0, max(2, outputs)))
    if field.optional("pixels").given:
        inputs = as_inputs(_read_pixels(archive, field["pixels"], (rows, width), LARGEST_NUMBER))
    else:
        inputs = archive.array(field["inputs"], (rows, width), bound=LARGEST_NUMBER)
    targets = archive.array(field["targets"], (rows, outputs), bound=LARGEST_NUMBER)
    image_shape = _read_image_shape(field["image_shape"], width)
    return Dataset(inputs, targets, *names, classes, image_shape, _read_view(field["view"]))
