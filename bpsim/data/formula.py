"""Makes a table from a formula such as sin(2*pi*x) or x1^2 + x2."""

import ast
import functools
import re
import warnings
from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
import simpleeval
from numpy.typing import ArrayLike

from bpsim.data.column import Column
from bpsim.data.table import LARGEST_NUMBER, Table
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.typed_text import plain_signs

Key = TypeVar("Key")
MOST_VARIABLES = 6

_LONGEST = 400
_FORMULA_STREAM = 3
_CONSTANTS = {"pi": np.pi, "e": np.e}
_UFUNCS: dict[str, np.ufunc] = {
    name: getattr(np, name)
    for name in "sin cos tan sinh cosh tanh exp log log2 log10 sqrt sign floor ceil".split()  # noqa: SIM905
} | {"abs": np.fabs, "ln": np.log, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "mod": np.mod}
_UFUNCS |= {"min": np.minimum, "max": np.maximum}
_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.Pow: np.power, ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
}  # fmt: skip
# Attributes, subscripts and the like are no part of arithmetic.
_ALLOWED = (
    ast.Expression,
    ast.Constant,
    ast.Name,
    ast.Load,
    ast.UnaryOp,
    ast.BinOp,
    ast.Compare,
    ast.Call,
    *_OPERATORS,
)


def _on_floats(function: np.ufunc, *values: ArrayLike) -> np.ndarray:
    return function(*(np.asarray(value, float) for value in values))


class Formula:
    """A comparison, such as x1^2 + x2^2 < 0.5, gives two classes."""

    def __init__(self, text: str, least_variables: int = 1) -> None:
        if len(text) > _LONGEST:
            raise InputError(_("A formula can have at most {limit} characters.").format(limit=_LONGEST))
        self.text = " ".join(text.split())
        source = plain_signs(self.text.replace("²", "^2").replace("³", "^3")).lower()
        source = source.translate(str.maketrans({"×": "*", "·": "*", "÷": "/", "π": "pi"}))
        source = re.sub(r"\.([*/^])", r"\1", re.sub(r"^\w+(\([\w, ]*\))? ?=(?!=)", "", source))  # "y =" and MATLAB's .*
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(source.replace("^", "**").strip(), mode="eval")
        except (SyntaxError, ValueError, RecursionError):
            raise InputError(_("That is not a whole formula. Check the brackets, and write 2*x for 2x.")) from None
        self.variables = self._check()
        if not least_variables <= len(self.variables) <= MOST_VARIABLES:
            message = _("A formula needs from 1 to {limit} variables, such as x or x1 and x2.")
            raise InputError(message.format(limit=MOST_VARIABLES))

    @classmethod
    def constant(cls, text: str) -> float:
        """The value of a number, or of something like 2*pi."""
        formula = cls(text, least_variables=0)
        if formula.variables or not abs(value := float(formula.evaluate({}))) < LARGEST_NUMBER:
            raise InputError(_("{text!r} is not a number.").format(text=text))
        return value

    def _check(self) -> tuple[str, ...]:
        nodes = list(ast.walk(self._tree))
        for node in nodes:
            value = node.value if isinstance(node, ast.Constant) else 0
            odd_constant = not isinstance(value, int | float) or isinstance(value, bool) or abs(value) > 1e300
            if not isinstance(node, _ALLOWED) or odd_constant or (isinstance(node, ast.Compare) and len(node.ops) > 1):
                raise InputError(_("A formula may hold numbers, variables, functions, + - * / ^ and one < or >."))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        for call in calls:
            name = ast.unparse(call.func)
            if name not in _UFUNCS:
                message = _("There is no function {name}. The functions are: {known}.")
                raise InputError(message.format(name=name, known=listed(sorted(_UFUNCS))))
            if len(call.args) != _UFUNCS[name].nin:
                message = _("{name} takes {count} in its brackets, not {found}.")
                raise InputError(message.format(name=name, count=_UFUNCS[name].nin, found=len(call.args)))
        called = [call.func for call in calls]
        names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called} - _CONSTANTS.keys()
        if odd := sorted(name for name in names if not re.fullmatch(r"[a-z]\d?", name)):
            raise InputError(_("{name} is not a variable. Use x, or x1, x2 and so on.").format(name=odd[0]))
        return tuple(sorted(names))

    def evaluate(self, values: Mapping[str, np.ndarray]) -> np.ndarray:
        def on_floats(table: Mapping[Key, np.ufunc]) -> dict[Key, Callable[..., np.ndarray]]:
            return {key: functools.partial(_on_floats, function) for key, function in table.items()}

        evaluator = simpleeval.SimpleEval(on_floats(_OPERATORS), on_floats(_UFUNCS), {**_CONSTANTS, **values})
        try:
            with np.errstate(all="ignore"):
                return np.asarray(evaluator.eval(self.text, previously_parsed=self._tree.body))
        except RecursionError:
            raise InputError(_("That formula is nested too deeply.")) from None

    def table(self, ranges: Mapping[str, tuple[float, float]], samples: int, noise: float = 0, seed: int = 0) -> Table:
        """One variable is evenly spaced, and more are drawn at random. A row with no value is incomplete."""
        random, values = np.random.default_rng([seed, _FORMULA_STREAM]), {}
        for name in self.variables:
            low, high = ranges[name]
            if not low < high:
                raise InputError(
                    _("The range of {name} must run from a smaller number to a larger one.").format(name=name)
                )
            values[name] = (
                np.linspace(low, high, samples) if len(self.variables) == 1 else random.uniform(low, high, samples)
            )
        answers, title = self.evaluate(values), "f" if "y" in values else "y"
        columns = [Column(name, "number", "input", column) for name, column in values.items()]
        if answers.dtype == bool:
            if answers.all() or not answers.any():
                raise InputError(_("The comparison has the same answer over the whole range."))
            target = Column(title, "category", "target", answers.astype(float), ("0", "1"))
        else:
            noisy = np.where(np.isfinite(answers), answers, np.nan) + random.normal(0, noise, samples)
            target = Column(title, "number", "target", noisy)
        table = Table(self.text, (*columns, target))
        table.check()
        return table
