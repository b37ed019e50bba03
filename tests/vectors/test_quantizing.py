import pickle
import tracemalloc

import numpy as np
import pytest

import fastembed as fe
from fastembed.storage import read_contents, write_contents
from tests.helpers import planted_documents

dtypes = pytest.mark.parametrize("dtype", ["float16", "int8"])


def random_vectors(n_keys=2000, size=50):
    generator = np.random.default_rng(0)
    lengths = generator.lognormal(size=(n_keys, 1))
    return fe.Vectors(range(n_keys), generator.standard_normal((n_keys, size)) * lengths)


def test_float16_keeps_the_digits_that_numpy_keeps():
    matrix = np.random.default_rng(0).uniform(0.01, 100, (50, 20)).astype(np.float32)
    halves = fe.Vectors(range(50), matrix).quantize("float16")
    np.testing.assert_array_equal(halves.matrix, matrix.astype(np.float16))


@pytest.mark.parametrize(("dtype", "error"), [("float16", 2**-11), ("int8", 1.001 / 254)])
def test_each_row_is_rounded_on_its_own_scale(dtype, error):
    limits = np.finfo(np.float32)
    rows = np.random.default_rng(0).uniform(-1, 1, (7, 9))
    rows /= np.abs(rows).max(axis=1, keepdims=True)
    sizes = np.array([[0], [limits.smallest_subnormal], [1e-30], [1], [1e6], [1e30], [limits.max]])
    vectors = fe.Vectors(range(7), rows * sizes)
    errors = vectors.quantize(dtype).matrix.astype(float) - vectors.matrix
    assert (np.abs(errors) <= error * sizes).all()


@dtypes
def test_every_query_is_that_of_the_rounded_vectors(dtype):
    small = random_vectors().quantize(dtype)
    plain, some = small.quantize("float32"), range(0, 2000, 3)
    assert (small.dtype, plain.dtype) == (dtype, "float32")
    for ask in (
        lambda v: v.most_similar([1, 2], negative=3, exclude=range(100)),
        lambda v: v.most_similar(1, among=some),
        lambda v: v.most_similar(1, among=v.subset(some)),
        lambda v: v.analogy(1, 2, 3),
        lambda v: v.analogy(1, 2, 3, method="3cosmul"),
        lambda v: v.align(plain).vectors.most_similar(4),
    ):
        assert dict(ask(small)) == pytest.approx(dict(ask(plain)), abs=1e-5)
    for count in 3, 40:  # a pass for each, and one product
        ours, theirs = (v.most_similar_batch(range(count)) for v in (small, plain))
        np.testing.assert_array_equal(ours.rows, theirs.rows)
        np.testing.assert_allclose(ours.scores, theirs.scores, atol=1e-5)
    np.testing.assert_array_equal(small[[5, 1]], plain[[5, 1]])


@pytest.mark.parametrize(("dtype", "share"), [("float16", 0.999), ("int8", 0.97)])
def test_nearly_all_neighbours_stay(dtype, share):
    vectors = random_vectors()
    exact, found = (
        v.most_similar_batch(range(500)).rows for v in (vectors, vectors.quantize(dtype))
    )
    assert (found[:, :, None] == exact[:, None, :]).any(axis=2).mean() >= share


@dtypes
def test_they_are_saved_mapped_and_searched_in_their_type(tmp_path, dtype):
    small, path = random_vectors(20_000, 100).quantize(dtype), tmp_path / "small"
    small.save(path)
    assert path.stat().st_size < 20_000 * (100 * np.dtype(dtype).itemsize + 20)
    tracemalloc.start()
    try:
        mapped = fe.load(path, mmap=True)
        found = mapped.most_similar(7)
        assert tracemalloc.get_traced_memory()[1] < 20_000 * 25
    finally:
        tracemalloc.stop()
    assert found == small.most_similar(7)
    for copy in mapped, pickle.loads(pickle.dumps(small)):
        assert copy.dtype == dtype
        np.testing.assert_array_equal(copy.matrix, small.matrix)


@dtypes
def test_ngrams_are_quantized_too(tmp_path, dtype):
    vectors = fe.Word2Vec(subwords=(2, 4), sample=0).fit(planted_documents()).vectors_
    vectors.quantize(dtype).save(tmp_path / "small")
    assert (
        read_contents(tmp_path / "small", mmap=False, verify=True).tensors["subwords.vectors"].dtype
        == dtype
    )
    assert vectors.similarity(fe.load(tmp_path / "small")["g1w1x"], "g1w1x") > 0.999


@pytest.mark.parametrize("step", [0, -1, np.inf, np.nan])
def test_a_file_with_a_wrong_step_is_refused(tmp_path, step):
    random_vectors(3).quantize("int8").save(path := tmp_path / "small")
    contents = read_contents(path, mmap=False, verify=True)
    contents.tensors["vectors.steps"] = np.array([1, step, 1], np.float32)
    write_contents(path, contents)
    with pytest.raises(fe.FastembedError, match="finite and above zero"):
        fe.load(path)


def test_an_unknown_type_is_refused():
    with pytest.raises(ValueError, match="'float16' or 'int8'"):
        random_vectors(3).quantize("int4")


def test_a_subclass_keeps_its_own_attributes():
    class Own(fe.Vectors):
        def __init__(self):
            super().__init__(["a"], [[1]])
            self.dtype, self.recall = np.float32, "total"

    assert (Own().dtype, Own().recall) == (np.float32, "total")
