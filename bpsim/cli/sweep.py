"""`bpsim sweep`: trains from many seeds, for each combination of up to two settings."""

import json
import sys
import threading
import time

from bpsim.cli import INTERRUPTED
from bpsim.cli.options import Parser, add_experiment_options, session_from
from bpsim.cli.output_files import SaveOption, add_force_option
from bpsim.cli.terminal import in_columns, load_engine, on_ctrl_c
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import SETTINGS
from bpsim.lab.session import sweep_commands
from bpsim.lab.sweeps.grid import Varied, parse_values
from bpsim.lab.sweeps.results import Sweep
from bpsim.lab.sweeps.runner import FOLDS, SEEDS, THREADS, USUAL_SEEDS, SweepRunner, plan
from bpsim.lab.sweeps.wording import explanation


def _parser() -> Parser:
    parser = Parser("bpsim sweep", _("Train from many seeds, and show how one or two settings change the result."))
    help = _(
        "A setting and its values, such as eta=0.5,0.9, hidden=3:12 or hidden=none,4x4. Give it twice for two settings."
    )
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=VALUES", help=help)
    help = _("Runs for each combination: {count} unless given. The seeds count up from --seed, or from 1.")
    parser.add_argument("--seeds", default=str(USUAL_SEEDS), metavar="N", help=help.format(count=USUAL_SEEDS))
    help = _("Cross-validate: each seed runs this many folds of the rows that are not test rows.")
    parser.add_argument("--folds", default="off", metavar="K", help=help)
    parser.add_argument("--threads", metavar="N", help=_("Runs at a time: one for each core unless given."))
    parser.add_argument("--json", action="store_true", help=_("Print the result as JSON."))
    parser.add_argument("--save", metavar="FILE", help=_("Save the sweep in a .bpsim project."))
    add_force_option(parser)
    add_experiment_options(parser)
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    varied, seeds, folds = _varied(options.vary), SEEDS.parse(options.seeds), FOLDS.parse(options.folds)
    threads = None if options.threads is None else THREADS.parse(options.threads)
    # The seed says where the sweep starts. It must not start a project's own run again.
    first_seed, options.seed = 1 if options.seed is None else SETTINGS["seed"].parse(options.seed), None
    destination, session = SaveOption(options), session_from(options)
    planned = plan(session.experiment, varied, seeds, first_seed, folds)
    if options.save is not None:
        session.shelf.with_work(planned).check_room()
    load_engine(session)
    if session.experiment.frozen:  # their present values are known only now
        planned = plan(sweep_commands.base_for(session), varied, seeds, first_seed, folds)
    sweep = _run(planned, threads)
    try:
        if sweep.done:
            session.shelve(sweep, always=True)
        destination.save(session.project())
    finally:  # a full disk must not cost the result too
        if options.json:
            print(json.dumps(sweep.as_dict()))
        else:
            header, rows = sweep.table()
            print(sweep.title, *in_columns([header, *rows]), explanation(sweep), sep="\n")
    return 0 if sweep.complete else INTERRUPTED


def _varied(entries: list[str]) -> Varied:
    varied: Varied = {}
    for entry in entries:
        name, equals, values = entry.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise InputError(
                _("--vary needs a setting and its values, such as eta=0.5,0.9, not {text!r}.").format(text=entry)
            )
        if name in varied:
            raise InputError(_("{name} is varied twice. List all its values in one --vary.").format(name=name))
        varied[name] = parse_values(name, values)
    return varied


def _run(planned: Sweep, threads: int | None) -> Sweep:
    """Ctrl+C ends it with the runs that are done."""
    interrupted, bar, started = threading.Event(), None, time.monotonic()
    with on_ctrl_c(lambda *_details: interrupted.set()), SweepRunner(planned, threads) as runner:
        while not runner.wait(0.1) and not interrupted.is_set():
            if bar is not None:
                bar.update(runner.so_far().done - bar.n)
            elif sys.stderr.isatty() and time.monotonic() > started + 0.5:
                from tqdm import tqdm

                bar = tqdm(total=planned.total, initial=runner.so_far().done, unit=" " + _("runs"), leave=False)
    if bar is not None:
        bar.close()
    return runner.so_far()
