/* Random walks, in rounds. In each round one walk starts at every node, in a random order.
 *
 * A walk is a function of the streams and its number, so any thread may take any of them. */
#pragma once

#include "graph.h"

typedef struct {
    fe_graph graph; /* it needs buckets unless q is 1 */
    int64_t length;
    double p, q;
    uint64_t order_stream, step_stream;
    bool is_cancelled;
} fe_walks;

/* Writes `count` walks, from number `first` on, end to end. `tokens` has room for full lengths, but
 * a walk stops at a dead end. Returns the number of tokens. */
int64_t fe_walk(const fe_walks *walks, int64_t first, int64_t count, int32_t *tokens,
                int64_t *lengths);

/* From any thread. Calls that are under way return soon, with no tokens. */
void fe_cancel_walks(fe_walks *walks);
