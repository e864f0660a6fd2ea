"""The code beside the formulas is the exported script's, and points at the right lines."""

import pytest
from PySide6.QtGui import QTextCursor

from bpsim.engine.methods import METHODS
from bpsim.engine.trainer import Position
from bpsim.export.programs import matlab_script, numpy_script
from bpsim.figures.base.theme import LIGHT
from bpsim.lab.blackboard.quantity import Stage, stages
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.snapshot import Snapshot
from bpsim.ui.tabs.step_code import StepCode
from tests.lab.session.sessions import started

SCRIPTS = {"numpy": numpy_script, "matlab": matlab_script}
XOR = Snapshot.waiting(Experiment.create(lesson="xor"))


@pytest.fixture
def code(qtbot):
    widget = StepCode(LIGHT)
    qtbot.addWidget(widget)
    widget.resize(400, 200)
    widget.show()
    return widget


def highlighted(code):
    return [code.toPlainText().splitlines()[number].strip() for number in code.highlighted]


def is_in_view(code, number):
    place = code.cursorRect(QTextCursor(code.document().findBlockByNumber(number)))
    return place.top() >= 0 and place.bottom() <= code.viewport().height()


@pytest.mark.parametrize("language", SCRIPTS)
@pytest.mark.parametrize("method", METHODS)
def test_every_stage_has_its_lines_of_the_real_script(code, method, language):
    session = started(dataset="iris", method=method, min_gradient=1e-9)
    session.run.run_to(Position(1))
    for stage in stages(session.network):
        code.show_stage(session.snapshot(), stage, language)
        assert is_in_view(code, code.highlighted[-1])
        assert len(set(highlighted(code))) == len(code.highlighted)
    assert code.toPlainText() in SCRIPTS[language](session.run.record())
    assert "data" not in code.toPlainText()


@pytest.mark.parametrize(
    ("stage", "numpy", "matlab"),
    [
        (Stage("forward", 0), ["v = ", "o.append(phi"], ["v = ", "o{k+1} = phi"]),
        (Stage("error", 2), ["e = d"], ["e = d"]),
        (Stage("backward", 2), ["delta[-1] = e *"], ["delta{L} = e .*"]),
        (Stage("backward", 1), ["blame = ", "delta[k] = blame"], ["blame = ", "delta{k} = blame"]),
        (Stage("update", 0), ["G[k] = ", "W[k] = W[k] + eta"], ["G{k} = ", "W{k} = W{k} + eta"]),
    ],
)
def test_the_lines_of_plain_backpropagation(code, stage, numpy, matlab):
    for language, starts in {"numpy": numpy, "matlab": matlab}.items():
        code.show_stage(XOR, stage, language)
        assert [line[: len(start)] for line, start in zip(highlighted(code), starts, strict=True)] == starts


def test_another_frame_leaves_the_reader_alone(code):
    code.show_stage(XOR, Stage("error", 2), "numpy")
    code.selectAll()
    code.verticalScrollBar().setValue(1)
    code.show_stage(Snapshot.waiting(XOR.experiment.with_settings(eta=0.1)), Stage("error", 2), "numpy")
    assert code.verticalScrollBar().value() == 1 and code.textCursor().hasSelection()


def test_data_too_large_for_a_script_still_has_its_code(code):
    code.show_stage(Snapshot.waiting(Experiment.create(dataset="moons", samples=100_000)), Stage("error", 1), "numpy")
    assert highlighted(code)[0].startswith("e = d") and code.document().blockCount() < 120


def test_long_comments_wrap_under_their_own_indentation(code):
    code.show_stage(XOR, Stage("update", 0), "matlab")
    wrapped = 0
    for number in range(code.document().blockCount()):
        cursor = QTextCursor(code.document().findBlockByNumber(number))
        text = cursor.block().text()
        cursor.setPosition(cursor.position() + len(text) - len(text.lstrip()))
        start = code.cursorRect(cursor)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        end = code.cursorRect(cursor)
        assert start.left() <= end.left() <= code.viewport().width()
        wrapped += end.top() > start.top()
    assert wrapped
