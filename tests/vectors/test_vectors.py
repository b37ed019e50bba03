import numpy as np
import pytest

import fastembed as fe
from fastembed.vectors import search
from tests.helpers import refused


@pytest.fixture(scope="module")
def vectors():
    generator = np.random.default_rng(0)
    matrix = generator.normal(size=(203, 11)) * generator.uniform(0.1, 10, (203, 1))
    return fe.Vectors([f"w{i}" for i in range(203)], matrix)


def units(vectors):
    return vectors.matrix / np.linalg.norm(vectors.matrix.astype(float), axis=1, keepdims=True)


def keys_of(neighbours):
    return [key for key, _ in neighbours]


@pytest.mark.parametrize("topn", [1, 10, 202])
@pytest.mark.parametrize("block", [2**20, 450])
def test_neighbours_match_a_full_sort(isa, vectors, monkeypatch, topn, block):
    monkeypatch.setattr(search, "_BLOCK_FLOATS", block)
    monkeypatch.setattr(search, "_BLOCK_QUERIES", 9)
    cosines = units(vectors)[:30] @ units(vectors).T
    found = vectors.most_similar_batch(vectors.vocabulary[:30], topn=topn)
    assert np.array_equal(found.rows, np.argsort(-cosines)[:, 1 : topn + 1])
    np.testing.assert_allclose(found.scores, np.take_along_axis(cosines, found.rows, 1), atol=1e-6)
    assert found.keys[3].tolist() == keys_of(vectors.most_similar("w3", topn=topn))


def test_ties_go_to_the_earlier_row(isa):
    matrix = np.tile([1.0, 0.0], (100, 1))
    matrix[:50] = 0, 1
    found = fe.Vectors(range(100), matrix).most_similar(np.array([1.0, 0.0]), topn=53)
    assert keys_of(found) == [*range(50, 100), 0, 1, 2]


def test_queries_agree_with_gensim(vectors):
    from gensim.models import KeyedVectors

    theirs = KeyedVectors(11)
    theirs.add_vectors(list(vectors), vectors.matrix)
    for ours, expected in [
        (vectors.most_similar("w1"), theirs.most_similar("w1")),
        (vectors.most_similar(negative="w1"), theirs.most_similar(negative="w1")),
        (vectors.analogy("w1", "w2", "w3"), theirs.most_similar(["w2", "w3"], ["w1"])),
        (vectors.most_similar(vectors["w5"]), theirs.most_similar(theirs["w5"])),
    ]:
        assert keys_of(ours) == keys_of(expected)
        assert dict(ours) == pytest.approx(dict(expected), abs=1e-6)
    assert vectors.similarity("w1", "w2") == pytest.approx(theirs.similarity("w1", "w2"), abs=1e-6)


def test_exclude_and_among(vectors):
    ranking = keys_of(vectors.most_similar("w0", topn=10**9))
    assert len(ranking) == 202
    assert keys_of(vectors.most_similar("w0", topn=2, exclude=[ranking[0], "new"])) == ranking[1:3]
    among = [ranking[90], "w0", ranking[7], ranking[7]]
    assert keys_of(vectors.most_similar("w0", among=among)) == [ranking[7], ranking[90]]
    assert vectors.most_similar("w0", among=[]) == vectors.most_similar("w0", topn=0) == []
    batch = vectors.most_similar_batch(["w0"], topn=3, among=among)
    assert batch.keys.tolist() == [[ranking[7], ranking[90], None]]


def test_nearly_all_of_many_keys_can_be_excluded():
    vectors = fe.Vectors(range(200_000), np.ones((200_000, 1)))
    assert vectors.most_similar(0, exclude=range(199_999)) == [(199_999, 1)]


def test_a_batch_keeps_a_row_for_each_query(vectors):
    with refused(KeyError, "'new'"):
        vectors.most_similar_batch(["w0", "new"])
    found = vectors.most_similar_batch(["new", "w0"], topn=2, missing="empty")
    assert found.rows[0].tolist() == [-1, -1]
    assert np.isnan(found.scores[0]).all()
    assert found.keys.tolist() == [[None, None], keys_of(vectors.most_similar("w0", topn=2))]
    assert vectors.most_similar_batch([]).rows.shape == (0, 10)
    assert vectors.most_similar_batch(vectors.matrix[:3], topn=1).rows.tolist() == [[0], [1], [2]]


def test_only_a_float_array_is_a_raw_vector():
    vectors = fe.Vectors([1, 0, 7], [[1, 0], [0, 1], [1, 1]])
    assert keys_of(vectors.most_similar(np.array([1, 0]))) == [7]
    assert keys_of(vectors.most_similar(np.array([1.0, 0.0]))) == [1, 7, 0]
    with refused(KeyError, "1.0"):
        vectors.most_similar([1.0, 0.0])
    with refused(ValueError, "shape"):
        vectors.most_similar(np.zeros(3))
    with refused(ValueError, "finite"):
        vectors.most_similar(np.array([np.nan, 0]))


def test_a_zero_vector_has_cosine_zero():
    vectors = fe.Vectors(["zero", "a", "b"], [[0, 0], [1e30, 0], [-1e-30, 0]])
    assert vectors.most_similar("a") == [("zero", 0), ("b", pytest.approx(-1))]
    assert vectors.similarity("zero", "zero") == 0


def test_vectors_cannot_be_changed_from_outside():
    matrix = np.ones((2, 2), np.float32)
    vectors = fe.Vectors(["a", "b"], matrix)
    matrix[:] = 0
    vectors["a"][:] = 0
    vectors[["a", "b"]][:] = 0
    assert vectors.matrix.all()
    assert not vectors.matrix.flags.writeable


@pytest.mark.parametrize(
    ("matrix", "mention"),
    [([[1]], "2 keys"), ([1, 2], "shape"), ([[1], [1e39]], "[1, 0]"), ([["x"], ["y"]], "numbers")],
)
def test_a_bad_matrix_is_refused(matrix, mention):
    with refused((TypeError, ValueError), mention):
        fe.Vectors(["a", "b"], matrix)
