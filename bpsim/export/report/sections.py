"""The sections that a report can have, and which of them suit a piece of work."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bpsim.export.report import answers, by_row, code, method, plain_start, results, setup
from bpsim.export.report.blocks import Room
from bpsim.export.report.outline import Outline
from bpsim.export.report.work import FEW_WEIGHTS, Work
from bpsim.export.report.worked_step import worked_step
from bpsim.i18n import N_, _

_FEW_INPUTS = 3


def _always(_work: Work) -> bool:
    return True


class Section(NamedTuple):
    label: str
    write: Callable[[Outline, Work], None]
    usual: Callable[[Work], bool] = _always
    possible: Callable[[Work], bool] = _always
    """Whether it would have anything in it."""


def _has_images(work: Work) -> bool:
    return bool(work.end.problem.dataset.image_shape)


def _is_exercise(work: Work) -> bool:
    """Small enough to follow by hand, and meant for that."""
    if _has_images(work):
        return False
    return not work.own_data and (bool(work.subject.lesson) or work.end.network.weight_count <= FEW_WEIGHTS)


def _is_about_this_run(work: Work) -> bool:
    """Beside a sweep, a network that was never trained is no result."""
    return work.trained or not work.subject.findings.sweeps


def _wants_importance(work: Work) -> bool:
    """No single pixel matters."""
    usual = work.own_data and work.trained and not _has_images(work)
    return usual or work.request.choices.get("result_view") == "inputs"


def _has_other_runs(work: Work) -> bool:
    return not all(each.record.same_run(work.subject.record) for each in work.subject.findings.kept)


def _discussion(report: Outline, _work: Work) -> None:
    report.section(_("Discussion"))
    report.blocks.append(Room(50))


SECTIONS = {
    "aim": Section(N_("Aim"), method.aim),
    "principle": Section(N_("Principle"), method.principle),
    "data": Section(N_("Data"), setup.data),
    "network": Section(N_("Network"), setup.network),
    "settings": Section(N_("Settings"), setup.settings),
    "procedure": Section(N_("Procedure"), method.procedure),
    "training": Section(N_("Training"), results.training, _is_about_this_run),
    "result": Section(N_("Result"), answers.result, _is_about_this_run),
    "plain": Section(N_("Against plain BP"), plain_start.against_plain, possible=plain_start.has_searched),
    "forecast": Section(N_("Predictions"), by_row.forecast, possible=lambda work: bool(work.end.findings.asked)),
    "rows": Section(N_("Results by row"), by_row.rows, lambda work: _is_about_this_run(work) and not _has_images(work)),
    "importance": Section(
        N_("Importance of the inputs"),
        answers.importance,
        _wants_importance,
        lambda work: work.end.problem.dataset.inputs.shape[1] > 1,
    ),
    "weights": Section(N_("Weights"), results.weights, _is_exercise),
    "lines": Section(
        N_("Decision lines"),
        results.decision_lines,
        lambda work: (
            _is_exercise(work) and bool(work.end.problem.dataset.classes) and work.end.network.sizes[0] <= _FEW_INPUTS
        ),
        lambda work: bool(results.layers_with_lines(work.end)),
    ),
    "figures": Section(N_("Further figures"), results.figures, possible=lambda work: bool(work.further_figures)),
    "step": Section(
        N_("One step of backpropagation"), worked_step, lambda work: _is_exercise(work) or "step" in work.request.tabs
    ),
    "comparison": Section(
        N_("Comparison"), results.comparison, _has_other_runs, lambda work: bool(work.subject.findings.kept)
    ),
    "sweeps": Section(N_("Sweeps"), results.sweeps, possible=lambda work: bool(work.subject.findings.sweeps)),
    "discussion": Section(N_("Discussion"), _discussion),
    "code": Section(N_("Appendix: the code"), code.appendix, lambda _work: False),
}

_HANDED_IN = ("aim", "result", "plain", "forecast", "comparison", "sweeps")
"""A report on the user's own data leads with these."""


def usual_sections(work: Work) -> dict[str, bool]:
    """Those that the work can have, in their order, and whether each suits it."""
    names = dict.fromkeys((*_HANDED_IN, *SECTIONS)) if work.own_data else SECTIONS
    return {name: SECTIONS[name].usual(work) for name in names if SECTIONS[name].possible(work)}


def chosen_sections(work: Work) -> Iterator[str]:
    for name, usual in usual_sections(work).items():
        # Asked again, since an earlier section may have drawn all that this one had.
        if work.request.sections.get(name, usual) and SECTIONS[name].possible(work):
            yield name
