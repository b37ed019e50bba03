"""The size of a classifier, and the weights that its training starts from."""

import numpy as np

from ..basics.arrays import Floats, assign, padded_matrix, padded_vector, row_runs
from ..runtime.random import random_stream
from .features import Features
from .labels import Classes
from .network import Network
from .weights import Weights, stride_for, zero_rows

_USUAL_VECTOR_SIZE = 127  # which fills whole cache lines, with the mass
_MOST_DIRECT_WEIGHTS = 2**27
_MOST_NGRAMS = 2_000_000


def ngram_limits(max_ngrams: int | None, vector_size: int | None, n_labels: int) -> list[int]:
    """How many n-grams may have rows; and how many, if those of one document are among them."""
    if max_ngrams is not None:
        return [int(max_ngrams)] * 2
    row_bytes = 4 * stride_for(vector_size or min(n_labels, _USUAL_VECTOR_SIZE))
    return [min(_MOST_NGRAMS, megabytes * 2**20 // row_bytes) for megabytes in (256, 32)]


def hidden_size(vector_size: int | None, n_rows: int, n_labels: int) -> int | None:
    """None if a row is to have a weight for each label, which is the most accurate."""
    fits = n_labels <= _USUAL_VECTOR_SIZE or n_rows * n_labels <= _MOST_DIRECT_WEIGHTS
    return vector_size or (None if fits else _USUAL_VECTOR_SIZE)


def first_weights(
    features: Features, classes: Classes, size: int | None, n_dense: int, seed: int
) -> Weights:
    """Every document gets the labels' shares as its scores."""
    n_labels = len(classes.names)
    shares = (classes.counts + 0.5) / (features.n_documents + 1)
    weights = Weights(
        rows=zero_rows(len(features) + n_dense, size or n_labels),
        width=size or n_labels,
        outputs=_random_outputs(n_labels, size, seed) if size else None,
        biases=padded_vector(np.log(shares) if size else 2 * shares - 1),
        n_labels=n_labels,
    )
    masses = features.masses()
    for run in row_runs(weights.rows[: len(features)]):
        weights.masses[run] = masses[run]
    return weights


def grown_weights(earlier: Network, features: Features, classes: Classes, seed: int) -> Weights:
    """An earlier model's, with rows for new features and places for new labels."""
    old, places = earlier.weights, classes.places_of(earlier.classes)
    weights = first_weights(features, classes, None if old.outputs is None else old.width, 0, seed)
    weights.biases[places] = old.biases[: old.n_labels]
    if weights.outputs is not None:
        weights.outputs[places] = old.outputs
    old_parts = np.split(old.vectors, [len(earlier.vocabulary)])
    new_parts = np.split(weights.vectors, [len(features.vocabulary)])
    for source, target in zip(old_parts, new_parts, strict=True):
        columns = slice(None) if weights.width == old.width else places
        for run in row_runs(source):
            target[run, columns] = source[run]
    return weights


def _random_outputs(n_labels: int, size: int, seed: int) -> Floats:
    """Of about length one, and nearly at right angles."""
    outputs: Floats = padded_matrix(n_labels, size)
    assign(outputs, 0)
    generator = np.random.default_rng(random_stream(seed, 0))
    for run in row_runs(outputs):
        shape = run.stop - run.start, size
        outputs[run, :size] = generator.standard_normal(shape, np.float32) / np.sqrt(size)
    return outputs
