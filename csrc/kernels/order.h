/* The order in which an epoch visits the corpus.
 *
 * Read from front to back, a corpus teaches one subject at a time, and the vectors end up fitted to
 * whatever came last. So it is cut into lanes, which take turns to give a short run of tokens. Each
 * lane is still read forwards, which keeps a mapped corpus that is larger than memory fast. */
#pragma once

#include "../common.h"

enum { ORDER_LANES = 256, ORDER_RUN = 128 };

/* The position of the token that an epoch visits at `step`. Positions follow one another until the
 * next multiple of ORDER_RUN steps. What does not fill a round of all lanes comes last, as it is.
 */
static inline int64_t position_at(int64_t step, int64_t n_tokens) {
    const int64_t n_runs = n_tokens / ORDER_RUN, run = step / ORDER_RUN;
    const int64_t lanes = max_i64(1, min_i64(ORDER_LANES, (int64_t)__builtin_sqrt((double)n_runs)));
    const int64_t rounds = n_runs / lanes;
    if (run >= lanes * rounds)
        return step;
    return (run % lanes * rounds + run / lanes) * ORDER_RUN + step % ORDER_RUN;
}
