"""Drifting topics: their words at any time, and their place in the model file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles, Floats, Ids, Longs, TopicIds, offsets_of, positions_of
from ...basics.errors import warn
from ...basics.lazy import lazy
from ...corpus.corpus import origin_of
from ...corpus.encoding import Encoded
from ...corpus.metadata import Column
from ...corpus.selection import select_documents
from ...corpus.vocabulary import take_keys
from ...storage import Contents
from ..fitted import FittedTopics
from ..formula.variables import numbers_of
from ..report.captions import caption_of
from ..topics import Topics
from .smoothing import BACKOFF, weights_of
from .timeline import Timeline, times_of

_TIMES_SHOWN = 6


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedDynamic(FittedTopics):
    """Its `topics` are those of all times together."""

    assignments: TopicIds
    timeline: Timeline
    slices: Ids
    """By document."""
    backoff: float
    column: str
    """The name of the times in the corpus's metadata."""

    is_sampled = True

    @property
    def fit_arguments(self) -> dict[str, Any]:
        return {"times": self.column}

    def slices_of(self, column: Column, name: str) -> Ids:
        """Of further times. One outside the training span gets the first slice or the last."""
        known = self._training_times
        if known.is_ordered and numbers_of(known) is None:
            column = Column(column.values, known.levels, is_ordered=True)
        times, first, last = times_of(column, name), *self.timeline.times[[0, -1]]
        if (is_far := np.maximum(first - times, times - last) > last - first).any():
            warn(
                f"{name} has {column.values[is_far.argmax()]}, which is far from the training "
                f"times, {first:g} to {last:g}; the nearest of those is used, so check the unit"
            )
        return self.timeline.slices_of(times)

    def topics_in(self, slice_: int, words: Array | None = None) -> Topics:
        """For all words, or for only some, which they then number from 0."""
        overall, by_slice, priors = self.topics.word_counts, self._by_slice, self.topics.priors
        weights = weights_of(self.timeline.decay[slice_], self.backoff)
        scales = 1 / (weights @ self._totals + priors.eta * overall.shape[0])
        if words is not None:
            starts, stops = overall.indptr[words], overall.indptr[words + 1]
            overall, by_slice = overall[words], by_slice[:, positions_of(starts, stops - starts)]
        parts = (weights @ by_slice).astype(np.float32), overall.indices, overall.indptr
        return Topics.of_some_words(type(overall)(parts, overall.shape), priors, scales)

    def words_over_time(self, topic: int, topn: int) -> list[tuple[str, Longs]]:
        return [(caption, topics.top_words(topic, topn)) for caption, topics in self._shown]

    @property
    def _training_times(self) -> Column:
        return origin_of(self.corpus).metadata.column(self.column, "times")

    @lazy
    def _shown(self) -> list[tuple[str, Topics]]:
        last = len(self.timeline.times) - 1
        slices = np.unique(np.linspace(0, last, _TIMES_SHOWN).round().astype(int))
        times = self._training_times
        at_slices = times.take(np.array([np.argmax(self.slices == slice_) for slice_ in slices]))
        captions = [caption_of(value) or "" for value in at_slices.values.tolist()]
        return list(zip(captions, map(self.topics_in, slices), strict=True))

    @lazy
    def _totals(self) -> Doubles:
        """Tokens, by slices and topics."""
        topics, by_slice = self.topics.word_counts.indices, self._by_slice.tocsr()
        return np.array(
            [np.bincount(topics[row.indices], row.data, self.n_features) for row in by_slice]
        )

    @lazy
    def _by_slice(self) -> Any:
        """Slices by the entries of the overall counts, as a CSC matrix."""
        from scipy import sparse

        overall, corpus, n_topics = self.topics.word_counts, self.corpus, self.n_features
        words = np.repeat(np.arange(overall.shape[0]), np.diff(overall.indptr))
        cells, lengths = words * n_topics + overall.indices, np.diff(corpus.offsets)
        rows = []
        for slice_ in range(len(self.timeline.times)):
            documents = np.flatnonzero(self.slices == slice_)
            tokens = positions_of(corpus.offsets[documents], lengths[documents])
            keys = corpus.tokens[tokens].astype(np.int64) * n_topics + self.assignments[tokens]
            keys, counts = np.unique(keys, return_counts=True)
            rows.append((np.searchsorted(cells, keys).clip(max=len(cells) - 1), counts))
        entries, counts = map(np.concatenate, zip(*rows, strict=True))
        offsets = offsets_of(np.array([len(row) for row, _ in rows]))
        shape = len(rows), len(cells)
        return sparse.csr_matrix((counts.astype(float), entries, offsets), shape).tocsc()

    def store(self, contents: Contents) -> None:
        super().store(contents)
        self.timeline.store(contents)
        contents.tensors.update(assignments=self.assignments, slices=self.slices)
        contents.values.update(backoff=self.backoff, times_column=self.column)

    @classmethod
    def from_contents(cls, contents: Contents) -> "FittedDynamic":
        fit, timeline = FittedTopics.from_contents(contents), Timeline.from_contents(contents)
        BACKOFF.check("backoff", contents.values["backoff"])
        return cls(
            **vars(fit),
            assignments=contents.ids("assignments", np.uint16, fit.n_features, fit.corpus.n_tokens),
            timeline=timeline,
            slices=contents.ids("slices", np.int32, len(timeline.times), len(fit.corpus)),
            backoff=float(contents.values["backoff"]),
            column=str(contents.values["times_column"]),
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class TopicsInTime(Topics):
    """For new documents, each of which meets the topics of its own time."""

    fitted: FittedDynamic
    slices: Ids

    def infer(self, documents: Encoded, threads: int | None) -> Floats:
        shares = self.empty_shares(len(self.slices))
        for positions, topics, part in self._parts(documents):
            shares[positions] = topics.infer(part, threads)
        return shares

    def held_out_sums(self, documents: Encoded, threads: int | None) -> list[tuple[float, float]]:
        parts = self._parts(documents)
        return [sums for _, topics, part in parts for sums in topics.held_out_sums(part, threads)]

    def _parts(self, documents: Encoded) -> Iterator[tuple[Longs, Topics, Encoded]]:
        words = None
        if len(documents.tokens) < len(documents.vocabulary):  # a short text pays only for its own
            words, tokens = np.unique(documents.tokens, return_inverse=True)
            own = take_keys(documents.vocabulary, words)
            documents = replace(documents, tokens=tokens.astype(np.int32), vocabulary=own)
        for slice_ in np.unique(self.slices):
            positions = np.flatnonzero(self.slices == slice_)
            part = select_documents(documents, positions, keep_columns=True)
            yield positions, self.fitted.topics_in(slice_, words), part
