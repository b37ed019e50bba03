"""The size of a classifier, and the weights that its training starts from."""

from typing import Any

import numpy as np

from ..basics.arrays import offsets_of, padded_vector, row_runs, runs_of
from ..basics.sparse import largest_in_rows, product, stacked, transposed
from .classes import Classes
from .examples import Examples
from .features import Features
from .labels import Labels
from .network import Network
from .sparse_weights import SparseWeights
from .weights import Weights, stride_for, zero_rows

MOST_DENSE_LABELS = 256

_MOST_NGRAMS = 2_000_000
_SPARSE_ROW_BYTES = 24  # of a rare n-gram
_MOST_ENTRIES = 32  # that one batch of texts gives a sparse row; more gain nothing
_NEARLY_ZERO = 1e-30  # SciPy would drop an entry of zero


def ngram_limits(max_ngrams: int | None, n_labels: int, is_sparse: bool) -> list[int]:
    """How many n-grams may have rows; and how many, if those of one document are among them."""
    if max_ngrams is not None:
        return [int(max_ngrams)] * 2
    row_bytes = _SPARSE_ROW_BYTES if is_sparse else 4 * stride_for(n_labels)
    return [min(_MOST_NGRAMS, megabytes * 2**20 // row_bytes) for megabytes in (256, 32)]


def dense_start(
    features: Features, classes: Classes, n_dense: int, earlier: Network | None
) -> Weights:
    """An earlier model's weights. Without those, the labels' shares decide every score."""
    n_labels, masses = len(classes.names), features.masses()
    weights = Weights(
        rows=zero_rows(len(features) + n_dense, n_labels),
        width=n_labels,
        outputs=None,
        biases=padded_vector(2 * (classes.counts + 0.5) / (features.n_documents + 1) - 1),
        n_labels=n_labels,
    )
    for run in row_runs(weights.rows[: len(features)]):
        weights.masses[run] = masses[run]
    if earlier and isinstance(old := earlier.weights, Weights):
        places = classes.places_of(earlier.classes)
        weights.biases[places] = old.biases[: old.n_labels]
        old_parts = np.split(old.vectors, [len(earlier.vocabulary)])
        new_parts = np.split(weights.vectors, [len(features.vocabulary)])
        for source, target in zip(old_parts, new_parts, strict=True):
            for run in row_runs(source):
                target[run, slice(None) if n_labels == old.n_labels else places] = source[run]
    return weights


def sparse_start(
    examples: Examples, labels: Labels, classes: Classes, earlier: Network | None
) -> SparseWeights:
    """An earlier model's greatest weights, and zeros where a feature often stands with a label."""
    features, n_labels = examples.features, len(classes.names)
    bags = stacked([examples.bags(run) for run in runs_of(examples.offsets, 2**21)])
    together = transposed(product(transposed(labels.matrix()), bags, 2**14))
    entries = largest_in_rows(together, _MOST_ENTRIES)
    entries.data[:] = _NEARLY_ZERO
    if earlier and isinstance(earlier.weights, SparseWeights):
        old = largest_in_rows(earlier.weights.matrix(), _MOST_ENTRIES)
        entries += _moved(old, earlier, features, classes)
    entries.data[entries.data == np.float32(_NEARLY_ZERO)] = 0
    return SparseWeights(
        offsets=entries.indptr.astype(np.int64),
        labels=entries.indices.astype(np.int32, copy=False),
        values=entries.data,
        masses=features.masses(),
        biases=padded_vector(np.full(n_labels, -1)),
        n_labels=n_labels,
    )


def _moved(old: Any, earlier: Network, features: Features, classes: Classes) -> Any:
    """An earlier model's matrix in the rows of these features and the columns of these classes."""
    n_old_words, lengths = len(earlier.vocabulary), np.zeros(len(features), np.int64)
    of_words, of_ngrams = np.split(np.diff(old.indptr), [n_old_words])
    lengths[:n_old_words] = of_words
    lengths[len(features.vocabulary) :][: len(of_ngrams)] = of_ngrams
    parts = old.data, classes.places_of(earlier.classes)[old.indices], offsets_of(lengths)
    return type(old)(parts, (len(features), len(classes.names)))
