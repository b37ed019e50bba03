"""Pooling for bare vectors, in every type that they can be stored in."""

import tracemalloc

import numpy as np
import pytest

import fastembed as fe
from tests.helpers import refused

TEXTS = ["the tea and the cake", "the bolt", "", "more tea the end"]
NEW = ["the tea teapot tea bolt", "", "zzz"]


@pytest.fixture(scope="module", params=[None, (3, 4)])
def model(request):
    return fe.Word2Vec(vector_size=20, min_count=1, sample=0, subwords=request.param).fit(TEXTS)


@pytest.mark.parametrize("method", ["mean", "sif"])
def test_every_source_gives_what_the_model_gives(model, method, write, monkeypatch):
    expected, corpus = model.set_params(pooling=method).transform(NEW), fe.Corpus(NEW)
    counts = fe.Corpus.from_counts(corpus.to_sparse(), corpus.vocabulary)
    weights = fe.Corpus.from_weights(corpus.to_sparse() / 4, corpus.vocabulary)
    for source in (NEW, list(corpus), iter(NEW), write("\n".join(NEW)), corpus, counts, weights):
        assert np.array_equal(model.vectors_.pool(source, method=method), expected)
    monkeypatch.setattr("fastembed.vectors.pooling.RUN_TOKENS", 0)
    monkeypatch.setattr(
        "fastembed.vectors.pooling.document_runs", lambda _: [slice(0, 1), slice(1, 3)]
    )
    assert np.array_equal(model.vectors_.pool(NEW, method=method, threads=2), expected)


@pytest.mark.parametrize("dtype", ["float16", "int8"])
def test_quantized_vectors_pool_as_their_floats_do(model, dtype, isa):
    small = model.vectors_.quantize(dtype)
    words = [word for word in NEW[0].split() if word != "teapot" or model.subwords]
    np.testing.assert_allclose(small.pool(NEW)[0], small[words].mean(axis=0), atol=1e-7)
    by_floats = small.quantize("float32").pool(NEW, method="sif")
    np.testing.assert_allclose(small.pool(NEW, method="sif"), by_floats, atol=1e-8)


def test_quantized_vectors_are_never_copied_whole(monkeypatch):
    monkeypatch.setattr("fastembed.vectors.pooling._RUN_FLOATS", 2**12)
    matrix = np.random.default_rng(0).random((4000, 200), np.float32)
    small = fe.Vectors(fe.Vocabulary(range(4000), [1] * 4000), matrix).quantize("int8")
    tracemalloc.start()
    try:
        small.pool([[1, 2, 3]], method="sif")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < matrix.nbytes / 8


def test_the_tokenizer_and_stop_words_apply(model):
    vectors, text = model.vectors_, ["The TEA, the bolt!"]
    expected, corpus = vectors.pool([["tea", "bolt"]]), fe.Corpus(text, tokenizer="words")
    for stop_words in ("english", ["The"], frozenset(["the"])):
        for source, tokenizer in ((text, "words"), (corpus, "words"), (corpus, None)):
            pooled = vectors.pool(source, tokenizer=tokenizer, stop_words=stop_words)
            assert np.array_equal(pooled, expected)
    with refused(ValueError, "tokenizer='words'"):
        vectors.pool(corpus, tokenizer="whitespace")


def test_what_bare_vectors_cannot_do_is_refused():
    vectors = fe.Vectors(["tea", "cake"], [[1, 0], [0, 1]])
    assert vectors.pool(["tea cake tea tea"]).tolist() == [[0.75, 0.25]]
    with refused(ValueError, "'idf'", "transform"):
        vectors.pool(["tea"], method="idf")
    with refused(ValueError, "'sif'", "counts"):
        vectors.pool([], method="sif")
    with refused(ValueError, "method must be 'mean' or 'sif'"):
        vectors.pool(["tea"], method="max")
    with refused(TypeError, "keys are str"):
        vectors.pool([[1, 2]])
    with refused(ValueError, "threads"):
        vectors.pool(fe.Corpus(["tea"]), threads=0)
    with pytest.warns(fe.FastembedWarning, match="the case differs"):
        vectors.pool(["TEA CAKE"] * 9)
