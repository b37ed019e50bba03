/* One step for each of a group of walkers. Every loop over the group does one memory access for
 * each walker and prefetches for the next loop, so the group's cache misses overlap.
 *
 * A second-order step (node2vec) is drawn by rejection. Picture each edge as a bar, as wide as its
 * share and as high as its bias, under a ceiling of height one. A trial throws a dart at them, and
 * takes the edge that it hits. Where the bar of the way back is higher than the ceiling, its excess
 * is a separate area, as in KnightKing (Yang et al. 2019).
 *
 * A walker that misses too often goes on alone: under a lower ceiling if q is large, and in the end
 * by adding up the bars. Each kind of trial gives the exact distribution when it hits, so any mix
 * of them does too, and no step takes much longer than reading the node's row. */
#pragma once

#include "graph.h"

enum { GROUP_SIZE = 128 };

/* node2vec's 1/p, 1 and 1/q, scaled so that the larger of `near` and `far` is one. */
typedef struct {
    double back, near, far;
} step_bias;

typedef struct {
    uint64_t stream, n_draws;
    graph_row here, before;
    int32_t next;
    int32_t *path;

    /* Of the step that is being drawn. */
    edge_draw draw;
    double dart;       /* its height; or above one, its place in the excess */
    double back_share; /* at least that of the way back, and exact once it has been looked up */
    int64_t patience;  /* the trials that are left */
} walker;

static inline uint64_t next_bits(walker *self) {
    return random_bits(self->stream, self->n_draws++);
}

/* Both set each walker's `next`. No walker may be at a dead end. */
void fe_first_order_steps(const fe_graph *graph, walker *group, int size);
void fe_second_order_steps(const fe_graph *graph, step_bias bias, walker *group, int size);
