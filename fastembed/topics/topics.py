"""Fitted topics: what they say about words, and about documents that they have not seen."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .._native.fold_in import BACKGROUND_COST, ENTRY_COST, Rows, fold_in
from ..basics.arrays import (
    LINE_FLOATS,
    Array,
    Doubles,
    Floats,
    Longs,
    offsets_of,
    padded_vector,
    runs_of,
)
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..basics.sparse import column_sums, transposed
from ..corpus.bags import Bags
from ..corpus.counts import count_rows
from ..corpus.encoding import Encoded
from ..corpus.selection import document_runs
from ..runtime.machine import current_isa, require_memory, require_result_memory
from ..runtime.threads import map_runs
from .priors import Priors

_RUN_COST = 2**21  # of one native call, in tokens times topics

_Result = TypeVar("_Result")

FoldIn = Callable[[slice, Bags, Bags | None, Floats], float]
"""Takes a run of documents, their words to learn from, and any others to score. It fills in their
shares, and returns the log-probability of what it scored."""


@dataclass(frozen=True, eq=False)
class Topics:
    word_counts: Any
    """Words by topics, as a SciPy CSR matrix of float32."""
    priors: Priors

    @property
    def n_topics(self) -> int:
        return len(self.priors.alpha)

    @lazy
    def scales(self) -> Doubles:
        """p(word | topic) is the word's count plus eta, times the topic's scale."""
        counts = self.word_counts
        totals = column_sums(counts)
        return np.asarray(1 / (totals + self.priors.eta * counts.shape[0]), np.float64)

    @lazy
    def _for_kernel(self) -> tuple[Rows, Floats]:
        return _rows(Bags.of_matrix(self.word_counts)), padded_vector(self.scales)

    @classmethod
    def of_some_words(cls, word_counts: Any, priors: Priors, scales: Doubles) -> "Topics":
        """Enough to infer documents of those words. The scales are those of all words."""
        topics = cls(word_counts, priors)
        vars(topics).update(scales=scales)
        return topics

    def with_priors(self, priors: Priors) -> "Topics":
        """With another alpha but the same eta, and so with what was computed from the counts."""
        topics = Topics(self.word_counts, priors)
        vars(topics).update(scales=self.scales, _for_kernel=self._for_kernel)
        return topics

    @lazy
    def _by_topic(self) -> Any:
        return transposed(self.word_counts)

    @lazy
    def word_shares(self) -> Doubles:
        """p(word) over all topics."""
        counts = np.asarray(self.word_counts.sum(axis=1, dtype=np.float64))[:, 0]
        smoothed: Doubles = counts + self.priors.eta * self.n_topics
        smoothed /= smoothed.sum()
        return smoothed

    @property
    def have_words(self) -> Array:
        """By topic."""
        return np.asarray(np.diff(self._by_topic.indptr) > 0)

    def n_words_in(self, topic: int) -> int:
        return int(self._by_topic.indptr[topic + 1] - self._by_topic.indptr[topic])

    def probabilities(self, topic: int) -> Doubles:
        """p(word | topic) for every word."""
        row = np.full(len(self.word_shares), self.priors.eta)
        entries = slice(*self._by_topic.indptr[topic : topic + 2])
        row[self._by_topic.indices[entries]] += self._by_topic.data[entries]
        row *= self.scales[topic]
        return row

    def of_words(self, words: Array) -> Doubles:
        """p(word | topic), the given words by topics."""
        return np.asarray((self.word_counts[words].toarray() + self.priors.eta) * self.scales)

    def dense(self) -> Floats:
        """Topics by words."""
        shape = self.n_topics, len(self.word_shares)
        require_memory(4 * math.prod(shape), "topic_word_", "use top_words")
        matrix: Floats = self._by_topic.toarray()
        matrix += self.priors.eta
        matrix *= self.scales[:, None]
        return matrix

    def top_words(self, topic: int, topn: int, relevance: float = 1) -> Longs:
        """By Sievert and Shirley's (2014) relevance: log p(w | k) - (1 - weight) log p(w).

        Words that the topic has no token of follow all others. Of equals, the earlier word wins.
        """
        entries = slice(*self._by_topic.indptr[topic : topic + 2])
        words, counts = self._by_topic.indices[entries], self._by_topic.data[entries]
        scores = (counts.astype(np.float64) + self.priors.eta) / self.word_shares[words] ** (
            1 - relevance
        )
        if len(words) > topn > 0:
            contenders = scores >= np.partition(scores, -topn)[-topn]
            words, scores = words[contenders], scores[contenders]
        ranked = words[np.argsort(-scores, kind="stable")]
        if len(ranked) < topn:
            absent = np.setdiff1d(np.arange(min(topn, len(self.word_shares))), ranked)
            ranked = np.concatenate([ranked, absent])
        return np.asarray(ranked[:topn], np.int64)

    def empty_shares(self, n_documents: int) -> Floats:
        shape = n_documents, self.n_topics
        require_result_memory(*shape)
        return np.empty(shape, np.float32)

    def map_runs(
        self, function: Callable[[slice], _Result], documents: Encoded, threads: int | None
    ) -> list[_Result]:
        """For as many documents at a time as one native call can weigh every topic for."""
        _ = self.scales  # once, and on the thread that Ctrl-C can stop
        runs = document_runs(documents.offsets, max(64, _RUN_COST // (self.n_topics + 32)))
        return map_runs(function, runs, threads)

    def infer(self, documents: Encoded, threads: int | None) -> Floats:
        """p(topic | document) for documents in the topics' own vocabulary."""
        shares, fold = self.empty_shares(len(documents.offsets) - 1), self._fold_in()

        def infer_run(run: slice) -> None:
            fold(run, Bags.of(documents, run), None, shares[run])

        map_runs(infer_run, self._fold_in_runs(documents), threads)
        return shares

    def held_out_log_likelihood(self, documents: Encoded, threads: int | None) -> float:
        """Per scored token, by document completion.

        A document's tokens are sorted by word and split alternately: one half gives its topics, and
        the other is scored. So text and counts give the same result.
        """
        sums = self.held_out_sums(documents, threads)
        if not (n_scored := math.fsum(n for _, n in sums)):
            raise InputError(
                "no document has two known words (or weights that sum to more than 1), but a "
                "held-out score needs some to infer the topics from and others to score"
            )
        return math.fsum(total for total, _ in sums) / n_scored

    def held_out_sums(self, documents: Encoded, threads: int | None) -> list[tuple[float, float]]:
        """For each run of documents, its log-likelihood and how many tokens were scored."""
        fold = self._fold_in()

        def score_run(run: slice) -> tuple[float, float]:
            counts = count_rows(documents, run)
            scored = _every_other_token(counts)
            shares = self.empty_shares(counts.shape[0])
            parts = Bags.of_matrix(counts - scored), Bags.of_matrix(scored)
            return fold(run, *parts, shares), scored.sum()

        return map_runs(score_run, self._fold_in_runs(documents), threads)

    def _fold_in(self) -> FoldIn:
        isa, priors, (words, scales) = current_isa(), self.priors, self._for_kernel
        table = priors.padded

        def fold(run: slice, observed: Bags, scored: Bags | None, shares: Floats) -> float:
            parts = _rows(observed), None if scored is None else _rows(scored)
            alpha = table if priors.groups is None else table[priors.rows_of(run)]
            return fold_in(isa, words, alpha, scales, priors.eta, *parts, shares)

        return fold

    def _fold_in_runs(self, documents: Encoded) -> Iterator[slice]:
        """As many documents at a time as one native call should fold in, by list or by topic."""
        n_documents = len(documents.offsets) - 1
        if (
            n_documents
            and (len(documents.tokens) + n_documents) * (self.n_topics + 32) <= _RUN_COST
        ):
            yield slice(0, n_documents)
            return
        starts = self.word_counts.indptr
        for batch in document_runs(documents.offsets):
            offsets = documents.offsets[batch.start : batch.stop + 1]
            words = documents.tokens[offsets[0] : offsets[-1]]
            entries = offsets_of(starts[words + 1] - starts[words] + LINE_FLOATS)
            listed = np.diff(entries[offsets - offsets[0]])
            sparse = ENTRY_COST * listed + BACKGROUND_COST * self.n_topics
            dense = (np.diff(offsets) + 1) * (self.n_topics + 32)
            for run in runs_of(offsets_of(np.minimum(sparse, dense)), _RUN_COST):
                yield slice(batch.start + run.start, batch.start + run.stop)


def _every_other_token(counts: Any) -> Any:
    """With a row's amounts laid end to end, what of each lies in 1 to 2, 3 to 4, and so on."""
    # Only parity matters, and so one huge count cannot round the others away.
    pairs, rests = np.divmod(counts.data, 2)
    ends = np.append(0, np.cumsum(rests))
    starts = (ends[:-1] - np.repeat(ends[counts.indptr[:-1]], np.diff(counts.indptr))) % 2
    before, after = (x // 2 + (x % 2 - 1).clip(min=0) for x in (starts, starts + rests))
    scored = counts.copy()
    scored.data = (pairs + after - before).clip(0, counts.data)
    scored.data[scored.data < 1e-6] = 0  # the rounding of a row that sums to one
    scored.eliminate_zeros()
    return scored


def _rows(bags: Bags) -> Rows:
    return Rows(bags.offsets, bags.words, bags.amounts.astype(np.float32, copy=False))
