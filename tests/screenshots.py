"""Takes the manual's pictures and the README's animation. It needs ImageMagick and pdftoppm.

xvfb-run -s "-screen 0 1280x720x24" python -m tests.screenshots [NAME ...]
"""

import gc
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from bpsim.figures.base.selection import Neuron
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.session.session import Session
from tests.ui.driving import User, mouse, pixel
from tests.ui.lessons.projecting import project, steps_of
from tests.user_folders import use_private_folders

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def shrink(path):
    run("convert", path, "-dither", "None", "-colors", "255", "-strip", path)


def shoot(user, name, widget=None):
    QTest.qWait(1000)
    user.settle()
    (widget or user.window).grab().save(str(path := IMAGES / f"{name}.png"))
    shrink(path)


def lesson(user, name):
    user.lesson(name)
    user.window.banner.hide()
    user.train_to_the_end()


def go_to(user, epoch):
    user.window.worker.send(Session.seek, epoch)
    user.settle()


def window(user):
    user.train_to_the_end()
    shoot(user, "window")
    user.look(language="zh")
    shoot(user, "window-zh")
    user.look(language="en")


def sine(user):
    lesson(user, "sine")
    user.set(method="adaptive")
    user.press("R")
    user.train_to_the_end()
    shoot(user, "sine", user.panels)


def inside(user):
    lesson(user, "xor")
    for name in ("layers", "surface"):
        user.tab(name)
        shoot(user, name, user.panels)
    go_to(user, 1200)
    user.tab("history")
    shoot(user, "timeline", user.panels)
    go_to(user, 300)
    user.selection.set(weight=Weight(2, 0, 1))
    user.tab("gradient")
    user.press("4")
    shoot(user, "gradient", user.panels)
    user.selection.set(weight=None)
    user.press("S")
    user.tab("step")
    for _stage in range(5):
        user.panels.tabs.figures["step"].turn(1)
    shoot(user, "step", user.panels)


def neurons(user):
    user.dataset("circles")
    user.train_to_the_end()
    user.selection.pin(Neuron(0, 0))
    user.tab("weights")
    shoot(user, "neurons", user.panels)


def race(user):
    user.dataset("moons")
    user.press("F")
    user.press("M")
    user.wait_until(lambda: not user.window.status.playing)
    shoot(user, "race", user.panels)


def projector(user):
    user.train_to_the_end()
    user.look(projector=True)
    shoot(user, "projector")


def walkthrough(user):
    for language, suffix in (("en", ""), ("zh", "-zh")):
        user.look(language=language)
        for data, picture in (("sales", "forecast"), ("motors", "classification")):
            user.window.open_file(str(IMAGES.parent / "examples" / f"{data}.csv"))
            user.wait_until(lambda data=data: user.snapshot.experiment.data.title.startswith(data))
            user.settle()
            user.train_to_the_end()
            user.tab("samples")
            if data == "sales":
                user.type(user.panels.result_bar.ahead, "12")
            shoot(user, picture + suffix)


def diagnosis(user):
    user.lesson("xor")
    user.window.banner.leave.click()
    user.window.worker.send(Session.change, seed=3)
    user.train_to_the_end()
    user.wait_until(lambda: user.window.advice.remedy and not user.window.advice.busy, 300)
    shoot(user, "diagnosis")


def scene(user):
    project(user, 1280, 720)
    next(index for index in steps_of(user, "momentum") if index == 3)
    shoot(user, "lesson")


def painting(user):
    user.window.data_strip.paint_afresh()
    user.settle()
    user.panels.enlarge("result")
    QTest.qWait(500)
    plot, turn = user.panels.result.current.plot, np.linspace(0, 1, 30)
    for brush in (0, 1):
        user.panels.brushes.choose(brush)
        arm = (0.2 + 0.65 * turn) * np.exp(1j * np.pi * (1.6 * turn + brush)) + 0.12
        user.drag(plot, *(pixel(plot, point.real, point.imag) for point in arm))
    user.train_to_the_end()
    shoot(user, "painting", user.panels)


