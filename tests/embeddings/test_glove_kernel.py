"""The GloVe kernel where training seldom takes it."""

import numpy as np
import pytest

from fastembed._native.glove import train_pairs
from fastembed.basics.arrays import LINE_FLOATS, padded_matrix


@pytest.mark.parametrize("error", [-5000, -101, -99, 99, 101, 5000])
def test_an_error_counts_for_at_most_a_hundred(isa, error):
    rows = padded_matrix(2, 5 * LINE_FLOATS)
    rows[:] = 0
    rows[:, 2 * LINE_FLOATS : 4 * LINE_FLOATS] = 1
    biases, squares = np.split(rows[:, 4 * LINE_FLOATS :][:, :4], 2, axis=1)
    biases[:], squares[:] = error / 2, 1
    met_once = np.int32([[1, 0, 0]])

    loss = train_pairs(isa, rows, 3, met_once, 0.01, 0, 0.75)

    step = -0.01 * np.clip(error, -100, 100)
    assert loss == pytest.approx(2 * error**2)
    np.testing.assert_allclose(squares, 1 + step**2, rtol=1e-6)
    np.testing.assert_allclose(biases - error / 2, step / np.sqrt(1 + step**2), atol=3e-4)
