"""The classifier within scikit-learn's tools."""

import numpy as np
import pytest
from sklearn.base import is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from tests.classify.planted import classifier, planted, planted_sets

TEXTS, TOPICS = planted(150)
NAMES = np.array(["tea", "cake", "ale"])[TOPICS]


def test_folds_are_stratified_as_for_any_classifier():
    assert is_classifier(classifier())
    order = np.argsort(NAMES)
    assert cross_val_score(classifier(), np.array(TEXTS)[order], NAMES[order], cv=3).min() > 0.97


@pytest.mark.parametrize(
    ("n_topics", "scoring", "least"),
    [
        (2, "roc_auc", 0.99),
        (2, "neg_log_loss", -0.2),
        (3, "roc_auc_ovr", 0.99),
        (3, "neg_log_loss", -0.3),
        (3, "f1_macro", 0.97),
    ],
)
def test_named_scorers(n_topics, scoring, least):
    texts, topics = planted(150, n_topics)
    labels = np.array(["tea", "cake", "ale"])[topics]
    assert cross_val_score(classifier(), texts, labels, cv=3, scoring=scoring).min() > least


@pytest.mark.parametrize("scoring", [None, "f1_micro", "roc_auc"])
def test_scorers_of_several_labels(scoring):
    assert cross_val_score(classifier(), *planted_sets(600), cv=3, scoring=scoring).min() > 0.9


def test_probabilities_out_of_their_fold():
    probabilities = cross_val_predict(classifier(), TEXTS, NAMES, cv=3, method="predict_proba")
    assert np.mean(np.unique(NAMES)[probabilities.argmax(axis=1)] == NAMES) > 0.97


def test_a_grid_search_finds_that_pairs_are_needed():
    texts, labels = ["dog bites man", "man bites dog"] * 30, [0, 1] * 30
    search = GridSearchCV(classifier(), {"word_ngrams": [1, 2]}, cv=3).fit(texts, labels)
    assert (search.best_params_, search.best_score_) == ({"word_ngrams": 2}, 1)
    assert search.classes_.tolist() == search.predict(texts[:2]).tolist() == [0, 1]


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_voting(voting):
    bayes = make_pipeline(CountVectorizer(), MultinomialNB())
    voters = [("words", classifier()), ("letters", classifier(subwords=(2, 3))), ("bayes", bayes)]
    ensemble = VotingClassifier(voters, voting=voting).fit(TEXTS[:120], NAMES[:120])
    assert np.array_equal(ensemble.predict(TEXTS[120:]), NAMES[120:])


def test_scikit_learns_own_calibration():
    calibrated = CalibratedClassifierCV(classifier(), cv=2).fit(TEXTS[:120], NAMES[:120])
    assert np.array_equal(calibrated.predict(TEXTS[120:]), NAMES[120:])