def preview(user):
    lines = ["No;Date;Rain;Soil;Fertiliser;Yield"]
    for day in range(1, 31):
        rain, fertiliser = 7 * day % 23 + 0.5, 20 + 3 * day % 11
        cells = day, f"{day:02}/05/2023", "flood" if day == 3 else rain, ("clay", "sand", "loam")[day % 3]
        lines.append(";".join(map(str, (*cells, f"{fertiliser} kg", (rain + fertiliser) / 4))).replace(".", ","))
    (path := Path(tempfile.mkdtemp(), "harvest.csv")).write_text("\n".join(lines), encoding="utf-8")
    user.window.open_file(str(path))
    user.wait_until(lambda: user.snapshot.experiment.data.table)
    user.settle()
    user.window.data_strip.show_preview()
    shoot(user, "preview", user.window.dialogs.preview.get())


def sweep(user):
    user.lesson("xor")
    user.press("Ctrl+Shift+R")
    dialog = user.window.sweep_dialog.get()
    user.type(dialog.form.dimensions[0].values, "0.4, 0.8, 1.6, 3.2")
    user.wait_until(lambda: not dialog.running and not dialog.side_jobs.busy, 300)
    dialog.results.summary.selectRow(2)
    shoot(user, "sweep", dialog)


def report(_user):
    with tempfile.TemporaryDirectory() as folder:
        saved, pdf = Path(folder, "xor.bpsim"), Path(folder, "xor.pdf")
        run(sys.executable, "-m", "bpsim", "train", "--lesson", "xor", "--save", saved)
        run(sys.executable, "-m", "bpsim", "report", saved, "-o", pdf, "--lang", "en")
        run("pdftoppm", "-png", "-r", "56", "-l", "3", pdf, Path(folder, "page"))
        pages = sorted(Path(folder).glob("page*.png"))
        run("convert", *pages, "-bordercolor", "#d9dee5", "-border", "4", "+append", IMAGES / "report.png")
    shrink(IMAGES / "report.png")


def training(user):
    """The window learns the spirals, and then reads a digit as it is drawn."""
    folder, frames = Path(tempfile.mkdtemp()), []

    def frame(hundredths):
        user.window.grab().save(str(path := folder / f"{len(frames)}.png"))
        frames.extend(("-delay", str(hundredths), path))

    user.dataset("spirals")
    user.tab("history")
    user.window.worker.send(Session.set_speed, 25.0 * user.snapshot.problem.samples.train_rows)
    user.settle()
    frame(70)
    user.click(user.training_bar.train)
    for epoch in np.arange(1, 99) ** 1.5 * 9:
        user.wait_until(lambda at=epoch: user.snapshot.position.epoch >= at or not user.window.status.playing)
        user.settle()
        frame(22 if user.window.status.playing else 180)
        if not user.window.status.playing:
            break

    user.dataset("mnist")
    user.train_to_the_end()
    user.tab("weights")
    user.wait_until(lambda: not user.notice)
    frame(70)
    pad, along = user.panels.result.current.pad, np.linspace(0, 1, 40)
    side, angle = min(pad.width(), pad.height()), np.pi * (1.45 * (2 * along % 1) - np.where(along < 0.5, 0.95, 0.5))
    three = [
        QPointF(0.48 + 0.2 * np.cos(turn), (0.33 if share < 0.5 else 0.66) + 0.165 * np.sin(turn)) * side
        for share, turn in zip(along[:-1], angle, strict=False)
    ]
    for number, point in enumerate(three, 1):
        mouse(pad, "drag" if number > 1 else "press", point)
        if number % 8 == 0 or number == len(three):
            QTest.qWait(500)
            frame(300 if number == len(three) else 25)
    run("convert", *frames, "-fuzz", "3%", "-layers", "Optimize", "+dither", "-loop", "0", IMAGES / "training.gif")


SCENES = (
    window,
    sine,
    inside,
    neurons,
    race,
    projector,
    walkthrough,
    diagnosis,
    scene,
    painting,
    preview,
    sweep,
    report,
    training,
)

if __name__ == "__main__":
    use_private_folders()
    gc.disable()
    for take in SCENES:
        if take.__name__ in sys.argv[1:] or not sys.argv[1:]:
            person = User()
            person.window.setGeometry(0, 0, 1280, 720)
            person.settle()
            take(person)
            person.leave()
