"""Short labels that say how one experiment differs from another."""

from collections.abc import Iterable, Mapping, Sequence

from bpsim.engine.methods import METHODS
from bpsim.engine.network_settings import shape_text
from bpsim.i18n import _, listed, ngettext
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.experiments.tuning import last_tuning
from bpsim.lab.runs.record import Change, Record
from bpsim.settings import SettingValue

MOST_EARLIER_RUNS = 3

_STOP_RULES = ("goal", "epochs", "time_limit", "min_gradient", "patience")
# What most changes a run comes first, since a label has room for two settings.
_FIRST = ("method", "hidden", "activations", "eta", "momentum", "batch_size", "seed")


def shown_value(name: str, value: SettingValue) -> str:
    """A setting's value in a word or two."""
    setting = SETTINGS[name]
    if name == "method":
        return METHODS[value].toolbox_name or _(METHODS[value].label)
    if name == "activations":
        return "-".join(value)
    if setting.kind is bool:
        return _("on") if value else _("off")
    return _(setting.choices[value]) if setting.choices and value and not setting.many else setting.show(value)


def describe(name: str, value: SettingValue) -> str:
    """The same with the setting's name, unless the value speaks for itself."""
    if name == "eta":
        return f"η {value:.3g}"
    if name == "hidden":
        if len(value) == 1:
            return ngettext("{count} hidden neuron", "{count} hidden neurons", value[0]).format(count=value[0])
        return _("hidden layers of {sizes}").format(sizes=shape_text(value)) if value else _("no hidden layer")
    if name in ("method", "activations"):
        return shown_value(name, value)
    label = _(SETTINGS[name].label)
    return f"{label if label[1:2].isdigit() else label[0].lower() + label[1:]} {shown_value(name, value)}"


def describe_all(settings: Mapping[str, SettingValue]) -> str:
    return listed(describe(name, value) for name, value in settings.items())


def no_effect(options: Iterable[str]) -> str:
    return _("Note: no effect with this data, network and method: {options}.").format(options=listed(options))


def describe_tuning(experiment: Experiment) -> str:
    """How its network was found, if by trying."""
    tuning = last_tuning(table) if (table := experiment.data.table) else None
    if tuning is None or not tuning.folds or list(experiment.design.hidden) != tuning.settings["hidden"]:
        return ""
    if experiment.training.l2 != tuning.settings["l2"]:  # the user's own settings have taken their place
        return ""
    if tuning.settings["direct"] and tuning.settings["l2"] == tuning.candidates[0]["l2"]:
        return _(
            "In cross-validation no network clearly beat a straight line, so a strong L2 penalty keeps it near one."
        )
    chosen = describe_all({name: tuning.settings[name] for name in ("hidden", "activations", "l2")})
    return _("Cross-validation chose among {count} networks: {settings}.").format(
        count=len(tuning.candidates), settings=chosen
    )


def comparable(one: Experiment, other: Experiment) -> bool:
    """Whether their errors measure the same thing."""
    same_measure = one.training.error_label == other.training.error_label
    same_measure &= (one.training.balance and one.uses("balance")) == (other.training.balance and other.uses("balance"))
    same_data = (one.data.dataset, one.data.table) == (other.data.dataset, other.data.table)
    return same_measure and same_data and one.data.scale_targets == other.data.scale_targets


def goes_on_with_drawings(before: Experiment, after: Experiment) -> bool:
    """Whether `after` trains the network of `before` further, on its images and some that were drawn."""
    table, same_measure = after.data.table, before.training.error_label == after.training.error_label
    drawn = bool(table and table.handmade and table.image_shape)
    return drawn and after.inherited and same_measure and before.data.table is not table


def applies(experiment: Experiment, name: str) -> bool:
    """A method that has no choice of batch still has a batch size."""
    return experiment.uses(name) or name == "batch_size"


def differing(experiments: Sequence[Experiment], with_stop_rules: bool = False) -> list[str]:
    """The settings that differ among those experiments that use them, the most telling first."""
    settings = [experiment.settings for experiment in experiments]
    names = [
        name
        for name in SETTINGS
        if (with_stop_rules or name not in _STOP_RULES)
        and len({values[name] for values in settings}) > 1
        and len({values[name] for values, each in zip(settings, experiments, strict=True) if applies(each, name)}) > 1
    ]
    if "hidden" in names and len({frozenset(each["activations"]) for each in settings}) == 1:
        names = [name for name in names if name != "activations"]
    return sorted(names, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))


def _label(experiment: Experiment, names: Sequence[str]) -> str:
    return describe_all({name: experiment.settings[name] for name in [*filter(experiment.uses, names)][:2]})


def headline(experiment: Experiment, others: Sequence[Experiment]) -> str:
    """A name for a run that sets it apart from the others."""
    if label := _label(experiment, differing([experiment, *others])):
        return label
    usual = _label(experiment, ["method", "eta", "hidden"])
    momentum = _label(experiment, ["momentum"]) if experiment.training.momentum else ""
    return listed(filter(None, (usual, momentum)))


def and_then(label: str, record: Record) -> str:
    """With the last change that was made during the run."""
    changes = label_changes(record.start, record.changes_in_effect)
    return f"{label} → {changes[-1][1]}" if changes else label


def label_earlier(earlier: Sequence[Record], current: Experiment) -> tuple[list[str], str]:
    """A label for each earlier run, and one for the current run that is empty if nothing sets it apart."""
    begun = [record.as_begun for record in earlier]
    names = differing([*begun, current]) if earlier else []
    *labels, own = (_label(each, names) for each in (*begun, current))
    labels = [label if label != own else _("earlier run") for label in labels]
    return list(map(and_then, labels, earlier)), own


def label_changes(start: Experiment, changes: Sequence[Change]) -> list[tuple[int, str]]:
    """The epoch and a label for each change that altered the course of the run."""
    labels, before, frozen = [], start.training, start.frozen
    for change in changes:
        altered = {name: value for name, value in vars(change.training).items() if value != getattr(before, name)}
        shown = [describe(name, value) for name, value in altered.items() if name not in _STOP_RULES]
        if change.edits or change.frozen != frozen:
            shown.append(_("edit"))
        if shown and any(change.position):
            labels.append((change.position.epoch, shown[0]))
        before, frozen = change.training, change.frozen
    return labels
