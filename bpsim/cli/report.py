"""`bpsim report`: writes a saved run as a lab report."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from bpsim.cli.options import Parser
from bpsim.cli.output_files import add_force_option, check_output
from bpsim.errors import InputError
from bpsim.i18n import _, listed
from bpsim.lab.blackboard.notations import DIGITS, NOTATIONS, StepStyle
from bpsim.lab.experiments.lesson_file import FIGURES
from bpsim.lab.project import open_project
from bpsim.lab.runs.asked_rows import with_targets
from bpsim.lab.runs.forecast import AHEAD, rows_ahead
from bpsim.lab.runs.run import Run
from bpsim.ui.app.offscreen import start_offscreen


def main(arguments: list[str]) -> int:
    parser = Parser("bpsim report", _("Write a saved run as a lab report."), "PROJECT -o FILE")
    parser.add_argument("project", metavar="PROJECT", help=_("A .bpsim file."))
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=_("The .docx or .pdf file to write."))
    names: dict[str, Any] = {"metavar": "NAMES", "type": _names, "default": ()}
    parser.add_argument("--sections", help=_("Only these sections, such as data,result,code."), **names)
    parser.add_argument("--with", dest="more", help=_("Sections to add to the usual ones."), **names)
    parser.add_argument("--without", help=_("Sections to leave out."), **names)
    parser.add_argument("--figures", help=_("Further figures, of: {names}.").format(names=listed(FIGURES)), **names)
    parser.add_argument(
        "--view", default="", metavar="NAME", help=_("A further view of the result: fit, samples or inputs.")
    )
    parser.add_argument("--test-only", action="store_true", help=_("Plot only the test rows by sample."))
    parser.add_argument("--relative-errors", action="store_true", help=_("Plot the errors by sample in per cent."))
    parser.add_argument("--ahead", metavar="N", default="0", help=_("Forecast this many steps past the end."))
    parser.add_argument("--notation", choices=NOTATIONS, help=_("How the worked step is written."))
    parser.add_argument("--digits", type=int, choices=DIGITS, metavar="N", help=_("Its decimal places."))
    add_force_option(parser)
    options = parser.parse_args(arguments)
    project, output = open_project(options.project), options.output
    check_output(output, options)
    start_offscreen()

    from bpsim.export import report
    from bpsim.export.pictures import run_steps
    from bpsim.export.report.sections import SECTIONS
    from bpsim.export.report.work import Request
    from bpsim.figures.results.result import views_of

    report.writer_for(output)  # refuses a wrong name before the work
    _check_names("--sections, --with, --without", options.sections + options.more + options.without, SECTIONS)
    _check_names("--figures", options.figures, FIGURES)
    _check_names("--view", _names(options.view), views_of(project.experiment.problem))
    wanted = dict.fromkeys(SECTIONS, False) if options.sections else {}
    implied = ("step",) * bool(options.notation or options.digits)
    wanted |= dict.fromkeys(options.sections + options.more + implied, True) | dict.fromkeys(options.without, False)
    choices = {"result_view": options.view, "test_only": options.test_only, "relative_errors": options.relative_errors}
    choices |= {name: value for name in StepStyle._fields if (value := getattr(options, name))}
    record = project.record or Run(project.experiment).record()
    findings = project.findings
    if steps := AHEAD.parse(options.ahead):
        findings = replace(findings, asked=rows_ahead(project.experiment.problem, steps, with_targets(findings.asked)))
    blocks = report.describe(record, findings, Request(wanted, options.figures, choices))
    report.save_report(output, blocks, run_steps(report.draw_figures(blocks)))
    return 0


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _check_names(option: str, given: tuple[str, ...], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        message = _("{key} must be one of {names}, not {value!r}.")
        raise InputError(message.format(key=option, names=listed(known), value=unknown[0]))
