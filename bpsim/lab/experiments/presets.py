"""The settings that each built-in dataset brings, read from `resources/datasets/presets.toml`."""

import functools
import tomllib
from collections.abc import Mapping

from bpsim.engine.methods import METHODS, TUNED_SETTINGS
from bpsim.engine.training_settings import Training
from bpsim.paths import resource
from bpsim.settings import SettingValue

OWN_DATA = "own"
"""The entry that holds each method's settings for a user's table."""


@functools.cache
def _presets() -> dict[str, dict[str, SettingValue]]:
    return tomllib.loads(resource("datasets", "presets.toml").read_text(encoding="utf-8"))


def dataset_settings(dataset: str) -> dict[str, SettingValue]:
    return {name: value for name, value in _presets()[dataset].items() if not isinstance(value, dict)}


def with_training_defaults(own: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
    """Their method's defaults, and else the plain ones, for the training settings that are not given."""
    return {**vars(Training()), **METHODS[own.get("method", Training.method)].defaults, **own}


def method_needs(method: str) -> dict[str, SettingValue]:
    """What a method cannot work with. A penalty of its own also takes the place of early stopping."""
    traits = METHODS[method]
    if traits.corrects_mistakes:
        return {"loss": "squared", "l1": 0, "l2": 0, "goal": 0, "min_gradient": None}
    needs: dict[str, SettingValue] = {"loss": "squared", "l1": 0} if traits.least_squares else {}
    return needs | ({"l2": 0, "patience": None} if traits.sets_penalty else {})


def method_settings(dataset: str, own: dict[str, SettingValue], old: str, new: str) -> dict[str, SettingValue]:
    """What changes when the method goes from `old` to `new`. `own` are the lesson's or the dataset's settings."""
    # Only a lesson's settings name their dataset. It has its own network and error measure, so its own rates too.
    tuned = _presets()[dataset].get("lessons", {}) if "dataset" in own else _presets()[dataset]
    own = with_training_defaults(own)
    # Whatever was changed only to suit the old method goes back.
    changes = {name: own[name] for name in (*tuned.get(old, ()), *method_needs(old))}
    if new == own["method"]:
        return changes | {name: own[name] for name in TUNED_SETTINGS}
    changes |= {name: getattr(Training, name) for name in TUNED_SETTINGS} | dict(METHODS[new].defaults)
    return changes | method_needs(new) | tuned.get(new, {})
