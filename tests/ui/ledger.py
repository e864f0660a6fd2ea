"""The random user's own notes of what it has made. It knows nothing of the rules by which bpsim shelves things."""

import hashlib

import numpy as np

from bpsim.lab.runs.kept import Kept
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.draft import TableDraft
from bpsim.lab.work.lecture import Lecture

MARK = "mine"
"""A table of the user's has this and a number as the name of its first column."""


def fingerprint(arrays):
    return hashlib.sha1(b"".join(np.ascontiguousarray(each).tobytes() for each in arrays)).hexdigest()


def _table(experiment):
    table = experiment.data.table
    if table and table.columns[0].name.startswith(MARK):
        return table.columns[0].name, fingerprint(column.values for column in table.columns)
    return None


def _drawings(experiment):
    """Each drawing is given a label of its own, which becomes a class."""
    table = experiment.data.table
    targets = table.with_role("target") if table and table.image_shape else ()
    names = (name for column in targets for name in (column.name, *(column.categories or ())))
    return {("drawing", name) for name in names if name.startswith(MARK)}


class Ledger:
    def __init__(self):
        self.made, self.tables, self.typed_weights = set(), {}, set()

    def _in_run(self, experiment, start, changes):
        """A typed weight is a number that chance would never draw."""
        values = {value for change in changes for value in change.edits.values()}
        stored = start.weights.matrices if start.weights else ()
        values |= {value for value in self.typed_weights for matrix in stored if (matrix == value).any()}
        return {("table", _table(experiment)), *_drawings(experiment), *(("weight", value) for value in values)}

    def reachable(self, status):
        """What is on show, or one click away on the shelf. Undo does not count."""
        snapshot = status.snapshot
        found = self._in_run(snapshot.experiment, snapshot.start, (snapshot.future or snapshot).changes)
        for work in (entry.work for entry in status.shelf.entries):
            if isinstance(work, TableDraft):
                found |= {("cell", cell) for row in work.cells for cell in row}
            elif isinstance(work, Sweep):
                found.add(("sweep", len(work.seeds), work.done))
            elif isinstance(work, Lecture):
                found |= {("step", step.text) for step in work.lesson.steps}
            else:
                record = work.record if isinstance(work, Kept) else work.around.future or work.record
                found |= self._in_run(record.experiment, record.start, record.changes)
                if isinstance(work, Kept):
                    final = record.untrained.layout().matrices(record.end.state.arrays["weights"])
                    found.add(("run", fingerprint(matrix.astype(float) for matrix in final)))
        return found

    def check(self, status, may_go=()):
        """`may_go` has the kinds of thing that the last action meant to change or remove. Returns what is lost."""
        if table := _table(status.snapshot.experiment):
            if "table" in may_go:
                self.made.discard(("table", self.tables.get(table[0])))
            self.tables[table[0]] = table
            self.made.add(("table", table))
        gone = self.made - self.reachable(status)
        self.made -= {each for each in gone if each[0] in may_go}
        return gone & self.made
