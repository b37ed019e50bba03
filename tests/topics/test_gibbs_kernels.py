"""Both samplers draw from the exact conditional, on every instruction set."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import fastembed as fe
from fastembed.corpus.corpus import encoded_of
from fastembed.models.model import fitted_of
from fastembed.runtime.random import random_stream
from fastembed.topics.gibbs.job import GibbsJob, Settings
from fastembed.topics.gibbs.layout import Partition
from fastembed.topics.gibbs.seeds import Seeds
from fastembed.topics.priors import Priors
from tests.helpers import fit_probability
from tests.twins import lda as twin
from tests.twins.random import random_bits

samplers = pytest.mark.parametrize("sampler", ["dense", "sparse"])

TINY = fe.Corpus(["a a b", "b c"])
ALPHA, ETA = np.array([0.9, 0.4, 0.2]), 0.5
STATES = np.array(list(product(range(3), repeat=5)))
DRAWS, THINNING = 12_000, 6


@pytest.fixture(autouse=True)
def _short_warm_up(monkeypatch):
    """Exactness holds from any start."""
    monkeypatch.setattr("fastembed.topics.gibbs.plan.WARM_UP_SWEEPS", 2)


def job_for(corpus, sampler, alpha, eta, seed_words=None):
    start = np.random.default_rng(0).integers(len(alpha), size=corpus.n_tokens, dtype=np.uint16)
    seeds = Seeds.of(seed_words, 1, corpus.vocabulary)
    return GibbsJob(
        encoded_of(corpus),
        start,
        Priors(alpha, eta),
        seeds,
        Settings(sampler, 1, False, range(0), 0),
    )


def sweep(job, stream):
    job._kernel.sample(0, job.tokens_per_epoch, stream, job._totals)


def visiting_order(job):
    return np.argsort(job._layout.restore(np.arange(job.tokens_per_epoch)))


def posterior_fit(states, eta=ETA):
    """The p-value of sampled states of TINY against its enumerated posterior."""
    posterior = np.exp([twin.log_likelihood(TINY, state, ALPHA, eta) for state in STATES])
    posterior /= posterior.sum()
    observed = np.bincount(np.ravel_multi_index(np.transpose(states), [3] * 5), minlength=243)
    groups = np.where(posterior * len(states) < 8, 0, 1 + np.arange(243))  # pools the rare ones
    return fit_probability(np.bincount(groups, observed), np.bincount(groups, posterior))


def sampled_states(job):
    states = np.empty((DRAWS, 5), int)
    order = visiting_order(job)
    for draw in range(DRAWS):
        for step in range(THINNING):
            sweep(job, random_bits(draw, step))
        states[draw, order] = job._assignments
    return states


@samplers
def test_states_follow_the_enumerated_posterior(isa, sampler):
    assert posterior_fit(sampled_states(job_for(TINY, sampler, ALPHA, ETA))) > 1e-3


@samplers
def test_seed_words_are_exactly_a_prior(sampler):
    eta = np.full((3, 3), ETA)
    eta[TINY.vocabulary.index("c"), 2] += 1
    states = sampled_states(job_for(TINY, sampler, ALPHA, ETA, {2: ["c"]}))
    assert posterior_fit(states, eta) > 1e-3
    assert posterior_fit(states) < 1e-9


@pytest.mark.parametrize("stale_total", [False, True])
def test_the_posterior_test_catches_a_sampler_that_is_slightly_wrong(stale_total):
    """Many chains at once. The wrong ones leave the token in its topic's total."""
    generator = np.random.default_rng(0)
    states = generator.integers(3, size=(DRAWS, 5))
    documents = twin.document_of_tokens(TINY)
    for token in [*range(5)] * 20:
        topics = np.eye(3)[states]
        own = topics[:, token]
        in_document = topics[:, documents == documents[token]].sum(axis=1) - own
        in_word = topics[:, TINY.tokens == TINY.tokens[token]].sum(axis=1) - own
        totals = topics.sum(axis=1) - (0 if stale_total else own)
        sums = ((in_document + ALPHA) * (in_word + ETA) / (totals + 3 * ETA)).cumsum(axis=1)
        states[:, token] = (sums < generator.random((DRAWS, 1)) * sums[:, -1:]).sum(axis=1)
    assert posterior_fit(states) < 1e-9 if stale_total else posterior_fit(states) > 1e-3


