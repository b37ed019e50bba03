"""A document's vector from its words' vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..basics.arrays import Doubles, Floats, Longs
from ..basics.lazy import lazy
from ..basics.options import one_of
from ..corpus import Corpus, Key
from ..corpus.corpus import encoded_of
from ..corpus.counts import count_rows, smoothed_idf
from ..corpus.selection import document_runs
from ..corpus.vocabulary import counts_of, find_keys, keys_at
from ..runtime.machine import require_result_memory
from ..storage import Contents
from ..training.documents import Documents
from ..vectors import Vectors
from ..vectors.vectors import subwords_of

METHOD = one_of("mean", "idf", "sif")

_SIF_SMOOTHING = 1e-3


@dataclass(frozen=True, eq=False)
class Frequencies:
    """In how many of the training documents each word stood."""

    by_row: Longs
    n_documents: int

    @classmethod
    def of(
        cls, documents: Documents, rows: Longs, n_rows: int, earlier: "Frequencies | None" = None
    ) -> "Frequencies":
        by_row = np.zeros(n_rows, np.int64)
        by_row[rows[rows >= 0]] = documents.frequencies()[rows >= 0]
        if earlier is None:
            return cls(by_row, len(documents))
        by_row[: len(earlier.by_row)] += earlier.by_row
        return cls(by_row, len(documents) + earlier.n_documents)

    def store(self, contents: Contents) -> None:
        contents.tensors["document_frequencies"] = self.by_row
        contents.values["n_documents"] = self.n_documents

    @classmethod
    def from_contents(cls, contents: Contents, n_rows: int) -> "Frequencies":
        by_row = contents.tensor("document_frequencies", np.int64, n_rows)
        return cls(by_row, int(contents.values["n_documents"]))


@dataclass(frozen=True, eq=False)
class Pooler:
    vectors: Vectors
    frequencies: Frequencies

    def pool(self, corpus: Corpus, method: str, stop_words: frozenset[Key]) -> Floats:
        """A weighted mean over each document's tokens that have vectors, or zeros if none has."""
        METHOD.check("pooling", method)
        columns, unseen = self._columns(corpus, stop_words)
        known = columns >= 0
        weights = np.zeros(len(columns))
        weights[known] = self._weights(method, np.minimum(columns[known], len(self.vectors)))
        require_result_memory(len(corpus), self.vectors.vector_size)
        pooled = np.zeros((len(corpus), self.vectors.vector_size), np.float32)
        for run in document_runs(corpus.offsets):
            counts = count_rows(encoded_of(corpus), run)
            shares = _shares(counts, columns, len(self.vectors) + len(unseen), weights, method)
            pooled[run] = shares[:, : len(self.vectors)] @ self.vectors.matrix
            pooled[run] += shares[:, len(self.vectors) :] @ unseen
            if method == "sif":
                common = self._common_direction
                pooled[run] -= np.outer(np.einsum("ij,j->i", pooled[run], common), common)
        return pooled

    def _columns(self, corpus: Corpus, stop_words: frozenset[Key]) -> tuple[Longs, Floats]:
        """Each word's row or -1; and the vectors of unseen words, whose rows follow the model's."""
        rows = find_keys(self.vectors.vocabulary, corpus.vocabulary)
        subwords = subwords_of(self.vectors)
        if subwords is None:
            return rows, self.vectors.matrix[:0]
        words = sorted(set(keys_at(corpus.vocabulary, np.flatnonzero(rows < 0))) - stop_words)
        ids, (unseen, sizes) = find_keys(corpus.vocabulary, words), subwords.of_unseen(words)
        rows[ids] = np.where(sizes > 0, len(self.vectors) + np.arange(len(ids)), -1)
        return rows, unseen

    def _weights(self, method: str, rows: Longs) -> Doubles:
        """The row after the last stands for a word that training never met."""
        if method == "mean":
            return np.ones(len(rows))
        return (self._sif_weights if method == "sif" else self._idf_weights)[rows]

    @lazy
    def _sif_weights(self) -> Doubles:
        counts = np.append(counts_of(self.vectors.vocabulary), 0)
        return np.asarray(_SIF_SMOOTHING / (_SIF_SMOOTHING + counts / counts.sum()))

    @lazy
    def _idf_weights(self) -> Doubles:
        return smoothed_idf(np.append(self.frequencies.by_row, 0), self.frequencies.n_documents)

    @lazy
    def _common_direction(self) -> Floats:
        """That of the whole training corpus, taken as one document."""
        weights = self._weights("sif", np.arange(len(self.vectors)))
        total = np.einsum(
            "i,ij->j", weights * counts_of(self.vectors.vocabulary), self.vectors.matrix
        )
        return np.asarray(total / (np.linalg.norm(total) or 1), np.float32)


def _shares(counts: Any, columns: Longs, n_columns: int, weights: Doubles, method: str) -> Any:
    """Columns are in the model's order, so a document is summed alike in any batch."""
    from scipy import sparse

    entries = counts.tocoo()
    known = columns[entries.col] >= 0
    places, shape = (entries.row[known], columns[entries.col[known]]), (counts.shape[0], n_columns)
    amounts = entries.data[known]
    shares = sparse.csr_matrix((amounts * weights[entries.col[known]], places), shape)
    totals = np.bincount(places[0], amounts, shape[0]) if method == "sif" else shares.sum(axis=1)
    shares.data /= np.repeat(np.ravel(totals), np.diff(shares.indptr))
    return shares.astype(np.float32)
