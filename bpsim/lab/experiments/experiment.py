"""One frozen value that says what is trained, on what, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bpsim.data.choice import HOLDING, DataChoice
from bpsim.data.table import Table
from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.initialisers import SEARCHES
from bpsim.engine.network import Network
from bpsim.engine.network_settings import Design, check_population, check_shape, count_weights, matrix_shapes
from bpsim.engine.training_settings import PROBABILITIES, Training
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.dependent_settings import DependentSettings, own_settings
from bpsim.lab.experiments.lesson import frozen_weights
from bpsim.lab.experiments.lesson_registry import find_lesson
from bpsim.lab.experiments.perceptron import (
    back_to_backpropagation,
    implied_method,
    leaves_perceptron,
    perceptron_network,
)
from bpsim.lab.experiments.presets import dataset_settings, method_needs
from bpsim.lab.experiments.problem import Problem, prepare
from bpsim.lab.experiments.starting_weights import NO_ROWS, StartingWeights
from bpsim.lab.experiments.tuning import tuned
from bpsim.lab.experiments.weight_edits import Weight, masks
from bpsim.settings import SettingValue, belonging_to, declared, refuse_unknown

GROUPS = {"data": DataChoice, "design": Design, "training": Training}
SETTINGS = {name: setting for group in GROUPS.values() for name, setting in declared(group).items()}

# A change to one of these asks for freshly drawn weights.
_REDRAW_SETTINGS = ("dataset", "hidden", "bias", "init", "init_range", "seed", "features", "bits", "classes", "lags")
_SEARCH_SETTINGS = ("population", "generations")
_REDRAW_IF_USED = ("direct", *_SEARCH_SETTINGS)


@dataclass(frozen=True)
class Experiment:
    """It cannot hold a combination that does not work: making one raises InputError."""

    data: DataChoice
    design: Design
    training: Training
    lesson: str | None = None
    weights: StartingWeights | None = None
    """The starting weights, where they do not come from the seed."""
    frozen: frozenset[Weight] = frozenset()
    inherited: bool = False
    """The starting weights are a trained network's, so a restart draws others."""

    def __post_init__(self) -> None:
        activations, bias = self.design.activations, self.design.bias
        check_shape(self.sizes, activations, bias, self.design.direct)
        self.training.check_network(
            self.sizes, activations, bias, self.design.direct, self.problem.target_samples.train_rows
        )
        self.problem.target_samples.check_training(self.training, activations[-1])
        self.problem.target_samples.check_hard_limits(self.training, activations)
        if self.design.init in SEARCHES:
            check_population(self.design.population, self.weight_count)
        if self.problem.holds_out(self.learnt):
            raise InputError(_("The starting weights were trained on rows that would be held out."))

    @classmethod
    def create(
        cls,
        *,
        dataset: str | None = None,
        lesson: str | None = None,
        table: Table | None = None,
        **settings: SettingValue,
    ) -> Self:
        """A lesson, a dataset or a table, each with settings that suit it, and then any `settings` on top."""
        if bool(dataset) + bool(lesson) + bool(table) > 1:
            raise InputError(_("Give a lesson or a dataset or your own data, not both: each brings its own samples."))
        found = find_lesson(lesson) if lesson else None
        if found:
            stored = StartingWeights.of(map(np.array, found.weights)) if found.weights else None
            start = cls.plain(found.table, **found.settings)
            frozen = frozen_weights(found.frozen, start.starting_network()) if found.frozen else frozenset()
            return replace(start, lesson=found.name, weights=stored, frozen=frozen).with_settings(**settings)
        dataset = None if table else SETTINGS["dataset"].check(dataset or DataChoice.dataset)
        holding = {name: SETTINGS[name].check(value) for name, value in settings.items() if name in HOLDING}
        own = tuned(table, holding).settings if table else dataset_settings(dataset or "")
        return cls.plain(table, dataset=dataset, **own).with_settings(**settings)

    @classmethod
    def plain(cls, table: Table | None, **settings: SettingValue) -> Self:
        """Exactly these settings, and for the rest the plain defaults."""
        data = DataChoice(**belonging_to(DataChoice, {"dataset": None} | settings if table else settings), table=table)
        return cls(data, Design(**belonging_to(Design, settings)), Training.create(**belonging_to(Training, settings)))

    @property
    def settings(self) -> dict[str, SettingValue]:
        return belonging_to(DataChoice, vars(self.data)) | vars(self.design) | vars(self.training)

    @property
    def problem(self) -> Problem:
        return prepare(self.data, self.design.activations[-1])

    @property
    def sizes(self) -> tuple[int, ...]:
        problem = self.problem
        return (len(problem.input_ranges), *self.design.hidden, problem.dataset.targets.shape[1])

    @property
    def matrix_shapes(self) -> list[tuple[int, int]]:
        return matrix_shapes(self.sizes, self.design.bias, self.design.direct)

    @property
    def weight_count(self) -> int:
        return count_weights(self.sizes, self.design.bias, self.design.direct)

    @property
    def is_perceptron(self) -> bool:
        return self.training.traits.corrects_mistakes

    @property
    def searches(self) -> bool:
        """Whether training begins with a search for starting weights. Stored ones rule it out, unless frozen."""
        if self.design.init not in SEARCHES or self.weights is None:
            return self.design.init in SEARCHES
        drawn = self.problem.drawn_network(self.design)
        layers = zip(self.weights.matrices, drawn.weights, masks(drawn, self.frozen), strict=True)
        return all(((own == other) | frozen).all() for own, other, frozen in layers)

    def starting_network(self) -> Network:
        """Before any search, which is part of the run."""
        design = self.design
        if self.weights is not None:
            return Network.from_weights(
                self.weights.matrices, design.activations, design.bias, slope=design.slope, direct=design.direct
            )
        return self.problem.drawn_network(design)

    def starting_from(
        self,
        network: Network,
        frozen: frozenset[Weight],
        inherited: bool = False,
        own: bool = False,
        learnt: np.ndarray = NO_ROWS,
    ) -> Self:
        return replace(
            self, weights=StartingWeights.of(network.weights, own, learnt), frozen=frozen, inherited=inherited
        )

    @property
    def learnt(self) -> np.ndarray:
        """The keys of the rows that the starting weights have been trained on."""
        return self.weights.learnt if self.weights else NO_ROWS

    @property
    def has_own_weights(self) -> bool:
        return bool(self.weights and self.weights.own)

    @property
    def family(self) -> tuple[str, str]:
        """Runs of one family are compared with each other: those of a lesson, or of some data and its edits."""
        table = self.data.table
        if self.lesson:
            return "lesson", self.lesson
        name = table.based_on if table else self.data.dataset
        return ("dataset", name) if name else ("table", self.data.title)

    def differs_only_in_training(self, other: "Experiment") -> bool:
        return vars(self) | {"training": None} == vars(other) | {"training": None}

    def drawn(self) -> Self:
        """With the seed's weights, none of them frozen."""
        return replace(self, weights=None, frozen=frozenset(), inherited=False)

    def with_weights_of(self, other: "Experiment") -> Self:
        """With the starting weights of `other`, if they fit and have learnt none of the rows that are held out here."""
        shape, other_shape = ((each.sizes, each.matrix_shapes, each.design.bias) for each in (self, other))
        if shape != other_shape or self.would_flatter(other):
            return self
        return replace(self, weights=other.weights, frozen=other.frozen, inherited=other.inherited)

    def would_flatter(self, other: "Experiment") -> bool:
        """Whether the starting weights of `other` have learnt rows that are held out here, or their noisy twins."""
        data = self.data
        regenerated = data.dataset and data.dataset == other.data.dataset and data.recipe != other.data.recipe
        twins = bool(regenerated and len(other.learnt) and len(self.problem.held_out_keys))
        return twins or self.problem.holds_out(other.learnt)

    def untrained(self) -> Self:
        """With the seed's weights in place of any that an earlier run had trained."""
        return replace(self, weights=None, inherited=False) if self.inherited else self

    @property
    def departs_from_seed(self) -> bool:
        """Whether the starting weights are other than those that the seed draws."""
        if self.weights is None:
            return False
        layers = zip(self.weights.matrices, self.problem.drawn_network(self.design).weights, strict=True)
        return not all(np.allclose(own, drawn, rtol=1e-12) for own, drawn in layers)

    @property
    def dropout(self) -> float:
        """The share of the hidden neurons that training really leaves out."""
        return self.training.dropped_share if self.design.hidden else 0.0

    def uses(self, name: str) -> bool:
        """Whether the setting has any effect here."""
        needs = {
            "slope": any(ACTIVATIONS[each].has_slope for each in self.design.activations),
            "init_range": self.design.init == "uniform",
            "features": self.problem.dataset.inputs.shape[1] == 2,
            "patience": self.data.validation > 0,
            "shuffle": self.training.batch_size is not None,
            "reduction": self.training.batch_size != 1,
            "error": self.training.is_squared,
            **dict.fromkeys(("direct", "dropout"), bool(self.design.hidden)),
            "balance": self.problem.target_samples.class_weights is not None,
            "l1": not self.training.traits.least_squares,
            "l2": not self.training.traits.sets_penalty,
            **dict.fromkeys(_SEARCH_SETTINGS, self.design.init in SEARCHES),
        }
        if self.is_perceptron:
            needs |= dict.fromkeys(("batch_size", *method_needs("perceptron")), False)
        return needs.get(name, True) and self.data.uses(name) and self.training.uses(name)

    def unused(self, settings: Mapping[str, SettingValue]) -> list[str]:
        """Those of these settings that ask for something, and have no effect here."""
        return [name for name, value in settings.items() if name in SETTINGS and value and not self.uses(name)]

    def with_settings(self, **given: SettingValue) -> Self:
        """A copy with these settings. Those that depend on them follow, unless they are given too."""
        refuse_unknown(given, SETTINGS)
        given = {name: SETTINGS[name].check(value) for name, value in given.items()}
        old = self.settings
        if self.is_perceptron and leaves_perceptron(given):
            own = own_settings(self.data, self.lesson)
            back, rest = back_to_backpropagation(old, own, given, keeps_shape=self.weights is not None)
            return self._changed(back).with_settings(**rest)
        given = implied_method(old, given) | given
        rows = self.problem.target_samples.train_rows
        dependents = DependentSettings(self.data, self.design, self.training, self.lesson, self.sizes, rows)
        follow = dependents.following({name: value for name, value in given.items() if value != old[name]})
        if given.get("method") == "perceptron" and (not self.is_perceptron or "activations" in given):
            follow |= method_needs("perceptron") | perceptron_network(given, self.problem.dataset.targets)
        return self._changed(follow | given)

    def _changed(self, changes: Mapping[str, SettingValue]) -> Self:
        old = self.settings
        altered = {name for name, value in changes.items() if value != old[name]}
        redrawn = any(name in _REDRAW_SETTINGS or (name in _REDRAW_IF_USED and self.uses(name)) for name in altered)
        groups = {key: replace(getattr(self, key), **belonging_to(group, changes)) for key, group in GROUPS.items()}
        if redrawn or (len(self.learnt) and replace(self.drawn(), **groups).would_flatter(self)):
            return replace(self.drawn(), **groups)
        return replace(self, **groups)

    def with_activation(self, layer: int, name: str) -> dict[str, SettingValue]:
        """The settings for a layer's new activation. An output that gives no probabilities brings squared error."""
        activations = list(self.design.activations)
        activations[min(layer, len(activations) - 1)] = name
        needs_squares = activations[-1] not in PROBABILITIES and not self.training.is_squared
        return {"activations": activations} | ({"loss": "squared"} if needs_squares else {})

    def refusal(self, **settings: SettingValue) -> str | None:
        """Why `with_settings` would refuse these, if it would."""
        try:
            self.with_settings(**settings)
        except InputError as error:
            return str(error)
        return None
