import numpy as np
import pytest

import fastembed as fe
from fastembed.vectors.formats import FORMATS
from tests.helpers import refused


@pytest.fixture
def vectors():
    return fe.Vectors(fe.Vocabulary(["a", "b", "c"], [5, 3, 1]), [[3, 4], [0, 0], [3, -1]])


def test_to_gensim_and_back(vectors, tmp_path):
    keyed = vectors.to_gensim()
    assert keyed.similarity("a", "c") == pytest.approx(vectors.similarity("a", "c"))
    assert keyed.get_vecattr("b", "count") == 3
    keyed.save_word2vec_format(tmp_path / "out")
    back = fe.Vectors.from_gensim(keyed)
    keyed.vectors[:] = 9
    assert (back.vocabulary, back.vocabulary.counts.tolist()) == (vectors.vocabulary, [5, 3, 1])
    assert back.matrix.tolist() == vectors.matrix.tolist() == [[3, 4], [0, 0], [3, -1]]
    with refused(TypeError, "model.wv"):
        fe.Vectors.from_gensim({})


def test_an_embedding_table_keeps_rows_and_adds_its_own(vectors):
    table = vectors.embedding_table(padding=True, unknown=True)
    assert table.matrix.tolist() == [*vectors.matrix.tolist(), [0, 0], [2, 1]]
    assert (table.padding_row, table.rows(["c", "<pad>"]).tolist()) == (3, [2, 4])
    assert vectors.embedding_table(unknown=True).unknown_row == 3
    plain = vectors.embedding_table()
    plain.matrix[:] = 0
    assert (plain.matrix.shape, plain.padding_row, vectors["a"][0]) == ((3, 2), None, 3)
    with refused(KeyError, "'d'"):
        plain.rows(["d"])


def test_unit_rows(vectors):
    units = vectors.unit_matrix()
    assert (units.dtype, units.flags.c_contiguous) == (np.float32, True)
    np.testing.assert_allclose(units[:2], [[0.6, 0.8], [0, 0]], rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float16", "int8"])
def test_quantized_vectors_are_handed_over_as_float32(vectors, tmp_path, dtype):
    small = vectors.quantize(dtype)
    for matrix in (small.to_gensim().vectors, small.embedding_table(unknown=True).matrix[:3]):
        assert (matrix.dtype, matrix.tolist()) == (np.float32, small.matrix.tolist())
    np.testing.assert_allclose(small.unit_matrix(), vectors.unit_matrix(), atol=0.01)
    for format in FORMATS:
        small.export(tmp_path / format, format)
        assert np.array_equal(fe.Vectors.read(tmp_path / format).matrix, small.matrix)
