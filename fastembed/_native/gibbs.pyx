from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from .core cimport check, fe_documents, fe_status, padded, require
from .cpu cimport kernels_for
from .kernels cimport (
    fe_block,
    fe_gibbs,
    fe_gibbs_kernel,
    fe_kernels,
    fe_labels,
    fe_tokens,
    fe_topic_counts,
)

import numpy as np


cdef extern from "topics/sweep.h" nogil:
    ctypedef struct fe_tile:
        fe_documents documents
        const int32_t *rows
        int64_t n_words

    ctypedef struct fe_queue:
        int64_t next
        int64_t end
        double gain

    ctypedef struct fe_sweep:
        fe_gibbs_kernel *kernel
        const fe_gibbs *model
        uint64_t stream
        const fe_block *blocks
        const int64_t *turns
        double *seconds
        fe_queue *queues
        int64_t n_queues
        int64_t *turns_taken

    fe_status fe_arrange_tile(fe_tile, const uint16_t *, fe_tokens)
    fe_status fe_restore_tile(fe_tile, fe_tokens, uint16_t *)
    fe_status fe_add_runs(
        fe_topic_counts,
        int32_t,
        const uint16_t *,
        const int32_t *,
        const int64_t *,
        int64_t,
        int64_t,
    )
    fe_status fe_add_blocks(
        fe_topic_counts, int32_t, fe_tokens, const fe_block *, int64_t, int64_t, int64_t *
    )
    int64_t fe_pack_counts(
        fe_topic_counts, int32_t, int64_t, int64_t, uint16_t *, int32_t *, int32_t *
    )
    fe_status fe_run_sweep(const fe_sweep *, int64_t, int64_t, int64_t *)


cdef const fe_block *blocks_of(const int64_t[:, ::1] blocks) except? NULL:
    require(blocks.shape[1] * sizeof(int64_t) == sizeof(fe_block), "blocks")
    return <const fe_block *>&blocks[0, 0]


cdef class Tokens:
    cdef fe_tokens tokens
    cdef const int32_t[::1] words, rows
    cdef tuple buffers  # keeps alive what the tokens point into

    def __cinit__(
        self,
        const int32_t[::1] words,
        const int32_t[::1] rows,
        uint32_t[::1] keys,
        uint16_t[::1] topics,
        int32_t document_bits,
    ):
        require(words.shape[0] == keys.shape[0] == topics.shape[0], "a key and a topic per token")
        require(0 < document_bits < 32, "room for both halves of a key")
        require(rows.shape[0] <= <int64_t>1 << (32 - document_bits), "a key for every word")
        self.words, self.rows, self.buffers = words, rows, (keys, topics)
        self.tokens = fe_tokens(&keys[0], &topics[0], document_bits)

    cdef fe_tile tile(self, const int64_t[::1] offsets, int64_t n_tokens) except *:
        cdef int64_t count = offsets.shape[0] - 1
        require(0 <= count <= <int64_t>1 << self.tokens.document_bits, "a key for every document")
        require(offsets[count] <= self.words.shape[0] == n_tokens, "a topic per token")
        documents = fe_documents(&self.words[0], &offsets[0], count)
        return fe_tile(documents, &self.rows[0], self.rows.shape[0])

    def arrange(self, const int64_t[::1] offsets, const uint16_t[::1] topics):
        cdef fe_tile tile = self.tile(offsets, topics.shape[0])
        with nogil:
            status = fe_arrange_tile(tile, &topics[0], self.tokens)
        check(status)

    def restore(self, const int64_t[::1] offsets, uint16_t[::1] topics):
        cdef fe_tile tile = self.tile(offsets, topics.shape[0])
        with nogil:
            status = fe_restore_tile(tile, self.tokens, &topics[0])
        check(status)


cdef class TopicCounts:
    cdef fe_topic_counts table
    cdef int32_t n_topics
    cdef int64_t n_owners
    cdef tuple buffers  # keeps alive what the table points into

    def __cinit__(
        self,
        int32_t n_topics,
        int32_t[::1] counts not None,
        int32_t[::1] topics=None,
        const int64_t[::1] starts=None,
        int32_t[::1] lengths=None,
    ):
        self.n_topics = n_topics
        self.buffers = (counts, topics, starts, lengths)
        self.table.counts = &counts[0]
        self.n_owners = counts.shape[0] // padded(n_topics)
        if topics is not None:
            self.n_owners = lengths.shape[0]
            require(starts.shape[0] == self.n_owners + 1, "a start and a length per list")
            require(starts[self.n_owners] == topics.shape[0] == counts.shape[0], "whole lists")
            self.table = fe_topic_counts(&counts[0], &topics[0], &starts[0], &lengths[0])

    def add_runs(
        self,
        const uint16_t[::1] topics,
        const int64_t[::1] offsets,
        int64_t first,
        const int32_t[::1] amounts=None,
    ):
        cdef int64_t n_runs = offsets.shape[0] - 1
        require(0 <= first <= first + n_runs <= self.n_owners, "an owner per run")
        require(offsets[n_runs] <= topics.shape[0], "runs within the topics")
        cdef const int32_t *each = NULL
        if amounts is not None:
            require(amounts.shape[0] == topics.shape[0], "an amount per topic")
            each = &amounts[0]
        with nogil:
            status = fe_add_runs(
                self.table, self.n_topics, &topics[0], each, &offsets[0], first, n_runs
            )
        check(status)

    def add_blocks(
        self, Tokens tokens, const int64_t[:, ::1] blocks, int64_t first_word, int64_t[::1] totals
    ):
        cdef const fe_block *start = blocks_of(blocks)
        cdef int64_t n_blocks = blocks.shape[0]
        require(totals.shape[0] >= self.n_topics, "a total per topic")
        with nogil:
            status = fe_add_blocks(
                self.table, self.n_topics, tokens.tokens, start, n_blocks, first_word, &totals[0]
            )
        check(status)

    def pack(self, int64_t first, int64_t last):
        cdef int64_t size
        require(0 <= first <= last <= self.n_owners, "owners within the table")
        cdef int32_t[::1] lengths = np.empty(last - first, np.int32)
        with nogil:
            size = fe_pack_counts(self.table, self.n_topics, first, last, NULL, NULL, &lengths[0])
        cdef uint16_t[::1] topics = np.empty(size + 1, np.uint16)
        cdef int32_t[::1] counts = np.empty(size + 1, np.int32)
        with nogil:
            fe_pack_counts(
                self.table, self.n_topics, first, last, &topics[0], &counts[0], &lengths[0]
            )
        return topics.base[:size], counts.base[:size], lengths.base


