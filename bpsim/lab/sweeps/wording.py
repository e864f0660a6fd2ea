"""Sentences that describe a sweep, its cells and its runs."""

from bpsim.i18n import _, joined, ngettext
from bpsim.lab.runs.labels import describe_all
from bpsim.lab.runs.stop_reasons import count_epochs
from bpsim.lab.runs.trial import Trial
from bpsim.lab.sweeps.cell import Cell
from bpsim.lab.sweeps.grid import setting_label, value_label
from bpsim.lab.sweeps.results import Sweep

_MAIN_SETTINGS = ("method", "hidden", "eta", "momentum", "goal", "epochs")


def explanation(sweep: Sweep) -> str:
    """What a reader needs to know about the table's numbers."""
    first, *others = sweep.experiments
    shared = {
        name: value
        for name in _MAIN_SETTINGS
        if (value := first.settings[name]) or name == "hidden"
        if all(first.uses(name) and other.settings[name] == value for other in others)
    }
    sentences = [_("In every run: {settings}.").format(settings=describe_all(shared))] * bool(shared)
    if frozen := len(first.frozen):
        sentences.append(
            ngettext("{count:,} weight stays cut or frozen.", "{count:,} weights stay cut or frozen.", frozen).format(
                count=frozen
            )
        )
    splits = {tuple(map(len, each.problem.split)) for each in sweep.experiments if each.data.table}
    if not sweep.folds and len(splits) == 1 and (rows := splits.pop())[1]:
        text = _("Each run trains on {train:,} rows, and {validation:,} others are held out for validation.")
        sentences.append(text.format(train=rows[0], validation=rows[1]))
    if sweep.folds:
        sentences.append(_("The cross-validated score is the mean of the folds. The test rows take no part."))
    elif sweep.varied and "test_score" in sweep.measures:
        sentences.append(_("The test scores are not for choosing settings by, which would flatter them."))
    if "success" in sweep.measures:
        sentences.append(_("Errors and scores are medians of all runs, and epochs of those that reached the goal."))
    else:
        sentences.append(_("Errors and scores are medians of all runs."))
    if sweep.base.training.time_limit:
        sentences.append(_("The time limit is not applied, so that the results do not depend on the computer."))
    return joined(*sentences)


def describe_cell(cell: Cell) -> list[str]:
    return [f"{setting_label(name)} {value_label(name, value)}" for name, value in cell.settings.items()]


def describe_trial(cell: Cell, trial: Trial) -> str:
    """In a few short lines."""
    details = {"seed": trial.seed, "error": trial.error, "epochs": count_epochs(trial.epochs)}
    return "\n".join([*describe_cell(cell), _("Seed {seed}: error {error:.3g} after {epochs}").format(**details)])
