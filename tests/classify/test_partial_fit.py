"""A classifier that goes on learning."""

import copy

import numpy as np
import pytest

from tests.classify.planted import (
    classifier,
    lists_of,
    planted,
    planted_sets,
    reloaded,
    texts_about,
)
from tests.helpers import refused

TEXTS, TOPICS = planted()
NEW_TEXTS, NEW_TOPICS = planted(150, seed=1)

both_layouts = pytest.mark.usefixtures("both_layouts")


def respelt(texts):
    return [text.replace("w", "x") for text in texts]


def test_the_first_call_is_a_fit():
    first, fitted = classifier().partial_fit(TEXTS, TOPICS), classifier().fit(TEXTS, TOPICS)
    assert np.array_equal(first.transform(NEW_TEXTS), fitted.transform(NEW_TEXTS))


@both_layouts
@pytest.mark.parametrize("subwords", [None, (4, 5)])
def test_new_words_join_the_old(subwords):
    model = classifier(subwords=subwords).fit(TEXTS, TOPICS)
    words = list(model.vocabulary_)
    model.partial_fit(respelt(TEXTS), TOPICS)
    assert list(model.vocabulary_)[: len(words)] == words
    assert model.score(respelt(NEW_TEXTS), NEW_TOPICS) == model.score(NEW_TEXTS, NEW_TOPICS) == 1


@both_layouts
def test_new_labels_take_their_place_in_the_order():
    model = classifier().fit(texts_about([1, 3, 5] * 80), [1, 3, 5] * 80)
    model.partial_fit(texts_about([0, 4, 3] * 80, seed=1), [0, 4, 3] * 80)
    assert model.classes_.tolist() == [0, 1, 3, 4, 5]
    assert model.score(texts_about([0, 1, 3, 4, 5] * 30, seed=2), [0, 1, 3, 4, 5] * 30) > 0.95


def test_new_labels_among_several():
    (texts, marks), (new_texts, new_marks) = planted_sets(900), planted_sets(100, seed=1)
    early = np.flatnonzero(marks[:, 0] == 0)
    model = classifier().fit([texts[i] for i in early], lists_of(marks[early]))
    model.partial_fit(texts, lists_of(marks))
    assert model.score(new_texts, lists_of(new_marks)) > 0.95


@pytest.mark.parametrize("classes", [[2, 0, 1], np.arange(3)], ids=["list", "array"])
def test_classes_let_the_first_batch_have_one_label(classes):
    model = classifier()
    with refused(ValueError, "two classes"):
        model.partial_fit(TEXTS[:1], TOPICS[:1])
    assert model.partial_fit(TEXTS[:1], TOPICS[:1], classes).classes_.tolist() == [0, 1, 2]
    for start in range(1, 121, 4):
        model.partial_fit(TEXTS[start : start + 4], TOPICS[start : start + 4])
    assert model.score(NEW_TEXTS, NEW_TOPICS) > 0.97


@both_layouts
@pytest.mark.parametrize("mmap", [False, True])
def test_a_loaded_model_goes_on_as_the_saved_one(tmp_path, mmap):
    options = {"subwords": (3, 4), "class_weight": {1: 2}}
    model = classifier(**options).fit(TEXTS, TOPICS)
    loaded = reloaded(model, tmp_path, mmap=mmap).set_params(threads=1)
    for each in (model, loaded):
        each.partial_fit(*planted(80, n_topics=4, seed=2))
    assert np.array_equal(loaded.transform(NEW_TEXTS), model.transform(NEW_TEXTS))


@both_layouts
def test_the_earlier_state_is_untouched():
    model = classifier().fit(TEXTS, TOPICS)
    learned, before = model._fitted().learned, model.transform(NEW_TEXTS)
    weights, counts = copy.deepcopy(learned.weights), learned.classes.counts.copy()
    frequencies = learned.features.frequencies.copy()
    model.partial_fit(TEXTS, (TOPICS + 1) % 3)
    assert not np.array_equal(model.transform(NEW_TEXTS), before)
    np.testing.assert_equal(vars(learned.weights), vars(weights))
    assert np.array_equal(learned.classes.counts, counts)
    assert np.array_equal(learned.features.frequencies, frequencies)


@pytest.mark.parametrize(
    ("changes", "labels", "builtin", "mention"),
    [
        ({"word_ngrams": 3}, TOPICS, ValueError, "only fit can change word_ngrams"),
        ({"subwords": (3, 4)}, TOPICS, ValueError, "only fit can change subwords"),
        ({}, [[0, 1]] * 300, ValueError, "one label for each document"),
        ({}, ["tea"] * 300, TypeError, "all text or all numbers"),
        ({}, TOPICS[:-1], ValueError, "299"),
    ],
)
def test_a_refusal_leaves_the_model_as_it_was(changes, labels, builtin, mention):
    model = classifier().fit(TEXTS, TOPICS)
    before = model.transform(NEW_TEXTS)
    with refused(builtin, mention):
        model.set_params(**changes).partial_fit(TEXTS, labels)
    assert np.array_equal(model.transform(NEW_TEXTS), before)


def test_a_quantized_model_cannot_go_on(tmp_path):
    smaller = classifier().fit(TEXTS, TOPICS).quantize()
    for model in (smaller, reloaded(smaller, tmp_path)):
        with refused(ValueError, "quantized"):
            model.partial_fit(TEXTS, TOPICS)
