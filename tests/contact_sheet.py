"""Draws every step of the lessons as the projector shows it, into sheets of twelve.

python -m tests.contact_sheet FOLDER [--size 1366x768] [--lang zh] [LESSON ...]
"""

import argparse
import gc
import json
import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from bpsim.lab.experiments.lesson_registry import lessons
from tests.ui.driving import User
from tests.ui.lessons.projecting import arrive, project, steps_of
from tests.user_folders import use_private_folders

ACROSS, DOWN, WIDTH, GAP = 4, 3, 500, 6


def save_sheet(pictures, path):
    width, height = WIDTH + GAP, pictures[0].height() + GAP
    sheet = QImage(ACROSS * width, -(-len(pictures) // ACROSS) * height, QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.darkGray)
    with QPainter(sheet) as painter:
        for number, picture in enumerate(pictures):
            painter.drawImage(QPoint(number % ACROSS * width, number // ACROSS * height), picture)
    sheet.save(str(path))
    print(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--size", default="1024x768")
    parser.add_argument("--lang", default="en")
    asked = parser.parse_intermixed_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    width, height = map(int, asked.size.split("x"))
    with tempfile.TemporaryDirectory() as home:
        screens = Path(home, "screens.json")
        screens.write_text(json.dumps({"screens": [{"name": "projector", "width": width, "height": height}]}))
        os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={screens}"
        use_private_folders(home)
        gc.disable()
        user, pictures = User(), []
        project(user, width, height, asked.lang)
        for name in asked.lessons or lessons():
            for _index in steps_of(user, name):
                QTest.qWait(900 if "step" in user.window.scene.cards else 60)  # the dots that run along the edges
                arrive(user)
                picture = user.window.grab().toImage()
                pictures.append(picture.scaledToWidth(WIDTH, Qt.TransformationMode.SmoothTransformation))
        for number, first in enumerate(range(0, len(pictures), ACROSS * DOWN), 1):
            save_sheet(pictures[first : first + ACROSS * DOWN], asked.folder / f"{asked.lang}-{width}-{number:02}.png")
        user.leave()


if __name__ == "__main__":
    main()
