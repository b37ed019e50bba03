"""LSI's axes, and the training documents' places along them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Floats, Longs
from ...corpus import Corpus, Vocabulary
from ...corpus.corpus import store_corpus
from ...corpus.counts import count_rows
from ...corpus.encoding import Encoded
from ...corpus.selection import document_runs
from ...runtime.machine import require_result_memory
from ...runtime.threads import map_runs
from ...storage import Contents


@dataclass(frozen=True, eq=False)
class Space:
    axes: Floats
    """Words by topics."""
    singular_values: Doubles
    idf: Doubles | None

    def project(self, documents: Encoded, threads: int | None) -> Floats:
        shape = len(documents.offsets) - 1, self.axes.shape[1]
        require_result_memory(*shape)
        rows = np.empty(shape, np.float32)

        def project_run(run: slice) -> None:
            weights = weighted(count_rows(documents, run), self.idf)
            rows[run] = weights.astype(np.float32) @ self.axes

        map_runs(project_run, document_runs(documents.offsets), threads)
        return rows

    def store(self, contents: Contents) -> None:
        contents.tensors.update(axes=self.axes, singular_values=self.singular_values)
        if self.idf is not None:
            contents.tensors["idf"] = self.idf

    @classmethod
    def from_contents(
        cls, contents: Contents, n_words: int, n_topics: int, has_idf: bool
    ) -> "Space":
        return cls(
            contents.tensor("axes", np.float32, n_words, n_topics),
            contents.tensor("singular_values", np.float64, n_topics),
            contents.tensor("idf", np.float64, n_words) if has_idf else None,
        )


@dataclass(frozen=True, eq=False)
class FittedSpace:
    space: Space
    coordinates: Floats
    corpus: Corpus
    n_columns: int | None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.corpus.vocabulary

    @property
    def n_features(self) -> int:
        return len(self.space.singular_values)

    def top_word_ids(self, topic: int, topn: int) -> Longs:
        return np.argsort(-self.space.axes[:, topic], kind="stable")[:topn]

    def store(self, contents: Contents) -> None:
        store_corpus(self.corpus, contents)
        self.space.store(contents)
        contents.tensors["coordinates"] = self.coordinates
        contents.values["n_columns"] = self.n_columns


def weighted(counts: Any, idf: Doubles | None) -> Any:
    """Counts times idf, in rows of length one. This may overwrite `counts`."""
    matrix = counts.astype(np.float64, copy=False)
    if idf is not None:
        for run in document_runs(matrix.indptr):
            offsets = matrix.indptr[run.start : run.stop + 1]
            span, sizes = slice(offsets[0], offsets[-1]), np.diff(offsets)
            rows, weights = np.repeat(np.arange(len(sizes)), sizes), matrix.data[span]
            weights *= idf[matrix.indices[span]]
            weights /= np.sqrt(np.bincount(rows, np.square(weights)))[rows]
    return matrix
