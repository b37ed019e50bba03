"""Fitted topics of which each document has one, though it may be unsure which."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Floats
from ...basics.lazy import lazy
from ...corpus.bags import Bags
from ...corpus.corpus import encoded_of
from ...corpus.counts import count_rows
from ...corpus.selection import select_documents
from ..fitted import FittedTopics
from ..topics import FoldIn, Topics


@dataclass(frozen=True, eq=False)
class ClusterTopics(Topics):
    sizes: Doubles
    """In documents."""

    @lazy
    def _log_excess(self) -> Any:
        """By how much log p(word | topic) exceeds that of a word that the topic lacks."""
        excess = self.word_counts.astype(np.float64)
        excess.data = np.log1p(excess.data / self.priors.eta)
        return excess

    def _fold_in(self) -> FoldIn:
        excess, eta = self._log_excess, self.priors.eta
        log_prior, log_least = np.log(self.sizes + self.priors.alpha), np.log(eta * self.scales)

        def fold(run: slice, observed: Bags, scored: Bags | None, shares: Floats) -> float:
            counts = observed.matrix(excess.shape[0])
            logs = (counts @ excess).toarray() + counts.sum(axis=1).A * log_least + log_prior
            weights = np.exp(logs - logs.max(axis=1, keepdims=True))
            shares[:] = weights = weights / weights.sum(axis=1, keepdims=True)
            if scored is None:
                return 0
            by_entry = weights.repeat(np.diff(scored.offsets), axis=0)
            return float(scored.amounts @ np.log((by_entry * self.of_words(scored.words)).sum(1)))

        return fold


@dataclass(frozen=True, eq=False)
class FittedClusters(FittedTopics):
    """A document's `document_counts` are its length, shared out by p(topic | document)."""

    @classmethod
    def of(cls, fit: FittedTopics) -> "FittedClusters":
        lengths = np.diff(fit.corpus.offsets).clip(min=1)
        sizes = fit.document_counts.T @ (1 / lengths)
        topics = ClusterTopics(fit.topics.word_counts, fit.topics.priors, sizes)
        return cls(**vars(replace(fit, topics=topics)))

    def _posterior(self, documents: slice) -> Doubles:
        """A document without words takes the topics' sizes."""
        assert isinstance(self.topics, ClusterTopics)
        counts = self.document_counts[documents].toarray().astype(np.float64)
        counts[~counts.any(axis=1)] = self.topics.sizes + self.topics.priors.alpha
        return np.asarray(counts)

    def draw_shares(self, documents: slice, generator: np.random.Generator) -> Doubles:
        weights = self._posterior(documents)
        return generator.multinomial(1, weights / weights.sum(axis=1, keepdims=True)).astype(float)

    def top_documents(self, topic: int, topn: int) -> list[tuple[int, float]]:
        """Many are certain. Of those, the ones whose words say most for the topic come first."""
        members = self._documents_by_topic[topic]
        documents = select_documents(encoded_of(self.corpus), members.indices, keep_columns=True)
        lifts = np.log(self.topics.probabilities(topic) / self.topics.word_shares)
        evidence = count_rows(documents, slice(0, members.nnz)).sign() @ lifts
        shares = (members.data / np.diff(documents.offsets)).round(6)
        best = np.lexsort([-evidence, -shares])[:topn]
        return list(zip(members.indices[best].tolist(), shares[best].tolist(), strict=True))
