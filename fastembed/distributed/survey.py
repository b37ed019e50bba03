"""What the driver knows of the corpus: counts, and no document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Longs, checksum
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.corpus import corpus_of, encoded_of
from ..corpus.counts import document_frequencies
from ..corpus.encoding import Encoded, rank_by_count
from ..corpus.origin import Origin
from ..corpus.tokenizers import TextRules
from ..corpus.vocabulary import counts_of, take_keys, with_counts
from ..training.checkpoint import corpus_checksum
from ..training.documents import Documents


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
            tuple(number for part in parts for number in part.checksums),
        )


@dataclass(frozen=True, eq=False)
class RemoteDocuments(Documents):
    """The workers' documents, as far as a survey tells."""

    survey: Survey
    rules: TextRules

    @property
    def corpus(self) -> Corpus:
        unused = with_counts(self.vocabulary, np.zeros(len(self.vocabulary), np.int64))
        encoded = Encoded(np.zeros(0, np.int32), np.zeros(1, np.int64), unused)
        return corpus_of(encoded, Origin("text", self.rules))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.survey.vocabulary

    def __len__(self) -> int:
        return self.survey.n_documents

    def frequencies(self) -> Longs:
        return self.survey.frequencies

    def longest(self) -> int:
        return self.survey.longest

    def typical_length(self) -> float:
        return self.survey.squared_lengths / self.survey.n_tokens

    def have_pairs(self, rows: Longs) -> bool:
        return self.survey.longest > 1

    def keep_words(self, ids: Longs) -> "RemoteDocuments":
        """Every document is taken to lose the same share of its tokens."""
        survey, vocabulary = self.survey, take_keys(self.vocabulary, ids)
        share = int(counts_of(vocabulary).sum()) / survey.n_tokens
        kept = replace(
            survey,
            vocabulary=vocabulary,
            frequencies=survey.frequencies[ids],
            squared_lengths=survey.squared_lengths * share**2,
        )
        return RemoteDocuments(kept, self.rules)

    def checksum(self) -> int:
        return checksum([np.array(self.survey.checksums)])
