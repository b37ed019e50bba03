"""Measures how well predicted labels agree with the true ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..basics.arrays import Array, Doubles, Longs
from ..files.table import Table
from .evaluation import Evaluation

_N_BINS = 10


def evaluation_of(
    classes: Sequence[Any], truth: Any, predicted: Any, is_multi_label: bool
) -> Evaluation:
    """From CSR matrices of documents by classes.

    `truth` is nonzero at the true labels. `predicted` stores the probability of each prediction,
    which counts even if that is zero.
    """
    n_documents, n_classes = truth.shape
    labels = np.fromiter([*classes, None], object, n_classes + 1)
    true = truth.astype(bool)
    true.sum_duplicates()
    true.eliminate_zeros()
    true_rows, predicted_rows = _rows_of(true), _rows_of(predicted)
    true_cells = true_rows * n_classes + true.indices
    predicted_cells = predicted_rows * n_classes + predicted.indices
    is_right, is_found = np.isin(predicted_cells, true_cells), np.isin(true_cells, predicted_cells)

    n_right, n_predicted, support = (
        np.bincount(columns, minlength=n_classes)
        for columns in (predicted.indices[is_right], predicted.indices, true.indices)
    )
    f1 = _shares(2 * n_right, n_predicted + support)
    hits = np.bincount(predicted_rows[is_right], minlength=n_documents)
    if is_multi_label:
        is_solved = (hits == np.diff(true.indptr)) & (hits == np.diff(predicted.indptr))
    else:
        is_solved = hits > 0
    is_missed = ~is_found & ~is_solved[true_rows]
    missed = true_rows[is_missed], true.indices[is_missed]
    wrong = predicted_rows[~is_right], predicted.indices[~is_right]
    calibration, calibration_error = _calibration(predicted.data, is_right)
    return Evaluation(
        n_documents=n_documents,
        accuracy=float(_shares(is_solved.sum(), n_documents)),
        precision=float(_shares(n_right.sum(), n_predicted.sum())),
        recall=float(_shares(n_right.sum(), support.sum())),
        macro_f1=float(_shares(np.nansum(f1), np.count_nonzero(n_predicted + support))),
        table=Table(
            {
                "label": labels[:-1],
                "precision": _shares(n_right, n_predicted),
                "recall": _shares(n_right, support),
                "f1": f1,
                "support": support,
            }
        ),
        confusion=_confusion(labels, n_right, missed, wrong, n_documents),
        calibration=calibration,
        calibration_error=calibration_error,
    )


def _rows_of(matrix: Any) -> Longs:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _shares(parts: Any, wholes: Any) -> Doubles:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.true_divide(parts, wholes), np.float64)


def _confusion(
    labels: Array,
    n_right: Longs,
    missed: tuple[Longs, Array],
    wrong: tuple[Longs, Array],
    n_documents: int,
) -> Table:
    """Mistakes come as rows and columns. The last of the labels is None."""
    import scipy.sparse

    def matrix(rows: Longs, columns: Array, other_rows: Longs) -> Any:
        lacking = np.setdiff1d(other_rows, rows)
        places = np.append(rows, lacking), np.append(columns, np.full(len(lacking), len(n_right)))
        ones = np.ones(len(places[0]), np.int64)
        return scipy.sparse.csr_matrix((ones, places), (n_documents, len(labels)))

    pairs = (matrix(*missed, wrong[0]).T @ matrix(*wrong, missed[0])).tocoo()
    right = np.flatnonzero(n_right)
    true, predicted = np.append(right, pairs.row), np.append(right, pairs.col)
    counts = np.append(n_right[right], pairs.data)
    order = np.lexsort((predicted, true, -counts))
    return Table(
        {
            "label": labels[true[order]],
            "predicted": labels[predicted[order]],
            "count": counts[order],
        }
    )


def _calibration(probabilities: Array, is_right: Array) -> tuple[Table, float]:
    bins = np.clip(probabilities * _N_BINS, 0, _N_BINS - 1).astype(np.int64)
    counts = np.bincount(bins, minlength=_N_BINS)
    expected, right = (np.bincount(bins, each, _N_BINS) for each in (probabilities, is_right))
    edges = np.arange(_N_BINS + 1) / _N_BINS
    columns = {
        "low": edges[:-1],
        "high": edges[1:],
        "count": counts,
        "mean_probability": _shares(expected, counts),
        "share_right": _shares(right, counts),
    }
    return Table(columns), float(_shares(np.abs(expected - right).sum(), counts.sum()))
