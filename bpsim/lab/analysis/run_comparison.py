"""Kept runs side by side: the settings that differ, and how each run ended."""

import weakref
from collections.abc import Sequence
from typing import NamedTuple

from bpsim.i18n import N_, _
from bpsim.lab.experiments.experiment import SETTINGS
from bpsim.lab.runs.kept import Kept
from bpsim.lab.runs.labels import applies, differing, label_changes, shown_value
from bpsim.lab.runs.record import Record
from bpsim.lab.runs.run import Run
from bpsim.lab.runs.score_text import headline
from bpsim.lab.runs.scores import ClassScore, Score
from bpsim.lab.snapshot import Snapshot

STOP_WORDS = {
    "goal": N_("goal"),
    "epochs": N_("epoch limit"),
    "time": N_("time limit"),
    "diverged": N_("diverged"),
    "gradient": N_("flat gradient"),
    "validation": N_("stopped early"),
    "damping": N_("no better step"),
}
NOT_APPLICABLE = "–"


class Comparison(NamedTuple):
    """Plain text, a row for each run. Column 0 has the names."""

    header: list[str]
    rows: list[list[str]]


class _Ending(NamedTuple):
    stop_reason: str | None
    error: float
    scores: dict[str, Score]


_endings: weakref.WeakKeyDictionary[Record, _Ending] = weakref.WeakKeyDictionary()


def _ending(record: Record) -> _Ending:
    if record not in _endings:
        end = Snapshot.of(Run.resumed(record))
        _endings[record] = _Ending(end.stop_reason, end.errors[0], end.scores)
    return _endings[record]


def _quality(score: Score | None) -> str:
    return NOT_APPLICABLE if score is None else headline(score)


def compare(kept: Sequence[Kept]) -> Comparison:
    """It scores each network the first time that it sees it, so call it off the window's thread."""
    records = [each.record for each in kept]
    experiments, endings = [record.as_trained for record in records], [_ending(record) for record in records]
    measures = [experiment.training.error_label for experiment in experiments]
    one_measure = len(set(measures)) == 1
    columns = [
        (_("Run"), [each.name for each in kept]),
        (_("Epochs"), [f"{record.curve.epochs:,}" for record in records]),
        (_("Ended by"), [_(STOP_WORDS[end.stop_reason]) if end.stop_reason else NOT_APPLICABLE for end in endings]),
        (
            measures[0] if one_measure else _("Error"),
            [f"{end.error:.3g}" + f" {name}" * (not one_measure) for end, name in zip(endings, measures, strict=True)],
        ),
    ]
    classes = any(isinstance(end.scores["train"], ClassScore) for end in endings)
    titles = {
        "train": _("Accuracy") if classes else "R²",
        "validation": _("Validation accuracy") if classes else _("Validation R²"),
        "test": _("Test accuracy") if classes else _("Test R²"),
    }
    for part, title in titles.items():
        if any(part in end.scores for end in endings):
            columns.append((title, [_quality(end.scores.get(part)) for end in endings]))
    for name in differing(experiments, with_stop_rules=True):
        values = [
            shown_value(name, each.settings[name]) if applies(each, name) else NOT_APPLICABLE for each in experiments
        ]
        if values != columns[0][1]:
            columns.append(({"eta": "η", "hidden": _("Hidden neurons")}.get(name, _(SETTINGS[name].label)), values))
    flags = {
        _("Edited start"): [each.start.departs_from_seed and not each.start.inherited for each in records],
        _("Changed mid-run"): [bool(label_changes(record.start, record.changes_in_effect)) for record in records],
    }
    columns += [(title, [_("yes") if on else _("no") for on in ons]) for title, ons in flags.items() if any(ons)]
    if any(inherited := [record.start.inherited for record in records]):  # a head start must not scroll out of sight
        columns.insert(2, (_("Trained before"), [_("yes") if on else _("no") for on in inherited]))
    return Comparison(
        [title for title, _cells in columns], [list(row) for row in zip(*(c for _t, c in columns), strict=True)]
    )
