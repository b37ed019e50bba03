import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fastembed as fe

KEYS = [f"w{i}" for i in range(50)]
MATRIX = np.random.default_rng(0).standard_normal((50, 20), np.float32)
UNITS = MATRIX / np.linalg.norm(MATRIX, axis=1, keepdims=True)
VECTORS = fe.Vectors(KEYS, MATRIX)


def cosines_with(query):
    return UNITS @ query / np.linalg.norm(query)


def assert_ranks(found, query, own_rows):
    expected = cosines_with(query)
    rows = [row for row in np.argsort(-expected) if row not in own_rows][:10]
    assert [key for key, _ in found] == [KEYS[row] for row in rows]
    assert_allclose([score for _, score in found], expected[rows], atol=1e-6)


def test_weights_scale_unit_vectors_and_negative_turns_them():
    found = VECTORS.most_similar([("w1", 2), "w2", (MATRIX[3], -0.5)], negative=[("w4", 0.25)])
    assert_ranks(found, 2 * UNITS[1] + UNITS[2] - UNITS[3] / 2 - UNITS[4] / 4, {1, 2, 4})
    assert_ranks(VECTORS.most_similar({"w1": 3, "w2": 1}.items()), 3 * UNITS[1] + UNITS[2], {1, 2})


def test_an_analogy_takes_weights():
    found = VECTORS.analogy(("w1", 0.5), "w2", ("w3", 2))
    assert_ranks(found, UNITS[2] - UNITS[1] / 2 + 2 * UNITS[3], {1, 2, 3})
    with pytest.raises(ValueError, match="3cosmul takes no weights"):
        VECTORS.analogy(("w1", 0.5), "w2", "w3", method="3cosmul")


def test_a_bare_tuple_is_still_two_keys():
    numbered = fe.Vectors(range(50), MATRIX)
    assert numbered.most_similar((7, 2)) == numbered.most_similar([7, 2])
    assert numbered.most_similar([(7, 2)]) == numbered.most_similar(7)


@pytest.mark.parametrize("weight", [np.nan, np.inf, 1e60])
def test_a_weight_must_be_finite(weight):
    with pytest.raises(ValueError, match="a weight must be finite"):
        VECTORS.most_similar([("w1", weight)])


@pytest.mark.parametrize(("dtype", "error"), [("float32", 1e-6), ("int8", 0.02)])
def test_similarities_are_with_every_row(dtype, error):
    vectors = VECTORS.quantize(dtype)
    expected = cosines_with(2 * UNITS[1] - UNITS[2])
    assert_allclose(vectors.similarities([("w1", 2)], negative="w2"), expected, atol=error)
    for scale in 1, 1e-35, 1e35:
        assert_allclose(vectors.similarities(MATRIX[1] * scale), UNITS @ UNITS[1], atol=error)
    assert not vectors.similarities(np.zeros(20)).any()
    with pytest.raises(ValueError, match="must be finite"):
        vectors.similarities(np.full(20, np.nan))


def test_a_view_follows_its_array_and_what_is_made_of_it_does_not(tmp_path):
    matrix = MATRIX.copy()
    view = fe.Vectors.view(matrix, KEYS)
    assert view.most_similar("w1") == VECTORS.most_similar("w1")
    view.pool(["w7 w2"], method="mean")
    view.save(tmp_path / "v")
    made = [view.quantize("float32"), view.approximate(1), view.subset(KEYS)]
    made += [fe.load(tmp_path / "v"), pickle.loads(pickle.dumps(view))]
    matrix[7] = 9 * matrix[1]
    for among in None, made[2]:
        assert view.most_similar("w1", topn=1, among=among) == [("w7", pytest.approx(1))]
    assert view.most_similar_batch(["w1"]).scores[0, 0] == pytest.approx(1)
    assert_array_equal(view.pool(["w7"]), matrix[[7]])
    for vectors in made:
        assert_array_equal(vectors.matrix, MATRIX)


def test_a_view_is_keyed_by_row_and_needs_an_array_that_it_can_share():
    assert list(fe.Vectors.view(MATRIX)) == list(range(50))
    for unfit in MATRIX.astype(float), MATRIX[:, :3], MATRIX.tolist():
        with pytest.raises(TypeError, match="contiguous float32"):
            fe.Vectors.view(unfit)
    with pytest.raises(ValueError, match="one row for each of 2 keys"):
        fe.Vectors.view(MATRIX, ["a", "b"])
