import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bpsim import InputError
from bpsim.toolbox import initff, minmax, simff, tansig, trainbp, trainbpa, trainbpx

ROOT = Path(__file__).parents[2]
RUNS = {run["name"]: run for run in json.loads((ROOT / "tests/engine/reference_runs.json").read_text("utf-8"))}
P = np.linspace(-1, 1, 21)
T = np.sin(np.pi * P)


def layers_of(run):
    matrices = map(np.array, run["weights"])
    return [part for m, f in zip(matrices, run["activations"], strict=True) for part in (m[:, 1:], m[:, :1], f)]


SINE = layers_of(RUNS["sine, gd"])


@pytest.mark.parametrize(("function", "name"), [(trainbp, "sine, gd"), (trainbpx, "sine, adaptive")])
def test_reference_runs(function, name):
    run = RUNS[name]
    layers, expected = layers_of(run), run["expected"]
    w1, b1, w2, b2, te, tr = function(*layers, P, T, [np.nan, 8000])
    assert te == expected["epochs"]
    assert tr.shape == ((te + 1,) if function is trainbp else (2, te + 1))
    for epoch, error in expected["errors"].items():
        assert np.atleast_2d(tr)[0, int(epoch)] == pytest.approx(error, rel=run["tolerance"])
    for found, wanted in zip((np.hstack([b1, w1]), np.hstack([b2, w2])), expected["weights"], strict=True):
        np.testing.assert_allclose(found, wanted, atol=run["tolerance"])
    np.testing.assert_array_equal(layers[0], layers_of(run)[0])


def test_the_adaptive_entries_of_tp_are_in_the_toolbox_order():
    with_a = trainbpa(*SINE, P, T, [0, 60, 0, 0.02, 1.2, 0.5, 1.01])[-1]
    with_x = trainbpx(*SINE, P, T, tp=[0, 60, 0, 0.02, 1.2, 0.5, 0, 1.01])[-1]
    np.testing.assert_array_equal(with_a, with_x)
    errors, rates = with_a
    assert rates[0] == 0.02
    assert {0.5, 1.2} <= set(np.round(rates[1:] / rates[:-1], 9)) <= {0.5, 1.0, 1.2}
    assert (errors[1:] <= 1.01 * errors[:-1]).all()


def test_initff_follows_nguyen_widrow_and_simff_the_textbook():
    p = np.array([[-1, 1, 0, 0.5], [1, -1, 0, 0.2]])
    w1, b1, w2, b2, w3, b3 = initff(p, 4, tansig, 3, "logsig", np.zeros((2, 4)), "purelin", seed=3)
    assert [part.shape for part in (w1, b1, w2, b2, w3, b3)] == [(4, 2), (4, 1), (3, 4), (3, 1), (2, 3), (2, 1)]
    np.testing.assert_allclose(np.linalg.norm(w1, axis=1), 0.7 * 4**0.5)
    expected = w3 @ (1 / (1 + np.exp(-(w2 @ np.tanh(w1 @ p + b1) + b2)))) + b3
    np.testing.assert_allclose(simff(p, w1, b1, "tansig", w2, b2, "logsig", w3, b3, "purelin"), expected)


def test_seeds():
    np.testing.assert_array_equal(initff(P, 5, "tansig", seed=1)[1], initff(minmax(P), 5, "tansig", seed=1)[1])
    assert (initff(P, 5, "tansig")[1] != initff(P, 5, "tansig")[1]).all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: trainbp(*SINE, P[:, None], T), "p is 21×1.*transposed"),
        (lambda: trainbp(*SINE, P, T[:, None]), "t is 21×1.*transposed"),
        (lambda: simff(P[:, None], *SINE), "transposed"),
        (lambda: initff(P[:, None], 5, "tansig"), "transposed"),
        (lambda: initff(P, 5, "tansig", T[:, None], "purelin"), "transposed"),
        (lambda: initff(np.eye(4, 2), 3, "logsig", np.eye(4, 1), "logsig"), "transposed"),
        (lambda: trainbp(*SINE, P, T[:-1]), "column for each sample.$"),
        (lambda: trainbp(*SINE, P), "do not fit"),
        (lambda: trainbp(), "do not fit"),
        (lambda: initff(P, 5), "do not fit"),
        (lambda: initff(P, 0, "tansig"), "s1 must be a whole number"),
        (lambda: initff(P, 5, "tansing"), "tansing"),
        (lambda: trainbp(*SINE, P, T, [1, 10, 0, -1]), r"tp\[3\] \(eta\)"),
        (lambda: trainbp(*SINE, P, T, [-1]), r"tp\[0\] \(show\)"),
        (lambda: trainbp(*SINE, P, T, [1] * 5), "at most 4"),
        (lambda: trainbp(*SINE, P, T * np.nan), "t has nan"),
        (lambda: simff(P, SINE[0], [1, 2], "tansig"), "b1 is 1×2"),
        (lambda: simff(P, *SINE[:3], SINE[3].T, *SINE[4:]), "w2 is 5×1"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_progress(capsys):
    tr = trainbp(*SINE, P, T, [25, 60])[-1]
    lines = [f"TRAINBP: {epoch}/60 epochs, SSE = {tr[epoch]:g}." for epoch in (0, 25, 50, 60)]
    assert capsys.readouterr().out.splitlines() == [*lines, "TRAINBP: Stopped at the limit of 60 epochs."]
    trainbp(*SINE, P, T, [0, 60])
    assert not capsys.readouterr().out


def test_a_long_run_prints_few_lines(capsys):
    trainbp(*SINE, P, T, [1, 100_000, 0])
    lines = capsys.readouterr().out.splitlines()
    assert 1000 < len(lines) < 1200
    assert "100000/100000" in lines[-2]


def test_divergence_keeps_finite_weights(capsys):
    results = trainbp(*SINE, P, T, [25, 1000, 0, 10])
    assert all(np.isfinite(part).all() for part in results)
    assert "Diverged" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_stops_training_and_qt_is_never_imported():
    script = """
import signal, sys
from bpsim.toolbox import trainbp
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    trainbp(1, 0, "purelin", [0, 1, 2], [0, 1, 0], [1000, 1e12, 0])
except KeyboardInterrupt:
    print("stopped, Qt:", "PySide6" in sys.modules)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            process.stdout.readline()
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=5)[0].endswith("stopped, Qt: False\n")
        finally:
            process.kill()
