"""The options that describe an experiment. Every command that runs one takes them."""

import argparse
import sys
from typing import Any, NoReturn

from bpsim.cli.command_names import COMMANDS
from bpsim.cli.file_options import add_column_options, add_reading_options, add_source_options, data_options, table_from
from bpsim.cli.parser_words import translate_argparse
from bpsim.data.choice import HOLDING
from bpsim.errors import InputError
from bpsim.i18n import LANGUAGES, N_, _, joined, listed
from bpsim.lab.experiments.experiment import GROUPS, SETTINGS, Experiment
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.lessons.opening import lesson_name
from bpsim.lab.runs.labels import describe_tuning, no_effect
from bpsim.lab.session.session import Session
from bpsim.lab.work.project import Project
from bpsim.settings import Setting, declared

EXPERIMENT = "[PROJECT | --lesson NAME | --dataset NAME | --data FILE]"

_TITLES = {"data": N_("data"), "design": N_("network"), "training": N_("training and stopping")}


class _LiteralHelp(argparse.HelpFormatter):
    def _get_help_string(self, action: argparse.Action) -> str:
        """A translation may hold a percent sign, which argparse would take for a placeholder."""
        return (action.help or "").replace("%", "%%")


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, usage: str = EXPERIMENT) -> None:
        translate_argparse()
        super().__init__(
            prog,
            description=description,
            usage=f"%(prog)s {usage} [" + _("options") + "]",
            formatter_class=_LiteralHelp,
        )
        self.add_argument("--lang", choices=LANGUAGES, help=_("The language, where it should not follow the system."))

    def error(self, message: str) -> NoReturn:
        raise InputError(_("{problem}. See '{command} --help'.").format(problem=message, command=self.prog))


def option_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_experiment_options(parser: Parser) -> None:
    parser.add_argument("project", nargs="?", metavar="PROJECT", help=_("A .bpsim file to go on with."))
    help = _("A lesson file, or one of: {names}.").format(names=listed(lessons()))
    parser.add_argument("--lesson", metavar="NAME", help=help)
    help = _("Your own data: a text table, a spreadsheet, .mat or ARFF. Repeat it to stack several files.")
    parser.add_argument("--data", metavar="FILE", action="append", help=help)
    add_source_options(parser)
    add_column_options(parser)
    add_reading_options(parser)
    for key, settings in GROUPS.items():
        group = parser.add_argument_group(_(_TITLES[key]))
        for name, setting in declared(settings).items():
            form: dict[str, Any] = {"metavar": "NAME" if setting.choices else "N"}
            if setting.kind is bool:
                form = {"action": argparse.BooleanOptionalAction}
            group.add_argument(option_name(name), help=_describe(setting), **form)


def _describe(setting: Setting) -> str:
    words = [*setting.choices, *([setting.none] if setting.none else [])]
    return _(setting.help) + (f" [{', '.join(words)}]" if words else "")


def settings_from(options: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}
    return {name: SETTINGS[name].parse(value) if isinstance(value, str) else value for name, value in given.items()}


def session_from(options: argparse.Namespace) -> Session:
    """Its engine is not loaded yet. A project's training settings change from where its run stands."""
    settings = settings_from(options)
    if options.data is None and any((options.target, options.ignore, options.input)):
        raise InputError(_("--target, --input and --ignore name columns of a file, so they need --data FILE."))
    if options.data is None and (stray := list(data_options(options))):
        raise InputError(
            _("{option} is about a data file, so it needs --data FILE.").format(option=option_name(stray[0]))
        )
    if options.project is None:
        table = None if options.data is None else table_from(options.data, options)
        holding = {name: value for name, value in settings.items() if table and name in HOLDING}
        dataset = settings.pop("dataset", None)
        usual = Experiment.create(lesson=lesson_name(options.lesson), table=table, dataset=dataset, **holding)
        if "hidden" not in settings and (how := describe_tuning(usual)):
            print(how, file=sys.stderr)
        session = Session(usual.with_settings(**settings))
        session.note_choices(usual, list(settings))
    elif options.lesson or options.data or options.dataset:
        raise InputError(_("A project brings its own data, so it cannot have --lesson, --dataset or --data too."))
    else:
        session = Session.resuming(_open(options.project))
        session.change(**settings)
        for notice in session.take_notices():
            print(notice, file=sys.stderr)
    if unused := session.experiment.unused(settings):
        print(no_effect(map(option_name, unused)), file=sys.stderr)
    return session


def _open(path: str) -> Project:
    from bpsim.lab.project import SUFFIX, open_project

    try:
        return open_project(path)
    except InputError as error:
        if path.lower().endswith(SUFFIX):
            raise
        hint = _("For a data file, use --data. The commands are: {names}.").format(names=listed(COMMANDS))
        raise InputError(joined(str(error), hint)) from None
