"""The settings that the user has chosen, as opposed to those that came with the data."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from bpsim.data.choice import HOLDING
from bpsim.data.table import Table
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.methods import TUNED_SETTINGS
from bpsim.errors import InputError
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.tuning import last_tuning
from bpsim.settings import SettingValue

Values = Mapping[str, SettingValue]


@dataclass(frozen=True)
class Choices:
    """One that some data cannot have is passed over there, and comes back with data that can."""

    settings: Values = field(default_factory=dict)
    rates: Mapping[str, Values] = field(default_factory=dict)
    """The methods' own settings, by method: an η that suits one would wreck another."""
    hidden_activations: tuple[str, ...] = ()
    output_activation: str | None = None

    def __bool__(self) -> bool:
        return bool(self.settings or self.rates or self.hidden_activations or self.output_activation)

    @classmethod
    def shown_by(cls, experiment: Experiment) -> Self:
        """For an experiment that comes without any: whatever differs from its data's own settings.

        A table's own settings depend on the release that tuned them, so nothing can be told from those.
        """
        if experiment.lesson or experiment.data.table:
            return cls()
        usual = Experiment.create(dataset=experiment.data.dataset)
        with contextlib.suppress(InputError):
            usual = usual.with_settings(hidden=experiment.design.hidden, method=experiment.training.method)
        own = Experiment.create(dataset=experiment.data.dataset).settings
        own = usual.settings | {name: own[name] for name in ("hidden", "method")}
        names = [name for name, value in experiment.settings.items() if value != own[name] and name != "seed"]
        return cls().noting(usual, experiment, names)

    def noting(self, old: Experiment, new: Experiment, names: list[str]) -> Self:
        """After the user has set `names`, which turned `old` into `new`."""
        values, method = new.settings, new.training.method
        if old.is_perceptron != new.is_perceptron:
            # The method stands for the whole perceptron, however it was asked for or left.
            names = [*names, "method"]
            if self.output_activation and ACTIVATIONS[self.output_activation].is_step:
                return replace(self, output_activation=None).noting(old, new, names)
        own_rates = {name: values[name] for name in names if name in TUNED_SETTINGS}
        if own_rates.keys() & {"eta", "momentum"}:  # each is chosen to go with the other
            own_rates |= {name: values[name] for name in ("eta", "momentum") if new.uses(name)}
        chosen = [name for name in names if name not in (*TUNED_SETTINGS, "activations", "dataset")]
        settings = {**self.settings, **{name: values[name] for name in chosen + ["method"] * bool(own_rates)}}
        rates = {**self.rates, **({method: {**self.rates.get(method, {}), **own_rates}} if own_rates else {})}
        (*old_hidden, old_output), (*hidden, output) = old.design.activations, new.design.activations
        # A layer that is added or removed brings its activation along, which is no choice of one.
        picked = "activations" in names and len(hidden) == len(old_hidden) and hidden != old_hidden
        return type(self)(
            settings,
            rates,
            tuple(hidden) if picked or (self.hidden_activations and hidden) else self.hidden_activations,
            output if "activations" in names and output != old_output else self.output_activation,
        )

    def changed(self, experiment: Experiment, settings: Values) -> Experiment:
        """`experiment.with_settings`, but another method's own settings do not override chosen ones."""
        new = experiment.with_settings(**settings)
        if new.data.holding != experiment.data.holding and _is_tuned(experiment):
            # Settings that were found on rows which are now test rows would flatter the score.
            choices = self.noting(experiment, new, list(settings))
            holding = {name: getattr(new.data, name) for name in HOLDING}
            usual = Experiment.create(table=new.data.table, seed=new.design.seed, **holding)
            return _with_those_that_work(choices.applied_to(usual), holding)
        if new.training.method == experiment.training.method:
            return new
        if experiment.is_perceptron and settings.keys() == {"method"} and new.weights is None:
            new = self._with_own_layers(new)
        chosen = {**self.settings, **self.rates.get(new.training.method, {})}
        overridden = {name for name, value in vars(new.training).items() if value != getattr(experiment.training, name)}
        wanted = overridden | set(TUNED_SETTINGS)
        return _with_those_that_work(
            new, {name: value for name, value in chosen.items() if name in wanted - {"method", *settings}}
        )

    def usual_for(self, table: Table) -> Experiment:
        """The table's own settings, found without the rows that the user holds out."""
        holding = {name: value for name, value in self.settings.items() if name in HOLDING and name != "lags"}
        with contextlib.suppress(InputError):  # such as more test rows than this table has
            return Experiment.create(table=table, **holding)
        return Experiment.create(table=table)

    def applied_to(self, experiment: Experiment) -> Experiment:
        # The shape comes before the method, which may limit it, and the method before the settings that it would reset.
        first = {name: self.settings[name] for name in ("hidden", "method") if name in self.settings}
        experiment = self._with_own_activations(_with_those_that_work(experiment, first))
        others = {name: value for name, value in self.settings.items() if name not in first}
        if not experiment.data.lags:  # they would turn any table into a series
            others.pop("lags", None)
        return _with_those_that_work(experiment, {**others, **self.rates.get(experiment.training.method, {})})

    def _with_own_layers(self, experiment: Experiment) -> Experiment:
        """With the chosen layers, which a perceptron had displaced."""
        layers = {"hidden": self.settings["hidden"]} if "hidden" in self.settings else {}
        return self._with_own_activations(_with_those_that_work(experiment, layers))

    def _with_own_activations(self, experiment: Experiment) -> Experiment:
        """The method decides whether the output is a hard limit."""
        *hidden, output = experiment.design.activations
        if own := self.hidden_activations:
            hidden = [own[min(layer, len(own) - 1)] for layer in range(len(hidden))]
            experiment = _with_those_that_work(experiment, {"activations": (*hidden, output)})
        if self.output_activation and ACTIVATIONS[self.output_activation].is_step == experiment.is_perceptron:
            with contextlib.suppress(InputError):
                experiment = experiment.with_settings(**experiment.with_activation(len(hidden), self.output_activation))
        return experiment

    def in_effect(self, experiment: Experiment) -> dict[str, SettingValue]:
        """Those that hold in `experiment` and make a difference there."""
        chosen, values = {**self.settings, **self.rates.get(experiment.training.method, {})}, experiment.settings
        if self.hidden_activations or self.output_activation:
            chosen["activations"] = values["activations"]
        return {name: value for name, value in chosen.items() if values[name] == value and experiment.uses(name)}


def _is_tuned(experiment: Experiment) -> bool:
    table = experiment.data.table
    tuning = table and last_tuning(table)
    return bool(tuning and tuning.folds and experiment.weights is None and not experiment.data.fold)


def _with_those_that_work(experiment: Experiment, settings: Values) -> Experiment:
    with contextlib.suppress(InputError):
        return experiment.with_settings(**settings)
    for name, value in settings.items():
        with contextlib.suppress(InputError):
            experiment = experiment.with_settings(**{name: value})
    return experiment
