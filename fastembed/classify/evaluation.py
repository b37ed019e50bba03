"""How well predicted labels agree with the true ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..basics.arrays import Array, Doubles, Longs
from ..files.table import Table
from ..files.terminal import escape_controls

_N_BINS = 10
_MOST_IN_SQUARE = 20  # labels
_SHOWN_LABELS, _SHOWN_CONFUSIONS = 50, 20
_LONGEST_HEADING = 8  # characters; above that, the square's columns are numbered
_NO_LABEL = "(none)"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """What `TextClassifier.evaluate` finds. Print it. A share of nothing is NaN.

    Attributes:
        n_documents: how many were evaluated.
        accuracy: the share of documents whose prediction is among their labels; for a
            multi-label model, the share whose set of labels is exactly right.
        precision: the share of all predicted labels that are true.
        recall: the share of all true labels that were predicted.
        macro_f1: the mean F1 of the labels that are true or predicted for some document.
        table: a row for each class, with its label, precision, recall, f1 and support.
        confusion: label, predicted and count, the commonest first. A document's missed labels
            are paired with its wrong predictions, or with None where it has only one kind.
        calibration: the predictions in ten bins of probability, with low, high, count,
            mean_probability and share_right.
        calibration_error: the gap between those last two, averaged over the predictions.
    """

    n_documents: int
    accuracy: float
    precision: float
    recall: float
    macro_f1: float
    table: Table
    confusion: Table
    calibration: Table
    calibration_error: float

    def __repr__(self) -> str:
        return f"<Evaluation of {self.n_documents:,} documents: accuracy {self.accuracy:.4f}>"

    def __str__(self) -> str:
        return "\n".join(evaluation_lines(self, _SHOWN_LABELS))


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


def evaluation_lines(evaluation: Evaluation, most_labels: int | None = None) -> list[str]:
    """For people to read. Labels that are neither true nor predicted are left out."""
    facts = {
        "documents": evaluation.n_documents,
        "accuracy": evaluation.accuracy,
        "precision": evaluation.precision,
        "recall": evaluation.recall,
        "macro F1": evaluation.macro_f1,
        "calibration error": evaluation.calibration_error,
    }
    rows = [row for row in evaluation.table if not np.isnan(row["f1"])]
    labels, rest = [row["label"] for row in rows], []
    if most_labels is not None and len(rows) > most_labels:
        rest = [f"({len(rows) - most_labels:,} rarer labels are in .table)"]
        rows = sorted(rows, key=lambda row: -row["support"])[:most_labels]
    scores = _aligned([evaluation.table.columns, *(row.values() for row in rows)])
    if len(labels) <= _MOST_IN_SQUARE:
        confusions = _square(evaluation.confusion, labels)
    else:
        confusions = _commonest(evaluation.confusion)
    return [*_aligned(facts.items()), "", *scores, *rest, "", *confusions]


def _square(confusion: Table, labels: list[Any]) -> list[str]:
    counts = {(row["label"], row["predicted"]): row["count"] for row in confusion}
    down, across = (labels + [None] * any(pair[side] is None for pair in counts) for side in (0, 1))
    names, headings = list(map(_shown, down)), list(map(_shown, across))
    if max(map(len, headings), default=0) > _LONGEST_HEADING:
        for place in range(len(labels)):
            names[place], headings[place] = f"{place + 1:>2} {names[place]}", str(place + 1)
    rows = (
        [name, *(counts.get((label, other), ".") for other in across)]
        for name, label in zip(names, down, strict=True)
    )
    return ["true labels down, predictions across", *_aligned([["", *headings], *rows])]


def _commonest(confusion: Table) -> list[str]:
    columns = [confusion[name] for name in confusion.columns]
    places = np.flatnonzero(columns[0] != columns[1])[:_SHOWN_CONFUSIONS]
    if not len(places):
        return ["no confusions"]
    rows = zip(*(column[places].tolist() for column in columns), strict=True)
    return ["commonest confusions", *_aligned([confusion.columns, *rows], n_left=2)]


def _aligned(rows: Iterable[Iterable[Any]], n_left: int = 1) -> list[str]:
    """The first columns hold names, and the others figures."""
    cells = [
        [_shown(cell) if place < n_left else _figure(cell) for place, cell in enumerate(row)]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if place < n_left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    ]


def _shown(label: Any) -> str:
    return _NO_LABEL if label is None else escape_controls(str(label))


def _figure(value: Any) -> str:
    if isinstance(value, float):
        return "-" if np.isnan(value) else f"{value:.4f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
