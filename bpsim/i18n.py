"""The one gettext catalogue behind every string that a user reads."""

import gettext

from bpsim.paths import resource

_catalogue = gettext.translation("bpsim", resource("translations"), fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for the catalogue. It is translated with `_` where it is shown."""
    return message
