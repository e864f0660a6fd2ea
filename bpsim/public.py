"""The names that `import bpsim` offers."""

import contextlib
import os
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from bpsim.engine.network import Network
from bpsim.errors import InputError
from bpsim.export.animation.options import AnimationOptions
from bpsim.i18n import LANGUAGES, _, language, listed, use_language
from bpsim.lab.api.sweep import run_sweep
from bpsim.lab.api.train import Result, load_dataset, run_experiment, train

if TYPE_CHECKING:
    from bpsim.export.homework.folder import Written
    from bpsim.lab.blackboard.marking import Marks

__all__ = [
    "InputError", "Network", "Result", "animate", "load_dataset", "mark", "run_experiment", "run_sweep", "slides",
    "train", "worksheet",
]  # fmt: skip

FilePath = str | os.PathLike[str]


@contextlib.contextmanager
def _in_language(lang: str | None) -> Iterator[None]:
    if lang not in (None, *LANGUAGES):
        message = _("{key} must be one of {names}, not {value!r}.")
        raise InputError(message.format(key="lang", names=listed(LANGUAGES), value=lang))
    before = language()
    use_language(lang or before)
    try:
        yield
    finally:
        use_language(before)


def slides(lesson: FilePath, output: FilePath, *, lang: str | None = None, force: bool = False) -> None:
    """What `bpsim slides` does. `lesson` is a lesson's name or file, or a project that holds one."""
    from bpsim.export.saving import check_free
    from bpsim.lab.project import SUFFIX
    from bpsim.ui.app.windowless import save_slides

    source, path = os.fspath(lesson), os.fspath(output)
    is_project = source.lower().endswith(SUFFIX)
    check_free(path, force)
    with _in_language(lang):
        save_slides(None if is_project else source, source if is_project else None, path)


def animate(
    project: FilePath,
    output: FilePath,
    *,
    figures: Sequence[str] = AnimationOptions.figures,
    seconds: float = AnimationOptions.seconds,
    width: int = AnimationOptions.width,
    lang: str | None = None,
    force: bool = False,
) -> None:
    """What `bpsim animate` does."""
    from bpsim.export.saving import check_free
    from bpsim.ui.app.windowless import save_animation

    options, path = AnimationOptions(figures, seconds, width), os.fspath(output)
    check_free(path, force)
    with _in_language(lang):
        if caveat := save_animation(os.fspath(project), path, options):
            warnings.warn(caveat, stacklevel=2)


def worksheet(
    students: FilePath,
    folder: FilePath,
    *,
    notation: str | None = None,
    sizes: Sequence[int] | None = None,
    seed: int | None = None,
    eta: float | None = None,
    title: str = "",
    lang: str | None = None,
    force: bool = False,
    **settings: Any,
) -> "Written":
    """What `bpsim worksheet` does. The `settings` are those of `run_experiment`, and choose the network."""
    from bpsim.lab.api.experiment_for import experiment_for
    from bpsim.lab.blackboard.assignment import Assignment
    from bpsim.ui.app.offscreen import start_offscreen

    if not settings.keys() & {"dataset", "lesson", "data"}:
        assignment = Assignment.from_settings(sizes, notation, eta, settings)
    elif sizes is None:
        assignment = Assignment.like(experiment_for(**settings), notation, eta)
    else:
        raise InputError(_("A project, a lesson or data brings its own sizes. Change its hidden layers instead."))
    start_offscreen()

    from bpsim.export.homework.folder import set_homework

    with _in_language(lang):
        return set_homework(assignment, students, folder, seed=seed, title=title, force=force)


def mark(folder: FilePath, answers: FilePath, *, output: FilePath | None = None, force: bool = False) -> "Marks":
    """What `bpsim mark` does, but it writes the table of marks only if given an `output`."""
    from bpsim.export.homework.marks_file import save_marks
    from bpsim.lab.blackboard.marking import mark_class

    marks = mark_class(folder, answers)
    if output is not None:
        save_marks(marks, folder, answers, output, force)
    return marks
