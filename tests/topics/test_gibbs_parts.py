"""Splitting a sweep for threads leaves the posterior as it is, and splits the work evenly."""

import numpy as np
import pytest
from scipy import sparse, stats

import fastembed as fe
from fastembed.runtime.threads import Workers
from fastembed.topics.gibbs.word_parts import WordParts
from tests.helpers import planted_documents, refused
from tests.topics.chains import ALPHA, ETA, TINY, Sweeper, in_turn, posterior_fit, samplers
from tests.twins import lda as twin

FEWER_DRAWS = {"draws": 3000, "thinning": 5}


@samplers
def test_seed_words_are_exactly_a_prior(sampler):
    eta = np.full((3, 3), ETA)
    eta[TINY.vocabulary.index("c"), 2] += 1
    states = Sweeper(TINY, sampler, ALPHA, ETA, seed_words={2: ["c"]}).states()
    assert posterior_fit(states, eta=eta) > 1e-3
    assert posterior_fit(states) < 1e-9


@samplers
def test_each_document_can_have_its_own_prior(sampler):
    alpha = np.array([ALPHA, ALPHA[::-1]])
    states = Sweeper(TINY, sampler, alpha, ETA).states(**FEWER_DRAWS)
    assert posterior_fit(states, alpha) > 1e-3
    assert posterior_fit(states) < 1e-9


@pytest.mark.parametrize(
    ("sampler", "rows", "starts"),
    [("dense", [0, 1, 2], [0, 2, 3]), ("sparse", [2, 0, 1], [0, 1, 2])],
    ids=["two parts", "two parts and a shared word"],
)
def test_parts_follow_the_enumerated_posterior(sampler, rows, starts, monkeypatch):
    monkeypatch.setattr(WordParts, "of", lambda *_: WordParts(np.int32(rows), np.int64(starts)))
    sweeper = Sweeper(TINY, sampler, ALPHA, ETA, partitions=2)
    assert posterior_fit(sweeper.states(draws=1500, thinning=6)) > 1e-3


SMALL = fe.Corpus(np.random.default_rng(0).zipf(1.4, (30, 12)) % 25)


def statistics_of(topics, alpha, eta):
    """The likelihood, how unequal the topics' sizes are, and how much their words differ."""
    _, words = twin.counts(SMALL, topics, len(alpha))
    sizes = words.sum(axis=0)
    spread = (words / sizes.clip(1)).std(axis=1).sum()
    return twin.log_likelihood(SMALL, topics, alpha, eta), sizes.std(), spread


def posterior_statistics(sampler, partitions):
    """For each of many runs, their means over its later sweeps."""
    runs, alpha, eta = [], np.full(3, 0.5), 0.3
    for seed in range(40):
        start = np.random.default_rng(seed).integers(3, size=SMALL.n_tokens, dtype=np.uint16)
        sweeper, run = Sweeper(SMALL, sampler, alpha, eta, partitions, start), []
        for number in range(100):
            sweeper.sweep(1000 * seed + number)
            if number >= 40 and number % 10 == 9:
                run.append(statistics_of(sweeper.topics(), alpha, eta))
        runs.append(np.mean(run, axis=0))
    return np.array(runs)


@samplers
def test_many_seeds_give_the_statistics_of_one_partition(sampler, monkeypatch):
    monkeypatch.setattr("fastembed.topics.gibbs.word_parts._MIN_SHARED_TOKENS", 40)
    exact = posterior_statistics(sampler, 1)
    assert stats.ttest_ind(exact, posterior_statistics(sampler, 4)).pvalue.min() > 0.01

    # A planted bug: the masses are drawn once, and then go stale.
    monkeypatch.setattr(Sweeper, "_draw_masses", lambda *_: None)
    assert stats.ttest_ind(exact, posterior_statistics(sampler, 4)).pvalue.min() < 1e-9


@pytest.mark.parametrize("eta", [1e-6, 0.5])
def test_masses_are_dirichlet_even_for_a_topic_with_no_token(eta):
    parts = WordParts(np.arange(5, dtype=np.int32), np.int64([0, 3, 3, 4]))  # the second is empty
    totals = np.tile([[0, 6], [0, 0], [0, 0], [0, 1]], 4000)
    masses = parts.draw_masses(totals, eta, 0).reshape(4, -1, 2)
    shapes = totals[:, :2] + eta * np.array([[3], [0], [1], [1]])
    mean = shapes / shapes.sum(axis=0)
    assert masses.sum(axis=0) == pytest.approx(1)
    assert masses.mean(axis=1) == pytest.approx(mean, abs=0.025)
    variance = mean * (1 - mean) / (shapes.sum(axis=0) + 1)
    assert masses.var(axis=1) == pytest.approx(variance, rel=0.15, abs=1e-4)


