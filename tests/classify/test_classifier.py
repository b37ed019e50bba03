"""What the classifier learns from planted texts, and what it says of new ones."""

import numpy as np
import pytest
from scipy.special import logit, softmax

import fastembed as fe
from tests.classify.planted import (
    classifier,
    lists_of,
    overlapping,
    planted,
    planted_sets,
    reloaded,
    texts_about,
)
from tests.helpers import refused

TEXTS, TOPICS = planted()
NEW_TEXTS, NEW_TOPICS = planted(150, seed=1)

both_layouts = pytest.mark.usefixtures("both_layouts")


@pytest.fixture(scope="module")
def model():
    return classifier().fit(TEXTS, TOPICS)


@both_layouts
@pytest.mark.parametrize("threads", [1, 3])
def test_planted_topics_are_learned(threads):
    model = classifier(threads=threads).fit(TEXTS, TOPICS)
    probabilities = model.predict_proba(NEW_TEXTS)
    assert (
        model.score(NEW_TEXTS, NEW_TOPICS) == np.mean(model.predict(NEW_TEXTS) == NEW_TOPICS) == 1
    )
    assert np.array_equal(probabilities.argmax(axis=1), NEW_TOPICS)
    np.testing.assert_allclose(probabilities, softmax(model.transform(NEW_TEXTS), 1), atol=1e-6)
    assert model.history_[-1].loss < model.history_[0].loss / 2


def test_word_order_needs_pairs():
    order = np.arange(300) % 2
    phrases = np.array(["dog bites man", "man bites dog"])[order]
    texts = [f"{text} {phrase} today" for text, phrase in zip(TEXTS, phrases, strict=True)]
    for word_ngrams, lowest, highest in [(1, 0.3, 0.7), (2, 1, 1)]:
        model = classifier(word_ngrams=word_ngrams).fit(texts[:200], order[:200])
        assert lowest <= model.score(texts[200:], order[200:]) <= highest


def random_spellings(letters, marks, count, seed):
    """Each has its label's mark between random letters."""
    generator, labels = np.random.default_rng(seed), np.arange(count) % len(marks)
    sides = [["".join(side) for side in generator.choice(list(letters), (2, 5))] for _ in labels]
    return [marks[label].join(pair) for label, pair in zip(labels, sides, strict=True)], labels


@pytest.mark.parametrize(
    ("letters", "marks", "subwords"),
    [
        ("abcdefghijklm", ["tion", "ousy", "zyst"], (3, 5)),
        ("的一是不了人我在有他这中大来上国", ["茶道", "足球", "银行"], (1, 2)),
    ],
    ids=["unseen words", "unspaced script"],
)
def test_subwords_reach_words_that_training_never_saw(tmp_path, letters, marks, subwords):
    model = classifier(subwords=subwords).fit(*random_spellings(letters, marks, 300, seed=0))
    words, labels = random_spellings(letters, marks, 90, seed=1)
    assert not set(words) & set(model.vocabulary_)
    assert model.score(words, labels) == reloaded(model, tmp_path).score(words, labels) == 1


def test_texts_tokens_and_files_get_the_same_answers(write):
    model = classifier(subwords=(2, 4), word_ngrams=3, stop_words=["common1"]).fit(TEXTS, TOPICS)
    texts = [*NEW_TEXTS, "", "t0w1, Über-T1W2!", " ".join(NEW_TEXTS)]
    expected, corpus = model.predict_proba(texts), fe.Corpus(texts, tokenizer="words")
    for source in (np.array(texts), iter(texts), list(corpus), corpus, write("\n".join(texts))):
        np.testing.assert_allclose(model.predict_proba(source), expected, atol=1e-6)
    assert np.array_equal([model.predict_proba([text])[0] for text in texts], expected)
    assert np.array_equal(*model.predict_proba(["t0w1 common1 t0w2", "t0w1 t0w2"]))


