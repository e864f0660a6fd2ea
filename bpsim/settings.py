"""A setting's name, default, range and help, declared once for the window, the command line and files."""

import dataclasses
import functools
import math
import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.typed_text import plain_signs

SettingValue: TypeAlias = Any
"""Its type follows from the setting's name, which a type checker cannot know."""


@dataclass(frozen=True)
class Setting:
    kind: type
    label: str
    help: str
    low: float = -math.inf
    high: float = math.inf
    choices: Mapping[str, str] = field(default_factory=dict)
    """The allowed names, each with its label."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    none: str = ""
    """The word for None, if None is allowed."""
    many: bool = False
    """The value is a tuple of `kind`."""
    name: str = ""

    def check(self, value: object) -> SettingValue:
        """`value` in its plain form, or an InputError that names this setting."""
        if hasattr(value, "tolist"):  # NumPy's arrays and numbers
            value = value.tolist()
        if value is None and self.none:
            return None
        if self.many:
            items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            return tuple(map(self._check_one, items))
        return self._check_one(value)

    def parse(self, text: str) -> SettingValue:
        """The value that a person means by `text`, which may be typed with full-width characters."""
        text = plain_signs(text).strip()
        if self.none and text.lower() in ("none", self.none, _(self.none)):
            return None
        if self.many:
            items = [] if text.lower() == "none" else re.split(r"\s*,\s*|\s+", text)
            return self.check([self._parse_one(item) for item in items])
        return self.check(self._parse_one(text))

    def show(self, value: SettingValue) -> str:
        """Text that `parse` reads back."""
        if value is None:
            return _(self.none)
        if self.many:
            return ",".join(map(str, value)) or "none"
        return f"{value:.10g}" if self.kind is float else str(value)

    def _parse_one(self, text: str) -> SettingValue:
        if self.kind is bool:
            return {"true": True, "false": False}.get(text.lower(), text)
        if self.kind is str:
            return text
        if self.kind is int and re.fullmatch(r"\d{1,3}(,\d{3})+", text):
            text = text.replace(",", "")
        try:
            number = float(text)
        except ValueError:
            return text
        return int(number) if number.is_integer() and abs(number) < 1e15 else number

    def _check_one(self, value: object) -> SettingValue:
        details = {"name": self.name, "value": repr(value) if isinstance(value, str) else str(value)}
        if self.kind is bool:
            if value not in (True, False):
                raise InputError(_("{name} must be True or False, not {value}.").format(**details))
            return bool(value)
        if self.kind is str:
            word = str(value).lower()
            word = self.aliases.get(word, word)
            if word not in self.choices:
                message = _("{name} must be one of {choices}, not {value}.")
                raise InputError(message.format(choices=listed(self.choices), **details))
            return word
        number: Any = value if isinstance(value, numbers.Real) and not isinstance(value, bool) else math.nan
        if not self.low <= number <= self.high or (self.kind is int and number != int(number)):
            if self.kind is int:
                message = _("{name} must be a whole number from {low:,.0f} to {high:,.0f}, not {value}.")
            else:
                message = _("{name} must be a number from {low:,.7g} to {high:,.7g}, not {value}.")
            raise InputError(message.format(low=self.low, high=self.high, **details))
        return self.kind(number)


def setting(default: Any, kind: type, label: str, help: str, low: float = 0, high: float = 0, **more: Any) -> Any:
    """Declares a field of a `Settings` dataclass."""
    return field(default=default, metadata={"setting": Setting(kind, label, help, low, high, **more)})


def declared(group: Any) -> dict[str, Setting]:
    """A group's settings by name. The cache is apart because mypy does not take a frozen class for hashable."""
    return _declared(group)


@functools.cache
def _declared(group: Any) -> dict[str, Setting]:
    return {
        entry.name: dataclasses.replace(entry.metadata["setting"], name=entry.name)
        for entry in dataclasses.fields(group)
        if entry.metadata
    }


@dataclass(frozen=True)
class Settings:
    """A frozen group of settings that cannot hold a bad value."""

    def __post_init__(self) -> None:
        for name, declaration in declared(type(self)).items():
            object.__setattr__(self, name, declaration.check(getattr(self, name)))


def belonging_to(group: Any, settings: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
    return {name: value for name, value in settings.items() if name in declared(group)}


def to_one_figure(value: float) -> float:
    """0.0374 gives 0.04: a setting that is worked out should look like one that a person would type."""
    return float(f"{value:.1g}")


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            message = _("There is no setting {name!r}. The settings are: {known}.")
            raise InputError(message.format(name=name, known=listed(known)))
