"""Training with character n-grams, and fastText's own files."""

import gzip

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors, save_facebook_model
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.vectors.subwords import NgramRule
from tests.helpers import refused
from tests.helpers import small_word2vec as small

GROUPS = [
    ["teapot", "kettle", "saucer", "biscuit"],
    ["wrench", "hammer", "chisel", "screwdriver"],
    ["zürich", "genève", "lausanne", "fribourg"],
]
DOCUMENTS = [np.random.default_rng(n).choice(GROUPS[n % 3], 12).tolist() for n in range(300)]
UNSEEN = {"teapots": 0, "screwdrivr": 1, "zürichs": 2}


@given(
    st.lists(st.text(st.characters(codec="utf-8"), max_size=8)),
    st.integers(1, 4),
    st.integers(0, 3),
)
def test_ngrams_hash_as_in_gensim(words, shortest, further):
    rule = NgramRule(shortest, shortest + further, 2_000_000)
    buckets, offsets = rule.buckets([word.encode() for word in words])
    for word, own in zip(words, np.split(buckets, offsets[1:-1]), strict=False):
        assert sorted(own) == sorted(ft_ngram_hashes(word, shortest, shortest + further, 2_000_000))


@pytest.mark.parametrize("threads", [1, 4])
def test_misspelt_words_land_near_the_right_ones(method, threads):
    vectors = small(**method, subwords=(3, 6), threads=threads).fit(DOCUMENTS).vectors_
    for word, group in UNSEEN.items():
        assert word not in vectors
        assert {key for key, _ in vectors.most_similar(word, topn=4)} == set(GROUPS[group])


@pytest.fixture(scope="module")
def model():
    return small(subwords=(3, 6)).fit(DOCUMENTS)


def test_unseen_words_work_wherever_keys_do(model, tmp_path):
    vectors = model.vectors_
    vectors.save(tmp_path / "vectors")
    assert np.array_equal(fe.load(tmp_path / "vectors", mmap=True)[UNSEEN], vectors[UNSEEN])
    assert np.array_equal(vectors[["kettle", "teapots"]], [vectors["kettle"], vectors["teapots"]])
    batch = vectors.most_similar_batch(["teapots", "qqq"], topn=1, missing="empty")
    assert batch.keys[0, 0] in GROUPS[0]
    assert batch.keys[1, 0] is None
    with refused(KeyError, "'qqq'", "n-grams"):
        vectors["qqq"]
    pooled = model.transform(["teapots qqq kettle screwdrivr", "qqq"])
    expected = vectors[["teapots", "kettle", "screwdrivr"]].mean(axis=0)
    np.testing.assert_allclose(pooled, [expected, np.zeros(20)], atol=1e-6)
    assert np.array_equal(
        pooled[0], model.transform(["screwdrivr", "teapots qqq kettle screwdrivr"])[1]
    )


def test_stop_words_are_not_pooled_as_unseen_words():
    model = small(subwords=(3, 6, 1000), stop_words=["teapots"]).fit(DOCUMENTS)
    assert np.array_equal(
        model.transform(fe.Corpus(["teapots kettle"]))[0], model.vectors_["kettle"]
    )


def test_growth_keeps_the_known_ngrams():
    model = small(subwords=(3, 6)).fit(DOCUMENTS)
    before = model.vectors_
    after = model.partial_fit([["xylophon", "xylofon"] * 5]).vectors_
    assert np.array_equal(after[["teapots", "kettle"]], before[["teapots", "kettle"]])
    assert after.most_similar("xylophons")[0][0].startswith("xylo")


def test_words_without_ngrams_are_refused():
    with refused(TypeError, "subwords", "integer"):
        small(subwords=(3, 6)).fit([[1, 2]])
    with refused(ValueError, "long enough"):
        small(subwords=(5, 6)).fit(["a b"])


@pytest.fixture(scope="module")
def fasttext_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    save_facebook_model(FastText(DOCUMENTS, vector_size=6, bucket=5000, workers=1), str(path))
    return path


def assert_reads_like_gensim(path):
    ours, theirs = fe.Vectors.read(path), load_facebook_vectors(str(path))
    words = [word for word in [*theirs.index_to_key, *UNSEEN, "преступления"] if word != "</s>"]
    assert list(ours) == theirs.index_to_key
    np.testing.assert_allclose(ours[words], theirs[words], atol=1e-5)


def test_a_fasttext_model_gives_its_vectors_for_unseen_words(fasttext_file, write):
    assert_reads_like_gensim(fasttext_file)
    packed = write(gzip.compress(fasttext_file.read_bytes()), "model.bin.gz")
    head = fe.Vectors.read(packed, format="fasttext", limit=2)
    assert len(head) == 2
    assert np.array_equal(head["teapots"], fe.Vectors.read(fasttext_file)["teapots"])


def test_a_damaged_fasttext_model_is_refused_or_finite(fasttext_file, write):
    whole = fasttext_file.read_bytes()
    for length in (5, 30, 70, 100, 400, 50_000):
        with refused(ValueError, "cut short"):
            fe.Vectors.read(write(whole[:length]))
    for place in range(4, 92):
        path = write(whole[:place] + bytes([whole[place] ^ 0xC0]) + whole[place + 1 :])
        try:
            assert np.isfinite(fe.Vectors.read(path).matrix).all()
        except fe.FastembedError as error:
            assert path.name in str(error)  # noqa: PT017


@pytest.mark.parametrize("name", ["lee_fasttext_new.bin", "crime-and-punishment.bin"])
def test_real_fasttext_models(data, name):
    assert_reads_like_gensim(data / "formats" / name)


def test_a_real_model_gives_the_vectors_of_its_vec_file(data):
    whole, plain = (
        fe.Vectors.read(data / f"formats/crime-and-punishment.{e}") for e in ("bin", "vec")
    )
    np.testing.assert_allclose(whole[plain], plain.matrix, atol=1e-4)
