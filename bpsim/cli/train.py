"""`bpsim train`: runs an experiment without a window."""

import argparse
import json
import signal
import sys
import threading
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bpsim.cli import INTERRUPTED
from bpsim.cli.options import Parser, add_experiment_options, session_from
from bpsim.cli.output_files import SaveOption, add_force_option
from bpsim.cli.terminal import in_columns, load_engine, on_ctrl_c
from bpsim.engine.network_settings import shape_text
from bpsim.i18n import _, listed
from bpsim.lab.analysis.importance import importance_table, input_importance
from bpsim.lab.api.progress_bar import ProgressBar
from bpsim.lab.diagnosis import advice_text
from bpsim.lab.runs.score_text import beside_baseline, in_brief, score_table
from bpsim.lab.runs.scores import PART_LABELS
from bpsim.lab.session.pace import FLAT_OUT
from bpsim.lab.session.session import Session
from bpsim.lab.snapshot import Snapshot


def main(arguments: list[str]) -> int:
    parser = Parser("bpsim train", _("Train a network and print the result."))
    parser.add_argument("--json", action="store_true", help=_("Print the result as JSON."))
    parser.add_argument("--weights", action="store_true", help=_("Print the trained weights too."))
    parser.add_argument("--importance", action="store_true", help=_("Print how much each input matters."))
    parser.add_argument("--save", metavar="FILE", help=_("Save the run as a .bpsim project."))
    parser.add_argument("--advise", action="store_true", help=_("If something is wrong, try fixes and print the best."))
    add_force_option(parser)
    add_experiment_options(parser)
    options = parser.parse_args(arguments)
    destination, session = SaveOption(options), session_from(options)
    result = _train(session)
    try:
        destination.save(session.project())
    finally:  # a full disk must not cost the result too, nor a closed pipe the file
        _report(result, options)
    return INTERRUPTED if result.stop_reason == "interrupted" else 0


def _report(result: Snapshot, options: argparse.Namespace) -> None:
    if not options.json:
        print("\n".join(_as_text(result, options)), flush=True)
    advice = [] if result.stop_reason == "interrupted" else advice_text(result, options.advise)
    if options.json:
        print(json.dumps(_as_json(result, options) | {"advice": advice}))
    elif advice:
        print(*advice, sep="\n")


def _train(session: Session) -> Snapshot:
    load_engine(session)
    run = session.run
    assert run is not None
    session.set_speed(FLAT_OUT)
    if not run.stop_reason:
        session.play()
    interrupted = threading.Event()

    def interrupt(*_details: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second press skips the scoring

    with on_ctrl_c(interrupt), ProgressBar(run.trainer, None) as bar:
        while session.busy and not interrupted.is_set():
            session.advance(0)
            bar.update()
        if run.stop_reason == "time":
            run.run_to(run.trainer.end_of_epoch())
        return replace(Snapshot.of(run), stop_reason=run.stop_reason or "interrupted")


def _as_json(result: Snapshot, options: argparse.Namespace) -> dict[str, object]:
    summary = {"epochs": result.position.epoch, "error": result.errors[0], "stop_reason": result.stop_reason}
    summary |= {"message": result.stop_message, "seconds": result.seconds}
    if result.effective_weights is not None:
        summary["effective_weights"] = result.effective_weights
    scores = {part: result.scores[part].as_dict() if part in result.scores else None for part in PART_LABELS}
    setup = {"sizes": result.network.sizes, "settings": result.experiment.settings}
    asked: dict[str, object] = {"weights": [w.tolist() for w in result.network.weights]} if options.weights else {}
    if result.search:
        asked["search"] = {"best": result.search.best.tolist(), "mean": result.search.mean.tolist()}
    if options.importance:
        asked["importance"] = [each._asdict() for each in input_importance(result.problem, result.network)]
    return summary | scores | setup | asked


def _as_text(result: Snapshot, options: argparse.Namespace) -> Iterator[str]:
    experiment, network = result.experiment, result.network
    yield _("{name}: network {sizes} ({activations}), method {method}, seed {seed}").format(
        name=experiment.lesson or experiment.data.dataset or experiment.data.title,
        sizes=shape_text(network.sizes),
        activations=listed(network.activations),
        method=experiment.training.method,
        seed=experiment.design.seed,
    )
    yield from filter(None, (result.search_message, result.stop_message, result.effective_weights_message))
    for part, error in zip(PART_LABELS, result.errors, strict=False):
        if score := result.scores.get(part):
            quality = in_brief(score) if part == "train" else beside_baseline(score)
            yield f"  {_(PART_LABELS[part]):<11}" + listed([f"{experiment.training.error_label} {error:.6g}", quality])
    if experiment.data.table:
        header, rows = score_table(result.scores)
        yield from in_columns([header, *rows])
        if len(result.scores) == 1:
            yield _("No rows are held out, so these scores do not show how well new rows are predicted.")
    if options.importance:
        header, rows = importance_table(input_importance(result.problem, network))
        yield from in_columns([header, *rows])
    for number, matrix in enumerate(network.weights if options.weights else (), 1):
        yield _("Layer {number}").format(number=number)
        yield np.array2string(
            matrix, precision=4, suppress_small=True, threshold=sys.maxsize, max_line_width=sys.maxsize
        )
