"""Topics, lists of words and matrices that the caller supplies."""

import pickle

import numpy as np
import pytest
from scipy import sparse

import fastembed as fe
from tests.helpers import planted_documents

WORDS = ["tea", "cake", "bolt"]
COUNTS = np.array([[90, 70, 0], [0, 10, 80]])


def test_given_counts_make_a_model_that_saves_and_trains_on(tmp_path):
    lda = fe.VariationalLDA(n_topics=2, eta=1).set_topics(COUNTS, WORDS, n_documents=50)
    np.testing.assert_allclose(lda.topic_word_, (COUNTS + 1) / [[163], [93]], rtol=1e-6)
    assert lda.transform(["tea tea", "bolt"]).argmax(axis=1).tolist() == [0, 1]
    with pytest.raises(AttributeError, match="topics were given"):
        lda.doc_topic_  # noqa: B018
    lda.save(tmp_path / "model")
    for copy in fe.load(tmp_path / "model"), pickle.loads(pickle.dumps(lda)):
        copy.partial_fit(["bolt nut bolt", "tea cake"] * 10)
        assert list(copy.vocabulary_) == [*WORDS, "nut"]
        assert [copy.top_words(topic)[0][0] for topic in (0, 1)] == ["tea", "bolt"]


def test_given_axes_project_as_the_model_that_found_them(tmp_path):
    texts = planted_documents(n_documents=40)
    found = fe.LSI(n_topics=3, weighting="none").fit(texts)
    given = fe.LSI(n_topics=3, weighting="none")
    given.set_topics(found.topic_word_, found.vocabulary_, found.singular_values_)
    given.save(tmp_path / "model")
    np.testing.assert_array_equal(fe.load(tmp_path / "model").transform(texts), found.doc_topic_)
    with pytest.raises(ValueError, match="weighting='none'"):
        fe.LSI(n_topics=2).set_topics(COUNTS, WORDS, [2, 1])


@pytest.mark.parametrize("counts", [COUNTS.T, -COUNTS, COUNTS * np.nan])
def test_unfit_counts_are_refused(counts):
    with pytest.raises(fe.FastembedError, match="the topics"):
        fe.VariationalLDA(n_topics=2).set_topics(counts, WORDS)


def test_inference_is_the_same_for_bags_matrices_and_any_threads():
    generator = np.random.default_rng(0)
    topics = generator.dirichlet(np.full(300, 0.1), 40)
    matrix = sparse.csr_matrix(generator.poisson(0.3, (900, 300)))
    whole = fe.infer_topics(matrix, topics, 0.1, count_words=True, threads=3)
    alone = fe.infer_topics([zip(matrix[7].indices, matrix[7].data, strict=True)], topics, 0.1)
    np.testing.assert_array_equal(alone.documents[0], whole.documents[7])
    single = fe.infer_topics(matrix, topics, 0.1, count_words=True, threads=1)
    np.testing.assert_array_equal(single.words, whole.words)
    np.testing.assert_allclose(whole.words.sum(axis=1), matrix.sum(axis=0).A1, rtol=1e-4)
    assert fe.infer_topics([], topics, 0.1, count_words=True).documents.shape == (0, 40)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"documents": [[(3, 1)]]}, "the id 3"),
        ({"documents": [[(-1, 1)]]}, "the id -1"),
        ({"documents": [[(0, -1)]]}, "counts"),
        ({"documents": sparse.eye(4)}, "3 columns"),
        ({"topic_word": COUNTS * np.nan}, "topic_word"),
        ({"alpha": 0}, "alpha"),
        ({"alpha": [1, 2, 3]}, "alpha"),
        ({"start": np.ones((2, 2))}, "start"),
        ({"iterations": -1}, "iterations"),
    ],
)
def test_inference_names_what_is_wrong(change, cause):
    arguments = {"documents": [[(0, 1)]], "topic_word": COUNTS / 200, "alpha": 0.1}
    with pytest.raises(fe.FastembedError, match=cause):
        fe.infer_topics(**arguments | change)


@pytest.mark.parametrize("measure", ["npmi", "uci", "c_v", "u_mass"])
def test_lists_of_words_score_as_a_models_topics(measure):
    texts = planted_documents(n_documents=60)
    lda = fe.LDA(n_topics=3, iterations=10).fit(texts)
    lists = [[word for word, _ in lda.top_words(topic, 4 + topic)] for topic in range(3)]
    expected = [lda.coherence(measure=measure, topn=4 + n, per_topic=True)[n] for n in range(3)]
    np.testing.assert_allclose(
        fe.topic_coherence(lists, texts, measure=measure)["coherence"], expected
    )


def test_uci_counted_by_hand():
    texts = ["a b a c", "c d"]  # the windows are ab, ba, ac and cd
    table = fe.topic_coherence([["a", "b"]], texts, measure="uci", window=2)
    assert table["coherence"][0] == pytest.approx(np.log((2 / 4) / (3 / 4 * 2 / 4)))
    with pytest.warns(fe.FastembedWarning, match="'z'"):
        assert fe.topic_coherence([["a", "z"]], texts)["coherence"][0] == -1
    with pytest.raises(TypeError, match="list of words"):
        fe.topic_coherence(["a b"], texts)


@pytest.mark.parametrize(("shape", "rank", "n_found"), [((400, 300), 5, 5), ((4, 9), 20, 4)])
def test_the_decomposition_is_numpys(shape, rank, n_found):
    matrix = np.random.default_rng(0).integers(-2, 3, shape)
    values, vectors = fe.truncated_svd(sparse.csr_matrix(matrix), rank)
    _, all_values, all_vectors = np.linalg.svd(matrix)
    np.testing.assert_allclose(values, all_values[:n_found])
    np.testing.assert_allclose(abs(vectors), abs(all_vectors[:n_found]), atol=1e-6)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize(
    "use",
    [
        lambda matrix: fe.infer_topics(matrix, COUNTS, 0.1),
        lambda matrix: fe.truncated_svd(matrix, 1),
        fe.Corpus.from_counts,
        fe.random_walks,
    ],
)
def test_offsets_out_of_order_never_reach_c(kind, use):
    matrix = kind((3, 3))
    matrix.indptr[1] = 10**8
    with pytest.raises(fe.FastembedError, match="malformed"):
        use(matrix)


def test_words_that_never_occur_get_the_lowest_c_v():
    lists = [["tea", "cake"], ["tea", "cake", "nut"], ["nut", "screw"]]
    with pytest.warns(fe.FastembedWarning, match="lowest score"):
        table = fe.topic_coherence(lists, ["tea cake", "bolt"], measure="c_v")
    whole, partly, absent = table["coherence"]
    assert whole > partly > absent == -1