def test_batches_on_threads_keep_their_order(model, monkeypatch):
    expected = model.top_labels(NEW_TEXTS, k=2)
    monkeypatch.setattr("fastembed.classify.batches._RUN_BYTES", 200)
    threaded = classifier().fit(TEXTS, TOPICS).set_params(threads=3)
    assert threaded.top_labels(NEW_TEXTS, k=2) == expected
    assert np.array_equal(threaded.predict(NEW_TEXTS), NEW_TOPICS)


@both_layouts
def test_several_labels_for_a_document():
    (texts, marks), (new_texts, new_marks) = planted_sets(800), planted_sets(200, seed=1)
    model = classifier().fit(texts, marks)
    assert np.mean(model.predict(new_texts) == new_marks) > 0.98
    assert np.array_equal(model.predict(new_texts), model.predict_proba(new_texts) >= 0.5)
    assert model.score(new_texts, new_marks) == np.mean(
        (model.predict(new_texts) == new_marks).all(1)
    )


@pytest.mark.parametrize("is_multi_label", [False, True])
def test_thousands_of_labels_get_sparse_rows(tmp_path, is_multi_label):
    generator, labels = np.random.default_rng(0), np.arange(18_000) % 3000
    words = 5 * labels[:, None] + generator.integers(5, size=(len(labels), 4))
    words = np.hstack([words, 15_000 + generator.integers(10**6, size=(len(labels), 2))])
    texts = [" ".join(f"w{n}" for n in row) for row in words.tolist()]
    y = [[label] for label in labels[1000:].tolist()] if is_multi_label else labels[1000:]
    model = classifier().fit(texts[1000:], y)
    best = [guesses[0][0] for guesses in reloaded(model, tmp_path).top_labels(texts[:1000])]
    assert np.mean(best == labels[:1000]) > 0.95
    assert (tmp_path / "model.safetensors").stat().st_size < 10e6  # dense rows take 460 MB


@both_layouts
def test_input_that_is_sorted_by_label_does_no_harm():
    shares = [0.25] * 4
    (texts, labels, _), (new_texts, new_labels, _) = (overlapping(2000, shares, s) for s in (0, 1))
    order = np.argsort(labels, kind="stable")
    mixed = classifier(epochs=1).fit(texts, labels)
    by_label = classifier(epochs=1)
    by_label.fit([texts[i] for i in order], labels[order])
    assert by_label.score(new_texts, new_labels) > mixed.score(new_texts, new_labels) - 0.03
    np.testing.assert_allclose(by_label.predict_proba(new_texts).mean(axis=0), shares, atol=0.06)


def calibration_error(probabilities, are_true):
    """The mean gap between what is said and what happens, over ten bins."""
    bins = (probabilities.ravel() * 9.999).astype(int)
    return np.abs(np.bincount(bins, (probabilities - are_true).ravel())).sum() / len(bins)


@both_layouts
@pytest.mark.parametrize("noise", [0.1, 0.4])
def test_confidence_follows_the_noise_in_the_labels(noise):
    generator, (texts, topics) = np.random.default_rng(0), planted(4000, n_topics=2)
    labels = topics ^ (generator.random(len(topics)) < noise)
    model = classifier().fit(texts[:3000], labels[:3000])
    probabilities = model.predict_proba(texts[3000:])
    are_right = np.where(probabilities.argmax(axis=1) == topics[3000:], 1 - noise, noise)
    assert probabilities.max(axis=1).mean() == pytest.approx(are_right.mean(), abs=0.07)


@both_layouts
@pytest.mark.parametrize("shares", [[0.95, 0.05], [0.7, 0.2, 0.07, 0.03]], ids=str)
def test_unequal_classes_are_calibrated(shares):
    (texts, labels, _), (new_texts, _, truth) = (
        overlapping(5000, shares),
        overlapping(2000, shares, 1),
    )
    probabilities = classifier().fit(texts, labels).predict_proba(new_texts)
    assert calibration_error(probabilities, truth) < 0.02