@pytest.mark.parametrize("n_parts", [1, 2, 7, 16, 64])
def test_parts_are_even_however_frequent_a_word_is(n_parts):
    sizes = 10**6 // np.arange(1, 50_001)
    parts = WordParts.of(sizes, n_parts)
    loads = np.add.reduceat(parts.by_row(sizes)[: parts.n_private], parts.starts[:-1])
    assert sorted(parts.rows) == list(range(len(sizes)))
    assert loads.max() <= 1.02 * loads.mean()
    assert (parts.n_shared == 0) == (n_parts == 1)


@pytest.mark.parametrize("seed", range(8))
def test_a_schedule_has_every_token_once_and_cannot_hang(seed, monkeypatch):
    monkeypatch.setattr("fastembed.topics.gibbs.word_parts._MIN_SHARED_TOKENS", 50)
    monkeypatch.setattr("fastembed.topics.gibbs.layout._MAX_TILE_TOKENS", 100)
    monkeypatch.setattr("fastembed.topics.gibbs.layout._BLOCK_COST", 800)
    generator = np.random.default_rng(seed)
    lengths = generator.integers(80, size=generator.integers(1, 30)) * (seed % 3 + 1)
    corpus = fe.Corpus([[0], *(generator.zipf(1.3, length) % 90 for length in lengths)])
    schedule = Sweeper(corpus, "dense", ALPHA, ETA, partitions=1 + 2 * seed).schedule
    blocks = schedule.blocks[in_turn(schedule)]
    tokens = np.concatenate([np.arange(begin, end) for begin, end, _, _ in blocks])
    assert sorted(tokens) == list(range(corpus.n_tokens))


@samplers
def test_many_threads_agree_with_one_on_shared_words_and_small_blocks(sampler, monkeypatch):
    monkeypatch.setattr("fastembed.topics.gibbs.word_parts._MIN_SHARED_TOKENS", 100)
    monkeypatch.setattr("fastembed.topics.gibbs.layout._BLOCK_COST", 4000)
    corpus = fe.Corpus([[*words, *["the"] * 5] for words in planted_documents(n_documents=500)])
    model = fe.LDA(n_topics=5, iterations=25, sampler=sampler, partitions=6, seed_words=[["the"]])
    alone = model.set_params(threads=1).fit(corpus).assignments_
    assert np.array_equal(model.set_params(threads=6).fit(corpus).assignments_, alone)
    eta = np.full((len(corpus.vocabulary), 5), model.eta_)
    eta[corpus.vocabulary.index("the"), 0] += 2500
    exact = twin.log_likelihood(corpus, alone, model.alpha_, eta)
    assert model.log_likelihood_ == pytest.approx(exact / corpus.n_tokens, abs=1e-6)


@samplers
def test_a_large_vocabulary_leaves_a_key_few_bits_for_its_document(sampler):
    generator = np.random.default_rng(0)
    words = generator.integers(2**20, size=(9000, 2))
    places = np.repeat(np.arange(len(words)), 2), words.ravel()
    counts = sparse.csr_matrix((np.ones(words.size), places), (len(words), 2**20 + 1))
    corpus = fe.Corpus.from_counts(counts)
    sweeper = Sweeper(corpus, sampler, ALPHA, ETA)
    assert len(sweeper.chain.layout.tiles) == 5
    sweeper.sweep(0)
    with Workers(1) as workers:
        found = sweeper.chain.documents.pack(workers).to_csr(3).toarray()
    assert np.array_equal(found, twin.counts(corpus, sweeper.topics(), 3)[0])


def test_more_partitions_than_the_memory_holds_are_refused(monkeypatch):
    monkeypatch.setattr("fastembed.runtime.machine._limits", lambda *_: [[2**30]])
    with refused(MemoryError, "fewer partitions"):
        fe.LDA(n_topics=65_535, partitions=1024, threads=1).fit(SMALL)
