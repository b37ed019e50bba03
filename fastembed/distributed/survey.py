"""What the driver knows of the corpus: counts, and no document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Longs
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.corpus import encoded_of
from ..corpus.counts import document_frequencies
from ..corpus.encoding import rank_by_count
from ..corpus.vocabulary import counts_of, take_keys
from ..models.checkpoint import corpus_checksum


@dataclass(frozen=True, eq=False)
class Survey:
    vocabulary: Vocabulary
    frequencies: Longs
    """In how many documents each word stands."""
    n_documents: int
    longest: int
    squared_lengths: float
    checksums: tuple[int, ...]
    """Of each share."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Survey":
        lengths = np.diff(corpus.offsets)
        return cls(
            corpus.vocabulary,
            document_frequencies(encoded_of(corpus)),
            len(corpus),
            int(lengths.max(initial=0)),
            float(np.square(lengths, dtype=np.float64).sum()),
            (corpus_checksum(corpus),),
        )

    @property
    def n_tokens(self) -> int:
        return int(counts_of(self.vocabulary).sum())

    @classmethod
    def joined(cls, parts: Sequence["Survey"]) -> "Survey":
        """Words are in order of falling count, as in a `Corpus`."""
        ids: dict[Key, int] = {}
        places = [[ids.setdefault(word, len(ids)) for word in part.vocabulary] for part in parts]
        counts, frequencies = np.zeros((2, len(ids)), np.int64)
        for part, own in zip(parts, places, strict=True):
            counts[own] += counts_of(part.vocabulary)
            frequencies[own] += part.frequencies
        order, _ = rank_by_count(counts)
        return cls(
            take_keys(Vocabulary(list(ids), counts), order),
            frequencies[order],
            sum(part.n_documents for part in parts),
            max(part.longest for part in parts),
            sum(part.squared_lengths for part in parts),
            tuple(mark for part in parts for mark in part.checksums),
        )
