"""Word2vec's losses, architectures and ways to run, on whole models."""

import numpy as np
import pytest

import fastembed as fe
from fastembed.embeddings.predictive.tree import Tree
from fastembed.training.plan import Threads
from tests.helpers import assert_groups_are_recovered, group_of, refused
from tests.helpers import small_word2vec as small


@pytest.mark.parametrize(
    "options", [{"threads": 4}, {"threads": 3, "deterministic": True}], ids=str
)
@pytest.mark.usefixtures("long_rounds")
def test_every_method_recovers_planted_groups(planted, method, options):
    model = small(**method, **options, epochs=10).fit(planted)
    assert_groups_are_recovered(model.vectors_)
    assert [epoch.tokens for epoch in model.history_] == [planted.n_tokens] * 10


@pytest.mark.parametrize("subwords", [None, (2, 4)])
def test_every_method_survives_its_file(planted, method, subwords, tmp_path):
    model = small(**method, epochs=1, subwords=subwords).fit(planted)
    model.save(tmp_path / "model")
    loaded = fe.load(tmp_path / "model", mmap=True)
    context = ["g0w1", "g0w2", None, "g0w3"]
    assert loaded.get_params() == model.get_params()
    assert loaded.predict_word(context) == model.predict_word(context)
    more = [other.partial_fit(planted).vectors_.matrix for other in (model, loaded)]
    assert np.array_equal(*more)


@pytest.mark.parametrize("subwords", [None, (2, 4)])
@pytest.mark.usefixtures("long_rounds")
def test_deterministic_threads_repeat_exactly(planted, method, subwords):
    options = method | {"deterministic": True, "threads": 5, "shuffle": True, "subwords": subwords}
    first, again, other = (small(**options, epochs=2, seed=s).fit(planted) for s in (1, 1, 2))
    assert np.array_equal(first.vectors_.matrix, again.vectors_.matrix)
    assert [e.loss for e in first.history_] == [e.loss for e in again.history_]
    assert not np.array_equal(first.vectors_.matrix, other.vectors_.matrix)


def test_deterministic_training_learns_as_much_on_many_threads():
    generator = np.random.default_rng(0)
    own, other = (generator.integers(200, size=(50_000, n)) for n in (1, 20))
    groups = np.where(generator.random(other.shape) < 0.7, other, own)
    corpus = fe.Corpus(groups * 20 + generator.integers(20, size=groups.shape))

    def purity(threads):
        vectors = small(deterministic=True, threads=threads, epochs=1).fit(corpus).vectors_
        words = np.array(list(vectors))
        nearest = vectors.most_similar_batch(words, topn=5).keys
        return np.mean(nearest // 20 == words[:, None] // 20)

    assert purity(64) > purity(1) - 0.02 > 0.3


def test_a_longer_deterministic_run_has_rounds_enough_for_more_threads(planted):
    def threads_and_rounds(epochs):
        model = small(deterministic=True, epochs=epochs)
        job = model._prepare(model._read_training(planted)).on_threads(Threads(64, False), None)
        return job.threads, epochs * planted.n_tokens / (job.threads * job._range_size)

    (few, _), (some, rounds), (most, _) = map(threads_and_rounds, (5, 5_000, 500_000))
    assert few == 1 < some < most == 64
    assert rounds >= 160 * np.log2(some)


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
@pytest.mark.parametrize("loss", ["negative", "hierarchical", "softmax"])
def test_predicted_probabilities_are_those_of_the_corpus(architecture, loss):
    followers = np.random.default_rng(0).choice(list("xyz"), 6000, p=[0.6, 0.3, 0.1])
    documents = [["a", word] for word in followers.tolist()]
    model = small(architecture=architecture, loss=loss, learning_rate=0.02).fit(documents)
    predicted = dict(model.predict_word("a", topn=None))
    assert sum(predicted.values()) == pytest.approx(1)
    if loss == "negative":  # which skips the noise that equals a word, and so only keeps the order
        assert list(predicted)[:3] == ["x", "y", "z"]
    else:
        assert [predicted[word] for word in "xyza"] == pytest.approx([0.6, 0.3, 0.1, 0], abs=0.03)


def test_softmax_follows_its_formula(planted):
    model = small(architecture="cbow", loss="softmax", epochs=1).fit(planted)
    hidden = model.vectors_[["g0w0", "g0w1"]].mean(axis=0)
    weights = np.exp(model.output_vectors_.matrix @ hidden + model.output_biases_)
    predicted = dict(model.predict_word(["g0w0", "unknown", "g0w1"], topn=None))
    expected = weights / weights.sum()
    np.testing.assert_allclose([predicted[word] for word in model.vocabulary_], expected, rtol=1e-4)


def test_only_concatenation_knows_the_order_of_the_context():
    documents = ["a up b", "b down a"] * 500
    model = small(architecture="cbow", combine="concat", window=1, loss="softmax").fit(documents)
    assert model.predict_word(["a", "b"])[0] == ("up", pytest.approx(1, abs=0.05))
    assert model.predict_word(["b", "a"])[0][0] == "down"
    assert model.predict_word([None, "down"])[0][0] == "b"
    with refused(ValueError, "2 places"):
        model.predict_word(["a"])
    model.set_params(combine="mean").fit(documents)
    assert model.predict_word(["a", "b"])[0][1] == pytest.approx(0.5, abs=0.1)


def test_softmax_warns_of_a_large_vocabulary():
    with pytest.warns(fe.FastembedWarning, match="6,000 words.*slow"):
        small(loss="softmax", vector_size=2, window=1, epochs=1).fit(np.arange(6000)[None])


def test_what_a_loss_lacks_is_named(planted):
    model = small(loss="hierarchical", epochs=1).fit(planted)
    with refused(AttributeError, "tree"):
        _ = model.output_vectors_
    with refused(AttributeError, "softmax"):
        _ = model.output_biases_
    with refused(KeyError, "'nothing'"):
        model.predict_word(["nothing"])
    with refused(ValueError, "two distinct words"):
        model.fit(["a a a"])


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ({"combine": "concat"}, "architecture='cbow'"),
        ({"architecture": "cbow", "combine": "concat", "window": None}, "window"),
        ({"subwords": (3, 6), "freeze": ["a"]}, "freeze"),
        ({"subwords": (6, 3)}, "subwords"),
        ({"freeze": "a"}, "freeze"),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, mention):
    with refused(ValueError, mention):
        small(**options).fit(["a b"])


