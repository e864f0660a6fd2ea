"""A sweep as a value: many runs of each combination of settings, and what they add up to."""

import functools
import itertools
from collections import Counter
from dataclasses import dataclass
from typing import Any

from bpsim.data.splitting import Fold
from bpsim.errors import InputError
from bpsim.i18n import _, ngettext
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.sweeps.cell import Cell
from bpsim.lab.sweeps.grid import Varied, combined, setting_label, value_label
from bpsim.lab.sweeps.measures import NO_VALUE, Measure, measures

MOST_RUNS = 20_000


Start = tuple[int, Fold | None]


def starts(seeds: range, folds: int) -> list[Start]:
    """The seed and the fold of each of a cell's runs."""
    each_fold: list[Fold | None] = [Fold(place, folds) for place in range(folds)]
    return list(itertools.product(seeds, each_fold or [None]))


def combinations(varied: Varied) -> list[dict[str, Any]]:
    return [dict(zip(varied, values, strict=True)) for values in itertools.product(*varied.values())]


@dataclass(frozen=True, eq=False)
class Sweep:
    base: Experiment
    varied: Varied
    """None, one or two settings, each with its values."""
    seeds: range
    cells: tuple[Cell, ...]
    """Every combination, with the last setting changing fastest."""
    folds: int = 0
    """In cross-validation, each seed runs this many."""

    def __repr__(self) -> str:
        return f"Sweep({self.title!r})"

    @functools.cached_property
    def starts(self) -> list[Start]:
        return starts(self.seeds, self.folds)

    @property
    def done(self) -> int:
        return sum(len(cell.trials) for cell in self.cells)

    @property
    def total(self) -> int:
        return len(self.starts) * len(self.experiments)

    @property
    def complete(self) -> bool:
        return self.done == self.total

    @property
    def experiments(self) -> list[Experiment]:
        return [cell.experiment for cell in self.cells if cell.experiment]

    @property
    def has_goal(self) -> bool:
        return any(experiment.training.goal > 0 or experiment.is_perceptron for experiment in self.experiments)

    @property
    def error_label(self) -> str:
        """Empty where the cells measure their errors differently."""
        labels = {experiment.training.error_label for experiment in self.experiments}
        return labels.pop() if len(labels) == 1 else ""

    @functools.cached_property
    def classes(self) -> bool:
        return bool(self.base.problem.dataset.classes)

    @property
    def title(self) -> str:
        seeds = ngettext("{count:,} seed", "{count:,} seeds", len(self.seeds)).format(count=len(self.seeds))
        details = {"data": self.base.data.title, "settings": " × ".join(map(setting_label, self.varied))}
        title = _("{data}: {settings}, {seeds}") if self.varied else _("{data}: {seeds}")
        if self.folds:
            seeds = _("{seeds} × {folds} folds").format(seeds=seeds, folds=self.folds)
        title = title.format(seeds=seeds, **details)
        return title if self.complete else _("{title} (unfinished)").format(title=title)

    def refusal(self, cell: Cell) -> str:
        """Why the cell has no runs, in the present language. Empty if it can have them."""
        try:
            cell.experiment or combined(self.base, cell.settings)
        except InputError as error:
            return str(error)
        return ""

    @property
    def measures(self) -> dict[str, Measure]:
        """Those that mean something here. On the user's own data, a goal counts once some run has reached it."""
        trials = [cell.trials[0] for cell in self.cells if cell.trials]
        data = [experiment.data for experiment in self.experiments]
        goal = self.has_goal and (not self.base.data.table or any(cell.reached_goal for cell in self.cells))
        tested = not self.folds and any(each.test or (each.table and each.table.test_rows) for each in data)
        validated = self.folds or any(each.validation for each in data)
        if trials:  # those of a format 1 file have no such score
            validated = any(trial.validation_score is not None for trial in trials)
        wanted = {"validation_score": validated, "success": goal, "epochs": goal}
        wanted |= {"test_error": tested, "test_score": tested}
        every = measures(self.classes, self.error_label, self.folds)
        if validated:
            label = _("Training accuracy") if self.classes else _("Training R²")
            every["train_score"] = every["train_score"]._replace(label=label)
        return {name: measure for name, measure in every.items() if wanted.get(name, True)}

    @property
    def rankings(self) -> dict[str, Measure]:
        """What cells may be compared by. Test rows that had chosen the settings could no longer judge them."""
        return {name: measure for name, measure in self.measures.items() if not name.startswith("test")}

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and a row of plain text for each cell."""
        cells = self.cells
        columns = [
            (setting_label(name), [value_label(name, cell.settings[name]) for cell in cells]) for name in self.varied
        ]
        columns.append((_("Runs"), [f"{len(cell.trials):,}" for cell in cells]))
        ranges = {"success": _("95% interval"), "epochs": _("Quartiles")}
        for name, measure in self.measures.items():
            columns.append((measure.label, [measure.text(cell) for cell in cells]))
            if name in ranges:
                columns.append((ranges[name], [measure.range_text(cell) for cell in cells]))
            elif name in ("validation_score", "test_score"):
                title = _("Mean ± SD") if self.folds else _("{measure}, mean ± SD").format(measure=measure.label)
                columns.append((title, [measure.mean_text(cell) for cell in cells]))
        if not self.error_label:
            units = [cell.experiment.training.error_label if cell.experiment else NO_VALUE for cell in cells]
            columns.append((_("Error as"), units))
        if any(refusals := [self.refusal(cell) for cell in cells]):
            columns.append((_("Why not run"), refusals))
        titles, texts = zip(*columns, strict=True)
        return list(titles), [list(row) for row in zip(*texts, strict=True)]

    def as_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        seeds = {"first_seed": self.seeds.start, "seeds": len(self.seeds), "folds": self.folds or None}
        return {**seeds, "complete": self.complete, "cells": [self._cell_as_dict(cell) for cell in self.cells]}

    def _cell_as_dict(self, cell: Cell) -> dict[str, Any]:
        entry = {
            "settings": cell.settings,
            "runs": len(cell.trials),
            "reached_goal": cell.reached_goal,
            "success_rate": cell.success_rate,
            "success_interval": cell.interval,
        }
        quality = "accuracy" if self.classes else "r2"
        names = {"train_score": quality, "test_score": f"test_{quality}", "validation_score": f"validation_{quality}"}
        for measure in ("epochs", "error", "test_error", "train_score", "validation_score", "test_score"):
            spread, name = cell.spread(measure), names.get(measure, measure)
            entry[f"median_{name}"] = spread and spread.median
            entry[f"{name}_quartiles"] = spread and (spread.low, spread.high)
            entry[f"mean_{name}"], entry[f"{name}_sd"] = cell.mean_and_sd(measure) or (None, None)
        stop_reasons = dict(Counter(trial.stop_reason for trial in cell.trials))
        return entry | {"stop_reasons": stop_reasons, "refusal": self.refusal(cell) or None}
