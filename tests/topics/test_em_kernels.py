"""The kernels of pLSI and variational Bayes against their twins, across vector widths."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import digamma

import fastembed as fe
from fastembed.basics.arrays import padded_vector
from fastembed.topics.em.alpha import likeliest_alpha
from fastembed.topics.em.expectation import Factors
from fastembed.topics.em.plsi_job import PlsiJob
from fastembed.topics.em.variational_jobs import BatchJob
from fastembed.topics.priors import Priors
from fastembed.training.loop import train
from tests.twins import em as twin

widths = pytest.mark.parametrize("n_topics", [1, 3, 8, 17, 50, 131])


def random_tables(n_topics, n_documents=9, n_words=150):
    """Documents of 0 words to more than two blocks, with fractional amounts."""
    generator = np.random.default_rng(n_topics)
    present = generator.random((n_documents, n_words)) < np.linspace(0, 1, n_documents)[:, None]
    amounts = (present * generator.exponential(2, present.shape)).astype(np.float32)
    tables = Factors.of(sparse.csr_matrix(amounts), n_topics)
    for side in (tables.documents, tables.words):
        side.weights[:] = generator.random(side.weights.shape) ** 4 + 1e-6
    return amounts.astype(np.float64), tables


def run(job, epochs):
    return train(job, epochs, progress=False, label="")


@widths
def test_counting_topics(isa, n_topics):
    amounts, tables = random_tables(n_topics)
    documents, words = tables.documents, tables.words
    for matrix, own, other in [(amounts, documents, words), (amounts.T, words, documents)]:
        log_weight = own.kernel(other).count_topics(0, len(matrix))
        counts, expected = twin.count_topics(matrix, own.weights.astype(float), other.weights)
        np.testing.assert_allclose(own.counts, counts, rtol=1e-5)
        assert log_weight == pytest.approx(expected, rel=1e-5)


@widths
@pytest.mark.parametrize("eta", [1e-6, 0.01, 3, 1e6])
def test_weighing_words(isa, n_topics, eta):
    _, tables = random_tables(n_topics)
    words = tables.words
    words.counts[:] = 10 ** np.random.default_rng(0).uniform(-3, 12, words.counts.shape)
    normalisers = np.linspace(1, 9, n_topics, dtype=np.float32)
    kernel = words.kernel(tables.documents, np.full(n_topics, eta))
    kernel.weigh_words(0, len(words.counts), padded_vector(normalisers), True)
    logs = digamma(words.counts.astype(float) + np.float32(eta)) - normalisers
    np.testing.assert_allclose(words.weights, twin.scaled_weights(logs), rtol=2e-5, atol=1e-11)


@widths
@pytest.mark.parametrize("has_prior", [False, True])
def test_fitting_documents(isa, n_topics, has_prior):
    amounts, tables = random_tables(n_topics)
    alpha = np.linspace(0.25, 1, n_topics) if has_prior else None
    log_shares = np.zeros(n_topics)
    tables.documents.kernel(tables.words, alpha).fit_documents(0, len(amounts), False, log_shares)
    counts = np.array([twin.settle(row, tables.words.weights, alpha) for row in amounts])
    np.testing.assert_allclose(tables.documents.counts, counts, rtol=1e-3, atol=1e-3)
    if has_prior:
        expected = twin.expected_logs(counts + alpha).sum(axis=0)
        np.testing.assert_allclose(log_shares, expected, rtol=1e-3, atol=1e-4)


@widths
def test_plsi_follows_its_twin(isa, n_topics):
    amounts, tables = random_tables(n_topics)
    job = PlsiJob(tables, stream=1, threads=2)
    run(job, range(1))
    amounts, shares = amounts[1:], tables.documents.weights[1:].astype(float)  # the first is empty
    topics = tables.words.weights.astype(float)
    for epoch in run(job, range(1, 6)):
        shares, topics = twin.plsi_pass(amounts, shares, topics)
        likelihood = twin.count_topics(amounts, shares, topics)[1] / amounts.sum()
        assert -epoch.loss == pytest.approx(likelihood, rel=1e-6)
    np.testing.assert_allclose(tables.words.weights, topics, rtol=1e-4, atol=1e-9)
    np.testing.assert_allclose(tables.documents.weights[1:], shares, rtol=1e-4, atol=1e-9)


@widths
@pytest.mark.parametrize("learn_priors", [False, True])
def test_the_bound_is_that_of_the_posteriors_and_rises(isa, n_topics, learn_priors):
    amounts, tables = random_tables(n_topics)
    job = BatchJob(tables, Priors(np.linspace(0.1, 0.5, n_topics), 0.05), learn_priors, threads=2)
    bounds = [-epoch.loss for epoch in run(job, range(8))]
    gamma = tables.documents.counts + job.priors.alpha
    lambda_ = tables.words.counts.T.astype(float) + 0.05
    expected = twin.bound(amounts, gamma, lambda_, job.priors.alpha, 0.05) / amounts.sum()
    assert bounds[-1] == pytest.approx(expected, rel=2e-6)
    assert np.diff(bounds).min() > -1e-5


def test_alpha_is_found_from_any_start():
    alpha = np.array([0.02, 0.3, 4])
    for start in (1e-3, 0.1, 50):
        found = np.full(3, start)
        for _ in range(5):
            found = likeliest_alpha(found, twin.expected_logs(alpha))
        np.testing.assert_allclose(found, alpha, rtol=1e-4)


@widths
@pytest.mark.parametrize(("rounds", "tolerance"), [(0, 0), (7, 0), (500, 0.05)])
def test_inferring_from_a_given_start(isa, n_topics, rounds, tolerance):
    amounts, tables = random_tables(n_topics)
    weights, start = tables.words.weights / 150, 1 + tables.documents.weights
    alpha = np.linspace(0.05, 2, n_topics)
    options = {"iterations": rounds, "tolerance": tolerance, "start": start, "background": 1e-4}
    found = fe.infer_topics(
        sparse.csr_matrix(amounts), weights.T, alpha, count_words=True, **options
    )
    expected = [
        twin.infer_topics(row, weights.astype(float), alpha, first, rounds, tolerance, 1e-4)
        for row, first in zip(amounts, start, strict=True)
    ]
    documents, words = map(np.array, zip(*expected, strict=True))
    np.testing.assert_allclose(found.documents, documents, rtol=1e-3, atol=1e-6)
    np.testing.assert_allclose(found.words, words.sum(axis=0)[found.word_ids], rtol=1e-3, atol=1e-6)
