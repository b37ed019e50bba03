import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import fastembed as fe
from tests.helpers import refused

TEXTS = ["the tea and the cake", "the bolt", "", "more tea the end"]
NEW = ["the tea unknown tea bolt", "", "unknown"]


@pytest.fixture(params=[fe.Word2Vec(sample=0), fe.GloVe(), fe.Doc2VecC(sample=0)], ids=repr)
def model(request):
    return request.param.set_params(vector_size=7, min_count=1, pooling="mean").fit(TEXTS)


def test_the_mean_is_of_known_words(model):
    pooled = model.transform(NEW)
    expected = model.vectors_[["the", "tea", "tea", "bolt"]].mean(axis=0)
    np.testing.assert_allclose(pooled, [expected, np.zeros(7), np.zeros(7)], atol=1e-6)


def test_idf_weights_are_scikit_learns(model, tmp_path):
    tfidf = TfidfVectorizer(vocabulary=list(model.vocabulary_), norm="l1").fit(TEXTS)
    model.set_params(pooling="idf").save(tmp_path / "model")
    pooled = fe.load(tmp_path / "model").transform(NEW)
    np.testing.assert_allclose(pooled, tfidf.transform(NEW) @ model.vectors_.matrix, atol=1e-6)


def test_smooth_inverse_frequency(model):
    def weighted_mean(words):
        counts = model.vocabulary_.counts[[model.vocabulary_.index(word) for word in words]]
        return 1e-3 / (1e-3 + counts / 11) @ model.vectors_[words] / len(words)

    common, own = (
        weighted_mean(" ".join(TEXTS).split()),
        weighted_mean(["the", "tea", "tea", "bolt"]),
    )
    pooled = model.set_params(pooling="sif").transform(NEW)
    np.testing.assert_allclose(
        pooled[0], own - common * (own @ common / (common @ common)), atol=1e-8
    )
    assert not pooled[1:].any()
    assert np.array_equal(pooled[:1], model.transform(NEW[:1]))
    with refused(ValueError, "pooling"):
        model.set_params(pooling="max").transform(NEW)


def test_frequencies_add_up_over_partial_fits():
    model = fe.Word2Vec(min_count=1, sample=0, pooling="idf").fit(TEXTS[:2]).partial_fit(TEXTS[2:])
    tfidf = TfidfVectorizer(vocabulary=list(model.vocabulary_), norm="l1").fit(TEXTS)
    expected = tfidf.transform(NEW) @ model.vectors_.matrix
    np.testing.assert_allclose(model.transform(NEW), expected, atol=1e-6)
