"""KeyedVectors gives what gensim's does on the same vectors."""

import copy
import gzip
import io
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

import fastembed as fe
from fastembed.compat.gensim.models.keyedvectors import KeyedVectors, pseudorandom_weak_vector

theirs = pytest.importorskip("gensim.models.keyedvectors")

KEYS = [f"w{i}" for i in range(200)]
MATRIX = np.random.default_rng(0).standard_normal((200, 12), np.float32)


def filled(kind, keys=KEYS):
    vectors = kind(12)
    vectors.add_vectors(keys, MATRIX[: len(keys)])
    for row, key in enumerate(keys):
        vectors.set_vecattr(key, "count", 1 + row * 37 % 200)
    return vectors


@pytest.fixture
def pair():
    return filled(KeyedVectors), filled(theirs.KeyedVectors)


def assert_same(ours, expected):
    assert type(ours) is type(expected)
    if isinstance(ours, dict):
        assert_same(list(ours.items()), list(expected.items()))
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(expected)
        for items in zip(ours, expected, strict=True):
            assert_same(*items)
    elif isinstance(ours, np.ndarray | np.floating | float):
        assert np.asarray(ours).dtype == np.asarray(expected).dtype
        assert_allclose(ours, expected, atol=2e-6, rtol=2e-5)
    else:
        assert ours == expected


def state_of(vectors):
    return [vectors.index_to_key, vectors.key_to_index, np.array(vectors.vectors), vectors.expandos]


QUERIES = [
    lambda v: [v["w3"], v[3], v[np.int64(3)], v[["w3", 5]], v[np.array(["w1", "w2"])]],
    lambda v: [3 in v, 200 in v, -1 in v, "w3" in v, "x" in v, None in v, len(v), str(v)],
    lambda v: [v.get_vector("w3", norm=True), v.get_normed_vectors(), v.get_index("x", 7)],
    lambda v: v.get_mean_vector(["w1", "x", MATRIX[2]], [1, 2, -3]),
    lambda v: v.get_mean_vector(["w1", "w2"], pre_normalize=False, post_normalize=True),
    lambda v: v.get_mean_vector(["x"]),
    lambda v: v.most_similar("w1"),
    lambda v: v.most_similar(1, topn=np.int64(500)),
    lambda v: v.most_similar(["w1", "w2"], ["w3"], 3),
    lambda v: v.most_similar([("w1", 2), ["w4", 0.5], MATRIX[2]], [("w3", 0.25), "w9"]),
    lambda v: v.most_similar(negative="w1"),
    lambda v: v.most_similar(MATRIX[:3]),
    lambda v: v.most_similar(np.array(["w1", "w2"]).tolist(), restrict_vocab=20),
    lambda v: v.most_similar("w55", clip_start=50, clip_end=60),
    lambda v: v.most_similar("w55", clip_start=50, clip_end=60, topn=None),
    lambda v: v.most_similar("w55", topn=None),
    lambda v: v.most_similar_cosmul(["w1", "w2"], ["w3"]),
    lambda v: v.most_similar_cosmul(["w1", MATRIX[2] / 4], topn=None),
    lambda v: v.most_similar_cosmul(v.index_to_key[:2], v.index_to_key[2:3], topn=None),
    lambda v: [v.similar_by_word("w1", 3), v.similar_by_vector(MATRIX[4].astype(float), 3, 50)],
    lambda v: [v.similarity("w1", "w2"), v.distance("w1", 2)],
    lambda v: v.n_similarity(["w1", "w2", "x"], ["w3"]),
    lambda v: [v.distances("w1"), v.distances(MATRIX[1], ["w2", "w3"])],
    lambda v: v.cosine_similarities(MATRIX[0], MATRIX[:5]),
    lambda v: [v.closer_than("w1", "w2"), v.rank("w1", "w2"), v.rank("w1", "w1")],
    lambda v: v.most_similar_to_given("w1", KEYS[5:30]),
    lambda v: [v.doesnt_match([*KEYS[:4], "x"]), v.rank_by_centrality(KEYS[:4], use_norm=False)],
    lambda v: v.relative_cosine_similarity("w1", "w2"),
    lambda v: state_of(v.vectors_for_all(["w9", "x", "w2", "w9"], copy_vecattrs=True)),
]


