"""How people write numbers and missing values in one cell."""

import math
import re
import unicodedata

from bpsim.typed_text import plain_signs

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "nat", "\\n", "缺失"}
_ERROR = re.compile(r"#(n/a|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|nv|wert!|#+)|err:\d+")
# Among words these can be categories in their own right.
_NO_NUMBER = re.compile(r"[-–—−.*/\\?]+|none|nil|missing|n\.?d\.?|无|空")

_GROUPED = r"[1-9]\d{0,2}(?:(?:M\d{3})+|(?:M\d\d)+M\d{3})"
_STYLES = {
    point: re.compile(
        rf"[-+]?(?:(?:\d+|{_GROUPED.replace('M', f'[{group} ’{chr(39)}]')})(?:[{point}]\d*)?|[{point}]\d+)"
        r"(?:e[-+]?\d+)?",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_CURRENCY = re.compile(r"^([-+]?)(?:US|R|HK)?[$€£¥] *| *[$€£¥元]$")
_EXPONENT = re.compile(r"(?<=[\d.])(?:[dE]|D| ?[×x*] ?10\^)(?=[-+]?\d+$)")
_NO_GROUPS = str.maketrans("", "", ".,’' ")

UNIT = (
    r"°[cf]?|℃|‰|(?:[kmcμµnd]?(?:m|g|s|l|v|a|w|j|n|pa|hz|mol)[23²³]?|h|min|k|bar|rpm|ppm|deg|lbs?|ft|kwh|units?"
    r"|years?|days?|usd|eur|万?元|厘?米|千?克|公斤|秒|度|个|岁|天)(?:/\w{1,5})?"
)
_WITH_UNIT = re.compile(rf"([-+−]?[\d.,]++)\s?({UNIT})", re.IGNORECASE)
_UNIT_SIGN = re.compile(r"[%％$€£¥]")
_MAYBE_NUMBER = re.compile(r"\D{0,40}\d")
_LONGEST_NUMBER = 400


def plain(text: str) -> str:
    """For comparing: without case, full-width forms or spare spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label(cell: str) -> str:
    """Cells that look the same give the same label."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def split_unit(cell: str) -> tuple[str, str]:
    """What `to_number` can read, and the unit. A percent or currency sign is a unit that stays with its number."""
    if match := _WITH_UNIT.fullmatch(cell):
        return match[1], match[2]
    return cell, plain(sign[0]) if (sign := _UNIT_SIGN.search(cell)) else ""


def is_missing(cell: str, among_numbers: bool = False) -> bool:
    text = plain(cell)
    return text in _MISSING or bool(_ERROR.fullmatch(text) or (among_numbers and _NO_NUMBER.fullmatch(text)))


def is_number(cell: str) -> bool:
    return not math.isnan(to_number(cell))


def to_number(cell: str, thousands: str = ",") -> float:
    """NaN if it is none. Only 1,234 and 1.234 can be read in two ways: `thousands` is the mark that groups there."""
    if "_" not in cell and thousands != ".":
        try:
            return value if math.isfinite(value := float(cell)) else math.nan
        except ValueError:
            pass
    found = values_by_decimal_mark(cell)
    if len(found) == 2:
        found.pop(thousands or ("." if "," in cell else ","))
    return next(iter(found.values()), math.nan)


def values_by_decimal_mark(cell: str) -> dict[str, float]:
    """The cell's value for each decimal mark with which it is a number."""
    if len(cell) > _LONGEST_NUMBER or not _MAYBE_NUMBER.match(cell):
        return {}
    text = plain_signs(cell).strip()
    text = text.removeprefix("=").strip("\"'")  # how a spreadsheet is told to keep a number as text
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]  # as in accounts
    elif text.endswith("-"):
        text = "-" + text[:-1]
    percent = text.endswith("%")
    text = _EXPONENT.sub("e", _CURRENCY.sub(r"\1", text.removesuffix("%").rstrip()))
    found = {}
    for point, style in _STYLES.items():
        if style.fullmatch(text):
            value = float(".".join(part.translate(_NO_GROUPS) for part in text.split(point)))
            if math.isfinite(value):
                found[point] = float(f"{value / 100:.15g}") if percent else value
    return found
