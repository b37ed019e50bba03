"""The result of evaluating a classifier, and how it is printed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..files.table import Table
from ..files.terminal import escape_controls

_MOST_IN_SQUARE = 20  # labels
_SHOWN_LABELS, _SHOWN_CONFUSIONS = 50, 20
_LONGEST_HEADING = 8  # characters; above that, the square's columns are numbered
_NO_LABEL = "(none)"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The result of `TextClassifier.evaluate`. Print it to see a summary.

    A share is NaN if there is nothing to take it of, such as the precision of a label that was
    never predicted.

    Attributes:
        n_documents: How many documents were evaluated.
        accuracy: The share of documents whose prediction is among their labels. For a
            multi-label model, it is the share whose set of labels is exactly right.
        precision: The share of all predicted labels that are true.
        recall: The share of all true labels that were predicted.
        macro_f1: The mean F1 of the labels that are true or predicted for some document.
        table: A `Table` with a row for each label, and the columns `label`, `precision`,
            `recall`, `f1` and `support` (how many documents have the label).
        confusion: A `Table` with the columns `label`, `predicted` and `count`, the commonest
            pair first. A document's missed labels are paired with its wrong predictions, or
            with None if it has only one of the two.
        calibration: A `Table` that sorts the predictions into ten ranges of probability, with
            the columns `low`, `high`, `count`, `mean_probability` and `share_right`.
        calibration_error: The gap between `mean_probability` and `share_right`, averaged over
            the predictions. Near zero, the probabilities can be taken at face value.

    >>> import fastembed as fe
    >>> classifier = fe.TextClassifier().fit(["good tea", "bad tea"] * 20, ["yes", "no"] * 20)
    >>> classifier.evaluate(["good cake", "bad cake"], ["yes", "yes"])
    <Evaluation of 2 documents: accuracy 0.5000>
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
