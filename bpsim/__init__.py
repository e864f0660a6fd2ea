"""A simulator of backpropagation networks. The Python interface is described in docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bpsim.engine.network import Network
    from bpsim.errors import InputError
    from bpsim.lab.scripting import Result, load_dataset, run_experiment, train
    from bpsim.lab.sweeping import run_sweep

__all__ = ["InputError", "Network", "Result", "load_dataset", "run_experiment", "run_sweep", "train"]

_HOMES = {"InputError": "bpsim.errors", "Network": "bpsim.engine.network", "run_sweep": "bpsim.lab.sweeping"}


def __getattr__(name: str) -> Any:
    """Loads on first use, so that the command line can catch Ctrl+C before NumPy has loaded."""
    if name not in __all__:
        raise AttributeError(f"module 'bpsim' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES.get(name, "bpsim.lab.scripting")), name)


def __dir__() -> list[str]:
    return __all__
