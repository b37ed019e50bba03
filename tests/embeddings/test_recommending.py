"""Recommendations by probability, for one basket and many, and their evaluation."""

import gc
import weakref

import numpy as np
import pytest
from scipy import sparse

import fastembed as fe
from examples.recommend import counting, generated_baskets, hidden_ranks
from fastembed.embeddings.predictive.baskets import catalogue
from tests.helpers import refused

N_ITEMS = 150
BASKETS = [list(dict.fromkeys(basket)) for basket in generated_baskets(2600, 15, 10)]
TRAINING, TESTS = BASKETS[300:], BASKETS[:300]
KINDS = [
    {},
    {"companions": 1000},
    {"companions": 20, "architecture": "skipgram"},
    {"loss": "negative", "ns_exponent": -0.5},
    {"loss": "hierarchical"},
    {"loss": "softmax"},
    {"combine": "weighted", "window": 7, "word_vectors": "sum"},
    {"architecture": "skipgram"},
    {"architecture": "skipgram", "loss": "hierarchical"},
    {"architecture": "skipgram", "loss": "softmax", "epochs": 2},
]


def small(**options):
    """With the vectors alone, unless it is given `companions`."""
    sizes = {"vector_size": 24, "epochs": 6, "threads": 1, "companions": 0}
    return fe.Word2Vec.for_baskets(**sizes | options)


def matrix_of(baskets):
    pairs = [(row, item) for row, basket in enumerate(baskets) for item in basket]
    return sparse.csr_array(
        (np.full(len(pairs), 2.5), np.transpose(pairs)), (len(baskets), N_ITEMS)
    )


def chances(model, items, **options):
    return dict(model.recommend(items, 10**9, method="probability", **options))


@pytest.fixture(scope="module")
def model():
    return small().fit(TRAINING)


@pytest.fixture(scope="module", params=KINDS, ids=str)
def any_model(request):
    return small(**request.param).fit(TRAINING)


def test_every_kind_of_model_comes_near_counting(any_model):
    corpus = fe.Corpus(TRAINING)
    counted = np.mean(hidden_ranks(counting(corpus.to_sparse()), TESTS, corpus.vocabulary) <= 10)
    score = any_model.evaluate_baskets(TESTS, hidden=[basket[0] for basket in TESTS])
    assert score.hit_rate > 0.9 * counted > 0.5


@pytest.mark.parametrize("loss", ["negative", "in_batch", "hierarchical", "softmax"])
def test_probabilities_are_true_despite_subsampling_and_noise(loss):
    shares = np.array([0.3, 0.1, *[0.02] * 30])
    others = np.random.default_rng(0).choice(len(shares), 40_000, p=shares)
    model = small(loss=loss, sample=0.002, vector_size=8, weight_decay=0)
    model.fit(np.column_stack([np.full_like(others, -1), others]))
    assert chances(model, -1) == pytest.approx(dict(enumerate(shares)), rel=0.15, abs=0.012)


def test_skipgram_averages_what_each_item_predicts():
    model = small(architecture="skipgram", sample=0).fit(TRAINING)
    expected = dict(model.predict_word([3, 41], None))
    del expected[3], expected[41]
    assert chances(model, [3, 41, 3, -1]) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("method", ["probability", "dot"])
@pytest.mark.parametrize("block", [2**23, 3 * N_ITEMS])
def test_a_batch_equals_a_call_for_each(any_model, method, block, monkeypatch):
    for module in ("probabilities", "ranker"):
        monkeypatch.setattr(f"fastembed.embeddings.predictive.baskets.{module}.BLOCK_FLOATS", block)
    baskets = [*TESTS[:8], [5, 5, 60, -1], list(range(100))]
    options = {"topn": 6, "method": method, "among": range(0, 999, 2), "exclude": 120}
    found = any_model.recommend_batch(baskets, **options)
    for basket, rows, scores, keys in zip(
        baskets, found.rows, found.scores, found.keys, strict=True
    ):
        items, expected = zip(*any_model.recommend(basket, **options), strict=True)
        assert tuple(keys) == items == tuple(any_model.vocabulary_[row] for row in rows)
        np.testing.assert_allclose(scores, expected, rtol=1e-4, atol=1e-7)
        assert not {120, *basket} & set(items)


