"""`bpsim mark`: marks a class's homework."""

import json
import sys

from bpsim.cli.options import Parser
from bpsim.cli.output_files import add_force_option
from bpsim.cli.terminal import in_columns
from bpsim.export.homework.marks_file import marks_table, save_marks
from bpsim.i18n import _
from bpsim.lab.blackboard.marking import Marks, mark_class
from bpsim.typed_text import printable


def main(arguments: list[str]) -> int:
    parser = Parser("bpsim mark", _("Mark a class's homework, and name each slip."), "FOLDER ANSWERS")
    parser.add_argument("folder", metavar="FOLDER", help=_("The folder that bpsim worksheet wrote."))
    parser.add_argument("answers", metavar="ANSWERS", help=_("The answer table, filled in."))
    parser.add_argument("-o", "--output", metavar="FILE", help=_("The table of marks, if not marks.csv in FOLDER."))
    parser.add_argument("--json", action="store_true", help=_("Print the marks as JSON."))
    add_force_option(parser)
    options = parser.parse_args(arguments)
    marks = mark_class(options.folder, options.answers)
    try:
        path = save_marks(marks, options.folder, options.answers, options.output, options.force)
    finally:  # a file that cannot be written must not cost the marks too, nor a closed pipe the file
        _show(marks, options.json)
    print(_("Saved {name}.").format(name=path), file=sys.stderr)
    return 0


def _show(marks: Marks, as_json: bool) -> None:
    if as_json:
        print(json.dumps(marks.as_json(), indent=1))
    else:
        header, rows = marks_table(marks)
        shown = [header, *([printable(str(cell)) for cell in row] for row in rows)]
        print(*in_columns(shown), "", *marks.summary, sep="\n", flush=True)
    for note in marks.notes:
        print(printable(note), file=sys.stderr)
