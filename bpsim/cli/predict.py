"""`bpsim predict`: applies a saved network to new rows, or forecasts a series, and prints CSV."""

import sys

from bpsim.cli.file_options import add_reading_options, reading_options
from bpsim.cli.options import Parser
from bpsim.cli.streams import table_output
from bpsim.data.reading import Files
from bpsim.i18n import _, first_few
from bpsim.lab.api.predict import doubt_about, predict_ahead, predict_rows, read_new_rows
from bpsim.lab.project import open_project
from bpsim.lab.runs.asked_rows import with_targets
from bpsim.lab.runs.forecast import AHEAD
from bpsim.lab.runs.run import Run
from bpsim.lab.snapshot import Snapshot

_MOST_REPORTED = 20


def main(arguments: list[str]) -> int:
    parser = Parser(
        "bpsim predict", _("Print a file's rows with the network's answers, as CSV."), "PROJECT FILE|--ahead N"
    )
    parser.add_argument("project", metavar="PROJECT", help=_("A .bpsim file."))
    parser.add_argument(
        "file", metavar="FILE", nargs="*", help=_("The new rows: a table, pictures or a folder of them.")
    )
    parser.add_argument("--ahead", metavar="N", default="0", help=_("Forecast this many steps past the end."))
    add_reading_options(parser)
    options = parser.parse_intermixed_args(arguments)
    if bool(steps := AHEAD.parse(options.ahead)) == bool(options.file):
        parser.error(_("give either a FILE of new rows, or --ahead with a number of steps"))
    project = open_project(options.project)
    experiment = project.experiment
    snapshot = Snapshot.of(Run.resumed(project.record) if project.record else Run(experiment))
    if steps:
        found = predict_ahead(experiment, snapshot.network, steps, with_targets(project.findings.asked))
    else:
        grid = read_new_rows(Files(tuple(options.file)), reading_options(options), experiment)
        found = predict_rows(experiment, snapshot.network, grid)
    found.write_csv(table_output())
    _list(_("{count:,} of {rows:,} rows have no prediction:"), found.problems, found.rows)
    _list(_("{count:,} of {rows:,} predictions need care:"), found.cautions, found.rows)
    for line in filter(None, (*found.notes, found.verdict, doubt_about(snapshot))):
        print(line, file=sys.stderr)
    return 0


def _list(title: str, reasons: dict[int, str], rows: int) -> None:
    if lines := list(reasons.values()):
        shown = first_few(lines, _MOST_REPORTED)
        print(title.format(count=len(lines), rows=rows), *shown, sep="\n  ", file=sys.stderr)
