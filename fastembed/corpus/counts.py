"""Between encoded documents and sparse matrices of counts."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._native.pairs import count_documents
from ..basics.arrays import Array, Doubles, Longs, offsets_of
from ..basics.errors import InputError, InputTypeError
from ..basics.sparse import is_sparse, require_well_formed, stacked
from ..runtime.machine import require_memory
from .bags import Bags
from .encoding import Encoded, count_words
from .selection import document_runs
from .spool import Spool, unload
from .vocabulary import Key, Vocabulary, packed_vocabulary, with_counts

_MIN_WEIGHT, MAX_WEIGHT = 1e-30, 1e20  # float32 must hold their sums and ratios
_SORTING_COST = 16  # of an entry, in columns that could be looked through instead


def encode_counts(counts: Any, keys: Iterable[Key] | None) -> Encoded:
    """Repeats each word by its count."""
    matrix = _checked_matrix(counts)
    values = matrix.data
    _refuse_entries(
        matrix,
        ~np.isfinite(values) | (values < 0) | (values != values.round()),
        "whole counts of 0 or more are needed; for tf-idf or other weights use VariationalLDA, "
        "PLSI or LSI, and Corpus.from_weights",
    )
    require_memory(int(4 * values.sum()), f"{values.sum():.3g} counted tokens", "check the counts")
    amounts = values.astype(np.int64)
    starts = offsets_of(amounts)
    with Spool(np.int32) as tokens:
        for run in document_runs(starts):
            tokens.append(np.repeat(matrix.indices[run], amounts[run]))
        return Encoded(tokens.finish(), starts[matrix.indptr], _columns(matrix, keys))


def encode_weights(weights: Any, keys: Iterable[Key] | None) -> Encoded:
    """Each entry above zero becomes one token."""
    matrix = _checked_matrix(weights)
    unfit = ~((matrix.data >= 0) & (matrix.data <= MAX_WEIGHT))
    _refuse_entries(matrix, unfit, f"weights must be numbers from 0 to {MAX_WEIGHT:g}")
    matrix.data[matrix.data < _MIN_WEIGHT] = 0
    matrix.eliminate_zeros()
    tokens, offsets = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int64)
    return Encoded(tokens, offsets, _columns(matrix, keys), matrix.data)


def _columns(matrix: Any, keys: Iterable[Key] | None) -> Vocabulary:
    n_words = matrix.shape[1]
    keys = _words_by_id(keys) if isinstance(keys, Mapping) else keys
    names = packed_vocabulary(np.arange(n_words), None) if keys is None else Vocabulary(keys)
    if len(names) != n_words:
        raise InputError(f"the vocabulary has {len(names):,} words for {n_words:,} columns")
    return with_counts(names, count_words(matrix.indices, matrix.data, n_words))


def _words_by_id(dictionary: Mapping[Any, Any]) -> list[Any]:
    """From gensim's `Dictionary`, or any mapping of ids to words or of words to ids."""
    pairs = list(dictionary.items())
    if all(isinstance(word, str) for word, _ in pairs):
        pairs = [(id, word) for word, id in pairs]
    words = dict(pairs)
    for id in [id for id in range(len(pairs)) if id not in words][:1]:
        raise InputError(
            f"the vocabulary has {len(pairs):,} words but none with the id {id}; ids must run "
            "from 0 without a gap, as they do after gensim's Dictionary.compactify()"
        )
    return [words[id] for id in range(len(pairs))]


def _refuse_entries(matrix: Any, unfit: Array, rule: str) -> None:
    for entry in np.flatnonzero(unfit)[:1]:
        row = np.searchsorted(matrix.indptr, entry, side="right") - 1
        raise InputError(
            f"row {row}, column {matrix.indices[entry]} holds {matrix.data[entry]:g}, but {rule}"
        )


def _checked_matrix(counts: Any) -> Any:
    from scipy import sparse

    if not is_sparse(counts):
        counts = np.ma.filled(counts, 0) if np.ma.is_masked(counts) else np.asarray(counts)
    if counts.ndim != 2 or counts.dtype.kind not in "biuf":
        raise InputTypeError(
            f"counts must be a 2-D matrix of numbers, not {counts.dtype}{counts.shape}"
        )
    if counts.shape[1] >= 2**31:
        raise InputError(f"counts can have at most 2,147,483,647 columns, not {counts.shape[1]:,}")
    require_memory(24 * sum(counts.shape), f"counts of shape {counts.shape}", "check that shape")
    require_well_formed(counts)
    matrix = sparse.csr_matrix(counts.astype(np.float64))  # a copy, which cannot overflow in a sum
    require_well_formed(matrix)
    matrix.sum_duplicates()
    return matrix


def smoothed_idf(frequencies: Longs, n_documents: int) -> Doubles:
    return np.asarray(1 + np.log((1 + n_documents) / (1 + frequencies)))


def document_frequencies(encoded: Encoded) -> Longs:
    """In how many documents each word occurs."""
    latest, frequencies = np.zeros((2, len(encoded.vocabulary)), np.int64)
    for run in document_runs(encoded.offsets, 2**22):
        count_documents(encoded.tokens, encoded.offsets, run.start, run.stop, latest, frequencies)
        unload(encoded.tokens)
    return np.array(frequencies)


def count_matrix(encoded: Encoded, dtype: DTypeLike | None = None) -> Any:
    """Documents by words, in CSR form."""
    runs = list(document_runs(encoded.offsets)) or [slice(0, 0)]
    return stacked([count_rows(encoded, run, dtype) for run in runs])


def count_rows(encoded: Encoded, documents: slice, dtype: DTypeLike | None = None) -> Any:
    counts = Bags.of(encoded, documents).matrix(len(encoded.vocabulary))
    dtype = dtype or (np.int64 if encoded.weights is None else np.float64)
    counts.data = counts.data.astype(dtype, copy=False)
    return counts


def without_empty_columns(matrix: Any) -> tuple[Longs, Any]:
    """The columns of a CSR matrix that have entries, and the matrix of those alone."""
    if _SORTING_COST * matrix.nnz < matrix.shape[1]:
        present, columns = np.unique(matrix.indices.astype(np.int64), return_inverse=True)
    else:
        used = np.zeros(matrix.shape[1], bool)
        used[matrix.indices] = True
        present, columns = np.flatnonzero(used), np.cumsum(used)[matrix.indices] - 1
    shape = matrix.shape[0], len(present)
    return present, type(matrix)((matrix.data, columns, matrix.indptr), shape)