def test_a_rare_class_gets_its_share_of_the_probability():
    shares = [0.7, 0.2, 0.07, 0.03]
    (texts, labels, _), (new_texts, _, _) = overlapping(5000, shares), overlapping(2000, shares, 1)
    models = (classifier(seed=s).fit(texts, labels) for s in range(12))
    means = np.mean([model.predict_proba(new_texts) for model in models], axis=(0, 1))
    np.testing.assert_allclose(means, shares, rtol=0.35)


@both_layouts
def test_several_labels_are_calibrated():
    texts, marks = planted_sets(4000)
    noisy = marks ^ (np.random.default_rng(1).random(marks.shape) < 0.15)
    model = classifier().fit(texts[:3000], noisy[:3000])
    assert calibration_error(model.predict_proba(texts[3000:]), 0.15 + 0.7 * marks[3000:]) < 0.06


@pytest.mark.parametrize("names", [["ham", "spam"], [0, 7], [False, True], [0.5, 2.0]], ids=str)
def test_a_class_weight_multiplies_the_odds(tmp_path, names):
    texts, places, _ = overlapping(300, [0.8, 0.2])
    labels = [names[place] for place in places]
    plain = classifier().fit(texts[:200], labels[:200])
    weighted = classifier(class_weight={names[1]: 5}).fit(texts[:200], labels[:200])
    loaded = reloaded(weighted, tmp_path)

    def assert_odds_are_five_times(model):
        ours, theirs = (logit(m.predict_proba(texts[200:])[:, 1]) for m in (model, plain))
        np.testing.assert_allclose(ours - theirs, np.log(5), atol=1e-3)

    assert_odds_are_five_times(weighted)
    assert_odds_are_five_times(loaded)
    assert_odds_are_five_times(loaded.fit(texts[:200], labels[:200]))


def test_balanced_weights_find_the_rare_class():
    (texts, labels, _), (new_texts, truth, _) = (overlapping(3000, [0.93, 0.07], s) for s in (0, 1))
    plain, balanced = (
        classifier(class_weight=weight).fit(texts, labels).predict(new_texts) == truth
        for weight in (None, "balanced")
    )
    assert balanced[truth == 1].mean() > max(0.6, plain[truth == 1].mean() + 0.2)
    assert balanced[truth == 0].mean() > 0.6


@both_layouts
def test_word_vectors_reach_words_that_training_never_saw(tmp_path):
    generator = np.random.default_rng(0)
    words = [f"t{topic}{kind}{n}" for topic in range(3) for kind in "wx" for n in range(10)]
    matrix = generator.normal(size=(3, 12)).repeat(20, axis=0) + generator.normal(0, 0.3, (60, 12))
    unseen = [text.replace("w", "x") for text in NEW_TEXTS]
    model = classifier()
    assert model.fit(TEXTS, TOPICS).score(unseen, NEW_TOPICS) < 0.5
    model.set_params(initial_vectors=fe.Vectors(words, matrix)).fit(TEXTS, TOPICS)
    assert model.score(NEW_TEXTS, NEW_TOPICS) == 1
    assert model.score(unseen, NEW_TOPICS) > 0.9
    assert np.array_equal(reloaded(model, tmp_path).transform(unseen), model.transform(unseen))


def test_rare_words_can_be_left_out():
    model = classifier(min_count=2).fit([*TEXTS, "once once", "twice", "twice"], [*TOPICS, 0, 1, 2])
    assert ("once" in model.vocabulary_, "twice" in model.vocabulary_) == (False, True)
    assert model.score(NEW_TEXTS, NEW_TOPICS) == 1


@pytest.mark.parametrize(
    ("k", "threshold"), [(1, 0), (2, 0), (9, 0), (None, 0.2), (2, 0.6), (1, 1)]
)
def test_top_labels_are_the_likeliest_of_predict_proba(k, threshold):
    texts, places, _ = overlapping(300, [0.4, 0.3, 0.2, 0.1])
    model = classifier().fit(texts[:250], np.array(list("dcba"))[places[:250]])
    rows = zip(
        model.top_labels(texts[250:], k, threshold), model.predict_proba(texts[250:]), strict=True
    )
    for guesses, probabilities in rows:
        ranked = sorted(zip("abcd", probabilities.tolist(), strict=True), key=lambda x: -x[1])
        assert guesses == [guess for guess in ranked if guess[1] >= threshold][:k]


