"""Listing and numbering the features of training documents, against their twin."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import fastembed as fe
from fastembed._native.features import hash_words, keep_features, list_features, number_features
from fastembed.basics.arrays import offsets_of
from fastembed.classify.examples import FeatureChoice
from fastembed.classify.features import FeatureRule, key_table
from fastembed.corpus.vocabulary import spellings_of
from tests.twins import text_features as twin

# This C is the same on every instruction set, but `isa` gets it run in CI's other builds.

WORDS = [*(f"w{n}" for n in range(40)), "", "é", "茶道", "😀x", "a b", "\0", "gattaca" * 11]
LENGTHS = [0, 1, 2, 31, 62, 63, 64, 65, 0, 127, 128, 129, 300]


def random_documents(lengths, seed=0):
    generator = np.random.default_rng(seed)
    return [[WORDS[i] for i in generator.integers(len(WORDS), size=n)] for n in lengths]


def examples_of(documents, rule, threads=1, **changes):
    limits = {"min_count": 1, "max_ngrams": 10**6, "max_with_singles": 10**6, "earlier": None}
    return FeatureChoice(rule=rule, **(limits | changes)).examples(fe.Corpus(documents), threads)


def names_of(features):
    return [*features.vocabulary, *features.keys.tolist()]


def frequencies_in(documents, rule):
    return Counter(feature for words in documents for feature in twin.features_of(words, rule))


def assert_examples_hold(examples, documents, frequencies):
    """They have the features that `frequencies` names, and no others."""
    names, rule = names_of(examples.features), examples.features.rule
    assert len(names) == len(frequencies)
    assert dict(zip(names, examples.features.frequencies.tolist(), strict=True)) == frequencies
    for words, (start, stop) in zip(documents, pairwise(examples.offsets), strict=True):
        expected = twin.features_of(words, rule) & frequencies.keys()
        assert Counter(names[row] for row in examples.rows[start:stop]) == Counter(expected)


def test_the_hashes_of_words(isa):
    assert twin.hash_word("foobar") == 0xBF9CF968  # FNV-1a's test vector
    hashes = hash_words(*spellings_of(fe.Vocabulary(WORDS)))
    assert hashes.tolist() == list(map(twin.hash_word, WORDS))


@pytest.mark.parametrize(
    "rule",
    [
        *(FeatureRule(n) for n in (1, 2, 3, 32)),
        FeatureRule(2, 3, 5),
        FeatureRule(1, 1, 64),
        FeatureRule(3, 1, 2, n_buckets=7),
        FeatureRule(2, n_buckets=1),
        FeatureRule(2, n_buckets=2**20),
    ],
    ids=repr,
)
def test_each_document_lists_its_distinct_features(isa, rule):
    documents = [*random_documents(LENGTHS), ["w1"] * 200]
    corpus = fe.Corpus(documents)
    words = list(corpus.vocabulary)
    listed, ends = list_features(
        corpus.tokens,
        corpus.offsets[1:],
        rows=np.arange(len(words), dtype=np.int32)[::-1].copy(),
        hashes=hash_words(*spellings_of(corpus.vocabulary)),
        subwords=rule.subwords_of(corpus.vocabulary),
        word_ngrams=rule.word_ngrams,
        n_buckets=rule.n_buckets,
    )
    found = [key if key >= 0 else words[~(key + 2**31)] for key in listed.tolist()]
    for tokens, (start, stop) in zip(documents[1:], pairwise([0, *ends]), strict=True):
        assert Counter(found[start:stop]) == Counter(twin.features_of(tokens, rule))


@pytest.mark.parametrize("count", [0, 1, 511, 512, 513, 3000])
def test_new_ngrams_get_the_next_rows(isa, count):
    generator, n_words = np.random.default_rng(count), 5
    pool = [0, 2**31 - 2, *generator.integers(2**31 - 1, size=400).tolist(), *range(1, 100)]
    old = pool[50:90]
    listed = generator.choice([*pool, *[row - 2**31 for row in range(n_words)] * 60], count)
    rows = {row - 2**31: row for row in range(n_words)}
    expected = [rows.setdefault(key, len(rows)) for key in [*old, *listed.tolist()]][len(old) :]

    n_rows, features = n_words + len(old), listed.astype(np.int32)
    keys, counts = np.zeros(n_rows + count + 1, np.int32), np.zeros(n_rows + count + 1, np.int64)
    table = key_table(np.array(old, np.int32), n_words, len(pool) - len(old))
    assert number_features(table, features, n_rows, keys, counts) == len(rows)
    assert features.tolist() == expected
    assert keys[n_rows : len(rows)].tolist() == list(rows)[n_rows:]
    assert np.array_equal(counts, np.bincount(features, minlength=len(counts)))


@pytest.mark.parametrize("kept_share", [0, 0.5, 1])
def test_dropped_rows_leave_no_gaps(isa, kept_share):
    generator = np.random.default_rng(0)
    documents = [generator.integers(50, size=n, dtype=np.int32) for n in LENGTHS]
    new_rows = np.where(generator.random(50) < kept_share, generator.permutation(50), -1)
    features, ends = np.concatenate(documents), offsets_of(np.array(LENGTHS))[1:].copy()
    keep_features(features, ends, new_rows.astype(np.int32))
    for rows, (start, stop) in zip(documents, pairwise([0, *ends]), strict=True):
        assert features[start:stop].tolist() == [row for row in new_rows[rows] if row >= 0]


@pytest.fixture
def short_runs(monkeypatch):
    """The table starts small and must grow, and the documents come in many runs."""
    monkeypatch.setattr("fastembed.classify.examples._MOST_EXPECTED", 1)
    monkeypatch.setattr("fastembed.classify.examples._RUN_FEATURES", 16)


@pytest.mark.parametrize(("min_count", "threads"), [(1, 1), (1, 3), (3, 1)])
def test_a_table_that_grows(isa, short_runs, min_count, threads):
    documents, rule = random_documents(LENGTHS), FeatureRule(3, 2, 3)
    kept = {name: n for name, n in frequencies_in(documents, rule).items() if n >= min_count}
    examples = examples_of(documents, rule, threads, min_count=min_count)
    assert_examples_hold(examples, documents, kept)


@pytest.mark.parametrize(
    ("limits", "least"),
    [({"max_with_singles": 100}, 2), ({"max_ngrams": 100}, 3), ({"max_ngrams": 0}, 99)],
)
def test_the_rarest_ngrams_go_first_and_words_stay(isa, short_runs, limits, least):
    documents, rule = [*random_documents(LENGTHS), ["once"]], FeatureRule(2)
    frequencies = frequencies_in(documents, rule)
    kept = {name: n for name, n in frequencies.items() if type(name) is str or n >= least}
    assert_examples_hold(examples_of(documents, rule, **limits), documents, kept)


def test_earlier_features_keep_their_order_and_counts(isa, short_runs):
    first, rule = random_documents([5, 20, 0]), FeatureRule(2, 3, 3)
    earlier, second = examples_of(first, rule).features, random_documents([70, 3, 9], seed=1)
    examples = examples_of(second, rule, earlier=earlier)
    assert_examples_hold(examples, second, frequencies_in(first + second, rule))
    assert list(examples.features.vocabulary)[: len(earlier.vocabulary)] == list(earlier.vocabulary)
    assert np.array_equal(examples.features.keys[: len(earlier.keys)], earlier.keys)
