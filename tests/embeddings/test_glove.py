import mmap
from contextlib import nullcontext

import numpy as np
import pytest

import fastembed as fe
from fastembed._native.glove import train_pairs
from fastembed.basics.arrays import padded_width
from fastembed.corpus.corpus import encoded_of
from fastembed.embeddings.glove.cooccurrence import PairCounter, values_of
from fastembed.embeddings.glove.job import initial_rows
from tests.helpers import assert_groups_are_recovered, refused
from tests.twins import glove as twin


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array.obj, mmap.mmap)


@pytest.mark.parametrize("budget", [2**11, 2**15, 2**30])
@pytest.mark.parametrize(("window", "threads"), [(1, 1), (4, 3), (50, 2)])
def test_counts_are_exact_within_any_budget(budget, window, threads):
    generator = np.random.default_rng(window)
    corpus = fe.Corpus([(generator.zipf(1.4, n) % 90).tolist() for n in (900, 0, 1, 2, 30, 1500)])
    progress = []
    bins = PairCounter(encoded_of(corpus), window, budget, threads).count(progress.append)
    pairs = np.concatenate(bins)
    found = dict(zip(map(tuple, pairs[:, :2].tolist()), np.exp(values_of(pairs)), strict=True))
    expected = twin.count_pairs(np.split(corpus.tokens, corpus.offsets[1:-1]), window)
    assert len(found) == len(pairs)
    assert found == pytest.approx({(i, j): n for (i, j), n in expected.items() if j <= i}, rel=1e-5)
    assert sum(progress) == corpus.n_tokens
    assert any(map(is_mapped, bins)) == (budget < 2**30)


def unpadded(rows, size, first):
    """Two of the four parts, each with its bias."""
    parts = rows[:, : 4 * padded_width(size)].reshape(len(rows), 4, -1)[:, :, :size]
    whole = np.concatenate([parts, rows[:, 4 * padded_width(size) :][:, :4, None]], axis=2)
    return whole[:, first : first + 2].astype(np.float64)


@pytest.mark.parametrize("size", [1, 3, 8, 17, 100])
def test_the_kernel_matches_the_twin(isa, size):
    generator = np.random.default_rng(size)
    rows = initial_rows(6, size, seed=0)
    rows[:, : 2 * padded_width(size)] *= size**0.5 * 3
    vectors, squares = unpadded(rows, size, 0), unpadded(rows, size, 2)
    pairs, counts = (
        generator.integers(6, size=(60, 3), dtype=np.int32),
        generator.uniform(0.1, 30, 60),
    )
    values_of(pairs)[:] = np.log(counts)

    loss = train_pairs(isa, rows, size, pairs, 0.05, np.log(10), 0.75)

    expected = twin.train(vectors, squares, zip(*pairs.T[:2], counts, strict=True), 0.05, 10, 0.75)
    assert loss == pytest.approx(expected, rel=1e-3)
    np.testing.assert_allclose(unpadded(rows, size, 0), vectors, atol=5e-4)
    np.testing.assert_allclose(unpadded(rows, size, 2), squares, rtol=1e-3)
    assert not rows[:, size : padded_width(size)].any()


def test_the_twin_steps_down_the_gradient():
    vectors, pairs = np.random.default_rng(0).normal(size=(2, 2, 4)), [(1, 0, 3.0), (1, 1, 50.0)]

    def loss(vectors, rate=0):
        return twin.train(vectors, np.ones_like(vectors), pairs, rate, 10, 0.75)

    nudges = 1e-6 * np.eye(16).reshape(16, 2, 2, 4)
    gradient = [(loss(vectors + nudge) - loss(vectors - nudge)) / 2e-6 for nudge in nudges]
    loss(moved := vectors.copy(), rate=1e-7)
    np.testing.assert_allclose(2 * (vectors - moved).ravel() / 1e-7, gradient, atol=1e-4)


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 4, "memory_mb": 0.01}], ids=str)
def test_planted_groups_are_recovered(isa, planted, options):
    model = fe.GloVe(vector_size=20, **options).fit(planted)
    assert_groups_are_recovered(model.vectors_)
    assert model.history_[-1].loss < model.history_[0].loss / 10
    assert [epoch.tokens for epoch in model.history_] == [planted.n_tokens] * 15


@pytest.mark.parametrize("documents", [["a a"], ["a b " * 50_000], ["a b", "c"]])
@pytest.mark.parametrize("options", [{}, {"learning_rate": 1000}, {"x_max": 1e-300}], ids=str)
def test_extreme_input_stays_finite(documents, options):
    is_wild = "learning_rate" in options
    with pytest.warns(fe.FastembedWarning, match="learning_rate") if is_wild else nullcontext():
        model = fe.GloVe(min_count=1, vector_size=5, **options).fit(documents)
    assert np.isfinite(model.vectors_.matrix).all()


def test_what_cannot_train_is_refused(planted):
    with refused(ValueError, "learning_rate"):
        fe.GloVe(learning_rate=1e300).fit(planted)
    with refused(ValueError, "two words"):
        fe.GloVe(min_count=1).fit(["a", "b"])
    with refused(ValueError, "GloVe", "word order"):
        fe.GloVe().fit(planted.to_sparse())
