"""Changes of settings that are suggested for several faults, and the words and options for any change."""

from bpsim.engine.training_settings import PROBABILITIES
from bpsim.i18n import N_, _, listed
from bpsim.lab.diagnosis.case import Case, Fix
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.runs.labels import describe, shown_value
from bpsim.lab.runs.stop_reasons import count_epochs
from bpsim.settings import to_one_figure

NEW_WEIGHTS: Fix = {}

_PHRASES = {
    "scale_inputs": N_("scaled inputs"),
    "scale_targets": N_("scaled targets"),
    "bias": N_("biases"),
    "patience": N_("early stopping"),
    "init": N_("{value} starting weights"),
    "init_range": N_("starting weights within ±{value}"),
    "method": N_("the method {value}"),
    "l2": N_("an L2 penalty of {value}"),
    "eta": N_("η = {value}"),
}


def eta_times(case: Case, *factors: float) -> list[Fix]:
    if not case.training.uses("eta"):
        return []
    return [{"eta": to_one_figure(case.training.eta * factor)} for factor in factors]


def hidden_activation(case: Case, name: str, instead_of: str | None = None) -> Fix:
    *hidden, output = case.design.activations
    return {"activations": (*(name if instead_of in (None, old) else old for old in hidden), output)}


def output_activation(case: Case, name: str) -> Fix:
    fix: Fix = {"activations": (*case.design.activations[:-1], name)}
    return fix if name in PROBABILITIES or case.training.is_squared else fix | {"loss": "squared"}


def wider(case: Case) -> list[Fix]:
    """One more neuron in each hidden layer, then twice and four times as many."""
    hidden = case.design.hidden
    sizes = ([size + 1 for size in hidden], [2 * size for size in hidden], [4 * size for size in hidden])
    return [{"hidden": tuple(each)} for each in sizes]


def scaled(case: Case) -> Fix:
    """Scaling for whichever of the inputs and targets are large."""
    fix: Fix = case.scaled_inputs if case.raw_inputs else {}
    return fix | ({"scale_targets": "range"} if abs(case.targets).max() > 3 else {})


def _phrases(name: str, old: Experiment, new: Experiment) -> list[str]:
    value, hidden = new.settings[name], new.design.hidden
    if name == "hidden" and len(hidden) == 1 != len(old.design.hidden):
        return [_("one hidden layer of {sizes}").format(sizes=hidden[0])]
    if name == "activations":
        added = [each for each, was in zip(value[:-1], old.design.activations[:-1], strict=False) if each != was]
        labels = SETTINGS[name].choices
        words = [_("{name} in the hidden layers").format(name=_(labels[each])) for each in added[:1]]
        output = _("a {name} output").format(name=_(labels[value[-1]]))
        return words + [output] * (value[-1] != old.design.activations[-1])
    if name == "epochs":
        return [count_epochs(value)]
    if name in ("l1", "l2") and not value:
        return [_("no penalty")]
    if name in ("validation", "test"):  # they only come with early stopping
        return []
    if name == "init" and value == "uniform":
        name, value = "init_range", new.design.init_range
    return [_(_PHRASES[name]).format(value=shown_value(name, value)) if name in _PHRASES else describe(name, value)]


def in_words(fix: Fix, old: Experiment, new: Experiment) -> str:
    """Such as "scaled inputs and biases"."""
    changed = [name for name in fix if new.settings[name] != old.settings[name]]
    phrases = dict.fromkeys(words for name in changed for words in _phrases(name, old, new))
    *others, last = phrases or [_("other starting weights")]
    return _("{others} and {last}").format(others=listed(others), last=last) if others else last


def as_options(old: Experiment, new: Experiment) -> str:
    """What to add to the command line of `old` to get `new`."""
    options = []
    for name, value in new.settings.items():
        # A batch size that was given has to be taken back for a method that cannot have one.
        if value != old.settings[name] and (new.uses(name) or value is None):
            setting, option = SETTINGS[name], name.replace("_", "-")
            if setting.kind is bool:
                options.append(f"--{option}" if value else f"--no-{option}")
            else:
                options.append(f"--{option} {setting.none if value is None else setting.show(value)}")
    return " ".join(options)
