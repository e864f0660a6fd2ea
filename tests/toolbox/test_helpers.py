import numpy as np
import pytest

from bpsim import InputError
from bpsim.toolbox import logsig, mapminmax, minmax, mse, ploterr, purelin, sumsqr, tansig

X = np.array([[1.0, 2, 5], [-30, 0, 10]])


def test_activations_keep_the_shape():
    np.testing.assert_allclose(logsig(X), 1 / (1 + np.exp(-X)))
    np.testing.assert_allclose(tansig(X[0]), np.tanh(X[0]), strict=True)
    np.testing.assert_array_equal(purelin(X), X)
    assert isinstance(logsig(0), float)
    assert logsig(0) == 0.5


def test_sums_and_ranges():
    assert (sumsqr(X), mse(X)) == (1030, 1030 / 6)
    assert minmax(X).tolist() == [[1, 5], [-30, 10]]


def test_mapminmax():
    y, ps = mapminmax(X)
    np.testing.assert_allclose(y, [[-1, -0.5, 1], [-1, 0.5, 1]])
    np.testing.assert_allclose(mapminmax("reverse", y, ps), X)
    np.testing.assert_allclose(mapminmax("apply", [[7], [30]], ps), [[2], [2]])
    np.testing.assert_allclose(mapminmax(X[0], 0, 1)[0], [[0, 0.25, 1]])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: minmax([[1], [2]]), "transposed"),
        (lambda: mapminmax("apply", X.T, mapminmax(X)[1]), "transposed"),
        (lambda: mapminmax("undo", X, mapminmax(X)[1]), "reverse"),
        (lambda: mapminmax(X, 1, 0), "ymin below ymax"),
        (lambda: mse([]), "empty"),
        (lambda: ploterr(np.ones((3, 5))), "tr must be"),
        (lambda: ploterr([1, 0.5], goal=-1), "goal must be"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(InputError, match=words):
        call()
