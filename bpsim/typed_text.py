"""Text as it comes from a Chinese keyboard, a book or a web page, and as it is written back."""

import math
import unicodedata

_SIGNS = str.maketrans("−–—‐。⁄", "----./", "\u200b\u200e\ufeff")


def plain_signs(text: str) -> str:
    """With ASCII for full-width digits, dashes and points, and without invisible marks. Beware: 10² becomes 102."""
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def number_text(value: float) -> str:
    """The shortest text that gives the number back, so 1 and 1.0 are one label. Empty for NaN."""
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


def printable(text: str) -> str:
    """With a space for each line break or control code, so that it cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
