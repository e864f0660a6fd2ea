"""What a sweep can vary, how people list its values, and the experiment that each combination makes."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.methods import METHODS
from bpsim.errors import InputError
from bpsim.i18n import N_, _, listed
from bpsim.lab.experiments.experiment import SETTINGS, Experiment
from bpsim.lab.runs.labels import shown_value
from bpsim.lab.runs.trial import with_frozen
from bpsim.settings import Setting, SettingValue
from bpsim.typed_text import plain_signs

MOST_VARIED = 2
MOST_VALUES = 20

_HIDDEN_ACTIVATION = replace(
    SETTINGS["activations"],
    name="activation",
    label=N_("Hidden activation"),
    help=N_("The activation of every hidden layer. The output layer keeps its own."),
    choices={name: entry.label for name, entry in ACTIVATIONS.items() if not (entry.whole_layer or entry.is_step)},
    many=False,
)
VARIABLE = {"activation": _HIDDEN_ACTIVATION} | {
    name: setting for name, setting in SETTINGS.items() if name not in ("dataset", "seed", "time_limit", "error")
}
_SHAPE_SETTINGS = {"hidden", "bias", "direct", "features", "bits", "classes", "lags"}
_RANGE = re.compile(r"(?<![\w.])(\d*\.?\d+) *: *(?:(-?\d*\.?\d+) *: *)?(\d*\.?\d+)(?![\w.])")

Varied = dict[str, tuple[SettingValue, ...]]


# What the window offers, and the values that it suggests. Where there are none, it tries every choice.
_SUGGESTED: dict[str, tuple[SettingValue, ...]] = {
    "eta": (),
    "momentum": (0, 0.5, 0.9),
    "hidden": (),
    "activation": (),
    "method": (),
    "init": ("uniform", "triangular", "nguyen-widrow", "glorot", "he"),
    "batch_size": (1, 8, 32, None),
    "init_range": (0.1, 0.5, 1, 3),
    "population": (10, 30, 100),
    "generations": (10, 50, 200),
    "bias": (True, False),
    "direct": (False, True),
    "balance": (False, True),
    "l2": (0, 0.0001, 0.001, 0.01),
    "dropout": (0, 0.2, 0.5),
    "scale_inputs": (),
    "noise": (0, 0.1, 0.3),
    "lags": (1, 3, 7, 13),
}
OFFERED = tuple(_SUGGESTED)


def _rules_out(experiment: Experiment, method: str) -> bool:
    return experiment.refusal(method=method, hidden=experiment.design.hidden) is not None


def suggested(experiment: Experiment, name: str) -> tuple[SettingValue, ...]:
    """Values worth trying. Those of η and of the hidden layers lie around the present one."""
    setting, eta, hidden = VARIABLE[name], experiment.training.eta, experiment.design.hidden
    values: Iterable[SettingValue] = _SUGGESTED.get(name) or tuple(setting.choices) or [experiment.settings[name]]
    if name == "eta":
        values = [min(max(float(f"{eta * factor:.4g}"), setting.low), setting.high) for factor in (0.5, 1, 2, 4)]
    elif name == "hidden" and hidden:
        factors = (0.5, 1, 1.5, 2)
        values = [[min(math.ceil(size * factor), setting.high) for size in hidden] for factor in factors]
    elif name == "hidden":
        values = [(), 2, 4, 8]
    elif name == "method":
        values = [each for each in values if not (METHODS[each].corrects_mistakes and _rules_out(experiment, each))]
    elif name == "batch_size":
        rows = experiment.problem.target_samples.train_rows
        values = [size for size in values if size is None or size < rows]
    return _checked_values(setting, values)


def variable(name: str) -> Setting:
    if name not in VARIABLE:
        message = _("A sweep cannot vary {name!r}. It can vary: {known}.")
        raise InputError(message.format(name=name, known=listed(VARIABLE)))
    return VARIABLE[name]


def checked(vary: Mapping[str, SettingValue]) -> Varied:
    """Each setting's values in their plain form, without repeats."""
    if not isinstance(vary, Mapping):
        raise InputError(
            _("vary must give each setting's values, such as {example}.").format(example={"eta": [0.5, 1]})
        )
    if len(vary) > MOST_VARIED:
        message = _("A sweep can vary at most {limit} settings, not {count}.")
        raise InputError(message.format(limit=MOST_VARIED, count=len(vary)))
    return {name: _checked_values(variable(name), values) for name, values in vary.items()}


