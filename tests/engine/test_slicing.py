"""However a run is cut, paused or restored, it ends the same, bit for bit."""

import numpy as np
import pytest

from bpsim.engine.trainer import Position, Trainer
from tests.engine.cases import METHODS, finish, outcome, problem, trainer_for

ROWS = 290
VARIANTS = {
    "all-rows": {},
    "held-out": {"held": (135, 5)},
    "early-stopping": {"held": (135, 5), "patience": 1},
}
DIVERGING = {"diverging-sample": {"batch_size": 1, "eta": 30, "momentum": 0.5}, "diverging-batch": {"eta": 30}}


@pytest.fixture(params=[*METHODS, *DIVERGING])
def settings(request):
    return {"epochs": 12, **(METHODS | DIVERGING)[request.param]}


@pytest.fixture(params=VARIANTS)
def start(request, settings):
    variant = VARIANTS[request.param]
    network, *data = problem([3, 9, 2], ["tansig", "purelin"], ROWS + sum(variant.get("held", ())))
    return network, lambda: trainer_for(network, *data, **settings, **variant)


def _stops(seed):
    random = np.random.default_rng(seed)
    samples = [0, 1, 7, 127, 128, 129, 140, 256, ROWS - 1, *random.integers(ROWS, size=4)]
    return sorted(Position(int(random.integers(12)), int(random.choice(samples))) for _ in range(25))


def test_any_slices(start):
    whole = start[1]()
    log = finish(whole, work=10**9)
    for seed, work in enumerate([1, 3, 128, 200, 1000]):
        cut = start[1]()
        pieces = [finish(cut, stop, work) for stop in _stops(seed)] + [finish(cut, work=work)]
        assert np.array_equal(np.concatenate(pieces), log)
        assert outcome(cut) == outcome(whole)


def test_saved_and_restored_anywhere(start):
    network, make = start
    whole, cut, pieces = make(), make(), []
    log = finish(whole)
    for stop in _stops(9):
        pieces.append(finish(cut, stop))
        assert cut.position == stop or cut.stop_reason
        cut = Trainer(network, cut.samples, cut.training, state=cut.state())
    assert np.array_equal(np.concatenate([*pieces, finish(cut)]), log)
    assert outcome(cut) == outcome(whole)