def test_baskets_without_a_known_item_raise_or_keep_their_row(model):
    baskets = [[], [3], [-1, -2], [4], []]
    with refused(KeyError, "3 of the baskets", "basket 0", "missing='empty'"):
        model.recommend_batch(baskets)
    found = model.recommend_batch(baskets, 3, among=[3, 4], missing="empty")
    assert found.keys.tolist() == [[first, None, None] for first in (None, 4, None, 3, None)]
    assert np.array_equal(found.rows < 0, np.isnan(found.scores))
    assert model.recommend_batch([]).rows.shape == (0, 10)
    assert model.recommend_batch([[3]], 0).rows.shape == (1, 0)
    assert model.recommend_batch([[3]], 10**12).rows.shape == (1, N_ITEMS)


@pytest.mark.parametrize("companions", [0, 10])
def test_unseen_words_count_if_they_have_subwords(planted, companions):
    model = small(subwords=(3, 4), epochs=2, companions=companions).fit(planted)
    found = model.recommend_batch([["g1w33"], ["?"]], 3, missing="empty").keys.tolist()
    assert found == [list(chances(model, "g1w33"))[:3], [None] * 3]


def test_a_model_from_fasttexts_file_still_knows_what_is_popular(tmp_path):
    model = fe.Word2Vec(vector_size=8, sample=0, epochs=1, threads=1)
    model.fit([list(map(str, basket)) for basket in TRAINING])
    model.export(tmp_path / "model.bin", "fasttext")
    read = fe.Word2Vec.read(tmp_path / "model.bin")
    expected = {item: chance for item, chance in read.predict_word("3", None) if item != "3"}
    assert chances(read, "3") == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("method", ["probability", "dot"])
def test_among_leaves_the_scores_as_they_are(model, method):
    stock = [3, 4, 9, 77, 140]
    expected = [pair for pair in model.recommend(3, 999, method=method) if pair[0] in stock]
    forms = [*stock, -5], iter(stock), np.array(stock), frozenset(stock), fe.Vocabulary(stock)
    for form in (*forms, model.vectors_.subset(stock)):
        assert model.recommend(3, method=method, among=form) == expected
    assert model.recommend(3, method=method, among=[]) == []


def test_only_an_immutable_among_is_remembered(model, monkeypatch):
    fixed, changing = fe.Vocabulary([4, 5]), {4, 5}
    assert chances(model, 3, among=fixed, exclude=4).keys() == {5}
    assert chances(model, 3, among=changing).keys() == {4, 5}
    changing.remove(4)
    assert chances(model, 3, among=changing).keys() == {5}
    for item in range(10, 30):  # each may get the id of the one before
        assert chances(model, 3, among=frozenset([item])).keys() == {item}
    monkeypatch.delattr(catalogue, "find_keys")
    assert chances(model, 3, among=fixed).keys() == {4, 5}


def test_nothing_outlives_its_fit():
    model, stock = small(epochs=1).fit(TRAINING), frozenset([4, 999])
    assert chances(model, 3, among=stock).keys() == {4}
    vectors = weakref.ref(model.vectors_)
    model.partial_fit([[3, 999]] * 5)
    assert chances(model, 3, among=stock).keys() == {4, 999}
    gc.collect()
    assert vectors() is None


def test_a_matrix_trains_and_asks_as_lists_do(model):
    lists = [sorted(basket) for basket in TRAINING]
    trained = small().fit(matrix_of(lists))
    assert trained.vocabulary_.counts.sum() == sum(map(len, lists))
    assert trained.evaluate_baskets(TESTS).hit_rate > 0.9 * model.evaluate_baskets(TESTS).hit_rate
    assert len(trained.partial_fit(matrix_of(TESTS)).history_) == 12
    asked = [model.recommend_batch(form).scores for form in (TESTS, matrix_of(TESTS))]
    np.testing.assert_allclose(*asked, rtol=1e-4)
    with refused(ValueError, "word order", "for_baskets"):
        small(window=3).fit(matrix_of(lists))


