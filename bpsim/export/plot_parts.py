"""What the plots at the end of an exported script need: the error curve, and true and predicted values by sample."""

import re
import unicodedata

import numpy as np

from bpsim.export.literals import Language
from bpsim.export.recipe import Recipe
from bpsim.i18n import language as spoken_language
from bpsim.typed_text import printable

MOST_PLOTTED = 4
"""Targets, each of which has a plot of its own."""


def _names(recipe: Recipe) -> list[str]:
    dataset = recipe.experiment.problem.dataset
    return recipe.names(dataset.classes or dataset.target_names[:MOST_PLOTTED])


def _label(name: str) -> str:
    """matplotlib reads $…$ as a formula, and gnuplot, which Octave may draw with, runs `…` as a command."""
    return re.sub(r"""[$`"'\\@]""", " ", printable(name))


def _by_time(recipe: Recipe) -> np.ndarray | None:
    """Where the script's rows stand in time, from 1, if they are a series that is out of order."""
    if recipe.experiment.data.split != "ordered" or not recipe.has_all_rows:
        return None
    order = np.argsort(recipe.rows)[recipe.experiment.problem.dataset.chronological]
    return order + 1 if (np.diff(order) < 0).any() else None


def plot_facts(recipe: Recipe) -> dict[str, object]:
    is_wide = any(unicodedata.east_asian_width(letter) == "W" for letter in "".join(_names(recipe)))
    return {"chinese": is_wide or spoken_language() == "zh", "by_time": _by_time(recipe) is not None}


def plot_values(recipe: Recipe, language: Language) -> dict[str, str]:
    names, order = _names(recipe), _by_time(recipe)
    plotted = 1 if recipe.experiment.problem.dataset.classes else len(names)
    return {
        "plotted": str(plotted),
        "panels": str(plotted + (not recipe.why_not_repeatable)),
        "plot_names": language.listing(language.text(_label(name)) for name in names),
        "error_label": language.text(recipe.training.error_label.replace("½", "1/2")),
        "by_time": "" if order is None else language.vector(order),
    }
