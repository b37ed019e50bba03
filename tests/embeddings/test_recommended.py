"""`Word2Vec.recommended` and the options that it is made of, on whole models."""

import lzma
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import fastembed as fe
from fastembed.corpus.sampling import keep_probabilities
from fastembed.embeddings.predictive.rates import rate_factors
from fastembed.training.plan import Threads
from tests.helpers import assert_groups_are_recovered, group_of, refused
from tests.helpers import small_word2vec as small


def recommended(**options):
    return fe.Word2Vec.recommended(**{"vector_size": 20, "min_count": 1, "threads": 1} | options)


def baskets(n_baskets, n_groups, length):
    """Of items in groups of five. Three items in ten are strays."""
    generator = np.random.default_rng(0)
    items = generator.integers(n_groups, size=(n_baskets, 1)) * 5
    items = items + generator.integers(5, size=(n_baskets, length))
    strays = generator.integers(5 * n_groups, size=items.shape)
    return np.where(generator.random(items.shape) < 0.3, strays, items)


def centred(matrix):
    return matrix - matrix.mean(axis=0)


def test_it_is_an_ordinary_model_with_other_options():
    class Own(fe.Word2Vec):
        pass

    model = Own.recommended(window=3, seed=4)
    assert type(model) is Own
    assert (model.combine, model.window, model.seed) == ("weighted", 3, 4)
    assert repr(fe.Word2Vec()) == "Word2Vec()"
    with pytest.raises(TypeError, match="windows"):
        fe.Word2Vec.recommended(windows=3)


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"threads": 4},
        {"threads": 3, "deterministic": True},
        {"architecture": "skipgram"},
        {"window": None},
        {"combine": "mean"},
        {"combine": "concat", "window": 2},
        {"loss": "hierarchical"},
        {"loss": "softmax"},
        {"loss": "negative"},
        {"subwords": (2, 4)},
        {"shuffle": True},
        {"sample_rule": "paper"},
    ],
    ids=str,
)
@pytest.mark.usefixtures("long_rounds")
def test_any_option_can_be_overridden(planted, overrides):
    model = recommended(**overrides, epochs=10)
    assert overrides.items() <= model.get_params().items()
    assert_groups_are_recovered(model.fit(planted).vectors_)


def test_options_for_drawn_negatives_take_effect():
    assert recommended(negative=10).loss == recommended(ns_exponent=0).loss == "negative"


def test_training_starts_from_given_vectors(planted):
    given = recommended(epochs=1).fit(planted).vectors_
    model = recommended(initial_vectors=given, learning_rate=1e-9, epochs=1).fit(planted)
    np.testing.assert_allclose(model.vectors_[given], given.matrix, atol=1e-5)


def test_frozen_words_keep_their_given_vectors(planted):
    given = fe.Vectors(["g0w0"], np.ones((1, 20)) / 5)
    model = recommended(initial_vectors=given, freeze=["g0w0"], epochs=1).fit(planted)
    assert np.array_equal(model.vectors_["g0w0"], given["g0w0"])


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ({"architecture": "skipgram", "combine": "weighted"}, "architecture='cbow'"),
        ({"combine": "weighted", "window": None}, "window"),
        ({"architecture": "skipgram", "loss": "in_batch"}, "architecture='cbow'"),
        ({"combine": "concat", "loss": "in_batch"}, "concat"),
        ({"word_vectors": "sum", "loss": "hierarchical"}, "word_vectors='input'"),
        ({"word_vectors": "sum", "combine": "concat"}, "word_vectors='input'"),
        ({"word_vectors": "sum", "freeze": "inputs"}, "frozen"),
        ({"sample": "most"}, "'auto'"),
        ({"rate_exponent": -1}, "rate_exponent"),
    ],
    ids=str,
)
def test_overrides_that_do_not_go_together_are_refused(options, mention):
    with refused(ValueError, mention):
        recommended(**options).fit(["a b"])


