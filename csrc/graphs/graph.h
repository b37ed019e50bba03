/* A graph as the walks read it. A weighted draw, and the test for an edge, each touch one place in
 * memory, which is known in advance and so can be prefetched. */
#pragma once

#include "../random.h"

/* A column of a node's alias table (see corpus/alias.h), with the nodes that it stands for. */
typedef struct {
    uint32_t threshold;
    int32_t own, alias;
} fe_edge_column;

/* Part of a node's hash set of neighbours. It fills from the front, and overflows into the next. */
enum { FE_BUCKET_SLOTS = 8, NO_NODE = -1 };
typedef struct {
    int32_t slots[FE_BUCKET_SLOTS];
} fe_bucket;

typedef struct {
    int64_t n_nodes;
    const int64_t *offsets;
    const int32_t *neighbours; /* sorted and distinct within a row */

    /* These three are NULL without weights. */
    double *shares;          /* of each edge in its row's weight */
    double *largest_shares;  /* in each row */
    fe_edge_column *columns; /* one for each edge */

    fe_bucket *buckets; /* `fe_bucket_count` of them, or NULL if no walk tests for edges */
} fe_graph;

/* For nodes from `begin` up to `end`, turns the weights in `shares` into shares, and fills the
 * tables that are not NULL. */
fe_status fe_index_rows(const fe_graph *graph, int32_t begin, int32_t end);

/* The edges that leave a node. */
typedef struct {
    int64_t first;
    int32_t degree, node;
} graph_row;

static inline graph_row row_of(const fe_graph *graph, int32_t node) {
    const int64_t first = graph->offsets[node];
    return (graph_row){first, (int32_t)(graph->offsets[node + 1] - first), node};
}

/* With one bucket for each node and one for every four edges, sets are at most half full, and need
 * no offsets of their own. */
static inline int64_t fe_bucket_count(int64_t n_nodes, int64_t n_edges) {
    return n_nodes + (int64_t)((uint64_t)n_edges / (FE_BUCKET_SLOTS / 2));
}

typedef struct {
    fe_bucket *buckets;
    uint32_t size;
} neighbour_set;

static inline neighbour_set set_of(const fe_graph *graph, graph_row row) {
    return (neighbour_set){graph->buckets + fe_bucket_count(row.node, row.first),
                           (uint32_t)fe_bucket_count(1, row.degree)};
}

static inline uint32_t home_bucket(neighbour_set set, int32_t node) {
    return random_below((uint32_t)node * 0x9e3779b1u, set.size); /* Fibonacci hashing */
}

static inline uint32_t next_bucket(neighbour_set set, uint32_t bucket) {
    return bucket + 1 < set.size ? bucket + 1 : 0;
}

static inline bool is_full(const fe_bucket *bucket) {
    return bucket->slots[FE_BUCKET_SLOTS - 1] != NO_NODE;
}

static inline bool set_has(neighbour_set set, int32_t node) {
    for (uint32_t place = home_bucket(set, node);; place = next_bucket(set, place)) {
        const fe_bucket *bucket = &set.buckets[place];
        int32_t matches = 0;
        NOT_UNROLLED /* so that it is vectorised instead */
        for (int slot = 0; slot < FE_BUCKET_SLOTS; slot++)
            matches -= bucket->slots[slot] == node;
        if (LIKELY(!is_full(bucket)) || matches)
            return matches;
    }
}

static inline double share_at(const fe_graph *graph, graph_row row, int64_t edge) {
    return graph->shares ? graph->shares[edge] : 1.0 / row.degree;
}

static inline double largest_share(const fe_graph *graph, graph_row row) {
    return graph->shares ? graph->largest_shares[row.node] : 1.0 / row.degree;
}

/* Of the edge to a node, or 0 if there is none. The row must not be empty. */
static inline double share_to(const fe_graph *graph, graph_row row, int32_t node) {
    int64_t edge = row.first;
    for (int32_t size = row.degree; size > 1; size -= size / 2)
        edge += graph->neighbours[edge + size / 2] <= node ? size / 2 : 0;
    return graph->neighbours[edge] == node ? share_at(graph, row, edge) : 0;
}

/* A first-order draw, in two halves with time for a prefetch between them. */
typedef struct {
    int64_t edge;
    uint32_t fraction;
} edge_draw;

SPECIALISED edge_draw begin_draw(const fe_graph *graph, graph_row row, uint64_t bits) {
    const __uint128_t scaled = (__uint128_t)bits * (uint32_t)row.degree;
    const edge_draw draw = {row.first + (int64_t)(scaled >> 64), (uint32_t)(scaled >> 32)};
    if (graph->columns) { /* a column may straddle two lines */
        __builtin_prefetch(&graph->columns[draw.edge].threshold);
        __builtin_prefetch(&graph->columns[draw.edge].alias);
    } else {
        __builtin_prefetch(&graph->neighbours[draw.edge]);
    }
    return draw;
}

static inline int32_t end_draw(const fe_graph *graph, edge_draw draw) {
    if (!graph->columns)
        return graph->neighbours[draw.edge];
    const fe_edge_column column = graph->columns[draw.edge];
    const int32_t stays = -(int32_t)(draw.fraction < column.threshold);
    return (column.own & stays) | (column.alias & ~stays);
}
