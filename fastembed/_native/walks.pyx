from libc.stdint cimport int32_t, int64_t, uint64_t

from .core cimport check, fe_status, require

import numpy as np

from fastembed.basics.arrays import padded_matrix


cdef extern from "graphs/edges.h" nogil:
    ctypedef struct fe_edge_ends:
        int32_t *nodes
        double *weights

    void fe_count_nodes(const int32_t *, int64_t, int64_t *)
    void fe_append_to_rows(const int32_t *, fe_edge_ends, int64_t, int64_t *, fe_edge_ends)
    void fe_merge_repeats(fe_edge_ends, const int64_t *, int64_t, int64_t *)


cdef extern from "graphs/walks.h" nogil:
    ctypedef struct fe_edge_column:
        pass

    ctypedef struct fe_bucket:
        pass

    ctypedef struct fe_graph:
        int64_t n_nodes
        const int64_t *offsets
        const int32_t *neighbours
        double *shares
        double *largest_shares
        fe_edge_column *columns
        fe_bucket *buckets

    ctypedef struct fe_walks:
        fe_graph graph
        int64_t length
        double p
        double q
        uint64_t order_stream
        uint64_t step_stream

    int64_t fe_bucket_count(int64_t, int64_t)
    fe_status fe_index_rows(const fe_graph *, int32_t, int32_t)
    int64_t fe_walk(const fe_walks *, int64_t, int64_t, int32_t *, int64_t *)
    void fe_cancel_walks(fe_walks *)


cdef fe_edge_ends ends_of(const int32_t[::1] nodes, const double[::1] weights) except *:
    if weights is None:
        return fe_edge_ends(<int32_t *>&nodes[0], NULL)
    require(len(weights) == len(nodes), "a weight for each edge")
    return fe_edge_ends(<int32_t *>&nodes[0], <double *>&weights[0])


def count_nodes(const int32_t[::1] nodes, int64_t[::1] counts):
    with nogil:
        fe_count_nodes(&nodes[0], nodes.shape[0], &counts[0])


def append_to_rows(
    const int32_t[::1] rows,
    const int32_t[::1] nodes,
    const double[::1] weights,
    int64_t[::1] cursors,
    int32_t[::1] grouped_nodes,
    double[::1] grouped_weights,
):
    cdef fe_edge_ends ends = ends_of(nodes, weights)
    cdef fe_edge_ends grouped = ends_of(grouped_nodes, grouped_weights)
    require(len(rows) == len(nodes), "two ends for each edge")
    require((weights is None) == (grouped_weights is None), "weights on both sides or neither")
    with nogil:
        fe_append_to_rows(&rows[0], ends, rows.shape[0], &cursors[0], grouped)


def merge_repeats(
    int32_t[::1] nodes, double[::1] weights, const int64_t[::1] offsets, int64_t[::1] new_offsets
):
    cdef fe_edge_ends ends = ends_of(nodes, weights)
    cdef int64_t n_rows = len(offsets) - 1
    require(len(new_offsets) == n_rows + 1 > 0, "a new offset for each old one")
    require(offsets[n_rows] <= len(nodes), "offsets within the edges")
    with nogil:
        fe_merge_repeats(ends, &offsets[0], n_rows, &new_offsets[0])


cdef class Walker:
    cdef fe_walks walks
    cdef list arrays  # that `walks` points to

    def __init__(
        self,
        const int64_t[::1] offsets,
        const int32_t[::1] neighbours,
        double[::1] weights,
        int64_t length,
        double p,
        double q,
        uint64_t order_stream,
        uint64_t step_stream,
    ):
        cdef fe_graph *graph = &self.walks.graph
        cdef int64_t n_nodes = len(offsets) - 1, n_edges = len(neighbours)
        require(0 < n_nodes < 2**31 and offsets[n_nodes] == n_edges, "offsets that span the edges")
        require(length > 0, "walks of a node or more")
        self.arrays = [offsets, neighbours, weights]
        self.walks.length, self.walks.p, self.walks.q = length, p, q
        self.walks.order_stream, self.walks.step_stream = order_stream, step_stream
        graph.n_nodes, graph.offsets, graph.neighbours = n_nodes, &offsets[0], &neighbours[0]
        if weights is not None:
            graph.shares = ends_of(neighbours, weights).weights
            graph.largest_shares = <double *>self.allocate(n_nodes * sizeof(double))
            graph.columns = <fe_edge_column *>self.allocate(n_edges * sizeof(fe_edge_column))
        if q != 1:
            graph.buckets = <fe_bucket *>self.allocate(
                fe_bucket_count(n_nodes, n_edges) * sizeof(fe_bucket)
            )

    cdef void *allocate(self, int64_t n_bytes) except NULL:
        """On a cache line, and from NumPy, which asks the system for huge pages."""
        cdef int32_t[:, ::1] memory = padded_matrix(1, n_bytes // 4 + 1, np.int32)
        self.arrays.append(memory)
        return &memory[0, 0]

    def index_rows(self, int32_t begin, int32_t end):
        cdef fe_status status
        require(0 <= begin <= end <= self.walks.graph.n_nodes, "a range of the nodes")
        with nogil:
            status = fe_index_rows(&self.walks.graph, begin, end)
        check(status)

    def walk(self, int64_t first, int32_t[::1] tokens, int64_t[::1] lengths):
        cdef int64_t n_tokens, count = len(lengths)
        require(first >= 0 and len(tokens) == count * self.walks.length, "room for full walks")
        with nogil:
            n_tokens = fe_walk(&self.walks, first, count, &tokens[0], &lengths[0])
        return n_tokens

    def cancel(self):
        fe_cancel_walks(&self.walks)
