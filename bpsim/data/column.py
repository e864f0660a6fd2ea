"""One column of the user's data, and its encoding as numbers for a network."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.data.timeline import date_texts
from bpsim.i18n import N_
from bpsim.typed_text import number_text

KINDS = {"number": N_("number"), "category": N_("category"), "date": N_("date")}
ROLES = {"input": N_("input"), "target": N_("target"), "ignore": N_("ignore")}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str
    role: str
    values: np.ndarray
    """The numbers, a date's days since 1970, or a category's place in `categories`. NaN where missing.

    They are float64, except that pixels may be uint8 or float32, as views of one array.
    """
    categories: tuple[str, ...] = ()
    unit: str = ""
    """What was written beside each number, such as kg or %."""
    day_first: bool = False
    """How a date such as 01/02/2024 was read."""

    @property
    def encoded_names(self) -> tuple[str, ...]:
        """Two categories make one column of 0 and 1. More make a column each."""
        if self.kind != "category":
            return (self.name,)
        return tuple(
            f"{self.name} = {each}" for each in (self.categories[-1:] if len(self.categories) <= 2 else self.categories)
        )

    @property
    def is_blank(self) -> bool:
        return bool(np.isnan(self.values).all())

    def blank(self, rows: int) -> Self:
        return replace(self, values=np.full(rows, np.nan))

    def as_written(self, cells: list[str]) -> Self:
        """With these cells as categories, so that an id such as 0206 stays as it is."""
        places = {text: place for place, text in enumerate(dict.fromkeys(filter(None, cells)))}
        values = np.array([places.get(text, np.nan) for text in cells], float)
        return replace(self, kind="category", values=values, categories=tuple(places), unit="")

    def followed_by(self, other: Self) -> Self:
        """Any further categories come after its own."""
        if other.categories and self.kind != "category":
            return self.as_written(self.texts()).followed_by(other)
        categories, values = tuple(dict.fromkeys(self.categories + other.categories)), other.values
        if other.categories:
            places = {name: place for place, name in enumerate(categories)}
            codes = np.array([*(places[name] for name in other.categories), np.nan])
            values = codes[np.nan_to_num(values, nan=-1).astype(int)]
        return replace(self, values=np.append(self.values, values), categories=categories)

    def encode(self, values: np.ndarray) -> np.ndarray:
        """NaN stays NaN."""
        if self.kind != "category" or len(self.categories) <= 2:
            return values.reshape(-1, 1)
        return np.where(np.isnan(values)[:, None], np.nan, values[:, None] == np.arange(len(self.categories)))

    def texts(self) -> list[str]:
        """The cells, written so that reading them gives this column again."""
        known = ~np.isnan(self.values)
        texts, values = np.full(len(known), "", object), self.values[known]
        if self.kind == "category":
            texts[known] = [self.categories[int(value)] for value in values]
        elif self.kind == "date":
            texts[known] = date_texts(values)
        elif self.unit == "%":
            texts[known] = [f"{100 * value:.15g}%" for value in values.tolist()]
        else:
            texts[known] = [f"{number_text(value)} {self.unit}".rstrip() for value in values.tolist()]
        return texts.tolist()