@pytest.mark.parametrize("query", QUERIES)
def test_queries(pair, query):
    assert_same(*map(query, pair))


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda v: v["x"], KeyError),
        (lambda v: v[200], KeyError),
        (lambda v: v.most_similar(["w1", "x"]), KeyError),
        (lambda v: v.most_similar(), ValueError),
        (lambda v: v.most_similar_cosmul(negative="w1"), ValueError),
        (lambda v: v.get_mean_vector(["w1"], [1, 2]), ValueError),
        (lambda v: v.n_similarity([], ["w1"]), ZeroDivisionError),
        (lambda v: v.doesnt_match(["x"]), ValueError),
        (lambda v: v.add_vectors(["x"], np.ones((1, 5))), ValueError),
        (lambda v: v["w1"].fill(0), ValueError),
        (lambda v: v.vocab, AttributeError),
        (lambda v: v.index2word, AttributeError),
    ],
)
def test_mistakes_raise_the_same_errors(pair, mistake, error):
    for vectors in pair:
        with pytest.raises(error):
            mistake(vectors)
    assert_same(state_of(pair[0]), state_of(filled(KeyedVectors)))


def grow(vectors):
    vectors.key_to_index["new"] = len(vectors)
    vectors.index_to_key.append("new")
    vectors.resize_vectors(seed=3)


@pytest.mark.parametrize(
    "change",
    [
        lambda v: v.add_vectors(["w1", "new"], -MATRIX[:2]),
        lambda v: v.add_vectors(["w1", "new"], -MATRIX[:2], replace=True),
        lambda v: v.__setitem__("w1", np.ones(12)),
        lambda v: v.__setitem__(["new", "w1"], MATRIX[:2]),
        lambda v: v.set_vecattr("w1", "weight", 0.5),
        lambda v: v.sort_by_descending_frequency(),
        lambda v: v.unit_normalize_all(),
        lambda v: setattr(v, "index2word", KEYS[::-1]),
        grow,
    ],
)
def test_changes(pair, change):
    for vectors in pair:
        change(vectors)
        vectors.allocate_vecattrs()
    assert_same(*map(state_of, pair))


def test_reserved_rows_are_filled_and_then_more_are_added():
    vectors = KeyedVectors(12, count=2)
    assert vectors.add_vector("a", MATRIX[0]) == 0
    assert vectors.most_similar("a") == []
    assert list(vectors.to_native()) == ["a"]
    assert [vectors.add_vector(key, MATRIX[1]) for key in "bc"] == [1, 2]
    assert vectors.index_to_key == ["a", "b", "c"]


def test_attributes_of_any_type():
    vectors = filled(KeyedVectors)
    vectors.set_vecattr("w1", "tag", "a long tag")
    vectors.add_vectors(["new"], MATRIX[:1], extras={"count": [7]})
    assert vectors.get_vecattr("w1", "tag") == "a long tag"
    assert vectors.get_vecattr("new", "count") == 7
    with pytest.raises(TypeError, match="holds int64"):
        vectors.set_vecattr("w1", "count", 0.5)


def test_queries_see_changes_at_once():
    vectors = filled(KeyedVectors)
    vectors.most_similar("w1")
    vectors.vectors[7] = 50 * MATRIX[1]
    assert vectors.most_similar("w1", topn=1) == [("w7", pytest.approx(1))]
    vectors.vectors = np.asfortranarray(vectors.vectors, np.float64)
    vectors.vectors[7], vectors.vectors[8], vectors.vectors[9] = np.nan, MATRIX[1], 0
    assert vectors.most_similar("w1", topn=1) == [("w8", pytest.approx(1))]
    assert vectors.distances("w1")[9] == 1


