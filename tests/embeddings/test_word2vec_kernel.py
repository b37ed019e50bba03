"""The C kernels against their NumPy twin, and the twin against calculus."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from fastembed._native.word2vec import Matrix
from fastembed.corpus.sampling import keep_probabilities, word_uses
from tests.embeddings.kernel_setups import (
    STREAM,
    assert_close,
    assert_matches_twin,
    assert_replicas_match_twin,
    in_float64,
    native,
    random_setup,
)
from tests.helpers import fit_probability
from tests.twins import scoring
from tests.twins import word2vec as twin
from tests.twins.windows import ORDER_LANES, ORDER_RUN, Window, visiting_order, windows

LONG = (700, 1, 0, 1100)

architectures = pytest.mark.parametrize("combination", ["each", "mean"])
combinations = pytest.mark.parametrize("combination", ["each", "mean", "concat"])
losses = pytest.mark.parametrize("loss", ["negative", "hierarchical", "softmax"])


@architectures
@pytest.mark.parametrize("size", [1, 3, 4, 7, 8, 9, 15, 16, 17, 33, 64, 67, 100, 301])
def test_every_vector_size_matches_the_twin(isa, combination, size):
    assert_matches_twin(isa, random_setup(combination, size=size))


@architectures
@pytest.mark.parametrize("negative", [1, 2, 3, 4, 6, 11, 12, 20])
@pytest.mark.parametrize("window", [1, 5, 13])
def test_every_block_shape_matches_the_twin(isa, combination, window, negative):
    assert_matches_twin(isa, random_setup(combination, 19, window, negative), rate=0.01)


@combinations
@losses
@pytest.mark.parametrize(("size", "words"), [(3, 2), (16, 16), (37, 35)])
@pytest.mark.parametrize("parts", [(), ["ngrams"], ["documents"]], ids=str)
def test_every_input_matches_the_twin_with_every_loss(isa, combination, loss, size, words, parts):
    setup = random_setup(
        combination, size, words=words, loss=loss, parts=parts, lengths=(1, 0, 140)
    )
    assert_matches_twin(isa, setup, rate=0.01)


@combinations
@losses
@pytest.mark.parametrize("what", ["some", "inputs", "outputs"])
def test_frozen_rows_stay_exactly_as_they_are(isa, combination, loss, what):
    setup = random_setup(combination, 19, loss=loss, frozen_outputs=what == "outputs")
    setup.weight_decay = 0.5
    inputs, outputs = (setup.matrices[name].copy() for name in ("inputs", "outputs"))
    flags = {"some": np.arange(len(inputs)) % 2, "inputs": 1, "outputs": 0}[what]
    setup.frozen = np.full(len(inputs), flags, np.uint8)
    assert_matches_twin(isa, setup, n_hot=3)
    assert np.array_equal((setup.matrices["inputs"] == inputs).all(axis=1), setup.frozen)
    assert np.array_equal(setup.matrices["outputs"], outputs) == (what == "outputs")


@combinations
@losses
@pytest.mark.parametrize("parts", [[], ["ngrams"]], ids=str)
def test_rate_factors_and_weight_decay_match_the_twin(isa, combination, loss, parts):
    setup = random_setup(combination, 19, loss=loss, parts=["factors", *parts], weight_decay=0.5)
    assert_matches_twin(isa, setup, rate=0.01, n_hot=3)


@architectures
def test_fixed_windows_in_shuffled_documents_match_the_twin(isa, combination):
    setup = random_setup(
        combination, words=50, lengths=[300, 0, 5, 1, 250, 9], parts=["documents"], fixed=True
    )
    assert_matches_twin(isa, replace(setup, order=np.array([4, 1, 5, 0, 3, 2])))


@pytest.mark.parametrize("combination", ["each", "mean", "sum", "concat"])
@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_shared_and_several_tags_match_the_twin(isa, combination, loss):
    lengths, parts = [9, 20, 0, 30, 1, 1, 80], ["documents", "tags"]
    setup = random_setup(combination, 19, loss=loss, parts=parts, lengths=lengths)
    setup.frozen = (np.arange(len(setup.matrices["inputs"])) % 2).astype(np.uint8)
    assert_matches_twin(isa, replace(setup, order=np.array([4, 1, 6, 5, 0, 3, 2])), rate=0.01)


def test_tags_alone_match_the_twin_on_replicas(isa):
    setup = random_setup("each", 19, window=0, parts=["documents", "tags"], lengths=[64] * 6)
    assert_replicas_match_twin(isa, setup)


@losses
@pytest.mark.parametrize("parts", [(), ["ngrams"], ["documents"]], ids=str)
def test_a_sum_matches_the_twin(isa, loss, parts):
    assert_matches_twin(isa, random_setup("sum", 19, loss=loss, parts=parts), rate=0.01)


def test_a_document_alone_matches_the_twin(isa):
    assert_matches_twin(isa, random_setup("each", 19, window=0, parts=["documents"]))


@pytest.mark.parametrize("share", [0.1, 1])
def test_document_samples_match_the_twin(isa, share):
    setup = random_setup("mean", 19, words=50, lengths=[300, 0, 2, 1, 25], sample_share=share)
    setup.tokens[setup.uses[setup.tokens, 0] == 0] = setup.uses[:, 0].argmax()
    assert_matches_twin(isa, setup, rate=0.01, n_hot=10)


@combinations
def test_inference_is_training_on_one_document(isa, combination):
    setup = random_setup(combination, 19, lengths=[9, 0, 1, 600], parts=["documents"])
    setup.frozen, setup.frozen_outputs = np.ones(len(setup.matrices["inputs"]), np.uint8), True
    expected = in_float64(setup)
    for number, (begin, end) in enumerate(pairwise(setup.offsets)):
        own = expected.matrices | {"documents": expected.matrices["documents"][number:]}
        alone = replace(
            setup, tokens=setup.tokens[begin:end], offsets=[0, end - begin], matrices=own
        )
        twin.train(alone, STREAM, 0.03, -0.01 / max(1, end - begin))
    native(isa, setup).infer(0, 4, STREAM, 0.03, -0.01)
    assert_close(setup, expected.matrices)


@architectures
@losses
def test_replicas_are_combined_as_in_the_twin(isa, combination, loss):
    setup = random_setup(combination, 19, words=300, lengths=[384], loss=loss, parts=["ngrams"])
    assert_replicas_match_twin(isa, setup)


@architectures
@pytest.mark.parametrize("words", [1, 2])
def test_negatives_that_equal_the_centre_are_skipped(isa, combination, words):
    assert_matches_twin(isa, random_setup(combination, negative=8, words=words), rate=0.01)


@architectures
def test_saturated_scores_match_the_twin(isa, combination):
    setup = random_setup(combination, lengths=[12])
    for matrix in setup.matrices.values():
        matrix *= 8
    assert_matches_twin(isa, setup, rate=1e-4)


@architectures
def test_softmax_scores_beyond_the_range_of_exp_match_the_twin(isa, combination):
    setup = random_setup(combination, lengths=[12], loss="softmax")
    for matrix in setup.matrices.values():
        matrix *= 12
    assert_matches_twin(isa, setup, rate=1e-5)


@architectures
def test_limited_steps_match_the_twin(isa, combination):
    assert_matches_twin(isa, random_setup(combination, lengths=[8]), rate=2)


@architectures
def test_interleaved_runs_match_the_twin(isa, combination):
    setup = random_setup(combination, negative=2, words=200, lengths=[700, 3, 0, 2100, 600])
    assert visiting_order(len(setup.tokens))[ORDER_RUN] > ORDER_RUN
    assert_matches_twin(isa, setup)


@architectures
@pytest.mark.parametrize("n_hot", [1, 40, 200])
def test_a_lone_thread_loses_nothing_by_its_copies_of_hot_rows(isa, combination, n_hot):
    assert_matches_twin(isa, random_setup(combination, 19, words=200, lengths=LONG), n_hot=n_hot)


@losses
def test_nor_by_copies_of_hot_ngrams_nodes_and_biases(isa, loss):
    setup = random_setup("mean", 19, words=200, lengths=LONG, loss=loss, parts=["ngrams"])
    assert_matches_twin(isa, setup, rate=0.003, n_hot=40)


def test_a_merge_leaves_out_what_others_have_done_in_the_same_direction(isa):
    """One matrix is both the inputs, which are hot, and the outputs, which are not. So the outputs
    change the shared rows behind the copies, as other threads would, but the same on every run."""
    setup = random_setup("each", 19, window=2, negative=1, words=4, lengths=[6 * ORDER_RUN])
    setup.tokens = np.resize(np.int32([0, 0, 0, 1, 2, 3, 1, 2, 3]), len(setup.tokens))
    setup.uses = word_uses(np.arange(4), np.ones(4))  # each often enough to merge after every run
    shared = setup.matrices["inputs"]
    expected, shares = shared.astype(np.float64), []
    for first in range(0, len(setup.tokens), ORDER_RUN):
        base, own = expected.copy(), expected.copy()
        apart = replace(setup, matrices={"inputs": own, "outputs": expected})
        twin.train(apart, STREAM, 0.01, 0, range(first, first + ORDER_RUN))
        shares.append(twin.share_left(own - base, expected - base))
        expected += shares[-1] * (own - base)
    assert {0, 1} < set(np.ravel(shares))

    matrices = {"inputs": Matrix(shared, len(shared)), "outputs": Matrix(shared)}
    native(isa, setup, matrices).train(0, len(setup.tokens), STREAM, 0.01, 0)

    assert_close(setup, {"inputs": expected})


@architectures
def test_cutting_the_work_anywhere_changes_nothing(isa, combination):
    whole, cut = (random_setup(combination, lengths=[1500, 0, 7, 1400]) for _ in range(2))
    _, predictions = native(isa, whole).train(0, 2907, STREAM, 0.02, -1e-6)
    kernel = native(isa, cut)
    bounds = [0, 1, 2, 2, 511, 513, 1500, 1503, 2560, 2906, 2907]
    parts = [kernel.train(begin, end, STREAM, 0.02, -1e-6) for begin, end in pairwise(bounds)]
    assert sum(count for _, count in parts) == predictions
    assert np.array_equal(whole.matrices["inputs"], cut.matrices["inputs"])


@pytest.mark.parametrize("n_tokens", [1, 511, 2048, 5000, 123_457])
def test_an_epoch_visits_every_token_once(n_tokens):
    assert sorted(visiting_order(n_tokens)) == list(range(n_tokens))


def test_a_large_corpus_is_read_in_no_more_lanes_than_the_limit():
    n_runs = (ORDER_LANES + 1) ** 2
    begin = n_runs // ORDER_LANES * ORDER_RUN
    offsets = np.array([0, begin, begin + ORDER_RUN, n_runs * ORDER_RUN])
    tokens = np.zeros(offsets[-1], np.int32)
    tokens[offsets[1] : offsets[2]] = 1  # the only ones with a row start the second lane
    uses = word_uses(np.array([-1, 0]), np.ones(1))
    setup = random_setup("mean", words=1, tokens=tokens, offsets=offsets, uses=uses)
    _, kept = native("portable", setup).train(ORDER_RUN, 2 * ORDER_RUN, STREAM, 0, 0)
    assert kept == ORDER_RUN


@combinations
@losses
def test_the_twin_steps_down_the_gradient(combination, loss):
    setup = in_float64(random_setup(combination, size=3, window=2, words=6, loss=loss))
    inputs, outputs = setup.matrices.values()
    context, targets = [0, 1, 1, 4], [(2, 1), (3, 0), (0, loss == "hierarchical"), (3, 0)]
    rows, labels = np.array(targets).T

    def objective():
        combine = {"each": np.array, "mean": lambda x: [x.mean(0)], "concat": lambda x: [x.ravel()]}
        hidden = np.array(combine[combination](inputs[context]))
        if loss != "softmax":
            return scoring.logistic_loss(hidden, outputs[rows], labels)
        return sum(scoring.softmax_loss([*row, 1, *[0] * 15], outputs, 2) for row in hidden)

    gradients = [np.zeros_like(inputs), np.zeros_like(outputs)]
    for matrix, gradient in zip((inputs, outputs), gradients, strict=True):
        for index in np.ndindex(matrix.shape):
            for nudge in (1e-6, -1e-6):
                matrix[index] += nudge
                gradient[index] += objective() / nudge / 2
                matrix[index] -= nudge
    if combination == "mean":
        gradients[0] *= len(context)  # each word gets the undivided gradient

    before, expected = [inputs.copy(), outputs.copy()], objective()
    window = Window(0, context[:2], 2, context[2:])
    assert twin.train_window(setup, inputs, window, targets, 1e-7)[0] == pytest.approx(expected)
    for old, new, gradient in zip(before, (inputs, outputs), gradients, strict=True):
        np.testing.assert_allclose((old - new) / 1e-7, gradient, atol=1e-5)


def test_a_document_sample_is_an_unbiased_mean():
    setup = in_float64(random_setup("mean", words=5, lengths=[30], sample_share=0.1))
    words = setup.matrices["inputs"]
    sample, means = twin._Sample(setup, words, STREAM), []
    for stream in range(400):
        sample.draw(0, twin.mix_bits(stream))
        means.append(sample.mean)
    error = np.mean(means, axis=0) - words[setup.uses[setup.tokens, 1]].mean(axis=0)
    assert (np.abs(error) <= 4 * np.std(means, axis=0) / 400**0.5).all()


def test_the_subsampling_rules():
    counts = np.array([9000, 990, 10])
    paper = [(1 / 90) ** 0.5, (10 / 99) ** 0.5, 1]
    assert keep_probabilities(counts, 0.01, "paper") == pytest.approx(paper)
    assert keep_probabilities(counts, 0.01) == pytest.approx(np.add(paper, [1 / 90, 10 / 99, 0]))
    assert keep_probabilities(np.array([9000, 1]), sample=0).tolist() == [1, 1]


def one_word(n_tokens, keep, **options):
    setup = random_setup("mean", words=1, lengths=[n_tokens], **options)
    return replace(setup, tokens=setup.tokens * 0, uses=word_uses(np.array([0]), np.array([keep])))


@pytest.mark.parametrize("keep", [0.003, 0.2, 0.9])
def test_the_kernel_keeps_tokens_at_the_given_rate(keep):
    n_tokens = 400_000
    _, kept = native("portable", one_word(n_tokens, keep)).train(0, n_tokens, STREAM, 0, 0)
    assert fit_probability([kept, n_tokens - kept], [keep, 1 - keep]) > 1e-3


def test_the_radius_is_uniform_and_independent_of_subsampling():
    found = windows(one_word(30_000, 0.3, window=7), STREAM)
    radii = Counter(len(window.before) for window in list(found.values())[7:])
    assert sorted(radii) == [1, 2, 3, 4, 5, 6, 7]
    assert fit_probability(list(radii.values()), np.ones(7)) > 1e-3
