/* From a list of edges to rows of sorted, distinct neighbours. Weights may be NULL throughout. */
#pragma once

#include "../common.h"

typedef struct {
    int32_t *nodes;
    double *weights;
} fe_edge_ends;

/* Adds to each node's count. */
void fe_count_nodes(const int32_t *nodes, int64_t size, int64_t *counts);

/* Appends each end to its row, at that row's cursor. This is one pass of a radix sort. */
void fe_append_to_rows(const int32_t *rows, fe_edge_ends ends, int64_t size, int64_t *cursors,
                       fe_edge_ends grouped);

/* Keeps one of each neighbour of the sorted rows, with the sum of its weights, and moves the rows
 * up to `new_offsets[0]`. It writes the other new offsets. */
void fe_merge_repeats(fe_edge_ends ends, const int64_t *offsets, int64_t n_rows,
                      int64_t *new_offsets);
