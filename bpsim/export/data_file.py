"""The samples that are too many for a script, as a compressed file beside it."""

from pathlib import Path

import numpy as np

from bpsim.export.saving import saving
from bpsim.lab.runs.record import Record


def save_data_file(path: Path, record: Record) -> None:
    """As .mat or .npz, by its name. The rows are in the order of the parts."""
    from scipy.io import savemat

    dataset, rows = record.start.data.load(), np.concatenate(record.start.problem.split)
    inputs, targets = dataset.inputs[rows], dataset.targets[rows]
    with saving(str(path)) as file:
        if path.suffix == ".mat":
            savemat(file, {"inputs": inputs, "targets": targets}, do_compression=True)
        else:
            np.savez_compressed(file, inputs=inputs, targets=targets)