def test_an_indexer_answers(pair):
    class Indexer:
        def most_similar(self, vector, topn):
            return [(vector, topn)]

    assert_same(*(vectors.most_similar("w1", indexer=Indexer()) for vectors in pair))


def test_weak_vectors():
    assert_same(pseudorandom_weak_vector(5, "tea"), theirs.pseudorandom_weak_vector(5, "tea"))


@pytest.mark.parametrize("lengths", [(1, 1), (4, 6), (23, 29)])
def test_word_movers_distance_is_the_cheapest_plan(lengths):
    vectors, generator = filled(KeyedVectors), np.random.default_rng(1)
    texts = [generator.choice(KEYS[:30], length).tolist() for length in lengths]
    costs = np.linalg.norm(vectors[texts[0]][:, None] - vectors[texts[1]], axis=2)
    n, m = lengths
    sums = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
    best = linprog(costs.ravel(), A_eq=sums, b_eq=[1 / n] * n + [1 / m] * m).fun
    assert vectors.wmdistance([*texts[0], "x"], texts[1], norm=False) == pytest.approx(best)
    assert vectors.wmdistance(texts[0], texts[0][::-1]) == pytest.approx(0)
    assert vectors.wmdistance(texts[0], ["x"]) == np.inf


@pytest.mark.parametrize(
    "options",
    [{}, {"dummy4unknown": True}, {"case_insensitive": False}, {"restrict_vocab": 150}],
)
def test_evaluations(tmp_path, options):
    keys = [*KEYS[:190], *map(str.upper, KEYS[:10])]
    pair = filled(KeyedVectors, keys), filled(theirs.KeyedVectors, keys)
    questions = [": first", "too few", "w1 w2 w3 x"]
    for i in range(0, 180, 3):
        a, b, c = KEYS[i : i + 3]
        answer = pair[1].most_similar([b, c], [a])[i % 2][0]
        questions += [f"{a} {b} {c} {answer}", *[": second"] * (i == 90)]
    (tmp_path / "questions").write_text("\n".join(questions))
    path = str(tmp_path / "questions")
    assert_same(*(vectors.evaluate_word_analogies(path, **options) for vectors in pair))

    lines = [f"w{i},W{i * 7 % 210},{i % 9}\nw{i},w{i + 1},{i % 4}" for i in range(60)]
    (tmp_path / "pairs").write_text("\n".join(["# comment", "a,b,score", *lines]))
    path = str(tmp_path / "pairs")
    ours, expected = (vectors.evaluate_word_pairs(path, ",", **options) for vectors in pair)
    assert_allclose(np.hstack(ours), np.hstack(expected), atol=1e-4)


def test_analogies_by_cosmul_and_with_no_known_word():
    vectors = filled(KeyedVectors)
    answers = [vectors.most_similar_cosmul(["w1", key], "w0")[0][0] for key in KEYS[2:40]]
    lines = [f"w0 w1 {key} {answer}" for key, answer in zip(KEYS[2:], answers, strict=False)]
    text = "\n".join([": all", *lines])
    assert vectors.evaluate_word_analogies(io.StringIO(text))[0] < 1
    score, _ = vectors.evaluate_word_analogies(io.StringIO(text), similarity_function="3cosmul")
    assert score == 1
    assert vectors.evaluate_word_analogies(io.StringIO(": all\na b c d"))[0] == 0


@pytest.mark.parametrize(
    ("writing", "reading"),
    [
        ({}, {}),
        ({"binary": True}, {"binary": True, "limit": 20, "datatype": np.float16}),
        ({"write_header": False, "prefix": "é_"}, {"no_header": True}),
        ({"fvocab": "counts"}, {"fvocab": "counts"}),
    ],
)
def test_each_reads_the_others_word2vec_files(pair, tmp_path, monkeypatch, writing, reading):
    monkeypatch.chdir(tmp_path)
    states = []
    for writer in pair:
        writer.save_word2vec_format("vectors.gz", **writing)
        states += [state_of(v.load_word2vec_format("vectors.gz", **reading)) for v in pair]
    for state in states:
        assert_same(state, states[-1])


