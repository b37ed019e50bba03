"""What a model adds to the pooling of its vectors: in how many documents each word stood."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Doubles, Floats, Longs
from ..basics.lazy import lazy
from ..corpus import Key
from ..corpus.counts import smoothed_idf
from ..corpus.matching import Matched
from ..storage import Contents
from ..training.documents import Documents
from ..vectors import Vectors
from ..vectors.pooling import METHOD
from ..vectors.vectors import pooling_of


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

    def pool(
        self, documents: Matched, method: str, stop_words: frozenset[Key], threads: int | None
    ) -> Floats:
        METHOD.check("pooling", method)
        idf = self._idf_weights if method == "idf" else None
        return pooling_of(self.vectors).pool(documents, method, stop_words, threads, idf)

    @lazy
    def _idf_weights(self) -> Doubles:
        """The last is for a word that training never met."""
        return smoothed_idf(np.append(self.frequencies.by_row, 0), self.frequencies.n_documents)
