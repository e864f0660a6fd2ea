"""The samples that are too many for a script, as a compressed file beside it."""

import io
from pathlib import Path

import numpy as np

from bpsim.export.saving import save_bytes
from bpsim.lab.runs.record import Record


def save_data_file(path: Path, record: Record) -> None:
    """As .mat or .npz, by its name. The rows are in the order of the parts."""
    from scipy.io import savemat

    dataset, rows, content = record.start.data.load(), np.concatenate(record.start.problem.split), io.BytesIO()
    inputs, targets = dataset.inputs[rows], dataset.targets[rows]
    if path.suffix == ".mat":
        savemat(content, {"inputs": inputs, "targets": targets}, do_compression=True)
    else:
        np.savez_compressed(content, inputs=inputs, targets=targets)
    save_bytes(str(path), content.getvalue())
