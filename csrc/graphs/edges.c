#include "edges.h"

enum { AHEAD = 16 }; /* items between a prefetch and its use */

void fe_count_nodes(const int32_t *nodes, int64_t size, int64_t *counts) {
    for (int64_t i = 0; i < size; i++) {
        if (i + 2 * AHEAD < size)
            __builtin_prefetch(&counts[nodes[i + 2 * AHEAD]], FOR_WRITING);
        counts[nodes[i]]++;
    }
}

void fe_append_to_rows(const int32_t *rows, fe_edge_ends ends, int64_t size, int64_t *cursors,
                       fe_edge_ends grouped) {
    for (int64_t i = 0; i < size; i++) {
        if (i + 2 * AHEAD < size) {
            __builtin_prefetch(&cursors[rows[i + 2 * AHEAD]], FOR_WRITING);
            const int64_t soon = cursors[rows[i + AHEAD]];
            __builtin_prefetch(&grouped.nodes[soon], FOR_WRITING);
            if (ends.weights)
                __builtin_prefetch(&grouped.weights[soon], FOR_WRITING);
        }
        const int64_t place = cursors[rows[i]]++;
        grouped.nodes[place] = ends.nodes[i];
        if (ends.weights)
            grouped.weights[place] = ends.weights[i];
    }
}

void fe_merge_repeats(fe_edge_ends ends, const int64_t *offsets, int64_t n_rows,
                      int64_t *new_offsets) {
    int64_t n_kept = new_offsets[0];
    for (int64_t row = 0; row < n_rows; row++) {
        int32_t latest = -1;
        for (int64_t edge = offsets[row]; edge < offsets[row + 1]; edge++) {
            const bool is_new = ends.nodes[edge] != latest;
            n_kept += is_new;
            ends.nodes[n_kept - 1] = latest = ends.nodes[edge];
            if (ends.weights)
                ends.weights[n_kept - 1] =
                    ends.weights[edge] + (is_new ? 0 : ends.weights[n_kept - 1]);
        }
        new_offsets[row + 1] = n_kept;
    }
}
