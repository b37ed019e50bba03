"""Labels that are legal, but not what was meant."""

import numpy as np
import pytest

import fastembed as fe
from tests.classify.planted import classifier, planted
from tests.helpers import refused

TEXTS, TOPICS = planted(210)
NAMES = [["cake", "tea", "jam"][topic] for topic in TOPICS]
LINES = [f"__label__{name} {text}" for name, text in zip(NAMES, TEXTS, strict=True)]


def told(mention):
    return pytest.warns(fe.FastembedWarning, match=mention)


@pytest.mark.parametrize(
    ("fitted", "scored"),
    [
        (NAMES, [f"__label__{name}" for name in NAMES]),
        (TOPICS, TOPICS.astype(str)),
        (TOPICS.astype(float), TOPICS.astype(str)),
        (TOPICS > 0, (TOPICS > 0).astype(int)),
    ],
    ids=["prefix", "text", "floats", "bools"],
)
def test_other_spellings_of_the_same_labels(fitted, scored):
    for first, second in [(fitted, scored), (scored, fitted)]:
        model = classifier().fit(TEXTS, first)
        assert model.score(TEXTS, second) == 1
        assert model.explain(TEXTS[0], second[0]) == model.explain(TEXTS[0], first[0])


def test_scoring_by_labels_that_the_model_lacks():
    model = classifier().fit(TEXTS, NAMES)
    with told(r"none of these labels: they are \[0, 1, 2\], but it knows \['cake'"):
        assert model.score(TEXTS, TOPICS) == 0
    with told("'Tea' counts as a mistake, since the model spells it 'tea'"):
        assert model.score(TEXTS[:2], ["cake", "Tea"]) == 0.5


def test_marks_in_a_file_are_never_words(write):
    path = write("\n".join(LINES))
    model, plain = classifier().fit(path, NAMES), classifier().fit(TEXTS, NAMES)
    assert model.vocabulary_ == plain.vocabulary_
    assert np.array_equal(model.transform(path), plain.transform(TEXTS))
    with told("marks, which in a list are read as words"):
        classifier().fit(LINES, NAMES)


def test_labels_that_do_not_recur():
    with refused(ValueError, "measurements"):
        classifier().fit(TEXTS, np.linspace(0, 1, len(TEXTS)))
    with told("check that X holds the texts and y their labels"):
        classifier().fit(NAMES, TEXTS)


def test_a_stray_second_label(write):
    with told("only 1 of 210 documents have several labels, first the one at position 2"):
        classifier().fit(write("\n".join([*LINES[:2], f"__label__x {LINES[2]}", *LINES[3:]])))


def test_a_batch_of_one_label():
    with told("all 70 documents of this batch have the label 'cake'"):
        classifier().fit(TEXTS, NAMES).partial_fit(TEXTS[::3], NAMES[::3])


def test_several_texts_are_not_the_tokens_of_one():
    with refused(TypeError, "a string or its tokens"):
        classifier().fit(TEXTS, NAMES).explain(TEXTS[:3])
