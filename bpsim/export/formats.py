"""The kinds of program that a run can be exported as."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bpsim.export.data_file import save_data_file
from bpsim.export.programs import matlab_script, numpy_script, pytorch_module
from bpsim.export.recipe import caveat, needs_data_file
from bpsim.export.saving import save_text
from bpsim.i18n import N_, _, joined
from bpsim.lab.runs.record import Record

# A script is called by its name, so that must be an identifier, and must not hide an operator.
_RUNNABLE = re.compile(r"(?!(?:and|or|not|xor)$)[A-Za-z]\w{0,62}", re.ASCII)


@dataclass(frozen=True)
class ProgramFormat:
    label: str
    suffix: str
    write: Callable[..., str]
    """Takes a Record, and perhaps the name of its data file. Raises InputError for a network that is too large."""
    stem: str = "bp_run"
    """A file name to offer. The data's name would not do: MATLAB cannot run three-to-two.m, and xor is taken."""
    encoding: str = "utf-8"
    trains: bool = True
    language: str | None = None
    """The window offers it only in this language."""

    def data_path(self, record: Record, script: str) -> Path | None:
        """Where the data goes, if not in the script."""
        if not (self.trains and needs_data_file(record)):
            return None
        return Path(script).parent / f"{Path(script).stem}_data{'.mat' if self.suffix == '.m' else '.npz'}"

    def save(self, record: Record, script: str, data: Path | None) -> None:
        save_text(script, self.write(record, data.name if data else ""), encoding=self.encoding)
        if data:
            save_data_file(data, record)

    def caveat(self, record: Record, script: str | None = None, data: Path | None = None) -> str:
        """To be told on exporting. Empty if the program does all that its kind promises."""
        notes = []
        if script and self.suffix == ".m" and not _RUNNABLE.fullmatch(Path(script).stem):
            message = _("MATLAB cannot run a script named {name}. Rename it with letters and digits, such as {stem}.m.")
            notes.append(message.format(name=Path(script).name, stem=self.stem))
        if data:
            notes.append(_("The data is in {name}. Keep it beside the script.").format(name=data.name))
        if self.trains:
            notes.append(caveat(record, data.name if data else ""))
        return joined(*filter(None, notes))


FORMATS = {
    "numpy": ProgramFormat(N_("NumPy script"), ".py", numpy_script),
    "matlab": ProgramFormat(N_("MATLAB/Octave script"), ".m", matlab_script),
    "matlab-gbk": ProgramFormat(
        N_("MATLAB script in GBK (before R2020a)"),
        ".m",
        functools.partial(matlab_script, encoding="gbk"),
        encoding="gbk",
        language="zh",
    ),
    "pytorch": ProgramFormat(N_("PyTorch module"), ".py", pytorch_module, "bp_network", trains=False),
}
