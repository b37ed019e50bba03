"""Subsets, searches that threads share, and the approximate index."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastembed as fe
from fastembed.storage import read_contents, write_contents
from fastembed.vectors import passes


@pytest.fixture(scope="module")
def vectors():
    matrix = np.random.default_rng(0).standard_normal((3000, 24))
    return fe.Vectors([f"key{row}" for row in range(3000)], matrix)


@pytest.fixture(scope="module")
def indexed(vectors):
    pytest.importorskip("usearch")
    return vectors.approximate(0.98, threads=1)


def test_a_subset_has_its_keys_in_their_old_order(vectors):
    subset = vectors.quantize("int8").subset(["key9", "key2", "key9"])
    assert (list(subset), subset.dtype) == (["key2", "key9"], "int8")
    np.testing.assert_array_equal(subset.matrix, vectors.quantize("int8")[["key2", "key9"]])
    with pytest.raises(KeyError, match="nothing"):
        vectors.subset(["key1", "nothing"])


@pytest.mark.parametrize("size", [0, 1, 5, 700])
def test_a_subset_serves_as_the_list_of_its_keys(vectors, size):
    keys, queries = vectors.vocabulary[3::4][:size], vectors.vocabulary[:20]
    subset = vectors.subset(keys)
    expected = vectors.most_similar_batch(queries, among=keys)
    for among in subset, pickle.loads(pickle.dumps(subset)):
        found = vectors.most_similar_batch(queries, among=among)
        np.testing.assert_array_equal(found.rows, expected.rows)
        np.testing.assert_allclose(found.scores, expected.scores, atol=1e-6)
        nearest = [key for key, _ in vectors.most_similar("key3", among=among)]
        assert nearest == [key for key in expected.keys[3] if key]


def test_a_subset_of_other_vectors_gives_only_its_keys(vectors):
    other = fe.Vectors(vectors.vocabulary[::-1], vectors.matrix)
    subset = other.subset(vectors.vocabulary[:50])
    assert vectors.most_similar("key1", among=subset) == vectors.most_similar(
        "key1", among=list(subset)
    )


def test_threads_find_what_one_finds_with_ties_in_order(monkeypatch):
    matrix = np.random.default_rng(0).standard_normal((40, 12))[np.arange(4000) % 40]
    alone = fe.Vectors(range(4000), matrix).quantize("int8").most_similar(3, topn=150)
    assert [key for key, _ in alone[:99]] == list(range(43, 4000, 40))
    monkeypatch.setattr(passes, "_THREAD_BYTES", 100)
    monkeypatch.setattr(passes, "search_threads", lambda: 3)
    assert fe.Vectors(range(4000), matrix).quantize("int8").most_similar(3, topn=150) == alone


@pytest.mark.parametrize(("limit", "threads"), [("", 8), ("1", 1), ("64", 8), ("0", 1), ("4,2", 8)])
def test_a_search_keeps_to_numpys_limit_on_threads(monkeypatch, limit, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    monkeypatch.setattr(passes, "usable_cpus", lambda: 8)
    assert passes.search_threads() == threads


def test_a_large_file_spares_the_first_query_the_lengths(tmp_path, monkeypatch):
    large = fe.Vectors(range(2**14), np.random.default_rng(0).standard_normal((2**14, 64)))
    large.save(tmp_path / "large")
    monkeypatch.delattr("fastembed.vectors.queries.inverse_lengths")
    assert fe.load(tmp_path / "large", mmap=True).most_similar(1) == large.most_similar(1)


def test_the_index_has_the_recall_that_it_states(vectors, indexed):
    exact, found = (v.most_similar_batch(list(vectors)) for v in (vectors, indexed))
    recall = (found.rows[:, :, None] == exact.rows[:, None, :]).any(axis=2).mean()
    assert 0.98 <= indexed.recall < 1 == vectors.recall
    assert recall == pytest.approx(indexed.recall, abs=0.01)
    cosines = np.einsum("ij,ikj->ik", vectors.unit_matrix(), vectors.unit_matrix()[found.rows])
    np.testing.assert_allclose(found.scores, cosines, atol=1e-6)
    assert [key for key, _ in indexed.most_similar("key5")] == list(found.keys[5])


def test_what_the_index_cannot_do_is_exact(vectors, indexed):
    for ask in (
        lambda v: v.most_similar("key1", topn=1000),
        lambda v: v.most_similar("key1", among=vectors.vocabulary[:100]),
        lambda v: v.analogy("key1", "key2", "key3", method="3cosmul"),
        lambda v: v.most_similar("key1", topn=0),
        lambda v: v.most_similar_batch([]).rows.shape,
        lambda v: v.approximate(1).most_similar_batch(list(v)[:300]).rows.tolist(),
    ):
        assert ask(indexed) == ask(vectors)


def test_the_index_is_saved_and_answers_many_threads(indexed, tmp_path):
    indexed.save(tmp_path / "indexed")
    keys = indexed.vocabulary[:200]
    expected = list(map(indexed.most_similar, keys))
    for copy in fe.load(tmp_path / "indexed", mmap=True), pickle.loads(pickle.dumps(indexed)):
        assert copy.recall == indexed.recall
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(copy.most_similar, keys)) == expected


def test_an_index_that_cannot_be_read_costs_no_vectors(vectors, indexed, tmp_path):
    indexed.save(path := tmp_path / "indexed")
    contents = read_contents(path, mmap=False, verify=True)
    contents.tensors["graph"] = np.zeros(1000, np.uint8)
    write_contents(path, contents)
    with pytest.raises(fe.FastembedError, match=r"call approximate\(\)"):
        fe.load(path).most_similar("key1")
    assert fe.load(path).approximate(1).most_similar("key1") == vectors.most_similar("key1")


def test_tiny_and_repeated_vectors_can_be_indexed():
    pytest.importorskip("usearch")
    for n_keys in 0, 1, 2, 300:
        rows = np.array([[1, 0], [0, 0], [1, 1]])[np.arange(n_keys) % 3]
        exact = fe.Vectors(range(n_keys), rows)
        query = np.array([1.0, 0.1])
        found = exact.approximate(0.5, threads=1).most_similar(query, topn=3)
        expected = exact.most_similar(query, topn=3)
        assert [s for _, s in found] == pytest.approx([s for _, s in expected])


def test_the_missing_extra_is_named(vectors, monkeypatch):
    monkeypatch.setitem(sys.modules, "usearch", None)
    with pytest.raises(ImportError, match="the extra 'ann'"):
        vectors.approximate()
