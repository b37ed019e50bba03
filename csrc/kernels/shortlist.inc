/* The heap of neighbours.h. */
#pragma once

#include "neighbours.h"

static inline bool ranks_below(fe_shortlist best, int64_t a, int64_t b) {
    return best.scores[a] < best.scores[b] ||
           (best.scores[a] == best.scores[b] && best.candidates[a] > best.candidates[b]);
}

static void offer(fe_shortlist best, float score, int64_t candidate) {
    if (!(score > best.scores[0]))
        return;
    int64_t place = 0;
    for (int64_t child = 1; child < best.size; place = child, child = 2 * child + 1) {
        if (child + 1 < best.size && ranks_below(best, child + 1, child))
            child++;
        if (best.scores[child] >= score)
            break;
        best.scores[place] = best.scores[child];
        best.candidates[place] = best.candidates[child];
    }
    best.scores[place] = score;
    best.candidates[place] = candidate;
}
