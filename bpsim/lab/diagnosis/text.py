"""Advice as lines of text, for the command line and for scripts."""

from bpsim.i18n import _
from bpsim.lab.diagnosis.conditions import Diagnosis, diagnose
from bpsim.lab.diagnosis.remedy import can_try, find_remedy
from bpsim.lab.snapshot import Snapshot


def without_remedy(diagnosis: Diagnosis) -> str:
    """Why no fix is on offer."""
    if not diagnosis.symptom.fixes:
        return ""
    return (
        _("None of the usual fixes helped clearly.")
        if can_try(diagnosis)
        else _("The run is too long to try fixes on.")
    )


def advice_text(snapshot: Snapshot, try_fixes: bool) -> list[str]:
    """Nothing for a healthy run. Trying fixes takes up to a few seconds."""
    diagnosis = diagnose(snapshot)
    if diagnosis is None:
        return []
    if not try_fixes or not diagnosis.symptom.fixes:
        return [diagnosis.sentence]
    if remedy := find_remedy(diagnosis):
        return [diagnosis.sentence, remedy.evidence, _("Add these options: {options}").format(options=remedy.options)]
    return [diagnosis.sentence, without_remedy(diagnosis)]
