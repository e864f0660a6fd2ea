"""A sweep's numbers as people read them: the measures, and the summary table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from bpsim.i18n import _
from bpsim.lab.differences import describe_all
from bpsim.lab.outcomes import count_epochs
from bpsim.lab.sweep_settings import setting_label, value_label
from bpsim.lab.trials import Trial

if TYPE_CHECKING:
    from bpsim.lab.sweep import Cell, Sweep

NO_VALUE = "–"

_TELLING = ("method", "hidden", "eta", "momentum", "goal", "epochs")


def percent(share: float) -> str:
    """Only none and all are shown as 0% and 100%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


class Measure(NamedTuple):
    name: str
    """`success`, or one of a Trial's numbers."""
    label: str
    show: Callable[[float], str]
    more_is_better: bool

    def of(self, cell: "Cell") -> float | None:
        if self.name == "success":
            return cell.success_rate
        spread = cell.spread(self.name)
        return spread.median if spread else None

    def text(self, cell: "Cell") -> str:
        value = self.of(cell)
        return NO_VALUE if value is None else self.show(value)

    def range_text(self, cell: "Cell") -> str:
        """The confidence interval of the success rate, or the quartiles of any other measure."""
        ends = cell.interval if self.name == "success" else cell.spread(self.name)
        return f"{self.show(ends[0])} – {self.show(ends[-1])}" if ends else NO_VALUE


def measures(sweep: "Sweep") -> dict[str, Measure]:
    """Those that mean something for this sweep, the most telling first."""
    error, quality = "{:.3g}".format, percent if sweep.classes else "{:.4g}".format
    unit = sweep.error_label or _("error")
    found = [
        Measure("success", _("Reached goal"), percent, True),
        Measure("epochs", _("Epochs to goal"), "{:,.0f}".format, False),
    ] * sweep.has_goal
    found += [
        Measure("error", _("Final {error}").format(error=unit), error, False),
        *[Measure("test_error", _("Test {error}").format(error=unit), error, False)] * sweep.has_test,
        Measure("train_score", _("Accuracy") if sweep.classes else "R²", quality, True),
        *[Measure("test_score", _("Test accuracy") if sweep.classes else _("Test R²"), quality, True)] * sweep.has_test,
    ]
    return {measure.name: measure for measure in found}


def explanation(sweep: "Sweep") -> str:
    """What a reader needs to know about the table's numbers."""
    first, *others = sweep.experiments
    shared = {
        name: value
        for name in _TELLING
        if (value := first.settings[name]) or name == "hidden"
        if all(first.uses(name) and other.settings[name] == value for other in others)
    }
    sentences = [_("In every run: {settings}.").format(settings=describe_all(shared))] * bool(shared)
    if sweep.has_goal:
        sentences.append(_("Errors and scores are medians of all runs, and epochs of those that reached the goal."))
    else:
        sentences.append(_("Errors and scores are medians of all runs."))
    if sweep.base.training.time_limit:
        sentences.append(_("The time limit is not applied, so that the results do not depend on the computer."))
    return " ".join(sentences)


def describe_cell(cell: "Cell") -> list[str]:
    return [f"{setting_label(name)} {value_label(name, value)}" for name, value in cell.settings.items()]


def describe_trial(cell: "Cell", trial: Trial) -> str:
    """In a few short lines."""
    details = {"seed": trial.seed, "error": trial.error, "epochs": count_epochs(trial.epochs)}
    return "\n".join([*describe_cell(cell), _("Seed {seed}: error {error:.3g} after {epochs}").format(**details)])


def summary(sweep: "Sweep") -> tuple[list[str], list[list[str]]]:
    cells = sweep.cells
    columns = [
        (setting_label(name), [value_label(name, cell.settings[name]) for cell in cells]) for name in sweep.varied
    ]
    columns.append((_("Runs"), [f"{len(cell.trials):,}" for cell in cells]))
    ranges = {"success": _("95% interval"), "epochs": _("Quartiles")}
    for name, measure in measures(sweep).items():
        columns.append((measure.label, [measure.text(cell) for cell in cells]))
        if name in ranges:
            columns.append((ranges[name], [measure.range_text(cell) for cell in cells]))
    if not sweep.error_label:
        units = [cell.experiment.training.error_label if cell.experiment else NO_VALUE for cell in cells]
        columns.append((_("Error as"), units))
    if any(refusals := [sweep.refusal(cell) for cell in cells]):
        columns.append((_("Why not run"), refusals))
    return [title for title, _texts in columns], [[texts[row] for _t, texts in columns] for row in range(len(cells))]
