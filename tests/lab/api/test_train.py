"""The Python interface."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import bpsim
from tests.engine.cases import METHODS, XOR, problem
from tests.oracle import flat

ROOT = Path(bpsim.__file__).parents[1]


@pytest.mark.parametrize("name", METHODS)
def test_train_leaves_its_arguments_untouched(name):
    network, inputs, targets = problem([2, 3, 2], "logsig", 20)
    before = flat([*network.weights, inputs, targets])
    run = bpsim.train(network, inputs, targets, epochs=3, **METHODS[name])
    assert np.array_equal(flat([*network.weights, inputs, targets]), before)
    assert not np.array_equal(flat(run.network.weights), flat(network.weights))


def test_any_memory_layout_gives_the_same_run():
    network, inputs, targets = problem([3, 3, 2], "logsig", 20)
    odd = np.asfortranarray(inputs), np.repeat(targets, 2, axis=1)[:, ::2]
    assert np.array_equal(bpsim.train(network, *odd).errors, bpsim.train(network, inputs, targets).errors)
    assert np.array_equal(network.predict(odd[0]), network.predict(inputs.tolist()))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"inputs": np.transpose(XOR[0])}, "transposed"),
        ({"inputs": [[0, 0], [1, np.inf]]}, "inf in row 2, column 2"),
        ({"inputs": [["a", "b"]]}, "real numbers"),
        ({"inputs": np.ones((4, 2)) * 1j}, "real numbers"),
        ({"inputs": np.ones((4, 2, 1))}, "3 dimensions"),
        ({"inputs": np.empty((0, 2)), "targets": []}, "no samples"),
        ({"targets": [0, 1, 0]}, "4 rows of inputs but 3"),
        ({"targets": None}, "targets"),
        ({"targets": [0, 2, 0, 1], "loss": "cross_entropy"}, "from 0 to 1"),
        ({"network": [2, 3, 1]}, "Network.create"),
        ({"rate": 0.1}, "no setting 'rate'"),
        ({"eta": 0}, "eta"),
        ({"momentum": 1}, "momentum"),
        ({"epochs": 1.5}, "whole number"),
        ({"method": "newton"}, "newton"),
        ({"method": "rprop", "batch_size": 1}, "whole set"),
        ({"method": "lm", "l1": 0.1}, "L1"),
        ({"method": "lm", "loss": "cross_entropy"}, "squared error only"),
        ({"patience": 3}, "validation rows"),
        ({"network": bpsim.Network.from_weights([[[1e14] * 2]] + [[[1e14]]] * 15, "purelin", False)}, "overflows"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(bpsim.InputError, match=cause):
        bpsim.train(**{"network": bpsim.Network.create([2, 3, 1]), "inputs": XOR[0], "targets": XOR[1]} | arguments)


@pytest.mark.parametrize("running_error", [False, True])
@pytest.mark.parametrize("depth", [1, 4, 16])
def test_scores_of_a_diverged_run_are_finite(depth, running_error):
    network, inputs, targets = problem([2, *[8] * depth, 1], "purelin", 20)
    for eta, scale in [(10, 1), (1e4, 1), (1e12, 1), (1e12, 1e-20)]:
        run = bpsim.train(network, inputs, targets * scale, eta=eta, test=0.2, running_error=running_error)
        assert run.stop_reason == "diverged"
        assert json.dumps([score.as_dict() for score in run.scores.values()], allow_nan=False)


def test_training_imports_no_qt():
    code = "import bpsim, sys; bpsim.run_experiment(lesson='xor'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True, timeout=120).split()
    assert "bpsim.engine.trainer" in modules
    assert not {"PySide6", "pyqtgraph"} & set(modules)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_raises_keyboard_interrupt():
    code = (
        "import bpsim, signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "bpsim.run_experiment(lesson='xor', goal=0, epochs=10**12, time_limit=30, progress=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stderr=subprocess.PIPE) as process:
        process.stderr.read(1)  # the progress bar shows that training is under way
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=10)[1].rstrip().endswith(b"KeyboardInterrupt")


def test_an_array_given_as_a_data_file_is_pointed_to_train():
    with pytest.raises(bpsim.InputError, match=r"bpsim\.train"):
        bpsim.run_experiment(data=np.eye(3))


def test_a_setting_without_effect_is_warned_of(recwarn):
    bpsim.run_experiment(dataset="xor", method="adam", eta=0.1, epochs=2)
    assert not recwarn
    with pytest.warns(UserWarning, match=r"no effect.*: eta, population\.$"):
        bpsim.run_experiment(dataset="xor", method="lm", eta=5, population=9, epochs=2)
    with pytest.warns(UserWarning, match="no effect.*: dropout") as caught:
        bpsim.train(bpsim.Network.create([1, 2, 1]), [0, 1], [0, 1], method="lm", dropout=0.5, epochs=2)
    assert caught[0].filename == __file__
