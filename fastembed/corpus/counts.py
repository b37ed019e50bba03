"""Between encoded documents and sparse matrices of counts."""

from typing import Any

import numpy as np

from .encoding import Encoded
from .selection import document_runs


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
