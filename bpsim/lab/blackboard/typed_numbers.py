"""Numbers as people copy them from a book: 0.15, −1/2, ０．５ or 1 + sin(π/4)."""

import contextlib
import re

from bpsim.data.matrix_text import parse_matrix
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.typed_text import number_text, plain_signs

# Normalising would turn 10⁴ into 104 and 1½ into 11/2. The others mean something else in a formula.
_MISLEADING = re.compile(r"[⁰¹²³⁴-⁹₀-₉]|\d\s*[¼-¾⅐-⅞]|[_%<>,，#=]")


def read_number(text: str, largest: float) -> float:
    """The message of an InputError leaves it to the caller to say where the text is."""
    from bpsim.data.formula import Formula

    plain, value = plain_signs(text).strip(), None
    if not plain:
        raise InputError(_("Type a number."))
    if re.search(r"\d|π|pi", plain) and not _MISLEADING.search(text):
        with contextlib.suppress(InputError):
            value = float(plain) if re.fullmatch(r"[-+]?\d+", plain) else Formula.constant(plain)
    if value is None:
        raise InputError(_("“{text}” is not a number such as 0.5, -2 or 1/3.").format(text=text.strip()[:30]))
    if not abs(value) < largest:
        raise InputError(_("The number must be within ±{limit:g}.").format(limit=largest))
    return value


def split_cells(text: str) -> list[list[str]]:
    """The rows of a pasted matrix. What is no plain number stays as it is written, for `read_number` to judge."""
    with contextlib.suppress(InputError):
        return [[number_text(value) for value in row] for row in parse_matrix(text).tolist()]
    lines = re.split(r"[;；\r\n]|\]\s*,?\s*\[", text.rpartition("=")[2].strip("\r\n"))
    rows = [re.sub(r"[\[\]]", "", line) for line in lines]
    return [
        [cell.strip() for cell in (row.split("\t") if "\t" in row else re.split(r"\s*[,，]\s*|\s+", row.strip()))]
        for row in rows
        if row.strip()
    ]