@pytest.mark.parametrize(
    ("n_baskets", "n_groups", "length"), [(200, 4, 4), (8000, 40, 2), (60_000, 3, 4)]
)
def test_a_catalogue_of_any_size_is_learned(n_baskets, n_groups, length):
    model = fe.Word2Vec.recommended(threads=2).fit(baskets(n_baskets, n_groups, length))
    items = np.array(list(model.vectors_))
    similar = model.vectors_.most_similar_batch(items, topn=3).keys
    together = np.array(
        [[other for other, _ in model.recommend(item, 3)] for item in items.tolist()]
    )
    for found in (similar, together):
        assert np.mean(found // 5 == items[:, None] // 5) > 0.95


def test_the_likeliest_item_is_recommended_first():
    others = np.random.default_rng(0).choice([1, 2, 3], 3000, p=[0.1, 0.7, 0.2])
    model = recommended(window=None).fit(np.column_stack([others * 0, others]))
    assert [item for item, _ in model.recommend(0)] == [2, 3, 1]


@pytest.mark.parametrize("documents", [["a b"], ["a a a"], ["a", "", "b c", "d"]], ids=str)
def test_the_smallest_corpora_train(documents):
    assert np.isfinite(recommended().fit(documents).vectors_.matrix).all()


def test_a_job_may_have_none_of_the_words_as_on_a_cluster(planted):
    model = recommended()
    plan = model._prepare(model._read_training(planted))
    job = replace(plan, rows=plan.rows * 0 - 1).on_threads(Threads(1, False), None)
    assert sum(sum(task) for stage in job.stages(0) for task in stage) == planted.n_tokens


def test_a_high_rate_does_not_diverge():
    model = recommended(learning_rate=1, vector_size=100).fit(baskets(20_000, 200, 3))
    assert model.history_[-1].loss < model.history_[0].loss < 4


def test_a_corpus_that_is_sorted_by_subject_is_told_apart():
    """In-batch negatives from the same subject would teach nothing."""
    subjects = np.arange(40_000)[:, None] // 10_000
    words = np.random.default_rng(0).integers(50, size=(40_000, 20))
    vectors = recommended(epochs=1).fit(subjects * 50 + words).vectors_
    nearest = vectors.most_similar_batch(vectors.vocabulary, topn=49).keys
    assert (nearest // 50 == np.array(list(vectors))[:, None] // 50).all()


def test_further_training_on_one_subject_keeps_its_words_together(planted):
    model = recommended(epochs=10).fit(planted)
    model.partial_fit([document for document in planted if group_of(document[0]) == "g0"])
    assert_groups_are_recovered(model.vectors_)
    assert model.vectors_.similarity("g0w0", "g0w1") > 0.8
    assert {group_of(word) for word, _ in model.recommend("g0w0", topn=9)} == {"g0"}


@pytest.mark.parametrize(
    "overrides", [{"window": 50, "loss": "negative"}, {"window": 50}, {"window": None}], ids=str
)
def test_wide_windows_stay_stable(overrides):
    generator = np.random.default_rng(0)
    subjects = generator.integers(4, size=(300, 1)) * 40 + generator.integers(40, size=(300, 100))
    zipf = fe.AliasTable(1 / np.arange(1, 5001)).sample(90_000).reshape(300, 300)
    for documents in (subjects, zipf):
        model = recommended(**overrides, epochs=2).fit(documents)
        assert max(epoch.loss for epoch in model.history_) < 4.2  # guessing gives 3.7 at most


@pytest.mark.parametrize("loss", ["in_batch", "softmax"])
def test_weights_know_the_order_of_the_context(loss):
    model = recommended(window=1, loss=loss, epochs=10).fit(["a up b", "b down a"] * 500)
    assert model.predict_word(["a", "b"])[0] == ("up", pytest.approx(1, abs=0.1))
    assert model.predict_word(["b", "a"])[0][0] == "down"
    assert model.predict_word([None, "down"])[0][0] == "b"
    assert model.predict_word(["a", "b", "unknown"]) == model.predict_word(["unknown", "b", "a"])


@pytest.mark.parametrize("combine", ["mean", "weighted"])
def test_in_batch_probabilities_are_those_of_the_corpus(combine):
    followers = np.random.default_rng(0).choice(list("xyz"), 6000, p=[0.6, 0.3, 0.1])
    options = {"architecture": "cbow", "combine": combine, "loss": "in_batch", "window": 1}
    model = small(**options, learning_rate=0.02).fit([["a", word] for word in followers.tolist()])
    predicted = dict(model.predict_word(["a", None], topn=None))
    assert [predicted[word] for word in "xyza"] == pytest.approx([0.6, 0.3, 0.1, 0], abs=0.04)


@pytest.mark.parametrize("subwords", [None, (2, 4)])
@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_summed_vectors_change_nothing_else(planted, architecture, subwords, tmp_path):
    options = {"architecture": architecture, "subwords": subwords, "epochs": 1}
    plain, summed = (recommended(**options, word_vectors=v).fit(planted) for v in ("input", "sum"))
    summed.save(tmp_path / "model")
    summed = fe.load(tmp_path / "model", mmap=True)
    for _ in range(2):
        inputs, context = plain.vectors_.matrix, ["g0w1", "g0w22"]
        expected = centred(inputs) + centred(plain.output_vectors_.matrix)
        np.testing.assert_allclose(summed.vectors_.matrix, expected, atol=1e-5)
        np.testing.assert_allclose(summed.transform(["g0w0"])[0], summed.vectors_["g0w0"])
        assert summed.predict_word(context) == plain.predict_word(context)
        assert summed.recommend(context) == plain.recommend(context)
        if subwords:
            unseen = plain.vectors_["g0w22"] - inputs.mean(axis=0)
            np.testing.assert_allclose(summed.vectors_["g0w22"], unseen, atol=1e-5)
        for model in (plain, summed):
            model.partial_fit(["g0w0 new g0w1 g0w2"] * 20)


def test_unseen_words_turn_with_summed_vectors(planted):
    first, second = (recommended(subwords=(2, 4), seed=s).fit(planted).vectors_ for s in (0, 1))
    turned = first.align(second).vectors
    expected = first.similarity("g0w22", "g1w0")
    assert turned.similarity("g0w22", "g1w0") == pytest.approx(expected, abs=1e-5)


def test_only_fit_can_change_the_window_of_weights(planted):
    with refused(ValueError, "only fit", "weighted"):
        recommended(epochs=1).fit(planted).set_params(window=3).partial_fit(planted)


def test_rare_words_learn_faster():
    def factors(**options):
        model = small(rate_exponent=0.5, **options)
        counts = {"a": 1600, "b": 1000, "c": 400, "d": 250, "e": 10}
        plan = model._prepare(
            model._read_training([np.repeat(list(counts), list(counts.values()))])
        )
        return rate_factors(plan.weights, np.array(list(counts.values())), plan.settings)

    assert factors()["inputs"] == pytest.approx([0.625**0.5, 1, 2.5**0.5, 2, 4])
    assert factors()["outputs"] == pytest.approx(factors()["inputs"])
    assert factors(learning_rate=0.125)["inputs"][-3:] == pytest.approx([2.5**0.5, 2, 2])


def test_weight_decay_shortens_the_vectors(planted):
    def size(amount):
        model = small(architecture="cbow", weight_decay=amount).fit(planted)
        return np.linalg.norm(model.vectors_.matrix) * np.linalg.norm(model.output_vectors_.matrix)

    assert size(0.1) < 0.8 * size(0)


def test_the_automatic_sample_thins_text_and_spares_catalogues():
    zipf = 10**7 // np.arange(1, 50_001)
    assert keep_probabilities(zipf, "auto") == pytest.approx(keep_probabilities(zipf, 4 / 50_000))
    assert keep_probabilities(zipf[:10_000] // 10**4 + 1, "auto").min() == 1
    assert keep_probabilities(np.arange(10**6, 5 * 10**6, 10**4), "auto").min() == 1


def test_it_beats_the_plain_defaults_on_wikipedia(data):
    with lzma.open(data / "wiki17.txt.xz", "rt", encoding="utf-8") as lines:
        corpus = fe.Corpus(islice(lines, 1000))
    plain, best = (make().fit(corpus).vectors_ for make in (fe.Word2Vec, fe.Word2Vec.recommended))
    men, questions = data / "words/men.tsv", data / "words/questions-words.txt"
    assert best.evaluate_similarity(men).spearman > plain.evaluate_similarity(men).spearman
    assert (
        best.evaluate_analogies(questions).accuracy
        > 1.5 * plain.evaluate_analogies(questions).accuracy
    )
