"""The options that describe an experiment. Every command that runs one takes them."""

import argparse
import sys
from typing import Any, NoReturn

from bpsim.errors import InputError
from bpsim.i18n import N_, _
from bpsim.lab.experiment import GROUPS, SETTINGS, Experiment
from bpsim.lab.lessons import lessons
from bpsim.settings import Setting, declared

EXPERIMENT = "[PROJECT | --lesson NAME | --dataset NAME | --data FILE]"

_TITLES = {"data": N_("data"), "design": N_("network"), "training": N_("training and stopping")}


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, usage: str = EXPERIMENT) -> None:
        super().__init__(prog, description=description, usage=f"%(prog)s {usage} [options]")

    def error(self, message: str) -> NoReturn:
        raise InputError(_("{problem}. See '{command} --help'.").format(problem=message, command=self.prog))


def option_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_experiment_options(parser: Parser) -> None:
    parser.add_argument("--lesson", metavar="NAME", help=_("A lesson: {names}.").format(names=", ".join(lessons())))
    for key, settings in GROUPS.items():
        group = parser.add_argument_group(_(_TITLES[key]))
        for name, setting in declared(settings).items():
            form: dict[str, Any] = {"metavar": "NAME" if setting.choices else "N"}
            if setting.kind is bool:
                form = {"action": argparse.BooleanOptionalAction}
            group.add_argument(option_name(name), help=_describe(setting), **form)


def _describe(setting: Setting) -> str:
    words = [*setting.choices, *([setting.none] if setting.none else [])]
    return (_(setting.help) + (f" [{', '.join(words)}]" if words else "")).replace("%", "%%")


def experiment_from(options: argparse.Namespace) -> Experiment:
    given = {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}
    settings = {name: SETTINGS[name].parse(value) if isinstance(value, str) else value for name, value in given.items()}
    experiment = Experiment.create(lesson=options.lesson, **settings)
    idle = [option_name(name) for name, value in settings.items() if value and not experiment.uses(name)]
    if idle:
        note = _("Note: no effect with this data, network and method: {options}.")
        print(note.format(options=", ".join(idle)), file=sys.stderr)
    return experiment
