"""The settings that follow when others change, such as a method's own rates, or an activation for a new layer."""

from dataclasses import dataclass

from bpsim.data.choice import DataChoice
from bpsim.data.table import Table
from bpsim.engine.initialisers import SEARCHES
from bpsim.engine.least_squares import fits
from bpsim.engine.methods import METHODS
from bpsim.engine.network_settings import Design, count_weights
from bpsim.engine.training_settings import PROBABILITIES, Training
from bpsim.lab.experiments.lesson_registry import find_lesson
from bpsim.lab.experiments.own_data_defaults import USUAL_SHARE, Values, candidates
from bpsim.lab.experiments.perceptron import own_settings_for
from bpsim.lab.experiments.presets import OWN_DATA, dataset_settings, method_settings
from bpsim.lab.experiments.tuning import settings_without_training

_SEARCHED_NEURONS = 8
_MOST_WEIGHTS_FOR_LM = 1000  # with more, an epoch is too slow to watch


def own_settings(data: DataChoice, lesson: str | None) -> Values:
    """Those that came with the lesson, or else with the data."""
    if lesson:
        return find_lesson(lesson).settings
    return settings_without_training(data.table) if data.table else dataset_settings(data.dataset or "")


def new_layer_activation(design: Design) -> str:
    *hidden, output = design.activations
    return hidden[-1] if hidden else "logsig" if output in ("logsig", "hardlim") else "tansig"


@dataclass(frozen=True)
class DependentSettings:
    """Its fields are those of the experiment before the change."""

    data: DataChoice
    design: Design
    training: Training
    lesson: str | None
    sizes: tuple[int, ...]
    train_rows: int

    def following(self, changed: Values) -> Values:
        data, design = self.data, self.design
        follow = self._for_method(changed) if "method" in changed else {}
        if "hidden" in changed:
            *hidden, output = design.activations
            count = len(changed["hidden"])
            follow["activations"] = (*[*hidden, *[new_layer_activation(design)] * count][:count], output)
        if changed.get("init") in SEARCHES and data.table and not self.lesson and design.init not in SEARCHES:
            follow |= self._for_search(data.table, "hidden" in changed)
        if changed.get("direct") is False and design.init == "line":
            follow["init"] = "glorot"
        if changed.get("lags"):
            follow["split"] = "ordered"
        if changed.get("patience") and data.table and data.test and not data.validation:
            follow["validation"] = USUAL_SHARE
        if changed.get("validation") == 0:
            follow["patience"] = None
        return follow

    def _for_method(self, changed: Values) -> Values:
        data, method = self.data, changed["method"]
        own = own_settings_for(method, own_settings(data, self.lesson), data.dataset)
        follow = {"epochs": own.get("epochs", Training.epochs)} if own.get("method") == "perceptron" else {}
        follow |= method_settings(data.dataset or OWN_DATA, own, self.training.method, method)
        output = changed.get("activations", self.design.activations)[-1]
        if output not in PROBABILITIES and follow.get("loss", self.training.loss) == "cross_entropy":
            follow["loss"] = "squared"
        if data.table and not self.lesson:  # the epochs that cross-validation found are for its own method
            follow.setdefault("epochs", max(own["epochs"], Training.epochs * (method != own["method"])))
        if not changed.get("validation", data.validation):
            follow["patience"] = None
        if data.table and METHODS[method].least_squares:
            if "hidden" not in changed:
                follow["hidden"] = self._hidden_for_least_squares()
            # No penalty holds direct links back, so with enough of them lm fits the noise in one step.
            is_wide = 2 * self.sizes[0] > self.train_rows
            if is_wide and self.design.direct and not self.lesson and not METHODS[method].sets_penalty:
                follow["direct"], follow["init"] = False, "glorot"
        return follow

    def _for_search(self, table: Table, has_own_layers: bool) -> Values:
        """Weights within ±3 throw wide ReLU layers far off, and need more training than a start from a line."""
        design, own = self.design, settings_without_training(table)
        follow = {"epochs": max(own["epochs"], Training.epochs)} if self.training.epochs == own["epochs"] else {}
        if not has_own_layers and design.hidden == tuple(own["hidden"]) and design.activations[0] == "relu":
            follow |= {"hidden": (_SEARCHED_NEURONS,), "activations": ("tansig", design.activations[-1])}
        return follow

    def _hidden_for_least_squares(self) -> tuple[int, ...]:
        """The default layers of a user's table, halved if they are more than lm and br can take. Others stay."""
        inputs, outputs, hidden = self.sizes[0], self.sizes[-1], self.design.hidden

        def weights(layers: tuple[int, ...]) -> int:
            return count_weights((inputs, *layers, outputs), self.design.bias, self.design.direct)

        if fits(weights(hidden), self.train_rows * outputs):
            return hidden
        if any(hidden == tuple(each["hidden"]) for each in candidates(self.data)):
            while max(hidden) > 1 and weights(hidden) > _MOST_WEIGHTS_FOR_LM:
                hidden = tuple(max(1, size // 2) for size in hidden)
        return hidden
