"""The settings that choose the data, and how it is split and scaled."""

from dataclasses import dataclass, replace

import numpy as np

from bpsim.data.builtin import DATASETS
from bpsim.data.dataset import Dataset
from bpsim.data.features import ALIASES, FEATURES
from bpsim.data.series import with_lags
from bpsim.data.splitting import Fold, Split, fold_rows, split_rows
from bpsim.data.table import MOST_ROWS, Table
from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.settings import Settings, setting

HOLDING = ("missing", "lags", "split", "validation", "test", "data_seed")
"""The settings that decide which of a table's rows are trained on."""

_GENERATOR_OPTIONS = {name for entry in DATASETS.values() for name in entry.options}


@dataclass(frozen=True, eq=False)
class SavedRows:
    """The rows and split of a project, where this release or this NumPy would generate different ones."""

    recipe: tuple[object, ...]
    """The `DataChoice.recipe` that they stand for."""
    dataset: Dataset
    holding: tuple[object, ...]
    """The `DataChoice.holding` that `split` stands for."""
    split: Split


@dataclass(frozen=True)
class DataChoice(Settings):
    dataset: str | None = setting(
        "xor", str, N_("Dataset"), N_("A built-in dataset, with settings that suit it."),
        choices={name: entry.label for name, entry in DATASETS.items()},
        aliases={"8-3-8": "encoder", "3-to-2": "three-to-two"}, none=N_("own"),
    )  # fmt: skip
    samples: int = setting(200, int, N_("Samples"), N_("How many rows to generate."), 4, 10**6)
    noise: float = setting(
        0.0, float, N_("Noise"), N_("The spread of random noise, on a scale where data spans ±1."), 0, 1
    )
    frequency: float = setting(1.0, float, N_("Frequency"), N_("The k in sin(kπx)."), 0.1, 20)
    bits: int = setting(3, int, N_("Bits"), N_("How many inputs the parity is taken of."), 2, 12)
    classes: int = setting(3, int, N_("Classes"), N_("How many clusters there are."), 2, 5)
    data_seed: int = setting(
        0, int, N_("Data seed"), N_("The same seed gives the same rows and the same split."), 0, 2**32 - 1
    )
    features: tuple[str, ...] = setting(
        (), str, N_("Derived inputs"), N_("More inputs, worked out from the two that the data has."),
        choices={name: entry.label for name, entry in FEATURES.items()}, aliases=ALIASES, many=True,
    )  # fmt: skip
    missing: str = setting(
        "drop", str, N_("Missing inputs"), N_("Fill each gap with the training rows' mean, or leave the row out."),
        choices={"fill": N_("Fill in"), "drop": N_("Leave out")},
    )  # fmt: skip
    lags: int = setting(0, int, N_("Lags"), N_("The target's last values are inputs: this many of them."), 0, 1000)
    split: str = setting(
        "random", str, N_("Hold out"), N_("Which rows are held out. A series must be tested on its latest."),
        choices={"random": N_("At random"), "ordered": N_("The last rows")},
    )  # fmt: skip
    validation: float = setting(
        0.0, float, N_("Validation rows"), N_("Held out to choose settings by: a share such as 0.2, or a count."),
        0, MOST_ROWS,
    )  # fmt: skip
    test: float = setting(
        0.0, float, N_("Test rows"), N_("Held out to judge the result by: a share such as 0.2, or a count."),
        0, MOST_ROWS,
    )  # fmt: skip
    scale_inputs: str = setting(
        "none", str, N_("Scale inputs"), N_("Large inputs saturate sigmoids. Scaling is fitted on the training rows."),
        choices={"none": N_("No"), "range": N_("To ±1"), "standard": N_("Mean 0, SD 1"), "pixels": N_("As pixels")},
    )  # fmt: skip
    scale_targets: str = setting(
        "none", str, N_("Scale targets"), N_("Bring the targets within reach of the output activation."),
        choices={
            "none": N_("No"), "range": N_("To the output"), "standard": N_("Mean 0, SD 1"), "log": N_("Logarithm"),
            "logistic": N_("Logistic"),
        },
    )  # fmt: skip
    table: Table | None = None
    """The user's own data, in place of a built-in `dataset`."""
    saved: SavedRows | None = None
    fold: Fold | None = None
    """In cross-validation, the test rows are left out altogether, and this fold of the others takes their place."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.dataset is None) == (self.table is None):
            raise InputError(_("Choose one source of data: a built-in dataset, or your own file."))
        object.__setattr__(self, "features", tuple(name for name in FEATURES if name in self.features))
        if (self.validation or self.test) and not self.uses("validation"):
            message = _("{dataset} is a truth table: every row is needed, so validation and test must be 0.")
            raise InputError(message.format(dataset=self.dataset))

    def uses(self, name: str) -> bool:
        entry = DATASETS[self.dataset] if self.dataset else None
        table = self.table
        if name == "missing":
            return bool(table and (table.usable != table.complete).any())
        if name == "lags":
            return bool(table and not table.dataset.classes)
        if name == "test" and table and table.test_rows:
            return False
        if name == "split":
            return bool(self.validation or self.test)
        if name in ("validation", "test", "data_seed"):
            return not (entry and entry.truth_table)
        return name not in _GENERATOR_OPTIONS or bool(entry and name in entry.options)

    @property
    def title(self) -> str:
        name = self.table.name if self.table else _(DATASETS[self.dataset or ""].label)
        if self.fold:
            return _("{data}, fold {number} of {count}").format(
                data=name, number=self.fold.place + 1, count=self.fold.of
            )
        return name

    @property
    def is_random(self) -> bool:
        """Whether another data seed gives other rows."""
        return self.uses("noise") and (self.noise > 0 or self.dataset not in ("sine", "spirals"))

    @property
    def recipe(self) -> tuple[object, ...]:
        """All that decides the rows."""
        return self.dataset, self.table, self.data_seed, *(getattr(self, name) for name in sorted(_GENERATOR_OPTIONS))

    @property
    def holding(self) -> tuple[object, ...]:
        return self.fold, *(getattr(self, name) for name in HOLDING)

    def split_of(self, dataset: Dataset) -> Split:
        saved, ordered = self.saved, self.split == "ordered"
        if saved and (saved.recipe, saved.holding) == (self.recipe, self.holding):
            return saved.split
        if self.fold:
            assert dataset.in_fold is not None
            is_test = dataset.in_fold
        elif self.table and self.table.test_rows and dataset.table_rows is not None:
            is_test = dataset.table_rows >= self.table.rows - self.table.test_rows
        else:
            return split_rows(dataset, self.validation, self.test, self.data_seed, ordered)
        if is_test.all():
            raise InputError(_("There are no samples to train on."))
        rest = np.flatnonzero(~is_test)
        train, validation, _none = split_rows(
            dataset.keys_only().take(rest), self.validation, 0, self.data_seed, ordered
        )
        return Split(rest[train], rest[validation], np.flatnonzero(is_test))

    def load(self) -> Dataset:
        """Inputs that are to be filled in are NaN."""
        if self.fold:
            return self._load_fold(self.fold)
        if self.table:
            dataset = self._samples_of(self.table)
        elif self.saved and self.saved.recipe == self.recipe:
            dataset = self.saved.dataset
        else:
            entry = DATASETS[self.dataset or ""]
            dataset = entry.make(**{name: getattr(self, name) for name in entry.options})
        if self.features and dataset.inputs.shape[1] != 2:
            message = _("Derived inputs (features) need data with two inputs, and {dataset} has {count}.")
            raise InputError(message.format(dataset=self.dataset or self.title, count=dataset.inputs.shape[1]))
        return dataset

    def _load_fold(self, fold: Fold) -> Dataset:
        whole = replace(self, fold=None)
        dataset = whole.load()
        rows = np.sort(np.concatenate(whole.split_of(dataset)[:2]))
        train, held = fold_rows(dataset.keys_only().take(rows), fold, self.data_seed, self.split == "ordered")
        used = np.sort(np.append(train, held))
        return dataset.take(rows[used]).with_fold(np.isin(used, held))

    def _samples_of(self, table: Table) -> Dataset:
        dataset = table.dataset
        if self.lags:
            dataset = with_lags(dataset, self.lags)
        elif table.is_series:
            assert dataset.times is not None
            name = table.time_column.name if table.time_column else "t"
            dataset = replace(dataset, inputs=dataset.times[:, None], input_names=(name,))
        if dataset.has_gaps and (self.missing == "drop" or not table.fills_blank_rows):
            gaps = np.isnan(dataset.inputs)
            left_out = gaps.any(axis=1) if self.missing == "drop" else gaps.all(axis=1)
            if left_out.all():
                raise InputError(_("No row has a value in every input and target column."))
            return dataset.take(np.flatnonzero(~left_out)) if left_out.any() else dataset
        return dataset