def test_an_evaluation_counts_what_it_cannot_answer_as_missed(model):
    ranked = list(chances(model, [3, 41]))
    cases = [
        ([3, 41], ranked[0]),
        ([3, ranked[2], 41], ranked[2]),
        ([3, 41], ranked[10]),
        ([3, 41], -1),
        ([-1, -2], 3),
        ([3, 3], 3),
        ([], 3),
    ]
    baskets, hidden = zip(*cases, strict=True)
    score = model.evaluate_baskets(baskets, hidden=hidden)
    assert (score.total, score.answered, score.too_short, score.coverage) == (5, 3, 2, 0.6)
    assert (score.hit_rate, score.ndcg) == pytest.approx((2 / 5, (1 + 1 / 2) / 5))
    score = model.evaluate_baskets(baskets, hidden=hidden, among=ranked[1:])
    assert (score.total, score.answered) == (5, 2)
    assert score.ndcg == pytest.approx((1 / np.log2(3) + 1 / np.log2(11)) / 5)


def test_hidden_items_depend_only_on_the_seed_and_the_baskets(model):
    score = model.evaluate_baskets(TESTS, seed=1)
    assert score != model.evaluate_baskets(TESTS, seed=2)
    assert score == model.evaluate_baskets(matrix_of(TESTS), seed=1)
    assert score == model.evaluate_baskets([[*b[::-1], b[0]] for b in TESTS], seed=1)
    with_new_item = model.evaluate_baskets([[3, 4, 5, -1]] * 1000)
    assert with_new_item.coverage == pytest.approx(0.75, abs=0.05)


def test_options_for_baskets_yield_to_overrides():
    assert fe.Word2Vec.for_baskets(epochs=3).epochs == 3
    assert fe.Word2Vec.for_baskets(negative=9).loss == "negative"


@pytest.mark.parametrize(
    ("call", "mention"),
    [
        (lambda model: model.evaluate_baskets(TRAINING), "was trained on"),
        (lambda model: model.recommend(3, among=[-1]), "knows no item"),
        (lambda model: model.recommend(3, among=["4"]), "only because of its type"),
        (lambda model: model.evaluate_baskets([[3]], hidden=["4"]), "only because of its type"),
        (lambda model: model.recommend_batch(np.eye(9, dtype=int)), "sparse"),
    ],
)
def test_likely_mistakes_get_a_warning(model, call, mention):
    with pytest.warns(fe.FastembedWarning, match=mention):
        call(model)


def test_mistakes_are_refused(model, write):
    with refused(ValueError, "method", "probability"):
        model.recommend(3, method="cosine")
    with refused(KeyError, "none of"):
        chances(model, [-1])
    with refused(TypeError, "mask"):
        model.recommend(3, among=np.ones(N_ITEMS, bool))
    with refused(TypeError, "one basket"):
        model.recommend_batch([3, 4])
    with refused(TypeError, "int", "str"):
        model.recommend_batch([["3"]])
    with refused(ValueError, "from_baskets"):
        model.recommend_batch(write("order,product\n1,3\n", "rows.csv"))
    with refused(ValueError, "two different items"):
        model.evaluate_baskets([[3], [4, 4], []])
    with refused(ValueError, "hidden has 1 entries for 2 baskets"):
        model.evaluate_baskets([[3], [4]], hidden=[5])
    with refused(ValueError, "predict_word"):
        small(combine="concat", window=2, epochs=1).fit(TRAINING).recommend_batch(TESTS)


def test_a_list_among_the_items_is_refused(model):
    with refused(TypeError, "[31, 32]", "one key"):
        model.recommend_batch([[7]], exclude=[[31, 32]])
    with refused(TypeError, "one key"):
        model.evaluate_baskets([[7], [3]], hidden=[[1, 2], [4]])
    with pytest.warns(fe.FastembedWarning, match="no basket can be a hit"):
        model.evaluate_baskets([[7], [3]], hidden=[-1, -2])


def test_two_tables_need_not_both_have_an_item_that_is_text(model):
    def table(*items):
        return fe.Corpus.from_baskets({"b": [0] * len(items), "i": items}, basket="b", item="i")

    of_text = small(sample=0).fit(table(5, 6, "X"))
    assert of_text.recommend_batch(table(5, 6), 1).keys.tolist() == [["X"]]
    with refused(TypeError, "items are int", "'X'"):
        model.recommend_batch(table(5, "X"))