cdef class GibbsKernel:
    cdef const fe_kernels *kernels
    cdef int64_t n_priors
    cdef fe_gibbs_kernel *sample
    cdef fe_gibbs model
    cdef tuple buffers  # keeps alive what the model points into

    def __cinit__(
        self,
        *,
        str isa,
        Tokens tokens not None,
        TopicCounts documents not None,
        TopicCounts words not None,
        TopicCounts shared_words not None,
        const int64_t[::1] part_starts,
        int64_t[:, ::1] totals,
        const float[:, ::1] masses,
        const float[:, ::1] alpha,
        const int32_t[::1] alpha_rows,
        float eta,
    ):
        cdef const fe_kernels *kernels = kernels_for(isa)
        cdef int64_t n_parts = part_starts.shape[0] - 1, stride = padded(words.n_topics)
        cdef bint is_sparse = words.table.topics != NULL
        require((documents.table.topics != NULL) == is_sparse, "one layout")
        require(documents.n_topics == words.n_topics == shared_words.n_topics, "the same topics")
        require(totals.shape[1] == masses.shape[1] == alpha.shape[1] == stride, "padded rows")
        require(totals.shape[0] == n_parts and part_starts[n_parts] == words.n_owners, "parts")
        require(masses.shape[0] == n_parts + shared_words.n_owners, "masses for every part")
        require(words.n_owners + shared_words.n_owners == tokens.rows.shape[0], "all words")
        self.sample = kernels.gibbs_sparse if is_sparse else kernels.gibbs_dense
        self.buffers = (
            tokens, documents, words, shared_words, part_starts, totals, masses, alpha, alpha_rows
        )
        self.model = fe_gibbs(
            tokens.tokens,
            words.n_topics,
            documents.table,
            words.table,
            shared_words.table.counts,
            &part_starts[0],
            n_parts,
            &totals[0, 0],
            &masses[0, 0],
            &alpha[0, 0],
            NULL,
            eta,
            fe_labels(NULL, NULL, 0),
        )
        if alpha_rows is not None:
            rows = np.asarray(alpha_rows)
            require(len(rows) == documents.n_owners, "a prior per document")
            require(((rows >= 0) & (rows < alpha.shape[0])).all(), "priors within alpha")
            self.model.alpha_rows = &alpha_rows[0]
        self.kernels, self.n_priors = kernels, alpha.shape[0]

    def weigh_only(self, const int64_t[::1] offsets, const int32_t[::1] topics, int32_t n_labels):
        require(self.model.alpha_rows != NULL, "a prior per document")
        require(self.model.words.topics == NULL, "dense tables")
        require(offsets.shape[0] == self.n_priors + 1, "labels for each prior")
        require(offsets[self.n_priors] == topics.shape[0], "compressed rows")
        require(0 <= n_labels <= self.model.n_topics, "a topic per label")
        self.buffers += (offsets, topics)
        self.model.labels = fe_labels(&offsets[0], &topics[0], n_labels)
        self.sample = self.kernels.gibbs_labels


cdef class Sweep:
    cdef fe_sweep sweep
    cdef tuple buffers  # keeps alive what the sweep points into

    def __cinit__(
        self,
        GibbsKernel kernel not None,
        uint64_t stream,
        const int64_t[:, ::1] blocks,
        const int64_t[::1] turns,
        const int64_t[::1] queue_starts,
        double[::1] seconds,
    ):
        cdef int64_t i, n_queues = queue_starts.shape[0] - 1
        require(blocks.shape[0] == turns.shape[0] == seconds.shape[0], "a turn per block")
        require(queue_starts[n_queues] == blocks.shape[0], "a queue for every block")
        # A line for each queue and for each part of the words.
        cdef int64_t[:, ::1] lines = np.zeros(
            (n_queues + kernel.model.n_parts, sizeof(fe_queue) // sizeof(int64_t)), np.int64
        )
        self.buffers = (kernel, blocks, turns, seconds, lines)
        self.sweep = fe_sweep(
            kernel.sample,
            &kernel.model,
            stream,
            blocks_of(blocks),
            &turns[0],
            &seconds[0],
            <fe_queue *>&lines[0, 0],
            n_queues,
            &lines[n_queues, 0],
        )
        for i in range(n_queues):
            self.sweep.queues[i].next = queue_starts[i]
            self.sweep.queues[i].end = queue_starts[i + 1]

    def run(self, int64_t own, int64_t most_tokens):
        cdef int64_t covered = 0
        with nogil:
            status = fe_run_sweep(&self.sweep, own, most_tokens, &covered)
        check(status)
        return covered

    def gain(self):
        cdef double total = 0
        for i in range(self.sweep.n_queues):
            total += self.sweep.queues[i].gain
        return total