def test_numpys_numbers_serve_as_limits(model):
    assert model.top_labels(TEXTS, np.int64(2), np.float32(0.25)) == model.top_labels(
        TEXTS, 2, 0.25
    )


def test_no_documents_get_no_answers(model):
    assert model.predict([]).shape == (0,)
    assert model.predict_proba([]).shape == (0, 3)
    assert model.top_labels([]) == []


def test_explain_finds_the_telling_words(model):
    text = "common3 T1W4, common8 t1w2 never t2w5 t1w7"
    effects = dict(model.explain(text))
    assert set(list(effects)[:4]) == {"t1w4", "t1w2", "t1w7", "t2w5"}
    assert effects["t1w4"] > 0 > effects["t2w5"]
    assert model.explain(text, label=1, topn=2) == list(effects.items())[:2]
    assert dict(model.explain(text, label=2))["t2w5"] > 0
    assert model.explain("") == []


@pytest.mark.parametrize("is_multi_label", [False, True])
def test_an_effect_is_the_fall_in_log_odds_without_the_word(is_multi_label):
    labels = lists_of(np.eye(3)[TOPICS]) if is_multi_label else TOPICS
    model = classifier(subwords=(3, 4)).fit(TEXTS, labels)
    tokens = texts_about([[0, 1]])[0].split() * 2
    effects = model.explain(tokens, label=0, topn=None)
    assert sorted(word for word, _ in effects) == sorted(set(tokens))
    shorter = [[token for token in tokens if token != word] for word, _ in effects]
    whole, *without = logit(model.predict_proba([tokens, *shorter])[:, 0].astype(float))
    np.testing.assert_allclose([x for _, x in effects], whole - np.array(without), atol=1e-3)


def test_questions_that_have_no_answer(model):
    with refused(ValueError, "k "):
        model.top_labels(TEXTS, k=0)
    with refused(ValueError, "threshold"):
        model.top_labels(TEXTS, threshold=1.5)
    with refused(KeyError, "'sport'", "[0, 1, 2]"):
        model.explain("t0w1", label="sport")
    with refused(TypeError, "text must be a string"):
        model.explain(7)


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ({"word_ngrams": 33}, "word_ngrams"),
        ({"subwords": (5, 3)}, "subwords"),
        ({"subwords": (3, 65)}, "subwords"),
        ({"class_weight": "equal"}, "class_weight"),
        ({"class_weight": {0: 0}}, "class_weight"),
        ({"class_weight": {"sport": 2}}, "'sport', which is not among the labels"),
        ({"min_count": 1000}, "min_count=1,000"),
        ({"initial_vectors": fe.Vectors(["other"], [[1, 2]])}, "none of the documents' words"),
    ],
)
def test_options_that_cannot_work(options, mention):
    with refused(Exception, mention):
        classifier(**options).fit(TEXTS, TOPICS)


@both_layouts
def test_one_tag_that_only_some_documents_have():
    tags = [["tea"] if topic == 1 else [] for topic in TOPICS]
    predicted = classifier().fit(TEXTS, tags).predict(NEW_TEXTS)
    assert [bool(labels) for labels in predicted] == list(NEW_TOPICS == 1)


def test_balanced_weights_give_a_rare_tag_even_odds():
    texts, marks = planted_sets(300)
    plain, balanced = (classifier(class_weight=w).fit(texts, marks) for w in (None, "balanced"))
    gains = balanced.transform(texts[:1]) - plain.transform(texts[:1])
    np.testing.assert_allclose(gains[0], -logit(marks.mean(axis=0)), atol=1e-5)


def test_balanced_weights_do_nothing_for_a_label_without_documents():
    model = classifier(class_weight="balanced").partial_fit(TEXTS, TOPICS, classes=[7])
    assert model.predict(["unknown"]) != 7


def test_the_columns_of_transform_are_named_by_the_labels(model):
    assert model.get_feature_names_out().tolist() == ["0", "1", "2"]
