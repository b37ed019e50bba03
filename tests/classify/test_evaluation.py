"""Evaluations against scikit-learn's metrics."""

import dataclasses
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn import metrics
from sklearn.calibration import calibration_curve

from fastembed.classify.metrics import evaluation_of

CLASSES = ["tea", "cake", "jam", "bolt"]


def matrix(rows, n_classes):
    """From a dict of columns and values for each row."""
    offsets = np.cumsum([0, *map(len, rows)])
    columns = np.array([column for row in rows for column in row], np.int32)
    values = np.array([value for row in rows for value in row.values()], np.float32)
    return csr_matrix((values, columns, offsets), (len(rows), n_classes))


def evaluate(truth, predicted, is_multi_label=False, classes=CLASSES):
    true = matrix([dict.fromkeys(row, 1) for row in truth], len(classes))
    return evaluation_of(classes, true, matrix(predicted, len(classes)), is_multi_label)


def confusions(evaluation):
    return {(row["label"], row["predicted"]): row["count"] for row in evaluation.confusion}


def noisy(n_classes, n_documents=2000):
    random = np.random.default_rng(0)
    true, probabilities = random.integers(n_classes, size=n_documents), random.random(n_documents)
    is_kept = random.random(n_documents) < probabilities
    predicted = np.where(is_kept, true, random.integers(n_classes, size=n_documents))
    rows = [{label: p} for label, p in zip(predicted, probabilities, strict=True)]
    classes = [f"c{number}" for number in range(n_classes)]
    return evaluate(true[:, None], rows, classes=classes), true, predicted, probabilities


def assert_agrees(evaluation, true, predicted):
    each = metrics.precision_recall_fscore_support(true, predicted)
    for name, expected in zip(["precision", "recall", "f1", "support"], each, strict=True):
        np.testing.assert_allclose(evaluation.table[name], expected)
    micro = metrics.precision_recall_fscore_support(true, predicted, average="micro")
    assert (evaluation.precision, evaluation.recall) == pytest.approx(micro[:2])
    assert evaluation.accuracy == pytest.approx(metrics.accuracy_score(true, predicted))
    assert evaluation.macro_f1 == pytest.approx(metrics.f1_score(true, predicted, average="macro"))


def test_one_label_each():
    evaluation, true, predicted, _ = noisy(7)
    assert_agrees(evaluation, true, predicted)
    square = metrics.confusion_matrix(true, predicted)
    assert confusions(evaluation) == {
        (f"c{row}", f"c{column}"): count for (row, column), count in np.ndenumerate(square) if count
    }
    assert (np.diff(evaluation.confusion["count"]) <= 0).all()


def test_several_labels_each():
    random = np.random.default_rng(1)
    true = random.random((500, 4)) < 0.3
    predicted = true ^ (random.random(true.shape) < 0.15)
    evaluation = evaluation_of(CLASSES, csr_matrix(true), csr_matrix(predicted * 0.8), True)
    assert_agrees(evaluation, true, predicted)
    expected = Counter()
    for own, given in zip(true, predicted, strict=True):
        right, missed, wrong = (
            np.array(CLASSES)[mask].tolist() for mask in (own & given, own & ~given, given & ~own)
        )
        expected.update((label, label) for label in right)
        if missed or wrong:
            expected.update((a, b) for a in missed or [None] for b in wrong or [None])
    assert confusions(evaluation) == expected
    assert evaluation.calibration_error == pytest.approx(abs(0.8 - evaluation.precision))


def test_calibration():
    evaluation, true, predicted, probabilities = noisy(3)
    right, mean = calibration_curve(true == predicted, probabilities, n_bins=10)
    counts, edges = np.histogram(probabilities, 10, (0, 1))
    table = evaluation.calibration
    np.testing.assert_allclose([table["low"], table["high"]], [edges[:-1], edges[1:]])
    np.testing.assert_array_equal(table["count"], counts)
    np.testing.assert_allclose(
        [table["mean_probability"], table["share_right"]], [mean, right], 1e-6
    )
    gap = np.average(abs(mean - right), weights=counts)
    assert evaluation.calibration_error == pytest.approx(gap, abs=1e-6)


def test_probabilities_at_the_ends_of_the_range():
    evaluation = evaluate([[0], [0], [0]], [{0: 0.0}, {0: 1.0}, {0: 1.00001}])
    assert evaluation.accuracy == 1
    assert evaluation.calibration["count"].tolist() == [1, *[0] * 8, 2]


def test_one_prediction_is_right_if_it_is_among_several_labels():
    evaluation = evaluate([[1, 0], [0, 1], [2]], [{1: 0.9}, {2: 0.6}, {}])
    assert (evaluation.accuracy, evaluation.precision, evaluation.recall) == (1 / 3, 1 / 2, 1 / 5)
    assert confusions(evaluation) == dict.fromkeys(
        [("cake", "cake"), ("tea", "jam"), ("cake", "jam"), ("jam", None)], 1
    )


def test_labels_that_do_not_occur_stay_out_of_the_mean():
    evaluation = evaluate([[0], [0], [1]], [{0: 0.9}, {2: 0.5}, {0: 0.5}])
    np.testing.assert_array_equal(evaluation.table["precision"], [0.5, np.nan, 0, np.nan])
    np.testing.assert_array_equal(evaluation.table["recall"], [0.5, 0, np.nan, np.nan])
    assert evaluation.macro_f1 == metrics.f1_score([0, 0, 1], [0, 2, 0], average="macro")
    assert "bolt" not in str(evaluation)


def test_no_documents():
    evaluation = evaluate([], [])
    assert np.isnan([evaluation.accuracy, evaluation.macro_f1, evaluation.calibration_error]).all()
    assert len(evaluation.confusion) == 0
    assert "accuracy" in str(evaluation)


def test_a_few_labels_are_printed_in_a_square():
    evaluation = evaluate([[0], [0], [1], [1]], [{0: 1}, {1: 0.5}, {1: 1}, {}])
    assert str(evaluation).split("\n\n")[1:] == [
        "label  precision  recall      f1  support\n"
        "tea       1.0000  0.5000  0.6667        2\n"
        "cake      0.5000  0.5000  0.5000        2",
        "true labels down, predictions across\n"
        "      tea  cake  (none)\n"
        "tea     1     1       .\n"
        "cake    .     1       1",
    ]


def test_long_labels_are_numbered_and_cannot_drive_a_terminal():
    text = str(evaluate([[0], [1]], [{1: 1}, {1: 1}], classes=["\x1b[2J", "a long label"]))
    assert text.splitlines()[-3:] == [
        "                 1  2",
        " 1 \\x1b[2J       .  1",
        " 2 a long label  .  1",
    ]


def test_very_many_labels():
    evaluation, true, predicted, _ = noisy(200_000, 50_000)  # a dense square would not fit
    assert evaluation.accuracy == (true == predicted).mean()
    assert evaluation.confusion["count"].sum() == 50_000
    text = str(evaluation)
    assert "commonest confusions" in text
    assert len(text.splitlines()) < 100


def test_it_is_frozen_and_can_be_pickled():
    evaluation = noisy(3)[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        evaluation.accuracy = 1
    assert str(pickle.loads(pickle.dumps(evaluation))) == str(evaluation)
