"""matutils and the similarity indexes give what gensim's do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from fastembed.compat.gensim import matutils, similarities
from fastembed.compat.gensim.models import KeyedVectors
from fastembed.compat.gensim.scripts.glove2word2vec import glove2word2vec

gensim = pytest.importorskip("gensim")

DENSE = np.random.default_rng(0).random((9, 6)) * (np.arange(54).reshape(9, 6) % 4 > 0)
BAGS = [[(i, x) for i, x in enumerate(row.tolist()) if x] for row in DENSE]
P, Q = np.array([0.2, 0.3, 0.5]), np.array([0.6, 0.3, 0.1])
ROW = sparse.csr_matrix(DENSE[:1])


def assert_same(ours, expected):
    assert sparse.issparse(ours) == sparse.issparse(expected)
    if isinstance(expected, list | tuple):
        assert isinstance(ours, type(expected))
        for items in zip(ours, expected, strict=True):
            assert_same(*items)
    elif sparse.issparse(expected):
        assert_same(ours.toarray(), expected.toarray())
    elif isinstance(expected, np.ndarray):
        assert (ours.shape, ours.dtype) == (expected.shape, expected.dtype)
        assert_allclose(ours, expected, atol=1e-6)
    else:
        assert ours == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "call",
    [
        lambda m: [m.argsort(Q), m.argsort(P, 2, reverse=True), m.argsort([3, 1], 9)],
        lambda m: [m.corpus2csc(iter([*BAGS, []])), m.corpus2csc(BAGS, 8, np.float32)],
        lambda m: [m.corpus2dense(BAGS, 7), m.corpus2dense(iter(BAGS), 6, 9, float)],
        lambda m: [m.sparse2full(BAGS[0], 7), m.sparse2full([], 2), m.full2sparse(DENSE[0])],
        lambda m: m.full2sparse_clipped(DENSE[0] - 0.3, 3),
        lambda m: [m.any2sparse(vec) for vec in (ROW, DENSE[0], [(1, 0), (2, 3)])],
        lambda m: [list(m.Dense2Corpus(DENSE)), list(m.Dense2Corpus(DENSE, False))],
        lambda m: list(m.Sparse2Corpus(sparse.csr_matrix(DENSE), documents_columns=False)),
        lambda m: [m.Sparse2Corpus(ROW)[1], list(m.Sparse2Corpus(ROW)[1:3])],
        lambda m: list(m.Scipy2Corpus([ROW, DENSE[1]])),
        lambda m: [m.unitvec(vec) for vec in (P, P.astype("f4"), np.arange(3), ROW, BAGS[0], [])],
        lambda m: [m.unitvec(BAGS[0], norm, True) for norm in ("l1", "l2", "unique")],
        lambda m: [m.unitvec(np.zeros(2), return_norm=True), m.unitvec(-P, "l1")],
        lambda m: m.unitvec(ROW.astype("f4")),
        lambda m: [m.cossim(*BAGS[:2]), m.cossim([], BAGS[0]), m.veclen(BAGS[0])],
        lambda m: [m.hellinger(*pair) for pair in [(P, Q), BAGS[:2], (ROW, DENSE[1]), ([], [])]],
        lambda m: [m.kullback_leibler(P, Q), m.kullback_leibler(BAGS[0], BAGS[2], 6)],
        lambda m: [m.jensen_shannon(P, list(Q)), m.jensen_shannon(BAGS[0], BAGS[1], 6)],
        lambda m: [m.jaccard(*BAGS[:2]), m.jaccard(["a", "tea"], ["tea"]), m.jaccard(P, Q)],
        lambda m: [m.jaccard_distance({1, 2}, {2}), m.jaccard_distance(set(), set())],
        lambda m: [m.isbow(vec) for vec in ([], BAGS[0], P, ["tea"], ROW, None)],
        lambda m: [m.dirichlet_expectation(P), m.dirichlet_expectation(DENSE + 1)],
        lambda m: [m.logsumexp(DENSE), m.mean_absolute_difference(P, Q)],
        lambda m: [np.asarray(m.pad(DENSE, 1, 2)), m.zeros_aligned((2, 3), "f4")],
    ],
)
def test_matutils(call):
    assert_same(call(matutils), call(gensim.matutils))


def test_an_id_beyond_the_terms_is_refused():
    with pytest.raises(ValueError, match="only 3 terms"):
        matutils.corpus2dense(BAGS, 3)


@pytest.mark.parametrize("num_best", [None, 3])
@pytest.mark.parametrize(
    "make",
    [
        lambda s, _, **best: s.MatrixSimilarity([*BAGS, []], chunksize=4, **best),
        lambda s, _, **best: s.MatrixSimilarity(DENSE, num_features=6, dtype=float, **best),
        lambda s, _, **best: s.SparseMatrixSimilarity(iter(BAGS), 6, **best),
        lambda s, _, **best: s.SparseMatrixSimilarity(
            BAGS, 6, normalize_queries=False, normalize_documents=False, **best
        ),
        lambda s, prefix, **best: s.Similarity(prefix, BAGS, 6, shardsize=3, **best),
    ],
)
def test_indexes(tmp_path, make, num_best):
    path = str(tmp_path / "index")
    ours, expected = (make(s, path, num_best=num_best) for s in (similarities, gensim.similarities))
    ours.save(path)
    for index in ours, type(ours).load(path, mmap="r"):
        for query in BAGS[1], [], BAGS[:3], DENSE[2], DENSE[:2]:
            assert_same(index[query], expected[query])
        if not isinstance(index, similarities.Similarity):  # gensim's shape depends on its shards
            assert_same(index[ROW], expected[ROW])
        assert_same(list(index), list(expected))


@pytest.mark.parametrize("name", ["MatrixSimilarity", "SparseMatrixSimilarity"])
def test_gensims_saved_indexes(tmp_path, name):
    expected = getattr(gensim.similarities, name)(BAGS, num_features=6)
    expected.save(path := str(tmp_path / "index"), sep_limit=0)
    assert_same(getattr(similarities, name).load(path)[BAGS[0]], expected[BAGS[0]])


@pytest.mark.parametrize("num_best", [None, 2])
def test_results_that_stay_sparse(num_best):
    ours, expected = (
        s.SparseMatrixSimilarity(BAGS, 6, num_best=num_best, maintain_sparsity=True)
        for s in (similarities, gensim.similarities)
    )
    assert_same(ours[BAGS], expected[BAGS])
    if num_best:  # from the best on
        assert_same(ours[BAGS].indices.tolist(), expected[BAGS].indices.tolist())


def test_an_index_grows(tmp_path):
    index = similarities.Similarity(tmp_path / "index", None, 6)
    for bag in BAGS:
        index.add_documents([bag])
    index.save()
    loaded = similarities.Similarity.load(tmp_path / "index")
    assert_same(loaded.similarity_by_id(2), similarities.MatrixSimilarity(BAGS)[BAGS[2]])
    with pytest.raises(IndexError, match="the id 6"):
        index[[(6, 1)]]


def test_glove_files_and_the_index_of_word_movers_distances(tmp_path):
    (tmp_path / "glove").write_text("tea 1 0\ncoffee 0 2\n")
    assert glove2word2vec(tmp_path / "glove", tmp_path / "w2v") == (2, 2)
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "w2v")
    index = similarities.WmdSimilarity([["coffee"], ["tea"], ["x"]], vectors, num_best=3)
    assert_same(index[["tea"]], [(1, 1), (0, 1 / (1 + 2**0.5))])
    assert_same(index[[["tea"], ["x"]]], [index[["tea"]], []])
