"""A document's vector from its words' vectors."""

import numpy as np

from .._arrays import Floats
from ..corpus import Corpus
from ..corpus.counts import count_rows
from ..corpus.selection import document_runs
from ..vectors import Vectors


def mean_vectors(corpus: Corpus, vectors: Vectors) -> Floats:
    """The mean over each document's known tokens, or zeros if it has none."""
    from scipy import sparse

    rows = vectors.vocabulary._find(corpus.vocabulary)
    pooled = np.zeros((len(corpus), vectors.vector_size), np.float32)
    for run in document_runs(corpus.offsets):
        counts = count_rows(corpus._encoded, run).tocoo()
        known = rows[counts.col] >= 0
        documents, amounts = counts.row[known], counts.data[known]
        shares = (amounts / np.bincount(documents, amounts)[documents]).astype(np.float32)
        # Columns are the model's rows, so a document is summed in the same order in any batch.
        weights = sparse.csr_matrix(
            (shares, (documents, rows[counts.col[known]])), (counts.shape[0], len(vectors))
        )
        pooled[run] = weights @ vectors.matrix
    return pooled