def _checked_values(setting: Setting, values: SettingValue) -> tuple[SettingValue, ...]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    found: dict[SettingValue, None] = {}
    for value in values if several else [values]:
        found[setting.check(value)] = None
        if len(found) > MOST_VALUES:
            message = _("A sweep can try at most {limit} values of {name}.")
            raise InputError(message.format(limit=MOST_VALUES, name=setting.name))
    if not found:
        raise InputError(_("List the values of {name} to try, with commas between them.").format(name=setting.name))
    return tuple(found)


def _spelled_out(match: re.Match[str]) -> str:
    """A range as in MATLAB: 3:12, or 0.1:0.2:0.9 with the step in the middle."""
    first, step, last = (Decimal(text) for text in (match[1], match[2] or "1", match[3]))
    count = min(math.floor((last - first) / step), MOST_VALUES) + 1 if step else 0
    return ",".join(str(first + number * step) for number in range(count))


def parse_values(name: str, text: str) -> tuple[SettingValue, ...]:
    """Commas part the values, so the layers of one network are joined by x, as in 4x4, and other lists by +."""
    setting = variable(name)
    joint = r"\s*[x×+]\s*" if setting.kind is int else r"\s*\+\s*"
    text = _RANGE.sub(_spelled_out, plain_signs(text).strip(" []"))
    items = filter(None, re.split(r"[\s,;、]+", re.sub(joint, "+", text) if setting.many else text))
    return _checked_values(setting, (setting.parse(item.replace("+", ",") if setting.many else item) for item in items))


def value_text(name: str, value: SettingValue) -> str:
    """Text that `parse_values` reads back."""
    setting = VARIABLE[name]
    text = setting.show(value).lower() if setting.kind is bool else setting.show(value)
    return text.replace(",", "x" if setting.kind is int else "+")


def value_label(name: str, value: SettingValue) -> str:
    """A value in a word or two, for a table or an axis."""
    if name == "hidden":
        return "×".join(map(str, value)) or _("none")
    return value if name == "activation" else shown_value(name, value)


def setting_label(name: str) -> str:
    return _("Hidden neurons") if name == "hidden" else _(VARIABLE[name].label)


def has_effect(experiment: Experiment, name: str) -> bool:
    return bool(experiment.design.hidden) if name == "activation" else experiment.uses(name)


def combined(base: Experiment, settings: Mapping[str, SettingValue]) -> Experiment:
    """`base` with these settings, or an InputError. Another method brings its own rates, but not its own goal."""
    given = {name: value for name, value in settings.items() if name != "activation"}
    experiment = base.with_settings(**{"hidden": base.design.hidden, **given})  # no method gets a network of its own
    if "activation" in settings:
        layers = [settings["activation"]] * len(experiment.design.hidden)
        experiment = experiment.with_settings(activations=[*layers, experiment.design.activations[-1]])
    same_goal = experiment.training.error_label == base.training.error_label or not base.training.goal
    same_goal &= not base.is_perceptron  # its goal is no number
    rules = {name: getattr(base.training, name) for name in ["epochs"] + ["goal"] * same_goal}
    training = replace(experiment.training, **{name: settings.get(name, value) for name, value in rules.items()})
    drawn = replace(experiment, training=replace(training, time_limit=None), weights=None, frozen=frozenset())
    # Networks of different shapes have no weights in common, so then none is frozen in any of them.
    if _SHAPE_SETTINGS & settings.keys():
        return drawn
    return with_frozen(drawn, base.starting_network(), base.frozen, base.learnt)
