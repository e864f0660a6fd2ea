"""Inputs derived from two others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Feature:
    label: str
    derive: Callable[[np.ndarray, np.ndarray], np.ndarray]


FEATURES = {
    "x1^2": Feature("x₁²", lambda x1, x2: x1 * x1),
    "x2^2": Feature("x₂²", lambda x1, x2: x2 * x2),
    "x1*x2": Feature("x₁x₂", lambda x1, x2: x1 * x2),
    "sin(x1)": Feature("sin x₁", lambda x1, x2: np.sin(x1)),
    "sin(x2)": Feature("sin x₂", lambda x1, x2: np.sin(x2)),
}

# Spellings that need no quotes in a shell.
ALIASES = {"x1x1": "x1^2", "x2x2": "x2^2", "x1x2": "x1*x2", "sinx1": "sin(x1)", "sinx2": "sin(x2)"}


def with_features(inputs: np.ndarray, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([inputs, *(FEATURES[name].derive(*inputs.T) for name in names)]) if names else inputs
