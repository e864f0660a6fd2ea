"""`bpsim shortcut`: puts bpsim in the system's menu, or takes it out."""

from bpsim.cli.options import Parser
from bpsim.i18n import _
from bpsim.ui import desktop


def main(arguments: list[str]) -> int:
    description = _("Add bpsim to your applications menu, and open project files with a double click.")
    parser = Parser("bpsim shortcut", description, "[--remove]")
    parser.add_argument("--remove", action="store_true", help=_("Take the shortcut away again."))
    print(desktop.remove() if parser.parse_args(arguments).remove else desktop.install())
    return 0
