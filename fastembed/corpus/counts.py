"""Between encoded documents and sparse matrices of counts."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._arrays import Longs, offsets_of
from .._errors import InputError, InputTypeError
from .._machine import require_memory
from .._native.pairs import count_documents
from .encoding import Encoded
from .selection import document_runs
from .spool import Spool, unload
from .vocabulary import Key, Vocabulary


def is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")  # whoever has such a matrix has imported it
    return bool(sparse and sparse.issparse(value))


def encode_counts(counts: Any, keys: Iterable[Key] | None) -> Encoded:
    """Repeats each word by its count."""
    matrix = _checked_counts(counts)
    n_words = matrix.shape[1]
    names = Vocabulary._of_packed(np.arange(n_words), None) if keys is None else Vocabulary(keys)
    if len(names) != n_words:
        raise InputError(f"the vocabulary has {len(names):,} words for {n_words:,} columns")
    amounts = matrix.data.astype(np.int64)
    totals = np.zeros(n_words, np.int64)
    np.add.at(totals, matrix.indices, amounts)
    starts = offsets_of(amounts)
    with Spool(np.int32) as tokens:
        for run in document_runs(starts):
            tokens.append(np.repeat(matrix.indices[run], amounts[run]))
        return Encoded(
            tokens.finish(), starts[matrix.indptr], names._take(np.arange(n_words), totals)
        )


def _checked_counts(counts: Any) -> Any:
    from scipy import sparse

    if not is_sparse(counts):
        counts = np.asarray(counts)
    if counts.ndim != 2 or counts.dtype.kind not in "biuf":
        raise InputTypeError(
            f"counts must be a 2-D matrix of numbers, not {counts.dtype}{counts.shape}"
        )
    if counts.shape[1] >= 2**31:
        raise InputError(f"counts can have at most 2,147,483,647 columns, not {counts.shape[1]:,}")
    require_memory(24 * sum(counts.shape), f"counts of shape {counts.shape}", "check that shape")
    matrix = sparse.csr_matrix(counts.astype(np.float64))  # a copy, which cannot overflow in a sum
    try:
        matrix.check_format()
    except ValueError as error:
        raise InputError(f"the sparse matrix is malformed: {error}") from None
    matrix.sum_duplicates()
    values = matrix.data
    unfit = ~np.isfinite(values) | (values < 0) | (values != values.round())
    for entry in np.flatnonzero(unfit)[:1]:
        row = np.searchsorted(matrix.indptr, entry, side="right") - 1
        raise InputError(
            f"row {row}, column {matrix.indices[entry]} holds {values[entry]:g}, but Gibbs "
            "sampling needs whole counts of 0 or more; pass raw counts, not tf-idf or other weights"
        )
    require_memory(int(4 * values.sum()), f"{values.sum():.3g} counted tokens", "check the counts")
    return matrix


def document_frequencies(encoded: Encoded) -> Longs:
    """In how many documents each word occurs."""
    latest, frequencies = np.zeros((2, len(encoded.vocabulary)), np.int64)
    for run in document_runs(encoded.offsets, 2**22):
        count_documents(encoded.tokens, encoded.offsets, run.start, run.stop, latest, frequencies)
        unload(encoded.tokens)
    return np.array(frequencies)


def count_matrix(encoded: Encoded) -> Any:
    """Documents by words, in CSR form."""
    from scipy import sparse

    parts = [count_rows(encoded, run) for run in document_runs(encoded.offsets)]
    return sparse.vstack(parts or [count_rows(encoded, slice(0, 0))], format="csr")


def count_rows(encoded: Encoded, documents: slice) -> Any:
    from scipy import sparse

    offsets = encoded.offsets[documents.start : documents.stop + 1]
    words = encoded.tokens[offsets[0] : offsets[-1]].copy()  # summing sorts them in place
    shape = len(offsets) - 1, len(encoded.vocabulary)
    counts = sparse.csr_matrix((np.ones(len(words), np.int64), words, offsets - offsets[0]), shape)
    counts.sum_duplicates()
    return counts
