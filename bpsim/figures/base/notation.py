"""Numbers, names and equations as the handout writes them."""

import functools
import math
import re
from collections.abc import Sequence

from bpsim.data.dataset import numbered
from bpsim.i18n import _
from bpsim.lab.experiments.problem import Problem
from bpsim.lab.snapshot import Snapshot

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def true_minus(numbers: str) -> str:
    """For text that was written for a terminal or a file. A hyphen within a name or a date stays."""
    return re.sub(r"(^|(?<=, )|(?<=\de))-(?=\d)", "−", numbers)


def fixed(value: float, places: int = 2) -> str:
    """With a true minus sign, and an exponent once it would get long."""
    text = f"{value:z.{places}f}" if abs(value) < 1e5 else f"{value:.1e}".replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def significant(value: float, digits: int = 3) -> str:
    """Trailing zeros stay, so that a changing number keeps its width."""
    size = abs(value)
    if size == 0 or not math.isfinite(size):
        return "0" if size == 0 else "∞"
    if 1e-4 <= size < 1e5:
        return fixed(value, max(0, digits - 1 - math.floor(math.log10(size))))
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def equation(row: Sequence[float], names: Sequence[str], most: int = 4) -> str:
    """A decision line from a row with its bias first, like −1.87 + 5.17·x₁ + 5.10·x₂ = 0."""
    terms = [f" {'−' if w < 0 else '+'} {fixed(abs(w))}·{name}" for w, name in zip(row[1:], names, strict=False)]
    return fixed(row[0]) + "".join(terms[:most]) + (" + …" if len(terms) > most else "") + " = 0"


@functools.lru_cache(maxsize=8)
def _on_one_line(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(re.sub(r"[\x00-\x1f]", " ", name).split()) for name in names)


def signal_names(snapshot: Snapshot, column: int) -> tuple[str, ...]:
    """The names in a column of the diagram, where column 0 holds the inputs."""
    sizes = snapshot.network.sizes
    if column == 0:
        return _on_one_line(snapshot.problem.input_names)
    targets = _on_one_line(snapshot.problem.dataset.target_names)
    if column == len(sizes) - 1:
        return targets
    return numbered("h" if {"o", "o₁"} & set(targets) else "o", sizes[column])  # some books call the outputs o


def source_names(snapshot: Snapshot, layer: int) -> tuple[str, ...]:
    """The names of what goes into a layer, with the inputs of any direct links last."""
    return tuple(name for column in snapshot.network.feeding(layer) for name in signal_names(snapshot, column))


def weight_name(layer: int, neuron: int, source: int) -> str:
    """Rich text for w⁽ˢ⁾ⱼᵢ. Layers and neurons count from 0 here; source 0 is the bias."""
    return indexed("w", layer, neuron + 1, source)


def indexed(letter: str, layer: int | None, *indices: int) -> str:
    below = ("," if max(indices, default=0) > 9 else "").join(map(str, indices))
    return f"<i>{letter}</i>" + ("" if layer is None else f"<sup>({layer + 1})</sup>") + f"<sub>{below}</sub>"


def value_titles(problem: Problem, name: str) -> tuple[str, str]:
    """What a target's given and computed values are called: the handouts' words, unless the data is the user's."""
    if problem.choice.table is None:
        return _("Target {name}").format(name=name), _("Output {name}").format(name=name)
    return _("True {name}").format(name=name), _("Predicted {name}").format(name=name)
