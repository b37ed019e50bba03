"""The state of the Gibbs sampler's Markov chain: each token's topic, and the counts of those."""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..._native.gibbs import GibbsKernel
from ...basics.arrays import Floats, Ids, Longs, TopicIds, offsets_of, padded_width, runs_of
from ...basics.errors import InputError
from ...corpus.encoding import Encoded
from ...corpus.spool import unload
from ...runtime.machine import current_isa, require_memory
from ...runtime.threads import Task, Workers
from ..polya import CountStatistics, Histogram
from ..priors import Priors
from .count_tables import DenseCounts, Packed, SparseCounts
from .label_priors import has_few_choices
from .layout import BEGIN, END, PART, Layout
from .word_parts import WordParts

MAX_TABLE_COUNT = 2**31 - 1

_RUN_TOKENS = 2**20  # counted in one call, for the sake of Ctrl-C
_PART_BYTES = 56  # for each topic: its totals, and what drawing its mass takes


class DrainedPart(NamedTuple):
    totals: Longs
    runs: tuple[Any, ...]
    """The counts of each run of its rows."""


class Chain:
    def __init__(
        self,
        corpus: Encoded,
        topics: TopicIds,
        n_topics: int,
        *,
        parts: WordParts,
        most_counts: Longs,
        n_document_parts: int,
        is_sparse: bool,
        workers: Workers,
    ) -> None:
        """`most_counts` bounds each word's count: its tokens here, and any added later."""
        self.n_topics, self.parts, self.lengths = n_topics, parts, np.diff(corpus.offsets)
        self._isa = _choose_isa(is_sparse)
        sizes = self.lengths, parts.by_row(most_counts)[: parts.n_private]
        _require_room(self.lengths, most_counts, n_topics, is_sparse)
        _require_room_for_parts(parts, n_topics)
        self.documents, self.words = (
            SparseCounts(most, n_topics) if is_sparse else DenseCounts(len(most), n_topics)
            for most in sizes
        )
        self.shared_words = DenseCounts(parts.n_shared, n_topics)
        for table in (self.documents, self.words, self.shared_words):
            workers.each(table.clear, table.runs())
        self._totals = np.zeros((len(parts), padded_width(n_topics)), np.int64)

        count_bytes = _document_bytes(self.lengths, n_topics, is_sparse)
        self.layout = Layout(corpus, parts, n_document_parts, n_topics, count_bytes)
        self.layout.arrange(topics, workers)
        workers.each(partial(self._count_tile, topics), self.layout.tiles)
        workers.run(map(self._count_part, reversed(range(len(parts) + 1))))
        unload(corpus.tokens)

    def totals(self) -> Longs:
        """The tokens of each topic, in a row for each part and for each shared word."""
        return np.vstack([self._totals[:, : self.n_topics], self.shared_words.counts])

    def pack_words(self, workers: Workers) -> Packed:
        """By row."""
        return Packed.joined([self.words.pack(workers), self.shared_words.pack(workers)])

    def document_statistics(self, workers: Workers, groups: Ids | None = None) -> CountStatistics:
        topics, counts, sizes = self.documents.pack(workers)
        if groups is None:
            return CountStatistics(Histogram.of(counts, topics), Histogram.of(self.lengths), 1)
        cells = np.repeat(groups.astype(np.int64) * self.n_topics, sizes) + topics
        return CountStatistics(Histogram.of(counts, cells), Histogram.of(self.lengths, groups), 1)

    def add_word_counts(self, counts: Any) -> None:
        """From a CSR matrix of words by topics."""
        by_row = counts[np.argsort(self.parts.rows)]
        for part, (first, last) in enumerate(pairwise([*self.parts.starts, counts.shape[0]])):
            self.add_to_part(part, Packed.of(by_row[first:last]))

    def add_to_part(self, part: int, entries: Packed) -> None:
        """Counts of no token here. The part after the last has the shared words."""
        if part == len(self.parts):
            self.shared_words.add(0, entries)
        else:
            self.words.add(self.parts.rows_of(part).start, entries)
            totals = np.bincount(entries.topics, entries.counts, self.n_topics)
            self._totals[part, : self.n_topics] += totals.astype(np.int64)

    def drain_part(self, part: int) -> DrainedPart:
        """Moves its words' counts out. It cannot be sampled until they are back."""
        totals, runs = self._totals[part].copy(), self.words.runs(self.parts.rows_of(part))
        self._totals[part] = 0
        return DrainedPart(totals, tuple(map(self.words.drain, runs)))

    def refill_part(self, part: int, drained: DrainedPart) -> None:
        """Adds what a chain with the same parts and room has drained."""
        self._totals[part] += drained.totals
        runs = self.words.runs(self.parts.rows_of(part))
        for run, counts in zip(runs, drained.runs, strict=True):
            self.words.refill(run, counts)

    def kernel(self, masses: Floats, priors: Priors) -> GibbsKernel:
        kernel = GibbsKernel(
            isa=self._isa,
            tokens=self.layout.tokens,
            documents=self.documents.native,
            words=self.words.native,
            shared_words=self.shared_words.native,
            part_starts=self.parts.starts,
            totals=self._totals,
            masses=masses,
            alpha=priors.padded,
            alpha_rows=priors.groups,
            eta=priors.eta,
        )
        if has_few_choices(priors) and isinstance(self.words, DenseCounts):
            labelling = priors.labelling
            kernel.weigh_only(labelling.offsets, labelling.topics, len(labelling.labels))
        return kernel

    def _count_tile(self, topics: TopicIds, tile: slice) -> None:
        self.documents.native.add_runs(topics, self.layout.offsets_of(tile), tile.start)

    def _count_part(self, part: int) -> Task:
        blocks = self.layout.blocks[self.layout.blocks[:, PART] == part]
        if part < len(self.parts):
            table, first, totals = self.words, 0, self._totals[part]
        else:  # a shared word's counts are its totals
            table, first = self.shared_words, self.parts.n_private
            totals = np.zeros(self.n_topics, np.int64)
        sizes = blocks[:, END] - blocks[:, BEGIN]
        for run in runs_of(offsets_of(sizes), _RUN_TOKENS):
            table.native.add_blocks(self.layout.tokens, blocks[run], first, totals)
            yield int(sizes[run].sum())


