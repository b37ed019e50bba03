"""Taking a model's weights out and putting others in, and training on with its words fixed."""

import numpy as np
import pytest

import fastembed as fe
from fastembed.embeddings.predictive.job import Word2VecJob
from tests.helpers import assert_groups_are_recovered, planted_documents, refused
from tests.helpers import small_word2vec as small

DOCUMENTS = planted_documents(n_documents=120)
WORDS = fe.Vocabulary(["tea", "cake", "jam"], [3, 2, 1])


@pytest.mark.parametrize("subwords", [None, (3, 4, 500)])
def test_a_model_made_from_the_weights_of_another_answers_alike(method, subwords, tmp_path):
    model = small(**method, epochs=1, subwords=subwords).fit(DOCUMENTS)
    twin = small(**method, subwords=subwords, seed=9)
    twin.set_weights(model.vocabulary_, model.get_weights()).save(tmp_path / "model")
    context = ["g0w1", "g0w2", "g0w3", "g0w4"]
    assert fe.load(tmp_path / "model").predict_word(context) == model.predict_word(context)
    assert twin.history_ == []
    assert not any(array.flags.writeable for array in twin.get_weights().values())


def test_missing_rows_start_as_in_a_fit_and_given_ones_are_copied():
    inputs = np.ones((1, 20), np.float32)
    model = small().set_weights(WORDS, {"inputs": inputs})
    inputs[:] = 2
    assert (model.vectors_["tea"] == 1).all()
    assert 0 < np.abs(model.vectors_["jam"]).max() <= 1 / 20


def test_a_tree_for_the_first_words_grows():
    tree = small(loss="hierarchical").set_weights(WORDS, {"tree": [[-1, -2]]}).get_weights()["tree"]
    assert sorted(tree.ravel()) == [-3, -2, -1, 1]


def test_a_row_for_every_bucket_is_kept():
    model, table = small(subwords=(3, 4, 50)), np.random.default_rng(0).random((50, 20))
    buckets, offsets = model.ngram_buckets(["scone", "ab"])
    assert offsets.tolist() == [0, 9, 12]
    model.set_weights(WORDS, {"ngrams": table})
    np.testing.assert_allclose(model.vectors_["scone"], table[buckets[:9]].mean(axis=0), rtol=1e-5)
    assert small().ngram_buckets("scone")[1].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("options", "weights", "mention"),
    [
        ({}, {"inputs": np.ones((4, 20))}, "20 columns and at most 3 rows"),
        ({}, {"outputs": np.full((3, 20), np.nan)}, "finite"),
        ({}, {"tree": [[-1, -2]]}, "no use for the weights 'tree'"),
        ({"loss": "hierarchical"}, {"tree": [[-1, -1]]}, "exactly once"),
        ({"loss": "hierarchical"}, {"tree": [[-1, -2], [-3, 1]]}, "path of more than"),
        ({"loss": "softmax"}, {"biases": [1]}, "shape (3,)"),
        ({"subwords": (3, 4, 50)}, {"ngrams": np.ones((2, 20))}, "each of the 50 buckets"),
        ({"subwords": (3, 4, 50)}, {"ngrams": np.ones((2, 20)), "buckets": [1, 50]}, "'buckets'"),
        ({"subwords": (3, 4, 50)}, {"ngrams": np.ones((2, 20)), "buckets": [1, 1]}, "different"),
    ],
)
def test_unsuitable_weights_are_refused(options, weights, mention):
    with refused(ValueError, mention):
        small(**options).set_weights(WORDS, weights)


def test_the_vocabulary_needs_counts():
    with refused(ValueError, "counts"):
        small().set_weights(fe.Vocabulary(["tea", "cake"]))
    with refused(TypeError, "Vocabulary(words, counts)"):
        small().set_weights(["tea", "cake"])


def test_a_fixed_vocabulary_keeps_its_words_and_counts():
    words = fe.Corpus(DOCUMENTS).vocabulary
    model = small(epochs=20).set_weights(words)
    model.partial_fit([*DOCUMENTS, ["new", "words"]], update_vocabulary=False)
    assert model.vocabulary_ == words
    assert (model.vocabulary_.counts == words.counts).all()
    assert_groups_are_recovered(model.vectors_)
    with refused(ValueError, "no tokens"):
        model.partial_fit([[]], update_vocabulary=False)
    with refused(ValueError, "not fitted"):
        small().partial_fit(DOCUMENTS, update_vocabulary=False)


def test_the_rate_falls_to_the_final_one(monkeypatch):
    rates, rate_in = [], Word2VecJob._rate_in

    def watched(job, epoch):
        rate, step = rate_in(job, epoch)
        rates.extend([rate, rate + step * job.tokens_per_epoch])
        return rate, step

    monkeypatch.setattr(Word2VecJob, "_rate_in", watched)
    small(epochs=2, learning_rate=0.04, final_learning_rate=0.02).fit(DOCUMENTS)
    assert rates == pytest.approx([0.04, 0.03, 0.03, 0.02])
    with refused(ValueError, "must not be above"):
        small(final_learning_rate=0.1).fit(DOCUMENTS)


def test_a_summed_context_learns_and_predicts_from_the_sum():
    model = small(architecture="cbow", combine="sum", epochs=30, ns_exponent=0).fit(DOCUMENTS)
    assert_groups_are_recovered(model.vectors_)
    odds = np.exp(model.output_vectors_.matrix @ model.vectors_[["g0w1", "g0w2"]].sum(axis=0))
    assert model.predict_word(["g0w1", "g0w2"])[0][1] == pytest.approx(
        odds.max() / odds.sum(), 1e-4
    )
    assert model.recommend(["g0w1", "g0w2"], method="probability")[0][0].startswith("g0")