def test_the_tree_is_huffmans():
    _, offsets = Tree.of(np.array([45, 13, 12, 16, 9, 5])).paths
    assert np.diff(offsets).tolist() == [1, 3, 3, 3, 4, 4]


def test_a_growing_tree_keeps_its_paths_and_stays_shallow():
    counts = np.array([50, 20, 5])
    tree = Tree.of(counts)
    for added in [1] * 200 + [2, 300]:
        earlier, counts = tree, np.append(counts, np.full(added, 5))
        tree = Tree.checked(earlier.grown(counts).children)
        branches = tree.paths[0]
        assert np.array_equal(
            branches[branches < earlier.children.size][: len(earlier.paths[0])], earlier.paths[0]
        )
    assert np.diff(tree.paths[1]).max() < 20
    scores = np.random.default_rng(0).normal(size=len(counts) - 1)
    assert np.exp(tree.log_probabilities(scores)).sum() == pytest.approx(1)


def test_a_fixed_window_always_reaches_its_end():
    documents = [["near", "a", "b", "far"]] * 3000

    def chance_of_far(**options):
        model = small(loss="softmax", window=3, learning_rate=0.02, **options).fit(documents)
        return dict(model.predict_word("near"))["far"]

    assert chance_of_far() == pytest.approx(1 / 6, abs=0.02)
    assert chance_of_far(fixed_window=True) == pytest.approx(1 / 3, abs=0.02)


def test_without_a_window_the_whole_basket_is_the_context():
    basket = list(range(40))
    model = small(window=None, loss="softmax", learning_rate=0.005, shuffle=True).fit(
        [basket] * 100
    )
    chances = dict(model.predict_word(0, topn=None))
    assert chances[39] == pytest.approx(chances[1], rel=0.2)
    with refused(ValueError, "window=None", "10,002"):
        model.fit([[1] * 10_002])


@pytest.mark.parametrize("loss", ["negative", "hierarchical", "softmax"])
def test_recommendations_leave_out_what_was_seen(planted, loss):
    model = small(window=None, shuffle=True, loss=loss).fit(planted)
    found = dict(model.recommend(["g1w0", "g1w1", "unknown"], topn=7, exclude="g1w2"))
    assert sorted(found) == [f"g1w{n}" for n in range(3, 10)]
    if loss == "negative":
        fit = model.output_vectors_["g1w3"] @ model.vectors_[["g1w0", "g1w1"]].mean(axis=0)
        assert found["g1w3"] == pytest.approx(fit, abs=1e-5)


def test_a_callback_queries_copies_and_stops_training(planted):
    seen = []

    def callback(model):
        seen.append(model)
        return len(model.history_) == 3 or model.vectors_.matrix  # only True stops

    model = small(callback=callback, epochs=50).fit(planted)
    assert [len(copy.history_) for copy in seen] == [1, 2, 3]
    assert len(model.history_) == 3
    assert not np.array_equal(seen[0].vectors_.matrix, seen[1].vectors_.matrix)
    assert np.array_equal(seen[2].transform(["g0w0"]), model.transform(["g0w0"]))
    assert group_of(seen[1].vectors_.most_similar("g2w0")[0][0]) == "g2"


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_many_threads_with_their_own_hot_rows_stay_sound(architecture):
    generator = np.random.default_rng(0)
    documents = generator.integers(10, size=(16_000, 20)) + np.arange(16_000)[:, None] % 6 * 10
    vectors = small(architecture=architecture, threads=32, epochs=2).fit(documents).vectors_
    nearest = vectors.most_similar_batch(vectors.vocabulary, topn=9).keys
    assert (nearest // 10 == np.array(list(vectors))[:, None] // 10).all()
    assert np.abs(vectors.matrix).max() < 10
