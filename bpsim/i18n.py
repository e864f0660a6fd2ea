"""The one gettext catalogue behind every string that a user reads."""

import gettext
import itertools
from collections.abc import Iterable

from bpsim.paths import resource

LANGUAGES = {"en": "English", "zh": "简体中文"}

_catalogue = gettext.translation("bpsim", resource("translations"), fallback=True)


def use_language(language: str) -> None:
    """A key of `LANGUAGES`. Until this is called, the environment decides."""
    global _catalogue
    _catalogue = gettext.translation("bpsim", resource("translations"), [language], fallback=True)


def language() -> str:
    return _catalogue.info().get("language", "en")[:2]


def _(message: str) -> str:
    return _catalogue.gettext(message) if message else ""  # gettext keeps its header under the empty string


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for the catalogue. It is translated with `_` where it is shown."""
    return message


def listed(items: Iterable[str]) -> str:
    """With the language's own comma for lists."""
    return _("{first}, {second}").format(first="", second="").join(items)


def first_few(items: Iterable[str], most: int) -> list[str]:
    """With an ellipsis in place of the rest."""
    shown = list(itertools.islice(items, most + 1))
    return shown[:most] + ["…"] * (len(shown) > most)


def labelled(label: str, text: str) -> str:
    """With the language's own colon."""
    return _("{label}: {text}").format(label=label, text=text)


def gap_after(sentence: str) -> str:
    """A space, unless the sentence ends in a full-width mark, which has its own."""
    return "" if sentence.endswith(("。", "？", "！")) else " "


def joined(*sentences: str) -> str:
    """One after another, without the empty ones."""
    return "".join(each + gap_after(each) for each in sentences if each).removesuffix(" ")
