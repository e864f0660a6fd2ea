"""What a piece of work has gathered beside its present run: kept runs and sweeps."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bpsim.lab.record import Record

if TYPE_CHECKING:
    from bpsim.lab.sweep import Sweep

MOST_KEPT = 10


@dataclass(frozen=True, eq=False)
class Kept:
    name: str
    record: Record
    raced: bool = False
    """It came from a race, and gives way to the next one unless it is renamed."""


@dataclass(frozen=True)
class Findings:
    kept: tuple[Kept, ...] = ()
    sweeps: tuple["Sweep", ...] = ()

    def __bool__(self) -> bool:
        return bool(self.kept or self.sweeps)
