"""`bpsim export`: writes a saved run as a program, or one of its tables as CSV."""

import sys

from bpsim.cli.options import Parser
from bpsim.cli.output_files import add_force_option, check_output
from bpsim.cli.streams import output_in, table_output
from bpsim.export.formats import FORMATS
from bpsim.export.saving import save_table
from bpsim.export.tables import TABLES, write_csv
from bpsim.i18n import _
from bpsim.lab.project import open_project
from bpsim.lab.runs.run import Run
from bpsim.lab.snapshot import Snapshot


def main(arguments: list[str]) -> int:
    parser = Parser("bpsim export", _("Write a saved run as a program, or a table of it as CSV."), "PROJECT --to KIND")
    parser.add_argument("project", metavar="PROJECT", help=_("A .bpsim file."))
    parser.add_argument("--to", required=True, choices=[*FORMATS, "csv"], help=_("What to write."))
    parser.add_argument("--table", choices=list(TABLES), help=_("The table for --to csv. The default is samples."))
    parser.add_argument("-o", "--output", metavar="FILE", help=_("The file to write, instead of standard output."))
    add_force_option(parser)
    options = parser.parse_args(arguments)
    is_table, output = options.to == "csv", options.output
    if options.table and not is_table:
        parser.error(_("--table goes with --to csv only"))
    project = open_project(options.project)
    if output is not None:
        check_output(output, options)
    record = project.record or Run(project.experiment).record()
    caveat = ""
    if is_table:
        snapshot = Snapshot.of(Run.resumed(record), findings=project.findings)
        cells = TABLES[options.table or "samples"].cells(snapshot)
        write_csv(table_output(), *cells) if output is None else save_table(output, lambda f: write_csv(f, *cells))
    else:
        kind = FORMATS[options.to]
        if data := None if output is None else kind.data_path(record, output):
            check_output(str(data), options)
        output_in(kind.encoding).write(kind.write(record)) if output is None else kind.save(record, output, data)
        caveat = kind.caveat(record, output, data)
    if caveat:
        print(caveat, file=sys.stderr)
    return 0
