"""Saves slides and animations with no window, for the commands and for Python."""

from pathlib import Path

from bpsim.errors import InputError
from bpsim.export.animation.options import AnimationOptions
from bpsim.export.saving import save_bytes
from bpsim.export.slides.source import lessons_in
from bpsim.i18n import _, listed
from bpsim.lab.experiments.lesson import Lesson
from bpsim.lab.experiments.lesson_registry import find_lesson
from bpsim.lab.lessons.opening import lesson_name
from bpsim.lab.project import open_project
from bpsim.lab.runs.run import Run
from bpsim.ui.app.offscreen import start_offscreen


def save_slides(lesson: str | None, project: str | None, path: str) -> None:
    """`lesson` is a name or a file. With a `project` it is a title, to choose among the lessons there."""
    _check_name(path, ".pptx", ".pdf")
    chosen = _lesson_in(project, lesson) if project else find_lesson(lesson_name(lesson) or "")
    start_offscreen()

    from PySide6.QtWidgets import QApplication

    from bpsim.export.slides.deck import slides
    from bpsim.figures.base.theme import LIGHT
    from bpsim.ui.files.slide_views import VIEWS

    if QApplication.font().pixelSize() < 0:  # the step view's controls take their sizes from it
        QApplication.setFont(LIGHT.font())
    save_bytes(path, slides(chosen, Path(path).suffix, VIEWS).content())


def _lesson_in(path: str, title: str | None) -> Lesson:
    project = open_project(path)
    held = lessons_in(project.experiment, project.shelf)
    if found := next((each for each in held if title in (None, each.name, each.title, _(each.title))), None):
        return found
    message = _("{key} must be one of {names}, not {value!r}.")
    raise InputError(message.format(key="--lesson", names=listed(repr(_(each.title)) for each in held), value=title))


def save_animation(project: str, path: str, options: AnimationOptions) -> str:
    """Returns a caveat, if there is one."""
    _check_name(path, ".gif")
    moment = open_project(project).moment
    record = moment.around.future or moment.record or Run(moment.experiment).record()
    start_offscreen()

    from bpsim.export.animation.film import animation
    from bpsim.export.animation.moments import caveat

    save_bytes(path, animation(record, options).content())
    return caveat(record)


def _check_name(path: str, *suffixes: str) -> None:
    """Before the work, which may be long."""
    if Path(path).suffix.lower() not in suffixes:
        cause = _("its name must end in one of {suffixes}").format(suffixes=listed(suffixes))
    elif not Path(path).parent.is_dir():
        cause = _("there is no such folder")
    else:
        return
    raise InputError(_("Cannot save {path}: {cause}.").format(path=path, cause=cause))
