"""The C kernels against their NumPy twin, and the twin against calculus."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import fastembed as fe
from fastembed._arrays import padded_matrix
from fastembed._native.word2vec import Word2VecKernel
from fastembed.corpus.sampling import keep_probabilities, word_uses
from tests.helpers import fit_probability
from tests.twins import word2vec as twin

STREAM = 2**63 + 12345

architectures = pytest.mark.parametrize("architecture", ["skipgram", "cbow"])


def random_setup(architecture, size=5, window=3, negative=5, words=9, lengths=(40, 0, 1, 2, 37)):
    """So few words that they repeat within windows and among negatives. One word has no row."""
    generator = np.random.default_rng(size)
    setup = {
        "architecture": architecture,
        "tokens": generator.integers(words + 1, size=sum(lengths), dtype=np.int32),
        "offsets": np.cumsum([0, *lengths]),
        "uses": word_uses(
            words + 1, generator.permutation(words), generator.uniform(0.6, 1, words)
        ),
        "noise": fe.AliasTable(generator.uniform(1, 3, words))._columns,
        "window": window,
        "negative": negative,
        "vector_size": size,
    }
    for name in ("inputs", "outputs"):
        setup[name] = padded_matrix(words, size)
        setup[name][:] = 0
        setup[name][:, :size] = generator.normal(0, size**-0.25, (words, size))
    return setup


def assert_matches_twin(isa, setup, rate=0.03):
    n_tokens = len(setup["tokens"])
    schedule = STREAM, rate, -rate / 2 / n_tokens
    expected = setup | {name: setup[name].astype(np.float64) for name in ("inputs", "outputs")}
    loss, predictions = twin.train_epoch(expected, *schedule)
    assert predictions > 0

    result = Word2VecKernel(isa=isa, **setup).train(0, n_tokens, *schedule)

    assert result == (pytest.approx(loss, rel=1e-5), predictions)
    for name in ("inputs", "outputs"):
        np.testing.assert_allclose(setup[name], expected[name], atol=2e-5)
        assert not setup[name][:, setup["vector_size"] :].any()


@architectures
@pytest.mark.parametrize("size", [1, 3, 4, 7, 8, 9, 15, 16, 17, 33, 64, 67, 100, 301])
def test_every_vector_size_matches_the_twin(isa, architecture, size):
    assert_matches_twin(isa, random_setup(architecture, size=size))


@architectures
@pytest.mark.parametrize("negative", [1, 2, 3, 4, 6, 11, 12, 20])
@pytest.mark.parametrize("window", [1, 5, 13])
def test_every_block_shape_matches_the_twin(isa, architecture, window, negative):
    assert_matches_twin(isa, random_setup(architecture, 19, window, negative), rate=0.01)


@architectures
@pytest.mark.parametrize("words", [1, 2])
def test_negatives_that_equal_the_centre_are_skipped(isa, architecture, words):
    assert_matches_twin(isa, random_setup(architecture, negative=8, words=words), rate=0.01)


@architectures
def test_saturated_scores_match_the_twin(isa, architecture):
    setup = random_setup(architecture, lengths=[12])
    setup["inputs"] *= 8
    setup["outputs"] *= 8
    assert_matches_twin(isa, setup, rate=1e-4)


@architectures
def test_limited_steps_match_the_twin(isa, architecture):
    assert_matches_twin(isa, random_setup(architecture, lengths=[8]), rate=2)


@architectures
def test_interleaved_runs_match_the_twin(isa, architecture):
    setup = random_setup(architecture, negative=2, words=200, lengths=[700, 3, 0, 2100, 600])
    assert twin.visiting_order(len(setup["tokens"]))[twin.ORDER_RUN] > twin.ORDER_RUN
    assert_matches_twin(isa, setup)


@architectures
@pytest.mark.parametrize("n_hot", [1, 40, 200])
def test_a_lone_thread_loses_nothing_by_its_copies_of_hot_rows(isa, architecture, n_hot):
    setup = random_setup(architecture, 19, words=200, lengths=[700, 1, 0, 1100])
    assert_matches_twin(isa, setup | {"n_hot": n_hot})


@architectures
def test_cutting_the_work_anywhere_changes_nothing(isa, architecture):
    whole, cut = (random_setup(architecture, lengths=[1500, 0, 7, 1400]) for _ in range(2))
    _, predictions = Word2VecKernel(isa=isa, **whole).train(0, 2907, STREAM, 0.02, -1e-6)
    kernel = Word2VecKernel(isa=isa, **cut)
    bounds = [0, 1, 2, 2, 511, 513, 1500, 1503, 2560, 2906, 2907]
    parts = [kernel.train(begin, end, STREAM, 0.02, -1e-6) for begin, end in pairwise(bounds)]
    assert sum(count for _, count in parts) == predictions
    assert np.array_equal(whole["inputs"], cut["inputs"])


@pytest.mark.parametrize("n_tokens", [1, 511, 2048, 5000, 123_457])
def test_an_epoch_visits_every_token_once(n_tokens):
    assert sorted(twin.visiting_order(n_tokens)) == list(range(n_tokens))


@architectures
def test_the_twin_steps_down_the_gradient(architecture):
    generator = np.random.default_rng(0)
    weights = generator.normal(size=(2, 6, 4))
    context, targets, labels = [0, 1, 1, 4], [2, 3, 5, 3], np.array([1, 0, 0, 0])

    def loss(weights):
        inputs = weights[0, context]
        inputs = inputs.mean(axis=0) if architecture == "cbow" else inputs
        return twin.logistic_loss(inputs, weights[1, targets], labels)

    gradient = np.zeros_like(weights)
    for index in np.ndindex(weights.shape):
        nudge = np.zeros_like(weights)
        nudge[index] = 1e-6
        gradient[index] = (loss(weights + nudge) - loss(weights - nudge)) / 2e-6
    if architecture == "cbow":
        gradient[0] *= len(context)  # each word gets the undivided gradient

    moved = weights.copy()
    reported, _ = twin.STEPS[architecture](*moved, context, targets, 1e-7)
    assert reported == pytest.approx(loss(weights))
    np.testing.assert_allclose((weights - moved) / 1e-7, gradient, atol=1e-5)


def test_the_subsampling_rule():
    keep = keep_probabilities(np.array([9000, 990, 10]), sample=0.01)
    assert keep == pytest.approx([(1 / 90) ** 0.5 + 1 / 90, (10 / 99) ** 0.5 + 10 / 99, 1])
    assert keep_probabilities(np.array([9000, 1]), sample=0).tolist() == [1, 1]


@pytest.mark.parametrize("keep", [0.003, 0.2, 0.9])
def test_the_kernel_keeps_tokens_at_the_given_rate(keep):
    n_tokens = 400_000
    setup = random_setup("cbow", words=1, lengths=[n_tokens])
    setup["tokens"][:] = 0
    setup["uses"] = word_uses(2, np.array([0]), np.array([keep]))
    _, kept = Word2VecKernel(isa="portable", **setup).train(0, n_tokens, STREAM, 0, 0)
    assert fit_probability([kept, n_tokens - kept], [keep, 1 - keep]) > 1e-3


def test_the_radius_is_uniform_and_independent_of_subsampling():
    uses = word_uses(1, np.array([0]), np.array([0.3]))
    found = twin.windows(np.zeros(30_000, int), np.array([0, 30_000]), uses, 7, STREAM)
    radii = Counter(len(context) // 2 for _, context in list(found.values())[7:-7])
    assert sorted(radii) == [1, 2, 3, 4, 5, 6, 7]
    assert fit_probability(list(radii.values()), np.ones(7)) > 1e-3