def _choose_isa(is_sparse: bool) -> str:
    """The sparse sampler is mostly scalar work on short lists, which the widest vectors slow.

    AVX-512 gained nothing on Zen 5, and took 1.3 to 1.5 times as long on Skylake.
    """
    isa = current_isa()
    return "avx2" if is_sparse and isa == "avx512" else isa


def _document_bytes(lengths: Longs, n_topics: int, is_sparse: bool) -> int:
    """What a sweep reads of the documents' counts. A list grows about as the root of the length."""
    return int(
        16 * np.sqrt(lengths).sum() if is_sparse else 4 * len(lengths) * padded_width(n_topics)
    )


def _require_room(lengths: Longs, most_counts: Longs, n_topics: int, is_sparse: bool) -> None:
    if max(len(lengths), lengths.max(initial=0), most_counts.max()) > MAX_TABLE_COUNT:
        raise InputError(
            f"LDA takes at most {MAX_TABLE_COUNT:,} documents, tokens in a document, and "
            "tokens of one word with its seed_weight"
        )
    sizes = np.concatenate([lengths, most_counts])
    if is_sparse:
        counts = 8 * int((np.minimum(sizes, n_topics) + 16).sum())
    else:
        counts = 4 * len(sizes) * padded_width(n_topics)
    require_memory(
        counts + 10 * int(lengths.sum()),
        f"the {'sparse' if is_sparse else 'dense'} sampler for {n_topics:,} topics",
        "use a smaller corpus or fewer topics" if is_sparse else "use sampler='sparse'",
    )


def _require_room_for_parts(parts: WordParts, n_topics: int) -> None:
    require_memory(
        _PART_BYTES * (len(parts) + parts.n_shared) * n_topics,
        f"{len(parts):,} partitions of {n_topics:,} topics",
        "use fewer partitions",
    )
