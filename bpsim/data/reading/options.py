"""What the user can say about how a file is to be read."""

import re
from dataclasses import dataclass

from bpsim.errors import InputError
from bpsim.i18n import N_, _

Shape = tuple[int, int]
"""A picture's rows and columns."""

NO_IMAGE = "none"
_IMAGE = re.compile(r"([1-9]\d{0,3}) ?[x×*,] ?([1-9]\d{0,3})(t?)")

SEPARATORS = {
    "tab": N_("Tab"),
    "semicolon": N_("Semicolon"),
    "comma": N_("Comma"),
    "bar": N_("Vertical bar"),
    "wide-comma": N_("Full-width comma"),
    "wide-semicolon": N_("Full-width semicolon"),
    "space": N_("Spaces"),
}
ENCODINGS = {
    "utf-8": N_("UTF-8"),
    "utf-16": N_("UTF-16"),
    "utf-16-le": N_("UTF-16, little-endian"),
    "utf-16-be": N_("UTF-16, big-endian"),
    "gbk": N_("Simplified Chinese (GBK)"),
    "big5": N_("Traditional Chinese (Big5)"),
    "shift-jis": N_("Japanese (Shift JIS)"),
    "cp1252": N_("Western (Windows-1252)"),
    "cp1251": N_("Cyrillic (Windows-1251)"),
}


@dataclass(frozen=True)
class Frame:
    """What image files are fitted to. It is MNIST's unless given."""

    shape: Shape = (28, 28)
    filled: float = 20 / 28
    """The share of it that a drawing spans."""
    centre: tuple[float, float] | None = None
    """Where every training picture has its ink, as (x, y) in pixels. Only then is one of the right size moved."""
    by_mass: bool = True
    """Whether that is the ink's centre of mass, or the middle of its box."""

    @property
    def usual_centre(self) -> tuple[float, float]:
        """Where the ink's centre of mass is put if there is no `centre`."""
        return (self.shape[1] + 1) / 2, (self.shape[0] + 1) / 2


@dataclass(frozen=True)
class ReadOptions:
    """None asks for a guess. In a Grid, None means that the option does not apply to the format."""

    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    variables: tuple[str, ...] | None = None
    """Of a .mat file. With more than one, the last holds the targets."""
    samples_in: str | None = None
    day_first: bool | None = None
    target_sheet: str | None = None
    """Empty for none, as is `test_sheet`."""
    test_sheet: str | None = None
    test_variables: tuple[str, ...] | None = None
    """The test rows' counterparts of `variables`. Empty for none."""
    image: str | None = None
    """The shape of the pictures that the inputs make, as `image_text` writes it, or `NO_IMAGE`."""
    frame: Frame | None = None
    """That of a trained network, for new rows. The user does not give it."""


def image_text(shape: Shape, transposed: bool = False) -> str:
    return f"{shape[0]}x{shape[1]}{'t' * transposed}"


def describe_shape(shape: Shape, transposed: bool = False) -> str:
    text = f"{shape[0]}×{shape[1]}"
    return _("{shape}, transposed").format(shape=text) if transposed else text


def parse_image(text: str) -> tuple[Shape, bool] | None:
    """The shape, and whether its pixels run column by column."""
    if (text := text.strip().lower()) == NO_IMAGE:
        return None
    if not (match := _IMAGE.fullmatch(text)) or "1" in match.groups():
        message = _("image must be rows and columns such as 28x28, or 28x28t for pixels that run down, or none.")
        raise InputError(message)
    return (int(match[1]), int(match[2])), bool(match[3])
