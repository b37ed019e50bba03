"""A network as plain arrays, which a caller may take out, change and give back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...basics.arrays import Array, Floats, Ids, read_only, row_runs
from ...basics.errors import InputError, InputTypeError
from ...corpus import Vocabulary
from ...corpus.vocabulary import counts_of
from ...vectors.matrices import floats_of
from ...vectors.subwords import NgramRule, Subwords
from ...vectors.vectors import subwords_of, vectors_of
from .fasttext import tree_of_fasttext
from .network import Network
from .ngrams import most_used_first, require_spellings
from .settings import Shape
from .tree import Tree

GivenWeights = Mapping[str, ArrayLike]


def weights_of(network: Network) -> dict[str, Array]:
    arrays = {
        "inputs": network.inputs,
        "outputs": network.outputs,
        "tree": network.tree.children if network.tree else None,
        "padding": network.padding,
        "places": network.places,
        "biases": network.biases,
        "documents": network.documents,
    }
    if subwords := subwords_of(network.vectors):
        arrays |= {"ngrams": floats_of(subwords.matrix), "buckets": subwords.buckets}
    return {name: read_only(array) for name, array in arrays.items() if array is not None}


def partial_network(
    shape: Shape, vocabulary: Vocabulary, given: GivenWeights, n_documents: int | None
) -> Network:
    """The given arrays, checked, for `Weights` to take over. They may lack their last rows."""
    _check_vocabulary(shape, vocabulary)
    if not isinstance(given, Mapping):
        raise InputTypeError(f"weights must be a dict of arrays, not {type(given).__name__}")
    unused, size, n_words = dict(given), shape.vector_size, len(vocabulary)

    def rows(name: str, most: int, width: int = size) -> Floats:
        matrix = _floats(name, unused.pop(name, np.empty((0, width))))
        if matrix.ndim != 2 or len(matrix) > most or matrix.shape[1] != width:
            raise InputError(
                f"{name!r} must have {width} columns and at most {most:,} rows, but its shape "
                f"is {matrix.shape}"
            )
        return matrix

    def whole(name: str, is_used: object, *sizes: int) -> Floats | None:
        if not (is_used and name in unused):
            return None
        if (array := _floats(name, unused.pop(name))).shape != sizes:
            raise InputError(f"{name!r} must have the shape {sizes}, not {array.shape}")
        return array

    tree = subwords = None
    if is_hierarchical := shape.loss == "hierarchical":
        tree = _tree(unused.pop("tree", None), vocabulary)
    if shape.ngrams and "ngrams" in unused:
        ngrams = rows("ngrams", shape.ngrams.n_buckets)
        buckets = unused.pop("buckets", None)
        subwords = Subwords(shape.ngrams, ngrams, _buckets(buckets, len(ngrams), shape.ngrams))
        subwords = subwords if buckets is None else most_used_first(subwords, vocabulary)
    start = Network(
        shape,
        vectors_of(Vocabulary([]), np.empty((0, size), np.float32), subwords),
        rows("inputs", n_words),
        rows("outputs", n_words - is_hierarchical, shape.n_places * size),
        padding=whole("padding", shape.is_padded, size),
        biases=whole("biases", shape.loss == "softmax", n_words),
        tree=tree,
        documents=None if n_documents is None else rows("documents", n_documents),
        places=whole("places", shape.n_weighted, shape.n_weighted, size),
    )
    for name in unused:
        raise InputError(f"with its options, this model has no use for the weights {name!r}")
    return start


def _check_vocabulary(shape: Shape, vocabulary: Vocabulary) -> None:
    if not isinstance(vocabulary, Vocabulary):
        raise InputTypeError(
            f"vocabulary must be a Vocabulary(words, counts), not {type(vocabulary).__name__}"
        )
    if not len(vocabulary) or vocabulary.counts is None:
        raise InputError("the vocabulary needs words, and their counts for subsampling and noise")
    if shape.ngrams:
        require_spellings(vocabulary)


def _floats(name: str, values: Any) -> Floats:
    """With no copy of what is float32 already."""
    if (array := np.asarray(values)).dtype.kind not in "fiu" or not array.ndim:
        raise InputTypeError(f"{name!r} must be an array of real numbers")
    with np.errstate(over="ignore"):
        floats = array.astype(np.float32, copy=False)
    if not all(np.isfinite(floats[run]).all() for run in row_runs(floats)):
        raise InputError(f"{name!r} must be finite in float32")
    return floats


def _tree(given: Any, vocabulary: Vocabulary) -> Tree | None:
    """By default fastText's where that can be, so that its format can hold the outputs."""
    if given is None:
        return tree_of_fasttext(counts_of(vocabulary))
    children = np.asarray(given)
    n_words = len(vocabulary)
    if children.dtype.kind != "i" or children.shape[1:] != (2,) or not 0 < len(children) < n_words:
        raise InputError(f"'tree' must have 1 to {n_words - 1:,} rows of two integers")
    tree = Tree(Tree.checked(children).children.astype(np.int32))
    _ = tree.paths  # which refuses a cycle
    return tree


def _buckets(given: Any, n_rows: int, rule: NgramRule) -> Ids:
    buckets = np.arange(rule.n_buckets) if given is None else np.asarray(given)
    if (
        buckets.dtype.kind not in "iu"
        or buckets.shape != (n_rows,)
        or not ((buckets >= 0) & (buckets < rule.n_buckets)).all()
        or np.bincount(buckets.astype(np.int64)).max(initial=0) > 1
    ):
        raise InputError(
            f"'ngrams' needs a row for each of the {rule.n_buckets:,} buckets, or else 'buckets', "
            "with a different one of them for each row"
        )
    return buckets.astype(np.int32)
