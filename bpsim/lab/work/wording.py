"""A title and a line of detail for each piece of work."""

from bpsim.engine.network_settings import shape_text
from bpsim.i18n import _, joined, ngettext
from bpsim.lab.experiments.choices import Choices
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_registry import find_lesson
from bpsim.lab.runs.kept import Kept
from bpsim.lab.runs.labels import describe_all
from bpsim.lab.runs.stop_reasons import count_epochs
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.work.draft import TableDraft
from bpsim.lab.work.lecture import Lecture
from bpsim.lab.work.moment import Moment, Standing
from bpsim.lab.work.shelf import Work


def title_of(experiment: Experiment) -> str:
    return _(find_lesson(experiment.lesson).title) if experiment.lesson else experiment.data.title


def describe_choices(choices: Choices, usual: Experiment, experiment: Experiment) -> str:
    """What became of the user's settings on data whose own are `usual`."""
    holding = choices.in_effect(experiment)
    kept = {name: value for name, value in holding.items() if value != usual.settings[name]}
    wanted = {name: value for name, value in choices.settings.items() if name in ("method", "hidden", "loss")}
    sentences = {
        _("Your settings stay: {settings}."): kept,
        _("Not possible with this data: {settings}."): {name: wanted[name] for name in wanted if name not in holding},
    }
    return joined(*(text.format(settings=describe_all(each)) for text, each in sentences.items() if each))


def _count_rows(count: int) -> str:
    return ngettext("{count:,} row", "{count:,} rows", count).format(count=count)


def count_steps(count: int) -> str:
    return ngettext("{count:,} step", "{count:,} steps", count).format(count=count)


def describe_run(standing: Standing) -> list[str]:
    epoch = standing.position.epoch
    return [shape_text(standing.experiment.sizes), count_epochs(epoch) if epoch else _("untrained")]


def describe_work(work: Work, runs: int = 1) -> tuple[str, str]:
    """A raced run stands for all the `runs` of its race."""
    match work:
        case Moment(experiment=experiment):
            standing, table = work.standing.whole(work.around), experiment.data.table
            edited = any(change.edits for change in standing.changes) or (
                experiment.has_own_weights and not experiment.inherited
            )
            title = title_of(experiment)
            details = [
                *([_count_rows(table.rows)] if table else []),
                *describe_run(standing),
                *[_("edited weights")] * edited,
            ]
        case Kept(record=record, raced=True) if runs > 1:
            title = _("Race of {count} methods").format(count=runs)
            details = [title_of(record.start), describe_run(Standing.of(record))[0]]
        case Kept(record=record):
            title, details = work.name, [_("Kept run"), title_of(record.start), *describe_run(Standing.of(record))]
        case Sweep():
            runs_done = _("{done:,} of {total:,} runs").format(done=work.done, total=work.total)
            title, details = work.title, [_("Sweep"), runs_done]
        case Lecture(lesson=lesson):
            title, details = lesson.title, [_("Lecture"), count_steps(len(lesson.steps))]
        case TableDraft():
            title, details = work.name, [_("Typed, not yet in use"), _count_rows(sum(map(any, work.cells[1:])))]
    return title, " · ".join(details)