@samplers
@pytest.mark.parametrize("n_topics", [2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 48, 65, 100, 257])
def test_every_draw_follows_its_conditional(isa, sampler, n_topics):
    generator = np.random.default_rng(n_topics)
    lengths = [0, 1, 2, 400, *generator.integers(60, size=40)]
    corpus = fe.Corpus([generator.zipf(1.5, length) % 50 for length in lengths])
    alpha, eta = generator.uniform(0.02, 1, n_topics), 0.1
    job = job_for(corpus, sampler, alpha, eta)
    order, moves = visiting_order(job), []
    for number in range(6):
        before, stream = job.assignments(), random_stream(number)
        sweep(job, stream)
        after = job.assignments()
        exact = twin.conditionals(corpus, before, after, order, alpha, eta)

        # Whether a token stays is decided by a draw that the twin can repeat.
        draws = np.empty(len(order))
        draws[order] = [(random_bits(stream, step) >> 40) / 2**24 for step in range(len(order))]
        own = exact[np.arange(len(order)), before]
        clear = np.abs(draws - own) > 1e-5
        assert np.array_equal((after == before)[clear], (draws < own)[clear])
        exact[np.arange(len(order)), before] = 0
        moves.append((exact[after != before], after[after != before]))

    # Where it goes is uniform after the probability integral transform, in any order of topics.
    weights, topics = map(np.concatenate, zip(*moves, strict=True))
    weights /= weights.sum(axis=1, keepdims=True)
    chosen = weights[np.arange(len(topics)), topics]
    for earlier in (np.arange(n_topics) < topics[:, None], weights < chosen[:, None]):
        uniform = (weights * earlier).sum(axis=1) + chosen * generator.random(len(topics))
        assert stats.kstest(uniform, "uniform").pvalue > 1e-4


@samplers
@pytest.mark.parametrize("partitions", [1, 2, 5])
@pytest.mark.parametrize("n_topics", [1, 16, 70])
def test_counts_and_likelihood_agree_with_the_assignments(isa, sampler, partitions, n_topics):
    generator = np.random.default_rng(0)
    corpus = fe.Corpus([generator.zipf(1.3, length) % 300 for length in range(150)])
    lda = fe.LDA(
        n_topics=n_topics, iterations=25, sampler=sampler, partitions=partitions, threads=4
    )
    lda.fit(corpus)
    documents, words = twin.counts(corpus, lda.assignments_, n_topics)
    assert np.array_equal(fitted_of(lda).learned.document_counts.toarray(), documents)
    assert np.array_equal(fitted_of(lda).learned.topics.word_counts.toarray(), words)
    exact = twin.log_likelihood(corpus, lda.assignments_, lda.alpha_, lda.eta_)
    assert lda.log_likelihood_ == pytest.approx(exact / corpus.n_tokens, abs=1e-6)
    assert {sweep.tokens for sweep in lda.history_} == {corpus.n_tokens}


@samplers
@pytest.mark.parametrize(("alpha", "eta"), [(1e-6, 1e-6), (1e6, 1e6), (1e-6, 1e6), (0.1, 0.01)])
def test_extreme_counts_and_priors(isa, sampler, alpha, eta):
    corpus = fe.Corpus([[0] * 200_000 + [1, 2], [2], [1, 3]])
    lda = fe.LDA(n_topics=2, iterations=3, sampler=sampler, alpha=alpha, eta=eta).fit(corpus)
    documents, words = twin.counts(corpus, lda.assignments_, 2)
    assert min(documents.max(), words.max()) > 65_535
    assert np.array_equal(fitted_of(lda).learned.topics.word_counts.toarray(), words)
    exact = twin.log_likelihood(corpus, lda.assignments_, lda.alpha_, eta)
    assert lda.log_likelihood_ == pytest.approx(exact / corpus.n_tokens, abs=1e-5)
    assert lda.transform(corpus).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("n_parts", [1, 2, 7, 16, 64])
def test_no_part_is_heavier_than_it_must_be(n_parts):
    sizes = 10**6 // np.arange(1, 50_001)
    partition = Partition.of(sizes, n_parts)
    assert np.bincount(partition.parts, sizes).max() <= 1.02 * max(sizes[0], sizes.sum() / n_parts)
    assert np.array_equal(
        partition.by_row(partition.parts), np.repeat(range(n_parts), np.diff(partition.bounds))
    )
