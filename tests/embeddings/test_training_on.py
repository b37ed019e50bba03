"""Growing a word2vec model, starting it from given vectors, freezing, and choosing its words."""

import numpy as np
import pytest

import fastembed as fe
from fastembed.models.model import fitted_of
from tests.helpers import assert_groups_are_recovered, planted_documents, refused
from tests.helpers import small_word2vec as small

FIRST = planted_documents(n_groups=3, n_documents=300)
ALL = planted_documents(n_groups=6)
NEW = [document for number, document in enumerate(ALL) if number % 6 >= 3]


def test_new_words_join_and_known_rows_stay_in_place(method):
    model = small(**method, epochs=10).fit(FIRST)
    before, outputs = model.vectors_, fitted_of(model).learned.network.outputs
    model.set_params(learning_rate=1e-12).partial_fit(NEW)
    assert model.vocabulary_[:30] == list(before)
    assert len(model.vocabulary_) == 60
    np.testing.assert_allclose(model.vectors_.matrix[:30], before.matrix, atol=1e-6)
    np.testing.assert_allclose(
        fitted_of(model).learned.network.outputs[: len(outputs)], outputs, atol=1e-6
    )

    model.set_params(learning_rate=0.025).partial_fit(ALL)
    assert_groups_are_recovered(model.vectors_)
    assert model.vocabulary_.counts.sum() == 20 * (300 + 300 + 600)
    assert len(model.history_) == 30
    assert len(before) == 30
    assert model.vectors_.most_similar("g5w0")[0][0].startswith("g5")


@pytest.mark.parametrize("threads", [1, 3])
def test_frozen_words_stay_while_others_learn(method, threads):
    model = small(**method, threads=threads).fit(FIRST)
    before = model.vectors_
    model.set_params(freeze=before.vocabulary[:10]).partial_fit(ALL)
    same = (model.vectors_.matrix[:30] == before.matrix).all(axis=1)
    assert same.tolist() == [True] * 10 + [False] * 20


@pytest.mark.parametrize("freeze", ["inputs", "outputs"])
def test_a_whole_matrix_can_be_frozen(method, freeze):
    model = small(**method, epochs=1).fit(FIRST)
    before = fitted_of(model).learned.network
    after = fitted_of(model.set_params(freeze=freeze).partial_fit(FIRST)).learned.network
    for name in ("inputs", "outputs"):
        assert np.array_equal(getattr(before, name), getattr(after, name)) == (name == freeze)


def test_only_fit_changes_the_shape():
    model = small().fit(FIRST)
    before = model.vectors_
    with refused(ValueError, "only fit", "loss"):
        model.set_params(loss="softmax").partial_fit(NEW)
    assert model.vectors_ is before


def test_training_starts_from_given_vectors(tmp_path):
    given = fe.Vectors(["g0w0", "elsewhere", "unused"], np.arange(60).reshape(3, 20) / 100)
    given.export(tmp_path / "given.vec")
    for source in (given, tmp_path / "given.vec"):
        model = small(initial_vectors=source, freeze=["g0w0"], keep_words=["elsewhere"]).fit(FIRST)
        assert np.array_equal(model.vectors_[["g0w0", "elsewhere"]], given.matrix[:2])
        assert "unused" not in model.vectors_
    model.save(tmp_path / "model")
    assert fe.load(tmp_path / "model").initial_vectors is None
    with refused(ValueError, "20 dimensions", "vector_size"):
        small(initial_vectors=given, vector_size=7).fit(FIRST)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"initial_vectors": fe.Vectors(["G0W0"], np.ones((1, 20)))}, "none of the model's words"),
        ({"freeze": ["g0w0"]}, "stay random"),
        ({"freeze": "inputs"}, "stay random"),
        ({"freeze": ["G0W0"]}, "none of the model's words"),
        ({"keep_words": ["absent"]}, "not in the corpus"),
    ],
)
def test_an_option_without_effect_warns(options, message):
    with pytest.warns(fe.FastembedWarning, match=message):
        small(**options, epochs=1).fit(FIRST)


@pytest.mark.parametrize(
    "model", [fe.Word2Vec(sample=0), fe.GloVe(), fe.Doc2VecC(sample=0)], ids=repr
)
def test_keep_words_and_max_vocab_size(model):
    text = ["a a a a b b b c c d e"]
    model.set_params(min_count=2, keep_words=np.array(["e"]), max_vocab_size=None)
    assert list(model.fit(text).vocabulary_) == list("abce")
    assert list(model.set_params(max_vocab_size=3).fit(text).vocabulary_) == list("abe")
    with refused(ValueError, "max_vocab_size=3", "keep_words"):
        model.set_params(keep_words=set("bcde")).fit(text)


def test_a_long_word_list_survives_the_file(tmp_path):
    words = ["g0w0", *(f"слово{n}" for n in range(50_000))]
    small(epochs=1).fit(FIRST).set_params(freeze=words).partial_fit(FIRST).save(tmp_path / "model")
    assert fe.load(tmp_path / "model").freeze == words
    with refused(ValueError, "freeze"):
        small(freeze={"g0w0": 1}).fit(FIRST)


def test_growth_stops_at_max_vocab_size():
    model = small(max_vocab_size=3).fit(["a b"]).partial_fit(["a c d d"])
    assert list(model.vocabulary_) == ["a", "b", "d"]
    assert model.vocabulary_.counts.tolist() == [2, 1, 2]
