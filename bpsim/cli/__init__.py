"""The `bpsim` command."""

import argparse
import contextlib
import errno
import os
import sys
from collections.abc import Callable

from bpsim.cli.command_names import COMMANDS
from bpsim.cli.streams import prepare_streams
from bpsim.engine.runtime.lapack import limit_accelerate
from bpsim.errors import InputError
from bpsim.i18n import LANGUAGES, _, use_language
from bpsim.paths import COMPILE_ARGUMENT

BAD_INPUT, INTERRUPTED = 2, 130
_OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def _choose_language(arguments: list[str]) -> None:
    """Before the command's own parser is made, so that its help is in that language too."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    if (language := parser.parse_known_args(arguments)[0].lang) in LANGUAGES:
        use_language(language)


def _command(name: str) -> Callable[[list[str]], int]:
    """Only the one that is asked for is loaded, since most need no Qt."""
    match name:
        case "train":
            from bpsim.cli.train import main as command
        case "inspect":
            from bpsim.cli.inspect import main as command
        case "predict":
            from bpsim.cli.predict import main as command
        case "sweep":
            from bpsim.cli.sweep import main as command
        case "export":
            from bpsim.cli.export import main as command
        case "report":
            from bpsim.cli.report import main as command
        case "slides":
            from bpsim.cli.slides import main as command
        case "animate":
            from bpsim.cli.animate import main as command
        case "worksheet":
            from bpsim.cli.worksheet import main as command
        case "mark":
            from bpsim.cli.mark import main as command
        case "shortcut":
            from bpsim.cli.shortcut import main as command
        case "window":
            from bpsim.cli.window import main as command
    return command


def _is_closed_pipe(error: OSError) -> bool:
    """As after `| head`. Windows calls it an invalid argument."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return is_invalid or isinstance(error, BrokenPipeError)


def main(argv: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else list(argv)
    prepare_streams()
    if arguments[:1] == [COMPILE_ARGUMENT]:
        from bpsim.engine.runtime.compiled import compile_for_cache

        compile_for_cache(arguments[-1])
        return 0
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "window"
    # Idle BLAS threads slow the start and compete with the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    limit_accelerate()
    try:
        _choose_language(arguments)
        try:
            return _command(name)(arguments)
        finally:
            sys.stdout.flush()  # at exit it would be too late to report a failure
    except InputError as error:
        print(f"bpsim: {error}", file=sys.stderr)
        if name == "window":
            from bpsim.ui.app.startup_alert import show_if_unseen

            show_if_unseen(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not _is_closed_pipe(error) and error.errno not in _OUTPUT_ERRORS:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return 0
        with contextlib.suppress(OSError):
            print("bpsim:", _("Cannot write the output: {cause}.").format(cause=error.strerror), file=sys.stderr)
        return BAD_INPUT
