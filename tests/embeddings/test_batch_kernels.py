"""Weighted contexts and in-batch negatives, which train a batch at once, against their twin."""

import numpy as np
import pytest

from tests.embeddings.kernel_setups import (
    STREAM,
    assert_close,
    assert_matches_twin,
    assert_replicas_match_twin,
    in_float64,
    native,
    random_setup,
)
from tests.twins import scoring
from tests.twins import word2vec as twin
from tests.twins.random import random_bits
from tests.twins.windows import Window, batches, visiting_order

methods = pytest.mark.parametrize(
    ("combination", "loss"),
    [
        ("weighted", "in_batch"),
        ("weighted", "negative"),
        ("weighted", "hierarchical"),
        ("weighted", "softmax"),
        ("mean", "in_batch"),
    ],
)


@pytest.mark.parametrize("size", [1, 4, 9, 16, 17, 33, 49, 64, 67, 100, 301])
def test_every_vector_size_matches_the_twin(isa, size):
    assert_matches_twin(isa, random_setup("weighted", size, loss="in_batch"))


@pytest.mark.parametrize("window", [1, 2, 5, 13, 50])
@pytest.mark.parametrize("loss", ["negative", "in_batch"])
def test_every_window_matches_the_twin(isa, window, loss):
    setup = random_setup("weighted", 19, window, loss=loss, lengths=(3, 150, 0, 1, 2, 5, 60))
    assert_matches_twin(isa, setup, rate=0.01)


@pytest.mark.parametrize("n_tokens", [3, 16, 21, 40])
def test_squares_that_are_not_full_match_the_twin(isa, n_tokens):
    setup = random_setup("weighted", words=30, loss="in_batch", lengths=[n_tokens])
    assert_matches_twin(isa, setup)


@methods
@pytest.mark.parametrize("turn", [1, 4, 128])
@pytest.mark.parametrize("parts", [[], ["factors", "ngrams"], ["factors"]], ids=str)
def test_every_input_matches_the_twin_in_turns_of_any_size(isa, combination, loss, turn, parts):
    setup = random_setup(combination, 19, words=35, loss=loss, parts=parts, lengths=(1, 0, 170))
    setup.turn, setup.weight_decay = turn, 0.5 * bool(parts)
    assert_matches_twin(isa, setup, rate=0.01, n_hot=4)


@methods
@pytest.mark.parametrize("what", ["some", "outputs"])
def test_frozen_rows_stay_exactly_as_they_are(isa, combination, loss, what):
    setup = random_setup(combination, 19, loss=loss, frozen_outputs=what == "outputs")
    inputs, outputs = (setup.matrices[name].copy() for name in ("inputs", "outputs"))
    setup.frozen = (np.arange(len(inputs)) % 2 * (what == "some")).astype(np.uint8)
    setup.weight_decay = 0.5
    assert_matches_twin(isa, setup, n_hot=3)
    assert np.array_equal((setup.matrices["inputs"] == inputs).all(axis=1), setup.frozen)
    assert np.array_equal(setup.matrices["outputs"], outputs) == (what == "outputs")


@pytest.mark.parametrize("turn", [32, 128])
def test_several_spans_of_shuffled_lanes_match_the_twin(isa, turn):
    lengths = [2500, 3, 0, 2100, 1900]
    setup = random_setup("weighted", words=300, loss="in_batch", lengths=lengths, turn=turn)
    assert_matches_twin(isa, setup, rate=0.01, n_hot=40)


def test_a_span_whose_stretches_all_cross_runs_matches_the_twin(isa):
    """That takes the most margins."""
    setup = random_setup("weighted", window=6, words=300, loss="in_batch", lengths=[4300])
    setup.uses[:, 0], steps = 2**31, range(77, 77 + 4096)
    expected = in_float64(setup)
    twin.train(expected, STREAM, 0.01, 0, steps)
    native(isa, setup).train(steps.start, steps.stop, STREAM, 0.01, 0)
    assert_close(setup, expected.matrices)


@pytest.mark.parametrize("combination", ["weighted", "mean"])
def test_drawn_negatives_with_known_odds_match_the_twin(isa, combination):
    assert_matches_twin(isa, random_setup(combination, log_odds=1.6))


def test_a_limited_square_matches_the_twin(isa):
    assert_matches_twin(isa, random_setup("mean", loss="in_batch", lengths=[20]), rate=2)


@methods
def test_replicas_are_combined_as_in_the_twin(isa, combination, loss):
    setup = random_setup(combination, 19, words=300, lengths=[384], loss=loss, parts=["factors"])
    assert_replicas_match_twin(isa, setup)


@pytest.mark.parametrize("n_tokens", [5, 511, 4096, 9001])
@pytest.mark.parametrize("turn", [2, 128])
def test_mixed_batches_hold_every_window_once(n_tokens, turn):
    setup = random_setup("mean", loss="in_batch", lengths=[n_tokens], turn=turn)
    setup.uses[:, 0] = 2**31
    passages = [passage for batch in batches(setup, STREAM) for passage in batch]
    assert sorted(w.position for passage in passages for w in passage) == list(range(n_tokens))


def test_a_span_comes_from_all_over_the_corpus():
    first_span = np.array(visiting_order(10**6, STREAM)[:4096])
    assert set(first_span * 4 // 10**6) == {0, 1, 2, 3}


def test_the_twin_steps_down_the_gradient(monkeypatch):
    setup = in_float64(random_setup("weighted", size=3, window=2, words=6, loss="in_batch"))
    inputs, outputs, places = matrices = list(setup.matrices.values())
    monkeypatch.setattr(twin, "PLACE_PULL", 0)
    teaching = next(p for p in range(999) if random_bits(STREAM, p) % twin.PLACE_SAMPLE == 0)
    contexts = ([0, 1], 2, [1, 4]), ([], 3, [5]), ([2], 2, [0, 0])
    windows = [Window(0, *context, teaching) for context in contexts]

    def objective():
        placed = [twin.placed_words(setup, window) for window in windows]
        hidden = np.array(
            [(places[at] * inputs[ids]).sum(0) / len(ids) ** 0.5 for at, ids in placed]
        )
        scores = hidden @ outputs[[2, 3, 2]].T - np.log(2)
        return scoring.logistic_loss(scores, np.eye(3), np.eye(3))

    gradients = [np.zeros_like(matrix) for matrix in matrices]
    for matrix, gradient in zip(matrices, gradients, strict=True):
        for index in np.ndindex(matrix.shape):
            for nudge in (1e-6, -1e-6):
                matrix[index] += nudge
                gradient[index] += objective() / nudge / 2
                matrix[index] -= nudge
    gradients[2] *= twin.PLACE_RATE * twin.PLACE_SAMPLE

    before, expected = [matrix.copy() for matrix in matrices], objective()
    result = twin.train_together(setup, inputs, [windows], STREAM, lambda _: 1e-7)
    assert result == (pytest.approx(expected), 3)
    for old, new, gradient in zip(before, matrices, gradients, strict=True):
        np.testing.assert_allclose((old - new) / 1e-7, gradient, atol=1e-4)
