"""A simulator of backpropagation networks. The Python interface is described in docs/python.md."""

from typing import TYPE_CHECKING

from bpsim.windows_icu import load_system_icu

load_system_icu()

__all__ = [
    "InputError",
    "Network",
    "Result",
    "animate",
    "load_dataset",
    "mark",
    "run_experiment",
    "run_sweep",
    "slides",
    "train",
    "worksheet",
]

if TYPE_CHECKING:
    from bpsim.public import (
        InputError,
        Network,
        Result,
        animate,
        load_dataset,
        mark,
        run_experiment,
        run_sweep,
        slides,
        train,
        worksheet,
    )
else:

    def __getattr__(name: str) -> object:
        """Loads on first use, so that the command line can catch Ctrl+C before NumPy has loaded."""
        if name not in __all__:
            raise AttributeError(f"module 'bpsim' has no attribute {name!r}")
        import bpsim.public

        return getattr(bpsim.public, name)


def __dir__() -> list[str]:
    return __all__
