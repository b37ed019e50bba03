"""The layer's FastText, and the files that it shares with gensim and fastText."""

import io

import gensim.models.fasttext as theirs
import numpy as np
import pytest

import fastembed as fe
from fastembed.compat.gensim.models import KeyedVectors, fasttext
from fastembed.compat.gensim.models.fasttext import FastText
from tests.helpers import assert_groups_are_recovered, planted_documents, refused

FIRST = planted_documents(n_groups=3, n_documents=150)
ALL = planted_documents(n_groups=6, n_documents=300)
SMALL = {"vector_size": 20, "sample": 0, "min_count": 1, "workers": 1, "bucket": 2000, "sg": 1}
WORDS = ["g0w1", "g2w7", "g0w1s", "zürich"]


@pytest.fixture(scope="module")
def model():
    return FastText(FIRST, **SMALL)


def assert_same_vectors(first, second):
    np.testing.assert_allclose(first[WORDS], second[WORDS], atol=1e-5)


def test_it_starts_as_gensims_does():
    ours, other = FastText(**SMALL), theirs.FastText(**SMALL)
    for each in (ours, other):
        each.build_vocab(FIRST)
    assert_same_vectors(ours.wv, other.wv)
    assert list(map(list, ours.wv.buckets_word)) == list(map(list, other.wv.buckets_word))
    assert ours.estimate_memory() == other.estimate_memory()
    assert fasttext.ft_ngram_hashes("茶 é", 2, 4, 99) == theirs.ft_ngram_hashes("茶 é", 2, 4, 99)


@pytest.mark.parametrize("options", [{}, {"hs": 1, "negative": 0}, {"max_n": 0}])
def test_gensims_file_opens_and_trains_on(options, tmp_path):
    other = theirs.FastText(FIRST, **SMALL | options)
    other.save(str(tmp_path / "model"), sep_limit=0)
    other.wv.save(str(tmp_path / "vectors"))
    model = FastText.load(tmp_path / "model")
    for wv in (model.wv, KeyedVectors.load(tmp_path / "vectors")):
        np.testing.assert_allclose(wv.vectors, other.wv.vectors, atol=1e-5)
        assert ("g0w1s" in wv) == ("g0w1s" in other.wv)
    model.build_vocab(ALL, update=True)
    model.train(ALL, total_examples=len(ALL), epochs=5)
    assert_groups_are_recovered(model.wv.to_native())


def test_saving_and_handing_over_keep_the_ngrams(model, tmp_path):
    model.save(tmp_path / "model")
    model.wv.save(tmp_path / "vectors")
    for name in ("model", "vectors"):
        assert (tmp_path / name).stat().st_size < 1.3 * model.wv.vectors_ngrams.nbytes
    for vectors in (
        FastText.load(tmp_path / "model", mmap="r").wv,
        KeyedVectors.load(tmp_path / "vectors"),
        fe.load(tmp_path / "model").vectors_,
        fe.load(tmp_path / "vectors"),
        model.to_native().set_params(learning_rate=1e-9).partial_fit(FIRST).vectors_,
    ):
        assert_same_vectors(vectors, model.wv)


def test_facebooks_format_goes_both_ways(model, tmp_path):
    fasttext.save_facebook_model(model, file := io.BytesIO())
    (path := tmp_path / "model.bin").write_bytes(file.getvalue())
    other = theirs.load_facebook_model(str(path))
    assert_same_vectors(other.wv, model.wv)
    theirs.save_facebook_model(other, str(path))
    back = fasttext.load_facebook_model(path)
    assert_same_vectors(back.wv, model.wv)
    assert np.array_equal(back.syn1neg, model.syn1neg)
    assert back.sample == 0


def test_a_native_export_opens_with_its_untrained_buckets(tmp_path):
    native = fe.Word2Vec(vector_size=8, sample=0, subwords=(3, 6, 5000)).fit(FIRST)
    native.export(tmp_path / "model.bin", "fasttext")
    other = theirs.load_facebook_vectors(str(tmp_path / "model.bin"))
    assert_same_vectors(fasttext.load_facebook_vectors(tmp_path / "model.bin"), other)


def test_all_rows_can_be_locked_but_not_some():
    model = FastText(FIRST, **SMALL, epochs=1)
    before = model.wv.vectors.copy()
    model.wv.vectors_vocab_lockf[:] = 0
    with refused(NotImplementedError, "only some"):
        model.train(FIRST, total_examples=len(FIRST), epochs=1)
    model.wv.vectors_ngrams_lockf[:] = 0
    model.train(FIRST, total_examples=len(FIRST), epochs=1)
    assert np.array_equal(model.wv.vectors, before)


def test_what_is_not_supported_says_so(model, tmp_path):
    with refused(NotImplementedError, "word_ngrams", "max_n=0"):
        FastText(word_ngrams=0)
    with refused(NotImplementedError, "encoding"):
        fasttext.save_facebook_model(model, tmp_path / "model.bin", encoding="latin-1")