@pytest.mark.parametrize("binary", [False, True])
def test_appending_and_open_files(tmp_path, binary):
    path, words, tags = tmp_path / "v", filled(KeyedVectors, ["", "a"]), filled(KeyedVectors, [0])
    words.save_word2vec_format(path, binary=binary, total_vec=3, sort_attr="none")
    tags.save_word2vec_format(path, binary=binary, write_header=False, prefix="*", append=True)
    with path.open("rb") as file:
        loaded = KeyedVectors.load_word2vec_format(file, binary=binary)
    assert loaded.index_to_key == ["", "a", "*0"]
    loaded.vectors *= 2
    assert_array_equal(loaded.vectors, 2 * MATRIX[[0, 1, 0]])


def test_faulty_word2vec_files(tmp_path):
    path = tmp_path / "v"
    for data, error, words in [
        (b"2 1\na 1\n", EOFError, "cut short"),
        (b"1 1\n\xff 1\n", UnicodeDecodeError, "utf"),
        (b"a 1 2\n", ValueError, "no_header=True"),
    ]:
        path.write_bytes(data)
        with pytest.raises(error, match=words):
            KeyedVectors.load_word2vec_format(path)
    with pytest.warns(fe.FastembedWarning, match="hold a space"):
        filled(KeyedVectors, ["a b"]).save_word2vec_format(path)
    assert KeyedVectors.load_word2vec_format(path).index_to_key == ["a b"]
    with pytest.warns(fe.FastembedWarning, match="lacks 1 of the keys"):
        KeyedVectors.load_word2vec_format(path, fvocab=io.StringIO("a 3"))


def test_intersecting_takes_and_locks_shared_vectors(tmp_path):
    (tmp_path / "v.gz").write_bytes(gzip.compress(b"2 12\nx%b\nw2%b\n" % (b" 1" * 12, b" 2" * 12)))
    vectors = filled(KeyedVectors, KEYS[:3])
    vectors.intersect_word2vec_format(tmp_path / "v.gz")
    assert_array_equal(vectors.vectors, [*MATRIX[:2], [2] * 12])
    assert vectors.vectors_lockf.tolist() == [1, 1, 0]
    with pytest.raises(ValueError, match="12 dimensions, not 3"):
        KeyedVectors(3).intersect_word2vec_format(tmp_path / "v.gz")


@pytest.mark.parametrize("keys", [KEYS, [5, 9], [0, "tag"], [("a", 1), ("b", 2)], []])
@pytest.mark.parametrize("mmap", [None, "r"])
def test_saving(tmp_path, keys, mmap):
    vectors = filled(KeyedVectors, keys)
    vectors.save(tmp_path / "v.kv")
    loaded = KeyedVectors.load(tmp_path / "v.kv", mmap=mmap)
    for other in loaded, copy.deepcopy(loaded), pickle.loads(pickle.dumps(vectors)):
        assert_same(state_of(other), state_of(vectors))
    if keys:
        assert loaded.vectors.flags.writeable == (mmap is None)
        assert loaded.most_similar(0) == vectors.most_similar(0)


def test_the_native_vectors(tmp_path):
    vectors = filled(KeyedVectors)
    vectors.save(tmp_path / "v.kv")
    assert (tmp_path / "v.kv").stat().st_size < 2 * MATRIX.nbytes
    natives = vectors.to_native(), fe.load(tmp_path / "v.kv")
    vectors.vectors[:] = 0
    for native in natives:
        assert list(native) == KEYS
        assert_array_equal(native.matrix, MATRIX)
        assert_array_equal(native.vocabulary.counts, vectors.expandos["count"])


@pytest.mark.parametrize("mmap", [None, "r"])
def test_gensims_own_files(pair, tmp_path, mmap):
    pair[1].save(path := str(tmp_path / "v.kv"), sep_limit=100)
    loaded = KeyedVectors.load(path, mmap=mmap)
    assert_same(state_of(loaded), state_of(pair[1]))
    assert_same(loaded.most_similar("w1"), pair[1].most_similar("w1"))
