"""`bpsim train`, as a shell starts it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import bpsim

ROOT = Path(bpsim.__file__).parents[1]
COMMAND = [sys.executable, "-m", "bpsim", "train"]


def train(options, **environment):
    command, env = COMMAND + options.split(), os.environ | environment
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)


def summary(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture(autouse=True, scope="module")
def _compiled():
    """The first run ever says on standard error that it is compiling."""
    bpsim.run_experiment(epochs=0)


def test_json_equals_the_python_interface():
    done = train("--dataset iris --hidden 4,3 --method adam --epochs 20 --goal 0 --test 0.2 --json --weights")
    run = bpsim.run_experiment(dataset="iris", hidden=[4, 3], method="adam", epochs=20, goal=0, test=0.2)
    found = summary(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert (found["epochs"], found["stop_reason"], found["error"]) == (run.epochs, run.stop_reason, run.errors[-1])
    assert found["weights"] == [matrix.tolist() for matrix in run.network.weights]
    assert found["test"]["accuracy"] == run.scores["test"].accuracy


def test_text_suits_a_console_without_unicode():
    done = train("--lesson sine --bits 4", PYTHONIOENCODING="ascii")
    assert done.returncode == 0
    assert "network 1-5-1" in done.stdout
    assert "Reached the goal" in done.stdout
    assert "no effect" in done.stderr


def test_divergence_is_a_result():
    layers = ",".join(["8"] * 16)
    done = train(f"--lesson sine --hidden {layers} --activations purelin --eta 9 --running-error --test 0.2 --json")
    assert (done.returncode, done.stderr, summary(done.stdout)["stop_reason"]) == (0, "", "diverged")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--dataset nothing", "nothing"),
        ("--hidden 0", "hidden"),
        ("--eta fast", "eta"),
        ("--epochs", "--epochs"),
        ("--colour red", "--colour"),
        ("--hidden 1024,1024,1024", "2,000,000"),
        ("--activations logsig,softmax", "softmax"),
    ],
)
def test_bad_input_gets_one_message(options, cause):
    done = train(options)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_help():
    done = train("--help")
    assert done.returncode == 0
    assert "--batch-size" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_gives_the_result_so_far():
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    options = ["--lesson", "xor", "--goal", "0", "--epochs", "1e12", "--time-limit", "30", "--json"]
    with subprocess.Popen(COMMAND + options, cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"SSE" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        found = summary(process.communicate(timeout=10)[0])
    os.close(screen)
    assert b"epochs/s" in shown
    assert (process.returncode, found["stop_reason"]) == (130, "interrupted")
    assert found["epochs"] > 0
