"""Runs whose results were found by other programs."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import bpsim
from tests.oracle import flat


def _read(name):
    return json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", _read("reference_runs.json"), ids=lambda case: case["name"])
def test_reference_run(case):
    network = bpsim.Network.from_weights(case["weights"], case["activations"], case["bias"])
    run = bpsim.train(network, case["inputs"], case["targets"], **case["settings"])
    found = {
        "epochs": run.epochs,
        "errors": run.errors[[int(epoch) for epoch in case["expected"].get("errors", ())]],
        "weights": flat(run.network.weights),
        "sample_errors": run.sample_errors,
    }
    for name, expected in case["expected"].items():
        expected = list(expected.values()) if name == "errors" else flat(expected) if name == "weights" else expected
        assert_allclose(found[name], expected, rtol=0, atol=case["tolerance"], err_msg=name)


@pytest.mark.parametrize("case", _read("adam_steps.json")["runs"])
def test_adam_takes_the_steps_of_pytorch(case):
    network = bpsim.Network.from_weights(case["weights"]["0"], case["activations"])
    for epochs, expected in case["weights"].items():
        run = bpsim.train(network, case["inputs"], case["targets"], epochs=int(epochs), **case["settings"])
        assert_allclose(flat(run.network.weights), flat(expected), rtol=0, atol=1e-10)
