/* The order in which an epoch visits the corpus.
 *
 * Read from front to back, a corpus teaches one subject at a time, and the vectors end up fitted to
 * whatever came last. So it is cut into lanes, which take turns to give a short run of tokens. Each
 * lane is still read forwards, which keeps a mapped corpus that is larger than memory fast. */
#pragma once

#include "../random.h"

enum { ORDER_LANES = 256, ORDER_RUN = 128 };

typedef struct {
    int64_t n_tokens, n_lanes, n_rounds;
    uint8_t lanes[ORDER_LANES]; /* in the order of their turns */
} visiting_order;

static inline void start_order(visiting_order *order, int64_t n_tokens) {
    const int64_t n_runs = n_tokens / ORDER_RUN;
    order->n_tokens = n_tokens;
    order->n_lanes = max_i64(1, min_i64(ORDER_LANES, (int64_t)__builtin_sqrt((double)n_runs)));
    order->n_rounds = n_runs / order->n_lanes;
    for (int i = 0; i < order->n_lanes; i++)
        order->lanes[i] = (uint8_t)i;
}

/* Then any few runs in a row are a fair sample of the corpus, however that is sorted. */
static inline void shuffle_lanes(visiting_order *order, uint64_t stream) {
    for (uint32_t i = 1; i < order->n_lanes; i++) {
        const uint32_t other = random_below((uint32_t)random_bits(stream, i), i + 1);
        order->lanes[i] = order->lanes[other];
        order->lanes[other] = (uint8_t)i;
    }
}

/* The position of the token that is visited at `step`. Positions follow one another until the next
 * multiple of ORDER_RUN steps. What does not fill a round of all lanes comes last, as it is. */
static inline int64_t position_at(const visiting_order *order, int64_t step) {
    const int64_t run = step / ORDER_RUN, round = run / order->n_lanes;
    if (round >= order->n_rounds)
        return step;
    const int64_t lane = order->lanes[run % order->n_lanes];
    return (lane * order->n_rounds + round) * ORDER_RUN + step % ORDER_RUN;
}
