"""The forms that a value in a lesson's file can be required to have, each with its message."""

import sys
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.experiments.lesson import LessonData

LONGEST_TEXT, LONGEST_NAME = 600, 60


class Form(NamedTuple):
    fits: Callable[[Any], bool]
    message: str
    """For a value that does not fit."""
    fields: Mapping[str, Any] = {}
    """Of the message, besides `key` and `value`."""


def is_whole(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def is_nested(value: object, depth: int) -> bool:
    if depth == 0:
        return type(value) in (int, float)
    return isinstance(value, list) and bool(value) and all(is_nested(item, depth - 1) for item in value)


def is_finite(value: Any) -> bool:
    return is_nested(value, 0) and abs(value) <= sys.float_info.max


def is_rows(value: Any) -> bool:
    return is_nested(value, 2) and all(len(row) == len(value[0]) and all(map(is_finite, row)) for row in value)


def is_list_of(value: object, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and all(map(fits, value))


def texts(fewest: int, most: int, longest: int) -> Form:
    def fits(value: Any) -> bool:
        return is_list_of(value, words(longest).fits) and fewest <= len(set(value)) == len(value) <= most

    message = N_("{key} must be a list of {fewest} to {most:,} different texts, each of up to {longest} characters.")
    return Form(fits, message, {"fewest": fewest, "most": most, "longest": longest})


def words(most: int) -> Form:
    message = N_("{key} must be text in quotes, of 1 to {most:,} characters.")
    return Form(lambda value: isinstance(value, str) and 0 < len(value.strip()) <= most, message, {"most": most})


def one_of(names: Collection[str]) -> Form:
    message = N_("{key} must be one of {names}, not {value!r}.")
    return Form(lambda value: isinstance(value, str) and value in names, message, {"names": ", ".join(names)})


def count(low: int, high: int = 10**12) -> Form:
    message = N_("{key} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return Form(lambda value: is_whole(value, low, high), message, {"low": low, "high": high})


def tables(most: int) -> Form:
    message = N_("{key} must be a list of 1 to {most:,} tables.")
    return Form(lambda value: is_list_of(value, TABLE.fits) and 0 < len(value) <= most, message, {"most": most})


def looking_like(example: object, fits: Callable[[Any], bool]) -> Form:
    return Form(fits, N_("{key} must look like {example}, not {value!r}."), {"example": example})


def place_like(*example: int) -> Form:
    def fits(value: Any) -> bool:
        return is_list_of(value, lambda item: type(item) is int) and len(value) == len(example)

    return looking_like(list(example), fits)


FLAG = Form(lambda value: isinstance(value, bool), N_("{key} must be true or false, not {value!r}."))
TABLE = Form(lambda value: isinstance(value, dict), N_("{key} must be a table of names and values."))
DATA = Form(lambda value: isinstance(value, dict | LessonData), TABLE.message)  # a project has read its own already
MATRICES = Form(lambda value: is_nested(value, 3), N_("{key} must be a list of matrices, one for each layer."))
WEIGHT = place_like(1, 2, 0)
FROZEN = Form(
    lambda value: value == "biases" or is_list_of(value, WEIGHT.fits),
    N_('{key} must be "biases", or a list of weights such as [[1, 2, 0]], not {value!r}.'),
)


def check_keys(given: dict[str, Any], forms: dict[str, Form]) -> None:
    for key, value in given.items():
        if key not in forms:
            message = _("There is no key {key!r} here. The keys are: {known}.")
            raise InputError(message.format(key=key, known=", ".join(forms)))
        fits, message, fields = forms[key]
        if not fits(value):
            raise InputError(_(message).format(key=key, value=value, **fields))


def require(given: dict[str, Any], *keys: str) -> None:
    if missing := [key for key in keys if key not in given]:
        raise InputError(_("The key {key} is missing.").format(key=missing[0]))
