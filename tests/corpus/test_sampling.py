import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.corpus.sampling import noise_table
from tests.helpers import fit_probability, refused


@pytest.mark.parametrize(
    "weights", [[1, 1], [0, 3, 0, 1], [1e308, 1.5e308], [5e-324, 1e-323], 1 / np.arange(1, 500)]
)
def test_draws_follow_the_weights(weights):
    draws = fe.AliasTable(weights).sample(300_000, seed=1)
    counts = np.bincount(draws, minlength=len(weights))
    assert fit_probability(counts, np.divide(weights, max(weights))) > 1e-3


@given(st.lists(st.just(0) | st.floats(1e-9, 1e9), min_size=1, max_size=60).filter(any))
def test_the_table_holds_the_distribution(weights):
    thresholds, aliases = fe.AliasTable(weights)._columns.T
    stays = thresholds / 2**32
    held = (stays + np.bincount(aliases, 1 - stays, len(weights))) / len(weights)
    np.testing.assert_allclose(held, np.divide(weights, sum(weights)), atol=1e-9)
    assert not held[np.equal(weights, 0)].any()


@pytest.mark.parametrize("exponent", [-1, -0.5, 0, 0.75, 2])
def test_noise_follows_a_power_of_the_counts(exponent):
    counts = np.array([100, 40, 7, 5])
    draws = noise_table(counts, exponent).sample(200_000)
    assert fit_probability(np.bincount(draws), counts ** float(exponent)) > 1e-3


def test_a_seed_fixes_the_draws():
    table = fe.AliasTable(np.ones(100))
    first, again, other = (table.sample(20, seed=seed).tolist() for seed in (1, 1, 2))
    assert first == again != other
    assert table.sample(0).shape == (0,)


@pytest.mark.parametrize(
    "weights", [[], [0, 0], [1, -1], [1, np.nan], [np.inf], [[1, 2]], ["a"], 3]
)
def test_bad_weights_are_refused(weights):
    with refused(ValueError, "weights"):
        fe.AliasTable(weights)
