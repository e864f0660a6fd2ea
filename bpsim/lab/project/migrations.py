"""Brings the document of an older project up to date, a version at a time. Nothing in it has been checked yet."""

from collections.abc import Callable

from bpsim.lab.project.fields import JsonField
from bpsim.lab.sweeps.grid import MOST_VALUES
from bpsim.lab.sweeps.results import MOST_RUNS


def _from_1(document: JsonField) -> None:
    """Version 2 has the shelf, and leaves out of a run's states what can be inferred."""
    session = document["session"]
    shelf = [{"kind": "run", "made": 0, **each.mapping()} for each in session["kept"].each()]
    for sweep in session["sweeps"].each():
        runs = sum(cell["runs"].whole(0, MOST_RUNS) for cell in sweep["cells"].each(most=MOST_VALUES**2))
        shelf.append({"kind": "sweep", "made": 0, "folds": 0, "validation_scores": [None] * runs, **sweep.mapping()})
    for data in document["data"].each():
        data.mapping()["fold"] = None
    document.mapping()["shelf"] = shelf
    session.mapping().update(lesson_runs=[], choices=None, before_cut=[], asked=None)
    for table in document["tables"].each():
        table.mapping().update(handmade=False, based_on=None, time=None, test_rows=0, fills_blank_rows=False)
        for column in table["columns"].each():
            column.mapping().update(unit="", day_first=False)
    for experiment in document["experiments"].each():
        own = not experiment["from_seed"].flag() and not experiment["lesson"].given
        experiment.mapping().update(own=own, learnt=None)
    for run in document["runs"].each():
        start, states = run["start"].pick(document["experiments"].each()), run["states"]
        patience = [each["training"].mapping().get("patience") for each in (start, *run["changes"].each())]
        entries = states["progress"].each()
        stored = {
            name: list(range(len(entries))) for name in ("weights", "previous", "trainable", "velocity", "scales")
        }
        stored["best"] = [index for index, entry in enumerate(entries) if entry["changes"].pick(patience)]
        states.mapping()["stored"] = stored


MIGRATIONS: dict[int, Callable[[JsonField], None]] = {1: _from_1}
"""By the version that each starts from."""
